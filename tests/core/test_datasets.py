import pytest
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.metrics import roc_auc_score

import roc_widget as rw


def test_labels_are_those_of_the_sources(cancer):
    assert (cancer["diagnosis"] == "benign").tolist() == load_breast_cancer().target.tolist()
    assert rw.datasets.digits()["digit"].tolist() == load_digits().target.tolist()


def test_the_modest_model_overlaps_and_the_health_model_does_not_leak(cancer):
    people = rw.datasets.rand_health()
    assert (len(people), people["poor_health"].sum()) == (5912, 92)
    assert roc_auc_score(people["poor_health"], people["score"]) == pytest.approx(0.888, abs=1e-3)
    assert roc_auc_score(cancer["diagnosis"] == "malignant", cancer["score"]) == pytest.approx(
        0.831, abs=1e-3
    )
