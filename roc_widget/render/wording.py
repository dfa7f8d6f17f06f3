"""Numbers and phrases as text summaries and print figures write them."""

import math

import numpy as np

from ..core.curve import Curve
from ..core.decimals import in_full
from ..core.intervals import FEW_CASES, class_sizes
from ..core.metrics import METRICS
from ..core.point import OperatingPoint
from ..panels.view import View


def count(value: float) -> str:
    if math.isnan(value):
        return "–"
    if value == round(value) or abs(value) >= 1000:
        return f"{value:,.0f}".replace("-", "−")
    return (f"{value:.1f}" if abs(value) >= 10 else f"{value:.3g}").replace("-", "−")


def decimal(value: float, places: int = 3) -> str:
    """Round, but not so far that a value reads as exactly 0 or 1 when it is not."""
    if math.isnan(value):
        return "–"
    if abs(value) >= 100:
        return count(value)
    while places < 7 and abs(round(value, places)) in (0, 1) and abs(value) not in (0, 1):
        places += 1
    return f"{value:.{places}f}".replace("-", "−")


def metric_value(point: OperatingPoint, name: str) -> str:
    return (count if name in ("flagged", "cost") else decimal)(getattr(point, name))


def metric_interval(point: OperatingPoint, name: str) -> str:
    low, high = point.interval(name) if METRICS[name].among else (math.nan, math.nan)
    return "" if math.isnan(low) else f"{decimal(low, 2)}–{decimal(high, 2)}"


def auc_interval_note(curve: Curve) -> str:
    fewest = min(class_sizes(curve._table))
    if math.isnan(curve.auc_interval()[0]):
        return "no interval: too few cases" if fewest < 2 else "no interval: no variance"
    return "approximate" if fewest < FEW_CASES else ""


def auc(curve: Curve) -> str:
    low, high = curve.auc_interval()
    parts = ["" if math.isnan(low) else f"{decimal(low)}–{decimal(high)}", auc_interval_note(curve)]
    return f"AUC {decimal(curve._auc)} ({', '.join(filter(None, parts))})"


def summary_figure(name: str, view: View) -> str:
    """The figure beside a panel's title."""
    curve = view.track.curve
    if name == "auc":
        return auc(curve)
    if name == "brier_score":
        return f"Brier {decimal(curve.brier_score)}" if curve._table.holds_probabilities else ""
    if view.scenario.prevalence is None:
        value = getattr(curve, name)
    else:
        rows = view.scenario.rows(view.track.rows)
        gains = np.diff(METRICS["recall"].compute(rows))
        rescaled = np.nansum(gains * METRICS["precision"].compute(rows)[1:])
        value = rescaled if name == "average_precision" else getattr(curve, name)
    return f"{'AP' if name == 'average_precision' else 'accuracy ratio'} {decimal(value)}"


def rule(view: View) -> str:
    curve = view.track.curve
    sign = "≥" if curve.direction == "higher" else "≤"
    verdict = "answer" if view.overview else curve._classes.words[0]
    return f"{verdict} when {curve._score_name} {sign} {in_full(view.threshold)}"


def cases(view: View) -> str:
    curve = view.track.curve
    classes, table = curve._classes, curve._table
    weighted = table.squares is not None
    positives = (
        f"{curve.prevalence:.1%} {classes.words[0]} by weight"
        if weighted
        else (f"{count(table.positives)} {classes.words[0]}")
    )
    definition = f" ({classes.definition})" if classes.definition else ""
    return f"{curve.n_rows:,} cases, {positives}{definition}"


def rescaling(view: View) -> str:
    prevalence = view.scenario.prevalence
    return (
        "" if prevalence is None else f"Counts rescaled to a prevalence of {100 * prevalence:.4g}%."
    )
