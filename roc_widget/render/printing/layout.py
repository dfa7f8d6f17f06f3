"""Arrange charts and tables in a figure."""

import io
import math
import textwrap
from collections.abc import Callable
from functools import partial
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...panels.spec import Panel
from ...wording.captions import circumstances
from . import tables
from .charts import FEW_KEYS, draw_chart, draw_key
from .scene import Scene
from .style import STYLE, WIDTH, keep_text_literal, new_figure
from .timeline import draw_timeline

_Drawer = Callable[[Axes], None]


def plot_view(scene: Scene) -> Figure:
    lines = [scene.view.title, *circumstances(scene.model, scene.view)]
    heading = "\n".join(textwrap.fill(line, 104) for line in lines if line)
    return _figure(_rows(scene, with_tables=True), heading)


def charts_as_png(scene: Scene) -> bytes:
    """For a report, which has the words and the tables itself."""
    file, rows = io.BytesIO(), _rows(scene, with_tables=False)
    _figure(rows or [(0.1, [Axes.set_axis_off])], "").savefig(file, format="png", dpi=200)
    return file.getvalue()


def _figure(rows: list[tuple[float, list[_Drawer]]], heading: str) -> Figure:
    with mpl.rc_context(STYLE):
        heights = [height for height, _ in rows]
        figure = new_figure(WIDTH, sum(heights) + 0.15 * heading.count("\n") + 0.3)
        parts: Any = figure.subfigures(len(rows), height_ratios=heights, squeeze=False)
        for (part,), (_, drawers) in zip(parts, rows, strict=True):
            (axes,) = part.subplots(1, len(drawers), squeeze=False)
            for ax, drawer in zip(axes, drawers, strict=True):
                drawer(ax)
        figure.suptitle(heading, x=0.01, ha="left", fontsize=8)
        keep_text_literal(figure)
    return figure


def _rows(scene: Scene, with_tables: bool) -> list[tuple[float, list[_Drawer]]]:
    """Each row's height in inches, and what goes into it."""
    view, panels, classes = scene.view, scene.panels, scene.classes
    charts: dict[str, _Drawer] = {
        panel.name: partial(draw_chart, panel=panel, scene=scene, alone=False)
        for panel in panels
        if not (panel.name == "pr" if view.overview else panel.of_all_classes)
        and scene.model.prepared.can_draw(panel)
    }
    rows = [(1.5, [charts.pop("distributions")])] if "distributions" in charts else []
    if view.places:
        rows.append((2, [partial(draw_timeline, scene=scene)]))
    squares = list(charts.values())
    is_of_labels = scene.is_of_rule and view.kind.are_labels
    if classes is None and not (view.track.table.has_no_labels or is_of_labels):
        squares.insert(2, partial(tables.draw_matrix, view=view))
    across = 2 if len(squares) in (1, 2, 4) else 3
    squares += [Axes.set_axis_off] * (-len(squares) % across)
    height = WIDTH / across + (0.7 if {"metrics", "class_roc"} & charts.keys() else 0.1)
    rows += [(height, squares[at : at + across]) for at in range(0, len(squares), across)]
    if not with_tables and view.kind.layout == "compare" and view.shows("few"):
        rows.append((0.2 * math.ceil(len(view.members) / 3), [partial(draw_key, scene=scene)]))
    if with_tables and len(view.tracks) > 1:
        rows += [(tall, [drawer]) for tall, drawer in tables.comparison_blocks(scene, panels)]
    if with_tables and view.metrics:
        rows.append((0.55 * tables.tile_lines(view), [partial(tables.draw_tiles, scene=scene)]))
    if classes is not None:
        side = _side_for(classes)
        rows.append((side, [partial(tables.draw_classes, scene=scene, inches=side)]))
    return rows


def _side_for(classes: pd.DataFrame) -> float:
    longest = min(max(len(str(name)) for name in classes.index), 26)
    return min(0.36 * len(classes) + 0.075 * longest + 1.2, WIDTH - 0.5)


def plot_panel(scene: Scene, panel: Panel | None, ax: Axes | None) -> Figure:
    """Draw one panel, or with None the matrix, in the user's axes or new ones."""
    view, classes = scene.view, scene.classes if panel is None else None
    with mpl.rc_context(STYLE if ax is None else {}):
        if ax is None:
            keys = len(view.members) if view.kind.layout == "compare" and view.shows("few") else 0
            keys = 12 if panel and panel.of_all_classes else keys
            size = 3.5, 3.6 + (0.14 * keys + 0.4 if keys >= FEW_KEYS else 0)
            if classes is not None:
                size = _side_for(classes) + 0.5, _side_for(classes)
            elif panel and panel.name == "distributions":
                size = WIDTH, 2
            ax = new_figure(*size).add_subplot()
        if panel:
            draw_chart(ax, panel, scene, alone=True)
        elif classes is None:
            tables.draw_matrix(ax, view)
        else:
            tables.draw_classes(ax, scene, 1.2 * min(ax.bbox.size) / ax.figure.dpi)
        keep_text_literal(ax)
    figure: Any = ax.figure
    return figure.figure


def plot_timeline(scene: Scene, ax: Axes | None) -> Figure:
    with mpl.rc_context(STYLE if ax is None else {}):
        ax = ax or new_figure(WIDTH, 2.6).add_subplot()
        draw_timeline(ax, scene)
    figure: Any = ax.figure
    return figure.figure
