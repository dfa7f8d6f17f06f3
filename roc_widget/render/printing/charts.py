"""One panel's marks, axes and legend."""

import textwrap
from dataclasses import replace
from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox, TransformedBbox

from ...panels import formats
from ...panels.catalog import series_line
from ...panels.palette import COLORS, series_color, series_dash
from ...panels.shapes import Shape, draw
from ...panels.spec import Axis, Mark, Panel
from ...panels.ticks import thinned
from ...panels.view import View
from ...stats.calibration import why_not_probabilities
from ...wording import captions
from .scene import Scene
from .style import PrintFigure, fit, line_style

#: A legend fits inside the chart up to this many keys, and beneath it up to the second.
FEW_KEYS = 4
_MOST_KEYS_IN_OWN_AXES = 12


def draw_chart(ax: Axes, panel: Panel, scene: Scene, alone: bool) -> None:
    """A chart that is ``alone`` has no heading or table beside it, so it names more itself."""
    view, drawing = scene.view, draw(panel, scene.drawn(panel))
    # Another widget may have drawn here already.
    earlier = sum(line.get_gid() == "curve" for line in ax.lines)
    # The AUC stands once: beside each curve's name if there are several, and else in the title.
    is_keyed = view.kind.layout == "compare" and view.shows("few")
    in_legend = panel.figure == "auc" and alone and bool(earlier or is_keyed)
    for mark, shape in zip(panel.marks, drawing.shapes, strict=True):
        if earlier and mark.color == "curve":
            mark = replace(mark, color=series_color(earlier), dash=series_dash(earlier))
        if mark.source == "curve" and view.track.record.is_vague and panel.x.metric != "threshold":
            mark = replace(mark, opacity=mark.opacity / 4)
        if len(shape[0]):
            is_end = view.review_from is not None and mark.source in ("point", "review_point")
            key = view.label(mark.of) if mark.source == "curve" and mark.of else mark.legend
            if not key and (alone or is_end):
                key = _key(mark, scene, with_auc=in_legend)
            _mark(ax, mark, shape, key)
    letters = 100 if panel.name == "distributions" else 38 if alone else 26
    marks = thinned(drawing.x.ticks, drawing.x.domain or (0, 1), letters)
    _axis(ax.xaxis, replace(drawing.x, ticks=marks))
    _axis(ax.yaxis, drawing.y)
    ax.set(xlim=drawing.x.domain, ylim=drawing.y.domain)
    ax.spines[["top", "right"]].set_visible(False)
    if panel.name == "distributions":
        _label_distributions(ax, view)
        return
    ax.set_axisbelow(True)
    ax.grid(color=COLORS["grid"], linewidth=0.5)
    named = None if earlier or in_legend else panel.figure
    figure = captions.summary_figure(named, view) if named else ""
    lines = filter(None, [panel.title, figure, captions.counted_as(view) if alone else ""])
    ax.set_title("\n".join(textwrap.fill(line, 46 if alone else 32) for line in lines), loc="left")
    reason = why_not_probabilities(view.track.table, exactly=False)
    if panel.needs_probabilities and reason:
        message = textwrap.fill(f"Needs probabilities, but {reason}.", 28)
        ax.text(0.5, 0.5, message, transform=ax.transAxes, ha="center", va="center")
    _legend(ax, panel)


def draw_key(ax: Axes, scene: Scene) -> None:
    """Each curve's line and name, where no table shows them."""
    ax.set_axis_off()
    styles = (line_style(series_line(index, "curve", None)) for index in scene.view.members)
    lines = [ax.plot([], **style)[0] for style in styles]
    ax.legend(lines, [f" {name}" for name in scene.names(26)], loc="center", ncols=3, frameon=False)


def _legend(ax: Axes, panel: Panel) -> None:
    labels = ax.get_legend_handles_labels()[1]
    keys = len(labels)
    is_ours = isinstance(ax.figure.figure, PrintFigure)
    style: Any = {"framealpha": 0.85, "edgecolor": "none", "fontsize": None if is_ours else "small"}
    if 0 < keys <= FEW_KEYS and panel.name != "metrics":
        ax.legend(loc="best", **style)
    elif keys and (is_ours or keys <= _MOST_KEYS_IN_OWN_AXES):
        style |= {"ncols": 2 if max(map(len, labels)) < 20 else 1, "columnspacing": 1}
        ax.legend(loc="upper center", bbox_to_anchor=(0.45, -0.22), **style)


def _marked_thresholds(view: View) -> list[tuple[str, str, Any, str]]:
    """Those that are set, each with its dot's source, its name and its colour."""
    marked = [
        ("point", "threshold", view.threshold, "ink"),
        ("review_point", "review from", view.review_from, "review"),
        ("pinned", "pinned", view.pinned, "pinned"),
    ]
    return [one for one in marked if one[2] is not None]


def _key(mark: Mark, scene: Scene, with_auc: bool) -> str | None:
    view = scene.view
    for source, name, threshold, _ in _marked_thresholds(view):
        if mark.source == source:
            return f"{name} {view.track.record.threshold_text(threshold)}"
    if mark.curve == "all" or (mark.source != "curve" and mark.curve is None):
        return None
    index = mark.curve if isinstance(mark.curve, int) else view.selected
    record, name = view.tracks[index].record, view.tracks[index].name
    name = scene.names(26)[index] if name and index in view.members else name
    area = f" (AUC {formats.decimal(record.auc)})" if with_auc else ""
    return (name or fit(record.scoring.name, 30)) + area


def _mark(ax: Axes, mark: Mark, shape: Shape, label: str | None) -> None:
    colors = [COLORS[name] for name in mark.colors[: len(shape[0])]]
    # matplotlib hides labels that start with an underscore.
    label = f" {label}" if label and label.startswith("_") else label
    if mark.kind == "points":
        style: Any = {"edgecolors": "white", "linewidths": 0.6, "clip_on": False, "zorder": 4}
        ax.scatter(*shape, (mark.size / 2) ** 2, colors, label=label, **style)
    elif mark.kind == "area":
        ax.fill(*shape, color=colors[0], alpha=mark.opacity, linewidth=0, label=label)
    else:
        (line,) = ax.plot(*shape, alpha=mark.opacity, label=label, zorder=3, **line_style(mark))
        line.set_gid("curve" if mark.source == "curve" else None)
        # A curve along the frame keeps its full width.
        line.set_clip_box(TransformedBbox(Bbox([[-0.01, -0.01], [1.01, 1.01]]), ax.transAxes))


def _axis(target: Any, axis: Axis) -> None:
    target.set_ticks([at for at, _ in axis.ticks], [label for _, label in axis.ticks])
    target.set_label_text(axis.label)


def _label_distributions(ax: Axes, view: View) -> None:
    track = view.track
    for _, _, threshold, color in _marked_thresholds(view):
        ax.axvline(track.axis.position(threshold), color=COLORS[color], linewidth=1)
    if view.shaded is not None:
        low, high = track.axis.position(view.shaded)
        ax.axvspan(low, high, color=COLORS["curve"], alpha=0.12, linewidth=0, zorder=0)
    words, colors = track.record.classes.words, ("positive", "negative")
    remark = " (bar heights are scaled by class)"
    if track.table.has_some_labels:
        words, colors = ("labelled", "all cases"), ("ink", "muted")
        remark = f" (below, {fit(track.record.classes.words[0], 20)} cases are orange)"
    elif track.table.labelling:
        words, colors, remark = ("", "all cases"), ("ink", "muted"), ""
    ax.set_yticks([-0.5, 0.5], [fit(word, 16, 3) for word in words])
    for label, color in zip(ax.get_yticklabels(), colors, strict=True):
        label.set_color(COLORS[color])
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.set_xlabel(f"{fit(track.record.scoring.name, 60)}{remark}")
