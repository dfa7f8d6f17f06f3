import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import roc_widget as rw
from tests.oracle import (
    CRITERIA,
    LIMITS,
    LOWER_IS_BETTER,
    as_typed,
    cells,
    counts,
    exact_metric,
    normal,
    samples,
)

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")
LABELS, SCORES = [0, 0, 1, 0, 1, 1], [0.11, 0.23, 0.371, 0.42, 0.6, 0.93]


def brute_force(sample, metric, at_least, at_most):
    def allowed(row):
        return exact_metric(metric, *row) is not None and all(
            (value := exact_metric(name, *row)) is not None
            and (value - as_typed(bound)) * sign >= 0
            for bounds, sign in ((at_least, 1), (at_most, -1))
            for name, bound in bounds.items()
        )

    rows = [row for row in sample.rows() if allowed(row)]
    if not rows:
        return None
    top = (min if metric in LOWER_IS_BETTER else max)(exact_metric(metric, *row) for row in rows)
    tied = [row[:4] for row in rows if exact_metric(metric, *row) == top]
    unbeaten = [a for a in tied if not any(b != a and b[0] >= a[0] and b[1] <= a[1] for b in tied)]
    return min(unbeaten, key=lambda row: row[0] + row[1])


@settings(max_examples=500)
@given(samples(), st.sampled_from(CRITERIA), LIMITS, LIMITS)
def test_best_matches_brute_force(sample, metric, at_least, at_most):
    wanted = brute_force(sample, metric, at_least, at_most)
    options = {"at_least": at_least, "at_most": at_most, **sample.settings}
    if wanted is None:
        with pytest.raises(ValueError, match=r"No threshold has|is undefined"):
            sample.curve().best(metric, **options)
    else:
        point = sample.curve().best(metric, **options)
        assert sample.row(point.threshold)[:4] == wanted
        assert cells(point) == pytest.approx([float(count) for count in wanted], abs=1e-10)


def test_the_threshold_is_short_and_clear_of_the_scores():
    curve = rw.Curve(LABELS, SCORES)
    assert curve.best("specificity", at_least={"recall": 1}).threshold == 0.3
    assert curve.best("cost", costs=rw.Costs(fp=1, tp=1)).threshold == 1


def test_an_impossible_limit_says_what_can_be_reached():
    with pytest.raises(ValueError, match=r"highest precision .* with recall >= 1 is 0\.75\."):
        rw.Curve(LABELS, SCORES).best("f1", at_least={"recall": 1, "precision": 0.9})


@pytest.mark.parametrize(
    ("metric", "options", "words"),
    [
        ("net_benefit", {}, "cannot be optimised"),
        ("flagged", {}, "at_most"),
        ("yuoden", {}, "Did you mean 'youden'"),
        ("cost", {}, "needs costs"),
        ("cost", {"costs": {"fp": 1}}, "rw.Costs"),
        ("f1", {"at_least": {"recall": 95}}, "pass 0.95"),
        ("f1", {"at_most": {"flagged": 0.02}}, "flagged_share"),
        ("f1", {"at_least": 0.9}, "must be a dict"),
        ("f1", {"atleast": {}}, "Did you mean 'at_least'"),
        ("f1", {"prevalence": 5}, "pass 0.05"),
        ("cost", {"costs": rw.Costs(fn=[1, 2])}, "costs.fn has 2"),
        ("cost", {"costs": rw.Costs(fn=[1, 1, None, 1, 1, 1])}, "costs.fn has 1 missing"),
    ],
)
def test_refusals(metric, options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        rw.Curve(LABELS, SCORES).best(metric, **options)


def test_costs_by_row_follow_dropped_rows_and_may_be_absent_where_they_cannot_apply():
    data = pd.DataFrame(
        {"y": [1, 1, 0, 1], "s": [None, 0.2, 0.3, 0.1], "amount": [1000, 20, None, 3]}
    )
    curve = rw.Curve("y", "s", data=data, missing="drop")
    assert curve.at(0.5, costs=rw.Costs(fn="amount")).cost == 23
    with pytest.raises(ValueError, match="different orders"):
        curve.at(0.5, costs=rw.Costs(fn=data["amount"][::-1]))


@pytest.mark.parametrize(
    ("metric", "limits", "weighted", "direction"),
    [
        ("youden", {}, False, "higher"),
        ("cost", {"at_most": {"flagged": 30}}, False, "lower"),
        ("mcc", {"at_least": {"precision": 0.4}}, True, "higher"),
        ("specificity", {"at_least": {"recall": 0.9}}, True, "higher"),
    ],
)
def test_bootstrap_is_best_on_each_resample(metric, limits, weighted, direction):
    y, scores = normal(120, prevalence=0.3)
    order = np.argsort(-scores)
    y, scores = y[order], scores[order] * (1 if direction == "higher" else -1)
    weights = np.random.default_rng(1).uniform(0.5, 2, len(y)) if weighted else np.ones(len(y))
    amounts = np.arange(len(y)) % 7.0
    curve = rw.Curve(y, scores, sample_weight=weights if weighted else None, direction=direction)
    result = curve.bootstrap_best(metric, costs=rw.Costs(fp=1, fn=amounts), n=25, seed=3, **limits)

    rng = np.random.default_rng(3)
    for draw in result.draws.itertuples():
        classes = np.flatnonzero(y), np.flatnonzero(~y)
        bag = np.concatenate([c[rng.integers(len(c), size=len(c))] for c in classes])
        resample = rw.Curve(y[bag], scores[bag], sample_weight=weights[bag], direction=direction)
        best = resample.best(metric, costs=rw.Costs(fp=1, fn=amounts[bag]), **limits)
        assert draw.threshold == best.threshold
        rest = np.setdiff1d(np.arange(len(y)), bag)
        tp, fp, fn, tn = counts(y[rest], scores[rest], best.threshold, direction, weights[rest])
        assert (draw.recall, draw.fpr) == pytest.approx((tp / (tp + fn), fp / (fp + tn)))
    assert result.failed == 0


def test_bootstrap_exposes_the_optimism_of_a_useless_score():
    rng = np.random.default_rng(0)
    curve = rw.Curve(np.arange(80) % 2, np.repeat(rng.random(40), 2) + rng.normal(0, 0.2, 80))
    result = curve.bootstrap_best("youden", n=300)
    assert result.out_of_bag < result.in_sample / 2
    assert result.interval == curve.bootstrap_best("youden", n=300).interval
    assert result.interval != curve.bootstrap_best("youden", n=300, seed=1).interval
    assert "out_of_bag" in repr(result)


def test_bootstrap_counts_the_draws_that_miss_the_limits():
    result = rw.Curve(LABELS, SCORES).bootstrap_best(
        "f1", at_least={"recall": 1, "precision": 0.7}, n=100
    )
    assert result.failed > 0
    assert result.failed + len(result.thresholds) == 100


def test_bootstrap_refuses_a_class_of_one():
    with pytest.raises(ValueError, match="at least two cases in each class"):
        rw.Curve([0, 0, 1, 0], [1, 2, 3, 4]).bootstrap_best()


def test_a_limit_that_takes_every_case_or_none_comes_with_its_price():
    y, scores = normal(1000, prevalence=0.1)
    scores[np.flatnonzero(y)[::6]], scores[scores < 0.2] = 0, 0
    curve = rw.Curve(y, scores)
    with pytest.warns(rw.Hint, match="only by flagging every case") as hints:
        assert curve.best("specificity", at_least={"recall": 0.9}).flagged == 1000
    other = curve.best("specificity", at_least={"recall": 0.8})
    assert f"{1 - y.mean():.0%} of the flags are false alarms" in str(hints[0].message)
    assert f"recall >= 0.8 would flag {other.flagged_share:.1%}" in str(hints[0].message)
    with pytest.warns(rw.Hint, match="met only by flagging no case"):
        rw.Curve([*y, False], [*scores, 1]).best("recall", at_most={"fpr": 0})
    with pytest.warns(rw.Hint, match="A review costs nothing"):
        curve.best_triage(costs=rw.Costs(fp=1, fn=5))
    with pytest.raises(ValueError, match="never negative"):
        curve.best("specificity", at_least={"recall": -5})
