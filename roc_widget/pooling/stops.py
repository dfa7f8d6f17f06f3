"""Choose the thresholds that a pooled table keeps, so that no step between two is one case."""

import operator
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from ..inputs.arrays import Array
from ..table.table import Table


class Crowd:
    """The cases behind the curves that share an axis, counted without their weights.

    With ``together``, a step counts the cases of them all. Otherwise it must hold enough of each
    curve's, or none.
    """

    def __init__(self, headcounts: Sequence[Table], together: bool) -> None:
        self._tables, self._together = headcounts, together
        self.sign = headcounts[0].sign

    def flagged(self, thresholds: Array) -> Array:
        """A row per threshold, with a column for each count that must be large enough."""
        return self._combined([table.row_at(thresholds) for table in self._tables])

    def _combined(self, rows: list[Array]) -> Array:
        pairs = zip(self._tables, rows, strict=True)
        each = np.column_stack([t.tp[at].astype(np.int64) + t.fp[at] for t, at in pairs])
        return each.sum(axis=1, keepdims=True) if self._together else each

    def is_someones(self, values: Array, least: int) -> Array:
        """Whether each value is a score that only a few cases have."""
        sharing = self.sharing(values)
        return np.asarray(((sharing > 0) & (sharing < least)).any(axis=1))

    def sharing(self, values: Array) -> Array:
        """How many cases have each value as their score."""
        before = []
        for table in self._tables:
            rows = table.row_at(values)
            with np.errstate(over="ignore"):
                is_score = table.scores[(rows - 1).clip(0)] == values.astype(table.scores.dtype)
            before.append(rows - (is_score & (rows > 0)))
        return self.flagged(values) - self._combined(before)


def choose_stops(crowd: Crowd, required: Array, wanted: Array, edges: Array, least: int) -> Array:
    """Keep all the required thresholds, and in turn each wanted one that leaves room around it.

    Last come the bins' ``edges`` that no case separates from a stop, so that bars end with the
    cases and are not spread over the empty bins beyond.
    """
    every = np.unique(np.append(required, wanted) * -crowd.sign) * -crowd.sign
    # Those with room to their nearest rivals are sure to be kept, and need no turn.
    has_room = np.diff(crowd.flagged(every), axis=0).min(axis=1) >= least
    sure = every[1:-1][has_room[1:] & has_room[:-1]]
    sure = sure[(required.min() < sure) & (sure < required.max())]
    required = np.unique(np.append(required, sure) * -crowd.sign) * -crowd.sign
    wanted = wanted[~np.isin(wanted, sure)]
    stops, counts = (required * -crowd.sign).tolist(), crowd.flagged(required).tolist()

    def is_enough(before: list[int], after: list[int]) -> bool:
        steps = map(operator.sub, after, before)
        return before != after and all(step >= least or step == 0 for step in steps)

    places, are_scores = (wanted * -crowd.sign).tolist(), crowd.sharing(wanted).sum(axis=1) > 0
    their_counts = crowd.flagged(wanted).tolist()
    for stop, flagged, is_score in zip(places, their_counts, are_scores, strict=True):
        place = bisect_left(stops, stop)
        is_new = 0 < place < len(stops) and stops[place] != stop
        if not (is_new and is_enough(counts[place - 1], flagged)):
            continue
        # A rating keeps its own stop, and so its bar, even where the next one flags the same.
        if is_enough(flagged, counts[place]) or (is_score and flagged == counts[place]):
            stops.insert(place, stop)
            counts.insert(place, flagged)
    known = set(map(tuple, counts))
    idle = [tuple(flagged) in known for flagged in crowd.flagged(edges).tolist()]
    return np.union1d(stops, edges[idle] * -crowd.sign) * -crowd.sign + 0.0
