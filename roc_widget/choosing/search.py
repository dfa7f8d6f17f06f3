"""Search every threshold, or every pair, for the best. ``js/core/search.ts`` does so too."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np

from ..inputs.arrays import Array
from ..inputs.missing import LOPSIDED_REMEDY
from ..stats.metrics import GOALS, why_unknown
from ..table.decimals import shortest_between
from ..table.table import pieces
from .confidence import Tests, can_promise
from .costs import UNIT_COSTS
from .goal import OF_ZONE, ROUNDING, Goal, Limit, limited, slack
from .outcome import RULE_OUT
from .scenario import Scenario
from .spans import Spans, as_mask, overlap

#: The row of the threshold, and that of the review zone's start. Without a zone they are the same.
Choice = tuple[int, int]
LOPSIDED = "Rows with no label were dropped more often at some scores, so nothing can be promised."


@dataclass(frozen=True, eq=False)
class Search:
    scenario: Scenario
    goal: Goal
    #: Whether to search pairs of thresholds.
    zone: bool = False
    #: Between how many limits the risk is shared, if not between the goal's own.
    shares: int | None = None
    #: The only rows that may be picked, in order, if not all may.
    among: Array | None = None

    @cached_property
    def tests(self) -> Tests | None:
        goal = self.goal
        if goal.confidence is None or not goal.limits:
            return None
        shares = self.shares or len(goal.limits)
        return Tests(self.scenario, (1 - goal.confidence) / shares, is_alone=shares == 1)

    def _limits(self, rule_out: bool) -> list[Limit]:
        """Those that one end must meet."""
        limits = [limit for limit in self.goal.limits if limit.metric not in OF_ZONE]
        return [one for one in limits if not self.zone or (one.metric in RULE_OUT) == rule_out]

    @cached_property
    def qualifying(self) -> list[Spans]:
        """With confidence, the rows that pass: for the threshold, and then for the zone's start."""
        if (tests := self.tests) is None:
            return []
        ends = (False, True) if self.zone else (False,)
        every_row = [(0, len(self.scenario.table) - 1)]
        return [reduce(overlap, map(tests.spans, self._limits(end)), every_row) for end in ends]

    @property
    def better(self) -> int:
        return -1 if self.goal.metric in OF_ZONE else GOALS[self.goal.metric].better

    def best(self, sign: int | None = None) -> Choice | None:
        """``sign`` is 1 to seek the highest value and -1 the lowest; by default, the better."""
        sign = sign or self.better
        return self._best_pair(sign) if self.zone else self._best_row(sign)

    def _merits(self, piece: Any, metric: str | None, sign: int, rule_out: bool = False) -> Array:
        """A metric turned so that more is better, or zero; -inf if undefined or out of limits."""
        limits, scenario = self._limits(rule_out), self.scenario
        rows = scenario.rows(piece, metrics={metric or "", *(limit.metric for limit in limits)})
        merits = GOALS[metric].compute(rows) * sign if metric else np.zeros(len(rows.tp))
        merits = limited(merits, limits, rows, self._cost_size)
        if self.tests:
            merits[~as_mask(self.qualifying[rule_out], np.r_[piece])] = -np.inf
        return merits

    @property
    def _size(self) -> int:
        return len(self.scenario.table if self.among is None else self.among)

    def _rows_at(self, places: Any) -> Any:
        """The table's rows at these places among those that are searched."""
        return places if self.among is None else self.among[places]

    @cached_property
    def _cost_size(self) -> float:
        return self.scenario.cost_size

    def _best_row(self, sign: int) -> Choice | None:
        table, goal = self.scenario.table, self.goal
        # Only rows near the best of their piece can win, so the rest need not be kept.
        contenders, their_merits = [], []
        for places in pieces(self._size):
            first, last = self._rows_at(places.start), self._rows_at(places.stop - 1)
            if self.tests and not any(a <= last and b >= first for a, b in self.qualifying[0]):
                continue
            merits = self._merits(self._rows_at(places), goal.metric, sign)
            if (top := merits.max()) > -np.inf:
                near = np.flatnonzero(merits >= top - slack(goal.metric, top, self._cost_size))
                contenders.append(self._rows_at(near + places.start))
                their_merits.append(merits[near])
        if not contenders:
            return None
        rows = np.concatenate(contenders)
        row = int(rows[goal.pick(np.concatenate(their_merits), table.fp[rows], self._cost_size)])
        return row, row

    def _best_pair(self, sign: int) -> Choice | None:
        """A pair's merit is a term for each end, so each zone's start needs only a running best."""
        scenario, metric = self.scenario, self.goal.metric
        everyone = scenario.total
        per_review, size = (1.0, everyone) if metric in OF_ZONE else (0.0, 1.0)
        if metric == "cost":
            per_review = scenario.costs.review
            size = self._cost_size + abs(per_review) * everyone
        # Among equals, the fewest reviews win, and then the fewest flagged.
        nudge = size * 1e-10 / everyone
        into, out, flagged = np.empty((3, self._size))
        for places in pieces(self._size):
            piece = self._rows_at(places)
            rows = scenario.rows(piece, metrics=())
            flagged[places] = rows.flagged
            toll = flagged[places] * (nudge - sign * per_review)
            own = None if metric in ("cost", *OF_ZONE) else metric
            into[places] = self._merits(piece, None if own in RULE_OUT else own, sign) + toll
            into[places] -= flagged[places] * nudge / 1000
            out[places] = self._merits(piece, own if own in RULE_OUT else None, sign, True) - toll
            if metric == "cost":
                into[places] += sign * scenario.cost_of(piece, ("fp", "tn"))
                out[places] += sign * scenario.cost_of(piece, ("tp", "fn"))
        into[np.isnan(into)], out[np.isnan(out)] = -np.inf, -np.inf
        if (capacity := self.capacity) < 0:
            return None
        if capacity >= everyone:
            firsts, totals = np.broadcast_to(0, self._size), np.maximum.accumulate(into)
        else:
            firsts = np.searchsorted(flagged, flagged - (capacity + everyone * ROUNDING))
            totals = _window_maxima(into, firsts)
        totals += out
        if totals[last := int(totals.argmax())] == -np.inf:
            return None
        first = firsts[last] + into[firsts[last] : last + 1].argmax()
        return int(self._rows_at(first)), int(self._rows_at(last))

    @cached_property
    def capacity(self) -> float:
        """The most cases that the zone may hold."""
        capacity, everyone = math.inf, self.scenario.total
        for limit in self.goal.limits:
            if limit.metric == "reviewed":
                capacity = min(capacity, limit.bound)
            elif limit.metric == "reviewed_share":
                if self.tests and self.tests.too_few_clusters(limit):
                    return -1
                share = self.tests.most_reviewed(limit.bound) if self.tests else limit.bound
                # An empty zone holds nobody, whatever the population.
                capacity = min(capacity, max(share, min(limit.bound, 0)) * everyone)
        return capacity

    def thresholds(self, choice: Choice) -> tuple[float, float]:
        into, out = map(self._threshold, choice)
        return into, out

    def _threshold(self, row: int) -> float:
        """Net benefit changes within a gap, so go towards the score until its limits hold."""
        scenario = self.scenario
        limits = [one for one in self.goal.limits if one.metric == "net_benefit"]
        threshold = scenario.table.short_threshold(row)
        for _ in range(60 if limits and row else 0):
            if limited(np.zeros(1), limits, scenario.rows(row, threshold), 0)[0] == 0:
                break
            gap = float(scenario.table.last_scores(row)) - threshold
            threshold = shortest_between(threshold + gap / 2, threshold + gap * 3 / 4)
        return threshold

    def with_limits(self, limits: list[Limit], metric: str | None = None) -> "Search":
        goal = replace(self.goal, metric=metric or self.goal.metric, limits=tuple(limits))
        return replace(self, goal=goal, shares=self.shares or len(self.goal.limits))


def _window_maxima(values: Array, firsts: Array) -> Array:
    """The most of ``values[firsts[i] : i + 1]`` for every i, from windows that double in length."""
    lengths = np.arange(1, len(values) + 1) - firsts
    result, maxima, width, longest = np.empty(len(values)), values, 1, lengths.max()
    while width <= longest:
        ends = np.flatnonzero((lengths >= width) & (lengths < 2 * width))
        result[ends] = np.maximum(maxima[firsts[ends]], maxima[ends - (width - 1)])
        if 2 * width <= longest:
            maxima = np.maximum(maxima[:-width], maxima[width:])
        width *= 2
    return result


def check_sense(search: Search) -> None:
    scenario, goal = search.scenario, search.goal
    if "cost" in goal.metrics and scenario.costs is UNIT_COSTS:
        raise ValueError(
            "Choosing by cost needs costs. Pass costs=rw.Costs(fp=1, fn=20), or set a widget's "
            ".costs to that."
        )
    if search.zone:
        scenario.table.check_is_classifier("A review zone")
    for name in sorted(goal.metrics):
        if reason := why_unknown(name, scenario.table):
            raise ValueError(f'"{name}" {reason}.')
    if goal.needs_zone and not search.zone:
        raise ValueError("Reviews need a zone between two thresholds. Use best_triage.")
    is_weighted = scenario.table.is_weighted
    if goal.confidence and scenario.table.is_lopsided:
        raise ValueError(f"{LOPSIDED} {LOPSIDED_REMEDY}")
    for limit in goal.limits:
        if problem := problem_with(limit, goal.confidence is not None, search.zone, is_weighted):
            raise ValueError(problem)


def problem_with(limit: Limit, is_sure: bool, has_zone: bool, is_weighted: bool) -> str:
    """Why a search cannot take a limit. ``js/wording/problems.ts`` refuses the same ones."""
    metric = limit.metric
    share = f'"{metric}_share"' if metric in ("flagged", "reviewed") else ""
    if share and 0 < limit.bound < 1 and not is_weighted:
        return f'A limit on "{metric}" counts cases. For a share, limit {share}.'
    if has_zone and metric == "cost":
        return "With a review zone, the cost can be the goal but not a limit."
    if has_zone and metric in OF_ZONE and limit.sign > 0:
        return "The reviews can have an upper limit, but not a lower one."
    if share and is_sure:
        return f"A count says nothing of other cases. With confidence, limit {share} instead."
    if is_sure and not can_promise(limit):
        return (
            f'There is no exact test for this limit on "{metric}". With confidence, limit recall, '
            "specificity, an error rate, the share flagged or fp_per_unit, or ask for a precision "
            "or NPV of at least some value."
        )
    return ""
