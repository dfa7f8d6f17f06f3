"""Panels as bqplot figures. They are drawn once here, and the browser keeps them current."""

from typing import Any

import bqplot as bq
import ipywidgets
import numpy as np

from ..panels.palette import COLORS
from ..panels.shapes import Shape, draw
from ..panels.spec import Axis, Mark, Panel
from ..panels.view import View


class Chart:
    """A figure, and every widget made for it: closing a figure leaves its parts alive."""

    def __init__(self, panel: Panel, view: View) -> None:
        # Coarse, to keep the state small: inside the widget the browser draws it afresh.
        drawing = draw(panel, view, pixels=250)
        top, right, bottom, left = panel.margin
        self._scales = {"x": _scale(drawing.x), "y": _scale(drawing.y)}
        self._axes = {}
        if bottom:
            self._axes["x"] = _axis(drawing.x, self._scales["x"], "bottom", 37)
            self._axes["y"] = _axis(drawing.y, self._scales["y"], "left", left - 14)
        self._marks = [
            _mark(mark, shape, self._scales)
            for mark, shape in zip(panel.marks, drawing.shapes, strict=True)
        ]
        self._colors = [mark.colors[0] for mark in self._marks]
        self.figure = bq.Figure(
            marks=self._marks,
            axes=list(self._axes.values()),
            fig_margin={"top": top, "right": right, "bottom": bottom, "left": left},
            padding_y=0,
        )
        if self.figure.has_trait("display_toolbar"):
            self.figure.display_toolbar = False
        self._own = [self.figure.layout, self.figure.scale_x, self.figure.scale_y]

    @property
    def ids(self) -> dict[str, Any]:
        """Plain ids, not widget references, so that a host without bqplot still loads the rest."""
        return {
            "figure": self.figure.model_id,
            "marks": [mark.model_id for mark in self._marks],
            "colors": self._colors,
            "scales": {name: scale.model_id for name, scale in self._scales.items()},
            "axes": {name: axis.model_id for name, axis in self._axes.items()},
        }

    def close(self) -> None:
        parts: list[ipywidgets.Widget] = [self.figure, *self._marks, *self._axes.values()]
        for part in (*parts, *self._scales.values(), *self._own):
            part.close()


def _scale(axis: Axis) -> bq.LinearScale:
    low, high = axis.domain or (0, 1)
    return bq.LinearScale(min=float(low), max=float(high), allow_padding=False)


def _axis(axis: Axis, scale: bq.LinearScale, side: str, offset: int) -> bq.Axis:
    # bqplot 0.12 does not infer the orientation from the side.
    upright = side == "left" and "orientation" in bq.Axis.class_trait_names()
    return bq.Axis(
        scale=scale,
        label=axis.label,
        tick_values=np.array([position for position, _ in axis.ticks], dtype=float),
        # The browser looks labels up by the text of the number, and writes 1.0 as "1".
        tick_labels={str(float(at)).removesuffix(".0"): label for at, label in axis.ticks},
        side=side,
        label_offset=f"{offset}px",
        **({"orientation": "vertical"} if upright else {}),
    )


def _mark(mark: Mark, shape: Shape, scales: dict[str, bq.LinearScale]) -> bq.Mark:
    # bqplot reports an error for a line that ends in NaN.
    end = np.max(np.flatnonzero(~np.isnan(shape[1])), initial=-1) + 1
    x, y = (values[:end] for values in shape)
    colors = [COLORS[name] for name in mark.colors]
    if mark.kind == "points":
        # bqplot would draw a NaN point in the top left corner.
        shown = ~np.isnan(y)
        return bq.Scatter(
            x=x[shown],
            y=y[shown],
            scales=scales,
            colors=colors,
            default_size=round(mark.size**2 * np.pi / 4),
            stroke=COLORS["paper"],
            apply_clip=False,
        )
    style: dict[str, Any] = (
        {"fill": "inside", "close_path": True, "stroke_width": 0, "fill_opacities": [mark.opacity]}
        if mark.kind == "area"
        else {
            "stroke_width": mark.size,
            "opacities": [mark.opacity],
            "line_style": "dashed" if mark.dash else "solid",
        }
    )
    # Pixels need no more than float32, and the state stays small.
    return bq.Lines(
        x=x.astype(np.float32), y=y.astype(np.float32), scales=scales, colors=colors, **style
    )
