"""Limits with confidence, against exact binomial limits and by simulation."""

import re

import numpy as np
import pytest
from scipy import stats

import roc_widget as rw
from benchmarks.limits import DESIGNS, simulate
from tests.oracle import normal

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("seed", range(5))
def test_recall_is_held_at_the_exact_binomial_limit(seed, direction):
    y, scores = normal(600, seed, 0.3)
    curve = rw.Curve(y, scores if direction == "higher" else -scores, direction=direction)
    point = curve.best("specificity", at_least={"recall": 0.9}, confidence=0.95)
    needed = next(k for k in range(y.sum()) if stats.binom.sf(k - 1, y.sum(), 0.9) <= 0.05)
    assert point.fp == (scores[~y] >= np.sort(scores[y])[-needed]).sum()
    assert point.tp >= needed


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.long
def test_limits_hold_in_the_population(design):
    broken, found, _ = simulate(design, trials=200)
    assert broken <= 0.085
    assert found >= 0.5


def test_without_confidence_they_break_half_the_time():
    assert simulate(next(iter(DESIGNS)), trials=200, confidence=None)[0] > 0.35


@pytest.mark.parametrize("confidence", [None, 0.95])
@pytest.mark.parametrize("seed", range(5))
def test_a_quoted_reach_can_be_typed_back(seed, confidence):
    curve = rw.Curve(*normal(700, seed, 0.3))
    limits = {"precision": 0.6, "recall": 0.97}
    with pytest.raises(ValueError, match="No threshold") as failure:
        curve.best("f1", at_least=limits, confidence=confidence)
    quoted = re.findall(r"highest (\w+) that [^,]*? with \w+ >= \S+ is (\S+\d)", str(failure.value))
    assert quoted
    for metric, reach in quoted:
        point = curve.best("f1", at_least=limits | {metric: float(reach)}, confidence=confidence)
        assert getattr(point, metric) >= float(reach)


@pytest.mark.parametrize(
    ("limits", "said"),
    [
        ({"recall": 0.99}, "more labelled cases may do"),
        ({"recall": 0.99, "precision": 0.9}, "even without"),
    ],
)
def test_it_says_whether_more_cases_could_help(limits, said):
    with pytest.raises(ValueError, match=said):
        rw.Curve(*normal(200, prevalence=0.3)).best(at_least=limits, confidence=0.95)


@pytest.mark.parametrize(
    ("search", "reason"),
    [
        ({"at_least": {"f1": 0.5}}, "no exact test"),
        ({"at_most": {"flagged": 50}}, "flagged_share"),
        ({}, "Add one"),
        ({"at_least": {"recall": 0.5}, "confidence": 0.05}, "pass 0.95"),
    ],
)
def test_other_limits_are_refused_with_a_reason(search, reason):
    with pytest.raises(ValueError, match=reason):
        rw.Curve(*normal(200)).best(**{"confidence": 0.95} | search)


def test_counts_equal_repeated_rows_and_weights_are_marked_approximate():
    y, scores = normal(300, prevalence=0.4)
    search, times = {"at_least": {"precision": 0.7}, "confidence": 0.95}, np.arange(300) % 3 + 1
    repeated = rw.Curve(y.repeat(times), scores.repeat(times)).best("recall", **search)
    assert rw.Curve(y, scores, counts=times).best("recall", **search).tp == repeated.tp
    with pytest.warns(rw.Hint, match="approximate"):
        rw.Curve(y, scores, sample_weight=times).best("recall", **search)


def test_a_limit_that_is_not_the_obstacle_is_quoted_at_its_true_reach():
    curve = rw.Curve(*normal(400, prevalence=0.3))
    with pytest.raises(ValueError, match="No threshold") as failure:
        curve.best_triage("reviewed", at_least={"recall": 0.8, "precision": 0.999}, confidence=0.95)
    assert failure.value.shortfalls[0].reach > 0.95


def test_a_precision_that_only_the_very_top_has_is_promised():
    y = np.zeros(16_000, bool)
    y[:100], y[100:700:3] = np.arange(100) % 25 != 24, True
    point = rw.Curve(y, -np.arange(16_000)).best(
        "recall", at_least={"precision": 0.85}, confidence=0.95
    )
    assert point.flagged >= 100


def test_weights_that_follow_the_score_are_read_by_side():
    y = np.r_[np.arange(120) >= 2, np.arange(60) < 1]
    scores, weights = np.linspace(1, 0, 180), np.repeat([1, 200], [120, 60])
    point = rw.Curve(y, scores, sample_weight=weights).at(scores[119])
    assert point.interval("precision") == pytest.approx(
        rw.Curve(y, scores).at(scores[119]).interval("precision")
    )
    by_class = rw.Curve(y, scores, sample_weight=np.where(y, 1, 200)).at(scores[119])
    assert by_class.interval("precision")[0] < 0.1


@pytest.mark.parametrize(("held", "bound", "needed"), [(29, 0.7, 30), (58, 0.95, 59)])
def test_a_promise_needs_enough_clusters_of_the_metrics_own_cases(held, bound, needed):
    def search(positives):
        cluster = np.arange(2000) // 10
        curve = rw.Curve(
            cluster < positives, np.arange(2000.0) % 7 + 9 * (cluster < positives), cluster=cluster
        )
        return curve.best("specificity", at_least={"recall": bound}, confidence=0.95)

    with pytest.raises(
        ValueError, match=f"lie in {held} clusters, and this promise takes at least {needed}"
    ):
        search(held)
    assert search(held + 1).recall >= bound
