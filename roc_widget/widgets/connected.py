"""Keep the browser and the figures in step with the model."""

import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

import ipywidgets
import traitlets

from ..browser import answers, edits, protocol
from ..browser.exact import fine_message
from ..browser.state import light_state, plain
from ..model.changes import assigned
from ..model.model import Model
from ..panels.catalog import PanelKey
from ..pooling.saved import savable
from ..render.figures import Chart
from ..render.page import frontend
from .holder import Holder
from .outbox import Later, Outbox
from .traits import for_browser, refusing

#: These two say the same thing, so the browser must get both or neither.
_THRESHOLD_KEYS = {"threshold", "_thresholds"}
#: What the pooled table's stops and Python's exact rows depend on.
_MOVES = {"_thresholds", "review_from", "pinned", "_pinned_from", "_limits", "costs", "prevalence"}
_MOVES |= {"selected", "match", "_matched"}
#: Things to send that are no single trait.
_FINE = "the fine table"
_ROWS = "exact rows"
_POOLED = "the pooled table"
#: Seconds after the last move until the table is pooled around the new thresholds.
_SETTLED = 0.5
_OFFSTAGE = ContextVar("offstage", default=False)


@contextmanager
def offstage() -> Iterator[None]:
    """Make widgets only for their state. anywidget reports an error for one closed at once."""
    token = _OFFSTAGE.set(True)
    try:
        yield
    finally:
        _OFFSTAGE.reset(token)


class Connected(Holder):
    _esm = frontend("loader.js")
    #: The frontend, which the loader imports once for all widgets.
    _code = traitlets.Unicode().tag(sync=True)
    #: What the widget's parts find it by.
    _key = traitlets.Unicode().tag(sync=True)
    _figures: Any = traitlets.Dict().tag(sync=True)
    _edits: Any = traitlets.Dict().tag(sync=True)
    _watched = traitlets.Bool().tag(sync=True)
    _thresholds = for_browser()
    _searches = for_browser()
    _limits = for_browser()
    _matched = for_browser()
    _stability = for_browser()
    _back_to_all = for_browser()
    _labels = for_browser()
    _first_view = for_browser()
    _pinned_from = for_browser()
    _data = for_browser()
    _panels = for_browser()
    _exact = for_browser()

    def __init__(self, model: Model, options: Mapping[str, Any], code: str, **traits: Any) -> None:
        with refusing():
            self._start_with(model, options)
        model = self._model = self._model.with_settings(first=self._model.settings)
        #: The model that the browser is being told of, its light keys, and what may be saved.
        self._told, self._light = model, light_state(model)
        self._savable = lru_cache(maxsize=1)(savable)
        self._sent = self._savable(model).state
        #: For each path and each browser, the number of the latest edit that was taken.
        self._stamps: dict[tuple[str, str], int] = {}
        #: Edits may arrive on two threads at once.
        self._editing = threading.RLock()
        self._outbox = Outbox(self._send_now, self._lock)
        self._pool_again = Later(lambda: self._outbox.flush([_POOLED]), self._lock)
        self._charts: dict[PanelKey, Chart] = {}
        self._own_layout = not isinstance(traits.get("layout"), ipywidgets.Layout)
        super().__init__(_key=uuid.uuid4().hex, _code=code, **traits)
        self.on_msg(self._take_message)

    def open(self) -> None:
        """Connect to the browser. ipywidgets calls this as the widget is made."""
        if not _OFFSTAGE.get():
            self._figures = self._draw_figures()
            self._tell_if_watched()
            super().open()
            self._send_fine(with_data=True)

    def observe(self, *arguments: Any, **options: Any) -> None:
        """Call a function when a trait changes, also at each move of a drag."""
        super().observe(*arguments, **options)
        self._tell_if_watched()

    def unobserve(self, *arguments: Any, **options: Any) -> None:
        """Stop calling a function."""
        super().unobserve(*arguments, **options)
        self._tell_if_watched()

    def _tell_if_watched(self) -> None:
        # traitlets adds a class's own observers before the widget is made.
        if "_model" in vars(self):
            observed = self._trait_notifiers.items()
            self._watched = any(any(each.values()) for name, each in observed if name != "comm")

    def _for_browser(self, key: str) -> Any:
        """The value of one key of the browser's state."""
        state: Any = self._light if key in self._light else self._savable(self._told).state
        return state[key]

    def _tell_browser(self) -> None:
        old, model, self._told = self._told, self._model, self._model
        before: Any = self._light
        self._light = light_state(model)
        keys = {key for key, value in self._light.items() if value != before[key]}
        if self.comm is None:
            return
        if not self._charts.keys() >= {*model.drawn_panels}:
            # A new figure must not be drawn from another pooling than the others.
            self._outbox.flush([_POOLED])
            self._figures = self._draw_figures()
        also = {_ROWS} if keys & _MOVES else set()
        if model.prepared is not old.prepared or model.settings.min_cases != old.settings.min_cases:
            also = {_FINE, _POOLED}
        elif also:
            self._pool_again.start(_SETTLED)
        # This leaves out what the browser has just sent, and what hold_sync is to send later.
        keys &= self._heard.keys()
        keys = {key for key in keys if self._should_send_property(key, getattr(self, key))}
        self._outbox.post(keys | also)

    def _draw_figures(self) -> dict[str, protocol.FigureIds]:
        """A closed panel keeps its figure, and with it the user's own marks."""
        described = self._model.catalog([*self._charts, *self._model.drawn_panels])
        for key in self._model.drawn_panels:
            if key not in self._charts:
                view = self._savable(self._told).pooled
                self._charts[key] = Chart(described[key], view, self._pool_again.finish)
        return {described[key].name: chart.ids for key, chart in self._charts.items()}

    def send_state(self, key: str | Iterable[str] | None = None) -> None:
        """Send some traits to the browser, or all of them."""
        if key is None or self.comm is None:
            super().send_state(key)
        else:
            self._outbox.post([key] if isinstance(key, str) else key)

    def _send_now(self, keys: set[str]) -> int:
        """The messages go first, so that the browser never has a threshold without its row."""
        if keys & {_FINE, _ROWS}:
            self._send_fine(with_data=_FINE in keys)
        traits, model = keys & {*self.keys}, self._told
        if _POOLED in keys:
            self._pool_again.cancel()
            before: Any = self._sent
            self._sent = self._savable(model).state
            traits |= {key for key, value in self._sent.items() if value != before[key]}
        super().send_state(traits | _THRESHOLD_KEYS if traits & _THRESHOLD_KEYS else traits)
        if "_data" not in traits or model.data.recipe:
            return 2
        # Two poolings side by side would give single cases away, so the figures keep in step.
        charts, view = dict(self._charts), self._savable(model).pooled
        described = model.catalog(list(charts))
        return 2 + sum(chart.redraw(described[key], view) for key, chart in charts.items())

    def _send_fine(self, with_data: bool) -> None:
        is_pooled = self._told.settings.min_cases > 1 and not self._told.data.recipe
        fine = fine_message(self._told, with_data and is_pooled)
        if fine["data"] or fine["exact"]:
            self.send(plain(protocol.Pushed(fine=fine), keep_bytes=False))

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Take an update from the browser."""
        if "_edits" in sync_data:
            with self._editing:
                self._take_update(sync_data)
        elif sync_data.keys() == {"threshold"}:
            self._take_linked(sync_data["threshold"])
        else:
            super().set_state(sync_data)

    def _take_linked(self, threshold: float) -> None:
        """After jslink the browser fills in the rest itself. An answer would undo later moves."""
        self._echo({"threshold": threshold})
        thresholds = assigned(self._model, "threshold", threshold).decision.thresholds
        with self._lock_property(threshold=threshold, _thresholds=list(thresholds)):
            self.set_trait("threshold", threshold)

    def _take_update(self, sync_data: dict[str, Any]) -> None:
        """Leave out what a message has brought ahead of it, and correct what was not taken."""
        self._take_edits(sync_data)
        own = {path.partition(".")[0] for path, _ in self._stamps} | _THRESHOLD_KEYS
        current = self.get_state([key for key in sync_data if key in own])
        others = {key: value for key, value in sync_data.items() if key not in {*own, "_edits"}}
        self._echo(current)
        self.send_state([key for key, value in current.items() if value != sync_data[key]])
        if others:
            super().set_state(others)

    def _echo(self, current: dict[str, Any]) -> None:
        """ipywidgets confirms an update to every browser. There is nothing left to apply."""
        with self._without_changes():
            super().set_state(current)

    def _take_edits(self, changes: dict[str, Any]) -> None:
        """Messages can overtake one another, so an edit counts only if it is the latest yet."""
        fresh = {}
        for path, edit in changes["_edits"].items():
            browser, number = edit[0]
            if number > self._stamps.get((path, browser), -1):
                fresh[path], self._stamps[path, browser] = edit, number
        try:
            # Writing a value back during a drag would make the handle jump. The lock prevents that.
            with self._lock_property(**changes), self.hold_trait_notifications():
                for name in [path for path in fresh if "." not in path and path not in self._heard]:
                    self.set_trait(name, fresh.pop(name)[1])
                self._apply(lambda model: edits.edited(model, fresh))
        except traitlets.TraitError:
            # A subclass's validator has refused it, so the browser goes back.
            self.send_state(changes.keys() - {"_edits"})

    def _take_message(self, _widget: Any, message: Any, _buffers: Any) -> None:
        if isinstance(message, dict) and "changes" in message:
            with self._editing:
                self._take_edits(message["changes"])
        elif isinstance(message, dict) and "ask" in message:
            request: Any = message
            self.send(plain(answers.answer(self._model, request), keep_bytes=False))

    def close(self) -> None:
        """Remove the widget's views, and free its figures."""
        if getattr(self, "comm", None) is None:
            return
        self._pool_again.cancel()
        self._outbox.flush()
        super().close()
        for chart in self._charts.values():
            chart.close()
        self._charts.clear()
        if self._own_layout:
            self.layout.close()
