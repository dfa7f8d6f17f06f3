"""The widget behind each lesson. The lessons' words and tasks are in ``js/classroom/lessons``."""

from dataclasses import replace
from typing import Any

import numpy as np
import traitlets

from ..browser.protocol import Classroom
from ..curves.curve import Curve
from ..curves.record import Record
from ..inputs.cases import Design
from ..model.data import Data, Panels
from ..model.settings import CHECKS, Settings
from ..panels.formats import percent
from ..panels.spec import Mark
from ..render.page import style_sheet
from ..table.decimals import to_digits
from ..widgets.explorer import Explorer
from ..widgets.options import with_defaults

FILES = ("classroom.js", "classroom-page.js", "classroom.css")
_DRAW_EACH_CASE = (1, 3)
_TABS = ("Outcomes", "Precision and recall", "ROC curve", "Area", "Rare cases", "New data")


class ClassroomWidget(Explorer):
    _css = style_sheet("classroom.css")
    _files = FILES
    _classroom: Any = traitlets.Dict().tag(sync=True)


class Lesson(ClassroomWidget):
    """One lesson of :mod:`roc_widget.lessons`, with the traits and methods of the other widgets."""

    def __init__(
        self, number: int, curve: Curve, most: int, own: bool, remark: str, options: dict[str, Any]
    ) -> None:
        sample, about = _at_most(curve, most)
        notes = [remark, about]
        if own and number in _DRAW_EACH_CASE:
            least = CHECKS["min_cases"]("min_cases", options.get("min_cases") or Settings.min_cases)
            if _has_own_scores(sample._record, curve._record, least):
                sample = Curve._from_record(_blurred(sample._record, least))
                notes.append("The scores keep their order, but none is a case's own.")
        start = _start(number, sample)
        if definition := curve._record.classes.definition:
            notes.append(f"Positive means {definition}.")
        if own and (supposed := options.get("prevalence")):
            notes.append(
                f"The data is {percent(curve.prevalence)} positive, "
                f"and the lesson starts by supposing {percent(supposed)}."
            )
        data = Data(
            {None: sample._record},
            adjust_panels=_with_lesson_panels,
            with_intervals=False,
            fixed="its task is set on these cases, so make another lesson",
        )
        about = " ".join(filter(None, notes))
        described = Classroom(lesson=number, tab=_TABS[number - 1], about=about, own=own)
        view = with_defaults({"threshold": start, "min_cases": None if own else 1}, options)
        if number in _DRAW_EACH_CASE:
            view["min_cases"] = 1
        super().__init__(data, view, _classroom=described)


def _has_own_scores(sample: Record, whole: Record, least: int) -> bool:
    """Whether a score in the sample is shared by too few of all the cases to be saved."""
    flagged, rows = whole.table.flagged, whole.table.row_at(sample.table.ascending)
    return sample.scoring.levels is None and bool((flagged[rows] - flagged[rows - 1] < least).any())


def _blurred(record: Record, least: int) -> Record:
    """Spread the scores evenly between the means of runs of them, which keeps order and ties."""
    scores, places = np.unique(record.cases.scores.astype(float), return_inverse=True)
    runs = np.array_split(np.arange(len(scores)), max(len(scores) // least, 1))
    centres, means = np.array([(run.mean(), scores[run].mean()) for run in runs]).T
    reach = to_digits(float(scores.std()), 1) or 1.0
    ends = np.array([means[0] - reach, means[-1] + reach])
    ends = ends.clip(0, 1) if record.table.within_unit_range else ends
    moved = np.interp(range(len(scores)), [-1, *centres, len(scores)], [ends[0], *means, ends[1]])
    rounded = (np.array([to_digits(one, digits) for one in moved]) for digits in range(2, 16))
    fits = (one for one in rounded if np.diff(one).all() and not np.isin(one, scores).any())
    cases = replace(record.cases, scores=next(fits, moved)[places])
    return Record.count(cases, record.table.direction)


def _start(number: int, curve: Curve) -> float:
    """Lesson 3 traces its curve from the very start, and the others begin away from the answer."""
    table = curve._record.table
    row = 0 if number == 3 else max(len(table) // 6, 1)
    errors = table.fp - table.tp
    if number == 1 and errors[row] == errors.min():
        row = int(np.argsort(errors, kind="stable")[-(len(table) // 3) - 1])
    return table.short_threshold(row)


def _with_lesson_panels(panels: Panels) -> Panels:
    roc = replace(panels["roc"], y=replace(panels["roc"].y, label="Recall"))
    chance, curve = (next(m for m in roc.marks if m.source == s) for s in ("random", "curve"))
    moving = [mark for mark in roc.marks if mark.source in ("guides", "point")]
    trace = replace(curve, source="traced", size=3.5)
    area = Mark("area", "curve", "curve", opacity=0.2)
    return panels | {
        "roc": roc,
        "trace": replace(roc, name="trace", marks=(chance, trace, *moving), figure=None),
        "area": replace(roc, name="area", marks=(area, chance, curve)),
    }


def _at_most(curve: Curve, most: int) -> tuple[Curve, str]:
    """A seeded sample that is small enough to show, and a sentence that says so."""
    cases = curve._record.cases
    curve._record.check_all_labelled("A lesson", "Pass the labelled rows alone.")
    if not curve._record.table.has_both_classes:
        raise ValueError("A lesson needs cases of both classes.")
    if cases.design.weights is not None:
        raise ValueError(
            "The lessons count single cases, so they take no sample_weight. Leave it out."
        )
    if curve.n_rows <= most and cases.design.counts is None:
        return curve, ""
    counts = np.ones(len(cases.scores), int) if cases.design.counts is None else cases.design.counts
    sides = [np.flatnonzero(cases.positive), np.flatnonzero(~cases.positive)]
    sizes, most = [int(counts[side].sum()) for side in sides], min(most, curve.n_rows)
    fair = round(most * curve.prevalence)
    least = min(most // 4, 50)
    positives = int(np.clip(fair, min(least, sizes[0]), most - min(least, sizes[1])))
    rng = np.random.default_rng(0)
    picked = [
        side[np.searchsorted(np.cumsum(counts[side]), rng.choice(size, take, False), "right")]
        for side, size, take in zip(sides, sizes, (positives, most - positives), strict=True)
    ]
    single = replace(cases, design=Design()).take(np.sort(np.concatenate(picked)))
    sample = Curve._from_record(Record.count(single, curve.direction))
    if most == curve.n_rows:
        return sample, ""
    about = f"A random {most:,} of the {curve.n_rows:,} cases."
    if positives != fair:
        here, in_all = (f"{100 * one.prevalence:.3g}%" for one in (sample, curve))
        shares = f"{here} positive, against {in_all} in all"
        about += f" The rare class is topped up ({shares}), which changes precision."
    return sample, about
