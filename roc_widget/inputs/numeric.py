"""Read scores, weights and amounts as floats, without losing their order or precision."""

import numbers
import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Array
from .checks import listed, plural
from .columns import Column

LARGEST_EXACT_INTEGER = 2**53
#: Under this share of the total, a weight keeps no more than three digits in a running sum.
NEGLIGIBLE = 1e-13
_AT_A_LIMIT = re.compile(
    r"[<>≤≥]|\d\s*\+\s*$|^\s*(n\.?d\.?|b[dlq]l|blq|[bl]?lo[dq]|uloq|tntc)\s*$"
    r"|undete|(not|non).?detect|^\s*(below|above|less than|greater than) ",
    re.IGNORECASE,
)


def read_numbers(column: Column) -> tuple[Array, Array | None]:
    """Return the values as floats, and a mask of the rows that lack one (None if none do)."""
    values = _as_floats(column)
    if np.isfinite(values).all():
        return values, None
    if infinite := int(np.isinf(values).sum()):
        raise infinite_error(column.title, infinite)
    gaps = np.isnan(values)
    return values, np.asarray(gaps.any(axis=1)) if gaps.ndim == 2 else gaps


def read_scores(column: Column) -> tuple[Array, Array | None]:
    """As ``read_numbers``, but a named level counts by its place among the levels."""
    levels = named_levels(column)
    return read_numbers(column if levels is None else as_places(column, levels))


def named_levels(column: Column) -> tuple[Any, ...] | None:
    """An ordered column's levels, unless they are numbers, which speak for themselves."""
    if column.levels is None:
        return None
    values = pd.to_numeric(pd.Series(column.levels, dtype=object), errors="coerce")
    if values.isna().any():
        return column.levels
    if not values.is_monotonic_increasing:
        raise ValueError(
            f"{column.title} is ordered as {listed(column.levels)}, which is not the order of "
            "those numbers. For their values, convert it to float; for that order, pass its codes."
        )
    return None


def as_places(column: Column, levels: tuple[Any, ...]) -> Column:
    places = pd.Index(levels, dtype=object).get_indexer(pd.Index(column.values, dtype=object))
    if len(unknown := column.values[(places < 0) & ~pd.isna(column.values)]):
        raise ValueError(
            f"{column.title} holds {unknown.tolist()[0]!r}, which is none of the levels "
            f"{listed(levels, 30)}. Give each level by its name."
        )
    return replace(column, values=np.where(places < 0, np.nan, places), levels=None)


def _read_amounts(column: Column) -> tuple[Array, Array | None]:
    weights, gaps = read_numbers(column)
    if negative := int(np.count_nonzero(weights < 0)):
        raise negative_weight_error(column.title, negative, float(np.nanmin(weights)))
    # Running sums of float32 stop growing at 2**24.
    return weights.astype(np.float64), gaps


def read_weights(column: Column) -> tuple[Array, Array | None]:
    weights, gaps = _read_amounts(column)
    known = weights if gaps is None else weights[~gaps]
    if len(known) and (largest := float(known.max())):
        check_weight_size(column.title, largest)
        if known.min() < (least := NEGLIGIBLE * float(known.sum())):
            lost = int(np.count_nonzero((known > 0) & (known < least)))
            check_none_lost(column.title, lost, len(known), least, largest)
    return weights, gaps


def check_weight_size(title: str, largest: float) -> None:
    """Intervals and metrics such as the MCC multiply sums of weights together."""
    if not 1e-30 <= largest <= 1e30:
        raise ValueError(
            f"The largest value of {title} is {largest:.3g}, and it must lie from 1e-30 to 1e30. "
            "Divide the weights by their largest, which changes no rate and no interval."
        )


def check_none_lost(title: str, lost: int, rows: int, least: float, largest: float) -> None:
    """Among millions of weights a few are always tiny, and those few harm no cell."""
    if lost > rows / 1000:
        raise ValueError(
            f"{title} runs up to {largest:.3g}, beside which {plural(lost, 'weight')} under "
            f"{least:.3g} would be lost in rounding. Correct the largest weights, or set the "
            "negligible ones to zero."
        )


def read_counts(column: Column) -> tuple[Array, Array | None]:
    """Return how many identical cases each row stands for; a gap stands for one."""
    counts, gaps = _read_amounts(column)
    counts = np.nan_to_num(counts, nan=1)
    if fractions := int(np.count_nonzero(counts % 1)):
        raise fractional_count_error(column.title, fractions)
    check_total_count(column.title, float(counts.sum()))
    return counts.astype(np.int64), gaps


def fractional_count_error(title: str, count: int) -> ValueError:
    return ValueError(
        f"{title} has {plural(count, 'fraction')}, but a row stands for a whole number of "
        "cases. If these are sampling weights, pass them as sample_weight=."
    )


def check_total_count(title: str, total: float) -> None:
    if total >= LARGEST_EXACT_INTEGER:
        raise ValueError(
            f"{title} adds up to {total:.3g} cases, and at most 2**53 can be counted exactly. "
            "Check that it is the column of counts."
        )


def infinite_error(title: str, count: int) -> ValueError:
    return ValueError(
        f"{title} has {plural(count, 'infinite value')}. Replace them with finite numbers beyond "
        "the others, for example with np.clip."
    )


def negative_weight_error(title: str, count: int, lowest: float) -> ValueError:
    return ValueError(
        f"{title} has {plural(count, 'negative value')}, down to {lowest:g}. Each must be "
        "zero or more: correct those rows or leave them out."
    )


def check_exact_integers(title: str, lowest: int, highest: int) -> None:
    if max(-lowest, highest) > LARGEST_EXACT_INTEGER:
        raise ValueError(
            f"{title} has integers beyond 2**53, too large for a threshold to tell apart "
            "exactly. Subtract the smallest from all of them, or pass their ranks."
        )


def _as_floats(column: Column) -> Array:
    values = column.values
    kind = values.dtype.kind
    if kind == "f" and values.dtype.itemsize <= 8:
        return values.astype(values.dtype.newbyteorder("="), copy=False)
    if kind == "f" and not np.array_equal(values.astype(np.float64), values, equal_nan=True):
        raise ValueError(
            f"{column.title} has more precision than a threshold can hold exactly. "
            "Round it with .astype(float)."
        )
    if kind in "iu":
        check_exact_integers(column.title, int(values.min()), int(values.max()))
    if kind in "fiub":
        return values.astype(np.float64)
    if kind in "OUST":
        return _parse_objects(column)
    raise TypeError(f"{column.title} holds {values.dtype} values. Convert them to numbers first.")


def _parse_objects(column: Column) -> Array:
    cells = column.values.ravel().astype(object)
    if record := next((cell for cell in cells[:1000] if isinstance(cell, Mapping)), None):
        raise TypeError(
            f"{column.title} holds records such as {record!r}. {_record_remedy(record)}"
        )
    codes, distinct = pd.factorize(cells)
    # These come first: the remedy for any other text would drop them.
    for text in distinct:
        if isinstance(text, str) and _AT_A_LIMIT.search(text):
            raise ValueError(
                f"{column.title} holds {text!r}, a result beyond the test's detection limit. Do "
                "not drop such rows, since they are the most extreme. Replace each with one "
                'number beyond that limit, as in .replace({"<0.5": 0.25, ">100": 200}).'
            )
    parsed = np.array([*(_parse(column, value) for value in distinct), np.nan])
    return parsed[codes].reshape(column.values.shape)


def _parse(column: Column, value: Any) -> float:
    if isinstance(value, numbers.Integral):
        check_exact_integers(column.title, int(value), int(value))
    if isinstance(value, numbers.Real | Decimal | np.bool_):
        return float(value)
    if not isinstance(value, str):
        raise TypeError(f"{column.title} holds {value!r}, which is not a number. Pass numbers.")
    try:
        return float(value.replace("\N{MINUS SIGN}", "-").strip() or "nan")
    except ValueError:
        raise ValueError(
            f"{column.title} holds text such as {value!r}, not numbers. {_text_remedy(value)}"
        ) from None


SPARK_VECTOR_REMEDY = (
    "Take the positive class's probability out of the Spark ML vector first, as in "
    'pyspark.ml.functions.vector_to_array("probability")[1].'
)


def _record_remedy(record: Mapping[Any, Any]) -> str:
    if {"type", "indices", "values"} <= record.keys():
        return SPARK_VECTOR_REMEDY
    if {"label", "score"} <= record.keys():
        return (
            "Each score is the confidence in the label beside it, so pass that of the positive "
            'class. With two classes: [r["score"] if r["label"] == positive else 1 - r["score"] '
            "for r in records]. Where a case has a record for every class, pick that class's."
        )
    return "Pass the one number of each that scores the positive class."


def _text_remedy(text: str) -> str:
    if re.fullmatch(r"\s*[-+]?[\d.\s]*,[\d,.]+(e[-+]?\d+)?\s*", text, re.IGNORECASE):
        return 'Read the file with decimal="," or thousands=",", whichever the comma means.'
    if text.strip().endswith("%"):
        return 'Convert it with .str.strip(" %").astype(float) / 100.'
    return (
        "If it marks a result beyond a limit, replace it with a number beyond that limit. "
        'If it marks a missing value, convert with pd.to_numeric(..., errors="coerce") and pass '
        'missing="drop". If it is a grade, pass pd.Categorical(grades, lowest_to_highest, '
        "ordered=True)."
    )
