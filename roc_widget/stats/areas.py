"""Areas under the curves, and other one-number summaries of the table."""

import math
import operator
from bisect import bisect_left

import numpy as np

from ..table.table import Table


def roc_area(table: Table, last_row: int | None = None) -> float:
    """The trapezoid area under the ROC curve, up to a row."""
    if not table.has_both_classes:
        return math.nan
    doubled = 0.0
    for rows, tp, fp in table.steps():
        if last_row is not None:
            if rows.start >= last_row:
                break
            tp, fp = tp[: last_row - rows.start + 1], fp[: last_row - rows.start + 1]
        doubled += float(np.einsum("i,i", fp[1:] - fp[:-1], tp[1:] + tp[:-1]))
    return min(doubled / (2 * table.positives * table.negatives), 1.0)


def roc_area_leeway(table: Table) -> float:
    """How far the area could move either way, were a summary's ranges put in their true order."""
    if table.far_ends is None or not table.has_both_classes:
        return 0.0
    mixed = (table.far_ends != table.ascending)[:: -table.sign]
    tp, fp = table.counts(slice(None))[:2]
    pairs = float((np.diff(tp) * np.diff(fp))[mixed].sum())
    # The last term covers the rounding of the sums.
    return pairs / (2 * table.positives * table.negatives) + 1e-12


def partial_roc_area(table: Table, max_fpr: float, standardized: bool) -> float:
    if not table.has_both_classes:
        return math.nan
    limit = max_fpr * table.negatives
    after = int(table.first_row_reaching(table.fp, limit))
    tp, fp = table.counts([after - 1, after])[:2]
    tp_at_limit = np.interp(limit, fp, tp)
    sliver = (limit - fp[0]) * (tp[0] + tp_at_limit) / (2 * table.positives * table.negatives)
    area = roc_area(table, after - 1) + float(sliver)
    chance = max_fpr**2 / 2
    return (1 + (area - chance) / (max_fpr - chance)) / 2 if standardized else area


def average_precision(table: Table, negative_weight: float = 1.0) -> float:
    """The step sum: each gain in recall times the precision that came with it."""
    if not table.positives or table.has_unknown:
        return math.nan
    total = 0.0
    for _, tp, fp in table.steps():
        # With some labels, the first rows may hold none.
        flagged = (tp[1:] + negative_weight * fp[1:]).clip(1e-300)
        total += float(np.einsum("i,i", tp[1:] - tp[:-1], tp[1:] / flagged))
    return min(total / table.positives, 1.0)


def min_auc_pr(prevalence: float) -> float:
    """The area that even the worst ranking gets, 1 + (1 - π) ln(1 - π) / π (Boyd et al., 2012)."""
    if not 0 < prevalence < 1:
        return math.nan
    return 1 + (1 - prevalence) * math.log1p(-prevalence) / prevalence


def _errors(table: Table, row: int) -> tuple[float, float]:
    return table.fp[row] / table.negatives, 1 - table.tp[row] / table.positives


def equal_error_row(table: Table) -> int:
    """The first row at which the false positive rate has caught up with the false negative rate."""
    return bisect_left(range(len(table)), True, key=lambda row: operator.ge(*_errors(table, row)))


def equal_error_rate(table: Table) -> float:
    """Where the drawn ROC curve has equal false positive and false negative rates."""
    if not table.has_both_classes:
        return math.nan
    after = equal_error_row(table)
    fpr, fnr = np.array([_errors(table, after - 1), _errors(table, after)]).T
    return float(np.interp(0, fpr - fnr, fpr))


def fpr_at_tpr(table: Table, tpr: float) -> float:
    if not table.has_both_classes:
        return math.nan
    # 0.07 * 100 is a hair over 7, which must not cost an eighth positive.
    row = table.first_row_reaching(table.tp, tpr * table.positives * (1 - 1e-12))
    return float(table.fp[row] / table.negatives)
