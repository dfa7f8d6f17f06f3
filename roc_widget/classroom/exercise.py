"""A teacher's own task."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from typing_extensions import Unpack

from ..browser.protocol import Classroom, Task
from ..browser.state import plain
from ..choosing.goal import Goal
from ..choosing.search import Search
from ..choosing.shortfalls import NoThreshold, best_choice
from ..curves.curve import Bounds
from ..curves.record import Record
from ..inputs.checks import as_count, as_share
from ..inputs.labels import plain as plain_label
from ..model import changes
from ..model.data import Data
from ..model.model import Model
from ..model.showing import view_of
from ..stats.metrics import METRICS
from ..widgets.options import CurveOptions, curve_and_options, with_defaults
from ..widgets.traits import Synced
from . import marking
from .lesson import ClassroomWidget

#: A student's sample is this share of the rows, and at most so many.
_SHARE = 0.7
_MOST_CASES = 2000
_MOST_DRAWS = 200


def task_to_optimise(
    model: Model, goal: Goal, tolerance: float | None, prompt: str | None, text: Sequence[str]
) -> Task:
    search, view = Search(model.scenario(model.selected), goal), view_of(model)
    right = search.scenario.point(search.thresholds(best_choice(search))[0])
    best = marking.value_of(right, goal.metric)
    tolerance = marking.usual_tolerance(goal, best) if tolerance is None else tolerance
    prompt = prompt or marking.prompt_for(goal, view)
    return Task(
        text=list(text),
        prompt=f"{prompt} {marking.tolerance_sentence(goal, tolerance, view)}",
        goal=goal,
        curve=model.selected,
        answer=right.threshold,
        best=best,
        leeway=marking.leeway_for(goal, best, tolerance),
        topic=None,
    )


class TaskWidget(ClassroomWidget):
    """A widget without Find, that marks the threshold of its selected curve."""

    match: Synced[str, str] = Synced(lambda model: model.decision.match)

    def __init__(
        self, data: Data, view: dict[str, Any], set_task: Callable[[Model], Task], tab: str
    ) -> None:
        model = changes.opened(data, with_defaults({"threshold": 0.5}, view))
        self._scenario, self._view = model.scenario(model.selected), view_of(model)
        self._task = set_task(model)
        self._right = self._scenario.point(self._task["answer"])
        fixed = "its task is set on these cases, so make another"
        data = replace(data, fixed=fixed, with_intervals=False, stops=(self._right.threshold,))
        view = with_defaults({"threshold": self._start(model)}, view)
        super().__init__(data, view, _classroom=plain(Classroom(task=self._task, tab=tab)))

    def _start(self, model: Model) -> float:
        """The usual threshold, unless that is an answer."""
        table = model.track.table
        others = (table.short_threshold(row) for row in (len(table) // 8, len(table) - 1, 0))
        starts = [0.5, *others] if model.opens_at_half else [*others]
        return next((start for start in starts if not self.check(start)), starts[0])

    @property
    def prompt(self) -> str:
        """The task as the student reads it."""
        return self._task["prompt"]

    def check(self, threshold: float) -> marking.Result:
        """Mark an answer, with no browser. The result is true or false, and prints as a sentence.

        Examples
        --------
        >>> import roc_widget as rw
        >>> task = rw.Exercise([0, 0, 1, 1], [0.1, 0.4, 0.6, 0.9], goal="accuracy")
        >>> task.check(0.7)
        Accuracy is 0.750, and better is possible. Lower the threshold, to flag more cases.
        >>> bool(task.check(0.5))
        True
        """
        point = self._scenario.point(self._scenario.scoring.threshold("threshold", threshold))
        return marking.mark(self._task, point, self._right, self._view)


class Exercise(TaskWidget):
    """A task on your own data, which the page marks, and so can a grader in plain Python.

    It is for practice and homework, not for exams: a student can compute the answer.

    Parameters
    ----------
    y_true, y_score
        As for :class:`ROCWidget`.
    goal : str
    at_least, at_most : dict, optional
        The metric to make best, and the limits, as for :meth:`Curve.best`.
    prompt : str, optional
        By default it is written from the goal and the limits.
    tolerance : float, optional
        How far the goal's metric may be from its best. For a cost or a count, it is a share of the
        best. By default it is 0.01, but at most a tenth of a share's distance from perfect.
    student : str, optional
        Draw this student's own sample of the rows, the same on any machine.
    size : int, optional
        The size of that sample. By default it is 70% of the rows, and at most 2,000.
    **options
        Those of :class:`ROCWidget`, such as ``pos_label``, ``costs`` and ``title``.

    Examples
    --------
    >>> import roc_widget as rw
    >>> task = rw.Exercise(
    ...     "poor_health", "score", data=rw.datasets.rand_health(),
    ...     goal="specificity", at_least={"recall": 0.9}, student="s123",
    ... )
    >>> bool(task.check(0.5)), task.curve.n_rows
    (False, 2000)
    """

    def __init__(
        self,
        y_true: Any,
        y_score: Any = None,
        *,
        goal: str = "youden",
        at_least: Bounds = None,
        at_most: Bounds = None,
        prompt: str | None = None,
        tolerance: float | None = None,
        student: Any = None,
        size: int | None = None,
        **options: Unpack[CurveOptions],
    ) -> None:
        curve, view = curve_and_options("Exercise", y_true, y_score, options)
        wanted, record = Goal.read(goal, at_least, at_most), curve._record
        if view.get("review_from") is not None:
            raise ValueError("An exercise asks for one threshold. Leave review_from out.")
        if prompt is not None and not isinstance(prompt, str):
            raise TypeError(f"prompt must be text, not {prompt!r}.")
        record.check_all_labelled("An exercise", "Pass the labelled rows alone.")

        def solve(own: Record) -> None:
            best_choice(Search(own.scenario(view.get("costs"), view.get("prevalence")), wanted))

        if tolerance is not None:
            tolerance = as_share("tolerance", tolerance, zero=True)
        text = []
        if student is not None:
            # A column of ids with a gap in it holds floats.
            name = str(plain_label(student)).strip()
            record = _sample_for(name.casefold(), record, size, solve)
            text = [f"This is the sample of {name}."]
        elif size is not None:
            raise ValueError("size is that of a student's sample. Pass student= too.")
        named = (wanted.metric, *(one.metric for one in wanted.limits))
        shown = [name for name in named if name in METRICS]
        usual = {"metrics": [*shown, "recall", "precision"], "panels": ["distributions", "roc"]}
        super().__init__(
            Data({None: record}),
            with_defaults(usual, view),
            lambda model: task_to_optimise(model, wanted, tolerance, prompt, text),
            view.get("title") or "Exercise",
        )


def _sample_for(
    student: str, record: Record, size: int | None, solve: Callable[[Record], None]
) -> Record:
    """Each row gets a lot from a hash, which no machine or NumPy release changes."""
    cases = record.cases
    rows = len(cases.scores)
    usual = min(round(_SHARE * rows), _MOST_CASES)
    size = usual if size is None else as_count("size", size, 2, rows)
    if not student:
        raise ValueError("student is blank. Pass a name or an id.")
    for attempt in range(_MOST_DRAWS):
        digest = hashlib.shake_128(f"{attempt} {student}".encode()).digest(8 * rows)
        lots = np.frombuffer(digest, "<u8")
        own = Record.count(cases.take(np.sort(np.argsort(lots)[:size])), record.table.direction)
        try:
            solve(own)
        except NoThreshold:
            # If all the rows cannot solve it either, their error says why.
            solve(record)
            continue
        if own.table.has_both_classes:
            return own
    raise ValueError(
        f"No sample of {size:,} rows was found on which the task can be solved. Pass a larger "
        "size=."
    )
