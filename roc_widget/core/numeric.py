"""Read scores, weights and amounts as floats, without losing their order or precision."""

import numbers
import re
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from .checks import plural
from .columns import Array, Column

LARGEST_EXACT_INTEGER = 2**53


def read_numbers(column: Column) -> tuple[Array, Array | None]:
    """Return the values as floats, and a mask of the rows that lack one (None if none do)."""
    values = _as_floats(column)
    if np.isfinite(values).all():
        return values, None
    if infinite := int(np.isinf(values).sum()):
        raise infinite_error(column.title, infinite)
    gaps = np.isnan(values)
    return values, np.asarray(gaps.any(axis=1)) if gaps.ndim == 2 else gaps


def read_weights(column: Column) -> tuple[Array, Array | None]:
    weights, gaps = read_numbers(column)
    if negative := int((weights < 0).sum()):
        raise negative_weight_error(column.title, negative, float(np.nanmin(weights)))
    # Running sums of float32 stop growing at 2**24.
    return weights.astype(np.float64), gaps


def read_counts(column: Column) -> tuple[Array, Array | None]:
    """Return how many identical cases each row stands for; a gap stands for one."""
    counts, gaps = read_weights(column)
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
    codes, distinct = pd.factorize(column.values.ravel().astype(object))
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


def _text_remedy(text: str) -> str:
    if re.fullmatch(r"\s*[-+]?[\d.\s]*,[\d,.]+(e[-+]?\d+)?\s*", text, re.IGNORECASE):
        return 'Read the file with decimal="," or thousands=",", whichever the comma means.'
    if text.strip().endswith("%"):
        return 'Convert it with .str.strip(" %").astype(float) / 100.'
    return (
        'If it marks a missing value, convert with pd.to_numeric(..., errors="coerce") and pass '
        'missing="drop". If it is a grade, map each grade to a number.'
    )
