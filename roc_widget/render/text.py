"""The summary that stands in where no widget can show."""

import pandas as pd

from ..core.decimals import in_full
from ..core.metrics import METRICS
from ..panels.view import View
from . import wording


def summary(view: View) -> str:
    point, track = view.point, view.track
    positive, negative = track.curve._classes.words
    matrix = pd.DataFrame(
        [[point.tn, point.fp], [point.fn, point.tp]],
        index=[negative, positive],
        columns=[f"predicted {negative}", f"predicted {positive}"],
    )
    heading = ": ".join(filter(None, [view.title, track.name, wording.cases(view)]))
    width = max((len(METRICS[name].label) for name in view.metrics), default=0)
    metrics = [
        f"{METRICS[name].label:<{width}}  {wording.metric_value(point, name)}"
        + (f"  (95%: {interval})" if (interval := wording.metric_interval(point, name)) else "")
        for name in view.metrics
    ]
    areas = f"{wording.auc(track.curve)}, {wording.summary_figure('average_precision', view)}"
    blocks = [
        [heading, f"Threshold: {wording.rule(view)}", wording.rescaling(view), *track.notes],
        [matrix.map(wording.count).to_string()],
        [*metrics, areas],
        [comparison(view).to_string() if len(view.tracks) > 1 else ""],
    ]
    return "\n\n".join(filter(None, ("\n".join(filter(None, block)) for block in blocks)))


def comparison(view: View) -> pd.DataFrame:
    """A row of text per curve."""
    rows = [
        {
            "Threshold": in_full(point.threshold),
            "AUC": wording.decimal(track.curve._auc),
            **{METRICS[name].label: wording.metric_value(point, name) for name in view.metrics},
        }
        for track, point in zip(view.tracks, view.points, strict=True)
    ]
    return pd.DataFrame(rows, index=[track.name for track in view.tracks])
