"""Refuse a detector's misses that were given a score below all others. A search would flag them."""

from dataclasses import replace

from ..inputs.detections import MISSED_REMEDY
from ..stats.areas import roc_area
from ..table.table import Table

_FEWEST = 10
#: The most chance that so many rows would all be positive, were they like the other rows.
_BY_CHANCE = 1e-4


def check_no_scored_misses(table: Table) -> None:
    if len(table) < 4 or table.squares or table.fp[-1] != table.fp[-2]:
        return
    last, tp, fp = int(table.tp[-1] - table.tp[-2]), int(table.tp[-2]), int(table.fp[-2])
    if last < _FEWEST or not (tp and fp) or (tp / (tp + fp)) ** last > _BY_CHANCE:
        return
    others = replace(table, tp=table.tp[:-1], fp=table.fp[:-1], detector=None, missed=0)
    if roc_area(others) > 0.5:
        raise ValueError(
            f"{last:,} positives, and no negative, share the least suspicious score, "
            f"{table.scores[-1]:g}. A threshold would count them as found. {MISSED_REMEDY}"
        )
