"""Rows of which some, or none, have a label."""

import math
import re

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import roc_widget as rw
from benchmarks.few_labels import (
    CHANCES,
    coverage_of,
    labelled_in_batches,
    short_of_the_limit,
    two_normals,
)
from tests.oracle import by_chance, cells, counts, flagged, normal, partly, samples

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")
Y, SCORES = normal(20_000)
TENTH = by_chance(np.full(len(Y), 0.1))


@given(samples(most=60), st.data())
def test_the_number_flagged_is_exact_and_the_order_of_rows_never_matters(sample, data):
    y, scores, direction = sample.labels, sample.scores, sample.direction
    known = np.array(data.draw(st.lists(st.booleans(), min_size=len(y), max_size=len(y))))
    order = np.array(data.draw(st.permutations(range(len(y)))))
    frame = partly(y, scores, known, direction=direction).to_frame()
    assert frame["flagged"].tolist() == [
        flagged(scores, t, direction).sum() for t in frame["threshold"]
    ]
    assert not (frame[["tp", "fp", "fn", "tn"]] < 0).any(axis=None)
    assert frame.equals(
        partly(y[order], scores[order], known[order], direction=direction).to_frame()
    )
    if known.all():
        assert frame.equals(rw.Curve(y, scores, direction=direction).to_frame())


def test_each_rating_is_estimated_at_its_own_rate():
    ratings = np.repeat([1, 2, 3], [1000, 200, 50])
    nth = np.concatenate([np.arange(n) for n in (1000, 200, 50)])
    curve = partly(nth % 20 < ratings**2, ratings, nth < 20)
    assert cells(curve.at(2)) == pytest.approx((22.5 + 40, 27.5 + 160, 50, 950), abs=0.01)
    assert (curve.n_rows, curve.n_labelled) == (1250, 60)


@pytest.mark.parametrize("chance", CHANCES)
@pytest.mark.long
def test_intervals_cover_the_truth(chance):
    assert min(coverage_of(chance, rows=4000, draws=60)) >= 0.88


@pytest.mark.parametrize(
    ("known", "told", "said"),
    [
        (
            TENTH & (SCORES > 0.4),
            {"precision"},
            "No case under 0.4 has a label, so recall is unknown",
        ),
        (TENTH & (SCORES < 0.6), {"npv"}, "No case over 0.6 has a label"),
        (TENTH & ((SCORES > 0.4) | (SCORES < 0.1)), {"precision"}, "between 0.1 and 0.4"),
        (np.zeros(len(Y), bool), set(), "only the number flagged is known"),
    ],
)
def test_a_stretch_with_no_labels_is_unknown(known, told, said):
    curve = partly(Y, SCORES, known)
    point, truth = curve.at(0.5), rw.Curve(Y, SCORES).at(0.5)
    for name in ("precision", "npv", "recall", "specificity", "f1", "accuracy"):
        assert math.isfinite(getattr(point, name)) == (name in told), name
        low, high = point.interval(name)
        # Rows that no label speaks for count both ways.
        assert low <= getattr(truth, name) <= high if known.any() else math.isnan(low), name
    assert math.isnan(curve.auc)
    assert point.flagged == (SCORES >= 0.5).sum()
    assert said in repr(rw.ROCWidget(curve))
    with pytest.raises(ValueError, match="No threshold"):
        curve.best("flagged", at_least={"recall": 0.995}, confidence=0.95)


@pytest.mark.parametrize("parts", [2, 10, 50])
def test_an_audit_of_a_sharp_model_says_what_its_rows_say_by_themselves(parts):
    y, scores = two_normals(30_000, 0.03, 4)
    known, group = by_chance(np.full(len(y), 0.05)), np.arange(len(y)) % parts
    labels = np.where(known, y, np.nan)
    w = rw.CompareWidget.by_group(labels, scores, group, missing="estimate", threshold=2)
    alone = rw.Curve(y[known], scores[known]).at(2)
    assert w.point.precision == pytest.approx(alone.precision)
    assert w.point.recall == pytest.approx(alone.recall, abs=0.02)
    assert np.ptp(w.point.interval("precision")) < 1.2 * np.ptp(alone.interval("precision"))


@pytest.mark.parametrize("late", [2, 40, 100])
def test_late_labels_do_not_hide_a_broken_rule(late):
    rule = rw.ROCWidget(Y, SCORES)
    rule.find("recall", at_least={"precision": 0.6})
    worse = np.where(by_chance(np.full(len(Y), 0.4), 5), False, Y)
    labels = np.where(np.argsort(np.argsort(-SCORES)) < late, np.nan, worse)
    check = rule.rule.check(labels, SCORES, missing="estimate")
    assert check.broken == ("precision",)


def test_a_side_whose_rows_all_have_labels_is_exact():
    curve = partly(Y, SCORES, TENTH | (SCORES > 0.5))
    assert cells(curve.at(0.6))[:2] == counts(Y, SCORES, 0.6)[:2]
    shown = repr(rw.ROCWidget(curve, threshold=0.6))
    assert f" {counts(Y, SCORES, 0.6)[0]:,.0f}" in shown
    assert f" ~{curve.at(0.6).fn:,.0f}" in shown


def test_what_the_labels_cannot_support_is_a_range_and_meets_no_limit():
    y, scores = two_normals(20_000, 0.05, 2.5)
    known = (scores > 2.5) | by_chance(np.full(len(y), 0.001))
    w = rw.ROCWidget(partly(y, scores, known), threshold=2.5)
    low, high = w.curve.prevalence_interval()
    assert y.mean() / 4 < low < y.mean() < high
    w.find("precision", at_least={"recall": 0.4})
    assert "is met" not in repr(w)
    assert re.search(r"Recall +0\.\d\d-[01]\.\d\d", repr(w))
    assert "AUC ~" not in repr(w)


def test_groups_with_rates_of_their_own_are_estimated_apart():
    group = np.arange(len(Y)) % 3
    known = by_chance(np.array([0.3, 0.03, 1])[group])
    w = rw.CompareWidget.by_group(np.where(known, Y, np.nan), SCORES, group, missing="estimate")
    summed = np.sum([cells(p) for p in w.points.values()], axis=0)
    assert cells(w.point) == pytest.approx(summed, rel=0.03)
    w.curves = {**w.curves, 1: rw.Curve(None, SCORES[group == 1])}
    assert math.isnan(w.point.precision)
    assert w.point.flagged == w.summary.loc["All", "flagged"] == (SCORES >= 0.5).sum()


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (lambda: partly(Y, SCORES, TENTH, sample_weight=SCORES), "sample_weight="),
        (lambda: partly(Y, SCORES, TENTH, cluster=np.arange(len(Y)) // 2), "cluster="),
        (lambda: partly(Y, SCORES, TENTH, counts=1 + Y), "counts="),
        (lambda: partly(Y, np.where(Y, np.nan, SCORES), TENTH), "only for labels"),
        (lambda: partly(Y, SCORES, TENTH).at(0.5, prevalence=0.1), "every row's label"),
        (lambda: partly(Y, SCORES, TENTH).at(0.5, costs=rw.Costs(fn=SCORES)), "every row's label"),
        (lambda: partly(Y, SCORES, TENTH).bootstrap_best(), "every row's label"),
        (lambda: partly(Y, SCORES, TENTH).calibration(), "label for every row"),
        (lambda: rw.CompareWidget.by_model(Y, {"a": Y, "b": Y}, missing="estimate"), "models"),
        (lambda: rw.CompareWidget.by_label([[0, 1]], [[0, 1]], missing="estimate"), "labels"),
        (lambda: rw.Multiclass([0, 1], np.eye(2), missing="estimate"), "classes"),
        (lambda: rw.Curve("y", "s", data=pl.LazyFrame({"y": [1]}), missing="estimate"), "lazy"),
        (lambda: rw.Curve([0, None, 1], [1, 2, 3]), 'estimate.*older model.*missing="drop"'),
    ],
)
def test_what_cannot_be_estimated_is_refused_with_a_reason(attempt, reason):
    with pytest.raises(ValueError, match=reason):
        attempt()


def test_a_zone_and_flat_costs_work_on_estimates():
    costs = rw.Costs(fp=1, fn=20, review=0.5)
    found = partly(Y, SCORES, TENTH).best_triage(costs=costs)
    true = rw.Curve(Y, SCORES).triage(found.review_from, found.threshold, costs=costs)
    assert (found.reviewed, found.cost) == (true.reviewed, pytest.approx(true.cost, rel=0.2))


READERS = [
    lambda y, s: rw.Curve(y, s, missing="drop"),
    lambda y, s: rw.Curve.from_frame(pl.LazyFrame({"y": y, "s": s}), "y", "s", missing="drop"),
    lambda y, s: rw.CompareWidget.by_label(np.c_[y, y], np.c_[s, s], missing="drop").curve,
]


@pytest.mark.parametrize("read", READERS)
def test_dropping_is_refused_hinted_or_allowed_by_how_it_follows_the_score(read):
    def dropped(low, high):
        return read(np.where(by_chance(np.where(SCORES > 0.4, high, low)), Y, np.nan), SCORES)

    with pytest.raises(ValueError, match=r"estimate.*filter"):
        dropped(0.1, 0.5)
    with pytest.raises(ValueError, match=r"nothing can be promised.*estimate"):
        dropped(0.64, 0.8).best("specificity", at_least={"recall": 0.8}, confidence=0.95)
    assert (
        dropped(0.5, 0.5).best("specificity", at_least={"recall": 0.8}, confidence=0.95).recall
        > 0.8
    )


def test_labels_missing_by_chance_seldom_get_a_hint():
    def is_lopsided(seed):
        y = np.where(by_chance(np.full(500, 0.5), 1000 + seed), Y[:500], np.nan)
        return rw.Curve(y, SCORES[:500], missing="drop")._record.table.is_lopsided

    assert sum(map(is_lopsided, range(300))) <= 3


def test_scores_alone_fill_a_capacity():
    w = rw.ROCWidget(None, SCORES)
    assert w.find("flagged", at_most={"flagged": 100}).flagged == len(w.rows("flagged")) == 100
    assert w.metrics == ("flagged",)
    assert len(w.plot().axes) == 2


def test_normal_cases_alone_keep_a_false_positive_rate():
    rng, limit = np.random.default_rng(0), {"at_most": {"fpr": 0.05}, "confidence": 0.95}
    found = [rw.Curve([0] * 200, rng.random(200)).best("flagged", **limit) for _ in range(200)]
    assert sum(point.threshold < 0.95 for point in found) <= 12


def test_to_label_gives_new_rows_and_depends_on_nothing_else():
    curve, limit = partly(Y, SCORES.round(2), TENTH), {"at_least": {"precision": 0.8}}
    first = curve.to_label(20, **limit)
    assert first.tolist() == partly(Y, SCORES.round(2), TENTH).to_label(20, **limit).tolist()
    assert first.tolist() != curve.to_label(20, **limit, seed=1).tolist()
    later = curve.to_label(20, **limit, skip=first)
    assert len({*first, *later}) == 40
    assert not TENTH[[*first, *later]].any()
    few = rw.Curve([1, None, None, 0], [4, 3, 2, 1], missing="estimate")
    assert sorted(few.to_label(9, threshold=2)) == [1, 2]


@pytest.mark.parametrize(
    ("metric", "bound", "goal"),
    [
        ("precision", 0.7, "flagged"),
        ("npv", 0.9, "specificity"),
        ("recall", 0.7, "specificity"),
        ("specificity", 0.8, "flagged"),
    ],
)
def test_the_drawn_labels_give_a_promise_that_holds(metric, bound, goal):
    y, scores = normal(5000, prevalence=0.4)
    *_, curve = labelled_in_batches(y, scores, {metric: bound}, 200, seed=0)
    threshold = curve.best(goal, at_least={metric: bound}, confidence=0.95).threshold
    assert bound <= getattr(rw.Curve(y, scores).at(threshold), metric) < bound + 0.25
    assert sum(counts(y, scores, threshold)[:2]) > 200


@pytest.mark.long
def test_looking_after_every_batch_seldom_breaks_a_limit_that_is_just_out_of_reach():
    assert sum(short_of_the_limit(seed, 200, rows=10_000) <= 200 for seed in range(40)) <= 4
