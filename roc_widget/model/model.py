"""One frozen value for all that a widget shows. Every change makes a new one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..choosing.costs import Costs, same_by_row
from ..choosing.matching import matching_threshold
from ..choosing.point import ANSWERED_ALIASES, AnsweredPoint, OperatingPoint
from ..choosing.scenario import Scenario
from ..choosing.triage import Triage
from ..panels.catalog import PanelKey, catalog
from ..panels.kinds import OVERVIEW_TILES
from ..panels.tracks import Track
from ..stats.metrics import ALIAS_LABELS, ALIASES
from ..table.table import CELLS
from .data import Data, Panels, Prepared
from .decision import Basis, Decision, FlatCosts, Matched, Searched, Stability, with_entries
from .settings import Settings


@dataclass(frozen=True, eq=False)
class Model:
    prepared: Prepared
    decision: Decision
    settings: Settings

    def with_settings(self, **changes: Any) -> "Model":
        settings, prepared = replace(self.settings, **changes), self.prepared
        repriced = not same_by_row(settings.costs, prepared.costs)
        if repriced or settings.scale != prepared.scale:
            amounts = prepared.amounts + 1 if repriced else prepared.amounts
            prepared = replace(
                prepared, scale=settings.scale, costs=settings.costs, amounts=amounts
            )
        return replace(self, prepared=prepared, settings=settings)

    def with_decision(self, **changes: Any) -> "Model":
        return replace(self, decision=replace(self.decision, **changes))

    def with_entries(self, **by_place: Mapping[int, Any]) -> "Model":
        """Change some of the decision's thresholds, searches or limits."""
        changed = {n: with_entries(getattr(self.decision, n), new) for n, new in by_place.items()}
        return self.with_decision(**changed)

    def with_threshold(self, slot: int, threshold: float) -> "Model":
        return self.with_entries(thresholds={slot: threshold})

    @property
    def data(self) -> Data:
        return self.prepared.data

    @property
    def tracks(self) -> list[Track]:
        return self.prepared.tracks

    @property
    def selected(self) -> int:
        return self.settings.selected

    @property
    def track(self) -> Track:
        return self.tracks[self.selected]

    @property
    def is_overview(self) -> bool:
        return self.data.is_overview(self.selected)

    @property
    def slot(self) -> int:
        """The entry of ``thresholds`` that the slider moves."""
        return self.selected if self.decision.match == "separate" else -1

    @property
    def threshold(self) -> float:
        threshold = self.decision.thresholds[self.slot]
        assert threshold is not None
        return threshold

    @property
    def opens_at_half(self) -> bool:
        """Labels are mostly cut at 0.5, even where the selected one has no score that high."""
        are_shares = (track.table.within_unit_range for track in self.tracks)
        return (self.data.kind.are_labels and all(are_shares)) or self.track.is_split_by_half

    @property
    def shown(self) -> Sequence[int]:
        return [self.selected] if self.data.kind.layout == "single" else range(len(self.tracks))

    def _unsearched(self, index: int) -> Scenario:
        # The share of right answers is an outcome: resizing it would contradict the matrix.
        prevalence = None if self.data.is_overview(index) else self.settings.prevalence
        scenario = self.tracks[index].record.scenario(self.settings.costs, prevalence)
        population = None if self.data.is_all(index) else self.data.population
        return replace(scenario, population=population)

    def scenario(self, index: int) -> Scenario:
        return replace(self._unsearched(index), searched=self._is_searched(index))

    def _is_searched(self, index: int) -> bool:
        """Whether a search of these very rows, or for All of some of them, set the threshold."""
        if self.data.is_all(index) and self.decision.match != "threshold":
            return any(map(self._is_searched, self.data.members))
        origin = self.origin(index)
        if origin is None or origin["basis"]["version"] != self.prepared.version:
            return False
        return origin["curve"] == self.data.ids[index] or self.data.is_all(index)

    def origin(self, index: int) -> Searched | None:
        """The search that put a curve where it is. It may have been a search of another curve."""
        own, shared = self.decision.searches[index], self.decision.searches[-1]
        for searched in filter(None, (own, own and own["earlier"], shared)):
            is_own = searched["curve"] == self.data.ids[index]
            may_share = self.data.one_scale and not self.is_matched
            if (is_own or may_share) and self._is_at(searched, index):
                return searched
        return None

    def _is_at(self, searched: Searched, index: int) -> bool:
        """Whether a curve's thresholds flag the rows that a search found."""
        if (found := searched["found"]) is None:
            return False
        now = self.threshold_of(index), self.decision.review_from
        then = found["threshold"], found["reviewFrom"]
        if now == then or (now[1] is None) != (then[1] is None):
            return now == then
        row_at = self.tracks[self.data.by_id.get(searched["curve"], index)].table.row_at
        return all(a is None or row_at(a) == row_at(b) for a, b in zip(now, then, strict=True))

    @cached_property
    def point(self) -> OperatingPoint:
        point = self.scenario(self.selected).point(self.threshold)
        return AnsweredPoint(**vars(point)) if self.is_overview else point

    @cached_property
    def triage(self) -> Triage | None:
        if (review_from := self.decision.review_from) is None:
            return None
        return self.scenario(self.selected).triage(review_from, self.threshold)

    @property
    def is_matched(self) -> bool:
        """Whether the curves are held at one rate or count, each by a threshold of its own."""
        return self.decision.match not in ("threshold", "separate")

    def threshold_of(self, index: int) -> float:
        """Matching hundreds of curves is slow, and the selected one needs none of it."""
        return self.threshold if index == self.selected else self.current[index]

    @cached_property
    def current(self) -> list[float]:
        """The threshold in force on each curve."""
        match, own = self.decision.match, self.decision.thresholds[:-1]
        if match == "threshold":
            return [self.threshold] * len(own)
        if match == "separate":
            return [self.threshold if threshold is None else threshold for threshold in own]
        return self.matched["thresholds"]

    @cached_property
    def matched(self) -> Matched:
        """The curves stay where they were matched until the slider or the data moves them."""
        last, match = self.decision.matched, self.decision.match
        version, prevalence = self.prepared.version, self.settings.prevalence
        now: Any = {"match": match, "version": version, "prevalence": prevalence}
        if last and last | now == last and last["thresholds"][self.selected] == self.threshold:
            return last
        target = self._unsearched(self.selected).outcome(self.threshold).value(match)
        thresholds = [
            self.threshold if index == self.selected else self._matching(index, match, target)
            for index in range(len(self.tracks))
        ]
        return now | {"leader": self.selected, "thresholds": thresholds}

    def _matching(self, index: int, metric: str, target: float) -> float:
        matched = matching_threshold(self._unsearched(index), metric, target)
        if matched is not None:
            return matched
        # Where there is nothing to match, a curve on the same scale takes the same threshold.
        table = self.tracks[index].table
        wanted = self.threshold if self.data.one_scale else table.short_threshold(0)
        return table.nearest_exact(wanted)

    def nearest_exact(self, threshold: float, index: int | None = None) -> float:
        """Only a summary has thresholds at which it does not know the counts."""
        track = self.track if index is None else self.tracks[index]
        if track.kept is None or self.decision.match != "threshold" or len(self.tracks) == 1:
            return track.table.nearest_exact(threshold)
        exact = all(other.table.is_exact_at(threshold) for other in self.tracks)
        return threshold if exact else float(track.kept[abs(track.kept - threshold).argmin()])

    @property
    def metrics(self) -> tuple[str, ...]:
        """The tiles, in the user's words."""
        usual = OVERVIEW_TILES if self.is_overview else self.prepared.tiles
        return usual if self.settings.metrics is None else self.settings.metrics

    @property
    def own_labels(self) -> dict[str, str]:
        detector = self.data.detector
        labels = {"fp_per_unit": f"False alarms per {detector.unit}"} if detector else {}
        return labels | {ALIASES[n]: ALIAS_LABELS[n] for n in self.metrics if n in ALIASES}

    @property
    def aliases(self) -> Mapping[str, str]:
        """The other names of metrics on the selected curve."""
        return ALIASES | ANSWERED_ALIASES if self.is_overview else ALIASES

    def catalog(self, keys: Sequence[PanelKey] = ()) -> Panels:
        return self.data.adjust_panels(catalog(self.data.kind.layout, tuple(keys)))

    @property
    def drawn_panels(self) -> tuple[PanelKey, ...]:
        return tuple(dict.fromkeys((*self.settings.panels, *self.settings.parts)))

    @property
    def basis(self) -> Basis:
        return Basis(
            version=self.prepared.version,
            amounts=self.prepared.amounts,
            costs=flat_costs(self.settings.costs),
            prevalence=self.settings.prevalence,
            zone=self.decision.review_from is not None,
        )

    def changed_since(self, searched: Searched) -> set[str]:
        """Which of "data", "costs" and "prevalence" are not as they were for a search."""
        then, now, goal = searched["basis"], self.basis, searched["goal"]
        is_repriced = (then["costs"], then["amounts"]) != (now["costs"], now["amounts"])
        is_rescaled = then["prevalence"] != now["prevalence"]
        changed = {
            "data": then["version"] != now["version"],
            "costs": is_repriced and goal and "cost" in goal.metrics,
            "prevalence": is_rescaled and searched["source"] != "opening",
        }
        return {name for name, has_changed in changed.items() if has_changed}

    @property
    def stability(self) -> Stability | None:
        last = self.settings.stability
        is_of_selected = last and last["query"]["curve"] == self.selected
        return last if last and is_of_selected and last["query"]["basis"] == self.basis else None

    @property
    def shaded(self) -> tuple[float, float] | None:
        return self.settings.shaded or (self.stability["interval"] if self.stability else None)

    @property
    def ruled(self) -> Sequence[int]:
        """The curves that the rule is made of."""
        kind = self.data.kind
        if kind.are_labels or (kind.has_all and self.decision.match != "threshold"):
            return self.data.members
        return [len(self.data.members) if kind.has_all else self.selected]


def flat_costs(costs: Costs | None) -> FlatCosts | None:
    """Per-row costs go as None: only their totals, in the table, reach the browser."""
    flat: Any = costs and dict.fromkeys(CELLS) | costs.flat | {"review": costs.review}
    return flat
