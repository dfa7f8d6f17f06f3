"""Detectors: misses that have no score, and no true negatives."""

import json
import math
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr
from sklearn.metrics import average_precision_score

import roc_widget as rw

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")
NODULES = rw.datasets.nodules()
SCANS = {"data": NODULES, "missing": "missed", "unit": "scan", "n_units": 888}
CURVE = rw.Curve("correct", "score", **SCANS)
ROWS = st.lists(
    st.tuples(st.integers(0, 5), st.none() | st.integers(0, 9), st.booleans()),
    min_size=2,
    max_size=40,
)


@given(ROWS, st.sampled_from([1, -1]))
def test_counts_match_brute_force(rows, sign):
    rows = [(6, 3, True), (7, 4, False), *rows]
    unit, scores, y = np.array([(u, s, hit or s is None) for u, s, hit in rows], float).T
    direction = "higher" if sign > 0 else "lower"
    curve = rw.Curve(y, sign * scores, missing="missed", unit=unit, n_units=9, direction=direction)
    for threshold in (-math.inf, 2, 5.5, 10):
        point, flagged = curve.at(sign * threshold), scores >= threshold
        assert (point.tp, point.fn) == (y[flagged].sum(), y[~flagged].sum())
        assert point.fp_per_unit == (1 - y[flagged]).sum() / 9
        for name in ("recall", "f1", "fp_per_unit"):
            low, high = point.interval(name)
            assert low <= getattr(point, name) <= high
        unknown = point.to_frame().loc[["specificity", "accuracy", "lr_positive", "flagged_share"]]
        assert unknown.isna().all(axis=None)
    scored = ~np.isnan(scores)
    expected = average_precision_score(y[scored], scores[scored]) * y[scored].sum() / y.sum()
    assert curve.average_precision == pytest.approx(expected)
    assert curve.to_frame()["tn"].isna().all()


def test_misses_count_in_intervals_as_positives_that_are_never_flagged():
    scored = NODULES.assign(score=NODULES["score"].fillna(NODULES["score"].min()))
    alike = rw.Curve("correct", "score", data=scored, cluster="scan").at(0.99)
    point = pickle.loads(pickle.dumps(CURVE.at(0.99)))
    assert len(pickle.dumps(point)) < 5000
    for name in ("recall", "precision", "f1"):
        assert point.interval(name) == pytest.approx(alike.interval(name), abs=1e-3)


def test_the_published_recalls_of_the_sample():
    published = {0.125: 0.692, 0.25: 0.769, 0.5: 0.824, 1: 0.865, 2: 0.893, 4: 0.917, 8: 0.933}
    found = [CURVE.best("recall", at_most={"fppi": most}).recall for most in published]
    assert found == pytest.approx(list(published.values()), abs=0.002)


@pytest.mark.parametrize(
    ("images", "spread", "bound"), [(40, 0.1, 0.5), (200, 0.02, 1), (500, 5, 0.02)]
)
@pytest.mark.long
def test_a_promise_on_false_alarms_holds_where_a_few_images_have_most(images, spread, bound):
    rng, broken = np.random.default_rng(0), 0
    for _ in range(200):
        false = np.repeat(np.arange(images), rng.poisson(rng.gamma(spread, 8 / spread, images)))
        unit = np.r_[np.arange(images), false]
        y = np.arange(len(unit)) < images
        curve = rw.Curve(y, rng.normal(2.0 * y), missing="missed", unit=unit, n_units=images)
        try:
            found = curve.best("flagged", at_most={"fp_per_unit": bound}, confidence=0.95)
        except ValueError:
            continue
        broken += 8 * ndtr(-found.threshold) > bound
    assert broken <= 15


def with_options(**options):
    return lambda: rw.Curve("correct", "score", **SCANS | options)


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (
            lambda: CURVE.best("precision", at_least={"recall": 0.95}),
            "0.935.*76 of 1,186 were never",
        ),
        (lambda: CURVE.best(), "true negatives"),
        (lambda: CURVE.best("f1", at_most={"flagged_share": 0.1}), "true negatives"),
        (lambda: CURVE.at(0.9, prevalence=0.1), "for a classifier"),
        (lambda: CURVE.at(0.9, costs=rw.Costs(tn=1)), "for a classifier"),
        (lambda: CURVE.at(0.9, costs=rw.Costs(fn="scan")), "for a classifier"),
        (lambda: CURVE.triage(0.8, 0.9), "for a classifier"),
        (lambda: CURVE.best_triage("f1"), "for a classifier"),
        (lambda: CURVE.bootstrap_best("f1"), "for a classifier"),
        (lambda: CURVE.calibration(), "for a classifier"),
        (lambda: rw.delong_test(CURVE, CURVE), "for a classifier"),
        (lambda: rw.ROCWidget(CURVE, review_from=0.7), "for a classifier"),
        (lambda: rw.ROCWidget(CURVE).report(per=100), "for a classifier"),
        (lambda: rw.ROCWidget(CURVE).rule.carried_to([0.1, 0.2]), "cannot be carried"),
        (lambda: with_options(n_units=None)().best("fp_per_unit"), "n_units="),
        (with_options(n_units=800), "rows lie in 8"),
        (with_options(unit=None), "needs unit="),
        (with_options(missing="drop"), "for a detector"),
        (with_options(cluster="scan"), "one of"),
        (with_options(sample_weight="scan"), "sample_weight="),
        (with_options(data=pl.from_pandas(NODULES).lazy()), "in memory"),
        (with_options(data=NODULES.assign(correct=1 - NODULES["correct"])), "76 negative rows"),
        (with_options(data=NODULES.fillna(0)), "76 positives.*missed"),
        (lambda: rw.Curve("correct", "score", data=NODULES.fillna(-1)), "76 positives.*missed"),
        (lambda: rw.Curve("correct", "score", data=NODULES), 'missing="missed"'),
        (
            lambda: rw.CompareWidget.by_model([1, 0], {1: [1, 2], 2: [1, 2]}, missing="missed"),
            "dict",
        ),
        (lambda: rw.Multiclass([0, 1], np.eye(2), missing="missed"), "by_group"),
    ],
)
def test_what_a_detector_cannot_do_is_refused_with_a_reason(attempt, reason):
    with pytest.raises(ValueError, match=reason):
        attempt()


def test_a_widget_says_prints_and_ships_it(tmp_path):
    w = rw.ROCWidget(CURVE, panels=["distributions", "pr", "froc"], costs=rw.Costs(fp=1, fn=5))
    point = w.find("recall", at_most={"fp_per_unit": 1}, confidence=0.95)
    assert point.cost == point.fp + 5 * point.fn
    assert w.rows("fn")["score"].isna().sum() == 76
    for text in (repr(w), str(w.report())):
        assert "76 of 1,186 were never proposed" in text
        assert "False alarms per scan" in text
        assert not any(word in text for word in ("AUC", "Specificity", "nan"))
    assert {"Precision–recall", "FROC"} <= {
        ax.get_title("left").split("\n")[0] for ax in w.plot().axes
    }
    rule = rw.Rule.load(w.rule.save(tmp_path / "rule.json"))
    again = {name: SCANS[name] for name in ("data", "unit", "n_units")}
    check = rule.check("correct", "score", **again)
    assert check.broken == check.changed == ()
    noisier = pd.concat([NODULES, NODULES.query("correct == 0")])
    assert rule.check("correct", "score", **again | {"data": noisier}).broken == ("fp_per_unit",)
    assert "holds on new cases" in repr(rw.ROCWidget("correct", "score", rule=rule, **again))


def test_classes_share_the_units_and_keep_their_rows(tmp_path):
    kind = np.array(["a", "b"])[np.arange(len(NODULES)) % 2].astype(object)
    kind[NODULES["score"].isna() & (NODULES["scan"] < 300)] = "never proposed"
    kind[(NODULES["correct"] == 0) & (NODULES.index % 50 == 0)] = "never there"
    w = rw.CompareWidget.by_group("correct", "score", kind, **SCANS)
    assert (shared := w.find("f1")).f1 == CURVE.best("f1").f1
    each = w.find_each("f1")
    assert each["never proposed"].threshold == each["never there"].threshold == shared.threshold
    w.find_each("recall", at_most={"fp_per_unit": 0.25})
    points = w.points
    assert all(point.fp_per_unit == point.fp / 888 <= 0.25 for point in points.values())
    assert (points["never proposed"].recall, points["never there"].tp) == (0, 0)
    assert w.summary.loc["All", "fp_per_unit"] == sum(p.fp for p in points.values()) / 888
    assert w.summary.loc["All", "recall"] == sum(p.tp for p in points.values()) / 1186
    assert w.summary.loc["Macro", "f1"] == np.mean([np.nan_to_num(p.f1) for p in points.values()])
    rule, scored = rw.Rule.load(w.rule.save(tmp_path / "rule.json")), NODULES["score"].notna()
    flags = rule.predict(NODULES["score"][scored], group=kind[scored])
    assert len(NODULES[scored][flags]) == sum(point.flagged for point in points.values())
    assert not len(rule.predict([], group=[]))
    with pytest.raises(ValueError, match="need labels"):
        rule.check(None, NODULES["score"][scored], group=kind[scored])
    with pytest.raises(ValueError, match="unit= and n_units="):
        rule.check("correct", "score", group=kind, data=NODULES, missing="missed")
    assert not rule.check("correct", "score", group=kind, **SCANS).broken
    assert "never there" in str(w.report())
    assert w.plot().axes
    assert "auc" not in w.to_frame()


def test_sites_and_periods_divide_the_units():
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(NODULES["scan"] // 444 * 7, "D")
    for split, first in (
        (rw.CompareWidget.by_group, days[0]),
        (rw.CompareWidget.by_period, days[0]),
    ):
        w = split("correct", "score", days, threshold=0.99, **SCANS)
        assert math.isnan(w.points[first].fp_per_unit)
        assert w.point.fp_per_unit == CURVE.at(0.99).fp_per_unit
        each = {"n_units": dict.fromkeys(days, 444)}
        w = split("correct", "score", days, threshold=0.99, **SCANS | each)
        assert w.points[first].fp_per_unit == w.points[first].fp / 444
        assert w.point.fp_per_unit == CURVE.at(0.99).fp_per_unit
        with pytest.raises(ValueError, match="no count for"):
            split("correct", "score", days, **SCANS | {"n_units": {first: 444}})


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("library", ["pycocotools", "hotcoco"])
def test_rows_from_a_coco_evaluator(library, tmp_path):
    if library == "hotcoco":
        from hotcoco import COCO, COCOeval
    else:
        from pycocotools.coco import COCO
        from pycocotools.cocoeval import COCOeval

    def box(image, kind, left, **more):
        return {"image_id": image, "category_id": kind, "bbox": [left, 0, 10, 10], **more}

    objects = [box(1, 1, 0), box(1, 1, 20), box(2, 2, 0), box(2, 1, 40, iscrowd=1)]
    truth = {
        "info": {},
        "images": [{"id": n, "width": 99, "height": 99} for n in (1, 2, 3)],
        "categories": [{"id": 1, "name": "cat"}, {"id": 2, "name": "dog"}],
        "annotations": [
            {"id": n, "area": 100, "iscrowd": 0} | one for n, one in enumerate(objects)
        ],
    }
    found = [box(1, 1, 0, score=0.9), box(1, 1, 1, score=0.8), box(1, 1, 23, score=0.7)]
    found += [box(2, 1, 40, score=0.6)]
    for name, content in (("truth", truth), ("found", found)):
        (tmp_path / name).write_text(json.dumps(content))
    coco = COCO(str(tmp_path / "truth"))
    evaluator = COCOeval(coco, coco.loadRes(str(tmp_path / "found")), "bbox")
    with pytest.raises(ValueError, match=r"evaluate\(\)"):
        rw.detections_from_coco(evaluator)
    evaluator.evaluate()
    rows = rw.detections_from_coco(evaluator).fillna(-1).to_numpy().tolist()
    assert rows == [[1, "cat", 0.9, 1], [1, "cat", 0.8, 0], [1, "cat", 0.7, 1], [2, "dog", -1, 1]]
    assert rw.detections_from_coco(evaluator, iou=0.75)["correct"].tolist() == [1, 0, 0, 1, 1]
    evaluator.params.maxDets = [1, 2]
    evaluator.evaluate()
    with pytest.warns(rw.Hint, match=r"maxDets of 2 was reached in 1 image.*0\.8"):
        rw.detections_from_coco(evaluator)


@pytest.mark.parametrize("units", [{"n_units": None}, {"unit": None, "n_units": None}])
def test_a_promise_on_false_alarms_cannot_be_checked_on_data_with_no_count_of_units(units):
    w = rw.ROCWidget(CURVE)
    w.find("recall", at_most={"fp_per_unit": 1}, confidence=0.95)
    w.curve = rw.Curve("correct", "score", **SCANS | units)
    assert "cannot be checked" in repr(w)
    assert w.rule.search.confidence is None
