"""The table as it reads under given costs and a given prevalence."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..inputs.arrays import Array
from ..inputs.scoring import Scoring
from ..stats.amounts import Amounts, amounts_at
from ..stats.intervals import Intervals, LazyEvidence
from ..stats.metrics import METRICS, Rows, listed_metrics, row_columns
from ..table.table import CELLS, Outcomes, Table, on_sides, pieces
from .costs import UNIT_COSTS, Costs
from .decisions import check_order
from .outcome import Outcome
from .point import OperatingPoint
from .triage import Triage


@dataclass(frozen=True, eq=False)
class Scenario:
    table: Table
    costs: Costs = UNIT_COSTS
    prevalence: float | None = None
    #: The total of each per-row cost at every row.
    cost_columns: Mapping[str, Array] = field(default_factory=dict)
    #: For each of those costs, the sign that all its amounts share, or 0.
    cost_signs: Mapping[str, int] = field(default_factory=dict)
    #: Where the table is one group: the positives and negatives that the prevalence speaks of.
    population: tuple[float, float] | None = None
    scoring: Scoring = field(default_factory=Scoring)
    #: Whether a search of this table picked the thresholds, which intervals then allow for.
    searched: bool = False

    def factors(self, positives: float, negatives: float) -> Outcomes:
        """What each cell is multiplied by: the classes are resized, and their total stays."""
        if self.prevalence is None:
            return Outcomes(1.0, 1.0, 1.0, 1.0)
        positives, negatives = self.population or (positives, negatives)
        # An absent class cannot be resized, but the other's own rates still stand.
        total = positives + negatives
        up = self.prevalence * total / positives if positives else np.nan
        down = (1 - self.prevalence) * total / negatives if negatives else np.nan
        return Outcomes(up, down, up, down)

    @property
    def own_factors(self) -> Outcomes:
        return self.factors(self.table.positives, self.table.negatives)

    @property
    def own_prevalence(self) -> float | None:
        """The share of positives here, after rescaling."""
        if self.prevalence is None or self.population is None:
            return self.prevalence
        return 1 - self.table.negatives * self.own_factors.fp / self.total

    @property
    def total(self) -> float:
        """The number of cases after rescaling; with weights, their sum."""
        if self.prevalence is None:
            return self.table.everyone
        factors = self.own_factors
        return self.table.positives * factors.tp + self.table.negatives * factors.fp

    def price(
        self,
        counts: Outcomes,
        amounts: Mapping[str, Any],
        factors: Outcomes,
        thresholds: Any = np.nan,
        *,
        with_cost: bool = True,
        sides: tuple[Any, Any] | None = None,
    ) -> Rows:
        """Rescale raw counts and per-row cost totals, and add up the cost."""
        tp, fp, fn, tn = scaled = Outcomes(
            *(n if factor == 1 else n * factor for n, factor in zip(counts, factors, strict=True))
        )
        cost = np.nan
        if with_cost:
            # An outcome that costs nothing may be unknown.
            may_be_unknown = sides or self.table.detector
            paid = [one for one in CELLS if self.costs.flat.get(one) != 0 or not may_be_unknown]
            zeros = 0 * (sides[0] if sides else counts.tp)
            cost = zeros + self._cost(paid, scaled, amounts, factors)
        is_risk = self.table.holds_probabilities & (thresholds >= 0) & (thresholds <= 1)
        risk = np.where(is_risk, thresholds, np.nan)
        return Rows(risk, tp, fp, fn, tn, cost, sides, self.table.units)

    def _cost(
        self, cells: Collection[str], scaled: Any, amounts: Mapping[str, Any], factors: Outcomes
    ) -> Any:
        flat = self.costs.flat
        return sum(
            getattr(scaled, cell) * flat[cell]
            if cell in flat
            else amounts.get(cell, np.nan) * getattr(factors, cell)
            for cell in cells
        )

    def rows(self, rows: Any, thresholds: Any = None, metrics: Collection[str] = METRICS) -> Rows:
        """Read rows of the table, skipping the work that none of ``metrics`` needs."""
        if thresholds is None:
            thresholds = self.table.last_scores(rows) if "net_benefit" in metrics else np.nan
        amounts = {cell: self.cost_columns[cell][rows] for cell in self.costs.per_row}
        counts, sides = self.table.known_counts(rows), None
        if self.table.labelling:
            flagged, cleared = on_sides(self.table.flagged[rows], self.table.everyone)
            sides = flagged, cleared
        return self.price(
            counts, amounts, self.own_factors, thresholds, with_cost="cost" in metrics, sides=sides
        )

    def cost_of(self, rows: Any, cells: Collection[str]) -> Any:
        """The part of the cost that comes from some of the cells."""
        amounts = {cell: self.cost_columns[cell][rows] for cell in self.costs.per_row}
        return self._cost(cells, self.rows(rows, metrics=()), amounts, self.own_factors)

    def zone_cost(self, into: Any, out: Any) -> Any:
        """The cost of a zone between two rows. A review finds each positive and clears the rest."""
        reviews = self.rows(out, metrics=()).flagged - self.rows(into, metrics=()).flagged
        decided = self.cost_of(out, ("tp", "fn")) + self.cost_of(into, ("fp", "tn"))
        return decided + reviews * self.costs.review

    def outcome(self, threshold: float, review_from: float | None = None) -> Outcome:
        into = self._end(threshold)
        if review_from is None:
            return Outcome(into, into, float(into.row.cost), self.costs.review)
        self.table.check_is_classifier("A review zone")
        check_order(review_from, threshold, self.table.direction)
        out = self._end(review_from)
        cost = self.zone_cost(*self.table.row_at([into.threshold, out.threshold]).tolist())
        return Outcome(into, out, float(cost), self.costs.review)

    def _end(self, threshold: float) -> Intervals:
        threshold = self.table.nearest_exact(threshold)
        row = int(self.table.row_at(threshold))
        return Intervals(
            threshold,
            LazyEvidence(self.table, row),
            self.rows(row, threshold),
            self.costs.flat | {cell: self.amounts(cell, row) for cell in self.costs.per_row},
            self.own_factors[:2],
            rescaled=self.prevalence is not None and self.population is None,
            searched=self.searched,
            is_detector=self.table.detector is not None,
        )

    def amounts(self, cell: str, rows: Any) -> Amounts:
        return amounts_at(self.table, self.cost_columns, cell, rows, self.cost_signs[cell])

    def point(self, threshold: float) -> OperatingPoint:
        return self._as_point(self._end(threshold))

    def triage(self, review_from: float, threshold: float) -> Triage:
        outcome = self.outcome(threshold, review_from)
        ends = self._as_point(outcome.rule_out), self._as_point(outcome.rule_in)
        return Triage(*ends, outcome.cost, outcome)

    def _as_point(self, end: Intervals) -> OperatingPoint:
        is_count = self.table.tp.dtype.kind == "i" and not self.table.labelling
        number = int if is_count and self.prevalence is None else float
        cells = (float(getattr(end.row, cell)) for cell in CELLS)
        tp, fp, fn, tn = (cell if np.isnan(cell) else number(cell) for cell in cells)
        level = self.scoring.level_at(end.threshold, self.table.direction)
        return OperatingPoint(end.threshold, tp, fp, fn, tn, float(end.row.cost), end, level)

    def to_frame(self) -> pd.DataFrame:
        """Every row, filled in piece by piece so that little more than the result is held."""
        table = self.table
        is_count = table.squares is None and not table.labelling and self.prevalence is None
        counted = {*CELLS, "flagged"} - {"tn" if table.detector else ""} if is_count else ()
        is_detector = table.detector is not None
        columns = {
            name: np.empty(len(table), np.int64 if name in counted else np.float64)
            for name in ("threshold", *CELLS, *listed_metrics(is_detector))
        }
        for piece in pieces(len(table)):
            thresholds = table.last_scores(piece)
            rows = self.rows(piece, thresholds)
            for name, values in row_columns(thresholds, rows, is_detector).items():
                columns[name][piece] = values
        frame = pd.DataFrame(columns, copy=False)
        if self.scoring.levels:
            levels = [self.scoring.level_at(t, table.direction) for t in frame["threshold"]]
            frame["level"] = pd.Series(levels, dtype=object)
        return frame

    @property
    def cost_size(self) -> float:
        """An upper bound on the terms of any cost, which sets the size of its rounding error."""
        table, flat = self.table, self.costs.flat
        sizes = (table.positives, table.negatives) * 2
        return sum(
            factor * (abs(flat[cell]) * size if cell in flat else _reach(self.cost_columns[cell]))
            for cell, size, factor in zip(CELLS, sizes, self.own_factors, strict=True)
        )


def _reach(column: Array) -> float:
    return max(column.max(), -column.min())
