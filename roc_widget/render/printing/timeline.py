"""One threshold over time. ``js/views/timeline.ts`` draws the same, live."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...choosing.goal import OF_ZONE, TOTALS
from ...model.limits import Judged
from ...panels.palette import COLORS
from ...panels.ticks import thinned
from ...panels.view import View
from .scene import Scene


def draw_timeline(ax: Axes, scene: Scene) -> None:
    """The trend as a line with its interval, over a bar for the number flagged."""
    view = scene.view
    assert view.places is not None
    places, trend = np.array(view.places), view.trend
    outcomes = view.outcomes[:-1]
    if trend in OF_ZONE and view.review_from is None:
        raise ValueError(f"trend={trend!r} needs a review zone. Set review_from.")
    figures = np.array([one.supported_figures(trend) for one in outcomes])
    figures[np.isinf(figures)] = np.nan
    is_count = trend in ("flagged", "reviewed")
    if is_count:
        figures[:, 1:] = np.nan
    bars, flagged = ax.twinx(), [one.value("flagged") for one in outcomes]
    bars.bar(places, flagged, color=COLORS["pinned"], alpha=0.45, linewidth=0)
    bars.set_ylabel("Flagged (bars)")
    ax.set_zorder(bars.get_zorder() + 1)
    ax.patch.set_visible(False)
    color, many = COLORS["curve"], len(places) > 80
    ax.vlines(places, *figures.T[1:], color=color, alpha=0.3, linewidth=0.6 if many else 2)
    # An empty period breaks the line.
    gaps = np.flatnonzero(np.diff(places) > 1) + 1
    line = (np.insert(values.astype(float), gaps, np.nan) for values in (places, figures[:, 0]))
    ax.plot(*line, color=color, linewidth=1, marker="o", markersize=1 if many else 2.5)
    marked = dict.fromkeys(scene.model.data.changed_periods, ("series4", "data changed"))
    for judged in scene.limits:
        if bounds := _bounds(judged, view):
            ax.hlines(bounds, places - 0.5, places + 0.5, COLORS["ink"], lw=0.8, label="limit")
        broken = [index for index, one in enumerate(judged.periods) if one.standing == "broken"]
        marked |= dict.fromkeys(broken, ("series7", "limit broken"))
    for at, (shade, label) in zip(places[list(marked)], marked.values(), strict=True):
        ax.axvspan(at - 0.5, at + 0.5, color=COLORS[shade], alpha=0.18, lw=0, label=label)
    if keys := dict(zip(*ax.get_legend_handles_labels()[::-1], strict=True)):
        above: Any = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
        ax.legend(keys.values(), keys, ncols=3, frameon=False, **above)
    if view.selected in view.members:
        ax.axvline(places[view.selected], color=COLORS["ink"], linewidth=0.8)
    names = tuple((float(at), track.name) for at, track in zip(places, view.tracks, strict=False))
    fitting = [tick for tick in thinned(names, (0, places[-1]), 60) if tick[1]]
    ax.set_xticks([at for at, _ in fitting], [name for _, name in fitting])
    ax.set_ylabel(view.label(trend) + ("" if is_count else " (95% CI)"))
    ax.set_title("Over time", loc="left")
    for one in (ax, bars):
        one.spines["top"].set_visible(False)


def _bounds(judged: Judged, view: View) -> list[float]:
    """Where a limit lies in each period, if it is about the trend. A total goes by their size."""
    limit = judged.limit
    if not judged.periods or view.trend not in (limit.metric, f"{limit.metric}_share"):
        return []
    per = judged.verdicts[len(view.members)].per or view.scenarios[-1].total
    if limit.metric not in TOTALS:
        return [limit.bound] * len(view.members)
    sizes = [one.total if view.trend == limit.metric else 1 for one in view.scenarios[:-1]]
    return [limit.bound / per * size for size in sizes]
