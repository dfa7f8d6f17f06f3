"""Labels that come one-hot, and things passed as labels that are none."""

import numbers
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .checks import listed
from .columns import CLASS_AXIS_REMEDY, Column
from .labels import plain


def _is_one_hot(values: Any, axis: int) -> bool:
    return bool(np.isin(values, (0, 1)).all() and (values.sum(axis=axis) == 1).all())


def from_one_hot(truth: Column, scores: Column, classes: Any) -> Column:
    """Return a label per row. After one-hot labels, ``headers`` has the class of each column."""
    if truth.stack and truth.stack == scores.stack:
        _check_no_class_axis(truth, scores)
    if truth.values.ndim == 1:
        return truth
    values, width = truth.values, truth.values.shape[1]
    if values.dtype.kind not in "biuf" or not _is_one_hot(values, 1):
        raise ValueError(
            f"{truth.title} has shape {values.shape}, and its rows do not each hold a single 1, "
            "so it is not one-hot. If it is one image, pass it and its scores with .ravel(). If a "
            "row can have several labels, use CompareWidget.by_label."
        )
    if truth.headers:
        names = _without_prefix(truth.headers)
    else:
        fits = np.iterable(classes) and len(classes := list(classes)) == width
        names = list(map(plain, classes)) if fits else list(range(width))
    return replace(truth, values=pd.Series(names).to_numpy()[values.argmax(axis=1)], headers=names)


def _without_prefix(headers: list[Any]) -> list[Any]:
    """``get_dummies`` puts the column's name and an underscore before each class."""
    if not all(isinstance(header, str) for header in headers):
        return list(map(plain, headers))
    names = list(headers)
    while all("_" in name for name in names) and len({n.split("_")[0] for n in names}) == 1:
        names = [name.split("_", 1)[1] for name in names]
    is_numbered = all(name.isascii() and name.isdigit() for name in names)
    return list(map(int, names)) if is_numbered else names


def _check_no_class_axis(truth: Column, scores: Column) -> None:
    shape = truth.stack or ()
    masks, maps = truth.values.reshape(shape), scores.values.reshape(shape)
    if masks.dtype.kind not in "biuf" or maps.dtype.kind != "f":
        return
    for axis in (1, -1):
        # Two small masks can be one-hot by chance, but their scores would not add up to 1 too.
        is_sure = masks.size > 200 or np.allclose(maps.sum(axis=axis), 1, atol=0.02)
        may_be_classes = shape[axis] > 1 and is_sure and _is_one_hot(masks[:1], axis)
        if may_be_classes and _is_one_hot(masks, axis):
            raise ValueError(
                f"{truth.title} has shape {shape} and is one-hot along axis {axis}. "
                f"{CLASS_AXIS_REMEDY}"
            )


def check_are_labels(truth: Column, values: Sequence[Any], scores: Column | None) -> None:
    """Catch scores or soft labels in the place of labels; ``values`` are the distinct ones."""
    first = values[:1000]
    if len(values) <= 2 or not all(isinstance(value, numbers.Real) for value in first):
        return
    fractions = any(value != int(value) for value in first if np.isfinite(float(value)))
    is_single = scores is None or scores.values.ndim == 1
    swapped = scores is None or (is_single and _has_two_values(scores.values))
    if not (fractions or (is_single and len(values) > 20) or (swapped and scores is not None)):
        return
    causes = []
    if swapped:
        causes.append("Are the arguments swapped? The order is labels first, then scores.")
    if scores is None or not swapped:
        top = max(first)
        if min(first) == 0 and top in (1, 255):
            causes.append(
                "If it is a mask with fractional pixels from resizing, or soft labels, make it "
                f"whole again with y_true >= {0.5 if top == 1 else 128}."
            )
        if scores is not None and not truth.stack:
            causes.append(
                "If the two arguments are the scores of two groups, such as genuine and impostor "
                "pairs, join them: y_true = [1] * len(genuine) + [0] * len(impostor), and "
                "y_score = [*genuine, *impostor]. Otherwise, pass labels first, then scores."
            )
    raise ValueError(
        f"{truth.title} has {len(values):,} distinct values ({listed(values[:3])}, ...), which "
        f"look like continuous scores, not class labels. {' '.join(causes)}"
    )


def _has_two_values(scores: Any) -> bool:
    return len(set(map(str, scores[:10_000]))) <= 2
