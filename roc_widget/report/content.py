"""What a report says. Every figure comes from the view that may be saved."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..choosing.batches import forecast
from ..choosing.goal import Goal
from ..model.limits import judged_limits
from ..model.model import Model
from ..panels import formats
from ..panels.view import View
from ..render.printing import Scene
from ..render.text import comparison
from ..stats.bands import is_rate_at_other, rate_at_other
from ..stats.metrics import METRICS, ratio
from ..table.decimals import in_full, to_digits
from ..wording import captions
from ..wording.notes import about_rule
from ..wording.searches import origin_sentences
from ..wording.verdicts import verdict_sentence
from .methods import methods
from .report import Section

_CLASS_COLUMNS = {"auc": "AUC", "average_precision": "Average precision"}


def sections(scene: Scene, per: int | None, notes: str) -> list[Section]:
    """The scene's view is that of the rule, and so for groups that of all rows."""
    model, view = scene.model, scene.view
    parts: list[Section] = [("Decision", [*_decision(model, view)])]
    if notes:
        parts.append(("Notes", [*notes.strip().split("\n\n")]))
    if view.kind.are_labels:
        parts.append(("Results", [*captions.notes_on_curves(view), *_each_curve(view)]))
    else:
        parts.append(("Results", [*_results(model, view)]))
        if view.track.table.has_both_classes and not view.track.record.is_vague:
            parts.append(("What each answer means", [_sides(view)]))
    if per:
        parts.append((f"In {per:,} new cases", [*_batch(view, per)]))
    if len(view.tracks) > 1 and not view.kind.are_labels:
        parts.append((f"Each {view.kind.name}", [*_each_curve(view)]))
    if view.overview:
        parts.append(("Each class", ["Over all cases, with none set aside.", _classes(scene)]))
    return [*parts, ("Methods", [methods(model, view, per)])]


def _decision(model: Model, view: View) -> Iterator[str]:
    decision, record = captions.decision_sentence(view), view.track.record
    if view.has_several_thresholds:
        side = "above" if record.table.direction == "higher" else "below"
        flagged = "a label" if view.kind.are_labels else record.classes.words[0]
        decision = (
            f"Predict {flagged} when the score is at or {side} the {view.kind.name}'s threshold."
        )
    elif len(view.tracks) > 1 and not view.is_shared:
        decision = f"With {view.track.name}, {decision[0].lower()}{decision[1:]}"
    if len(view.tracks) > 1 and (view.has_several_thresholds or not view.is_shared):
        decision += f" The table gives each {view.kind.name}'s."
    yield decision
    costs = [captions.costs_sentence(view)] if "cost" in view.metrics else []
    yield " ".join([*origin_sentences(model, view), *costs])
    limits = judged_limits(model)
    yield from about_rule(model.data)
    yield from (verdict_sentence(judged, model, view) for judged in limits)
    if any(one.standing == "promised" for judged in limits for one in judged.verdicts.values()):
        yield (
            "A promise assumes that new cases come from the same source as these, and that no "
            "score here came from a model that was trained on its own row."
        )
    else:
        yield "Nothing is promised for new cases. The intervals say how far the figures may be off."


def _results(model: Model, view: View) -> Iterator[str | pd.DataFrame]:
    cases = ", ".join(filter(None, [*captions.about_cases(view), captions.counted_as(view)]))
    yield f"{view.track.name}: {cases}." if view.track.name else f"{cases}."
    yield from captions.notes_on_curves(view)
    yield _metrics(view)
    if view.review_from is not None:
        yield (
            "Rule-out figures count a reviewed case as flagged, and rule-in figures count it as "
            "not flagged. The zone's own rates and its cost have no interval."
        )
    elif not view.has_several_thresholds and view.track.table.has_both_classes:
        yield from _at_fixed_rate(model.decision.limits[model.ruled[0]], view)


def _each_curve(view: View) -> Iterator[str | pd.DataFrame]:
    yield comparison(view, len(view.members))
    if view.has_several_thresholds:
        ends = {
            view.label(name): [captions.metric_interval(one, name) for one in view.outcomes]
            for name in view.metrics
        }
        yield "Their 95% intervals:"
        table = pd.DataFrame(ends, [track.name for track in view.tracks])
        yield table.loc[:, (table != "").any()]


def _at_fixed_rate(goal: Goal | None, view: View) -> Iterator[str]:
    """What papers quote as the sensitivity at a given specificity, or the reverse."""
    if not goal or goal.confidence or len(goal.limits) > 1:
        return
    if is_rate_at_other(goal.metric, (held := goal.limits[0]).metric):
        ends = rate_at_other(view.track.table, goal.metric, held.metric, held.bound, 0.95)
        yield (
            f"At {view.named(held.metric)} {in_full(held.bound)}, {view.named(goal.metric)} has a "
            f"95% interval of {formats.interval(goal.metric, *ends)}, which allows for that "
            "threshold being an estimate."
        )


def _metrics(view: View) -> pd.DataFrame:
    outcome, rows = view.outcome, {}
    pin = None if view.pinned is None else view.scenario.outcome(view.pinned, view.pinned_from)
    for name in view.metrics:
        value, metric = outcome.value(name), METRICS.get(name)
        hits, cells = (metric.hits, metric.among) if metric else ((), ())
        among = float(sum(getattr(outcome.end_for(name).row, cell) for cell in cells))
        rows[captions.tile_label(view, name)] = row = {
            "Value": captions.figure_text(view, view.selected, name),
            "n/N": f"{view.cases(round(value * among, 6), *hits)}/{view.cases(among, *cells)}"
            if among > 0 and not outcome.range_if_vague(name)
            else "",
            "95% interval": captions.metric_interval(outcome, name),
        }
        if pin:
            change = value - pin.value(name)
            # A pin's totals may be averaged where the threshold's are not.
            about = "≈" if view.rough and any(view.rough) else view.about(name)
            text = about + "+" * (change > 0) + formats.metric_value(name, change)
            row[f"Change from {captions.pin_text(view)}"] = "–" if math.isnan(change) else text
    if view.track.table.has_both_classes:
        area, _, ends = captions.auc(view.track.record).partition(" (")
        name = "AUC of right against wrong answers" if view.overview else "AUC"
        rows[name] = {"Value": area, "95% interval": ends.removesuffix(")")}
    if view.track.table.detector:
        rows["Average precision"] = {"Value": captions.auc(view.track.record)}
    return pd.DataFrame.from_dict(rows, "index").fillna("")


def _classes(scene: Scene) -> pd.DataFrame:
    classes = scene.saved.state["_data"]["classes"]
    assert classes is not None
    summary = classes["summary"]
    names = [*scene.model.data.names[1:], *(f"{name} average" for name in summary["averages"])]
    heads = [_CLASS_COLUMNS.get(name, name.capitalize()) for name in summary["columns"]]
    figures = pd.DataFrame(summary["rows"], names, heads, dtype=float)
    return figures.map(formats.decimal).assign(**{heads[0]: figures[heads[0]].map(formats.count)})


def _sides(view: View) -> pd.DataFrame:
    """The rate of positives on a side is the post-test probability there."""
    record, outcome, about = view.track.record, view.outcome, view.about("precision")
    positive, negative = record.classes.words
    cells = np.array(outcome.columns, dtype=float)
    names = [f"Predicted {negative}", f"Predicted {positive}"]
    names = ["Set aside", "Answered"] if view.overview else names
    low, high = outcome.interval("npv")
    rates = [(1 - high, 1 - low), outcome.interval("precision")]
    ratios = [outcome.interval("lr_negative"), outcome.interval("lr_positive")]
    if len(cells) == 3:
        names.insert(1, "Reviewed")
        for ends in (rates, ratios):
            ends.insert(1, (math.nan, math.nan))

    def with_interval(value: float, ends: tuple[float, float]) -> str:
        text = "–" if math.isnan(value) else about + formats.decimal(value)
        interval = formats.interval("", *ends)
        return f"{text} ({interval})" if interval else text

    of_class, sizes = cells / cells.sum(axis=0), cells.sum(axis=1)
    shares = [view.about("flagged_share") + formats.percent(size / sizes.sum()) for size in sizes]
    chances, odds = ratio(cells[:, 1], sizes), ratio(of_class[:, 1], of_class[:, 0])
    for side, name in ((0, "npv"), (-1, "precision")):
        if outcome.range_if_vague(name):
            chances[side] = odds[side] = math.nan
    columns = {
        "Share of cases": shares,
        f"Chance of {positive} (95% interval)": list(map(with_interval, chances.tolist(), rates)),
        "Likelihood ratio (95% interval)": list(map(with_interval, odds.tolist(), ratios)),
    }
    return pd.DataFrame(columns, index=names)


def _batch(view: View, per: int) -> Iterator[str | pd.DataFrame]:
    names = {"flagged": view.label("flagged"), "fn": "Missed"}
    names |= {name: view.label(name) for name in ("reviewed", "cost") if name in view.metrics}
    outcomes, rows = view.outcomes if view.kind.are_labels else [view.outcome], {}
    for name, label in names.items():
        figures = np.sum([forecast(one, name, per) for one in outcomes], axis=0).tolist()
        expected, low, high = (formats.count(_rounded(one, name)) for one in figures)
        expected = "unknown" if view.outcome.range_if_vague(name) and expected != "–" else expected
        rows[label] = expected, "" if expected == "–" else formats.span(low, high)
    summed = " The figures and their ranges are added up over all labels." * view.kind.are_labels
    yield f"The range holds 95% of such batches, if the cases stay like these.{summed}"
    yield pd.DataFrame.from_dict(rows, "index", columns=["Expected", "Range"])


def _rounded(value: float, name: str) -> float:
    if math.isnan(value):
        return value
    return to_digits(value, 3) if name == "cost" or value < 1 else round(value)
