"""A teacher's own tasks."""

import numpy as np
import pytest

import roc_widget as rw
from tests.oracle import counts, normal

Y, SCORES = normal(300, prevalence=0.3)
CATCH = {"goal": "specificity", "at_least": {"recall": 0.9}}


@pytest.mark.parametrize("tolerance", [0, 0.05])
def test_an_answer_passes_if_it_meets_the_limits_and_is_near_the_best(tolerance):
    task = rw.Exercise(Y, SCORES, **CATCH, tolerance=tolerance)
    tp, fp, fn, tn = np.transpose([counts(Y, SCORES, score) for score in SCORES])
    specificities = np.where(tp / (tp + fn) >= 0.9, tn / (tn + fp), -1)
    results = [task.check(score) for score in SCORES]
    assert list(map(bool, results)) == list(specificities >= specificities.max() - tolerance)
    for score, result in zip(SCORES, results, strict=True):
        assert result or ("Lower" in str(result)) == (score > SCORES[specificities.argmax()])
    assert not task.check(task.threshold)


def test_each_student_has_a_sample_of_their_own_that_never_changes():
    def rows_of(student):
        return rw.Exercise(
            Y, SCORES, **CATCH, student=student, size=6
        ).curve._record.cases.positions.tolist()

    assert rows_of("s123") == rows_of(" s123") == [38, 55, 68, 81, 178, 291]
    assert rows_of("s124") != rows_of("s123")
    assert rows_of(107) == rows_of(107.0) == rows_of("107")


@pytest.mark.parametrize("lesson", [rw.lessons.outcomes, rw.lessons.roc_curve])
def test_dots_keep_their_order_but_not_their_own_scores(lesson):
    own, moved = (lesson(Y, SCORES, min_cases=n).curve._record.cases.scores for n in (1, None))
    assert np.isin(own, SCORES).all()
    assert not np.isin(moved, SCORES).any()
    assert moved.argsort().tolist() == own.argsort().tolist()
    ratings = (SCORES * 2).round()
    assert set(lesson(Y, ratings).curve._record.cases.scores) <= set(ratings)


def test_a_lecture_takes_the_classes_own_groups(tmp_path):
    people = rw.datasets.rand_health()
    page = rw.lessons.save_html(
        tmp_path / "a.html", "poor_health", "score", data=people, group="sex"
    )
    assert "female" in page.read_text("utf-8")
    with pytest.raises(ValueError, match="fairness"):
        rw.lessons.save_html(tmp_path / "b.html", group="sex")


def test_a_sample_is_drawn_again_until_it_can_be_solved_and_a_hopeless_task_is_refused():
    limits = {"at_least": {"recall": 0.8, "precision": 0.5}}
    for student in range(15):
        task = rw.Exercise(Y, SCORES, **limits, student=student, size=30)
        assert task.check(task.curve.best(**limits).threshold)
    for student in (None, "s1"):
        with pytest.raises(ValueError, match="No threshold has"):
            rw.Exercise(Y, SCORES, at_least={"recall": 1, "precision": 1}, student=student)


def test_in_the_fairness_lesson_equal_recall_widens_the_gap_in_precision():
    task = rw.lessons.fairness()
    ahead, behind = (rw.Curve._from_record(track.record) for track in task._now.tracks)
    before, after = behind.at(0.5), behind.at(task._task["answer"])
    assert before.recall + 0.2 < after.recall == pytest.approx(ahead.at(0.5).recall, abs=0.03)
    gaps = [abs(point.precision - ahead.at(0.5).precision) for point in (before, after)]
    assert gaps == pytest.approx([0.01, 0.096], abs=0.02)


def test_the_prompt_names_what_the_tolerance_is_of_and_an_id_has_no_case():
    lower, upper = (rw.Exercise(Y, SCORES, goal="f1", student=one) for one in ("s1", " S1"))
    assert "Your F1 may be within 0.01 of the best." in lower._task["prompt"]
    assert lower.curve.auc == upper.curve.auc
