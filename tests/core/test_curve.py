import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

import roc_widget as rw
from roc_widget.table.counting import sorting_order
from roc_widget.table.decimals import shortest_between
from tests.oracle import CRITERIA, cells, counts, float_metric, normal, samples

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")


@given(samples())
def test_areas_match_scikit_learn(sample):
    curve, arguments = sample.curve(), (sample.labels, sample.oriented)
    assert curve.auc == pytest.approx(
        metrics.roc_auc_score(*arguments, sample_weight=sample.weights)
    )
    assert curve.average_precision == pytest.approx(
        metrics.average_precision_score(*arguments, sample_weight=sample.weights)
    )
    for limit in (0.1, 0.5, 1):
        assert curve.partial_auc(limit, standardized=True) == pytest.approx(
            metrics.roc_auc_score(*arguments, sample_weight=sample.weights, max_fpr=limit)
        )
    fpr, tpr, _ = metrics.roc_curve(
        *arguments, sample_weight=sample.weights, drop_intermediate=False
    )
    assert curve.fpr_at_tpr(0.7) == pytest.approx(fpr[np.argmax(tpr >= 0.7 - 1e-12)])


@given(samples(), st.data())
def test_every_metric_matches_brute_force(sample, data):
    score = float(data.draw(st.sampled_from(list(sample.scores))))
    threshold = data.draw(
        st.sampled_from([score, math.nextafter(score, 9e9), score * 1.0001, math.inf, -1e300])
    )
    point, row = sample.curve().at(threshold, **sample.settings), sample.row(threshold)
    assert point.threshold == threshold
    assert cells(point) == pytest.approx([float(count) for count in row[:4]], abs=1e-10)
    for name in (*CRITERIA, "flagged", "flagged_share"):
        assert getattr(point, name) == pytest.approx(
            float_metric(name, *row), abs=1e-9, nan_ok=True
        ), name


@given(samples())
def test_each_row_of_the_frame_is_true_of_its_threshold(sample):
    frame = sample.curve().to_frame(**sample.settings)
    assert len(frame) == len(np.unique(sample.scores)) + 1
    assert np.isfinite(frame["threshold"]).all()
    for threshold, *row in frame[["threshold", "tp", "fp", "fn", "tn", "cost"]].to_numpy().tolist():
        assert row == pytest.approx([float(value) for value in sample.row(threshold)], abs=1e-9)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("prevalence", [0.1, 0.8])
def test_tables_longer_than_one_piece(weighted, prevalence):
    y, scores = normal(150_000, prevalence=prevalence)
    weights = np.random.default_rng(1).exponential(size=len(y)) if weighted else None
    curve = rw.Curve(y, scores, sample_weight=weights)
    assert curve.auc == pytest.approx(
        metrics.roc_auc_score(y, scores, sample_weight=weights), rel=1e-11
    )
    assert curve.partial_auc(0.7, standardized=True) == pytest.approx(
        metrics.roc_auc_score(y, scores, sample_weight=weights, max_fpr=0.7), rel=1e-11
    )
    assert curve.average_precision == pytest.approx(
        metrics.average_precision_score(y, scores, sample_weight=weights), rel=1e-11
    )
    assert curve.brier_score == pytest.approx(
        metrics.brier_score_loss(y, scores, sample_weight=weights)
    )
    assert cells(curve.at(0.4)) == pytest.approx(counts(y, scores, 0.4, weights=weights))
    assert curve.best("f1").f1 == curve.to_frame()["f1"].max()


def test_calibration_matches_scikit_learn():
    y, scores = normal(80_000)
    observed, predicted = calibration_curve(y, scores, n_bins=10)
    bins = rw.Curve(y, scores).calibration()
    assert bins["observed"].tolist() == pytest.approx(observed)
    assert bins["predicted"].tolist() == pytest.approx(predicted)
    with pytest.raises(ValueError, match="needs probabilities, but these scores run from -1 to 3"):
        rw.Curve([0, 1, 1], [-1, 0.5, 3]).calibration()


@pytest.mark.parametrize(("rows", "decimals"), [(101, 9), (5000, 9), (5000, 1)])
def test_quantile_bins_match_scikit_learn(rows, decimals):
    y, scores = normal(rows)
    observed, predicted = calibration_curve(
        y, scores.round(decimals), n_bins=7, strategy="quantile"
    )
    bins = rw.Curve(y, scores.round(decimals)).calibration(bins=7, strategy="quantile")
    assert bins["observed"].tolist() == pytest.approx(observed)
    assert bins["predicted"].tolist() == pytest.approx(predicted)
    size = int(bins["cases"].iloc[0])
    wanted = stats.binomtest(round(observed[0] * size), size).proportion_ci(method="wilson")
    assert bins[["low", "high"]].iloc[0].tolist() == pytest.approx(list(wanted))


def test_net_benefit_needs_a_probability():
    curve = rw.Curve([0, 1, 0, 1], [0.1, 0.3, 0.4, 0.9])
    assert curve.at(0.2).net_benefit == pytest.approx((2 - 1 * 0.25) / 4)
    assert math.isnan(curve.at(1).net_benefit)
    assert math.isnan(rw.Curve([0, 1], [-2, 3]).at(0.2).net_benefit)


def test_aliases_and_misspelt_metrics():
    point = rw.Curve([0, 1, 0, 1], [0.1, 0.3, 0.4, 0.9]).at(0.2)
    assert (point.tpr, point.sensitivity, point.ppv) == (1, 1, 2 / 3)
    assert type(point.tp) is type(point.flagged) is int
    with pytest.raises(AttributeError, match="Did you mean 'precision'"):
        _ = point.precison


@given(st.lists(st.integers(-40, 40), min_size=1, max_size=60), st.sampled_from([-1.0, 0.0, 0.5]))
def test_sorting_repairs_scores_that_share_their_top_bits(steps, centre):
    scores = centre + np.array(steps) * math.ulp(centre)
    order = sorting_order(scores)
    assert order.tolist() == np.argsort(scores, kind="stable").tolist()


@given(st.integers(-9999, 9999), st.integers(0, 300))
def test_no_decimal_in_the_range_is_shorter(start, length):
    def digits(number):
        return len(str(abs(number)).rstrip("0"))

    found = shortest_between(start / 1000, (start + length) / 1000)
    assert start / 1000 <= found <= (start + length) / 1000
    assert digits(round(found * 1000)) == min(map(digits, range(start, start + length + 1)))


def test_later_edits_to_the_input_change_nothing():
    y, scores = np.array([False, True, True]), np.array([0.1, 0.2, 0.9])
    widget = rw.ROCWidget(y, scores)
    y[:], scores[:] = False, 0.7
    assert widget.rows("fn")["score"].tolist() == [0.2]
