"""DeLong's test of two AUCs, from the same rows or from different ones."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import scipy

from ..inputs.arrays import Array
from ..inputs.checks import check_choice, give_hint, suggests_keywords
from ..stats import auc_intervals
from ..stats.auc_intervals import Variance
from ..stats.intervals import UNDEFINED
from ..stats.rates import sampling_of
from .curve import Curve
from .families import model_curves
from .hints import about_auc, about_scores
from .record import Record


@dataclass(frozen=True, repr=False)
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
    #: What to call the first and the second score.
    names: tuple[str, str]
    #: Whether the test allows for the curves sharing rows or clusters.
    paired: bool

    def __repr__(self) -> str:
        (a, b), (low, high) = self.names, self.interval
        return (
            f"DeLongTest(AUC of {a} minus AUC of {b}: {self.auc_a:.4f} - {self.auc_b:.4f} = "
            f"{self.difference:.4f}, interval=({low:.4f}, {high:.4f}), z={self.z:.3f}, "
            f"p_value={self.p_value:.3g}, paired={self.paired})"
        )


@suggests_keywords
def delong_test(
    y_true: Any,
    score_a: Any,
    score_b: Any = None,
    *,
    pos_label: Any = None,
    sample_weight: Any = None,
    counts: Any = None,
    cluster: Any = None,
    direction: str | tuple[str, str] | Mapping[str, str] = "higher",
    missing: str = "raise",
    data: Any = None,
    level: float = 0.95,
    method: str = "auto",
) -> DeLongTest:
    """Test the first AUC minus the second against zero (DeLong et al., 1988).

    ``delong_test(y_true, score_a, score_b)`` compares two scores on the same rows, and
    ``delong_test(curve_a, curve_b)`` two curves from different rows.

    Parameters
    ----------
    y_true, score_a, score_b : array-like or str
    direction : str, (str, str) or dict
        "higher" or "lower": for both scores, for each, or by column name.
    level : float
        The confidence level of the interval.
    method : {"auto", "delong"}
        "delong" is always the plain test, as R's pROC gives it. So is "auto", unless an AUC
        rests on so few misranked cases that the plain interval would be too narrow.
    pos_label, sample_weight, counts, cluster, missing, data
        As for :class:`Curve`. A row that lacks either score is dropped from both.

    Examples
    --------
    >>> import roc_widget as rw
    >>> data = rw.datasets.breast_cancer()
    >>> test = rw.delong_test("diagnosis", "forest", "score", data=data, pos_label="malignant")
    >>> test.difference > 0 and test.p_value < 0.001
    True
    """
    check_choice("method", method, auc_intervals.METHODS)
    design = {"sample_weight": sample_weight, "counts": counts, "cluster": cluster}
    reading = {"pos_label": pos_label, **design, "data": data}
    if isinstance(y_true, Curve) or isinstance(score_a, Curve):
        unused = [name for name, value in reading.items() if value is not None]
        if direction != "higher" or missing != "raise":
            unused.append("direction" if missing == "raise" else "missing")
        a, b = _two_curves(y_true, score_a, score_b, unused)
        names = "the first curve", "the second"
    else:
        scores = {"score_a": score_a, "score_b": score_b}
        if isinstance(direction, Mapping):
            sides = {name: side for side, name in scores.items() if isinstance(name, str)}
            direction = {sides.get(name, name): way for name, way in direction.items()}
        a, b = model_curves(y_true, scores, direction, missing=missing, **reading).values()
        names = a.scoring.name, b.scoring.name
        names = names if names[0] != names[1] else ("score_a", "score_b")
    for name, curve in zip(names, (a, b), strict=True):
        if hint := about_auc(curve) or (score_b is not None and about_scores(curve)):
            give_hint(f"{name}: {hint}")
    if _share_units(a, b):
        variance, freedom = _paired_variance(a, b, _influences(a), _influences(b), method)
    else:
        variance, freedom = a.auc_variance.value + b.auc_variance.value, _welch_freedom(a, b)
    return DeLongTest(*_test(a, b, variance, freedom, level, method), names, _share_units(a, b))


def _two_curves(a: Any, b: Any, third: Any, unused: list[str]) -> tuple[Record, Record]:
    if not (isinstance(a, Curve) and isinstance(b, Curve)) or third is not None:
        raise TypeError("Pass either two curves, or the labels and two scores.")
    if unused:
        raise TypeError(f"A Curve already has its data. Pass {unused[0]} when making it instead.")
    for curve in (a, b):
        curve._record.table.check_is_classifier("DeLong's test")
    a, b = a._record, b._record
    one, two = a.held_cases, b.held_cases
    if one and two and not _share_units(a, b) and np.array_equal(one.positive, two.positive):
        give_hint(
            "The curves have the same labels in the same order, but are tested as different "
            "samples. If they are the same rows, use delong_test(y_true, score_a, score_b)."
        )
    return a, b


def _share_units(a: Record, b: Record) -> bool:
    """Whether both were read together, and hold the same rows or some of the same clusters."""
    one, two = a.held_cases, b.held_cases
    if one is None or two is None or one.origin is not two.origin:
        return False
    mine, theirs = one.design.clusters, two.design.clusters
    overlap = mine is not None and theirs is not None and bool(np.isin(mine, theirs).any())
    return one.positions is two.positions or overlap


def _influences(curve: Record) -> Array:
    return auc_intervals.influences(curve.table, curve.cases, curve.auc)


def have_same_rows(a: Record, b: Record) -> bool:
    """Whether nothing but the scores tells two curves' rows apart."""
    one, two = a.held_cases, b.held_cases
    if one is None or two is None:
        return False
    pairs = zip(vars(one.design).values(), vars(two.design).values(), strict=True)
    return all(x is y or np.array_equal(x, y) for x, y in [(one.positive, two.positive), *pairs])


def paired_tests(names: list[str], curves: list[Record]) -> dict[tuple[int, int], DeLongTest]:
    """Test every ordered pair of curves that share their rows, by their positions."""
    pulls = list(map(_influences, curves))
    tests = {}
    for a, b in combinations(range(len(names)), 2):
        variance = _paired_variance(curves[a], curves[b], pulls[a], pulls[b], "auto")
        first, second, gap, (low, high), z, p_value = _test(curves[a], curves[b], *variance)
        named = names[a], names[b]
        tests[a, b] = DeLongTest(first, second, gap, (low, high), z, p_value, named, True)
        tests[b, a] = DeLongTest(second, first, -gap, (-high, -low), -z, p_value, named[::-1], True)
    return tests


def _paired_variance(a: Record, b: Record, of_a: Array, of_b: Array, method: str) -> Variance:
    # A cluster beyond the end of one curve's list has no cases in it.
    shorter, longer = sorted((of_a, of_b), key=len)
    gaps, rest = longer[: len(shorter)] - shorter, longer[len(shorter) :]
    variance = float(gaps @ gaps + rest @ rest)
    freedom = math.inf
    if method != "delong" and not sampling_of(a.table).simple:
        freedom = min(a.auc_variance.freedom, b.auc_variance.freedom)
    return Variance(variance, freedom)


def _welch_freedom(a: Record, b: Record) -> float:
    """Welch and Satterthwaite's degrees of freedom, as pROC counts them."""
    total = doubt = 0.0
    for curve in (a, b):
        value, freedom = curve.auc_variance
        total, doubt = total + value, doubt + value**2 / max(min(curve.table.cases - 1, freedom), 1)
    return total**2 / doubt if doubt > 0 else math.inf


def _test(
    a: Record, b: Record, variance: float, freedom: float, level: float = 0.95, method: str = "auto"
) -> tuple[float, float, float, tuple[float, float], float, float]:
    """The figures of a ``DeLongTest``, in its order."""
    difference = a.auc - b.auc
    critical = auc_intervals.critical_value(freedom, level)
    is_plain = method == "delong" or not any(
        auc_intervals.has_few_misranked(curve.table, curve.auc) for curve in (a, b)
    )
    if auc_intervals.is_degenerate(variance):
        return a.auc, b.auc, difference, UNDEFINED, math.nan, math.nan
    if is_plain:
        error = math.sqrt(variance)
        interval = (difference - critical * error, difference + critical * error)
        z = difference / error
        p_value = 2 * float(scipy.special.stdtr(freedom, -abs(z)))
        return a.auc, b.auc, difference, interval, z, p_value

    covariance = (a.auc_variance.value + b.auc_variance.value - variance) / 2

    def interval_at(level: float) -> tuple[float, float]:
        """Combine the two AUCs' own intervals (Zou and Donner, 2008)."""
        product = a.auc_variance.value * b.auc_variance.value
        correlation = covariance / math.sqrt(product) if product > 0 else 0.0
        (low_a, high_a), (low_b, high_b) = (curve.auc_interval(level=level) for curve in (a, b))

        def reach(one: float, with_it: float, against_it: float) -> float:
            """The more the AUCs are correlated, the more the second errs the same way."""
            other = against_it + max(correlation, 0) * (with_it - against_it)
            return math.sqrt(max(one * one + other * other - 2 * correlation * one * other, 0))

        return (
            difference - reach(a.auc - low_a, b.auc - low_b, high_b - b.auc),
            difference + reach(high_a - a.auc, high_b - b.auc, b.auc - low_b),
        )

    # The p-value is the one at which that interval just reaches zero.
    short, far = 0.0, 8.0
    for _ in range(20):
        z = (short + far) / 2
        low, high = interval_at(math.erf(z / math.sqrt(2)))
        short, far = (short, z) if low <= 0 <= high else (z, far)
    z, p_value = math.copysign(short, difference), math.erfc(short / math.sqrt(2))
    return a.auc, b.auc, difference, interval_at(level), z, p_value
