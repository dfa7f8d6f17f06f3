"""What each outcome costs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..inputs.arrays import Array, snapshot
from ..inputs.cases import Cases
from ..inputs.checks import as_number, plural, suggests_keywords, unwrapped
from ..table.counting import running_total, sorting_order
from ..table.table import CELLS, Table


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Costs:
    """The cost of each of the four outcomes. A gain is a negative cost.

    Parameters
    ----------
    tp, fp, fn, tn : number, array-like or str, default 0
        One number for every case, one per row, or the name of a column of ``data``.
    review : number, default 0
        With a review zone, the cost of one review. The case then counts as decided rightly.

    Examples
    --------
    >>> import roc_widget as rw
    >>> curve = rw.Curve([0, 1, 0, 1], [0.1, 0.4, 0.6, 0.9])
    >>> curve.at(0.5, costs=rw.Costs(fp=1, fn=20)).cost
    21.0
    >>> curve.at(0.5, costs=rw.Costs(fp=1, fn=[30, 250, 10, 80])).cost
    251.0
    """

    tp: Any
    fp: Any
    fn: Any
    tn: Any
    review: float

    @suggests_keywords
    def __init__(
        self, *, tp: Any = 0, fp: Any = 0, fn: Any = 0, tn: Any = 0, review: float = 0
    ) -> None:
        object.__setattr__(self, "review", as_number("The cost of a review", review))
        for cell, value in zip(CELLS, (tp, fp, fn, tn), strict=True):
            is_flat = not np.iterable(value := unwrapped(value))
            kept = as_number(f"The cost {cell}", value) if is_flat else snapshot(value)
            object.__setattr__(self, cell, kept)

    @property
    def flat(self) -> dict[str, float]:
        """The costs that are one number for every case."""
        return {cell: cost for cell in CELLS if isinstance(cost := getattr(self, cell), float)}

    @property
    def column_names(self) -> dict[str, str]:
        """The name of each column that holds a cost by row."""
        names = {cell: getattr(cost, "name", cost) for cell, cost in self.per_row.items()}
        return {cell: name for cell, name in names.items() if isinstance(name, str)}

    @property
    def per_row(self) -> dict[str, Any]:
        """The costs that differ from row to row."""
        return {cell: getattr(self, cell) for cell in CELLS if cell not in self.flat}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Costs):
            return False
        return (self.flat, self.review) == (other.flat, other.review) and same_by_row(self, other)

    def __hash__(self) -> int:
        return hash(tuple(self.flat.items()))

    def __repr__(self) -> str:
        def describe(cost: Any) -> str:
            if isinstance(cost, float):
                return f"{cost:.15g}"
            return repr(cost) if isinstance(cost, str) else "<per row>"

        names = (*CELLS, "review") if self.review else CELLS
        return f"Costs({', '.join(f'{name}={describe(getattr(self, name))}' for name in names)})"


#: Without costs, every error counts once.
UNIT_COSTS = Costs(fp=1, fn=1)


def same_by_row(a: Costs | None, b: Costs | None) -> bool:
    """Whether both hold the very same per-row costs."""
    mine, theirs = (costs.per_row if costs else {} for costs in (a, b))
    return mine.keys() == theirs.keys() and all(mine[cell] is theirs[cell] for cell in mine)


def with_flat(costs: Costs, flat: dict[str, float]) -> Costs:
    """Change some single numbers and keep the per-row costs."""
    changed = Costs(**{**costs.flat, "review": costs.review, **flat})
    for cell, amounts in costs.per_row.items():
        object.__setattr__(changed, cell, amounts)
    return changed


def check_costs(costs: Any) -> None:
    if costs is not None and not isinstance(costs, Costs):
        raise TypeError(f"costs must look like rw.Costs(fp=1, fn=20), not {costs!r}.")


def amounts_of(members: Array, cell: str, source: Any, cases: Cases) -> Array:
    """The weighted cost of one outcome, for cases that can have it."""
    values, masses = cases.amounts(f"costs.{cell}", source)[members], cases.design.masses
    if gaps := int(np.isnan(values).sum()):
        raise ValueError(
            f"costs.{cell} has {plural(gaps, 'missing value')} in rows that can have that "
            "outcome. Fill them in, or leave those rows out of the data."
        )
    return values if masses is None else values * masses[members]


def cost_columns(costs: Costs, cases: Cases, table: Table) -> dict[str, Array]:
    """The total of each per-row cost at every row, and as "fn_squares" and so on its squares'."""
    columns, counts = {}, cases.design.counts
    for is_positive, cells in ((True, ("tp", "fn")), (False, ("fp", "tn"))):
        if not (by_row := [cell for cell in cells if cell in costs.per_row]):
            continue
        members = np.flatnonzero(cases.positive == is_positive)
        members = members[sorting_order(cases.scores[members])[:: -table.sign]]
        # How many of the members each row flags. Weighted, the table's own column does not say.
        flagged = table.columns[cells[0]]
        if cases.design.masses is not None:
            rows = table.row_at(cases.scores[members])
            flagged = np.cumsum(np.bincount(rows, minlength=len(table)))
        for cell in by_row:
            amounts = amounts_of(members, cell, costs.per_row[cell], cases)
            squares = amounts**2 if counts is None else amounts**2 / counts[members]
            columns[cell] = cell_totals(cell, amounts)[flagged]
            columns[f"{cell}_squares"] = cell_totals(cell, squares)[flagged]
    return columns


def cell_totals(cell: str, steps: Array) -> Array:
    """Add up the steps before each row for a flagged cell, and after it for an unflagged one."""
    return running_total(steps) if cell in ("tp", "fp") else running_total(steps[::-1])[::-1]
