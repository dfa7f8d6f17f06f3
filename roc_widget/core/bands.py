"""Confidence bands around the ROC curve."""

import math

import numpy as np

from .checks import as_share, check_choice
from .columns import Array
from .intervals import class_sizes, wilson, z_for
from .table import Table

BAND_KINDS = ("pointwise", "simultaneous")
_MOST_ROWS = 1000


def roc_band(table: Table, fpr: Array, kind: str, level: float) -> tuple[Array, Array]:
    """Return the lowest and highest plausible recall at each false positive rate.

    Each threshold's true (FPR, recall) lies in a region around the observed one. The band is
    the envelope of those regions.
    """
    check_choice("kind", kind, BAND_KINDS)
    rows = np.arange(len(table)) if len(table) <= _MOST_ROWS else table.spread_rows(_MOST_ROWS)
    x, y = table.fp[rows] / table.negatives, table.tp[rows] / table.positives
    regions = _wilson_ellipses if kind == "pointwise" else _kolmogorov_boxes
    (left, right), (bottom, top) = regions(x, y, *class_sizes(table), level)
    high = _highest_so_far(left, top, fpr)
    low = 1 - _highest_so_far(1 - right, 1 - bottom, 1 - fpr)
    return np.minimum(low, high), high


_Bounds = tuple[tuple[Array, Array], tuple[Array, Array]]


def _wilson_ellipses(
    x: Array, y: Array, positives: float, negatives: float, level: float
) -> _Bounds:
    """Points where the two classes' score statistics add up to the one-degree critical value."""
    angles = np.linspace(0, math.pi / 2, 13)[:, None]
    z = z_for(level)
    return wilson(x, negatives, z * np.cos(angles)), wilson(y, positives, z * np.sin(angles))


def _kolmogorov_boxes(
    x: Array, y: Array, positives: float, negatives: float, level: float
) -> _Bounds:
    """Dvoretzky-Kiefer-Wolfowitz bounds on each class, which hold at all thresholds at once."""
    miss = 1 - math.sqrt(as_share("level", level))
    dx, dy = (math.sqrt(math.log(2 / miss) / (2 * size)) for size in (negatives, positives))
    return (x - dx, x + dx), (y - dy, y + dy)


def _highest_so_far(x: Array, y: Array, at: Array) -> Array:
    """The rising outline of points; between two it takes the higher, so it never undercuts."""
    order = np.argsort(x, axis=None)
    xs, highest = x.ravel()[order], np.maximum.accumulate(y.ravel()[order])
    reached = np.minimum(np.searchsorted(xs, at, side="right"), len(xs) - 1)
    return np.clip(highest[reached], 0, 1)
