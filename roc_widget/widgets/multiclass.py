"""The explorer for more than two classes."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import traitlets
from typing_extensions import Unpack

from ..curves.multiclass import Multiclass
from ..model.changes import with_data
from ..model.data import Data, Panels
from ..model.model import Model
from ..panels.catalog import DEFAULT_PANELS, reference
from ..panels.formats import told_apart
from ..panels.kinds import CLASSES
from ..panels.palette import SERIES, series_color
from ..panels.spec import Mark, Panel
from ..panels.tracks import Series, calibration_bins
from .explorer import SEVERAL_FILES, Explorer
from .options import ClassEstimatorOptions, ClassOptions, check_nothing_else, split
from .traits import OfModel

_RATES = np.linspace(0, 1, 61) ** 2
_AVERAGE = Mark(
    "line",
    "series",
    "series1",
    "class_average",
    size=1.5,
    dash=(2, 2),
    legend="mean of all classes",
)


def _class_panels(names: list[str], panels: Panels) -> Panels:
    """Up to ten classes each get a colour. The marks are the same whatever the number."""
    keys = dict(enumerate(told_apart(names, 18) if len(names) <= SERIES else []))
    lines = [
        Mark("line", "series", series_color(i), f"class_{i}", size=1.25, legend=keys.get(i))
        for i in range(SERIES)
    ]
    marks = (
        reference("diagonal"),
        Mark("line", "series", "muted", "other_classes", size=1, opacity=0.4),
        *lines,
        Mark("line", "series", "ink", "micro", size=2.5, dash=(1, 3), legend="micro average"),
        Mark("line", "series", "ink", "macro", size=2, legend="macro average"),
    )
    x, y, bins = panels["roc"].x, panels["roc"].y, panels["calibration"]
    roc = Panel("class_roc", "ROC of each class", x, y, marks, of_all_classes=True)
    return panels | {"calibration": replace(bins, marks=(_AVERAGE, *bins.marks)), "class_roc": roc}


def _class_lines(classes: Multiclass) -> Series:
    """Read off at fixed rates and rounded, since these are saved and must show no single case."""
    curves = classes.roc_curves(rates=_RATES).round(3)
    x, lines = np.append(0, _RATES), [np.append(0, column) for column in curves.to_numpy().T]
    *own, micro, macro = lines
    each = {f"class_{i}": (x, line) for i, line in enumerate(own)}
    if len(own) > SERIES:
        broken = np.ravel([[*line, np.nan] for line in own])
        each = {"other_classes": (np.tile([*x, np.nan], len(own)), broken)}
    return each | {"micro": (x, micro), "macro": (x, macro)}


def _data_of(classes: Any) -> Data:
    if not isinstance(classes, Multiclass):
        raise TypeError(f"multiclass must be a Multiclass, not {type(classes).__name__}.")
    series: Series = {}
    if classes.holds_probabilities:
        count = calibration_bins(classes.confidence.n_rows)
        bins = classes.calibration("macro", bins=count, strategy="quantile")
        series["class_average"] = bins["predicted"].to_numpy(), bins["observed"].to_numpy()
    curves = {None: classes.confidence._record}
    curves |= zip(classes.classes, classes._records, strict=True)
    panels = partial(_class_panels, list(map(str, classes.classes)))
    fixed, lines = "assign to multiclass instead", _class_lines(classes)
    return Data(curves, CLASSES, classes, series, panels, fixed=fixed, first_series=lines)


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

    _files = SEVERAL_FILES

    multiclass: OfModel[Multiclass, Multiclass] = OfModel(
        _classes_of,
        lambda model, classes: with_data(model, _data_of(classes)),
        "The Multiclass on show. Assigning another replaces the data and keeps the settings.",
    )

    def __init__(self, y_true: Any, proba: Any = None, **options: Unpack[ClassOptions]) -> None:
        reading, view = split("MulticlassWidget", options, ClassOptions)
        if isinstance(y_true, Multiclass):
            check_nothing_else("Multiclass", proba, reading)
        classes = y_true if isinstance(y_true, Multiclass) else Multiclass(y_true, proba, **reading)
        super().__init__(_data_of(classes), view)

    @traitlets.default("panels")
    def _usual_panels(self) -> tuple[str, ...]:
        return (*DEFAULT_PANELS, "class_roc")

    @classmethod
    def from_estimator(
        cls, model: Any, X: Any, y: Any, **options: Unpack[ClassEstimatorOptions]
    ) -> "MulticlassWidget":
        """Explore a classifier on ``X``; see :meth:`Curve.from_estimator`.

        Examples
        --------
        >>> import roc_widget as rw
        >>> from sklearn.datasets import load_iris
        >>> from sklearn.naive_bayes import GaussianNB
        >>> w = rw.MulticlassWidget.from_estimator(GaussianNB(), *load_iris(return_X_y=True), cv=5)
        >>> round(w.multiclass.recall("macro"), 2)
        0.95
        """
        reading, view = split("from_estimator", options, ClassEstimatorOptions)
        return cls(Multiclass.from_estimator(model, X, y, **reading), **view)

    @property
    def confidence(self) -> float:
        """The top probability that a case needs to be answered, whichever class is open."""
        return self._now.current[0]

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
