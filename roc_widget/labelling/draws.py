"""Which earlier answers are still a sample of these rows, and which rows they cannot speak for."""

import base64
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..inputs.arrays import Array
from ..inputs.cases import Cases
from ..table.label_weights import row_weights, weights_in_parts

#: A draw keeps a key for each of its rows, out of this many times as many keys. So about one new
#: row in so many is taken for an old one.
_KEYS_FOR_A_ROW = 256


def packed(hashes: Array) -> str:
    """The steps between the rows' sorted keys, as 32-bit numbers, compressed and in base 64."""
    steps = np.diff(np.sort(hashes % (_KEYS_FOR_A_ROW * len(hashes))), prepend=0)
    return base64.b64encode(zlib.compress(steps.astype("<u4").tobytes(), 1)).decode("ascii")


class Members(NamedTuple):
    #: Whether each of the present rows was there to be drawn.
    were_there: Array
    #: How many rows there were then.
    size: int

    @classmethod
    def read(cls, text: str, hashes: Array) -> "Members":
        keys = np.frombuffer(zlib.decompress(base64.b64decode(text)), "<u4").cumsum()
        return cls(np.isin(hashes % (_KEYS_FOR_A_ROW * len(keys)), keys), len(keys))


def ranks_among(places: Array, members: Array) -> Array:
    """How many of the members outrank each row. ``places`` are the rows' places in the table."""
    counts = np.bincount(places[members], minlength=places.max() + 1)
    return (counts.cumsum() - counts)[places]


def has_same_order(then: Array, now: Array, removed: int) -> bool:
    """Whether a draw's answered rows rank as they did, but for rounding and for removed rows.

    It is all or none: the rows on which two models happen to agree are no sample of either.
    """
    order = np.lexsort((-now, then))
    then, now = then[order], now[order]
    # Noise in the last digit swaps neighbours, and rounding ties them.
    noise, tied = 2 + then / 100, 20 + then / 10
    is_in_order = now >= np.maximum.accumulate(now) - noise
    return bool((is_in_order & (now <= then + noise) & (now >= then - tied - removed)).all())


class Arrivals(NamedTuple):
    """Rows that were added after some draws, and have not had their share of draws yet."""

    rows: Array
    #: Each one's chance of being drawn, had it been there, and how many are still to be drawn.
    chances: Array
    owed: int


def arrivals(
    cases: Cases, direction: str, draws: Sequence[tuple[Array, Array]], answered: Array
) -> list[Arrivals]:
    """``draws`` has, in order, each draw's members and the rows that it got answers for."""
    found, everyone = [], np.ones(len(answered), bool)
    before, drawn = draws[0]
    for members, own in [*draws[1:], (everyone, everyone)]:
        if (rows := np.flatnonzero(members & ~before)).size:
            scores = cases.scores
            weights = row_weights(scores[before], drawn[before], direction, at=scores[rows])
            chances = np.divide(1, weights, np.zeros(len(rows)), where=weights > 0)
            if (owed := round(chances.sum()) - int(answered[rows].sum())) > 0:
                found.append(Arrivals(rows, chances, owed))
        before, drawn = before | members, drawn | own
    return found


def weights_across(
    cases: Cases, direction: str, members: Sequence[Array], waiting: Sequence[Arrivals]
) -> Array | None:
    """What a label stands for at each row. None if all the rows were always there."""
    if all(one.all() for one in members):
        return None
    kinds = np.zeros(len(cases.scores), np.intp)
    for one in members:
        kinds = pd.factorize(2 * kinds + one)[0]
    for late in waiting:
        kinds[late.rows] = -1
    parts = [np.flatnonzero(kinds == kind) for kind in np.unique(kinds[kinds >= 0])]
    # Among rows that still wait for their share, a label speaks for its own row alone.
    return np.where(kinds < 0, cases.design.drawn, weights_in_parts(cases, parts, direction))
