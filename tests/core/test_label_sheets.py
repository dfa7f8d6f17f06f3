"""Labels as people type and export them."""

import os
import shutil

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import roc_widget as rw
from tests.oracle import normal

Y, S = normal(2000, prevalence=0.25)
SOME = np.random.default_rng(1).random(2000) < 0.2
AUC = roc_auc_score(Y, S)
TYPED = np.where(Y, np.where(SOME, "Fraud", "fraud"), np.where(SOME, " ok ", "ok"))
SHEET = pd.DataFrame({"label": TYPED, "score": S, "site": np.arange(2000) % 2, "day": "2024-01-01"})
SHEET.loc[1000:, "day"] = "2024-02-01"
GAPPY = SHEET.reindex([-1, *range(900), -2, *range(900, 2000), -3]).reset_index(drop=True)
MARKS = np.where(Y, 1, np.nan)


@pytest.mark.parametrize("missing", ["raise", "drop", "estimate"])
@pytest.mark.parametrize("frame", [lambda one: one, pl.from_pandas, lambda one: dict(one.items())])
def test_case_spaces_and_empty_rows_change_nothing(frame, missing):
    options = {"data": frame(GAPPY), "pos_label": "fraud", "missing": missing}
    curve = rw.Curve("label", "score", **options)
    assert (curve.auc, curve.n_dropped, curve.n_labelled) == (pytest.approx(AUC), 3, 2000)
    for widget in (
        rw.CompareWidget.by_group("label", "score", "site", **options),
        rw.CompareWidget.by_period("label", "score", "day", **options),
    ):
        assert (widget.curve.auc, widget.curve.n_dropped) == (pytest.approx(AUC), 3)
        assert widget.rule.predict([0.99, 0.02]).tolist() == ["fraud", "ok"]


def test_typed_labels_at_the_other_ways_in():
    lazy = rw.Curve.from_frame(pl.from_pandas(GAPPY), "label", "score", pos_label="Fraud")
    assert (lazy.auc, lazy.n_dropped, lazy.pos_label) == (pytest.approx(AUC), 3, "Fraud")
    both = rw.delong_test("label", "score", "score", data=GAPPY, pos_label="fraud")
    assert both.auc_a == pytest.approx(AUC)
    clean = np.where(Y, "fraud", "ok")
    typed, wanted = (
        rw.Curve.from_estimator(LogisticRegression(), S[:, None], y, pos_label="fraud").auc
        for y in (TYPED, clean)
    )
    assert typed == wanted
    assert rw.Multiclass(TYPED, np.c_[S, 1 - S]).auc() == pytest.approx(AUC)
    check = rw.ROCWidget(clean, S, pos_label="fraud").rule.check("label", "score", data=GAPPY)
    assert check.to_frame().loc["recall", "new"] == (S[Y] >= 0.5).mean()
    labels, scores = (np.r_[np.c_[one, one], [[np.nan] * 2]] for one in (Y, S))
    assert rw.CompareWidget.by_label(labels, scores).curve.n_dropped == 1


def test_what_could_be_meant_is_not_merged_or_skipped():
    with pytest.warns(rw.Hint, match="two different classes"):
        assert rw.Curve(np.where(Y, "A", "a"), S, pos_label="A").auc == pytest.approx(AUC)
    with pytest.raises(ValueError, match="does not occur"):
        rw.Curve(TYPED, S, pos_label="FRAUD")
    with pytest.raises(ValueError, match="differ only by case"):
        rw.Curve([*TYPED[1:], "other"], S, pos_label="fraud")
    for frame in (GAPPY.assign(site=1), pl.from_pandas(GAPPY.assign(site=1)).lazy()):
        with pytest.raises(ValueError, match="3 missing values"):
            rw.Curve("label", "score", data=frame, pos_label="fraud")


def test_only_positives_beside_blanks_have_two_readings():
    for call in (
        lambda: rw.Curve(MARKS, S),
        lambda: rw.Curve.from_frame(pl.DataFrame({"y": MARKS, "s": S}), "y", "s"),
        lambda: rw.CompareWidget.by_label(np.c_[MARKS, MARKS], np.c_[S, S]),
    ):
        with pytest.raises(ValueError, match=r"fillna.*not labelled"):
            call()
    with pytest.warns(rw.Hint, match="until a negative appears.*fillna"):
        curve = rw.Curve(MARKS, S, missing="estimate")
    point = curve.at(0.3)
    assert np.isnan([point.precision, point.recall, curve.auc, curve.prevalence]).all()
    assert (point.flagged, curve.n_labelled) == ((S >= 0.3).sum(), Y.sum())
    assert not Y[curve.to_label(20, at_least={"precision": 0.9})].any()
    with pytest.raises(ValueError, match="No threshold"):
        curve.best("flagged", at_least={"precision": 0.9}, confidence=0.95)
    assert "until a negative appears" in repr(rw.ROCWidget(curve))


def test_only_positives_are_judged_on_the_whole_input():
    groups = np.where(Y & SOME, "all marked", np.arange(2000) % 2)
    marked = rw.CompareWidget.by_group(MARKS, S, groups, missing="estimate")
    assert np.isnan([point.precision for point in (marked.point, *marked.points.values())]).all()
    labels = np.where(SOME & (Y | (groups == "0")), Y, np.nan)
    mixed = rw.CompareWidget.by_group(labels, S, np.arange(2000) % 2, missing="estimate")
    assert mixed.points[1].precision == 1
    assert "until a negative" not in repr(mixed)


def test_positives_that_were_marked_alone_are_no_sample_at_the_desk():
    data = pd.DataFrame({"score": S, "text": np.arange(2000)})
    widget = rw.LabelWidget(
        "score", data=data, show="text", file=None, labels=MARKS, at_least={"precision": 0.9}
    )
    sent, given = [], None
    widget.send = sent.append
    for _ in range(60):
        details = {"given": given, "held": []}
        widget._take_message(widget, {"id": "", "ask": "desk", "details": details}, [])
        row = next(one for one in sent[::-1] if "result" in one)["result"]["queue"][0]
        assert not Y[row]
        given = {"row": row, "answer": "negative"}
    low, high = widget.curve.at(0.5).interval("precision")
    assert low < Y[S >= 0.5].mean() < high
    assert widget.labels.sum() == Y.sum()


@pytest.mark.parametrize(("no", "yes", "mark"), [("n", "y", "?"), ("n", "y", "ignore"), (0, 1, -1)])
@pytest.mark.parametrize("scores", [S, np.c_[1 - S, S]], ids=["column", "matrix"])
def test_the_remedy_for_a_mark_gives_the_right_number(no, yes, mark, scores):
    is_seen = np.random.default_rng(3).random(2000) < np.where(S > 0.5, 0.7, 0.2)
    labels = pd.Series(np.where(Y, yes, no)).where(is_seen, mark)
    with pytest.raises(ValueError, match='replace it by NaN or None and pass missing="estimate"'):
        rw.Curve(labels, scores, pos_label=yes)
    point = rw.Curve(labels.mask(labels == mark), scores, pos_label=yes, missing="estimate").at(0.5)
    assert point.precision == pytest.approx(Y[S >= 0.5].mean(), abs=0.04)
    assert point.recall == pytest.approx((S[Y] >= 0.5).mean(), abs=0.07)


@pytest.mark.parametrize("blank", [None, []])
def test_answers_in_lists(blank):
    answers = [
        [["ham", "spam"][one]] if seen else blank for one, seen in zip(Y * 1, SOME, strict=True)
    ]
    curve = rw.Curve(pd.Series(answers), S, pos_label="spam", missing="estimate")
    assert curve.auc == rw.Curve(np.where(SOME, Y, np.nan), S, missing="estimate").auc


def test_scores_sorted_in_each_row_get_a_hint():
    rng = np.random.default_rng(2)
    truth = rng.integers(0, 3, 300)
    proba = softmax(rng.normal(size=(300, 3)) + 2 * np.eye(3)[truth], axis=1)
    falling, classes = -np.sort(-proba), rw.Multiclass(truth, proba)
    for call in (
        lambda: rw.Multiclass(truth, falling),
        lambda: rw.Curve(truth, falling, pos_label=1),
        lambda: classes.predict(falling),
    ):
        with pytest.warns(rw.Hint, match="sorted from high to low"):
            call()
    assert "high to low" in repr(rw.CompareWidget.by_label(np.eye(3)[truth], falling))
    assert "high to low" not in repr(rw.MulticlassWidget(classes))


def test_each_remedy_for_a_matrix_gives_the_right_number():
    labels, heads = np.c_[Y, ~Y], np.array([np.c_[1 - S, S], np.c_[S, 1 - S]])
    logits = [np.log(head) + 9 * SOME[:, None] for head in heads]
    records, joined = [{"a": s, "b": 1 - s} for s in S], pd.Series(np.where(Y, "a#c", "b"))
    for wrong, said, right in (
        (
            (labels, logits),
            "difference",
            (labels, np.column_stack([h[:, 1] - h[:, 0] for h in logits])),
        ),
        ((labels, heads), r"list\(y_score\)", (labels, list(heads))),
        ((labels, records), "DataFrame", (labels, pd.DataFrame(records))),
        ((joined, heads[1]), "get_dummies", (joined.str.get_dummies("#"), np.c_[S, 1 - S, S])),
    ):
        with pytest.raises(ValueError, match=said):
            rw.CompareWidget.by_label(*wrong)
        assert rw.CompareWidget.by_label(*right).curve.auc == pytest.approx(AUC)
    with pytest.raises(ValueError, match="second holds raw margins"):
        rw.Curve(Y, np.c_[1 - 5 * S, 5 * S])


def test_a_response_may_have_empty_categories_that_the_rule_does_not_use():
    rule = rw.CompareWidget.by_label({"a": Y, "b": ~Y}, {"a": S, "b": 1 - S}).rule
    assert rule.predict({"a": 0.9, "b": 0.1, "unused": None}) == {"a": 1, "b": 0}


@pytest.mark.parametrize("mode", [0o644, 0o600])
def test_saving_syncs_first_and_survives_a_refused_chmod(tmp_path, monkeypatch, mode):
    path, rule, synced = tmp_path / "rule.json", rw.ROCWidget(Y, S).rule, []
    path.write_text("old")
    path.chmod(mode)

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(shutil, "copymode", refuse)
    monkeypatch.setattr(os, "fsync", lambda _: synced.append(path.read_text()))
    assert rw.Rule.load(rule.save(path)) == rule
    assert (synced[0], path.stat().st_mode & 0o777, len([*tmp_path.iterdir()])) == ("old", mode, 1)
