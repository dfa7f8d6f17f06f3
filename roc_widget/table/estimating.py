"""The table of rows of which only some have a label.

A labelled row counts as itself, and any other at the rate of its block. So the table keeps every
score, and the number flagged is exact. This is sound where having a label depends on this score
alone. docs/few-labels.md has the method and its limits.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..inputs.arrays import Array
from ..inputs.cases import Cases
from .blocks import block_edges, known_stretches
from .counting import build_table, running_total
from .table import Labelling, Table

#: Estimates are rounded to this, so that ``tp + fp`` is a whole number to the last bit.
_GRAIN = 2.0**-16


def without_labels(table: Table, set_aside: int = 0) -> Table:
    """``table`` counts every row as a negative."""
    columns = {"tp_labelled": table.tp, "fp_labelled": table.tp, "fp_unknown": table.fp}
    return replace(table, labelling=Labelling(0, columns, set_aside))


def estimated_table(cases: Cases, direction: str, ranked: Table | None = None) -> Table:
    """``ranked`` is any table of the same scores, which saves sorting them again."""
    design, labelled = cases.design, cases.design.labelled
    assert labelled is not None
    ranked = ranked or build_table(np.zeros(len(labelled), bool), cases.scores, design, direction)
    if cases.marks_only_positives or not labelled.any():
        return without_labels(ranked, int(labelled.sum()))
    flagged = ranked.fp if not ranked.positives else (ranked.tp + ranked.fp).astype(np.int64)
    members = np.flatnonzero(labelled if design.skipped is None else labelled | design.skipped)
    members = members[np.argsort(cases.scores[members] * -ranked.sign)]
    rows, positive, answered = (
        ranked.row_at(cases.scores[members]),
        cases.positive[members],
        labelled[members],
    )
    edges = _edges(flagged, rows)
    blocks = np.searchsorted(edges, rows) - 1

    def in_blocks(weights: Array | None) -> Array:
        return np.bincount(blocks, weights, len(edges) - 1)

    def running(each: Array | None, own: Array) -> Array:
        """Every row adds its block's ``each``, but one that was looked at adds its ``own``."""
        if each is None:
            return np.repeat(running_total(own), np.diff(rows, prepend=0, append=len(flagged)))
        steps = np.repeat(each, np.diff(edges))
        if len(steps) < ranked.cases:
            steps *= np.diff(flagged)
        np.add.at(steps, rows - 1, own - each[blocks])
        return running_total(steps)

    drawn, answers = in_blocks(None), in_blocks(answered)
    is_known = drawn > 0
    rates = np.where(answers > 0, in_blocks(positive) / np.maximum(answers, 1), is_known / 2)
    rates = np.round(rates / _GRAIN) * _GRAIN
    weights = np.where(is_known, np.diff(flagged[edges]) / np.maximum(answers, 1), 1)
    own = np.where(answered, positive, rates[blocks])
    tp = running(rates, own)
    squares = (
        running(rates * weights, own * weights[blocks]),
        running((1 - rates) * weights, (1 - own) * weights[blocks]),
    )
    columns = {
        "tp_labelled": running(None, positive),
        "fp_labelled": running(None, answered & ~positive),
        "fp_unknown": np.broadcast_to(0.0, len(flagged))
        if is_known.all()
        else running(1.0 - is_known, np.zeros(len(rows))),
    }
    if not answered.all():
        unanswered = (drawn - answers) / np.maximum(drawn, 1)
        for name, share in (("tp_skipped", rates), ("fp_skipped", 1 - rates)):
            columns[name] = running(share * unanswered, share[blocks] * ~answered)
    labelling = Labelling(int(answered.sum()), columns)
    return replace(ranked, tp=tp, fp=flagged - tp, squares=squares, labelling=labelling)


def _edges(flagged: Array, rows: Array) -> Array:
    """The table's rows at which blocks end. A block with no labels is an unknown stretch."""
    # The labels within a tie are spread evenly over it, so the order of the rows never matters.
    first, last = np.searchsorted(rows, rows), np.searchsorted(rows, rows, side="right")
    within = (np.arange(len(rows)) - first + 0.5) / (last - first)
    places = flagged[rows - 1] + within * (flagged[rows] - flagged[rows - 1])
    edges = [np.array([0, len(flagged) - 1])]
    for start, end, own in known_stretches(places, int(flagged[-1])):
        cuts = np.unique(_nearest_rows(flagged, block_edges(start, end, own)))
        low, high = rows[np.searchsorted(places, own[[0, -1]])]
        inner = cuts[(cuts >= low) & (cuts < high)]
        # Moving a cut to the end of a tie may leave a block with no labels, which joins the next.
        inner = inner[np.diff(np.searchsorted(rows, inner, side="right"), prepend=-1) > 0]
        edges += [inner, np.array([min(cuts[0], low - 1), max(cuts[-1], high)])]
    return np.unique(np.concatenate(edges))


def _nearest_rows(flagged: Array, places: Array) -> Array:
    after = np.searchsorted(flagged, np.ceil(places).astype(flagged.dtype)).clip(
        1, len(flagged) - 1
    )
    return after - (places - flagged[after - 1] < flagged[after] - places)


def column_of(table: Table, name: str) -> Array:
    """A column of a partly labelled table, as any table would have it."""
    if name in (columns := table.columns):
        return columns[name]
    is_count = name.endswith(("_squares", "_labelled"))
    return columns[name[:2]] if is_count else np.zeros(len(table))


def summed(tables: Sequence[Table]) -> Table:
    """Groups may be labelled at different rates, so each is estimated by itself and then added."""
    first = tables[0]
    ascending = np.unique(np.concatenate([table.ascending for table in tables]))
    frame = replace(first, ascending=ascending, cases=sum(table.cases for table in tables))
    rows = np.concatenate([frame.row_at(table.scores) for table in tables])
    columns = {
        name: np.bincount(
            rows, np.concatenate([np.diff(column_of(t, name)) for t in tables])
        ).cumsum()
        for name in {name for table in tables for name in table.columns}
    }
    count = sum(table.labelling.count if table.labelling else table.cases for table in tables)
    squares = (
        (columns.pop("tp_squares"), columns.pop("fp_squares")) if "tp_squares" in columns else None
    )
    tp, fp = columns.pop("tp"), columns.pop("fp")
    if count and squares is None:
        squares = tp, fp
    set_aside = sum(table.labelling.set_aside for table in tables if table.labelling)
    labelling = Labelling(count, dict(sorted(columns.items())), set_aside)
    return replace(frame, tp=tp, fp=fp, squares=squares, labelling=labelling)
