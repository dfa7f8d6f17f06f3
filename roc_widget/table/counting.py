"""Build the table with plain sorts only: ``argsort`` is what makes other tools slow."""

from typing import Any

import numpy as np

from ..inputs.arrays import Array
from ..inputs.cases import Design
from .table import Table


def build_table(positive: Array, scores: Array, design: Design, direction: str) -> Table:
    if design.weights is None and design.counts is None:
        return _count(positive, scores, direction)
    return _weigh(positive, scores, design, direction)


def _count(positive: Array, scores: Array, direction: str) -> Table:
    """Sort all scores, sort the smaller class, and find the second in the first."""
    count_type = np.int32 if len(scores) < 2**31 else np.int64
    ascending = np.sort(scores)
    bounds = _run_bounds(ascending)
    if bounds is None:
        flagged = np.arange(len(scores) + 1, dtype=count_type)
    else:
        ascending = ascending[bounds[:-1]]
        flagged = (len(scores) - bounds[::-1] if direction == "higher" else bounds).astype(
            count_type
        )

    positives_are_fewer = 2 * np.count_nonzero(positive) <= len(scores)
    fewer = np.compress(positive if positives_are_fewer else ~positive, scores)
    fewer.sort()
    runs = _run_bounds(fewer)
    places = np.searchsorted(ascending, fewer if runs is None else fewer[runs[:-1]])
    minority = np.zeros(len(flagged), dtype=count_type)
    rows = len(ascending) - places if direction == "higher" else places + 1
    minority[rows] = 1 if runs is None else np.diff(runs)
    np.cumsum(minority, out=minority)
    majority = np.subtract(flagged, minority, out=flagged)
    tp, fp = (minority, majority) if positives_are_fewer else (majority, minority)
    return Table(ascending, tp, fp, direction, len(scores))


def _weigh(positive: Array, scores: Array, design: Design, direction: str) -> Table:
    order, ascending = sort_with_order(scores)
    bounds = _run_bounds(ascending)
    # The sign carries the class, which saves a second scattered read.
    masses: Any = design.masses
    signed = np.where(positive, masses, -masses)[order]
    counts = None if design.counts is None else design.counts[order]
    del order
    of_positives = np.maximum(signed, 0)
    of_negatives = np.subtract(of_positives, signed, out=signed)

    def running(values: Array) -> Array:
        per_score = values if bounds is None else np.add.reduceat(values, bounds[:-1])
        return running_total(per_score[::-1] if direction == "higher" else per_score)

    def running_squares(side: Array) -> Array:
        np.square(side, out=side)
        return running(side if counts is None else side / counts)

    tp, fp = running(of_positives), running(of_negatives)
    squares = None
    if design.weights is not None:
        squares = running_squares(of_positives), running_squares(of_negatives)
    distinct = ascending if bounds is None else ascending[bounds[:-1]]
    cases = len(scores) if counts is None else int(counts.sum())
    return Table(distinct, tp, fp, direction, cases, squares)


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


def sort_with_order(scores: Array) -> tuple[Array, Array]:
    """Return ``argsort`` and ``sort``, from one sort of each score's top bits and row number."""
    row_bits = max(len(scores) - 1, 1).bit_length()
    row_mask = (1 << row_bits) - 1
    # Adding zero copies the scores and turns -0.0 into 0.0.
    keys = np.add(scores, 0.0, dtype=np.float64).view(np.int64)
    np.bitwise_xor(keys, np.int64(2**63 - 1), out=keys, where=keys < 0)
    keys &= ~row_mask
    keys |= np.arange(len(scores))
    keys.sort()
    order = keys & row_mask
    ascending = scores[order]

    # Scores that share their top bits came out in row order: sort those groups properly.
    inverted = np.flatnonzero(ascending[1:] < ascending[:-1])
    if len(inverted):
        groups = np.unique(keys[inverted] & ~row_mask)
        starts = np.searchsorted(keys, groups)
        sizes = np.searchsorted(keys, groups | row_mask, side="right") - starts
        members = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
        repaired = members[np.argsort(ascending[members], kind="stable")]
        order[members], ascending[members] = order[repaired], ascending[repaired]
    return order, ascending


def rows_of_cases(table: Table, scores: Array) -> Array:
    """The first row that flags each score."""
    order, ascending = sort_with_order(scores)
    rows = np.empty(len(scores), dtype=np.intp)
    rows[order] = table.row_at(ascending)
    return rows
