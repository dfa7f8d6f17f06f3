"""The summary that stands in where no widget can show."""

import math

import pandas as pd

from ..curves.delong import DeLongTest
from ..model.model import Model
from ..panels import formats
from ..panels.summaries import summary_rows
from ..panels.tracks import CROWD
from ..panels.view import View
from ..wording import captions

_LONG_SIGNS = {"≥": ">=", "≤": "<=", "∞": "inf", "±": "+/-"}


def summary(model: Model, view: View, classes: pd.DataFrame | None) -> str:
    """``classes`` is the matrix of the view of all classes, which replaces the two-by-two one."""
    heading = [view.title, *captions.circumstances(model, view)]
    if classes is None:
        positive, negative = view.track.record.classes.words
        middle = [] if view.review_from is None else ["to review"]
        heads = [f"predicted {negative}", *middle, f"predicted {positive}"]
        cells = pd.DataFrame(view.matrix, heads, [negative, positive]).T
    else:
        mark = "≈" if view.rough and view.track.table.squares else view.about("tp")
        cells = classes.map(lambda cases: mark + formats.count(cases))
    labels = [captions.tile_label(view, name) for name in view.metrics]
    width, remarks = max(map(len, labels), default=0), captions.tile_remarks(model, view)
    metrics = [
        f"{label:<{width}}  {captions.figure_text(view, view.selected, name)}"
        + (remarks[name] and f"  ({remarks[name]})")
        for name, label in zip(view.metrics, labels, strict=True)
    ]
    areas = () if view.track.table.has_unknown else ("auc", "average_precision")
    blocks = [
        heading,
        ["" if view.track.table.has_no_labels else cells.to_string(max_rows=20, max_cols=20)],
        [*metrics, *(captions.summary_figure(name, view) for name in areas)],
        [comparison(view, CROWD).to_string() if len(view.tracks) > 1 else ""],
    ]
    return "\n\n".join(filter(None, ("\n".join(filter(None, block)) for block in blocks)))


def comparison(view: View, most: int) -> pd.DataFrame:
    """A row of text for each of the first curves and for the selected one; then the sums."""
    places = [index for index in view.members if index < most or index == view.selected]
    labels = {name: captions.tile_label(view, name) for name in view.metrics}

    is_detector = view.track.table.detector is not None
    area = "Average precision" if is_detector else "AUC (95% CI)"

    def size(index: int) -> dict[str, str]:
        """Labels all have the same cases, and differ in how many are positive."""
        if view.kind.are_labels or is_detector:
            return {"Positives": formats.count(view.tracks[index].record.headcounts.positives)}
        cases = formats.count(view.tracks[index].table.cases)
        return {} if view.kind.same_rows else {"Cases": cases}

    def figures(index: int) -> dict[str, str]:
        return {label: captions.figure_text(view, index, name) for name, label in labels.items()}

    rows = [
        {
            **size(index),
            "Threshold": captions.bound(view.tracks[index].record, view.thresholds[index]),
            **figures(index),
            area: captions.auc(view.tracks[index].record),
            **_difference(view.tests.get((index, view.selected))),
        }
        for index in places
    ]
    names = [view.tracks[index].name for index in places]
    if more := len(view.members) - len(places):
        rows, names = [*rows, {"Threshold": "..."}], [*names, f"{more} more"]
    is_vague = any(track.record.is_vague for track in view.tracks)
    for summed, row in summary_rows(view, [*view.metrics, "auc"]).items():
        if summed == "All":
            texts = size(-1) | figures(-1)
        else:
            texts = {labels[n]: captions.marked(view, n, row[n], *view.members) for n in labels}
        rows.append(
            texts
            | {area: "" if is_vague else captions.marked(view, "auc", row["auc"], *view.members)}
        )
        names.append(view.tracks[-1].name if summed == "All" else summed)
    return pd.DataFrame(rows, index=names).fillna("")


def _difference(test: DeLongTest | None) -> dict[str, str]:
    if test is None:
        return {}
    low, high = map(formats.decimal, test.interval)
    interval = "no interval" if math.isnan(test.z) else f"{low} to {high}"
    heading = f"AUC minus that of {test.names[1]} (95% CI)"
    return {
        heading: f"{formats.decimal(test.difference)} ({interval})",
        "DeLong's p": "< 0.001" if test.p_value < 0.001 else formats.decimal(test.p_value),
    }


def plain_signs(text: str) -> str:
    """Our own signs in ASCII, which a stream in any encoding can print."""
    return text.translate(str.maketrans("−–≈“”", '--~""') | str.maketrans(_LONG_SIGNS))
