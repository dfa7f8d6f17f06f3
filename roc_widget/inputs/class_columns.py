"""Work out which class each column of a probability matrix belongs to."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import Array
from .checks import is_within_unit_range, listed, plural, suggestion
from .columns import Column
from .labels import about_marks, as_numbers, check_none_ignored, in_order, plain

_WORDS_FOR_BINARY = (
    ("0", "1"),
    ("false", "true"),
    ("no", "yes"),
    ("neg", "pos"),
    ("negative", "positive"),
)
#: Under this many rows, three scores may well stand in one order by chance.
_FEWEST_SORTED = 20


def classes_of_columns(
    matrix: Column, labels: Sequence[Any], classes: Any, one_hot: list[Any] | None = None
) -> list[Any]:
    """Return a class per column: from ``classes``, the headers, one-hot labels or sorted order."""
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
    if one_hot and len(one_hot) == width:
        if one_hot != in_order(one_hot) or one_hot != sorted(one_hot, key=_by_value):
            raise ValueError(
                f"The one-hot columns stand in the order {listed(one_hot, 4)}, and the unnamed "
                f"columns of {matrix.title} could follow that or be sorted. Pass classes= with the "
                "class of each."
            )
        return one_hot
    check_none_ignored("y_true", labels, width)
    if width != len(labels):
        raise ValueError(
            f"{matrix.title} has {plural(width, 'column')} but the labels have {len(labels):,} "
            f"classes ({listed(in_order(labels))}). Pass classes= with the class of each column, "
            f"such as model.classes_.{f' {about_marks(width)}' if len(labels) > width else ''}"
        )
    as_text, as_counted = in_order(labels), sorted(in_order(labels), key=_by_value)
    if as_text != as_counted:
        raise ValueError(
            f"The labels are text with numbers in it, so the unnamed columns of {matrix.title} "
            f"could stand in the order {listed(as_text, 4)} (scikit-learn's) or "
            f"{listed(as_counted, 4)}. Pass classes= with the class of each column, such as "
            "model.classes_."
        )
    return as_text


def _by_value(label: Any) -> tuple[Any, ...]:
    """Sorts "9" before "10", and "grade 9" before "grade 10"."""
    if not isinstance(label, str):
        return (0,)
    pieces = re.split(r"((?:^-)?\d+(?:\.\d+)?)", label)
    return 1, *(float(piece) if place % 2 else piece for place, piece in enumerate(pieces))


def kind_of_matrix(matrix: Column, values: Array) -> str | None:
    """Name the kind of scores in which one column ranks its class by itself, if they are one.

    Logits do not: adding a number to a whole row leaves its prediction alone, and moves its rank.
    """
    if matrix.method == "decision_function":
        return "margins"
    low, high = float(values.min()), float(values.max())
    if is_within_unit_range(low, high):
        return "probabilities"
    if low >= 0 and np.allclose(totals := _totals(values), totals[0], rtol=0.022):
        return "shares of a total"
    if high <= 0 and np.allclose(_totals(np.exp(values)), 1, atol=0.011):
        return "log-probabilities"
    is_mirrored = values.shape[1] == 2 and np.array_equal(values[:, 0], -values[:, 1])
    return "margins" if is_mirrored else None


def about_order(scores: Array) -> str:
    """A hint on a matrix whose rows are each sorted, so that a column stands for no one class."""
    if scores.ndim < 2 or scores.shape[1] < 3 or len(scores) < _FEWEST_SORTED:
        return ""
    for rows in (scores[:_FEWEST_SORTED], scores):
        if (rows[:, 1:] > rows[:, :-1]).any():
            return ""
    if not (scores[:, 0] > scores[:, -1]).any():
        return ""
    return (
        "In every row the scores are sorted from high to low. If each row lists its labels in an "
        "order of its own, as a zero-shot pipeline does, first put each label's score in its own "
        'column: pd.DataFrame(dict(zip(r["labels"], r["scores"])) for r in results).'
    )


def _totals(values: Array) -> Array:
    return np.einsum("ij->i", values, dtype=np.float64)


def adds_up_to_one(values: Array) -> bool:
    return bool(np.allclose(_totals(values), 1, atol=0.011))


def check_class_scores(matrix: Column, values: Array, *, are_classes: bool) -> str:
    """Return the kind of a matrix. ``are_classes`` says that its columns surely are classes."""
    kind, is_pair = kind_of_matrix(matrix, values), values.shape[1] == 2
    if is_pair and kind is None and adds_up_to_one(values):
        raise ValueError(
            f"The two columns of {matrix.title} add up to 1 but go beyond 0 and 1, so the second "
            "holds raw margins and not probabilities. Pass that column alone as the score, as in "
            "model.predict_proba(X)[:, 1]. It speaks for the second class."
        )
    may_be_models = is_pair and kind == "probabilities" and not are_classes
    if (is_pair and kind is None) or (may_be_models and not adds_up_to_one(values)):
        raise ValueError(
            f"The two columns of {matrix.title} do not add up to 1, so they are not class "
            "probabilities. Pass the one column that scores the positive class; for two logits, "
            "pass their difference or their softmax; for two models, use CompareWidget.by_model."
        )
    if kind is None:
        raise ValueError(
            f"{matrix.title} runs from {values.min():.4g} to {values.max():.4g}, so it does not "
            "hold probabilities. For logits, pass scipy.special.softmax(logits, axis=1). For "
            "scores that each stand alone, as from a decision_function, use from_estimator or "
            "pass scipy.special.expit(scores)."
        )
    return kind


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
            check_none_ignored("y_true", labels, len(given))
            raise ValueError(
                f"The labels hold the class {label!r}, which is not in classes, so it has no "
                f"column. {suggestion(label, given)} {about_marks(len(given))}"
            )
    return given


def classes_from_headers(matrix: Column, labels: Sequence[Any]) -> list[Any] | None:
    """Match headers such as "cat", "p_cat" or "P(cat)" to the labels."""
    if matrix.headers is None:
        return None
    headers = [str(plain(header)).strip().casefold() for header in matrix.headers]
    numbers = as_numbers(labels)
    if set(numbers) in ({0, 1}, {-1, 1}):
        in_rank = [labels[numbers.index(number)] for number in sorted(numbers)]
        for words in _WORDS_FOR_BINARY:
            by_text = dict(zip(words, in_rank, strict=True))
            if set(names := _strip_common(headers, by_text)) == set(words):
                return [by_text[name] for name in names]
    by_text = {str(label).strip().casefold(): label for label in labels}
    best = _strip_common(headers, by_text)
    unmatched = [label for text, label in by_text.items() if best.count(text) != 1]
    if not unmatched:
        return [by_text.get(name, given) for name, given in zip(best, matrix.headers, strict=True)]
    is_merely_numbered = best == [str(position) for position in range(len(best))]
    if len(unmatched) < len(labels) and not is_merely_numbered:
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
