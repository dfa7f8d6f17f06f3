"""Apply a threshold to rows: the ones behind a curve, or new ones."""

from typing import Any

import numpy as np
import pandas as pd

from .cases import Cases
from .checks import check_choice, plural
from .class_columns import classes_from_headers, classes_of_columns
from .columns import Array, Column, read_column
from .labels import Classes
from .numeric import read_numbers
from .table import CELLS


def is_flagged(scores: Array, threshold: float, direction: str) -> Array:
    with np.errstate(over="ignore"):
        return scores >= threshold if direction == "higher" else scores <= threshold


def rows_in_cell(
    cases: Cases, cell: str, threshold: float, direction: str, most: int | None
) -> Any:
    """The user's rows in one cell, worst first: those that look most like the other class."""
    check_choice("cell", cell, CELLS)
    positive = cell in ("tp", "fn")
    flagged = is_flagged(cases.scores, threshold, direction)
    members = np.flatnonzero((cases.positive == positive) & (flagged == (cell in ("tp", "fp"))))
    merit = cases.scores[members] * (1 if positive == (direction == "higher") else -1)
    if most is not None and len(members) > most:
        near = merit <= np.partition(merit, most)[most]
        members, merit = members[near], merit[near]
    return cases.original_rows(members[np.argsort(merit, kind="stable")][:most])


def predict(
    new_scores: Any,
    threshold: float,
    direction: str,
    classes: Classes,
    columns: list[Any] | None,
    negated: bool,
) -> Any:
    """Label new scores; True and False where the negative class has no single label."""
    is_one = np.isscalar(new_scores)
    column = read_column("new_scores", [new_scores] if is_one else new_scores, matrix=True)
    scores = read_new_scores(column)
    if scores.ndim == 2 and columns is None:
        raise ValueError(
            f"new_scores has {scores.shape[1]} columns, but the threshold was chosen on a single "
            "one. Pass that same column, such as predict_proba(X)[:, 1]."
        )
    if scores.ndim == 2 and columns is not None:
        scores = scores[:, order_of_new_columns(column, columns).index(classes.positive)]
    elif negated:
        scores = -scores
    predicted = is_flagged(scores, threshold, direction)
    if classes.negative is not None:
        labels = pd.Series([classes.negative, classes.positive]).to_numpy()
        predicted = labels[predicted.view(np.int8)]
    if column.index is not None:
        return pd.Series(predicted, index=column.index, name=classes.column)
    return predicted.tolist()[0] if is_one else predicted


def order_of_new_columns(matrix: Column, before: list[Any]) -> list[Any]:
    """New columns stand in the same order as the old ones, unless their names say otherwise."""
    return classes_from_headers(matrix, before) or classes_of_columns(matrix, before, before)


def read_new_scores(column: Column) -> Array:
    scores, gaps = read_numbers(column) if len(column.values) else (column.values, None)
    if gaps is not None:
        raise ValueError(
            f"{column.title} has {plural(int(gaps.sum()), 'missing value')}, first at position "
            f"{gaps.argmax()}. A missing score has no prediction: fill or remove those rows."
        )
    return scores
