"""Read new data as a rule's own was read, and set the rule against it."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..choosing.costs import Costs
from ..choosing.joining import joint_policy
from ..choosing.verdicts import Policy
from ..curves.curve import Curve
from ..curves.families import group_curves, joined, label_curves
from ..curves.hints import about_late_labels
from ..curves.record import Record
from ..inputs.arrays import is_lazy
from ..inputs.checks import Hint, give_hint
from ..inputs.columns import read_column
from ..inputs.missing import KEEP_SCORED
from ..inputs.multilabel import columns_for, read_matrix
from .fields import RuleFields
from .predicting import groups_of, in_order_of_labels


def keywords_for(rule: RuleFields) -> list[str]:
    """Those that a check of this rule takes."""
    common = ["sample_weight", "counts", "cluster", "direction", "missing", "data"]
    own = [] if rule.by == "label" else ["pos_label", "classes", "unit", "n_units", "group"]
    return [*common, *own, "costs", "prevalence"]


def options_for(rule: RuleFields, given: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords with which to read new data."""
    if rule._is_of_detector:
        given = {"missing": "missed", **given}
        if given["missing"] != "missed":
            raise ValueError('The rule is for a detector, so its rows need missing="missed".')
    needed = [name for name in rule.read_with if name != "missed"]
    passed = {*given, "unit"} if "cluster" in given else given
    if forgotten := [f"{name}=" for name in needed if name not in passed]:
        raise ValueError(
            f"The rule was chosen on data with {' and '.join(forgotten)}. Pass that for the new "
            f"rows too, or {forgotten[0]}None if they need none."
        )
    positive = {} if rule.by == "label" else {"pos_label": rule.pos_label}
    options = {**positive, "direction": rule.direction, **given}
    is_plain = all(given.get(name) is None for name in ("sample_weight", "counts", "cluster"))
    if given.get("missing") == "drop" and is_plain and positive and not is_lazy(given.get("data")):
        # The rule has flagged the rows with no label too.
        options["missing"] = KEEP_SCORED
    return options


def scores_like_before(rule: RuleFields, y_score: Any, options: dict[str, Any]) -> Any:
    """Read new scores as ``predict`` does, and name a matrix's classes in ``options``."""
    if y_score is None:
        raise TypeError(
            "Pass the labels and the scores, as in "
            f"({rule.classes.column or 'label'!r}, {rule.scoring.name!r}, data=frame)."
        )
    if is_lazy(data := options.get("data")):
        return y_score
    column = read_column("y_score", y_score, data, matrix=True)
    if (column := rule.scoring.like_before(column, rule.score_type)).values.ndim == 2:
        options.setdefault("classes", None if column.headers else rule.scoring.columns)
    return column


def curve_of(rule: RuleFields, y_true: Any, y_score: Any, **options: Any) -> Curve:
    """Make a curve from new data, reading its scores as ``predict`` does."""
    options = options_for(rule, options)
    curve = Curve(y_true, scores_like_before(rule, y_score, options), **options)
    curve = Curve._from_record(with_names_of(rule, curve._record))
    check_fits(rule, curve._record)
    return curve


def with_names_of(rule: RuleFields, record: Record) -> Record:
    """Rows with no labels, or only positive ones, do not show what the other class is called."""
    has_negatives = record.table.negatives and record.table.is_estimated
    if record.table.labelling and not has_negatives and record.classes.positive == rule.pos_label:
        return replace(record, classes=rule.classes)
    return record


def check_split(rule: RuleFields, by: str | None) -> None:
    if rule.threshold is None and rule.by != by:
        raise ValueError(
            f"This rule has a threshold for each {rule.by}. Pass it to CompareWidget.by_{rule.by}, "
            f"or pass one {rule.by}'s rows with rule=rule.parts[{next(iter(rule.parts))!r}]."
        )


def check_fits(rule: RuleFields, record: Record) -> None:
    """Refuse a curve on which the rule would mean something else."""
    if (levels := record.scoring.levels) != rule.scoring.levels:
        raise ValueError(
            f"The rule's scores have the levels {rule.scoring.levels}, but this curve's have "
            f"{levels}. Pass the labels and scores themselves, in place of a curve."
        )
    positive, direction = record.classes.positive, record.table.direction
    is_all_negative = not (record.table.positives or record.table.has_unknown)
    if is_all_negative and len({rule.classes.negative, record.classes.negative} - {None}) > 1:
        raise ValueError(
            f"Every label is {record.classes.negative!r}, but the rule knows "
            f"{rule.pos_label!r} and {rule.classes.negative!r}. Write the labels as they were then."
        )
    if (positive, direction) != (rule.pos_label, rule.direction):
        raise ValueError(
            f"The rule flags {rule.direction} scores as {rule.pos_label!r}, but here "
            f"{direction} scores mean {positive!r}. Leave pos_label and "
            "direction out."
        )


def records_for(rule: RuleFields, y_true: Any, y_score: Any, **options: Any) -> dict[Any, Record]:
    """The new data of each of the rule's parts, and under None that of all rows."""
    if rule.threshold is None or (rule.by and options.get("group") is not None):
        records = curves_of_parts(rule, y_true, y_score, **options)
        records = records if rule.by == "label" else with_all(records)
    else:
        options.pop("group", None)
        with warnings.catch_warnings():
            # A batch may well hold one class, and the verdicts say what that leaves open.
            warnings.filterwarnings("ignore", "There are no .* cases here", Hint)
            is_ready = isinstance(y_true, Curve)
            curve = y_true if is_ready else curve_of(rule, y_true, y_score, **options)
        records = {None: curve._record}
    doubts = set()
    for name, record in records.items():
        check_fits(rule._part(name), record)
        doubts |= {doubt_about(rule._part(name), record), about_late_labels(record)}
    for doubt in doubts - {""}:
        give_hint(doubt)
    return records


def with_all(groups: dict[Any, Record]) -> dict[Any, Record]:
    return {**groups, None: joined(list(groups.values()))}


def doubt_about(rule: RuleFields, record: Record) -> str:
    """The hint that ``predict`` would give on these scores."""
    scores = record.table.ascending
    if rule.scoring.is_one_margin:
        scores = scores if (rule.scoring.columns or [None])[-1] == rule.pos_label else -scores
    elif record.scoring.columns:
        return ""
    if record.table.missed == record.table.cases:
        return ""
    if len(scores) == 2:
        # These are a curve's distinct scores, and so no row of predict_proba.
        scores = scores[[0, 0, 1]]
    return rule.scoring.doubt_about("y_score", scores, rule.pos_label, rule.within_unit_range)


def policies_for(
    rule: RuleFields, records: Mapping[Any, Record], costs: Costs | None, prevalence: float | None
) -> dict[Any, Policy]:
    """As in the widget, a prevalence resizes all groups together, so a group's own can drift."""
    tables = [record.table for name, record in records.items() if name is not None]
    population = sum(one.positives for one in tables), sum(one.negatives for one in tables)
    policies: dict[Any, Policy] = {}
    for name, record in records.items():
        scenario, part = record.scenario(costs or rule._first.costs, prevalence), rule._part(name)
        if name is not None and rule.by != "label":
            scenario = replace(scenario, population=population)
        if part.threshold is None:
            cases = [one.held_cases for one in records.values()]
            policies[name] = joint_policy(list(policies.values()), scenario, cases)
        else:
            policies[name] = Policy(scenario, *part._ends)
    return policies


def curves_of_parts(
    rule: RuleFields, y_true: Any, y_score: Any, **options: Any
) -> dict[Any, Record]:
    data, options = options.get("data"), options_for(rule, options)
    if rule.by == "label" and y_true is None:
        scores = in_order_of_labels(rule, "y_score", y_score, options.pop("data", None))
        return {
            name: curve_of(part, None, values, **options)._record
            for (name, part), values in zip(rule.parts.items(), scores.values.T, strict=True)
        }
    if rule.by == "label":
        truth, names = read_matrix("y_true", y_true, data), list(rule.parts)
        places = columns_for(names, names != list(range(len(names))), truth)
        truth = replace(truth, values=truth.values[:, places], headers=names)
        scores = in_order_of_labels(rule, "y_score", y_score, data)
        columns = {}
        for (name, part), values in zip(rule.parts.items(), scores.values.T, strict=True):
            column = replace(scores, values=values, headers=None)
            columns[name] = part.scoring.like_before(column, part.score_type)
        records = label_curves(truth, columns, **options)
        return {n: replace(one, scoring=rule.parts[n].scoring) for n, one in records.items()}
    grouping = groups_of(rule, options.pop("group", None), data)
    return group_curves(y_true, scores_like_before(rule, y_score, options), grouping, **options)
