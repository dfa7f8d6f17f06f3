"""Cut dates and times into periods. A row belongs to the period that its own clock shows."""

import datetime
import numbers
import re
from dataclasses import replace
from importlib import import_module
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from .arrays import wrap_frame
from .columns import Column, column_names, read_column
from .grouping import Grouping
from .labels import read_labels

#: The lengths of period, by each name that pandas has for them.
_EVERY = {"h": "h", "H": "h", "D": "D", "W": "W"} | {
    length + edge: length for length in "MQY" for edge in ("", "S", "E")
}
_EVERY |= {f"W-{day}": f"W-{day}" for day in ("MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN")}
_OFFSET = r"(?<=\d)(?P<time>:\d\d(?:\.\d+)?)\s*(?:Z|UTC|[+-]\d\d(?::?\d\d)?)$"


def read_periods(source: Any, every: Any, data: Any) -> Grouping:
    if not isinstance(every, str) or every not in _EVERY:
        raise ValueError(
            f'every is {every!r}, but must be "h", "D", "W", "M", "Q" or "Y". Weeks run from '
            'Monday; for weeks that end on a Saturday, pass "W-SAT".'
        )
    column = read_column("when", source, data)
    column = _on_own_clocks(column, data[source] if np.isscalar(source) else source)
    codes, distinct = pd.factorize(_periods(column, _EVERY[every]), sort=True)
    keys = [period.start_time for period in distinct]
    places = [period.ordinal - distinct[0].ordinal for period in distinct]
    return Grouping(replace(column, values=np.where(codes < 0, np.nan, codes)), keys, places)


def _on_own_clocks(column: Column, given: Any) -> Column:
    """Each library has its own way to lose the zone, and most of them go to UTC first."""
    if hasattr(given, "columns"):
        given = given[column_names(given)[0]]
    if isinstance(getattr(given, "dtype", None), pd.ArrowDtype):
        given = given.array.__arrow_array__()
    if type(given).__module__.startswith("pyarrow"):
        # Narwhals reads only chunked arrays, and to_pandas can lose the zone on pandas 2.
        given = import_module("pyarrow").chunked_array(getattr(given, "chunks", [given]))
    series = wrap_frame(pd.Series(given) if isinstance(given, pd.DatetimeIndex) else given)
    if isinstance(series, nw.Series) and isinstance(series.dtype, nw.Datetime):
        return replace(column, values=series.dt.replace_time_zone(None).to_numpy())
    if column.values.dtype != object or column.coded:
        return column
    # One instant in two zones is one value to pandas, though the clocks differ.
    local = [
        v.replace(tzinfo=None) if isinstance(v, datetime.datetime) else v for v in column.values
    ]
    return replace(column, values=np.array(local, dtype=object))


def _periods(column: Column, every: str) -> pd.PeriodIndex:
    if column.values.dtype.kind == "M":
        return pd.DatetimeIndex(column.values).to_period(every)
    labels = read_labels(column)
    spans = [_as_span(value) for value in labels.values]
    for span in (one for one in spans if isinstance(one, pd.Period)):
        if span.start_time.to_period(every) != span.end_time.to_period(every):
            raise ValueError(
                f"{column.title} holds {span}, which does not lie within one period of "
                f"every={every!r}. Pass every={span.freqstr.removesuffix('-DEC')!r} or longer."
            )
    starts = [span.start_time if isinstance(span, pd.Period) else span for span in spans]
    texts = pd.Series(starts, dtype=object).astype(str).str.strip()
    local = texts.str.replace(_OFFSET, r"\g<time>", regex=True)
    times = pd.to_datetime(local, format="ISO8601", errors="coerce")
    # 2013 or 20130105 could be a date, or a count of days or seconds.
    if (unread := times.isna() | ~texts.str.match(r"\d{4}-")).any():
        value = labels.values[unread.argmax()]
        raise ValueError(
            f"{column.title} holds {value!r}, which is neither a date nor ISO text such as "
            f'"2024-03-01". Convert it with pd.to_datetime{_remedy(value)}.'
        )
    return pd.DatetimeIndex(times.array.take(labels.codes, allow_fill=True)).to_period(every)


def _as_span(value: Any) -> Any:
    is_month = isinstance(value, str) and re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", value)
    return pd.Period(value, "M") if is_month else value


def _remedy(value: Any) -> str:
    number = float(value) if isinstance(value, numbers.Real) or str(value).isdecimal() else 0
    if 25_000 < number < 60_000:
        return '(when, unit="D", origin="1899-12-30"), if these are a spreadsheet\'s day numbers'
    return ", giving its format= or unit="
