"""Take in what the browser changed."""

from collections.abc import Mapping
from typing import Any

from ..choosing.costs import Costs, with_flat
from ..choosing.goal import Goal, Limit
from ..inputs.checks import as_number
from ..model.changes import assigned, in_order
from ..model.model import Model
from ..stats.metrics import metric_name
from . import protocol


def from_browser(model: Model, name: str, value: Any) -> Any:
    """A setting as the browser holds it, in the form that Python gives it."""
    if name == "selected":
        return model.data.keys[min(value, len(model.tracks) - 1)]
    if name == "metrics" and value is not None:
        chosen = {metric_name(own): own for own in model.metrics}
        return [chosen.get(main, main) for main in value]
    if name == "costs" and value is not None:
        flat = {cell: cost for cell, cost in value.items() if cost is not None}
        return with_flat(model.settings.costs or Costs(), flat)
    return value


def read_goal(sent: Any) -> Goal:
    limits = tuple(Limit(**limit) for limit in sent["limits"])
    return Goal(sent["metric"], limits, sent["confidence"], sent["per"])


def _read_search(sent: Any) -> Any:
    goal = sent and sent["goal"] and read_goal(sent["goal"])
    return sent and sent | {"goal": goal, "earlier": _read_search(sent["earlier"])}


def edited(model: Model, edits: Mapping[str, protocol.Edit]) -> Model:
    """Matching and selecting come first, so that the browser's thresholds have the last word."""
    public = [path for path in ("match", "selected", *edits) if path in edits and path[0] != "_"]
    for path in dict.fromkeys([*public, *edits]):
        _, value, curve = edits[path]
        # A cell may have replaced the curves meanwhile, so each is found by its id.
        if curve is None or curve in model.data.ids:
            place = -1 if curve is None else model.data.ids.index(curve)
            model = _edited(model, path.partition(".")[0], value, place)
    # Or it may have given them thresholds of their own.
    if model.decision.match == "threshold":
        return in_order(model)
    return assigned(model.with_decision(review_from=None), "match", model.decision.match)


def _edited(model: Model, name: str, value: Any, place: int) -> Model:
    if name == "_thresholds":
        threshold = model.nearest_exact(as_number("threshold", value), None if place < 0 else place)
        return model.with_threshold(place, threshold)
    if name == "_searches":
        return model.with_entries(searches={place: _read_search(value)})
    if name == "_limits":
        return model.with_entries(limits={place: value and read_goal(value)})
    if name == "_matched":
        return model.with_decision(matched=value)
    if name == "_stability":
        if value:
            query = {**value["query"], "goal": read_goal(value["query"]["goal"])}
            value = {**value, "query": query, "interval": tuple(value["interval"])}
        return model.with_settings(stability=value)
    if name in ("_back_to_all", "_pinned_from"):
        return model.with_settings(**{name.removeprefix("_"): value})
    return assigned(model, name, from_browser(model, name, place if name == "selected" else value))
