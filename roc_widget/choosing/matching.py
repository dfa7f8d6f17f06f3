"""Hold several curves at the same recall, false positive rate or number flagged."""

import math
from bisect import bisect_left, bisect_right

from ..stats.metrics import METRICS
from .goal import ROUNDING
from .scenario import Scenario


def matching_threshold(scenario: Scenario, metric: str, target: float) -> float | None:
    """Reach at least the target recall, or flag as many as the other targets allow.

    Returns None where the metric is undefined, as recall is for a group with no positives.
    """

    def value(row: int) -> float:
        return float(METRICS[metric].compute(scenario.rows(row, metrics=[metric])))

    rows = range(len(scenario.table))
    if math.isnan(target) or math.isnan(value(rows[-1])):
        return None
    if metric == "recall":
        row = bisect_left(rows, target * (1 - ROUNDING), key=value)
    else:
        row = bisect_right(rows, target * (1 + ROUNDING), key=value) - 1
    return scenario.table.short_threshold(row)
