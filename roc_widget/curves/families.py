"""Several curves from one set of rows: by model, by group or by fold."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..inputs.arrays import Array
from ..inputs.checks import check_choice, listed, suggestion, suggests_keywords
from ..inputs.class_columns import kind_of_matrix
from ..inputs.columns import read_column
from ..inputs.estimators import class_scores, find_response_method, frame_or_none, model_classes
from ..inputs.labels import check_spelling, choose_classes, in_order
from ..inputs.sample import read_sample
from ..inputs.scoring import Scoring
from .curve import DIRECTIONS, Curve
from .record import Record

MOST_CURVES = 30


def check_curve_count(argument: str, count: int, remedy: str) -> None:
    if count > MOST_CURVES:
        raise ValueError(
            f"{argument} makes {count:,} curves, but the limit is {MOST_CURVES}. {remedy}"
        )
    if count < 2:
        raise ValueError(
            f"{argument} makes {count} curve, and a comparison needs two or more. "
            "For one, use ROCWidget."
        )


@suggests_keywords
def model_curves(
    y_true: Any,
    scores: Any,
    *,
    pos_label: Any = None,
    sample_weight: Any = None,
    counts: Any = None,
    cluster: Any = None,
    direction: Any = "higher",
    classes: Any = None,
    missing: str = "raise",
    data: Any = None,
) -> dict[Any, Curve]:
    """One curve per score, all on the rows that have every score."""
    named = _named_scores(scores, data)
    check_curve_count("scores", len(named), "Pass fewer models.")
    directions = _directions(list(named), direction)
    sample = read_sample(
        y_true,
        {f"the score {name!r}": score for name, score in named.items()},
        sample_weight=sample_weight,
        counts=counts,
        cluster=cluster,
        classes=classes,
        missing=missing,
        data=data,
    )
    return {
        name: Curve.from_record(
            Record.count(sample.binary(i, pos_label=pos_label, classes=classes), directions[i])
        )
        for i, name in enumerate(named)
    }


def _named_scores(scores: Any, data: Any) -> dict[Any, Any]:
    if isinstance(scores, Mapping):
        return dict(scores)
    if hasattr(scores, "columns"):
        return {name: scores[name] for name in scores.columns}
    if data is not None and isinstance(scores, list | tuple) and all(map(np.isscalar, scores)):
        return {name: name for name in scores}
    raise TypeError(
        'scores must be a dict such as {"forest": a, "linear": b}, a data frame with a column per '
        "model, or a list of column names with data=."
    )


def _directions(names: list[Any], direction: Any) -> Sequence[str]:
    if isinstance(direction, Mapping):
        for name in direction:
            if name not in names:
                raise ValueError(f"direction names no model {name!r}. {suggestion(name, names)}")
        direction = [direction.get(name, "higher") for name in names]
    elif not isinstance(direction, list | tuple):
        direction = [direction] * len(names)
    if len(direction) != len(names):
        raise ValueError(f"direction needs one entry for each of {listed(names)}.")
    for one in direction:
        check_choice("direction", one, DIRECTIONS)
    return direction


@suggests_keywords
def group_curves(
    y_true: Any,
    y_score: Any,
    group: tuple[str, Any],
    *,
    pos_label: Any = None,
    sample_weight: Any = None,
    counts: Any = None,
    cluster: Any = None,
    direction: str = "higher",
    classes: Any = None,
    missing: str = "raise",
    data: Any = None,
) -> dict[Any, Curve]:
    """One curve per value of ``group``, which is an argument's name and its column."""
    check_choice("direction", direction, DIRECTIONS)
    sample = read_sample(
        y_true,
        {"y_score": y_score},
        sample_weight=sample_weight,
        counts=counts,
        cluster=cluster,
        group=group,
        classes=classes,
        missing=missing,
        data=data,
    )
    argument, source = group
    groups = sample.groups
    assert groups is not None
    check_curve_count(
        argument, len(groups.values), "Is it an ID or a measurement? Merge or bin its values."
    )
    check_spelling(argument, groups.values)
    cases = sample.binary(pos_label=pos_label, classes=classes)
    return {
        value: Curve.from_record(
            Record.count(cases.take(np.flatnonzero(groups.mask(value))), direction)
        )
        for value in _group_order(groups.values, data[source] if np.isscalar(source) else source)
    }


def _group_order(values: list[Any], source: Any) -> list[Any]:
    if isinstance(dtype := getattr(source, "dtype", None), pd.CategoricalDtype):
        return sorted(values, key=list(dtype.categories).index)
    return in_order(values)


@suggests_keywords
def cross_validated_curves(
    cv_results: Mapping[str, Any],
    X: Any,
    y: Any,
    *,
    response_method: str = "auto",
    pos_label: Any = None,
    sample_weight: Any = None,
    counts: Any = None,
    cluster: Any = None,
    missing: str = "raise",
) -> dict[Any, Curve]:
    """One curve per fold: its own estimator on its own test rows."""
    from sklearn.utils import indexable

    if not isinstance(cv_results, Mapping) or not {"estimator", "indices"} <= cv_results.keys():
        raise ValueError(
            "cv_results lacks the estimators or their test rows. Make it with "
            "cross_validate(..., return_estimator=True, return_indices=True)."
        )
    models = cv_results["estimator"]
    check_curve_count("cv_results", len(models), "Use fewer folds.")
    (X,) = indexable(X)
    length = X.shape[0] if hasattr(X, "shape") else len(X)
    try:
        trains, tests = (
            [np.arange(length)[np.asarray(rows)] for rows in cv_results["indices"][side]]
            for side in ("train", "test")
        )
    except IndexError:
        raise ValueError(
            f"cv_results refers to other rows than the {length:,} of X. "
            "Pass the X and y that cross_validate was given."
        ) from None
    # Labels and weights are checked once, so a fold with one class still knows which is positive.
    sample = read_sample(
        # By position, whatever the indexes say, as cross_validate paired them.
        replace(read_column("y", y, matrix=True), index=None),
        {"X": np.arange(length)},
        sample_weight=sample_weight,
        counts=counts,
        cluster=cluster,
        missing=missing,
        data=frame_or_none(X),
    )
    truth, labels = sample.truth, sample.labels
    sides = choose_classes(truth.title, labels.values, pos_label, name=truth.name, rest=True)
    labelled = sample.cases(labels.mask(sides.positive), sample.scores[0][1], sides, Scoring())
    positions = np.arange(length) if labelled.positions is None else labelled.positions
    curves = {}
    for fold, (model, train, test) in enumerate(zip(models, trains, tests, strict=True), start=1):
        known = model_classes(model)
        if sides.positive not in known:
            raise ValueError(
                f"The model of fold {fold} never saw {sides.positive!r}. Stratify the folds."
            )
        test = np.sort(test[np.isin(test, positions)])
        method = find_response_method(model, response_method)
        column = class_scores(model, _held_out(model, X, train, test), method)
        scoring = Scoring(columns=known, kind=kind_of_matrix(column, column.values), method=method)
        cases = replace(
            labelled.take(np.searchsorted(positions, test)),
            scores=column.values[:, known.index(sides.positive)],
            scoring=scoring.of(sides.positive),
        )
        curves[f"fold {fold}"] = Curve.from_record(Record.count(cases))
    return curves


def _held_out(model: Any, X: Any, train: Array, test: Array) -> Any:
    """A precomputed kernel has a column for each training row."""
    from sklearn.utils import _safe_indexing, get_tags

    rows = _safe_indexing(X, test)
    return _safe_indexing(rows, train, axis=1) if get_tags(model).input_tags.pairwise else rows
