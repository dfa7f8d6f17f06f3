"""The rule that a model stands for."""

import math
from dataclasses import replace

from ..choosing.goal import OF_ZONE, Goal
from ..choosing.point import OperatingPoint
from ..choosing.triage import Triage, outcome_at
from ..curves.families import joined
from ..curves.rule import Rule, joined_rule
from ..curves.rule_check import check_rule, figures_of
from ..table.table import CELLS
from .data import Data, Prepared
from .model import Model

_USUAL = ("recall", "specificity", "precision", "npv", "flagged_share")
#: The threshold, and the start of the review zone.
Ends = tuple[float | None, ...]


def rule_of(model: Model) -> Rule:
    data = model.data
    if model.is_overview:
        raise ValueError("A rule is for one class against the rest. Select a class first.")
    if data.kind.are_labels or (data.kind.has_whole and model.settings.match != "threshold"):
        parts = {data.keys[index]: _of_curve(model, index) for index in data.members}
        return joined_rule(data.kind.name, parts, data.crossed)
    if data.kind.layout == "folds":
        # The figures are those of all folds, which no search of one fold speaks for.
        whole = Prepared(Data({None: joined(list(data.curves.values()))}), "auto", None)
        settings = replace(model.settings, selected=0, moved_by={})
        return _of_curve(Model(whole, (None, model.threshold), settings), 0)
    return _of_curve(model, len(data.members) if data.kind.has_whole else model.selected)


def _of_curve(model: Model, index: int) -> Rule:
    scenario, curve, costs = model.scenario(index), model.tracks[index].curve, model.settings.costs
    review_from, record, table = model.settings.review_from, curve.record, curve.record.table
    outcome = outcome_at(scenario, review_from, model.current[index])
    goal, zone = _goal(model, index, outcome), OF_ZONE * (review_from is not None)
    metrics = [*_USUAL, *zone[1:], *sorted(goal.metrics - {"eer"} if goal else ())]
    return Rule(
        threshold=outcome.threshold,
        review_from=outcome.review_from if zone else None,
        direction=curve.direction,
        precision=table.ascending.dtype.name,
        classes=record.classes,
        scoring=replace(record.scoring, never_under_half=False),
        within_unit_range=table.within_unit_range,
        costs=None if costs is None or costs.per_row else costs,
        # A group of one class has no prevalence to rescale to.
        prevalence=None if scenario.own_prevalence in (0, 1) else scenario.own_prevalence,
        search=goal,
        cases=curve.n_rows,
        counts={name: getattr(outcome, name) for name in (*CELLS, *zone[:1])},
        figures={
            name: tuple(one if math.isfinite(one) else None for one in figures_of(outcome, name))
            for name in metrics
        },
        sampling=("sample_weight",) * bool(table.squares) + ("cluster",) * bool(table.clusters),
    )


def _goal(model: Model, index: int, outcome: OperatingPoint | Triage) -> Goal | None:
    """The last search, less what is no longer true of these thresholds and this prevalence.

    Rounding a threshold keeps the limits to watch, but a rule never fails its own check.
    """
    goal, promised = _last_search(model, index)
    if goal is None or (goal.needs_zone and not isinstance(outcome, Triage)):
        return None

    def rows(ends: Ends) -> list[int | None]:
        return [None if end is None else model.tracks[index].table.row_at(end) for end in ends]

    if rows(promised) == rows((model.current[index], model.settings.review_from)):
        return goal
    broken = check_rule(outcome, {}, None, goal.limits, has_costs=True, among=1).broken
    limits = tuple(limit for limit in goal.limits if limit.metric not in broken)
    return Goal(goal.metric, limits) if limits else None


def _last_search(model: Model, index: int) -> tuple[Goal | None, Ends]:
    """Its goal, and the thresholds that it found, unless that was at another prevalence."""
    goal, prevalence = None, None
    ends: Ends = ()
    if search := model.settings.moved_by.get(index):
        each, found, query = search["each"], search["found"], search["query"]
        ends = (found["threshold"], found["reviewFrom"]) if found else ((each or [])[index], None)
        limits = sorted(query["limits"], key=lambda limit: -limit.sign)
        if ends[0] is not None:
            goal = Goal(query["metric"], tuple(limits), query["confidence"])
        prevalence = query["basis"]["prevalence"]
    elif rule := model.data.rule:
        goal, ends, prevalence = rule.search, (rule.threshold, rule.review_from), rule.prevalence
    return goal, ends if prevalence == model.settings.prevalence else ()
