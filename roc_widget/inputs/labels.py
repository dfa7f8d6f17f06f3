"""Find the classes in a column of labels, and decide which one is positive."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Array
from .checks import listed, nearest, suggestion, unwrapped
from .columns import Column


@dataclass(frozen=True)
class Labels:
    """Distinct values, and each row's position among them (-1 where it is missing)."""

    values: list[Any]
    codes: Array

    @property
    def gaps(self) -> Array | None:
        return self.codes < 0 if self.codes.min() < 0 else None

    def take(self, rows: Array) -> "Labels":
        """Keep some rows, and only the values that they still hold."""
        own = self.codes[rows]
        kept = pd.unique(own)
        kept = kept[kept >= 0]
        renumbered = np.full(len(self.values) + 1, -1)
        renumbered[kept] = np.arange(len(kept))
        codes = renumbered[own]
        return Labels([self.values[code] for code in kept], codes)

    def mask(self, value: Any) -> Array:
        if value not in self.values:
            return np.zeros(len(self.codes), bool)
        return self.codes == self.values.index(value)


@dataclass(frozen=True)
class Classes:
    """The two sides of a curve, in the user's labels. ``negative`` is None for "all the rest"."""

    positive: Any
    negative: Any
    column: str | None = None

    @property
    def words(self) -> tuple[str, str]:
        """What to call the positive and the negative class in a sentence."""
        if self.definition:
            return "positive", "negative"
        return self.positive, "other" if self.negative is None else str(self.negative)

    @property
    def definition(self) -> str:
        """Say which label is positive where the words alone do not."""
        if isinstance(self.positive, str) and _truth_value(self.positive) is None:
            return ""
        return f"{self.column or 'label'} = {self.positive}"


def _truth_value(label: Any) -> bool | None:
    return {"true": True, "false": False}.get(str(label).strip().casefold())


def as_numbers(labels: Sequence[Any]) -> list[Any]:
    """The labels, with "true" and "false" in text read as booleans if they are all there is."""
    read = [_truth_value(label) for label in labels[:3]]
    return read if len(labels) == 2 and set(read) == {True, False} else list(labels)


def plain(value: Any) -> Any:
    """Return a label as a plain Python value; a gap in a column turns 1 into 1.0."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        return pd.Timestamp(value) if isinstance(value, np.datetime64) else pd.Timedelta(value)
    if isinstance(value, np.generic):
        value = value.item()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def read_labels(column: Column) -> Labels:
    values = column.values
    if values.dtype.kind == "b" and values.any() and not values.all():
        return Labels([False, True], values.view(np.int8))
    # Hashing is the slow part for the commonest labels of all.
    if values.dtype.kind in "iu" and len(values) and values.min() == 0 and values.max() == 1:
        return Labels([0, 1], values.astype(np.int8))
    if values.dtype.kind == "f" and len(values) > 1000:
        ones, zeros = values == 1, values == 0
        if ones.any() and zeros.any() and (ones | zeros | np.isnan(values)).all():
            return Labels([0, 1], 2 * ones.view(np.int8) + zeros.view(np.int8) - 1)
    try:
        codes, distinct = column.factorize()
    except TypeError as error:
        raise TypeError(
            f"{column.title} holds values such as {values[0]!r}, but needs one plain value per "
            "row. Take out the field that you mean."
        ) from error
    if values.dtype.kind in "OUT":
        blank = np.array([isinstance(value, str) and not value.strip() for value in distinct], bool)
        if blank.any():
            renumbered = np.append(np.where(blank, -1, np.cumsum(~blank) - 1), -1)
            codes, distinct = renumbered[codes], distinct[~blank]
        if len(distinct) <= 1000:
            codes, distinct = _with_one_spelling(codes, distinct)
    # An ID or score column is about to be refused: do not convert a million values first.
    return Labels([*map(plain, distinct[:1000]), *distinct[1000:].tolist()], codes)


def composed(value: Any) -> Any:
    """Unicode can write "é" as one letter or as two, and both look the same."""
    if isinstance(value, tuple):
        return tuple(map(composed, value))
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


def _with_one_spelling(codes: Array, distinct: Array) -> tuple[Array, Array]:
    merged, kept = pd.factorize(np.fromiter(map(composed, distinct), dtype=object))
    return (codes, distinct) if len(kept) == len(distinct) else (np.append(merged, -1)[codes], kept)


def with_two_classes(labels: Labels, preferred: Sequence[Any], rows: Array | None = None) -> Labels:
    """Merge labels that differ by case or outer spaces, if exactly two classes then remain.

    A class is named by its ``preferred`` spelling if that occurs, and otherwise by its commonest.
    ``rows`` says how many rows each of the labels stands for, if not one.
    """
    values = labels.values
    if not 2 < len(values) <= 1000 or not all(isinstance(value, str) for value in values):
        return labels
    merged, classes = pd.factorize(pd.Series([value.strip().casefold() for value in values]))
    if len(classes) != 2:
        return labels
    times = np.bincount(labels.codes + 1, rows, len(values) + 1)[1:]
    named = [one for one in preferred if isinstance(one, str)]
    best_first = [*named, *(values[place] for place in np.argsort(-times, kind="stable"))]
    names = [
        next(one for one in best_first if one in values and merged[values.index(one)] == side)
        for side in (0, 1)
    ]
    return Labels(names, np.append(merged, -1)[labels.codes])


def read_clusters(column: Column) -> tuple[Array, Array | None]:
    """Return a number for each row's cluster, and a mask of the rows that lack one."""
    labels = read_labels(column)
    if len(labels.values) == 1:
        raise ValueError(
            f"{column.title} is {labels.values[0]!r} in every row, and one cluster says nothing "
            "about others. Pass the column that tells patients, customers or days apart."
        )
    # IDs may differ by case alone, but hardly by spaces or type alone.
    if labels.values and column.values.dtype.kind in "OUT":
        texts = pd.Series(labels.values).astype(str).str.strip()
        twins = texts.index[texts == texts.iloc[texts.duplicated().to_numpy().argmax()]]
        check_spelling(column.title, [labels.values[place] for place in twins])
    return labels.codes.astype(np.intp), labels.gaps


def in_order(values: Sequence[Any]) -> list[Any]:
    """Sort as scikit-learn does, with numbers ahead of text where they are mixed."""
    return sorted(values, key=lambda value: (isinstance(value, str), value))


def differ_by_case(a: Any, b: Any) -> bool:
    return isinstance(a, str) and isinstance(b, str) and a.casefold() == b.casefold()


def check_class_names(title: str, values: Sequence[Any]) -> None:
    """Codes such as "A" and "a" may be the two classes. Words such as "Yes" and "yes" hardly."""
    if not (len(values) == 2 and differ_by_case(*values) and len(values[0]) <= 2):
        check_spelling(title, values)


def check_spelling(title: str, values: Sequence[Any]) -> None:
    seen: dict[str, Any] = {}
    for value in values[:1000]:
        twin = seen.setdefault(" ".join(str(value).split()).casefold(), value)
        if twin is not value:
            raise ValueError(
                f"{title} has both {twin!r} and {value!r}, which differ only by case, spaces or "
                "type. Make them alike, for example with .astype(str).str.strip().str.lower()."
            )


#: Labels that training code commonly uses for "leave this one out".
_IGNORE_MARKS = (-100, -99, -999, -9999, 99, 255, 999, 9999, 65535)


def about_marks(classes: int, mark: str = 'a value such as "?"') -> str:
    """The remedy for a stand-in for no label, which as a class would count as negative."""
    missing = "estimate" if classes == 2 else "drop"
    return f'If {mark} means unknown, replace it by NaN or None and pass missing="{missing}".'


def check_none_ignored(title: str, values: Sequence[Any], classes: int) -> None:
    """Catch one stray label beside those that number the classes."""
    usual = [-1, 1] if classes == 2 and 0 not in values else range(classes)
    strays = [value for value in values if value not in usual]
    if len(values) == classes + 1 and len(strays) > 1:
        strays = [value for value in values if value in _IGNORE_MARKS]
    if len(strays) != 1 or len(values) == 1 or not isinstance(stray := strays[0], int):
        return
    if stray in _IGNORE_MARKS or (len(values) > classes and stray != classes):
        raise ValueError(
            f"{title} holds {stray} beside {listed(in_order([v for v in values if v != stray]))}. "
            f"{about_marks(classes, str(stray))} If it marks what is no case at all, such as "
            f"padding to ignore, leave those rows out of every column: keep = y_true != {stray}. "
            "If it is a class, use MulticlassWidget and name each column of scores with classes=."
        )


def choose_classes(
    truth: Column, values: Sequence[Any], pos_label: Any, *, rest: bool = False
) -> Classes:
    """Pick the positive class. With ``rest``, several others may form the negative class."""
    title, name = truth.title, truth.name
    if not values:
        positive = 1 if pos_label is None else plain(unwrapped(pos_label))
        is_binary = not isinstance(positive, str) and positive in (0, 1)
        return Classes(positive, type(positive)(not positive) if is_binary else None, name)
    if len(values) == 1:
        return _from_one_class(title, values[0], unwrapped(pos_label), name)
    if len(values) > 2 and not (rest and pos_label is not None):
        check_none_ignored(title, values, 2)
        remedy = "pass pos_label=" if rest else "pass y_true == that class as the labels"
        raise ValueError(
            f"{title} has {len(values):,} classes ({listed(values)}), but a curve needs two. "
            f"{about_marks(2)} If all are real classes, {remedy} to set the one that the scores "
            "are about against the rest, or use MulticlassWidget."
        )
    numbers, pos_label = as_numbers(values), unwrapped(pos_label)
    if pos_label is None:
        if set(numbers) not in ({0, 1}, {-1, 1}):
            a, b = in_order(values)
            raise ValueError(
                f"{title} holds {a!r} and {b!r}, and either could be the positive class. "
                f"Pass pos_label={a!r} or pos_label={b!r}."
            )
        pos_label = 1
    if not np.ndim(pos_label) and pos_label in numbers:
        pos_label = values[numbers.index(pos_label)]
    if np.ndim(pos_label) or pos_label not in values:
        raise ValueError(
            f"pos_label={pos_label!r} does not occur in {title}. {suggestion(pos_label, values)}"
        )
    position = values.index(pos_label)
    return Classes(values[position], values[1 - position] if len(values) == 2 else None, name)


def _from_one_class(title: str, value: Any, pos_label: Any, name: str | None) -> Classes:
    """With one class present, nothing shows whether a ``pos_label`` that differs is a slip."""
    number = value if (truth := _truth_value(value)) is None else truth
    is_binary = not isinstance(number, str) and number in (-1, 0, 1)
    if pos_label is None and not is_binary:
        raise ValueError(
            f"{title} has only one class, {value!r}. If that is meant, pass pos_label={value!r}, "
            "or the name of the positive class that is absent. Otherwise check the filter or split."
        )
    other = (not number if isinstance(number, bool) else int(number != 1)) if is_binary else None
    if pos_label in (value, number) or (pos_label is None and number == 1):
        return Classes(value, other, name)
    if pos_label is None:
        return Classes(other, value, name)
    is_other_type = isinstance(pos_label, str) != isinstance(number, str)
    if is_other_type or nearest(pos_label, [value]):
        raise ValueError(
            f"{title} holds only {value!r}, and pos_label={pos_label!r} is written in another way. "
            "Write both alike."
        )
    return Classes(plain(pos_label), value, name)
