"""A widget of several curves, one of which is selected and owns ``threshold``."""

from collections.abc import Sequence
from typing import Any

import traitlets

from ..inputs.checks import suggestion
from .explorer import Explorer
from .synced import VIEW_OPTIONS, Family, opening_threshold
from .traits import refusing


class Switch(traitlets.Any):
    """A trait that changes whose threshold is whose.

    The thresholds are handed over as it is set, not when observers hear of it: by then a batch
    of changes, or a link, may already have given ``threshold`` to the new curve.
    """

    def validate(self, obj: Any, value: Any) -> Any:
        with refusing():
            return getattr(obj, f"_checked_{self.name}")(value)

    def set(self, obj: Any, value: Any) -> None:
        value, name = self.validate(obj, value), self.name or ""
        as_json = self.metadata.get("to_json", lambda same, _: same)(value, obj)
        # The browser hands them over by itself.
        from_browser = obj._property_lock.get(name, self) == as_json
        if not obj._settled or from_browser or value == getattr(obj, name):
            super().set(obj, value)
            return
        with obj.hold_sync(), obj.hold_trait_notifications():
            parked = obj._all_thresholds()
            super().set(obj, value)
            obj._parked, obj.threshold = parked, obj._nearest_exact(parked[obj._selected])
            if name == "selected" and not obj._shares_threshold:
                obj.pinned = obj.shaded = None


class Selectable(Explorer):
    selected: Any = Switch().tag(
        sync=True,
        to_json=lambda key, widget: widget._keys.index(key),
        from_json=lambda index, widget: widget._keys[index],
    )
    #: Where each curve's threshold was left, while the curves do not follow one another.
    _parked: Any = traitlets.List().tag(sync=True)
    #: The curve and the threshold of the browser's last move.
    _moved: Any = traitlets.List().tag(sync=True)
    #: How the curves relate; ``js/state.ts`` has its fields.
    _several: Any = traitlets.Dict().tag(sync=True)

    _options: tuple[str, ...] = (*VIEW_OPTIONS, "selected")

    def __init__(
        self, keys: Sequence[Any], families: Sequence[Family], options: dict[str, Any]
    ) -> None:
        self._keys = list(keys)
        super().__init__(families, options)

    @traitlets.default("selected")
    def _first(self) -> Any:
        return self._keys[0]

    def _checked_selected(self, key: Any) -> Any:
        if key not in self._keys:
            raise ValueError(f"There is no curve {key!r} to select. {suggestion(key, self._keys)}")
        return self._keys[self._keys.index(key)]

    @property
    def _selected(self) -> int:
        return self._keys.index(self.selected)

    @property
    def _shares_threshold(self) -> bool:
        return False

    def _settle(self) -> None:
        super()._settle()
        axis = self._tracks[self._selected].axis
        self._parked = [
            track.table.nearest_exact(self.threshold)
            if track.axis is axis
            else opening_threshold(track.curve)
            for track in self._tracks
        ]

    def _all_thresholds(self) -> list[float]:
        """Every curve's threshold, whether it is on show or not."""
        selected = self._selected
        return [self.threshold if i == selected else float(at) for i, at in enumerate(self._parked)]

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """A drag that waited while a cell selected another curve stays with its own curve."""
        curve, threshold = sync_data.get("_moved") or (self._selected, None)
        if curve != self._selected and "selected" not in sync_data and not self._shares_threshold:
            self._parked = [threshold if i == curve else at for i, at in enumerate(self._parked)]
            sync_data = {name: value for name, value in sync_data.items() if name != "threshold"}
            self.send_state("threshold")
            self._send_exact()
        super().set_state(sync_data)
