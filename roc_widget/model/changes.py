"""Each change that a user can make, as a function from one model to the next.

A change that does not fit raises, and the old model stays as it was. ``js/session.ts`` selects
and matches in the same way.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ..choosing.decisions import check_order
from ..curves.delong import have_same_rows
from ..inputs.checks import check_choice
from ..panels.catalog import DEFAULT_PANELS, panel_key
from ..panels.spec import CONDITIONS
from ..stats.metrics import ALIASES, METRICS
from .data import Data, Prepared
from .decision import Decision, Searched, found_at
from .model import Model
from .settings import CHECKS, Settings, several


def opened(data: Data, options: Mapping[str, Any]) -> Model:
    """The model that a new widget starts with. An option of None stands for its default."""
    given = {name: value for name, value in options.items() if value is not None}
    plain = {n: CHECKS[n](n, given.pop(n)) for n in CHECKS if n in given}
    match = _read_match(data, given.pop("match", data.matches[0]))
    settings = Settings(**plain)
    if "selected" in given:
        settings = replace(settings, selected=data.index(given.pop("selected")))
    elif data.kind.has_all:
        is_shared = match == "threshold"
        selected = len(data.members) if is_shared else 0
        settings = replace(settings, selected=selected, back_to_all=not is_shared)
    nothing = (None,) * len(data.records)
    prepared = Prepared(data, settings.scale, settings.costs)
    decision = Decision(match, (*nothing, None), (*nothing, None), nothing)
    model = _prepared(Model(prepared, decision, settings))
    model = model.with_settings(**_for_few_labels(prepared, plain))
    is_given = "threshold" in given
    usual = 0.5 if is_given or model.opens_at_half else model.track.opening
    threshold = given.pop("threshold", usual)
    model = _filled(model, _read_threshold(model, "threshold", threshold))
    if not is_given and not model.opens_at_half and model.track.table.has_trade_off:
        # That was a search too, so the intervals must allow for it.
        searched = Searched(
            source="opening",
            curve=data.ids[model.selected],
            goal=model.track.opening_goal,
            found=found_at(threshold),
            basis=model.basis,
            earlier=None,
        )
        model = model.with_entries(searches={model.slot: searched})
    for name, value in given.items():
        model = assigned(model, name, value)
    return consistent(model)


def _for_few_labels(prepared: Prepared, given: Mapping[str, Any]) -> dict[str, Any]:
    """Where there can be no ROC curve, open on what these labels do tell."""
    known, settings = prepared.known_metrics, dict[str, Any]()
    told = next((name for name in ("precision", "fpr", "recall") if name in known), None)
    if told and not prepared.data.detector and not {"recall", "fpr"} <= known:
        settings["panels"] = (*DEFAULT_PANELS, ("threshold", told))
    needs_labels = not given.get("trend", "").startswith(("flagged", "reviewed"))
    if "trend" not in given or (needs_labels and not told):
        settings["trend"] = told or "flagged_share"
    return settings


def assigned(model: Model, name: str, value: Any) -> Model:
    """Check a value by itself. Whether it fits the others may depend on changes still to come."""
    if name in _CHANGES:
        return _CHANGES[name](model, value)
    new = model.with_settings(**{name: CHECKS[name](name, value)})
    return new if new.prepared is model.prepared and name != "prevalence" else _prepared(new)


def consistent(model: Model) -> Model:
    """Refuse settings that do not fit together."""
    decision = model.decision
    if decision.match != "threshold" and model.data.is_all(model.selected):
        raise ValueError(
            'All can be selected only while match="threshold". For the totals under each '
            "group's own threshold, read w.summary."
        )
    if decision.review_from is not None:
        model.track.table.check_is_classifier("A review zone")
        if decision.match != "threshold":
            raise ValueError(
                "A review zone needs one threshold for all curves. Either set review_from to None, "
                'or use match="threshold"; for one class, make a ROCWidget from its curve.'
            )
        check_order(decision.review_from, model.threshold, model.track.table.direction)
    return model


def _prepared(model: Model) -> Model:
    """Do the slow work now, since it is what refuses a scale or costs that do not fit."""
    costs = model.settings.costs
    if model.data.recipe and costs and costs.per_row:
        raise ValueError("The playground's rows change, so give one cost per outcome.")
    if model.data.recipe and model.settings.scale not in ("auto", "linear"):
        raise ValueError('The playground\'s scores may be negative, so its scale is "linear".')
    for track in model.tracks:
        track.record.scenario(costs, model.settings.prevalence)
    return model


def _read_threshold(model: Model, name: str, value: Any, index: int | None = None) -> float:
    if hasattr(value, "threshold"):
        raise TypeError(f"{name} must be a number. Add .threshold to the {type(value).__name__}.")
    track = model.track if index is None else model.tracks[index]
    return model.nearest_exact(track.record.scoring.threshold(name, value), index)


def _filled(model: Model, threshold: float) -> Model:
    """Put the slider at a threshold, and give one to each curve that needs its own."""
    model = model.with_threshold(model.slot, threshold)
    if model.decision.thresholds[-1] is None:
        model = model.with_threshold(-1, threshold)
    for index, track in zip(model.data.members, model.tracks, strict=False):
        if model.decision.match == "separate" and model.decision.thresholds[index] is None:
            own = track.table.nearest_exact(threshold) if model.data.one_scale else track.opening
            model = model.with_threshold(index, own)
    return model


def _threshold(model: Model, value: Any) -> Model:
    return in_order(model.with_threshold(model.slot, _read_threshold(model, "threshold", value)))


def in_order(model: Model) -> Model:
    """The threshold pushes the start of the review zone ahead of it, as its handle does."""
    review_from = model.decision.review_from
    if review_from is None or (model.threshold - review_from) * model.track.table.sign >= 0:
        return model
    return model.with_decision(review_from=model.threshold)


def _review_from(model: Model, value: Any) -> Model:
    review_from = None if value is None else _read_threshold(model, "review_from", value)
    return model.with_decision(review_from=review_from)


def _thresholds(model: Model, given: Any) -> Model:
    if not isinstance(given, Mapping):
        raise TypeError(f"thresholds must be a dict of thresholds by name, not {given!r}.")
    # The curves that are not named stay where they are.
    separate = _match(model.with_entries(thresholds=dict(enumerate(model.current))), "separate")
    for key, value in given.items():
        if model.data.is_all(index := model.data.index(key)):
            raise ValueError("All rows together have no threshold of their own. Name a group.")
        threshold = _read_threshold(separate, f"thresholds[{key!r}]", value, index)
        separate = separate.with_threshold(index, threshold)
    return separate


def _selected(model: Model, key: Any) -> Model:
    index = model.data.index(key)
    moved = model.with_settings(selected=index, back_to_all=False)
    if index == model.selected or model.decision.match == "threshold":
        return moved
    moved = moved.with_settings(pinned=None, pinned_from=None, shaded=None)
    if model.is_matched:
        moved = moved.with_decision(matched=model.matched)
    return moved.with_threshold(moved.slot, model.current[index])


def _read_match(data: Data, match: Any) -> Any:
    if match == "threshold" and match not in data.matches:
        raise ValueError(
            "These scores differ in scale or direction, so they cannot share a threshold. "
            'Use match="recall", "fpr" or "separate".'
        )
    match = ALIASES.get(match, match) if isinstance(match, str) else match
    check_choice("match", match, data.matches)
    return match


def _match(model: Model, value: Any) -> Model:
    match, data, settings = _read_match(model.data, value), model.data, model.settings
    matched = model.with_decision(match=match)
    if match != "threshold" and data.is_all(model.selected):
        matched = matched.with_settings(selected=0, back_to_all=True)
    elif match == "threshold" and settings.back_to_all:
        matched = matched.with_settings(selected=len(data.members), back_to_all=False)
    if match == "separate":
        own = model.decision.thresholds
        lacking = {index: at for index, at in enumerate(model.current) if own[index] is None}
        return matched.with_entries(thresholds=lacking)
    # The shared threshold comes back as it was. Other matches follow the selected curve's.
    shared = matched.threshold if match == "threshold" else model.threshold
    return matched.with_threshold(-1, matched.nearest_exact(shared))


def _pinned(model: Model, value: Any) -> Model:
    """A pin on the present threshold keeps the whole policy, with its review zone."""
    pinned = None if value is None else _read_threshold(model, "pinned", value)
    start = model.decision.review_from if pinned == model.threshold else None
    return model.with_settings(pinned=pinned, pinned_from=start)


def _panels(model: Model, values: Any) -> Model:
    names = list(model.catalog())
    return model.with_settings(panels=several("panels", values, lambda one: panel_key(one, names)))


def _overlays(model: Model, values: Any) -> Model:
    marks = (mark for panel in model.catalog().values() for mark in panel.marks)
    known = dict.fromkeys(m.when for m in marks if m.when not in (None, *CONDITIONS, *METRICS))

    def overlay(value: Any) -> str:
        check_choice("An overlay", value, known)
        if value.endswith("_band") and not model.track.has_bands:
            raise ValueError("So many curves have no bands. Open one curve in a ROCWidget.")
        return value

    return model.with_settings(overlays=several("overlays", values, overlay))


def _shaded(model: Model, value: Any) -> Model:
    """The user's range, or none, takes the place of a bootstrap's."""
    return model.with_settings(shaded=CHECKS["shaded"]("shaded", value), stability=None)


def _check_rows_fit_costs(model: Model, data: Data) -> None:
    """A column's name finds the new rows' own costs, but an array belongs to the old rows."""
    by_row = model.settings.costs.per_row if model.settings.costs else {}
    old = model.data.records
    arrays = [c for c, given in by_row.items() if not isinstance(given, str)]
    if arrays and not all(have_same_rows(old[k], c) for k, c in data.records.items() if k in old):
        raise ValueError(f"costs.{arrays[0]} holds an amount for each of the old rows.")


def with_data(model: Model, data: Data) -> Model:
    """Keep every setting and, by their curves' names, the thresholds and the limits."""
    settings, decision, key = model.settings, model.decision, model.data.keys[model.selected]

    def carried(entries: tuple[Any, ...]) -> tuple[Any, ...]:
        by_key = dict(zip(model.data.keys, entries, strict=False))
        return *map(by_key.get, data.keys), *entries[len(by_key) :]

    each: Any = {n: carried(getattr(decision, n)) for n in ("thresholds", "searches", "limits")}
    new = Model(
        replace(model.prepared, data=data, revision=model.prepared.revision + 1),
        replace(decision, **each),
        replace(settings, selected=data.keys.index(key) if key in data.keys else 0),
    )
    try:
        _read_match(data, decision.match)
        _check_rows_fit_costs(model, data)
        _prepared(new)
        if decision.review_from is not None:
            check_order(decision.review_from, model.threshold, new.track.table.direction)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"A setting does not fit the new data, so change it first. {error}"
        ) from None
    for index, threshold in enumerate(new.decision.thresholds[:-1]):
        if threshold is not None:
            new = new.with_threshold(index, new.tracks[index].table.nearest_exact(threshold))
    kept = new.decision.thresholds[new.slot]
    new = _filled(new, new.nearest_exact(model.threshold if kept is None else kept))
    pin = settings.pinned, settings.pinned_from
    pinned, start = (end and new.nearest_exact(end) for end in pin)
    return new.with_settings(pinned=pinned, pinned_from=start)


_CHANGES: dict[str, Callable[[Model, Any], Model]] = {
    "threshold": _threshold,
    "thresholds": _thresholds,
    "selected": _selected,
    "match": _match,
    "pinned": _pinned,
    "review_from": _review_from,
    "panels": _panels,
    "overlays": _overlays,
    "shaded": _shaded,
}
