import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
import traitlets
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_validate

import roc_widget as rw
from tests.oracle import cells, counts, normal

MALIGNANT = {"pos_label": "malignant"}


@pytest.fixture
def models(cancer):
    cancer["small"] = -cancer["radius"]
    return rw.CompareWidget.by_model(
        "diagnosis",
        ["score", "forest", "small"],
        data=cancer,
        direction={"small": "lower"},
        **MALIGNANT,
    )


def test_one_threshold_holds_on_every_curve():
    data = {"validation": normal(300), "test": normal(500, seed=1)}
    widget = rw.CompareWidget({name: rw.Curve(*pair) for name, pair in data.items()})
    threshold = widget.find("f1").threshold
    assert cells(widget.points["test"]) == counts(*data["test"], threshold)
    widget.selected = "test"
    assert (widget.threshold, widget.curve.n_rows) == (threshold, 500)


@pytest.mark.parametrize("match", ["recall", "fpr", "flagged"])
def test_models_are_held_level_at_their_own_thresholds(models, cancer, match):
    models.match, models.threshold = match, 0.35
    target = getattr(models.point, match)
    for name, direction in (("forest", "higher"), ("small", "lower")):
        point, attainable = models.points[name], models.curves[name].to_frame()[match]
        wanted = (
            attainable[attainable >= target].min()
            if match == "recall"
            else attainable[attainable <= target].max()
        )
        assert getattr(point, match) == wanted
        assert cells(point) == counts(
            cancer["diagnosis"] == "malignant", cancer[name], point.threshold, direction
        )


def test_selecting_a_model_hands_it_the_slider(models):
    threshold = models.thresholds["small"]
    models.selected = "small"
    assert models.threshold == threshold < 0
    with pytest.raises(ValueError, match="cannot share a threshold"):
        models.match = "threshold"
    with pytest.raises(ValueError, match="Did you mean 'forest'"):
        models.selected = "forrest"


def test_models_share_the_rows_that_have_every_score():
    scores = {"a": [0.1, 0.2, None, 0.4, 0.5], "b": [None, 1, 2, 3, 4]}
    widget = rw.CompareWidget.by_model([0, 0, 1, 1, 0], scores, missing="drop")
    assert [(curve.n_rows, curve.n_dropped) for curve in widget.curves.values()] == [(3, 2)] * 2


def test_groups_share_a_threshold_or_keep_their_own():
    people = rw.datasets.rand_health()
    widget = rw.CompareWidget.by_group("poor_health", "score", "sex", data=people, threshold=0.05)
    recalls = (
        people[people["poor_health"] == 1].groupby("sex")["score"].agg(lambda s: (s >= 0.05).mean())
    )
    assert widget.gaps["recall"] == pytest.approx(recalls.max() - recalls.min())
    widget.thresholds = {"male": 0.02}
    assert (widget.match, widget.thresholds) == ("separate", {"female": 0.05, "male": 0.02})
    widget.selected = "male"
    widget.threshold = 0.01
    assert widget.thresholds == {"female": 0.05, "male": 0.01}
    missed = people.query("sex == 'male' and poor_health == 1 and score < 0.01")
    assert sorted(widget.rows("fn").index) == missed.index.tolist()


@pytest.mark.parametrize("match", ["threshold", "recall", "separate"])
def test_a_group_with_one_class_keeps_what_is_defined(match):
    widget = rw.CompareWidget.by_group(
        [0, 1, 0, 0], [0.2, 0.8, 0.3, 0.7], list("aabb"), match=match
    )
    assert (widget.points["b"].fpr, widget.gaps["fpr"], widget.points["a"].recall) == (0.5, 0.5, 1)
    assert math.isnan(widget.points["b"].recall)
    assert math.isnan(widget.gaps["recall"])
    widget.selected = "b"
    assert widget.plot().axes


def test_missing_and_countless_groups_are_refused():
    y, scores = normal(200)
    groups = pd.Series([None, *"ab" * 99, "a"])
    with pytest.raises(ValueError, match="group has 1 missing value"):
        rw.CompareWidget.by_group(y, scores, groups)
    assert "1 row with missing" in repr(
        rw.CompareWidget.by_group(y, scores, groups, missing="drop")
    )
    with pytest.raises(ValueError, match=r"200 curves.*Is it an ID"):
        rw.CompareWidget.by_group(y, scores, np.arange(200))
    assert len(rw.CompareWidget.by_group(y, scores, np.arange(200) % 30).points) == 30


def test_folds_from_cross_validate(cancer):
    X, y = cancer[["texture", "radius"]], cancer["diagnosis"]
    results = cross_validate(
        LogisticRegression(), X, y, scoring="roc_auc", return_estimator=True, return_indices=True
    )
    widget = rw.CompareWidget.from_cv_results(results, X, y, **MALIGNANT)
    assert widget.to_frame()["auc"].tolist() == pytest.approx(results["test_score"])
    assert (widget.selected, widget.curve.n_rows) == (None, len(y))
    widget.selected = "fold 1"
    assert set(widget.rows("fn").index) < set(results["indices"]["test"][0])
    with pytest.raises(ValueError, match="return_indices=True"):
        rw.CompareWidget.from_cv_results({"estimator": []}, X, y)


def test_folds_from_a_column(cancer):
    widget = rw.CompareWidget.by_fold("diagnosis", "score", "fold", data=cancer, **MALIGNANT)
    third = cancer[cancer["fold"] == 3]
    assert widget.curves[3].auc == pytest.approx(roc_auc_score(third["diagnosis"], third["score"]))


def test_each_curve_keeps_its_threshold_however_the_selection_changes(models, cancer):
    models.match = "separate"
    before = models.thresholds
    with models.hold_trait_notifications():
        models.selected, models.threshold, models.pinned = "small", -14, -12
    assert (models.thresholds, models.pinned) == (before | {"small": -14}, -12)

    twin = rw.CompareWidget(models.curves, match="separate", selected="small")
    twin.thresholds = models.thresholds
    for name in ("selected", "threshold"):
        traitlets.link((models, name), (twin, name))
    models.selected = "forest"
    assert twin.thresholds == models.thresholds == before | {"small": -14}


def test_a_drag_that_arrives_late_stays_with_its_curve(models):
    models.match, models.selected = "separate", "small"
    before = models.thresholds
    models.set_state(
        {"threshold": 0.61, "_edits": {"_thresholds.0": [("tab", 0), 0.61, "'score'"]}}
    )
    assert models.thresholds == before | {"score": 0.61}
    models.curves = dict(reversed(models.curves.items()))
    late = {"selected": [("tab", 1), 0, "'score'"], "_thresholds.0": [("tab", 1), 0.7, "'score'"]}
    models.set_state(
        {"_edits": late | {"_thresholds.1": [("tab", 1), 0.9, "a curve that has gone"]}}
    )
    assert (models.selected, models.thresholds) == ("score", before | {"score": 0.7})


def test_a_closed_widget_still_answers(models):
    before = models.thresholds
    models.close()
    models.selected, models.panels = "small", ["lift"]
    assert (models.threshold, models.figures) == (before["small"], {})


def test_find_keeps_its_limits_beside_a_summary():
    y, scores = normal(600_000)
    big = rw.Curve.from_frame(pl.LazyFrame({"y": y, "s": scores}), "y", "s")
    widget = rw.CompareWidget({"small": rw.Curve(*normal(50_000, seed=1)), "big": big})
    for capacity in range(7000, 8000, 97):
        assert (
            capacity - 100
            < widget.find("recall", at_most={"flagged": capacity}).flagged
            <= capacity
        )
        assert cells(widget.points["big"]) == counts(y, scores, widget.threshold)
