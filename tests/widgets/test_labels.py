"""A threshold for every label, against scikit-learn."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn import metrics

import roc_widget as rw

ECG = rw.datasets.ecg()
Y, P = ECG.iloc[:, :6], ECG.filter(like="p_")
PUBLISHED = dict(zip(Y, (0.124, 0.07, 0.05, 0.278, 0.39, 0.174), strict=True))


@pytest.fixture
def ecg():
    widget = rw.CompareWidget.by_label(Y, P, panels=[])
    yield widget
    widget.close()


def test_the_published_f1_values(ecg):
    ecg.thresholds = PUBLISHED
    assert [round(p.f1, 3) for p in ecg.points.values()] == [0.897, 0.944, 1, 0.882, 0.87, 0.96]


@pytest.mark.parametrize("weights", [None, np.arange(827) % 7 + 0.5])
@pytest.mark.parametrize("thresholds", [PUBLISHED, PUBLISHED | {"AF": 0.99}])
def test_micro_and_macro_are_those_of_scikit_learn(weights, thresholds):
    widget = rw.CompareWidget.by_label(Y, P, sample_weight=weights, panels=[])
    widget.thresholds = thresholds
    predicted = widget.predict(P)
    assert predicted.equals((list(thresholds.values()) <= P).set_axis(Y.columns, axis=1) * 1)
    for average in ("micro", "macro"):
        about = {"average": average, "sample_weight": weights}
        wanted = metrics.precision_recall_fscore_support(Y, predicted, zero_division=0, **about)[:3]
        row = widget.summary.loc[average.title(), ["precision", "recall", "f1", "auc"]]
        assert row.tolist() == pytest.approx([*wanted, metrics.roc_auc_score(Y, P, **about)])


@pytest.mark.parametrize(
    ("labels", "scores", "options"),
    [
        (Y, P.iloc[:, ::-1], {}),
        (Y.astype(bool), P.to_numpy(), {}),
        (Y.add_prefix("has_"), P.iloc[:, ::-1].add_suffix(" score"), {}),
        (sparse.csr_array(Y), [np.column_stack([1 - p, p]) for p in P.to_numpy().T], {}),
        (pl.DataFrame(Y.to_dict("list")), P.iloc[:, ::-1].to_dict("list"), {}),
        (list(Y), list(P)[::-1], {"data": ECG}),
    ],
)
def test_input_as_it_comes(labels, scores, options):
    widget = rw.CompareWidget.by_label(labels, scores, panels=[], **options)
    wanted = metrics.roc_auc_score(Y, P, average=None)
    assert [curve.auc for curve in widget.curves.values()] == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("labels", "scores", "reason"),
    [
        (P, Y, "labels first"),
        (Y, P.rename(columns={"p_AF": "p_other"}), "for 'AF'"),
        (Y, P.to_numpy()[:, :5], "5 columns, but there are 6"),
        (Y.where(ECG["p_AF"] < 0.5), P, "missing"),
    ],
)
def test_what_does_not_fit_is_named(labels, scores, reason):
    with pytest.raises(ValueError, match=reason):
        rw.CompareWidget.by_label(labels, scores)


@pytest.mark.parametrize("make", [rw.Curve, rw.ROCWidget, rw.Multiclass, rw.MulticlassWidget])
def test_other_entry_points_point_here(make):
    with pytest.raises(ValueError, match="by_label"):
        make(Y, P)


def test_an_unknown_label_drops_that_cell_alone():
    unknown = Y.astype(float).assign(AF=Y["AF"].where(ECG.index >= 100))
    widget = rw.CompareWidget.by_label(unknown, P, missing="drop", panels=[])
    assert (widget.curves["AF"].n_rows, widget.curves["ST"].n_rows) == (727, 827)


def test_find_each_is_each_curves_best_and_leaves_the_rest(ecg):
    for name, point in ecg.find_each("f1").items():
        precision, recall, _ = metrics.precision_recall_curve(Y[name], P[f"p_{name}"])
        assert point.f1 == pytest.approx((2 * precision * recall / (precision + recall)).max())
    before = ecg.thresholds
    with pytest.warns(rw.Hint, match="'AF'"):
        ecg.find_each("specificity", at_least={"recall": 0.88}, confidence=0.95)
    assert ecg.thresholds["AF"] == before["AF"]
    assert ecg.points["ST"].recall >= 0.97
    assert "The threshold of SB, AF was chosen for the highest F1" in repr(ecg)
    assert ecg.rule.parts["AF"].searched
    ecg.thresholds = {"ST": 0.9}
    assert "The threshold of ST has been changed since a search gave" in repr(ecg)


def test_one_rule_covers_all_labels(ecg, tmp_path):
    ecg.find_each("precision", at_least={"recall": 0.9})
    rule = rw.Rule.load(ecg.rule.save(tmp_path / "rule.json"))
    assert (rule, rule.thresholds) == (ecg.rule, ecg.thresholds)
    pd.testing.assert_frame_equal(rule.predict(P.iloc[:, ::-1]), ecg.predict(P))
    assert rule.predict(P.to_numpy()).sum() == ecg.summary.loc["Micro", "flagged"]
    assert rule.check(Y, P).broken == ()
    assert rule.check(Y, P.assign(p_ST=P["p_ST"] / 9)).broken == ("ST: recall",)


def test_each_label_keeps_its_own_column_and_precision():
    labels = pd.DataFrame({"cat": [0, 0, 1, 1], "dog": [0, 0, 1, 1]})
    scores = pd.DataFrame({"m1": np.float32([0.1, 0.2, 0.7, 0.9]), "m2": [0.7, 0.2, 0.7, 0.9]})
    widget = rw.CompareWidget.by_label(labels, scores, threshold=0.7)
    assert widget.to_frame()["flagged"].tolist() == [2, 3]
    assert widget.predict(scores[["m2", "m1"]]).sum().tolist() == [2, 3]
    table = widget.rule.check(labels, scores[["m2", "m1"]]).to_frame()
    assert table["new"].equals(table["recorded"])
