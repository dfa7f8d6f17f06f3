import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import roc_widget as rw
from tests.oracle import normal, samples

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")
TALLY = [1, 1, 0, 0], [0.9, 0.1, 0.9, 0.1]


def repeated(values, counts):
    return None if values is None else np.repeat(values, counts)


@settings(max_examples=60)
@given(samples(), st.data())
def test_counts_equal_repeating_the_rows(sample, data):
    size = len(sample.labels)
    counts = data.draw(st.lists(st.integers(1, 4), min_size=size, max_size=size))
    other, amounts = np.cos(np.arange(size)), np.arange(size) % 5.0

    def results(spread, **options):
        y, scores = spread(sample.labels), spread(sample.scores)
        options |= {"sample_weight": spread(sample.weights), "cluster": spread(sample.clusters)}
        curve = rw.Curve(y, scores, direction=sample.direction, **options)
        costs = rw.Costs(fp=1, fn=spread(amounts))
        found = [
            curve.n_rows,
            *curve.auc_interval(),
            *curve.to_frame(costs=costs).to_numpy().ravel(),
            *curve.at(float(scores[0]), prevalence=sample.prevalence).to_frame().to_numpy().ravel(),
            *curve.roc_band().to_numpy().ravel(),
            *rw.delong_test(y, scores, spread(other), **options).interval,
        ]
        try:
            return [*found, *curve.bootstrap_best("cost", costs=costs, n=5).draws["cost"]]
        except ValueError:
            return found

    assert results(lambda values: values, counts=counts) == pytest.approx(
        results(lambda values: repeated(values, counts)), rel=1e-5, abs=1e-6, nan_ok=True
    )


def test_counts_reach_calibration_classes_groups_and_lessons():
    y, scores = normal(90, prevalence=0.4)
    counts, groups = np.arange(90) % 4, np.arange(90) % 3
    proba = np.random.default_rng(0).dirichlet(np.ones(3), 90)

    def frames(rows, **options):
        return [
            rw.Curve(y[rows], scores[rows], **options).calibration(strategy="quantile"),
            rw.Multiclass(groups[rows], proba[rows], **options).to_frame(),
            rw.Multiclass(groups[rows], proba[rows], **options).confusion_matrix(0.5),
            rw.CompareWidget.by_group(y[rows], scores[rows], groups[rows], **options).to_frame(),
            rw.lessons.outcomes(y[rows], scores[rows], **options).curve.to_frame(),
        ]

    for pair in zip(
        frames(slice(None), counts=counts), frames(np.repeat(range(90), counts)), strict=True
    ):
        pd.testing.assert_frame_equal(*pair)


def test_a_tally_of_billions_is_never_spread_out():
    counts = np.array([900, 100, 500, 8500]) * 10**7
    curve = rw.Curve(*TALLY, counts=counts)
    assert (curve.n_rows, curve.at(0.5).tp) == (10**11, 9 * 10**9)
    # The cases left out are about 1 / e of all.
    spread = curve.bootstrap_best(n=400).draws["recall"].std()
    assert spread == pytest.approx(np.sqrt(0.09 / 10**10 * (np.e - 1)), rel=0.12)


def test_a_tally_passed_as_weights_gets_a_hint():
    with pytest.warns(rw.Hint, match="counts="):
        rw.Curve(*TALLY, sample_weight=[900, 100, 500, 8500])
    assert "counts=" in repr(rw.ROCWidget(*TALLY, sample_weight=[900, 100, 500, 8500]))
    point = rw.Curve(*TALLY, counts=[900, 100, 500, 8500]).at(0.5)
    assert point.interval("recall") == pytest.approx((0.88, 0.917), abs=1e-3)
    y, scores = normal(400)
    for ranks in (scores, scores.round(1)):
        assert "counts=" not in repr(rw.ROCWidget(y, ranks, sample_weight=np.where(y, 1, 20)))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"counts": [1, 2.5, 1, 1]}, "1 fraction.*sample_weight="),
        ({"counts": [1, -2, 1, 1]}, "counts has 1 negative"),
        ({"counts": [1, None, 1, 1]}, "counts has 1 missing"),
        ({"counts": [1e17, 1, 1, 1]}, "counted exactly"),
        ({"cluster": ["a", None, "b", "b"]}, "cluster has 1 missing"),
        ({"cluster": ["a", "a ", "b", "b"]}, "both 'a' and 'a '"),
        ({"cluster": [7, 7, 7, 7]}, "7 in every row"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(ValueError, match=words):
        rw.Curve(*TALLY, **options)


def test_copies_within_a_cluster_add_no_certainty():
    y, scores = normal(400, prevalence=0.3)
    rows = np.repeat(range(400), 6)
    once, copies = rw.Curve(y, scores), rw.Curve(y[rows], scores[rows], cluster=rows)
    assert (copies.n_rows, copies.n_clusters, once.n_clusters) == (2400, 400, None)
    assert "2,400 cases in 400 clusters" in repr(rw.ROCWidget(copies))

    def intervals(curve):
        return [
            *curve.auc_interval(),
            *curve.at(0.5).to_frame().loc[["recall", "precision", "mcc"]].to_numpy().ravel(),
            *curve.interval("recall", at={"fpr": 0.2}),
            *curve.calibration(bins=3, strategy="quantile")["low"],
        ]

    assert intervals(copies) == pytest.approx(intervals(once), abs=0.004)
    spreads = [curve.bootstrap_best(n=400).draws["youden"].std() for curve in (copies, once)]
    assert spreads[0] == pytest.approx(spreads[1], rel=0.15)
    test = rw.delong_test(y[rows], scores[rows], scores[rows].round(1), cluster=rows)
    assert test.z == pytest.approx(rw.delong_test(y, scores, scores.round(1)).z)


def test_a_clustered_rate_has_the_ratio_estimators_variance():
    rng = np.random.default_rng(0)
    cluster = np.repeat(range(40), 50)
    y = np.arange(2000) % 2 == 0
    scores = rng.normal(size=40)[cluster] + rng.normal(size=2000) + y
    recalls = (scores >= 0.5)[y].reshape(40, 25).mean(axis=1)
    low, high = rw.Curve(y, scores, cluster=cluster).at(0.5).interval("recall")
    wanted = stats.t.interval(0.95, 39, recalls.mean(), stats.sem(recalls))
    assert high - low == pytest.approx(wanted[1] - wanted[0], rel=0.03)


def test_groups_that_share_clusters_are_tested_as_pairs():
    y, scores = normal(300, prevalence=0.4)
    other = scores + np.random.default_rng(1).normal(0, 0.1, 300)
    eyes = rw.CompareWidget.by_group(
        np.tile(y, 2),
        np.append(scores, other),
        np.repeat(["l", "r"], 300),
        cluster=np.tile(range(300), 2),
    )
    test = rw.delong_test(*eyes.curves.values())
    assert test.z == pytest.approx(rw.delong_test(y, scores, other).z)


def test_rounding_in_the_weights_does_not_hide_a_ratios_lower_limit():
    y, scores = [0, 1, 0, 0, 0, 1, 1], [1, 2, 2, 2, 2, 0, 0]
    point = rw.Curve(y, scores, sample_weight=[7, 1, 0.3, 0.3, 0.3, 0.1, 0.1]).at(1)
    low, high = point.interval("lr_negative")
    assert (point.tn, high) == (0, np.inf)
    assert 0 < low < 1
