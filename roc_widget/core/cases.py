"""The checked rows behind a curve, and the way back to the user's own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from .class_columns import check_complementary, classes_of_columns
from .columns import Array, Column, check_paired, column_names, find_gaps, read_column, wrap_frame
from .labels import (
    Classes,
    Labels,
    check_not_scores,
    check_spelling,
    choose_classes,
    read_clusters,
    read_labels,
)
from .numeric import read_counts, read_numbers, read_weights


@dataclass(frozen=True)
class Origin:
    """The rows as they were passed, before any was dropped."""

    length: int
    index: pd.Index | None
    data: Any

    def read_amounts(self, argument: str, source: Any) -> Array:
        """Read one more numeric column of the same rows."""
        column = read_column(argument, source, self.data)
        check_paired(Column("y_true", np.broadcast_to(0, self.length), self.index), column)
        return read_numbers(column)[0].astype(np.float64)


@dataclass(frozen=True)
class Design:
    """How the rows were sampled. Each field has an entry per row, or is None."""

    weights: Array | None = None
    #: How many identical cases the row stands for.
    counts: Array | None = None
    #: A number that rows share if they are not independent of one another.
    clusters: Array | None = None

    def take(self, rows: Array) -> "Design":
        return Design(*(None if field is None else field[rows] for field in vars(self).values()))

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
    score_name: str | None = None
    #: The class of each column, if the scores came from a probability matrix.
    columns: list[Any] | None = None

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
            arrays = {name: np.asarray(data[name]) for name in column_names(data)}
            fitting = {
                n: a[positions] for n, a in arrays.items() if a.shape == (self.origin.length,)
            }
            return pd.DataFrame(fitting, index=labels)
        classes = self.classes
        sides = ["other" if classes.negative is None else classes.negative, classes.positive]
        columns = {
            "label": [sides[side] for side in self.positive[rows].tolist()],
            "score": self.scores[rows],
        }
        for name, values in (("weight", self.design.weights), ("count", self.design.counts)):
            if values is not None:
                columns[name] = values[rows]
        return pd.DataFrame(columns, index=labels)


@dataclass(frozen=True)
class Sample:
    """Paired columns with the incomplete and weightless rows taken out."""

    truth: Column
    labels: Labels
    scores: list[tuple[Column, Array]]
    design: Design
    groups: Labels | None
    origin: Origin
    positions: Array | None
    dropped: int

    def cases(self, positive: Array, scores: Array, classes: Classes, **more: Any) -> Cases:
        return Cases(
            positive,
            scores,
            self.design,
            classes,
            self.origin,
            self.positions,
            self.dropped,
            **more,
        )

    def binary(self, which: int = 0, *, pos_label: Any, classes: Any = None) -> Cases:
        """Set the positive class against the rest, on one of the score columns."""
        column, scores = self.scores[which]
        check_spelling(self.truth.title, self.labels.values)
        order = None
        if scores.ndim == 2 and len(self.labels.values) > 1:
            order = classes_of_columns(column, self.labels.values, classes)
        sides = choose_classes(
            self.truth.title,
            self.labels.values,
            pos_label,
            name=self.truth.name,
            rest=order is not None and len(order) > 2,
        )
        if order is not None:
            if len(order) == 2 and classes is None:
                check_complementary(column, scores)
            scores = scores[:, order.index(sides.positive)]
        elif classes is not None:
            raise ValueError(
                f"classes names the columns of a probability matrix, but {column.title} is a "
                "single column. Leave classes out, and name the positive class with pos_label."
            )
        # A copy, so that later edits to the user's array cannot set rows and counts at odds.
        own = scores.copy() if np.may_share_memory(scores, column.values) else scores
        positive = self.labels.mask(sides.positive)
        return self.cases(positive, own, sides, score_name=column.name, columns=order)


def read_sample(
    y_true: Any,
    scores: dict[str, Any],
    *,
    sample_weight: Any = None,
    counts: Any = None,
    cluster: Any = None,
    group: tuple[str, Any] | None = None,
    missing: str = "raise",
    data: Any = None,
) -> Sample:
    """Read and check labels beside one or more score columns, named by their argument."""
    truth = read_column("y_true", y_true, data)
    scored = [read_column(name, source, data, matrix=True) for name, source in scores.items()]
    optional = {"sample_weight": sample_weight, "counts": counts, "cluster": cluster}
    given = {name: read_column(name, v, data) for name, v in optional.items() if v is not None}
    grouped = None if group is None else read_column(*group, data)
    columns = [truth, *scored, *given.values(), *filter(None, [grouped])]
    check_paired(*columns)
    origin = _origin(columns, data)

    labels = read_labels(truth)
    check_not_scores(truth.title, labels.values, scored[0].values)
    numbers = [read_numbers(column) for column in scored]
    gaps = [(truth, labels.gaps), *zip(scored, (mask for _, mask in numbers), strict=True)]
    fields = {}
    for argument, column in given.items():
        field, reader = _DESIGN_READERS[argument]
        fields[field], mask = reader(column)
        gaps.append((column, mask))
    design, groups = Design(**fields), None
    if grouped:
        groups = read_labels(grouped)
        gaps.append((grouped, groups.gaps))
    incomplete = find_gaps(gaps, missing)
    dropped = 0
    if incomplete is not None:
        dropped = int((incomplete if design.counts is None else design.counts[incomplete]).sum())

    values = [values for values, _ in numbers]
    positions = _counted_rows(incomplete, design.masses)
    if positions is not None:
        check_classes_survive(truth, labels, labels.codes[positions])
        labels, values = labels.take(positions), [column[positions] for column in values]
        design, groups = design.take(positions), groups and groups.take(positions)
    paired = list(zip(scored, values, strict=True))
    return Sample(truth, labels, paired, design, groups, origin, positions, dropped)


_DESIGN_READERS = {
    "sample_weight": ("weights", read_weights),
    "counts": ("counts", read_counts),
    "cluster": ("clusters", read_clusters),
}


def _origin(columns: list[Column], data: Any) -> Origin:
    length = len(columns[0].values)
    if isinstance(data, pd.DataFrame):
        check_paired(Column("data", np.broadcast_to(0, len(data)), data.index), *columns)
        # Sorting or dropping rows in place later must not shift ours.
        return Origin(length, data.index, data.copy(deep=False))
    frame = wrap_frame(data)
    if isinstance(frame, nw.DataFrame):
        check_paired(Column("data", np.broadcast_to(0, len(frame))), columns[0])
    indexes = (column.index for column in columns if column.index is not None)
    return Origin(length, next(indexes, None), dict(data) if isinstance(data, Mapping) else data)


def _counted_rows(incomplete: Array | None, weights: Array | None) -> Array | None:
    unused = incomplete
    if weights is not None and not weights.all():
        unused = weights == 0 if incomplete is None else incomplete | (weights == 0)
    return None if unused is None else np.flatnonzero(~unused)


def check_classes_survive(truth: Column, labels: Labels, codes: Array) -> None:
    """``codes`` are the labels of the rows that still count."""
    if not len(codes):
        raise ValueError(
            "sample_weight or counts is zero for every complete row. Give some a value above zero."
        )
    if len(labels.values) > 1 and codes.min() == codes.max():
        raise ValueError(
            f"{truth.title} has only one class, {labels.values[codes[0]]!r}, in the "
            "rows with no missing value and a weight above zero. "
            "A curve needs both classes: fill in or reweight the others."
        )
