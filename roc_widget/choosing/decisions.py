"""Apply a threshold to rows: the ones behind a curve, or new ones."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from ..inputs.arrays import Array
from ..inputs.cases import Cases
from ..inputs.checks import Hint, check_choice, unwrapped
from ..inputs.columns import read_column
from ..inputs.labels import Classes
from ..inputs.scoring import Scoring
from ..table.table import CELLS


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
    scoring: Scoring,
    was_unit: bool,
) -> Any:
    """Label new scores; True and False where the negative class has no single label.

    ``was_unit`` says whether the scores behind the threshold all lay between 0 and 1.
    """
    is_one = np.isscalar(new_scores := unwrapped(new_scores))
    column = read_column("new_scores", [new_scores] if is_one else new_scores, matrix=True)
    scores, order = scoring.read_new(column)
    if doubt := scoring.doubt_about(column, scores, classes.positive, was_unit):
        warnings.warn(doubt, Hint, stacklevel=3)
    if order is not None:
        scores = scores[:, order.index(classes.positive)]
    elif scores.ndim == 2:
        raise ValueError(
            f"new_scores has {scores.shape[1]} columns, but the threshold was chosen on a single "
            f"one. Pass the column in which {direction} means {classes.positive!r}; "
            "model.classes_ lists those of predict_proba. For one image, pass new_scores[None]."
        )
    predicted = is_flagged(scores, threshold, direction)
    if classes.negative is not None:
        labels = pd.Series([classes.negative, classes.positive]).to_numpy()
        predicted = labels[predicted.view(np.int8)]
    if column.index is not None:
        return pd.Series(predicted, index=column.index, name=classes.column)
    return predicted.tolist()[0] if is_one else predicted.reshape(column.stack or -1)
