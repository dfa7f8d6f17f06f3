"""Everything that decides what a widget shows at one moment."""

from dataclasses import dataclass, field
from functools import cached_property

from ..choosing.point import OperatingPoint
from ..choosing.scenario import Scenario
from ..curves.delong import DeLongTest
from ..stats.metrics import METRICS
from .kinds import Kind
from .palette import SERIES
from .tracks import Track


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
    metrics: tuple[str, ...]
    overlays: tuple[str, ...]
    shaded: tuple[float, float] | None
    #: Names for metrics other than the usual ones.
    labels: dict[str, str]
    #: Sentences on how the thresholds came about.
    remarks: tuple[str, ...]
    #: Paired tests, by the positions of the two curves.
    tests: dict[tuple[int, int], DeLongTest] = field(default_factory=dict)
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

    @cached_property
    def points(self) -> list[OperatingPoint]:
        return [s.point(t) for s, t in zip(self.scenarios, self.thresholds, strict=True)]

    def label(self, metric: str) -> str:
        return self.labels.get(metric, METRICS[metric].label)

    def shows(self, when: str | None) -> bool:
        crowd = "few" if len(self.tracks) <= SERIES else "many"
        return when in (None, crowd, *self.overlays, *self.metrics)
