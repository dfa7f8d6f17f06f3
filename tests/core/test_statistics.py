import math

import numpy as np
import pytest
from hypothesis import assume, given
from scipy import stats
from sklearn.metrics import roc_curve

import roc_widget as rw
from benchmarks.coverage import DESIGNS, coverage
from tests.oracle import normal, samples

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")


def test_the_ct_ratings_of_hanley_and_mcneil_match_proc():
    """The figures come from R's pROC 1.18.0, with the direction fixed."""
    ratings = np.repeat([1, 2, 3, 4, 5] * 2, [33, 6, 6, 11, 2, 3, 2, 2, 11, 33])
    curve = rw.Curve(np.repeat([0, 1], [58, 51]), ratings)
    assert curve.auc_interval(method="delong") == pytest.approx(
        (0.8329523276581718, 0.9533897953979471)
    )
    assert curve.partial_auc(0.1) == pytest.approx(0.05599053414469236)
    assert curve.partial_auc(0.2, standardized=True) == pytest.approx(0.816204642776651)
    assert curve.accuracy_ratio == pytest.approx(2 * 0.8931710615280595 - 1)
    assert (curve.best("youden").tp, curve.best("closest_topleft").fp) == (44, 13)


@pytest.mark.parametrize(("k", "n"), [(0, 1), (1, 1), (0, 10), (5, 10), (26, 41), (996, 1000)])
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

    test = rw.delong_test(
        y, sample.scores, b, direction=(sample.direction, "higher"), method="delong"
    )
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
    assert curve.auc_interval(method="delong") == pytest.approx(tuple(wanted), nan_ok=True)


@pytest.mark.parametrize("weights", [np.ones(300), np.random.default_rng(0).exponential(size=300)])
def test_scaling_the_weights_changes_no_interval(weights):
    y, scores = normal(300, prevalence=0.3)

    def intervals(w):
        curve = rw.Curve(y, scores, sample_weight=w)
        return [
            *curve.auc_interval(),
            *curve.at(0.4, prevalence=0.02).interval("precision"),
            *curve.at(0.4).to_frame().drop(["flagged", "cost"]).to_numpy().ravel(),
            *curve.calibration(strategy="quantile")["high"],
            *curve.roc_band()["low"],
            *rw.delong_test(y, scores, scores.round(1), sample_weight=w).interval,
        ]

    assert intervals(weights * 100) == pytest.approx(
        intervals(None if weights[0] == 1 else weights)
    )


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.long
def test_intervals_cover_the_truth(design):
    covered = coverage(design, trials=200)
    # Among so many figures one can be low by chance, so a longer and stricter run decides.
    assert covered.min() >= 0.89 or coverage(design, trials=2000).min() >= 0.92, covered
    assert covered.mean() < 0.99, covered


def test_degenerate_intervals_are_withheld():
    assert np.isnan(rw.Curve([0, 0, 1, 1], [1, 2, 3, 4]).auc_interval(method="delong")).all()
    assert np.isnan(rw.Curve([0, 0, 1, 0], [1, 2, 3, 4]).auc_interval()).all()
    assert "no interval" in repr(rw.ROCWidget([0, 0, 1, 0], [1, 2, 3, 4]))
    nothing_flagged = rw.Curve([0, 1], [1, 2]).at(5).to_frame()
    assert nothing_flagged.loc[["precision", "mcc", "lr_positive"]].isna().all(axis=None)


def test_equal_costs_by_row_have_the_interval_of_one_cost():
    curve = rw.Curve(*normal(500))
    flat, by_row = (curve.at(0.5, costs=rw.Costs(fp=1, fn=fn)) for fn in (7, np.full(500, 7)))
    assert by_row.interval("cost") == pytest.approx(flat.interval("cost"))


def test_one_miss_does_not_rule_out_a_rate_at_which_it_is_common():
    point = rw.Curve([1] * 20 + [0], [0.9] * 19 + [0.2] * 2).at(0.5)
    assert stats.binom.sf(0, 20, 1 - point.interval("recall")[1]) < 0.05


def test_a_point_that_a_search_picked_has_wider_intervals():
    curve = rw.Curve(*normal(500))
    found = curve.best("f1")
    assert (found.searched, curve.at(found.threshold).searched) == (True, False)
    assert found.interval("f1") == pytest.approx(
        curve.at(found.threshold).interval("f1", level=0.98)
    )


def test_a_perfect_sample_still_leaves_doubt():
    curve = rw.Curve([1] * 100 + [0] * 100, [0.9] * 80 + [0.1] * 120)
    fpr = stats.binomtest(0, 100).proportion_ci(method="wilson").high
    low, high = curve.at(0.5, prevalence=0.01).interval("precision")
    assert (low, high) == (pytest.approx(0.008 / (0.008 + 0.99 * fpr), abs=0.002), 1)
    assert curve.at(0.5).interval("lr_positive") == (pytest.approx(0.8 / fpr, abs=0.2), math.inf)
    low, high = rw.Curve(np.arange(60) >= 30, np.arange(60)).auc_interval()
    newcombe = low * (1 - low) * (1 + 29 * (1 - low) / (2 - low) + 29 * low / (1 + low)) / 900
    assert (low + 1.959964 * math.sqrt(newcombe), high) == pytest.approx((1, 1))


def test_large_samples_agree_with_the_textbook_intervals():
    tp, fn, fp, tn = 9000, 1000, 5000, 85_000
    point = rw.Curve([1, 1, 0, 0], [2, 1, 2, 1], counts=[tp, fn, fp, tn]).at(2)
    error = math.sqrt(1 / tp - 1 / (tp + fn) + 1 / fp - 1 / (fp + tn))
    logs = stats.norm.interval(0.9, math.log(16.2), error)
    assert point.interval("lr_positive", level=0.9) == pytest.approx(np.exp(logs), rel=1e-3)
    draws = np.random.default_rng(0).multinomial(10**5, np.array([tp, fn, fp, tn]) / 10**5, 20_000)
    f1 = 2 * draws[:, 0] / (2 * draws[:, 0] + draws[:, 1] + draws[:, 2])
    assert point.interval("f1") == pytest.approx(np.quantile(f1, [0.025, 0.975]), abs=2e-4)


@given(samples())
def test_an_interval_holds_its_estimate(sample):
    point = sample.curve().at(float(sample.scores[0]), **sample.settings)
    table = point.to_frame().dropna()
    slack = 1e-9 * (1 + table["estimate"].abs())
    assert table["estimate"].between(table["low"] - slack, table["high"] + slack).all()


def test_curves_from_different_rows_get_welchs_test():
    samples = [normal(900, 1, 0.3), normal(500, 2, 0.2)]
    variances = [sum(p.var(ddof=1) / len(p) for p in placements(*pair)) for pair in samples]
    a, b = (rw.Curve(*pair) for pair in samples)
    freedom = sum(variances) ** 2 / (variances[0] ** 2 / 899 + variances[1] ** 2 / 499)
    test = rw.delong_test(a, b)
    assert test.z == pytest.approx((a.auc - b.auc) / math.sqrt(sum(variances)))
    assert test.p_value == pytest.approx(2 * stats.t.sf(abs(test.z), freedom))
    assert "AUC of the first curve minus AUC of the second" in repr(test)
    with pytest.raises(TypeError, match="already has its data"):
        rw.delong_test(a, b, cluster="patient")


def test_curves_from_the_same_rows_are_paired_or_get_a_hint():
    y, scores = normal(300, prevalence=0.3)
    models = rw.CompareWidget.by_model(y, {"a": scores, "b": scores.round(1)})
    paired = rw.delong_test(y, scores.round(1), scores)
    assert rw.delong_test(models.curves["b"], models.curves["a"]).z == paired.z
    row = models.to_frame().loc["b"]
    assert (row["difference"], row["compared_with"]) == (paired.difference, "a")
    assert (row["difference_low"], row["difference_high"]) == paired.interval
    assert (row["mcc_low"], row["mcc_high"]) == models.points["b"].interval("mcc")
    assert "AUC minus that of a" in repr(models)
    with pytest.warns(rw.Hint, match="same rows"):
        rw.delong_test(rw.Curve(y, scores), rw.Curve(y, scores.round(1)))


def test_an_unpaired_difference_holds_beside_a_nearly_perfect_curve():
    rng, held = np.random.default_rng(0), []
    for _ in range(300):
        small, large = np.arange(120) < 20, np.arange(2000) < 1000
        a, b = (rw.Curve(y, rng.normal(size=len(y)) + 2.9 * y) for y in (small, large))
        test = rw.delong_test(a, b)
        held.append(test.interval[0] <= 0 <= test.interval[1])
        assert math.isnan(test.z) or held[-1] == (test.p_value > 0.05)
    assert np.mean(held) > 0.93


def test_nearly_equal_models_get_a_narrow_difference_at_a_high_auc():
    rng, y = np.random.default_rng(0), np.arange(440) < 40
    scores = rng.normal(size=440) + 2.3 * y
    pair = scores, scores + rng.normal(0, 0.01, 440)
    widths = [np.ptp(rw.delong_test(y, *pair, method=m).interval) for m in ("auto", "delong")]
    assert widths[0] < 2.5 * widths[1]


def test_specificity_at_a_fixed_recall():
    rng, truth = np.random.default_rng(0), stats.norm.cdf(1.5 - stats.norm.ppf(0.95))
    y = np.arange(2100) < 100
    curves = [rw.Curve(y, rng.normal(size=len(y)) + 1.5 * y) for _ in range(200)]
    low, high = np.array([c.interval("specificity", at={"recall": 0.95}) for c in curves]).T
    assert 0.93 < np.mean((low <= truth) & (truth <= high)) < 0.995
    assert curves[0].interval("fpr", at={"fnr": 0.05}) == pytest.approx((1 - high[0], 1 - low[0]))
    with pytest.raises(ValueError, match="only for recall at a fixed"):
        curves[0].interval("precision", at={"recall": 0.9})


@given(samples())
def test_the_equal_error_rate_lies_on_the_curve(sample):
    fpr, tpr, _ = roc_curve(sample.labels, sample.oriented, sample_weight=sample.weights)
    assert sample.curve().eer == pytest.approx(np.interp(0, fpr - (1 - tpr), fpr), abs=1e-9)
    point, frame = sample.curve().best("eer"), sample.curve().to_frame()
    assert abs(point.fpr - point.fnr) == pytest.approx((frame["fpr"] - frame["fnr"]).abs().min())


def test_the_minimum_pr_area_is_that_of_the_worst_ranking():
    worst = rw.Curve(np.arange(100_000) < 10_000, np.arange(100_000))
    assert worst.min_auc_pr == pytest.approx(0.0517553590795633)
    assert worst.normalized_auc_pr == pytest.approx(0, abs=1e-4)
