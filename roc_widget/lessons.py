"""Eight short lessons, each with one idea and a task that the page checks.

Every function takes no arguments, or your own labels and scores as :class:`ROCWidget` does.

Examples
--------
>>> import roc_widget as rw
>>> rw.lessons.outcomes().curve.n_rows
36
>>> mine = rw.lessons.precision_recall([0, 0, 1, 0, 1], [12, 30, 41, 58, 77], large_type=True)
"""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from typing_extensions import Unpack

from . import datasets
from .choosing.costs import Costs
from .classroom.dilemmas import costs_lesson, fairness_lesson, made_up_groups
from .classroom.exercise import TaskWidget
from .classroom.lesson import FILES, Lesson
from .classroom.playground import Playground
from .curves.curve import Curve
from .curves.families import group_curves
from .inputs.checks import check_choice, check_keywords
from .inputs.grouping import read_groups
from .render.page import save_page
from .widgets.connected import offstage
from .widgets.explorer import Explorer, page_state
from .widgets.options import CurveOptions, curve_and_options, split, with_defaults

__all__ = [
    "area",
    "costs",
    "fairness",
    "new_data",
    "outcomes",
    "precision_recall",
    "rare_positives",
    "roc_curve",
    "save_html",
]

#: Beyond this a task's answer could lie between two pixels of the slider.
_MOST_CASES = 2000


def _tumours(count: int, seed: int) -> Curve:
    """Some of the breast cancer data, in plain words and with scores that are easy to read."""
    rows = datasets.breast_cancer().sample(count, random_state=seed)
    labels = np.where(rows["diagnosis"] == "malignant", "cancer", "harmless")
    return Curve(labels, rows["score"].round(2).to_numpy(), pos_label="cancer")


class _Plan(NamedTuple):
    number: int
    #: The most cases that the lesson can show.
    most: int
    view: dict[str, Any]
    #: The built-in sample: its size and its seed.
    cases: int = 569
    seed: int = 0
    #: With fewer distinct scores than this in a class, the lesson has nothing to show.
    least: int = 0


def _lesson(plan: _Plan, y_true: Any, y_score: Any, options: Mapping[str, Any]) -> Lesson:
    own = y_true is not None
    given = y_true if own else _tumours(plan.cases, plan.seed)
    curve, chosen = curve_and_options("A lesson", given, y_score, options)
    table, about = curve._record.table, ""
    if min(np.count_nonzero(np.diff(flagged)) for flagged in (table.tp, table.fp)) < plan.least:
        about = (
            f"This lesson needs {plan.least} different scores in each class, so it uses tumours."
        )
        curve, own = _tumours(plan.cases, plan.seed), False
    return Lesson(plan.number, curve, plan.most, own, about, with_defaults(plan.view, chosen))


def outcomes(y_true: Any = None, y_score: Any = None, **options: Unpack[CurveOptions]) -> Lesson:
    """Lesson 1: a threshold makes four outcomes."""
    plan = _Plan(1, most=40, view={"panels": [], "metrics": []}, cases=36, seed=24)
    return _lesson(plan, y_true, y_score, options)


def precision_recall(
    y_true: Any = None, y_score: Any = None, **options: Unpack[CurveOptions]
) -> Lesson:
    """Lesson 2: precision and recall pull against each other."""
    view = {"panels": ["distributions"], "metrics": ["precision", "recall"]}
    return _lesson(_Plan(2, _MOST_CASES, view, cases=150, seed=1), y_true, y_score, options)


def roc_curve(y_true: Any = None, y_score: Any = None, **options: Unpack[CurveOptions]) -> Lesson:
    """Lesson 3: the ROC curve is every threshold at once."""
    view = {"panels": ["trace"], "metrics": ["recall", "fpr"]}
    return _lesson(_Plan(3, most=24, view=view, cases=20, seed=321), y_true, y_score, options)


def area(y_true: Any = None, y_score: Any = None, **options: Unpack[CurveOptions]) -> Lesson:
    """Lesson 4: the area under the ROC curve is a probability."""
    view = {"panels": ["area"], "metrics": []}
    return _lesson(_Plan(4, _MOST_CASES, view), y_true, y_score, options)


def rare_positives(
    y_true: Any = None, y_score: Any = None, **options: Unpack[CurveOptions]
) -> Lesson:
    """Lesson 5: rare positives fool accuracy, and costs move the best threshold."""
    view = {
        "panels": ["roc", "pr", "cost"],
        "metrics": ["accuracy", "precision", "recall", "cost"],
        "costs": Costs(fp=1, fn=20),
        "prevalence": 0.4,
    }
    return _lesson(_Plan(5, _MOST_CASES, view), y_true, y_score, options)


def new_data(y_true: Any = None, y_score: Any = None, **options: Unpack[CurveOptions]) -> Lesson:
    """Lesson 6: a threshold that just reaches a target on one sample often misses it on new ones.

    The data stands for everyone: the page draws each sample from it, and ``curve`` is all of it.
    """
    plan = _Plan(6, _MOST_CASES, {"panels": [], "metrics": []}, least=30)
    return _lesson(plan, y_true, y_score, options)


def costs(y_true: Any = None, y_score: Any = None, **options: Unpack[CurveOptions]) -> TaskWidget:
    """The best threshold moves with what a miss costs, and 0.5 is nothing special."""
    given = _tumours(569, 0) if y_true is None else y_true
    curve, view = curve_and_options("A lesson", given, y_score, options)
    return costs_lesson(curve, with_defaults({"min_cases": 1 if y_true is None else None}, view))


def fairness(
    y_true: Any = None, y_score: Any = None, group: Any = None, **options: Unpack[CurveOptions]
) -> TaskWidget:
    """One threshold gives two groups different error rates, and making one equal parts another.

    With your own data, ``group`` has each row's, of two.
    """
    reading, view = split("fairness", options, CurveOptions)
    if y_true is None:
        return fairness_lesson(made_up_groups(), False, view)
    grouping = read_groups("group", group, reading.get("data"))
    return fairness_lesson(group_curves(y_true, y_score, grouping, **reading), True, view)


_ON_ANY_DATA = (outcomes, precision_recall, roc_curve, area, rare_positives, new_data, costs)
#: What a lecture can hold. The last two make their own data.
_PARTS: dict[str, Callable[..., Explorer]] = {
    **{one.__name__: one for one in _ON_ANY_DATA},
    "fairness": lambda _, **options: fairness(**options),
    "playground": lambda _, **options: Playground(**options),
}
_FIRST_LECTURE = tuple(name for name in _PARTS if name not in ("costs", "fairness"))


def save_html(
    path: str | os.PathLike[str],
    y_true: Any = None,
    y_score: Any = None,
    *,
    group: Any = None,
    lessons: Sequence[str | Explorer] | None = None,
    **options: Any,
) -> Path:
    """Write a lecture as one page that works offline and on a phone.

    Parameters
    ----------
    path : str or path
    y_true, y_score : optional
        The class's own data, with the options of :class:`Curve`.
    group : array-like or str, optional
        Each row's group, of two, for the lesson on fairness. Without it that one makes up its data.
    lessons : list, optional
        In order: the names of lessons, "playground", and any :class:`Exercise` or lesson that you
        have made. By default, the first six, the playground, and with ``group`` fairness.
    title : str, optional
    large_type, hide_numbers : bool, optional
        How the page opens; it has switches for both.
    min_cases : int, default 5
        How your own data is pooled. Lessons 1 and 3 draw a few dozen cases, in their order but off
        their own scores.
    """
    own_title = options.pop("title", None)
    title = own_title or "Thresholds, ROC, precision and recall"
    parts = dict(_PARTS)
    if lessons is None:
        lessons = _FIRST_LECTURE + ("fairness",) * (group is not None)
    if group is not None:
        if y_true is None or "fairness" not in lessons:
            raise ValueError('group is for the lesson "fairness", on your own labels and scores.')
        reading, _ = split("save_html", options, CurveOptions)
        own = partial(fairness, y_true, y_score, group, **reading)
        parts["fairness"] = lambda _, **view: own(**view)
    if y_true is not None:
        y_true, options = curve_and_options("save_html", y_true, y_score, options)
    check_keywords("save_html", options, ("title", "large_type", "hide_numbers", "min_cases"))
    if isinstance(lessons, str | Explorer) or not len(lessons):
        raise ValueError('lessons must be a list with at least one entry, such as ["outcomes"].')

    def state_of(part: Any) -> dict[str, Any]:
        if not isinstance(part, Lesson | TaskWidget | Playground):
            check_choice("A lesson", part, _PARTS)
            return page_state(parts[part](y_true, **options))
        if part.min_cases < (options.get("min_cases") or 1):
            raise ValueError(
                "A part that you have made keeps its own min_cases. Pass it there too."
            )
        return page_state(part) | {
            name: options[name] for name in ("large_type", "hide_numbers") if name in options
        }

    with offstage():
        states = list(map(state_of, lessons))
    lecture = {"title": title, "isOwnTitle": bool(own_title), "parts": states}
    return save_page(path, title, "", lecture, *FILES[1:])
