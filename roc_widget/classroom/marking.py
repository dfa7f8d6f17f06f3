"""Set a task and mark an answer. ``js/classroom/lessons/exercise.ts`` marks in the same way."""

import math
from dataclasses import dataclass

from ..browser.protocol import Task
from ..choosing.goal import TOTALS, Goal, is_share
from ..choosing.point import OperatingPoint
from ..panels.formats import metric_value
from ..panels.view import View
from ..stats.metrics import GOALS
from ..table.decimals import in_full, level_text, to_digits
from ..wording.captions import costs_sentence
from ..wording.searches import aim_text, limit_text

_USUAL_TOLERANCE = 0.01


@dataclass(frozen=True, repr=False)
class Result:
    """A marked answer. It is true if the answer passes, and prints as a sentence that says why."""

    passed: bool
    sentence: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.sentence


def value_of(point: OperatingPoint, metric: str) -> float:
    return float(GOALS[metric].compute(point._intervals.row))


def usual_tolerance(goal: Goal, best: float) -> float:
    """0.01 of specificity is most of the flags where positives are rare.

    So near a perfect share, an answer may make only a tenth more errors than the best does.
    """
    if not is_share(goal.metric):
        return _USUAL_TOLERANCE
    errors = 1 - best if GOALS[goal.metric].better > 0 else best
    return min(to_digits(errors / 10, 1), _USUAL_TOLERANCE)


def leeway_for(goal: Goal, best: float, tolerance: float) -> float:
    """A total has no fixed scale, so there the tolerance is a share of the best."""
    return tolerance * abs(best) if goal.metric in TOTALS else tolerance


def prompt_for(goal: Goal, view: View) -> str:
    costs = f" {costs_sentence(view)}" if "cost" in goal.metrics else ""
    return f"Find the threshold that gives the {aim_text(goal, view)}.{costs}"


def tolerance_sentence(goal: Goal, tolerance: float, view: View) -> str:
    if not tolerance:
        return "Only the best will do."
    within = level_text(tolerance) if goal.metric in TOTALS else in_full(tolerance)
    return f"Your {view.named(goal.metric)} may be within {within} of the best."


def mark(task: Task, point: OperatingPoint, right: OperatingPoint, view: View) -> Result:
    """``right`` is the outcome of the task's own answer, which says which way a wrong one errs."""
    goal = task["goal"]
    is_too_few = point.flagged < right.flagged
    way = "Lower" if is_too_few == (view.track.table.sign > 0) else "Raise"
    hint = f"{way} the threshold, to flag {'more' if is_too_few else 'fewer'} cases."
    for limit in goal.limits:
        value = value_of(point, limit.metric)
        if not limit.is_met_by(value, abs(limit.bound)):
            here = f"here it is {metric_value(limit.metric, value)}"
            return Result(False, f"The task asks for {limit_text(limit, view)}, and {here}. {hint}")
    value, best = value_of(point, goal.metric), task["best"]
    found = f"{view.label(goal.metric)} is {metric_value(goal.metric, value)}"
    ideal = metric_value(goal.metric, best)
    is_wrong = math.isnan(value) or abs(value - best) > task["leeway"] + 1e-9 * abs(best)
    if task["topic"] == "fairness":
        found += f", against the other group's {ideal}."
    else:
        found += ", and better is possible." if is_wrong else f", and the best is {ideal}."
    return Result(not is_wrong, f"{found} {hint}" if is_wrong else f"Right. {found}")
