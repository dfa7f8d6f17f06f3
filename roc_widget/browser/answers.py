"""Answer what only Python can tell the browser."""

import math
from collections.abc import Sequence
from typing import Any

from ..choosing.bootstrap import bootstrap
from ..choosing.decisions import cases_in_cell
from ..choosing.goal import Goal
from ..choosing.neighbours import forced, neighbours
from ..choosing.shortfalls import NoThreshold, best_choice
from ..inputs.arrays import value_at
from ..model import searches
from ..model.decision import Found, Query, Stability
from ..model.model import Model
from . import protocol
from .cards import field
from .edits import from_browser, read_goal
from .exact import fine_message
from .state import number

PREVIEW_ROWS = 5
PREVIEW_COLUMNS = 30


def answer(model: Model, request: protocol.Request) -> protocol.Reply:
    try:
        result = _ANSWERS[request["ask"]](model, request["details"])
    except (TypeError, ValueError) as error:
        return protocol.Reply(id=request["id"], result=None, error=str(error))
    return protocol.Reply(id=request["id"], result=result, error=None)


def _as_asked(model: Model, query: Query) -> tuple[Model, Goal]:
    """The model under the browser's settings, which a cell may have changed meanwhile."""
    basis = query["basis"]
    if (basis["version"], basis["amounts"]) != (model.prepared.version, model.prepared.amounts):
        raise ValueError("The data has changed. Search again.")
    costs = from_browser(model, "costs", basis["costs"])
    asked = {"selected": query["curve"], "costs": costs, "prevalence": basis["prevalence"]}
    return model.with_settings(**asked), read_goal(query["goal"])


def _best(model: Model, query: Query) -> protocol.Result:
    model, goal = _as_asked(model, query)
    search = searches.search_of(model, goal, query["basis"]["zone"])
    result = protocol.Result(found=None, forced=None, others=[], shortfalls=[], isMet=False)
    try:
        choice = best_choice(search)
        result["found"] = searches.found_by(model, search, choice)
        result["forced"] = forced(search, choice)
    except NoThreshold as failure:
        result |= {"shortfalls": failure.shortfalls, "isMet": failure.is_met}
    for other, choice in neighbours(search, bool(result["found"] and not result["forced"])):
        found = searches.found_by(model, other, choice)
        outcome = search.scenario.outcome(found["threshold"], found["reviewFrom"])
        names = ("flagged_share", "reviewed_share", "recall", "fdr")
        shares = [number(outcome.supported(name)) for name in names]
        result["others"].append(protocol.Other(goal=other.goal, found=found, shares=shares))
    return result


def _each(model: Model, query: Query) -> list[Found | None]:
    return searches.find_each(*_as_asked(model, query))


def _bootstrap(model: Model, query: Query) -> Stability:
    model, goal = _as_asked(model, query)
    scenario = model.scenario(model.selected)
    try:
        result = bootstrap(scenario, model.track.record.cases, goal, 500, 0, 0.95)
    except NoThreshold:
        raise ValueError("No threshold meets the limits. Press Go to see what can.") from None
    return searches.stability_of(model, result)


def _score_text(score: float, levels: Sequence[Any] | None) -> Any:
    if math.isnan(score):
        return "never proposed"
    return levels[int(score)] if levels else f"{score:.6g}"


def _rows(model: Model, query: protocol.RowsQuery) -> protocol.RowsPreview:
    record = model.tracks[query["curve"]].record
    cases, ends = record.cases, (query["reviewFrom"], query["threshold"])
    direction = record.table.direction
    members = cases_in_cell(cases, query["cell"], ends, direction, PREVIEW_ROWS, query["reverse"])
    columns = cases.origin.columns()
    # The score is given apart, since the user's rows may not hold it.
    others = [(name, column) for name, column in columns if name != cases.scoring.name]
    others.sort(key=lambda pair: pair[0] != cases.classes.column)
    index, cards = cases.origin.index, []
    for member in members.tolist():
        row = member if cases.positions is None else int(cases.positions[member])
        score, levels = float(cases.scores[member]), cases.scoring.levels
        title, own = ("row", row) if index is None else (index.name or "row", index[row])
        values = [
            (title, own),
            (cases.scoring.name, _score_text(score, levels)),
            *((name, value_at(column, row)) for name, column in others[:PREVIEW_COLUMNS]),
        ]
        fields = [field(name, value, own) for name, value in values]
        cards.append(protocol.Card(row=row, fields=fields))
    return protocol.RowsPreview(cards=cards, hasAllColumns=len(others) <= PREVIEW_COLUMNS)


_ANSWERS: dict[str, Any] = {
    "fine": lambda model, _: fine_message(model, with_data=True),
    "best": _best,
    "each": _each,
    "bootstrap": _bootstrap,
    "rows": _rows,
}
