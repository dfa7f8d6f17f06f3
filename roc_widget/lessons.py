"""Five short lessons, each with one idea and a task that the page checks.

Every function takes no arguments, or your own labels and scores as :class:`ROCWidget` does.

Examples
--------
>>> import roc_widget as rw
>>> rw.lessons.outcomes().curve.n_rows
36
>>> mine = rw.lessons.precision_recall([0, 0, 1, 0, 1], [12, 30, 41, 58, 77], large_type=True)
"""

import os
from pathlib import Path
from typing import Any

import numpy as np

from . import datasets
from .choosing.costs import Costs
from .classroom.lesson import Lesson
from .classroom.playground import Playground
from .curves.curve import Curve
from .inputs.checks import check_keywords
from .render.page import save_page
from .widgets.options import curve_and_options
from .widgets.synced import with_defaults

__all__ = ["area", "outcomes", "precision_recall", "rare_positives", "roc_curve", "save_html"]

#: Beyond this a task's answer could lie between two pixels of the slider.
_MOST_CASES = 2000


def _tumours(count: int, decimals: int, seed: int) -> Curve:
    """Some of the breast cancer data, in plain words and with scores that are easy to read."""
    rows = datasets.breast_cancer().sample(count, random_state=seed)
    labels = np.where(rows["diagnosis"] == "malignant", "cancer", "harmless")
    return Curve(labels, rows["score"].round(decimals).to_numpy(), pos_label="cancer")


def _lesson(
    number: int,
    example: tuple[int, int, int],
    most: int,
    given: tuple[Any, Any],
    options: dict[str, Any],
    **view: Any,
) -> Lesson:
    y_true, y_score = given
    own = y_true is not None
    curve, chosen = curve_and_options(
        "A lesson", y_true if own else _tumours(*example), y_score, options
    )
    return Lesson(number, curve, most, own, with_defaults(view, chosen))


def outcomes(y_true: Any = None, y_score: Any = None, **options: Any) -> Lesson:
    """Lesson 1: a threshold makes four outcomes."""
    return _lesson(1, (36, 2, 24), 40, (y_true, y_score), options, panels=[], metrics=[])


def precision_recall(y_true: Any = None, y_score: Any = None, **options: Any) -> Lesson:
    """Lesson 2: precision and recall pull against each other."""
    shown = {"panels": ["distributions"], "metrics": ["precision", "recall"]}
    return _lesson(2, (150, 2, 1), _MOST_CASES, (y_true, y_score), options, **shown)


def roc_curve(y_true: Any = None, y_score: Any = None, **options: Any) -> Lesson:
    """Lesson 3: the ROC curve is every threshold at once."""
    shown = {"panels": ["trace"], "metrics": ["recall", "fpr"]}
    return _lesson(3, (20, 2, 321), 24, (y_true, y_score), options, **shown)


def area(y_true: Any = None, y_score: Any = None, **options: Any) -> Lesson:
    """Lesson 4: the area under the ROC curve is a probability."""
    shown = {"panels": ["area"], "metrics": []}
    return _lesson(4, (569, 2, 0), _MOST_CASES, (y_true, y_score), options, **shown)


def rare_positives(y_true: Any = None, y_score: Any = None, **options: Any) -> Lesson:
    """Lesson 5: rare positives fool accuracy, and costs move the best threshold."""
    shown = {
        "panels": ["roc", "pr", "cost"],
        "metrics": ["accuracy", "precision", "recall", "cost"],
        "costs": Costs(fp=1, fn=20),
        "prevalence": 0.4,
    }
    return _lesson(5, (569, 2, 0), _MOST_CASES, (y_true, y_score), options, **shown)


def save_html(
    path: str | os.PathLike[str], y_true: Any = None, y_score: Any = None, **options: Any
) -> Path:
    """Write the five lessons and the playground as one page that works offline and on a phone.

    Parameters
    ----------
    path : str or path
    y_true, y_score : optional
        The class's own data, with the options of :class:`Curve`.
    title : str, optional
    large_type, hide_numbers : bool, optional
        How the page opens; it has switches for both.
    """
    title = options.pop("title", None) or "Thresholds, ROC, precision and recall"
    if y_true is not None:
        y_true, options = curve_and_options("save_html", y_true, y_score, options)
    check_keywords("save_html", options, ("title", "large_type", "hide_numbers"))
    lessons = (outcomes, precision_recall, roc_curve, area, rare_positives)
    parts = [*(lesson(y_true, **options) for lesson in lessons), Playground(**options)]
    states = [part._page_state() for part in parts]
    for part in parts:
        part.close()
    summary = "This lecture needs JavaScript."
    bundle, style = Lesson._page_files
    return save_page(
        path,
        title=title,
        summary=summary,
        state={"title": title, "parts": states},
        bundle=bundle,
        style=style,
    )
