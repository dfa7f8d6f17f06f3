"""The lessons on costs and on fairness. They are exercises, so their words are here."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..choosing.costs import Costs
from ..choosing.goal import Goal, Limit
from ..choosing.point import OperatingPoint
from ..curves.curve import Curve
from ..curves.record import Record
from ..model import changes
from ..model.data import Data
from ..panels.formats import percent
from ..panels.kinds import CURVES
from ..widgets.options import with_defaults
from .exercise import TaskWidget

_MISS = 10


def _term(text: str) -> str:
    return f"\0{text}\0"


def costs_lesson(curve: Curve, options: Mapping[str, Any]) -> TaskWidget:
    record, positive = curve._record, curve._record.classes.words[0]
    view = {
        "title": "Costs move the best threshold",
        "panels": ["distributions", "cost"],
        "metrics": ["recall", "fpr"],
    }
    view = with_defaults(view | {"costs": Costs(fp=1, fn=_MISS)}, options)

    def finding(right: OperatingPoint) -> str:
        equal, cheap = (
            record.threshold_text(curve.best("cost", costs=Costs(fp=fp, fn=1)).threshold)
            for fp in (1, _MISS)
        )
        half = " Nothing about 0.5 is special." * record.table.holds_probabilities
        return (
            f"The best threshold is {record.threshold_text(right.threshold)} here. It would be "
            f"{equal} if both mistakes cost the same, and {cheap} if a false alarm cost {_MISS} "
            f"misses.{half}"
        )

    text = [
        f"A {_term('miss')} leaves a {positive} case unflagged. A {_term('false alarm')} flags one "
        "of the others. They are seldom equally bad.",
        f"Give each a {_term('cost')}, and every threshold has a total. The chart shows it. Before "
        "you drag: if misses are the dearer mistake, should you flag more cases or fewer?",
    ]
    return TaskWidget(
        Data({None: record}),
        view,
        Goal("cost"),
        0.02,
        prompt=None,
        tab="Costs",
        text=text,
        finding=finding,
    )


def made_up_groups() -> dict[Any, Record]:
    """Scores that are true probabilities in both groups. Only how common positives are differs."""
    random, groups = np.random.RandomState(5), {}
    for name, (a, b) in (("Group A", (2, 2.4)), ("Group B", (1.1, 3.2))):
        risks = random.beta(a, b, 1000).round(2)
        labels = np.where(random.random_sample(1000) < risks, "ill", "well")
        groups[name] = Curve(labels, risks, pos_label="ill")._record
    return groups


def fairness_lesson(
    groups: dict[Any, Record], is_own: bool, options: Mapping[str, Any]
) -> TaskWidget:
    if len(groups) != 2 or not all(one.table.has_both_classes for one in groups.values()):
        raise ValueError(
            "This lesson needs two groups, each with both classes. Merge or filter them."
        )
    data = Data(groups, CURVES)
    start = changes.opened(data, {"threshold": options.get("threshold")}).threshold
    points = {key: record.scenario().point(start) for key, record in groups.items()}
    behind, ahead = sorted(groups, key=lambda key: points[key].recall)
    target = np.floor(100 * points[ahead].recall) / 100

    def finding(right: OperatingPoint) -> str:
        before, theirs = points[behind], points[ahead]
        return (
            f"Recall is now about equal. But a flag is right {percent(theirs.precision)} of the "
            f"time in {ahead} and {percent(right.precision)} in {behind}, where it was "
            f"{percent(before.precision)}, and the same score now gets different answers. Which of "
            "these should be equal is a question of values, and the data cannot settle it."
        )

    shares = " and ".join(
        f"{percent(one.table.prevalence)} in {key}" for key, one in groups.items()
    )
    origin = (
        "" if is_own else "These people are made up, and each score is that person's true risk. "
    )
    text = [
        f"{origin}The share of {groups[ahead].classes.words[0]} cases is {shares}.",
        "One threshold treats equal scores equally. Yet the table shows that it gives the "
        f"groups different {_term('error rates')}.",
    ]
    prompt = (
        f"Leave {ahead} as it is. Move the threshold of {behind} until its recall is "
        f"{percent(target)} too, with as few false alarms as you can."
    )
    view: dict[str, Any] = {
        "title": "Equal in one way is unequal in another",
        "panels": ["distributions"],
        "metrics": ["recall", "fpr", "precision"],
        "min_cases": None if is_own else 1,
    }
    view = with_defaults(view, options) | {
        "threshold": start,
        "selected": behind,
        "match": "separate",
    }
    goal = Goal("specificity", (Limit("recall", 1, float(target)),))
    return TaskWidget(
        data, view, goal, 0.02, prompt=prompt, tab="Fairness", text=text, finding=finding
    )
