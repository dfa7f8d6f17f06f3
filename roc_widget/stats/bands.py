"""Confidence bands around the ROC curve."""

import math

import numpy as np

from ..inputs.arrays import Array
from ..inputs.checks import as_share, check_choice
from ..table.table import Table
from .intervals import UNDEFINED
from .proportions import Proportion, z_for
from .rates import class_sizes, rates_at, sampling_of

BAND_KINDS = ("pointwise", "simultaneous")
#: The false positive rates at which a band is given, closer together where the curve is steep.
RATES = np.unique(np.concatenate([np.arange(101) / 100, np.arange(1, 25) / 500]))
#: A band is read at about a hundred rates, so more rows than this would not change it.
_MOST_ROWS = 1000
#: Each rate within one class, and the share of that class flagged that it follows from.
_RATES = {"recall": "recall", "fnr": "recall", "fpr": "fpr", "specificity": "fpr"}
_ANGLES = np.arange(48)[:, None] * math.pi / 24


def roc_band(table: Table, kind: str, level: float) -> tuple[Array, Array]:
    """Return the lowest and highest plausible recall at each of ``RATES``.

    Each threshold's true (FPR, recall) lies in a region around the observed one. The band is
    the envelope of those regions.
    """
    check_choice("kind", kind, BAND_KINDS)
    if table.has_unknown:
        return RATES * np.nan, RATES * np.nan
    rows = np.arange(len(table)) if len(table) <= _MOST_ROWS else table.spread_rows(_MOST_ROWS)
    regions = _ellipses if kind == "pointwise" else _kolmogorov_boxes
    return _envelope(*regions(table, rows, level), RATES)


def rate_at_other(
    table: Table, metric: str, held: str, value: float, level: float
) -> tuple[float, float]:
    """One class's rate where the other's is held fixed."""
    if not is_rate_at_other(metric, held):
        raise ValueError(
            f"There is no interval for {metric} at a fixed {held}, only for recall at a fixed "
            "specificity and the reverse. At a fixed threshold, use .at(threshold).interval."
        )
    if not table.has_both_classes:
        return UNDEFINED
    flagged = value if held == _RATES[held] else 1 - value
    low, high = _flagged_at_other(table, _RATES[held], flagged, level)
    return (low, high) if metric == _RATES[metric] else (1 - high, 1 - low)


def is_rate_at_other(metric: str, held: str) -> bool:
    return {_RATES.get(metric), _RATES.get(held)} == {"recall", "fpr"}


def _flagged_at_other(table: Table, held: str, value: float, level: float) -> tuple[float, float]:
    rows = np.arange(len(table))
    if len(table) > _MOST_ROWS:
        side = int(held == "fpr")
        column, reach = (table.tp, table.fp)[side], np.linspace(-3, 3, _MOST_ROWS) * z_for(level)
        near = Proportion(value, class_sizes(table, level)[side]).limit(reach) * column[-1]
        starts = table.first_row_reaching(column, near)
        rows = np.unique(np.concatenate([table.spread_rows(100), starts, (starts - 1).clip(0)]))
    fpr, recall = _ellipses(table, rows, level)
    if held == "fpr":
        low, high = _envelope(fpr, recall, np.array(value))
        return float(low), float(high)
    # Turned about the falling diagonal, the curve is that of specificity against misses.
    low, high = _envelope(1 - recall[:, ::-1], 1 - fpr[:, ::-1], np.array(1 - value))
    return float(1 - high), float(1 - low)


def _ellipses(table: Table, rows: Array, level: float) -> tuple[Array, Array]:
    """The curve, moved in each direction as far as is just plausible: a line per direction."""
    rates = rates_at(table.totals(rows), table.overall, sampling_of(table).by_class, level)
    z, shared = z_for(level), rates.correlations[:, 0, 1]
    across = np.cos(_ANGLES)
    up = shared * across + np.sqrt(1 - shared**2) * np.sin(_ANGLES)
    return rates.proportion(1).limit(z * across), rates.proportion(0).limit(z * up)


def _kolmogorov_boxes(table: Table, rows: Array, level: float) -> tuple[Array, Array]:
    """Dvoretzky-Kiefer-Wolfowitz bounds on each class, which hold at all thresholds at once.

    Among n cases, a rate is anywhere off by more than √(ln(2 / α) / 2n) with a chance of at most α.
    """
    miss = 1 - math.sqrt(as_share("level", level))
    dy, dx = (math.sqrt(math.log(2 / miss) / (2 * size)) for size in class_sizes(table, level))
    outward = np.array([[1], [-1]])
    return (
        table.fp[rows] / table.negatives - outward * dx,
        table.tp[rows] / table.positives + outward * dy,
    )


def _envelope(xs: Array, ys: Array, at: Array) -> tuple[Array, Array]:
    """The lowest and highest of several rising lines, at each place.

    Across tied scores the highest follows the straight line, and the lowest stays with the last
    threshold, so that both the drawn curve and what a threshold can reach are inside.
    """
    lows, highs = [], []
    for x, y in zip(xs, ys, strict=True):
        x = np.maximum.accumulate(x)
        highs.append(np.interp(at, x, y, left=0))
        lows.append(np.append(0, y)[np.searchsorted(x, at, side="left")])
    return np.min(lows, axis=0).clip(0, 1), np.max(highs, axis=0).clip(0, 1)
