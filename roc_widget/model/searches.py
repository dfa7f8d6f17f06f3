"""Searches under a model's settings, kept as data so that no claim outlives its basis."""

from typing import Any

from ..choosing.bootstrap import Bootstrap
from ..choosing.search import Goal, best_threshold
from ..stats.bands import is_rate_at_other
from .model import Model
from .protocol import Found, Query, Search, Stability
from .state import number


def read_goal(model: Model, metric: Any, at_least: Any, at_most: Any) -> Goal:
    at_least, at_most = (
        {model.meaning(name): bound for name, bound in bounds.items()}
        if isinstance(bounds, dict)
        else bounds
        for bounds in (at_least, at_most)
    )
    return Goal.read(model.meaning(metric), at_least, at_most)


def find(model: Model, goal: Goal) -> Found:
    """The best threshold that the model can move to."""
    scenario, track = model.scenario(model.selected), model.track
    threshold = best_threshold(scenario, goal)
    if model.nearest_exact(threshold) != threshold:
        # Another curve is a summary with no counts there, and moving could break a limit.
        rows = scenario.rows(track.rows, track.thresholds)
        winner = goal.pick(goal.merits(rows, scenario.cost_size), rows.fp, scenario.cost_size)
        if winner is None:
            raise ValueError(
                "No threshold that all curves know meets the limits. "
                "Give each curve a threshold of its own."
            )
        threshold = float(track.thresholds[winner])
    interval = None
    if len(goal.limits) == 1 and is_rate_at_other(goal.metric, (held := goal.limits[0]).metric):
        interval = track.curve.interval(goal.metric, at={held.metric: max(held.bound, 0)})
    return Found(threshold=threshold, interval=interval, complete=True)


def stability_of(result: Bootstrap) -> Stability:
    return Stability(
        interval=result.interval,
        draws=len(result.draws),
        inSample=number(result.in_sample),
        outOfBag=number(result.out_of_bag),
    )


def with_result(
    model: Model, goal: Goal, found: Found | None = None, stability: Stability | None = None
) -> Model:
    """Record a result, beside the other one if that was for the same search."""
    query = Query(basis=model.basis, metric=goal.metric, limits=list(goal.limits))
    if (last := model.search) and last["query"] == query:
        found, stability = found or last["found"], stability or last["stability"]
    return model.with_settings(search=Search(query=query, found=found, stability=stability))
