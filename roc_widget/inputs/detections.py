"""A detector's rows: predictions that were right or wrong, and positives that have no score."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Array
from .checks import as_count, listed, plural
from .columns import Column
from .labels import plain

MISSED_REMEDY = (
    "If they are positives that a detector never proposed, leave their scores blank and pass "
    'missing="missed".'
)


@dataclass(frozen=True)
class Detector:
    """What a detector's curve knows beside its rows."""

    #: What one image or document is called, and how many there are, if that is known.
    unit: str
    units: int | None
    #: A class that was never proposed has no score of its own, so its table borrows this one.
    any_score: float
    #: For one part of the rows: the units of all parts together, and how many rows those have. That
    #: is None where the parts share their units, so that any of them together have as many.
    whole: tuple[int | None, int | None] = (None, None)


def check_options(missing: str, has_labels: bool, given: Mapping[str, Any]) -> None:
    """``given`` has every other keyword about the rows."""
    passed = [name for name, value in given.items() if value is not None]
    if missing != "missed":
        if stray := [name for name in passed if name in ("unit", "n_units")]:
            raise ValueError(
                f'{stray[0]}= is for a detector, so pass missing="missed" too. For other rows that '
                "belong together, use cluster=."
            )
        return
    if not has_labels:
        raise ValueError('missing="missed" needs y_true, to say which predictions were right.')
    if weighted := [name for name in passed if name in ("sample_weight", "counts")]:
        raise ValueError(
            f'missing="missed" does not work with {weighted[0]}=, since each row must be one '
            "prediction or one miss. Leave it out, or repeat the rows."
        )
    if "unit" in passed and "cluster" in passed:
        raise ValueError("unit= is the rows' cluster too. Pass one of unit= and cluster=.")
    if "n_units" in passed and "unit" not in passed:
        raise ValueError("n_units= needs unit=, the image or document that each row is in.")


def read_detector(
    column: Column, scores: Array, unit: Column | None, units: Array | None, n_units: Any
) -> Detector:
    """``units`` numbers each row's unit."""
    if scores.ndim > 1:
        raise ValueError(
            f'missing="missed" takes one score for each row, but {column.title} has several. For '
            "classes, use CompareWidget.by_group on the class column."
        )
    if np.isnan(any_score := float(np.fmin.reduce(scores))):
        raise ValueError(f"{column.title} is blank in every row, so there is no threshold to pick.")
    if isinstance(n_units, Mapping):
        raise TypeError("n_units is a dict only for by_group and by_period. Pass their total.")
    word = re.sub(r"(?i)[_ ](id|name|path|index)$", "", str((unit and unit.name) or "unit"))
    held = 0 if units is None else int(np.count_nonzero(np.bincount(units)))
    return Detector(word, None if n_units is None else _count(n_units, held), any_score)


def _count(n_units: Any, held: int, whose: str = "") -> int:
    count = as_count(f"n_units{whose}", plain(n_units), 1, 10**15)
    if count < held:
        raise ValueError(
            f"n_units{whose} is {count:,}, but the rows lie in {held:,} units. Count them all, "
            "also those with no row."
        )
    return count


def check_misses(positive: Array, scores: Array) -> None:
    if (is_odd := np.isnan(scores) & ~positive).any():
        raise ValueError(
            f"There is no score in {plural(int(is_odd.sum()), 'negative row')}. With "
            'missing="missed", a row with no score is a positive that was never proposed. Remove '
            "rows that only stand for an empty image, and count those in n_units=."
        )


def for_parts(
    detector: Detector, n_units: Any, units: Sequence[Array], keys: list[Any], *, are_periods: bool
) -> list[Detector]:
    """Classes share the units, while sites and periods divide them.

    ``units`` has the unit of each row, part by part.
    """
    distinct = [pd.unique(one) for one in units]
    held, rows = [len(one) for one in distinct], sum(map(len, units))
    overlap = sum(held) > len(pd.unique(np.concatenate(distinct)))
    if not isinstance(n_units, Mapping):
        if overlap and not are_periods:
            return [replace(detector, whole=(detector.units, None))] * len(keys)
        return [replace(detector, units=None, whole=(detector.units, rows))] * len(keys)
    counts = {pd.Timestamp(key) if are_periods else key: n for key, n in n_units.items()}
    if lacking := [key for key in keys if key not in counts]:
        raise ValueError(f"n_units has no count for {listed(lacking)}.")
    own = [_count(counts[k], least, f"[{k!r}]") for k, least in zip(keys, held, strict=True)]
    # Where they overlap, nothing says how many different units there are in all.
    total = None if overlap and not are_periods else sum(map(int, counts.values()))
    return [replace(detector, units=count, whole=(total, rows)) for count in own]


def of_parts_together(first: Detector, rows: int, is_one_set: bool) -> Detector:
    units, all_rows = first.whole
    return replace(first, units=units if is_one_set and all_rows in (None, rows) else None)
