"""The price of a search's limits, and the round limits beside them that one might take instead.

``js/core/results.ts`` finds the same, without confidence.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Literal

from .goal import is_share
from .search import Choice, Search

#: Taking the best-looking of three promises breaks one in 5-7% of samples, and of five in 7-8%.
#: So there are only two others, at limits that are fixed in advance.
_MOST_OTHERS = 2
HIGH_SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999)
ROUND_NUMBERS = tuple(float(f"{digit}e{power}") for power in range(-5, 10) for digit in (1, 2, 5))

Forced = Literal["all", "none"]


def forced(search: Search, choice: Choice) -> Forced | None:
    """Whether the limits can be kept only by flagging all cases, or only by flagging none."""
    last, limits = len(search.scenario.table) - 1, list(search.goal.limits)
    if search.zone or not limits or choice[0] not in (0, last):
        return None
    other_end = search.with_limits(limits, "flagged").best(-1 if choice[0] else 1)
    return None if other_end != choice else "all" if choice[0] else "none"


def neighbours(search: Search, has_result: bool) -> list[tuple[Search, Choice]]:
    """The next stricter and looser limits that mean something, or else two looser ones."""
    bounds = {(limit.sign, limit.bound) for limit in search.goal.limits}
    if len(bounds) != 1:
        return []
    (sign, bound), metric = bounds.pop(), search.goal.limits[0].metric
    ladder = HIGH_SHARES if sign > 0 else tuple(one for one in ROUND_NUMBERS if one < 1)[::-1]
    if not is_share(metric):
        least = 1 if metric in ("flagged", "reviewed") else 0
        ladder = tuple(one for one in ROUND_NUMBERS if one >= least)[::sign]
    stricter = [one for one in ladder if (one - bound) * sign > 0][:1]
    looser = [one for one in reversed(ladder) if (one - bound) * sign < 0]
    found = list(_meaningful(search, stricter)) if has_result else []
    others = islice(_meaningful(search, looser), _MOST_OTHERS - len(found))
    return [*list(others)[::-1], *found]


def _meaningful(search: Search, bounds: Iterable[float]) -> Iterator[tuple[Search, Choice]]:
    """Looser limits than one that binds nothing would bind nothing either."""
    ends = (0, len(search.scenario.table) - 1)
    for bound in bounds:
        other = search.with_limits([replace(limit, bound=bound) for limit in search.goal.limits])
        if (choice := other.best()) is None:
            continue
        if search.zone or choice[0] not in ends:
            yield other, choice
        elif not forced(other, choice):
            return


def about_price(search: Search, choice: Choice) -> str:
    """A hint on a result that is the best there is, and yet hardly what was wanted."""
    scenario, goal = search.scenario, search.goal
    is_capped = any(one.sign < 0 and one.metric in ("flagged", "reviewed") for one in goal.limits)
    by_weight = ""
    if is_capped and scenario.table.is_weighted and choice[0] in (0, choice[1]):
        by_weight = " With weights, a capacity is a sum of weights and not a number of rows."
    if search.zone:
        if goal.metric == "cost" and not (scenario.costs.review or goal.needs_zone):
            return (
                "A review costs nothing here, so every doubtful case goes to review. Pass "
                'rw.Costs(..., review=), or a limit such as at_most={"reviewed_share": 0.2}.'
            )
        return by_weight and f"The limit leaves no case in the zone.{by_weight}"
    if not (end := forced(search, choice)):
        return ""
    wanted = " and ".join(map(str, goal.limits))
    price = "flagging no case, which catches none"
    if end == "all":
        price = "flagging every case"
        if scenario.table.has_trade_off:
            wrong = float(scenario.rows(-1).fp / scenario.rows(-1).flagged)
            price += f", so that {wrong:.0%} of the flags are false alarms"
    hint = f"{wanted} can be {'promised' if goal.confidence else 'met'} only by {price}.{by_weight}"
    for other, (row, _) in neighbours(search, has_result=False)[-1:]:
        share = float(scenario.rows(row).flagged) / scenario.total
        hint += f" {' and '.join(map(str, other.goal.limits))} would flag {share:.1%} of the cases."
    return hint
