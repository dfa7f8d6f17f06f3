"""How far a total of costs by row may be off, because the amounts differ within a cell."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..inputs.arrays import Array
from ..table.table import Table
from .rates import effective_size, sampling_of

#: A cell's few cases may lack the class's rare large amounts, so its variance gains that of this
#: many of the class's cases. Both are set by simulation (``benchmarks/coverage.py``). With weights
#: it takes more, since a large amount on a heavy case is rarer still.
_UNSEEN_CASES = 3
_UNSEEN_WEIGHTED_CASES = 12


class Amounts(NamedTuple):
    """One cell's cost by row before any rescaling, at one row of the table or at many."""

    total: Any
    #: The cost of one case. An empty cell takes that of its class.
    mean: Any
    #: The standard error that the total has at a given number of cases.
    error: Any
    #: The variance of one case's cost over its squared mean, in the whole class.
    spread: float
    #: 1 if no amount is negative, -1 if none is positive, and otherwise 0.
    sign: int

    def reach(self, z: float) -> tuple[float, float]:
        """How far down and up the total may be. ``js/core/intervals.ts`` does the same.

        Amounts are skewed, so away from zero it reaches up to twice as far as a normal limit. If
        they have one sign, the limit towards zero is taken on a log scale, and never crosses it.
        """
        size, normal = abs(float(self.total)), z * float(self.error)
        outward = normal * (1 + min(2 * normal / size, 1) if size else 1)
        if not self.sign:
            return outward, outward
        inward = -size * math.expm1(-normal / size) if size else 0.0
        return (inward, outward) if self.sign > 0 else (outward, inward)


def sign_of(cell: str, totals: Array) -> int:
    """The sign that all of a cell's amounts share, from their total at every row."""
    steps = np.diff(totals) * (1 if cell in ("tp", "fp") else -1)
    return 1 if steps.min() >= 0 else -1 if steps.max() <= 0 else 0


def amounts_at(
    table: Table, costs: Mapping[str, Array], cell: str, rows: Any, sign: int
) -> Amounts:
    """The variance of a cell's total is Σa² - (Σa)² / n."""
    side, columns = "tp" if cell in ("tp", "fn") else "fp", table.columns

    def in_cell_and_class(column: Array) -> tuple[Any, float]:
        flagged, whole = np.asarray(column[rows], float), float(column[-1])
        return (flagged if cell == side else whole - flagged), whole

    cases, in_class = in_cell_and_class(columns[side])
    # Without weights, each case's squared weight is 1.
    squares, class_squares = in_cell_and_class(columns.get(f"{side}_squares", columns[side]))
    total, of_squares = costs[cell][rows], costs[f"{cell}_squares"][rows]
    if not in_class:
        return Amounts(total, total * 0, total * 0, 0.0, sign)
    class_total, class_of_squares = (
        float(costs[name][0] + costs[name][-1]) for name in (cell, f"{cell}_squares")
    )
    mean = np.where(cases > 0, total / np.maximum(cases, 1e-300), class_total / in_class)
    class_size, sampling = effective_size(in_class, class_squares), sampling_of(table)
    class_variance = max(class_of_squares - (class_total / in_class) ** 2 * class_squares, 0)
    unseen = _UNSEEN_CASES if sampling.simple else _UNSEEN_WEIGHTED_CASES
    variance = np.maximum(of_squares - mean**2 * squares, 0) + unseen * class_variance / class_size
    if sampling.clusters:
        # At worst, a cluster's cases all have the same amount.
        variance = variance * float(columns["tp_p" if side == "tp" else "fp_n"][-1]) / class_squares
    spread = max(class_of_squares * class_size / class_total**2 - 1, 0.0) if class_total else 0.0
    return Amounts(total, mean, np.sqrt(variance), spread, sign)
