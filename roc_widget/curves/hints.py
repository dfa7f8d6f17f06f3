"""Advice on input that is valid but probably not what was meant."""

import numpy as np
import scipy

from ..inputs.labels import differ_by_case
from ..inputs.missing import BLANK_AS_NEGATIVE, LOPSIDED_REMEDY
from ..inputs.scoring import Scoring
from ..table.table import Table
from .record import Record


def about_scores(record: Record) -> str:
    table, scoring = record.table, record.scoring
    if scoring.hint:
        return scoring.hint
    if scoring.provenance and (hint := about_training(record.auc, scoring)):
        return hint
    if _looks_like_a_tally(table):
        return (
            "The weights look like a tally, with one row for each label and score. If each stands "
            "for that many cases, pass them as counts=. As weights they make the intervals too "
            "wide."
        )
    if scoring.levels is None and table.ascending[:3].tolist() in ([0, 1], [-1, 1]):
        return (
            "The scores look like hard predictions, which leave only one threshold to choose. "
            "For a whole curve, pass scores from predict_proba or decision_function."
        )
    return ""


def about_training(separation: float, scoring: Scoring) -> str:
    """``separation`` is an AUC or an accuracy."""
    if scoring.provenance != "fitted model" or not separation >= 0.99:
        return ""
    return (
        "The model is nearly perfect on these rows. If it was trained on them, every figure is too "
        "good: pass cv=5, or rows that it has not seen."
    )


def _looks_like_a_tally(table: Table) -> bool:
    """Whole weights on scores that mostly occur once in each class."""
    scores = len(table) - 1
    if not table.is_weighted or not 1.25 * scores <= table.cases <= 2 * scores:
        return False
    steps = np.diff([table.tp, table.fp])
    return np.count_nonzero(steps) == table.cases and not (steps % 1).any() and steps.max() > 1


def about_auc(record: Record, is_part: bool = False) -> str:
    """A small group, or a few labels, may well be ranked the wrong way round by chance."""
    may_be_chance = is_part or record.table.labelling
    if not record.auc < 0.5 or (may_be_chance and not record.auc_interval()[1] < 0.5):
        return ""
    other = "lower" if record.table.direction == "higher" else "higher"
    return (
        f"The AUC is under 0.5: {other} scores go with {record.classes.positive!r}. Check the "
        f'score column and pos_label, or pass direction="{other}".'
    )


def about_late_labels(record: Record) -> str:
    """Rows mostly come in the order of time, which only ``by_period`` knows."""
    if not ((labelling := record.table.labelling) and labelling.is_even):
        return ""
    labelled = np.asarray(record.cases.design.labelled)
    seen, expected = labelled[len(labelled) * 9 // 10 :].sum(), labelling.count / 10
    if seen > expected / 3 or scipy.special.pdtr(seen, expected) > 1e-4:
        return ""
    return (
        "The last rows have few labels or none. If those are later cases, the estimates speak "
        "only for the earlier ones: leave them out, or use CompareWidget.by_period."
    )


def about_labels(record: Record) -> str:
    table, classes = record.table, record.classes
    if table.is_lopsided:
        return (
            "Rows with no label were dropped more often at some scores than at others, so the "
            f"figures are biased and nothing can be promised. {LOPSIDED_REMEDY}"
        )
    if table.labelling and table.labelling.set_aside:
        return (
            f"All {table.labelling.set_aside:,} labels are positive, so nothing is estimated or "
            f"promised until a negative appears. {BLANK_AS_NEGATIVE}"
        )
    if differ_by_case(classes.positive, classes.negative):
        return f"{classes.positive!r} and {classes.negative!r} are taken for two different classes."
    if table.has_both_classes or table.labelling or table.detector:
        return about_late_labels(record)
    absent = classes.words[1] if table.positives else classes.words[0]
    return (
        f"There are no {absent} cases here, so some metrics have no value. If that is not meant, "
        "check the filter or split that made these rows."
    )
