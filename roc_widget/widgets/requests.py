"""Answers to what only Python can tell the browser. They are messages, so nothing saves them."""

from typing import TYPE_CHECKING, Any

import narwhals.stable.v2 as nw
import pandas as pd

from ..choosing.decisions import rows_in_cell
from ..render.state import number
from .traits import costs_from_json

if TYPE_CHECKING:
    from .synced import SyncedWidget

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 12


def answer(widget: "SyncedWidget", request: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"id": request["id"], "result": _ANSWERS[request["ask"]](widget, request)}
    except (TypeError, ValueError) as error:
        return {"id": request["id"], "error": str(error)}


def _search_options(widget: "SyncedWidget", request: dict[str, Any]) -> dict[str, Any]:
    """The browser's own settings, which a busy kernel may not have heard of yet."""
    bounds: dict[int, dict[str, float]] = {1: {}, -1: {}}
    for limit in sorted(request["limits"], key=lambda limit: limit["sign"] * limit["bound"]):
        bounds[limit["sign"]][limit["metric"]] = limit["bound"]
    return {
        "at_least": bounds[1],
        "at_most": bounds[-1],
        "costs": costs_from_json(request["costs"], widget),
        "prevalence": request["prevalence"],
    }


def _best(widget: "SyncedWidget", request: dict[str, Any]) -> float:
    return widget._search(request["curve"], request["metric"], **_search_options(widget, request))


def _bootstrap(widget: "SyncedWidget", request: dict[str, Any]) -> dict[str, Any]:
    curve = widget._tracks[request["curve"]].curve
    result = curve.bootstrap_best(request["metric"], n=500, **_search_options(widget, request))
    return {
        "interval": result.interval,
        "draws": len(result.draws),
        "inSample": number(result.in_sample),
        "outOfBag": number(result.out_of_bag),
    }


def _rows(widget: "SyncedWidget", request: dict[str, Any]) -> dict[str, Any]:
    curve = widget._tracks[request["curve"]].curve
    cases = curve.record.cases
    rows = rows_in_cell(cases, request["cell"], request["threshold"], curve.direction, PREVIEW_ROWS)
    is_indexed = isinstance(rows, pd.DataFrame)
    if not is_indexed:
        rows = pd.DataFrame(nw.from_native(rows, eager_only=True).to_dict(as_series=False))
    # The label and the score come first, so that a wide frame does not hide them.
    lead = (cases.classes.column, cases.scoring.name)
    order = sorted(range(rows.shape[1]), key=lambda place: rows.columns[place] not in lead)
    shown = rows.iloc[:, order[:PREVIEW_COLUMNS]]
    header = [rows.index.name or "row"] * is_indexed + list(shown.columns)
    lines = shown.itertuples(index=is_indexed, name=None)
    return {"header": list(map(str, header)), "rows": [list(map(_written, line)) for line in lines]}


def _written(value: Any) -> str:
    text = str(value)
    return text if len(text) <= 60 else f"{text[:59]}…"


_ANSWERS = {"best": _best, "bootstrap": _bootstrap, "rows": _rows}
