"""Numbers and phrases as text summaries and print figures write them."""

import math
import re
from decimal import ROUND_HALF_UP, Decimal

import pandas as pd

from ..core.areas import average_precision
from ..core.choose import Goal
from ..core.curve import Curve
from ..core.decimals import in_full
from ..core.intervals import FEW_CASES, class_sizes
from ..core.metrics import METRICS
from ..core.point import OperatingPoint
from ..core.table import CELLS
from ..panels.view import View


def _rounded(value: float, places: int) -> Decimal:
    """Halves round up, as they do on screen."""
    return Decimal(value).scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places) + 0


def count(value: float) -> str:
    if math.isnan(value):
        return "–"
    if value == round(value) or abs(value) >= 1000:
        text = f"{_rounded(value, 0):,.0f}"
    else:
        text = f"{_rounded(value, 1):.1f}" if abs(value) >= 10 else f"{value:.3g}"
    return text.replace("-", "−")


def decimal(value: float, places: int = 3) -> str:
    """Round, but not so far that a value reads as exactly 0 or 1 when it is not."""
    if math.isnan(value) or abs(value) >= 100:
        return count(value)
    # What is left after seven places is rounding error, as in 0.1 + 0.2 - 0.3.
    while abs(_rounded(value, places)) in (0, 1) and abs(_rounded(value, 7)) not in (0, 1):
        places += 1
    return f"{_rounded(value, places):.{places}f}".replace("-", "−")


def metric_value(name: str, value: float) -> str:
    return (count if name in ("flagged", "cost") else decimal)(value)


def metric_interval(point: OperatingPoint, name: str) -> str:
    low, high = point.interval(name) if METRICS[name].among else (math.nan, math.nan)
    places = 3 if high - low < 0.02 else 2
    return "" if math.isnan(low) else f"{decimal(low, places)}–{decimal(high, places)}"


def auc_interval_note(curve: Curve) -> str:
    fewest = min(class_sizes(curve._table))
    if math.isnan(curve.auc_interval()[0]):
        return "no interval: too few cases" if fewest < 2 else "no interval: no variance"
    return "approximate" if fewest < FEW_CASES else ""


def auc(curve: Curve) -> str:
    low, high = curve.auc_interval()
    parts = ["" if math.isnan(low) else f"{decimal(low)}–{decimal(high)}", auc_interval_note(curve)]
    return f"{decimal(curve._auc)} ({', '.join(filter(None, parts))})"


def summary_figure(name: str, view: View) -> str:
    """The figure beside a panel's title."""
    curve, factors = view.track.curve, view.scenario.own_factors
    if name == "auc" and view.layout == "folds":
        areas = pd.Series([track.curve._auc for track in view.tracks])
        return f"mean AUC {decimal(areas.mean())} ± {decimal(areas.std())}"
    if name == "brier_score" and not curve._table.holds_probabilities:
        return ""
    figure = {
        "auc": lambda: f"AUC {auc(curve)}",
        "average_precision": lambda: (
            f"AP {decimal(average_precision(curve._table, factors.fp / factors.tp))}"
        ),
        "accuracy_ratio": lambda: f"accuracy ratio {decimal(curve.accuracy_ratio)}",
        "brier_score": lambda: f"Brier {decimal(curve.brier_score)}",
    }[name]()
    whose = "right against wrong" if view.overview else view.track.name
    return f"{whose}: {figure}" if whose else figure


def bound(curve: Curve, threshold: float) -> str:
    return f"{'≥' if curve.direction == 'higher' else '≤'} {in_full(threshold)}"


def reason(goal: Goal, view: View) -> str:
    """Say what a search found. ``js/views/find.ts`` writes the same sentence."""

    def named(metric: str) -> str:
        return re.sub(r"^[A-Z](?=[a-z]+( |$))", lambda first: first[0].lower(), view.label(metric))

    extreme = "highest" if METRICS[goal.metric].better > 0 else "lowest"
    limits = " and ".join(
        f"{named(limit.metric)} at {'least' if limit.sign > 0 else 'most'} {in_full(limit.bound)}"
        for limit in goal.limits
    )
    whose = f" for {view.track.name} alone" if view.track.name else ""
    within = f" with {limits}" if limits else ""
    return f"The {extreme} {named(goal.metric)}{within}{whose} is at {in_full(view.threshold)}."


def basis(view: View) -> str:
    """What the counts are, where they are not plain counts of the sample."""
    prevalence = view.scenario.prevalence
    parts = [
        "weighted" if view.track.table.squares is not None else "",
        f"rescaled to {100 * prevalence:.4g}% prevalence" if prevalence else "",
    ]
    return ", ".join(filter(None, parts))


def circumstances(view: View) -> list[str]:
    """Sentences that say what the numbers are about."""
    curve = view.track.curve
    classes, table = curve._classes, curve._table
    positive = classes.words[0]
    size = count(table.positives) if table.squares is None else f"by weight {curve.prevalence:.1%}"
    definition = f" ({classes.definition})" if classes.definition else ""
    cases = f"{curve.n_rows:,} cases, {size} {positive}{definition}"
    verdict = "answer" if view.overview else positive
    rule = f"{verdict} when {curve._score_name} {bound(curve, view.threshold)}"
    sentences = [f"{view.track.name}: " * bool(view.track.name) + f"{cases}; {rule}."]
    if basis(view):
        sentences.append(f"Counts are {basis(view)}.")
    if "cost" in view.metrics:
        flat = view.scenario.costs.flat
        each = (
            f"{cell.upper()} {count(flat[cell]) if cell in flat else 'by row'}" for cell in CELLS
        )
        sentences.append(f"Costs: {', '.join(each)}.")
    if view.pinned is not None:
        sentences.append(f"Grey marks the pinned threshold, {in_full(view.pinned)}.")
    if view.shaded is not None:
        sentences.append("Shaded: {:.3g} to {:.3g}.".format(*view.shaded))
    named = len(view.tracks) > 1
    notes = [f"{t.name}: " * named + note for t in view.tracks for note in t.notes]
    return [" ".join([*sentences, *view.remarks]), *notes[:6]]
