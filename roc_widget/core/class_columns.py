"""Work out which class each column of a probability matrix belongs to."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from .checks import listed, plural, suggestion
from .columns import Array, Column
from .labels import in_order, plain

_WORDS_FOR_BINARY = (
    ("0", "1"),
    ("false", "true"),
    ("no", "yes"),
    ("neg", "pos"),
    ("negative", "positive"),
)


def classes_of_columns(matrix: Column, labels: Sequence[Any], classes: Any) -> list[Any]:
    """Return a class per column: from ``classes``, else the headers, else sorted order."""
    width = matrix.values.shape[1]
    named = classes_from_headers(matrix, labels)
    if classes is not None:
        given = _checked(matrix, labels, classes)
        if named and any(named.index(label) != given.index(label) for label in labels):
            raise ValueError(
                f"classes gives the order {listed(given)}, but the columns of {matrix.title} are "
                f"named {listed(matrix.headers or [])}. Leave classes out, or pass .to_numpy()."
            )
        return given
    if named:
        return named
    if width != len(labels):
        raise ValueError(
            f"{matrix.title} has {plural(width, 'column')} but the labels have {len(labels):,} "
            f"classes ({listed(in_order(labels))}). Pass classes= with the class of each column, "
            "such as model.classes_."
        )
    return in_order(labels)


def check_complementary(matrix: Column, values: Array) -> None:
    """One of two unlabelled columns is a score only if the other is its complement."""
    totals = values.sum(axis=1, dtype=np.float64)
    if (np.abs(totals - 1) > 0.011).any():
        raise ValueError(
            f"The two columns of {matrix.title} do not add up to 1, so they are not class "
            "probabilities. Pass the one column that scores the positive class; for two logits, "
            "pass their difference; for two models, use CompareWidget.by_model."
        )


def _checked(matrix: Column, labels: Sequence[Any], classes: Any) -> list[Any]:
    if isinstance(classes, str | set) or not np.iterable(classes):
        raise TypeError(f"classes must be a list with the class of each column, not {classes!r}.")
    given = [plain(value) for value in classes]
    if len(given) != matrix.values.shape[1]:
        raise ValueError(
            f"classes has {len(given):,} entries ({listed(given)}) but {matrix.title} has "
            f"{plural(matrix.values.shape[1], 'column')}. Give one class per column."
        )
    for value in given:
        if given.count(value) > 1:
            raise ValueError(f"classes lists {value!r} twice. Give one class per column.")
    for label in labels:
        if label not in given:
            raise ValueError(
                f"The labels hold the class {label!r}, which is not in classes, so it has no "
                f"column. {suggestion(label, given)}"
            )
    return given


def classes_from_headers(matrix: Column, labels: Sequence[Any]) -> list[Any] | None:
    """Match headers such as "cat", "p_cat" or "P(cat)" to the labels."""
    if matrix.headers is None or matrix.headers == _polars_defaults(len(matrix.headers)):
        return None
    headers = [str(plain(header)).strip().casefold() for header in matrix.headers]
    if set(labels) in ({0, 1}, {-1, 1}):
        for words in _WORDS_FOR_BINARY:
            by_text = dict(zip(words, sorted(labels), strict=True))
            if set(names := _strip_common(headers, by_text)) == set(words):
                return [by_text[name] for name in names]
    by_text = {str(label).strip().casefold(): label for label in labels}
    best = _strip_common(headers, by_text)
    unmatched = [label for text, label in by_text.items() if best.count(text) != 1]
    if not unmatched:
        return [by_text.get(name, given) for name, given in zip(best, matrix.headers, strict=True)]
    if len(unmatched) < len(labels) and not _merely_numbered(best):
        raise ValueError(
            f"The columns of {matrix.title} are named for classes ({listed(matrix.headers)}), but "
            f"not one each for {listed(unmatched)}. Rename them, or pass .to_numpy() and classes=."
        )
    return None


def _strip_common(headers: list[str], by_text: dict[str, Any]) -> list[str]:
    """Take off the shared start and end that leave the most headers equal to a label."""
    frames = {("", "")} | {
        (header[: found.start()], header[found.end() :])
        for header in headers
        for text in by_text
        for found in re.finditer(re.escape(text), header)
    }
    readings = [
        [header.removeprefix(before).removesuffix(after) for header in headers]
        for before, after in sorted(frames, key=lambda frame: (len("".join(frame)), frame))
        if all(header.startswith(before) and header.endswith(after) for header in headers)
    ]
    return max(readings, key=lambda names: len(by_text.keys() & names))


def _polars_defaults(width: int) -> list[str]:
    return [f"column_{position}" for position in range(width)]


def _merely_numbered(names: list[str]) -> bool:
    return names == [str(position) for position in range(len(names))]
