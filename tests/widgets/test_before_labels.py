"""A rule before labels arrive, on a retrained model, and what is saved of few labels."""

import numpy as np
import pandas as pd
import pytest

import roc_widget as rw
from roc_widget.widgets.explorer import page_state
from tests import reader
from tests.oracle import by_chance, normal, partly

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")
Y, SCORES = normal(4000, prevalence=0.3)


def rule_for(**options):
    w = rw.ROCWidget(np.where(Y, "fraud", "ok"), SCORES, pos_label="fraud", **options)
    w.find("specificity", at_least={"recall": 0.8}, at_most={"flagged_share": 0.6}, confidence=0.95)
    return w.rule


def test_scores_alone_check_the_limits_that_need_no_labels():
    rule = rule_for()
    same, drifted = rule.check(None, SCORES), rule.check(None, SCORES**0.3)
    assert (same.broken, same.changed) == ((), ())
    assert (drifted.broken, drifted.changed) == (("flagged_share",), ("flagged_share",))
    assert "recall >= 0.8 cannot be checked" in repr(same)


@pytest.mark.parametrize("missing", ["drop", "estimate"])
def test_labels_of_flagged_rows_alone_never_meet_a_recall_limit(missing):
    rule, scores = rule_for(), SCORES / 2
    labels = np.where(scores >= rule.threshold, np.where(Y, "fraud", "ok"), None)
    check = rule.check(labels, scores, missing=missing)
    assert "recall >= 0.8 cannot be checked" in repr(check)
    assert check.to_frame().loc["flagged_share", "new"] == np.mean(scores >= rule.threshold)


def test_a_week_with_no_labels_shows_its_number_flagged():
    weeks = np.repeat(pd.date_range("2024-01-01", periods=4, freq="7D"), 1000)
    labels = np.where(np.arange(4000) < 3000, np.where(Y, "fraud", "ok"), None)
    w = rw.CompareWidget.by_period(labels, SCORES, weeks, rule=rule_for(), missing="estimate")
    assert w.points[weeks[-1]].flagged == (SCORES[3000:] >= w.threshold).sum()
    assert "The labels leave it open in 2024-01-22." in repr(w)


def test_an_estimate_too_vague_for_the_screen_is_in_no_table_or_rule(tmp_path):
    rule = rule_for()
    labels = np.where(by_chance(np.full(4000, 0.002)), np.where(Y, "fraud", "ok"), None)
    recall = rule.check(labels, SCORES, missing="estimate").to_frame().loc["recall"]
    assert np.isnan(recall["new"])
    assert recall["new_high"] - recall["new_low"] > 0.5
    w = rw.ROCWidget(labels, SCORES, rule=rule, missing="estimate")
    saved = rw.Rule.load(w.rule.save(tmp_path / "rule.json"))
    assert saved.figures["recall"] == (None, *w.point.interval("recall"))
    assert "Check of a saved rule" in str(w.report())


def test_an_audit_reads_the_same_in_its_report_and_counts_flags_exactly():
    w = rw.ROCWidget(
        np.where(by_chance(np.full(4000, 0.05)), Y, np.nan), SCORES, missing="estimate"
    )
    w.threshold = 0.6
    assert f"/{(SCORES >= 0.6).sum():,} |" in str(w.report())
    w.threshold = 0.895  # only three labelled rows are flagged
    text = str(w.report())
    assert f"| Recall | ≈{w.point.recall:.3f} |" in text
    assert "| Precision | 0.29–1.00 |" in text
    assert "| Predicted positive | 1.6% | – (0.29–1.00) |" in text


def test_a_carried_rule_keeps_shares_and_limits_and_nothing_else(tmp_path):
    rule, retrained = rule_for(review_from=0.2, threshold=0.6), -50 * normal(3000, 5)[1]
    carried = rw.Rule.load(rule.carried_to(retrained, direction="lower").save(tmp_path / "r.json"))
    shares = [
        pd.Series(r.predict(s)).value_counts(normalize=True, dropna=False)
        for r, s in ((rule, SCORES), (carried, retrained))
    ]
    assert (shares[0] - shares[1]).abs().max() < 0.001
    assert (carried.search.limits, carried.search.confidence) == (rule.search.limits, None)
    assert (carried.cases, carried.labelled, carried.figures["recall"]) == (3000, 0, (None,) * 3)
    assert "recall >= 0.8 (not checked)" in repr(carried)


def test_shares_under_a_prevalence_need_the_old_scores():
    rule = rule_for(prevalence=0.02)
    with pytest.raises(ValueError, match="old_scores="):
        rule.carried_to(9 * SCORES)
    assert (
        rule.carried_to(9 * SCORES, old_scores=SCORES).predict(9 * SCORES) == rule.predict(SCORES)
    ).all()


def test_groups_and_labels_are_carried_part_by_part():
    group = np.arange(4000) % 2
    w = rw.CompareWidget.by_group(Y, SCORES, group)
    w.thresholds = {0: 0.3, 1: 0.6}
    carried = w.rule.carried_to(9 * SCORES, group=group)
    assert (carried.predict(9 * SCORES, group=group) == w.predict(SCORES, group=group)).all()
    scores = np.c_[SCORES, 1 - SCORES]
    rule = rw.CompareWidget.by_label(np.c_[Y, ~Y], scores).rule
    assert (rule.carried_to(9 * scores).predict(9 * scores) == rule.predict(scores)).all()
    assert rule.check(None, scores).changed == ()


@pytest.mark.parametrize("shares", [np.full(4000, 0.1), (SCORES > 0.5) / 4, np.zeros(4000)])
def test_a_rule_from_few_labels_saves_and_reopens(shares, tmp_path):
    curve = partly(Y, SCORES, by_chance(shares))
    w = rw.ROCWidget(curve)
    w.find("flagged", at_most={"flagged_share": 0.1})
    assert rw.Rule.load(w.rule.save(tmp_path / "rule.json")) == w.rule
    assert rw.ROCWidget(curve, rule=w.rule).point.flagged == 400


@pytest.mark.parametrize("least", [5, 20])
def test_a_page_spreads_its_labels_over_runs_of_enough(least):
    curve = partly(Y, SCORES, by_chance(np.full(4000, 0.05)))
    table = page_state(rw.ROCWidget(curve, min_cases=least))["_data"]["curves"][0]["table"]
    columns = {name: reader.unpack(column) for name, column in table["columns"].items()}
    rows = np.diff(columns["tp"] + columns["fp"])
    labels = np.diff(columns["tp_labelled"] + columns["fp_labelled"])[rows > 0]
    rates = np.diff(columns["tp_labelled"])[rows > 0] / rows[rows > 0]
    starts = np.flatnonzero(np.append(True, ~np.isclose(rates[1:], rates[:-1], atol=1e-7)))
    assert np.add.reduceat(labels, starts).min() > least - 1e-6
    assert not np.isin(reader.unpack(table["thresholds"]), SCORES).any()


def test_nothing_reassures_where_nothing_was_checked():
    days = np.datetime64("2024-01-01") + np.arange(len(SCORES)) % 28
    w = rw.CompareWidget.by_period(None, SCORES, days, rule=rule_for())
    assert w.trend == "flagged_share"
    assert 'The limit "recall at least 0.8" on all rows cannot be checked.\n' in repr(w)


def test_an_estimate_names_its_assumption_and_a_few_scores_carry_no_rule():
    rule, known = rule_for(), np.where(Y, "fraud", "ok").astype(object)
    known[np.arange(len(Y)) % 5 > 0] = None
    assert "older model's score" in rule.check(known, SCORES, missing="estimate").verdicts[-1]
    with pytest.warns(rw.Hint, match="only 10 new scores"):
        rule.carried_to(SCORES[:10])


def test_a_rule_says_when_its_promise_has_lapsed():
    w = rw.ROCWidget(Y, SCORES)
    w.find("specificity", at_least={"recall": 0.8}, confidence=0.95)
    w.threshold = w.curve.best("specificity", at_least={"recall": 0.8}).threshold
    assert repr(w.rule).endswith("recall >= 0.8 (not promised))")


def audited_weeks(shares):
    """Four weeks in the order of time. The second is bad."""
    week = np.arange(4000) // 1000
    labels = np.where(by_chance(np.take(shares, week)), np.where(Y, "fraud", "ok"), None)
    scores = np.where((week == 1) & Y & (np.arange(4000) % 2 == 0), SCORES / 4, SCORES)
    return labels, scores, np.datetime64("2025-01-06") + 7 * week


def test_the_lowest_week_is_not_the_lowest_of_those_that_may_be_shown():
    rows = audited_weeks([0.5, 0.04, 0.5, 0])
    w = rw.CompareWidget.by_period(*rows, rule=rule_for(), missing="estimate")
    assert np.isnan(w.summary.loc["Lowest", "recall"])
    assert w.summary.loc["Lowest", "flagged"] == min(point.flagged for point in w.points.values())
    assert "among 4 periods, it is broken in 2025-01-13" in repr(w)
    keys = [ax.get_legend_handles_labels()[1] for ax in w.plot("timeline").axes]
    assert keys[0] == ["limit", "limit broken"]
    w.selected = "2025-01-27"
    assert "Counts are estimated" not in repr(w)
    rows = audited_weeks([0.5, 0.5, 0.5, 0])
    w = rw.CompareWidget.by_period(*rows, rule=rule_for(), missing="estimate")
    assert w.summary.loc["Lowest", "recall"] == w.points["2025-01-13"].recall


@pytest.mark.filterwarnings("error::roc_widget.Hint")
@pytest.mark.parametrize("is_by_group", [False, True])
def test_a_check_says_so_where_the_last_rows_are_not_audited_yet(is_by_group):
    group = np.arange(4000) % 2
    w = rw.CompareWidget.by_group(np.where(Y, "fraud", "ok"), SCORES, group, pos_label="fraud")
    (w.find_each if is_by_group else w.find)("specificity", at_least={"recall": 0.8})
    about = {"missing": "estimate", "group": group}
    w.rule.check(*audited_weeks([0.2] * 4)[:2], **about)
    for last in (0, 0.01):
        with pytest.warns(rw.Hint, match="The last rows have few labels or none"):
            w.rule.check(*audited_weeks([0.2, 0.2, 0.2, last])[:2], **about)
