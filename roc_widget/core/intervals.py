"""Confidence intervals for proportions and for the AUC."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np

from .checks import as_share
from .table import Table

UNDEFINED = (math.nan, math.nan)
#: Below this many cases in a class, DeLong's interval is only a rough guide.
FEW_CASES = 30


def z_for(level: float) -> float:
    return NormalDist().inv_cdf(0.5 + as_share("level", level) / 2)


def effective_size(total: float, squares: float) -> float:
    """Kish's effective sample size, which is the number of rows when weights are equal."""
    return max(total * total / squares, 1.0) if squares > 0 else float(total > 0)


def class_sizes(table: Table) -> tuple[float, float]:
    """The effective numbers of positives and of negatives."""
    squares = table.squared_weights(-1)
    return (
        effective_size(table.positives, float(squares.tp)),
        effective_size(table.negatives, float(squares.fp)),
    )


def wilson(share: Any, size: float, z: Any) -> tuple[Any, Any]:
    """Wilson's score interval for a proportion."""
    spread = z * z / size
    centre = (share + spread / 2) / (1 + spread)
    half = z * np.sqrt(share * (1 - share) / size + spread / (4 * size)) / (1 + spread)
    return np.where(share == 0, 0.0, centre - half), np.where(share == 1, 1.0, centre + half)


def delong_term(weighted_squares: float, total: float, size: float) -> float:
    """One class's share of DeLong's variance, from its sum of (weight x deviation) squared."""
    return weighted_squares / (total * total) * size / (size - 1) if size > 1 + 1e-9 else math.nan


def auc_variance(table: Table, auc: float) -> float:
    """DeLong's variance in one pass: cases with equal scores have equal placements."""
    positives, negatives = table.positives, table.negatives
    if not positives or not negatives:
        return math.nan
    tp_squares, fp_squares = table.squares or (table.tp, table.fp)
    of_positives = of_negatives = 0.0
    for rows, tp, fp in table.steps():
        beaten = 1 - (fp[1:] + fp[:-1]) / (2 * negatives)
        beating = (tp[1:] + tp[:-1]) / (2 * positives)
        of_positives += float((np.diff(tp_squares[rows]) * (beaten - auc) ** 2).sum())
        of_negatives += float((np.diff(fp_squares[rows]) * (beating - auc) ** 2).sum())
    sizes = class_sizes(table)
    return delong_term(of_positives, positives, sizes[0]) + delong_term(
        of_negatives, negatives, sizes[1]
    )


def is_degenerate(variance: float) -> bool:
    """A variance of zero, up to rounding, would claim certainty that no sample gives."""
    return not variance > 1e-26


def auc_interval(auc: float, variance: float, level: float) -> tuple[float, float]:
    z = z_for(level)
    if is_degenerate(variance):
        return UNDEFINED
    half = z * math.sqrt(variance)
    return max(auc - half, 0.0), min(auc + half, 1.0)
