"""Two thresholds, against brute force over every pair."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import roc_widget as rw
from tests.oracle import ZONE_GOALS, ZONE_LIMITS, as_typed, exact_metric, flagged, normal, samples

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")


def outcome(sample, review_from, threshold, review):
    """Every figure of a policy, where a reviewed case goes to the side of its true class."""
    out, into = sample.row(review_from), sample.row(threshold)
    reviewed = sum(out[:2]) - sum(into[:2])
    decided = np.where(
        sample.labels,
        *(flagged(sample.scores, end, sample.direction) for end in (review_from, threshold)),
    )
    as_scores = {"scores": decided.astype(float), "direction": "higher"}
    cost = type(sample)(**vars(sample) | as_scores).row(0.5)[4]
    return {
        "reviewed": reviewed,
        "reviewed_share": reviewed / sum(out[:4]),
        "cost": cost + reviewed * as_typed(review),
        **{name: exact_metric(name, *out) for name in ("recall", "npv")},
        **{name: exact_metric(name, *into) for name in ("precision", "specificity", "flagged")},
    }


@settings(max_examples=200)
@given(samples(most=9), ZONE_GOALS, ZONE_LIMITS, st.sampled_from([0, 0.1, 2]))
def test_the_best_pair_is_that_of_brute_force(sample, metric, limits, review):
    sign = 1 if sample.direction == "higher" else -1
    cuts = [sign * np.inf, *np.unique(sample.scores).tolist()]
    pairs = [(a, b) for a, b in product(cuts, cuts) if a * sign <= b * sign]
    allowed = [
        figures[metric]
        for figures in (outcome(sample, *pair, review) for pair in pairs)
        if figures[metric] is not None
        and all(
            figures[name] is not None and (figures[name] - as_typed(bound)) * side >= 0
            for kind, side in (("at_least", 1), ("at_most", -1))
            for name, bound in limits[kind].items()
        )
    ]
    options = sample.settings | {"costs": rw.Costs(**sample.costs, review=review)} | limits
    if not allowed:
        with pytest.raises(ValueError, match=r"No threshold|undefined"):
            sample.curve().best_triage(metric, **options)
        return
    found = sample.curve().best_triage(metric, **options)
    figures = outcome(sample, found.review_from, found.threshold, review)
    assert figures[metric] == (min if metric in ("cost", "reviewed") else max)(allowed)
    for name, value in figures.items():
        if isinstance(value, Fraction):
            assert getattr(found, name) == pytest.approx(float(value), abs=1e-9), name


def test_the_table_for_a_paper_gives_each_metric_at_its_own_end():
    curve = rw.Curve(*normal(500, prevalence=0.3))
    table = curve.triage(0.2, 0.7).to_frame()
    for name, end, threshold in (("npv", "rule out", 0.2), ("specificity", "rule in", 0.7)):
        point = curve.at(threshold)
        wanted = [end, threshold, getattr(point, name), *point.interval(name)]
        assert table.loc[name].tolist() == wanted


def test_what_makes_no_sense_is_refused():
    curve = rw.Curve(*normal(100))
    with pytest.raises(ValueError, match="must be at most the threshold"):
        curve.triage(0.8, 0.2)
    with pytest.raises(ValueError, match="Use best_triage"):
        curve.best("recall", at_most={"reviewed": 5})
    with pytest.raises(ValueError, match="needs costs"):
        curve.best_triage()


def test_a_capacity_that_weights_leave_empty_says_so():
    y, scores = normal(100)
    with pytest.warns(rw.Hint, match="sum of weights"):
        rw.Curve(y, scores, sample_weight=500 + scores).best("recall", at_most={"flagged": 20})
