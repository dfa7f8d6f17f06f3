import pytest
from scipy import stats

import roc_widget as rw
from tests.oracle import normal


def test_the_playground_draws_what_its_settings_say():
    widget = rw.Playground(separation=2, spread=1.5, prevalence=0.4, n=5000)
    scores = dict(list(widget.data.groupby("label")["score"]))
    assert len(scores[1]) == 2000 == widget.point.tp + widget.point.fn
    assert stats.kstest(scores[0], stats.norm.cdf).pvalue > 0.01
    assert stats.kstest(scores[1], stats.norm(2, 1.5).cdf).pvalue > 0.01
    assert widget.curve.auc == pytest.approx(widget.true_auc, abs=0.015)


def test_the_playground_is_seeded_and_follows_its_traits():
    widget = rw.Playground()
    first = widget.curve.auc
    widget.seed = 1
    assert widget.curve.auc != first == rw.Playground().curve.auc
    assert rw.Playground("perfect").curve.auc == 1
    with pytest.raises(ValueError, match="n must be from 10 to 5,000"):
        widget.n = 10**6
    with pytest.raises(ValueError, match="Did you mean 'rare disease'"):
        rw.Playground("rare_disease")


def test_the_tracing_lesson_has_a_tie_to_show():
    steps = rw.lessons.roc_curve().curve.to_frame()[["tp", "fp"]].diff()
    assert (steps > 0).all(axis=1).sum() == 1


def test_large_data_is_sampled_and_says_so(tmp_path):
    y, scores = normal(100_000, prevalence=0.001)
    lesson = rw.lessons.outcomes(y, scores)
    assert (lesson.curve.n_rows, lesson.curve.prevalence) == (40, 0.25)
    assert "40 of the 100,000 cases. The rare class is topped up (25%" in lesson._classroom["about"]
    assert not y[lesson.rows("tn").index].any()
    assert rw.lessons.save_html(tmp_path / "lecture.html", y, scores).stat().st_size < 400_000
    with pytest.raises(ValueError, match="no sample_weight"):
        rw.lessons.area(y, scores, sample_weight=scores)


def test_lessons_on_the_classes_own_data_say_what_it_is():
    about = {"y_true": "poor_health", "y_score": "score", "data": rw.datasets.rand_health()}
    first = rw.lessons.outcomes(**about)
    assert first.point.accuracy < first.curve.best("accuracy").accuracy
    assert "Positive means poor_health = 1." in first._classroom["about"]
    assert (
        "is 1.6% positive, and the lesson starts by supposing 40%"
        in rw.lessons.rare_positives(**about)._classroom["about"]
    )


def test_the_first_sample_has_no_freak_score():
    assert rw.Playground(separation=0).data["score"].abs().max() < 4.5


def test_the_lesson_on_new_data_says_when_the_classes_own_is_too_coarse():
    lesson = rw.lessons.new_data([0, 1, 0, 1] * 50, [1, 2, 3, 4] * 50)
    assert lesson.curve.n_rows == 569
    assert "needs 30 different scores in each class" in lesson._classroom["about"]
