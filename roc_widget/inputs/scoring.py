"""What kind of scores a curve was made from, and reading new ones of the same kind."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .arrays import Array
from .checks import as_number, give_hint, is_within_unit_range, listed, plural, suggestion
from .class_columns import (
    about_order,
    adds_up_to_one,
    classes_from_headers,
    classes_of_columns,
    kind_of_matrix,
)
from .columns import Column
from .numeric import as_places, named_levels, read_numbers

PREMISE = ", if the model was not trained on these rows"


def about_range(low: float, high: float) -> str:
    """A hint on a single column of scores that runs from ``low`` to ``high``."""
    if not 0.5 <= low < high <= 1:
        return ""
    return (
        "No score is under 0.5. That is fine for similarities. But if each is the confidence in "
        "whichever class was predicted, pass the probability of the positive class instead."
    )


def no_finer_than(scores: Array, score_type: str) -> Array:
    if scores.dtype.kind != "f" or scores.itemsize <= np.dtype(score_type).itemsize:
        return scores
    with np.errstate(over="ignore"):
        return scores.astype(score_type)


@dataclass(frozen=True)
class Scoring:
    name: str = "score"
    #: The names of the scores 0, 1, 2 and so on, if they came as ordered categories.
    levels: tuple[Any, ...] | None = None
    #: The class of each column, if they came from a matrix.
    columns: list[Any] | None = None
    #: What that matrix held, such as "probabilities"; None for a single column.
    kind: str | None = None
    #: The model's method that gave them, where that is known.
    method: str | None = None
    #: "fitted model" or "out of fold", where this package had a model score the rows.
    provenance: str | None = None
    #: What looked like a slip when they were read.
    hint: str = ""

    @property
    def is_one_margin(self) -> bool:
        """Whether the model gives one number, which speaks for the second of two classes."""
        return self.method == "decision_function" and len(self.columns or ()) == 2

    def of(self, positive: Any) -> "Scoring":
        """The same, named for one class's column."""
        if self.method != "decision_function":
            return self
        is_negated = self.is_one_margin and (self.columns or ())[:1] == [positive]
        return replace(self, name=f"−{self.method}" if is_negated else self.method)

    def threshold(self, argument: str, value: Any, *, finite: bool = True) -> float:
        """Read a threshold, which may be a level's name."""
        levels = self.levels or ()
        if isinstance(value, int) and str(value) in levels and levels.index(str(value)) != value:
            raise ValueError(
                f'{argument}={value} could mean the level "{value}" or the place {value} among the '
                f'levels. Pass "{value}" or {float(value)}.'
            )
        if self.levels is None or not isinstance(value, str | type(self.levels[0])):
            return as_number(argument, value, finite=finite)
        if value not in self.levels:
            raise ValueError(f"{argument} cannot be {value!r}. {suggestion(value, self.levels)}")
        return float(self.levels.index(value))

    def level_at(self, threshold: float, direction: str) -> Any:
        """The least suspicious of the named levels that a threshold flags, if there is one."""
        levels = self.levels or ()
        inside = min(max(threshold, -1), len(levels))
        higher, lower = max(math.ceil(inside), 0), min(math.floor(inside), len(levels) - 1)
        place = higher if direction == "higher" else lower
        return levels[place] if 0 <= place < len(levels) else None

    def read_new(self, column: Column) -> tuple[Array, list[Any] | None]:
        """Return new scores, and the class of each column if they are a matrix."""
        scores = self._numbers(column)
        if self.is_one_margin and scores.ndim == 1:
            return np.column_stack([-scores, scores]), self.columns
        if self._is_one_row(column, scores):
            raise ValueError(
                f"{column.title} has {len(scores)} numbers that add up to 1, which could be one "
                f"row of a matrix or a score each for {len(scores)} cases. For one "
                f"case, pass [{column.argument}]. For several, pass all their columns."
            )
        if scores.size:
            self._check_kind(column, scores)
        if hint := about_order(scores):
            give_hint(hint)
        if scores.ndim == 1 or self.columns is None:
            return scores, None
        # New columns stand in the same order as the old ones, unless their names say otherwise.
        named = classes_from_headers(column, self.columns)
        return scores, named or classes_of_columns(column, self.columns, self.columns)

    def _is_one_row(self, column: Column, scores: Array) -> bool:
        if scores.shape != (len(self.columns or ()),) or not scores.size or self.kind == "margins":
            return False
        # Two numbers in a list were more likely typed, so they only get a hint.
        is_of_cases = (len(scores) == 2 and column.is_list) or (
            column.index is not None and column.index.dtype.kind == "i" and column.index[0] > 0
        )
        total = np.exp(scores).sum() if self.kind == "log-probabilities" else scores.sum()
        return not is_of_cases and abs(total - 1) < 0.011

    def like_before(self, column: Column, score_type: str) -> Column:
        """New scores that come with labels, set up to be read as the old ones were."""
        values, levels = no_finer_than(column.values, score_type), self.levels or column.levels
        if self.is_one_margin and values.ndim == 1:
            values = np.column_stack([-values, values])
        return replace(column, values=values, levels=levels, method=self.method)

    def doubt_about(self, argument: str, scores: Array, positive: Any, was_unit: bool) -> str:
        """What may be wrong with a single column of new scores that cannot be told from right."""
        if not scores.size or self.levels:
            return ""
        is_unit = is_within_unit_range(scores.min(), scores.max())
        if was_unit and is_unit and scores.shape == (2,) and abs(scores.sum() - 1) < 1e-6:
            return (
                f"{argument} is read as two cases, though its numbers add up to 1. If it is one "
                f"row of predict_proba, pass only the probability of {positive!r}."
            )
        if is_unit and not was_unit and len(scores) >= 20:
            return (
                f"The values of {argument} look like probabilities, but the threshold was not "
                "chosen on those."
            )
        if self.is_one_margin:
            return ""
        if was_unit and not is_unit:
            return (
                f"The threshold was chosen on scores between 0 and 1, but {argument} goes beyond."
            )
        if self.columns and len(self.columns) == 2 and self.columns[0] == positive:
            return (
                f"{argument} is taken to score {positive!r}, which was the first column and not "
                "the second. To leave no doubt, pass both columns."
            )
        return ""

    def _numbers(self, column: Column) -> Array:
        if not column.values.size:
            return column.values
        if self.levels is not None:
            column = as_places(column, self.levels)
        elif levels := named_levels(column):
            raise ValueError(
                f"{column.title} holds the levels {listed(levels)}, but the threshold was chosen "
                "on numbers. Convert them as you did then."
            )
        scores, gaps = read_numbers(column)
        if gaps is not None:
            raise ValueError(
                f"{column.title} has {plural(int(gaps.sum()), 'missing value')}, first at position "
                f"{gaps.argmax()}. A missing score has no prediction: fill or remove those rows."
            )
        return scores

    def _check_kind(self, column: Column, scores: Array) -> None:
        """A threshold only fits the kind of score that it was chosen on."""
        low, high = scores.min(), scores.max()
        if self.kind is None:
            return
        if scores.ndim == 1:
            fits = {
                "probabilities": is_within_unit_range(low, high),
                "log-probabilities": high <= 0,
            }
            matches = fits.get(self.kind, True)
        elif self.kind == "margins":
            matches = not (low >= 0 and adds_up_to_one(scores))
        else:
            matches = kind_of_matrix(column, scores) == self.kind
        if not matches:
            wanted = f"the output of {self.method}" if self.method else "that same kind"
            raise ValueError(
                f"{column.title} runs from {low:.4g} to {high:.4g}, and does not look like the "
                f"{self.kind} that the threshold was chosen on. Pass {wanted}."
            )
