"""What the browser is told about each curve. ``js/state.ts`` declares the same shapes.

This is all that a saved page or notebook holds of the data, and docs/sharing.md lists it.
Rows, their order, their index and columns that the curve does not use must never enter it.
"""

import math
from importlib.resources import files
from typing import Any

import numpy as np

from ..choosing.scenario import Scenario
from ..inputs.arrays import Array
from ..panels.tracks import Track
from ..stats.calibration import why_not_probabilities
from ..stats.rates import sampling_of
from .wording import auc_interval_note


def frontend(name: str) -> str:
    """Read a built file. anywidget gets text, because given a path it keeps widgets alive."""
    return files("roc_widget").joinpath(f"static/{name}").read_text(encoding="utf-8")


def pack(values: Array) -> dict[str, Any]:
    """Bytes in the smallest type that loses nothing; JSON cannot carry NaN or infinity."""
    with np.errstate(invalid="ignore", over="ignore"):
        narrowed = (values.astype(f"<{code}") for code in ("u1", "u2", "u4", "f4", "f8"))
        packed = next(array for array in narrowed if np.array_equal(array, values, equal_nan=True))
    return {"type": packed.dtype.str[1:], "bytes": packed.tobytes()}


def number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def tallies(scenario: Scenario, rows: Any) -> dict[str, Any]:
    """The table's columns at these rows, before any rescaling."""
    costs = {f"cost_{cell}": column for cell, column in scenario.cost_columns.items()}
    columns = scenario.table.columns | costs
    return {name: column[rows] for name, column in columns.items()}


def exact_row(index: int, scenario: Scenario, threshold: float) -> dict[str, Any]:
    row = tallies(scenario, scenario.table.row_at(threshold))
    return {"curve": index, "threshold": threshold, "tally": {k: float(v) for k, v in row.items()}}


def curve_state(track: Track, scenario: Scenario) -> dict[str, Any]:
    curve, table = track.curve, track.table
    interval, sampling = curve.auc_interval(), sampling_of(table)
    return {
        "name": track.name,
        "table": {
            "sign": table.sign,
            "bits": np.finfo(table.ascending.dtype).nmant + 1,
            "whole": track.kept is None,
            "thresholds": pack(track.thresholds),
            "everything": table.short_threshold(len(table) - 1),
            "columns": {k: pack(v) for k, v in tallies(scenario, track.rows).items()},
            "sampling": {
                "simple": sampling.simple,
                "inflation": sampling.inflation,
                "penalties": sampling.penalties(0.95),
            },
        },
        "axis": vars(track.axis),
        "rateAxis": vars(track.rate_axis),
        "series": {
            name: [pack(values.astype(np.float32)) for values in pair]
            for name, pair in track.series.items()
        },
        "words": curve.record.classes.words,
        "definition": curve.record.classes.definition,
        "scoreName": curve.record.scoring.name,
        "levels": curve.record.scoring.levels and list(map(str, curve.record.scoring.levels)),
        "rows": curve.n_rows,
        "clusters": curve.n_clusters,
        "eer": number(curve.eer),
        "notProbabilities": why_not_probabilities(table),
        "auc": number(curve.record.auc),
        "aucInterval": None if math.isnan(interval[0]) else interval,
        "aucNote": auc_interval_note(curve),
        "averagePrecision": number(curve.average_precision),
        "brier": curve.brier_score if table.holds_probabilities else None,
        "notes": track.notes,
    }
