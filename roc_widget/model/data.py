"""The curves that a widget shows, and how they relate."""

import datetime
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..choosing.costs import Costs
from ..curves.delong import DeLongTest, have_same_rows, paired_tests
from ..curves.families import joined, micro_auc
from ..curves.multiclass import Multiclass
from ..curves.record import Record
from ..inputs.checks import suggestion
from ..inputs.detections import Detector
from ..panels.catalog import PanelKey
from ..panels.formats import told_apart
from ..panels.kinds import SINGLE, Kind, Match
from ..panels.spec import Panel
from ..panels.tracks import Series, Track, make_tracks
from ..rules.changes import PERIODS_RISK, Change, changes_in
from ..rules.new_data import policies_for
from ..rules.rule import Rule
from ..stats.metrics import METRICS, listed_metrics

Panels = dict[PanelKey, Panel]


@dataclass(frozen=True, eq=False)
class Data:
    records: Mapping[Any, Record]
    kind: Kind = SINGLE
    #: With classes, the first curve is that of right against wrong answers.
    multiclass: Multiclass | None = None
    #: More lines for every curve, and a change to the panels that draws them.
    series: Series = field(default_factory=dict)
    adjust_panels: Callable[[Panels], Panels] = dict
    #: Whether the AUC's interval and the bands are shown.
    with_intervals: bool = True
    #: Names a sample that the browser draws by itself, so that it need not be sent.
    recipe: str | None = None
    #: Why the curves cannot be replaced one by one, if they cannot.
    fixed: str = ""
    #: More lines for the first curve alone.
    first_series: Series = field(default_factory=dict)
    #: The saved rule that the widget was opened with, and the prevalence that it is compared at.
    reopened: tuple[Rule, float | None] | None = None
    #: For groups, the names of the columns that were crossed.
    crossed: tuple[str | None, ...] = ()
    #: For periods, how many periods after the first each one comes.
    places: Mapping[Any, int] | None = None
    #: Thresholds that a saved page must be able to reach.
    stops: tuple[float, ...] = ()

    def with_records(self, curves: Mapping[Any, Record]) -> "Data":
        first, *others = curves.values()
        if self.kind.same_rows and not all(have_same_rows(first, other) for other in others):
            raise ValueError(
                "Models are compared on the same rows, but these curves differ in their labels, "
                "weights or clusters. For different rows, make a CompareWidget from the dict."
            )
        if self.places is not None and not curves.keys() <= self.places.keys():
            raise ValueError("These curves are for other periods. Make a new widget by_period.")
        if self.kind.has_all:
            curves = {**curves, None: joined(list(curves.values()))}
        return replace(self, records=dict(curves))

    @property
    def members(self) -> range:
        """The places of the curves, less the one that holds the rows of them all."""
        return range(len(self.records) - 1 if self.kind.has_all else len(self.records))

    @property
    def own_records(self) -> dict[Any, Record]:
        return {self.keys[index]: self.records[self.keys[index]] for index in self.members}

    @property
    def own_places(self) -> list[int] | None:
        return [self.places[key] for key in self.own_records] if self.places else None

    def is_all(self, index: int) -> bool:
        return index == len(self.members)

    @cached_property
    def population(self) -> tuple[float, float] | None:
        """The positives and negatives that a prevalence resizes together."""
        if not self.kind.has_all:
            return None
        table = self.records[None].table
        return table.positives, table.negatives

    @cached_property
    def changes(self) -> list[Change]:
        """The figures at a reopened rule's own thresholds that are unlike those it recorded."""
        if self.reopened is None:
            return []
        rule, prevalence = self.reopened
        known = {key: one for key, one in self.own_records.items() if key in rule.thresholds}
        records = known or {None: self.records[self.keys[-1]]}
        changes = changes_in(rule, policies_for(rule, records, None, prevalence))
        if self.places:
            # Periods should each look like the recorded sample too, as groups need not.
            periods = policies_for(rule, self.own_records, None, prevalence)
            changes += changes_in(replace(rule, parts={}), periods, PERIODS_RISK)
        return changes

    @property
    def changed_periods(self) -> list[int]:
        changed = {change.part for change in self.changes} if self.places else ()
        return [index for index in self.members if self.keys[index] in changed]

    @property
    def is_excused(self) -> bool:
        """Whether a reopened rule promised nothing, and its data shows no change."""
        return self.reopened is not None and not (self.reopened[0]._is_promised or self.changes)

    @cached_property
    def adds_up(self) -> bool:
        """Whether the last curve is the sum of the others. Repeated folds hold a row twice."""
        *parts, whole = (record.table.cases for record in self.records.values())
        return self.kind.has_all and sum(parts) == whole

    @cached_property
    def overall_auc(self) -> float:
        if self.kind.are_labels:
            return micro_auc(list(self.records.values()))
        return self.records[None].area if self.kind.has_all else np.nan

    @cached_property
    def keys(self) -> list[Any]:
        return list(self.records)

    @cached_property
    def names(self) -> list[str]:
        names = [_name(key, self.kind) for key in self.own_records]
        if self.kind.has_all:
            names.append(f"All {self.kind.name}s" if "All" in names else "All")
        return names

    @cached_property
    def ids(self) -> list[str]:
        """What the browser knows each curve by. Names may repeat, and places change with data."""
        return list(map(repr, self.keys))

    @cached_property
    def by_id(self) -> dict[str, int]:
        return {own: place for place, own in enumerate(self.ids)}

    def index(self, key: Any) -> int:
        if self.places is not None and isinstance(key, str | datetime.date):
            key = next((own for own in self.places if _name(own, self.kind) == str(key)), key)
        if (np.ndim(key) and not isinstance(key, tuple)) or key not in self.keys:
            raise ValueError(f"There is no {self.kind.name} {key!r}. {suggestion(key, self.keys)}")
        return self.keys.index(key)

    def is_overview(self, index: int) -> bool:
        """Whether this is the view of all classes, where flagged means answered."""
        return self.multiclass is not None and index == 0

    @cached_property
    def one_scale(self) -> bool:
        """Whether one threshold means the same on every curve."""
        records = list(self.records.values())
        alike = len({(record.table.direction, record.scoring.levels) for record in records}) == 1
        # Different models' scores can be compared only as probabilities.
        comparable = not self.kind.same_rows or all(r.table.within_unit_range for r in records)
        return alike and comparable and not self.kind.own_axes

    @cached_property
    def matches(self) -> list[Match]:
        lacking = {"fpr", "flagged_share"} if self.detector else set()
        lacking |= set() if self.one_scale else {"threshold"}
        return [match for match in self.kind.matches if match not in lacking]

    @cached_property
    def detector(self) -> Detector | None:
        return next(filter(None, (one.table.detector for one in self.records.values())), None)

    @cached_property
    def tests(self) -> dict[tuple[int, int], DeLongTest]:
        return paired_tests(self.names, list(self.records.values())) if self.kind.same_rows else {}


def _name(key: Any, kind: Kind) -> str:
    if key is None or isinstance(key, str):
        return key or ""
    if isinstance(key, tuple):
        return ", ".join(_name(part, kind) for part in key)
    if isinstance(key, np.datetime64 | pd.Timestamp):
        return str(pd.Timestamp(key)).removesuffix(" 00:00:00")
    return f"{kind.name} {key}" if kind.layout == "folds" else str(key)


@dataclass(frozen=True, eq=False)
class Prepared:
    """The data made ready to show. That is slow, so it lasts until one of these changes."""

    data: Data
    scale: str
    #: Only its costs by row matter here.
    costs: Costs | None
    #: How often the data has been replaced, and how often the costs by row.
    revision: int = 0
    amounts: int = 0

    @property
    def version(self) -> str:
        return self.data.recipe or str(self.revision)

    @cached_property
    def tracks(self) -> list[Track]:
        data = self.data
        named = list(zip(data.names, data.records.values(), strict=True))
        families = [named] if data.one_scale else [[one] for one in named]
        by_row = 2 * len(self.costs.per_row) if self.costs else 0
        names = list(filter(None, data.names[: len(data.members)]))
        by_name = dict(zip(names, told_apart(names, 14 if data.multiclass else 20), strict=True))
        first, *rest = (
            replace(track, short_name=by_name.get(track.name, track.name))
            for track in make_tracks(families, self.scale, by_row, data.series)
        )
        return [replace(first, extra_series=data.series | data.first_series), *rest]

    @cached_property
    def known_metrics(self) -> set[str]:
        """Those that some curve's labels can tell at some threshold."""
        if self.data.recipe:
            return set(listed_metrics(is_detector=False))
        return set().union(*(track.known_metrics for track in self.tracks))

    def can_draw(self, panel: Panel) -> bool:
        """A chart that would be empty for want of labels is left out."""
        stand_ins = {"value": "precision", "observed": "lift"}
        axes = {stand_ins.get(axis.metric, axis.metric) for axis in (panel.x, panel.y)}
        return axes & METRICS.keys() <= self.known_metrics

    @property
    def tiles(self) -> tuple[str, ...]:
        """The usual tiles, or with no labels or one class those that can be told."""
        if self.data.detector:
            per_unit = "fp_per_unit" if "fp_per_unit" in self.known_metrics else "flagged"
            return "precision", "recall", "f1", per_unit
        if {"precision", "npv"} & self.known_metrics:
            return self.data.kind.metrics
        return tuple(name for name in ("recall", "fpr", "flagged") if name in self.known_metrics)
