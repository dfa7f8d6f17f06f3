"""A check raises real alarms, and false ones no more often than it says."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import roc_widget as rw
from tests.oracle import normal

Y, SCORES = normal(2000, prevalence=0.3)


def rule_for(metric="specificity", *, data=(Y, SCORES), view=None, **search):
    widget = rw.ROCWidget(*data, panels=[], **view or {})
    widget.find(metric, **search)
    widget.close()
    return widget.rule


@pytest.mark.parametrize("misses", range(6))
def test_a_limit_is_broken_exactly_where_the_binomial_test_says(misses):
    scores = [0.0] * misses + [1.0] * (20 - misses) + [0.001] * 9
    check = rule_for(at_least={"recall": 0.95}).check([1] * 20 + [0] * 9, scores)
    assert bool(check.broken) == (stats.binom.cdf(20 - misses, 20, 0.95) <= 0.05)


@pytest.mark.parametrize("metric", ["recall", "precision", "accuracy", "f1", "cost", "flagged"])
@pytest.mark.long
def test_small_weeks_at_the_very_limit_seldom_raise_an_alarm(metric):
    population, costs = normal(400_000, prevalence=0.3), rw.Costs(fp=1, fn=20)
    true = getattr(rw.Curve(*population).at(0.15, costs=costs), metric)
    side = "at_most" if metric in ("cost", "flagged") else "at_least"
    widget = rw.ROCWidget(*population, costs=costs, panels=[])
    widget.find("f1", **{side: {metric: true}})
    widget.threshold = 0.15
    rule = widget.rule
    # Forty weeks of ten cases share the risk, which tries the tests far out in their tails.
    weeks = np.arange(400) % 40
    rule = replace(rw.Rule._of_labels(dict.fromkeys(range(40), rule), None), by="group")
    alarms = [bool(rule.check(*normal(400, seed, 0.3), group=weeks).broken) for seed in range(12)]
    assert sum(alarms) <= 2


def test_a_cost_limit_can_break_also_with_costs_by_row():
    rule = rule_for("recall", view={"costs": rw.Costs(fp=1, fn=1)}, at_most={"cost": 600})
    assert (rule.check(Y, 1 - SCORES).broken, rule.check(Y, SCORES).broken) == (("cost",), ())
    costs = rw.Costs(fp=1, fn=SCORES * 9)
    rule = rule_for("specificity", view={"costs": costs}, at_most={"cost": 900})
    assert "cannot be checked on this data. Pass costs=." in repr(rule.check(Y, SCORES / 3))
    assert rule.check(Y, SCORES / 3, costs=costs).broken == ("cost",)


def test_a_rule_asks_for_the_prevalence_and_the_counts_that_are_meant():
    rule = rule_for("recall", view={"prevalence": 0.02}, at_most={"flagged_share": 0.1})
    with pytest.raises(ValueError, match="prevalence=None to check them as they are"):
        rule.check(Y, SCORES)
    assert rule.check(Y, SCORES, prevalence=None).broken == ("flagged_share",)
    assert rule.check(Y, SCORES, prevalence=0.02).broken == ()
    assert "is broken" in repr(rw.ROCWidget(Y, SCORES, rule=rule, prevalence=None))
    with pytest.raises(ValueError, match="counts=None if they need none"):
        rw.ROCWidget(Y, SCORES, counts=np.full(2000, 3)).rule.check(Y, SCORES)


def test_a_change_of_scale_leads_the_verdict_and_gets_a_hint():
    rule = rule_for(at_least={"recall": 0.9}, confidence=0.95)
    with pytest.warns(rw.Hint, match="y_score goes beyond"):
        check = rule.check(Y, SCORES * 100)
    assert (check.broken, "flagged_share" in check.changed) == ((), True)
    assert check.verdicts[0].startswith("The data has changed")
    assert repr(rw.ROCWidget(Y, SCORES * 100, rule=rule)).startswith("The data has changed")


@pytest.mark.parametrize(("recorded", "new"), [(300, 10_000), (3000, 40)])
def test_unchanged_data_is_seldom_called_changed(recorded, new):
    rules = [rule_for("f1", data=normal(recorded, seed, 0.3)) for seed in range(60)]
    changed = [rule.check(*normal(new, 900 + n, 0.3)).changed for n, rule in enumerate(rules)]
    assert sum(map(bool, changed)) <= 5


def test_a_limit_that_was_never_promised_does_not_stop_holding():
    rules = (rule_for(data=normal(150, seed, 0.3), at_least={"recall": 0.95}) for seed in range(9))
    later = normal(20_000, 1, 0.3)
    rule = next(one for one in rules if 0.9 < rw.Curve(*later).at(one.threshold).recall < 0.94)
    check = rule.check(*later)
    assert (check.broken, check.changed) == (("recall",), ())
    assert "It was never promised" in repr(check)
    assert "No change was detected" in repr(check)
    assert "broken" not in repr(rw.ROCWidget(*later, rule=rule))


def test_a_batch_with_one_class_is_checked_on_what_it_can_show():
    rule = rule_for("f1", at_least={"recall": 0.7, "specificity": 0.6, "precision": 0.5})
    for rows, scores, broken in ((Y, SCORES / 2, "recall"), (~Y, SCORES**0.3, "specificity")):
        check = rule.check(Y[rows], scores[rows])
        assert (check.broken, repr(check).count("cannot be checked")) == ((broken,), 2)
    words = rw.ROCWidget(np.where(Y, "ill", "well"), SCORES, pos_label="ill").rule
    with pytest.raises(ValueError, match="the rule knows 'ill' and 'well'"):
        words.check(["sick"] * 9, SCORES[:9])


def test_a_total_is_worded_as_a_share_and_the_table_agrees():
    check = rule_for("recall", at_most={"flagged": 60}).check([1, 0] * 10, [0.99] * 4 + [0.1] * 16)
    assert "in 2,000 cases, or 3.00% of cases, is broken: it is 20.00% of cases" in repr(check)
    assert check.to_frame().loc["flagged", "new"] == 400
