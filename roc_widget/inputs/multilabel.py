"""Read a matrix of labels, of which a row can have several, beside a matrix of their scores."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from .arrays import Array
from .checks import common_start, listed
from .columns import Column, read_column
from .labels import plain
from .numeric import read_numbers


def read_matrix(argument: str, source: Any, data: Any = None) -> Column:
    """Also takes a dict of columns, and the list that ``MultiOutputClassifier`` gives."""
    if isinstance(source, Mapping):
        columns = [read_column(f"{argument}[{name!r}]", one, data) for name, one in source.items()]
        values = np.column_stack([column.values for column in columns])
        return Column(argument, values, columns[0].index, headers=list(source))
    if (
        isinstance(source, list)
        and source
        and all(getattr(one, "shape", (0,))[1:] == (2,) for one in source)
    ):
        source = np.column_stack([one[:, 1] for one in source])
    column = read_column(argument, source, data, matrix=True)
    if column.values.ndim != 2:
        raise ValueError(
            f"{argument} must be a matrix with a row per case and a column per label. For one "
            f"case, pass {argument}[None]."
        )
    is_unnamed = column.headers == [f"column_{place}" for place in range(column.values.shape[1])]
    return replace(
        column,
        headers=None if is_unnamed or not column.headers else list(map(plain, column.headers)),
    )


def read_indicators(column: Column) -> Array:
    """A row for each label, with NaN where it is missing."""
    values = column.values if column.values.dtype.kind == "b" else read_numbers(column)[0]
    if (
        values.dtype.kind != "b"
        and (odd := (values != 0) & (values != 1) & (values == values)).any()
    ):
        raise ValueError(
            f"{column.title} holds {values[odd][0]:g}, but needs 0 or 1 for each label. The order "
            "is labels first, then scores. If it marks a label that is unknown, replace it by NaN "
            'and pass missing="drop".'
        )
    return np.ascontiguousarray(values.T)


def columns_for(names: list[Any], are_named: bool, scores: Column) -> list[int]:
    """The place of each label's scores: by name where the names agree, and else in order."""
    width, headers = scores.values.shape[1], scores.headers
    if headers and are_named:
        own, theirs = list(map(str, names)), list(map(str, headers))
        for a, b in (
            (own, theirs),
            (own, _bare(theirs)),
            (_bare(own), theirs),
            (_bare(own), _bare(theirs)),
        ):
            if len(set(a)) == len(a) and all(b.count(name) == 1 for name in a):
                return list(map(b.index, a))
        if found := {*own, *_bare(own)} & {*theirs, *_bare(theirs)}:
            lacking = [
                name for name, bare in zip(own, _bare(own), strict=True) if not {name, bare} & found
            ]
            raise ValueError(
                f"{scores.title} needs one column for each label, but has {listed(headers)} for "
                f"{listed(lacking or own)}. Rename them, or pass an array in the labels' order."
            )
    if width != len(names):
        raise ValueError(f"{scores.title} has {width} columns, but there are {len(names)} labels.")
    return list(range(width))


def _bare(names: list[str]) -> list[str]:
    """Without what all have in front or behind, as in "p_cat" or "cat score"."""
    for _ in range(2):
        shared = common_start(names)
        cut = max(
            (place + 1 for place, letter in enumerate(shared) if not letter.isalnum()), default=0
        )
        names = [name[cut:][::-1] for name in names]
    return names


def as_it_came(scores: Array, header: Any, source: Any, data: Any) -> Array:
    """A float32 column was widened to sit beside float64 ones, which would change comparisons."""
    holder = data if isinstance(source, list) else source
    if header is None or holder is None or scores.dtype != np.float64:
        return scores
    own = read_column("y_score", holder[header]).values.dtype
    return scores.astype(own) if own.kind == "f" else scores
