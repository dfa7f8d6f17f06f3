"""Score each row with a model that has not seen it."""

import inspect
import numbers
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Array
from .columns import Column, check_paired, read_column
from .estimators import class_scores, find_response_method, frame_or_none, is_fitted, model_classes
from .grouping import read_cluster_column
from .labels import Labels, check_class_names, in_order, read_labels, with_two_classes
from .leaks import about_copies, frozen_part
from .numeric import read_weights
from .progress import progress_bar

_USUAL_FOLDS = 5
_NEEDS_CLUSTERS = "{} keeps groups of rows together. Pass each row's group as cluster=."


@dataclass(frozen=True)
class Folding:
    """The arguments of ``from_estimator`` that bear on how the clones are trained."""

    cv: Any
    params: Mapping[str, Any] | None
    sample_weight: Any
    counts: Any
    cluster: Any
    pos_label: Any = None


def scores_of(
    model: Any, X: Any, y: Any, response_method: str, folding: Folding
) -> tuple[Column, list[Any]]:
    """A column of scores for each class, and the classes. An unfitted model is cross-validated."""
    if folding.cv is not None or not is_fitted(model):
        return _out_of_fold(model, X, y, response_method, folding)
    if folding.params is not None:
        raise ValueError("params is for fitting, and this model is fitted. Pass cv= to refit it.")
    classes = model_classes(model)
    return class_scores(model, X, find_response_method(model, response_method)), classes


def _out_of_fold(
    model: Any, X: Any, y: Any, response_method: str, folding: Folding
) -> tuple[Column, list[Any]]:
    from sklearn import config_context
    from sklearn.base import clone
    from sklearn.utils import indexable

    _check_can_refit(model, folding)
    (X,), truth = indexable(X), read_column("y", y)
    index = X.index if isinstance(X, pd.DataFrame | pd.Series) else None
    check_paired(truth, Column("X", np.empty(_length(X)), index))
    read, clusters = _read_all_labels(truth, folding.pos_label), None
    classes, labels = in_order(read.values), pd.Series(read.values).to_numpy()[read.codes]
    if folding.cluster is not None:
        column = read_cluster_column(folding.cluster, frame_or_none(X))
        check_paired(truth, column)
        clusters = read_labels(column).codes
    splits = _splits(folding.cv, X, labels, clusters)
    params, is_routed = _fit_params(model, X, truth, folding, clusters)
    scores, unscored, method = None, np.ones(len(labels), bool), ""
    for train, test in progress_bar(splits, desc="Cross-validating", delay=1, leave=False):
        # Where a splitter comes back to a row, its first score stands: it is still one case.
        if not len(test := test[unscored[test]]):
            continue
        own_params = {name: _in_fold(one, train, len(labels)) for name, one in params.items()}
        with config_context(enable_metadata_routing=is_routed or None):
            fitted = clone(model).fit(rows_for(model, X, train, train), labels[train], **own_params)
        if lacking := [one for one in classes if one not in model_classes(fitted)]:
            raise ValueError(f"A fold's model never saw {lacking[0]!r}. Stratify the folds.")
        method = find_response_method(fitted, response_method)
        own = class_scores(fitted, rows_for(model, X, train, test), method).values
        own = own[:, list(map(model_classes(fitted).index, classes))]
        scores = np.repeat(own[:1], len(labels), axis=0) if scores is None else scores
        scores[test], unscored[test] = own, False
    if scores is None:
        raise ValueError("cv holds out no rows. Pass a number of folds, such as cv=5.")
    column = Column("X", scores, index, method=method, provenance="out of fold")
    hint = about_copies(X, labels, clusters)
    return replace(column, unscored=unscored if unscored.any() else None, hint=hint), classes


def _check_can_refit(model: Any, folding: Folding) -> None:
    if name := frozen_part(model):
        raise ValueError(
            f"{name} is frozen or prefitted, so every clone stays trained and may have seen these "
            "rows. Pass it unfrozen, or leave cv out and pass the fitted model with rows that it "
            "has not seen."
        )
    if folding.counts is not None:
        raise ValueError(
            "counts= does not work with cross-validation, since one row's cases belong in "
            "different folds. Repeat the rows instead: take X and y at "
            "np.repeat(np.arange(len(y)), counts), in a shuffled order."
        )


def _read_all_labels(truth: Column, pos_label: Any) -> Labels:
    labels = with_two_classes(read_labels(truth), [pos_label])
    if labels.gaps is not None:
        raise ValueError(
            "y has missing labels, and cross-validation trains on them all. If only the positives "
            "were marked, fill in the blanks with .fillna. Otherwise pass the labelled rows alone, "
            "or a fitted model with rows that it has not seen."
        )
    check_class_names(truth.title, labels.values)
    return labels


def _asks_for(part: Any, method: str, name: str) -> bool:
    """Whether scikit-learn's routing would hand this to a model or a splitter."""
    from sklearn.utils.metadata_routing import get_routing_for_object

    try:
        return bool(get_routing_for_object(part).consumes(method, [name]))
    except NotImplementedError:
        return False


def _fit_params(
    model: Any, X: Any, truth: Column, folding: Folding, clusters: Array | None
) -> tuple[dict[str, Any], bool]:
    """What each clone is fitted with, and whether it takes routing to reach the right part."""
    from sklearn import get_config

    params = dict(folding.params or {})
    if "groups" not in params and _asks_for(model, "fit", "groups"):
        if clusters is None:
            raise ValueError(_NEEDS_CLUSTERS.format("The model's own splitter"))
        params["groups"] = clusters
    is_asked = _asks_for(model, "fit", "sample_weight")
    if folding.params is None and folding.sample_weight is not None:
        if is_asked:
            column = read_column("sample_weight", folding.sample_weight, frame_or_none(X))
            check_paired(truth, column)
            params["sample_weight"] = read_weights(column)[0]
        elif _may_take_weights(model, get_config()["enable_metadata_routing"]):
            raise ValueError(
                "sample_weight= says how the rows count in the figures. Is your final model also "
                "fitted with weights? Its clones must be fitted in the same way, or their scores "
                'are on another scale. If it is, add params={"sample_weight": weights}, with the '
                "name that its fit takes. If it is not, add params={}."
            )
    return params, bool(params) and not folding.params


def _may_take_weights(model: Any, is_routing_on: bool) -> bool:
    """False if a model cannot be fitted with weights, or its routing declines them."""
    from sklearn.exceptions import UnsetMetadataPassedError
    from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping

    taken = inspect.signature(model.fit).parameters
    if "sample_weight" not in taken and all(one.kind != one.VAR_KEYWORD for one in taken.values()):
        return False
    if not (is_routing_on and hasattr(model, "get_metadata_routing")):
        return True
    try:
        router = MetadataRouter("from_estimator").add(
            model=model, method_mapping=MethodMapping().add(caller="fit", callee="fit")
        )
        router.route_params(caller="fit", params={"sample_weight": [1.0]})
    except (UnsetMetadataPassedError, NotImplementedError):
        return True
    return False


def _length(rows: Any) -> int:
    return rows.shape[0] if hasattr(rows, "shape") else len(rows)


def _in_fold(param: Any, train: Array, length: int) -> Any:
    """As in ``cross_val_predict``, a parameter with an entry for each row is split too."""
    from sklearn.utils import _safe_indexing

    is_by_row = pd.api.types.is_list_like(param) and not isinstance(param, Mapping)
    return _safe_indexing(param, train) if is_by_row and _length(param) == length else param


def _splits(cv: Any, X: Any, labels: Array, clusters: Array | None) -> list[tuple[Array, Array]]:
    from sklearn.model_selection import StratifiedGroupKFold, check_cv

    cv, rows = _USUAL_FOLDS if cv is None else cv, np.arange(len(labels))
    if clusters is not None and isinstance(cv, numbers.Integral):
        cv = StratifiedGroupKFold(int(cv))
    if clusters is None and _asks_for(cv, "split", "groups"):
        raise ValueError(_NEEDS_CLUSTERS.format(f"cv={type(cv).__name__}"))
    with warnings.catch_warnings():
        # The splits are checked below, which says what to do about it.
        warnings.filterwarnings("ignore", "The groups parameter is ignored")
        splitter = check_cv(cv, labels, classifier=True)
        splits = [(rows[a], rows[b]) for a, b in splitter.split(X, labels, clusters)]
    # A model that is trained on the past does meet the same customers again when it is in use.
    is_in_time = all(train.max(initial=0) < test.min(initial=len(rows)) for train, test in splits)
    units = rows if clusters is None or is_in_time else clusters
    if any(np.isin(units[test], units[train]).any() for train, test in splits):
        raise ValueError(
            f"cv puts one {'row' if clusters is None else 'cluster'} on both sides of a split. "
            "Pass a number of folds, or a splitter such as StratifiedGroupKFold."
        )
    return splits


def rows_for(model: Any, X: Any, train: Array, rows: Array) -> Any:
    """A precomputed kernel has a column for each training row."""
    from sklearn.utils import _safe_indexing, get_tags

    own = _safe_indexing(X, rows)
    return _safe_indexing(own, train, axis=1) if get_tags(model).input_tags.pairwise else own
