"""Which rows to label next. docs/reference/estimates.md has the method and what it achieves.

A curve is fitted to the labels so far, but only to steer: it says how densely each rank should be
labelled. Each new row is then drawn at random from the widest gap in that density. No figure rests
on the fit, so a poor one costs labels and never truth.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from ..inputs.arrays import Array
from ..inputs.cases import Cases
from ..stats.proportions import Proportion
from ..table.counting import running_total, sorting_order
from ..table.table import Table
from .confidence import TESTED, as_rate
from .goal import Goal, Limit
from .looks import risk_of_a_look

#: So many labels are spread over all the ranks before any fit is made.
FIRST_LOOK = 10
#: The draws aim at what this many times the present labels could show, and at least this many.
_AHEAD = 2
_FEWEST_AHEAD = 160
#: The share of the draws that go beyond the threshold that is aimed at.
_BEYOND = 0.07
_STEPS = 600
_OF_POSITIVES = ("recall", "fnr")


def ranking(scores: Array, sign: int, seed: int) -> Array:
    """The rows' positions, the most suspicious first, and ties in a random order."""
    shuffled = np.random.default_rng(seed).permutation(len(scores))
    return shuffled[sorting_order(scores[shuffled])[::-sign]]


@dataclass(frozen=True)
class Seen:
    """The ranks that have been looked at, among so many rows, and which of them were positive."""

    ranks: Array
    positive: Array
    length: int

    def mirrored(self) -> "Seen":
        """From the other end and for the other class, so that NPV reads as precision does."""
        return Seen(self.length - 1 - self.ranks, ~self.positive, self.length)

    @cached_property
    def edges(self) -> Array:
        """Ranks at which densities are given, closer together at the top."""
        return np.unique(np.geomspace(1, self.length + 1, _STEPS).round()) - 1

    @cached_property
    def rates(self) -> Array:
        """The share of positives between each two edges, by a logistic fit to the rank's log."""
        # A few confident false alarms above the first hit would flatten the whole line.
        is_used = self.ranks >= (self.ranks[self.positive].min() if self.positive.any() else 0)
        logs, positive = np.log(self.ranks[is_used] + 1.0), self.positive[is_used]
        centre = logs.mean()
        x = np.column_stack([np.ones(len(logs)), logs - centre])
        # A weak pull towards a falling line keeps the fit finite while no labels overlap.
        prior, pull = np.array([0.0, -2.0]), np.diag([0.01, 0.1])
        line = prior / 2
        for _ in range(30):
            fitted = scipy.special.expit(x @ line)
            gradient = x.T @ (positive - fitted) - pull @ (line - prior)
            step = np.linalg.solve((x.T * fitted * (1 - fitted)) @ x + pull, gradient)
            line = line + step / max(np.abs(step).max(), 1)
        middles = np.log((self.edges[1:] + self.edges[:-1] + 1) / 2)
        return np.asarray(scipy.special.expit(line[0] + min(line[1], 0) * (middles - centre)))


def draw(seen: Seen, taken: Array, count: int, goal: Goal, flagged: int, seed: int) -> Array:
    """The next ranks, none of them ``taken``. With no limits, ``flagged`` rows are on one side."""
    limits = [limit for limit in goal.limits if TESTED.get(limit.metric, (2,))[0] < 2]
    risk = (1 - (goal.confidence or 0.95)) / max(len(goal.limits), 1)
    rng = np.random.default_rng([seed, len(taken)])
    if limits and all(one.metric in _OF_POSITIVES for one in limits):
        # Recall has a test of its own that is far stronger, but only for labels at random.
        free = np.delete(np.arange(seen.length), taken)
        return rng.choice(free, min(count, len(free)), replace=False)
    plans = [_plan(seen, limit, risk) for limit in limits]
    plans = plans or [_both_sides(seen.length, flagged, 0.5)]
    ranks = np.unique(np.concatenate([edges for edges, _ in plans]))
    shares = np.mean([np.interp(ranks, *plan) for plan in plans], axis=0)
    return _from_widest_gaps(ranks, shares, taken, count, rng)


#: Some ranks, and the share of all labels that should come before each.
_Plan = tuple[Array, Array]


def _plan(seen: Seen, limit: Limit, risk: float) -> _Plan:
    bound = as_rate(limit)[2]
    if limit.metric in _OF_POSITIVES:
        return _both_sides(seen.length, seen.length / 2, 0.5)
    if limit.metric == "npv":
        edges, shares = _for_precision(seen.mirrored(), bound, risk)
        return seen.length - edges[::-1], 1 - shares[::-1]
    if limit.metric in ("precision", "fdr") or len(seen.ranks) < FIRST_LOOK:
        return _for_precision(seen, bound, risk)
    negatives = running_total((1 - seen.rates) * np.diff(seen.edges))
    flagged = float(np.interp(bound * negatives[-1], negatives, seen.edges))
    # The false positive rate is uncertain for what is flagged.
    return _both_sides(seen.length, flagged, 0.75)


def _both_sides(length: int, flagged: float, share: float) -> _Plan:
    cut = np.clip(flagged, 0.5, length - 0.5)
    return np.array([0, cut, length]), np.array([0, share, 1])


def _for_precision(seen: Seen, bound: float, risk: float) -> _Plan:
    """Evenly above the deepest threshold that a few more labels could show, and thinly below."""
    edges = seen.edges
    spread = np.log1p(edges / 10)
    if len(seen.ranks) < FIRST_LOOK:
        return edges, spread / spread[-1]
    depth = _depth_within_reach(seen, bound, risk, max(_AHEAD * len(seen.ranks), _FEWEST_AHEAD))
    below = np.log(np.maximum(edges / depth, 1))
    above = np.minimum(edges / depth, 1)
    return edges, (1 - _BEYOND) * above + _BEYOND * (below / below[-1] if below[-1] else above)


def _depth_within_reach(seen: Seen, bound: float, risk: float, labels: float) -> float:
    """The most rows for which so many labels should show a precision, or else come nearest."""
    depths = seen.edges[1:]
    precisions = np.cumsum(seen.rates * np.diff(seen.edges)) / depths
    above = np.minimum(labels * (1 - 2 * _BEYOND), depths)
    chances = Proportion(precisions, above).p_value(bound)
    passes = chances <= risk_of_a_look(risk, labels)
    return float(depths[passes][-1] if passes.any() else max(depths[chances.argmin()], above[-1]))


def _from_widest_gaps(
    ranks: Array, shares: Array, taken: Array, count: int, rng: np.random.Generator
) -> Array:
    """Gaps are measured in shares, so the labels come to follow the plan, and evenly."""
    bounds, drawn = np.concatenate([[-1], np.sort(taken), [int(ranks[-1])]]), []
    places = np.interp(bounds + 0.5, ranks, shares)
    for _ in range(min(count, int(ranks[-1]) - len(taken))):
        widths = np.where(np.diff(bounds) > 1, np.diff(places), -1)
        gap = int(widths.argmax())
        place = places[gap] + widths[gap] * rng.uniform(0.3, 0.7)
        rank = int(np.clip(np.interp(place, shares, ranks), bounds[gap] + 1, bounds[gap + 1] - 1))
        drawn.append(rank)
        bounds = np.insert(bounds, gap + 1, rank)
        places = np.insert(places, gap + 1, np.interp(rank + 0.5, ranks, shares))
    # In any order, or a case's turn would tell its score.
    return rng.permutation(np.array(drawn, dtype=np.intp))


def rows_to_label(
    cases: Cases, table: Table, count: int, goal: Goal, threshold: Any, skip: Any, seed: int
) -> Array:
    """Positions among the rows as they were passed, which is how ``skip`` is read too."""
    positions = np.arange(len(cases.scores)) if cases.positions is None else cases.positions
    skipped, last = np.asarray(list(skip)), cases.origin.length - 1
    if skipped.size and (
        skipped.dtype.kind not in "iu" or (skipped.clip(0, last) != skipped).any()
    ):
        raise ValueError(f"skip must hold positions of rows, from 0 to {last}.")
    if cases.design.labelled is None:
        return positions[:0]
    order = ranking(cases.scores, table.sign, seed)
    labelled = cases.design.labelled[order]
    ranks = np.flatnonzero(labelled)
    seen = Seen(ranks, cases.positive[order[ranks]], len(order))
    taken = np.flatnonzero(labelled | np.isin(positions, skipped)[order])
    flagged = len(order) // 2 if threshold is None else int(table.flagged[table.row_at(threshold)])
    return positions[order[draw(seen, taken, count, goal, flagged, seed)]]
