"""Choose the axis that the slider and the score distributions share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np

from ..inputs.arrays import Array
from ..inputs.checks import check_choice
from ..table.decimals import shortest_between, to_digits
from ..table.table import Table
from . import ticks
from .spec import Scale, Transform, forward, inverse

SCALES = ("auto", "linear", "log", "logit")
BINS = 40
#: Up to this many distinct scores each get a bar of their own.
FEW_SCORES = 30


@dataclass(frozen=True)
class ScoreAxis(Scale):
    #: The thresholds at the far left and right: one flags everything, the other nothing.
    ends: tuple[float, float]
    #: Thresholds between the histogram's bins; None where each score has its own bar.
    edges: tuple[float, ...] | None
    bar_width: float


def score_axis(
    tables: Sequence[Table], scale: str, levels: Sequence[Any] | None = None
) -> ScoreAxis:
    """Fit one axis to the scores of all these tables, which share a direction."""
    check_choice("scale", scale, SCALES)
    lowest = min(table.extremes[0] for table in tables)
    highest = max(table.extremes[1] for table in tables)
    possible: list[Transform] = ["linear"]
    if lowest >= 0 and highest > 0 and levels is None:
        possible += ["log", "logit"] if highest <= 1 else ["log"]
    if scale not in ("auto", *possible) and levels is not None:
        raise ValueError(f'scale="{scale}" needs numbers, but these scores are named levels.')
    if scale not in ("auto", *possible):
        needs = "above 0" if scale == "log" else "between 0 and 1"
        raise ValueError(
            f'scale="{scale}" needs scores {needs}, but these run from {lowest:.4g} to '
            f'{highest:.4g}. Use scale="linear".'
        )
    typical = np.concatenate([_quantiles(table) for table in tables])
    domains = {name: _domain(tables, name, typical) for name in possible}
    distinct = np.unique(np.concatenate([table.ascending[: FEW_SCORES + 1] for table in tables]))
    few = len(distinct) <= FEW_SCORES
    transform: Any = scale
    if scale == "auto":
        transform = _most_spread(typical, domains, min(len(distinct), BINS))
    low, high = domains[transform]

    edges, bar_width = None, 0.0
    if few:
        positions = np.unique(np.clip(forward(transform, distinct), low, high))
        gap = float(np.diff(positions).min()) if len(positions) > 1 else high - low
        bar_width = float(np.clip(0.7 * gap, (high - low) / 120, (high - low) / 8))
        # Rounded, so that a saved axis does not give away the outermost scores.
        bar_width = to_digits(bar_width, 2)
        first, last, margin = float(positions[0]), float(positions[-1]), bar_width / 1.4
        low = min(low, shortest_between(first - 1.5 * margin, first - margin))
        high = max(high, shortest_between(last + margin, last + 1.5 * margin))
    else:
        edges = _edges(transform, low, high, whole=bool((typical == typical.round()).all()))
        edges = tuple(portable(tables, np.array(edges)).tolist())
    marks = _ticks(transform, low, high, distinct if few else None)
    if levels is not None:
        marks = tuple((float(n), str(level)) for n, level in enumerate(levels) if low <= n <= high)
    left, right = (float(f"{end:.12g}") for end in inverse(transform, [low, high]))
    marks = _mark_overflow(marks, low, high, lowest < left, highest > right)
    ends = _ends(tables, left, right)
    return ScoreAxis(transform, (float(low), float(high)), marks, ends, edges, bar_width)


def with_bins(axis: ScoreAxis) -> ScoreAxis:
    """The same axis with a histogram, in place of a bar for each score."""
    return replace(axis, edges=_edges(axis.transform, *axis.domain, whole=False), bar_width=0.0)


def portable(tables: Sequence[Table], thresholds: Array) -> Array:
    """The thresholds, with any that rely on being rounded to the scores' type moved aside."""
    thresholds = thresholds.copy()
    for table in tables:
        unfit = ~table.is_portable(thresholds)
        thresholds[unfit] = list(map(table.portable, thresholds[unfit].tolist()))
    return thresholds


def rate_axis(axis: ScoreAxis, rates: Array) -> Scale:
    """An axis on the scores' own scale that holds these rates too, so calibration is a diagonal."""
    positions = forward(axis.transform, rates)
    inside = positions[np.isfinite(positions)]
    low, high = np.min(inside, initial=axis.domain[0]), np.max(inside, initial=axis.domain[1])
    if axis.transform == "linear":
        low, high = max(float(low), 0.0), min(float(high), 1.0)
        around = ticks.multiples_around(low, high, ticks.round_step((high - low) / 5))
        return Scale("linear", (around[0], around[-1]), ticks.labelled(around))
    low, high = math.floor(low + 0.05), math.ceil(high - 0.05)
    if axis.transform == "logit":
        low, high = _decade_of_odds(low), _decade_of_odds(high)
    marks = _ticks(axis.transform, low, high, None)
    marks = _mark_overflow(marks, low, high, (positions < low).any(), (positions > high).any())
    return Scale(axis.transform, (float(low), float(high)), marks)


def _quantiles(table: Table) -> Array:
    """Scores that stand for each class equally, however rare one is."""
    shares = (np.arange(200) + 0.5) / 200
    classes = (table.tp, table.flagged if table.labelling else table.fp)
    rows = [table.first_row_reaching(n, shares * n[-1]) for n in classes if n[-1]]
    return table.last_scores(np.concatenate(rows)) if rows else np.empty(0)


def _domain(tables: Sequence[Table], transform: Transform, typical: Array) -> tuple[float, float]:
    """Round bounds on the scores. Far outliers stay outside, or they would squash the rest."""
    # Distinct ones, so that a code such as -999 is an outlier however common it is.
    positions = forward(transform, np.unique(typical))
    positions = positions[np.isfinite(positions)]
    fences = np.array([-np.inf, np.inf])
    if len(positions):
        inner = np.quantile(positions, [0.05, 0.95], method="nearest")
        if inner[1] > inner[0]:
            reach = 4 if transform == "linear" else 0.75
            fences = inner + np.array([-reach, reach]) * (inner[1] - inner[0])
    extremes = []
    for table in tables:
        scores = table.ascending
        with np.errstate(over="ignore"):
            bounds = inverse(transform, fences).astype(scores.dtype)
        inside = scores[scores.searchsorted(bounds[0]) : scores.searchsorted(bounds[1], "right")]
        # Two from each end, since an exact 0 or 1 has no place on a log or logit axis.
        extremes += [*forward(transform, inside[:2]), *forward(transform, inside[-2:])]
    finite = [float(position) for position in extremes if math.isfinite(position)] or [0.0]
    low, high = min(finite), max(finite)

    if transform != "linear":
        low, high = math.floor(low), max(math.ceil(high), math.floor(low) + 1)
        if transform == "log":
            return low, min(high, 308)
        return _decade_of_odds(low), _decade_of_odds(high)
    if all(table.within_unit_range for table in tables) and (high - low > 0.4 or low == high):
        return 0.0, 1.0
    if high - low <= 64 * math.ulp(high):
        return low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    around = ticks.multiples_around(low, high, ticks.round_step(high / 12 - low / 12))
    return around[0], around[-1]


def _decade_of_odds(k: int) -> float:
    """The position of 0.01, 0.1, 0.5, 0.9, 0.99 and so on."""
    return math.copysign(float(forward("logit", 10.0 ** -min(abs(k), 300))), k) if k else 0.0


def _most_spread(
    typical: Array, domains: dict[Transform, tuple[float, float]], bins: int
) -> Transform:
    """Stay linear unless that crowds the scores into a few bins and another scale does not."""

    def bins_in_use(transform: Transform) -> float:
        positions = np.clip(forward(transform, typical), *domains[transform])
        shares = np.histogram(positions, BINS, domains[transform])[0] / len(positions)
        shares = shares[shares > 0]
        return float(np.exp(-(shares * np.log(shares)).sum()))

    used = {transform: bins_in_use(transform) for transform in domains}
    # Log is the easier one to read, so it wins a near tie unless it squashes many scores near 1.
    favourite = "logit" if (typical > 0.9).mean() > 0.05 else "log"
    best = max(used, key=lambda name: used[name] * (1.15 if name == favourite else 1))
    crowded = used["linear"] < bins / 2
    return best if crowded and used[best] > 1.4 * used["linear"] else "linear"


def _edges(transform: Transform, low: float, high: float, *, whole: bool) -> tuple[float, ...]:
    if transform != "linear":
        centres = np.linspace(low, high, BINS + 1)[1:-1]
        leeway = (high - low) / BINS / 100
        lows, highs = inverse(transform, [centres - leeway, centres + leeway]).tolist()
        return tuple(sorted(set(map(shortest_between, lows, highs))))
    step = ticks.round_step(high / (BINS + 9) - low / (BINS + 9), (1, 2, 2.5, 5, 10))
    # Bins that hold now two and now three whole numbers would draw a false pattern.
    step = Decimal(max(math.floor(step), 1)) if whole else step
    # A narrow bar must not end on a whole number, or a cut beside it would colour the wrong part.
    shift = 0.5 if whole and step <= 5 else 0
    edges = (edge - shift for edge in ticks.multiples_around(low, high, step))
    return tuple(edge for edge in edges if low < edge < high)


def _ticks(transform: Transform, low: float, high: float, distinct: Array | None) -> ticks.Ticks:
    if transform != "linear":
        return (ticks.log_ticks if transform == "log" else ticks.logit_ticks)(low, high)
    if distinct is not None and 1 < len(distinct) <= 11 and (np.diff(distinct) == 1).all():
        return ticks.labelled([float(rating) for rating in distinct])
    return ticks.linear_ticks(low, high)


def _mark_overflow(
    marks: ticks.Ticks, low: float, high: float, below: bool, above: bool
) -> ticks.Ticks:
    def prefix(position: float) -> str:
        share = (position - low) / (high - low)
        return "≤ " if below and share < 1e-6 else "≥ " if above and share > 1 - 1e-6 else ""

    return tuple((position, prefix(position) + label) for position, label in marks)


def _ends(tables: Sequence[Table], left: float, right: float) -> tuple[float, float]:
    """The axis's own ends where they lie beyond every score, and otherwise just past the scores."""

    def end(table: Table, value: float, row: int) -> float:
        fits = table.row_at(value) == row and table.is_exact_at(value)
        return table.portable(value) if fits else table.short_threshold(row)

    rows = [(len(table) - 1, 0)[:: table.sign] for table in tables]
    return (
        min(end(table, left, row[0]) for table, row in zip(tables, rows, strict=True)),
        max(end(table, right, row[1]) for table, row in zip(tables, rows, strict=True)),
    )
