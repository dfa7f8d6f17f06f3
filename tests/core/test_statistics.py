import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from scipy import stats

import roc_widget as rw
from benchmarks.coverage import DESIGNS, coverage
from tests.oracle import normal, samples

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")


def test_the_ct_ratings_of_hanley_and_mcneil_match_proc():
    """The figures come from R's pROC 1.18.0, with the direction fixed."""
    ratings = np.repeat([1, 2, 3, 4, 5] * 2, [33, 6, 6, 11, 2, 3, 2, 2, 11, 33])
    curve = rw.Curve(np.repeat([0, 1], [58, 51]), ratings)
    assert curve.auc_interval() == pytest.approx((0.8329523276581718, 0.9533897953979471))
    assert curve.partial_auc(0.1) == pytest.approx(0.05599053414469236)
    assert curve.partial_auc(0.2, standardized=True) == pytest.approx(0.816204642776651)
    assert curve.accuracy_ratio == pytest.approx(2 * 0.8931710615280595 - 1)
    assert (curve.best("youden").tp, curve.best("closest_topleft").fp) == (44, 13)


@pytest.mark.parametrize(("k", "n"), [(0, 1), (1, 1), (0, 10), (5, 10), (26, 41), (999, 1000)])
@pytest.mark.parametrize("level", [0.8, 0.95])
def test_wilson_matches_scipy(k, n, level):
    point = rw.Curve([1] * n + [0], [0.9] * k + [0.2] * (n - k + 1)).at(0.5)
    wanted = stats.binomtest(k, n).proportion_ci(level, method="wilson")
    assert point.interval("recall", level=level) == pytest.approx(tuple(wanted))


def placements(labels, scores):
    wins = np.sign(scores[labels][:, None] - scores[~labels]) / 2 + 0.5
    return wins.mean(axis=1), wins.mean(axis=0)


@given(samples())
def test_delong_matches_all_pairs(sample):
    y, a = sample.labels, sample.oriented
    assume(1 < y.sum() < len(y) - 1)
    b = np.cos(np.arange(len(y)))
    pairs = list(zip(placements(y, a), placements(y, b), strict=True))
    difference = (pairs[0][0] - pairs[0][1]).mean()
    error = math.sqrt(sum((one - two).var(ddof=1) / len(one) for one, two in pairs))
    own_error = math.sqrt(sum(one.var(ddof=1) / len(one) for one, _ in pairs))

    test = rw.delong_test(y, sample.scores, b, direction=(sample.direction, "higher"))
    assert test.difference == pytest.approx(difference, abs=1e-12)
    if error > 1e-9:
        assert test.p_value == pytest.approx(2 * stats.norm.sf(abs(difference) / error))
        assert test.interval == pytest.approx(stats.norm.interval(0.95, difference, error))
    else:
        assert math.isnan(test.p_value)
    wanted = (
        np.clip(stats.norm.interval(0.95, test.auc_a, own_error), 0, 1)
        if own_error > 1e-9
        else [math.nan] * 2
    )
    curve = rw.Curve(y, sample.scores, direction=sample.direction)
    assert curve.auc_interval() == pytest.approx(tuple(wanted), nan_ok=True)


@pytest.mark.parametrize("weights", [np.ones(300), np.random.default_rng(0).exponential(size=300)])
def test_scaling_the_weights_changes_no_interval(weights):
    y, scores = normal(300, prevalence=0.3)

    def intervals(w):
        curve = rw.Curve(y, scores, sample_weight=w)
        return [
            *curve.auc_interval(),
            *curve.at(0.4, prevalence=0.02).interval("precision"),
            *curve.roc_band()["low"],
            *rw.delong_test(y, scores, scores.round(1), sample_weight=w).interval,
        ]

    assert intervals(weights * 100) == pytest.approx(
        intervals(None if weights[0] == 1 else weights)
    )


@pytest.mark.parametrize("design", DESIGNS)
def test_intervals_cover_the_truth(design):
    covered = pd.Series(coverage(design, trials=150))
    assert covered.min() >= 0.88, covered
    assert covered["AUC"] < 0.995


def test_degenerate_intervals_are_withheld():
    assert np.isnan(rw.Curve([0, 0, 1, 1], [1, 2, 3, 4]).auc_interval()).all()
    assert np.isnan(rw.Curve([0, 0, 1, 0], [1, 2, 3, 4]).auc_interval()).all()
    assert np.isnan(rw.Curve([0, 1], [1, 2]).at(5).interval("precision")).all()
    assert "no interval" in repr(rw.ROCWidget([0, 0, 1, 0], [1, 2, 3, 4]))
    assert "approximate" in repr(rw.ROCWidget(*normal(100)))
    with pytest.raises(ValueError, match="not a proportion"):
        rw.Curve([0, 1], [1, 2]).at(1).interval("f1")


def test_the_minimum_pr_area_is_that_of_the_worst_ranking():
    worst = rw.Curve(np.arange(100_000) < 10_000, np.arange(100_000))
    assert worst.min_auc_pr == pytest.approx(0.0517553590795633)
    assert worst.normalized_auc_pr == pytest.approx(0, abs=1e-4)
