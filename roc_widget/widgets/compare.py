"""Several curves in one explorer: data sets, models, groups or folds."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import traitlets

from ..core import families
from ..core.checks import check_choice
from ..core.curve import Curve
from ..core.delong import paired_tests
from ..core.matching import MATCHED_METRICS, matching_threshold
from ..core.point import OperatingPoint
from ..render.state import number
from . import traits
from .options import split_options
from .selectable import Selectable
from .traits import Checked

GAP_METRICS = ("recall", "fpr", "precision", "flagged_share")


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

    match = Checked(traits.one_of("threshold", *MATCHED_METRICS, "separate"), "threshold")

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
        prefix = "fold " if kind == "fold" else ""
        named = [
            (str(key) if isinstance(key, str) else f"{prefix}{key}", c) for key, c in curves.items()
        ]
        tables = [curve._table for curve in curves.values()]
        one_scale = len({table.direction for table in tables}) == 1 and (
            kind != "model" or all(table.within_unit_range for table in tables)
        )
        size = "flagged" if kind == "model" else "flagged_share"
        matches = ["threshold"] * one_scale + ["recall", "fpr", size, "separate"] * (kind != "fold")
        defaults = {"match": "recall" if kind == "model" else matches[0]}
        self._kind, self._matches = kind, matches
        self._layout = "folds" if kind == "fold" else "compare"
        if kind == "group":
            options = {"metrics": GAP_METRICS, **options}
        super().__init__(
            list(curves), [named] if one_scale else [[one] for one in named], defaults | options
        )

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
            for key in given:
                self._check_selected(traitlets.Bunch(value=key))
            merged = [
                traits.threshold(f"thresholds[{k!r}]", t)
                for k, t in (self.thresholds | dict(given)).items()
            ]
        with self.hold_sync():
            self.match = "separate"
            self._parked, self.threshold = merged, merged[self._selected]
            self._send_exact()

    @property
    def gaps(self) -> dict[str, float]:
        """The highest minus the lowest recall, FPR, precision and share flagged, where defined."""
        values = self.to_frame()[list(GAP_METRICS)]
        return {
            str(name): float(gap)
            for name, gap in (values.max() - values.min()).where(values.count() > 1).items()
        }

    def to_frame(self) -> pd.DataFrame:
        """Return a row per curve: its AUC, threshold, counts and every metric."""
        rows = [
            {"auc": c._auc, **p.to_dict()}
            for c, p in zip(self.curves.values(), self.points.values(), strict=True)
        ]
        return pd.DataFrame(rows, index=pd.Index(self._keys, name=self._kind, tupleize_cols=False))

    def _nearest_exact(self, threshold: float) -> float:
        kept = self._tracks[self._selected].kept
        if kept is None or not self._shares_threshold:
            return super()._nearest_exact(threshold)
        exact = all(track.table.is_exact_at(threshold) for track in self._tracks)
        return threshold if exact else float(kept[abs(kept - threshold).argmin()])

    @traitlets.validate("match")
    def _check_match(self, proposal: Any) -> str:
        if proposal.value == "threshold" and "threshold" not in self._matches:
            raise traits.RefusedValue(
                "These scores differ in scale or direction, so they cannot share a threshold. "
                'Use match="recall", "fpr" or "separate".'
            )
        with traits.refusing():
            check_choice("match", proposal.value, self._matches)
        return proposal.value

    @property
    def _shown(self) -> Sequence[int]:
        return range(len(self._keys))

    @property
    def _shares_threshold(self) -> bool:
        return self.match == "threshold"

    def _thresholds(self) -> list[float]:
        return self._all_thresholds(self._selected)

    def _all_thresholds(self, anchor: int, match: str | None = None) -> list[float]:
        match = match or self.match
        if match == "threshold":
            return [self.threshold] * len(self._keys)
        own = super()._all_thresholds(anchor)
        if match == "separate":
            return own
        target = getattr(self._scenario(anchor).point(self.threshold), match)
        for index in self._shown:
            if index != anchor:
                matched = matching_threshold(self._scenario(index), match, target)
                own[index] = own[index] if matched is None else matched
        return own

    def _settle(self) -> None:
        super()._settle()
        tests = paired_tests(list(self.curves.values())) if self._kind == "model" else {}
        self._several = {
            "kind": self._kind,
            "matches": self._matches,
            "tests": {
                f"{a},{b}": [test.difference, *map(number, (*test.interval, test.p_value))]
                for (a, b), test in tests.items()
            },
        }

    def _follow(self, name: str, old: Any) -> None:
        if name == "match" and self._set_in_python(name):
            self._parked = self._all_thresholds(self._selected, old)
        if name == "match":
            self.threshold = self._nearest_exact(self.threshold)
        super()._follow(name, old)

    def _exact_state(self) -> dict[str, Any]:
        asked = [self._selected, self.threshold, self.match, self.prevalence]
        return super()._exact_state() | {
            "matched": {"asked": asked, "thresholds": self._thresholds()}
        }
