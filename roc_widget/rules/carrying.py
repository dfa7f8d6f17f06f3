"""Move a rule to a retrained model's scores, so that it flags and reviews the same shares."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ..choosing.joining import joint_policy
from ..choosing.verdicts import Policy
from ..curves.curve import Curve
from ..curves.families import group_curves
from ..curves.record import Record
from ..inputs.checks import give_hint
from ..inputs.columns import read_column
from . import new_data
from .fields import RuleFields
from .predicting import groups_of, in_order_of_labels
from .recording import recorded_rule

#: A share that the new scores' ties miss by more than this much of itself gets a hint.
_NEAR = 0.1
#: So does a share that comes to fewer cases than this.
_FEWEST = 10


def carried(
    rule: RuleFields, new_scores: Any, old_scores: Any, group: Any, direction: str
) -> dict[Any, RuleFields]:
    """The fields for each of the rule's parts, and under None those for all rows."""
    old = {}
    if old_scores is not None:
        grouped = {"group": group} if rule.by == "group" else {}
        old = new_data.records_for(
            rule, None, old_scores, **dict.fromkeys(rule.read_with) | grouped
        )
    elif rule.prevalence or "sample_weight" in rule.read_with:
        setting = "prevalence=" if rule.prevalence else "sample_weight="
        raise ValueError(
            f"The rule's shares were recorded under {setting}, so they are not those of real rows. "
            "Pass old_scores= too: the old model's scores for rows like the new ones."
        )
    new = _records(rule, new_scores, group, direction)
    if absent := [name for name in rule.parts if name not in new]:
        raise ValueError(f"new_scores has no rows of the group {absent[0]!r}. Pass some of each.")
    policies: dict[Any, Policy] = {}
    for name, record in new.items():
        scenario, part = record.scenario(rule._part(name).costs), rule._part(name)
        if part.threshold is None:
            cases = [one.held_cases for one in new.values()]
            policies[name] = joint_policy(list(policies.values()), scenario, cases)
        elif part is rule or rule.threshold is None:
            policies[name] = Policy(scenario, *_carried(part, record, old.get(name)))
    if shared := policies.get(None):
        others = (name for name in rule.parts if name not in policies)
        policies |= {n: replace(shared, scenario=new[n].scenario(rule.costs)) for n in others}
    return {name: _recorded(rule._part(name), new[name], one) for name, one in policies.items()}


def _recorded(rule: RuleFields, record: Record, policy: Policy) -> RuleFields:
    goal = replace(goal, confidence=None) if (goal := rule._goal) and goal.limits else None
    return recorded_rule(replace(record, classes=rule.classes), policy, policy, goal)


def _records(rule: RuleFields, scores: Any, group: Any, direction: str) -> dict[Any, Record]:
    """The new scores are on their own scale, so they are not read as the old ones were."""
    options: dict[str, Any] = {"direction": direction}
    if rule.by == "label":
        columns = in_order_of_labels(rule, "new_scores", scores).values.T
        records = (Curve(None, one, **options)._record for one in columns)
        return dict(zip(rule.parts, records, strict=True))
    column = read_column("new_scores", scores, matrix=True)
    options["pos_label"] = rule.pos_label
    if column.values.ndim == 2:
        options["classes"] = rule.scoring.columns
    if rule.by:
        return new_data.with_all(group_curves(None, column, groups_of(rule, group), **options))
    return {None: Curve(None, column, **options)._record}


def _carried(rule: RuleFields, record: Record, old: Record | None) -> tuple[float, float | None]:
    """The threshold and the start of the review zone."""
    if old is None:
        flagged = rule.counts.get("flagged", rule.counts.get("tp", 0) + rule.counts.get("fp", 0))
        shares = np.array([flagged, flagged + rule.counts.get("reviewed", 0)]) / rule._total
    else:
        ends = [rule.threshold, rule.threshold if rule.review_from is None else rule.review_from]
        shares = old.table.fp[old.table.row_at(ends)] / old.table.cases
    threshold, review_from = (_threshold_for(record, share, rule._total) for share in shares)
    return threshold, None if rule.review_from is None else review_from


def _threshold_for(record: Record, share: float, cases_before: float) -> float:
    table, wanted = record.table, share * record.table.cases
    row = int(np.abs(table.fp - wanted).argmin())
    if 0 < wanted < _FEWEST and table.cases < cases_before:
        give_hint(
            f"With only {table.cases:,} new scores, the share of {share:.2%} is {wanted:.1f} "
            f"cases, which cannot place a threshold. Pass at least {math.ceil(_FEWEST / share):,}."
        )
    elif abs(table.fp[row] - wanted) > _NEAR * wanted + 1:
        give_hint(
            f"The new scores have ties, so the nearest that a threshold comes to {share:.2%} of "
            f"cases is {table.fp[row] / table.cases:.2%}."
        )
    return table.short_threshold(row)
