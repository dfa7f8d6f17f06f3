"""Scores from a model, with rows to spare or with none."""

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as splitting
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier, StackingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import roc_widget as rw

X, Y = make_classification(400, 6, random_state=0, flip_y=0.2, weights=[0.7])
FITTED = LogisticRegression().fit(X, Y)


@pytest.mark.parametrize(
    ("model", "cv"), [(FITTED, 5), (LogisticRegression(), None), (FITTED, splitting.KFold(3))]
)
def test_scores_are_those_of_cross_val_predict(model, cv):
    wanted = splitting.cross_val_predict(model, X, Y, cv=cv, method="predict_proba")
    assert rw.Curve.from_estimator(model, X, Y, cv=cv).auc == pytest.approx(
        roc_auc_score(Y, wanted[:, 1])
    )
    assert rw.Multiclass.from_estimator(model, X, Y, cv=cv).auc() == pytest.approx(
        roc_auc_score(Y, wanted[:, 1])
    )


def test_a_precomputed_kernel_is_split_both_ways():
    linear, precomputed = (
        rw.Curve.from_estimator(SVC(kernel=k), x, Y).auc
        for k, x in (("linear", X), ("precomputed", X @ X.T))
    )
    assert linear == pytest.approx(precomputed)


@pytest.mark.parametrize(
    ("cv", "rows"),
    [
        (splitting.RepeatedKFold(n_repeats=3), 400),
        (splitting.TimeSeriesSplit(3), 300),
        (splitting.ShuffleSplit(1), 40),
    ],
)
def test_any_splitter_counts_each_held_out_row_once(cv, rows):
    curve = rw.Curve.from_estimator(FITTED, X, Y, cv=cv)
    assert (curve.n_rows, curve.n_dropped) == (rows, 0)
    widget = rw.ROCWidget(curve)
    for text in (repr(widget), str(widget.report())):
        assert "missing values" not in text
        assert (f"No fold held out {400 - rows} rows" in text) == (rows < 400)


def test_clusters_stay_together():
    twins = np.tile(X, (2, 1)), np.tile(Y, 2)
    nearest, cluster = KNeighborsClassifier(2), np.tile(np.arange(400), 2)
    assert rw.ROCWidget.from_estimator(nearest, *twins, cluster=cluster).curve.auc < 0.85
    with pytest.raises(ValueError, match="cluster on both sides"):
        rw.Curve.from_estimator(nearest, *twins, cluster=cluster, cv=splitting.KFold())


@pytest.mark.parametrize(
    "model",
    [
        FrozenEstimator(FITTED),
        CalibratedClassifierCV(FrozenEstimator(FITTED)),
        make_pipeline(FrozenEstimator(StandardScaler().fit(X)), LogisticRegression()),
        StackingClassifier([("one", FITTED)], cv="prefit"),
        splitting.GridSearchCV(
            Pipeline([("last", LogisticRegression())]), [{"last": [SVC(), FrozenEstimator(FITTED)]}]
        ),
        splitting.RandomizedSearchCV(StackingClassifier([("one", FITTED)]), {"cv": [3, "prefit"]}),
    ],
)
def test_a_part_that_stays_trained_is_refused(model):
    with pytest.raises(ValueError, match="frozen or prefitted"):
        rw.Curve.from_estimator(model, X, Y, cv=3)


def test_a_promise_names_its_premise_and_training_rows_get_a_hint(tmp_path):
    forest = RandomForestClassifier(30, random_state=0).fit(X, Y)
    with pytest.warns(rw.Hint, match="cv=5"):
        rw.Curve.from_estimator(forest, X, Y)
    for cv, said in (
        (None, "if the model was not trained on these rows"),
        (3, "approximately 95%"),
    ):
        w = rw.ROCWidget.from_estimator(forest, X, Y, cv=cv)
        w.find("specificity", at_least={"recall": 0.7}, confidence=0.95)
        assert said in repr(w)
        assert said in repr(rw.Rule.load(w.rule.save(tmp_path / "rule.json")))
        assert ("scored out of fold" in repr(w)) == bool(cv)


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("method", ["auto", "decision_function"])
@pytest.mark.parametrize(
    "make",
    [
        lambda **given: splitting.TunedThresholdClassifierCV(FITTED, cv=3, **given),
        lambda **given: splitting.FixedThresholdClassifier(
            FITTED, threshold=0.2, pos_label=0, **given
        ),
        lambda **given: make_pipeline(
            StandardScaler(), splitting.FixedThresholdClassifier(FITTED, **given)
        ),
    ],
)
def test_a_model_opens_at_its_own_threshold(make, method, positive):
    model = make(response_method=method).fit(X[::2], Y[::2])
    w = rw.ROCWidget.from_estimator(model, X[1::2], Y[1::2], pos_label=positive)
    assert w.point.flagged == (model.predict(X[1::2]) == positive).sum()


def test_raw_scores_from_predict_proba_are_margins():
    class Booster(LogisticRegression):
        predict_proba = LogisticRegression.decision_function

    frame = pd.DataFrame(X)
    curve = rw.Curve.from_estimator(Booster().fit(frame[:200], Y[:200]), frame[200:], Y[200:])
    assert (
        curve.auc
        == rw.Curve.from_estimator(LogisticRegression().fit(X[:200], Y[:200]), X[200:], Y[200:]).auc
    )
