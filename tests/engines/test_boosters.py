"""Real gradient boosting libraries, each of which marks a fitted model in its own way."""

import numpy as np
import pytest
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier
from sklearn.datasets import make_classification
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier

import roc_widget as rw

X, Y = make_classification(900, 8, n_informative=5, random_state=0, weights=[0.8])
MAKERS = {
    "catboost": lambda: CatBoostClassifier(40, verbose=0, allow_writing_files=False),
    "xgboost": lambda: XGBClassifier(n_estimators=20),
    "lightgbm": lambda: LGBMClassifier(n_estimators=20, verbose=-1),
}
each_booster = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)


@each_booster
@pytest.mark.parametrize(
    "wrap", [lambda one: one, lambda one: make_pipeline(StandardScaler(), one)]
)
def test_a_fitted_model_scores_the_rows_and_ships_as_shown(make, wrap):
    model, (X_test, y_test) = wrap(make()).fit(X[:700], Y[:700]), (X[700:], Y[700:])
    widget = rw.ROCWidget.from_estimator(model, X_test, y_test, threshold=0.3)
    assert widget.curve.auc == pytest.approx(
        roc_auc_score(y_test, model.predict_proba(X_test)[:, 1])
    )
    shipped = widget.to_estimator(model).predict(X_test)
    assert y_test[shipped == 1].mean() == pytest.approx(widget.point.precision)


@each_booster
@pytest.mark.parametrize("params", [{}, {"sample_weight": np.where(Y, 1.0, 10.0)}])
def test_a_model_that_is_not_fitted_is_cross_validated(make, params):
    weights = np.where(Y, 1.0, 10.0)
    wanted = cross_val_predict(make(), X, Y, method="predict_proba", params=params)[:, 1]
    curve = rw.Curve.from_estimator(make(), X, Y, sample_weight=weights, params=params)
    assert curve.auc == pytest.approx(roc_auc_score(Y, wanted, sample_weight=weights))
    with pytest.raises(ValueError, match="also fitted with weights"):
        rw.Curve.from_estimator(make(), X, Y, sample_weight=weights)


def test_a_model_that_was_loaded_from_a_file_is_fitted(tmp_path):
    for name in ("catboost", "xgboost"):
        model, loaded, path = (
            MAKERS[name]().fit(X[:700], Y[:700]),
            MAKERS[name](),
            tmp_path / "m.json",
        )
        model.save_model(str(path))
        loaded.load_model(str(path))
        assert rw.Curve.from_estimator(loaded, X[700:], Y[700:]).auc == pytest.approx(
            roc_auc_score(Y[700:], model.predict_proba(X[700:])[:, 1])
        )
