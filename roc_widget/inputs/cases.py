"""The checked rows behind a curve, and the way back to the user's own."""

from dataclasses import dataclass, field, replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from .arrays import Array, to_numpy, wrap_frame
from .columns import Column, check_paired, column_names, per_pixel, read_column
from .detections import Detector
from .labels import Classes
from .numeric import read_numbers
from .scoring import Scoring


@dataclass(frozen=True)
class Origin:
    """A snapshot of the rows as they were passed, before any was dropped."""

    length: int
    index: pd.Index | None
    data: Any
    #: The shape of a stack of images, whose pixels are the rows.
    stack: tuple[int, ...] | None = None
    #: How many were dropped that belong to no group's curve.
    ungrouped: int = 0
    #: How many have no score, since no fold held them out.
    unscored: int = 0

    def columns(self) -> list[tuple[Any, Any]]:
        """Each of the user's columns with its name, as it came. A dict may hold other things."""
        if isinstance(self.data, pd.DataFrame):
            return list(self.data.items())
        names = [] if self.data is None else column_names(self.data)
        named = [(name, self.data[name]) for name in names]
        return [
            (name, column)
            for name, column in named
            if pd.api.types.is_list_like(column) and len(column) == self.length
        ]

    def read_amounts(self, argument: str, source: Any) -> Array:
        """Read one more numeric column of the same rows."""
        column = per_pixel(read_column(argument, source, self.data), self.stack)
        rows = Column("y_true", np.broadcast_to(0, self.length), self.index, stack=self.stack)
        check_paired(rows, column)
        return read_numbers(column)[0].astype(np.float64, copy=False)


@dataclass(frozen=True)
class Design:
    """How the rows were sampled. Each field has an entry per row, or is None."""

    weights: Array | None = None
    #: How many identical cases the row stands for.
    counts: Array | None = None
    #: A number that rows share if they are not independent of one another.
    clusters: Array | None = None
    #: Whether the row has a label, and whether someone looked at it and could give none.
    labelled: Array | None = None
    skipped: Array | None = None
    #: How many rows a label here would stand for, where that was found among more rows than these.
    stands_for: Array | None = None

    @property
    def drawn(self) -> Array:
        """The rows that were looked at."""
        assert self.labelled is not None
        return self.labelled if self.skipped is None else self.labelled | self.skipped

    def take(self, rows: Array) -> "Design":
        return Design(*(None if one is None else one[rows] for one in vars(self).values()))

    @property
    def masses(self) -> Array | None:
        """What each row adds to its cell of the confusion matrix; None if that is 1."""
        if self.weights is None or self.counts is None:
            return self.counts if self.weights is None else self.weights
        return self.weights * self.counts


@dataclass(frozen=True)
class Cases:
    """Labels, scores and their design, once they have passed every check."""

    positive: Array
    scores: Array
    design: Design
    classes: Classes
    origin: Origin
    #: Where each case stands in the origin; None if all rows are cases.
    positions: Array | None = None
    dropped: int = 0
    scoring: Scoring = field(default_factory=Scoring)
    #: Whether rows with no label were dropped more often at some scores than at others.
    is_lopsided: bool = False
    #: Whether the whole input had only positives beside blanks, which may then mean negative.
    marks_only_positives: bool = False
    #: For a detector's rows, among which a positive's score may be NaN.
    detector: Detector | None = None

    def take(self, rows: Array) -> "Cases":
        return replace(
            self,
            positive=self.positive[rows],
            scores=self.scores[rows],
            design=self.design.take(rows),
            positions=rows if self.positions is None else self.positions[rows],
        )

    def amounts(self, argument: str, source: Any) -> Array:
        """Read a number per row, for these cases only."""
        values = self.origin.read_amounts(argument, source)
        return values if self.positions is None else values[self.positions]

    def original_rows(self, rows: Array) -> Any:
        """Return these cases as rows of the user's frame, or failing that as a small new one."""
        positions = rows if self.positions is None else self.positions[rows]
        data, index = self.origin.data, self.origin.index
        if isinstance(data, pd.DataFrame):
            return data.iloc[positions]
        frame = wrap_frame(data)
        if isinstance(frame, nw.DataFrame):
            return frame[positions].to_native()
        labels = positions if index is None else index[positions]
        if data is not None:
            # By position, as the rows were paired: a data frame would align Series by index.
            arrays = {name: _per_row(data[name], self.origin) for name in column_names(data)}
            fitting = {name: a[positions] for name, a in arrays.items() if a is not None}
            return pd.DataFrame(fitting, index=labels)
        classes = self.classes
        sides = ["other" if classes.negative is None else classes.negative, classes.positive]
        columns: dict[str, Any] = {
            "label": [sides[side] for side in self.positive[rows].tolist()],
            "score": self.scores[rows],
        }
        if self.design.labelled is not None:
            every_label = pd.Series(columns["label"], dtype=object)
            columns["label"] = every_label.where(self.design.labelled[rows]).array
        if levels := self.scoring.levels:
            codes = columns["score"].astype(int)
            columns["score"] = pd.Categorical.from_codes(codes, pd.Index(levels), ordered=True)
        for name, values in (("weight", self.design.weights), ("count", self.design.counts)):
            if values is not None:
                columns[name] = values[rows]
        return pd.DataFrame(columns, index=labels)


def _per_row(source: Any, origin: Origin) -> Array | None:
    """An entry of a dict of columns, unless it is something else."""
    try:
        values = to_numpy("data", source)
    except ValueError:
        return None
    values = values.ravel() if values.shape == origin.stack else values
    return values if values.shape == (origin.length,) else None
