"""Input as models and laboratories produce it, in every entry point."""

import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse, special
from sklearn import metrics
from sklearn.datasets import load_iris
from sklearn.ensemble import BaggingClassifier, IsolationForest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import roc_widget as rw
from tests.oracle import cells, counts, normal

Y = np.array([0, 0, 1, 0, 1, 1, 0, 1])
S = np.array([0.1, 0.3, 0.35, 0.4, 0.6, 0.8, 0.7, 0.9])
BOTH = np.c_[1 - S, S]
LEVELS = ["none", "mild", "marked", "severe"]
PLACES = [0, 1, 1, 2, 2, 3, 0, 3]
GRADES = [LEVELS[place] for place in PLACES]
IRIS, KINDS = load_iris(return_X_y=True)


class Tensor:
    """Refuses NumPy as a PyTorch tensor does, until it is detached, moved and widened."""

    def __init__(self, values, obstacles=("grad", "gpu", "bfloat16")):
        self.values, self.obstacles, self.shape = values, set(obstacles), np.shape(values)
        self.dtype = "torch.bfloat16" if "bfloat16" in obstacles else "torch.float32"

    def detach(self):
        return Tensor(self.values, self.obstacles - {"grad"})

    def cpu(self):
        return Tensor(self.values, self.obstacles - {"gpu"})

    def float(self):
        return Tensor(self.values, self.obstacles - {"bfloat16"})

    def __array__(self, dtype=None, copy=None):
        if self.obstacles:
            raise RuntimeError(self.obstacles)
        return np.asarray(self.values, dtype)


SAME = {
    "one-hot": (np.eye(2)[Y], BOTH, {}),
    "one-hot with one score": (np.eye(2, dtype=bool)[Y], S, {}),
    "dummies in another order": (
        pd.get_dummies(pd.DataFrame({"y": np.where(Y, "ill", "well")})),
        pd.DataFrame(BOTH, columns=["p_well", "p_ill"]),
        {"pos_label": "ill"},
    ),
    "arrays of no dimensions": (
        pd.Series(list(map(np.array, Y)), dtype=object),
        pd.Series(list(map(np.array, S)), dtype=object),
        {},
    ),
    "masks": (Y.reshape(2, 2, 2), S.reshape(2, 1, 2, 2), {"cluster": ["left", "right"]}),
    "a list of masks": (list(Y.reshape(2, 2, 2)), list(S.reshape(2, 2, 2)), {}),
    "true and false": (np.where(Y, "TRUE", "FALSE"), S, {}),
    "true named as a boolean": (np.where(Y, "true", "false"), BOTH, {"pos_label": True}),
    "vectors": (Y, pd.Series(list(BOTH)), {}),
    "vectors with a gap": ([*Y, 1], pd.Series([*BOTH.tolist(), None]), {"missing": "drop"}),
    "polars lists": (Y, pl.Series(BOTH.tolist()), {}),
    "arrow lists": (Y, pa.array(BOTH.tolist()), {}),
    "sparse": (sparse.csr_matrix(Y[:, None]), S, {}),
    "sparse one-hot": (sparse.csr_array(np.eye(2)[Y]), BOTH, {}),
    "tensors": (Tensor(Y), Tensor(BOTH), {}),
    "a list of tensors": (Y, [Tensor(row) for row in BOTH], {}),
    "independent probabilities": (Y, np.c_[S[::-1], S], {"classes": [0, 1]}),
}


@pytest.mark.parametrize("name", SAME)
def test_gives_the_same_as_clean_data(name):
    labels, scores, options = SAME[name]
    curves = [
        rw.Curve(labels, scores, **options),
        rw.ROCWidget(labels, scores, **options).curve,
        rw.CompareWidget.by_model(labels, {"a": scores, "b": scores}, **options).curves["b"],
    ]
    assert {(curve.auc, cells(curve.at(np.array(0.5)))) for curve in curves} == {
        (13 / 16, (3, 1, 1, 3))
    }


@pytest.mark.parametrize("scores", [100 * BOTH, np.log(BOTH), np.c_[-S, S]])
def test_other_matrices_in_which_a_column_stands_alone(scores):
    assert rw.Curve(Y, scores).auc == rw.Multiclass(Y, scores).auc() == 13 / 16


@pytest.mark.parametrize(
    "grades",
    [
        pd.Categorical(GRADES, LEVELS, ordered=True),
        pl.Series(GRADES, dtype=pl.Enum(LEVELS)),
        pa.chunked_array([pa.DictionaryArray.from_arrays(PLACES, LEVELS, ordered=True)]),
    ],
)
def test_ordered_levels_keep_their_names(grades):
    widget = rw.ROCWidget(Y, grades, threshold=1.5)
    assert (widget.curve.auc, cells(widget.curve.at("marked"))) == (14 / 16, (3, 1, 1, 3))
    assert [
        label.get_text() for label in widget.plot("distributions").axes[0].get_xticklabels()
    ] == LEVELS
    assert '>= "marked"' in repr(widget)
    assert widget.rows("fn")["score"].tolist() == ["mild"]
    # By name, whatever codes the new column gives them.
    assert widget.predict(pd.Categorical(["severe", "mild"])).tolist() == [1, 0]
    with pytest.raises(ValueError, match="none of the levels"):
        widget.predict([3])


def test_a_stack_keeps_its_shape_and_takes_values_by_image():
    masks, maps = Y.reshape(2, 2, 2), S.reshape(2, 2, 2)
    widget = rw.CompareWidget.by_group(
        masks, maps, ["a", "b"], costs=rw.Costs(fn=maps), threshold=0.5
    )
    assert (widget.points["a"].cost, widget.curves["b"].n_rows) == (0.35, 4)
    assert rw.ROCWidget(masks, maps).predict(maps).tolist() == (maps >= 0.5).tolist()


SOFT = np.array([0, 0, 1, 0.25, 1, 0.75, 0, 1]).reshape(2, 2, 2)
REFUSED = [
    ([*Y, -100], [*S, 0.9], {"pos_label": 1}, "keep = y_true != -100"),
    ([*Y, 255], np.r_[BOTH, BOTH[:1]], {}, "keep = y_true != 255"),
    ([*Y, -1], [*S, 0.9], {}, "keep = y_true != -1"),
    ([0, 0, 1], ["n.a.", "<0.5", "3"], {}, "'<0.5'.*Do not drop"),
    *(([0, 1], [text, "3"], {}, "detection limit") for text in ("ND", "100+", "Undetermined")),
    (pd.DataFrame({"z": 1 - Y, "a": Y}), BOTH, {"pos_label": "a"}, "follow that or be sorted"),
    (Y, [{"label": "bad", "score": s} for s in S], {}, "y_score holds records.*1 - r"),
    (Y, [[{"label": "a", "score": 1}] * 2] * 8, {}, "every class"),
    (Y, [{"type": 1, "indices": None, "values": [0.2, 0.8]}] * 8, {}, "vector_to_array"),
    (S[:3], S[3:], {}, "genuine and impostor"),
    (SOFT, S.reshape(2, 2, 2), {}, "fractional pixels.*>= 0.5"),
    (Y.reshape(2, 4), S.reshape(2, 4), {}, r"\.ravel\(\).*several labels"),
    (Y.reshape(1, 2, 4), S.reshape(1, 4, 2), {}, "the same shape"),
    (np.eye(2)[Y].reshape(2, 4, 2), BOTH.reshape(2, 4, 2), {}, "one-hot along axis -1"),
    (Y, 5 * BOTH + S[:, None], {"classes": [0, 1]}, "difference or their softmax"),
    ([0, 1, 2], [[2.0, 0, 0], [5, 7, 5], [0, 0, 2]], {"pos_label": 0}, "softmax"),
    (Y, pd.Categorical(PLACES, [3, 2, 1, 0], ordered=True), {}, "not the order of those numbers"),
    (Y, [np.ones(3), np.ones(5)], {}, "np.concatenate"),
    (Y, S, {"sample_weight": np.full(8, 1e160)}, "Divide the weights"),
    (Y, S, {"sample_weight": np.full(8, 1e-170)}, "Divide the weights"),
    (Y, S, {"sample_weight": [1] * 7 + [1e17]}, "7 weights.*lost in rounding"),
]


@pytest.mark.parametrize(("labels", "scores", "options", "words"), REFUSED)
def test_names_the_true_cause(labels, scores, options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        rw.Curve(labels, scores, **options)


@pytest.mark.parametrize("size", [1e-29, 1e29])
def test_weights_at_the_limits_change_no_rate(size):
    frames = [rw.Curve(Y, S, sample_weight=S * k).at(0.75).to_frame() for k in (1, size)]
    pd.testing.assert_frame_equal(*(frame.drop(["flagged", "cost"]) for frame in frames))


def test_classes_refuse_what_has_two_readings():
    logits = np.array([[2.0, 0, 0], [5, 7, 5], [0, 0, 2]])
    with pytest.raises(ValueError, match="softmax"):
        rw.Multiclass([0, 1, 2], logits, classes=[0, 1, 2])
    assert rw.Multiclass(np.eye(3), special.softmax(logits, axis=1)).auc() == 1
    for names in (np.arange(12).astype(str), [f"grade {n}" for n in range(12)]):
        with pytest.raises(ValueError, match="classes="):
            rw.Multiclass(names, np.eye(12))
        assert rw.Multiclass(names, np.eye(12), classes=names).auc() == 1
    with pytest.raises(ValueError, match="classes="):
        rw.Multiclass(pl.Series("y", range(12)).to_dummies(), np.eye(12))
    with pytest.raises(ValueError, match="!= 255"):
        rw.Multiclass([1, 2, 3, 255], np.eye(4)[:, :3])
    with pytest.raises(ValueError, match="!= -100"):
        rw.Multiclass([-100, 0, 1], np.eye(3))
    assert rw.Multiclass([-1, 0, 1], np.eye(3)).auc() == 1


@pytest.mark.parametrize("average", ["macro", "weighted"])
def test_a_class_that_is_never_predicted_counts(average):
    labels, predicted = [0] * 5 + [1] * 5 + [2] * 2, [0] * 5 + [1] * 5 + [0, 1]
    assert rw.Multiclass(labels, np.eye(3)[predicted]).precision(average) == pytest.approx(
        metrics.precision_score(labels, predicted, average=average, zero_division=0)
    )


def test_one_against_one_is_found_inside_other_models():
    pairs = SVC(decision_function_shape="ovo")
    piped = make_pipeline(StandardScaler(), pairs)
    for model in (piped, GridSearchCV(piped, {"svc__C": [1]}), BaggingClassifier(pairs, 2)):
        with pytest.raises(ValueError, match='"ovr"'):
            rw.Multiclass.from_estimator(
                model.fit(IRIS, KINDS), IRIS, KINDS, response_method="decision_function"
            )
    model = OneVsRestClassifier(pairs).fit(IRIS, KINDS)
    assert rw.Multiclass.from_estimator(model, IRIS, KINDS).auc() == pytest.approx(
        metrics.roc_auc_score(np.eye(3)[KINDS], model.decision_function(IRIS))
    )


def test_a_fitted_model_without_classes_is_told_what_to_pass():
    for model, words in (
        (IsolationForest(n_estimators=3), 'direction="lower"'),
        (LinearRegression(), "predict"),
    ):
        with pytest.raises(TypeError, match=f"has no classes_.*{words}"):
            rw.Curve.from_estimator(model.fit(IRIS, KINDS), IRIS, KINDS == 2)


@pytest.mark.parametrize("form", ["list", "coo", "kernel", "masks", "other index"])
def test_whatever_cross_validate_accepted(form):
    y, halves = (KINDS == 1).tolist(), np.arange(150) % 2 == 0
    X = {"list": IRIS.tolist(), "coo": sparse.coo_matrix(IRIS), "kernel": IRIS @ IRIS.T}.get(
        form, IRIS
    )
    if form == "other index":
        X, y = pd.DataFrame(IRIS, index=range(149, -1, -1)), pd.Series(y)
    results = cross_validate(
        SVC(kernel="precomputed") if form == "kernel" else LogisticRegression(),
        X,
        y,
        cv=[(halves, ~halves), (~halves, halves)] if form == "masks" else 3,
        scoring="roc_auc",
        return_estimator=True,
        return_indices=True,
    )
    curves = rw.CompareWidget.from_cv_results(results, X, y).curves
    assert [curve.auc for curve in curves.values()] == pytest.approx(results["test_score"])


def test_the_confidence_of_the_predicted_class_gets_a_hint():
    with pytest.warns(rw.Hint, match="whichever class was predicted"):
        rw.Curve(Y, BOTH.max(axis=1))
    assert "whichever class" in repr(rw.ROCWidget(Y, BOTH.max(axis=1)))
    with warnings.catch_warnings():
        warnings.simplefilter("error", rw.Hint)
        assert "whichever" not in repr(rw.ROCWidget(rw.Multiclass(Y, BOTH).confidence))


@pytest.mark.parametrize(
    "make", [dict, pd.DataFrame, pl.DataFrame, lambda d: pd.DataFrame(d).to_records()]
)
def test_a_curve_is_a_snapshot(make):
    data = make({"y": Y.copy(), "s": S.copy(), "amount": np.arange(8.0)})
    widget = rw.ROCWidget("y", "s", data=data)
    if isinstance(data, pd.DataFrame):
        data.loc[2, "amount"] = 50.0
    elif isinstance(data, pl.DataFrame):
        data[2, "amount"] = 50.0
    else:
        data["amount"][2] = 50.0
    assert list(widget.rows("fn")["amount"]) == [2]
    assert widget.curve.at(0.5, costs=rw.Costs(fn="amount")).cost == 2
    assert widget.curve.at(0.5, costs=rw.Costs(fn=data["amount"])).cost == 50
    with pytest.raises(ValueError, match="as it was when the curve was made"):
        widget.curve.at(0.5, costs=rw.Costs(fn="fee"))


@pytest.mark.parametrize("make", [pl.DataFrame, pa.table, lambda d: pd.DataFrame(d, copy=False)])
def test_arrays_that_a_frame_shares_cannot_reach_the_curve(make):
    amounts = np.arange(8.0)
    curve = rw.Curve("y", "s", data=make({"y": Y, "s": S, "amount": amounts}))
    amounts[:] = 100
    assert curve.at(0.5, costs=rw.Costs(fn="amount")).cost == 2


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_kept_thresholds_flag_the_same_rows_in_either_precision(direction):
    y, scores = normal(100_000)
    scores = scores.round(5).astype(np.float32)
    for threshold in rw.ROCWidget(y, scores, direction=direction)._now.tracks[0].kept[::7].tolist():
        assert counts(y, scores, threshold, direction) == counts(
            y, scores.astype(float), threshold, direction
        )


@pytest.mark.parametrize(
    ("wrong", "meant"),
    [("dor", None), ("tnr", None), ("f3", None), ("f1_score", "f1"), ("spec", "specificity")],
)
def test_only_a_related_name_is_offered(wrong, meant):
    with pytest.raises(ValueError, match=f"Did you mean {meant!r}" if meant else "Choose from"):
        rw.Curve(Y, S).best(wrong)


def test_absurd_sizes_are_refused():
    with pytest.raises(ValueError, match="n must be from 2 to 100,000"):
        rw.Curve(Y, S).bootstrap_best(n=10**9)
    with pytest.raises(ValueError, match="bins must be from 1 to 10,000"):
        rw.Curve(Y, S).calibration(bins=10**9)
