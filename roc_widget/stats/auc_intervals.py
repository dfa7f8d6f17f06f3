"""DeLong's variance of the AUC, and the intervals made from it."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from ..inputs.arrays import Array
from ..inputs.cases import Cases
from ..table.counting import cases_by_row
from ..table.table import Table
from .intervals import UNDEFINED
from .proportions import z_for
from .rates import class_sizes, effective_size, sampling_of

#: With fewer cases than this on the wrong side, the sample says little about its own variance.
_FEW_MISRANKED = 5
#: Well past that, a rough count is enough to tell.
_MANY_MISRANKED = 100


def _units(table: Table) -> tuple[float, float]:
    """The effective numbers of independent rows or clusters in each class."""
    of_rows = (column[-1] for column in table.squares or (table.tp, table.fp))
    positive, negative = map(float, table.clusters.squares if table.clusters else of_rows)
    return effective_size(table.positives, positive), effective_size(table.negatives, negative)


def _scales(table: Table) -> tuple[float, float]:
    """What turns each class's deviations into parts of the standard error."""
    positives, negatives = (
        math.sqrt(units / (units - 1)) / total if units > 1 + 1e-9 else math.nan
        for units, total in zip(_units(table), (table.positives, table.negatives), strict=True)
    )
    return positives, negatives


class Variance(NamedTuple):
    value: float
    #: Its degrees of freedom: endless for a simple sample, as in DeLong's method.
    freedom: float


def _freedom(variance: float, squared_parts: float) -> float:
    """Satterthwaite's 2 (Σv)² / Σv², over the parts v of the variance. Large ones lower it."""
    return 2 * variance**2 / squared_parts if squared_parts > 0 else math.inf


def independent_variance(table: Table, auc: float) -> Variance:
    """DeLong's variance in one pass: cases with equal scores have equal placements.

    It is S₊ / n₊ + S₋ / n₋, where S is the variance of a class's placements (DeLong et al., 1988).
    """
    positives, negatives = table.positives, table.negatives
    if not table.has_both_classes:
        return Variance(math.nan, math.inf)
    simple, scales = sampling_of(table).simple, _scales(table)
    variance = squared_parts = 0.0
    for rows, tp, fp in table.steps():
        # Each class's placements, less the AUC, are the other's midpoints less their mean.
        for side, (flagged, others, all_others, mean) in enumerate(
            ((tp, fp, negatives, 1 - auc), (fp, tp, positives, auc))
        ):
            squares = np.diff(table.squares[side][rows] if table.squares else flagged)
            gaps = others[1:] + others[:-1] - 2 * all_others * mean
            unit = (scales[side] / (2 * all_others)) ** 2
            variance += float(np.einsum("i,i,i", squares, gaps, gaps)) * unit
            if not simple:
                held = squares > 0
                parts = squares[held] * gaps[held] ** 2 * unit
                members = np.diff(flagged)[held] ** 2 / squares[held]
                squared_parts += float((parts**2 / members.clip(1)).sum())
    return Variance(variance, _freedom(variance, squared_parts))


def clustered_variance(table: Table, cases: Cases, auc: float) -> Variance:
    parts = influences(table, cases, auc) ** 2
    variance, most = float(parts.sum()), max(min(_units(table)) - 1, 1)
    return Variance(variance, min(_freedom(variance, float(parts @ parts)), most))


def influences(table: Table, cases: Cases, auc: float) -> Array:
    """How far each independent unit pulls the AUC. Their squares add up to its variance.

    A case's placement is the share of the other class that is ranked rightly against it. A
    cluster pulls by the sum of its cases (Obuchowski, 1997).
    """
    design, scales, pulls = cases.design, _scales(table), np.empty(len(cases.scores))
    with np.errstate(invalid="ignore", divide="ignore"):
        for members, rows in cases_by_row(table, cases.scores):
            tp, fp = (
                np.add(column[rows - 1], column[rows], dtype=float) / (2 * float(column[-1]))
                for column in (table.tp, table.fp)
            )
            as_positive, as_negative = (1 - auc - fp) * scales[0], (tp - auc) * scales[1]
            pulls[members] = np.where(cases.positive[members], as_positive, as_negative)
    if design.clusters is not None:
        masses = design.masses
        return np.bincount(design.clusters, pulls if masses is None else pulls * masses)
    if design.weights is not None:
        pulls *= design.weights
    return pulls if design.counts is None else pulls * np.sqrt(design.counts)


def critical_value(freedom: float, level: float) -> float:
    z = z_for(level)
    return z if math.isinf(freedom) else float(scipy.special.stdtrit(freedom, 0.5 + level / 2))


def is_degenerate(variance: float) -> bool:
    """A variance of zero, up to rounding, would claim certainty that no sample gives."""
    return not variance > 1e-26


def delong_interval(_: Table, auc: float, variance: Variance, level: float) -> tuple[float, float]:
    half = z_for(level) * math.sqrt(variance.value)
    ends = max(auc - half, 0.0), min(auc + half, 1.0)
    return UNDEFINED if is_degenerate(variance.value) else ends


def has_few_misranked(table: Table, auc: float) -> bool:
    misranked = min(auc, 1 - auc)
    # A class is worth about its clusters at the least, which are far quicker to count.
    if table.clusters and not table.squares and min(_units(table)) * misranked > _MANY_MISRANKED:
        return False
    return min(class_sizes(table)) * misranked < _FEW_MISRANKED


def auc_interval(table: Table, auc: float, variance: Variance, level: float) -> tuple[float, float]:
    """logit(A) ± z se / (A (1 - A)), widened to the score interval where few are misranked."""
    critical = critical_value(variance.freedom, level)
    if math.isnan(variance.value):
        return UNDEFINED
    ends = []
    if not is_degenerate(variance.value):
        half = critical * math.sqrt(variance.value) / (auc * (1 - auc))
        ends += (0.5 + np.tanh(math.atanh(2 * auc - 1) + np.array([-half, half]) / 2) / 2).tolist()
    if not ends or has_few_misranked(table, auc):
        ends += _score_interval(auc, *class_sizes(table, level), z_for(level))
    low, high = min(ends), max(ends)
    if table.squares and sampling_of(table).by_side:
        down, up = _reach_of_unseen(table, auc, z_for(level))
        low, high = auc - math.hypot(auc - low, down), auc + math.hypot(high - auc, up)
    # Rows that no label speaks for may make pairs that are all ranked wrongly, or all rightly.
    positives, negatives, unknown = table.positives, table.negatives, table.unknown
    more = min(max((negatives + unknown - positives) / 2, 0), unknown)
    known = positives * negatives / ((positives + more) * (negatives + unknown - more))
    return max(low, 0) * known, min(high, 1) * known + (1 - known)


def _reach_of_unseen(table: Table, auc: float, z: float) -> tuple[float, float]:
    """How far the area would fall or rise, were z² of one class's heavy cases of the other class.

    Where no case of a kind was drawn, that many is the upper score limit. The part of it that any
    sample has is in the variance already, so it counts only as far as those cases are heavier.
    """
    assert table.squares is not None
    totals, moves = (table.positives, table.negatives), [0.0]
    weights = [squares[-1] / total for squares, total in zip(table.squares, totals, strict=True)]
    for own, column in enumerate((table.tp, table.fp)):
        mass = z * z * max(weights[own] - weights[1 - own], 0)
        ahead = np.diff(table.squares[own]) @ (column[1:] + column[:-1]) / (2 * column[-1])
        placement = float(ahead / table.squares[own][-1])
        gap = (1 - placement if own else placement) - auc
        moves.append(gap * mass / (mass + totals[1 - own]))
    return -min(moves), max(moves)


def _score_interval(auc: float, positives: float, negatives: float, z: float) -> list[float]:
    """Newcombe's (2006) method 5: the AUCs at whose own variance this one is plausible.

    He takes the classes' mean size. The larger holds too where the smaller class is more spread.
    """
    others = max(max(positives, negatives) - 1, 0)

    def is_plausible(true: float) -> bool:
        shared = others * ((1 - true) / (2 - true) + true / (1 + true))
        return (auc - true) ** 2 * positives * negatives <= z * z * true * (1 - true) * (1 + shared)

    def end(outside: float) -> float:
        inside = auc
        for _ in range(50):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
        return inside

    return [end(0.0), end(1.0)]


METHODS = {"auto": auc_interval, "delong": delong_interval}
