"""Apply a rule to new scores."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from ..choosing.decisions import is_flagged
from ..inputs.arrays import Array
from ..inputs.checks import give_hint, listed, plural, suggestion, unwrapped
from ..inputs.columns import Column, check_paired, read_column
from ..inputs.grouping import Grouping, read_groups
from ..inputs.labels import composed, plain
from ..inputs.multilabel import columns_for, read_matrix
from ..inputs.scoring import Scoring, no_finer_than
from .fields import RuleFields


def predict(rule: RuleFields, new_scores: Any, group: Any = None) -> Any:
    if rule.by == "label":
        return _predict_labels(rule, new_scores)
    is_one = np.isscalar(new_scores := unwrapped(new_scores))
    column = read_column("new_scores", [new_scores] if is_one else new_scores, matrix=True)
    scores, classes = _scores(rule, column), rule.classes
    if rule.threshold is None:
        flagged = _flags_by_group(rule, column, scores, group) if len(scores) else scores > 0
    else:
        flagged = is_flagged(scores, rule.threshold, rule.direction)
    predicted, kind = flagged, None if rule.review_from is None else object
    # A detector's answer is whether to keep the prediction, so it can pick rows.
    if classes.negative is not None and not rule._is_of_detector:
        # NumPy would turn dates into integers to set them beside None.
        labels = pd.Series([classes.negative, classes.positive], dtype=kind)
        predicted = labels.to_numpy()[flagged.view(np.int8)]
    if rule.review_from is not None:
        predicted = predicted.astype(object)
        predicted[is_flagged(scores, rule.review_from, rule.direction) & ~flagged] = None
    if column.index is not None:
        return pd.Series(predicted, index=column.index, name=classes.column, dtype=kind)
    return plain(predicted[0]) if is_one else predicted.reshape(column.stack or -1)


def _scores(rule: RuleFields, column: Column) -> Array:
    scores, order = rule.scoring.read_new(column)
    if column.values.ndim == 1:
        given = scores[:, 1] if rule.scoring.is_one_margin else scores
        doubt = rule.scoring.doubt_about(
            "new_scores", given, rule.pos_label, rule.within_unit_range
        )
        if doubt:
            give_hint(doubt)
    if order is not None:
        scores = scores[:, order.index(rule.pos_label)]
    elif scores.ndim == 2:
        raise ValueError(
            f"new_scores has {scores.shape[1]} columns, but the threshold was chosen on a "
            f"single one. Pass the column in which {rule.direction} means {rule.pos_label!r}; "
            "model.classes_ lists those of predict_proba. For one image, pass new_scores[None]."
        )
    return no_finer_than(scores, rule.score_type)


def groups_of(rule: RuleFields, group: Any, data: Any = None) -> Grouping:
    known = list(rule.parts)
    if group is None:
        own = "threshold" if rule.threshold is None else "limits"
        raise ValueError(f"Each of {listed(known)} has its own {own}, so pass group= too.")
    grouping = read_groups("group", group, data, rule.crossed)
    names = {composed(name): name for name in known}
    grouping = replace(grouping, keys=[names.get(composed(key), key) for key in grouping.keys])
    check_known(rule, grouping.keys)
    return grouping


def check_known(rule: RuleFields, groups: list[Any]) -> None:
    known = list(rule.parts)
    if rule.threshold is None and (unknown := [name for name in groups if name not in known]):
        raise ValueError(
            f"The rule has no threshold for the group {unknown[0]!r}. "
            f"{suggestion(unknown[0], known)}"
        )


def _flags_by_group(rule: RuleFields, column: Column, scores: Array, group: Any) -> Array:
    """``group`` has each row's, or one name for them all."""
    is_crossed = isinstance(group, list) and len(group) == len(rule.crossed) > 1
    if is_crossed and all(map(np.isscalar, group)):
        group = tuple(group)
    is_one = group in rule.parts if isinstance(group, tuple) else not is_list_like(group)
    if is_one and group is not None:
        group = Column("group", pd.Series([group] * len(scores), dtype=object).to_numpy())
    grouping = groups_of(rule, group)
    check_paired(column, grouping.column)
    if gaps := int(np.isnan(grouping.column.values).sum()):
        raise ValueError(f"group has {plural(gaps, 'missing value')}. Fill or remove those rows.")
    flagged = np.zeros(len(scores), bool)
    for place, name in enumerate(grouping.keys):
        rows = grouping.column.values == place
        threshold: Any = rule.parts[name].threshold
        flagged[rows] = is_flagged(scores[rows], threshold, rule.direction)
    return flagged


def in_order_of_labels(rule: RuleFields, argument: str, source: Any, data: Any = None) -> Column:
    """A matrix with the rule's labels as its columns."""
    matrix, names = read_matrix(argument, source, data), list(rule.parts)
    headers = list(map(str, matrix.headers or ()))
    before = [part.scoring.name for part in rule.parts.values()]
    if len(set(before)) == len(before) and set(before) <= set(headers):
        place_of = {header: place for place, header in enumerate(headers)}
        places = [place_of[name] for name in before]
    else:
        places = columns_for(names, names != list(range(len(names))), matrix)
    return replace(matrix, values=matrix.values[:, places], headers=matrix.headers and names)


def _predict_labels(rule: RuleFields, new_scores: Any) -> Any:
    is_by_name = isinstance(new_scores, Mapping | pd.Series)
    if is_by_name and not any(is_list_like(one) for _, one in new_scores.items()):
        one_case = _predict_labels(rule, {name: [score] for name, score in new_scores.items()})
        return {name: plain(flag) for name, flag in one_case.iloc[0].items()}
    matrix = in_order_of_labels(rule, "new_scores", new_scores)
    flags = _flags_of_labels(rule, matrix)
    is_frame = matrix.index is not None or matrix.headers
    return pd.DataFrame(flags, matrix.index, list(rule.parts)) if is_frame else flags


def _flags_of_labels(rule: RuleFields, matrix: Column) -> Array:
    """All the labels at once, each in its own precision."""
    parts, first = list(rule.parts.values()), next(iter(rule.parts.values()))
    scores, _ = Scoring().read_new(matrix)
    was_unit = all(part.within_unit_range for part in parts)
    if was_unit and (doubt := Scoring().doubt_about("new_scores", scores, first.pos_label, True)):
        give_hint(doubt)
    thresholds = np.array([part.threshold for part in parts])
    types = np.array([part.score_type for part in parts])
    flags = np.empty(scores.shape, np.int64)
    for score_type in set(types.tolist()):
        own = types == score_type
        rounded = no_finer_than(scores[:, own], score_type)
        cuts = no_finer_than(thresholds[own], rounded.dtype.name)
        flags[:, own] = is_flagged(rounded, cuts, rule.direction)
    return flags
