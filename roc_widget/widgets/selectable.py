"""A widget of several curves, one of which is selected and owns ``threshold``."""

from collections.abc import Sequence
from typing import Any

import traitlets

from ..core.checks import suggestion
from .explorer import Explorer
from .synced import VIEW_OPTIONS, Family, opening_threshold
from .traits import RefusedValue


class Selectable(Explorer):
    selected: Any = traitlets.Any().tag(
        sync=True,
        to_json=lambda key, widget: widget._keys.index(key),
        from_json=lambda index, widget: widget._keys[index],
    )
    #: Where each curve's threshold was left, while the curves do not follow one another.
    _parked: Any = traitlets.List().tag(sync=True)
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

    @traitlets.validate("selected")
    def _check_selected(self, proposal: Any) -> Any:
        if proposal.value not in self._keys:
            raise RefusedValue(
                f"selected cannot be {proposal.value!r}. {suggestion(proposal.value, self._keys)}"
            )
        return self._keys[self._keys.index(proposal.value)]

    @property
    def _selected(self) -> int:
        return self._keys.index(self.selected)

    def _settle(self) -> None:
        super()._settle()
        self._parked = [
            self.threshold
            if track.axis is self._tracks[self._selected].axis
            else opening_threshold(track.curve)
            for track in self._tracks
        ]

    def _all_thresholds(self, anchor: int) -> list[float]:
        """Every curve's threshold, given that ``threshold`` belongs to the curve ``anchor``."""
        return [self.threshold if i == anchor else parked for i, parked in enumerate(self._parked)]

    @property
    def _shares_threshold(self) -> bool:
        return False

    def _set_in_python(self, name: str) -> bool:
        """The browser makes the changes that go with its own, so they must not be made twice."""
        return name not in self._property_lock

    def _follow(self, name: str, old: Any) -> None:
        if name == "selected" and self._set_in_python(name):
            self._parked = self._all_thresholds(self._keys.index(old))
            if not self._shares_threshold:
                self.pinned = self.shaded = None
            self.threshold = self._parked[self._selected]
        super()._follow(name, old)
