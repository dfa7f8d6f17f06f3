"""Numbers and phrases as text summaries and print figures write them."""

import math
import re
from decimal import ROUND_HALF_UP, Decimal

import pandas as pd

from ..choosing.point import OperatingPoint
from ..choosing.search import Goal
from ..curves.curve import Curve
from ..inputs.checks import plural
from ..panels.view import View
from ..stats.areas import average_precision
from ..stats.bands import is_rate_at_other
from ..stats.metrics import METRICS
from ..table.decimals import in_full, to_digits
from ..table.table import CELLS


def _rounded(value: float, places: int) -> Decimal:
    """Halves round up, as they do on screen."""
    return Decimal(value).scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places) + 0


def count(value: float) -> str:
    if math.isnan(value):
        return "–"
    if value == round(value) or abs(value) >= 1000:
        text = f"{_rounded(value, 0):,.0f}"
    else:
        text = f"{_rounded(value, 1):.1f}" if abs(value) >= 10 else in_full(to_digits(value, 3))
    return re.sub("^-", "−", text)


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


def span(low: str, high: str) -> str:
    return f"{low} to {high}" if low.startswith("−") else f"{low}–{high}"


def interval(name: str, low: float, high: float) -> str:
    """Write a metric's interval. ``js/core/format.ts`` does the same."""
    if math.isnan(low):
        return ""
    if name in ("flagged", "cost"):
        places = 1 - math.floor(math.log10(min(high - low, 10) or 1))
        return span(*(count(float(_rounded(end, places))) for end in (low, high)))
    # Two places would blur a narrow interval into one number.
    places = 3 if high - low < 0.02 else 2 if low < 10 else 1
    return span(decimal(low, places), "∞" if math.isinf(high) else decimal(high, places))


def metric_interval(point: OperatingPoint, name: str) -> str:
    return interval(name, *point._intervals.of(name))


def auc_interval_note(curve: Curve) -> str:
    if not math.isnan(curve.auc_interval()[0]):
        return ""
    return f"no interval: too few {'clusters' if curve.n_clusters else 'cases'}"


def auc(curve: Curve) -> str:
    aside = auc_interval_note(curve) or span(*map(decimal, curve.auc_interval()))
    return f"{decimal(curve.record.auc)} ({aside})"


def summary_figure(name: str, view: View) -> str:
    """The figure beside a panel's title."""
    curve, factors = view.track.curve, view.scenario.own_factors
    if name == "auc" and view.layout == "folds":
        areas = pd.Series([track.curve.record.auc for track in view.tracks])
        return f"mean AUC {decimal(areas.mean())} ± {decimal(areas.std())}"
    if name == "brier_score" and not curve.record.table.holds_probabilities:
        return ""
    figure = {
        "auc": lambda: f"AUC {auc(curve)}",
        "average_precision": lambda: (
            f"AP {decimal(average_precision(curve.record.table, factors.fp / factors.tp))}"
        ),
        "eer": lambda: f"EER {decimal(curve.eer)}",
        "accuracy_ratio": lambda: f"accuracy ratio {decimal(curve.accuracy_ratio)}",
        "brier_score": lambda: f"Brier {decimal(curve.brier_score)}",
    }[name]()
    whose = "right against wrong" if view.overview else view.track.name
    return f"{whose}: {figure}" if whose else figure


def bound(curve: Curve, threshold: float) -> str:
    """Write a rule's sign and threshold; for ordered levels, the last one that is flagged."""
    higher, levels = curve.direction == "higher", curve.record.scoring.levels or ()
    place = math.ceil(threshold) if higher else math.floor(threshold)
    level = f" ({levels[place]})" if 0 <= place < len(levels) else ""
    return f"{'≥' if higher else '≤'} {in_full(threshold)}{level}"


def reason(goal: Goal, view: View) -> str:
    """Say what a search found. ``js/views/find.ts`` writes the same sentence."""

    def named(metric: str) -> str:
        return re.sub(r"^[A-Z](?=[a-z]+( |$))", lambda first: first[0].lower(), view.label(metric))

    aim = "closest to equal error rates"
    if goal.metric in METRICS:
        aim = f"{'highest' if METRICS[goal.metric].better > 0 else 'lowest'} {named(goal.metric)}"
    limits = " and ".join(
        f"{named(limit.metric)} at {'least' if limit.sign > 0 else 'most'} {in_full(limit.bound)}"
        for limit in goal.limits
    )
    whose = f" for {view.track.name} alone" if view.track.name else ""
    within = f" with {limits}" if limits else ""
    found = f"The {aim}{within}{whose} is at {in_full(view.threshold)}."
    if len(goal.limits) != 1 or not is_rate_at_other(goal.metric, goal.limits[0].metric):
        return found
    held, bound = goal.limits[0].metric, min(max(goal.limits[0].bound, 0.0), 1.0)
    ends = interval(goal.metric, *view.track.curve.interval(goal.metric, at={held: bound}))
    return (
        f"{found} At {named(held)} {in_full(bound)}, {named(goal.metric)} has a 95% interval of "
        f"{ends}, which allows for that threshold being an estimate."
    )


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
    classes, table = curve.record.classes, curve.record.table
    positive = classes.words[0]
    size = count(table.positives) if table.squares is None else f"by weight {curve.prevalence:.1%}"
    definition = f" ({classes.definition})" if classes.definition else ""
    clusters = f" in {plural(curve.n_clusters, 'cluster')}" if curve.n_clusters else ""
    cases = f"{curve.n_rows:,} cases{clusters}, {size} {positive}{definition}"
    verdict = "answer" if view.overview else positive
    rule = f"{verdict} when {curve.record.scoring.name} {bound(curve, view.threshold)}"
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
