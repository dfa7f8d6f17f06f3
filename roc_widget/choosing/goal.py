"""What a search aims at, and within which limits."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..inputs.arrays import Array
from ..inputs.checks import as_number, as_share
from ..stats.metrics import ALIASES, GOALS, METRICS, Rows, metric_name

#: Values this close, relative to their size, differ by rounding alone.
ROUNDING = 1e-12
#: What a review zone adds to the metrics.
OF_ZONE = ("reviewed", "reviewed_share")
#: The metrics that grow with the number of cases.
TOTALS = ("flagged", "reviewed", "cost")


@dataclass(frozen=True)
class Limit:
    metric: str
    #: 1 for at least, -1 for at most.
    sign: int
    bound: float

    def is_met_by(self, value: Any, cost_size: float) -> Any:
        return (value - self.bound) * self.sign >= -slack(self.metric, self.bound, cost_size)

    def __str__(self) -> str:
        return f"{self.metric} {'>=' if self.sign > 0 else '<='} {self.bound:.12g}"


@dataclass(frozen=True)
class Goal:
    """A metric to optimise, and limits on others."""

    metric: str
    limits: tuple[Limit, ...] = ()
    #: How sure it must be that the limits hold in the population; None asks only the sample.
    confidence: float | None = None
    #: The number of cases that a limit on a total was set for; None means those at hand.
    per: float | None = None

    @classmethod
    def read(
        cls,
        metric: Any,
        at_least: Any,
        at_most: Any,
        confidence: Any = None,
        aliases: Mapping[str, str] = ALIASES,
    ) -> "Goal":
        name = metric_name(metric, also=("eer", *OF_ZONE), aliases=aliases)
        if name in GOALS and not GOALS[name].better:
            reason = (
                "each threshold stands for different costs, so the lowest one always wins. "
                'Use "cost" with costs='
                if name == "net_benefit"
                else f"neither more nor less is better. Limit it with at_most={{{name!r}: ...}}"
            )
            raise ValueError(f"{name!r} cannot be optimised: {reason}.")
        lower = _limits("at_least", at_least, 1, aliases)
        limits = (*lower, *_limits("at_most", at_most, -1, aliases))
        if name == "flagged" and not limits:
            raise ValueError(
                '"flagged" means as many as the limits allow. Add one, such as '
                'at_most={"flagged": 200}.'
            )
        if confidence is not None:
            confidence = as_share("confidence", confidence)
            if confidence < 0.5:
                raise ValueError(
                    f"confidence is the chance that the limits hold. For {confidence:g} as the "
                    f"risk, pass {1 - confidence:g}."
                )
            if not limits:
                raise ValueError(
                    'confidence is about limits. Add one, such as at_least={"recall": 0.9}.'
                )
        return cls(name, limits, confidence)

    @property
    def needs_zone(self) -> bool:
        return not self.metrics.isdisjoint(OF_ZONE)

    @property
    def metrics(self) -> set[str]:
        return {self.metric, *(limit.metric for limit in self.limits)}

    def merits(self, rows: Rows, cost_size: float) -> Array:
        """The metric turned so that more is better; -inf where undefined or out of limits."""
        metric = GOALS[self.metric]
        return limited(metric.compute(rows) * metric.better, self.limits, rows, cost_size)

    def pick(self, merits: Array, fp: Array, cost_size: float) -> int | None:
        """Return the position of the winner, or None if no row is allowed."""
        top = merits.max()
        if top == -np.inf:
            return None
        tied = np.flatnonzero(merits >= top - slack(self.metric, top, cost_size))
        # The first flags fewest, unless a later one finds more for the same false alarms.
        return int(tied[fp[tied] == fp[tied[0]]][-1])


def _limits(argument: str, bounds: Any, sign: int, aliases: Mapping[str, str]) -> list[Limit]:
    """Of two limits on one metric, under its different names, the stricter stands."""
    if bounds is None:
        return []
    if not isinstance(bounds, Mapping):
        raise TypeError(f'{argument} must be a dict such as {{"recall": 0.9}}, not {bounds!r}.')
    strictest: dict[str, float] = {}
    for name, bound in bounds.items():
        metric = metric_name(name, f"A key of {argument}", OF_ZONE, aliases)
        number = as_number(f"{argument}[{name!r}]", bound)
        if is_share(metric) and number > 1:
            raise ValueError(
                f"{argument}[{name!r}] is {number:g}, but {name} is at most 1. "
                f"For {number:g}%, pass {number / 100:g}."
            )
        if number < 0 and (is_share(metric) or metric in ("flagged", "reviewed", "fp_per_unit")):
            raise ValueError(f"{argument}[{name!r}] is {number:g}, but {name} is never negative.")
        strictest[metric] = max(strictest.get(metric, number) * sign, number * sign) * sign
    return [Limit(metric, sign, bound) for metric, bound in strictest.items()]


def is_share(metric: str) -> bool:
    return METRICS[metric].is_share if metric in METRICS else metric == "reviewed_share"


def slack(metric: str, value: float, cost_size: float) -> float:
    if metric == "cost":
        return ROUNDING * cost_size
    # Differences such as Youden's J carry the rounding of terms near 1.
    is_difference = metric in ("youden", "mcc", "kappa", "net_benefit", "eer")
    return ROUNDING * max(abs(value), float(is_difference))


def limited(merits: Array, limits: Iterable[Limit], rows: Rows, cost_size: float) -> Array:
    """The merits, with -inf where they are undefined or a limit is missed."""
    allowed = ~np.isnan(merits)
    for limit in limits:
        allowed = allowed & limit.is_met_by(METRICS[limit.metric].compute(rows), cost_size)
    return np.where(allowed, merits, -np.inf)
