"""The outcome of one threshold."""

import math
from dataclasses import dataclass, field

from .checks import listed, suggestion, suggests_keywords
from .decimals import in_full
from .intervals import UNDEFINED, effective_size, wilson, z_for
from .metrics import ALIASES, METRICS, Rows, metric_name
from .table import CELLS, Outcomes


@dataclass(frozen=True, repr=False)
class OperatingPoint:
    """A threshold with its confusion matrix. Every metric is an attribute.

    A metric with a zero denominator is NaN.

    Attributes
    ----------
    threshold : float
    tp, fp, fn, tn : int or float
        The four counts; floats with weights or under another prevalence.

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
    _row: Rows = field(compare=False)
    _squares: Outcomes = field(compare=False)

    def __getattr__(self, name: str) -> float:
        metric = METRICS.get(ALIASES.get(name, name))
        if metric is None:
            raise AttributeError(f"There is no metric {name!r}. {suggestion(name, METRICS)}")
        return self.tp + self.fp if name == "flagged" else float(metric.compute(self._row))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *METRICS, *ALIASES]

    @suggests_keywords
    def interval(self, metric: str, *, level: float = 0.95) -> tuple[float, float]:
        """Return Wilson's confidence interval for a proportion, or NaNs where it has no value.

        Examples
        --------
        >>> import roc_widget as rw
        >>> point = rw.Curve([1] * 10 + [0], [0.9] * 5 + [0.1] * 6).at(0.5)
        >>> [round(end, 3) for end in point.interval("recall")]
        [0.237, 0.763]
        """
        z, among = z_for(level), METRICS[metric_name(metric)].among
        if not among:
            proportions = [name for name, other in METRICS.items() if other.among]
            raise ValueError(
                f"{metric!r} is not a proportion, so it has no Wilson interval. These have one: "
                f"{listed(proportions, 20)}."
            )
        share = getattr(self, metric)
        if math.isnan(share):
            return UNDEFINED
        size = effective_size(
            sum(getattr(self, cell) for cell in among),
            sum(getattr(self._squares, cell) for cell in among),
        )
        low, high = wilson(share, size, z)
        return float(low), float(high)

    def to_dict(self) -> dict[str, float]:
        """Return the threshold, the four counts and every metric by name."""
        return {name: getattr(self, name) for name in ("threshold", *CELLS, *METRICS)}

    def __repr__(self) -> str:
        counts = ", ".join(f"{cell}={getattr(self, cell):.10g}" for cell in CELLS)
        return (
            f"OperatingPoint(threshold={in_full(self.threshold)}, {counts}, "
            f"precision={self.precision:.3f}, recall={self.recall:.3f})"
        )
