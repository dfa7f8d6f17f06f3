"""A decision that outlives the notebook: its thresholds, and the figures that justified them."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..choosing.costs import Costs
from ..choosing.decisions import is_flagged
from ..choosing.goal import Goal
from ..inputs.arrays import Array
from ..inputs.checks import Hint, unwrapped
from ..inputs.columns import Column, read_column
from ..inputs.labels import Classes
from ..inputs.scoring import Scoring
from ..table.decimals import in_full
from . import rule_data, rule_file, rule_parts
from .curve import Curve
from .rule_check import RuleCheck


@dataclass(frozen=True, repr=False)
class Rule:
    """What was decided, to save, apply and check on later data. It holds no rows.

    Get one from a widget's ``rule``, or from :meth:`load`. Using it imports no widget library.

    Attributes
    ----------
    threshold : float
        None where each group or label has its own.
    by : {None, "group", "label"}
    parts : dict
        The rule of each group or label.
    review_from : float or None
    direction : {"higher", "lower"}
    precision : {"float64", "float32", "float16"}
        The type of the scores. New ones are rounded to it before they are compared.
    costs : Costs or None
        The costs that were one number; costs by row are left out.
    prevalence : float or None
        The prevalence that the figures were rescaled to, over all groups together.
    search
        The ``metric``, ``limits`` and ``confidence`` of the last search, or None.
    cases : int
    counts : dict
        Those of "tp", "fp", "fn", "tn" and "reviewed" on the data that it was chosen on.
    figures : dict
        Each metric's estimate and 95% interval there.

    Examples
    --------
    >>> import roc_widget as rw
    >>> w = rw.ROCWidget(["ok", "ok", "fraud"], [0.1, 0.5, 0.9], pos_label="fraud", threshold=0.8)
    >>> w.review_from = 0.3
    >>> w.rule.predict([0.95, 0.6, 0.2]).tolist()
    ['fraud', None, 'ok']
    """

    threshold: float | None
    review_from: float | None
    direction: str
    precision: str
    classes: Classes
    scoring: Scoring
    #: Whether the scores all lay between 0 and 1.
    within_unit_range: bool
    costs: Costs | None = None
    prevalence: float | None = None
    search: Goal | None = None
    cases: int = 0
    counts: Mapping[str, float] = field(default_factory=dict)
    #: None stands for a figure that is undefined or unbounded.
    figures: Mapping[str, tuple[float | None, ...]] = field(default_factory=dict)
    by: str | None = None
    parts: Mapping[Any, "Rule"] = field(default_factory=dict)
    #: The names of the columns that were crossed to make the groups.
    crossed: tuple[str | None, ...] = ()
    #: Which of "sample_weight" and "cluster" its data had.
    sampling: tuple[str, ...] = ()

    @property
    def thresholds(self) -> dict[Any, float | None]:
        """The threshold of each group or label, if each has its own."""
        return {name: part.threshold for name, part in self.parts.items()}

    @property
    def pos_label(self) -> Any:
        """The label of the positive class."""
        return self.classes.positive

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the rule as JSON. If that fails, an existing file stays as it was.

        Examples
        --------
        >>> import roc_widget as rw
        >>> import tempfile
        >>> folder = tempfile.TemporaryDirectory()
        >>> rule = rw.ROCWidget(["ok", "fraud"], [0.2, 0.9], pos_label="fraud").rule
        >>> rule.save(f"{folder.name}/rule.json").name
        'rule.json'
        """
        return rule_file.save(self, path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Rule":
        """Read a rule that this release or any earlier one saved.

        Examples
        --------
        >>> import roc_widget as rw
        >>> import tempfile
        >>> folder = tempfile.TemporaryDirectory()
        >>> path = rw.ROCWidget([0, 1], [0.2, 0.9]).rule.save(f"{folder.name}/rule.json")
        >>> rw.Rule.load(path)
        Rule(1 when score >= 0.5)
        """
        split, parts = rule_file.load(path)
        rules = {name: cls(**fields) for name, fields in parts.items()}
        return joined_rule(rules, **split) if split else rules[None]

    def predict(self, new_scores: Any, *, group: Any = None) -> Any:
        """Label new scores as the widget would: in your own labels, and None in the review zone.

        Where the negative class has no single label, the answers are True and False. With a
        threshold per group, ``group`` gives each row's. For labels, a matrix of scores gives a
        matrix of 0 and 1.

        Examples
        --------
        >>> import roc_widget as rw
        >>> rule = rw.ROCWidget(["ok", "fraud"], [0.2, 0.9], pos_label="fraud").rule
        >>> rule.predict([0.7, 0.1]).tolist()
        ['fraud', 'ok']
        """
        if self.by == "label":
            return rule_parts.predict_labels(self, new_scores)
        is_one = np.isscalar(new_scores := unwrapped(new_scores))
        column = read_column("new_scores", [new_scores] if is_one else new_scores, matrix=True)
        scores, classes = self._scores(column), self.classes
        if self.threshold is None:
            flagged = rule_parts.flags_by_group(self, column, scores, group)
        else:
            flagged = is_flagged(scores, self.threshold, self.direction)
        predicted = flagged
        if classes.negative is not None:
            predicted = pd.Series([classes.negative, classes.positive]).to_numpy()[
                flagged.view(np.int8)
            ]
        if self.review_from is not None:
            predicted = predicted.astype(object)
            predicted[is_flagged(scores, self.review_from, self.direction) & ~flagged] = None
        if column.index is not None:
            kind = None if self.review_from is None else object
            return pd.Series(predicted, index=column.index, name=classes.column, dtype=kind)
        return predicted.tolist()[0] if is_one else predicted.reshape(column.stack or -1)

    def _scores(self, column: Column) -> Array:
        scores, order = self.scoring.read_new(column)
        if doubt := self.scoring.doubt_about(
            column, scores, self.pos_label, self.within_unit_range
        ):
            warnings.warn(doubt, Hint, stacklevel=3)
        if order is not None:
            scores = scores[:, order.index(self.pos_label)]
        elif scores.ndim == 2:
            raise ValueError(
                f"new_scores has {scores.shape[1]} columns, but the threshold was chosen on a "
                f"single one. Pass the column in which {self.direction} means {self.pos_label!r}; "
                "model.classes_ lists those of predict_proba. For one image, pass new_scores[None]."
            )
        if scores.dtype.kind != "f" or scores.itemsize <= np.dtype(self.precision).itemsize:
            return scores
        with np.errstate(over="ignore"):
            return scores.astype(self.precision)

    def check(self, y_true: Any, y_score: Any = None, **options: Any) -> RuleCheck:
        """Set new data beside the recorded figures, and say which limits no longer hold.

        Parameters
        ----------
        y_true, y_score, **options
            As for :class:`Curve`, or a ready curve. With a threshold per group, add ``group=``.
            If the rule's data had weights or clusters, pass those of the new data too, or None.

        Examples
        --------
        >>> import roc_widget as rw
        >>> people = rw.datasets.rand_health()
        >>> w = rw.ROCWidget("poor_health", "score", data=people)
        >>> _ = w.find("specificity", at_least={"recall": 0.8})
        >>> w.rule.check(people["poor_health"], people["score"] / 4).broken
        ('recall',)
        """
        if self.by:
            return rule_parts.check_parts(self, y_true, y_score, **options)
        options.pop("group", None)
        curve = (
            y_true
            if isinstance(y_true, Curve)
            else rule_data.curve_of(self, y_true, y_score, **options)
        )
        return rule_data.checked_on(self, curve, 1)

    def __repr__(self) -> str:
        if self.threshold is None:
            return f"Rule(by {self.by}, thresholds={self.thresholds})"

        def written(threshold: float) -> str:
            level = self.scoring.level_at(threshold, self.direction)
            return in_full(threshold) if level is None else repr(level)

        sign = ">=" if self.direction == "higher" else "<="
        zone = "" if self.review_from is None else f", review from {written(self.review_from)}"
        limits = "".join(f", {limit}" for limit in self.search.limits) if self.search else ""
        when = f"{self.scoring.name} {sign} {written(self.threshold)}"
        return f"Rule({self.pos_label!r} when {when}{zone}{limits})"


def joined_rule(parts: Mapping[Any, Rule], by: str, crossed: Any, prevalence: float | None) -> Rule:
    """One rule from those of several groups or labels."""
    first = next(iter(parts.values()))
    return Rule(
        threshold=None,
        review_from=None,
        direction=first.direction,
        precision=first.precision,
        classes=first.classes,
        scoring=first.scoring,
        within_unit_range=all(part.within_unit_range for part in parts.values()),
        prevalence=prevalence,
        by=by,
        parts=dict(parts),
        crossed=tuple(crossed),
        sampling=first.sampling,
    )
