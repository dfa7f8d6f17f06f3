"""How well probabilities match the rates that are observed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..inputs.arrays import Array
from ..inputs.cases import Cases
from ..table.counting import rows_of_cases
from ..table.table import Table
from .metrics import ratio
from .proportions import Proportion, z_for
from .rates import effective_size, few_clusters_penalty

#: Each way to make bins, and what its bins are numbered by.
STRATEGIES = {"uniform": "from", "quantile": "quantile"}


def check_probabilities(table: Table, what: str) -> None:
    table.check_is_classifier(what)
    if reason := why_not_probabilities(table):
        remedy = "" if table.labelling else " Pass predict_proba's output."
        raise ValueError(f"{what} needs probabilities, but {reason}.{remedy}")


def why_not_probabilities(table: Table, *, exactly: bool = True) -> str:
    """The extreme scores are single cases', so what is saved does not give them ``exactly``."""
    if table.holds_probabilities:
        return ""
    if table.detector:
        return "also a score for every case, and a detector's misses have none"
    if table.labelling:
        return "also a label for every row, and some have none"
    if table.within_unit_range:
        return "here lower scores are the positive ones"
    if not exactly:
        return "these scores do not all lie between 0 and 1"
    return "these scores run from {:.4g} to {:.4g}".format(*table.extremes)


def _per_score(table: Table) -> Iterator[tuple[int, Array, Array, Array]]:
    for rows, tp, fp in table.steps():
        steps = slice(rows.start, rows.stop - 1)
        scores = table.scores[steps].astype(np.float64)
        if table.far_ends is not None:
            # Where a row stands for a range of scores, its middle is the best guess.
            scores = (scores + table.far_scores[steps]) / 2
        yield rows.start, scores, np.diff(tp), np.diff(fp)


def brier_score(table: Table) -> float:
    errors = sum(
        float(np.einsum("i,i,i", cases, misses, misses))
        for _, scores, positives, negatives in _per_score(table)
        for cases, misses in ((positives, 1 - scores), (negatives, scores))
    )
    return errors / (table.positives + table.negatives)


class Bins(NamedTuple):
    """An entry for each bin that has cases."""

    #: The score or the quantile at which it starts.
    start: Array
    predicted: Array
    observed: Array
    cases: Array
    low: Array
    high: Array


def calibration(table: Table, cases: Cases | None, bins: int, strategy: str, level: float) -> Bins:
    inner = _quantile_rows(table, bins) if strategy == "quantile" else _uniform_rows(table, bins)
    bounds = np.concatenate([[0], inner[::-1], [len(table) - 1]])
    score_sums = np.zeros(bins)
    for start, scores, positives, negatives in _per_score(table):
        edges = np.clip(bounds - start, 0, len(scores))
        met = np.flatnonzero(np.diff(edges))
        score_sums[met] += np.add.reduceat(scores * (positives + negatives), edges[met])
    steps = {name: np.diff(column) for name, column in table.totals(bounds).items()}
    filled = np.flatnonzero(steps["tp"] + steps["fp"])[::-1]
    steps = {name: column[filled] for name, column in steps.items()}
    totals = steps["tp"] + steps["fp"]
    observed = steps["tp"] / totals
    sizes = _effective_sizes(steps, observed)
    if cases is not None and cases.design.clusters is not None:
        places = np.searchsorted(bounds, rows_of_cases(table, cases.scores)) - 1
        order = np.argsort(places)
        members = np.split(order, np.searchsorted(places[order], np.arange(1, bins)))
        for nth, place in enumerate(filled):
            own = cases.take(members[place])
            sizes[nth] = _clustered_size(own, observed[nth], sizes[nth], level)
    low, high = (Proportion(observed, sizes).wilson(way * z_for(level)) for way in (-1, 1))
    starts = (bins - 1 - filled) / bins
    return Bins(starts, score_sums[filled] / totals, observed, totals, low, high)


def _uniform_rows(table: Table, bins: int) -> Array:
    """A bin includes its lower edge."""
    return table.row_at(np.arange(1, bins) / bins)


def _quantile_rows(table: Table, bins: int) -> Array:
    """Scores that tie with a quantile stay in the bin below it, as in scikit-learn."""
    flagged = table.tp + table.fp
    below = np.arange(1, bins) * float(table.cases - 1) / bins
    # The slack keeps weights from tipping a case that lies right on a quantile.
    above = (table.cases - below - 1e-6) * (flagged[-1] / table.cases)
    return table.first_row_reaching(flagged, above) - 1


def _effective_sizes(steps: dict[str, Array], observed: Array) -> Array:
    """The size at which a simple sample would give each bin's rate as precisely."""
    tp, fp = steps["tp"], steps["fp"]
    of_tp, of_fp = steps.get("tp_squares", tp), steps.get("fp_squares", fp)

    def mean_weight(squares: Array, total: Array) -> Array:
        """A class that is absent from a bin is taken to weigh what it does elsewhere."""
        return np.where(total > 0, ratio(squares, total), squares.sum() / (total.sum() or 1))

    tp_weight, fp_weight = mean_weight(of_tp, tp), mean_weight(of_fp, fp)
    typical = (1 - observed) * tp_weight + observed * fp_weight
    return (tp + fp) / np.where(typical > 0, typical, tp_weight + fp_weight)


def _clustered_size(members: Cases, rate: float, independent: float, level: float) -> float:
    _, clusters = np.unique(np.asarray(members.design.clusters), return_inverse=True)
    masses = members.design.masses
    totals = np.bincount(clusters, masses).astype(np.float64)
    surplus = np.bincount(clusters, (members.positive - rate) * (1 if masses is None else masses))
    count = effective_size(totals.sum(), float(totals @ totals))
    variance = surplus @ surplus / totals.sum() ** 2
    size = rate * (1 - rate) / variance if variance > 0 else count
    return min(size, independent) / few_clusters_penalty(count, level)
