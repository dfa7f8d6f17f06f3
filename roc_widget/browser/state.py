"""From a model to what the browser is told."""

import base64
import math
from dataclasses import fields
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..choosing.point import ANSWERED_ALIASES
from ..choosing.scenario import Scenario
from ..curves.multiclass import AVERAGES, Multiclass
from ..inputs.arrays import Array
from ..model.data import Prepared
from ..model.model import Model, flat_costs
from ..model.settings import Settings
from ..panels.kinds import OVERVIEW_LABELS, OVERVIEW_TILES
from ..panels.tracks import Track
from ..stats.areas import equal_error_rate
from ..stats.calibration import why_not_probabilities
from ..stats.intervals import level_after_search
from ..stats.metrics import METRICS, metric_name
from ..stats.per_unit import spread_and_worst
from ..stats.rates import rates_at, sampling_of, share_flagged
from ..wording.notes import about_rule, auc_interval_note, notes_on
from . import protocol

_COUNTS = ("tp", "fp", "tp_labelled", "fp_labelled", "cases", "unknown")
_FINE: "WeakKeyDictionary[Prepared, protocol.DataState]" = WeakKeyDictionary()


def _view_of(settings: Settings) -> protocol.FirstView:
    metrics = settings.metrics
    return protocol.FirstView(
        panels=list(settings.panels),
        # The browser knows each metric by its main name only.
        metrics=None if metrics is None else list(dict.fromkeys(map(metric_name, metrics))),
        overlays=list(settings.overlays),
    )


def light_state(model: Model) -> protocol.Light:
    settings, decision = model.settings, model.decision
    return protocol.Light(
        **_view_of(settings),
        _first_view=_view_of(settings.first or settings),
        _pinned_from=settings.pinned_from,
        threshold=model.threshold,
        title=settings.title,
        scale=settings.scale,
        costs=flat_costs(settings.costs),
        prevalence=settings.prevalence,
        pinned=settings.pinned,
        review_from=decision.review_from,
        shaded=settings.shaded,
        hide_numbers=settings.hide_numbers,
        large_type=settings.large_type,
        trend=settings.trend,
        selected=settings.selected,
        match=decision.match,
        _thresholds=list(decision.thresholds),
        _searches=list(decision.searches),
        _limits=list(decision.limits),
        _matched=decision.matched,
        _stability=settings.stability,
        _back_to_all=settings.back_to_all,
        _labels=model.own_labels,
        _panels={
            panel.name: panel
            for key, panel in model.catalog(model.drawn_panels).items()
            if key in settings.parts or model.prepared.can_draw(panel)
        },
    )


def fine_data(prepared: Prepared) -> protocol.DataState:
    if prepared not in _FINE:
        _FINE[prepared] = _data_state(prepared)
    return _FINE[prepared]


def plain(value: Any, keep_bytes: bool = True) -> Any:
    """Nothing but what JSON has, and bytes unless they are to be written in base64."""
    if value is None or isinstance(value, float | str | int):
        return value
    if isinstance(value, list | tuple):
        return [plain(item, keep_bytes) for item in value]
    if isinstance(value, dict):
        return {key: plain(item, keep_bytes) for key, item in value.items()}
    if isinstance(value, bytes):
        return value if keep_bytes else base64.b64encode(value).decode("ascii")
    return {field.name: plain(getattr(value, field.name), keep_bytes) for field in fields(value)}


def pack(values: Array) -> protocol.Packed:
    """Bytes in the smallest type that loses nothing."""
    with np.errstate(invalid="ignore", over="ignore"):
        narrowed = (values.astype(f"<{code}") for code in ("u1", "u2", "u4", "f4", "f8"))
        packed = next(array for array in narrowed if np.array_equal(array, values, equal_nan=True))
    return protocol.Packed(type=packed.dtype.str[1:], bytes=packed.tobytes())


def unpack(packed: protocol.Packed) -> Array:
    return np.frombuffer(packed["bytes"], f"<{packed['type']}")


def with_shared_thresholds(curves: list[protocol.CurveState]) -> list[protocol.CurveState]:
    """Leave out thresholds that repeat the last curve's. They would be most of the bytes."""
    last = None
    for table in (curve["table"] for curve in curves):
        if table["thresholds"] == last:
            table["thresholds"] = None
        last = table["thresholds"] or last
    return curves


def number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def columns_at(scenario: Scenario, rows: Array) -> dict[str, Array]:
    """The counts before any rescaling, and what the browser draws their intervals from."""
    table, sampling = scenario.table, sampling_of(scenario.table)
    columns = {name: column[rows] for name, column in table.columns.items() if name in _COUNTS}
    inferred = {}
    for cell in scenario.costs.per_row:
        amounts = scenario.amounts(cell, rows)
        columns[f"cost_{cell}"], inferred[f"cost_{cell}_error"] = amounts.total, amounts.error
    if not sampling.simple:
        # The browser applies the penalty for few clusters, since that depends on the level.
        rates = rates_at(table.totals(rows), table.overall, sampling, 0.95)
        if not math.isnan(table.units):
            spread, worst = spread_and_worst(table.totals(rows), table.units)
            inferred["fp_spread"], inferred["fp_worst"] = spread, worst
        inferred["size_flagged"] = share_flagged(rates).size
        for place, sizes in enumerate((rates.sizes * sampling.penalties(0.95)).T):
            inferred[f"size_{place}"] = sizes
        for a, b in ((0, 1), (0, 2), (1, 2)):
            inferred[f"correlation_{a}{b}"] = rates.correlations[:, a, b]
    return columns | {name: one.astype(np.float32) for name, one in inferred.items() if one.any()}


def _data_state(prepared: Prepared) -> protocol.DataState:
    data, tracks = prepared.data, [] if prepared.data.recipe else prepared.tracks
    classes = data.multiclass
    curves = [_curve_state(prepared, index) for index in range(len(tracks))]
    return protocol.DataState(
        version=prepared.version,
        amounts=prepared.amounts,
        edition=f"{prepared.version} {prepared.amounts} {prepared.scale}",
        pooled=False,
        overallAuc=number(data.overall_auc),
        places=data.own_places,
        aboutRule=about_rule(data),
        hasChanged=bool(data.changes),
        changedPeriods=data.changed_periods,
        isExcused=data.is_excused,
        kind=data.kind,
        tiles=list(prepared.tiles),
        unknown=[name for name in METRICS if name not in prepared.known_metrics],
        costColumns=prepared.costs.column_names if prepared.costs else {},
        matches=data.matches,
        curves=with_shared_thresholds(curves),
        tests={
            f"{a},{b}": protocol.TestState(
                difference=test.difference,
                interval=None if math.isnan(test.z) else test.interval,
                p=number(test.p_value),
            )
            for (a, b), test in data.tests.items()
        },
        classes=classes_state(classes, tracks[0], tracks[0].rows) if classes else None,
    )


def table_state(track: Track, scenario: Scenario) -> protocol.TableState:
    table, sampling = track.table, sampling_of(track.table)
    detector = None
    if own := table.detector:
        detector = protocol.DetectorState(missed=table.missed, unit=own.unit, units=own.units)
    penalties = [sampling.penalties(level) for level in (0.95, level_after_search(0.95))]
    return protocol.TableState(
        sign=table.sign,
        bits=np.finfo(table.ascending.dtype).nmant + 1,
        complete=track.kept is None,
        cases=table.cases,
        labelled=table.labelling.count if table.labelling else None,
        hasUnknown=table.has_unknown,
        detector=detector,
        thresholds=pack(track.thresholds),
        everything=table.short_threshold(len(table) - 1) if track.kept is None else track.kept[-1],
        columns={name: pack(column) for name, column in columns_at(scenario, track.rows).items()},
        isWeighted=table.is_weighted,
        bySide=sampling.by_side,
        isFair=not table.is_lopsided,
        penalties=penalties if sampling.clusters else None,
        costSigns=dict(scenario.cost_signs),
    )


def series_state(track: Track) -> dict[str, tuple[protocol.Packed, protocol.Packed]]:
    narrow = {name: np.array(line, np.float32) for name, line in track.series.items()}
    return {name: (pack(x), pack(y)) for name, (x, y) in narrow.items()}


def _curve_state(prepared: Prepared, index: int) -> protocol.CurveState:
    track, with_intervals = prepared.tracks[index], prepared.data.with_intervals
    record, table = track.record, track.table
    note, levels = auc_interval_note(record), record.scoring.levels
    has_interval = with_intervals and not (note or math.isnan(record.auc))
    has_range = record.is_vague and not table.has_unknown
    return protocol.CurveState(
        id=prepared.data.ids[index],
        name=track.name,
        shortName=track.short_name,
        table=table_state(track, record.scenario(prepared.costs)),
        axis=track.axis,
        axes=track.axes,
        family=track.family,
        series=series_state(track) if with_intervals else {},
        words=record.classes.words,
        definition=record.classes.definition,
        scoreName=record.scoring.name,
        provenance=record.scoring.provenance,
        levels=list(map(str, levels)) if levels else None,
        clusters=table.clusters.count if table.clusters else None,
        notProbabilities=why_not_probabilities(table, exactly=False),
        auc=number(record.auc),
        aucInterval=record.auc_interval() if has_interval else None,
        aucNote=note if with_intervals else "",
        eer=number(equal_error_rate(table)),
        averagePrecision=number(record.average_precision),
        prevalenceRange=record.prevalence_interval() if has_range else None,
        brier=record.brier_score if table.holds_probabilities else None,
        notes=notes_on(record, prepared.data.kind.has_all and not prepared.data.is_all(index)),
    )


def classes_state(
    classes: Multiclass, confidence: Track, kept_rows: Array, masses: Array | None = None
) -> protocol.ClassesState:
    size, summary = len(classes.classes) ** 2, classes.to_frame()
    masses = confidence.record.cases.design.masses if masses is None else masses
    kept_row_of = np.repeat(np.arange(len(kept_rows)), np.diff(kept_rows, prepend=-1))
    rows = kept_row_of[classes._confidence_rows]
    rows *= size
    which, places = pd.factorize(np.add(rows, classes._cells, out=rows))
    counts = np.bincount(which, masses)
    order = places.argsort()
    return protocol.ClassesState(
        rows=pack(places[order] // size),
        cells=pack(places[order] % size),
        counts=pack(counts[order]),
        summary=protocol.ClassSummary(
            columns=list(summary.columns),
            rows=[list(map(number, row)) for row in summary.to_numpy(dtype=float)],
            averages=list(AVERAGES),
        ),
        tiles=list(OVERVIEW_TILES),
        labels=OVERVIEW_LABELS,
        aliases=ANSWERED_ALIASES,
    )
