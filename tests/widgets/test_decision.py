"""The text, the rule and the report are readings of one decision."""

import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate

import roc_widget as rw
from roc_widget.choosing.batches import forecast
from roc_widget.widgets.explorer import page_state
from tests import reader
from tests.oracle import normal
from tests.widgets.test_labelling import Person

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")
Y, SCORES = normal(3000, prevalence=0.2)
GROUP = np.array(["north", "south", "south", "east", "east"] * 600)


def groups(y=Y, group=GROUP, **options):
    return rw.CompareWidget.by_group(y, SCORES, group, panels=["roc"], **options)


def test_a_search_is_remembered_as_it_was_made():
    w = rw.ROCWidget(Y, SCORES, costs=rw.Costs(fp=1, fn=5))
    w.find("cost", at_least={"recall": 0.9})
    w.remove_limits()
    chosen = "The threshold was chosen for the lowest total cost with recall at least 0.9"
    assert (f"{chosen}." in str(w.report()), w.rule.searched, w.rule.search) == (True, True, None)
    w.costs = rw.Costs(fp=5, fn=SCORES)
    assert f"{chosen}, under other costs." in str(w.report())
    assert w.rule.searched


@pytest.mark.parametrize(
    "design", [{}, {"sample_weight": 1 + SCORES}, {"cluster": np.arange(3000) // 7}]
)
def test_own_thresholds_are_reported_as_one_rule(design):
    w = groups(costs=rw.Costs(fp=1, fn=5), **design)
    w.find_each("cost")
    flags = rw.Curve(Y, w.predict(SCORES, group=GROUP) * 1.0, **design).at(1)
    said = re.findall(r"^\| Flagged \| ([\d,]+) \|", str(w.report(per=1000)), re.M)
    assert said == [f"{1000 * flags.flagged_share:.0f}"]
    wanted = [flags.recall, *flags.interval("recall", level=0.98)]
    assert w.rule.figures["recall"] == pytest.approx(wanted, abs=0.004)


def test_a_capacity_on_all_rows_stays_one(tmp_path):
    w = groups()
    w.find("recall", at_most={"flagged": 200})
    assert "on all rows is met" in repr(groups(rule=w.rule))
    assert "Allowing for chance" not in repr(groups(rule=w.rule))
    w.thresholds = {"south": 0.1}
    rule = rw.Rule.load(w.rule.save(tmp_path / "rule.json"))
    flagged = w.predict(SCORES, group=GROUP).sum()
    assert f'"flagged at most 200" on all rows is not met: it is {flagged:,}.' in repr(w)
    assert rule.check(Y, SCORES, group=GROUP).broken == ("flagged",)
    assert groups(rule=rule).rule.not_met == rule.not_met == w.rule.search.limits
    carried = rule.carried_to(SCORES * 9, group=GROUP)
    assert (carried.not_met, carried.counts["flagged"]) == (rule.not_met, flagged)


def test_a_groups_own_limit_is_kept_beside_a_shared_threshold():
    w = groups(selected="east")
    w.find("specificity", at_least={"recall": 0.9})
    rule = w.rule
    assert (rule.threshold, list(rule.parts), rule.thresholds) == (w.threshold, ["east"], {})
    assert "were not checked: name the rows with group=" in repr(rule.check(Y, SCORES))
    worse = np.where(GROUP == "east", SCORES / 3, SCORES)
    assert rule.check(Y, worse, group=GROUP).broken == ("east: recall",)
    assert rule.carried_to(SCORES * 9, group=GROUP).parts["east"].search.limits


def test_one_limit_for_many_groups_reopens_as_one_line():
    group = np.sqrt(np.arange(3000) / 4.8).astype(int)
    w = groups(group=group)
    w.find_each("recall", at_most={"flagged": 20})
    assert repr(groups(group=group, rule=w.rule)).count('The limit "') == 1


def test_a_rule_by_group_says_how_to_follow_one_and_which_rows_it_lacked():
    w = groups()
    w.find_each("specificity", at_least={"recall": 0.8})
    weeks = np.datetime64("2025-01-06") + 7 * (np.arange(3000) // 1000)
    with pytest.raises(ValueError, match=r"rule=rule\.parts\['\w+'\]"):
        rw.CompareWidget.by_period(Y, SCORES, weeks, rule=w.rule)
    some = GROUP != "east"
    check = w.rule.check(Y[some], SCORES[some], group=GROUP[some])
    assert "The limits of 'east' were not checked: these rows have none." in repr(check)
    low, high = w.points["east"].interval("precision")
    assert re.search(rf"\| east \|.*\| {low:.2f}–{high:.2f} \|", str(w.report()))
    w.thresholds = dict.fromkeys(w.thresholds, 0.99)
    assert "for any group" in repr(w)


def test_all_rows_at_the_groups_thresholds_are_one_classifier_also_with_clusters():
    cluster = np.arange(3000) // 15
    w = groups(cluster=cluster)
    w.find_each("f1")
    joined = rw.Curve(Y, w.predict(SCORES, group=GROUP) * 1.0, cluster=cluster).at(1)
    for name in ("recall", "precision"):
        expected = (getattr(joined, name), *joined.interval(name))
        assert w.rule.figures[name] == pytest.approx(expected, abs=0.01)


def test_a_small_group_is_not_called_upside_down_by_chance():
    y = np.r_[Y, [True, False] * 3]
    scores = np.r_[SCORES, [0.2, 0.3, 0.4, 0.5, 0.6, 0.45]]
    w = rw.CompareWidget.by_group(y, scores, ["large"] * 3000 + ["small"] * 6)
    assert w.curves["small"].auc < 0.5
    assert "direction=" not in str(w.report())
    turned = groups(np.where(GROUP == "east", ~Y, Y))
    assert "direction=" in str(turned.report())


def test_a_group_with_one_class_is_searched_too():
    w = groups(Y & (GROUP != "east"), threshold=0.2, costs=rw.Costs(fp=1, fn=5))
    assert w.find_each("cost", at_most={"flagged_share": 0.1})["east"].cost == 0
    assert w.find_each("recall", at_most={"flagged_share": 0.1})["east"].flagged == 120
    with pytest.warns(rw.Hint, match="Positives or negatives are lacking for 'east'"):
        w.find_each("youden")
    w.find_each("recall", at_least={"precision": 1, "flagged": 500})
    assert "north, south was chosen for the best balance" in repr(w)
    fresh = groups()
    fresh.find_each("recall", at_least={"precision": 1, "flagged": 500})
    assert "each group was left alone, since no threshold qualified" in repr(fresh)


def test_periods_agree_with_a_check_and_are_named_and_marked():
    rule, week = rw.ROCWidget(Y, SCORES).rule, np.arange(3000) // 500
    later = np.where(week == 4, SCORES**0.3, SCORES)
    w = rw.CompareWidget.by_period(None, later, np.datetime64("2025-01-06") + 7 * week, rule=rule)
    assert rule.check(None, later).changed == ("flagged_share",)
    assert repr(w).startswith("The data has changed in 2025-02-03 since")
    assert "share flagged for all rows" in repr(w)
    assert page_state(w)["_data"]["changedPeriods"] == [4]
    assert "data changed" in w.plot("timeline").axes[0].get_legend_handles_labels()[1]


def test_repeated_folds_count_each_row_once():
    X, y, weights = SCORES[:600, None], Y[:600], np.random.default_rng(0).uniform(1, 9, 600)
    cv = RepeatedStratifiedKFold(n_splits=3, n_repeats=3, random_state=0)
    kept = {"return_estimator": True, "return_indices": True}
    results = cross_validate(LogisticRegression(), X, y, cv=cv, **kept)
    w = rw.CompareWidget.from_cv_results(results, X, y)
    assert w.find("flagged", at_most={"flagged": 200}).flagged == 200 == len(w.rows("flagged"))
    assert w.summary.loc["All", "flagged"] == 200
    weighted = rw.CompareWidget.from_cv_results(results, X, y, sample_weight=weights)
    assert reader.recovered(page_state(weighted), weights) == []


def test_selecting_a_matched_model_moves_no_threshold():
    w = rw.CompareWidget.by_model(Y, {"fine": SCORES, "coarse": SCORES.round(1)}, threshold=0.33)
    before = w.thresholds
    w.selected = "coarse"
    assert w.thresholds == before
    assert "coarse was set to match the recall of fine" in repr(w)


def test_a_labelling_promise_is_searched_afresh_with_a_zone():
    person = Person(None, at_least={"precision": 0.7}).label(90)
    assert " holds " in person.progress
    person.w.review_from = 0
    for row in person.w._answers.latest_first:
        person.give(row, "negative", corrects=True)
    assert " holds " not in person.progress


def test_the_cost_of_a_searched_zone_is_forecast_with_its_empty_cells():
    held, costs = 0, rw.Costs(fp=20, fn=100, review=2)
    for seed in range(60):
        best = rw.Curve(*normal(400, seed, 0.37)).best_triage(costs=costs)
        _, low, high = forecast(best._outcome, "cost", 5000)
        batch = rw.Curve(*normal(5000, 100 + seed, 0.37))
        held += 0 <= low <= batch.triage(best.review_from, best.threshold, costs=costs).cost <= high
    assert held >= 54
