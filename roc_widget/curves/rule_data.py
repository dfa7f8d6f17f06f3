"""Read new data as a rule's own was read, and set the rule against it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..choosing.triage import outcome_at
from ..inputs.arrays import is_lazy
from ..inputs.columns import read_column
from .curve import Curve
from .rule_check import RuleCheck, check_rule

if TYPE_CHECKING:
    from .rule import Rule


def options_for(rule: "Rule", given: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords with which to read new data."""
    if forgotten := [name for name in rule.sampling if name not in given]:
        raise ValueError(
            f"The rule was chosen on data with {forgotten[0]}=. Pass it for the new rows too, "
            f"or {forgotten[0]}=None if they need none."
        )
    positive = {} if rule.by == "label" else {"pos_label": rule.pos_label}
    return {**positive, "direction": rule.direction, **given}


def scores_like_before(rule: "Rule", y_score: Any, options: dict[str, Any]) -> Any:
    """Read new scores as ``predict`` does, and name a matrix's classes in ``options``."""
    if y_score is None:
        raise TypeError(
            "Pass the labels and the scores, as in "
            f"({rule.classes.column or 'label'!r}, {rule.scoring.name!r}, data=frame)."
        )
    if is_lazy(data := options.get("data")):
        return y_score
    column = read_column("y_score", y_score, data, matrix=True)
    if (column := rule.scoring.like_before(column, rule.precision)).values.ndim == 2:
        options.setdefault("classes", None if column.headers else rule.scoring.columns)
    return column


def curve_of(rule: "Rule", y_true: Any, y_score: Any, **options: Any) -> Curve:
    """Make a curve from new data, reading its scores as ``predict`` does."""
    options = options_for(rule, options)
    curve = Curve(y_true, scores_like_before(rule, y_score, options), **options)
    check_fits(rule, curve)
    return curve


def check_fits(rule: "Rule", curve: Curve) -> None:
    """Refuse a curve on which the rule would mean something else."""
    if rule.by:
        raise ValueError(
            f"This rule has a threshold for each {rule.by}. Make a CompareWidget.by_{rule.by}, "
            "and set its thresholds to rule.thresholds."
        )
    if (levels := curve.record.scoring.levels) != rule.scoring.levels:
        raise ValueError(
            f"The rule's scores have the levels {rule.scoring.levels}, but this curve's have "
            f"{levels}. Pass the labels and scores themselves, in place of a curve."
        )
    if (curve.pos_label, curve.direction) != (rule.pos_label, rule.direction):
        raise ValueError(
            f"The rule flags {rule.direction} scores as {rule.pos_label!r}, but here "
            f"{curve.direction} scores mean {curve.pos_label!r}. Leave pos_label and "
            "direction out."
        )


def checked_on(
    rule: "Rule", curve: Curve, among: int, population: tuple[float, float] | None = None
) -> RuleCheck:
    """The curve is one of ``among``, and perhaps part of the ``population`` that is rescaled."""
    check_fits(rule, curve)
    assert rule.threshold is not None
    scenario = replace(curve.record.scenario(rule.costs, rule.prevalence), population=population)
    outcome = outcome_at(scenario, rule.review_from, rule.threshold)
    limits, total = rule.search.limits if rule.search else (), sum(rule.counts.values())
    return check_rule(outcome, rule.figures, total, limits, rule.costs is not None, among)
