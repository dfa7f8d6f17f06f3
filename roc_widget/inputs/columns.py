"""Read one argument as a column, and check that columns belong together."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from .arrays import (
    Array,
    Coded,
    coded_text,
    factorize,
    is_lazy,
    ordered_levels,
    to_numpy,
    wrap_frame,
)
from .checks import listed, plural, suggestion


@dataclass(frozen=True)
class Column:
    """One argument's values: a vector, or a matrix with a column per class."""

    argument: str
    values: Array
    index: pd.Index | None = None
    name: str | None = None
    headers: list[Any] | None = None
    #: The categories of an ordered column, lowest first.
    levels: tuple[Any, ...] | None = None
    #: The shape of a stack of images, before it was flattened.
    stack: tuple[int, ...] | None = None
    #: The model's method that gave these scores, where that is known.
    method: str | None = None
    #: "fitted model" or "out of fold", where this package had a model score the rows.
    provenance: str | None = None
    #: The rows that no fold held out. Their values mean nothing.
    unscored: Array | None = None
    #: What looks like a slip in how these values came about.
    hint: str = ""
    coded: Coded | None = None
    #: Whether it came as a plain list, which no model returns.
    is_list: bool = False

    def factorize(self) -> tuple[Array, Array]:
        """Each row's place among the distinct values, or -1, and those values."""
        if self.coded and self.coded.values is self.values:
            return self.coded.codes, self.coded.distinct
        return factorize(self.values)

    @property
    def title(self) -> str:
        return self.argument if self.name is None else f"{self.argument} (column {self.name!r})"


def read_column(argument: str, source: Any, data: Any = None, *, matrix: bool = False) -> Column:
    """Read an array-like, or look its name up in ``data``."""
    if isinstance(source, Column):
        return replace(source, argument=argument)
    if data is not None and np.isscalar(source):
        return replace(_read(argument, _look_up(argument, source, data), matrix), name=str(source))
    if data is not None and matrix and _is_list_of_names(source, data):
        columns = [read_column(argument, name, data) for name in source]
        values = np.column_stack([column.values for column in columns])
        return Column(argument, values, columns[0].index, headers=list(source))
    if isinstance(source, str):
        raise TypeError(
            f"{argument} is the text {source!r}. To use it as a column name, pass data= too."
        )
    return _read(argument, source, matrix)


def column_names(data: Any) -> list[Any]:
    if is_lazy(data):
        raise TypeError(
            "This needs the rows themselves, and data is a lazy frame that may not fit in memory. "
            "Collect it first, or make each curve with Curve.from_frame and pass them to "
            "CompareWidget."
        )
    if isinstance(data, Mapping | pd.DataFrame):
        return list(data.keys())
    if isinstance(data, np.ndarray) and data.dtype.names:
        return list(data.dtype.names)
    frame = wrap_frame(data)
    if not isinstance(frame, nw.DataFrame):
        remedy = " Pass data.to_pandas()." if hasattr(data, "to_pandas") else ""
        raise TypeError(
            f"data must be a data frame or a dict of columns, not {type(data).__name__}.{remedy}"
        )
    return frame.columns


def check_column_name(argument: str, name: Any, names: list[Any]) -> None:
    if names.count(name) > 1:
        raise ValueError(
            f"data has {names.count(name)} columns named {name!r}. Rename all but one."
        )
    if name in names:
        return
    if len(names) == 1 and any(mark in str(names[0]) for mark in ",;\t|"):
        hint = f"Its only column is {names[0]!r}: read the file again with the right sep=."
    elif any(str(other).startswith("Unnamed: ") for other in names[1:]):
        hint = (
            f"It has {listed(names)}. If the file has lines above its header, "
            "read it again with skiprows=."
        )
    else:
        hint = suggestion(name, names)
    if argument.startswith("costs."):
        hint += (
            " A curve keeps its data as it was when the curve was made. For a column added since,"
            " pass the values themselves, one per row, or make the curve again."
        )
    raise ValueError(f"{argument}: data has no column {name!r}. {hint}")


def _is_list_of_names(source: Any, data: Any) -> bool:
    if not isinstance(source, list) or len(source) < 2:
        return False
    return all(isinstance(name, str) for name in source) and source[0] in column_names(data)


def _look_up(argument: str, name: Any, data: Any) -> Any:
    check_column_name(argument, name, column_names(data))
    return data[name]


def _read(argument: str, source: Any, matrix: bool) -> Column:
    if source is None or np.isscalar(source) or isinstance(source, Mapping | Set):
        raise TypeError(
            f"{argument} must be a list, array or Series with one value per row, "
            f"not {type(source).__name__}."
        )
    coded = coded_text(source)
    values = coded.values if coded else to_numpy(argument, source)
    index = source.index if isinstance(source, pd.Series | pd.DataFrame) else None
    headers = getattr(source, "column_names", getattr(source, "columns", None))
    headers = None if headers is None or isinstance(headers, pd.RangeIndex) else list(headers)
    # Polars makes these up for columns that have no name.
    if headers and len(headers) > 1 and headers == [f"column_{n}" for n in range(len(headers))]:
        headers = None
    name, stack = getattr(source, "name", None), None
    if values.ndim > 2:
        values, stack, index = values.ravel(), values.shape, None
    if values.ndim == 2 and values.shape[1] == 1:
        values, name, headers = values[:, 0], headers and headers[0], None
    if values.ndim != 1 and not (matrix and values.ndim == 2):
        raise ValueError(
            f"{argument} has shape {values.shape}, but needs one value per row. "
            "Pass a single column."
        )
    name = name if isinstance(name, str) and name else None
    column = Column(argument, values, index, name, headers, ordered_levels(source), stack)
    return replace(column, coded=coded, is_list=isinstance(source, list))


def per_pixel(column: Column, stack: tuple[int, ...] | None) -> Column:
    """A value for each image of a stack holds for all its pixels."""
    if stack is None or column.stack or column.values.shape != stack[:1]:
        return column
    return replace(column, values=np.repeat(column.values, np.prod(stack[1:])), index=None)


def _check_stacks(first: Column, other: Column) -> None:
    """Flattening pairs the right pixels only if the shapes agree."""
    shapes = [column.stack or column.values.shape for column in (first, other)]
    a, b = ([length for length in shape if length > 1] for shape in shapes)
    if (first.stack or other.stack) and a != b and min(map(len, shapes)) > 1:
        raise ValueError(
            f"{first.title} has shape {shapes[0]} but {other.title} has {shapes[1]}. Masks and "
            f"their scores need the same shape. {CLASS_AXIS_REMEDY}"
        )


CLASS_AXIS_REMEDY = (
    "If an axis holds the classes, take the positive class's slice of it; or pass the classes' "
    "numbers as y_true.ravel(), and np.moveaxis(scores, axis, -1).reshape(-1, n_classes)."
)


def check_paired(*columns: Column) -> None:
    """Rows pair by position, so refuse anything that makes position ambiguous."""
    first = columns[0]
    for other in columns[1:]:
        _check_stacks(first, other)
        if len(other.values) != len(first.values):
            raise ValueError(
                f"{first.title} has {plural(len(first.values), 'row')} but {other.title} has "
                f"{len(other.values):,}. They must have the same length: take both from the "
                "same rows."
            )
    if not len(first.values):
        raise ValueError(f"{first.title} is empty: it has no rows. Check the filter that made it.")
    indexed = [(column.argument, column.index) for column in columns if column.index is not None]
    for position, (name, index) in enumerate(indexed):
        for other_name, other_index in indexed[:position]:
            if _is_reordered(index, other_index):
                raise ValueError(
                    f"{other_name} and {name} hold the same index labels in different orders. "
                    f"Align them with {name}.loc[{other_name}.index], or pass .to_numpy() to "
                    "pair the rows by position."
                )


def _is_reordered(a: pd.Index, b: pd.Index) -> bool:
    return not a.equals(b) and bool(a.isin(b).all() and b.isin(a).all())
