"""What the numbers are about. ``js/wording/captions.ts`` writes the same."""

import math

import pandas as pd

from ..choosing.outcome import RULE_OUT, Outcome
from ..curves.record import Record
from ..inputs.checks import plural
from ..model.limits import judged_limits
from ..model.model import Model
from ..panels.formats import count, decimal, interval, metric_value, percent, span
from ..panels.view import View
from ..stats.areas import average_precision, equal_error_rate
from ..table.decimals import in_full, to_digits
from .notes import ESTIMATED, about_rule, auc_interval_note, notes_on
from .searches import origin_sentences
from .verdicts import verdict_sentence

_AVERAGED = (
    "A figure marked ≈ may be far off: it rests on so few cases' own weights or costs that their "
    "class's average stands in for them. For the exact figure read w.point, or set w.min_cases = 1 "
    "if the data may be shown."
)
_SIGNS = {1: "≥", -1: "≤"}
_OUTCOMES = {"fn": "a miss", "fp": "a false alarm", "tp": "a catch", "tn": "a right all-clear"}


def metric_interval(outcome: Outcome, name: str) -> str:
    """A count of these very cases has none."""
    return "" if name in ("flagged", "reviewed") else interval(name, *outcome.interval(name))


def tile_remarks(model: Model, view: View) -> dict[str, str]:
    """A promise is tested from one side, so it stands in place of the interval."""
    ends = {name: metric_interval(view.outcome, name) for name in view.metrics}
    remarks = {name: text and f"95% CI {text}" for name, text in ends.items()}
    remarks |= {name: "95% CI" for name in ends if view.outcome.range_if_vague(name)}
    for judged in judged_limits(model):
        limit, verdict = judged.limit, judged.verdicts.get(model.selected)
        if verdict and verdict.standing == "promised":
            remarks[limit.metric] = f"promised {_SIGNS[limit.sign]} {in_full(limit.bound)}"
    return remarks


def pin_text(view: View) -> str:
    assert view.pinned is not None
    text = view.track.record.threshold_text
    if view.pinned_from is not None:
        return f"{text(view.pinned)} with review from {text(view.pinned_from)}"
    return text(view.pinned) + ("" if view.review_from is None else " with no review zone")


def figure_text(view: View, index: int, name: str) -> str:
    outcome = view.policies[index].outcome
    if ends := outcome.range_if_vague(name):
        return interval(name, *ends)
    return marked(view, name, outcome.value(name), index)


def marked(view: View, name: str, value: float, *curves: int) -> str:
    """A figure from these curves, with ≈ unless it is exact."""
    return "–" if math.isnan(value) else view.about(name, *curves) + metric_value(name, value)


def tile_label(view: View, name: str) -> str:
    """With a review zone, a metric says which end it speaks for."""
    if view.review_from is None or name in ("reviewed", "cost"):
        return view.label(name)
    return f"{view.label(name)} ({'rule-out' if name in RULE_OUT else 'rule-in'})"


def auc(record: Record) -> str:
    """With its interval. A detector has its average precision instead."""
    if record.table.detector:
        return decimal(record.average_precision)
    if record.table.has_unknown:
        return "–"
    aside = auc_interval_note(record) or span(*map(decimal, record.auc_interval()))
    if record.is_vague:
        return "–" if auc_interval_note(record) else aside
    return f"{'≈' * record.table.is_estimated}{decimal(record.auc)} ({aside})"


def summary_figure(name: str, view: View) -> str:
    """The figure beside a panel's title."""
    record, factors = view.track.record, view.scenario.own_factors
    if name == "auc" and view.kind.layout == "folds":
        areas = pd.Series([view.tracks[index].record.auc for index in view.members])
        return f"mean AUC {decimal(areas.mean())} ± {decimal(areas.std())}"
    if name == "brier_score" and not record.table.holds_probabilities:
        return ""
    if name != "average_precision" and record.table.detector:
        return ""
    if name != "auc" and (record.is_vague or record.table.has_unknown):
        return ""
    about = "≈" if record.table.is_estimated and record.table.has_both_classes else ""
    figure = {
        "auc": lambda: f"AUC {auc(record)}",
        "average_precision": lambda: (
            f"AP {about}{decimal(average_precision(record.table, factors.fp / factors.tp))}"
        ),
        "eer": lambda: f"EER {about}{decimal(equal_error_rate(record.table))}",
        "accuracy_ratio": lambda: f"accuracy ratio {about}{decimal(2 * record.auc - 1)}",
        "brier_score": lambda: f"Brier {decimal(record.brier_score)}",
    }[name]()
    whose = view.track.short_name if len(view.tracks) > 1 else ""
    whose = "right against wrong" if view.overview else whose
    return f"{whose}: {figure}" if whose else figure


def bound(record: Record, threshold: float) -> str:
    return f"{_SIGNS[record.table.sign]} {record.threshold_text(threshold)}"


def counted_as(view: View) -> str:
    """What the counts are, where they are not plain counts of the sample."""
    table = view.track.table
    parts = ["weighted"] if table.is_weighted else ["estimated"] if table.has_some_labels else []
    if prevalence := view.scenario.prevalence:
        share = f"{in_full(to_digits(100 * prevalence, 4))}% {view.track.record.classes.words[0]}"
        parts.append(f"rescaled to {share}{' overall' if view.scenario.population else ''}")
    return ", ".join(parts)


def about_cases(view: View) -> list[str]:
    """How many cases there are, and how many of them are positive."""
    record, table, classes = view.track.record, view.track.table, view.track.record.classes
    if detector := table.detector:
        place = f" in {plural(detector.units, detector.unit)}" if detector.units else ""
        wanted = table.never_proposed if table.missed else f"{count(table.positives)} to find"
        return [plural(table.cases - table.missed, "prediction") + place, wanted]
    positive, share = classes.words[0], percent(table.prevalence)
    clusters = f" in {plural(table.clusters.count, 'cluster')}" if table.clusters else ""
    parts = [f"{count(table.cases)} cases{clusters}"]
    if table.has_no_labels:
        return [*parts, "no labels in use"]
    if table.labelling:
        parts = [f"{count(table.labelling.count)} of {count(table.cases)} labelled"]
        ends = map(percent, record.prevalence_interval())
        share = span(*ends) if record.is_vague else f"≈{share}"
        parts += [] if table.has_unknown else [f"{share} {positive}"]
    elif table.is_weighted:
        parts.append(f"{share} {positive} by weight")
    else:
        parts.append(f"{count(table.positives)} {positive} ({share})")
    if record.scoring.provenance == "out of fold":
        parts.append("scored out of fold")
    return [*parts, f"{positive}: {classes.definition}"] if classes.definition else parts


def decision_sentence(view: View) -> str:
    record = view.track.record
    flagged = "Answer" if view.overview else f"Predict {record.classes.words[0]}"
    rule = f"{flagged} when {record.scoring.name} {bound(record, view.threshold)}"
    if view.review_from is not None:
        rule += f", and otherwise review when {bound(record, view.review_from)}"
    return f"{rule}."


def costs_sentence(view: View) -> str:
    costs = view.scenario.costs
    amounts = {cell: count(cost) for cell, cost in costs.flat.items() if cost}
    for cell in costs.per_row:
        amounts[cell] = f"its own {costs.column_names.get(cell, 'amount')}"
    each = [f"{name} costs {amounts[cell]}" for cell, name in _OUTCOMES.items() if cell in amounts]
    if view.review_from is not None:
        each.append(f"a review costs {count(costs.review)}")
    return f"Here {', '.join(each) or 'nothing has a cost'}."


def notes_on_curves(view: View) -> list[str]:
    """A note that not every curve has says whose it is."""
    by_curve = [notes_on(view.tracks[index].record, view.kind.has_all) for index in view.members]
    notes = [
        note
        if note == ESTIMATED or all(note in others for others in by_curve)
        else f"{track.name}: {note}"
        for track, own in zip(view.tracks, by_curve, strict=False)
        for note in own
    ]
    is_averaged = any(view.rough) and not view.track.table.is_estimated
    return list(dict.fromkeys(notes))[:6] + [_AVERAGED] * is_averaged


def circumstances(model: Model, view: View) -> list[str]:
    """Paragraphs that say what the numbers are about, and whether the limits hold."""
    name, cases = view.track.name, ", ".join(about_cases(view))
    sentences = [f"{name}: {cases}." if name else f"{cases}.", decision_sentence(view)]
    if counted_as(view):
        sentences.append(f"Counts are {counted_as(view)}.")
    if "cost" in view.metrics:
        sentences.append(costs_sentence(view))
    if view.pinned is not None:
        sentences.append(f"Grey marks the pinned threshold, {pin_text(view)}.")
    if view.shaded is not None:
        sentences.append("Shaded: {:.3g} to {:.3g}.".format(*view.shaded))
    was_searched = any(one and one["source"] != "opening" for one in model.decision.searches)
    if model.is_matched or was_searched:
        sentences += origin_sentences(model, view)
    if view.overview and model.data.multiclass:
        macro = decimal(model.data.multiclass.auc())
        sentences.append(f"The macro average of the classes' own AUCs is {macro}.")
    limits, changes = judged_limits(model), about_rule(model.data)
    verdicts = [verdict_sentence(judged, model, view) for judged in limits]
    is_broken = any(one.standing == "broken" for each in limits for one in each.verdicts.values())
    leading = [*verdicts, *changes] if is_broken else [*changes, *verdicts]
    return [*leading, " ".join(filter(None, sentences)), *notes_on_curves(view)]
