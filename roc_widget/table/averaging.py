"""Replace each case's weight or amount by the mean of its neighbours' (microaggregation)."""

from itertools import pairwise

import numpy as np

from ..inputs.arrays import Array
from .decimals import to_digits


def overall_mean(total: float, cases: int, least: int) -> float:
    """Rounded, or the exact totals of all the others would give the few that it stands for."""
    return to_digits(total / cases, 2 if cases >= 4 * least else 1) if cases else 0.0


def averaged(
    steps: Array, cases: Array, cuts: list[int], shown: slice, stand_in: float, least: int
) -> Array:
    """Spread each step's total over a run of steps that holds at least ``least`` cases.

    No run crosses one of ``cuts``, so the totals there stay exact. A stretch between two cuts
    with too few cases takes ``stand_in`` for each, unless it lies in the steps that are ``shown``.
    """
    result, running = np.zeros(len(steps)), np.append(0, np.cumsum(cases))
    first, last, _ = shown.indices(len(steps))
    for start, end in pairwise(sorted({0, *cuts, len(steps)})):
        if running[end] - running[start] < least and not first <= start < end <= last:
            result[start:end] = cases[start:end] * stand_in
            continue
        while start < end:
            stop = int(np.searchsorted(running, running[start] + least))
            stop = end if stop >= end or running[end] - running[stop] < least else stop
            if size := running[stop] - running[start]:
                result[start:stop] = cases[start:stop] * (steps[start:stop].sum() / size)
            start = stop
    return result
