"""How well the sample pins down three rates, of which every count-based metric is a function.

Read by class, they are recall, the false positive rate and the prevalence. Unless the weights
follow the class, a weighted sample is read by side: the share of positives among the flagged, that
among the cleared, and the share flagged. Each rate gets an effective number of cases: the size of
a simple random sample that would say as much. The browser is sent those sizes.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import scipy

from ..inputs.arrays import Array
from ..table.decimals import to_digits
from ..table.table import Table, on_sides
from ..table.weighting import is_read_by_side
from .areas import equal_error_row
from .proportions import FEW_EVENTS, NOTHING, Proportion, z_for

#: One row of the table's columns, or arrays of many.
Totals = Mapping[str, Any]
#: TP, FP, all positives and all negatives, as sums of TP, FP, FN and TN.
_FROM_CELLS = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1]])
#: Each rate's hits and cases, as sums of those four totals.
_BY_CLASS = np.array(
    [[[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]], [[0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 1, 1]]]
)
_BY_SIDE = np.array(
    [[[1, 0, 0, 0], [-1, 0, 1, 0], [1, 1, 0, 0]], [[1, 1, 0, 0], [-1, -1, 1, 1], [0, 0, 1, 1]]]
)


def effective_size(total: float, squares: float) -> float:
    """Kish's effective sample size, (Σw)² / Σw². With equal weights it is the number of rows."""
    return max(total * total / squares, 1.0) if squares > 0 else float(total > 0)


def few_clusters_penalty(clusters: float, level: float) -> float:
    """What a variance from m clusters is multiplied by: m / (m - 1) × (t / z)²."""
    if clusters < 1.05:
        return 1 / NOTHING
    t = float(scipy.special.stdtrit(max(clusters - 1, 1), 0.5 + level / 2))
    return clusters / (clusters - 1) * (t / z_for(level)) ** 2


@dataclass(frozen=True)
class Sampling:
    """What holds for a table's intervals at every threshold."""

    #: Whether all cases are independent and weigh the same.
    simple: bool
    #: What clustering does to the variance of recall and of the FPR, over all thresholds.
    inflation: tuple[float, float]
    #: The effective number of clusters behind each rate by class; None without clusters.
    clusters: tuple[float, float, float] | None = None
    #: How many clusters hold a positive, a negative, and any case.
    holding: tuple[int, int, int] | None = None
    by_side: bool = False

    @property
    def by_class(self) -> "Sampling":
        return replace(self, by_side=False)

    def penalties(self, level: float) -> list[float]:
        if self.clusters is None:
            return [1.0, 1.0, 1.0]
        counts = [min(self.clusters)] * 3 if self.by_side else self.clusters
        return [few_clusters_penalty(count, level) for count in counts]


_SAMPLINGS: "WeakKeyDictionary[Table, Sampling]" = WeakKeyDictionary()


def sampling_of(table: Table) -> Sampling:
    if table not in _SAMPLINGS:
        _SAMPLINGS[table] = _sampling(table)
    return _SAMPLINGS[table]


def sample_like(pooled: Table, table: Table) -> None:
    """A pooled table was sampled as its true one was, whatever its averaged weights suggest."""
    sampling = sampling_of(table)
    # Rounded, since in a small group these would give weights away.
    inflation, clusters = (
        ratios and tuple(to_digits(one, 3) for one in ratios)
        for ratios in (sampling.inflation, sampling.clusters)
    )
    rounded: Any = {"inflation": inflation, "clusters": clusters}
    _SAMPLINGS[pooled] = replace(sampling, **rounded)


def _sampling(table: Table) -> Sampling:
    overall, positives, negatives = table.overall, table.positives, table.negatives
    by_side = is_read_by_side(table)
    if table.clusters is None:
        size = effective_size(positives + negatives, float(sum(_squares(overall))))
        is_simple = size > table.cases * (1 - 1e-9) and not table.is_estimated
        return Sampling(is_simple, (1.0, 1.0), by_side=by_side)
    # Kish's formula again, since a few large clusters count for fewer than their number.
    pp, pn, nn = (float(overall[name]) for name in ("tp_p", "tp_n", "fp_n"))
    clusters = (
        effective_size(positives, pp),
        effective_size(negatives, nn),
        effective_size(positives + negatives, pp + 2 * pn + nn),
    )
    holding = (*table.clusters.by_class, table.clusters.count)
    return Sampling(False, table.clusters.sums.inflation, clusters, holding, by_side)


def class_sizes(table: Table, level: float = 0.95) -> tuple[float, float]:
    """The effective numbers of positives and of negatives, over all thresholds."""
    sampling, squares = sampling_of(table).by_class, _squares(table.overall)
    inflation = np.multiply(sampling.inflation, sampling.penalties(level)[:2]).tolist()
    totals = table.positives, table.negatives
    sizes = np.array([effective_size(n, float(s)) for n, s in zip(totals, squares, strict=True)])
    if table.squares is not None and all(totals):
        # The area depends most on the cases where the classes overlap.
        middle = table.totals(equal_error_row(table))
        sizes = np.minimum(sizes, 1 / _with_unseen_weights(middle, table.overall))
    positives, negatives = (sizes / inflation).tolist()
    return positives, negatives


class Rates(NamedTuple):
    """The three rates lie along the last axis."""

    shares: Array
    sizes: Array
    #: A matrix for each row of the table.
    correlations: Array
    by_side: bool = False
    #: Read by side, the share of each rate's rows that no label speaks for.
    unknown: Any = 0.0

    def proportion(self, place: int | slice) -> Proportion:
        return Proportion(self.shares[..., place], self.sizes[..., place])


def _squares(totals: Totals) -> tuple[Any, Any]:
    return totals.get("tp_squares", totals["tp"]), totals.get("fp_squares", totals["fp"])


def _matrix(rows: list[list[Any]]) -> Array:
    entries = np.stack(np.broadcast_arrays(*(entry for row in rows for entry in row)), axis=-1)
    return entries.reshape(*entries.shape[:-1], len(rows), len(rows[0]))


def _products(at: Totals, overall: Totals) -> Array:
    """Sums over independent units of the products of their TP, FP, positives and negatives."""
    return _matrix(
        [
            [at["tp_tp"], at["tp_fp"], at["tp_p"], at["tp_n"]],
            [at["tp_fp"], at["fp_fp"], at["fp_p"], at["fp_n"]],
            [at["tp_p"], at["fp_p"], overall["tp_p"], overall["tp_n"]],
            [at["tp_n"], at["fp_n"], overall["tp_n"], overall["fp_n"]],
        ]
    )


def _as_clusters_of_one(totals: Totals) -> Totals:
    tp, fp = _squares(totals)
    return {"tp_tp": tp, "tp_p": tp, "fp_fp": fp, "fp_n": fp, "tp_fp": 0, "tp_n": 0, "fp_p": 0}


def rates_at(at: Totals, overall: Totals, sampling: Sampling, level: float) -> Rates:
    """Each rate is a ratio of two sums, r = Σa / Σb, over independent rows or clusters.

    Its variance is the ratio estimator's, Σ(a - r b)² / (Σb)², and its effective size is
    r (1 - r) over that.
    """
    if "weights" in at and sampling.by_side:
        return _from_some_labels(at, overall)
    of_hits, of_cases = _BY_SIDE if sampling.by_side else _BY_CLASS
    # Added up from the cells, a share is exactly 0 or 1 where one of them is empty.
    tp, fp = at["tp"], at["fp"]
    cells = _matrix([[tp, fp, overall["tp"] - tp, overall["fp"] - fp]])[..., 0, :]
    squares = _matrix([[*_squares(at), *_squares(overall)]])[..., 0, :] @ of_cases.T
    # With no cases, a rate is nothing in particular, and has a size to match.
    cases = (cells @ (of_cases @ _FROM_CELLS).T).clip(0)
    is_empty = cases <= cells.sum(axis=-1, keepdims=True) * 1e-14
    divisor = np.where(is_empty, np.inf, cases)
    shares = (cells @ (of_hits @ _FROM_CELLS).T / divisor).clip(0, 1)
    slopes = (of_hits - shares[..., None] * of_cases) / divisor[..., None]
    spreads = shares * (1 - shares)

    def covariances(at: Totals, overall: Totals) -> tuple[Array, Array]:
        """The matrix, and one over each rate's effective size."""
        matrix = slopes @ _products(at, overall) @ np.swapaxes(slopes, -1, -2)
        variances = np.diagonal(matrix, axis1=-2, axis2=-1)
        return matrix, np.divide(variances, spreads, np.zeros_like(spreads), where=spreads > 0)

    matrix, inverse_sizes = covariances(_as_clusters_of_one(at), _as_clusters_of_one(overall))
    # A heavy case may be missing from a small cell by chance, so Kish's size is a ceiling. That
    # holds within a class or a side only: between them, the weights are the design and not chance.
    kish = np.where(is_empty, NOTHING, (cases**2 / squares.clip(1e-300)).clip(1))
    kish[..., 2] = np.where(spreads[..., 2] > 1e-14, np.inf, kish[..., 2])
    inverse_sizes = np.maximum(inverse_sizes, 1 / kish)
    if "tp_squares" in at and not sampling.by_side and overall["tp"] and overall["fp"]:
        inverse_sizes[..., :2] = inverse_sizes[..., :2].clip(_with_unseen_weights(at, overall))
    if "tp_tp" in at:
        matrix, clustered = covariances(at, overall)
        # A few events cannot show how much they cluster, so there the other thresholds speak.
        events = spreads / np.maximum(inverse_sizes, clustered)
        inflation = [max(sampling.inflation)] * 2 if sampling.by_side else sampling.inflation
        usual = np.array([*inflation, 1]) / kish
        blended = (events * clustered + FEW_EVENTS * usual) / (events + FEW_EVENTS)
        inverse_sizes = np.maximum(inverse_sizes, np.maximum(clustered, blended))

    errors = np.sqrt(spreads * inverse_sizes)
    scale = errors[..., :, None] * errors[..., None, :]
    correlations = np.divide(matrix, scale, np.zeros_like(matrix), where=scale > 0)
    # Rounded to what float32 holds exactly, so that the browser draws the same intervals.
    correlations = np.round(correlations.clip(-1, 1) * 2**20) / 2**20
    correlations = np.where(np.eye(3, dtype=bool), 1, correlations)
    sizes = 1 / (inverse_sizes * sampling.penalties(level))
    return Rates(shares, sizes, correlations, sampling.by_side)


def _from_some_labels(at: Totals, overall: Totals) -> Rates:
    """A side's size is the smaller of Kish's on its labelled rows and (rows)² / Σw on all its rows.

    The second sees heavy rows that happen to have no label yet, as just below a labelled top.
    """

    def sides(*names: str) -> Array:
        return np.moveaxis(np.sum([on_sides(at[n], overall[n]) for n in names], axis=0), 0, -1)

    cases, unknown, weight = sides("cases"), sides("unknown"), sides("tp", "fp")
    has_labels = sides("tp_labelled", "fp_labelled") > 1e-9
    kish = weight**2 / sides("tp_squares", "fp_squares").clip(1e-300)
    expected = (cases - unknown) ** 2 / sides("weights").clip(1e-300)
    # Every row has a score, so the share flagged rests on them all.
    everyone = np.broadcast_to(overall["cases"], cases[..., :1].shape)
    shares = np.where(has_labels, sides("tp") / weight.clip(1e-300), 0).clip(0, 1)
    sizes = np.where(has_labels, np.minimum(kish, expected).clip(NOTHING), NOTHING)
    return Rates(
        np.concatenate([shares, cases[..., :1] / everyone], -1),
        np.concatenate([sizes, everyone], -1),
        np.broadcast_to(np.eye(3), (*cases.shape[:-1], 3, 3)),
        True,
        np.concatenate([unknown / cases.clip(1), 0 * everyone], -1),
    )


def prevalence_of(table: Table) -> Proportion:
    """With some labels, that among the rows that they speak for."""
    rates = rates_at(table.overall, table.overall, sampling_of(table), 0.95)
    return rates.proportion(0 if rates.by_side else 2)


def _with_unseen_weights(at: Totals, overall: Totals) -> Array:
    """One over each class's size, where a small cell may hold heavy cases that were not drawn.

    If only one in ten low scores was followed up, the misses weigh ten each, even when none is
    in the sample. The other class shows that: its cases weigh ten times as much on that side.
    """
    totals, squares = (
        np.stack([[at[tp], overall[tp] - at[tp]], [at[fp], overall[fp] - at[fp]]])
        for tp, fp in (("tp", "fp"), ("tp_squares", "fp_squares"))
    )
    in_class = totals.sum(axis=1, keepdims=True)
    # A cell's typical weight: its own where it has many cases, and otherwise what is expected.
    cases = np.divide(totals**2, squares, np.zeros_like(totals), where=squares > 0)
    own = np.divide(squares, totals, np.zeros_like(totals), where=totals > 0).clip(0)

    def typical(expected: Array) -> Array:
        return (cases * own + FEW_EVENTS * expected) / (cases + FEW_EVENTS)

    seen = typical(squares.sum(axis=1, keepdims=True) / in_class)
    across = seen[:, ::-1] * seen[::-1] / seen[::-1, ::-1]
    return np.moveaxis((typical(across) * totals[:, ::-1] / in_class**2).sum(axis=1), 0, -1)


def share_flagged(rates: Rates) -> Proportion:
    """Read by class, its variance comes from those of the three rates (the delta method)."""
    if rates.by_side:
        return rates.proportion(2)
    recall, fpr, prevalence = np.moveaxis(rates.shares, -1, 0)
    share = prevalence * recall + (1 - prevalence) * fpr
    slopes = np.stack([prevalence, 1 - prevalence, recall - fpr], -1)
    errors = np.sqrt(rates.shares * (1 - rates.shares) / rates.sizes) * slopes
    variance = np.einsum("...i,...ij,...j->...", errors, rates.correlations, errors)
    # With nothing or everything flagged, the cases are what the prevalence rests on.
    at_ends = np.minimum(rates.sizes[..., 0] + rates.sizes[..., 1], rates.sizes[..., 2])
    is_inside = (variance > 0) & (share > NOTHING) & (share < 1 - NOTHING)
    size = share * (1 - share) / np.where(is_inside, variance, 1)
    return Proportion(share, np.where(is_inside, size, at_ends))
