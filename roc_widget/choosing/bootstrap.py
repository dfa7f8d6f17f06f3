"""How much the chosen threshold owes to chance, and how it does on cases it has not seen."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..inputs.arrays import Array
from ..inputs.cases import Cases
from ..inputs.checks import as_count, as_share
from ..inputs.progress import progress_bar
from ..stats.metrics import METRICS, listed_metrics, row_columns
from ..table.decimals import in_full
from ..table.table import CELLS, Outcomes
from .goal import Goal
from .point import OperatingPoint
from .resampling import ResampledClass, Resampler
from .scenario import Scenario
from .search import Search
from .shortfalls import best_choice

# For these, flagging one more negative and nothing else never helps.
_HURT_BY_NEGATIVES = {
    *("youden", "closest_topleft", "f1", "f2", "accuracy", "balanced_accuracy"),
    *("recall", "specificity", "fpr", "fnr"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap:
    """The result of :meth:`Curve.bootstrap_best`.

    Attributes
    ----------
    point : OperatingPoint
        The best threshold on the whole sample, with its optimistic in-sample figures.
    draws : pandas.DataFrame
        Each draw's threshold and out-of-bag metrics, with counts scaled to the whole sample.
    failed : int
        The number of draws in which no threshold met the limits.

    Examples
    --------
    >>> import roc_widget as rw
    >>> curve = rw.Curve("poor_health", "score", data=rw.datasets.rand_health())
    >>> result = curve.bootstrap_best("f2", n=100)
    >>> len(result.thresholds), result.failed
    (100, 0)
    """

    goal: Goal
    point: OperatingPoint
    draws: pd.DataFrame
    level: float
    failed: int
    _shown: tuple[str, ...]

    @property
    def metric(self) -> str:
        """The metric that was optimised."""
        return self.goal.metric

    @property
    def thresholds(self) -> Array:
        """The threshold chosen in each draw that could meet the limits."""
        return self.draws["threshold"].to_numpy()

    @property
    def interval(self) -> tuple[float, float]:
        """The central ``level`` share of those thresholds."""
        low, high = np.quantile(self.thresholds, self._tails)
        return float(low), float(high)

    @property
    def in_sample(self) -> float:
        """The optimised metric on the whole sample, which flatters it."""
        return self._outcome(self.point)

    @property
    def out_of_bag(self) -> float:
        """The mean of the optimised metric on the cases that each draw left out."""
        return float(self._outcome(self.draws).mean())

    def _outcome(self, metrics: Any) -> Any:
        """A search for equal error rates is judged by their mean."""
        if self.metric == "eer":
            return (metrics.fpr + metrics.fnr) / 2
        return getattr(metrics, self.metric)

    @property
    def _tails(self) -> list[float]:
        return [0.5 - self.level / 2, 0.5 + self.level / 2]

    def to_frame(self) -> pd.DataFrame:
        """Return every metric in sample, beside its out-of-bag mean and range.

        Examples
        --------
        >>> import roc_widget as rw
        >>> curve = rw.Curve([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9])
        >>> len(curve.bootstrap_best("youden", n=50).to_frame()) > 0
        True
        """
        draws = self.draws[listed_metrics()]
        low, high = (draws.quantile(tail) for tail in self._tails)
        in_sample = {name: getattr(self.point, name) for name in listed_metrics()}
        columns = {"in_sample": in_sample, "out_of_bag": draws.mean(), "low": low, "high": high}
        return pd.DataFrame(columns)

    def __repr__(self) -> str:
        low, high = self.interval
        lines = [
            f"Best {self.metric} at {in_full(self.point.threshold)}. In {self.level:.0%} of "
            f"{len(self.draws):,} draws it lay from {low:.4g} to {high:.4g}.",
            self.to_frame().loc[list(self._shown)].to_string(float_format="{:,.3f}".format),
        ]
        if self.failed:
            lines.append(f"In {self.failed:,} more draws no threshold met the limits.")
        return "\n".join(lines)


def bootstrap(
    scenario: Scenario, cases: Cases, goal: Goal, n: int, seed: Any, level: float
) -> Bootstrap:
    """Resample, choose as ``best`` does, and score the choice on the rest."""
    scenario.table.check_is_classifier("The bootstrap")
    if scenario.table.labelling:
        raise ValueError(
            "The bootstrap needs every row's label. The intervals already allow for a search."
        )
    n, level = as_count("n", n, 2, 100_000), as_share("level", level)
    table, cost_size = scenario.table, scenario.cost_size
    search = Search(scenario, goal)
    point = replace(scenario, searched=True).point(search.thresholds(best_choice(search))[0])
    resampler = Resampler(scenario, cases, seed)
    classes = positives, negatives = resampler.classes
    candidates = np.arange(len(table))
    if _ends_on_a_positive(scenario, goal):
        candidates = np.unique(np.append(positives.rows, 0))
    cuts = [side.flagged_by(candidates) for side in classes]
    thresholds = table.last_scores(candidates) if "net_benefit" in goal.metrics else np.nan

    records = []
    for _ in progress_bar(range(n), desc="Bootstrap", unit="draw", delay=2, leave=False):
        resampler.draw()
        tp, all_positives, positive_amounts = positives.in_bag(cuts[0])
        fp, all_negatives, negative_amounts = negatives.in_bag(cuts[1])
        rows = scenario.price(
            Outcomes(tp, fp, all_positives - tp, all_negatives - fp),
            positive_amounts | negative_amounts,
            scenario.factors(all_positives, all_negatives),
            thresholds,
            with_cost="cost" in goal.metrics,
        )
        winner = goal.pick(goal.merits(rows, cost_size), fp, cost_size)
        if winner is not None:
            threshold = _between_drawn(scenario, classes, int(candidates[winner]))
            row = int(table.row_at(threshold))
            left_out = positives.out_of_bag(row) | negatives.out_of_bag(row)
            records.append({"threshold": threshold, **left_out})
    if not records:
        raise ValueError(f"None of the {n:,} draws could meet the limits. Loosen them.")
    aim = ("fpr", "fnr") if goal.metric == "eer" else (goal.metric,)
    shown = (*aim, *(limit.metric for limit in goal.limits), "recall", "precision", "fpr")
    draws = _with_metrics(scenario, pd.DataFrame(records))
    return Bootstrap(goal, point, draws, level, n - len(draws), tuple(dict.fromkeys(shown)))


def _ends_on_a_positive(scenario: Scenario, goal: Goal) -> bool:
    """Whether the winner cannot lie inside a run of negatives, so those rows can be skipped."""
    safe = set(_HURT_BY_NEGATIVES)
    costs = scenario.costs
    if not costs.per_row and costs.fp >= costs.tn:
        safe.add("cost")
    return goal.metric in safe and all(
        (limit.metric in safe and limit.sign == METRICS[limit.metric].better)
        or (limit.metric in ("flagged", "flagged_share") and limit.sign < 0)
        for limit in goal.limits
    )


def _between_drawn(scenario: Scenario, classes: list[ResampledClass], row: int) -> float:
    """The threshold that ``best`` would give on the resample, which lacks some scores."""
    flagged, spared = zip(*(side.drawn_beside(row) for side in classes), strict=True)
    last, following = int(max(flagged)), min(spared)
    table = scenario.table
    if last == 0 or following == np.inf:
        return table.short_threshold(0 if last == 0 else len(table) - 1)
    return table.threshold_between(last, int(following))


def _with_metrics(scenario: Scenario, raw: pd.DataFrame) -> pd.DataFrame:
    thresholds = raw["threshold"].to_numpy()
    counts = Outcomes(*(raw[cell].to_numpy() for cell in CELLS))
    amounts = {cell: raw[f"cost_{cell}"].to_numpy() for cell in scenario.costs.per_row}
    rows = scenario.price(counts, amounts, scenario.own_factors, thresholds)
    return pd.DataFrame(row_columns(thresholds, rows))
