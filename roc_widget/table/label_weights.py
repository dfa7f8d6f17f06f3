"""How many rows each labelled row stands for. A weight of 0 marks rows that no label speaks for.

This is sound where having a label depends on this score alone, and on the group or period.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from ..inputs.arrays import Array
from ..inputs.cases import Cases, Design
from .blocks import block_edges, is_even, known_stretches
from .counting import build_table
from .table import Table

#: The chance that any of a family's parts is wrongly taken to be labelled at a rate of its own.
_RISK_OF_ODD_PARTS = 0.01


class Blocks(NamedTuple):
    #: The table's rows at which the blocks end, after a 0.
    edges: Array
    weights: Array


def ranked_table(scores: Array, direction: str) -> Table:
    """It counts every row as a negative."""
    return build_table(np.zeros(len(scores), bool), scores, Design(), direction)


def blocks_of(flagged: Array, rows: Array) -> Blocks:
    """``rows`` are the table's rows of the cases that were looked at, in order."""
    # The labels within a tie are spread evenly over it, so the order of the rows never matters.
    first, last = np.searchsorted(rows, rows), np.searchsorted(rows, rows, side="right")
    within = (np.arange(len(rows)) - first + 0.5) / (last - first)
    places = flagged[rows - 1] + within * (flagged[rows] - flagged[rows - 1])
    edges = np.array([0, len(flagged) - 1])
    if not is_even(places, int(flagged[-1])):
        edges = np.unique(np.concatenate([edges, *_cuts(flagged, rows, places)]))
    drawn = np.diff(np.searchsorted(rows, edges, side="right"))
    return Blocks(edges, np.where(drawn > 0, np.diff(flagged[edges]) / np.maximum(drawn, 1), 0))


def _cuts(flagged: Array, rows: Array, places: Array) -> list[Array]:
    edges = []
    for start, end, own in known_stretches(places, int(flagged[-1])):
        cuts = np.unique(_nearest_rows(flagged, block_edges(start, end, own)))
        low, high = rows[np.searchsorted(places, own[[0, -1]])]
        inner = cuts[(cuts >= low) & (cuts < high)]
        # Moving a cut to the end of a tie may leave a block with no labels, which joins the next.
        inner = inner[np.diff(np.searchsorted(rows, inner, side="right"), prepend=-1) > 0]
        edges += [inner, np.array([min(cuts[0], low - 1), max(cuts[-1], high)])]
    return edges


def _nearest_rows(flagged: Array, places: Array) -> Array:
    after = np.searchsorted(flagged, np.ceil(places).astype(flagged.dtype))
    after = after.clip(1, len(flagged) - 1)
    return after - (places - flagged[after - 1] < flagged[after] - places)


def row_weights(scores: Array, drawn: Array, direction: str, at: Array | None = None) -> Array:
    """Each row's weight, whether or not it has a label, or else the weight ``at`` other scores."""
    ranked = ranked_table(scores, direction)
    edges, weights = blocks_of(ranked.fp, np.sort(ranked.row_at(scores[drawn])))
    ends = ranked.scores[edges[1:] - 1] * -ranked.sign
    return weights[np.searchsorted(ends[:-1], (scores if at is None else at) * -ranked.sign)]


def weights_in_parts(cases: Cases, parts: Sequence[Array], direction: str) -> Array:
    """A part's few labels say little of their density, so the parts are weighed together.

    One that has no labels, or was labelled at another rate, beyond chance, is weighed by itself.
    """
    scores, drawn = cases.scores, cases.design.drawn
    weights, alike = np.zeros(len(scores)), list(parts)

    def weigh(rows: Array) -> None:
        weights[rows] = row_weights(scores[rows], drawn[rows], direction)

    weigh(np.concatenate(alike))
    # Parts with no labels go first, since they make all the others look odd.
    for must_be_empty in (True, False):
        is_odd = [
            not (must_be_empty and drawn[rows].any())
            and _chance_of_count(weights[rows], drawn[rows]) < _RISK_OF_ODD_PARTS / len(parts)
            for rows in alike
        ]
        for rows in (rows for rows, odd in zip(alike, is_odd, strict=True) if odd):
            weigh(rows)
        alike = [rows for rows, odd in zip(alike, is_odd, strict=True) if not odd]
        if any(is_odd) and alike:
            weigh(np.concatenate(alike))
    return weights


def _chance_of_count(weights: Array, drawn: Array) -> float:
    """A two-sided binomial test of a part's number of labels, at the rate that its weights give."""
    if not len(known := weights[weights > 0]):
        return 1.0
    count, rate = int(drawn.sum()), min(float((1 / known).mean()), 1)
    at_most = scipy.special.bdtr(count, len(known), rate)
    at_least = scipy.special.bdtrc(count - 1, len(known), rate)
    return float(2 * min(at_most, at_least))
