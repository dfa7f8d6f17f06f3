"""What a page or a notebook may keep of the data: pooled curves, and figures drawn from those."""

from dataclasses import dataclass, replace
from itertools import groupby
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..browser import protocol, state
from ..browser.exact import exact, exact_rows
from ..curves.multiclass import AVERAGES, Multiclass
from ..model.data import Prepared
from ..model.model import Model
from ..model.showing import view_of
from ..panels.view import View
from ..table.decimals import to_digits
from .overlaps import could_be_subtracted
from .pool import Chosen, Pool, Pooled

_POOLS: "WeakKeyDictionary[Prepared, dict[int, list[Pool]]]" = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Savable:
    state: protocol.Saved
    #: The model's view on the curves that ``state`` holds, to draw from.
    pooled: View
    #: The true view, but with those curves where a total of a few weights or costs would show.
    figures: View


def savable(model: Model) -> Savable:
    fine, least, view = state.fine_data(model.prepared), model.settings.min_cases, view_of(model)
    if least == 1 or model.data.recipe:
        rows = exact_rows(model, range(len(model.tracks)))
        return Savable(protocol.Saved(_data=fine, _exact=rows), view, view)
    chosen = iter(_chosen(model))
    pooled: list[Pooled] = []
    for pool in _pools(model.prepared, least):
        pooled += pool.pooled(tuple(next(chosen) for _ in pool.tracks))
    data = fine.copy()
    data["pooled"] = True
    curves = [_curve(model, index, fine["curves"][index], one) for index, one in enumerate(pooled)]
    data["curves"] = state.with_shared_thresholds(curves)
    if model.data.multiclass:
        data["classes"] = _classes(model, model.data.multiclass, pooled)
    shown = [pooled[index] for index in model.shown]
    scenarios = [one.scenario(true) for one, true in zip(shown, view.scenarios, strict=True)]
    rough = [one.rough_at(view.thresholds[n], view.review_from) for n, one in enumerate(shown)]
    if view.kind.has_all and not view.is_shared:
        rough[-1] = int(np.bitwise_or.reduce(rough[:-1]))
    safe = [scenarios[n] if mark else view.scenarios[n] for n, mark in enumerate(rough)]
    return Savable(
        protocol.Saved(_data=data, _exact=exact(model, [], [one.track for one in pooled])),
        replace(view, tracks=[one.track for one in shown], scenarios=scenarios),
        replace(view, scenarios=safe, rough=rough),
    )


def has_private_totals(model: Model) -> bool:
    """Whether any total is one of weights, of costs by row or of few labels."""
    costs = model.settings.costs
    return bool(costs and costs.per_row) or any(track.table.squares for track in model.tracks)


def class_matrix(model: Model, saved: Savable) -> pd.DataFrame | None:
    """In the view of all classes, the matrix as a page would show it."""
    classes, packed = model.data.multiclass, saved.state["_data"]["classes"]
    if not (classes and packed and model.is_overview):
        return None
    matrix = classes.confusion_matrix(model.threshold)
    if model.track.table.squares is None or not saved.state["_data"]["pooled"]:
        return matrix
    rows, cells, counts = map(state.unpack, (packed["rows"], packed["cells"], packed["counts"]))
    answered = rows <= saved.pooled.track.table.row_at(model.threshold)
    totals = np.bincount(cells[answered].astype(int), counts[answered], matrix.size)
    return pd.DataFrame(totals.reshape(matrix.shape), matrix.index, matrix.columns)


def _pools(prepared: Prepared, least: int) -> list[Pool]:
    """One for each family of curves, in their order."""
    known = _POOLS.setdefault(prepared, {})
    kind = replace(prepared.data.kind, has_all=prepared.data.adds_up)
    if least not in known:
        pools = []
        for _, family in groupby(prepared.tracks, lambda track: track.family):
            tracks = list(family)
            scenarios = [track.record.scenario(prepared.costs) for track in tracks]
            preferred = (tracks[0].opening,) if kind.own_axes else ()
            pools.append(Pool(tracks, scenarios, kind, least, preferred))
        known[least] = pools
    return known[least]


def _chosen(model: Model) -> list[Chosen]:
    settings, decision, chosen = model.settings, model.decision, []
    are_linked = has_private_totals(model) and could_be_subtracted(model)
    for index, (current, own) in enumerate(zip(model.current, decision.thresholds, strict=False)):
        has_pin = index == model.selected or model.data.kind.has_all
        pin = (settings.pinned, settings.pinned_from) if has_pin else ()
        cuts = _those_set(current, decision.review_from, *pin)
        shared = decision.thresholds[-1] if model.data.one_scale else None
        stops = _those_set(*cuts, *model.data.stops, own, shared)
        if index not in model.shown:
            # A class that nobody has opened has a threshold that nobody set.
            stops = () if current == model.tracks[index].opening else (current,)
        if are_linked and (index != model.selected or model.data.kind.has_all):
            cuts = ()
        chosen.append(Chosen(stops, cuts))
    return chosen


def _those_set(*thresholds: float | None) -> tuple[float, ...]:
    return tuple(one for one in thresholds if one is not None)


def _curve(
    model: Model, index: int, fine: protocol.CurveState, pooled: Pooled
) -> protocol.CurveState:
    """The areas stay those of the full data."""
    curve, track, brier = fine.copy(), pooled.track, fine["brier"]
    curve["table"] = state.table_state(track, pooled.scenario(model.scenario(index)))
    if pooled.rough.any():
        curve["table"]["columns"]["rough"] = state.pack(pooled.rough)
    curve["axis"], curve["axes"] = track.axis, track.axes
    curve["series"] = state.series_state(track) if model.data.with_intervals else {}
    if track.table.squares:
        for area in ("auc", "eer", "averagePrecision"):
            curve[area] = (figure := fine[area]) and round(figure, 4)
    # The Brier score of one case is its score.
    is_safe = track.table.cases >= model.settings.min_cases
    curve["brier"] = to_digits(brier, 6) if is_safe and brier is not None else None
    return curve


def _classes(model: Model, classes: Multiclass, pooled: list[Pooled]) -> protocol.ClassesState:
    confidence, saved = model.tracks[0], pooled[0].track
    kept_rows = confidence.table.row_at(saved.thresholds)
    if confidence.table.squares is None:
        return state.classes_state(classes, confidence, kept_rows)
    # Each case weighs what the right or the wrong answers of its step do on average.
    cases, people = confidence.record.cases, confidence.record.headcounts
    steps = np.searchsorted(kept_rows, classes._confidence_rows) - 1
    means = [
        np.diff(saved.table.columns[side]) / np.maximum(np.diff(people.columns[side][kept_rows]), 1)
        for side in ("fp", "tp")
    ]
    design = replace(cases.design, weights=np.array(means)[cases.positive.astype(int), steps])
    result = state.classes_state(classes, confidence, kept_rows, design.masses)
    # Exact averages, less the common classes, would leave a rare class's weight.
    sizes, summary = [one.track.table.positives for one in pooled[1:]], result["summary"]
    summary["rows"] = [
        [size, *(figure and round(figure, 4) for figure in row[1:])]
        for size, row in zip([*sizes, *[sum(sizes)] * len(AVERAGES)], summary["rows"], strict=True)
    ]
    return result
