"""Turn a description into coordinates. ``js/charts/shapes.ts`` does the same, live."""

import warnings
from dataclasses import dataclass, replace
from functools import partialmethod
from typing import Any

import numpy as np

from ..inputs.arrays import Array
from ..stats.metrics import METRICS, Rows
from ..table.table import Outcomes, Table
from .formats import compact
from .spec import Axis, Mark, Panel, forward, inverse
from .ticks import multiples_around, round_step
from .tracks import CROWD
from .view import View

Shape = tuple[Array, Array]
EMPTY: Shape = (np.empty(0), np.empty(0))
_SAMPLES = 200
_CROWD_PIXELS = 24


@dataclass(frozen=True)
class Drawing:
    """A panel with its axes settled, and each mark's positions on them."""

    x: Axis
    y: Axis
    shapes: list[Shape]


def draw(panel: Panel, view: View, pixels: int = 1000) -> Drawing:
    """Vertices of a curve that fall on the same one of ``pixels`` x ``pixels`` are merged."""

    def for_view(axis: Axis) -> Axis:
        own = {} if axis.own is None else vars(view.track.axes[axis.own])
        return replace(axis, **own, label=view.axis_label(axis, panel.of_all_classes))

    x, y = for_view(panel.x), for_view(panel.y)
    shaper = _Shaper(replace(panel, x=x, y=y), view, pixels)
    if x.domain is None or y.domain is None:
        curves = [shaper.raw(mark) for mark in panel.marks if mark.source == "curve"]
        x, y = _fitted(x, [c[0] for c in curves]), _fitted(y, [c[1] for c in curves])
        shaper = _Shaper(replace(panel, x=x, y=y), view, pixels)
    usable = view.track.table.holds_probabilities or not panel.needs_probabilities
    return Drawing(x, y, [shaper.shape(mark) if usable else EMPTY for mark in panel.marks])


def _fitted(axis: Axis, values: list[Array]) -> Axis:
    """Give an axis without a range one that covers these values and zero."""
    if axis.domain is not None:
        return axis
    seen = np.concatenate([[0.0], *values])
    seen = seen[np.isfinite(seen)]
    # Rounding error must not tip the range over to the next tick.
    low, high = (float(f"{end:.10g}") for end in (seen.min(), seen.max()))
    high = high if high > 0 or (low < 0 and axis.floor is None) else 1.0
    low = low if axis.floor is None else -axis.floor * high
    around = multiples_around(low, high, round_step((high - low) / 5))
    low = around[0] if axis.floor is None else low
    marks = tuple((at, compact(at)) for at in around if at >= low)
    return replace(axis, domain=(low, around[-1]), ticks=marks)


def _domain(axis: Axis) -> tuple[float, float]:
    assert axis.domain is not None
    return axis.domain


def _is_within(values: Any, low: float, high: float) -> Any:
    slack = (high - low) / 1000
    return (values >= low - slack) & (values <= high + slack)


@dataclass(frozen=True)
class _Shaper:
    panel: Panel
    view: View
    pixels: int

    def shape(self, mark: Mark) -> Shape:
        """Coordinates in the axes' transformed units. NaN breaks a line and hides a point."""
        x, y = self.raw(mark)
        if not len(x):
            return EMPTY
        if mark.of == "cases" and not self.view.track.table.has_some_labels:
            # With no labels there is nothing below, so the bars take the whole height.
            y = 2 * y - 1
        if mark.kind == "area" and mark.source in ("curve", "worst"):
            x, y = np.append(x, x[-1]), np.append(y, 0)
        (left, right), (bottom, top) = _domain(self.panel.x), _domain(self.panel.y)
        # A line may run off the chart and is clipped there. A point must not sit at a false value.
        room = top - bottom
        if mark.kind == "points":
            y = np.where(_is_within(y, bottom, top), y, np.nan)
        x, y = np.clip(x, left, right), np.clip(y, bottom - room, top + room)
        y = np.where(np.isnan(x), np.nan, y)
        if mark.source == "curve":
            is_crowd = mark.curve == "all" and len(self.view.members) > CROWD
            pixels = _CROWD_PIXELS if is_crowd else self.pixels
            shares = np.array([(x - left) / (right - left), (y - bottom) / (top - bottom)])
            # Halves round up, as they do in the browser.
            cells = np.floor(shares * pixels + 0.5)
            moved = np.append(True, (cells[:, 1:] != cells[:, :-1]).any(axis=0))
            x, y = x[moved], y[moved]
        return x, y

    def raw(self, mark: Mark) -> Shape:
        if not self.view.shows(mark.when) or mark.curve == "lit":
            return EMPTY
        source = getattr(self, mark.source, self.imagined)
        if mark.curve is None:
            return source(mark)
        wanted = [i for i in self._comparable() if mark.curve in (i, "all")]
        gap = np.full((2, 1), np.nan)
        lines = [part for i in wanted for part in (gap, np.array(source(replace(mark, curve=i))))]
        x, y = np.hstack(lines[1:]) if lines else EMPTY
        return x, y

    def _comparable(self) -> list[int]:
        """Against the threshold, only curves on the selected one's scale can be drawn."""
        view = self.view
        needs_scale = self.panel.x.metric == "threshold" and not self.panel.needs_probabilities
        is_alike = [track.family == view.track.family for track in view.tracks]
        return [index for index in view.members if is_alike[index] or not needs_scale]

    def _index(self, mark: Mark) -> int:
        return mark.curve if isinstance(mark.curve, int) else self.view.selected

    def _pair(self, mark: Mark, rows: Rows, thresholds: Any) -> Shape:
        x = self.panel.x
        xs = thresholds if x.metric == "threshold" else METRICS[x.metric].compute(rows)
        ys = METRICS[mark.of or self.panel.y.metric].compute(rows)
        return self._placed(xs, ys)

    def _placed(self, xs: Any, ys: Any) -> Shape:
        x, y = forward(self.panel.x.transform, xs), forward(self.panel.y.transform, ys)
        return np.atleast_1d(x), np.atleast_1d(y)

    def _rows(self, index: int, rows: Any, thresholds: Any) -> Rows:
        """With a review zone, a threshold's cost is that of the whole policy."""
        scenario, start = self.view.scenarios[index], self.view.review_from
        own = scenario.rows(rows, thresholds)
        if start is None:
            return own
        out = np.maximum(rows, scenario.table.row_at(start))
        return replace(own, cost=scenario.zone_cost(rows, out))

    def _at(self, mark: Mark, index: int, thresholds: Any) -> Shape:
        rows = self.view.scenarios[index].table.row_at(thresholds)
        return self._pair(mark, self._rows(index, rows, thresholds), thresholds)

    def curve(self, mark: Mark) -> Shape:
        track = self.view.tracks[self._index(mark)]
        rows, thresholds = track.rows, track.thresholds
        if self.panel.x.metric == "threshold" and track.kept is None:
            # A row holds from its own score up to the next one.
            everything, nothing = track.axis.ends[:: track.table.sign]
            bounds = np.concatenate([[nothing], thresholds[1:], [everything]])
            rows, thresholds = np.repeat(rows, 2), np.repeat(bounds, 2)[1:-1]
        counts = self._rows(self._index(mark), rows, thresholds)
        if self.panel.x.metric != "threshold" and counts.sides and track.table.has_both_classes:
            # With some labels, only the weighted sample's own counts always rise.
            table = self.view.scenarios[self._index(mark)].table
            counts = replace(counts, **table.counts(rows)._asdict())
        x, y = self._pair(mark, counts, thresholds)
        if self.panel.x.metric != "threshold" and self.panel.x.transform != "linear":
            return self._bent(x, y)
        return (np.repeat(x, 2)[:-1], np.repeat(y, 2)[1:]) if self.panel.steps else (x, y)

    def _bent(self, x: Array, y: Array) -> Shape:
        """A tie is a straight line in the rates, so on a log axis it must bend."""
        extra, rates = self._along(self.panel.x)[:-1], inverse(self.panel.x.transform, x)
        places = np.searchsorted(rates, extra, side="right")
        heights = np.interp(extra, rates, inverse(self.panel.y.transform, y))
        more_x, more_y = self._placed(extra, heights)
        return np.insert(x, places, more_x), np.insert(y, places, more_y)

    def traced(self, mark: Mark) -> Shape:
        """The curve as far as the threshold has come."""
        rows = slice(self.view.track.table.row_at(self.view.threshold) + 1)
        return self._pair(mark, self.view.scenario.rows(rows), np.nan)

    def point(self, mark: Mark) -> Shape:
        return self._at(mark, self.view.selected, self.view.threshold)

    def pinned(self, mark: Mark) -> Shape:
        if self.view.pinned is None:
            return EMPTY
        at_pin = replace(self, view=replace(self.view, review_from=self.view.pinned_from))
        return at_pin._at(mark, self.view.selected, self.view.pinned)

    def points(self, mark: Mark) -> Shape:
        x, y = np.hstack([self._at(mark, i, self.view.thresholds[i]) for i in self.view.members])
        return x, np.where(np.isin(np.arange(len(y)), self._comparable()), y, np.nan)

    def guides(self, mark: Mark) -> Shape:
        (x,), (y,) = self.point(mark)
        if np.isnan(x) or not _is_within(y, *_domain(self.panel.y)):
            return EMPTY
        return np.array([-np.inf, x, x]), np.array([y, y, _domain(self.panel.y)[0]])

    def rule(self, mark: Mark) -> Shape:
        x = forward(self.panel.x.transform, self.view.threshold)
        return np.full(2, x), np.array(_domain(self.panel.y))

    def _at_review(self, source: str, mark: Mark) -> Shape:
        review_from = self.view.review_from or 0.0
        view = replace(self.view, thresholds=[review_from] * len(self.view.tracks))
        return getattr(replace(self, view=view), source)(mark)

    review_point = partialmethod(_at_review, "point")
    review_rule = partialmethod(_at_review, "rule")
    review_bars = partialmethod(_at_review, "flagged_bars")

    def series(self, mark: Mark) -> Shape:
        x, y = self._placed(*self.view.tracks[self._index(mark)].series.get(mark.of or "", EMPTY))
        # A rate of zero has no place on a log axis, whose lowest tick then reads "≤".
        return x, y.clip(*_domain(self.panel.y))

    def diagonal(self, mark: Mark) -> Shape:
        """Both axes have the same transform."""
        ends = np.array(_domain(self.panel.x))
        return ends, ends

    def ceiling(self, _: Mark) -> Shape:
        table, (x, y) = self.view.track.table, (self.panel.x, self.panel.y)
        level = np.full(2, table.tp[-1] / table.positives)
        if x.metric == "recall":
            return level, np.array(_domain(y))
        return np.array([-np.inf, np.inf]), level

    def _along(self, axis: Axis) -> Array:
        return inverse(axis.transform, np.linspace(*_domain(axis), _SAMPLES + 1))

    def imagined(self, mark: Mark) -> Shape:
        """The pair for a model that guesses, is perfect, is worst, or flags all or none."""
        scenario, x = self.view.scenario, self.panel.x
        thresholds = self._along(x) if x.metric == "threshold" else np.nan
        share = self._along(x) if x.transform != "linear" else np.arange(_SAMPLES + 1) / _SAMPLES
        share = np.maximum(share, 1e-9)
        none, every = np.zeros_like(share), np.ones_like(share)
        recall, fpr = {
            "random": (share, share),
            "perfect": (np.array([0, 1, 1]), np.array([0, 0, 1])),
            "worst": (share, every),
            "everything": (every, every),
            "nothing": (none, none),
        }[mark.source]
        table = scenario.table
        positives, negatives = table.counts(-1)[:2]
        if table.has_unknown or table.detector:
            positives = negatives = np.nan
        tp, fp = recall * positives, fpr * negatives
        counts = Outcomes(tp, fp, positives - tp, negatives - fp)
        rows = scenario.price(counts, {}, scenario.own_factors, thresholds)
        return self._pair(mark, rows, thresholds)

    def _across_curves(self, mark: Mark) -> tuple[Array, Array, Array]:
        """Mean x, mean y and the standard deviation of y, at thresholds that all curves share."""
        tracks = self.view.tracks[: len(self.view.members)]
        thresholds = np.unique(np.concatenate([track.thresholds for track in tracks]))
        thresholds = thresholds[np.unique(np.linspace(0, len(thresholds) - 1, 500).astype(int))]
        x, y = np.stack([self._at(mark, i, thresholds) for i in range(len(tracks))], axis=1)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            return np.nanmean(x, axis=0), np.nanmean(y, axis=0), np.nanstd(y, axis=0, ddof=1)

    def mean(self, mark: Mark) -> Shape:
        return self._across_curves(mark)[:2]

    def spread(self, mark: Mark) -> Shape:
        x, y, deviation = self._across_curves(mark)
        x, y, deviation = (values[~np.isnan(x + deviation)] for values in (x, y, deviation))
        outline = np.append(y + deviation, (y - deviation)[::-1])
        return np.append(x, x[::-1]), np.clip(outline, *_domain(self.panel.y))

    def _bins(self, cell: str) -> tuple[Array, Array, Array, Array]:
        """Each bar's left and right, its signed height, and the row that completes it."""
        track = self.view.track
        axis, table = track.axis, track.table
        if axis.edges is None:
            rows = np.arange(len(table))[:: -table.sign]
            centres = axis.position(track.thresholds[1:][:: -table.sign])
            left, right = centres - axis.bar_width / 2, centres + axis.bar_width / 2
        else:
            rows = table.row_at([axis.ends[0], *axis.edges, axis.ends[1]])
            bounds = np.array([axis.domain[0], *axis.position(axis.edges), axis.domain[1]])
            gap = (axis.domain[1] - axis.domain[0]) / 1400
            left, right = bounds[:-1] + gap, bounds[1:] - gap

        def counts_of(name: str) -> Array:
            flagged = _total_of(table, name, rows)
            if track.kept is not None and axis.edges is not None:
                # A pooled step may span several bins, and is spread evenly over them.
                stops = axis.position(track.kept)[:: -table.sign]
                totals = _total_of(table, name, track.rows)[:: -table.sign]
                flagged[1:-1] = np.interp(bounds[1:-1], stops, totals)
            return np.abs(np.diff(flagged))

        counts = counts_of(cell)
        tallest = (counts_of("labelled") if cell == "tp_labelled" else counts).max() or 1
        # A lone case among millions still gets a visible bar.
        heights = np.where(counts > 0, np.maximum(counts / tallest, 0.03), 0)
        is_above = cell in ("fp", "cases")
        return left, right, heights * (1 if is_above else -1), np.maximum(rows[1:], rows[:-1])

    def bars(self, mark: Mark) -> Shape:
        return _outline(*self._bins(mark.of or "")[:3])

    def flagged_bars(self, mark: Mark) -> Shape:
        track, threshold = self.view.track, self.view.threshold
        left, right, heights, rows = self._bins(mark.of or "")
        row = track.table.row_at(threshold)
        flagged = (rows <= row) & (track.kept is None or track.axis.edges is None)
        if track.axis.edges is not None and row:
            cut = np.clip(forward(track.axis.transform, threshold), left, right)
            if track.table.sign > 0:
                left = np.where(flagged, left, cut)
            else:
                right = np.where(flagged, right, cut)
            flagged = right > left
        return _outline(left[flagged], right[flagged], heights[flagged])


def _total_of(table: Table, name: str, rows: Array) -> Array:
    """A table has bars for each class, or else for all its cases and for the labelled ones."""
    if (name in ("tp", "fp")) == bool(table.labelling):
        return np.zeros(len(rows))
    parts = ("tp_labelled", "fp_labelled") if name == "labelled" else (name,)
    return np.sum([table.columns[part][rows] for part in parts], axis=0, dtype=float)


def _outline(left: Array, right: Array, heights: Array) -> Shape:
    """One polygon for all bars, lifted off the middle so that the classes do not touch."""
    left, right, heights = (values[heights != 0] for values in (left, right, heights))
    base = np.copysign(0.015, heights)
    top = base + heights * 0.985
    return np.ravel([left, left, right, right], "F"), np.ravel([base, top, top, base], "F")
