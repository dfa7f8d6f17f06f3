"""Several curves from one set of rows: by model, group, period, label or fold."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..inputs.arrays import Array
from ..inputs.cases import Cases, Design, Origin
from ..inputs.checks import check_choice, listed, suggestion
from ..inputs.class_columns import about_order, kind_of_matrix
from ..inputs.columns import Column, check_paired, column_names, read_column
from ..inputs.cross_validation import rows_for
from ..inputs.detections import for_parts, of_parts_together
from ..inputs.estimators import class_scores, find_response_method, frame_or_none, model_classes
from ..inputs.grouping import Grouping
from ..inputs.labels import Classes, choose_classes
from ..inputs.leaks import about_copies, frozen_part
from ..inputs.missing import check_missing, find_gaps, is_dropping_lopsided
from ..inputs.multilabel import as_it_came, columns_for, read_indicators, read_matrix
from ..inputs.numeric import read_numbers
from ..inputs.sample import Sample, read_sample
from ..inputs.scoring import Scoring
from ..stats.areas import roc_area
from ..table.counting import outline
from ..table.label_weights import row_weights, weights_in_parts
from .curve import DIRECTIONS
from .record import Record

#: Every pair of models is tested, and a column with hundreds of values is seldom a group.
MOST_MODELS = 30
MOST_GROUPS = 100
MOST_CURVES = 500


def check_curve_count(argument: str, count: int, remedy: str, most: int = MOST_CURVES) -> None:
    if count > most:
        raise ValueError(f"{argument} makes {count:,} curves, but the limit is {most}. {remedy}")
    if count < 2:
        raise ValueError(
            f"{argument} makes {count} curve, and a comparison needs two or more. "
            "For one, use ROCWidget."
        )


def model_curves(
    y_true: Any, scores: Any, direction: Any = "higher", **reading: Any
) -> dict[Any, Record]:
    """One curve per score, all on the rows that have every score."""
    _check_has_labels(
        y_true,
        reading,
        "for several models: labels that were picked by one model's score mislead about another's. "
        'If they were picked by chance, pass missing="drop".',
    )
    named = _named_scores(scores, reading.get("data"))
    check_curve_count("scores", len(named), "Pass fewer models.", MOST_MODELS)
    directions = _directions(list(named), direction)
    titled = {f"the score {name!r}": score for name, score in named.items()}
    sample = read_sample(y_true, titled, **reading)
    return {name: Record.count(sample.binary(i), directions[i]) for i, name in enumerate(named)}


def _check_has_labels(y_true: Any, reading: Mapping[str, Any], why_not_estimate: str) -> None:
    check_missing(reading.get("missing", "raise"), why_not_estimate)
    if y_true is None:
        raise TypeError("y_true is None, but this needs labels. For scores alone, use ROCWidget.")


def _named_scores(scores: Any, data: Any) -> dict[Any, Any]:
    if isinstance(scores, Mapping):
        return dict(scores)
    if hasattr(scores, "columns"):
        return {name: scores[name] for name in column_names(scores)}
    if data is not None and isinstance(scores, list | tuple) and all(map(np.isscalar, scores)):
        return {name: name for name in scores}
    raise TypeError(
        'scores must be a dict such as {"forest": a, "linear": b}, a data frame with a column per '
        "model, or a list of column names with data=."
    )


def _directions(names: list[Any], direction: Any) -> Sequence[str]:
    if isinstance(direction, Mapping):
        for name in direction:
            if name not in names:
                raise ValueError(f"direction names no model {name!r}. {suggestion(name, names)}")
        direction = [direction.get(name, "higher") for name in names]
    elif not isinstance(direction, list | tuple):
        direction = [direction] * len(names)
    if len(direction) != len(names):
        raise ValueError(f"direction needs one entry for each of {listed(names)}.")
    for one in direction:
        check_choice("direction", one, DIRECTIONS)
    return direction


def group_curves(
    y_true: Any, y_score: Any, grouping: Grouping, *, direction: str = "higher", **reading: Any
) -> dict[Any, Record]:
    """One curve for each group that has rows."""
    check_choice("direction", direction, DIRECTIONS)
    if isinstance(n_units := reading.get("n_units"), Mapping) and reading.get("unit") is not None:
        del reading["n_units"]
    sample = read_sample(y_true, {"y_score": y_score}, group=grouping.column, **reading)
    groups, cases = sample.groups, sample.binary()
    assert groups is not None
    order = np.argsort(groups.codes, kind="stable")
    members = np.split(order, np.cumsum(np.bincount(groups.codes))[:-1])
    if cases.design.labelled is not None and cases.design.labelled.any():
        weights = weights_in_parts(cases, members, direction)
        cases = replace(cases, design=replace(cases.design, stands_for=weights))
    dropped = np.zeros(len(grouping.keys), int)
    if sample.left_out is not None:
        places = np.nan_to_num(grouping.column.values, nan=len(dropped)).astype(int)
        places = np.repeat(places, len(sample.left_out) // len(places))
        dropped = np.bincount(places, sample.left_out, len(dropped)).astype(int)
        ungrouped = sample.dropped - int(dropped[np.array(groups.values, int)].sum())
        cases = replace(cases, origin=replace(cases.origin, ungrouped=ungrouped))
    keys = [grouping.keys[int(place)] for place in groups.values]
    parts = [
        replace(cases.take(rows), dropped=int(dropped[int(place)]))
        for rows, place in zip(members, groups.values, strict=True)
    ]
    if cases.detector and n_units is not None:
        units: Any = [part.design.clusters for part in parts]
        each = for_parts(cases.detector, n_units, units, keys, are_periods=bool(grouping.places))
        parts = [replace(part, detector=own) for part, own in zip(parts, each, strict=True)]
    return {keys[code]: Record.count(parts[code], direction) for code in np.argsort(groups.values)}


def label_curves(
    y_true: Any, y_score: Any, *, direction: str = "higher", data: Any = None, **reading: Any
) -> dict[Any, Record]:
    """One curve per label. A row that lacks one label or its score still counts for the others."""
    check_choice("direction", direction, DIRECTIONS)
    _check_has_labels(y_true, reading, "for several labels at once. Make a ROCWidget for each.")
    truth, scored = read_matrix("y_true", y_true, data), read_matrix("y_score", y_score, data)
    check_paired(truth, scored)
    width = truth.values.shape[1]
    check_curve_count("y_true", width, "Pass fewer labels, or transpose it.")
    of_scores = scored.headers if scored.values.shape[1] == width else None
    names = truth.headers or of_scores or list(range(width))
    if len(set(names)) < width:
        raise ValueError("Two labels have the same name. Rename one.")
    places = columns_for(names, truth.headers is not None, scored)
    labels, scores = read_indicators(truth), np.array(read_numbers(scored)[0].T, order="C")
    # Weights, clusters and the user's rows are checked once, on a stand-in for every label.
    is_blank = (labels != labels).all(axis=0) & (scores != scores).all(axis=0)
    index = truth.index if truth.index is not None else scored.index
    stand_in, hint = Column("y_true", np.where(is_blank, np.nan, 1), index), about_order(scores.T)
    sample = read_sample(stand_in, {"y_score": stand_in}, data=data, **reading)
    missing = reading.get("missing", "raise")
    rows, curves = slice(None) if sample.positions is None else sample.positions, {}
    for name, marks, place in zip(names, labels, places, strict=True):
        header = scored.headers[place] if scored.headers else None
        own = marks[rows], as_it_came(scores[place][rows], header, y_score, data)
        scoring = Scoring("score" if header is None else str(header), hint=hint)
        cases = sample.cases(own[0] == 1, own[1], Classes(1, 0, str(name)), scoring)
        columns = [replace(column, name=str(name)) for column in (truth, scored)]
        gaps = find_gaps([(c, v != v) for c, v in zip(columns, own, strict=True)], missing)
        if gaps is not None:
            kept, unlabelled = np.flatnonzero(~gaps), own[1][gaps & ~np.isnan(own[1])]
            cases = replace(
                cases.take(kept),
                dropped=cases.dropped + int(gaps.sum()),
                is_lopsided=is_dropping_lopsided(own[1][kept], unlabelled),
            )
        curves[name] = Record.count(cases, direction)
    return curves


def micro_auc(curves: Sequence[Record]) -> float:
    """The AUC of all labels' cases taken as one."""
    return roc_area(outline([curve.cases for curve in curves], curves[0].table.direction))


def _with_label_weights(curve: Record) -> Cases:
    """Curves that were made apart may have been labelled at different rates."""
    cases, design = curve.cases, curve.cases.design
    if design.labelled is None or design.stands_for is not None:
        return cases
    weights = row_weights(cases.scores, design.drawn, curve.table.direction)
    return replace(cases, design=replace(design, stands_for=weights))


def joined(curves: Sequence[Record]) -> Record:
    """One curve from the rows of several."""
    parts = [curve.cases for curve in curves]
    if any(curve.table.is_estimated for curve in curves):
        parts = [_with_label_weights(curve) for curve in curves]
    first, sizes = parts[0], [len(part.scores) for part in parts]
    if len({(c.table.direction, c.classes.words, c.scoring.levels) for c in curves}) > 1:
        raise ValueError("Groups need the same labels and direction, to be counted together.")
    if len({part.detector is None for part in parts}) > 1:
        raise ValueError("A detector's rows cannot be counted together with a classifier's.")
    is_one_set = all(part.origin is first.origin and part.positions is not None for part in parts)

    def concatenated(name: str) -> Array | None:
        each = [getattr(part.design, name) for part in parts]
        if all(one is None for one in each):
            return None
        sized = zip(each, sizes, strict=True)
        if name == "clusters" and not is_one_set:
            ids = (np.arange(n) if one is None else one.astype(np.int64) for one, n in sized)
            apart = [one * len(each) + nth for nth, one in enumerate(ids)]
            return pd.factorize(np.concatenate(apart))[0]
        usual = {"labelled": True, "skipped": False}.get(name, 1)
        return np.concatenate([np.full(n, usual) if one is None else one for one, n in sized])

    positions = np.concatenate([np.asarray(one.positions) for one in parts]) if is_one_set else None
    cases = replace(
        first,
        positive=np.concatenate([part.positive for part in parts]),
        scores=np.concatenate([part.scores for part in parts]),
        dropped=sum(part.dropped for part in parts) + first.origin.ungrouped,
        design=Design(*map(concatenated, vars(first.design))),
        detector=first.detector and of_parts_together(first.detector, sum(sizes), is_one_set),
        origin=first.origin if is_one_set else Origin(sum(sizes), None, None),
        positions=positions,
    )
    if positions is not None and np.bincount(positions).max() > 1:
        # Repeated folds score a row several times. It is one case, and keeps its first score.
        cases = replace(cases.take(np.unique(positions, return_index=True)[1]), dropped=0)
    return Record.count(cases, curves[0].table.direction)


def _about_leaks(model: Any, X: Any, positions: Array, sample: Sample) -> str:
    """These folds are trained already, so a frozen part gets a hint and is not refused."""
    from sklearn.utils import _safe_indexing

    if name := frozen_part(model):
        return (
            f"{name} is frozen or prefitted, so it was not trained fold by fold. If it has seen "
            "these rows, every figure is too good."
        )
    labels = pd.Series(sample.labels.values).to_numpy()[sample.labels.codes]
    return about_copies(_safe_indexing(X, positions), labels, sample.design.clusters)


def cross_validated_curves(
    cv_results: Mapping[str, Any], X: Any, y: Any, *, response_method: str = "auto", **reading: Any
) -> dict[Any, Record]:
    """One curve per fold: its own estimator on its own test rows."""
    from sklearn.utils import indexable

    if not isinstance(cv_results, Mapping) or not {"estimator", "indices"} <= cv_results.keys():
        raise ValueError(
            "cv_results lacks the estimators or their test rows. Make it with "
            "cross_validate(..., return_estimator=True, return_indices=True)."
        )
    models = cv_results["estimator"]
    check_curve_count("cv_results", len(models), "Use fewer folds.")
    missing = reading.get("missing", "raise")
    check_missing(missing, "here, since cross_validate needs every label. Use by_fold.")
    (X,) = indexable(X)
    length = X.shape[0] if hasattr(X, "shape") else len(X)
    try:
        trains, tests = (
            [np.arange(length)[np.asarray(rows)] for rows in cv_results["indices"][side]]
            for side in ("train", "test")
        )
    except IndexError:
        raise ValueError(
            f"cv_results refers to other rows than the {length:,} of X. "
            "Pass the X and y that cross_validate was given."
        ) from None
    # By position, whatever the indexes say, as cross_validate paired them.
    truth = replace(read_column("y", y, matrix=True), index=None)
    # Labels and weights are checked once, so a fold with one class still knows which is positive.
    sample = read_sample(truth, {"X": np.arange(length)}, data=frame_or_none(X), **reading)
    labels = sample.labels
    sides = choose_classes(sample.truth, labels.values, sample.pos_label, rest=True)
    labelled = sample.cases(labels.mask(sides.positive), sample.scores[0][1], sides, Scoring())
    positions = np.arange(length) if labelled.positions is None else labelled.positions
    of_folds = Scoring(provenance="out of fold", hint=_about_leaks(models[0], X, positions, sample))
    curves = {}
    for fold, (model, train, test) in enumerate(zip(models, trains, tests, strict=True), start=1):
        known = model_classes(model)
        if sides.positive not in known:
            raise ValueError(
                f"The model of fold {fold} never saw {sides.positive!r}. Stratify the folds."
            )
        held_out, test = len(test), np.sort(test[np.isin(test, positions)])
        method = find_response_method(model, response_method)
        column = class_scores(model, rows_for(model, X, train, test), method)
        scoring = replace(of_folds, columns=known, method=method)
        scoring = replace(scoring, kind=kind_of_matrix(column, column.values))
        cases = replace(
            labelled.take(np.searchsorted(positions, test)),
            scores=column.values[:, known.index(sides.positive)],
            scoring=scoring.of(sides.positive),
            dropped=held_out - len(test) if labelled.dropped else 0,
        )
        curves[f"fold {fold}"] = Record.count(cases)
    return curves
