"""Scores from a fitted scikit-learn model, and a threshold back into one."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from .arrays import to_numpy, wrap_frame
from .checks import check_choice, is_within_unit_range, listed
from .columns import Column
from .labels import Classes, plain
from .scoring import Scoring

RESPONSE_METHODS = ("predict_proba", "decision_function")


def model_classes(model: Any) -> list[Any]:
    if _has_classes(model) and np.ndim(model.classes_[0]):
        raise ValueError(
            "model was fitted on several columns of labels, so it gives scores for each apart. "
            "Fit it on one label per row, or pass the scores for one of those columns."
        )
    if _has_classes(model):
        return [plain(label) for label in model.classes_]
    name = f"model ({type(model).__name__})"
    if not is_fitted(model):
        raise TypeError(f"{name} is not fitted. Call .fit first, or pass the scores themselves.")
    if hasattr(model, "decision_scores_"):
        scores = "(y_true, model.decision_function(X)), with the anomalies as the positive class"
    elif hasattr(model, "score_samples") or hasattr(model, "negative_outlier_factor_"):
        normality = (
            "score_samples(X)" if hasattr(model, "score_samples") else "negative_outlier_factor_"
        )
        scores = f'(y_true, model.{normality}, direction="lower"), with the anomalies as positives'
    else:
        scores = "(y_true, model.predict(X)), with X in the form that the model takes"
    raise TypeError(
        f"{name} has no classes_, so its output cannot be matched to the labels. Pass its scores "
        f"instead, as in ROCWidget{scores}."
    )


def _has_classes(model: Any) -> bool:
    """Until it is fitted, CatBoost has None or an empty array there."""
    classes = getattr(model, "classes_", None)
    return classes is not None and len(classes) > 0


def is_fitted(model: Any) -> bool:
    """A model that knows its classes has been trained, however it keeps what it learnt."""
    if _has_classes(model) or not hasattr(model, "get_params"):
        return True
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(model)
    except NotFittedError:
        return False
    return True


def find_response_method(model: Any, response_method: str) -> str:
    check_choice("response_method", response_method, ("auto", *RESPONSE_METHODS))
    if response_method == "auto" and (inner := _with_own_threshold(model)):
        response_method = inner.response_method
    wanted = RESPONSE_METHODS if response_method == "auto" else (response_method,)
    for method in wanted:
        if hasattr(model, method):
            return method
    raise TypeError(
        f"model ({type(model).__name__}) has no {' or '.join(wanted)}. Use a model that gives "
        "scores, or pass the scores themselves."
    )


def _with_own_threshold(model: Any) -> Any:
    """A tuned or fixed threshold classifier, if a model is one or ends in one."""
    if hasattr(model, "steps"):
        return _with_own_threshold(model.steps[-1][1])
    if hasattr(model, "best_estimator_"):
        return _with_own_threshold(model.best_estimator_)
    has_one = hasattr(model, "best_threshold_") or hasattr(model, "threshold")
    return model if has_one and hasattr(model, "response_method") else None


def own_threshold(model: Any, positive: Any, method: str | None) -> float | None:
    """The threshold that a model's ``predict`` uses, on these scores for this class."""
    inner = _with_own_threshold(model)
    if inner is None or not is_fitted(model) or method != find_response_method(model, "auto"):
        return None
    middle = 0.5 if method == "predict_proba" else 0.0
    if hasattr(inner, "best_threshold_"):
        threshold, own = inner.best_threshold_, inner._curve_scorer._get_pos_label()
    else:
        threshold, own = middle if inner.threshold == "auto" else inner.threshold, inner.pos_label
    if positive == (model_classes(model)[1] if own is None else own):
        return float(threshold)
    # The other class is predicted only beyond the threshold, and not at it.
    return float(np.nextafter(2 * middle - threshold, np.inf))


def class_scores(model: Any, X: Any, method: str) -> Column:
    """Return a column of scores per class, with the index of ``X`` so that rows stay paired."""
    if method == "decision_function" and _scores_pairs(model):
        raise ValueError(
            'model gives a score per pair of classes (decision_function_shape="ovo"). Fit it with '
            'decision_function_shape="ovr".'
        )
    scores = to_numpy("X", getattr(model, method)(X))
    if scores.ndim == 1 or scores.shape[1] == 1:
        # A single number speaks for the second class.
        second = scores.ravel()
        is_probability = is_within_unit_range(second.min(), second.max())
        is_margin = method == "decision_function" or not is_probability
        scores = np.column_stack([-second if is_margin else 1 - second, second])
    index = X.index if isinstance(X, pd.DataFrame | pd.Series) else None
    return Column("X", scores, index, method=method, provenance="fitted model")


def _scores_pairs(model: Any) -> bool:
    """Follow pipelines, searches and ensembles to the model that has the last word."""
    if not _has_classes(model) or len(model.classes_) <= 2:
        return False
    if getattr(model, "decision_function_shape", "") == "ovo":
        return True
    inner = [step for _, step in getattr(model, "steps", [])[-1:]]
    inner += [getattr(model, name, None) for name in ("best_estimator_", "final_estimator_")]
    inner += [*getattr(model, "estimators_", [])[:1]]
    inner += [getattr(model, name, None) for name in ("estimator_", "estimator")]
    return _scores_pairs(next((one for one in inner if one is not None), None))


def frame_or_none(X: Any) -> Any:
    """``X`` if its rows are worth handing back to the user."""
    return X if isinstance(wrap_frame(X), nw.DataFrame | pd.DataFrame) else None


def method_behind_scores(model: Any, scoring: Scoring, given: str) -> str:
    """A threshold only fits the kind of score that it was chosen on."""
    check_choice("response_method", given, ("auto", *RESPONSE_METHODS))
    known = scoring.method or ("predict_proba" if scoring.kind == "probabilities" else None)
    if known is None and given == "auto":
        # Probabilities may have been made from a model's margins, so those are not assumed.
        if not hasattr(model, "decision_function"):
            return "predict_proba"
        raise ValueError(
            'Say where the scores came from: pass response_method="predict_proba" or '
            'response_method="decision_function".'
        )
    if known is not None and given not in ("auto", known):
        raise ValueError(
            f"The threshold was chosen on {known}, not {given}. Leave response_method out."
        )
    return known or given


def fixed_threshold_classifier(
    model: Any, threshold: float, classes: Classes, columns: Any, method: str, pos_label: Any
) -> Any:
    from sklearn.frozen import FrozenEstimator
    from sklearn.model_selection import FixedThresholdClassifier

    known = model_classes(model)
    if len(known) != 2:
        raise ValueError(
            f"model has {len(known)} classes, but FixedThresholdClassifier takes two. "
            "Apply the threshold with predict instead."
        )
    positive = classes.positive if pos_label is None else pos_label
    same_labels = set(columns or (classes.positive, classes.negative)) == set(known)
    if same_labels and positive != classes.positive:
        raise ValueError(
            f"The threshold was chosen with {classes.positive!r} as the positive class, not "
            f"{pos_label!r}. Leave pos_label out."
        )
    if positive not in known or (pos_label is None and not same_labels):
        raise ValueError(
            f"The labels here are {classes.positive!r} and {classes.negative!r}, but model knows "
            f"{listed(known)}. Pass pos_label= with the model's name for the positive class."
        )
    classifier = FixedThresholdClassifier(
        FrozenEstimator(model),
        threshold=threshold,
        pos_label=known[known.index(positive)],
        response_method=find_response_method(model, method),
    )
    # The model is frozen, so this learns nothing: it only marks the wrapper as fitted.
    return classifier.fit(np.zeros((2, 1)), model.classes_)
