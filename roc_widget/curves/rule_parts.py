"""Apply and check a rule that has a part for each group or each label."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..choosing.decisions import is_flagged
from ..inputs.arrays import Array
from ..inputs.checks import listed, suggestion
from ..inputs.columns import Column, check_paired, find_gaps, read_column
from ..inputs.grouping import Grouping, read_groups
from ..inputs.multilabel import columns_for, read_matrix
from .curve import Curve
from .families import group_curves, label_curves


def _grouping(rule: Any, group: Any, data: Any) -> Grouping:
    known = list(rule.parts)
    if group is None:
        raise ValueError(f"Each of {listed(known)} has its own threshold, so pass group= too.")
    grouping = read_groups("group", group, data)
    if unknown := [name for name in grouping.keys if name not in known]:
        raise ValueError(
            f"The rule has no threshold for the group {unknown[0]!r}. "
            f"{suggestion(unknown[0], known)}"
        )
    return grouping


def flags_by_group(rule: Any, column: Column, scores: Array, group: Any) -> Array:
    """``group`` has each row's, or one name for them all."""
    if np.isscalar(group) or (isinstance(group, tuple) and group in rule.parts):
        group = Column("group", pd.Series([group] * len(scores), dtype=object).to_numpy())
    grouping = _grouping(rule, group, None)
    check_paired(column, grouping.column)
    find_gaps([(grouping.column, np.isnan(grouping.column.values))], "raise")
    flagged = np.zeros(len(scores), bool)
    for place, name in enumerate(grouping.keys):
        rows = grouping.column.values == place
        flagged[rows] = is_flagged(scores[rows], rule.parts[name].threshold, rule.direction)
    return flagged


def _in_order(rule: Any, argument: str, source: Any, data: Any = None) -> Column:
    """A matrix with the rule's labels as its columns."""
    matrix, names = read_matrix(argument, source, data), list(rule.parts)
    places = columns_for(names, names != list(range(len(names))), matrix)
    return replace(matrix, values=matrix.values[:, places], headers=matrix.headers and names)


def predict_labels(rule: Any, new_scores: Any) -> Any:
    matrix = _in_order(rule, "new_scores", new_scores)
    each = zip(rule.parts.values(), matrix.values.T, strict=True)
    flags = np.column_stack([part.predict(scores) for part, scores in each])
    is_frame = matrix.index is not None or matrix.headers
    return pd.DataFrame(flags, matrix.index, list(rule.parts)) if is_frame else flags


def curves_of_parts(rule: Any, y_true: Any, y_score: Any, **options: Any) -> dict[Any, Curve]:
    data, options = options.get("data"), {"direction": rule.direction} | options
    if rule.by == "label":
        truth = replace(_in_order(rule, "y_true", y_true, data), headers=list(rule.parts))
        scores = _in_order(rule, "y_score", y_score, data)
        return label_curves(truth, rule.scoring.like_before(scores, rule.precision), **options)
    grouping = _grouping(rule, options.pop("group", None), data)
    scores = rule.scoring.like_before(
        read_column("y_score", y_score, data, matrix=True), rule.precision
    )
    return group_curves(y_true, scores, grouping, **{"pos_label": rule.pos_label} | options)
