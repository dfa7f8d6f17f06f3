"""Panels as a matplotlib figure. Only imported on demand, since matplotlib is optional."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from ..core.calibration import why_not_probabilities
from ..core.decimals import in_full
from ..panels.palette import COLORS
from ..panels.shapes import Shape, draw
from ..panels.spec import Axis, Mark, Panel, forward
from ..panels.view import View
from . import wording
from .text import comparison

try:
    import matplotlib as mpl
    import matplotlib.pyplot as plt
    from matplotlib import font_manager
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.patches import Rectangle
except ImportError as error:
    raise ImportError("plot() needs matplotlib. Install it with: pip install matplotlib") from error

#: Inches across two columns of a journal page.
WIDTH = 7.2
_STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.titlelocation": "left",
    "axes.edgecolor": COLORS["muted"],
    "axes.linewidth": 0.6,
    "legend.fontsize": 6.5,
    "legend.frameon": False,
}


class PrintFigure(Figure):
    """Saves at 300 dpi and embeds TrueType fonts: many journals refuse the default Type 3."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        kwargs.setdefault("dpi", 300)
        with mpl.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*args, **kwargs)


def plot_view(view: View, panels: Sequence[Panel], classes: pd.DataFrame | None = None) -> Figure:
    """Lay out the whole view; ``classes`` replaces the two-by-two matrix."""
    wide = [panel for panel in panels if panel.name == "distributions"]
    squares: list[Panel | None] = [panel for panel in panels if panel not in wide]
    if classes is None:
        squares.insert(2, None)
    columns = 2 if len(squares) == 4 else min(max(len(squares), 1), 3)
    several = len(view.tracks) > 1
    heights = [1.5] * len(wide) + [2.35] * math.ceil(len(squares) / columns)
    heights += [0.17 * len(view.tracks) + 0.3] if several else [0.5] if view.metrics else []
    heights += [] if classes is None else [min(0.3 * len(classes) + 0.8, 6.5)]
    with _style(view, _STYLE):
        figure = _new_figure(WIDTH, sum(heights) + 0.5)
        grid = figure.add_gridspec(len(heights), columns, height_ratios=heights)
        for panel in wide:
            _panel(figure.add_subplot(grid[0, :]), panel, view, legend=False)
        for place, square in enumerate(squares):
            ax = figure.add_subplot(grid[len(wide) + place // columns, place % columns])
            _matrix(ax, view) if square is None else _panel(ax, square, view, legend=False)
        if several or view.metrics:
            ax = figure.add_subplot(grid[-1 if classes is None else -2, :])
            _comparison(ax, view, panels) if several else _tiles(ax, view)
        if classes is not None:
            _class_matrix(figure.add_subplot(grid[-1, :]), classes)
        about = f"{wording.cases(view)}; {wording.rule(view)}. {wording.rescaling(view)}"
        lines = [view.title, ": ".join(filter(None, [view.track.name, about]))]
        heading = "\n".join(textwrap.fill(line, 115) for line in lines if line)
        figure.suptitle(heading, x=0.01, ha="left", fontsize=8.5)
    return figure


def plot_panel(view: View, panel: Panel | pd.DataFrame | None, ax: Axes | None) -> Figure:
    """Draw one panel, the matrix (None) or a matrix of classes, in the user's axes or new ones."""
    with _style(view, _STYLE if ax is None else {}):
        if ax is None:
            wide = isinstance(panel, Panel) and panel.name == "distributions"
            ax = _new_figure(*((WIDTH, 2) if wide else (3.5, 3.4))).add_subplot()
        if isinstance(panel, Panel):
            _panel(ax, panel, view, legend=True)
        else:
            _matrix(ax, view) if panel is None else _class_matrix(ax, panel)
    figure: Any = ax.figure
    return figure.figure


def _new_figure(width: float, height: float) -> Figure:
    # Through pyplot, so that notebooks know how to show it; closed, so that they show it once.
    figure = plt.figure(
        figsize=(width, height), dpi=130, layout="constrained", FigureClass=PrintFigure
    )
    plt.close(figure)
    return figure


@contextmanager
def _style(view: View, style: Any) -> Iterator[None]:
    names = [view.title, view.track.curve._score_name, *view.track.curve._classes.words]
    families = _fonts_for("".join([*names, *(track.name for track in view.tracks)]))
    # A dollar sign in a name is not mathematics.
    with mpl.rc_context({**style, "text.parse_math": False, "font.family": families}):
        yield


def _fonts_for(text: str) -> list[str]:
    """The usual fonts, then installed ones that have the letters which those lack."""
    families = list(mpl.rcParams["font.family"])
    usual = font_manager.findfont(font_manager.FontProperties())
    lacking = {ord(c) for c in text if c.isprintable()} - font_manager.get_font(
        usual
    ).get_charmap().keys()
    for font in font_manager.fontManager.ttflist:
        if not lacking:
            break
        if font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name:
            covered = lacking & font_manager.get_font(font.fname).get_charmap().keys()
            families += [font.name] if covered else []
            lacking -= covered
    return families


def _short(text: str, width: int = 24) -> str:
    return textwrap.fill(text, width, max_lines=2, placeholder="…")


def _panel(ax: Axes, panel: Panel, view: View, *, legend: bool) -> None:
    drawing = draw(panel, view)
    for mark, shape in zip(panel.marks, drawing.shapes, strict=True):
        if len(shape[0]):
            label = _label(mark, panel, view) if legend else mark.legend
            _mark(ax, mark, shape, label)
    _axis(ax.xaxis, drawing.x)
    _axis(ax.yaxis, drawing.y)
    ax.set(xlim=drawing.x.domain, ylim=drawing.y.domain)
    ax.spines[["top", "right"]].set_visible(False)
    if panel.name == "distributions":
        _label_distributions(ax, view)
        return
    ax.set_box_aspect(1)
    ax.set_axisbelow(True)
    ax.grid(color=COLORS["grid"], linewidth=0.5)
    figure = wording.summary_figure(panel.figure, view) if panel.figure else ""
    whose = f"{_short(view.track.name)}: " if figure and len(view.tracks) > 1 else ""
    ax.set_title(f"{panel.title}\n{textwrap.fill(whose + figure, 36)}".strip(), loc="left")
    if panel.needs_probabilities and (reason := why_not_probabilities(view.track.table)):
        message = textwrap.fill(f"Needs probabilities, but {reason}.", 28)
        ax.text(0.5, 0.5, message, transform=ax.transAxes, ha="center", va="center")
    if ax.get_legend_handles_labels()[0]:
        ax.legend(loc="best")


def _label(mark: Mark, panel: Panel, view: View) -> str | None:
    """A panel on its own has no table beside it to name the curves and the threshold."""
    if mark.source == "point":
        return f"threshold {in_full(view.threshold)}"
    if mark.source == "pinned" and view.pinned is not None:
        return f"pinned {in_full(view.pinned)}"
    if mark.curve is not None and view.layout == "compare":
        track = view.tracks[mark.curve]
        area = f" (AUC {wording.decimal(track.curve._auc)})" if panel.figure == "auc" else ""
        return _short(track.name) + area
    return mark.legend


def _line_style(mark: Mark) -> dict[str, Any]:
    dashes = (0, [length / mark.size for length in mark.dash]) if mark.dash else "-"
    return {"color": COLORS[mark.colors[0]], "linewidth": mark.size * 0.65, "linestyle": dashes}


def _mark(ax: Axes, mark: Mark, shape: Shape, label: str | None) -> None:
    colors = [COLORS[name] for name in mark.colors]
    # matplotlib hides labels that start with an underscore.
    label = label and (f" {label}" if label.startswith("_") else label)
    if mark.kind == "points":
        size = (mark.size * 0.5) ** 2
        ax.scatter(
            *shape,
            size,
            colors,
            edgecolors="white",
            linewidths=0.6,
            clip_on=False,
            zorder=4,
            label=label,
        )
    elif mark.kind == "area":
        ax.fill(*shape, color=colors[0], alpha=mark.opacity, linewidth=0, label=label)
    else:
        (line,) = ax.plot(*shape, alpha=mark.opacity, label=label, zorder=3, **_line_style(mark))
        # A curve along the frame keeps its full width.
        line.set_clip_box(
            mpl.transforms.TransformedBbox(
                mpl.transforms.Bbox([[-0.01, -0.01], [1.01, 1.01]]), ax.transAxes
            )
        )


def _axis(target: Any, axis: Axis) -> None:
    target.set_ticks([at for at, _ in axis.ticks], [label for _, label in axis.ticks])
    target.set_label_text(axis.label)


def _label_distributions(ax: Axes, view: View) -> None:
    track = view.track
    position = np.clip(forward(track.axis.transform, view.threshold), *track.axis.domain)
    ax.axvline(float(position), color=COLORS["ink"], linewidth=1)
    ax.set_yticks([-0.5, 0.5], [_short(word, 14) for word in track.curve._classes.words])
    for label, color in zip(ax.get_yticklabels(), ("positive", "negative"), strict=True):
        label.set_color(COLORS[color])
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.set_xlabel(f"{_short(track.curve._score_name, 50)} (each class scaled to its own height)")


def _matrix(ax: Axes, view: View) -> None:
    point = view.point
    positive, negative = (_short(word, 14) for word in view.track.curve._classes.words)
    about = "" if view.scenario.prevalence is None else "≈ "
    cells = (
        (0, 1, "True negative", point.tn, point.specificity, "negative"),
        (1, 1, "False positive", point.fp, point.fpr, "negative"),
        (0, 0, "False negative", point.fn, point.fnr, "positive"),
        (1, 0, "True positive", point.tp, point.recall, "positive"),
    )
    for x, y, name, value, share, color in cells:
        shade = 0.05 + 0.35 * np.nan_to_num(share)
        ax.add_patch(
            Rectangle(
                (x + 0.02, y + 0.02), 0.96, 0.96, color=COLORS[color], alpha=shade, linewidth=0
            )
        )
        text = about + wording.count(value)
        ax.text(x + 0.5, y + 0.76, name, ha="center", va="center", fontsize="small")
        ax.text(
            x + 0.5,
            y + 0.49,
            text,
            ha="center",
            va="center",
            fontsize="x-large" if len(text) < 8 else "medium",
        )
        ax.text(
            x + 0.5,
            y + 0.23,
            "–" if math.isnan(share) else f"{share:.1%}",
            ha="center",
            va="center",
            fontsize="small",
        )
    ax.set(xlim=(0, 2), ylim=(0, 2), xlabel="Predicted", ylabel="Actual", box_aspect=1)
    ax.set_title("Confusion matrix\nwith shares of each row", loc="left")
    ax.set_xticks([0.5, 1.5], [negative, positive])
    ax.set_yticks([1.5, 0.5], [negative, positive], rotation=90, va="center")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def _class_matrix(ax: Axes, matrix: pd.DataFrame) -> None:
    counts = matrix.to_numpy(dtype=float)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    every = math.ceil(len(counts) / 40)
    places, names = (
        range(0, len(counts), every),
        [_short(str(n), 14) for n in matrix.index[::every]],
    )
    ax.set_xticks(places, names, rotation=90 if max(map(len, names)) > 2 else 0)
    ax.set_yticks(places, names)
    ax.set(xlabel="Predicted", ylabel="Actual")
    ax.set_title("Cases at or above the threshold", loc="left")
    if len(counts) <= 20:
        for row, column in np.argwhere(counts):
            color = "white" if shares[row, column] > 0.55 else COLORS["ink"]
            text = wording.count(counts[row, column])
            ax.text(column, row, text, ha="center", va="center", color=color, fontsize="small")


def _tiles(ax: Axes, view: View) -> None:
    ax.set_axis_off()
    point, per_line = view.point, min(len(view.metrics), 7)
    for place, name in enumerate(view.metrics):
        interval = wording.metric_interval(point, name)
        value = wording.metric_value(point, name)
        text = "\n".join([view.label(name), value, interval and f"95% CI {interval}"])
        ax.text(
            place % per_line / per_line,
            1 - place // per_line,
            text,
            va="top",
            fontsize=7.5,
            linespacing=1.3,
        )


def _comparison(ax: Axes, view: View, panels: Sequence[Panel]) -> None:
    table = comparison(view)
    ax.set_axis_off()
    ax.set(xlim=(0, 1), ylim=(len(table) + 0.5, -0.5))
    for x, column in zip(np.linspace(0.36, 1, table.shape[1]), table, strict=True):
        for y, text in enumerate([_short(str(column), 11), *table[column]]):
            ax.text(x, y + 0.3, text, ha="right", va="bottom", fontsize=7)
    lines = {m.curve: m for panel in panels for m in panel.marks if m.source == "curve"}
    for index, name in enumerate(table.index):
        if index in lines:
            ax.plot([0, 0.04], [index + 1] * 2, **_line_style(lines[index]))
        ax.text(
            0.05, index + 1.3, name if len(name) < 25 else f"{name[:23]}…", va="bottom", fontsize=7
        )
