"""The tasks on costs and on fairness. ``js/classroom/lessons/findings.ts`` concludes them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..browser.protocol import Task
from ..choosing.costs import Costs
from ..choosing.goal import Goal
from ..curves.curve import Curve
from ..curves.record import Record
from ..model import changes
from ..model.data import Data
from ..model.model import Model
from ..panels.formats import percent
from ..panels.kinds import CURVES
from ..widgets.options import with_defaults
from .exercise import TaskWidget, task_to_optimise

#: How far apart two recalls may be, and still count as equal.
_EQUAL = 0.03


def _term(text: str) -> str:
    return f"\0{text}\0"


def costs_lesson(curve: Curve, options: Mapping[str, Any]) -> TaskWidget:
    record, positive = curve._record, curve._record.classes.words[0]
    view = {
        "title": "Costs move the best threshold",
        "panels": ["distributions", "cost"],
        "metrics": ["recall", "fpr"],
    }
    view = with_defaults(view | {"costs": Costs(fp=1, fn=10)}, options)
    record.check_all_labelled("A lesson", "Pass the labelled rows alone.")
    text = [
        f"A {_term('miss')} leaves a {positive} case unflagged. A {_term('false alarm')} flags one "
        "of the others. They are seldom equally bad.",
        f"Give each a {_term('cost')}, and every threshold has a total. The chart shows it. Before "
        "you drag: if misses are the dearer mistake, should you flag more cases or fewer?",
    ]

    def task(model: Model) -> Task:
        return task_to_optimise(model, Goal("cost"), 0.02, None, text) | {"topic": "costs"}

    return TaskWidget(Data({None: record}), view, task, "Costs")


def made_up_groups() -> dict[Any, Record]:
    """Scores that are true probabilities in both groups. Only how common positives are differs."""
    random, groups = np.random.RandomState(5), {}
    for name, (a, b) in (("Group A", (2, 2.4)), ("Group B", (1.1, 3.2))):
        risks = random.beta(a, b, 1000).round(2)
        labels = np.where(random.random_sample(1000) < risks, "ill", "well")
        groups[name] = Curve(labels, risks, pos_label="ill")._record
    return groups


class _Gap(NamedTuple):
    """Two groups at a shared threshold, and the best that moving the one behind can do."""

    start: float
    behind: Any
    ahead: Any
    target: float
    answer: float
    leeway: float
    #: Whether the start is no answer itself.
    needs_a_move: bool


def _gap_at(groups: dict[Any, Record], start: float) -> _Gap:
    recalls = {key: record.scenario().point(start).recall for key, record in groups.items()}
    behind, ahead = sorted(groups, key=recalls.__getitem__)
    table, target = groups[behind].table, recalls[ahead]
    gaps = np.abs(table.tp / table.positives - target)
    leeway = max(_EQUAL, float(gaps.min()))
    answer = table.short_threshold(int(gaps.argmin()))
    needs_a_move = target - recalls[behind] > leeway + 1e-9
    return _Gap(start, behind, ahead, target, answer, leeway, needs_a_move)


def _telling_gap(groups: dict[Any, Record], data: Data, threshold: float | None) -> _Gap:
    """The usual start, unless the groups' recalls are alike there and differ elsewhere."""
    starts = [changes.opened(data, {"threshold": threshold}).threshold]
    for record in groups.values() if threshold is None else ():
        table, recalls = record.table, np.array([0.6, 0.5, 0.7, 0.4, 0.8, 0.3])
        rows = table.first_row_reaching(table.tp, recalls * table.positives)
        starts += map(table.short_threshold, rows.tolist())
    gaps = [_gap_at(groups, start) for start in starts]
    return next((gap for gap in gaps if gap.needs_a_move), gaps[0])


def fairness_lesson(
    groups: dict[Any, Record], is_own: bool, options: Mapping[str, Any]
) -> TaskWidget:
    if len(groups) != 2 or not all(one.table.has_both_classes for one in groups.values()):
        raise ValueError(
            "This lesson needs two groups, each with both classes. Merge or filter them."
        )
    data = Data(groups, CURVES)
    for record in groups.values():
        record.check_all_labelled("A lesson", "Pass the labelled rows alone.")
    gap = _telling_gap(groups, data, options.get("threshold"))
    behind, ahead = gap.behind, gap.ahead
    shares = " and ".join(f"{percent(groups[key].table.prevalence)} in {key}" for key in groups)
    made_up = "These people are made up, and each score is that person's true risk. "
    origin = "" if is_own else made_up
    text = [
        f"{origin}The share of {groups[ahead].classes.words[0]} cases is {shares}.",
        "One threshold treats equal scores equally. Yet the table shows that it gives the "
        f"groups different {_term('error rates')}."
        if gap.needs_a_move
        else "One threshold treats equal scores equally. In this data it also brings the groups' "
        "recalls as near as they can come, so the lesson cannot show its point.",
    ]
    near = f"within {_EQUAL} of" if gap.leeway == _EQUAL else "as near as it can come to"
    task = Task(
        text=text,
        prompt=f"Put the threshold of {behind} where its recall is {near} that of {ahead}.",
        goal=Goal("recall"),
        curve=data.index(behind),
        answer=gap.answer,
        best=gap.target,
        leeway=gap.leeway,
        topic="fairness",
    )
    view: dict[str, Any] = {
        "title": "Equal in one way is unequal in another",
        "panels": ["distributions"],
        "metrics": ["recall", "fpr", "precision"],
        "min_cases": None if is_own else 1,
    }
    start = {"threshold": gap.start, "selected": behind, "match": "separate"}
    return TaskWidget(data, with_defaults(view, options) | start, lambda _: task, "Fairness")
