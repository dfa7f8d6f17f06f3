"""Curves as they may be saved: in steps of several cases, and with nobody's own values."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..choosing.costs import cell_totals
from ..choosing.scenario import Scenario
from ..curves.record import Record
from ..inputs.arrays import Array
from ..panels.kinds import Kind
from ..panels.score_axis import ScoreAxis, with_bins
from ..panels.tracks import Track
from ..panels.view import ROUGH_COSTS, ROUGH_COUNTS
from ..stats.rates import sample_like, sampling_of
from ..table.counting import running_total
from ..table.decimals import short_decimals
from ..table.estimating import column_of
from ..table.table import Table
from .averaging import averaged, overall_mean, spread_labels, stretches
from .stops import Crowd, choose_stops

#: The rows of all a family's pooled tables together.
_MOST_ROWS = 60_000


@dataclass(frozen=True)
class Chosen:
    """The thresholds that the author set on one curve."""

    stops: tuple[float, ...]
    #: Those of them at which totals of enough cases are to be exact.
    cuts: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class _Steps:
    """One curve from stop to stop, before its weights and costs are averaged."""

    #: The true table's row at each stop, and the table of those rows.
    rows: Array
    frame: Table
    cuts: list[int]
    #: The positives ("tp") and negatives ("fp") in each step.
    cases: dict[str, Array]
    #: Each sum of weights or costs in each step. A cost's name starts with "cost_".
    sums: dict[str, Array]


def _class_of(name: str) -> str:
    return "tp" if name.removeprefix("cost_")[:2] in ("tp", "fn") else "fp"


@dataclass(frozen=True, eq=False)
class Pooled:
    track: Track
    cost_columns: dict[str, Array]
    #: For each row, which of its totals differ from the true ones.
    rough: Array

    def rough_at(self, *thresholds: float | None) -> int:
        rows = self.track.table.row_at([one for one in thresholds if one is not None])
        return int(np.bitwise_or.reduce(self.rough[rows]))

    def scenario(self, like: Scenario) -> Scenario:
        return replace(like, table=self.track.table, cost_columns=self.cost_columns)


@dataclass(frozen=True, eq=False)
class Pool:
    """Pools the curves of one family, which share their axis and their stops."""

    tracks: Sequence[Track]
    scenarios: Sequence[Scenario]
    kind: Kind
    least: int
    #: Thresholds to keep if there is room, ahead of any others.
    preferred: tuple[float, ...] = ()
    _last: dict[tuple[Chosen, ...], list[Pooled]] = field(default_factory=dict)

    def pooled(self, chosen: tuple[Chosen, ...]) -> list[Pooled]:
        if (result := self._last.get(chosen)) is None:
            stops = None if self._are_all_shared else self._stops(chosen)
            steps = [self._steps(index, stops, one) for index, one in enumerate(chosen)]
            adds_up = self.kind.has_all and not self.tracks[-1].table.clusters
            shared = self._of_small_parts(steps[:-1]) if adds_up else {}
            result = [self._pooled(index, stops, one, shared) for index, one in enumerate(steps)]
            if self.kind.has_all:
                result[-1] = self._summed(result[-1], result[:-1], steps[-1].rows)
            self._last.clear()
            self._last[chosen] = result
        return result

    @cached_property
    def _crowd(self) -> Crowd:
        counted = self.tracks[-1:] if self.kind.has_all else self.tracks
        return Crowd([track.record.headcounts for track in counted], self.kind.are_labels)

    @cached_property
    def _scores(self) -> tuple[Array, Array]:
        """The distinct scores of tables that are sent complete, and whether few cases have each."""
        scores = np.unique(np.concatenate([track.table.ascending for track in self.tracks]))
        return scores, self._crowd.is_someones(scores.astype(np.float64), self.least)

    @property
    def _are_all_shared(self) -> bool:
        return self.tracks[0].kept is None and not self._scores[1].any()

    @cached_property
    def _axis(self) -> ScoreAxis:
        """A bar for each score suits ratings, but not scores that are mostly single cases'."""
        axis = self.tracks[0].axis
        is_ratings = self.tracks[0].kept is None and self._scores[1].mean() <= 0.5
        return axis if axis.edges is not None or is_ratings else with_bins(axis)

    @cached_property
    def _wanted(self) -> Array:
        """Thresholds that may be stops, the best first: bins' edges, ratings, short decimals."""
        kept, edges = self.tracks[0].kept, self._axis.edges
        if kept is None:
            scores, is_rare = self._scores
            own = scores.astype(np.float64)
            between, digits = short_decimals(own[:-1], own[1:])
            between = between[np.lexsort((own[:-1] - own[1:], digits))]
            wanted = np.concatenate([edges or own[~is_rare], between[~np.isnan(between)]])
        else:
            lengths = [len(repr(threshold)) for threshold in kept.tolist()]
            wanted = np.concatenate([edges or (), kept[np.argsort(lengths, kind="stable")]])
        # Hundreds of curves each have a row at every stop.
        most = max(_MOST_ROWS // len(self.tracks), 200) if len(self.tracks) > 2 else None
        return self._fit(np.concatenate([self.preferred, wanted])[:most])

    def _fit(self, thresholds: Array) -> Array:
        """Those that are nobody's own score, and at which every curve's counts are exact."""
        fits = ~self._crowd.is_someones(thresholds, self.least)
        for track in self.tracks:
            fits &= track.table.is_exact_at(thresholds) & track.table.is_portable(thresholds)
        return thresholds[fits]

    @cached_property
    def _edges(self) -> Array:
        return self._fit(np.array(self._axis.edges or (), dtype=float))

    def _stops(self, chosen: tuple[Chosen, ...]) -> Array:
        distinct = np.unique([*self._axis.ends, *(stop for one in chosen for stop in one.stops)])
        is_exact = np.all([track.table.is_exact_at(distinct) for track in self.tracks], axis=0)
        return choose_stops(self._crowd, distinct[is_exact], self._wanted, self._edges, self.least)

    def _steps(self, index: int, stops: Array | None, chosen: Chosen) -> _Steps:
        record, table = self.tracks[index].record, self.tracks[index].table
        rows = np.arange(len(table)) if stops is None else table.row_at(stops)
        frame = replace(table, tp=table.tp[rows], fp=table.fp[rows])
        if stops is not None:
            frame = _between(frame, stops, table.within_unit_range)
        cases = {side: np.diff(record.headcounts.columns[side][rows]) for side in ("tp", "fp")}
        weighted = [name for name in table.columns if table.is_weighted and name[:2] in cases]
        sums = {name: np.diff(table.columns[name][rows]) for name in weighted}
        for name, column in self.scenarios[index].cost_columns.items():
            sums[f"cost_{name}"] = np.diff(column[rows]) * (1 if name[:2] in cases else -1)
        return _Steps(rows, frame, [int(frame.row_at(cut)) for cut in chosen.cuts], cases, sums)

    def _of_small_parts(self, parts: list[_Steps]) -> dict[str, Array]:
        """For each stretch, the mean over the groups that have too few cases in it.

        It is NaN where even together they have too few. Otherwise it keeps their total exact.
        """
        means = {}
        for name in set.intersection(*(set(one.sums) for one in parts)):
            sizes = np.array([stretches(one.cases[_class_of(name)], one.cuts) for one in parts])
            totals = np.array([stretches(one.sums[name], one.cuts) for one in parts])
            size, total = np.sum([sizes, totals], axis=1, where=sizes < self.least)
            means[name] = np.where(size >= self.least, total / np.maximum(size, 1), np.nan)
        return means

    def _stand_ins(self, index: int, steps: _Steps, name: str, shared: dict[str, Array]) -> Array:
        """For each stretch, what a case counts as if it has too few beside it."""
        wide, side = -1 if self.kind.has_all else index, _class_of(name)
        record, costs = self.tracks[wide].record, self.scenarios[wide].cost_columns
        column = costs[name[5:]] if name.startswith("cost_") else record.table.columns[name]
        cases = int(record.headcounts.columns[side][-1])
        mean = overall_mean(column[0] + column[-1], cases, self.least)
        means = np.full(len(steps.cuts) + 1, mean)
        if name in (side, f"{side}_squares") and sampling_of(record.table).by_side:
            # Where weights follow the score, the other class shows what a case there weighs.
            other = {"tp": "fp", "fp": "tp"}[side]
            size = stretches(steps.cases[other], steps.cuts)
            total = stretches(steps.sums[other + name[2:]], steps.cuts)
            means = np.where(size >= self.least, total / np.maximum(size, 1), means)
        return np.where(np.isnan(shared[name]), means, shared[name]) if name in shared else means

    def _pooled(
        self, index: int, stops: Array | None, steps: _Steps, shared: dict[str, Array]
    ) -> Pooled:
        track, record = self.tracks[index], self.tracks[index].record
        columns = {name: column[steps.rows] for name, column in track.table.columns.items()}
        costs = {}
        for name, sums in steps.sums.items():
            stand_ins = self._stand_ins(index, steps, name, shared)
            means = averaged(sums, steps.cases[_class_of(name)], steps.cuts, stand_ins, self.least)
            if name.startswith("cost_"):
                costs[name[5:]] = cell_totals(name[5:7], means)
            else:
                columns[name] = running_total(means)
        for side, cases in steps.cases.items() if track.table.is_weighted else ():
            # Squares never add up to less than those of the mean.
            least = np.diff(columns[side]) ** 2 / np.maximum(cases, 1)
            squares = f"{side}_squares"
            columns[squares] = running_total(np.maximum(np.diff(columns[squares]), least))
        if track.table.is_estimated:
            columns = spread_labels(columns, steps.cuts, self.least)
        elif track.table.labelling:
            columns["unknown"] = columns["cases"] = columns["fp"]
        table = steps.frame.with_columns(columns)
        pooled = Record(table, record.classes, record.scoring, record.dropped)
        track = replace(track, record=pooled, axis=self._axis, kept=stops)
        return self._marked(index, track, costs, steps.rows)

    def _summed(self, own: Pooled, parts: list[Pooled], true_rows: Array) -> Pooled:
        """All's true totals, less those of the other groups, would give a small group's away."""
        record = own.track.record
        # Those of clusters do not add up, since a cluster may span groups.
        products = record.table.clusters.sums.products if record.table.clusters else {}
        columns: dict[str, Any] = {name: 0 for name in record.table.columns if name not in products}
        costs: dict[str, Any] = dict.fromkeys(own.cost_columns, 0)
        for part in parts:
            rows = part.track.table.row_at(own.track.thresholds)
            columns = {n: columns[n] + column_of(part.track.table, n)[rows] for n in columns}
            costs = {cell: costs[cell] + part.cost_columns[cell][rows] for cell in costs}
        record = replace(record, table=record.table.with_columns(record.table.columns | columns))
        return self._marked(-1, replace(own.track, record=record), costs, true_rows)

    def _marked(self, index: int, track: Track, costs: dict[str, Any], true_rows: Array) -> Pooled:
        true, scenario = self.tracks[index].table, self.scenarios[index]
        rough = np.zeros(len(true_rows), dtype=int)
        for cell in scenario.costs.per_row:
            rough |= ROUGH_COSTS * _differ(costs[cell], scenario.cost_columns[cell][true_rows])
        for side in ("tp", "fp"):
            pooled, own = track.table.columns[side], true.columns[side][true_rows]
            is_off = _differ(pooled, own) | _differ(pooled[-1:], own[-1:])
            rough[is_off] = ROUGH_COUNTS | ROUGH_COSTS
        sample_like(track.table, true)
        return Pooled(track, costs, rough)


def _differ(a: Array, b: Array) -> Array:
    return np.abs(a - b) > 1e-9 * np.abs(b).max()


def _between(table: Table, stops: Array, within_unit_range: bool) -> Table:
    """The same counts, with each step's cases known only to lie between two stops."""
    near, far = stops[1:], np.nextafter(stops[:-1], stops[1:])
    if within_unit_range:
        near, far = near.clip(0, 1), far.clip(0, 1)
    return replace(table, ascending=near[:: -table.sign], far_ends=far[:: -table.sign])
