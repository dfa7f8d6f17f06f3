"""The explorer for more than two classes."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from ..curves.multiclass import Multiclass
from ..model.changes import with_data
from ..model.data import Data, Panels
from ..model.model import Model
from ..panels.catalog import with_marks_behind
from ..panels.kinds import CLASSES
from ..panels.spec import Mark
from ..panels.tracks import Series, calibration_bins
from .explorer import Explorer
from .options import ClassEstimatorOptions, ClassOptions, check_nothing_else, split
from .traits import OfModel

if TYPE_CHECKING:
    from typing_extensions import Unpack

_AVERAGE = Mark(
    "line",
    "series",
    ("series1",),
    "class_average",
    size=1.5,
    dash=(2, 2),
    legend="mean of all classes",
)


def _with_average(panels: Panels) -> Panels:
    return panels | {"calibration": with_marks_behind(panels["calibration"], _AVERAGE)}


def _data_of(classes: Any) -> Data:
    if not isinstance(classes, Multiclass):
        raise TypeError(f"multiclass must be a Multiclass, not {type(classes).__name__}.")
    series: Series = {}
    if classes.holds_probabilities:
        count = calibration_bins(classes.confidence.n_rows)
        bins = classes.calibration("macro", bins=count, strategy="quantile")
        series["class_average"] = bins["predicted"].to_numpy(), bins["observed"].to_numpy()
    curves = {
        None: classes.confidence,
        **{label: classes.curve(label) for label in classes.classes},
    }
    return Data(
        curves, CLASSES, classes, series, _with_average, fixed="assign to multiclass instead"
    )


def _classes_of(model: Model) -> Multiclass:
    assert model.data.multiclass is not None
    return model.data.multiclass


class MulticlassWidget(Explorer):
    """The confusion matrix of all classes, with a slider that sets unsure cases aside.

    Choosing a class opens the binary explorer for it against the rest. ``threshold``, ``point``
    and ``curve`` then speak for that class; otherwise for right against wrong answers, where
    ``point.accuracy`` is that of the answered cases.

    Parameters
    ----------
    y_true : array-like, str or Multiclass
    proba : array-like of shape (n_rows, n_classes)
    classes, sample_weight, counts, cluster, missing, data
        As for :class:`Multiclass`.
    selected : optional
        The class to open, or None for all classes.
    **options
        The view options of :class:`ROCWidget`.

    Examples
    --------
    >>> import roc_widget as rw
    >>> digits = rw.datasets.digits()
    >>> w = rw.MulticlassWidget(digits["digit"], digits.filter(like="p_"), threshold=0.9)
    >>> w.coverage < 1 and w.accuracy > 0.98
    True
    """

    multiclass: OfModel[Multiclass, Multiclass] = OfModel(
        _classes_of,
        lambda model, classes: with_data(model, _data_of(classes)),
        "The Multiclass on show. Assigning another replaces the data and keeps the settings.",
    )

    def __init__(self, y_true: Any, proba: Any = None, **options: "Unpack[ClassOptions]") -> None:
        reading, view = split("MulticlassWidget", options, ClassOptions)
        if isinstance(y_true, Multiclass):
            check_nothing_else("Multiclass", proba, reading)
        classes = y_true if isinstance(y_true, Multiclass) else Multiclass(y_true, proba, **reading)
        super().__init__(_data_of(classes), view)

    @classmethod
    def from_estimator(
        cls, model: Any, X: Any, y: Any, **options: "Unpack[ClassEstimatorOptions]"
    ) -> "MulticlassWidget":
        """Explore a fitted classifier on ``X``; see :meth:`Multiclass.from_estimator`."""
        reading, view = split("from_estimator", options, ClassEstimatorOptions)
        return cls(Multiclass.from_estimator(model, X, y, **reading), **view)

    @property
    def confidence(self) -> float:
        """The top probability that a case needs to be answered, whichever class is open."""
        return self.model.current[0]

    @property
    def coverage(self) -> float:
        """The share of cases that are answered."""
        return self.multiclass.confidence.at(self.confidence).flagged_share

    @property
    def accuracy(self) -> float:
        """The share of answered cases that are right."""
        return self.multiclass.confidence.at(self.confidence).precision

    @property
    def confusion_matrix(self) -> pd.DataFrame:
        """True against predicted classes, among the answered cases."""
        return self.multiclass.confusion_matrix(self.confidence)
