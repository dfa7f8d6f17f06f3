"""A decision that outlives the notebook: its thresholds, and the figures that justified them."""

import os
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from ..inputs.checks import check_keywords, listed, suggests_keywords
from ..inputs.scoring import PREMISE
from ..table.decimals import in_full, level_text
from . import file
from .fields import RuleFields
from .predicting import predict

# A service only loads and predicts, so checking and carrying are imported when they are used.
if TYPE_CHECKING:
    from .check import RuleCheck


class Rule(RuleFields):
    """What was decided, to save, apply and check on later data. It holds no rows.

    Get one from a widget's ``rule``, or from :meth:`load`. Using it imports no widget library.

    Attributes
    ----------
    threshold : float
        None where each group or label has its own.
    by : {None, "group", "label", "period", "fold"}
    parts : dict
        The rule of each group or label. At a shared threshold, only of those that have limits of
        their own. The other attributes speak for all rows together.
    review_from : float or None
    direction : {"higher", "lower"}
    score_type : {"float64", "float32", "float16"}
        The type of the scores. New ones are rounded to it before they are compared.
    costs : Costs or None
        The costs that were one number; costs by row are left out.
    prevalence : float or None
        The prevalence that the figures were rescaled to, over all groups together.
    search
        The last search's ``metric`` and the ``limits`` in force, or None. It has a
        ``confidence`` only if the data showed that the limits hold at these thresholds.
    not_met : tuple
        The limits that the data did not meet at these thresholds.
    cases : int
    labelled : int or None
        How many of them had a label, if not all did.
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
        return file.save(self, path)

    @classmethod
    def load(cls, path: str | os.PathLike[str] | IO[Any]) -> "Rule":
        """Read a rule that this release or any earlier one saved, from a path or an open file.

        Examples
        --------
        >>> import roc_widget as rw
        >>> import tempfile
        >>> folder = tempfile.TemporaryDirectory()
        >>> path = rw.ROCWidget([0, 1], [0.2, 0.9]).rule.save(f"{folder.name}/rule.json")
        >>> rw.Rule.load(path)
        Rule(1 when score >= 0.5)
        """
        fields, parts = file.load(path)
        return cls(**fields, parts={name: cls(**own) for name, own in parts.items()})

    def predict(self, new_scores: Any, *, group: Any = None) -> Any:
        """Label new scores as the widget would: in your own labels, and None in the review zone.

        For a detector, and where the negative class has no single label, the answers are True and
        False. With a threshold per group, ``group`` gives each row's. For labels, a matrix of
        scores gives a matrix of 0 and 1.

        Examples
        --------
        >>> import roc_widget as rw
        >>> rule = rw.ROCWidget(["ok", "fraud"], [0.2, 0.9], pos_label="fraud").rule
        >>> rule.predict([0.7, 0.1]).tolist()
        ['fraud', 'ok']
        """
        return predict(self, new_scores, group)

    def check(self, y_true: Any, y_score: Any = None, **options: Any) -> "RuleCheck":
        """Say what has changed on new data, and which limits it breaks.

        Parameters
        ----------
        y_true, y_score, **options
            As for :class:`Curve`, or a ready curve. Before labels arrive, ``y_true`` is None, and
            only the limits that need none are tested. With a threshold per group, add ``group=``.
            If the rule's data had weights, counts or clusters, pass those of the new data too, or
            None.
        prevalence : float or None
            Needed if the rule has one: a share to rescale the new rows to, or None to take them
            as they are.
        costs : Costs, optional
            In place of the rule's own. Costs by row are not saved, so pass them again.

        Examples
        --------
        >>> import roc_widget as rw
        >>> people = rw.datasets.rand_health()
        >>> w = rw.ROCWidget("poor_health", "score", data=people)
        >>> _ = w.find("specificity", at_least={"recall": 0.8})
        >>> w.rule.check(people["poor_health"], people["score"] / 4).broken
        ('recall',)
        """
        from . import new_data
        from .check import check_rule

        if self._is_of_detector and y_true is None:
            raise ValueError("All of a detector's figures need labels, so pass y_true.")
        if self.prevalence and "prevalence" not in options:
            raise ValueError(
                f"The rule was chosen at prevalence={self.prevalence:g}. Pass that to rescale the "
                "new rows to it too, or prevalence=None to check them as they are."
            )
        check_keywords("check", options, new_data.keywords_for(self))
        costs, prevalence = options.pop("costs", None), options.pop("prevalence", None)
        records = new_data.records_for(self, y_true, y_score, **options)
        return check_rule(self, new_data.policies_for(self, records, costs, prevalence))

    @suggests_keywords
    def carried_to(
        self,
        new_scores: Any,
        *,
        old_scores: Any = None,
        group: Any = None,
        direction: str | None = None,
    ) -> "Rule":
        """Return the rule for a retrained model, flagging and reviewing the same shares of cases.

        It needs no labels. The limits stay as things to :meth:`check`, with no confidence, and
        none of the old model's other figures is kept.

        Parameters
        ----------
        new_scores : array-like
            The new model's scores for rows like those that the rule is used on.
        old_scores : array-like, optional
            The old model's scores for such rows, to take the shares from. Needed if the rule was
            chosen with weights or under another prevalence.
        group : array-like, optional
            With a threshold per group, each row's.
        direction : {"higher", "lower"}, optional
            Which of the new scores are flagged, if that has changed.

        Examples
        --------
        >>> import roc_widget as rw
        >>> rule = rw.ROCWidget([0, 0, 0, 1], [0.1, 0.2, 0.3, 0.9]).rule
        >>> rule.carried_to([10, 20, 30, 50])
        Rule(1 when score >= 40)
        """
        from .carrying import carried

        if self._is_of_detector:
            raise ValueError(
                "A detector's rule cannot be carried, since another detector proposes other cases. "
                "Choose its threshold on its own rows."
            )
        parts = carried(self, new_scores, old_scores, group, direction or self.direction)
        rules = {name: Rule(**vars(part)) for name, part in parts.items()}
        if (whole := rules.pop(None, None)) is None:
            return Rule._of_labels(rules, None)
        return replace(whole, by=self.by, parts=rules, crossed=self.crossed)

    def __repr__(self) -> str:
        missed = [name for name, part in self.parts.items() if part.not_met]
        remark = f", limits not met for {listed(missed, 30)}" if missed else ""

        def quoted(threshold: float) -> str:
            level = self.scoring.level_at(threshold, self.direction)
            return in_full(threshold) if level is None else repr(level)

        sign = ">=" if self.direction == "higher" else "<="
        zone = "" if self.review_from is None else f", review from {quoted(self.review_from)}"
        limits = "".join(
            f", {limit} ({self._standing(limit)})" if limit in self.not_met else f", {limit}"
            for limit in (self.search.limits if self.search else ())
        )
        if self.search and self.search.confidence:
            about = "approximately " if self.approximate else ""
            limits += f" with {about}{level_text(self.search.confidence)} confidence"
            limits += PREMISE if self.scoring.provenance == "fitted model" else ""
        elif self.asked_confidence and not self.not_met:
            limits += " (not promised)"
        if self.threshold is None:
            return f"Rule(by {self.by}, thresholds={self.thresholds}{limits}{remark})"
        when = f"{self.scoring.name} {sign} {quoted(self.threshold)}"
        return f"Rule({self.pos_label!r} when {when}{zone}{limits}{remark})"
