"""Read a matrix of labels, of which a row can have several, beside a matrix of their scores."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from os.path import commonprefix
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Array, to_numpy
from .checks import listed
from .class_columns import adds_up_to_one
from .columns import Column, column_names, read_column
from .labels import composed, plain
from .numeric import read_numbers


def read_matrix(argument: str, source: Any, data: Any = None) -> Column:
    """Also takes a dict of columns, and the list that ``MultiOutputClassifier`` gives."""
    if isinstance(source, Mapping):
        columns = [read_column(f"{argument}[{name!r}]", one, data) for name, one in source.items()]
        values = np.column_stack([column.values for column in columns])
        return Column(argument, values, columns[0].index, headers=list(source))
    if isinstance(source, list | tuple) and source and getattr(source[0], "ndim", 0) == 2:
        source = _from_heads(argument, source)
    elif argument == "y_true":
        is_name = data is not None and np.isscalar(source) and source in column_names(data)
        _check_no_lists_of_names(data[source] if is_name else source)
    column = read_column(argument, source, data, matrix=True)
    if column.values.ndim != 2:
        raise ValueError(
            f"{argument} must be a matrix with a row per case and a column per label. "
            f"{_matrix_remedy(column)}"
        )
    return replace(column, headers=list(map(plain, column.headers)) if column.headers else None)


def _matrix_remedy(column: Column) -> str:
    name, first = column.argument, next(iter(column.values[~pd.isna(column.values)]), None)
    if column.stack:
        return (
            f"It has shape {column.stack}. If it is a head for each label, with a row per case and "
            f"a column per class, pass list({name}). Otherwise reduce it to one score per label."
        )
    if isinstance(first, Mapping):
        return f"It holds a record for each case, so pass pd.DataFrame(list({name}))."
    if isinstance(first, str):
        return f"If each text joins a row's labels, pass {name}.str.get_dummies(separator)."
    return f"For one case, pass {name}[None]."


def _from_heads(argument: str, arrays: Sequence[Any]) -> Array:
    """Each label's own ``predict_proba`` has rows that add up to 1, which batches do not."""
    heads = [to_numpy(argument, one) for one in arrays]
    are_alike = len({len(head) for head in heads}) == 1 and all(head.ndim == 2 for head in heads)
    are_heads = are_alike and all(head.shape[1] <= 2 and adds_up_to_one(head) for head in heads)
    if argument == "y_true" or not are_heads:
        raise ValueError(
            f"{argument} is a list of {len(heads):,} matrices. If they are batches of rows, join "
            "them with np.concatenate. If each holds the two logits of one label, one column does "
            "not rank the cases, so pass np.column_stack of each one's difference, "
            "head[:, 1] - head[:, 0]."
        )
    if lone := [place for place, head in enumerate(heads) if head.shape[1] == 1]:
        raise ValueError(
            f"{argument}[{lone[0]}] has one column, since the model saw only one class of that "
            "label. Leave that label out of both the labels and the scores."
        )
    return np.column_stack([head[:, 1] for head in heads])


def _check_no_lists_of_names(source: Any) -> None:
    cells = list(source[:100]) if isinstance(source, list | pd.Series) else []
    if not cells or not all(isinstance(cell, list | tuple | set | np.ndarray) for cell in cells):
        return
    has_names = any(isinstance(one, str) and not one.isdigit() for cell in cells for one in cell)
    if has_names or len(set(map(len, cells))) > 1 or isinstance(cells[0], set):
        raise ValueError(
            "y_true lists each row's labels, but needs a column of 0 or 1 for each label. Convert "
            "it with scikit-learn's MultiLabelBinarizer(classes=names).fit_transform(y_true), "
            "with the names in the order of the scores."
        )


def read_indicators(column: Column) -> Array:
    """A row for each label, with NaN where it is missing."""
    if column.values.dtype.kind == "b":
        return np.ascontiguousarray(column.values.T)
    values = read_numbers(column)[0]
    if (np.abs(values) == 1).all():
        values = values.clip(0)
    if (odd := (values != 0) & (values != 1) & (values == values)).any():
        mark = f"{values[odd][0]:g}"
        has_blanks = np.isnan(values).any()
        blanks = "It has blanks too: if those mean absent, first .fillna(0). " if has_blanks else ""
        raise ValueError(
            f"{column.title} holds {mark}, but needs 0 or 1 for each label. The order is labels "
            f"first, then scores. {blanks}If {mark} means absent, replace it by 0. If it means "
            'unknown, replace it by NaN and pass missing="drop".'
        )
    return np.ascontiguousarray(values.T)


def columns_for(names: list[Any], are_named: bool, scores: Column) -> list[int]:
    """The place of each label's scores: by name where the names agree, and else in order."""
    width, headers = scores.values.shape[1], scores.headers
    if headers and are_named:
        for spelt in (str, _loosely):
            own, theirs = list(map(spelt, names)), list(map(spelt, headers))
            for a, b in product(_readings(own), _readings(theirs)):
                if len(set(a)) == len(a) and all(b.count(name) == 1 for name in a):
                    return list(map(b.index, a))
        if found := {*own, *_bare(own)} & {*theirs, *_bare(theirs)}:
            pairs = zip(names, own, _bare(own), strict=True)
            lacking = [name for name, *spellings in pairs if found.isdisjoint(spellings)]
            raise ValueError(
                f"{scores.title} needs one column for each label, but has {listed(headers)} for "
                f"{listed(lacking or names)}. Rename them, or pass an array in the labels' order."
            )
    if width != len(names):
        raise ValueError(f"{scores.title} has {width} columns, but there are {len(names)} labels.")
    return list(range(width))


def _loosely(name: Any) -> str:
    """Case, spaces and punctuation make no other name."""
    return re.sub(r"[\W_]+", "_", composed(str(name)).casefold()).strip("_")


def _common_start(names: list[str]) -> str:
    return commonprefix(names)  # noqa: RUF071 (letter by letter is what is wanted)


def _readings(names: list[str]) -> list[list[str]]:
    """As they are, bare, and bare of a start that has no separator, as in "probCat"."""
    start = len(_common_start(names))
    bare = _bare(names)
    return [names, bare, [name[start:] for name in names], [name.replace("_", "") for name in bare]]


def _bare(names: list[str]) -> list[str]:
    """Without what all have in front or behind, as in "p_cat" or "cat score"."""
    for _ in range(2):
        cut = len(re.sub(r"[^\W_]+$", "", _common_start(names)))
        names = [name[cut:][::-1] for name in names]
    return names


def as_it_came(scores: Array, header: Any, source: Any, data: Any) -> Array:
    """A float32 column was widened to sit beside float64 ones, which would change comparisons."""
    holder = data if isinstance(source, list) else source
    if header is None or holder is None or scores.dtype != np.float64:
        return scores
    own = read_column("y_score", holder[header]).values.dtype
    return scores.astype(own) if own.kind == "f" else scores
