"""A search's result, or why it has none. ``js/core/results.ts`` is its twin, without confidence."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..stats.rates import sampling_of
from ..table.decimals import in_full, level_text
from .goal import Goal, Limit
from .search import Choice, Search, check_sense

_BY_SIDE = (
    "The two classes' weights overlap, so they were read as strata in which a heavy case of either "
    "class may have been missed. If one class was only thinned out, leave that out of the weights "
    "and pass it as prevalence=."
)


@dataclass(frozen=True)
class Shortfall:
    """How far one limit can be pushed."""

    limit: Limit
    #: Rounded so that it can be met. None where there is no such value.
    reach: float | None
    #: Whether the other limits hold meanwhile.
    held: bool
    #: Where too few clusters hold the metric's cases: how many do, and how many it takes.
    clusters: tuple[int, int] | None = None


class NoThreshold(ValueError):
    """A search that found nothing. With no shortfalls, the goal's own metric is undefined."""

    def __init__(self, goal: Goal, shortfalls: list[Shortfall], is_met: bool, remark: str) -> None:
        super().__init__(goal, shortfalls, is_met, remark)
        self.remark = remark
        self.goal, self.shortfalls = goal, shortfalls
        #: Whether the sample meets the limits, so that only the confidence is lacking.
        self.is_met = is_met

    def __str__(self) -> str:
        goal = self.goal
        wanted, verb = " and ".join(map(str, goal.limits)), "reached"
        if not self.shortfalls:
            where = f"wherever there is {wanted}" if wanted else "at every threshold"
            remedy = "Choose another goal, loosen the limits or add labels."
            return f"The {goal.metric} is undefined {where}. {remedy}"
        if goal.confidence:
            wanted, verb = f"{wanted} with {level_text(goal.confidence)} confidence", "promised"
        sentences = [f"No threshold has {wanted}."]
        for shortfall in self.shortfalls:
            limit, reach = shortfall.limit, shortfall.reach
            if shortfall.clusters:
                sentences.append(
                    f"The cases behind {limit.metric} lie in {shortfall.clusters[0]:,} "
                    f"clusters, and this promise takes at least {shortfall.clusters[1]:,}."
                )
            others = " and ".join(str(other) for other in goal.limits if other != limit)
            held = others and (f" with {others}" if shortfall.held else " without the other limits")
            best = f"{'highest' if limit.sign > 0 else 'lowest'} {limit.metric}"
            sentences.append(
                f"No {limit.metric} can be {verb}."
                if reach is None
                else f"The {best} that can be {verb}{held} is {in_full(reach)}."
            )
        if self.is_met:
            sentences.append("This sample does meet the limits, so more labelled cases may do.")
        elif goal.confidence:
            sentences.append("This sample does not meet the limits even without confidence.")
        return " ".join([*sentences, self.remark]).strip()


def best_choice(search: Search) -> Choice:
    check_sense(search)
    # With confidence, whether any threshold qualifies is far quicker to tell than which is best.
    is_worth_searching = not search.tests or _is_possible(search)
    if is_worth_searching and (choice := search.best()) is not None:
        return choice
    is_possible = is_worth_searching and _is_possible(search)
    shortfalls = [] if is_possible else [_shortfall(search, one) for one in search.goal.limits]
    on_sample = replace(search, goal=replace(search.goal, confidence=None))
    is_met, table = not is_possible and _is_possible(on_sample), search.scenario.table
    is_by_side = is_met and table.is_weighted and sampling_of(table).by_side
    remark = _BY_SIDE if is_by_side else ""
    if table.missed and any(one.limit.metric in ("recall", "fnr") for one in shortfalls):
        remark = f"{table.never_proposed}."
    raise NoThreshold(search.goal, shortfalls, is_met, remark)


def _is_possible(search: Search) -> bool:
    if search.tests and not all(search.qualifying):
        return False
    if search.tests and search.among is None:
        # The narrowest zone that qualifies runs between the ends of spans.
        ends = [row for spans in search.qualifying for span in spans for row in span]
        search = replace(search, among=np.unique(ends))
    return search.with_limits(list(search.goal.limits), "flagged").best(1) is not None


def _shortfall(search: Search, limit: Limit) -> Shortfall:
    """Push a limit as far as it goes, with the others held where that is possible."""
    others = [other for other in search.goal.limits if other is not limit]
    clusters = search.tests.too_few_clusters(limit) if search.tests else None
    reach = best_bound if search.tests else _furthest
    if others and (held := reach(search, limit, others)) is not None:
        return Shortfall(limit, held, True, clusters)
    return Shortfall(limit, reach(search, limit, []), False, clusters)


def _furthest(search: Search, limit: Limit, held: list[Limit]) -> float | None:
    pushed = search.with_limits(held, limit.metric)
    if (choice := pushed.best(limit.sign)) is None:
        return None
    into, out = pushed.thresholds(choice)
    value = search.scenario.outcome(into, out if search.zone else None).value(limit.metric)
    # Three digits or a whole number, rounded so that it can be typed back as the limit.
    places = max(2 - math.floor(math.log10(abs(value) or 1)), 0)
    steps = math.floor(value * limit.sign * 10.0**places + 1e-10)
    return limit.sign * steps / 10.0**places + 0.0


def best_bound(search: Search, limit: Limit, held: list[Limit]) -> float | None:
    """The most demanding bound, in thousandths, that passes."""

    def bound(thousandths: int) -> float:
        return (thousandths if limit.sign > 0 else 1000 - thousandths) / 1000

    passing, failing = 0, math.ceil(1000 * (limit.bound if limit.sign > 0 else 1 - limit.bound))
    if _is_possible(search.with_limits([*held, limit])):
        # It is another limit that fails, and this one could ask for more.
        failing = 1000
    while failing - passing > 1:
        middle = (passing + failing) // 2
        passes = _is_possible(search.with_limits([*held, replace(limit, bound=bound(middle))]))
        passing, failing = (middle, failing) if passes else (passing, middle)
    return bound(passing) if passing else None
