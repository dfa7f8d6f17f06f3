"""Find the classes in a column of labels, and decide which one is positive."""

import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .checks import listed, suggestion
from .columns import Array, Column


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
        codes, kept = pd.factorize(self.codes[rows])
        return Labels([self.values[code] for code in kept], codes)

    def mask(self, value: Any) -> Array:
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
        if not isinstance(self.positive, str):
            return "positive", "negative"
        return self.positive, "other" if self.negative is None else str(self.negative)

    @property
    def definition(self) -> str:
        """Say which label is positive where the words alone do not."""
        if isinstance(self.positive, str):
            return ""
        return f"{self.column or 'label'} = {self.positive}"


def plain(value: Any) -> Any:
    """Return a label as a plain Python value; a gap in a column turns 1 into 1.0."""
    if isinstance(value, np.generic) and value.dtype.kind not in "mM":
        value = value.item()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def read_labels(column: Column) -> Labels:
    values = column.values
    if values.dtype.kind == "b" and values.any() and not values.all():
        return Labels([False, True], values.view(np.int8))
    # Hashing is the slow part for the commonest labels of all.
    if values.dtype.kind in "iu" and values.min() == 0 and values.max() == 1:
        return Labels([0, 1], values.astype(np.int8))
    try:
        codes, distinct = pd.factorize(values)
    except TypeError as error:
        raise TypeError(f"{column.title} must hold one plain value per row: {error}.") from error
    if values.dtype.kind in "OUT":
        blank = np.array([isinstance(value, str) and not value.strip() for value in distinct], bool)
        renumbered = np.append(np.where(blank, -1, np.cumsum(~blank) - 1), -1)
        codes, distinct = renumbered[codes], distinct[~blank]
    # An ID or score column is about to be refused: do not convert a million values first.
    return Labels([*map(plain, distinct[:1000]), *distinct[1000:].tolist()], codes)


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
    return labels.codes, labels.gaps


def in_order(values: Sequence[Any]) -> list[Any]:
    """Sort as scikit-learn does, with numbers ahead of text where they are mixed."""
    return sorted(values, key=lambda value: (isinstance(value, str), value))


def check_spelling(title: str, values: Sequence[Any]) -> None:
    seen: dict[str, Any] = {}
    for value in values[:1000]:
        twin = seen.setdefault(" ".join(str(value).split()).casefold(), value)
        if twin is not value:
            raise ValueError(
                f"{title} has both {twin!r} and {value!r}, which differ only by case, spaces or "
                "type. Make them alike, for example with .astype(str).str.strip().str.lower()."
            )


def check_not_scores(title: str, values: Sequence[Any], scores: Array) -> None:
    """Catch scores passed in the place of labels."""
    if len(values) <= 2 or not all(isinstance(value, numbers.Real) for value in values[:1000]):
        return
    continuous = any(value != int(value) for value in values[:1000] if np.isfinite(float(value)))
    if continuous or (scores.ndim == 1 and len(pd.unique(scores[:1000])) == 2):
        raise ValueError(
            f"{title} has {len(values):,} distinct values ({listed(values[:3])}, ...), which look "
            "like continuous scores, not class labels. Are the arguments swapped? The order is "
            "labels first, then scores."
        )


def choose_classes(
    title: str, values: Sequence[Any], pos_label: Any, *, name: str | None, rest: bool = False
) -> Classes:
    """Pick the positive class. With ``rest``, several others may form the negative class."""
    if len(values) == 1:
        raise ValueError(
            f"{title} has only one class, {values[0]!r}. A curve needs both classes: check the "
            "filter or split that made these rows."
        )
    if len(values) > 2 and not (rest and pos_label is not None):
        remedy = "pass pos_label=" if rest else f"pass y_true == {values[0]!r} as the labels"
        raise ValueError(
            f"{title} has {len(values):,} classes ({listed(values)}), but a curve needs two. To "
            f"set one against the rest, {remedy}; for all of them use MulticlassWidget."
        )
    if pos_label is None:
        if set(values) not in ({0, 1}, {-1, 1}):
            a, b = in_order(values)
            raise ValueError(
                f"{title} holds {a!r} and {b!r}, and either could be the positive class. "
                f"Pass pos_label={a!r} or pos_label={b!r}."
            )
        pos_label = 1
    if np.ndim(pos_label) or pos_label not in values:
        raise ValueError(
            f"pos_label={pos_label!r} does not occur in {title}. {suggestion(pos_label, values)}"
        )
    position = values.index(pos_label)
    return Classes(values[position], values[1 - position] if len(values) == 2 else None, name)
