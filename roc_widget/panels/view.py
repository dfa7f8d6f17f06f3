"""Everything that decides what a widget shows at one moment."""

from dataclasses import dataclass

from ..core.metrics import METRICS
from ..core.point import OperatingPoint
from ..core.scenario import Scenario
from .catalog import Layout
from .tracks import Track

#: The tiles of the view of all classes.
OVERVIEW_LABELS = {
    "flagged_share": "Coverage",
    "precision": "Accuracy when answered",
    "recall": "Right answers kept",
    "specificity": "Wrong ones set aside",
}


@dataclass(frozen=True)
class View:
    title: str
    layout: Layout
    #: The curves on show, each with its scenario and threshold.
    tracks: list[Track]
    scenarios: list[Scenario]
    thresholds: list[float]
    selected: int
    pinned: float | None
    metrics: tuple[str, ...]
    overlays: tuple[str, ...]
    #: Whether this is the view of all classes, where flagged means answered.
    overview: bool = False

    @property
    def track(self) -> Track:
        return self.tracks[self.selected]

    @property
    def scenario(self) -> Scenario:
        return self.scenarios[self.selected]

    @property
    def threshold(self) -> float:
        return self.thresholds[self.selected]

    @property
    def point(self) -> OperatingPoint:
        return self.scenario.point(self.threshold)

    @property
    def points(self) -> list[OperatingPoint]:
        return [s.point(t) for s, t in zip(self.scenarios, self.thresholds, strict=True)]

    def label(self, metric: str) -> str:
        return (self.overview and OVERVIEW_LABELS.get(metric)) or METRICS[metric].label

    def shows(self, when: str | None) -> bool:
        return when is None or when in self.overlays or when in self.metrics
