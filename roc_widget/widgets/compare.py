"""Several curves in one explorer: data sets, models, groups, periods, labels or folds."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NoReturn

import pandas as pd
from typing_extensions import Unpack

from ..choosing.goal import Goal
from ..choosing.point import OperatingPoint
from ..curves import families
from ..curves.curve import Bounds, Curve
from ..curves.record import Record
from ..curves.swaps import Swaps, swaps_between
from ..inputs.checks import give_hint, listed, suggests_keywords
from ..inputs.grouping import Grouping, read_groups
from ..inputs.periods import read_periods
from ..model import searches
from ..model.changes import with_data
from ..model.data import Data
from ..model.model import Model
from ..model.showing import view_of
from ..panels import kinds
from ..panels.summaries import SUMMARIES, summary_rows
from ..rules import new_data
from ..rules.predicting import check_known
from ..stats.metrics import listed_metrics
from ..table.table import CELLS
from .explorer import SEVERAL_FILES, Explorer
from .options import (
    Comparing,
    FoldOptions,
    GroupOptions,
    LabelOptions,
    ModelOptions,
    checked_rule,
    split,
    with_decisions,
)
from .traits import Fixed, OfModel, Synced, refused


def _read_curves(curves: Any, kind: kinds.Kind) -> dict[Any, Record]:
    if not isinstance(curves, Mapping) or not all(isinstance(c, Curve) for c in curves.values()):
        raise TypeError(
            'curves must be a dict such as {"test": rw.Curve(y, score)}. For several scores '
            "on the same rows, use CompareWidget.by_model."
        )
    if None in curves and kind.has_all:
        raise ValueError("None stands for all groups together, so no group can have that name.")
    most = families.MOST_MODELS if kind.same_rows else families.MOST_CURVES
    families.check_curve_count("curves", len(curves), "Pass fewer.", most)
    return {name: curve._record for name, curve in curves.items()}


def _with_curves(model: Model, curves: Any) -> Model:
    return with_data(model, model.data.with_records(_read_curves(curves, model.data.kind)))


def _by_name(model: Model, values: list[Any]) -> dict[Any, Any]:
    return Fixed(zip(model.data.own_records, values, strict=False))


class CompareWidget(Explorer):
    """Choose a threshold on one curve and see at once what it does on the others.

    ``threshold``, ``point``, ``curve`` and the methods of :class:`ROCWidget` speak for the
    ``selected`` curve.

    Parameters
    ----------
    curves : dict of Curve
        From 2 to 500 curves, by name.
    selected : optional
        The name of the curve that the slider moves; by default the first. Groups, periods
        and folds open on None, which is all rows together.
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

    _files = SEVERAL_FILES

    match: Synced[str, str] = Synced(lambda model: model.decision.match)
    trend: Synced[str, str] = Synced()
    curves: OfModel[dict[Any, Curve], Mapping[Any, Curve]] = OfModel(
        lambda model: _by_name(model, [Curve._from_record(t.record) for t in model.tracks]),
        _with_curves,
        "Every Curve, by name. Assigning others replaces the data and keeps the settings.",
    )
    points: OfModel[dict[Any, OperatingPoint], NoReturn] = OfModel(
        lambda model: _by_name(model, view_of(model).points),
        refused("points follow from the thresholds. Assign to thresholds instead."),
        "Every curve's outcome at its own threshold.",
    )
    thresholds: OfModel[dict[Any, float], Mapping[Any, float]] = OfModel(
        lambda model: _by_name(model, model.current),
        doc='Every curve\'s threshold. Setting some of them switches to match="separate".',
    )

    def __init__(self, curves: Mapping[Any, Curve], **options: Unpack[Comparing]) -> None:
        given: Any = curves
        if isinstance(given, Data):
            super().__init__(given, options)
        else:
            data = Data(_read_curves(curves, kinds.CURVES), kinds.CURVES)
            super().__init__(data, split("CompareWidget", options, Comparing)[1])

    @classmethod
    def _of(cls, curves: Any, kind: kinds.Kind, view: Any, **about: Any) -> "CompareWidget":
        data: Any = Data({}, kind, **about).with_records(curves)
        return cls(data, **view)

    @classmethod
    def _split(
        cls, y_true: Any, y_score: Any, grouping: Grouping, kind: kinds.Kind, options: Any
    ) -> "CompareWidget":
        reading, view = split(f"by_{kind.name}", options, GroupOptions)
        argument, places = grouping.column.argument, grouping.places
        remedy, most = (
            "Is it an ID or a measurement? Merge or bin its values.",
            families.MOST_GROUPS,
        )
        if places:
            remedy, most = "Pass a longer every=.", families.MOST_CURVES
        families.check_curve_count(argument, max(len(grouping.keys), 2), remedy, most)
        if (rule := checked_rule(reading.pop("rule", None))) is not None:
            new_data.check_split(rule, kind.name)
            reading = new_data.options_for(rule, reading)
            y_score = new_data.scores_like_before(rule, y_score, reading)
            check_known(rule, grouping.keys)
        curves = families.group_curves(y_true, y_score, grouping, **reading)
        families.check_curve_count(argument, len(curves), remedy)
        if reading.get("missing") == "missed" and not places:
            kind = replace(kind, summaries=("All", "Macro"))
        by_key = places and dict(zip(grouping.keys, places, strict=True))
        view = with_decisions(rule, view)
        return cls._of(curves, kind, view, places=by_key, crossed=grouping.crossed)

    @classmethod
    def by_model(cls, y_true: Any, scores: Any, **options: Unpack[ModelOptions]) -> "CompareWidget":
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
        cls, y_true: Any, y_score: Any, group: Any, **options: Unpack[GroupOptions]
    ) -> "CompareWidget":
        """Split one score by a column, at a shared threshold or with ``match="separate"``.

        A list of columns is crossed, and each group is then named by a tuple.

        Examples
        --------
        >>> import roc_widget as rw
        >>> people = rw.datasets.rand_health()
        >>> list(rw.CompareWidget.by_group("poor_health", "score", "sex", data=people).points)
        ['female', 'male']
        """
        rule = checked_rule(options.get("rule"))
        grouping = read_groups("group", group, options.get("data"), rule.crossed if rule else ())
        return cls._split(y_true, y_score, grouping, kinds.GROUPS, options)

    @classmethod
    def by_period(
        cls,
        y_true: Any,
        y_score: Any,
        when: Any,
        *,
        every: str = "W",
        **options: Unpack[GroupOptions],
    ) -> "CompareWidget":
        """Follow one threshold over time.

        Parameters
        ----------
        y_true, y_score
            As for :class:`Curve`.
        when : array-like or str
            Dates, times or ISO text. A row belongs to the period that its own clock shows.
        every : {"h", "D", "W", "M", "Q", "Y"}
            The length of a period. Each is named by its start.
        **options
            As for :class:`CompareWidget`. ``trend`` is the metric that is drawn over time, and
            ``rule`` a saved :class:`Rule` to follow.

        Examples
        --------
        >>> import roc_widget as rw
        >>> flights = rw.datasets.flights()
        >>> w = rw.CompareWidget.by_period("late", "score", "departure", data=flights, every="M")
        >>> len(w.points)
        8
        """
        grouping = read_periods(when, every, options.get("data"))
        return cls._split(y_true, y_score, grouping, kinds.PERIODS, options)

    @classmethod
    def by_label(
        cls, y_true: Any, y_score: Any, **options: Unpack[LabelOptions]
    ) -> "CompareWidget":
        """Choose a threshold for each label of a multi-label model, or one for all.

        Parameters
        ----------
        y_true, y_score : matrix, data frame, dict, or list of columns in ``data``
            A column of 0 and 1 for each label, and one of scores. Names such as "cat" and "p_cat"
            are matched; otherwise the order is.
        **options
            As for :class:`Curve` and :class:`CompareWidget`.

        Examples
        --------
        >>> import roc_widget as rw
        >>> ecg = rw.datasets.ecg()
        >>> w = rw.CompareWidget.by_label(ecg.iloc[:, :6], ecg.filter(like="p_"))
        >>> round(w.find_each("f1")["AF"].f1, 2)
        0.87
        """
        reading, view = split("by_label", options, LabelOptions)
        if (rule := checked_rule(reading.pop("rule", None))) is None:
            return cls._of(families.label_curves(y_true, y_score, **reading), kinds.LABELS, view)
        if rule.by != "label":
            raise ValueError("This rule is not for several labels. Pass its threshold= alone.")
        curves = new_data.curves_of_parts(rule, y_true, y_score, **reading)
        return cls._of(curves, kinds.LABELS, with_decisions(rule, view))

    @classmethod
    def by_fold(
        cls, y_true: Any, y_score: Any, fold: Any, **options: Unpack[GroupOptions]
    ) -> "CompareWidget":
        """Split out-of-fold scores by fold, and show their mean and spread at equal thresholds.

        Examples
        --------
        >>> import roc_widget as rw
        >>> people = rw.datasets.rand_health()
        >>> list(rw.CompareWidget.by_fold("poor_health", "score", "fold", data=people).points)
        [1, 2, 3, 4, 5]
        """
        grouping = read_groups("fold", fold, options.get("data"))
        return cls._split(y_true, y_score, grouping, kinds.FOLDS, options)

    @classmethod
    def from_cv_results(
        cls, cv_results: Any, X: Any, y: Any, **options: Unpack[FoldOptions]
    ) -> "CompareWidget":
        """Show the folds of ``cross_validate(..., return_estimator=True, return_indices=True)``.

        Examples
        --------
        >>> import roc_widget as rw
        >>> from sklearn.linear_model import LogisticRegression
        >>> from sklearn.model_selection import cross_validate
        >>> X, y = [[n] for n in range(20)], [0] * 10 + [1] * 10
        >>> kept = {"return_estimator": True, "return_indices": True}
        >>> results = cross_validate(LogisticRegression(), X, y, **kept)
        >>> len(rw.CompareWidget.from_cv_results(results, X, y).curves)
        5
        """
        reader = families.cross_validated_curves
        reading, view = split("from_cv_results", options, FoldOptions)
        return cls._of(reader(cv_results, X, y, **reading), kinds.FOLDS, view)

    @suggests_keywords
    def find_each(
        self,
        metric: str = "youden",
        *,
        at_least: Bounds = None,
        at_most: Bounds = None,
        confidence: float | None = None,
    ) -> dict[Any, OperatingPoint]:
        """Give every curve its own best threshold, as :meth:`find` does one, and return ``points``.

        A curve for which none qualifies keeps its threshold and gets the limits too, and a
        :class:`Hint` names it. The confidence is for each curve by itself.

        Examples
        --------
        >>> import roc_widget as rw
        >>> w = rw.CompareWidget.by_model([0, 0, 1, 1], {"old": [1, 3, 2, 4], "new": [1, 2, 3, 4]})
        >>> w.find_each("f1")["new"].threshold
        2.5
        """
        model = self._now
        if "separate" not in model.data.matches:
            raise ValueError(f"Every {model.data.kind.name} shares one threshold. Use find.")
        goal = Goal.read(metric, at_least, at_most, confidence)
        if goal.needs_zone or self.review_from is not None:
            raise ValueError(
                "A review zone is shared by all curves. Search for it with find, or set "
                "review_from to None to give each curve one threshold of its own."
            )
        each = self._search(
            lambda now: searches.find_each(now, goal),
            lambda now, found: searches.with_each(now, goal, found),
        )
        problems = {True: "No threshold qualifies", False: "Positives or negatives are lacking"}
        missed = [key for key, one in zip(model.data.keys, each, strict=False) if one is None]
        for has_both, problem in problems.items():
            if keys := [k for k in missed if model.data.records[k].table.has_trade_off == has_both]:
                give_hint(f"{problem} for {listed(keys, 30)}, so no threshold was changed there.")
        return self.points

    def swaps(self, challenger: Any) -> Swaps:
        """Compare another model with the selected one case by case, at the current thresholds.

        Examples
        --------
        >>> import roc_widget as rw
        >>> w = rw.CompareWidget.by_model([0, 0, 1, 1], {"old": [1, 3, 2, 4], "new": [1, 2, 3, 4]})
        >>> w.thresholds = {"old": 3, "new": 3}
        >>> w.swaps("new").caught
        1
        """
        model, data = self._now, self._now.data
        if not data.kind.same_rows:
            raise ValueError("Swaps need two scores for the same rows. Make the widget by_model.")
        pair = model.selected, data.index(challenger)
        if pair[0] == pair[1]:
            raise ValueError(
                f"{challenger!r} is the selected model. Name another, or select another."
            )
        curves = [model.tracks[i].record for i in pair]
        thresholds = [model.current[i] for i in pair]
        return swaps_between((self.selected, challenger), curves, thresholds)

    @property
    def summary(self) -> pd.DataFrame:
        """The rows under the table, such as All and Gap or Micro and Macro, with every metric."""
        view = view_of(self._now)
        is_detector = view.track.table.detector is not None
        area = "average_precision" if is_detector else "auc"
        names = [area, *CELLS, *listed_metrics(is_detector)]
        if view.review_from is not None:
            names.append("reviewed")
        return pd.DataFrame.from_dict(summary_rows(view, names), "index", columns=names)

    @property
    def gaps(self) -> dict[str, float]:
        """The highest minus the lowest recall, FPR, precision and share flagged, where defined."""
        view = view_of(self._now)
        return {name: SUMMARIES["Gap"](view, name) for name in kinds.GAP_METRICS}

    def to_frame(self) -> pd.DataFrame:
        """Return a row per curve: its AUC, threshold, counts and every metric.

        Columns ending in ``_low`` and ``_high`` hold the 95% intervals. Models also get DeLong's
        test: ``difference`` is the row's AUC minus that of the model in ``compared_with``, which
        is the selected one. With a review zone, each metric is read at its end, as in
        :class:`Triage`.

        Examples
        --------
        >>> import roc_widget as rw
        >>> w = rw.CompareWidget.by_model([0, 0, 1, 1], {"old": [1, 3, 2, 4], "new": [1, 2, 3, 4]})
        >>> w.to_frame()["auc"].to_dict()
        {'old': 0.75, 'new': 1.0}
        """
        view = view_of(self._now)
        rows: list[dict[Any, Any]] = []
        for index, track, point in zip(view.members, view.tracks, view.points, strict=False):
            low, high = track.record.auc_interval()
            area = {"auc": track.record.auc, "auc_low": low, "auc_high": high}
            if is_detector := track.table.detector is not None:
                area = {"average_precision": track.record.average_precision}
            rows.append(area | point.to_dict())
            if test := view.tests.get((index, view.selected)):
                rows[-1] |= {
                    "compared_with": self.selected,
                    "difference": test.difference,
                    "difference_low": test.interval[0],
                    "difference_high": test.interval[1],
                    "p_value": test.p_value,
                }
            outcome = view.policies[index].outcome
            if view.review_from is not None:
                triage = view.scenarios[index].triage(view.review_from, point.threshold)
                rows[-1] |= triage.to_dict()
            for name in listed_metrics(is_detector):
                rows[-1][f"{name}_low"], rows[-1][f"{name}_high"] = outcome.interval(name)
        names = list(self._now.data.own_records)
        return pd.DataFrame(rows, pd.Index(names, name=view.kind.name, tupleize_cols=False))
