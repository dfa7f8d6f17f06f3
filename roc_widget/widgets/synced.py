"""The traits that all widgets share, and how the browser is kept in step with them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import anywidget
import ipywidgets
import traitlets

from ..choosing.costs import Costs, same_by_row
from ..choosing.scenario import Scenario
from ..curves.curve import Curve
from ..inputs.checks import as_share, check_keywords, nearest
from ..panels.catalog import DEFAULT_PANELS, OVERLAYS, Layout, PanelKey, catalog, panel_key
from ..panels.score_axis import SCALES
from ..panels.spec import Panel
from ..panels.tracks import Series, Track, make_tracks
from ..panels.view import View
from ..render.figures import Chart
from ..render.state import curve_state, exact_row, frontend
from ..stats.metrics import ALIAS_LABELS, ALIASES, metric_name
from . import requests, traits
from .traits import Checked

Family = Sequence[tuple[str, Curve]]
DEFAULT_METRICS = ("precision", "recall", "specificity", "accuracy", "f1", "flagged")
VIEW_OPTIONS = (
    *("threshold", "title", "panels", "metrics", "scale", "costs", "prevalence", "pinned"),
    *("overlays", "shaded", "hide_numbers", "large_type", "layout"),
)


class SyncedWidget(anywidget.AnyWidget):
    _esm = frontend("widget.js")
    _css = frontend("explorer.css")

    threshold = Checked(traits.threshold, 0.5)
    title = Checked(traits.text, "")
    panels = Checked(traits.panels, DEFAULT_PANELS)
    metrics = Checked(
        traits.metrics,
        DEFAULT_METRICS,
        to_json=traits.metrics_to_json,
        from_json=traits.metrics_from_json,
    )
    scale = Checked(traits.one_of(*SCALES), "auto")
    costs = Checked(traits.costs, to_json=traits.costs_to_json, from_json=traits.costs_from_json)
    prevalence = Checked(as_share)
    pinned = Checked(traits.threshold)
    overlays = Checked(traits.overlays_among(*OVERLAYS), ())
    shaded = Checked(traits.span)
    hide_numbers = Checked(traits.switch, False)
    large_type = Checked(traits.switch, False)

    #: The names that the user chose for metrics, such as "Sensitivity".
    _labels: Any = traitlets.Dict().tag(sync=True)
    #: What the last search looked for and found, in a sentence.
    _reason: Any = traitlets.Unicode().tag(sync=True)
    _curves: Any = traitlets.List().tag(sync=True)
    _panels: Any = traitlets.Dict().tag(sync=True)
    _figures: Any = traitlets.Dict().tag(sync=True)
    #: Rows for the thresholds on show, where the browser holds only part of a table.
    _exact: Any = traitlets.Dict().tag(sync=True)

    _options: tuple[str, ...] = VIEW_OPTIONS
    _layout: Layout = "single"
    _settled = False

    def __init__(self, families: Sequence[Family], options: dict[str, Any]) -> None:
        """Show curves; those in one family share a score axis."""
        check_keywords(type(self).__name__, options, self._options)
        options = with_defaults({}, options)
        self._families = families
        self._charts: dict[PanelKey, Chart] = {}
        self._prepared: tuple[Any, list[Track]] = (None, [])
        self._own_layout = not isinstance(options.get("layout"), ipywidgets.Layout)
        super().__init__(**options)
        self.on_msg(self._answer)

    def __setattr__(self, name: str, value: Any) -> None:
        """A misspelt option would otherwise be stored in silence, and do nothing."""
        is_new = not name.startswith("_") and not hasattr(type(self), name)
        if is_new and (near := nearest(name, self._options)):
            raise AttributeError(f"There is no option {name!r}. Did you mean {near[0]!r}?")
        super().__setattr__(name, value)

    def open(self) -> None:
        """Work out the state once every option has passed, so a refusal leaves nothing behind."""
        if not self._settled:
            self._send_labels()
            self._settle()
            self._send_curves()
            self._send_panels()
            self._send_exact()
            self._settled = True
        super().open()

    def _settle(self) -> None:
        """Fill in what the options left open."""
        if not self.trait_has_value("threshold"):
            self.threshold = opening_threshold(self._tracks[self._selected].curve)

    def close(self) -> None:
        """Remove the widget's views, and free its figures and their parts."""
        was_open = self.comm is not None
        super().close()
        if was_open:
            for chart in self._charts.values():
                chart.close()
            self._charts.clear()
            if self._own_layout:
                self.layout.close()

    @property
    def _selected(self) -> int:
        return 0

    @property
    def _shown(self) -> Sequence[int]:
        return [self._selected]

    def _thresholds(self) -> list[float]:
        """The threshold of each curve on show."""
        return [self.threshold]

    @property
    def _tracks(self) -> list[Track]:
        return self._tracks_for(self.scale, self.costs)

    def _tracks_for(self, scale: str, costs: Costs | None) -> list[Track]:
        key = scale, len(costs.per_row) if costs else 0
        if self._prepared[0] != key:
            self._prepared = key, make_tracks(self._families, *key, self._extra_series())
        return self._prepared[1]

    def _extra_series(self) -> Series:
        return {}

    @property
    def _rescaled_to(self) -> float | None:
        return self.prevalence

    def _scenario(self, index: int) -> Scenario:
        return self._tracks[index].curve.record.scenario(self.costs, self._rescaled_to)

    @property
    def _view(self) -> View:
        metrics = [*map(metric_name, self.metrics), *["cost"] * bool(self.costs)]
        return View(
            title=self.title,
            layout=self._layout,
            tracks=[self._tracks[index] for index in self._shown],
            scenarios=[self._scenario(index) for index in self._shown],
            thresholds=self._thresholds(),
            selected=self._shown.index(self._selected),
            pinned=self.pinned,
            metrics=tuple(dict.fromkeys(metrics)),
            overlays=self.overlays,
            shaded=self.shaded,
            labels=self._labels,
            remarks=(self._reason,) if self._reason else (),
        )

    def _catalog(self, keys: Sequence[PanelKey] = ()) -> dict[PanelKey, Panel]:
        return catalog(self._tracks, self._layout, keys)

    @traitlets.validate("threshold", "pinned")
    def _keep_exact(self, proposal: Any) -> float | None:
        return None if proposal.value is None else self._nearest_exact(proposal.value)

    def _nearest_exact(self, threshold: float) -> float:
        """Only a summary has thresholds at which it does not know the counts."""
        return self._tracks[self._selected].table.nearest_exact(threshold)

    @traitlets.validate("scale")
    def _check_scale(self, proposal: Any) -> str:
        with traits.refusing():
            self._tracks_for(proposal.value, self.costs)
        return proposal.value

    @traitlets.validate("costs")
    def _check_costs(self, proposal: Any) -> Costs | None:
        with traits.refusing():
            for family in self._families:
                for _, curve in family:
                    curve.record.scenario(proposal.value)
        return proposal.value

    @traitlets.validate("panels")
    def _check_panels(self, proposal: Any) -> tuple[PanelKey, ...]:
        with traits.refusing():
            names = list(self._catalog())
            return tuple(dict.fromkeys(panel_key(value, names) for value in proposal.value))

    def notify_change(self, change: Any) -> None:
        """Send what follows from a change ahead of it, and before the user's observers run."""
        if self._settled and change["type"] == "change" and change["name"] in self._options:
            self._follow(change["name"], change["old"])
        super().notify_change(change)

    def _follow(self, name: str, old: Any) -> None:
        repriced = name == "costs" and not same_by_row(old, self.costs)
        if name == "scale" or repriced:
            described, view = self._catalog(list(self._charts)), self._view
            for key, chart in self._charts.items():
                chart.redraw(described[key], view)
            self._send_curves()
        if name in ("costs", "prevalence") and name not in self._property_lock:
            # What was found under other settings no longer holds. The browser does the same.
            self.shaded, self._reason = None, ""
        if name == "metrics":
            self._send_labels()
        if name == "panels":
            self._send_panels()
        self._send_exact()

    def _search(self, index: int, metric: str, **options: Any) -> float:
        """The best threshold that this widget can move to."""
        return self._tracks[index].curve.best(metric, **options).threshold

    def _send_labels(self) -> None:
        self._labels = {
            ALIASES[name]: ALIAS_LABELS[name] for name in self.metrics if name in ALIASES
        }

    def _send_curves(self) -> None:
        self._curves = [self._curve_state(index) for index in range(len(self._tracks))]

    def _curve_state(self, index: int) -> dict[str, Any]:
        return curve_state(self._tracks[index], self._scenario(index))

    def _send_panels(self) -> None:
        described = self._catalog(self.panels)
        self._panels = {panel.name: asdict(panel) for panel in described.values()}
        if self._settled and self.comm is None:
            return
        # A closed panel keeps its figure, and with it the user's own marks.
        for key in self.panels:
            if key not in self._charts:
                self._charts[key] = Chart(described[key], self._view)
        self._figures = {described[key].name: self._charts[key].ids for key in self.panels}

    def _send_exact(self) -> None:
        if any(track.kept is not None for track in self._tracks):
            self._exact = self._exact_state(self._thresholds())

    def _exact_state(self, thresholds: list[float]) -> dict[str, Any]:
        wanted = list(zip(self._shown, thresholds, strict=True))
        if self.pinned is not None:
            wanted.append((self._selected, self.pinned))
        known = [(i, at) for i, at in wanted if self._tracks[i].table.is_exact_at(at)]
        return {"rows": [exact_row(i, self._scenario(i), at) for i, at in known]}

    def _answer(self, _widget: Any, request: Any, _buffers: Any) -> None:
        if isinstance(request, dict) and "ask" in request:
            self.send(requests.answer(self, request))


def with_defaults(defaults: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    """An option of None stands for its default."""
    return defaults | {name: value for name, value in options.items() if value is not None}


def opening_threshold(curve: Curve) -> float:
    """0.5 for probabilities if that splits the data, and otherwise Youden's best."""
    table = curve.record.table
    if table.within_unit_range and 0 < table.row_at(0.5) < len(table) - 1:
        return 0.5
    if not 0 < curve.prevalence < 1:
        return table.short_threshold(len(table) // 2)
    return curve.best("youden").threshold
