"""Every panel. To add one, give ``catalog`` a name, a title and a pair of metrics."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..choosing.goal import is_share
from ..inputs.checks import check_choice
from ..stats.bands import BAND_KINDS
from ..stats.metrics import METRICS, metric_name
from .kinds import Layout
from .palette import SERIES, series_color, series_dash
from .spec import Axis, Mark, Panel, Source

PanelKey = str | tuple[str, str]

DEFAULT_PANELS = ("distributions", "roc", "pr")
_QUARTERS = ((0, "0"), (0.25, ""), (0.5, "0.5"), (0.75, ""), (1, "1"))
#: Room for long labels beside the vertical axis.
_WIDE = (10, 16, 44, 62)
_WIDER = (10, 16, 44, 72)
_UNREACHABLE = Mark("area", "worst", "muted", opacity=0.2, when="unreachable", legend="unreachable")
_CEILING = Mark(
    "line", "ceiling", "muted", size=1, dash=(1, 3), when="missed", legend="highest recall"
)
_RULES = (
    Mark("line", "review_rule", "review", size=1, when="zone"),
    Mark("line", "rule", "ink", size=1),
)


def axis(metric: str, label: str | None = None) -> Axis:
    if metric == "threshold":
        return Axis(metric, "Threshold", own="scores")
    unfitted = Axis(metric, label or METRICS[metric].label)
    return replace(unfitted, domain=(0, 1), ticks=_QUARTERS) if is_share(metric) else unfitted


def series_line(position: int, source: Source, of: str | None, **style: Any) -> Mark:
    """A line in the colour and the dash of one of several."""
    return Mark("line", source, series_color(position), of, dash=series_dash(position), **style)


def _band(kind: str, color: str) -> Mark:
    name = f"{kind}_band"
    return Mark("area", "series", color, name, opacity=0.16, when=name, legend=f"95% {kind} band")


def reference(source: Source, legend: str | None = None, dash: tuple[float, ...] = (4, 4)) -> Mark:
    return Mark("line", source, "muted", size=1, dash=dash, legend=legend)


@lru_cache(maxsize=64)
def catalog(layout: Layout, keys: tuple[PanelKey, ...] = ()) -> dict[PanelKey, Panel]:
    """Describe the named panels, and any pairs of metrics among ``keys``.

    No description depends on the data, so new data needs no new figure.
    """

    def pair(name: str, title: str, x: Axis, y: Axis, *behind: Mark, **options: Any) -> Panel:
        return Panel(name, title, x, y, (*behind, *_curves(layout)), **options)

    fpr, recall, threshold = axis("fpr"), axis("recall"), axis("threshold")
    tpr, chance = axis("recall", "Recall (true positive rate)"), reference("random")
    log_fpr = Axis("fpr", "False positive rate (log)", own="log_rates")
    # The band follows the selection, so among coloured curves it takes no colour of theirs.
    bands = [_band(kind, "curve" if layout == "single" else "muted") for kind in BAND_KINDS]
    pr = recall, axis("precision"), _UNREACHABLE, chance, _CEILING
    extremes = reference("perfect", "perfect", (1, 3)), reference("random", "random")
    benefit = threshold, replace(axis("net_benefit"), floor=0.25)
    policies = reference("everything", "flag all"), reference("nothing", "flag none", (1, 3))
    alarms, misses = (Axis(name, METRICS[name].label, own="deviates") for name in ("fpr", "fnr"))
    equal_errors = reference("diagonal", "equal errors")
    panels = [
        _distributions(),
        pair("roc", "ROC", fpr, tpr, *bands, chance, figure="auc"),
        pair("pr", "Precision–recall", *pr, figure="average_precision", steps=True),
        _metrics(),
        pair("cost", "Cost", threshold, axis("cost", "Total cost"), margin=_WIDE),
        pair("cap", "CAP", axis("flagged_share"), recall, *extremes, figure="accuracy_ratio"),
        pair("lift", "Lift", axis("flagged_share"), axis("lift"), chance),
        pair(
            "decision",
            "Decision curve",
            *benefit,
            *policies,
            margin=_WIDER,
            needs_probabilities=True,
        ),
        _calibration(layout),
        pair("froc", "FROC", axis("fp_per_unit"), recall, _CEILING),
        pair("roc_log", "ROC, log scale", log_fpr, tpr, chance),
        pair("det", "DET", alarms, misses, equal_errors, figure="eer", margin=_WIDER),
    ]
    described: dict[PanelKey, Panel] = {panel.name: panel for panel in panels}
    for key in keys:
        if isinstance(key, tuple):
            x, y = map(axis, key)
            described[key] = pair(":".join(key), f"{y.label} · {x.label}", x, y, margin=_WIDE)
    return described


def _lines(layout: Layout, source: Source, of: str | None = None) -> list[Mark]:
    """A line for each of several curves: in colours while they are few, and otherwise faint."""
    crowded = "many" if layout == "compare" else None
    lines = [
        Mark("line", source, "muted", of, "all", size=1, opacity=0.4, when=crowded),
        Mark("line", source, "ink", of, "lit", when=crowded),
    ]
    if layout == "folds":
        return lines
    each = [series_line(i, source, of, curve=i, size=1.75, when="few") for i in range(SERIES)]
    of_all = Mark("line", source, "ink", of, when="of_all")
    return [*each, of_all, *lines, Mark("line", source, "curve", of, size=2.5, when="many")]


def _curves(layout: Layout) -> tuple[Mark, ...]:
    """The lines of a pair of metrics, and the marks that move with the threshold."""
    lines = [Mark("line", "curve", "curve")]
    points = []
    if layout == "compare":
        lines = _lines(layout, "curve")
        points = [
            Mark("points", "points", "series", size=10, when="few"),
            Mark("points", "points", "muted", size=6, when="dozens"),
        ]
    elif layout == "folds":
        lines = [
            Mark("area", "spread", "curve", opacity=0.16, legend="± 1 SD"),
            *_lines(layout, "curve"),
            Mark("line", "mean", "curve", size=2.5, legend="mean"),
        ]
        points = [Mark("points", "points", "muted", size=8)]
    return (
        *lines,
        Mark("line", "guides", "muted", size=1, opacity=0.6),
        *points,
        # Among coloured curves, the zone's own colour would read as one of theirs.
        Mark("points", "review_point", "ink", size=8, when="zone")
        if layout == "compare"
        else Mark("points", "review_point", "review", size=13, when="zone"),
        Mark("points", "pinned", "pinned", size=12),
        Mark("points", "point", "ink", size=15 if layout == "single" else 12),
    )


def _distributions() -> Panel:
    sides = (("fp", "negative"), ("tp", "positive"))
    marks = (
        *(Mark("area", "bars", color, cell, opacity=0.33) for cell, color in sides),
        *(
            Mark("area", "review_bars", color, cell, opacity=0.45, when="zone")
            for cell, color in sides
        ),
        *(Mark("area", "flagged_bars", color, cell) for cell, color in sides),
        # With few labels these take their place: all cases above, and the labelled ones below.
        Mark("area", "bars", "muted", "cases", opacity=0.33),
        Mark("area", "flagged_bars", "muted", "cases", opacity=0.7),
        Mark("area", "bars", "negative", "labelled"),
        Mark("area", "bars", "positive", "tp_labelled"),
    )
    heights = Axis("height", domain=(-1, 1))
    return Panel("distributions", "Scores", axis("threshold"), heights, marks, margin=(0, 0, 0, 0))


def _metrics() -> Panel:
    """Whichever of the tiles lie between 0 and 1."""
    lead = ("precision", "recall", "specificity", "accuracy", "f1")
    names = dict.fromkeys([*lead, *filter(is_share, METRICS), "mcc", "kappa", "youden"])
    lines = (
        series_line(i, "curve", name, size=1.75, when=name, legend=METRICS[name].label)
        for i, name in enumerate(names)
    )
    values = Axis("value", "Value", domain=(0, 1), ticks=_QUARTERS)
    return Panel("metrics", "Metrics by threshold", axis("threshold"), values, (*lines, *_RULES))


def _calibration(layout: Layout) -> Panel:
    marks = [
        reference("diagonal"),
        Mark("line", "series", "muted", "calibration_intervals", size=1.25, legend="95% CI"),
    ]
    if layout != "single":
        marks += _lines(layout, "series", "calibration")
    color = "curve" if layout == "single" else "ink"
    marks += [Mark("points", "series", color, "calibration", size=9), *_RULES]
    return Panel(
        "calibration",
        "Calibration",
        Axis("threshold", "Predicted probability", own="scores"),
        Axis("observed", "Observed rate in the sample", own="observed"),
        tuple(marks),
        margin=(10, 16, 44, 80),
        figure="brier_score",
        needs_probabilities=True,
    )


def panel_key(value: Any, names: Iterable[PanelKey]) -> PanelKey:
    """Accept a panel's name, or a pair of metric names as (x, y)."""
    if isinstance(value, list | tuple) and len(value) == 2:
        x = "threshold" if value[0] == "threshold" else metric_name(value[0], "A panel's x")
        return x, metric_name(value[1], "A panel's y")
    if isinstance(value, str) and value in METRICS and value not in names:
        raise ValueError(
            f"{value!r} is a metric, not a panel. For a chart of it, put a pair in the list: "
            f'panels=[("threshold", "{value}")].'
        )
    value = "pr" if value == "precision_recall" else value
    check_choice("A panel", value, [name for name in names if isinstance(name, str)])
    return value
