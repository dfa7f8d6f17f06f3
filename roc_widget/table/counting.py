"""Build the table with plain sorts only: ``argsort`` is what makes other tools slow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..inputs.arrays import Array
from ..inputs.cases import Cases, Design
from .table import Table, pieces
from .weighting import weight_ranges

#: Up to here, searching the table for each case is quicker than sorting the cases.
_FEW_ROWS = 100


def build_table(positive: Array, scores: Array, design: Design, direction: str) -> Table:
    if design.weights is None and design.counts is None:
        return _count(positive, scores, direction)
    return _weigh(positive, scores, design, direction)


def detector_table(cases: Cases, direction: str) -> Table:
    assert cases.detector is not None
    is_scored = ~np.isnan(cases.scores)
    if is_scored.any():
        table = _count(cases.positive[is_scored], cases.scores[is_scored], direction)
    else:
        borrowed, none = np.full(1, cases.detector.any_score, cases.scores.dtype), np.zeros(2, int)
        table = Table(borrowed, none, none, direction, 0)
    missed = len(cases.scores) - table.cases
    return replace(table, cases=len(cases.scores), detector=cases.detector, missed=missed)


def _distinct(ascending: Array, direction: str) -> tuple[Array, Array | None]:
    """The distinct scores, and the number of cases that each row flags; None if all differ."""
    if (bounds := _run_bounds(ascending)) is None:
        return ascending, None
    flagged = len(ascending) - bounds[::-1] if direction == "higher" else bounds
    return ascending[bounds[:-1]], flagged


def _count(positive: Array, scores: Array, direction: str) -> Table:
    """Sort all scores, sort the smaller class, and find the second in the first."""
    kind = np.int32 if len(scores) < 2**31 else np.int64
    ascending, flagged = _distinct(np.sort(scores), direction)
    flagged = np.arange(len(scores) + 1, dtype=kind) if flagged is None else flagged.astype(kind)

    positives_are_fewer = 2 * np.count_nonzero(positive) <= len(scores)
    fewer = np.compress(positive if positives_are_fewer else ~positive, scores)
    fewer.sort()
    runs = _run_bounds(fewer)
    places = np.searchsorted(ascending, fewer if runs is None else fewer[runs[:-1]])
    minority = np.zeros(len(flagged), dtype=kind)
    rows = len(ascending) - places if direction == "higher" else places + 1
    minority[rows] = 1 if runs is None else np.diff(runs)
    np.cumsum(minority, out=minority)
    majority = np.subtract(flagged, minority, out=flagged)
    tp, fp = (minority, majority) if positives_are_fewer else (majority, minority)
    return Table(ascending, tp, fp, direction, len(scores))


def _in_order(order: Array, scores: Array, amounts: Array) -> tuple[Array, Array]:
    """Scattered reads are slow. As the two parts of a complex number, both columns take one.

    ``amounts`` is put in order where it stands.
    """
    pairs = np.empty(len(order), complex)
    for piece in pieces(len(order)):
        pairs.real[piece], pairs.imag[piece] = scores[piece], amounts[piece]
    scores = np.empty_like(scores)
    for piece in pieces(len(order)):
        own = pairs.take(order[piece], mode="clip")
        scores[piece], amounts[piece] = own.real, own.imag
    return scores, amounts


def _totals_by_class(signed: Array, flagged: Array | None) -> Array:
    """Each class's running total at each row. A negative's amount comes with a minus sign."""
    totals = np.zeros((2, len(signed) + 1), signed.dtype)
    for piece in pieces(len(signed)):
        # A running sum waits for each addition, so two parts take no longer than one.
        both = np.maximum(signed[piece], 0).astype(complex)
        np.subtract(both.real, signed[piece], out=both.imag)
        both[0] += complex(*totals[:, piece.start])
        np.cumsum(both, out=both)
        totals[0, 1:][piece], totals[1, 1:][piece] = both.real, both.imag
    return totals if flagged is None else totals.take(flagged, axis=1)


@dataclass(frozen=True, eq=False)
class _Squares(Sequence[Array]):
    """Each class's running sum of squared weights. Only intervals need them, so they wait."""

    signed: Array
    counts: Array | float
    flagged: Array | None

    @cached_property
    def _sums(self) -> Array:
        return _totals_by_class(self.signed * abs(self.signed) / self.counts, self.flagged)

    def __len__(self) -> int:
        return 2

    def __getitem__(self, side: Any) -> Any:
        return self._sums[side]


def _weigh(positive: Array, scores: Array, design: Design, direction: str) -> Table:
    order, step = sorting_order(scores), -1 if direction == "higher" else 1
    # The sign carries the class, which saves another scattered read.
    masses: Any = design.masses
    ascending, signed = _in_order(order, scores, masses * (2 * positive.astype(np.int8) - 1))
    distinct, flagged = _distinct(ascending, direction)
    tp, fp = _totals_by_class(signed[::step], flagged)
    cases = len(scores) if design.counts is None else int(design.counts.sum())
    if design.weights is None:
        return Table(distinct, tp, fp, direction, cases)
    counts = 1.0 if design.counts is None else design.counts[order[::step]]
    squares = _Squares(signed[::step], counts, flagged)
    ranges = partial(weight_ranges, positive, design.weights)
    return Table(distinct, tp, fp, direction, cases, squares, weight_ranges=ranges)


def outline(parts: Sequence[Cases], direction: str) -> Table:
    """The table of several curves' cases taken as one, for its areas and its ROC curve.

    Without weights, the negatives between two positives share a row. That leaves both curves as
    they are, and takes a fraction of the memory.
    """
    scores = np.concatenate([part.scores for part in parts])
    if any(part.design.masses is not None for part in parts):
        each = [(part.design.masses, len(part.scores)) for part in parts]
        masses = np.concatenate([np.ones(n) if own is None else own for own, n in each])
        positive = np.concatenate([part.positive for part in parts])
        return build_table(positive, scores, Design(masses.astype(float)), direction)
    sign = 1 if direction == "higher" else -1
    positives = np.concatenate([np.compress(part.positive, part.scores) for part in parts])
    for values in (scores, positives):
        # Turned so that the most suspicious come first.
        values *= -sign
        values.sort()
    bounds = _run_bounds(positives)
    bounds = np.arange(len(positives) + 1) if bounds is None else bounds
    cuts = positives[bounds[:-1]].astype(scores.dtype)
    before = np.searchsorted(scores, cuts)
    through = before + np.diff(bounds)
    tied = np.flatnonzero(scores[np.minimum(through, len(scores) - 1)] == cuts)
    through[tied] = np.searchsorted(scores, cuts[tied], side="right")
    flagged = np.concatenate([[0], np.column_stack([before, through]).ravel(), [len(scores)]])
    is_new = np.diff(flagged, prepend=-1) > 0
    flagged, tp = flagged[is_new], np.repeat(bounds, 2)[is_new]
    ascending = (scores[flagged[1:] - 1] * -sign)[::-sign]
    return Table(ascending, tp, flagged - tp, direction, len(scores))


def running_total(values: Array) -> Array:
    """Cumulative sums that start with 0."""
    totals = np.zeros(len(values) + 1, dtype=np.result_type(values, np.int64))
    np.cumsum(values, out=totals[1:])
    return totals


def _run_bounds(ascending: Array) -> Array | None:
    """Where each run of equal values starts, and where the last ends; None if all differ."""
    starts = np.ones(len(ascending) + 1, dtype=bool)
    np.not_equal(ascending[1:], ascending[:-1], out=starts[1:-1])
    return None if starts.all() else np.flatnonzero(starts)


def sorting_order(scores: Array) -> Array:
    """Return a stable ``argsort``, from one sort of each score's top bits and row number."""
    row_mask = (1 << max(len(scores) - 1, 1).bit_length()) - 1
    keys = np.empty(len(scores), dtype=np.int64)
    for piece in pieces(len(scores)):
        # Adding zero turns -0.0 into 0.0.
        bits = np.add(scores[piece], 0.0, dtype=np.float64).view(np.int64)
        bits ^= (bits >> 63) & np.int64(2**63 - 1)
        keys[piece] = (bits & ~row_mask) | np.arange(piece.start, piece.stop)
    keys.sort()

    # Scores that share their top bits came out in row order: sort those groups properly.
    inverted = [np.empty(0, dtype=np.int64)]
    for piece in pieces(len(scores), overlap=1):
        first, second = keys[piece][:-1], keys[piece][1:]
        alike = np.flatnonzero((first ^ second) >> row_mask.bit_length() == 0)
        first, second = first[alike], second[alike]
        inverted.append(first[scores[first & row_mask] > scores[second & row_mask]])
    groups = np.unique(np.concatenate(inverted) & ~row_mask)
    starts = np.searchsorted(keys, groups)
    sizes = np.searchsorted(keys, groups | row_mask, side="right") - starts
    members = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    order = np.bitwise_and(keys, row_mask, out=keys)
    order[members] = order[members[np.argsort(scores[order[members]], kind="stable")]]
    return order


def cases_by_row(table: Table, scores: Array) -> Iterator[tuple[Array, Array]]:
    """Pieces of all the table's cases, each with the first row that flags it."""
    order, has_ties = sorting_order(scores)[:: -table.sign], len(table) <= len(scores)
    row, last = 0, np.nan
    for piece in pieces(len(order)):
        if has_ties:
            own = scores[order[piece]]
            rows = row + np.cumsum(own != np.append(last, own[:-1]))
            row, last = rows[-1], own[-1]
        else:
            rows = np.arange(piece.start, piece.stop) + 1
        yield order[piece], rows


def rows_of_cases(table: Table, scores: Array) -> Array:
    """The first row that flags each of the table's cases."""
    if len(table) <= _FEW_ROWS:
        return np.asarray(table.row_at(scores))
    result = np.empty(len(scores), dtype=np.intp)
    for members, rows in cases_by_row(table, scores):
        result[members] = rows
    return result
