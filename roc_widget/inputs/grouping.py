"""Read what splits the rows: a column, several columns crossed, or dates cut into periods."""

from dataclasses import dataclass, replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from .columns import Column, check_paired, read_column
from .labels import Labels, check_spelling, in_order, read_labels

#: The lengths of period, by each name that pandas has for them.
_EVERY = {"h": "h", "H": "h", "D": "D", "W": "W"} | {
    length + edge: length for length in "MQY" for edge in ("", "S", "E")
}
_EVERY |= {f"W-{day}": f"W-{day}" for day in ("MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN")}
_OFFSET = r"(?<=\d)(?P<time>:\d\d(?:\.\d+)?)\s*(?:Z|UTC|[+-]\d\d(?::?\d\d)?)$"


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
    if is_listed and isinstance(next(iter(source), None), tuple):
        index = source.index if isinstance(source, pd.Series) else None
        source = Column(argument, pd.Series(list(source), dtype=object).to_numpy(), index)
    if hasattr(source, "columns"):
        sources = [source[name] for name in source.columns]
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


def _is_several(source: Any, data: Any) -> bool:
    """Whether a list holds columns or their names, and not a value for each row."""
    if not isinstance(source, list) or not source:
        return False
    if data is not None and all(isinstance(one, str) for one in source):
        return len(source) < 10 and source[0] in getattr(data, "columns", data)
    return all(hasattr(one, "shape") and len(one.shape) == 1 for one in source)


def _one(column: Column, source: Any) -> Grouping:
    labels = read_labels(column)
    if len(labels.values) > 1000:
        return _as_places(column, labels, labels.values, np.arange(len(labels.values)))
    check_spelling(column.argument, labels.values)
    dtype: Any = getattr(source, "dtype", None)
    is_ordered = isinstance(dtype, pd.CategoricalDtype)
    keys = (
        sorted(labels.values, key=list(dtype.categories).index)
        if is_ordered
        else in_order(labels.values)
    )
    return _as_places(column, labels, keys, list(map(keys.index, labels.values)))


def _as_places(column: Column, labels: Labels, keys: list[Any], places: Any) -> Grouping:
    values = np.append(places, np.nan)[labels.codes]
    return Grouping(replace(column, values=values, levels=None), keys)


def read_periods(source: Any, every: Any, data: Any) -> Grouping:
    """A row belongs to the period that its own clock shows, whatever its time zone."""
    if not isinstance(every, str) or every not in _EVERY:
        raise ValueError(
            f'every is {every!r}, but must be "h", "D", "W", "M", "Q" or "Y". Weeks run from '
            'Monday; for weeks that end on a Saturday, pass "W-SAT".'
        )
    column = read_column("when", source, data)
    given = data[source] if np.isscalar(source) else source
    series = nw.from_native(
        given.to_series() if isinstance(given, pd.Index) else given,
        series_only=True,
        pass_through=True,
    )
    if isinstance(series, nw.Series) and isinstance(series.dtype, nw.Datetime):
        column = replace(column, values=series.dt.replace_time_zone(None).to_numpy())
    periods = _times(column).to_period(_EVERY[every])
    codes, distinct = pd.factorize(periods, sort=True)
    keys, places = (
        [period.start_time for period in distinct],
        [period.ordinal - distinct[0].ordinal for period in distinct],
    )
    return Grouping(replace(column, values=np.where(codes < 0, np.nan, codes)), keys, places)


def _times(column: Column) -> pd.DatetimeIndex:
    if column.values.dtype.kind == "M":
        return pd.DatetimeIndex(column.values)
    labels = read_labels(column)
    texts = pd.Series(labels.values, dtype=object).astype(str).str.strip()
    times = pd.to_datetime(
        texts.str.replace(_OFFSET, r"\g<time>", regex=True), format="ISO8601", errors="coerce"
    )
    # 2013 or 20130105 could be a date, or a count of days or seconds.
    if (unread := times.isna() | ~texts.str.match(r"\d{4}-")).any():
        raise ValueError(
            f"{column.title} holds {labels.values[unread.argmax()]!r}, which is neither a date nor "
            'ISO text such as "2024-03-01". Convert it with pd.to_datetime, giving its '
            "format= or unit=."
        )
    return pd.DatetimeIndex(np.append(times.to_numpy(), np.datetime64("NaT"))[labels.codes])
