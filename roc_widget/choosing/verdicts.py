"""Whether limits hold at given thresholds.

The screen, the text, print, the rule and its check all read this one answer. It needs no history:
the thresholds that pass a search's tests all qualify together, so a promise holds exactly when
the present thresholds are among those that the present data gives.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from ..inputs.arrays import Array
from ..stats.metrics import why_unknown
from .confidence import TESTED, Tests, is_of_one_class, remembered
from .costs import UNIT_COSTS
from .goal import OF_ZONE, ROUNDING, TOTALS, Goal, Limit
from .outcome import Outcome
from .scenario import Scenario
from .search import Search
from .spans import Spans, as_mask

#: The chance of calling any limit broken while all of them hold.
ALARM_RISK = 0.05
#: A test that is slow is made at about this many rows, and then between those that disagree.
_SAMPLED_ROWS = 12

#: From the best to the worst. A limit is "broken" if it is missed by more than chance.
Standing = Literal["promised", "met", "unknown", "missed", "broken"]


@dataclass(frozen=True)
class Verdict:
    limit: Limit
    standing: Standing
    #: The metric's value. A total is scaled to the number of cases that its limit was set for.
    value: float
    #: That number, if it is not the number at hand.
    per: float | None = None

    @property
    def is_met(self) -> bool:
        return self.standing in ("promised", "met")


@dataclass(frozen=True, eq=False)
class Policy:
    """Thresholds on a table."""

    scenario: Scenario
    threshold: float
    review_from: float | None = None
    #: Whether it joins parts that have thresholds of their own. No promise covers those together.
    is_joint: bool = False

    @cached_property
    def outcome(self) -> Outcome:
        return self.scenario.outcome(self.threshold, self.review_from)


@dataclass(frozen=True, eq=False)
class Trial:
    """A goal's limits, set against a policy."""

    policy: Policy
    goal: Goal
    #: How many such trials share the risk of a false alarm.
    among: int = 1

    @cached_property
    def verdicts(self) -> list[Verdict]:
        verdicts = list(map(self._on_sample, self.goal.limits))
        if all(one.standing in ("met", "unknown") for one in verdicts) and self._is_promised:
            return [replace(verdict, standing="promised") for verdict in verdicts]
        return verdicts

    @cached_property
    def search(self) -> Search:
        has_zone = self.policy.review_from is not None or self.goal.needs_zone
        return Search(self.policy.scenario, self.goal, has_zone)

    @property
    def _is_promised(self) -> bool:
        search, outcome, scenario = self.search, self.policy.outcome, self.policy.scenario
        if self.policy.is_joint or not search.tests:
            return False
        if outcome.value("reviewed") > search.capacity + scenario.total * ROUNDING:
            return False
        rows = scenario.table.row_at([outcome.rule_in.threshold, outcome.rule_out.threshold])
        return all(as_mask(spans, rows)[end] for end, spans in enumerate(search.qualifying))

    def _scale(self, limit: Limit) -> float:
        per = self.goal.per
        return per / self.policy.scenario.total if per and limit.metric in TOTALS else 1.0

    def _on_sample(self, limit: Limit) -> Verdict:
        scenario, outcome, scale = self.policy.scenario, self.policy.outcome, self._scale(limit)
        value, bound = outcome.value(limit.metric), limit.bound / scale
        per = None if math.isclose(scale, 1) else self.goal.per
        if ends := outcome.range_if_vague(limit.metric):
            # Only a range that lies on one side of the limit says anything.
            is_open = ends[0] < bound < ends[1]
            value = math.nan if is_open else min(max(bound, ends[0]), ends[1])
        if math.isnan(value) or not can_speak(scenario, limit.metric):
            return Verdict(limit, "unknown", math.nan, per)
        cost_size = scenario.cost_size if limit.metric == "cost" else 0
        if replace(limit, bound=bound).is_met_by(value, cost_size):
            return Verdict(limit, "met", value * scale, per)
        if limit.metric in OF_ZONE:
            is_broken = outcome.value("reviewed") >= self.reviews_that_break(limit)
        elif limit.metric == "cost" and outcome.value("reviewed"):
            is_broken = False
        else:
            row = scenario.table.row_at(outcome.end_for(limit.metric).threshold)
            is_broken = self._is_broken_at(limit, int(row))
        return Verdict(limit, "broken" if is_broken else "missed", value * scale, per)

    @cached_property
    def _alarms(self) -> Tests:
        risk = ALARM_RISK / len(self.goal.limits) / self.among
        return Tests(replace(self.policy.scenario, searched=False), risk, is_promise=False)

    def _opposite(self, limit: Limit) -> Limit:
        """What the data must show to break a limit. A count is tested as its share."""
        metric, bound = limit.metric, limit.bound / self._scale(limit)
        if metric in ("flagged", "reviewed"):
            metric, bound = f"{metric}_share", bound / self.policy.scenario.total
        return Limit(metric, -limit.sign, bound)

    def reviews_that_break(self, limit: Limit) -> float:
        share = self._alarms.fewest_over(self._opposite(limit).bound)
        return share * self.policy.scenario.total * (1 - ROUNDING)

    def _is_broken_at(self, limit: Limit, row: int) -> bool:
        """By an exact test for a proportion, and otherwise by the one-sided interval."""
        opposite, scenario, risk = self._opposite(limit), self._alarms.scenario, self._alarms.risk
        if opposite.metric in TESTED:
            return bool(self._alarms.passes(opposite, row))
        outcome = scenario.outcome(scenario.table.short_threshold(row))
        if proportion := outcome.proportion(opposite.metric):
            return bool(proportion.p_value(opposite.bound, opposite.sign > 0) <= risk)
        low, high = outcome.interval(opposite.metric, 1 - 2 * risk)
        return low > opposite.bound if opposite.sign > 0 else high < opposite.bound

    def broken_at(self, limit: Limit, rows: Array) -> Array:
        """Whether a limit on one end would be broken at each of these rows."""
        opposite, alarms = self._opposite(limit), self._alarms
        if opposite.metric in TESTED and not alarms.is_one_by_one(opposite):
            return np.asarray(alarms.passes(opposite, rows))
        sampled = alarms.scenario.table.spread_rows(_SAMPLED_ROWS).tolist()
        spans = remembered(
            alarms, opposite, lambda: _spans_where(lambda r: self._is_broken_at(limit, r), sampled)
        )
        return as_mask(spans, rows)


def _spans_where(test: Callable[[int], bool], sampled: list[int]) -> Spans:
    results = {row: test(row) for row in sampled}
    edges = [0] if results[0] else []
    for low, high in pairwise(sampled):
        if results[low] != results[high]:
            edges.append(_first_like(results[high], test, range(low + 1, high)))
    edges.append(sampled[-1] + 1)
    return [(first, after - 1) for first, after in zip(edges[::2], edges[1::2], strict=False)]


def _first_like(result: bool, test: Callable[[int], bool], rows: range) -> int:
    return rows.start + bisect_left(rows, True, key=lambda row: test(row) == result)


def can_speak(scenario: Scenario, metric: str) -> bool:
    """Whether these rows say anything about a metric.

    A sample with one class was probably picked by its labels, so it tells only that class's rates.
    A group or a period with one class was not: it just happened to have no case of the other.
    """
    table = scenario.table
    if metric == "cost" and scenario.costs is UNIT_COSTS:
        return False
    if why_unknown(metric, table):
        return False
    is_unpicked = table.detector or table.has_both_classes or scenario.population or table.labelling
    return bool(is_unpicked) or is_of_one_class(metric, table)
