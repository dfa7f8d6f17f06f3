"""Panels as bqplot figures. They are drawn once here, and the browser keeps them current."""

from collections.abc import Callable
from functools import partial
from typing import Any

import bqplot as bq
import numpy as np

from ..browser.protocol import FigureIds
from ..panels.palette import COLORS
from ..panels.shapes import Shape, draw
from ..panels.spec import Axis, Mark, Panel
from ..panels.view import View
from ..table.decimals import in_full

# Coarse, to keep the state small: inside the widget the browser draws it afresh.
_PIXELS = 250


class Chart:
    """A figure, and every widget made for it: closing a figure leaves its parts alive."""

    def __init__(self, panel: Panel, view: View, catch_up: Callable[[], None]) -> None:
        """``catch_up`` makes any redraw that is due, before the marks are read to be saved."""
        drawing = draw(panel, view, _PIXELS)
        top, right, bottom, left = panel.margin
        self._scales = {"x": _scale(drawing.x), "y": _scale(drawing.y)}
        self._axes = {}
        if bottom:
            self._axes["x"] = _axis(drawing.x, self._scales["x"], "bottom", 37)
            self._axes["y"] = _axis(drawing.y, self._scales["y"], "left", left - 14)
        self._marks = list(map(partial(_mark, self._scales), panel.marks, drawing.shapes))
        for mark in self._marks:
            mark.get_state = partial(_state_after, catch_up, mark)
        self._labels = {"x": drawing.x.label, "y": drawing.y.label}
        self._colors = [list(mark.colors) for mark in self._marks]
        self.figure = bq.Figure(
            marks=self._marks,
            axes=list(self._axes.values()),
            fig_margin={"top": top, "right": right, "bottom": bottom, "left": left},
            padding_y=0,
        )
        if self.figure.has_trait("display_toolbar"):
            self.figure.display_toolbar = False
        self._own = [self.figure.layout, self.figure.scale_x, self.figure.scale_y]

    def redraw(self, panel: Panel, view: View) -> int:
        """Replace what saved state would otherwise keep of old data, and count the messages."""
        drawing = draw(panel, view, _PIXELS)
        for side in ("x", "y"):
            if getattr(panel, side).domain is None:
                axis = getattr(drawing, side)
                self._scales[side].min, self._scales[side].max = axis.domain
                for name, value in _ticks(axis).items() if self._axes else ():
                    setattr(self._axes[side], name, value)
        for mark, shape, drawn in zip(panel.marks, drawing.shapes, self._marks, strict=True):
            with drawn.hold_sync():
                # Only what changes is sent. The browser has drawn over both, so both must go.
                drawn.x = drawn.y = []
                drawn.x, drawn.y = _positions(mark, shape)
        return len(self._marks) + 8

    @property
    def ids(self) -> FigureIds:
        return {
            "figure": self.figure.model_id,
            "marks": [mark.model_id for mark in self._marks],
            "colors": self._colors,
            "labels": self._labels,
            "scales": {name: scale.model_id for name, scale in self._scales.items()},
            "axes": {name: axis.model_id for name, axis in self._axes.items()},
        }

    def close(self) -> None:
        scales = list(self._scales.values())
        # The user's marks on these scales go too: left open, they would break saving any state.
        added = [one for one in self.figure.marks if any(s in scales for s in one.scales.values())]
        for part in (self.figure, *added, *self._marks, *self._axes.values(), *scales, *self._own):
            part.close()
        for mark in self._marks:
            # A figure that the user still holds must not keep the data alive.
            del mark.get_state


def _state_after(catch_up: Callable[[], None], mark: Any, key: Any = None, **options: Any) -> Any:
    if key is None:
        catch_up()
    return type(mark).get_state(mark, key, **options)


def _scale(axis: Axis) -> bq.LinearScale:
    low, high = axis.domain or (0, 1)
    return bq.LinearScale(min=float(low), max=float(high), allow_padding=False)


def _axis(axis: Axis, scale: bq.LinearScale, side: str, offset: int) -> bq.Axis:
    # bqplot 0.12 does not infer the orientation from the side.
    upright = side == "left" and "orientation" in bq.Axis.class_trait_names()
    style = {"side": side, "label_offset": f"{offset}px"}
    style |= {"orientation": "vertical"} if upright else {}
    return bq.Axis(scale=scale, label=axis.label, **_ticks(axis), **style)


def _ticks(axis: Axis) -> dict[str, Any]:
    return {
        "tick_values": np.array([position for position, _ in axis.ticks], dtype=float),
        # The browser looks labels up by the text of the number, and writes 1.0 as "1".
        "tick_labels": {in_full(float(at)): label for at, label in axis.ticks},
    }


def _positions(mark: Mark, shape: Shape) -> Shape:
    """bqplot draws a NaN point in the top left corner, and trips on a line that ends in one."""
    x, y = shape
    shown = np.flatnonzero(~np.isnan(x) & ~np.isnan(y))
    if mark.kind == "points":
        return x[shown], y[shown]
    end = np.max(shown, initial=-1) + 1
    # Pixels need no more than float32.
    x, y = np.clip([x[:end], y[:end]], -1e38, 1e38).astype(np.float32)
    return x, y


def _mark(scales: dict[str, bq.LinearScale], mark: Mark, shape: Shape) -> bq.Mark:
    x, y = _positions(mark, shape)
    common = {"x": x, "y": y, "scales": scales, "colors": [COLORS[name] for name in mark.colors]}
    if mark.kind == "points":
        area = round(mark.size**2 * np.pi / 4)
        return bq.Scatter(**common, default_size=area, stroke="white", apply_clip=False)
    if mark.kind == "area":
        filled = {"fill": "inside", "close_path": True, "fill_opacities": [mark.opacity]}
        return bq.Lines(**common, **filled, stroke_width=0)
    style = "dashed" if mark.dash else "solid"
    return bq.Lines(**common, stroke_width=mark.size, opacities=[mark.opacity], line_style=style)
