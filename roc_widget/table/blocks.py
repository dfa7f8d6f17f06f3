"""Cut the ranked rows into blocks, within which the labelled rows stand for the others.

All places here are ranks: 0 is just before the most suspicious row, and a row fills one unit.
"""

from itertools import pairwise
from typing import Any

import numpy as np
import scipy

from ..inputs.arrays import Array
from .counting import running_total

#: These constants are set by simulation (``benchmarks/few_labels.py``). With fewer labels in a
#: block its weight is noisy, and with more it follows a falling density too slowly.
LABELS_IN_A_BLOCK = 8
#: How often labels at random are taken for uneven ones, which only widens the intervals a little.
_RISK_OF_UNEVEN = 0.02
#: A gap between labels is unknown if it is this many times the usual gap on each side of it.
_LONG_GAP = 14
_LONG_GAP_AT_AN_END = 12
#: The labels beside an unknown stretch speak for this many of their usual gaps into it.
_REACH = 5
#: The gain in log-likelihood that marks a change in how densely rows are labelled.
_CHANGE = 8
#: The most that the log-odds of the rank may change within a block.
_MOST_DEPTH = 0.5


def is_even(places: Array, length: int) -> bool:
    """Whether the labels could have been drawn at random from all the rows."""
    if not len(places):
        return True
    gaps = np.diff(np.concatenate([[-0.5], places, [length + 0.5]]))
    # Kolmogorov's test sees a gentle slope, and the search for changes a narrow band.
    apart = np.abs(places / length - (np.arange(len(places)) + 0.5) / len(places)).max()
    # Rows that are drawn without putting back lie more evenly, the more of them are drawn.
    spread = np.sqrt(max(1 - len(places) / length, 1e-9) / len(places))
    return bool(scipy.special.kolmogorov(apart / spread) > _RISK_OF_UNEVEN) and not _changes(gaps)


def known_stretches(places: Array, length: int) -> list[tuple[float, float, Array]]:
    """The start, the end and the labels' places of each stretch that its labels can speak for."""
    edges = np.concatenate([[-0.5], places, [length + 0.5]])
    gaps, nth = np.diff(edges), np.arange(len(places) + 1)
    first = np.maximum(nth - LABELS_IN_A_BLOCK, 0)
    last = np.minimum(nth + LABELS_IN_A_BLOCK, len(places))
    before = (edges[nth] - edges[first]) / np.maximum(nth - first, 1)
    after = (edges[last + 1] - edges[nth + 1]) / np.maximum(last - nth, 1)
    is_end = (nth == 0) | (nth == len(places))
    is_long = gaps > np.where(is_end, _LONG_GAP_AT_AN_END, _LONG_GAP) * np.maximum(before, after)
    # A gap among a hundred times as many rows above it could move no figure by much.
    unknown = np.flatnonzero(is_long & (gaps > edges[:-1] / 100))
    starts: Any = [(0.0, 0), *((edges[n + 1] - _reach(after[n]), n) for n in unknown)]
    ends: Any = [*((edges[n] + _reach(before[n]), n) for n in unknown), (length, len(places))]
    return [(a, b, places[m:n]) for (a, m), (b, n) in zip(starts, ends, strict=True) if n > m]


def _reach(usual_gap: float) -> float:
    return 0.5 + _REACH * max(usual_gap - 1, 0)


def block_edges(start: float, end: float, places: Array) -> Array:
    """A block reaches halfway to the next labels, and never spans a change of density."""
    gaps = np.diff(np.concatenate([[start - 0.5], places, [end + 0.5]]))
    splits = [0, *_changes(gaps), len(gaps)]
    usual = [gaps[a:b].mean() for a, b in pairwise(splits)]
    firsts, edges, depths = [0], [start, end], _depths(start, end, places)
    for split, (left, right) in zip(splits[1:-1], pairwise(usual), strict=True):
        # The label at a change belongs to the dense side, and the gap beside it to the sparse one.
        firsts.append(split if left < right else split - 1)
        edges.append(places[split - 1] + (left / 2 if left < right else -right / 2))
    for first, last in pairwise([*firsts, len(places)]):
        blocks = max(round((last - first) / LABELS_IN_A_BLOCK), 1)
        bounds = first + np.arange(blocks + 1) * (last - first) // blocks
        cuts = np.append(bounds[1:-1], _within_deep_blocks(bounds, depths))
        edges.extend((places[cuts - 1] + places[cuts]) / 2)
    return np.clip(edges, start, end)


def _depths(start: float, end: float, places: Array) -> Array:
    """The log-odds of each label's rank, flattened near each end by how dense labels are there."""
    near = min(4, len(places))
    top, bottom = 24 / near * (places[near - 1] - start), 24 / near * (end - places[-near])
    return np.asarray(np.log((places - start + max(top, 1)) / (end - places + max(bottom, 1))))


def _within_deep_blocks(bounds: Array, depths: Array) -> Array:
    """Where labels thin out fast, a block's first ones would speak for far too many rows."""
    firsts, sizes = bounds[:-1], np.diff(bounds)
    firsts, sizes = firsts[sizes > 1], sizes[sizes > 1]
    parts = np.minimum(np.ceil((depths[firsts + sizes - 1] - depths[firsts]) / _MOST_DEPTH), sizes)
    deep = zip(firsts[parts > 1], sizes[parts > 1], parts[parts > 1].astype(int), strict=True)
    cuts = [first + nth * size // count for first, size, count in deep for nth in range(1, count)]
    return np.array(cuts, dtype=int)


def _changes(gaps: Array) -> list[int]:
    """Split the gaps in two wherever they fit two exponential laws far better than one."""
    totals, found, pending = running_total(gaps), [], [(0, len(gaps))]
    while pending:
        first, last = pending.pop()
        if last - first < 2:
            continue
        # Thousands of places are plenty for a first look, and the best is then looked at closely.
        step = (last - first) // 2000 + 1
        split, _ = _best_split(totals, first, last, np.arange(first + 1, last, step))
        near = np.arange(max(split - step, first + 1), min(split + step + 1, last))
        split, gain = _best_split(totals, first, last, near)
        if gain > _CHANGE:
            found.append(split)
            pending += [(first, split), (split, last)]
    return sorted(found)


def _best_split(totals: Array, first: int, last: int, splits: Array) -> tuple[int, float]:
    def likelihood(a: Array | int, b: Array | int) -> Array:
        return np.asarray((b - a) * np.log((b - a) / (totals[b] - totals[a])))

    gains = likelihood(first, splits) + likelihood(splits, last) - likelihood(first, last)
    return int(splits[gains.argmax()]), float(gains.max())
