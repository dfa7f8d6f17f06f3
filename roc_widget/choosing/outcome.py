"""What thresholds lead to. One threshold is a review zone with nothing in it.

``OperatingPoint`` and ``Triage`` are its public faces, and ``js/core/outcome.ts`` is its twin.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..stats.intervals import UNDEFINED, Intervals, level_after_search
from ..stats.metrics import GOALS, METRICS
from ..stats.proportions import Proportion, z_for
from ..stats.rates import rates_at, share_flagged
from ..table.table import CELLS
from .goal import OF_ZONE

#: These are about the cases that are cleared. Every other metric speaks for the rule-in end.
RULE_OUT = ("recall", "fnr", "npv", "lr_negative")


#: A share whose interval is wider than this is shown as its range. So is a count whose interval
#: is wider than itself, or than this share of its side.
WIDE = 0.3


def cells_of(name: str) -> tuple[str, ...]:
    """The cells behind a metric or a cell."""
    return METRICS[name].cells if name in METRICS else (name,) if name in CELLS else ()


@dataclass(frozen=True, eq=False)
class Outcome:
    #: At the threshold, and at the start of the review zone. Without a zone they are one object.
    rule_in: Intervals
    rule_out: Intervals
    #: The total, in which a reviewed case costs a review and is then decided rightly.
    cost: float
    review_cost: float

    @property
    def has_zone(self) -> bool:
        return self.rule_out is not self.rule_in

    @property
    def everyone(self) -> float:
        return float(self.rule_in.row.everyone)

    def end_for(self, name: str) -> Intervals:
        return self.rule_out if name in (*RULE_OUT, *OF_ZONE, "fn", "tn") else self.rule_in

    def value(self, name: str) -> float:
        """A metric, or a cell of the cases that are not reviewed."""
        if name in OF_ZONE:
            reviewed = float(self.rule_out.row.flagged - self.rule_in.row.flagged)
            return reviewed if name == "reviewed" else reviewed / self.everyone
        if name == "cost":
            return self.cost
        row = self.end_for(name).row
        return float(GOALS[name].compute(row) if name in GOALS else getattr(row, name))

    @property
    def columns(self) -> list[tuple[float, float]]:
        """The negatives and positives that are cleared, reviewed (in a zone) and flagged."""
        out, into = self.rule_out.row, self.rule_in.row
        reviewed = [(out.fp - into.fp, out.tp - into.tp)] if self.has_zone else []
        return [(float(a), float(b)) for a, b in [(out.tn, out.fn), *reviewed, (into.fp, into.tp)]]

    def proportion(self, name: str) -> Proportion | None:
        """The evidence behind a metric, if it is a plain proportion."""
        end = self.end_for(name)
        if name in OF_ZONE:
            return self._reviewed(end) if name == "reviewed_share" else None
        return end.proportion(name)

    def evidence(self, name: str) -> Proportion | None:
        """The same, made as much smaller as a search widens the interval."""
        if (proportion := self.proportion(name)) and self.rule_in.searched:
            shrink = (z_for(0.95) / z_for(level_after_search(0.95))) ** 2
            return proportion._replace(size=proportion.size * shrink)
        return proportion

    def _reviewed(self, end: Intervals) -> Proportion:
        size = share_flagged(end.rates).size
        if end.rescaled:
            by_class = rates_at(end.at, end.overall, end.sampling.by_class, end.tested_level)
            mix = np.array([end.row.tp + end.row.fn, end.row.fp + end.row.tn]) / self.everyone
            size = 1 / (mix**2 / by_class.sizes[:2]).sum()
        return Proportion(self.value("reviewed_share"), float(size))

    def interval(self, name: str, level: float = 0.95) -> tuple[float, float]:
        end = self.end_for(name).at_level(level)
        if name not in OF_ZONE:
            return UNDEFINED if name == "cost" and self.value("reviewed") else end.of(name)
        low, high = end.of_proportion(self._reviewed(end))
        unit = self.everyone if name == "reviewed" else 1
        return low * unit, high * unit

    def is_estimate(self, name: str) -> bool:
        return self.end_for(name).is_estimate(cells_of(name))

    def range_if_vague(self, name: str) -> tuple[float, float] | None:
        """For an estimate from some labels that says too little to be shown, its interval."""
        end = self.end_for(name)
        if not self.is_estimate(name) or name == "cost":
            return None
        if name in CELLS:
            low, high = self.interval("precision" if name in ("tp", "fp") else "npv")
            side = float(end.row.flagged if name in ("tp", "fp") else end.row.cleared)
            low, high = (low, high) if name in ("tp", "tn") else (1 - high, 1 - low)
            low, high = low * side, high * side
            is_vague = not high - low <= min(self.value(name), WIDE * side)
        else:
            low, high = self.interval(name)
            is_vague = high - low > WIDE * max(low, 1) or math.isnan(self.value(name))
        return (low, high) if is_vague and not math.isnan(low) else None

    def figures(self, name: str, level: float = 0.95) -> list[float]:
        """A metric's estimate and its interval."""
        return [self.value(name), *self.interval(name, level)]

    def supported(self, name: str) -> float:
        """The value, or NaN where only its range may be shown."""
        return math.nan if self.range_if_vague(name) else self.value(name)

    def supported_figures(self, name: str) -> list[float]:
        return [self.supported(name), *self.interval(name)]

    def cost_interval(self) -> tuple[float, float]:
        """The cost is a term for each end of the zone, and their errors add as independent ones."""
        if not self.value("reviewed"):
            return self.interval("cost")
        terms = (
            self.rule_out.reach_of_cost(("tp", "fn"), self.review_cost),
            self.rule_in.reach_of_cost(("fp", "tn"), -self.review_cost),
        )
        down, up = (math.hypot(*reaches) for reaches in zip(*terms, strict=True))
        return self.cost - down, self.cost + up
