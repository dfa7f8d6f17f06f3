import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import roc_widget as rw

FEATURES = ["texture", "smoothness"]


def test_rows_are_the_users_own_worst_first(cancer):
    cancer = cancer.sample(frac=1, random_state=0)
    cancer.loc[cancer.index[:5], "score"] = np.nan
    widget = rw.ROCWidget("diagnosis", "score", data=cancer, pos_label="malignant", missing="drop")
    missed = cancer.query("diagnosis == 'malignant' and score < 0.5").sort_values("score")
    alarms = cancer.query("diagnosis == 'benign' and score >= 0.5").sort_values(
        "score", ascending=False
    )
    cancer["score"] = 0.0
    pd.testing.assert_frame_equal(widget.rows("fn"), missed)
    pd.testing.assert_frame_equal(widget.rows("fp"), alarms)
    with pytest.raises(ValueError, match="Did you mean 'fn'"):
        widget.rows("FN")


def test_rows_without_a_pandas_frame():
    labels = pd.Series([1, 1, 0, 1], index=list("abcd"))
    lower = rw.ROCWidget(labels, [7, 9, 8, 1], direction="lower", threshold=5)
    assert lower.rows("fn").index.tolist() == ["b", "a"]
    data = {"y": labels, "s": pd.Series([0.4, 0.1, 0.2, 0.9]), "note": "not a column"}
    assert rw.ROCWidget("y", "s", data=data).rows("fn").to_dict("index") == {
        "b": {"y": 1, "s": 0.1},
        "a": {"y": 1, "s": 0.4},
    }
    frame = pl.DataFrame({"y": [1, 1, 0], "s": [0.3, 0.1, 0.9], "id": ["x", "y", "z"]})
    assert rw.ROCWidget("y", "s", data=frame).rows("fn")["id"].to_list() == ["y", "x"]


def test_predict_keeps_labels_index_direction_and_precision():
    widget = rw.ROCWidget(
        ["ill", "well"], [3, 9], pos_label="ill", direction="lower", threshold=0.1
    )
    scores = pd.Series([0.1, 0.2], index=["a", "b"], dtype="float32")
    assert widget.predict(scores).to_dict() == {"a": "ill", "b": "well"}
    assert widget.predict(0.05) == "ill"
    assert len(widget.predict([])) == 0
    with pytest.raises(ValueError, match="1 missing value"):
        widget.predict([0.1, None])
    with pytest.raises(ValueError, match="chosen on a single one"):
        widget.predict([[0.1, 0.9]])


@pytest.mark.parametrize("classifier", [LogisticRegression(), LinearSVC()])
@pytest.mark.parametrize("pos_label", ["malignant", "benign"])
@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_the_estimator_flags_the_same_rows(cancer, classifier, pos_label, dtype):
    X, y = cancer[FEATURES].astype(dtype), cancer["diagnosis"]
    model = make_pipeline(StandardScaler(), clone(classifier)).fit(X, y)
    widget = rw.ROCWidget.from_estimator(model, X, y, pos_label=pos_label)
    assert widget.curve.auc > 0.8
    # On a score itself, where > and >= part ways.
    widget.threshold = widget.curve.to_frame()["threshold"][200]
    flagged = widget.rows("tp").index.union(widget.rows("fp").index)
    shipped = pickle.loads(pickle.dumps(widget.to_estimator(model)))
    assert X.index[shipped.predict(X) == pos_label].tolist() == flagged.tolist()
    new_scores = getattr(model, shipped.response_method)(X)
    assert widget.predict(new_scores).tolist() == shipped.predict(X).tolist()
    assert (shipped.fit(X[:50], y[:50]).predict(X) == pos_label).sum() == 200


@pytest.mark.parametrize("classifier", [LogisticRegression(), LinearSVC()])
@pytest.mark.parametrize("selected", ["benign", "malignant"])
def test_either_of_two_classes_predicts_what_it_shows(cancer, classifier, selected):
    X, y = cancer[FEATURES], cancer["diagnosis"]
    model = make_pipeline(StandardScaler(), clone(classifier)).fit(X, y)
    output = getattr(model, "predict_proba", model.decision_function)(X)
    widget = rw.MulticlassWidget.from_estimator(model, X, y, threshold=0.7)
    assert np.mean(pd.notna(widget.predict(output))) == widget.coverage
    with pytest.raises(ValueError, match="sets unsure cases aside"):
        widget.to_estimator(model)
    widget.selected = selected
    assert np.mean(widget.predict(output) == (y == selected)) == widget.point.accuracy
    assert (widget.to_estimator(model).predict(X) == selected).tolist() == widget.predict(
        output
    ).tolist()


def test_predict_refuses_another_kind_of_score(cancer):
    X, y = cancer[FEATURES], cancer["diagnosis"]
    model = LogisticRegression().fit(X, y)
    proba, margins = model.predict_proba(X), model.decision_function(X)
    on_proba = rw.ROCWidget.from_estimator(model, X, y, pos_label="benign")
    for other in (100 * proba, 100 * proba[:, 0], margins, np.log(proba)):
        with pytest.raises(ValueError, match="output of predict_proba"):
            on_proba.predict(other)
    on_margins = rw.ROCWidget.from_estimator(
        model, X, y, pos_label="benign", response_method="decision_function"
    )
    with pytest.raises(ValueError, match="output of decision_function"):
        on_margins.predict(proba)
    for widget, doubtful, words in (
        (on_proba, proba[:, 1], "the first column and not the second"),
        (on_margins, proba[:, 0], "look like probabilities"),
        (rw.ROCWidget(y == "benign", proba[:, 0]), 100 * proba[:, 0], "goes beyond"),
    ):
        with pytest.warns(rw.Hint, match=words):
            widget.predict(doubtful)
    with pytest.raises(ValueError, match="higher means 'benign'"):
        rw.ROCWidget(y, proba[:, 0], pos_label="benign").predict(proba)


def test_a_model_without_margins_ships_on_its_probabilities(cancer):
    X, y = cancer[FEATURES], cancer["diagnosis"] == "malignant"
    forest = RandomForestClassifier(20, max_depth=2, random_state=0).fit(X, y)
    scores = forest.predict_proba(X)[:, 1]
    shipped = rw.ROCWidget(y, scores, threshold=0.3).to_estimator(forest)
    assert shipped.predict(X).tolist() == (scores >= 0.3).tolist()


def test_the_estimator_asks_for_what_it_cannot_know(cancer):
    X, y = cancer[FEATURES], cancer["diagnosis"]
    model = LogisticRegression().fit(X, y)
    proba = model.predict_proba(X)
    widget = rw.ROCWidget(y == "malignant", proba, threshold=0.3)
    with pytest.raises(ValueError, match="response_method"):
        rw.ROCWidget(y, proba[:, 1], pos_label="malignant").to_estimator(model)
    with pytest.raises(ValueError, match="pos_label="):
        widget.to_estimator(model)
    shipped = widget.to_estimator(model, pos_label="malignant")
    assert (shipped.predict(X) == "malignant").tolist() == widget.predict(proba).tolist()
    with pytest.raises(ValueError, match="do not lie between 0 and 1"):
        rw.ROCWidget(y, proba[:, 1] * 100, pos_label="malignant").to_estimator(
            model, response_method="predict_proba"
        )
    known = rw.ROCWidget.from_estimator(model, X, y, pos_label="malignant")
    for contradiction in ({"response_method": "decision_function"}, {"pos_label": "benign"}):
        with pytest.raises(ValueError, match="The threshold was chosen"):
            known.to_estimator(model, **contradiction)
    with pytest.raises(ValueError, match='direction="lower"'):
        rw.ROCWidget(y == "malignant", proba[:, 0], direction="lower").to_estimator(model)
    with pytest.raises(TypeError, match=r"Call \.fit"):
        known.to_estimator(LogisticRegression())
    with pytest.raises(ValueError, match="different orders"):
        rw.ROCWidget.from_estimator(model, X, y[::-1], pos_label="malignant")


def test_find_and_bootstrap_use_the_widgets_settings(tumours):
    settings = {"costs": rw.Costs(fp=1, fn=20), "prevalence": 0.05}
    widget = tumours(**settings)
    assert widget.find("cost") == widget.curve.best("cost", **settings) == widget.point
    widget.bootstrap_best("cost", n=50)
    assert widget.shaded == widget.curve.bootstrap_best("cost", n=50, **settings).interval
    assert "The threshold was chosen for the lowest total cost." in repr(widget)
    widget.costs = rw.Costs(fp=1, fn=2)
    assert widget.shaded is None
    assert "The lowest cost" not in repr(widget)
