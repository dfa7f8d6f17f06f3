"""DeLong's paired test of two AUCs."""

import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .checks import suggests_keywords
from .columns import Array
from .counting import rows_of_cases
from .curve import Curve
from .families import model_curves
from .hints import Hint, about_auc
from .intervals import UNDEFINED, class_sizes, delong_term, is_degenerate, z_for


@dataclass(frozen=True)
class DeLongTest:
    """The first AUC minus the second, with its interval and two-sided p-value.

    Where the difference has no variance, ``interval``, ``z`` and ``p_value`` are NaN.

    Examples
    --------
    >>> import roc_widget as rw
    >>> rw.delong_test([0, 0, 1, 1], [1, 2, 3, 4], [1, 3, 2, 4]).difference
    0.25
    """

    auc_a: float
    auc_b: float
    difference: float
    interval: tuple[float, float]
    z: float
    p_value: float


@suggests_keywords
def delong_test(
    y_true: Any,
    score_a: Any,
    score_b: Any,
    *,
    pos_label: Any = None,
    sample_weight: Any = None,
    direction: str | tuple[str, str] | Mapping[str, str] = "higher",
    missing: str = "raise",
    data: Any = None,
    level: float = 0.95,
) -> DeLongTest:
    """Test whether two scores on the same rows have the same AUC (DeLong et al., 1988).

    Parameters
    ----------
    y_true, score_a, score_b : array-like or str
    direction : str, (str, str) or dict
        "higher" or "lower": for both scores, for each, or by column name.
    level : float
        The confidence level of the interval.
    pos_label, sample_weight, missing, data
        As for :class:`Curve`. A row that lacks either score is dropped from both.

    Examples
    --------
    >>> import roc_widget as rw
    >>> data = rw.datasets.breast_cancer()
    >>> test = rw.delong_test("diagnosis", "forest", "score", data=data, pos_label="malignant")
    >>> test.difference > 0 and test.p_value < 0.001
    True
    """
    if isinstance(direction, Mapping):
        scores = {"score_a": score_a, "score_b": score_b}
        sides = {name: side for side, name in scores.items() if isinstance(name, str)}
        direction = {sides.get(name, name): way for name, way in direction.items()}
    curves = model_curves(
        y_true,
        {"score_a": score_a, "score_b": score_b},
        pos_label=pos_label,
        sample_weight=sample_weight,
        direction=direction,
        missing=missing,
        data=data,
    )
    for name, curve in curves.items():
        if hint := about_auc(curve._auc, curve._table, curve._classes):
            warnings.warn(f"{name}: {hint}", Hint, stacklevel=3)
    return paired_tests(list(curves.values()), level)[0, 1]


def paired_tests(curves: list[Curve], level: float = 0.95) -> dict[tuple[int, int], DeLongTest]:
    """Test every ordered pair of curves that share their rows."""
    critical, first = z_for(level), curves[0]
    deviations = np.stack([_deviations(curve) for curve in curves])
    totals = first._table.positives, first._table.negatives
    sides = [
        np.compress(first._cases.positive == side, deviations, axis=1) for side in (True, False)
    ]
    classes = list(zip(sides, totals, class_sizes(first._table), strict=True))
    tests = {}
    for a, b in zip(*np.triu_indices(len(curves), 1), strict=True):
        variance = sum(
            delong_term(float(np.square(side[a] - side[b]).sum()), total, size)
            for side, total, size in classes
        )
        tests[int(a), int(b)] = _result(curves[a]._auc, curves[b]._auc, variance, critical)
        tests[int(b), int(a)] = _result(curves[b]._auc, curves[a]._auc, variance, critical)
    return tests


def _result(auc_a: float, auc_b: float, variance: float, critical: float) -> DeLongTest:
    difference = auc_a - auc_b
    if is_degenerate(variance):
        return DeLongTest(auc_a, auc_b, difference, UNDEFINED, math.nan, math.nan)
    error = math.sqrt(variance)
    interval = difference - critical * error, difference + critical * error
    z = difference / error
    return DeLongTest(auc_a, auc_b, difference, interval, z, math.erfc(abs(z) / math.sqrt(2)))


def _deviations(curve: Curve) -> Array:
    """Each case's share of the other class ranked rightly against it, less the AUC, weighted."""
    table, cases = curve._table, curve._cases
    rows = rows_of_cases(table, cases.scores)
    before, after = table.counts(rows - 1), table.counts(rows)
    placements = np.where(
        cases.positive,
        (before.tn + after.tn) / (2 * table.negatives),
        (before.tp + after.tp) / (2 * table.positives),
    )
    return (placements - curve._auc) * (1 if cases.weights is None else cases.weights)
