"""Replace each case's weight or amount by the mean of its neighbours' (microaggregation)."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..inputs.arrays import Array
from ..table.counting import running_total
from ..table.decimals import to_digits

#: The columns of a partly labelled table that say nothing of any label.
_OF_ROWS = {"cases", "unknown", "weights"}


def overall_mean(total: float, cases: int, least: int) -> float:
    """Rounded, or the exact totals of all the others would give the few that it stands for."""
    return to_digits(total / cases, 2 if cases >= 4 * least else 1) if cases else 0.0


def stretches(steps: Array, cuts: Sequence[int]) -> Array:
    """The total before the first cut, between each two, and after the last."""
    return np.diff(running_total(steps)[[0, *sorted(cuts), len(steps)]])


def averaged(
    steps: Array, cases: Array, cuts: Sequence[int], stand_ins: Array, least: int
) -> Array:
    """Spread each step's total over a run of steps that holds at least ``least`` cases.

    No run crosses one of ``cuts``, and only the totals there stay exact. A stretch between two
    cuts with too few cases takes its stand-in for each of them.
    """
    result, bounds = np.zeros(len(steps)), pairwise([0, *sorted(cuts), len(steps)])
    for (start, end), size, stand_in in zip(bounds, stretches(cases, cuts), stand_ins, strict=True):
        own = slice(start, end)
        if size < least:
            result[own] = cases[own] * stand_in
        else:
            # With no cut even the grand total is rounded: other curves' could be taken from it.
            total = steps[own].sum()
            total = total if cuts else size * to_digits(total / size, len(str(size)))
            result[own] = _in_runs(steps[own], cases[own], total, least)
    return result


def _in_runs(steps: Array, cases: Array, total: float, least: int) -> Array:
    running, starts = np.append(0, np.cumsum(cases)), [0]
    while (stop := np.searchsorted(running, running[starts[-1]] + least)) < len(steps):
        if running[-1] - running[stop] < least:
            break
        starts.append(int(stop))
    sizes = np.add.reduceat(cases, starts)
    means = _blurred(np.add.reduceat(steps, starts) / sizes, sizes)
    result = cases * np.repeat(means, np.diff([*starts, len(steps)]))
    shares = np.abs(result) / (np.abs(result).sum() or 1)
    return np.asarray(result + shares * (total - result.sum()))


def spread_labels(columns: dict[str, Array], cuts: Sequence[int], least: int) -> dict[str, Array]:
    """Spread what the labels say evenly over the rows of runs that hold ``least`` labels each.

    A run ends at each of ``cuts``, so the totals there stay exact, as plain counts do.
    """
    labels = columns["tp_labelled"] + columns["fp_labelled"]
    ends = [0]
    for cut in [*sorted(cuts), len(labels) - 1]:
        end = min(int(labels.searchsorted(labels[ends[-1]] + least)), cut)
        while labels[cut] - labels[end] >= least:
            ends.append(end)
            end = min(int(labels.searchsorted(labels[end] + least)), cut)
        ends.append(cut)
    known, of_labels = columns["cases"] - columns["unknown"], columns.keys() - _OF_ROWS
    spread = {name: np.interp(known, known[ends], columns[name][ends]) for name in of_labels}
    return columns | spread


def _blurred(means: Array, sizes: Array) -> Array:
    """Move each run's total by up to about one case's worth.

    Another model of the same rows, or another file, may have a run that differs from this one by
    a single case. Exact totals would give that case away. Equal values stay as they are.
    """
    usual, spacing = np.average(np.abs(means), weights=sizes), 1.5 / sizes
    with np.errstate(divide="ignore"):
        ratios = np.log(np.abs(means) / (usual or 1))
    return np.asarray(np.sign(means) * usual * np.exp(np.round(ratios / spacing) * spacing))
