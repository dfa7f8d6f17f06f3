"""How well probabilities match the rates that are observed."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .columns import Array
from .table import Table


def check_probabilities(table: Table, what: str) -> None:
    if reason := why_not_probabilities(table):
        raise ValueError(f"{what} needs probabilities, but {reason}. Pass predict_proba's output.")


def why_not_probabilities(table: Table) -> str:
    if table.holds_probabilities:
        return ""
    if table.within_unit_range:
        return "here lower scores are the positive ones"
    return "these scores run from {:.4g} to {:.4g}".format(*table.extremes)


def _per_score(table: Table) -> Iterator[tuple[int, Array, Array, Array]]:
    for rows, tp, fp in table.steps():
        scores = table.scores[rows.start : rows.stop - 1].astype(np.float64)
        yield rows.start, scores, np.diff(tp), np.diff(fp)


def brier_score(table: Table) -> float:
    errors = sum(
        float((positives * (1 - scores) ** 2 + negatives * scores**2).sum())
        for _, scores, positives, negatives in _per_score(table)
    )
    return errors / (table.positives + table.negatives)


def calibration(table: Table, bins: int) -> pd.DataFrame:
    """Mean score and observed rate in equal-width bins, each including its lower edge."""
    bounds = np.concatenate(
        [[0], table.row_at(np.arange(bins - 1, 0, -1) / bins), [len(table) - 1]]
    )
    score_sums = np.zeros(bins)
    for start, scores, positives, negatives in _per_score(table):
        running = np.concatenate([[0], np.cumsum(scores * (positives + negatives))])
        score_sums += np.diff(running[np.clip(bounds - start, 0, len(scores))])
    positives, negatives = (np.diff(side) for side in table.counts(bounds)[:2])
    cases = positives + negatives
    filled = np.flatnonzero(cases)[::-1]
    return pd.DataFrame(
        {
            "predicted": score_sums[filled] / cases[filled],
            "observed": positives[filled] / cases[filled],
            "cases": cases[filled],
        },
        index=pd.Index((bins - 1 - filled) / bins, name="from"),
    )
