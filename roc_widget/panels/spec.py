"""The vocabulary of a chart."""

from dataclasses import MISSING, dataclass, fields
from typing import Any, Literal

import numpy as np
import scipy

from .palette import SERIES, series_color

Transform = Literal["linear", "log", "logit", "probit"]
#: What a mark can depend on, as ``View.shows`` defines it.
CONDITIONS = ("few", "many", "dozens", "of_all", "zone", "missed")
OwnAxis = Literal["scores", "observed", "log_rates", "deviates"]
Source = Literal[
    # A pair of metrics along a curve, and at single rows of it.
    "curve", "traced", "point", "points", "pinned", "guides", "rule",
    # The same, where the review zone starts.
    "review_point", "review_rule", "review_bars",
    # The same pair for an imaginary model with the same classes.
    "random", "perfect", "worst", "everything", "nothing",
    # The highest recall that a detector can reach.
    "ceiling",
    # The line on which both axes have the same value.
    "diagonal",
    # The same pair averaged over all curves at equal thresholds.
    "mean", "spread",
    # The score distribution of one class, and numbers that Python computed.
    "bars", "flagged_bars", "series",
]  # fmt: skip


@dataclass(frozen=True)
class Scale:
    """An axis whose range is known."""

    transform: Transform
    #: In transformed units, as the ticks' positions are.
    domain: tuple[float, float]
    ticks: tuple[tuple[float, str], ...]

    def position(self, values: Any) -> Any:
        """Values beyond an end of the axis stay at that end."""
        return np.clip(forward(self.transform, values), *self.domain)


@dataclass(frozen=True)
class Axis:
    metric: str
    label: str = ""
    transform: Transform = "linear"
    #: In transformed units; None fits the curves, from zero.
    domain: tuple[float, float] | None = None
    ticks: tuple[tuple[float, str], ...] = ()
    #: When fitting, show no more below zero than this share of the top.
    floor: float | None = None
    #: Which of the selected curve's own axes gives the transform, the range and the ticks.
    own: OwnAxis | None = None


@dataclass(frozen=True)
class Mark:
    kind: Literal["line", "area", "points"]
    source: Source
    #: A name from the palette. With "series", each point has the colour of its own curve.
    color: str
    #: The metric or series to draw, where it is not the y axis's.
    of: str | None = None
    #: Which curve: by position, "all" as one line, or the one that is "lit" by the pointer.
    #: None follows the selection.
    curve: int | Literal["all", "lit"] | None = None
    #: A line's width or a point's diameter, in pixels.
    size: float = 2
    opacity: float = 1
    dash: tuple[float, ...] = ()
    #: Shown only while this overlay or metric is switched on, or one of ``CONDITIONS`` holds.
    when: str | None = None
    legend: str | None = None

    @property
    def colors(self) -> list[str]:
        return list(map(series_color, range(SERIES))) if self.color == "series" else [self.color]


def _defaults(kind: Any) -> dict[str, object]:
    """As JSON has them."""
    usual = (one for one in fields(kind) if one.default is not MISSING)
    return {one.name: [] if one.default == () else one.default for one in usual}


MARK_DEFAULTS = _defaults(Mark)
AXIS_DEFAULTS = _defaults(Axis)


@dataclass(frozen=True)
class Panel:
    name: str
    title: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    #: Top, right, bottom and left, in pixels.
    margin: tuple[int, int, int, int] = (10, 16, 44, 54)
    #: The summary figure beside the title.
    figure: str | None = None
    #: Whether y changes first and x follows, as in the sum for average precision.
    steps: bool = False
    needs_probabilities: bool = False
    #: Whether it sums up all classes, and so has no threshold to drag.
    of_all_classes: bool = False


def forward(transform: Transform, values: Any) -> Any:
    """Positions on an axis; values off its ends become infinite."""
    values = np.asarray(values, dtype=np.float64)
    with np.errstate(divide="ignore"):
        if transform == "log":
            return np.log10(np.maximum(values, 0))
        if transform == "logit":
            inside = np.clip(values, 0, 1)
            return np.log10(inside) - np.log10(1 - inside)
    return scipy.special.ndtri(values.clip(0, 1)) if transform == "probit" else values


def inverse(transform: Transform, positions: Any) -> Any:
    positions = np.asarray(positions, dtype=np.float64)
    with np.errstate(over="ignore"):
        if transform == "log":
            return 10.0**positions
        if transform == "probit":
            return scipy.special.ndtr(positions)
        return 1 / (1 + 10.0**-positions) if transform == "logit" else positions
