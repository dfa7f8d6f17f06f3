"""Record a decision with the figures and the verdicts that the data gives it."""

import math
from dataclasses import replace

import numpy as np

from ..choosing.confidence import is_exact
from ..choosing.costs import UNIT_COSTS
from ..choosing.goal import Goal
from ..choosing.outcome import Outcome
from ..choosing.verdicts import Policy, Trial
from ..curves.record import Record
from ..stats.metrics import why_unknown
from ..table.decimals import to_digits
from .fields import SIDES, RuleFields

_USUAL = ("recall", "specificity", "precision", "npv", "flagged_share")


def counts_of(outcome: Outcome) -> dict[str, float]:
    """Where a side's labels are unknown, its number of cases stands for its two cells."""
    counts = {"reviewed": outcome.value("reviewed")} if outcome.has_zone else {}
    for end, (side, cells) in zip((outcome.rule_in, outcome.rule_out), SIDES.items(), strict=True):
        if end.row.sides and math.isnan(outcome.value(cells[0])):
            counts[side] = float(getattr(end.row, side))
        else:
            # Rescaling leaves an absent class with no count.
            counts |= {cell: np.nan_to_num(outcome.value(cell)).item() for cell in cells}
    if outcome.rule_in.is_detector:
        del counts["tn"]
    return {name: int(count) if count.is_integer() else count for name, count in counts.items()}


def _finite(figure: float) -> float | None:
    return figure if math.isfinite(figure) else None


def recorded_rule(record: Record, true: Policy, safe: Policy, goal: Goal | None) -> RuleFields:
    """The verdicts are those of the true policy, and the figures those of the ``safe`` one."""
    table, scenario, costs, outcome = record.table, true.scenario, true.scenario.costs, safe.outcome
    metrics = [*_USUAL, "reviewed_share"] if outcome.has_zone else [*_USUAL]
    if table.detector:
        metrics = [n for n in ("recall", "precision", "fp_per_unit") if not why_unknown(n, table)]
    search, verdicts = None, []
    if goal:
        verdicts = Trial(true, goal).verdicts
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
        "unit" if table.detector else "cluster": table.clusters,
        "n_units": table.detector and table.detector.units,
        "missed": table.detector,
    }
    return RuleFields(
        threshold=None if true.is_joint else outcome.rule_in.threshold,
        review_from=outcome.rule_out.threshold if outcome.has_zone else None,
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
        counts=counts_of(outcome),
        figures={name: tuple(map(_finite, outcome.supported_figures(name))) for name in metrics},
        # Rounded, since with weights they are sums of squares.
        sizes={name: to_digits(one.size, 3) for name in metrics if (one := outcome.evidence(name))},
        rough=tuple(
            name
            for name in dict.fromkeys(metrics)
            if not np.isclose(true.outcome.value(name), outcome.value(name), 1e-9, 0, True)
        ),
        read_with=tuple(name for name, sums in designs.items() if sums),
    )
