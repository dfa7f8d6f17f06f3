"""The rule that a model stands for."""

from dataclasses import replace

from ..choosing.goal import Goal
from ..choosing.triage import triage_at
from ..curves.families import joined
from ..curves.rule import Rule
from .data import Data, Prepared
from .model import Model


def rule_of(model: Model) -> Rule:
    data = model.data
    if model.is_overview:
        raise ValueError("A rule is for one class against the rest. Select a class first.")
    if data.kind.are_labels or (data.kind.has_whole and model.settings.match != "threshold"):
        parts = {data.keys[index]: _of_curve(model, index) for index in data.members}
        return Rule.of_parts(data.kind.name, parts, data.crossed)
    if data.kind.layout == "folds":
        # The figures are those of all folds, which no search of one fold speaks for.
        whole = Prepared(Data({None: joined(list(data.curves.values()))}), "auto", None)
        settings = replace(model.settings, selected=0, moved_by={})
        return _of_curve(Model(whole, (None, model.threshold), settings), 0)
    return _of_curve(model, len(data.members) if data.kind.has_whole else model.selected)


def _of_curve(model: Model, index: int) -> Rule:
    scenario, threshold, start = (
        model.scenario(index),
        model.current[index],
        model.settings.review_from,
    )
    outcome = scenario.point(threshold) if start is None else triage_at(scenario, start, threshold)
    return Rule.of(
        model.tracks[index].curve,
        outcome,
        model.settings.costs,
        # A group of one class has no prevalence to rescale to.
        None if scenario.own_prevalence in (0, 1) else scenario.own_prevalence,
        _goal(model, index),
    )


def _goal(model: Model, index: int) -> Goal | None:
    """A search is part of the rule while the thresholds are still those that it found."""
    ends, reopened = (model.current[index], model.settings.review_from), model.data.rule
    if search := model.settings.moved_by.get(index):
        each, found, query = search["each"], search["found"], search["query"]
        if ends == (
            (each[index], None) if each else found and (found["threshold"], found["reviewFrom"])
        ):
            limits = sorted(query["limits"], key=lambda limit: -limit.sign)
            # What was promised at one prevalence is not promised at another.
            is_promised = query["basis"]["prevalence"] == model.settings.prevalence
            return Goal(
                query["metric"], tuple(limits), query["confidence"] if is_promised else None
            )
    return (
        reopened.search if reopened and ends == (reopened.threshold, reopened.review_from) else None
    )
