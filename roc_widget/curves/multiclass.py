"""Curves and averages for more than two classes."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..choosing.decisions import is_flagged
from ..inputs.arrays import Array
from ..inputs.cases import Cases
from ..inputs.checks import (
    as_number,
    check_choice,
    give_hint,
    listed,
    methods_suggest_keywords,
    suggestion,
)
from ..inputs.columns import read_column
from ..inputs.cross_validation import Folding, scores_of
from ..inputs.estimators import frame_or_none
from ..inputs.labels import Classes
from ..inputs.missing import check_missing
from ..inputs.sample import read_sample
from ..inputs.scoring import Scoring
from ..stats.metrics import METRICS, Rows
from ..table.counting import outline, rows_of_cases
from ..table.table import Table
from .curve import Curve
from .hints import about_training
from .record import Record

MOST_CLASSES = 200
AVERAGES = ("micro", "macro", "weighted")
_SUMMARY = ("auc", "average_precision", "precision", "recall", "f1")


@methods_suggest_keywords
class Multiclass:
    """One-vs-rest curves for every class, their averages, and the confusion matrix.

    Each method takes ``average``: "micro" pools all decisions, "macro" is the plain mean over
    classes, "weighted" weighs them by their cases, and None gives a Series with a value per
    class. The means leave out a class that has no cases. One that is never predicted counts
    with a precision of 0, as in scikit-learn.

    Parameters
    ----------
    y_true : array-like or str
        The labels, or their one-hot matrix.
    proba : array-like of shape (n_rows, n_classes), or a list of columns in ``data``
        Probabilities, which need not add up to 1. Logits need a softmax first.
    classes : list, optional
        The class of each column. By default, matching column names or sorted order.
    sample_weight, counts, cluster, missing, data
        As for :class:`Curve`.

    Examples
    --------
    >>> import roc_widget as rw
    >>> digits = rw.datasets.digits()
    >>> classes = rw.Multiclass(digits["digit"], digits.filter(like="p_"))
    >>> classes.auc("macro") > classes.curve(8).auc
    True
    """

    def __init__(
        self,
        y_true: Any,
        proba: Any,
        *,
        classes: Any = None,
        sample_weight: Any = None,
        counts: Any = None,
        cluster: Any = None,
        missing: str = "raise",
        data: Any = None,
    ) -> None:
        check_missing(missing, "for several classes at once. Make a ROCWidget for each.")
        design = {"sample_weight": sample_weight, "counts": counts, "cluster": cluster}
        reading: Any = design | {"classes": classes, "missing": missing, "data": data}
        sample = read_sample(y_true, {"proba": proba}, **reading)
        scores, labels = sample.scores[0][1], sample.labels.values
        if scores.ndim == 1:
            raise ValueError(
                "proba is a single column, but needs one per class, as predict_proba gives. "
                "For one score, use Curve or ROCWidget."
            )
        if (count := max(len(labels), scores.shape[1])) > MOST_CLASSES:
            raise ValueError(
                f"y_true and proba make {count:,} classes, and at most {MOST_CLASSES} are "
                "supported. Check that y_true is not an ID, or merge the rare classes."
            )
        self._scoring = sample.matrix_scoring(0, are_classes=True)
        #: The class of each column.
        self.classes: list[Any] = list(self._scoring.columns or ())
        self._scores = np.array(scores, order="F")
        self._sample = replace(sample, scores=[])
        self._truth = np.array([self.classes.index(label) for label in labels])[sample.labels.codes]
        self._predicted = scores.argmax(axis=1)
        self._curves: dict[int, Curve] = {}
        if self._scoring.hint:
            give_hint(self._scoring.hint)

    @classmethod
    def from_estimator(
        cls,
        model: Any,
        X: Any,
        y: Any,
        *,
        cv: Any = None,
        params: Mapping[str, Any] | None = None,
        response_method: str = "auto",
        sample_weight: Any = None,
        counts: Any = None,
        cluster: Any = None,
        missing: str = "raise",
    ) -> "Multiclass":
        """Score ``X`` with a classifier, as :meth:`Curve.from_estimator` does.

        Examples
        --------
        >>> import roc_widget as rw
        >>> from sklearn.datasets import load_iris
        >>> from sklearn.naive_bayes import GaussianNB
        >>> rw.Multiclass.from_estimator(GaussianNB(), *load_iris(return_X_y=True), cv=5).classes
        [0, 1, 2]
        """
        design = {"sample_weight": sample_weight, "counts": counts, "cluster": cluster}
        scores, classes = scores_of(model, X, y, response_method, Folding(cv, params, **design))
        result = cls(y, scores, classes=classes, missing=missing, data=frame_or_none(X), **design)
        if hint := about_training(result.confidence.prevalence, result.confidence._record.scoring):
            give_hint(hint)
        return result

    def curve(self, label: Any) -> Curve:
        """Return the curve of one class against the rest.

        Examples
        --------
        >>> import roc_widget as rw
        >>> digits = rw.datasets.digits()
        >>> classes = rw.Multiclass(digits["digit"], digits.filter(like="p_"))
        >>> round(classes.curve(8).auc, 3)
        0.984
        """
        if label not in self.classes:
            raise ValueError(f"There is no class {label!r}. {suggestion(label, self.classes)}")
        k = self.classes.index(label)
        if k not in self._curves:
            sides = Classes(self.classes[k], None, self._sample.truth.name)
            scoring = self._scoring.of(self.classes[k])
            cases = self._sample.cases(self._truth == k, self._scores[:, k], sides, scoring)
            self._curves[k] = Curve._from_record(Record.count(cases))
        return self._curves[k]

    @cached_property
    def confidence(self) -> Curve:
        """The curve of right against wrong answers, scored by the top probability."""
        is_right, top = self._truth == self._predicted, self._scores.max(axis=1)
        scoring = Scoring(
            "confidence", provenance=self._scoring.provenance, hint=self._scoring.hint
        )
        cases = self._sample.cases(is_right, top, Classes("right", "wrong"), scoring)
        return Curve._from_record(Record.count(cases))

    @cached_property
    def _pooled(self) -> Curve:
        positive = np.arange(len(self.classes))[:, None] == self._truth
        design = self._sample.design.take(np.arange(positive.size) % len(self._truth))
        scores, origin = self._scores.ravel(order="F"), self._sample.origin
        pooled = Cases(positive.ravel(), scores, design, Classes(True, False), origin)
        return Curve._from_record(Record.count(pooled))

    @cached_property
    def _records(self) -> list[Record]:
        return [self.curve(label)._record for label in self.classes]

    @cached_property
    def _outline(self) -> Record:
        """As much of ``_pooled`` as its areas and its ROC curve need."""
        table = outline([record.cases for record in self._records], "higher")
        return Record(table, Classes(True, False), Scoring(), 0)

    @cached_property
    def _support(self) -> Array:
        return self._add_up(self._truth, len(self.classes))

    def _add_up(self, places: Array, length: int, kept: Any = slice(None)) -> Array:
        """The total of the kept cases at each place: whole numbers, unless there are weights."""
        design = self._sample.design
        masses = design.masses
        totals = np.bincount(places[kept], None if masses is None else masses[kept], length)
        return totals.astype(np.int64) if design.weights is None else totals

    def _average(self, values: Any, average: str | None) -> Any:
        values = np.asarray(values, dtype=np.float64)
        if average is None:
            return pd.Series(values, index=self.classes)
        check_choice("average", average, AVERAGES)
        support = self._support if average == "weighted" else self._support > 0
        weights = ~np.isnan(values) * support
        return float(np.nansum(values * weights) / weights.sum()) if weights.any() else np.nan

    def _of_curves(self, read: Any, average: str | None) -> Any:
        if average == "micro":
            return read(Curve._from_record(self._outline))
        return self._average([read(self.curve(label)) for label in self.classes], average)

    @cached_property
    def _matrix(self) -> Array:
        return self.confusion_matrix().to_numpy(dtype=np.float64)

    def _of_matrix(self, metric: str, average: str | None) -> Any:
        matrix = self._matrix
        tp, actual, called = np.diag(matrix), matrix.sum(axis=1), matrix.sum(axis=0)
        counts = [tp, called - tp, actual - tp, matrix.sum() - actual - called + tp]
        if average == "micro":
            counts = [count.sum() for count in counts]
        tp, fp, fn, tn = counts
        values = METRICS[metric].compute(Rows(np.nan, tp, fp, fn, tn, np.nan))
        if average == "micro":
            return float(values)
        # Leaving out a class that is never predicted would reward ignoring it.
        return self._average(values if average is None else np.nan_to_num(values), average)

    def auc(self, average: str | None = "macro") -> Any:
        """Return the one-vs-rest area under the ROC curve.

        Examples
        --------
        >>> import roc_widget as rw
        >>> digits = rw.datasets.digits()
        >>> classes = rw.Multiclass(digits["digit"], digits.filter(like="p_"))
        >>> round(classes.auc("micro"), 3)
        0.995
        """
        return self._of_curves(lambda curve: curve._record.auc, average)

    def average_precision(self, average: str | None = "macro") -> Any:
        """Return the one-vs-rest average precision.

        Examples
        --------
        >>> import roc_widget as rw
        >>> digits = rw.datasets.digits()
        >>> classes = rw.Multiclass(digits["digit"], digits.filter(like="p_"))
        >>> round(classes.average_precision("macro"), 3)
        0.952
        """
        return self._of_curves(lambda curve: curve.average_precision, average)

    def fpr_at_tpr(self, tpr: float = 0.95, average: str | None = "macro") -> Any:
        """Return the one-vs-rest false positive rate where recall first reaches ``tpr``.

        Examples
        --------
        >>> import roc_widget as rw
        >>> digits = rw.datasets.digits()
        >>> classes = rw.Multiclass(digits["digit"], digits.filter(like="p_"))
        >>> round(classes.fpr_at_tpr(0.9), 3)
        0.017
        """
        return self._of_curves(lambda curve: curve.fpr_at_tpr(tpr), average)

    def brier_score(self, average: str | None = "macro") -> Any:
        """Return the one-vs-rest Brier score.

        Examples
        --------
        >>> import roc_widget as rw
        >>> digits = rw.datasets.digits()
        >>> classes = rw.Multiclass(digits["digit"], digits.filter(like="p_"))
        >>> round(classes.brier_score(), 3)
        0.015
        """
        if average == "micro":
            # Every class scores all rows, so pooling them is a plain mean.
            return float(self.brier_score(None).mean())
        return self._of_curves(lambda curve: curve.brier_score, average)

    def precision(self, average: str | None = "macro") -> Any:
        """Return the precision of predicting the class with the top probability.

        Examples
        --------
        >>> import roc_widget as rw
        >>> digits = rw.datasets.digits()
        >>> classes = rw.Multiclass(digits["digit"], digits.filter(like="p_"))
        >>> round(classes.precision("weighted"), 3)
        0.901
        """
        return self._of_matrix("precision", average)

    def recall(self, average: str | None = "macro") -> Any:
        """Return the recall of predicting the class with the top probability.

        Examples
        --------
        >>> import roc_widget as rw
        >>> digits = rw.datasets.digits()
        >>> classes = rw.Multiclass(digits["digit"], digits.filter(like="p_"))
        >>> classes.recall(None).round(2).loc[[0, 8]].to_dict()
        {0: 0.98, 8: 0.79}
        """
        return self._of_matrix("recall", average)

    def f1(self, average: str | None = "macro") -> Any:
        """Return the F1 score of predicting the class with the top probability.

        Examples
        --------
        >>> import roc_widget as rw
        >>> digits = rw.datasets.digits()
        >>> classes = rw.Multiclass(digits["digit"], digits.filter(like="p_"))
        >>> round(classes.f1("macro"), 3)
        0.901
        """
        return self._of_matrix("f1", average)

    def roc_curves(self, *, rates: Any = None) -> pd.DataFrame:
        """Return each class's recall against the rest, and the micro and macro averages.

        There is a row for each false positive rate in ``rates``, by default every hundredth.

        Examples
        --------
        >>> import roc_widget as rw
        >>> digits = rw.datasets.digits()
        >>> classes = rw.Multiclass(digits["digit"], digits.filter(like="p_"))
        >>> classes.roc_curves(rates=[0.01, 0.1])["macro average"].round(2).to_dict()
        {0.01: 0.88, 0.1: 0.98}
        """
        rates = np.linspace(0, 1, 101) if rates is None else np.asarray(rates, float)

        def recalls(table: Table) -> Array:
            if not table.positives or not table.negatives:
                return np.full(len(rates), np.nan)
            wanted = rates * table.negatives
            # Only the rows on either side of each rate, since interp would copy whole columns.
            after = np.searchsorted(table.fp, wanted.astype(table.fp.dtype), side="right")
            rows = np.union1d(after - 1, after).clip(0, len(table) - 1)
            return np.interp(wanted, table.fp[rows], table.tp[rows]) / table.positives

        columns = np.column_stack([recalls(record.table) for record in self._records])
        own = pd.DataFrame(columns, pd.Index(rates, name="fpr"), pd.Index(self.classes))
        macro = own.mean(axis=1)
        own["micro average"], own["macro average"] = recalls(self._outline.table), macro
        return own

    def calibration(
        self, average: str | None = "macro", *, bins: int = 10, strategy: str = "uniform"
    ) -> pd.DataFrame:
        """Return the ``predicted`` and ``observed`` rate per bin, averaged or for each class.

        Examples
        --------
        >>> import roc_widget as rw
        >>> digits = rw.datasets.digits()
        >>> classes = rw.Multiclass(digits["digit"], digits.filter(like="p_"))
        >>> classes.calibration(bins=2)["observed"].round(2).tolist()
        [0.01, 0.92]
        """
        if average == "micro":
            return self._pooled.calibration(bins=bins, strategy=strategy)
        curves = map(self.curve, self.classes)
        frames = [curve.calibration(bins=bins, strategy=strategy) for curve in curves]
        if average is None:
            return pd.concat(frames, keys=self.classes, names=["class"])
        wide = pd.concat(frames, keys=range(len(frames)), axis=1).sort_index()
        means = {
            name: [self._average(row, average) for row in wide.xs(name, axis=1, level=1).to_numpy()]
            for name in ("predicted", "observed")
        }
        return pd.DataFrame(means, index=wide.index)

    def confusion_matrix(self, threshold: float | None = None) -> pd.DataFrame:
        """Count true classes (rows) against predicted ones (columns).

        Cases whose top probability is under ``threshold`` are set aside.

        Examples
        --------
        >>> import roc_widget as rw
        >>> digits = rw.datasets.digits()
        >>> classes = rw.Multiclass(digits["digit"], digits.filter(like="p_"))
        >>> classes.confusion_matrix().loc[8, [1, 8]].to_dict()
        {1: 16, 8: 137}
        """
        count = len(self.classes)
        kept: Any = slice(None)
        if threshold is not None:
            threshold = as_number("threshold", threshold, finite=False)
            kept = is_flagged(self.confidence._record.cases.scores, threshold, "higher")
        return pd.DataFrame(
            self._add_up(self._cells, count * count, kept).reshape(count, count),
            index=pd.Index(self.classes, name="true"),
            columns=pd.Index(self.classes, name="predicted"),
        )

    def predict(self, proba: Any, threshold: float | None = None) -> Any:
        """Label rows of probabilities with their top class, or None under ``threshold``.

        Examples
        --------
        >>> import roc_widget as rw
        >>> classes = rw.Multiclass(["a", "b"], [[0.8, 0.2], [0.3, 0.7]])
        >>> classes.predict([[0.9, 0.1], [0.45, 0.55]], threshold=0.6).tolist()
        ['a', None]
        """
        column = read_column("proba", proba, matrix=True)
        scores, order = self._scoring.read_new(column)
        if order is None:
            raise ValueError("proba is a single column, but needs one per class.")
        labels = np.array(order, dtype=object)[scores.argmax(axis=1)]
        if threshold is not None:
            threshold = as_number("threshold", threshold)
            labels[~is_flagged(scores.max(axis=1), threshold, "higher")] = None
        return labels if column.index is None else pd.Series(labels, column.index, dtype=object)

    @cached_property
    def _cells(self) -> Array:
        """Each row's place in the flattened confusion matrix."""
        return self._truth * len(self.classes) + self._predicted

    @cached_property
    def _confidence_rows(self) -> Array:
        """The first row of the confidence's table that answers each case."""
        return rows_of_cases(self.confidence._record.table, self.confidence._record.cases.scores)

    @property
    def holds_probabilities(self) -> bool:
        """Whether every score lies between 0 and 1."""
        return all(record.table.holds_probabilities for record in self._records)

    def to_frame(self) -> pd.DataFrame:
        """Return a row of headline metrics for each class, then for each average.

        Examples
        --------
        >>> import roc_widget as rw
        >>> digits = rw.datasets.digits()
        >>> classes = rw.Multiclass(digits["digit"], digits.filter(like="p_"))
        >>> classes.to_frame().loc["macro average", ["auc", "f1"]].round(2).to_dict()
        {'auc': 0.99, 'f1': 0.9}
        """

        def summary(average: str | None) -> dict[str, Any]:
            figures = {name: getattr(self, name)(average) for name in _SUMMARY}
            figures["fpr_at_95_tpr"] = self.fpr_at_tpr(0.95, average)
            if self.holds_probabilities:
                figures["brier_score"] = self.brier_score(average)
            return figures

        classes = pd.DataFrame({"cases": self._support, **summary(None)})
        averages = {f"{a} average": {"cases": self._support.sum(), **summary(a)} for a in AVERAGES}
        return pd.concat([classes, pd.DataFrame.from_dict(averages, "index")])

    def __repr__(self) -> str:
        return f"Multiclass({self.confidence.n_rows:,} rows, classes {listed(self.classes)})"
