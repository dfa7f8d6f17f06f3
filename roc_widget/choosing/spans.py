"""Sets of the table's rows, as ranges."""

import numpy as np

from ..inputs.arrays import Array

#: Ranges of rows, each from its first to its last.
Spans = list[tuple[int, int]]


def overlap(a: Spans, b: Spans) -> Spans:
    """The rows in both, with neighbouring spans joined."""
    joined: Spans = []
    for first, last in sorted((max(p, r), min(q, s)) for p, q in a for r, s in b):
        if first <= last:
            is_next = joined and joined[-1][1] + 1 == first
            joined.append((joined.pop()[0] if is_next else first, last))
    return joined


def as_mask(spans: Spans, rows: Array) -> Array:
    mask = np.zeros(len(rows), dtype=bool)
    for first, last in spans:
        mask |= (rows >= first) & (rows <= last)
    return mask


def as_spans(mask: Array) -> Spans:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return list(zip(edges[::2], edges[1::2] - 1, strict=True))
