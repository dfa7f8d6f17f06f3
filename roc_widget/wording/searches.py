"""How the thresholds came about, in words."""

import math
from collections.abc import Iterator

from ..choosing.goal import OF_ZONE, Goal, Limit
from ..model.decision import Searched
from ..model.model import Model
from ..panels.view import View
from ..stats.metrics import METRICS
from ..table.decimals import in_full
from .notes import some_names

_SINCE = {
    "data": "on earlier data",
    "costs": "under other costs",
    "prevalence": "at another prevalence",
}
AIMS = {
    "flagged": "most cases flagged",
    "cost": "lowest total cost",
    "youden": "best balance of the two errors (Youden's J)",
}


def limit_text(limit: Limit, view: View) -> str:
    side = "least" if limit.sign > 0 else "most"
    return f"{view.named(limit.metric)} at {side} {in_full(limit.bound)}"


def aim_text(goal: Goal, view: View) -> str:
    aim = "fewest reviews" if goal.metric in OF_ZONE else "most nearly equal error rates"
    if goal.metric in AIMS:
        aim = AIMS[goal.metric]
    elif goal.metric in METRICS:
        extreme = "highest" if METRICS[goal.metric].better > 0 else "lowest"
        aim = f"{extreme} {view.named(goal.metric)}"
    if goal.metric == "flagged" and [limit.metric for limit in goal.limits] == ["flagged"]:
        return f"{aim}, up to {in_full(goal.limits[0].bound)}"
    limits = " and ".join(limit_text(limit, view) for limit in goal.limits)
    promise = "a promise of " if goal.confidence else ""
    return f"{aim} with {promise}{limits}" if limits else aim


def origin_sentences(model: Model, view: View) -> Iterator[str]:
    """One for each way in which the curves on show came by their thresholds."""
    data = model.data
    if view.is_shared or len(model.shown) == 1:
        subject = "The threshold" if view.review_from is None else "The pair of thresholds"
        yield f"{subject} {_how(model, model.ruled[0], view)}."
        return
    names: dict[str, list[str]] = {}
    for index in data.members:
        names.setdefault(_how(model, index, view), []).append(data.names[index])
    for how, own in names.items():
        whose = f"each {data.kind.name}" if len(names) == 1 else some_names(own)
        yield f"The threshold of {whose} {how}."


def _how(model: Model, index: int, view: View) -> str:
    data, match = model.data, model.decision.match
    if model.is_matched and (leader := model.matched["leader"]) != index:
        if math.isnan(view.policies[leader].outcome.value(match)):
            return f"is not matched, since {data.names[leader]} has no {view.named(match)}"
        return f"was set to match the {view.named(match)} of {data.names[leader]}"
    if origin := model.origin(index):
        return _chosen(model, origin, index, view)
    last = model.decision.searches[index if match == "separate" else -1]
    if last is None or last["source"] == "opening":
        return "was set without a search"
    if last["found"]:
        whose = "saved rule" if last["source"] == "rule" else "search"
        text = model.tracks[index].record.threshold_text(last["found"]["threshold"])
        return f"has been changed since a {whose} gave {text}"
    if model.tracks[index].table.has_trade_off:
        return "was left alone, since no threshold qualified"
    return "was left alone, for want of positives or negatives"


def _chosen(model: Model, origin: Searched, index: int, view: View) -> str:
    if origin["source"] == "rule" or not (origin["goal"] and origin["found"]):
        return "comes from a saved rule"
    data, changed = model.data, model.changed_since(origin)
    words = [f"was chosen for the {aim_text(origin['goal'], view)}"]
    searched = data.by_id.get(origin["curve"], index)
    if len(view.tracks) > 1 and (view.is_shared or searched != index):
        words.append("on all rows" if data.is_all(searched) else f"on {data.names[searched]} alone")
    words += [phrase for name, phrase in _SINCE.items() if name in changed]
    if not origin["found"]["complete"]:
        words.append("as nearly as the browser could tell")
    return ", ".join(words)
