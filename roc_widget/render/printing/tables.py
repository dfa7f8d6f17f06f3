"""The matrices, the tiles and the table of curves."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.patches import Rectangle

from ...panels import formats
from ...panels.palette import COLORS
from ...panels.spec import Mark, Panel
from ...panels.view import View
from ...stats.metrics import ratio
from ...wording import captions
from ..text import comparison
from .scene import Scene
from .style import fit, line_style

#: Letters of the table's type across the figure, and those kept for the curves' names.
_LETTERS = 122
_NAME_LETTERS = 30
_CENTRED: Any = {"ha": "center", "va": "center"}


def draw_matrix(ax: Axes, view: View) -> None:
    positive, negative = (fit(word, 12, 3) for word in view.track.record.classes.words)
    columns = np.array(view.outcome.columns, dtype=float)
    names = [("True negative", "False negative"), ("False positive", "True positive")]
    heads = [negative, positive]
    if len(columns) == 3:
        names, heads = [("TN", "FN"), ("", ""), ("FP", "TP")], [negative, "review", positive]
    shares, texts = ratio(columns, columns.sum(axis=0)), view.matrix
    shares[:, [bool(view.outcome.range_if_vague(name)) for name in ("fpr", "recall")]] = np.nan
    cells = [
        (x, 1 - side, names[x][side], texts[x][side], shares[x, side], color)
        for x in range(len(columns))
        for side, color in enumerate(("negative", "positive"))
        if x or side or not view.track.table.detector
    ]
    longest = max(len(text) for column in texts for text in column)
    size = "x-large" if longest * len(heads) < 13 else "medium"
    for x, y, name, text, share, color in cells:
        shade: Any = {"color": COLORS[color], "alpha": 0.05 + 0.35 * np.nan_to_num(share)}
        ax.add_patch(Rectangle((x + 0.02, y + 0.02), 0.96, 0.96, linewidth=0, **shade))
        ax.text(x + 0.5, y + 0.76, name, fontsize="small", **_CENTRED)
        ax.text(x + 0.5, y + 0.49, text, fontsize=size, **_CENTRED)
        of_row = "" if np.isnan(share) else formats.percent(share)
        ax.text(x + 0.5, y + 0.23, of_row, fontsize="small", **_CENTRED)
    ax.set(xlim=(0, len(heads)), ylim=(0, 2), xlabel="Predicted", ylabel="Actual")
    about_counts = ", ".join(filter(None, [view.track.short_name, captions.counted_as(view)]))
    subtitle = fit(about_counts, 32, 2) or "with shares of each row"
    ax.set_title(f"Confusion matrix\n{subtitle}", loc="left")
    ax.set_xticks(np.arange(len(heads)) + 0.5, heads)
    ax.set_yticks([1.5, 0.5], [negative, positive], rotation=90, va="center", ma="center")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def draw_classes(ax: Axes, scene: Scene, inches: float) -> None:
    """``inches`` is the side of the square that it has, names included."""
    assert scene.classes is not None
    counts = scene.classes.to_numpy(dtype=float)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    # The root makes a few mistakes visible beside a large class.
    image = ax.imshow(shares, cmap="Blues", norm=PowerNorm(0.5, 0, 1))
    names = formats.told_apart(list(map(str, scene.classes.index)), 26)
    longest = max(map(len, names))
    # The points for each row, with room set aside for the names in small type.
    pitch = max(inches * 72 - 3.4 * longest - 65, 60) / len(counts)
    size = float(np.clip(pitch / 1.35, 4.5, 8))
    every = math.ceil(1.35 * size / pitch - 1e-9)
    places, is_upright = range(0, len(counts), every), 0.7 * size * longest > pitch * every
    ax.set_xticks(places, names[::every], rotation=90 if is_upright else 0, fontsize=size)
    ax.set_yticks(places, names[::every], fontsize=size)
    ax.set(xlabel="Predicted", ylabel="Actual")
    ax.set_title("Answered cases", loc="left")
    about = "≈" if scene.view.rough and scene.view.track.table.squares else ""
    texts = {(x, y): about + formats.count(counts[y, x]) for y, x in np.argwhere(counts)}
    fitting = pitch / (0.75 * max(map(len, texts.values()), default=1))
    if len(counts) > 20 or fitting < 4.5:
        ax.figure.colorbar(image, ax=ax, shrink=0.6, label="Share of the row")
        return
    for (x, y), text in texts.items():
        color = "white" if shares[y, x] > 0.35 else COLORS["ink"]
        ax.text(x, y, text, color=color, fontsize=min(fitting, 7), **_CENTRED)


def tile_lines(view: View) -> int:
    """Up to six tiles share a line, or fewer if their labels are long."""
    longest = max(len(captions.tile_label(view, name)) for name in view.metrics)
    return math.ceil(len(view.metrics) / min(6, 140 // (longest + 1)))


def draw_tiles(ax: Axes, scene: Scene) -> None:
    view, remarks = scene.view, captions.tile_remarks(scene.model, scene.view)
    lines = tile_lines(view)
    across = math.ceil(len(view.metrics) / lines)
    ax.set_axis_off()
    ax.set(xlim=(0, across), ylim=(lines, 0))
    for place, name in enumerate(view.metrics):
        y, x = divmod(place, across)
        write = partial(ax.text, x, va="top", in_layout=False)
        write(y, captions.tile_label(view, name), fontsize=6.5)
        write(y + 0.27, captions.figure_text(view, view.selected, name), fontsize=9)
        write(y + 0.66, remarks[name], fontsize=6)


def comparison_blocks(
    scene: Scene, panels: Sequence[Panel]
) -> Iterator[tuple[float, Callable[[Axes], None]]]:
    """The table in as many blocks of columns as it takes to fit, each with its height."""
    view = scene.view
    # Periods have their chart, and every other curve may have a threshold of its own.
    table = comparison(view, 60 if view.places else len(view.members))
    names = (track.name for track in view.tracks)
    table = table.rename(index=dict(zip(names, scene.names(_NAME_LETTERS), strict=False)))
    lines = {
        mark.curve: mark
        for panel in panels
        for mark in panel.marks
        if mark.source == "curve" and view.shows(mark.when) and mark.curve in view.members
    }
    widths = {
        str(name): max(map(len, [*fit(str(name), 12, 9).split("\n"), *table[name]])) + 2
        for name in table.columns
    }
    start = max(map(len, table.index)) + 7
    blocks: list[dict[str, float]] = [{}]
    overflows = start + sum(widths.values()) > _LETTERS
    for name, width in widths.items():
        is_full = start + sum(blocks[-1].values()) + width > _LETTERS
        # The AUC and its test stay together.
        if blocks[-1] and (is_full or (overflows and name.startswith("AUC ("))):
            blocks.append({})
        blocks[-1][name] = width
    for block in blocks:
        rows = table[(table[list(block)] != "").any(axis=1)]
        drawer = partial(_draw_block, table=rows, widths=block, start=start, lines=lines)
        yield 0.16 * (len(rows) + _heading_lines(block)) + 0.15, drawer


def _heading_lines(widths: dict[str, float]) -> int:
    return max(2, *(fit(name, int(width) - 2, 9).count("\n") + 1 for name, width in widths.items()))


def _draw_block(
    ax: Axes, table: pd.DataFrame, widths: dict[str, float], start: float, lines: dict[Any, Mark]
) -> None:
    ax.set_axis_off()
    ax.set(xlim=(0, _LETTERS), ylim=(len(table) + 0.6, 0.4 - _heading_lines(widths)))
    small: Any = {"va": "bottom", "fontsize": 7, "in_layout": False}
    stretch, right = min((_LETTERS - start) / sum(widths.values()), 1.5), start
    for name, width in widths.items():
        right += width * stretch
        for y, text in enumerate([fit(name, int(width) - 2, 9), *table[name]]):
            ax.text(right, y + 0.4, text, ha="right", ma="right", **small)
    for index, name in enumerate(table.index):
        if index in lines:
            ax.plot([0, 4.5], [index + 1] * 2, **line_style(lines[index]))
        ax.text(5.5, index + 1.4, name, **small)
