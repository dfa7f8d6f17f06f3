"""Every metric, declared once. ``js/core/metrics.ts`` computes them in the browser."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from ..inputs.checks import check_choice
from ..table.table import CELLS, Table


@dataclass(frozen=True)
class Rows:
    """What a metric may read: one row of the table, or arrays of many."""

    #: The threshold where it is a probability, NaN otherwise.
    risk: Any
    tp: Any
    fp: Any
    fn: Any
    tn: Any
    cost: Any
    #: The numbers flagged and cleared, where the cells may be unknown.
    sides: tuple[Any, Any] | None = None
    #: The number of a detector's images or documents.
    units: float = np.nan

    @property
    def flagged(self) -> Any:
        return self.sides[0] if self.sides else self.tp + self.fp

    @property
    def cleared(self) -> Any:
        return self.sides[1] if self.sides else self.fn + self.tn

    @property
    def everyone(self) -> Any:
        return self.flagged + self.cleared


@dataclass(frozen=True)
class Metric:
    label: str
    formula: str
    #: 1 if more is better, -1 if less is, 0 if optimising it would mean nothing.
    better: int
    compute: Callable[[Rows], Any]
    #: The cells that it needs to know. The number flagged is known without any.
    cells: tuple[str, ...] = CELLS
    #: Whether it always lies between 0 and 1.
    is_share: bool = False
    #: For a proportion, the cells of its numerator and those of its denominator.
    hits: tuple[str, ...] = ()
    among: tuple[str, ...] = ()


def ratio(numerator: Any, denominator: Any) -> Any:
    """Divide, with NaN for a zero denominator."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.where(denominator == 0, np.nan, np.divide(numerator, denominator))


def _proportion(label: str, better: int, numerator: str, denominator: str) -> Metric:
    hits, among = tuple(numerator.split()), tuple(denominator.split())

    def compute(rows: Rows) -> Any:
        return ratio(*(reduce(add, map(vars(rows).get, cells)) for cells in (hits, among)))

    sums = (cells[0] if len(cells) == 1 else f"({' + '.join(cells)})" for cells in (hits, among))
    return Metric(label, " / ".join(sums).upper(), better, compute, among, True, hits, among)


def _f_score(beta: int, formula: str) -> Metric:
    def compute(r: Rows) -> Any:
        return ratio((1 + beta**2) * r.tp, (1 + beta**2) * r.tp + r.fp + beta**2 * r.fn)

    return Metric(f"F{beta}", formula, 1, compute, ("tp", "fp", "fn"), is_share=True)


def _recall(r: Rows) -> Any:
    return ratio(r.tp, r.tp + r.fn)


def _fpr(r: Rows) -> Any:
    return ratio(r.fp, r.fp + r.tn)


def _fnr(r: Rows) -> Any:
    return ratio(r.fn, r.tp + r.fn)


def _specificity(r: Rows) -> Any:
    return ratio(r.tn, r.fp + r.tn)


def _mcc(r: Rows) -> Any:
    margins = np.sqrt((r.tp + r.fp) * (r.tp + r.fn)) * np.sqrt((r.tn + r.fp) * (r.tn + r.fn))
    return np.clip(ratio(r.tp * r.tn - r.fp * r.fn, margins), -1, 1)


def _kappa(r: Rows) -> Any:
    chance = (r.tp + r.fp) * (r.fp + r.tn) + (r.tp + r.fn) * (r.fn + r.tn)
    return ratio(2 * (r.tp * r.tn - r.fp * r.fn), chance)


METRICS: dict[str, Metric] = {
    "precision": _proportion("Precision", 1, "tp", "tp fp"),
    "recall": _proportion("Recall", 1, "tp", "tp fn"),
    "specificity": _proportion("Specificity", 1, "tn", "tn fp"),
    "fpr": _proportion("False positive rate", -1, "fp", "fp tn"),
    "fnr": _proportion("False negative rate", -1, "fn", "fn tp"),
    "npv": _proportion("NPV", 1, "tn", "tn fn"),
    "fdr": _proportion("False discovery rate", -1, "fp", "fp tp"),
    "accuracy": _proportion("Accuracy", 1, "tp tn", "tp fp fn tn"),
    "balanced_accuracy": Metric(
        "Balanced accuracy",
        "(TP / (TP + FN) + TN / (TN + FP)) / 2",
        1,
        lambda r: (_recall(r) + _specificity(r)) / 2,
        is_share=True,
    ),
    "f1": _f_score(1, "2 × TP / (2 × TP + FP + FN)"),
    "f2": _f_score(2, "5 × TP / (5 × TP + FP + 4 × FN)"),
    "mcc": Metric(
        "MCC", "(TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN))", 1, _mcc
    ),
    "kappa": Metric(
        "Cohen's kappa",
        "2 × (TP × TN − FP × FN) / ((TP + FP) × (FP + TN) + (TP + FN) × (FN + TN))",
        1,
        _kappa,
    ),
    "youden": Metric(
        "Youden's J", "TP / (TP + FN) − FP / (FP + TN)", 1, lambda r: _recall(r) - _fpr(r)
    ),
    "closest_topleft": Metric(
        "Distance to top left",
        "√((FN / (TP + FN))² + (FP / (FP + TN))²)",
        -1,
        lambda r: np.sqrt(_fnr(r) ** 2 + _fpr(r) ** 2),
    ),
    "lr_positive": Metric(
        "Likelihood ratio +",
        "(TP / (TP + FN)) / (FP / (FP + TN))",
        1,
        lambda r: ratio(_recall(r), _fpr(r)),
    ),
    "lr_negative": Metric(
        "Likelihood ratio −",
        "(FN / (TP + FN)) / (TN / (FP + TN))",
        -1,
        lambda r: ratio(_fnr(r), _specificity(r)),
    ),
    "lift": Metric(
        "Lift",
        "(TP / (TP + FP)) / ((TP + FN) / (TP + FP + FN + TN))",
        1,
        lambda r: ratio(r.tp * r.everyone, (r.tp + r.fp) * (r.tp + r.fn)),
    ),
    "flagged": Metric("Flagged", "TP + FP", 0, lambda r: r.flagged, cells=()),
    "flagged_share": replace(
        _proportion("Share flagged", 0, "tp fp", "tp fp fn tn"),
        compute=lambda r: ratio(r.flagged, r.everyone),
        cells=(),
    ),
    "fp_per_unit": Metric(
        "False alarms per unit", "FP / units", -1, lambda r: r.fp / r.units, ("fp",)
    ),
    "cost": Metric("Cost", "the costs of TP, FP, FN and TN", -1, lambda r: r.cost),
    "net_benefit": Metric(
        "Net benefit",
        "(TP − FP × t / (1 − t)) / (TP + FP + FN + TN)",
        0,
        lambda r: ratio(r.tp - r.fp * ratio(r.risk, 1 - r.risk), r.everyone),
    ),
}

#: What a search can aim at: any metric, as many flagged as the limits allow, or equal errors.
GOALS = METRICS | {
    "flagged": replace(METRICS["flagged"], better=1),
    "eer": Metric(
        "Gap between error rates",
        "|FP / (FP + TN) − FN / (TP + FN)|",
        -1,
        lambda r: np.abs(_fpr(r) - _fnr(r)),
    ),
}

ALIASES = {
    "tpr": "recall",
    "sensitivity": "recall",
    "ppv": "precision",
    "far": "fpr",
    "frr": "fnr",
    "tar": "recall",
    "fppi": "fp_per_unit",
}
ALIAS_LABELS = {name: name.upper() for name in ALIASES} | {
    "tpr": "True positive rate",
    "sensitivity": "Sensitivity",
}


def metric_name(
    name: Any,
    argument: str = "metric",
    also: tuple[str, ...] = (),
    aliases: Mapping[str, str] = ALIASES,
) -> str:
    """Return the main name of a metric, or refuse an unknown one."""
    if isinstance(name, str) and name == "eer" and name not in also:
        raise ValueError(
            "The equal error rate belongs to the whole curve. Read curve.eer, search for it with "
            'best("eer"), or open the "det" panel.'
        )
    check_choice(argument, name, [*METRICS, *also, *aliases])
    return aliases.get(name, name)


def listed_metrics(is_detector: bool = False) -> list[str]:
    """Those that a table of every metric has."""
    return [name for name in METRICS if is_detector or name != "fp_per_unit"]


def row_columns(thresholds: Any, rows: Rows, is_detector: bool = False) -> dict[str, Any]:
    counts = {cell: getattr(rows, cell) for cell in CELLS}
    metrics = {name: METRICS[name].compute(rows) for name in listed_metrics(is_detector)}
    return {"threshold": thresholds, **counts, **metrics}


def why_unknown(name: str, table: Table) -> str:
    """Why this kind of data cannot tell a metric, if it cannot."""
    if name == "fp_per_unit" and np.isnan(table.units):
        return (
            'needs missing="missed", unit= and n_units=. For sites or periods, n_units is a dict '
            "with the count of each"
        )
    needs_negatives = name not in GOALS or name == "flagged_share" or "tn" in GOALS[name].cells
    if table.detector and needs_negatives and name != "cost":
        return 'needs true negatives, and a detector has none. Use "f1", "precision" or "recall"'
    return ""
