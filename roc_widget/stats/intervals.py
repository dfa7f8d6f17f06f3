"""A confidence interval for any count-based metric. ``js/core/intervals.ts`` does the same.

The three rates move together to every combination of their limits that is just plausible, and
the metric's least and greatest value there is its interval (Newcombe, 2011: propagating
imprecision). That needs nothing but the metric's own formula.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..inputs.arrays import Array
from ..inputs.checks import as_share
from ..table.table import CELLS, Table, on_sides
from .amounts import Amounts
from .metrics import METRICS, Rows
from .per_unit import alarms_limit
from .proportions import Proportion, z_for
from .rates import Rates, Sampling, Totals, effective_size, rates_at, sampling_of

UNDEFINED = (math.nan, math.nan)
#: Stands in for an empty cell, so that a ratio over it is huge instead of undefined.
TRACE = 1e-100
HUGE = 1e50
_CLASSES = ({"tp", "fn"}, {"fp", "tn"})
CELLS_BY_SIDE = ({"tp", "fp"}, {"fn", "tn"})
#: Read by side, one heavy case can outweigh so few, and Wilson's limits then cover too seldom.
FEW_CASES = 10


def _sphere(around: int) -> Array:
    """Unit vectors in rings of latitude. The axes are among them."""
    turns = np.arange(around) * 2 * math.pi / around
    longitude, latitude = np.meshgrid(turns, turns[: around // 2 + 1])
    ring = np.sin(latitude)
    return np.stack([ring * np.cos(longitude), ring * np.sin(longitude), np.cos(latitude)], -1)


_DIRECTIONS = _sphere(32).reshape(-1, 3)
#: A threshold that was searched for flatters the figures at it. With this share of the risk, an
#: interval there keeps its level (docs/reference/definitions.md has the simulation).
_RISK_AFTER_SEARCH = 0.4


def level_after_search(level: float) -> float:
    return 1 - (1 - level) * _RISK_AFTER_SEARCH


def plausible_cells(rates: Rates, z: float, careful: bool = False) -> Array:
    """The cells' shares at the estimate, and then all around the edge of the plausible region."""
    shares, sizes, correlations, by_side, unknown = rates
    steps = _DIRECTIONS @ _square_root(correlations).T * z
    limits = Proportion(shares, sizes).limit(steps)
    if by_side:
        exact = Proportion(shares, sizes).careful_limit(steps)
        limits = np.where(careful | (sizes < FEW_CASES), exact, limits)
    # Rows that no label speaks for count both ways.
    limits = limits * (1 - unknown) + unknown * (steps > -1e-9)
    first, second, split = np.vstack([shares, limits]).T
    rest = 1 - split
    cells = np.array([first * split, second * rest, (1 - first) * split, (1 - second) * rest])
    return np.maximum(cells[[0, 2, 1, 3]] if by_side else cells, TRACE)


class Evidence(NamedTuple):
    #: The table's columns at a threshold, and the totals of all cases.
    at: Totals
    overall: Totals
    sampling: Sampling


def evidence_at(table: Table, row: int) -> Evidence:
    return Evidence(table.totals(row), table.overall, sampling_of(table))


class LazyEvidence:
    """Sums over clusters take longer than a search does, so they wait for the first interval."""

    def __init__(self, table: Table, row: int) -> None:
        self._held: Any = (table, row) if table.clusters else evidence_at(table, row)

    def get(self) -> Evidence:
        if not isinstance(self._held, Evidence):
            self._held = evidence_at(*self._held)
        return self._held

    def __getstate__(self) -> dict[str, Evidence]:
        """A pickle must not take the rows along."""
        return {"_held": self.get()}


@dataclass(frozen=True)
class Intervals:
    """The counts at one threshold, and their intervals at one level."""

    threshold: float
    evidence: LazyEvidence
    #: The counts that the metrics are worked out from.
    row: Rows
    costs: Mapping[str, float | Amounts]
    #: What the positives and the negatives are multiplied by.
    factors: tuple[float, ...]
    #: Whether the prevalence was given for this very table, and so is certain.
    rescaled: bool
    searched: bool = False
    level: float = 0.95
    is_detector: bool = False

    @property
    def at(self) -> Totals:
        return self.evidence.get().at

    @property
    def overall(self) -> Totals:
        return self.evidence.get().overall

    @property
    def sampling(self) -> Sampling:
        return self.evidence.get().sampling

    @property
    def tested_level(self) -> float:
        return level_after_search(self.level) if self.searched else self.level

    def at_level(self, level: float) -> "Intervals":
        return self if level == self.level else replace(self, level=as_share("level", level))

    def of(self, name: str) -> tuple[float, float]:
        metric, row = METRICS[name], self.row
        if name == "flagged":
            low, high = self.of("flagged_share")
            return low * float(row.everyone), high * float(row.everyone)
        estimate = float(metric.compute(row))
        if math.isnan(estimate) and (self.is_detector or name == "fp_per_unit"):
            return UNDEFINED
        if name == "fp_per_unit":
            z = z_for(self.tested_level)
            low, high = (float(alarms_limit(self.at, row.units, end)) for end in (-z, z))
            return low, high
        if proportion := self.proportion(name):
            return self.of_proportion(proportion)
        is_estimated = "weights" in self.at and self.overall["tp"] + self.overall["fp"] > 0
        if "cases" in self.at and not is_estimated and metric.cells:
            return UNDEFINED
        values = metric.compute(self._plausible)
        # A likelihood ratio over an empty cell has no value, but it has a lower limit.
        is_unbounded = values[0] > HUGE and all(self._classes)
        is_hidden = is_estimated and name != "cost" and self._has_unknown_cell(name)
        if math.isnan(estimate) and not (is_unbounded or is_hidden):
            return UNDEFINED
        low, high = _tidied(float(values.min())), _tidied(float(values.max()))
        if name != "cost":
            return low, high
        down, up = self._reach_of_amounts(CELLS)
        least = estimate - math.hypot(estimate - low, down)
        if estimate > 0 and self.has_no_gains:
            # Fewer costly cases and smaller amounts multiply, so together they never pass zero.
            least = max(least, low * (1 - down / estimate))
        return least, estimate + math.hypot(high - estimate, up)

    def _has_unknown_cell(self, name: str) -> bool:
        return any(math.isnan(getattr(self.row, cell)) for cell in METRICS[name].cells)

    def is_estimate(self, cells: Collection[str]) -> bool:
        """Whether any of these cells lies on a side where some rows have no label."""
        if not self.row.sides:
            return False
        names = ("cases", "tp_labelled", "fp_labelled")
        cases, positives, negatives = (on_sides(self.at[n], self.overall[n]) for n in names)
        is_short = positives + negatives < cases - 1e-6
        return any(is_short[int(cell in ("fn", "tn"))] for cell in cells)

    @property
    def has_no_gains(self) -> bool:
        return all(
            cost.sign > 0 if isinstance(cost, Amounts) else cost >= 0
            for cost in self.costs.values()
        )

    def reach_of_cost(self, cells: tuple[str, ...], per_flag: float) -> tuple[float, float]:
        """How far down and up these cells' cost may be, with so much more for each flagged case."""
        rows = self._plausible
        costs = per_flag * rows.flagged + sum(self.mean_cost(c) * getattr(rows, c) for c in cells)
        down, up = self._reach_of_amounts(cells)
        return math.hypot(costs[0] - costs.min(), down), math.hypot(costs.max() - costs[0], up)

    def of_proportion(self, proportion: Proportion) -> tuple[float, float]:
        # A search is drawn to a few lucky cases, where Wilson's limits are too near.
        is_careful = self.searched or (self.sampling.by_side and proportion.size < FEW_CASES)
        limit = proportion.careful_limit if is_careful else proportion.limit
        low, high = limit(np.array([-1, 1]) * z_for(self.tested_level)).tolist()
        return low, high

    @property
    def _classes(self) -> Array:
        return np.array([self.overall["tp"], self.overall["fp"]], dtype=float)

    @cached_property
    def rates(self) -> Rates:
        return rates_at(self.at, self.overall, self.sampling, self.tested_level)

    def proportion(self, name: str) -> Proportion | None:
        """The evidence behind a metric, if it is a plain proportion and has a value."""
        share, size = float(METRICS[name].compute(self.row)), self._cases_behind(name)
        return Proportion(share, size) if size and not math.isnan(share) else None

    def _cases_behind(self, name: str) -> float | None:
        among, is_resized = set(METRICS[name].among), not math.isclose(*self.factors)
        if self.sampling.by_side:
            place = CELLS_BY_SIDE.index(among) if among in CELLS_BY_SIDE else 2
            is_plain = (place < 2 or name == "flagged_share") and not (self.rescaled or is_resized)
            has_unknown = np.broadcast_to(self.rates.unknown, 3)[place]
            return float(self.rates.sizes[place]) if is_plain and not has_unknown else None
        if among in _CLASSES:
            return float(self.rates.sizes[_CLASSES.index(among)])
        if not among or self.rescaled or is_resized or not self.sampling.simple:
            return None
        cases = sum(getattr(self.row, cell) for cell in among)
        cases = self.row.everyone if name == "flagged_share" else cases
        return float(cases / self._classes.sum() * self.kish_size)

    @property
    def kish_size(self) -> float:
        """The effective number of all cases, were they independent."""
        squares = (self.overall.get(f"{cell}_squares", self.overall[cell]) for cell in ("tp", "fp"))
        return float(effective_size(self._classes.sum(), sum(squares)))

    def of_cell(self, cell: str) -> tuple[float, float]:
        counts = getattr(self._plausible, cell)
        return _tidied(float(counts.min())), _tidied(float(counts.max()))

    @cached_property
    def _plausible(self) -> Rows:
        cells = plausible_cells(self.rates, z_for(self.tested_level))
        in_class = np.tile(cells[:2] + cells[2:], (2, 1))
        factors = np.tile(self.factors, 2)[:, None]
        if self.rescaled:
            cells = cells / in_class * np.tile(self._classes, 2)[:, None] * factors
        else:
            cells = cells * self.overall.get("cases", self._classes.sum()) * factors
        tp, fp, fn, tn = cells
        return Rows(self.row.risk, tp, fp, fn, tn, list(map(self.mean_cost, CELLS)) @ cells)

    def mean_cost(self, cell: str) -> float:
        return float(cost.mean if isinstance(cost := self.costs[cell], Amounts) else cost)

    def _reach_of_amounts(self, cells: tuple[str, ...]) -> tuple[float, float]:
        reaches = [
            np.multiply(cost.reach(z_for(self.tested_level)), self.factors[cell in ("fp", "tn")])
            for cell in cells
            if isinstance(cost := self.costs[cell], Amounts)
        ]
        return math.hypot(*(one[0] for one in reaches)), math.hypot(*(one[1] for one in reaches))


def _square_root(correlations: Array) -> Array:
    """Cholesky's factor, written out because rates may be perfectly correlated."""
    a, b, c = correlations[0, 1], correlations[0, 2], correlations[1, 2]
    second = math.sqrt(max(1 - a * a, 0))
    shared = float(np.clip((c - a * b) / second, -1, 1)) if second > 1e-6 else 0.0
    third = math.sqrt(max(1 - b * b - shared * shared, 0))
    return np.array([[1, 0, 0], [a, second, 0], [b, shared, third]])


def _tidied(end: float) -> float:
    """Take out what the traces in empty cells left."""
    return math.inf if end > HUGE else 0.0 if abs(end) < 1e-40 else end
