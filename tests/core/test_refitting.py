"""A model is refitted only when it must be, and then as its owner would fit it."""

import warnings

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.sparse import csr_matrix
from sklearn import model_selection as splitting
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import roc_widget as rw

X, Y = make_classification(600, 6, random_state=0, flip_y=0.15, weights=[0.85])
WEIGHTS, GROUPS = np.where(Y == 1, 1.0, 10.0), np.arange(600) // 10
WAYS_IN = [
    rw.Curve.from_estimator,
    rw.Multiclass.from_estimator,
    rw.ROCWidget.from_estimator,
    rw.MulticlassWidget.from_estimator,
]


def by_hand(model, splits, **by_row):
    truth, scores = [], []
    for train, test in splits:
        params = {name: one[train] for name, one in by_row.items()}
        truth += [*Y[test]]
        scores += [*clone(model).fit(X[train], Y[train], **params).predict_proba(X[test])[:, 1]]
    return roc_auc_score(truth, scores)


def flagged_by_sklearn(model, **params):
    scores = splitting.cross_val_predict(model, X, Y, method="predict_proba", params=params)
    return WEIGHTS[scores[:, 1] >= 0.1].sum()


def flagged(model, **options):
    curve = rw.Curve.from_estimator(model, X, Y, cv=5, sample_weight=WEIGHTS, **options)
    return curve.at(0.1).flagged


@pytest.mark.parametrize("kept_as", ["_inner_", "inner"])
def test_a_fitted_model_is_not_refitted_wherever_it_keeps_what_it_learnt(kept_as):
    class Wrapped(ClassifierMixin, BaseEstimator):
        classes_ = property(lambda self: getattr(vars(self).get(kept_as), "classes_", None))

        def fit(self, X, y):
            setattr(self, kept_as, LogisticRegression().fit(X, y))
            return self

        def predict_proba(self, X):
            return getattr(self, kept_as).predict_proba(X)

    model = Wrapped().fit(X[:500], Y[:500])
    assert rw.Curve.from_estimator(model, X[500:], Y[500:]).auc == pytest.approx(
        roc_auc_score(Y[500:], model.predict_proba(X[500:])[:, 1])
    )
    assert rw.Curve.from_estimator(Wrapped(), X, Y).auc == pytest.approx(
        by_hand(Wrapped(), splitting.StratifiedKFold().split(X, Y))
    )


@pytest.mark.parametrize("way_in", WAYS_IN)
def test_counts_and_unexplained_weights_are_refused(way_in):
    with pytest.raises(ValueError, match="Repeat the rows"):
        way_in(LogisticRegression(), X, Y, counts=WEIGHTS)
    for model in (LogisticRegression(), make_pipeline(AdaBoostClassifier())):
        with pytest.raises(ValueError, match=r"also fitted with weights.*params=\{\}"):
            way_in(model, X, Y, sample_weight=WEIGHTS)
    assert way_in(LogisticRegression(), X, Y, sample_weight=WEIGHTS, params={})


def test_params_are_those_of_cross_val_predict():
    plain, piped = LogisticRegression(), make_pipeline(StandardScaler(), LogisticRegression())
    for model, params in (
        (plain, {}),
        (plain, {"sample_weight": WEIGHTS}),
        (piped, {"logisticregression__sample_weight": pd.Series(WEIGHTS, np.arange(600)[::-1])}),
    ):
        assert flagged(model, params=params) == flagged_by_sklearn(model, **params)
    assert flagged(KNeighborsClassifier()) == flagged_by_sklearn(KNeighborsClassifier())
    with pytest.raises(ValueError, match="this model is fitted"):
        rw.Curve.from_estimator(LogisticRegression().fit(X, Y), X, Y, params={})


def test_weights_follow_the_routing():
    with sklearn.config_context(enable_metadata_routing=True):
        asking = make_pipeline(
            StandardScaler().set_fit_request(sample_weight=False),
            LogisticRegression().set_fit_request(sample_weight=True),
        )
        declining = LogisticRegression().set_fit_request(sample_weight=False)
        wanted = flagged_by_sklearn(asking, sample_weight=WEIGHTS)
        assert flagged(asking) == wanted
        assert flagged(declining) == flagged_by_sklearn(declining) != wanted
        with pytest.raises(ValueError, match="also fitted with weights"):
            flagged(LogisticRegression())
    assert flagged(asking) == wanted


def test_clusters_reach_every_splitter_that_needs_them():
    search = splitting.GridSearchCV(
        LogisticRegression(), {"C": [0.01, 1]}, cv=splitting.GroupKFold(3)
    )
    cv = splitting.GroupKFold(4)
    assert rw.Curve.from_estimator(search, X, Y, cv=cv, cluster=GROUPS).auc == pytest.approx(
        by_hand(search, cv.split(X, Y, GROUPS), groups=GROUPS)
    )
    for model, folds in ((search, 4), (LogisticRegression(), cv)):
        with pytest.raises(ValueError, match="cluster="):
            rw.Curve.from_estimator(model, X, Y, cv=folds)
    five, also_five = (
        rw.Curve.from_estimator(LogisticRegression(), X, Y, cv=folds, cluster=GROUPS).auc
        for folds in (5, np.int64(5))
    )
    assert five == also_five


def test_customers_may_come_back_in_later_splits_of_time():
    model, cv = LogisticRegression(), splitting.TimeSeriesSplit(4)
    curve = rw.Curve.from_estimator(model, X, Y, cv=cv, cluster=np.arange(600) % 60)
    assert curve.auc == pytest.approx(by_hand(model, cv.split(X)))


def hints_of(call):
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always", rw.Hint)
        call()
    return " ".join(str(one.message) for one in seen)


@pytest.mark.parametrize("container", [np.array, pd.DataFrame, csr_matrix, np.ndarray.tolist])
@pytest.mark.parametrize("more", [60, 400, 2000])
def test_oversampled_rows_get_a_hint(container, more):
    rows = np.r_[np.arange(600), np.random.default_rng(0).choice(np.flatnonzero(Y), more)]
    tree, copied = DecisionTreeClassifier(max_depth=3), (container(X[rows]), Y[rows])
    for way_in in WAYS_IN[:2]:
        assert "oversampled" in hints_of(lambda way_in=way_in: way_in(tree, *copied))
    assert not hints_of(lambda: rw.Curve.from_estimator(tree, *copied, cluster=rows))


def test_widgets_show_the_hints_on_leaks():
    rows = np.r_[np.arange(600), np.tile(np.flatnonzero(Y), 3)]
    kept = {"return_estimator": True, "return_indices": True}
    assert "oversampled" in repr(
        rw.ROCWidget.from_estimator(LogisticRegression(), X[rows], Y[rows])
    )
    for model, own, said in (
        (LogisticRegression(), rows, "oversampled"),
        (FrozenEstimator(LogisticRegression().fit(X, Y)), np.arange(600), "frozen"),
    ):
        results = splitting.cross_validate(model, X[own], Y[own], **kept)
        assert said in repr(rw.CompareWidget.from_cv_results(results, X[own], Y[own]))


@pytest.mark.parametrize("levels", [(2, 3, 2), (4, 5, 6), (10, 10, 20), (30, 30, 30)])
@pytest.mark.parametrize("base", [-4, -1, 2])
def test_categories_that_repeat_by_nature_get_no_hint(levels, base):
    rng = np.random.default_rng(0)
    rows = rng.integers(0, levels, (4000, 3))
    y = rng.logistic(size=4000) < base + 2 * (rows[:, 0] / levels[0]) - (rows[:, 1] == 0)
    assert not hints_of(lambda: rw.Curve.from_estimator(LogisticRegression(), rows, y))
