"""The explorer with one card above it."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from typing_extensions import Unpack

from ..browser import protocol
from ..browser.state import plain as as_json
from ..choosing.confidence import TESTED, as_rate
from ..choosing.goal import Goal
from ..choosing.search import Search, check_sense
from ..curves.curve import Bounds, Curve
from ..inputs.checks import as_count, plural
from ..inputs.labels import Classes, plain
from ..model import changes, searches
from ..model.data import Data
from ..model.model import Model
from ..panels.catalog import PanelKey
from ..render.page import style_sheet
from ..widgets.explorer import Explorer
from ..widgets.options import Direction, Look, hints_on_screen, split, with_defaults
from .answers import Answers
from .file import AnswerFile
from .progress import best_promise, progress
from .rows import Rows

_PAST_AT_A_TIME = 10


class LabelWidget(Explorer):
    """Label one case at a time, until a threshold holds your limit.

    It picks the rows as :meth:`Curve.to_label` does, and the explorer beneath follows each answer.

    Parameters
    ----------
    y_score : array-like or str
    data : data frame or dict
    show : list of str
        The columns to read: text, numbers, lists, sounds, or images as PIL, arrays, encoded bytes
        or ``pathlib.Path``.
    file : path or None
        Every answer is added to this JSON Lines file at once, and opening it again resumes. With
        None the answers go when the kernel does.
    pos_label, neg_label : optional
        The two answers, in your own words.
    at_least, at_most : dict, optional
        The limits to hold. With none, the labels narrow the intervals at the threshold.
    confidence : float
    labels : array-like or str, optional
        Labels that are known already, blank elsewhere. They must have been picked by this score
        or by chance.
    id : str or list of str, optional
        The columns by which the file knows a row. By default it is the index.
    direction : {"higher", "lower"}
    seed : int
    **options
        The view options of :class:`ROCWidget`.

    Examples
    --------
    >>> import roc_widget as rw
    >>> w = rw.LabelWidget(
    ...     "score", data=rw.datasets.queries(), show=["text"], file=None,
    ...     pos_label="food", neg_label="other", at_least={"precision": 0.9},
    ... )
    >>> int(w.labels.count())
    0
    """

    _css = style_sheet("labelling.css")
    _files = ("labelling.js", "page.js", "page.css")

    def __init__(
        self,
        y_score: Any,
        *,
        data: Any,
        show: Any,
        file: str | os.PathLike[str] | None,
        pos_label: Any = None,
        neg_label: Any = None,
        at_least: Bounds = None,
        at_most: Bounds = None,
        confidence: float = 0.95,
        labels: Any = None,
        id: Any = None,
        direction: Direction = "higher",
        seed: int = 0,
        **options: Unpack[Look],
    ) -> None:
        _, view = split("LabelWidget", options, Look)
        reading: Any = {"pos_label": pos_label, "direction": direction, "data": data}
        with hints_on_screen():
            known = Curve(labels, y_score, missing="estimate", **reading)._record
        if known.cases.positions is not None:
            raise ValueError(f"data has {plural(known.dropped, 'empty row')}. Remove those first.")
        classes = _classes(known.classes, plain(neg_label), has_labels=labels is not None)
        rows, goal = Rows.read(known, show, id), _goal(at_least, at_most, confidence)
        if goal:
            check_sense(Search(known.scenario(), goal))
        self._words = str(classes.positive), str(classes.negative)
        saved = AnswerFile(file, self._words)
        self._answers = Answers(rows, classes, saved, as_count("seed", seed, 0, 2**63))
        chart: PanelKey = ("threshold", goal.limits[0].metric if goal else "precision")
        usual = {"panels": ("distributions", chart), "metrics": ("precision", "recall", "flagged")}
        fixed = "its labels are the answers, so make another widget"
        shown = Data({None: self._answers.record()}, fixed=fixed)
        super().__init__(shown, with_defaults(usual, view))
        #: Where the slider was last put. Once it is elsewhere, the user has moved it.
        self._put_at = None if view.get("threshold") is not None else self.threshold
        self._apply(lambda model: self._followed(model.with_entries(limits={0: goal}), False))

    @property
    def labels(self) -> "pd.Series":
        """Every label so far, on the rows' index, and blank where there is none."""
        with self._lock:
            if self._answers.catch_up():
                self._apply(self._with_answers)
            labelled, positive = self._answers.labels(self._answers.ledger.given)
            marked = self._answers.marked & ~labelled
        record = self._now.track.record
        sides = {1: record.classes.positive, 0: record.classes.negative}
        codes = np.where(labelled | marked, positive | marked, -1)
        return (
            pd.Series(codes, record.cases.origin.index)
            .map(sides)
            .rename(record.classes.column or "label")
        )

    def _with_answers(self, model: Model) -> Model:
        data = model.data.with_records({None: self._answers.record()})
        return self._followed(changes.with_data(model, data), model.origin(0) is not None)

    def _followed(self, model: Model, was_searched: bool) -> Model:
        """Move to the best threshold that the labels now show, unless the user has chosen one."""
        is_free = (was_searched or model.threshold == self._put_at) and not model.basis["zone"]
        if not (is_free and (goal := model.decision.limits[0]) and (found := best_promise(model))):
            return model
        self._put_at = found["threshold"]
        return searches.with_found(model, goal, found)

    def _take_message(self, _widget: Any, message: Any, _buffers: Any) -> None:
        if not isinstance(message, dict) or message.get("ask") not in ("desk", "past"):
            super()._take_message(_widget, message, _buffers)
            return
        with self._lock:
            before = self._answers.ledger
            try:
                answer = self._desk if message["ask"] == "desk" else self._past
                result = answer(message["details"])
                reply = protocol.Reply(id=message["id"], result=result, error=None)
            except Exception as error:
                # Whatever went wrong, the person must not be left waiting.
                reply = protocol.Reply(id=message["id"], result=None, error=_words_for(error))
            # The next case must not wait for the estimates.
            self.send(as_json(reply))
            has_changed = before is not self._answers.ledger
        try:
            if has_changed:
                self._apply(self._with_answers)
            sentences = progress(self._now, self._answers)
        except Exception as error:
            sentences = [f"The estimates could not be brought up to date. {_words_for(error)}"]
        self.send(protocol.Progress(progress=sentences, answers=len(self._answers.ledger.counted)))

    def _desk(self, query: protocol.DeskQuery) -> protocol.Desk:
        answers, model, given = self._answers, self._now, query["given"]
        answers.catch_up()
        if given and given["answer"]:
            answers.give(given["row"], given["answer"], bool(given.get("corrects")))
        elif given:
            answers.undo(given["row"])
        goal = model.decision.limits[0] or Goal("flagged")
        queue = answers.next_rows(goal, int(model.point.flagged))
        return protocol.Desk(
            queue=queue,
            cards=[answers.rows.card(row) for row in queue if row not in query["held"]],
            last=answers.last,
            answers=len(answers.ledger.counted),
            words=self._words,
        )

    def _past(self, passed: int) -> list[protocol.PastAnswer]:
        """With no score: correcting only the model's errors would bias every figure."""
        answers = self._answers
        return [
            protocol.PastAnswer(card=answers.rows.card(row), answer=answers.ledger.given[row])
            for row in answers.latest_first[passed : passed + _PAST_AT_A_TIME]
        ]


def _words_for(error: Exception) -> str:
    return str(error) if isinstance(error, OSError | ValueError) else repr(error)


def _classes(known: Classes, negative: Any, has_labels: bool) -> Classes:
    if negative is None:
        return replace(known, negative="other") if known.negative is None else known
    if negative == known.positive or (has_labels and known.negative not in (None, negative)):
        raise ValueError(
            f"neg_label={negative!r} does not fit: the positive class is {known.positive!r}, and "
            f"the other is {known.negative or 'to have another name'!r}."
        )
    return replace(known, negative=negative)


def _goal(at_least: Bounds, at_most: Bounds, confidence: float) -> Goal | None:
    """Flag as many as the limits allow, unless they are all met by flagging more."""
    if not (at_least or at_most):
        return None
    goal = Goal.read("flagged", at_least, at_most, confidence)
    tested = [one for one in goal.limits if one.metric in TESTED]
    wants_more = all(
        one.metric == "npv" or (one.metric not in ("precision", "fdr") and as_rate(one)[1])
        for one in tested
    )
    return replace(goal, metric="specificity") if wants_more else goal
