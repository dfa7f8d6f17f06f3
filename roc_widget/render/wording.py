"""Phrases as text summaries and print figures write them."""

import pandas as pd

from ..choosing.point import OperatingPoint
from ..choosing.triage import RULE_OUT, Triage
from ..curves.curve import Curve
from ..inputs.checks import plural
from ..panels.formats import count, decimal, interval, percent, span
from ..panels.tracks import auc_interval_note
from ..panels.view import View
from ..stats.areas import average_precision
from ..table.decimals import in_full
from ..table.table import CELLS


def metric_interval(outcome: OperatingPoint | Triage, name: str) -> str:
    if isinstance(outcome, Triage):
        return interval(name, *outcome.interval(name))
    return interval(name, *outcome.intervals.of(name))


def tile_label(view: View, name: str) -> str:
    """With a review zone, a metric says which end it speaks for."""
    if view.review_from is None or name in ("reviewed", "cost"):
        return view.label(name)
    return f"{view.label(name)} ({'rule-out' if name in RULE_OUT else 'rule-in'})"


def matrix_columns(view: View) -> list[tuple[float, float]]:
    """The negatives and positives that are cleared, reviewed if there is a zone, and flagged."""
    outcome, point = view.outcome, view.point
    if not isinstance(outcome, Triage):
        return [(point.tn, point.fn), (point.fp, point.tp)]
    out = outcome.rule_out
    return [(out.tn, out.fn), (out.fp - point.fp, out.tp - point.tp), (point.fp, point.tp)]


def auc(curve: Curve) -> str:
    aside = auc_interval_note(curve) or span(*map(decimal, curve.auc_interval()))
    return f"{decimal(curve.record.auc)} ({aside})"


def summary_figure(name: str, view: View) -> str:
    """The figure beside a panel's title."""
    curve, factors = view.track.curve, view.scenario.own_factors
    if name == "auc" and view.kind.layout == "folds":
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
    return f"{'≥' if curve.direction == 'higher' else '≤'} {curve.record.written(threshold)}"


def basis(view: View) -> str:
    """What the counts are, where they are not plain counts of the sample."""
    prevalence = view.scenario.prevalence
    overall = " overall" if view.scenario.population else ""
    parts = [
        "weighted" if view.track.table.squares is not None else "",
        f"rescaled to {100 * prevalence:.4g}% prevalence{overall}" if prevalence else "",
    ]
    return ", ".join(filter(None, parts))


def circumstances(view: View) -> list[str]:
    """Sentences that say what the numbers are about."""
    curve = view.track.curve
    classes, table = curve.record.classes, curve.record.table
    positive = classes.words[0]
    size = (
        count(table.positives)
        if table.squares is None
        else f"by weight {percent(curve.prevalence)}"
    )
    definition = f" ({classes.definition})" if classes.definition else ""
    clusters = f" in {plural(curve.n_clusters, 'cluster')}" if curve.n_clusters else ""
    cases = f"{curve.n_rows:,} cases{clusters}, {size} {positive}{definition}"
    verdict = "answer" if view.overview else positive
    rule = f"{verdict} when {curve.record.scoring.name} {bound(curve, view.threshold)}"
    if view.review_from is not None:
        rule += f", and otherwise to review when {bound(curve, view.review_from)}"
    sentences = [f"{view.track.name}: " * bool(view.track.name) + f"{cases}; {rule}."]
    if basis(view):
        sentences.append(f"Counts are {basis(view)}.")
    if "cost" in view.metrics:
        flat = view.scenario.costs.flat
        each = (
            f"{cell.upper()} {count(flat[cell]) if cell in flat else 'by row'}" for cell in CELLS
        )
        review = "" if view.review_from is None else f", review {count(view.scenario.costs.review)}"
        sentences.append(f"Costs: {', '.join(each)}{review}.")
    if view.pinned is not None:
        sentences.append(f"Grey marks the pinned threshold, {in_full(view.pinned)}.")
    if view.shaded is not None:
        sentences.append("Shaded: {:.3g} to {:.3g}.".format(*view.shaded))
    named = len(view.tracks) > 1
    notes = [
        f"{t.name}: " * named + note for t in view.tracks[: len(view.members)] for note in t.notes
    ]
    return [" ".join([*sentences, *view.remarks]), *notes[:6]]
