"""The checked rows behind a curve, and the way back to the user's own."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from .arrays import Array, snapshot, to_numpy, wrap_frame
from .class_columns import check_class_scores, classes_of_columns
from .columns import Column, check_paired, column_names, find_gaps, per_pixel, read_column
from .label_shapes import check_are_labels, from_one_hot
from .labels import Classes, Labels, check_spelling, choose_classes, read_clusters, read_labels
from .numeric import named_levels, read_counts, read_numbers, read_scores, read_weights
from .scoring import Scoring


@dataclass(frozen=True)
class Origin:
    """A snapshot of the rows as they were passed, before any was dropped."""

    length: int
    index: pd.Index | None
    data: Any
    #: The shape of a stack of images, whose pixels are the rows.
    stack: tuple[int, ...] | None = None

    def read_amounts(self, argument: str, source: Any) -> Array:
        """Read one more numeric column of the same rows."""
        column = per_pixel(read_column(argument, source, self.data), self.stack)
        rows = Column("y_true", np.broadcast_to(0, self.length), self.index, stack=self.stack)
        check_paired(rows, column)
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
        if levels := self.scoring.levels:
            columns["score"] = pd.Categorical.from_codes(
                columns["score"].astype(int), pd.Index(levels), True
            )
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

    def cases(self, positive: Array, scores: Array, classes: Classes, scoring: Scoring) -> Cases:
        return Cases(
            positive,
            scores,
            self.design,
            classes,
            self.origin,
            self.positions,
            self.dropped,
            scoring,
        )

    def matrix_scoring(self, which: int, classes: Any, *, are_classes: bool) -> Scoring:
        """Say which class each column of a matrix scores, and how."""
        column, scores = self.scores[which]
        order = classes_of_columns(column, self.labels.values, classes, self.truth.headers)
        kind = check_class_scores(column, scores, are_classes=are_classes or classes is not None)
        return Scoring(column.name or "score", columns=order, kind=kind, method=column.method)

    def binary(self, which: int = 0, *, pos_label: Any, classes: Any = None) -> Cases:
        """Set the positive class against the rest, on one of the score columns."""
        (column, scores), truth, labels = self.scores[which], self.truth, self.labels.values
        check_spelling(truth.title, labels)
        if scores.ndim == 2 and len(labels) > 1:
            scoring = self.matrix_scoring(which, classes, are_classes=False)
        elif classes is not None and scores.ndim == 1:
            raise ValueError(
                f"classes names the columns of a probability matrix, but {column.title} is a "
                "single column. Leave classes out, and name the positive class with pos_label."
            )
        else:
            doubtful = bool(scores[:100].min() >= 0.5 and 0.5 <= scores.min() < scores.max() <= 1)
            scoring = Scoring(
                column.name or "score", named_levels(column), never_under_half=doubtful
            )
        rest = len(scoring.columns or ()) > 2
        sides = choose_classes(truth.title, labels, pos_label, name=truth.name, rest=rest)
        if scoring.columns is not None:
            scores = scores[:, scoring.columns.index(sides.positive)]
        # A copy, so that later edits to the user's array cannot set rows and counts at odds.
        own = scores.copy() if np.may_share_memory(scores, column.values) else scores
        return self.cases(self.labels.mask(sides.positive), own, sides, scoring.of(sides.positive))


def _per_row(source: Any, origin: Origin) -> Array | None:
    """An entry of a dict of columns, unless it is something else."""
    try:
        values = to_numpy("data", source)
    except ValueError:
        return None
    values = values.ravel() if values.shape == origin.stack else values
    return values if values.shape == (origin.length,) else None


def read_sample(
    y_true: Any,
    scores: dict[str, Any],
    *,
    sample_weight: Any = None,
    counts: Any = None,
    cluster: Any = None,
    group: tuple[str, Any] | None = None,
    classes: Any = None,
    missing: str = "raise",
    data: Any = None,
) -> Sample:
    """Read and check labels beside one or more score columns, named by their argument."""
    truth = read_column("y_true", y_true, data, matrix=True)
    scored = [read_column(name, source, data, matrix=True) for name, source in scores.items()]
    truth = from_one_hot(truth, scored[0], classes)
    labels = read_labels(truth)
    check_are_labels(truth, labels.values, scored[0])

    def read_more(argument: str, source: Any) -> Column:
        return per_pixel(read_column(argument, source, data), truth.stack)

    optional = {"sample_weight": sample_weight, "counts": counts, "cluster": cluster}
    given = {name: read_more(name, v) for name, v in optional.items() if v is not None}
    grouped = None if group is None else read_more(*group)
    columns = [truth, *scored, *given.values(), *filter(None, [grouped])]
    check_paired(*columns)
    origin = _origin(columns, data)

    numbers = [read_scores(column) for column in scored]
    gaps = [(truth, labels.gaps), *zip(scored, (mask for _, mask in numbers), strict=True)]
    fields = {}
    for argument, column in given.items():
        name, reader = _DESIGN_READERS[argument]
        fields[name], mask = reader(column)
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
        return Origin(length, data.index, snapshot(data))
    frame = wrap_frame(data)
    if isinstance(frame, nw.DataFrame):
        check_paired(Column("data", np.broadcast_to(0, len(frame))), columns[0])
    indexes = (column.index for column in columns if column.index is not None)
    kept = (
        {n: snapshot(c) for n, c in data.items()} if isinstance(data, Mapping) else snapshot(data)
    )
    return Origin(length, next(indexes, None), kept, columns[0].stack)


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
