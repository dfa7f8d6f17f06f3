"""Read labels, scores and their design together, and take out the rows that do not count."""

from dataclasses import dataclass, replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from .arrays import Array, snapshot, wrap_frame
from .cases import Cases, Design, Origin
from .checks import suggestion
from .class_columns import about_order, check_class_scores, classes_of_columns
from .columns import Column, check_paired, per_pixel, read_column
from .detections import Detector, check_misses, check_options, read_detector
from .grouping import read_cluster_column
from .label_shapes import check_are_labels, from_one_hot
from .labels import (
    Classes,
    Labels,
    check_class_names,
    choose_classes,
    read_clusters,
    read_labels,
    with_two_classes,
)
from .missing import (
    KEEP_SCORED,
    check_missing,
    check_no_total,
    empty_rows,
    find_gaps,
    is_dropping_lopsided,
)
from .numeric import named_levels, read_counts, read_scores, read_weights
from .scoring import Scoring, about_range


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
    #: The positive class, and the class of each column of scores, where those were named.
    pos_label: Any
    classes: Any
    #: For each score column, its values in the rows that were dropped only for want of a label.
    unlabelled: list[Array] | None = None
    #: For each row as it was passed, how many cases were dropped with it.
    left_out: Array | None = None
    detector: Detector | None = None

    def cases(self, positive: Array, scores: Array, classes: Classes, scoring: Scoring) -> Cases:
        rows = self.origin, self.positions, self.dropped
        return Cases(positive, scores, self.design, classes, *rows, scoring)

    def matrix_scoring(self, which: int, *, are_classes: bool) -> Scoring:
        """Say which class each column of a matrix scores, and how."""
        column, scores = self.scores[which]
        labels, classes = self.labels.values, self.classes
        if classes is None and labels in ([], [0], [1]) and scores.shape[1] == 2:
            labels = [False, True] if labels and isinstance(labels[0], bool) else [0, 1]
        order = classes_of_columns(column, labels, classes, self.truth.headers)
        kind = check_class_scores(column, scores, are_classes=are_classes or classes is not None)
        return Scoring(
            column.name or "score",
            columns=order,
            kind=kind,
            method=column.method,
            provenance=column.provenance,
            hint=column.hint if column.provenance else about_order(scores),
        )

    def binary(self, which: int = 0) -> Cases:
        """Set the positive class against the rest, on one of the score columns."""
        (column, scores), truth, labels = self.scores[which], self.truth, self.labels.values
        if scores.ndim == 2:
            scoring = self.matrix_scoring(which, are_classes=False)
        elif self.classes is not None:
            raise ValueError(
                f"classes names the columns of a probability matrix, but {column.title} is a "
                "single column. Leave classes out, and name the positive class with pos_label."
            )
        else:
            # A detector's low scores are commonly cut off.
            is_high = scores[:100].min() >= 0.5 and not self.detector
            hint = about_range(scores.min(), scores.max()) if is_high else ""
            scoring = Scoring(column.name or "score", named_levels(column), hint=hint)
        rest = len(scoring.columns or ()) > 2
        sides = choose_classes(truth, labels, self.pos_label, rest=rest)
        dropped = None if self.unlabelled is None else self.unlabelled[which]
        if scoring.columns is not None:
            if not labels and len(scoring.columns) == 2 and sides.positive in scoring.columns:
                sides = choose_classes(truth, scoring.columns, sides.positive)
            if sides.positive not in scoring.columns:
                remedy = suggestion(sides.positive, scoring.columns)
                raise ValueError(f"The class {sides.positive!r} has no column. {remedy}")
            place = scoring.columns.index(sides.positive)
            scores, dropped = scores[:, place], None if dropped is None else dropped[:, place]
        # A copy, so that later edits to the user's array cannot set rows and counts at odds.
        own = scores.copy() if np.may_share_memory(scores, column.values) else scores
        cases = self.cases(self.labels.mask(sides.positive), own, sides, scoring.of(sides.positive))
        if self.detector:
            check_misses(cases.positive, own)
        return replace(
            cases,
            detector=self.detector,
            is_lopsided=dropped is not None and is_dropping_lopsided(own, dropped),
            marks_only_positives=labels == [sides.positive] and self.labels.gaps is not None,
        )


def read_sample(
    y_true: Any,
    scores: dict[str, Any],
    *,
    sample_weight: Any = None,
    counts: Any = None,
    cluster: Any = None,
    unit: Any = None,
    n_units: Any = None,
    group: Column | None = None,
    pos_label: Any = None,
    classes: Any = None,
    missing: str = "raise",
    data: Any = None,
) -> Sample:
    """Read and check labels beside one or more score columns, named by their argument."""
    check_missing(missing)
    optional = {"sample_weight": sample_weight, "counts": counts, "cluster": cluster, "unit": unit}
    check_options(missing, y_true is not None, optional | {"n_units": n_units})
    truth = None if y_true is None else read_column("y_true", y_true, data, matrix=True)
    scored = [read_column(name, source, data, matrix=True) for name, source in scores.items()]
    if truth is None:
        blank = np.full(len(scored[0].values), -1, np.int8)
        truth, labels = Column("y_true", blank, stack=scored[0].stack), Labels([], blank)
    else:
        truth = from_one_hot(truth, scored[0], classes)
        labels = read_labels(truth)
        check_are_labels(truth, labels.values, scored[0])
        labels = with_two_classes(labels, [pos_label, *(classes if np.ndim(classes) else ())])
    keeps_unlabelled = y_true is None or missing in ("estimate", KEEP_SCORED)

    optional["cluster"] = None if cluster is None else read_cluster_column(cluster, data)
    passed = (read_column(name, one, data) for name, one in optional.items() if one is not None)
    given = {column.argument: per_pixel(column, truth.stack) for column in passed}
    grouped = group and per_pixel(group, truth.stack)
    columns = [truth, *scored, *given.values(), *filter(None, [grouped])]
    check_paired(*columns)
    origin = _origin(columns, data)

    numbers = [read_scores(column) for column in scored]
    unlabelled, gaps = labels.gaps, [*zip(scored, (mask for _, mask in numbers), strict=True)]
    fields = {}
    for argument, column in given.items():
        name, reader = _DESIGN_READERS[argument]
        fields[name], mask = reader(column)
        gaps.append((column, mask))
    design, groups = Design(**fields), None
    if grouped:
        groups = read_labels(grouped)
        gaps.append((grouped, groups.gaps))
    every_gap = gaps if y_true is None else [(truth, unlabelled), *gaps]
    if (empty := empty_rows(every_gap, origin)) is not None and unlabelled is not None:
        unlabelled = unlabelled & ~empty if (unlabelled & ~empty).any() else None
    if missing == "missed":
        gaps = every_gap = [(column, mask) for column, mask in every_gap if column is not scored[0]]
    if keeps_unlabelled and unlabelled is not None:
        _check_can_estimate(list(given), bool(labels.values))
        design = replace(design, labelled=~unlabelled)
        if unlabelled[-1]:
            check_no_total(scored[0], numbers[0][0])
    left_out = incomplete = find_gaps(gaps if keeps_unlabelled else every_gap, missing, empty)
    if incomplete is not None and design.counts is not None:
        left_out = incomplete * design.counts
    dropped = 0 if left_out is None else int(left_out.sum())
    if (unscored := scored[0].unscored) is not None:
        origin = replace(origin, unscored=int(unscored.sum()))
        incomplete = unscored if incomplete is None else incomplete | unscored

    values = [values for values, _ in numbers]
    positions, of_unlabelled = _counted_rows(incomplete, design.masses), None
    # Pixels that are marked to be ignored are no cases at all.
    if unlabelled is not None and not keeps_unlabelled and not truth.stack:
        otherwise = find_gaps(gaps, missing, empty)
        rows = unlabelled if otherwise is None else unlabelled & ~otherwise
        of_unlabelled = [column[rows] for column in values]
    if positions is not None:
        check_classes_survive(truth, labels, labels.codes[positions])
        labels, values = labels.take(positions), [column[positions] for column in values]
        design, groups = design.take(positions), groups and groups.take(positions)
    check_class_names(truth.title, labels.values)
    paired = list(zip(scored, values, strict=True))
    detector = None
    if missing == "missed":
        detector = read_detector(*paired[0], given.get("unit"), design.clusters, n_units)
    source = origin, positions, dropped
    sample = Sample(truth, labels, paired, design, groups, *source, pos_label, classes)
    return replace(sample, unlabelled=of_unlabelled, left_out=left_out, detector=detector)


def _check_can_estimate(given: list[str], has_labels: bool) -> None:
    if given and has_labels:
        raise ValueError(
            f'missing="estimate" does not work with {given[0]}=, since each labelled row must be '
            "one independent case that stands for its neighbours. Leave that out, or pass only "
            "the labelled rows, with weights that say how they were picked."
        )


_DESIGN_READERS = {
    "sample_weight": ("weights", read_weights),
    "counts": ("counts", read_counts),
    "cluster": ("clusters", read_clusters),
    "unit": ("clusters", read_clusters),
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
    return Origin(length, next(indexes, None), snapshot(data), columns[0].stack)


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
    if len(labels.values) > 1 and 0 <= codes.min() == codes.max():
        raise ValueError(
            f"{truth.title} has only one class, {labels.values[codes[0]]!r}, in the "
            "rows with no missing value and a weight above zero. "
            "A curve needs both classes: fill in or reweight the others."
        )
