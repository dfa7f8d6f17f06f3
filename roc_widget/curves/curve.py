"""The public face of the table."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any
from weakref import WeakValueDictionary

import pandas as pd

from ..choosing.bootstrap import Bootstrap, bootstrap
from ..choosing.confidence import is_exact
from ..choosing.costs import Costs
from ..choosing.drawing import rows_to_label
from ..choosing.goal import Goal
from ..choosing.neighbours import about_price
from ..choosing.point import OperatingPoint
from ..choosing.search import Search
from ..choosing.shortfalls import best_choice
from ..choosing.triage import Triage
from ..inputs.arrays import Array, is_lazy
from ..inputs.checks import as_count, as_share, check_choice, give_hint, methods_suggest_keywords
from ..inputs.cross_validation import Folding, scores_of
from ..inputs.detections import check_options
from ..inputs.estimators import frame_or_none
from ..inputs.sample import read_sample
from ..stats import areas, auc_intervals, bands, calibration
from ..stats.metrics import metric_name
from ..table.frames import FrameColumns, as_lazy, count_in_engine, engine_errors_explained
from . import hints
from .record import Record
from .scored_misses import check_no_scored_misses

DIRECTIONS = ("higher", "lower")
Bounds = dict[str, float] | None
_CURVES: "WeakValueDictionary[Record, Curve]" = WeakValueDictionary()


@methods_suggest_keywords
class Curve:
    """The exact outcome of every threshold on a score.

    Parameters
    ----------
    y_true : array-like, str or None
        The true labels, or their column in ``data``. With None, only the number flagged is known.
    y_score : array-like or str
        A score per row on any scale, ordered categories, or a column of probabilities per class.
        Stacks of masks and score maps count pixel by pixel.
    pos_label : optional
        The positive class. Needed unless the labels are booleans, {0, 1} or {-1, 1}.
    sample_weight : array-like or str, optional
        Sampling weights. Their scale changes no interval.
    counts : array-like or str, optional
        How many identical cases each row stands for. Results are those of repeating the rows.
    cluster : array-like or str, optional
        What rows that are not independent share, such as a patient. Intervals, tests and the
        bootstrap then allow for it.
    unit : array-like or str, optional
        For a detector, the image or document of each row. It is the row's cluster too.
    n_units : int, optional
        How many of those there are, also with no row. ``fp_per_unit`` needs it.
    direction : {"higher", "lower"}
        Whether ``score >= threshold`` or ``score <= threshold`` is flagged.
    classes : list, optional
        The class of each probability column. By default, matching column names or sorted order.
    missing : {"raise", "drop", "estimate", "missed"}
        "drop" leaves out rows that lack a label, score or weight. "estimate" keeps those that lack
        a label, and estimates from the rest. That needs the labelled rows to have been picked by
        this score or by chance. "missed" is for a detector: a row is a prediction that was right
        or wrong, or a positive with no score, which no threshold can flag.
    data : data frame or dict, optional
        Where column names are looked up.

    Examples
    --------
    >>> import roc_widget as rw
    >>> curve = rw.Curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> curve.auc
    0.75
    >>> curve.at(0.35)
    OperatingPoint(threshold=0.35, tp=2, fp=1, fn=0, tn=1, precision=0.667, recall=1.000)
    """

    _record: Record

    def __init__(
        self,
        y_true: Any,
        y_score: Any,
        *,
        pos_label: Any = None,
        sample_weight: Any = None,
        counts: Any = None,
        cluster: Any = None,
        unit: Any = None,
        n_units: int | None = None,
        direction: str = "higher",
        classes: Any = None,
        missing: str = "raise",
        data: Any = None,
    ) -> None:
        check_choice("direction", direction, DIRECTIONS)
        if is_lazy(data):
            check_options(missing, True, {"unit": unit, "n_units": n_units})
            names = FrameColumns(y_true, y_score, sample_weight, counts, cluster)
            with engine_errors_explained(data):
                counted = count_in_engine(data, names, pos_label, classes, direction, missing)
            self._record = Record(*counted, has_counts=counts is not None)
            check_no_scored_misses(self._record.table)
        else:
            sample = read_sample(
                y_true,
                {"y_score": y_score},
                sample_weight=sample_weight,
                counts=counts,
                cluster=cluster,
                unit=unit,
                n_units=n_units,
                pos_label=pos_label,
                classes=classes,
                missing=missing,
                data=data,
            )
            self._record = Record.count(sample.binary(), direction)
        _CURVES[self._record] = self
        if hint := hints.about_scores(self._record) or hints.about_labels(self._record):
            give_hint(hint)

    @classmethod
    def _from_record(cls, record: Record) -> "Curve":
        """Wrap counts that this package has made, in the same curve as long as that is held."""
        curve = _CURVES.setdefault(record, cls.__new__(cls))
        curve._record = record
        return curve

    @classmethod
    def from_frame(
        cls,
        frame: Any,
        label: str,
        score: str,
        *,
        pos_label: Any = None,
        sample_weight: str | None = None,
        counts: str | None = None,
        cluster: str | None = None,
        direction: str = "higher",
        missing: str = "raise",
    ) -> "Curve":
        """Count in the frame's own engine (Polars, DuckDB, Dask or Spark), never loading it whole.

        Up to 65,536 distinct scores the curve is exact. Beyond that it is a summary: counts are
        exact at the thresholds that it keeps, and :attr:`auc_bounds` brackets the AUC.

        Examples
        --------
        >>> import polars as pl, roc_widget as rw
        >>> frame = pl.LazyFrame({"fraud": [0, 0, 1, 1], "risk": [0.1, 0.4, 0.35, 0.8]})
        >>> rw.Curve.from_frame(frame, "fraud", "risk").auc_bounds
        (0.75, 0.75)
        """
        design = {"sample_weight": sample_weight, "counts": counts, "cluster": cluster}
        reading: Any = design | {"pos_label": pos_label, "direction": direction, "missing": missing}
        return cls(label, score, data=as_lazy(frame), **reading)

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
        pos_label: Any = None,
        sample_weight: Any = None,
        counts: Any = None,
        cluster: Any = None,
        missing: str = "raise",
    ) -> "Curve":
        """Score ``X`` with a classifier: by ``predict_proba``, else ``decision_function``.

        Parameters
        ----------
        model : scikit-learn classifier
            Without ``cv``, a fitted one must not have been trained on these rows.
        X, y
        cv : int or splitter, optional
            Score each row with a clone that was trained on the other folds, with clusters kept
            together. A model that is not fitted gets five folds.
        params : dict, optional
            What each clone's ``fit`` gets, as in ``cross_val_predict``. Without it, weights and
            clusters go where scikit-learn's metadata routing asks for them. Where nothing says
            whether your model is fitted with ``sample_weight``, you are asked to.
        response_method : {"auto", "predict_proba", "decision_function"}
        pos_label, sample_weight, counts, cluster, missing
            As for :class:`Curve`.

        Examples
        --------
        >>> import roc_widget as rw
        >>> from sklearn.linear_model import LogisticRegression
        >>> rows = rw.datasets.breast_cancer()
        >>> X, y = rows[["radius"]], rows["diagnosis"] == "malignant"
        >>> round(rw.Curve.from_estimator(LogisticRegression(), X, y, cv=5).auc, 2)
        0.93
        """
        design = {"sample_weight": sample_weight, "counts": counts, "cluster": cluster}
        reading = design | {"pos_label": pos_label}
        scores, classes = scores_of(model, X, y, response_method, Folding(cv, params, **reading))
        return cls(y, scores, classes=classes, missing=missing, data=frame_or_none(X), **reading)

    @property
    def pos_label(self) -> Any:
        """The label of the positive class."""
        return self._record.classes.positive

    @property
    def direction(self) -> str:
        """Whether "higher" or "lower" scores are flagged."""
        return self._record.table.direction

    @property
    def n_rows(self) -> int:
        """The number of rows counted; with ``counts``, of the cases that they stand for."""
        return self._record.table.cases

    @property
    def n_labelled(self) -> int:
        """How many of them have a label."""
        labelling = self._record.table.labelling
        return labelling.count + labelling.set_aside if labelling else self.n_rows

    @property
    def n_clusters(self) -> int | None:
        """The number of clusters, or None without ``cluster``."""
        return self._record.table.clusters.count if self._record.table.clusters else None

    @property
    def n_dropped(self) -> int:
        """The number of rows that were empty, or that ``missing="drop"`` left out."""
        return self._record.dropped

    @property
    def prevalence(self) -> float:
        """The (weighted) share of positives."""
        return self._record.table.prevalence

    def prevalence_interval(self, *, level: float = 0.95) -> tuple[float, float]:
        """Return the confidence interval of the share of positives, also from some labels.

        Examples
        --------
        >>> import roc_widget as rw
        >>> curve = rw.Curve([1] * 20 + [0] * 80, range(100))
        >>> [round(end, 2) for end in curve.prevalence_interval()]
        [0.13, 0.29]
        """
        return self._record.prevalence_interval(level)

    @cached_property
    def auc(self) -> float:
        """The area under the ROC curve; a tie counts as half. Under 0.5, it comes with a hint."""
        if hint := hints.about_auc(self._record):
            give_hint(hint)
        return self._record.auc

    @property
    def is_summary(self) -> bool:
        """Whether :meth:`from_frame` had to merge neighbouring scores."""
        return self._record.table.far_ends is not None

    @property
    def auc_bounds(self) -> tuple[float, float]:
        """The least and the most that the exact AUC can be; equal unless this is a summary."""
        return self._record.auc_bounds

    @property
    def average_precision(self) -> float:
        """The step sum under the precision-recall curve, as in scikit-learn."""
        return self._record.average_precision

    @property
    def eer(self) -> float:
        """The equal error rate: where the ROC curve has as many misses as false alarms, in shares.

        ``best("eer")`` gives the threshold that comes nearest.
        """
        return areas.equal_error_rate(self._record.table)

    @property
    def accuracy_ratio(self) -> float:
        """The CAP curve's gain over chance as a share of a perfect model's: 2 AUC - 1."""
        return 2 * self._record.auc - 1

    @property
    def min_auc_pr(self) -> float:
        """The precision-recall area that no model can fall below (Boyd et al., 2012)."""
        return areas.min_auc_pr(self.prevalence)

    @property
    def normalized_auc_pr(self) -> float:
        """Average precision rescaled to run from 0 at :attr:`min_auc_pr` to 1."""
        return (self.average_precision - self.min_auc_pr) / (1 - self.min_auc_pr)

    @property
    def brier_score(self) -> float:
        """The mean squared error of the probabilities."""
        calibration.check_probabilities(self._record.table, "The Brier score")
        return self._record.brier_score

    def auc_interval(self, *, level: float = 0.95, method: str = "auto") -> tuple[float, float]:
        """Return the AUC's confidence interval, or NaNs with under two cases in a class.

        Parameters
        ----------
        level : float
        method : {"auto", "delong"}
            "auto" keeps its level at a high AUC too. "delong" is the plain symmetric interval
            that R's pROC gives, which is too narrow there.

        Examples
        --------
        >>> import roc_widget as rw
        >>> curve = rw.Curve([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9])
        >>> [round(end, 2) for end in curve.auc_interval(method="delong")]
        [0.58, 1.0]
        """
        check_choice("method", method, auc_intervals.METHODS)
        return self._record.auc_interval(level, method)

    def interval(
        self, metric: str, *, at: Mapping[str, float], level: float = 0.95
    ) -> tuple[float, float]:
        """Return the interval of recall at a fixed specificity, or the reverse.

        The threshold that gives that specificity is itself estimated, so this is wider than the
        interval at any one threshold. "fnr" and "fpr" may stand for their complements.

        Examples
        --------
        >>> import roc_widget as rw
        >>> data = rw.datasets.breast_cancer()
        >>> curve = rw.Curve("diagnosis", "score", data=data, pos_label="malignant")
        >>> [round(end, 2) for end in curve.interval("recall", at={"specificity": 0.9})]
        [0.39, 0.59]
        """
        if not isinstance(at, Mapping) or len(at) != 1:
            raise TypeError(f'at must be one rate, such as {{"specificity": 0.9}}, not {at!r}.')
        ((held, value),) = at.items()
        value = as_share(f"at[{held!r}]", value, zero=True, one=True)
        names = metric_name(metric), metric_name(held, "The key of at")
        return bands.rate_at_other(self._record.table, *names, value, level)

    def partial_auc(self, max_fpr: float, *, standardized: bool = False) -> float:
        """Return the ROC area up to ``max_fpr``; ``standardized`` applies McClish's correction.

        Examples
        --------
        >>> import roc_widget as rw
        >>> curve = rw.Curve([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9])
        >>> round(curve.partial_auc(0.1), 4)
        0.0667
        """
        max_fpr = as_share("max_fpr", max_fpr, one=True)
        return areas.partial_roc_area(self._record.table, max_fpr, standardized)

    def fpr_at_tpr(self, tpr: float = 0.95) -> float:
        """Return the false positive rate of the first threshold whose recall reaches ``tpr``.

        Examples
        --------
        >>> import roc_widget as rw
        >>> curve = rw.Curve([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9])
        >>> round(curve.fpr_at_tpr(0.95), 3)
        0.333
        """
        return areas.fpr_at_tpr(self._record.table, as_share("tpr", tpr, zero=True, one=True))

    def roc_band(self, kind: str = "pointwise", *, level: float = 0.95) -> pd.DataFrame:
        """Return a "pointwise" or "simultaneous" band: ``low`` and ``high`` recall by ``fpr``.

        Examples
        --------
        >>> import roc_widget as rw
        >>> curve = rw.Curve([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9])
        >>> list(curve.roc_band("simultaneous"))
        ['fpr', 'low', 'high']
        """
        low, high = bands.roc_band(self._record.table, kind, level)
        return pd.DataFrame({"fpr": bands.RATES, "low": low, "high": high})

    def calibration(
        self, *, bins: int = 10, strategy: str = "uniform", level: float = 0.95
    ) -> pd.DataFrame:
        """Return each bin's mean ``predicted`` and ``observed`` rate, with ``low`` and ``high``.

        Parameters
        ----------
        bins : int
        strategy : {"uniform", "quantile"}
            Bins of equal width, or with equal shares of the cases, as in scikit-learn.
        level : float
            The confidence level of the observed rate's interval.

        Examples
        --------
        >>> import roc_widget as rw
        >>> curve = rw.Curve([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9])
        >>> curve.calibration(bins=2)["observed"].round(2).tolist()
        [0.33, 0.67]
        """
        calibration.check_probabilities(self._record.table, "Calibration")
        bins = as_count("bins", bins, 1, 10_000)
        check_choice("strategy", strategy, calibration.STRATEGIES)
        columns = self._record.calibration(bins, strategy, level)._asdict()
        index = pd.Index(columns.pop("start"), name=calibration.STRATEGIES[strategy])
        return pd.DataFrame(columns, index=index)

    def at(
        self, threshold: float, *, costs: Costs | None = None, prevalence: float | None = None
    ) -> OperatingPoint:
        """Return the outcome of a threshold.

        Parameters
        ----------
        threshold : float
            With ordered categories, a level's name will do. On a summary it may move to the
            nearest threshold with exact counts.
        costs : Costs, optional
            What ``cost`` adds up. By default each error costs 1.
        prevalence : float, optional
            Resize the classes to this share of positives, keeping their total.

        Examples
        --------
        >>> import roc_widget as rw
        >>> curve = rw.Curve([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9])
        >>> round(curve.at(0.5, prevalence=0.1).precision, 2)
        0.18
        """
        threshold = self._record.scoring.threshold("threshold", threshold, finite=False)
        return self._record.scenario(costs, prevalence).point(threshold)

    def to_frame(
        self, *, costs: Costs | None = None, prevalence: float | None = None
    ) -> pd.DataFrame:
        """Return the counts and every metric at each distinct score, from flagging nothing on.

        Examples
        --------
        >>> import roc_widget as rw
        >>> curve = rw.Curve([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9])
        >>> curve.to_frame()["tp"].tolist()
        [0, 1, 2, 2, 3, 3, 3]
        """
        return self._record.scenario(costs, prevalence).to_frame()

    def best(
        self,
        metric: str = "youden",
        *,
        at_least: Bounds = None,
        at_most: Bounds = None,
        confidence: float | None = None,
        costs: Costs | None = None,
        prevalence: float | None = None,
    ) -> OperatingPoint:
        """Search every threshold for the best value of a metric.

        Parameters
        ----------
        metric : str
            Any metric with a better direction, such as "f1", "youden" or "cost"; "eer" for the
            most nearly equal error rates; or "flagged" for as many as the limits allow.
        at_least, at_most : dict, optional
            Limits on any metrics. If none can be met, the error says what can.
        confidence : float, optional
            Without it the limits are met on this sample, and break on new data about half the
            time. With it they hold in the population with that confidence: exactly for
            independent rows of equal weight, and otherwise approximately.
        costs, prevalence : optional
            As for :meth:`at`.

        Examples
        --------
        >>> import roc_widget as rw
        >>> curve = rw.Curve([0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.6, 0.9])
        >>> curve.best("specificity", at_least={"recall": 0.95}).threshold
        0.3
        """
        scenario = self._record.scenario(costs, prevalence)
        search = Search(scenario, Goal.read(metric, at_least, at_most, confidence))
        return replace(scenario, searched=True).point(_best_thresholds(search)[0])

    def to_label(
        self,
        n: int,
        *,
        at_least: Bounds = None,
        at_most: Bounds = None,
        threshold: float | None = None,
        skip: Any = (),
        seed: int = 0,
    ) -> Array:
        """Return the positions of the ``n`` rows to label next, or of all that are left.

        They depend only on the scores, the labels so far and these arguments. Ask for ten or
        twenty at a time: each batch is steered by the answers to the last.

        Parameters
        ----------
        n : int
        at_least, at_most : dict, optional
            The limits that :meth:`best` is to show with confidence.
        threshold : float, optional
            With no limits, the threshold at which to narrow the intervals.
        skip : positions, optional
            Rows not to offer. Label a case that is too hard as the wrong answer instead, or the
            promise is only about the easy ones.
        seed : int

        Examples
        --------
        >>> import roc_widget as rw
        >>> rows = rw.datasets.queries()
        >>> len(rw.Curve(None, rows["score"]).to_label(10, at_least={"precision": 0.9}))
        10
        """
        goal = Goal.read("recall", at_least, at_most)
        if threshold is None and not goal.limits:
            raise ValueError(
                'Say what the labels are for: pass a limit, such as at_least={"precision": 0.9}, '
                "or the threshold= at which to narrow the intervals."
            )
        at = None if threshold is None else self._record.scoring.threshold("threshold", threshold)
        n, seed = as_count("n", n, 1, 100_000), as_count("seed", seed, 0, 2**63)
        return rows_to_label(self._record.cases, self._record.table, n, goal, at, skip, seed)

    def triage(
        self,
        review_from: float,
        threshold: float,
        *,
        costs: Costs | None = None,
        prevalence: float | None = None,
    ) -> Triage:
        """Return the outcome of flagging from ``threshold``, and reviewing from ``review_from``.

        Examples
        --------
        >>> import roc_widget as rw
        >>> rw.Curve([0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.6, 0.9]).triage(0.3, 0.8).reviewed
        2
        """
        read = partial(self._record.scoring.threshold, finite=False)
        ends = read("review_from", review_from), read("threshold", threshold)
        return self._record.scenario(costs, prevalence).triage(*ends)

    def best_triage(
        self,
        metric: str = "cost",
        *,
        at_least: Bounds = None,
        at_most: Bounds = None,
        confidence: float | None = None,
        costs: Costs | None = None,
        prevalence: float | None = None,
    ) -> Triage:
        """Search every pair of thresholds, as :meth:`best` does single ones.

        "reviewed" and "reviewed_share" can be the goal, or have an upper limit. Any other metric
        speaks for its own end, as in :class:`Triage`. Among equals, the fewest reviews win.

        Examples
        --------
        >>> import roc_widget as rw
        >>> curve = rw.Curve([0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.6, 0.9])
        >>> policy = curve.best_triage("reviewed", at_least={"recall": 1, "specificity": 1})
        >>> policy.review_from, policy.threshold
        (0.3, 0.8)
        """
        scenario = self._record.scenario(costs, prevalence)
        search = Search(scenario, Goal.read(metric, at_least, at_most, confidence), zone=True)
        threshold, review_from = _best_thresholds(search)
        return replace(scenario, searched=True).triage(review_from, threshold)

    def bootstrap_best(
        self,
        metric: str = "youden",
        *,
        at_least: Bounds = None,
        at_most: Bounds = None,
        costs: Costs | None = None,
        prevalence: float | None = None,
        n: int = 2000,
        seed: int | None = 0,
        level: float = 0.95,
    ) -> Bootstrap:
        """Repeat :meth:`best` on ``n`` resamples, and test on the cases left out.

        It resamples the cases of each class, or with ``cluster`` whole clusters.

        Examples
        --------
        >>> import roc_widget as rw
        >>> data = rw.datasets.breast_cancer()
        >>> curve = rw.Curve("diagnosis", "score", data=data, pos_label="malignant")
        >>> result = curve.bootstrap_best("youden", n=200)
        >>> result.out_of_bag < result.in_sample
        True
        """
        scenario = self._record.scenario(costs, prevalence)
        goal = Goal.read(metric, at_least, at_most)
        return bootstrap(scenario, self._record.cases, goal, n, seed, level)

    def __repr__(self) -> str:
        if (table := self._record.table).detector:
            return (
                f"Curve({self.n_rows - table.missed:,} predictions, {table.positives:,} positives, "
                f"{table.missed:,} never proposed, average_precision={self.average_precision:.3f})"
            )
        labelled = f"{self.n_labelled:,} labelled, " if self._record.table.labelling else ""
        return (
            f"Curve({self.n_rows:,} rows, {labelled}pos_label={self.pos_label!r}, "
            f"prevalence={self.prevalence:.3g}, auc={self._record.auc:.3f})"
        )


def _best_thresholds(search: Search) -> tuple[float, float]:
    choice = best_choice(search)
    if hint := about_price(search, choice):
        give_hint(hint)
    if search.tests and not is_exact(search.scenario):
        give_hint("With weights, clusters, units, few labels or folds, confidence is approximate.")
    return search.thresholds(choice)
