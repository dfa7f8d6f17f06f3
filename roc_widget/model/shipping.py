"""From a model to the rule or the scikit-learn classifier that it stands for, and back."""

import math
from dataclasses import replace
from typing import Any

from ..choosing.goal import Goal
from ..inputs.checks import give_hint, listed
from ..inputs.estimators import fixed_threshold_classifier, method_behind_scores
from ..panels.view import View
from ..rules.new_data import check_fits
from ..rules.recording import counts_of, recorded_rule
from ..rules.rule import Rule
from .changes import assigned
from .decision import Searched, found_at
from .model import Model
from .showing import view_of


def rule_of(model: Model, saved: View | None = None) -> Rule:
    """``saved`` has the figures that may be saved, where those differ from the true ones."""
    if model.is_overview:
        raise ValueError("A rule is for one class against the rest. Select a class first.")
    data, view, limits = model.data, view_of(model), model.decision.limits

    def of_curve(index: int) -> Rule:
        true, safe = (one.policies[model.shown.index(index)] for one in (view, saved or view))
        goal = limits[index] or _goal_without_limits(model, index)
        return Rule(**vars(recorded_rule(model.tracks[index].record, true, safe, goal)))

    if not (data.kind.has_all or data.kind.are_labels):
        return of_curve(model.selected)
    # At a shared threshold, a part is recorded only for the sake of its own limits.
    places = [index for index in data.members if view.has_several_thresholds or limits[index]]
    parts = {data.keys[index]: of_curve(index) for index in places}
    if data.kind.are_labels:
        return Rule._of_labels(parts, model.settings.prevalence)
    whole = of_curve(len(data.members))
    return replace(whole, by=data.kind.name, parts=parts, crossed=data.crossed) if parts else whole


def _goal_without_limits(model: Model, index: int) -> Goal | None:
    """It says only how the threshold was chosen, and only while it is still the best."""
    origin = model.origin(index)
    if not origin or not (goal := origin["goal"]) or goal.limits:
        return None
    is_own = origin["curve"] == model.data.ids[index] and index in model.ruled
    return goal if is_own and not model.changed_since(origin) & {"costs", "prevalence"} else None


def with_rule(model: Model, rule: Rule) -> Model:
    """Give the curves a saved rule's limits, and its parts their thresholds."""
    data = model.data
    rules = {data.keys.index(key): part for key, part in rule.parts.items() if key in data.keys}
    if absent := [key for key in rule.parts if key not in data.keys]:
        give_hint(f"These rows have no {listed(absent)}, so w.rule has no part for that.")
    if rule.threshold is None:
        thresholds = {key: rule.thresholds[key] for key in data.own_records}
        model = assigned(model, "thresholds", thresholds)
    if not data.kind.are_labels:
        rules[len(data.records) - 1] = rule
    for index, own in rules.items():
        check_fits(own, model.tracks[index].record)
        if (goal := own._goal) and goal.limits:
            model = model.with_entries(limits={index: goal})
        if own.threshold is not None and (own is rule or rule.threshold is None):
            slot = -1 if own is rule else index
            model = model.with_entries(searches={slot: _as_search(model, index, own)})
    return model


def _as_search(model: Model, index: int, rule: Rule) -> Searched:
    threshold, review_from = rule._ends
    counts = counts_of(model.scenario(index).outcome(threshold, review_from))
    # On the very rows that were searched, the intervals must still allow for that.
    are_same = (math.isclose(counts.get(name, math.nan), n) for name, n in rule.counts.items())
    is_own = rule.searched and all(are_same)
    return Searched(
        source="rule",
        curve=model.data.ids[index],
        goal=None if rule.search and rule.search.limits else rule.search,
        found=found_at(threshold, review_from),
        basis=model.basis | {"version": model.prepared.version if is_own else ""},
        earlier=None,
    )


def estimator_of(model: Model, fitted: Any, response_method: str, pos_label: Any) -> Any:
    record = model.track.record
    if len(model.ruled) > 1:
        raise ValueError(
            f"A scikit-learn classifier has one threshold, not one per {model.data.kind.name}. "
            "Use rule."
        )
    if model.decision.review_from is not None:
        raise ValueError(
            "A scikit-learn classifier cannot leave cases to review. Use predict or rule."
        )
    if model.is_overview:
        raise ValueError(
            "This threshold sets unsure cases aside, which a scikit-learn classifier cannot "
            "do. Use predict, or select a class and ship that class's threshold."
        )
    if record.table.direction == "lower":
        raise ValueError(
            'FixedThresholdClassifier cannot express direction="lower". Use predict, or '
            "make the widget from the scores of the positive class."
        )
    method = method_behind_scores(fitted, record.scoring, response_method)
    if method == "predict_proba" and not record.table.within_unit_range:
        raise ValueError(
            "These scores do not lie between 0 and 1, so a threshold on them does not fit "
            "predict_proba. Make the widget from the model's own output."
        )
    classes, columns = record.classes, record.scoring.columns
    return fixed_threshold_classifier(fitted, model.threshold, classes, columns, method, pos_label)
