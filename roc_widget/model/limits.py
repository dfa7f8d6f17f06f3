"""The decision's limits, each with its verdicts. ``js/limits.ts`` reads them in the same way."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..choosing.goal import OF_ZONE, Goal, Limit
from ..choosing.verdicts import Trial, Verdict
from ..inputs.checks import listed
from ..stats.metrics import metric_name
from .model import Model
from .showing import view_of


class Held(NamedTuple):
    """The limits of one curve, set against its thresholds."""

    curve: int
    trial: Trial
    #: A limit on all periods is also watched in each of them.
    periods: list[Trial]


@dataclass(frozen=True)
class Judged:
    """One limit, on every curve that has it."""

    limit: Limit
    confidence: float | None
    #: Whether it came with a rule that never promised it, on data that shows no change.
    is_excused: bool
    #: By the curve's place.
    verdicts: dict[int, Verdict] = field(default_factory=dict)
    #: For a limit on all periods, the verdict in each.
    periods: list[Verdict] = field(default_factory=list)


def held_limits(model: Model) -> list[Held]:
    data, limits, held = model.data, model.decision.limits, []
    goals = {index: goal for index in model.shown if (goal := limits[index])}
    for index, goal in goals.items():
        policies, among, periods = view_of(model).policies, len(goals), []
        if data.places and data.is_all(index):
            # All rows take half the risk of a false alarm, and the periods share the other half.
            among, per = 2 * among, goal.per or policies[-1].scenario.total
            in_each = replace(goal, confidence=None, per=per)
            periods = [Trial(one, in_each, among * len(data.members)) for one in policies[:-1]]
        held.append(Held(index, Trial(policies[model.shown.index(index)], goal, among), periods))
    return held


def judged_limits(model: Model) -> list[Judged]:
    limits = dict[Any, Judged]()
    for index, trial, periods in held_limits(model):
        # Only a saved rule's limits say how many cases they were set for.
        is_excused = model.data.is_excused and trial.goal.per is not None
        for nth, verdict in enumerate(trial.verdicts):
            terms = verdict.limit, trial.goal.confidence, is_excused
            judged = limits.setdefault((*terms, model.data.is_all(index)), Judged(*terms))
            judged.verdicts[index] = verdict
            judged.periods.extend(period.verdicts[nth] for period in periods)
    return list(limits.values())


def without_limits(model: Model, metrics: tuple[Any, ...]) -> Model:
    """Take the limits on these metrics, or with none named all limits, off every curve."""
    names = {metric_name(metric, also=OF_ZONE, aliases=model.aliases) for metric in metrics}
    held = {limit.metric for goal in model.decision.limits if goal for limit in goal.limits}
    if absent := sorted(names - held):
        raise ValueError(
            f"There is no limit on {absent[0]!r}, only on {listed(sorted(held)) or 'none'}."
        )

    def loosened(goal: Goal) -> Goal | None:
        limits = tuple(one for one in goal.limits if one.metric not in (names or held))
        return replace(goal, limits=limits) if limits else None

    return model.with_decision(limits=tuple(one and loosened(one) for one in model.decision.limits))
