"""Take in what the browser changed, and answer what only Python can tell it."""

from collections.abc import Mapping
from typing import Any

import narwhals.stable.v2 as nw
import pandas as pd

from ..choosing.bootstrap import bootstrap
from ..choosing.costs import Costs, with_flat
from ..choosing.decisions import rows_in_cell
from ..choosing.goal import Goal, Limit
from ..choosing.shortfalls import NoThreshold
from ..inputs.checks import as_number
from ..stats.metrics import metric_name
from . import protocol, searches
from .changes import changed, in_order
from .model import Model
from .state import fine_message

PREVIEW_ROWS, PREVIEW_COLUMNS, PREVIEW_LETTERS = 5, 30, 50_000


def from_browser(model: Model, name: str, value: Any) -> Any:
    """A setting as the browser holds it, in the form that Python gives it."""
    if name == "selected":
        return model.data.keys[min(value, len(model.tracks) - 1)]
    if name == "metrics" and value is not None:
        chosen = {metric_name(own): own for own in model.metrics}
        return [chosen.get(main, main) for main in value]
    if name == "costs" and value is not None:
        flat = {cell: cost for cell, cost in value.items() if cost is not None}
        return with_flat(model.settings.costs or Costs(), flat)
    return value


def by_place(model: Model, sent: Mapping[str, protocol.Edit]) -> dict[str, Any]:
    """Find each edit's curve by its name, since a cell may have replaced the curves meanwhile."""
    names, edits = model.data.names, {}
    for path, (_, value, curve) in sent.items():
        if curve is None:
            edits[path] = value
        elif curve in names:
            place = names.index(curve)
            edits |= {path: place} if path == "selected" else {f"_thresholds.{place}": value}
    return edits


def edited(model: Model, edits: Mapping[str, Any]) -> Model:
    """Selecting and matching come first, so that the browser's thresholds have the last word."""
    for path in sorted(
        edits,
        key=lambda path: (
            path not in ("review_from", "selected", "match"),
            path != "review_from",
            # All can be selected only once the curves share their threshold.
            (path == "match") != (edits.get("match") == "threshold"),
            path.startswith("_"),
        ),
    ):
        name, _, slot = path.partition(".")
        if name == "_search":
            model = model.with_settings(search=_search(edits[path]))
        elif name == "review_from":
            # Its threshold may be among the edits still to come.
            model = model.with_settings(review_from=edits[path])
        elif (
            name == "selected"
            and model.data.is_whole(edits[path])
            and model.settings.match != "threshold"
        ):
            continue
        elif name != "_thresholds":
            model = changed(model, name, from_browser(model, name, edits[path]))
        else:
            index, threshold = int(slot), as_number("threshold", edits[path])
            model = model.with_threshold(
                index, model.nearest_exact(threshold, None if index < 0 else index)
            )
    # A cell may have given the curves thresholds of their own meanwhile.
    return (
        in_order(model)
        if model.settings.match == "threshold"
        else model.with_settings(review_from=None)
    )


def _query(sent: Any) -> protocol.Query:
    limits = [Limit(**limit) for limit in sent["limits"]]
    return protocol.Query(
        basis=sent["basis"], metric=sent["metric"], limits=limits, confidence=sent["confidence"]
    )


def _search(sent: Any) -> protocol.Search | None:
    if sent is None:
        return None
    stability: Any = sent["stability"] and {
        **sent["stability"],
        "interval": tuple(sent["stability"]["interval"]),
    }
    return protocol.Search(
        query=_query(sent["query"]), found=sent["found"], stability=stability, each=sent["each"]
    )


def answer(model: Model, request: protocol.Request) -> protocol.Reply:
    try:
        result = _ANSWERS[request["ask"]](model, request["details"])
    except (TypeError, ValueError) as error:
        return protocol.Reply(id=request["id"], result=None, error=str(error))
    return protocol.Reply(id=request["id"], result=result, error=None)


def _as_asked(model: Model, query: protocol.Query) -> tuple[Model, Goal]:
    """The model under the browser's settings, which a cell may have changed meanwhile."""
    basis = query["basis"]
    if basis["version"] != model.prepared.version:
        raise ValueError("The data has changed. Search again.")
    costs = from_browser(model, "costs", basis["costs"])
    model = model.with_settings(
        selected=basis["curve"], costs=costs, prevalence=basis["prevalence"]
    )
    return model, Goal(query["metric"], tuple(_query(query)["limits"]), query["confidence"])


def _best(model: Model, query: protocol.Query) -> protocol.Outcome:
    try:
        found = searches.find(*_as_asked(model, query), zone=query["basis"]["zone"])
        return protocol.Outcome(found=found, shortfalls=[], moreCases=None)
    except NoThreshold as failure:
        return protocol.Outcome(
            found=None, shortfalls=failure.shortfalls, moreCases=failure.more_cases
        )


def _each(model: Model, query: protocol.Query) -> list[float | None]:
    return searches.find_each(*_as_asked(model, query))


def _bootstrap(model: Model, query: protocol.Query) -> protocol.Stability:
    model, goal = _as_asked(model, query)
    scenario = model.scenario(model.selected)
    try:
        result = bootstrap(scenario, model.track.curve.record.cases, goal, 500, 0, 0.95)
    except NoThreshold:
        raise ValueError("No threshold meets the limits. Press Go to see what can.") from None
    return searches.stability_of(result)


def _rows(model: Model, query: protocol.RowsQuery) -> protocol.RowsPreview:
    curve = model.tracks[query["curve"]].curve
    cases = curve.record.cases
    rows = rows_in_cell(
        cases,
        query["cell"],
        (query["reviewFrom"], query["threshold"]),
        curve.direction,
        PREVIEW_ROWS,
        query["reverse"],
    )
    is_indexed = isinstance(rows, pd.DataFrame)
    if not is_indexed:
        rows = pd.DataFrame(nw.from_native(rows, eager_only=True).to_dict(as_series=False))
    # The label and the score come first, so that a wide frame does not hide them.
    lead = (cases.classes.column, cases.scoring.name)
    order = sorted(range(rows.shape[1]), key=lambda place: rows.columns[place] not in lead)
    shown = rows.iloc[:, order[:PREVIEW_COLUMNS]]
    header = [rows.index.name or "row"] * is_indexed + list(shown.columns)
    lines = shown.itertuples(index=is_indexed, name=None)
    return protocol.RowsPreview(
        header=list(map(str, header)),
        rows=[list(map(_written, line)) for line in lines],
        hasAllColumns=rows.shape[1] <= PREVIEW_COLUMNS,
    )


def _written(value: Any) -> str:
    text = str(value)
    return text if len(text) <= PREVIEW_LETTERS else f"{text[:PREVIEW_LETTERS]}…"


def _fine(model: Model, query: None) -> protocol.Fine:
    return fine_message(model, with_data=True)


_ANSWERS: dict[str, Any] = {
    "fine": _fine,
    "best": _best,
    "each": _each,
    "bootstrap": _bootstrap,
    "rows": _rows,
}
