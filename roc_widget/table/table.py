"""The table: each distinct score with the positives and negatives flagged down to it."""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ..inputs.arrays import Array
from ..inputs.checks import is_within_unit_range
from ..inputs.detections import Detector
from .decimals import shortest_between, shortest_in_middle_half

CELLS = ("tp", "fp", "fn", "tn")
# Passes over the table work on pieces that stay in the processor's cache.
CHUNK = 1 << 15
#: Rows that no label speaks for widen an interval. Past this share of a side they blank its cells.
MOST_UNKNOWN = 0.2


def pieces(length: int, overlap: int = 0) -> Iterator[slice]:
    """Slices that cover a length; with ``overlap=1``, every pair of neighbours."""
    for start in range(0, length - overlap, CHUNK):
        yield slice(start, min(start + CHUNK + overlap, length))


def on_sides(flagged: Any, whole: Any) -> Array:
    """A running total among the flagged, and among the cleared."""
    return np.array([flagged, whole - flagged], dtype=float)


class Outcomes(NamedTuple):
    """A number, or an array of numbers, for each cell of the confusion matrix."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any


class ClusterSums(NamedTuple):
    #: At each row, products of a cluster's totals, summed over the clusters. "tp_n" is its true
    #: positives times all its negatives, and so on. "flagged_clusters" counts those that hold a
    #: flagged case, and "cleared_clusters" those that hold another. For a detector, "fp_most" is
    #: the most false positives in one cluster.
    products: dict[str, Array]
    #: How much clustering inflates the variance of recall and of the FPR, over all thresholds.
    inflation: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Clusters:
    """How the cases hang together, for intervals."""

    count: int
    #: How many hold a positive, and how many a negative.
    by_class: tuple[int, int]
    #: The clusters' squared totals of positives, and of negatives.
    squares: tuple[float, float]
    #: Slow, and the AUC's interval does not need it.
    add_up: Callable[[], ClusterSums]

    @cached_property
    def sums(self) -> ClusterSums:
        return self.add_up()


@dataclass(frozen=True, eq=False)
class Labelling:
    """What a table adds where only some rows have a label, and so stand for the others."""

    #: The number of rows that have one.
    count: int
    #: Running totals. "cases" is the exact number flagged, "tp_labelled" and "fp_labelled" count
    #: the rows with a label, and "unknown" those that no label speaks for. "weights" adds up all
    #: rows' weights, and "skipped" those of the rows that nobody could label.
    columns: dict[str, Array]
    #: The labels that are not counted, since they are all positive and a blank may mean negative.
    set_aside: int = 0
    #: Whether nothing shows that some rows were more likely to get a label than others.
    is_even: bool = False

    @property
    def labelled(self) -> Array:
        """The number of flagged rows that have a label."""
        return self.columns["tp_labelled"] + self.columns["fp_labelled"]


@dataclass(frozen=True, eq=False)
class Table:
    """Row 0 flags nothing, and row ``i`` flags the ``i`` most suspicious distinct scores."""

    #: The distinct scores, ascending, in their own precision.
    ascending: Array
    tp: Array
    fp: Array
    direction: str
    #: The number of cases, whatever their weights.
    cases: int
    #: Running sums of squared weights, for intervals; None without weights.
    squares: Sequence[Array] | None = None
    #: In a summary each row adds a range of scores. This is its most suspicious end, and
    #: ``ascending`` its least.
    far_ends: Array | None = None
    clusters: Clusters | None = None
    #: The positives and negatives flagged, whatever their weights, where an engine counted them.
    unweighted: tuple[Array, Array] | None = None
    labelling: Labelling | None = None
    #: Whether rows with no label were dropped more often at some scores than at others.
    is_lopsided: bool = False
    #: Gives each class's lightest and heaviest weight. Slow, and the AUC does not need it.
    weight_ranges: Callable[[], Array] | None = None
    #: A detector has no true negatives, and ``missed`` positives that no threshold can flag.
    detector: Detector | None = None
    missed: int = 0

    def __len__(self) -> int:
        return len(self.tp)

    @property
    def sign(self) -> int:
        return 1 if self.direction == "higher" else -1

    @property
    def scores(self) -> Array:
        """The distinct scores in the order in which they get flagged."""
        return self.ascending[:: -self.sign]

    @property
    def positives(self) -> float:
        return self.tp[-1].item() + self.missed

    @property
    def negatives(self) -> float:
        return self.fp[-1].item()

    @property
    def prevalence(self) -> float:
        if self.has_unknown or self.detector:
            return math.nan
        return self.positives / (self.positives + self.negatives)

    @property
    def units(self) -> float:
        """The number of a detector's images or documents; NaN if that is not known."""
        return (self.detector and self.detector.units) or math.nan

    @property
    def never_proposed(self) -> str:
        verb = "was" if self.missed == 1 else "were"
        return f"{self.missed:,} of {self.positives:,} {verb} never proposed"

    @property
    def has_trade_off(self) -> bool:
        """Whether a threshold can catch positives, and the rows can show what that costs."""
        return bool(self.tp[-1] if self.detector else self.has_both_classes)

    @cached_property
    def has_unknown(self) -> bool:
        """Whether too many rows have no label to speak for them, for any figure of all rows."""
        if self.labelling is None:
            return False
        # Few rows at the top may hold many of the positives, so it looks there too.
        rows = [self.first_row_reaching(self.tp, self.positives / 2), -1]
        is_much = self.labelling.columns["unknown"][rows] > MOST_UNKNOWN * self.flagged[rows]
        return not self.labelling.count or bool(is_much.any())

    @property
    def unknown(self) -> float:
        return float(self.labelling.columns["unknown"][-1]) if self.labelling else 0.0

    @property
    def flagged(self) -> Array:
        """The number of cases flagged at each row; with weights, their sum."""
        return self.labelling.columns["cases"] if self.labelling else self.tp + self.fp

    @property
    def everyone(self) -> float:
        return self.flagged[-1].item() if self.labelling else self.positives + self.negatives

    @property
    def has_both_classes(self) -> bool:
        """Whether there are positives and negatives, and their numbers are known."""
        return 0 < self.prevalence < 1

    @property
    def is_estimated(self) -> bool:
        return bool(self.labelling and "weights" in self.labelling.columns)

    @property
    def has_some_labels(self) -> bool:
        """Whether some rows have a label that is in use, but not all."""
        return bool(self.labelling and self.labelling.count)

    @property
    def has_no_labels(self) -> bool:
        return bool(self.labelling and not self.labelling.count)

    @property
    def is_weighted(self) -> bool:
        return self.squares is not None and not self.is_estimated

    @property
    def far_scores(self) -> Array:
        return self.scores if self.far_ends is None else self.far_ends[:: -self.sign]

    @property
    def extremes(self) -> tuple[float, float]:
        """The lowest and the highest score."""
        low, high = sorted((float(self.far_scores[0]), float(self.scores[-1])))
        return low, high

    @property
    def within_unit_range(self) -> bool:
        return is_within_unit_range(*self.extremes)

    @property
    def holds_probabilities(self) -> bool:
        is_whole = not (self.labelling or self.detector)
        return self.within_unit_range and self.direction == "higher" and is_whole

    def check_is_classifier(self, what: str) -> None:
        if self.detector:
            raise ValueError(
                f"{what} is for a classifier, which has a score for every case. A detector "
                '(missing="missed") has no true negatives, and misses that have no score.'
            )

    def row_at(self, threshold: Any) -> Any:
        """Find the row of a threshold, or of each in an array."""
        return self._count_flagged(self.ascending, threshold)

    def is_exact_at(self, threshold: Any) -> Any:
        """False only where a threshold cuts through one of a summary's ranges."""
        far_ends = self.ascending if self.far_ends is None else self.far_ends
        return self._count_flagged(far_ends, threshold) == self.row_at(threshold)

    def nearest_exact(self, threshold: float) -> float:
        if self.is_exact_at(threshold):
            return threshold
        row = int(self.row_at(threshold))
        return min(map(self.short_threshold, (row, row + 1)), key=lambda t: abs(t - threshold))

    def is_portable(self, threshold: Any) -> Any:
        rows = self.row_at(threshold)
        last = self.scores[np.maximum(rows - 1, 0)].astype(np.float64)
        return (rows == 0) | (last * self.sign >= threshold * self.sign)

    def portable(self, threshold: float) -> float:
        """A threshold for the same row that does not rely on being rounded to the scores' type.

        0.35 flags a float32 score of 0.35 in NumPy, but not in engines that compare in float64.
        """
        if self.is_portable(threshold):
            return threshold
        row = int(self.row_at(threshold))
        last = float(self.scores[row - 1])
        room = abs(last) / 10_000
        if row < len(self) - 1:
            room = min(room, abs(last - float(self.far_scores[row])) / 4)
        return shortest_between(last, last - self.sign * room)

    def _count_flagged(self, ascending: Array, threshold: Any) -> Any:
        # NumPy 2 compares a Python float in the array's precision.
        with np.errstate(over="ignore"):
            cast = np.asarray(threshold, dtype=np.float64).astype(ascending.dtype)
        if self.direction == "lower":
            return np.searchsorted(ascending, cast, side="right")
        return len(ascending) - np.searchsorted(ascending, cast, side="left")

    def counts(self, rows: Any) -> Outcomes:
        tp, fp = np.asarray(self.tp[rows], float), np.asarray(self.fp[rows], float)
        return Outcomes(tp, fp, self.positives - tp, self.negatives - fp)

    def known_counts(self, rows: Any) -> Outcomes:
        """The cells as users get them. A detector's true negatives are NaN.

        With some labels, each side's share of positives is scaled to the rows that it has. The
        cells then add up to the number flagged, but they rise and fall along the table. They
        are NaN on a side of which the labels say too little.
        """
        if not self.labelling:
            counts = self.counts(rows)
            return counts._replace(tn=counts.tn * np.nan) if self.detector else counts
        positives, negatives, cases, unknown, seen_positive, seen_negative = (
            on_sides(self.columns[name][rows], self.columns[name][-1])
            for name in ("tp", "fp", "cases", "unknown", "tp_labelled", "fp_labelled")
        )
        is_known = (seen_positive + seen_negative > 1e-9) & (unknown <= MOST_UNKNOWN * cases)
        share = positives / np.where(is_known, positives + negatives, np.nan)
        possible = (share * cases).clip(seen_positive, cases - seen_negative)
        positive = np.where(cases > 0, possible, 0)
        return Outcomes(positive[0], cases[0] - positive[0], positive[1], cases[1] - positive[1])

    @property
    def columns(self) -> dict[str, Array]:
        """Every running total, by the name that the browser knows too."""
        columns = {"tp": self.tp, "fp": self.fp}
        if self.squares is not None:
            columns["tp_squares"], columns["fp_squares"] = self.squares
        columns |= self.labelling.columns if self.labelling else {}
        return columns | (self.clusters.sums.products if self.clusters else {})

    def with_columns(self, columns: dict[str, Array]) -> "Table":
        """The same table with other running totals, named as in ``columns``."""
        squares = (columns["tp_squares"], columns["fp_squares"]) if self.squares else None
        if clusters := self.clusters:
            products = {name: columns[name] for name in clusters.sums.products}
            add_up = partial(ClusterSums, products, clusters.sums.inflation)
            clusters = replace(clusters, add_up=add_up)
        labelling = self.labelling and replace(
            self.labelling, columns={name: columns[name] for name in self.labelling.columns}
        )
        table = replace(self, tp=columns["tp"], fp=columns["fp"], unweighted=None)
        return replace(table, labelling=labelling, squares=squares, clusters=clusters)

    def totals(self, rows: Any) -> dict[str, Any]:
        return {name: np.asarray(column[rows], float) for name, column in self.columns.items()}

    @property
    def overall(self) -> dict[str, Any]:
        """The totals of all cases, also of those that lie beyond the last row."""
        totals = self.totals(-1)
        if self.missed and self.clusters:
            totals |= {"tp_p": self.clusters.squares[0], "tp_n": totals["fp_p"]}
        return totals | {"tp": totals["tp"] + self.missed}

    def last_scores(self, rows: Any) -> Array:
        """The least suspicious score that each row flags, as that row's threshold."""
        rows = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else np.asarray(rows)
        scores = self.scores[np.maximum(rows - 1, 0)].astype(np.float64)
        return np.where(rows == 0, self.short_threshold(0), scores)

    def threshold_between(self, row: int, later: int) -> float:
        """A short threshold that flags all that ``row`` does, and less than ``later`` does."""
        flagged = float(self.scores[row - 1])
        short = shortest_in_middle_half(flagged, float(self.far_scores[later - 1]))
        return short if row <= self.row_at(short) < later and self.is_exact_at(short) else flagged

    def short_threshold(self, row: int) -> float:
        """A threshold for this row that is easy to quote and sits clear of the scores."""
        if 0 < row < len(self) - 1:
            return self.threshold_between(row, row + 1)
        edge, outward = (self.scores[-1], -self.sign) if row else (self.far_scores[0], self.sign)
        low, high = self.extremes
        reach = high / 10 - low / 10 or abs(high) / 10 or 1.0
        beyond = max(min(float(edge) + outward * reach, sys.float_info.max), -sys.float_info.max)
        nearest = float(edge)
        if row == 0:
            with np.errstate(over="ignore"):
                step = np.nextafter(edge, edge.dtype.type(outward * math.inf))
            nearest = float(step) if np.isfinite(step) else nearest * 2
            if math.isinf(nearest):
                raise ValueError(
                    f"y_score holds {edge}, the largest float, so no threshold lies beyond it. "
                    "np.nan_to_num makes it from infinity: clip the scores to a smaller number."
                )
        return shortest_between(nearest, beyond if (beyond - nearest) * outward > 0 else nearest)

    def steps(self) -> Iterator[tuple[slice, Array, Array]]:
        """Overlapping pieces of tp and fp as floats, for sums over the steps between rows."""
        for rows in pieces(len(self), overlap=1):
            yield rows, np.asarray(self.tp[rows], float), np.asarray(self.fp[rows], float)

    def first_row_reaching(self, column: Array, totals: Any) -> Any:
        """Find where a running count first reaches each total."""
        whole = np.ceil(totals) if column.dtype.kind == "i" else totals
        # Any other type would make searchsorted copy the column.
        return np.minimum(np.searchsorted(column, np.asarray(whole, column.dtype)), len(self) - 1)

    def spread_rows(self, count: int) -> Array:
        """Pick about ``count`` rows along both classes, densest in the tails."""
        picked = [np.array([0, len(self) - 1])]
        for column in (self.tp, self.flagged if self.labelling else self.fp):
            tail = np.geomspace(min(0.5 / len(self), 0.01), 0.05, max(count // 12, 2))
            shares = np.concatenate([tail, np.linspace(0.05, 0.95, max(count // 3, 2)), 1 - tail])
            reaching = self.first_row_reaching(column, shares * column[-1])
            rows, hits = np.unique(reaching, return_counts=True)
            # A row hit twice ends a long step: keep its start too.
            picked += [rows, np.maximum(rows[hits > 1] - 1, 0)]
        return np.unique(np.concatenate(picked))
