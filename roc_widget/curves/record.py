"""All that a curve knows. The inner code takes this; users get the :class:`Curve` around it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..choosing.costs import UNIT_COSTS, Costs, check_costs, cost_columns, same_by_row
from ..choosing.outcome import WIDE
from ..choosing.scenario import Scenario
from ..inputs.cases import Cases, Design
from ..inputs.checks import as_share
from ..inputs.labels import Classes
from ..inputs.scoring import Scoring
from ..stats import areas, auc_intervals
from ..stats.amounts import sign_of
from ..stats.calibration import Bins, brier_score, calibration
from ..stats.intervals import UNDEFINED
from ..stats.proportions import z_for
from ..stats.rates import prevalence_of, sampling_of
from ..table.clusters import with_clusters
from ..table.counting import build_table, detector_table
from ..table.decimals import in_full
from ..table.estimating import estimated_table
from ..table.table import Table
from .scored_misses import check_no_scored_misses


@dataclass(frozen=True, eq=False)
class Record:
    table: Table
    classes: Classes
    scoring: Scoring
    dropped: int
    #: None where an engine did the counting.
    held_cases: Cases | None = None
    has_counts: bool = False
    #: The last costs by row with their totals: those take a sort, and every move asks again.
    _priced: list[Scenario] = field(default_factory=list)
    #: A class's chart and the average over classes ask for the same bins.
    _binned: dict[tuple[int, str, float], Bins] = field(default_factory=dict, init=False)

    @classmethod
    def count(cls, cases: Cases, direction: str = "higher") -> "Record":
        """Count checked cases, which may all belong to one class."""
        labelled = cases.design.labelled
        if cases.detector:
            table = detector_table(cases, direction)
        elif labelled is None or (labelled.all() and not cases.marks_only_positives):
            table = build_table(cases.positive, cases.scores, cases.design, direction)
        else:
            table = estimated_table(cases, direction)
        check_no_scored_misses(table)
        table = replace(table, is_lopsided=cases.is_lopsided)
        about = cases.classes, cases.scoring, cases.dropped
        return cls(with_clusters(table, cases), *about, cases, cases.design.counts is not None)

    @property
    def cases(self) -> Cases:
        if self.held_cases is None:
            raise ValueError(
                "Listing rows, the bootstrap, costs by row and the lessons all need the rows "
                "themselves, but this curve holds only the counts from the frame's engine. Filter "
                "the frame there, or collect the rows that you need and pass them as data=."
            )
        return self.held_cases

    @cached_property
    def headcounts(self) -> Table:
        """The table without its weights."""
        table = self.table
        if table.squares is None:
            return table
        if table.labelling and table.is_estimated:
            tp = table.labelling.columns["tp_labelled"].astype(np.int64)
            fp = table.flagged.astype(np.int64) - tp
            return replace(table, tp=tp, fp=fp, squares=None)
        if table.unweighted is not None:
            return replace(table, tp=table.unweighted[0], fp=table.unweighted[1], squares=None)
        design = Design(counts=self.cases.design.counts)
        return build_table(self.cases.positive, self.cases.scores, design, table.direction)

    @cached_property
    def auc(self) -> float:
        return areas.roc_area(self.table)

    @cached_property
    def average_precision(self) -> float:
        return areas.average_precision(self.table)

    @property
    def area(self) -> float:
        """The one figure for the whole curve: the AUC, or a detector's average precision."""
        return self.average_precision if self.table.detector else self.auc

    def calibration(self, bins: int, strategy: str, level: float) -> Bins:
        if (asked := (bins, strategy, level)) not in self._binned:
            self._binned[asked] = calibration(self.table, self.held_cases, *asked)
        return self._binned[asked]

    @cached_property
    def auc_variance(self) -> auc_intervals.Variance:
        if self.table.clusters is None or self.table.labelling or self.table.detector:
            return auc_intervals.independent_variance(self.table, self.auc)
        return auc_intervals.clustered_variance(self.table, self.cases, self.auc)

    def auc_interval(self, level: float = 0.95, method: str = "auto") -> tuple[float, float]:
        return auc_intervals.METHODS[method](self.table, self.auc, self.auc_variance, level)

    def prevalence_interval(self, level: float = 0.95) -> tuple[float, float]:
        """Rows that no label speaks for count both ways."""
        table = self.table
        if table.detector or table.has_no_labels:
            return UNDEFINED
        proportion, unknown = prevalence_of(table), table.unknown / table.everyone
        limit = proportion.careful_limit if sampling_of(table).by_side else proportion.limit
        low, high = limit(np.array([-1, 1]) * z_for(level)).tolist()
        low, high = low * (1 - unknown), high * (1 - unknown) + unknown
        if table.labelling and not table.labelling.is_even:
            # A few heavy rows blur the whole, but those that were labelled densely set a floor.
            row = int(table.first_row_reaching(table.labelling.labelled, table.labelling.count / 2))
            point = self.scenario().point(table.short_threshold(row))
            floor = point.interval("precision", level=level)[0] * point.flagged / table.everyone
            low = max(low, floor)
        return low, high

    @cached_property
    def is_vague(self) -> bool:
        """Whether some labels say too little of all the positives for a figure of those."""
        if not self.table.is_estimated:
            return False
        low, high = self.prevalence_interval()
        return not high - low <= min(self.table.prevalence, WIDE)

    @property
    def auc_bounds(self) -> tuple[float, float]:
        leeway = areas.roc_area_leeway(self.table)
        return max(self.auc - leeway, 0.0), min(self.auc + leeway, 1.0)

    @cached_property
    def brier_score(self) -> float:
        return brier_score(self.table)

    def threshold_text(self, threshold: float) -> str:
        """A threshold as people say it, which for named levels is not a number."""
        level = self.scoring.level_at(threshold, self.table.direction)
        return in_full(threshold) if level is None else f"“{level}”"

    def check_all_labelled(self, what: str, remedy: str) -> None:
        self.table.check_is_classifier(what)
        if self.table.labelling:
            raise ValueError(f"{what} needs every row's label, but some have none. {remedy}")

    def scenario(self, costs: Costs | None = None, prevalence: float | None = None) -> Scenario:
        check_costs(costs)
        costs = costs or UNIT_COSTS
        if prevalence is not None:
            prevalence = as_share("prevalence", prevalence)
            self.check_all_labelled("prevalence=", "It resizes each class. Leave it out.")
        if costs.flat.get("tn"):
            self.table.check_is_classifier("A cost for true negatives")
        if not costs.per_row:
            return Scenario(self.table, costs, prevalence, scoring=self.scoring)
        self.check_all_labelled("A cost by row", "Give one cost for each outcome.")
        if not self._priced or not same_by_row(costs, self._priced[0].costs):
            columns = cost_columns(costs, self.cases, self.table)
            signs = {cell: sign_of(cell, columns[cell]) for cell in costs.per_row}
            priced = Scenario(self.table, costs, None, columns, signs, scoring=self.scoring)
            self._priced[:] = [priced]
        return replace(self._priced[0], costs=costs, prevalence=prevalence)
