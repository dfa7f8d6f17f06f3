"""A rule gives the widget's answers, survives its file, and notices when it stops holding."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import roc_widget as rw
from roc_widget.widgets.explorer import page_state
from tests import reader
from tests.oracle import normal

Y, SCORES = normal(2000, prevalence=0.3)
SAMPLE = Path(__file__).parents[1] / "data/rule_format_1.json"


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("precision", ["f8", "f4"])
def test_a_loaded_rule_answers_as_the_widget_counts(tmp_path, direction, precision):
    scores = (SCORES if direction == "higher" else 1 - SCORES).round(2).astype(precision)
    ends = (0.35, 0.7) if direction == "higher" else (0.7, 0.35)
    widget = rw.ROCWidget(Y, scores, direction=direction, review_from=ends[0], threshold=ends[1])
    rule = rw.Rule.load(widget.rule.save(tmp_path / "rule.json"))
    assert rule == widget.rule
    for given in (scores, scores.astype(float).round(2)):
        answers = rule.predict(given).tolist()
        assert answers == widget.predict(scores).tolist()
    for answer, cells in ((True, ["tp", "fp"]), (None, ["review"]), (False, ["fn", "tn"])):
        rows = sorted(row for cell in cells for row in widget.rows(cell).index)
        assert [row for row, one in enumerate(answers) if one is answer] == rows
    assert answers.count(None) == widget.triage.reviewed > 0
    with pytest.raises(ValueError, match="review"):
        widget.to_estimator(None)


def test_applying_a_rule_imports_no_widget_library():
    code = (
        f"import sys, roc_widget as rw; rule = rw.Rule.load({str(SAMPLE)!r}); rule.predict([0.5]);"
        "rule.check(['benign', 'malignant'], [0.1, 0.9]);"
        "print({'ipywidgets', 'anywidget', 'bqplot', 'traitlets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_limit_at_its_edge_is_seldom_called_broken_and_a_drift_always():
    widget = rw.ROCWidget(*normal(400_000, prevalence=0.3), panels=[])
    widget.find("specificity", at_least={"recall": 0.9})
    rule, later = widget.rule, [normal(500, seed, 0.3) for seed in range(1, 201)]
    assert np.mean([bool(rule.check(y, scores).broken) for y, scores in later]) < 0.09
    assert {rule.check(y, scores / 2).broken for y, scores in later[:20]} == {("recall",)}


def test_a_rule_reopens_on_new_data_and_keeps_a_limit_that_was_left():
    widget = rw.ROCWidget(Y, SCORES, costs=rw.Costs(fp=5, fn=9, review=1))
    found = widget.find("cost", at_least={"recall": 0.9}, at_most={"reviewed": 900})
    later = pd.DataFrame({"y": Y, "s": SCORES / 2})
    reopened = rw.ROCWidget("y", "s", data=later, rule=widget.rule)
    assert (reopened.review_from, reopened.threshold) == (found.review_from, found.threshold)
    assert reopened.costs == widget.costs
    assert re.search('"recall at least 0.9" is not met: it is 0.\\d+. It is broken', repr(reopened))
    widget.threshold, widget.review_from = 0.99, 0.99
    assert repr(widget.rule).endswith("recall >= 0.9 (not met), reviewed <= 900)")
    widget.remove_limits("sensitivity")
    assert repr(widget.rule).endswith("0.99, reviewed <= 900)")
    with pytest.raises(ValueError, match="no limit on 'recall'"):
        widget.remove_limits("recall")


def test_a_saved_zone_is_exact_at_both_ends_and_holds_no_amount():
    amounts = np.random.default_rng(0).lognormal(5, 1, len(Y))
    widget = rw.ROCWidget(Y, SCORES, costs=rw.Costs(fn=amounts), review_from=0.3123)
    table = page_state(widget)["_data"]["curves"][0]["table"]
    (row,) = np.flatnonzero(reader.unpack(table["thresholds"]) == 0.3123)
    assert reader.unpack(table["columns"]["cost_fn"])[row] == pytest.approx(widget.triage.cost)
    assert reader.recovered(table, amounts) == []


def test_a_rule_keeps_its_limits_while_the_threshold_stays():
    widget = rw.ROCWidget(Y, SCORES)
    widget.find("specificity", at_least={"recall": 0.9}, confidence=0.95)
    widget.costs = rw.Costs(fp=1, fn=5)
    assert widget.rule.check(Y, SCORES / 3).broken == ("recall",)
    assert rw.ROCWidget(Y, SCORES, rule=widget.rule).rule.search == widget.rule.search
    widget.prevalence = 0.1
    assert (len(widget.rule.search.limits), widget.rule.search.confidence) == (1, 0.95)
    folds = rw.CompareWidget.by_fold(Y, SCORES, np.arange(2000) % 4)
    folds.find("specificity", at_least={"recall": 0.9})
    assert (folds.rule.cases, str(*folds.rule.search.limits)) == (2000, "recall >= 0.9")


def test_a_curve_with_other_levels_is_refused():
    grades = pd.Series(pd.cut(SCORES, 4, labels=list("abcd")))
    rule = rw.ROCWidget(Y, grades, threshold="c").rule
    with pytest.raises(ValueError, match="levels"):
        rule.check(rw.Curve(Y, grades.cat.set_categories(list("_abcd"))))


def test_a_table_of_curves_reads_each_metric_at_its_own_end():
    widget = rw.CompareWidget.by_group(Y, SCORES, np.arange(2000) % 2, review_from=0.2, selected=1)
    row, triage = widget.to_frame().loc[1], widget.triage
    assert (row["recall"], row["recall_low"]) == (triage.recall, triage.interval("recall")[0])


def test_rounding_a_threshold_keeps_the_limits(tumours):
    widget = tumours()
    found = widget.find("recall", at_least={"precision": 0.6}, confidence=0.95)
    widget.threshold = found.threshold + 1e-9
    assert widget.rule.search.confidence == 0.95
    widget.threshold = round(found.threshold + 0.02, 2)
    assert widget.rule.search.confidence == 0.95
    widget.threshold = round(found.threshold - 0.02, 2)
    assert (widget.rule.search.confidence, widget.rule.not_met) == (None, ())
    widget.threshold, widget.prevalence = found.threshold, 0.02
    assert str(*widget.rule.not_met) == "precision >= 0.6"


@pytest.mark.parametrize("option", ["cluster", "sample_weight"])
def test_a_rule_asks_for_the_sampling_that_its_data_had(tumours, cancer, tmp_path, option):
    widget = tumours(**{option: "fold"})
    rule = rw.Rule.load(widget.rule.save(tmp_path / "rule.json"))
    with pytest.raises(ValueError, match=f"or {option}=None if they need none"):
        rule.check("diagnosis", "score", data=cancer)
    with pytest.raises(ValueError, match=f"chosen on data with {option}="):
        rw.ROCWidget("diagnosis", "score", data=cancer, rule=rule)
    recall = rule.check("diagnosis", "score", data=cancer, **{option: "fold"}).to_frame()
    assert recall.loc["recall", "new_low"] == pytest.approx(widget.point.interval("recall")[0])
    assert rule.check("diagnosis", "score", data=cancer, **{option: None}).broken == ()


def test_a_check_scales_totals_to_the_recorded_size(tumours, cancer):
    widget, later = tumours(costs=rw.Costs(fp=25, fn=200)), cancer[:100]
    widget.find("cost")
    table = widget.rule.check("diagnosis", "score", data=later).to_frame()
    flagged, ill = later["score"] >= widget.threshold, later["diagnosis"] == "malignant"
    assert table.loc["cost", "new"] == pytest.approx(
        5.69 * (25 * sum(flagged & ~ill) + 200 * sum(~flagged & ill))
    )
    assert table.loc["cases", ["recorded", "new"]].tolist() == [569, 100]


def test_a_rule_for_logits_doubts_probabilities(cancer):
    rule = rw.ROCWidget(cancer["diagnosis"] == "malignant", cancer["score"] * 8 - 4).rule
    with pytest.warns(rw.Hint, match="look like probabilities"):
        rule.predict(cancer["score"])


def test_a_rule_is_followed_by_week_and_names_the_weeks_that_break_it():
    y, scores = normal(30_000)
    when = np.datetime64("2025-01-06") + np.arange(30_000) // 10_000 * 7
    widget = rw.ROCWidget(y, scores)
    found = widget.find("reviewed", at_least={"recall": 0.8, "precision": 0.6}, confidence=0.95)
    drifted = np.where(when == when[-1], scores**1.5, scores)
    weeks = rw.CompareWidget.by_period(y, drifted, when, rule=widget.rule, trend="reviewed_share")
    assert (weeks.review_from, weeks.threshold) == (found.review_from, found.threshold)
    assert "among 3 periods, it is broken in 2025-01-20." in repr(weeks)
    shares = weeks.to_frame()["reviewed_share"].tolist()
    assert weeks.plot("timeline").axes[0].lines[0].get_ydata().tolist() == shares
    assert shares[0] == np.mean(
        (scores >= found.review_from) & (scores < found.threshold), where=when == when[0]
    )


def test_named_levels_are_reported_by_name():
    names = ["none", "mild", "moderate", "severe"]
    grades = pd.Categorical.from_codes([0, 0, 1, 1, 2, 2, 3, 3], names, ordered=True)
    widget = rw.ROCWidget([0, 0, 0, 1, 0, 1, 1, 1], grades)
    triage = widget.find("reviewed", at_least={"recall": 1, "specificity": 1})
    assert triage.to_frame().loc[["recall", "specificity"], "level"].tolist() == ["mild", "severe"]
    assert widget.curve.to_frame()["level"].tolist() == [None, *names[::-1]]
    assert "score >= 'severe', review from 'mild'" in repr(widget.rule)
    assert '>= "severe", and otherwise review when >= "mild"' in repr(widget)
    assert {name: triage.to_dict()[name] for name in ("recall", "fn", "reviewed")} == {
        "recall": 1,
        "fn": 0,
        "reviewed": 4,
    }


def test_a_rule_makes_no_promise_that_other_data_or_other_costs_have_broken():
    widget = rw.ROCWidget(Y, SCORES, costs=rw.Costs(fp=1, fn=1))
    widget.find("specificity", at_least={"recall": 0.8}, confidence=0.95)
    again = rw.ROCWidget(Y, SCORES * 0.7, rule=widget.rule).rule.search
    assert (again.limits, again.confidence) == (widget.rule.search.limits, None)
    widget.find("recall", at_most={"cost": 900})
    widget.costs = rw.Costs(fp=10, fn=10)
    assert str(*widget.rule.not_met) == "cost <= 900"


def test_a_rule_judges_groups_at_the_prevalence_that_the_table_shows():
    widget = rw.ROCWidget(Y, SCORES, prevalence=0.3)
    widget.find("recall", at_least={"precision": 0.6})
    group = np.where(np.arange(len(Y)) % np.where(Y, 20, 2) == 0, "a", "b")
    groups = rw.CompareWidget.by_group(Y, SCORES, group, rule=widget.rule)
    assert groups.to_frame().loc["a", "precision_high"] < 0.6
    assert "on all rows is met" in repr(groups)
    days = np.where(group == "a", "2025-01-06", "2025-01-13")
    weeks = rw.CompareWidget.by_period(Y, SCORES, days, rule=widget.rule)
    assert "it is broken in 2025-01-06." in repr(weeks)


def test_a_rule_for_each_group_sees_one_groups_prevalence_fall(tmp_path):
    group = np.where(np.arange(len(Y)) % 2, "a", "b")
    widget = rw.CompareWidget.by_group(Y, SCORES, group, prevalence=0.2)
    widget.find_each("recall", at_least={"precision": 0.6})
    rule = rw.Rule.load(widget.rule.save(tmp_path / "rule.json"))
    same = rule.check(Y, SCORES, group=group, prevalence=0.2).to_frame()
    assert same["new"].to_numpy() == pytest.approx(same["recorded"].to_numpy())

    kept = ~Y | (group == "a") | (np.arange(len(Y)) % 10 == 0)
    y, scores, group = Y[kept], SCORES[kept], group[kept]
    check = rule.check(y, scores, group=group, prevalence=0.2)
    weights = np.where(y, 0.2 / y.mean(), 0.8 / (1 - y.mean()))
    flagged = (group == "b") & (scores >= rule.thresholds["b"])
    wanted = np.average(y[flagged], weights=weights[flagged])
    assert check.to_frame().loc[("b", "precision"), "new"] == pytest.approx(wanted)
    assert check.broken == ("b: precision",)


def test_a_promise_says_when_the_threshold_has_left_it(tumours):
    widget = tumours()
    widget.find("specificity", at_least={"recall": 0.9}, confidence=0.95)
    found = widget.threshold
    assert "changed since" not in repr(widget)
    widget.threshold = 0.7
    assert f"The threshold has been changed since a search gave {found}." in repr(widget)
    assert "confidence" not in repr(widget)


def test_the_shared_threshold_and_its_limit_come_back_after_a_search_of_each_group():
    widget = rw.CompareWidget.by_group(Y, SCORES, np.where(np.arange(2000) < 40, "All", "rest"))
    widget.find("specificity", at_least={"recall": 0.9}, confidence=0.95)
    shared = widget.rule
    with pytest.warns(rw.Hint, match="'All'"):
        widget.find_each("specificity", at_least={"recall": 0.95}, confidence=0.95)
    small = widget.rule.parts["All"]
    assert (str(*small.search.limits), small.search.confidence) == ("recall >= 0.95", None)
    widget.match = "threshold"
    assert (replace(widget.rule, by=None, parts={}, crossed=()), widget.selected) == (shared, None)
    assert [str(*part.not_met) for part in widget.rule.parts.values()] == ["recall >= 0.95"] * 2
    assert "All groups: 2,000 cases" in repr(widget)


def test_a_rule_with_parts_reopens_whole(tmp_path):
    groups, labels = (Y, SCORES, np.arange(2000) % 3), (np.c_[Y, ~Y], np.c_[SCORES, 1 - SCORES])
    for make, data in ((rw.CompareWidget.by_group, groups), (rw.CompareWidget.by_label, labels)):
        widget = make(*data)
        widget.find_each("specificity", at_least={"recall": 0.8}, confidence=0.95)
        rule = rw.Rule.load(widget.rule.save(tmp_path / "rule.json"))
        assert make(*data, rule=rule).rule == widget.rule
    with pytest.raises(ValueError, match=r"Pass it to CompareWidget\.by_label"):
        rw.ROCWidget(Y, SCORES, rule=rule)


def test_of_two_limits_on_one_metric_the_stricter_stands():
    widget = rw.ROCWidget(Y, SCORES)
    widget.find("specificity", at_least={"sensitivity": 0.95, "recall": 0.8})
    assert str(*widget.rule.search.limits) == "recall >= 0.95"
