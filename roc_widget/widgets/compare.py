"""Several curves in one explorer: data sets, models, groups or folds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..choosing.matching import MATCHED_METRICS, matching_threshold
from ..choosing.point import OperatingPoint
from ..choosing.search import Goal
from ..curves import families
from ..curves.curve import Curve
from ..curves.delong import paired_tests
from ..inputs.checks import check_choice
from ..panels.view import View
from ..render.state import number
from ..stats.metrics import ALIASES
from . import traits
from .options import split_options
from .selectable import Selectable, Switch
from .synced import with_defaults

GAP_METRICS = ("recall", "fpr", "precision", "flagged_share")
_METRICS = {"group": GAP_METRICS, "model": ("precision", "recall", "specificity", "flagged")}


class CompareWidget(Selectable):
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

    match: Any = Switch().tag(sync=True)

    _options = (*Selectable._options, "match")

    def __init__(self, curves: Mapping[Any, Curve], **options: Any) -> None:
        self._show(curves, "curve", options)

    @classmethod
    def _of(
        cls, curves: Mapping[Any, Curve], kind: str, options: dict[str, Any]
    ) -> "CompareWidget":
        widget = cls.__new__(cls)
        widget._show(curves, kind, options)
        return widget

    def _show(self, curves: Mapping[Any, Curve], kind: str, options: dict[str, Any]) -> None:
        if not isinstance(curves, Mapping) or not all(
            isinstance(c, Curve) for c in curves.values()
        ):
            raise TypeError(
                'curves must be a dict such as {"test": rw.Curve(y, score)}. For several scores '
                "on the same rows, use CompareWidget.by_model."
            )
        families.check_curve_count("curves", len(curves), "Pass fewer.")
        named = [(_name(key, kind), curve) for key, curve in curves.items()]
        tables = [curve.record.table for curve in curves.values()]
        one_scale = len(
            {(c.direction, c.record.scoring.levels) for c in curves.values()}
        ) == 1 and (kind != "model" or all(table.within_unit_range for table in tables))
        matches = ["threshold"] * one_scale + [*MATCHED_METRICS, "separate"] * (kind != "fold")
        defaults = {
            "match": "recall" if kind == "model" else matches[0],
            "metrics": _METRICS.get(kind),
        }
        self._kind, self._matches = kind, matches
        self._layout = "folds" if kind == "fold" else "compare"
        related = [named] if one_scale else [[one] for one in named]
        super().__init__(list(curves), related, with_defaults(defaults, options))

    @classmethod
    def by_model(cls, y_true: Any, scores: Any, **options: Any) -> "CompareWidget":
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
        reading, view = split_options("by_model", options, families.model_curves, cls._options)
        return cls._of(families.model_curves(y_true, scores, **reading), "model", view)

    @classmethod
    def by_group(cls, y_true: Any, y_score: Any, group: Any, **options: Any) -> "CompareWidget":
        """Split one score by a column, at a shared threshold or with ``match="separate"``.

        Examples
        --------
        >>> import roc_widget as rw
        >>> people = rw.datasets.rand_health()
        >>> list(rw.CompareWidget.by_group("poor_health", "score", "sex", data=people).points)
        ['female', 'male']
        """
        reading, view = split_options("by_group", options, families.group_curves, cls._options)
        return cls._of(
            families.group_curves(y_true, y_score, ("group", group), **reading), "group", view
        )

    @classmethod
    def by_fold(cls, y_true: Any, y_score: Any, fold: Any, **options: Any) -> "CompareWidget":
        """Split out-of-fold scores by fold, and show their mean and spread at equal thresholds.

        Examples
        --------
        >>> import roc_widget as rw
        >>> people = rw.datasets.rand_health()
        >>> list(rw.CompareWidget.by_fold("poor_health", "score", "fold", data=people).points)
        [1, 2, 3, 4, 5]
        """
        reading, view = split_options("by_fold", options, families.group_curves, cls._options)
        return cls._of(
            families.group_curves(y_true, y_score, ("fold", fold), **reading), "fold", view
        )

    @classmethod
    def from_cv_results(cls, cv_results: Any, X: Any, y: Any, **options: Any) -> "CompareWidget":
        """Show the folds of ``cross_validate(..., return_estimator=True, return_indices=True)``."""
        reader = families.cross_validated_curves
        reading, view = split_options("from_cv_results", options, reader, cls._options)
        return cls._of(reader(cv_results, X, y, **reading), "fold", view)

    @property
    def curves(self) -> dict[Any, Curve]:
        """Every :class:`Curve`, by name."""
        return {key: track.curve for key, track in zip(self._keys, self._tracks, strict=True)}

    @property
    def points(self) -> dict[Any, OperatingPoint]:
        """Every curve's outcome at its own threshold."""
        return dict(zip(self._keys, self._view.points, strict=True))

    @property
    def thresholds(self) -> dict[Any, float]:
        """Every curve's threshold. Setting some of them switches to ``match="separate"``."""
        return {key: point.threshold for key, point in self.points.items()}

    @thresholds.setter
    def thresholds(self, given: Mapping[Any, float]) -> None:
        with traits.refusing():
            merged = self.thresholds | {
                self._checked_selected(key): at for key, at in given.items()
            }
            parked = [
                track.table.nearest_exact(traits.threshold(f"thresholds[{key!r}]", at))
                for track, (key, at) in zip(self._tracks, merged.items(), strict=True)
            ]
        with self.hold_sync():
            self.match = "separate"
            self._parked, self.threshold = parked, parked[self._selected]
            self._send_exact()

    @property
    def gaps(self) -> dict[str, float]:
        """The highest minus the lowest recall, FPR, precision and share flagged, where defined."""
        values = pd.DataFrame([point.to_dict() for point in self._view.points])[list(GAP_METRICS)]
        return {
            str(name): float(gap)
            for name, gap in (values.max() - values.min()).where(values.count() > 1).items()
        }

    def to_frame(self) -> pd.DataFrame:
        """Return a row per curve: its AUC, threshold, counts and every metric.

        Columns ending in ``_low`` and ``_high`` hold the 95% intervals. Models also get DeLong's
        test: ``difference`` is the row's AUC minus that of the model in ``compared_with``, which
        is the selected one.
        """
        rows: list[dict[Any, Any]] = []
        for index, (track, point) in enumerate(zip(self._tracks, self._view.points, strict=True)):
            low, high = track.curve.auc_interval()
            rows.append(
                {"auc": track.curve.record.auc, "auc_low": low, "auc_high": high, **point.to_dict()}
            )
            if test := self._tests.get((index, self._selected)):
                rows[-1] |= {
                    "compared_with": self.selected,
                    "difference": test.difference,
                    "difference_low": test.interval[0],
                    "difference_high": test.interval[1],
                    "p_value": test.p_value,
                }
            for name, ends in point.to_frame()[["low", "high"]].iterrows():
                rows[-1] |= ends.add_prefix(f"{name}_").to_dict()
        return pd.DataFrame(rows, index=pd.Index(self._keys, name=self._kind, tupleize_cols=False))

    def _nearest_exact(self, threshold: float) -> float:
        kept = self._tracks[self._selected].kept
        if kept is None or not self._shares_threshold:
            return super()._nearest_exact(threshold)
        exact = all(track.table.is_exact_at(threshold) for track in self._tracks)
        return threshold if exact else float(kept[abs(kept - threshold).argmin()])

    def _search(self, index: int, metric: str, **options: Any) -> float:
        threshold, track = super()._search(index, metric, **options), self._tracks[index]
        if self._nearest_exact(threshold) == threshold:
            return threshold
        # A summary has no counts there, and moving to where it has could break a limit.
        goal = Goal.read(metric, options["at_least"], options["at_most"])
        scenario = track.curve.record.scenario(options["costs"], options["prevalence"])
        rows = scenario.rows(track.rows, track.thresholds)
        winner = goal.pick(goal.merits(rows, scenario.cost_size), rows.fp, scenario.cost_size)
        if winner is None:
            raise ValueError(
                'No threshold that all curves know meets the limits. Try match="separate".'
            )
        return float(track.thresholds[winner])

    def _checked_match(self, match: Any) -> str:
        if match == "threshold" and match not in self._matches:
            raise ValueError(
                "These scores differ in scale or direction, so they cannot share a threshold. "
                'Use match="recall", "fpr" or "separate".'
            )
        match = ALIASES.get(match, match)
        check_choice("match", match, self._matches)
        return match

    @property
    def _shown(self) -> Sequence[int]:
        return range(len(self._keys))

    @property
    def _shares_threshold(self) -> bool:
        return self.match == "threshold"

    @property
    def _view(self) -> View:
        view = super()._view
        if self.match not in MATCHED_METRICS:
            return replace(view, tests=self._tests)
        held = f"The others are held at equal {view.label(self.match).lower()}."
        return replace(view, tests=self._tests, remarks=(*view.remarks, held))

    def _thresholds(self) -> list[float]:
        return self._all_thresholds()

    def _all_thresholds(self) -> list[float]:
        if self._shares_threshold:
            return [self.threshold] * len(self._keys)
        own = super()._all_thresholds()
        if self.match == "separate":
            return own
        target = getattr(self.point, self.match)
        for index in set(self._shown) - {self._selected}:
            matched = matching_threshold(self._scenario(index), self.match, target)
            own[index] = own[index] if matched is None else matched
        return own

    def _settle(self) -> None:
        super()._settle()
        self._tests = (
            paired_tests({t.name: t.curve for t in self._tracks}) if self._kind == "model" else {}
        )
        self._several = {
            "kind": self._kind,
            "matches": self._matches,
            "tests": {
                f"{a},{b}": [test.difference, *map(number, (*test.interval, test.p_value))]
                for (a, b), test in self._tests.items()
            },
        }

    def _follow(self, name: str, old: Any) -> None:
        if name == "match":
            self.threshold = self._nearest_exact(self.threshold)
        super()._follow(name, old)

    def _exact_state(self, thresholds: list[float]) -> dict[str, Any]:
        asked = [self._selected, self.threshold, self.match, self.prevalence]
        return super()._exact_state(thresholds) | {
            "matched": {"asked": asked, "thresholds": thresholds}
        }


def _name(key: Any, kind: str) -> str:
    if isinstance(key, str):
        return key
    if isinstance(key, np.datetime64 | pd.Timestamp):
        return str(pd.Timestamp(key)).removesuffix(" 00:00:00")
    return f"fold {key}" if kind == "fold" else str(key)
