"""Several curves in one explorer: data sets, models, groups or folds."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NoReturn

import pandas as pd

from ..choosing.point import OperatingPoint
from ..choosing.triage import Triage
from ..curves import families
from ..curves.curve import Curve
from ..model.changes import with_data
from ..model.data import Data
from ..model.model import Model
from ..panels import kinds
from ..panels.summaries import SUMMARIES
from .explorer import Explorer
from .options import Comparing, FoldOptions, GroupOptions, ModelOptions, split
from .traits import Fixed, OfModel, refused

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _read_curves(curves: Any) -> dict[Any, Curve]:
    if not isinstance(curves, Mapping) or not all(isinstance(c, Curve) for c in curves.values()):
        raise TypeError(
            'curves must be a dict such as {"test": rw.Curve(y, score)}. For several scores '
            "on the same rows, use CompareWidget.by_model."
        )
    families.check_curve_count("curves", len(curves), "Pass fewer.")
    return dict(curves)


def _with_curves(model: Model, curves: Any) -> Model:
    return with_data(model, model.data.with_curves(_read_curves(curves)))


def _by_name(model: Model, values: list[Any]) -> dict[Any, Any]:
    return Fixed(zip(model.data.keys, values, strict=True))


class CompareWidget(Explorer):
    """Choose a threshold on one curve and see at once what it does on the others.

    ``threshold``, ``point``, ``curve`` and the methods of :class:`ROCWidget` speak for the
    ``selected`` curve.

    Parameters
    ----------
    curves : dict of Curve
        From 2 to 30 curves, by name.
    selected : optional
        The name of the curve that the slider moves; by default the first.
    match : {"threshold", "recall", "fpr", "flagged", "flagged_share", "separate"}
        What the other curves hold equal to the selected one. With "separate" each keeps a
        threshold of its own.
    **options
        The view options of :class:`ROCWidget`.

    Examples
    --------
    >>> import roc_widget as rw
    >>> validation = rw.Curve([0, 0, 1, 1], [0.1, 0.3, 0.4, 0.8])
    >>> test = rw.Curve([0, 1, 0, 1], [0.2, 0.3, 0.5, 0.9])
    >>> w = rw.CompareWidget({"validation": validation, "test": test})
    >>> w.find("f1").threshold, w.points["test"].recall
    (0.35, 0.5)
    """

    curves: OfModel[dict[Any, Curve], Mapping[Any, Curve]] = OfModel(
        lambda model: Fixed(model.data.curves),
        _with_curves,
        "Every Curve, by name. Assigning others replaces the data and keeps the settings.",
    )
    points: OfModel[dict[Any, OperatingPoint], NoReturn] = OfModel(
        lambda model: _by_name(model, model.view.points),
        refused("points follow from the thresholds. Assign to thresholds instead."),
        "Every curve's outcome at its own threshold.",
    )
    thresholds: OfModel[dict[Any, float], Mapping[Any, float]] = OfModel(
        lambda model: _by_name(model, model.current),
        doc='Every curve\'s threshold. Setting some of them switches to match="separate".',
    )

    def __init__(self, curves: Mapping[Any, Curve], **options: "Unpack[Comparing]") -> None:
        given: Any = curves
        data = given if isinstance(given, Data) else Data(_read_curves(curves), kinds.CURVES)
        super().__init__(data, split("CompareWidget", options, Comparing)[1])

    @classmethod
    def _of(cls, curves: dict[Any, Curve], kind: kinds.Kind, view: Any) -> "CompareWidget":
        data: Any = Data(curves, kind)
        return cls(data, **view)

    @classmethod
    def by_model(
        cls, y_true: Any, scores: Any, **options: "Unpack[ModelOptions]"
    ) -> "CompareWidget":
        """Compare several scores for the same rows, held at equal recall to begin with.

        Parameters
        ----------
        y_true : array-like or str
        scores : dict, data frame, or list of columns in ``data``
        direction : str or dict, optional
            "higher" or "lower", for all models or by name.
        **options
            As for :class:`Curve` and :class:`CompareWidget`.

        Examples
        --------
        >>> import roc_widget as rw
        >>> data = rw.datasets.breast_cancer()
        >>> w = rw.CompareWidget.by_model(
        ...     "diagnosis", ["forest", "radius"], data=data, pos_label="malignant"
        ... )
        >>> w.points["radius"].recall >= w.points["forest"].recall
        True
        """
        reading, view = split("by_model", options, ModelOptions)
        return cls._of(families.model_curves(y_true, scores, **reading), kinds.MODELS, view)

    @classmethod
    def by_group(
        cls, y_true: Any, y_score: Any, group: Any, **options: "Unpack[GroupOptions]"
    ) -> "CompareWidget":
        """Split one score by a column, at a shared threshold or with ``match="separate"``.

        Examples
        --------
        >>> import roc_widget as rw
        >>> people = rw.datasets.rand_health()
        >>> list(rw.CompareWidget.by_group("poor_health", "score", "sex", data=people).points)
        ['female', 'male']
        """
        reading, view = split("by_group", options, GroupOptions)
        return cls._of(
            families.group_curves(y_true, y_score, ("group", group), **reading), kinds.GROUPS, view
        )

    @classmethod
    def by_fold(
        cls, y_true: Any, y_score: Any, fold: Any, **options: "Unpack[GroupOptions]"
    ) -> "CompareWidget":
        """Split out-of-fold scores by fold, and show their mean and spread at equal thresholds.

        Examples
        --------
        >>> import roc_widget as rw
        >>> people = rw.datasets.rand_health()
        >>> list(rw.CompareWidget.by_fold("poor_health", "score", "fold", data=people).points)
        [1, 2, 3, 4, 5]
        """
        reading, view = split("by_fold", options, GroupOptions)
        return cls._of(
            families.group_curves(y_true, y_score, ("fold", fold), **reading), kinds.FOLDS, view
        )

    @classmethod
    def from_cv_results(
        cls, cv_results: Any, X: Any, y: Any, **options: "Unpack[FoldOptions]"
    ) -> "CompareWidget":
        """Show the folds of ``cross_validate(..., return_estimator=True, return_indices=True)``."""
        reader = families.cross_validated_curves
        reading, view = split("from_cv_results", options, FoldOptions)
        return cls._of(reader(cv_results, X, y, **reading), kinds.FOLDS, view)

    @property
    def gaps(self) -> dict[str, float]:
        """The highest minus the lowest recall, FPR, precision and share flagged, where defined."""
        return {name: SUMMARIES["Gap"](self.model.view, name) for name in kinds.GAP_METRICS}

    def to_frame(self) -> pd.DataFrame:
        """Return a row per curve: its AUC, threshold, counts and every metric.

        Columns ending in ``_low`` and ``_high`` hold the 95% intervals. Models also get DeLong's
        test: ``difference`` is the row's AUC minus that of the model in ``compared_with``, which
        is the selected one.
        """
        view = self.model.view
        rows: list[dict[Any, Any]] = []
        for index, (track, point) in enumerate(zip(view.tracks, view.points, strict=True)):
            low, high = track.curve.auc_interval()
            rows.append(
                {"auc": track.curve.record.auc, "auc_low": low, "auc_high": high, **point.to_dict()}
            )
            if test := view.tests.get((index, view.selected)):
                rows[-1] |= {
                    "compared_with": self.selected,
                    "difference": test.difference,
                    "difference_low": test.interval[0],
                    "difference_high": test.interval[1],
                    "p_value": test.p_value,
                }
            if isinstance(zone := view.outcomes[index], Triage):
                rows[-1] |= {
                    "review_from": zone.review_from,
                    "reviewed": zone.reviewed,
                    "triage_cost": zone.cost,
                }
            for name, ends in point.to_frame()[["low", "high"]].iterrows():
                rows[-1] |= ends.add_prefix(f"{name}_").to_dict()
        data = self.model.data
        return pd.DataFrame(
            rows, index=pd.Index(data.keys, name=data.kind.name, tupleize_cols=False)
        )
