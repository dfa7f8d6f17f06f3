"""One piece of a widget, to lay out by itself."""

import ipywidgets
import traitlets

from ..render.page import frontend
from .connected import Connected
from .holder import Widget

#: The parts that are not panels. The panel called "metrics" is the part "metrics_chart".
PARTS = ("slider", "matrix", "metrics", "controls", "table", "timeline")


class Part(Widget):
    """A view of one piece of another widget's state; see ``part``."""

    _esm = frontend("loader.js")
    _owner = traitlets.Any().tag(sync=True, **ipywidgets.widget_serialization)
    _key = traitlets.Unicode().tag(sync=True)
    _part = traitlets.Unicode().tag(sync=True)

    def __init__(self, owner: Connected, name: str) -> None:
        super().__init__(_owner=owner, _key=owner._key, _part=name)
        self._own_layout = self.layout

    def close(self) -> None:
        """Remove the part's views."""
        super().close()
        self._own_layout.close()

    def __repr__(self) -> str:
        return f"Part({self._part!r})"
