"""What a rule holds. :class:`Rule` adds the methods that save, apply and check it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from typing_extensions import Self

from ..choosing.costs import Costs
from ..choosing.goal import Goal, Limit
from ..inputs.labels import Classes
from ..inputs.scoring import Scoring

SAMPLING = ("sample_weight", "counts", "cluster", "unit", "n_units", "missed")
SIDES = {"flagged": ("tp", "fp"), "cleared": ("fn", "tn")}


@dataclass(frozen=True, repr=False)
class RuleFields:
    threshold: float | None
    review_from: float | None
    direction: str
    score_type: str
    classes: Classes
    scoring: Scoring
    #: Whether the scores all lay between 0 and 1.
    within_unit_range: bool
    costs: Costs | None = None
    prevalence: float | None = None
    search: Goal | None = None
    not_met: tuple[Limit, ...] = ()
    #: The confidence that was asked for. That of ``search`` is the one that the data showed.
    asked_confidence: float | None = None
    #: Whether that confidence rests on effective sizes, and not on an exact test.
    approximate: bool = False
    #: Whether a search of its data picked these very thresholds, which the intervals allow for.
    searched: bool = False
    cases: int = 0
    #: How many of them had a label, if not all did.
    labelled: int | None = None
    counts: Mapping[str, float] = field(default_factory=dict)
    #: None stands for a figure that is undefined or unbounded, or that few labels cannot support.
    figures: Mapping[str, tuple[float | None, ...]] = field(default_factory=dict)
    #: For each figure that is a plain proportion, the effective number of cases behind it.
    sizes: Mapping[str, float] = field(default_factory=dict)
    #: The figures that are not exact, since they would give a few cases' own values away.
    rough: tuple[str, ...] = ()
    by: str | None = None
    #: The rule of each group or label. At a shared threshold, of those with limits of their own.
    parts: Mapping[Any, Any] = field(default_factory=dict)
    #: The names of the columns that were crossed to make the groups.
    crossed: tuple[str | None, ...] = ()
    #: Which of the keywords in ``SAMPLING`` its data had. "missed" stands for missing="missed".
    read_with: tuple[str, ...] = ()

    @classmethod
    def _of_labels(cls, parts: Mapping[Any, Self], prevalence: float | None) -> Self:
        """One rule from those of several labels. It has no figures of its own."""
        first = next(iter(parts.values()))
        return cls(
            threshold=None,
            review_from=None,
            direction=first.direction,
            score_type=first.score_type,
            classes=first.classes,
            scoring=first.scoring,
            within_unit_range=all(part.within_unit_range for part in parts.values()),
            prevalence=prevalence,
            by="label",
            parts=dict(parts),
            read_with=first.read_with,
        )

    @property
    def thresholds(self) -> dict[Any, float | None]:
        """The threshold of each group or label, if each has its own."""
        return {name: one.threshold for name, one in self.parts.items() if self.threshold is None}

    @property
    def _goal(self) -> Goal | None:
        """What was asked for, to judge on other data."""
        if (goal := self.search) is None:
            return None
        return replace(goal, confidence=self.asked_confidence, per=goal.per or self._total)

    def _standing(self, limit: Limit) -> str:
        """How a limit stood on the rule's own data, unless it was met there."""
        if limit not in self.not_met:
            return ""
        best = self._best_reading(limit)
        may_be_met = best is None or limit.is_met_by(best, 0)
        return "not checked" if may_be_met and self.figures[limit.metric][0] is None else "not met"

    def _best_reading(self, limit: Limit) -> float | None:
        """The figure, or where only its range is known, the end that suits the limit."""
        estimate, low, high = self.figures[limit.metric]
        return (high if limit.sign > 0 else low) if estimate is None else estimate

    def _part(self, name: Any) -> Self:
        """The rule of a group or a label if it has one, and otherwise the rule itself."""
        return self.parts.get(name, self)

    @property
    def _first(self) -> Self:
        """The first that has figures, since a rule for labels has none of its own."""
        return self if self.counts else next(iter(self.parts.values()))

    @property
    def _ends(self) -> tuple[float, float | None]:
        """The threshold and the start of the review zone."""
        assert self.threshold is not None
        return self.threshold, self.review_from

    @property
    def _total(self) -> float:
        """The number of cases that the figures are for; with weights, their sum."""
        return self.cases if self._is_of_detector else sum(self.counts.values())

    @property
    def _is_of_detector(self) -> bool:
        return "missed" in self.read_with

    @property
    def _has_limits(self) -> bool:
        """Whether it, or any of its parts, has a limit."""
        return any(one.search and one.search.limits for one in (self, *self.parts.values()))

    @property
    def _is_promised(self) -> bool:
        """Whether its data showed limits with confidence, for it or for any of its parts."""
        return any(one.search and one.search.confidence for one in (self, *self.parts.values()))

    @property
    def pos_label(self) -> Any:
        """The label of the positive class."""
        return self.classes.positive
