"""Everything that decides what a widget shows at one moment."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..choosing.goal import TOTALS
from ..choosing.joining import joint_policy
from ..choosing.outcome import Outcome, cells_of
from ..choosing.point import OperatingPoint
from ..choosing.scenario import Scenario
from ..choosing.verdicts import Policy
from ..curves.delong import DeLongTest
from ..stats.intervals import CELLS_BY_SIDE
from ..stats.metrics import GOALS
from ..table.table import CELLS
from .formats import count, in_sentence, span
from .kinds import Kind
from .palette import SERIES
from .spec import Axis
from .tracks import CROWD, Track

#: The bits of a mark for totals that are not exact.
ROUGH_COUNTS = 1
ROUGH_COSTS = 2
ZONE_LABELS = {"reviewed": "Cases to review", "reviewed_share": "Share to review"}


@dataclass(frozen=True)
class View:
    title: str
    kind: Kind
    #: The curves on show, each with its scenario and threshold.
    tracks: list[Track]
    scenarios: list[Scenario]
    thresholds: list[float]
    selected: int
    pinned: float | None
    review_from: float | None
    #: Whether all curves are at one threshold.
    is_shared: bool
    metrics: tuple[str, ...]
    overlays: tuple[str, ...]
    shaded: tuple[float, float] | None
    #: Names for metrics other than the usual ones.
    labels: dict[str, str]
    #: Paired tests, by the positions of the two curves.
    tests: dict[tuple[int, int], DeLongTest] = field(default_factory=dict)
    #: Whether this is the view of all classes, where flagged means answered.
    overview: bool = False
    overall_auc: float = math.nan
    #: For periods, each one's place in time, and the metric that is drawn over them.
    places: list[int] | None = None
    trend: str = "precision"
    #: For each curve, the marks of its totals that are not exact; empty if all are.
    rough: Sequence[int] = ()
    pinned_from: float | None = None

    @property
    def track(self) -> Track:
        return self.tracks[self.selected]

    @property
    def members(self) -> range:
        """The places of the curves, less the one that holds the rows of them all."""
        return range(len(self.tracks) - 1 if self.kind.has_all else len(self.tracks))

    @property
    def scenario(self) -> Scenario:
        return self.scenarios[self.selected]

    @property
    def threshold(self) -> float:
        return self.thresholds[self.selected]

    @cached_property
    def points(self) -> list[OperatingPoint]:
        return [s.point(t) for s, t in zip(self.scenarios, self.thresholds, strict=True)]

    @cached_property
    def policies(self) -> list[Policy]:
        """Where the parts have thresholds of their own, that of all rows joins them."""
        ends = zip(self.scenarios, self.thresholds, strict=True)
        each = [Policy(scenario, threshold, self.review_from) for scenario, threshold in ends]
        if self.kind.has_all and not self.is_shared:
            cases = [track.record.held_cases for track in self.tracks]
            each[-1] = joint_policy(each[:-1], self.scenarios[-1], cases)
        return each

    @property
    def outcomes(self) -> list[Outcome]:
        return [policy.outcome for policy in self.policies]

    @property
    def outcome(self) -> Outcome:
        return self.policies[self.selected].outcome

    @property
    def has_several_thresholds(self) -> bool:
        """Whether the rule is one of several parts, so that no one curve can stand for it."""
        return self.kind.are_labels or (self.kind.has_all and not self.is_shared)

    def of_rule(self) -> "View":
        """The view of what is decided. For groups and labels, the selection plays no part in it."""
        view = replace(self, pinned=None, shaded=None) if self.has_several_thresholds else self
        if self.kind.has_all:
            return replace(view, selected=len(self.members))
        return replace(view, selected=0) if self.kind.are_labels else view

    def label(self, metric: str) -> str:
        return self.labels.get(metric) or ZONE_LABELS.get(metric) or GOALS[metric].label

    def about(self, metric: str, *curves: int) -> str:
        """The sign for a figure that rests on averaged weights or costs, or on rescaled counts."""
        mark = ROUGH_COSTS if metric == "cost" else ROUGH_COUNTS
        curves = curves or (self.selected,)
        is_rough = self.rough and any(self.rough[index] & mark for index in curves)
        is_rescaled = self.scenario.prevalence is not None and metric in (*TOTALS, *CELLS)
        ends = [self.policies[index].outcome.end_for(metric) for index in curves]
        if any(end.row.sides for end in ends):
            cells = CELLS if metric == "auc" else cells_of(metric)
            return "≈" if any(end.is_estimate(cells) for end in ends) else ""
        return "≈" if (is_rough and metric != "auc") or is_rescaled else ""

    def cases(self, value: float, *cells: str) -> str:
        """A count with the mark of the cells that it comes from. An estimate is whole too."""
        whole = np.floor(value + 0.5) if self.track.table.is_estimated else value
        # Whole sides are counts of rows, whatever their labels.
        is_of_sides = self.track.table.labelling and set(cells) in (*CELLS_BY_SIDE, set(CELLS))
        mark = "" if math.isnan(value) or is_of_sides else max(map(self.about, cells or CELLS))
        return mark + count(float(whole))

    @property
    def matrix(self) -> list[list[str]]:
        """The text of each of ``outcome.columns``: a range where the labels say little."""
        names = [("tn", "fn"), *[(None, None)] * self.outcome.has_zone, ("fp", "tp")]

        def text(value: float, cell: str | None) -> str:
            if cell and (ends := self.outcome.range_if_vague(cell)):
                return span(*(count(math.floor(end + 0.5)) for end in ends))
            return self.cases(value, *filter(None, [cell]))

        return [list(map(text, *pair)) for pair in zip(self.outcome.columns, names, strict=True)]

    def named(self, metric: str) -> str:
        """A metric as it stands inside a sentence."""
        return in_sentence(self.label(metric))

    def axis_label(self, axis: Axis, of_all_classes: bool) -> str:
        """Axes take the user's names for metrics. A class's own ROC is not about answering."""
        labels = {} if of_all_classes and self.overview else self.labels
        name = labels.get(axis.metric)
        is_clinical = labels.get("recall") == "Sensitivity" and "fpr" not in self.metrics
        if axis.metric == "fpr" and is_clinical:
            name = "1 − specificity"
        return f"{name} (log)" if name and axis.own == "log_rates" else name or axis.label

    def shows(self, when: str | None) -> bool:
        curves = len(self.members)
        conditions = {
            "few": curves <= SERIES,
            "many": curves > SERIES,
            "dozens": SERIES < curves <= CROWD,
            "of_all": curves <= SERIES and self.selected == curves,
            "zone": self.review_from is not None,
            "missed": self.track.table.missed > 0,
        }
        return when is None or conditions.get(when, when in (*self.overlays, *self.metrics))
