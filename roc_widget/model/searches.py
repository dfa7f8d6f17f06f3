"""Search under a model's settings, and record the search in its decision."""

import math
from dataclasses import replace

from ..choosing.bootstrap import Bootstrap
from ..choosing.goal import Goal
from ..choosing.neighbours import about_price
from ..choosing.search import Choice, Search, check_sense
from ..choosing.shortfalls import best_choice
from .changes import assigned
from .decision import Found, Query, Searched, SearchSource, Stability, found_at
from .model import Model


def search_of(model: Model, goal: Goal, has_zone: bool) -> Search:
    return Search(model.scenario(model.selected), goal, has_zone or goal.needs_zone)


def find(model: Model, goal: Goal) -> tuple[Found, str]:
    """The best threshold or pair of them, and any hint on its price."""
    search = search_of(model, goal, model.basis["zone"])
    choice = best_choice(search)
    return found_by(model, search, choice), about_price(search, choice)


def found_by(model: Model, search: Search, choice: Choice) -> Found:
    """Thresholds that the model can move to."""
    (into, out), track = search.thresholds(choice), model.track
    if any(model.nearest_exact(end) != end for end in (into, out)):
        # Another curve is a summary with no counts there, so only the shared stops will do.
        choice = best_choice(replace(search, among=track.rows))
        into, out = track.thresholds[track.rows.searchsorted(choice)].tolist()
    return found_at(into, out if search.zone else None)


def with_found(model: Model, goal: Goal, found: Found) -> Model:
    moved = assigned(model, "threshold", found["threshold"])
    moved = assigned(moved, "review_from", found["reviewFrom"])
    return _recorded(moved, "find", goal, {moved.selected: found})


def find_each(model: Model, goal: Goal) -> list[Found | None]:
    """Each curve's best threshold, or None where it is to be left alone."""
    each: list[Found | None] = []
    for index in model.data.members:
        search = Search(model.scenario(index), goal)
        check_sense(search)
        choice = search.best() if search.scenario.table.has_trade_off else _of_one_class(search)
        each.append(choice and found_at(search.thresholds(choice)[0]))
    return each


def _of_one_class(search: Search) -> Choice | None:
    """The goal may be undefined there, or the same everywhere. Then only the limits can speak."""
    if search.scenario.table.missed == search.scenario.table.cases:
        return None
    if (best := search.best()) != search.best(-search.better):
        return best
    within = search.with_limits(list(search.goal.limits), "flagged")
    most, fewest = within.best(1), within.best(-1)
    if most and most[0] < len(search.scenario.table) - 1:
        return most
    return fewest if fewest and fewest[0] else None


def with_each(model: Model, goal: Goal, each: list[Found | None]) -> Model:
    pairs = zip(model.data.keys, each, strict=False)
    thresholds = {key: found["threshold"] for key, found in pairs if found}
    return _recorded(assigned(model, "thresholds", thresholds), "each", goal, dict(enumerate(each)))


def _recorded(
    model: Model, source: SearchSource, goal: Goal, results: dict[int, Found | None]
) -> Model:
    """A search's limits take the place of those that its curves had."""
    is_separate, ids, basis = model.decision.match == "separate", model.data.ids, model.basis
    searches = {}
    for index, found in results.items():
        earlier = None if found else model.origin(index)
        searches[index if is_separate else -1] = Searched(
            source=source, curve=ids[index], goal=goal, basis=basis, found=found, earlier=earlier
        )
    limits = dict.fromkeys(results, goal if goal.limits else None)
    # A bootstrap was for the last question.
    return model.with_settings(stability=None).with_entries(limits=limits, searches=searches)


def stability_of(model: Model, result: Bootstrap) -> Stability:
    return Stability(
        query=Query(goal=result.goal, curve=model.selected, basis=model.basis),
        interval=result.interval,
        draws=len(result.draws),
        inSample=None if math.isnan(result.in_sample) else result.in_sample,
        outOfBag=None if math.isnan(result.out_of_bag) else result.out_of_bag,
    )
