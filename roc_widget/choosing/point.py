"""The outcome of one threshold."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import pandas as pd

from ..inputs.checks import methods_suggest_keywords, suggestion
from ..stats.intervals import Intervals
from ..stats.metrics import ALIASES, METRICS, listed_metrics, metric_name
from ..table.decimals import in_full
from ..table.table import CELLS


@dataclass(frozen=True, repr=False)
@methods_suggest_keywords
class OperatingPoint:
    """A threshold with its confusion matrix. Every metric is an attribute.

    A metric with a zero denominator is NaN.

    Attributes
    ----------
    threshold : float
    tp, fp, fn, tn : int or float
        The four counts; floats with weights, under another prevalence, or as estimates from few
        labels. They are NaN where no label speaks for them.
    level
        For ordered categories, the least suspicious one that is flagged; otherwise None.

    Examples
    --------
    >>> import roc_widget as rw
    >>> point = rw.Curve([0, 1, 0, 1, 1], [0.1, 0.4, 0.6, 0.7, 0.9]).at(0.5)
    >>> point.tp, point.fp, point.specificity
    (2, 1, 0.5)
    """

    threshold: float
    tp: float
    fp: float
    fn: float
    tn: float
    cost: float
    _intervals: Intervals = field(compare=False)
    level: Any = None
    #: Other names for metrics.
    _aliases: ClassVar[Mapping[str, str]] = ALIASES

    def __getattr__(self, name: str) -> float:
        metric = METRICS.get(self._aliases.get(name, name))
        if metric is None:
            raise AttributeError(f"There is no metric {name!r}. {suggestion(name, METRICS)}")
        value = float(metric.compute(self._intervals.row))
        is_count = isinstance(self.tp, int) or (self._intervals.row.sides and value % 1 == 0)
        return int(value) if name == "flagged" and is_count else value

    @property
    def searched(self) -> bool:
        """Whether a search of these rows picked the threshold, which the intervals allow for."""
        return self._intervals.searched

    @property
    def _metrics(self) -> list[str]:
        return listed_metrics(self._intervals.is_detector)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *METRICS, *ALIASES]

    def interval(self, metric: str, *, level: float = 0.95) -> tuple[float, float]:
        """Return a metric's confidence interval at this threshold, or NaNs where it has no value.

        A plain proportion gets Wilson's interval, widened where it rests on a few events. Any other
        metric gets the range that it takes over the plausible values of three rates. Where a
        search picked the threshold, the interval is wider, to allow for that.

        Examples
        --------
        >>> import roc_widget as rw
        >>> point = rw.Curve([1] * 10 + [0], [0.9] * 5 + [0.1] * 6).at(0.5)
        >>> [round(end, 3) for end in point.interval("recall")]
        [0.237, 0.763]
        """
        return self._intervals.at_level(level).of(metric_name(metric, aliases=self._aliases))

    def to_frame(self, *, level: float = 0.95) -> pd.DataFrame:
        """Return the table for a paper: each metric's ``estimate``, ``low`` and ``high``.

        Examples
        --------
        >>> import roc_widget as rw
        >>> curve = rw.Curve([1, 1, 0, 0], [2, 1, 2, 1], counts=[90, 10, 50, 850])
        >>> curve.at(2).to_frame().loc["lr_positive"].round(1).to_dict()
        {'estimate': 16.2, 'low': 12.3, 'high': 21.4}
        """
        intervals, names = self._intervals.at_level(level), self._metrics
        return pd.DataFrame(
            [(getattr(self, name), *intervals.of(self._aliases.get(name, name))) for name in names],
            index=pd.Index(names, name="metric"),
            columns=["estimate", "low", "high"],
        )

    def to_dict(self) -> dict[str, float]:
        """Return the threshold, the four counts and every metric by name.

        Examples
        --------
        >>> import roc_widget as rw
        >>> rw.Curve([0, 1, 1], [0.1, 0.4, 0.9]).at(0.5).to_dict()["recall"]
        0.5
        """
        return {name: getattr(self, name) for name in ("threshold", *CELLS, *self._metrics)}

    def __repr__(self) -> str:
        counts = ", ".join(f"{cell}={getattr(self, cell):.10g}" for cell in CELLS)
        searched = ", searched=True" if self.searched else ""
        level = "" if self.level is None else f"level={self.level!r}, "
        if self._intervals.row.sides:
            counts = ", ".join(f"{name}={getattr(self, name):.0f}" for name in ("flagged", *CELLS))
        return (
            f"OperatingPoint(threshold={in_full(self.threshold)}, {level}{counts}, "
            f"precision={self.precision:.3f}, recall={self.recall:.3f}{searched})"
        )


#: Where flagged means answered, the accuracy is that of the answers.
ANSWERED_ALIASES = {"accuracy": "precision", "coverage": "flagged_share"}


class AnsweredPoint(OperatingPoint):
    """A threshold on the confidence, under which cases are set aside."""

    _aliases: ClassVar[Mapping[str, str]] = {**ALIASES, **ANSWERED_ALIASES}
