"""The explorer for one score."""

from functools import partial
from typing import Any

from typing_extensions import Unpack

from ..curves.curve import Curve
from ..inputs.checks import check_keywords
from ..inputs.estimators import own_threshold
from ..model.data import Data
from ..rules.new_data import check_split, curve_of
from .explorer import Explorer
from .options import (
    EstimatorOptions,
    RuleOptions,
    checked_rule,
    curve_and_options,
    hints_on_screen,
    split,
    with_decisions,
    with_defaults,
)


class ROCWidget(Explorer):
    """Drag a threshold and watch the ROC point, the confusion matrix and the metrics follow.

    Every view option is also a trait, to read, set, ``observe`` or ``link``. Assigning
    to ``curve`` replaces the data in place, and ``part`` gives the pieces to lay out yourself.

    Parameters
    ----------
    y_true : array-like, str or Curve
        The true labels, their column in ``data``, or a ready :class:`Curve`.
    y_score : array-like or str
        A score per row, or the output of ``predict_proba``.
    pos_label, sample_weight, counts, cluster, direction, classes, missing, data
        As for :class:`Curve`.
    threshold : float, optional
        By default 0.5 for probabilities if that splits the data, and otherwise Youden's best.
    review_from : float, optional
        Where a review zone starts. It runs up to the threshold.
    rule : Rule, optional
        Reopen a saved decision on this data.
    title : str, optional
    panels : list, default ["distributions", "roc", "pr"]
        Also "metrics", "cost", "cap", "lift", "decision", "calibration", "roc_log", "det", and
        any pair of metric names as (x, y).
    metrics : list of str, optional
        The tiles.
    scale : {"auto", "linear", "log", "logit"}
        The score axis.
    costs : Costs, optional
    prevalence : float, optional
        Show what would happen at this share of positives.
    pinned : float, optional
        A threshold to show changes from.
    overlays : list of {"pointwise_band", "simultaneous_band", "unreachable"}, optional
    shaded : (float, float), optional
        A range to shade on the slider.
    hide_numbers, large_type : bool
        For teaching.
    min_cases : int, default 5
        The fewest cases in a step of what a page or a notebook saves. 1 keeps every case.

    Examples
    --------
    >>> import roc_widget as rw
    >>> data = rw.datasets.breast_cancer()
    >>> w = rw.ROCWidget("diagnosis", "score", data=data, pos_label="malignant")
    >>> w.threshold = 0.35
    >>> round(w.point.recall, 2)
    0.77
    """

    def __init__(self, y_true: Any, y_score: Any = None, **options: Unpack[RuleOptions]) -> None:
        check_keywords("ROCWidget", options, RuleOptions.__annotations__)
        rule = checked_rule(options.pop("rule", None))
        read: Any = Curve
        if rule:
            check_split(rule, None)
            read = partial(curve_of, rule)
        curve, view = curve_and_options("ROCWidget", y_true, y_score, options, read)
        super().__init__(Data({None: curve._record}), with_decisions(rule, view))

    @classmethod
    def from_estimator(
        cls, model: Any, X: Any, y: Any, **options: Unpack[EstimatorOptions]
    ) -> "ROCWidget":
        """Explore a classifier on ``X``; see :meth:`Curve.from_estimator`.

        A model with a threshold of its own, such as ``TunedThresholdClassifierCV``, opens at it.

        Examples
        --------
        >>> import roc_widget as rw
        >>> from sklearn.linear_model import LogisticRegression
        >>> rows = rw.datasets.breast_cancer()
        >>> X, y = rows[["radius"]], rows["diagnosis"] == "malignant"
        >>> round(rw.ROCWidget.from_estimator(LogisticRegression(), X, y, cv=5).point.recall, 1)
        0.8
        """
        reading, view = split("from_estimator", options, EstimatorOptions)
        with hints_on_screen():
            curve = Curve.from_estimator(model, X, y, **reading)
        own = own_threshold(model, curve.pos_label, curve._record.scoring.method)
        return cls(curve, **with_defaults({"threshold": own}, view))
