"""The rows that sum up several curves. ``js/core/summaries.ts`` does the same."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from ..stats.metrics import METRICS, Rows
from .view import View

_AREAS = ("auc", "average_precision")
#: As in scikit-learn, a label with none of these counts as 0 in their macro average.
ZERO_IF_UNDEFINED = ("precision", "recall", "f1", "f2")


def _values(view: View, name: str) -> "pd.Series":
    if name in _AREAS:
        return pd.Series([view.tracks[index].record.area for index in view.members])
    outcomes = [view.policies[index].outcome for index in view.members]
    values = pd.Series([one.value(name) for one in outcomes])
    # A figure that may not be shown may still be the lowest, so the others cannot stand for all.
    is_open = any(one.range_if_vague(name) and not np.isnan(one.value(name)) for one in outcomes)
    return values * np.nan if is_open else values


def _macro(view: View, name: str) -> float:
    values, is_zeroed = _values(view, name), name in ZERO_IF_UNDEFINED
    return float((values.fillna(0) if is_zeroed else values).mean())


def _of_all(view: View, name: str) -> float:
    return view.overall_auc if name in _AREAS else view.policies[-1].outcome.value(name)


def _micro(view: View, name: str) -> float:
    """The metric over all labels' cases, each at its own threshold."""
    if name == "auc":
        return view.overall_auc
    if name == "cost" or name not in METRICS:
        return float(_values(view, name).sum(skipna=False))
    rows = [outcome.end_for(name).row for outcome in view.outcomes]
    cells = np.sum([(row.tp, row.fp, row.fn, row.tn, row.cost) for row in rows], axis=0)
    risks = {float(row.risk) for row in rows}
    return float(METRICS[name].compute(Rows(risks.pop() if len(risks) == 1 else np.nan, *cells)))


def _of_values(summarise: "Callable[[pd.Series], float]") -> Callable[[View, str], float]:
    return lambda view, name: float(summarise(_values(view, name).dropna()))


SUMMARIES = {
    "All": _of_all,
    "Micro": _micro,
    "Macro": _macro,
    "Gap": _of_values(lambda values: values.max() - values.min() if len(values) > 1 else np.nan),
    "Mean": _of_values(pd.Series.mean),
    "Lowest": _of_values(pd.Series.min),
    "Highest": _of_values(pd.Series.max),
}


def summary_rows(view: View, names: Sequence[str] = ()) -> dict[str, dict[str, float]]:
    return {
        label: {name: SUMMARIES[label](view, name) for name in names or view.metrics}
        for label in view.kind.summaries
    }
