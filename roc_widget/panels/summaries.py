"""The rows that sum up several curves. ``js/core/summaries.ts`` does the same."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..choosing.triage import Triage
from ..stats.metrics import METRICS, Rows
from .view import View


def _together(view: View, name: str) -> float:
    """The metric over all curves' cases, each at its own threshold."""
    if name == "cost" or name not in METRICS:
        return sum(getattr(outcome, name) for outcome in view.outcomes)
    points = [one.end_for(name) if isinstance(one, Triage) else one for one in view.outcomes]
    tp, fp, fn, tn, cost = np.sum([(p.tp, p.fp, p.fn, p.tn, p.cost) for p in points], axis=0)
    risks = {float(point.intervals.row.risk) for point in points}
    risk = risks.pop() if len(risks) == 1 else np.nan
    return float(METRICS[name].compute(Rows(risk, tp, fp, fn, tn, cost)))


def _of_values(summarise: "Callable[[pd.Series], float]") -> Callable[[View, str], float]:
    def summary(view: View, name: str) -> float:
        return float(summarise(pd.Series([getattr(p, name) for p in view.outcomes]).dropna()))

    return summary


SUMMARIES = {
    "All": _together,
    "Gap": _of_values(lambda values: values.max() - values.min() if len(values) > 1 else np.nan),
    "Mean": _of_values(pd.Series.mean),
    "Lowest": _of_values(pd.Series.min),
    "Highest": _of_values(pd.Series.max),
}


def summary_rows(view: View) -> dict[str, dict[str, float]]:
    return {
        label: {name: SUMMARIES[label](view, name) for name in view.metrics}
        for label in view.kind.summaries
    }
