"""The explorer for more than two classes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from ..curves.multiclass import AVERAGES, Multiclass
from ..panels.catalog import PanelKey, with_marks_behind
from ..panels.spec import Mark, Panel
from ..panels.tracks import Series, calibration_bins
from ..panels.view import View
from ..render.state import number, pack
from .options import check_nothing_else, split_options
from .selectable import Selectable

#: The tiles of the view of all classes.
OVERVIEW_LABELS = {
    "flagged_share": "Coverage",
    "precision": "Accuracy when answered",
    "recall": "Right answers kept",
    "specificity": "Wrong ones set aside",
}


class MulticlassWidget(Selectable):
    """The confusion matrix of all classes, with a slider that sets unsure cases aside.

    Choosing a class opens the binary explorer for it against the rest. ``threshold``, ``point``
    and ``curve`` then speak for that class; otherwise for right against wrong answers.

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

    _classes: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, y_true: Any, proba: Any = None, **options: Any) -> None:
        reading, view = split_options("MulticlassWidget", options, Multiclass, self._options)
        if isinstance(y_true, Multiclass):
            check_nothing_else("Multiclass", proba, reading)
        #: The :class:`Multiclass` behind the widget.
        self.multiclass = model = (
            y_true if isinstance(y_true, Multiclass) else Multiclass(y_true, proba, **reading)
        )
        classes = [[(str(label), model.curve(label))] for label in model.classes]
        super().__init__([None, *model.classes], [[("", model.confidence)], *classes], view)

    @classmethod
    def from_estimator(cls, model: Any, X: Any, y: Any, **options: Any) -> "MulticlassWidget":
        """Explore a fitted classifier on ``X``; see :meth:`Multiclass.from_estimator`."""
        reading, view = split_options(
            "from_estimator", options, Multiclass.from_estimator, cls._options
        )
        return cls(Multiclass.from_estimator(model, X, y, **reading), **view)

    @property
    def confidence(self) -> float:
        """The top probability that a case needs to be answered, whichever class is open."""
        return self._all_thresholds()[0]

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

    @property
    def _class_matrix(self) -> Any:
        return self.confusion_matrix if self.selected is None else None

    def predict(self, new_scores: Any) -> Any:
        """Label new rows of probabilities with their top class, or None where too unsure.

        With a class open, say instead whether each row is flagged as that class.
        """
        if self.selected is not None:
            return super().predict(new_scores)
        return self.multiclass.predict(new_scores, self.confidence)

    @property
    def _rescaled_to(self) -> float | None:
        # The share of right answers is an outcome: resizing it would contradict the matrix.
        return None if self.selected is None else self.prevalence

    @property
    def _view(self) -> View:
        view = super()._view
        if self.selected is not None:
            return view
        areas = f"The macro average of the classes' own AUCs is {self.multiclass.auc():.3f}."
        return replace(
            view,
            overview=True,
            metrics=(*OVERVIEW_LABELS, *["cost"] * bool(self.costs)),
            labels=OVERVIEW_LABELS,
            remarks=(*view.remarks, areas),
        )

    def _extra_series(self) -> Series:
        if not self.multiclass._holds_probabilities:
            return {}
        count = calibration_bins(self.multiclass.confidence.n_rows)
        bins = self.multiclass.calibration("macro", bins=count, strategy="quantile")
        return {"class_average": (bins["predicted"].to_numpy(), bins["observed"].to_numpy())}

    def _catalog(self, keys: Sequence[PanelKey] = ()) -> dict[PanelKey, Panel]:
        panels = super()._catalog(keys)
        average = Mark(
            "line",
            "series",
            ("series1",),
            "class_average",
            size=1.5,
            dash=(2, 2),
            legend="mean of all classes",
        )
        return panels | {"calibration": with_marks_behind(panels["calibration"], average)}

    def _settle(self) -> None:
        super()._settle()
        summary = self.multiclass.to_frame()
        self._several = {"kind": "class", "matches": ["separate"], "tests": {}}
        self._summary = {
            "columns": list(summary.columns),
            "rows": [list(map(number, row)) for row in summary.to_numpy(dtype=float)],
            "averages": list(AVERAGES),
        }

    def _send_curves(self) -> None:
        """Add what each row of the confidence table brings to each cell of the matrix."""
        super()._send_curves()
        track, cells = self._tracks[0], len(self.multiclass.classes) ** 2
        cases = track.curve.record.cases
        rows = np.searchsorted(track.rows, track.table.row_at(cases.scores))
        places, which = np.unique(rows * cells + self.multiclass._cells, return_inverse=True)
        self._classes = {
            "rows": pack(places // cells),
            "cells": pack(places % cells),
            "counts": pack(np.bincount(which, cases.design.masses)),
            "summary": self._summary,
            "labels": OVERVIEW_LABELS,
        }

    def _exact_state(self, thresholds: list[float]) -> dict[str, Any]:
        state = super()._exact_state(thresholds)
        if self.selected is None and self.threshold not in self._tracks[0].thresholds:
            state["rows"][0]["matrix"] = pack(self.confusion_matrix.to_numpy().ravel())
        return state

    def _text(self) -> str:
        if self.selected is not None:
            return super()._text()
        return "\n\n".join(
            [
                f"{self.title or self.multiclass}\nAnswering when confidence ≥ {self.threshold}: "
                f"coverage {self.coverage:.3f}, accuracy on those {self.accuracy:.3f}",
                self.confusion_matrix.to_string(max_rows=20, max_cols=20),
            ]
        )
