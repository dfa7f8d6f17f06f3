"""Search every threshold for the best one. ``js/core/best.ts`` does the same."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..inputs.arrays import Array
from ..inputs.checks import as_number
from ..stats.metrics import GOALS, METRICS, Rows, metric_name
from .costs import UNIT_COSTS
from .scenario import Scenario

#: Values this close, relative to their size, differ by rounding alone.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Limit:
    metric: str
    #: 1 for at least, -1 for at most.
    sign: int
    bound: float

    def __str__(self) -> str:
        return f"{self.metric} {'>=' if self.sign > 0 else '<='} {self.bound:.12g}"


@dataclass(frozen=True)
class Goal:
    """A metric to optimise, and limits on others."""

    metric: str
    limits: tuple[Limit, ...] = ()

    @classmethod
    def read(cls, metric: Any, at_least: Any, at_most: Any) -> "Goal":
        name = "eer" if metric == "eer" else metric_name(metric)
        if not GOALS[name].better:
            reason = (
                "each threshold stands for different costs, so the lowest one always wins. "
                'Use "cost" with costs='
                if name == "net_benefit"
                else f"neither more nor less is better. Limit it with at_most={{{name!r}: ...}}"
            )
            raise ValueError(f"{name!r} cannot be optimised: {reason}.")
        return cls(name, (*_limits("at_least", at_least, 1), *_limits("at_most", at_most, -1)))

    @property
    def metrics(self) -> set[str]:
        return {self.metric, *(limit.metric for limit in self.limits)}

    def merits(self, rows: Rows, cost_size: float) -> Array:
        """The metric turned so that more is better; -inf where undefined or out of limits."""
        metric = GOALS[self.metric]
        merits = metric.compute(rows) * metric.better
        allowed = ~np.isnan(merits) & _within(self.limits, rows, cost_size)
        return np.where(allowed, merits, -np.inf)

    def pick(self, merits: Array, fp: Array, cost_size: float) -> int | None:
        """Return the position of the winner, or None if no row is allowed."""
        top = merits.max()
        if top == -np.inf:
            return None
        tied = np.flatnonzero(merits >= top - _slack(self.metric, top, cost_size))
        # The first flags fewest, unless a later one finds more for the same false alarms.
        return int(tied[fp[tied] == fp[tied[0]]][-1])


def _limits(argument: str, bounds: Any, sign: int) -> Iterable[Limit]:
    if bounds is None:
        return
    if not isinstance(bounds, Mapping):
        raise TypeError(f'{argument} must be a dict such as {{"recall": 0.9}}, not {bounds!r}.')
    for name, bound in bounds.items():
        metric = metric_name(name, f"A key of {argument}")
        number = as_number(f"{argument}[{name!r}]", bound)
        if METRICS[metric].unit and number > 1:
            raise ValueError(
                f"{argument}[{name!r}] is {number:g}, but {name} is at most 1. "
                f"For {number:g}%, pass {number / 100:g}."
            )
        yield Limit(metric, sign, number)


def _slack(metric: str, value: float, cost_size: float) -> float:
    if metric == "cost":
        return ROUNDING * cost_size
    # Differences such as Youden's J carry the rounding of terms near 1.
    is_difference = metric in ("youden", "mcc", "kappa", "net_benefit", "eer")
    return ROUNDING * max(abs(value), float(is_difference))


def _within(limits: Iterable[Limit], rows: Rows, cost_size: float) -> Any:
    allowed = np.True_
    for limit in limits:
        margin = (METRICS[limit.metric].compute(rows) - limit.bound) * limit.sign
        allowed = allowed & (margin >= -_slack(limit.metric, limit.bound, cost_size))
    return allowed


def best_row(scenario: Scenario, goal: Goal) -> int:
    table, cost_size = scenario.table, scenario.cost_size
    # Only rows near the best of their piece can win, so the rest need not be kept.
    contenders, their_merits = [], []
    for piece in table.chunks():
        merits = goal.merits(scenario.rows(piece, metrics=goal.metrics), cost_size)
        if (top := merits.max()) > -np.inf:
            near = np.flatnonzero(merits >= top - _slack(goal.metric, top, cost_size))
            contenders.append(near + piece.start)
            their_merits.append(merits[near])
    if not contenders:
        raise NoThreshold(goal, shortfalls(scenario, goal))
    rows = np.concatenate(contenders)
    return int(rows[goal.pick(np.concatenate(their_merits), table.fp[rows], cost_size)])


def _check_sense(scenario: Scenario, goal: Goal) -> None:
    if "cost" in goal.metrics and scenario.costs is UNIT_COSTS:
        raise ValueError(
            "Choosing by cost needs costs. Pass costs=rw.Costs(fp=1, fn=20), or set a widget's "
            ".costs to that."
        )
    for limit in goal.limits:
        if limit.metric == "flagged" and 0 < limit.bound < 1 and scenario.table.squares is None:
            raise ValueError(
                f'flagged counts cases, not {limit.bound:g}. For a share, limit "flagged_share".'
            )


def best_threshold(scenario: Scenario, goal: Goal) -> float:
    _check_sense(scenario, goal)
    row = best_row(scenario, goal)
    # Net benefit changes within a gap, and its limit was checked at the score itself.
    if "net_benefit" in goal.metrics:
        return float(scenario.table.last_scores(row))
    return scenario.table.short_threshold(row)


@dataclass(frozen=True)
class Shortfall:
    """How far one limit can be pushed."""

    limit: Limit
    #: None where its metric is undefined at every threshold.
    reach: float | None
    #: Whether the other limits hold meanwhile.
    held: bool


class NoThreshold(ValueError):
    """A search that found nothing. With no shortfalls, the goal's own metric is undefined."""

    def __init__(self, goal: Goal, shortfalls: list[Shortfall]) -> None:
        super().__init__(goal, shortfalls)
        self.goal, self.shortfalls = goal, shortfalls

    def __str__(self) -> str:
        wanted = " and ".join(map(str, self.goal.limits))
        if not self.shortfalls:
            where = f"wherever {wanted}" if wanted else "at every threshold"
            remedy = "Choose another metric or loosen the limits."
            return f"{self.goal.metric} is undefined {where}. {remedy}"
        return " ".join([f"No threshold has {wanted}.", *map(self._reachable, self.shortfalls)])

    def _reachable(self, shortfall: Shortfall) -> str:
        limit = shortfall.limit
        if shortfall.reach is None:
            return f"{limit.metric} is undefined at every threshold."
        others = " and ".join(str(other) for other in self.goal.limits if other != limit)
        held = f" with {others}" if shortfall.held else ""
        end = "highest" if limit.sign > 0 else "lowest"
        return f"The {end} {limit.metric} that can be reached{held} is {shortfall.reach:.6g}."


def shortfalls(scenario: Scenario, goal: Goal) -> list[Shortfall]:
    """Push each limit as far as it goes, with the others held where that is possible."""
    if not np.isnan(_furthest(scenario, Limit("flagged", 1, 0), goal.limits)):
        return []
    found = []
    for limit in goal.limits:
        others = [other for other in goal.limits if other is not limit]
        if np.isnan(reach := _furthest(scenario, limit, others)):
            others, reach = [], _furthest(scenario, limit, [])
        found.append(Shortfall(limit, None if np.isnan(reach) else reach, bool(others)))
    return found


def _furthest(scenario: Scenario, limit: Limit, held: Iterable[Limit]) -> float:
    furthest, cost_size = np.nan, scenario.cost_size
    for piece in scenario.table.chunks():
        rows = scenario.rows(piece)
        values = METRICS[limit.metric].compute(rows) * limit.sign
        values = np.where(_within(held, rows, cost_size), values, np.nan)
        furthest = np.fmax(furthest, np.fmax.reduce(values))
    return float(furthest * limit.sign)
