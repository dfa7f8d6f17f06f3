"""The outcome of two thresholds, with a zone between them whose cases go to review."""

import math
from dataclasses import dataclass, field

import pandas as pd

from ..inputs.checks import methods_suggest_keywords, suggestion
from ..stats.metrics import ALIASES, METRICS, listed_metrics, metric_name
from ..table.decimals import in_full
from ..table.table import CELLS
from .goal import OF_ZONE
from .outcome import RULE_OUT, Outcome
from .point import OperatingPoint

_FOR_A_PAPER = (*RULE_OUT, "specificity", "fpr", "precision", "lr_positive", "flagged_share")


@dataclass(frozen=True, repr=False)
@methods_suggest_keywords
class Triage:
    """Three outcomes: cleared short of ``review_from``, flagged from ``threshold``, else reviewed.

    Every metric is an attribute too. Recall, ``fnr``, NPV and ``lr_negative`` are those of
    ``rule_out``, and the others those of ``rule_in``.

    Attributes
    ----------
    rule_out, rule_in : OperatingPoint
        The outcome of each threshold by itself.
    cost : float
        The total, where a reviewed case costs ``Costs.review`` and is then decided rightly.

    Examples
    --------
    >>> import roc_widget as rw
    >>> curve = rw.Curve([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9])
    >>> policy = curve.triage(0.3, 0.65, costs=rw.Costs(fp=20, fn=100, review=2))
    >>> policy.reviewed, policy.recall, policy.precision, policy.cost
    (2, 1.0, 1.0, 4.0)
    """

    rule_out: OperatingPoint
    rule_in: OperatingPoint
    cost: float
    _outcome: Outcome = field(compare=False)

    @property
    def review_from(self) -> float:
        """The threshold at the rule-out end."""
        return self.rule_out.threshold

    @property
    def threshold(self) -> float:
        """The threshold at the rule-in end."""
        return self.rule_in.threshold

    @property
    def reviewed(self) -> float:
        """The number of cases in the zone; with weights, their sum."""
        return self.rule_out.flagged - self.rule_in.flagged

    @property
    def reviewed_share(self) -> float:
        """Their share of all cases."""
        return self._outcome.value("reviewed_share")

    def end_for(self, metric: str) -> OperatingPoint:
        """Return the end that a metric speaks for.

        Examples
        --------
        >>> import roc_widget as rw
        >>> policy = rw.Curve([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9]).triage(0.3, 0.65)
        >>> policy.end_for("recall").threshold, policy.end_for("precision").threshold
        (0.3, 0.65)
        """
        return self.rule_out if ALIASES.get(metric, metric) in RULE_OUT else self.rule_in

    def __getattr__(self, name: str) -> float:
        if name not in (*CELLS, *METRICS, *ALIASES):
            raise AttributeError(f"There is no metric {name!r}. {suggestion(name, METRICS)}")
        return getattr(self.rule_out if name in ("fn", "tn") else self.end_for(name), name)

    def interval(self, metric: str, *, level: float = 0.95) -> tuple[float, float]:
        """Return a metric's confidence interval at its end. The total cost has none.

        Examples
        --------
        >>> import roc_widget as rw
        >>> policy = rw.Curve([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9]).triage(0.3, 0.65)
        >>> [round(end, 2) for end in policy.interval("recall")]
        [0.44, 1.0]
        """
        return self._outcome.interval(metric_name(metric, also=OF_ZONE), level)

    def to_frame(self, *, level: float = 0.95) -> pd.DataFrame:
        """Return the table for a paper: the metrics of each end, with their intervals.

        Examples
        --------
        >>> import roc_widget as rw
        >>> policy = rw.Curve([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9]).triage(0.3, 0.65)
        >>> policy.to_frame().loc["recall", ["end", "threshold", "estimate"]].to_dict()
        {'end': 'rule out', 'threshold': 0.3, 'estimate': 1.0}
        """
        rows = {
            name: (
                "rule out" if name in RULE_OUT else "rule in",
                self.end_for(name).threshold,
                getattr(self, name),
                *self.interval(name, level=level),
            )
            for name in _FOR_A_PAPER
        }
        share = self.reviewed_share, *self.interval("reviewed_share", level=level)
        rows["reviewed_share"] = ("between", math.nan, *share)
        columns = ["end", "threshold", "estimate", "low", "high"]
        table = pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis("metric")
        if self.rule_out.level is not None:
            levels = {"rule out": self.rule_out.level, "rule in": self.rule_in.level}
            table.insert(2, "level", table["end"].map(levels))
        return table

    def to_dict(self) -> dict[str, float]:
        """Return both thresholds, the cases that are decided or reviewed, and every metric.

        Examples
        --------
        >>> import roc_widget as rw
        >>> policy = rw.Curve([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9]).triage(0.3, 0.65)
        >>> policy.to_dict()["reviewed"]
        2
        """
        names = ("threshold", "review_from", *CELLS, *OF_ZONE, *listed_metrics())
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        return (
            f"Triage(review_from={in_full(self.review_from)}, threshold={in_full(self.threshold)}, "
            f"reviewed={self.reviewed:.10g}, recall={self.recall:.3f}, "
            f"precision={self.precision:.3f}, cost={self.cost:.10g})"
        )
