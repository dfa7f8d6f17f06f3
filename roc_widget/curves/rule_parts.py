"""Apply and check a rule that has a part for each group or each label."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..choosing.decisions import is_flagged
from ..inputs.arrays import Array
from ..inputs.checks import listed, plural, suggestion
from ..inputs.columns import Column, check_paired
from ..inputs.grouping import Grouping, read_groups
from ..inputs.multilabel import columns_for, read_matrix
from .curve import Curve
from .families import group_curves, label_curves
from .rule_check import RuleCheck, combined
from .rule_data import checked_on, options_for, scores_like_before

if TYPE_CHECKING:
    from .rule import Rule


def _grouping(rule: "Rule", group: Any, data: Any) -> Grouping:
    known = list(rule.parts)
    if group is None:
        raise ValueError(f"Each of {listed(known)} has its own threshold, so pass group= too.")
    grouping = read_groups("group", group, data, rule.crossed)
    if unknown := [name for name in grouping.keys if name not in known]:
        raise ValueError(
            f"The rule has no threshold for the group {unknown[0]!r}. "
            f"{suggestion(unknown[0], known)}"
        )
    return grouping


def flags_by_group(rule: "Rule", column: Column, scores: Array, group: Any) -> Array:
    """``group`` has each row's, or one name for them all."""
    is_one = (
        group in rule.parts if isinstance(group, tuple) else not pd.api.types.is_list_like(group)
    )
    if is_one and group is not None:
        group = Column("group", pd.Series([group] * len(scores), dtype=object).to_numpy())
    grouping = _grouping(rule, group, None)
    check_paired(column, grouping.column)
    if gaps := int(np.isnan(grouping.column.values).sum()):
        raise ValueError(f"group has {plural(gaps, 'missing value')}. Fill or remove those rows.")
    flagged = np.zeros(len(scores), bool)
    for place, name in enumerate(grouping.keys):
        rows = grouping.column.values == place
        threshold: Any = rule.parts[name].threshold
        flagged[rows] = is_flagged(scores[rows], threshold, rule.direction)
    return flagged


def _in_order(rule: "Rule", argument: str, source: Any, data: Any = None) -> Column:
    """A matrix with the rule's labels as its columns."""
    matrix, names = read_matrix(argument, source, data), list(rule.parts)
    headers, before = (
        list(map(str, matrix.headers or ())),
        [part.scoring.name for part in rule.parts.values()],
    )
    if len(set(before)) == len(before) and set(before) <= set(headers):
        places = list(map(headers.index, before))
    else:
        places = columns_for(names, names != list(range(len(names))), matrix)
    return replace(matrix, values=matrix.values[:, places], headers=matrix.headers and names)


def predict_labels(rule: "Rule", new_scores: Any) -> Any:
    matrix = _in_order(rule, "new_scores", new_scores)
    each = zip(rule.parts.values(), matrix.values.T, strict=True)
    flags = np.column_stack([part.predict(scores) for part, scores in each])
    is_frame = matrix.index is not None or matrix.headers
    return pd.DataFrame(flags, matrix.index, list(rule.parts)) if is_frame else flags


def check_parts(rule: "Rule", y_true: Any, y_score: Any, **options: Any) -> RuleCheck:
    """As in the widget, a prevalence resizes all groups together, so a group's own can drift."""
    curves, population = _curves_of_parts(rule, y_true, y_score, **options), None
    if rule.by == "group":
        tables = [curve.record.table for curve in curves.values()]
        population = sum(one.positives for one in tables), sum(one.negatives for one in tables)
    parts = {name: replace(rule.parts[name], prevalence=rule.prevalence) for name in curves}
    return combined(
        {name: checked_on(parts[name], curves[name], len(curves), population) for name in curves}
    )


def _curves_of_parts(rule: "Rule", y_true: Any, y_score: Any, **options: Any) -> dict[Any, Curve]:
    data, options = options.get("data"), options_for(rule, options)
    if rule.by == "label":
        truth, names = read_matrix("y_true", y_true, data), list(rule.parts)
        places = columns_for(names, names != list(range(len(names))), truth)
        truth = replace(truth, values=truth.values[:, places], headers=names)
        scores = _in_order(rule, "y_score", y_score, data)
        columns = {
            name: part.scoring.like_before(
                replace(scores, values=values, headers=None), part.precision
            )
            for (name, part), values in zip(rule.parts.items(), scores.values.T, strict=True)
        }
        return label_curves(truth, columns, **options)
    grouping = _grouping(rule, options.pop("group", None), data)
    return group_curves(y_true, scores_like_before(rule, y_score, options), grouping, **options)
