"""Read what splits the rows: a column, or several columns crossed."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .columns import Column, check_paired, column_names, read_column
from .labels import Labels, check_spelling, in_order, read_labels


@dataclass(frozen=True)
class Grouping:
    #: For each row, the place of its group among ``keys``, or NaN.
    column: Column
    keys: list[Any]
    #: For periods, how many periods after the first each one comes.
    places: list[int] | None = None
    #: The names of columns that were crossed.
    crossed: tuple[str | None, ...] = ()


def read_groups(argument: str, source: Any, data: Any, order: Any = ()) -> Grouping:
    """Several columns are crossed, and each group is then named by a tuple.

    Columns that have the names in ``order`` are taken in that order.
    """
    is_listed = isinstance(source, list | pd.Series | pd.MultiIndex)
    first = next(iter(source), None) if is_listed else None
    # JSON has no tuples, so a rule's crossed groups may come as lists.
    if isinstance(first, tuple) or (isinstance(first, list) and len(first) == len(order) > 1):
        source = source if isinstance(first, tuple) else list(map(tuple, source))
        index = source.index if isinstance(source, pd.Series) else None
        source = Column(argument, pd.Series(list(source), dtype=object).to_numpy(), index)
    if hasattr(source, "columns"):
        sources = [source[name] for name in column_names(source)]
    elif _is_several(source, data):
        sources = list(source)
    else:
        sources = [source]
    each = [
        _one(read_column(argument, one, data), data[one] if np.isscalar(one) else one)
        for one in sources
    ]
    if len(each) == 1:
        return each[0]
    check_paired(*(one.column for one in each))
    named = {one.column.name: one for one in each}
    if len(named) == len(each) == len(order) and named.keys() == set(order):
        each = [named[name] for name in order]
    places = pd.DataFrame(dict(enumerate(one.column.values for one in each)))
    grouped = places.groupby(list(places), sort=True)
    codes, crossed = grouped.ngroup().to_numpy(dtype=float), grouped.size().index
    keys = [tuple(one.keys[int(at)] for one, at in zip(each, key, strict=True)) for key in crossed]
    return Grouping(
        replace(each[0].column, values=np.where(codes < 0, np.nan, codes), name=None),
        keys,
        crossed=tuple(one.column.name for one in each),
    )


def read_cluster_column(source: Any, data: Any) -> Column:
    """Several columns are crossed, as where clusters are numbered within strata."""
    if _is_several(source, data) or len(getattr(source, "columns", ())) > 1:
        return read_groups("cluster", source, data).column
    return read_column("cluster", source, data)


def _is_several(source: Any, data: Any) -> bool:
    """Whether a list holds columns or their names, and not a value for each row."""
    if not isinstance(source, list) or not source:
        return False
    if data is not None and all(isinstance(one, str) for one in source):
        return len(source) < 10 and source[0] in column_names(data)
    return all(hasattr(one, "shape") and len(one.shape) == 1 for one in source)


def _one(column: Column, source: Any) -> Grouping:
    labels = read_labels(column)
    if len(labels.values) > 1000:
        return _as_places(column, labels, labels.values, np.arange(len(labels.values)))
    check_spelling(column.argument, labels.values)
    dtype: Any = getattr(source, "dtype", None)
    levels = tuple(dtype.categories) if isinstance(dtype, pd.CategoricalDtype) else column.levels
    keys = sorted(labels.values, key=levels.index) if levels else in_order(labels.values)
    return _as_places(column, labels, keys, list(map(keys.index, labels.values)))


def _as_places(column: Column, labels: Labels, keys: list[Any], places: Any) -> Grouping:
    values = np.append(places, np.nan)[labels.codes]
    return Grouping(replace(column, values=values, levels=None), keys)
