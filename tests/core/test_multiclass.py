import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

import roc_widget as rw
from roc_widget.stats import areas
from roc_widget.table.counting import outline

WINE = pd.read_csv(Path(__file__).parents[1] / "data" / "wine_oof.csv")
Y, PROBA = WINE["label"].to_numpy(), WINE[["p0", "p1", "p2"]].to_numpy()
NAMES = np.array(["low", "mid", "high"])


@pytest.mark.parametrize("average", ["micro", "macro", "weighted", None])
@pytest.mark.parametrize("weights", [None, np.arange(len(Y)) % 4 + 0.5])
def test_matches_scikit_learn(average, weights):
    classes, onehot = rw.Multiclass(Y, PROBA, sample_weight=weights), np.eye(3)[Y]
    options = {"average": average, "sample_weight": weights}
    wanted = {
        "auc": metrics.roc_auc_score(onehot, PROBA, **options),
        "average_precision": metrics.average_precision_score(onehot, PROBA, **options),
        "precision": metrics.precision_score(Y, PROBA.argmax(1), **options),
        "recall": metrics.recall_score(Y, PROBA.argmax(1), **options),
        "f1": metrics.f1_score(Y, PROBA.argmax(1), **options),
    }
    for name, value in wanted.items():
        assert np.asarray(getattr(classes, name)(average)) == pytest.approx(value), name


def test_fpr_and_calibration_averages():
    classes = rw.Multiclass(Y, PROBA)
    each = [metrics.roc_curve(k == Y, PROBA[:, k], drop_intermediate=False) for k in range(3)]
    rates = [fpr[np.argmax(tpr >= 0.95)] for fpr, tpr, _ in each]
    assert classes.fpr_at_tpr(0.95, "weighted") == pytest.approx(
        np.average(rates, weights=np.bincount(Y))
    )
    low = [(k == Y)[PROBA[:, k] < 0.1].mean() for k in range(3)]
    assert classes.calibration("macro")["observed"].iloc[0] == pytest.approx(np.mean(low))
    assert classes.calibration(None).loc[2]["observed"].iloc[0] == pytest.approx(low[2])


def test_unsure_cases_are_set_aside():
    kept = PROBA.max(1) >= 0.7
    widget = rw.MulticlassWidget(Y, PROBA, threshold=0.7)
    wanted = metrics.confusion_matrix(Y[kept], PROBA.argmax(1)[kept])
    assert widget.confusion_matrix.to_numpy().tolist() == wanted.tolist()
    assert (widget.coverage, widget.accuracy) == pytest.approx(
        (kept.mean(), wanted.trace() / kept.sum())
    )
    assert widget.predict(PROBA).tolist() == np.where(kept, PROBA.argmax(1), None).tolist()


def test_opening_a_class_keeps_the_confidence():
    widget = rw.MulticlassWidget(Y, PROBA, threshold=0.7)
    widget.selected = 2
    widget.threshold = 0.3
    assert (widget.confidence, widget.curve.pos_label) == (0.7, 2)
    assert widget.predict(PROBA).tolist() == (PROBA[:, 2] >= 0.3).tolist()
    widget.selected = None
    assert widget.threshold == 0.7


@pytest.mark.parametrize("headers", [NAMES, [f"prob_{name}" for name in NAMES]])
def test_columns_follow_their_names(headers):
    classes = rw.Multiclass(NAMES[Y], pd.DataFrame(PROBA, columns=headers))
    assert classes.curve("high").auc == pytest.approx(metrics.roc_auc_score(Y == 2, PROBA[:, 2]))


def test_a_class_with_no_cases_is_left_out_of_the_mean():
    rows = Y != 1
    with pytest.raises(ValueError, match="3 columns but the labels have 2 classes"):
        rw.Multiclass(Y[rows], PROBA[rows])
    classes = rw.Multiclass(Y[rows], PROBA[rows], classes=[0, 1, 2])
    areas = [metrics.roc_auc_score(Y[rows] == k, PROBA[rows, k]) for k in (0, 2)]
    assert math.isnan(classes.curve(1).auc)
    assert classes.auc("macro") == pytest.approx(np.mean(areas))
    wanted = metrics.f1_score(Y[rows], PROBA[rows].argmax(1), labels=[0, 2], average="macro")
    assert classes.f1("macro") == pytest.approx(wanted)
    assert "no positive cases" in repr(rw.MulticlassWidget(classes, selected=1))


def test_columns_that_do_not_match_name_the_class():
    with pytest.raises(ValueError, match="'high'"):
        rw.Multiclass(NAMES[Y], pd.DataFrame(PROBA, columns=["low", "mid", "top"]))
    with pytest.raises(ValueError, match="class 2, which is not in classes"):
        rw.Multiclass(Y, PROBA, classes=[0, 1, 3])
    with pytest.raises(ValueError, match="at most 200"):
        rw.Multiclass(np.arange(5000), np.ones((5000, 3)))


def test_from_estimator():
    X, y = load_iris(return_X_y=True, as_frame=True)
    model = LogisticRegression(max_iter=500).fit(X, NAMES[y])
    wanted = metrics.roc_auc_score(NAMES[y], model.predict_proba(X), multi_class="ovr")
    assert rw.MulticlassWidget.from_estimator(model, X, NAMES[y]).multiclass.auc() == pytest.approx(
        wanted
    )


@given(st.data(), st.sampled_from(["higher", "lower"]))
def test_the_outline_of_several_curves_keeps_their_pooled_areas(data, direction):
    pairs = st.tuples(st.booleans(), st.integers(-4, 4))
    rows = np.array([(1, 0), (0, 1), *data.draw(st.lists(pairs, max_size=30))], float)
    y, scores = rows[:, 0] == 1, rows[:, 1]
    parts = [rw.Curve(y, own)._record.cases for own in (scores, (scores / 2).astype("f4"))]
    table = outline(parts, direction)
    pooled = np.tile(y, 2), np.append(scores, scores / 2) * table.sign
    assert areas.roc_area(table) == pytest.approx(metrics.roc_auc_score(*pooled))
    assert areas.average_precision(table) == pytest.approx(metrics.average_precision_score(*pooled))


def test_micro_calibration_pools_every_class_against_the_rest():
    digits = rw.datasets.digits()
    scores = digits.filter(like="p_")
    is_class = digits["digit"].to_numpy()[:, None] == np.arange(10)
    observed, predicted = calibration_curve(is_class.ravel(), scores.to_numpy().ravel(), n_bins=3)
    table = rw.Multiclass(digits["digit"], scores).calibration("micro", bins=3)
    assert table["observed"].tolist() == pytest.approx(observed)
    assert table["predicted"].tolist() == pytest.approx(predicted)
