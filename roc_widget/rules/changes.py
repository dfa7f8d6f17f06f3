"""Which figures differ between a rule's recorded sample and a new one, beyond chance in both."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ..choosing.goal import TOTALS
from ..choosing.verdicts import Policy, can_speak
from ..stats.proportions import Proportion, z_for
from .fields import RuleFields

#: The risk of a false alarm is 5% in all. The same share goes to all rows with or without periods,
#: so that a check and a widget by period agree on them.
RISK = 0.04
PERIODS_RISK = 0.01


class Change(NamedTuple):
    #: The group, label or period; None for all rows.
    part: Any
    metric: str
    #: A total is given for each case.
    was: float
    now: float
    is_estimate: bool
    #: Where the labels say too little for a figure, its range.
    ends: tuple[float, float] | None

    def in_words(self, write: Callable[[float], str]) -> str:
        now = f"about {write(self.now)}" if self.is_estimate else write(self.now)
        now = "between {} and {}".format(*map(write, self.ends)) if self.ends else now
        return f"from {write(self.was)} to {now}{' per case' if self.metric in TOTALS else ''}"


def changes_in(
    rule: RuleFields, policies: Mapping[Any, Policy], risk: float = RISK
) -> list[Change]:
    """All the figures of all the parts share the risk."""
    pairs = [
        (name, metric)
        for name, policy in policies.items()
        for metric in rule._part(name).figures
        if _is_comparable(rule._part(name), metric) and can_speak(policy.scenario, metric)
    ]
    found = (
        _change(rule._part(name), policies[name], name, metric, risk / len(pairs))
        for name, metric in pairs
    )
    return list(filter(None, found))


def _is_comparable(rule: RuleFields, metric: str) -> bool:
    # The numbers flagged and reviewed would only repeat their shares.
    is_repeat = metric in ("flagged", "reviewed")
    # A few cases' weights hardly move the shares of all cases.
    is_rough = metric in rule.rough and not metric.endswith("_share")
    return not (is_repeat or is_rough or None in rule.figures[metric])


def _change(rule: RuleFields, policy: Policy, name: Any, metric: str, risk: float) -> Change | None:
    sizes = (rule._total, policy.scenario.total) if metric in TOTALS else (1, 1)
    was = [(figure or 0) / sizes[0] for figure in rule.figures[metric]]
    if metric in rule.sizes and (new := policy.outcome.proportion(metric)):
        differs = Proportion(was[0], rule.sizes[metric]).p_value_of_gap(new) <= risk
    else:
        now = [figure / sizes[1] for figure in policy.outcome.figures(metric, 1 - risk)]
        differs = _are_apart(was, now, risk)
    if not differs:
        return None
    value, ends = policy.outcome.value(metric) / sizes[1], policy.outcome.range_if_vague(metric)
    return Change(name, metric, was[0], value, policy.outcome.is_estimate(metric), ends)


def _are_apart(was: list[float], now: list[float], risk: float) -> bool:
    """Whether the gap is more than both intervals reach towards each other, added as errors are."""
    recorded_end, new_end = (2, 1) if now[0] > was[0] else (1, 2)
    widened = (was[recorded_end] - was[0]) * z_for(1 - risk) / z_for(0.95)
    return abs(now[0] - was[0]) > math.hypot(widened, now[new_end] - now[0])
