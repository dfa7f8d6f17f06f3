"""The table of rows of which only some have a label.

Its counts are those of a weighted sample: a labelled row stands for others, at its own score.
Beside them it keeps the exact number flagged. docs/reference/estimates.md has the method.
"""

from dataclasses import replace

import numpy as np

from ..inputs.arrays import Array
from ..inputs.cases import Cases
from .counting import build_table, rows_of_cases, running_total
from .label_weights import blocks_of
from .table import Labelling, Table


def without_labels(table: Table, set_aside: int = 0) -> Table:
    """``table`` counts every row as a negative."""
    columns = {"tp_labelled": table.tp, "fp_labelled": table.tp, "cases": table.fp}
    return replace(table, labelling=Labelling(0, columns | {"unknown": table.fp}, set_aside))


def estimated_table(cases: Cases, direction: str, ranked: Table | None = None) -> Table:
    """``ranked`` is the table of the same scores as negatives, which saves sorting them again."""
    design, labelled = cases.design, cases.design.labelled
    assert labelled is not None
    ranked = ranked or build_table(np.zeros(len(labelled), bool), cases.scores, design, direction)
    if cases.marks_only_positives or (design.stands_for is None and not labelled.any()):
        return without_labels(ranked, int(labelled.sum()))
    members, flagged = np.flatnonzero(design.drawn), ranked.fp
    members = members[np.argsort(cases.scores[members] * -ranked.sign)]
    rows, answered = ranked.row_at(cases.scores[members]), labelled[members]
    if design.stands_for is None:
        edges, each = blocks_of(flagged, rows)
        weights = each[np.searchsorted(edges, rows) - 1]
        every, unknown = (_by_block(flagged, edges, one) for one in (each, each == 0))
    else:
        weights, own_rows = design.stands_for[members], rows_of_cases(ranked, cases.scores)
        every, unknown = (
            np.bincount(own_rows, one, len(flagged)).cumsum()
            for one in (design.stands_for, design.stands_for == 0)
        )

    def running(values: Array) -> Array:
        return np.repeat(running_total(values), np.diff(rows, prepend=0, append=len(flagged)))

    positive, negative = cases.positive[members] & answered, ~cases.positive[members] & answered
    columns = {
        "tp_labelled": running(positive.astype(np.int32)),
        "fp_labelled": running(negative.astype(np.int32)),
        "cases": flagged,
        "unknown": unknown,
        "weights": every,
    }
    if not answered.all():
        columns["skipped"] = running(weights * ~answered)
    return replace(
        ranked,
        tp=running(weights * positive),
        fp=running(weights * negative),
        squares=(running(weights**2 * positive), running(weights**2 * negative)),
        labelling=Labelling(
            int(answered.sum()), columns, is_even=len(set(weights)) == 1 and not unknown[-1]
        ),
    )


def _by_block(flagged: Array, edges: Array, each: Array) -> Array:
    """The running total of a value that every row takes from its block."""
    if len(set(each)) == 1:
        return flagged * float(each[0]) if each[0] else np.broadcast_to(0.0, len(flagged))
    return running_total(np.repeat(each.astype(float), np.diff(edges)) * np.diff(flagged))


def column_of(table: Table, name: str) -> Array:
    """A column of a partly labelled table, as any table would have it."""
    if name in (columns := table.columns):
        return columns[name]
    if name in ("cases", "weights"):
        return table.flagged
    is_count = name.endswith(("_squares", "_labelled"))
    return columns[name[:2]] if is_count else np.zeros(len(table))
