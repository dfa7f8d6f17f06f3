"""A curve made ready to show: its name, its score axis and the rows that are drawn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..choosing.costs import Costs
from ..choosing.goal import Goal
from ..choosing.search import Search
from ..choosing.shortfalls import best_choice
from ..choosing.verdicts import can_speak
from ..curves.record import Record
from ..inputs.arrays import Array
from ..stats.bands import BAND_KINDS, RATES, roc_band
from ..stats.calibration import Bins
from ..stats.metrics import METRICS, why_unknown
from ..table.decimals import short_decimals
from ..table.table import Table
from .score_axis import ScoreAxis, portable, rate_axis, score_axis
from .spec import OwnAxis, Scale, inverse
from .ticks import log_ticks, probit_ticks

#: Bytes of table for one record, and for all of a widget's curves together.
ONE_TABLE = 200_000
ALL_TABLES = 1_600_000
MOST_KEPT_ROWS = 4000
#: Past this many curves, they are drawn more coarsely and without their points or bands.
CROWD = 30

Series = dict[str, tuple[Array, Array]]


@dataclass(frozen=True, eq=False)
class Track:
    name: str
    record: Record
    axis: ScoreAxis
    #: The thresholds that stand for a large table, in flagging order; None if it is sent complete.
    kept: Array | None
    extra_series: Series
    #: Curves with the same number share their score axis.
    family: int
    #: The cases of the largest curve on show.
    most_cases: int
    has_bands: bool = True
    short_name: str = ""

    @property
    def table(self) -> Table:
        return self.record.table

    @property
    def is_split_by_half(self) -> bool:
        return self.table.within_unit_range and 0 < self.table.row_at(0.5) < len(self.table) - 1

    @property
    def opening_goal(self) -> Goal:
        return Goal("f1" if self.table.detector else "youden")

    @cached_property
    def opening(self) -> float:
        """0.5 for probabilities if that splits the data, else the best, else the top tenth."""
        table = self.table
        if self.is_split_by_half:
            return table.nearest_exact(0.5)
        if not table.has_trade_off:
            top_tenth = table.first_row_reaching(table.flagged, table.everyone / 10)
            return table.short_threshold(int(top_tenth))
        search = Search(self.record.scenario(), self.opening_goal)
        return search.thresholds(best_choice(search))[0]

    @cached_property
    def rows(self) -> Array:
        return np.arange(len(self.table)) if self.kept is None else self.table.row_at(self.kept)

    @cached_property
    def known_metrics(self) -> set[str]:
        """Those that these labels can tell at some threshold."""
        if self.table.has_both_classes or self.table.detector:
            return {name for name in METRICS if not why_unknown(name, self.table)}
        scenario = self.record.scenario(Costs(fp=1, fn=1))
        rows = scenario.rows(self.rows[1:-1] if len(self.rows) > 2 else self.rows)
        told = (name for name in METRICS if can_speak(scenario, name))
        return {name for name in told if np.isfinite(METRICS[name].compute(rows)).any()}

    @cached_property
    def thresholds(self) -> Array:
        return self.table.last_scores(self.rows) if self.kept is None else self.kept

    @cached_property
    def _calibration(self) -> Bins | None:
        if not self.table.holds_probabilities:
            return None
        return self.record.calibration(calibration_bins(self.table.cases), "quantile", 0.95)

    @cached_property
    def axes(self) -> dict[OwnAxis, Scale]:
        """The axes whose range depends on the data."""
        observed = Scale("linear", (0, 1), ())
        if bins := self._calibration:
            observed = rate_axis(self.axis, np.append(bins.observed, bins.high))
        scores = Scale(self.axis.transform, self.axis.domain, self.axis.ticks)
        return {"scores": scores, "observed": observed, **error_axes(self.most_cases)}

    @cached_property
    def series(self) -> Series:
        """Lines and outlines that take more than a pair of metrics to compute."""
        series = {}
        if bins := self._calibration:
            ends = np.column_stack([bins.low, bins.high, np.full(len(bins.low), np.nan)]).ravel()
            series["calibration"] = bins.predicted, bins.observed
            series["calibration_intervals"] = np.repeat(bins.predicted, 3), ends
        if self.has_bands and self.table.has_both_classes:
            for kind in BAND_KINDS:
                low, high = roc_band(self.table, kind, 0.95)
                series[f"{kind}_band"] = np.append(RATES, RATES[::-1]), np.append(high, low[::-1])
        return series | self.extra_series


def error_axes(cases: int) -> dict[OwnAxis, Scale]:
    """Axes that reach down to a rate of one case in so many."""
    decades = min(max(math.ceil(math.log10(cases)), 2), 8)
    deviates = probit_ticks(min(decades, 6))
    return {
        "log_rates": Scale("log", (-decades, 0), log_ticks(-decades, 0, 4)),
        "deviates": Scale("probit", (deviates[0][0], deviates[-1][0]), deviates),
    }


def calibration_bins(cases: int) -> int:
    """Tenths, or fewer where those would hold under twenty cases."""
    return min(max(cases // 20, 2), 10)


def make_tracks(
    families: list[list[tuple[str, Record]]], scale: str, cost_columns: int, extra_series: Series
) -> list[Track]:
    """The curves of one family share an axis and, if any of them is thinned, the kept rows."""
    curves = sum(map(len, families))
    budget = min(ONE_TABLE, ALL_TABLES // curves)
    tracks = []
    most_cases = max(record.table.cases for family in families for _, record in family)
    for number, family in enumerate(families):
        tables = [record.table for _, record in family]
        columns = 1 + cost_columns + max(len(table.columns) for table in tables)
        most = budget // (8 * columns)
        axis, kept = score_axis(tables, scale, family[0][1].scoring.levels), None
        if any(len(table) > most or table.far_ends is not None for table in tables):
            kept = _kept_thresholds(tables, axis, min(most, MOST_KEPT_ROWS))
        tracks += [
            Track(name, record, axis, kept, extra_series, number, most_cases, curves <= CROWD + 1)
            for name, record in family
        ]
    return tracks


def _kept_thresholds(tables: Sequence[Table], axis: ScoreAxis, count: int) -> Array:
    """Short decimals along the slider and along every curve, at which counts will be exact."""
    stops = 1000 if count >= 2500 else 100
    half = (axis.domain[1] - axis.domain[0]) / stops / 2
    centres = np.linspace(*axis.domain, stops + 1)
    spans = [inverse(axis.transform, [centres - 0.9 * half, centres + 0.9 * half])]
    # Among hundreds of curves, the largest speak for the rest.
    leading = sorted(tables, key=len, reverse=True)[: max((count - stops) // 60, 1)]
    for table in leading:
        rows = table.spread_rows(max(count - stops, 60) // len(leading))[1:]
        # Anywhere short of the next picked row will do, so the decimal can be short.
        own, following = table.last_scores(rows[:-1]), table.last_scores(rows[1:])
        spans.append((own, own + (following - own) * 0.75))
    starts, ends = np.hstack(spans)
    lows, highs = np.minimum(starts, ends), np.maximum(starts, ends)
    found = short_decimals(np.nextafter(lows, -np.inf), np.nextafter(highs, np.inf))[0]
    found = portable(tables, np.append(np.where(np.isnan(found), starts, found), axis.edges or ()))
    if len(tables) == 1 and tables[0].far_ends is not None:
        found = np.array([tables[0].nearest_exact(threshold) for threshold in found.tolist()])
    kept = np.unique([*axis.ends, *found[(axis.ends[0] < found) & (found < axis.ends[1])]]) + 0.0
    exact = np.logical_and.reduce([table.is_exact_at(kept) for table in tables])
    return kept[exact][:: -tables[0].sign]
