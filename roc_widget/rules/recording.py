"""Record a decision with the figures and the verdicts that the data gives it."""

import math
from dataclasses import replace

import numpy as np

from ..choosing.confidence import is_exact
from ..choosing.costs import UNIT_COSTS
from ..choosing.goal import Goal
from ..choosing.point import OperatingPoint
from ..choosing.scenario import Scenario
from ..choosing.triage import Triage, figures_of
from ..choosing.verdicts import judge, outcome_for
from ..curves.record import Record
from .decision import SIDES, Decision

_USUAL = ("recall", "specificity", "precision", "npv", "flagged_share")


def counts_of(outcome: OperatingPoint | Triage, has_zone: bool) -> dict[str, float]:
    """Where a side's labels are unknown, its number of cases stands for its two cells."""
    counts = {"reviewed": outcome.reviewed} if has_zone else {}
    ends = (
        (outcome.rule_in, outcome.rule_out) if isinstance(outcome, Triage) else (outcome, outcome)
    )
    for end, side, cells in zip(ends, SIDES, SIDES.values(), strict=True):
        row = end.intervals.row
        if row.sides and math.isnan(getattr(end, cells[0])):
            counts[side] = float(getattr(row, side))
        else:
            # Rescaling leaves an absent class with no count.
            counts |= {cell: np.nan_to_num(getattr(end, cell)).item() for cell in cells}
    return counts


def recorded_rule(
    record: Record,
    scenario: Scenario,
    safe: Scenario,
    goal: Goal | None,
    threshold: float,
    review_from: float | None,
) -> Decision:
    """The verdicts are those of the true scenario, and the figures those of the ``safe`` one."""
    table, costs, zone = record.table, scenario.costs, review_from is not None
    true, outcome = (outcome_for(one, goal, threshold, review_from) for one in (scenario, safe))
    metrics = [*_USUAL, "reviewed_share"] if zone else [*_USUAL]
    search, verdicts = None, []
    if goal:
        verdicts = judge(scenario, goal, threshold, review_from)
        is_promised = any(verdict.standing == "promised" for verdict in verdicts)
        search = replace(
            goal,
            confidence=goal.confidence if is_promised else None,
            per=None if math.isclose(goal.per or 0, scenario.total) else goal.per,
        )
        metrics += sorted(goal.metrics - {"eer"})
    designs = {
        "sample_weight": table.is_weighted,
        "counts": record.has_counts,
        "cluster": table.clusters,
    }
    return Decision(
        threshold=outcome.threshold,
        review_from=outcome.review_from if zone else None,
        direction=table.direction,
        score_type=table.ascending.dtype.name,
        classes=record.classes,
        scoring=replace(record.scoring, hint=""),
        within_unit_range=table.within_unit_range,
        costs=None if costs is UNIT_COSTS or costs.per_row else costs,
        # A group of one class has no prevalence to rescale to.
        prevalence=None if scenario.own_prevalence in (0, 1) else scenario.own_prevalence,
        search=search,
        not_met=tuple(verdict.limit for verdict in verdicts if not verdict.is_met),
        asked_confidence=goal.confidence if goal else None,
        approximate=bool(search and search.confidence) and not is_exact(scenario),
        searched=scenario.searched,
        cases=table.cases,
        labelled=table.labelling.count if table.labelling else None,
        counts=counts_of(outcome, zone),
        figures={
            name: tuple(one if math.isfinite(one) else None for one in figures_of(outcome, name))
            for name in metrics
        },
        rough=tuple(
            name
            for name in dict.fromkeys(metrics)
            if not np.isclose(getattr(true, name), getattr(outcome, name), 1e-9, 0, True)
        ),
        read_with=tuple(name for name, sums in designs.items() if sums),
    )
