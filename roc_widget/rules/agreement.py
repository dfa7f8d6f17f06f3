"""Catch a rule that was edited by hand, and no longer agrees with itself."""

import math
from typing import Any

from ..choosing.goal import OF_ZONE, TOTALS
from ..inputs.checks import check_choice
from ..stats.metrics import METRICS
from .fields import SAMPLING, SIDES, RuleFields


def _differ(a: float, b: float) -> bool:
    return not math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-9)


def check_agrees(rule: RuleFields) -> None:
    if rule.threshold is None and not (rule.counts or rule.search):
        return
    counts, has_zone = rule.counts, rule.review_from is not None
    is_estimated = rule.labelled is not None
    sides = ([side] if side in counts and is_estimated else SIDES[side] for side in SIDES)
    names = {name for side in sides for name in side} | ({"reviewed"} if has_zone else set())
    if counts.keys() != (names - {"tn"} if rule._is_of_detector else names):
        raise ValueError(
            f"review_from is {rule.review_from}, which does not fit counts of {list(counts)}."
        )
    if min(counts.values()) < -1e-9 * abs(rule._total):
        raise ValueError("a count is negative.")
    classes = (counts.get(a, 1) + counts.get(b, 1) for a, b in (("tp", "fn"), ("fp", "tn")))
    is_plain = "sample_weight" not in rule.read_with and min(classes) > 0
    if is_plain and rule.prevalence is None and _differ(rule._total, rule.cases):
        raise ValueError(f"its counts add up to {rule._total:g}, but it has {rule.cases} cases.")
    for name in rule.read_with:
        check_choice("sampling", name, SAMPLING)
    for name in rule.figures:
        check_choice("A figure", name, [*METRICS, *OF_ZONE])
    # These two are the same with a review zone as without.
    cleared = ("recall", "tp", "fn") if rule._is_of_detector else ("npv", "tn", "fn")
    for name, right, wrong in (("precision", "tp", "fp"), cleared):
        estimate, cases = rule.figures[name][0], counts.get(right, math.nan) + counts.get(wrong, 0)
        if estimate is not None and _differ(estimate * cases, counts.get(right, 0)):
            raise ValueError(f"its {name} is {estimate:g}, which its counts do not give.")
    if rule.search:
        _check_limits(rule)


def _check_limits(rule: RuleFields) -> None:
    assert rule.search is not None
    if rule.search.confidence and (rule.not_met or rule.search.confidence != rule.asked_confidence):
        raise ValueError(
            "it has a confidence that was not asked for, or for a limit that is not met."
        )
    for limit in rule.search.limits:
        if limit.metric not in rule.figures:
            raise ValueError(f"it has the limit {limit}, but no figure for it.")
        estimate, bound = rule._best_reading(limit), limit.bound
        if rule.search.per and limit.metric in TOTALS:
            bound *= rule._total / rule.search.per
        is_short = estimate is not None and (estimate - bound) * limit.sign < 0
        is_missed = estimate is None or (is_short and _differ(estimate, bound))
        if is_missed and limit not in rule.not_met and limit.metric not in rule.rough:
            raise ValueError(f"it has {limit} as met, but its own {limit.metric} is {estimate}.")


def check_parts_agree(whole: dict[str, Any], parts: list[dict[str, Any]]) -> None:
    shared = ["direction", "review_from"] + ["threshold"] * (whole["threshold"] is not None)
    for name in shared:
        if any(part[name] != whole[name] for part in parts):
            raise ValueError(f"its parts cannot each have their own {name}.")
    if any(one["threshold"] is None for one in parts or [whole]):
        raise ValueError("a threshold is missing.")
