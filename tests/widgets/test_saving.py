"""What can be saved holds nobody's own score, weight or amount."""

import json
from unittest.mock import Mock

import ipywidgets
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import roc_widget as rw
from roc_widget.widgets.explorer import page_state
from tests import reader
from tests.oracle import counts, normal, samples
from tests.widgets.test_roc import EVERY_PANEL, alive

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")


def people(n):
    rng = np.random.default_rng(1)
    y, scores = normal(n)
    proba = rng.dirichlet(np.ones(3), n)
    return pd.DataFrame(
        {
            "y": y,
            "s": scores,
            "other": 40 * scores + rng.normal(size=n),
            "w": rng.uniform(1, 9, n),
            "amount": rng.lognormal(6, 1, n),
            "group": np.where(np.arange(n) == 7, "alone", np.where(rng.random(n) < 0.3, "a", "b")),
            "family": np.arange(n) // 2,
            "kind": rng.integers(3, size=n),
            **{f"p{k}": proba[:, k] for k in range(3)},
        }
    )


def lowest(data, misses):
    """A threshold at which so many positives are missed."""
    return round(data["s"][data["y"]].nsmallest(misses + 1)[-2:].mean(), 5)


def searched(widget):
    widget.find("specificity", at_least={"net_benefit": 0.01})
    widget.pinned = widget.threshold
    return widget


BY_ROW = {"costs": rw.Costs(fp=50, fn="amount"), "panels": EVERY_PANEL}
WIDGETS = {
    "few labels": lambda d: rw.ROCWidget(d["y"].where(d["kind"] == 0), d["s"], missing="estimate"),
    "few labels by group": lambda d: rw.CompareWidget.by_group(
        d["y"].where((d["kind"] == 0) & (d["s"] > 0.2)), d["s"], d["group"], missing="estimate"
    ),
    "no labels": lambda d: rw.ROCWidget(None, "s", data=d, sample_weight="w"),
    "costs": lambda d: rw.ROCWidget("y", "s", data=d, pinned=0.3, **BY_ROW),
    "weights": lambda d: rw.ROCWidget(
        "y",
        "other",
        data=d,
        sample_weight="w",
        cluster="family",
        direction="lower",
        threshold=20,
        **BY_ROW,
    ),
    "groups": lambda d: rw.CompareWidget.by_group(
        "y", "s", "group", data=d.query("group != 'alone'"), **BY_ROW
    ),
    "a group of one": lambda d: rw.CompareWidget.by_group("y", "s", "group", data=d),
    "models": lambda d: rw.CompareWidget.by_model("y", ["s", "other"], data=d, sample_weight="w"),
    "classes": lambda d: rw.MulticlassWidget(
        "kind", ["p0", "p1", "p2"], data=d, sample_weight="w", selected=1
    ),
    "days": lambda d: rw.CompareWidget.by_period(
        "y",
        "s",
        np.datetime64("2025-01-01") + d.index.to_numpy() % 40,
        every="D",
        data=d,
        threshold=0.3,
        **BY_ROW,
    ),
    "folds": lambda d: rw.CompareWidget.by_fold(
        "y", "s", "kind", data=d, sample_weight="w", threshold=0.15
    ),
    "labels": lambda d: rw.CompareWidget.by_label(
        pd.get_dummies(d["kind"]),
        d[["p0", "p1", "p2"]].to_numpy(),
        sample_weight=d["w"],
        threshold=0.93,
    ),
    "all classes": lambda d: rw.MulticlassWidget(
        "kind", ["p0", "p1", "p2"], data=d, sample_weight="w", threshold=0.92
    ),
    "one miss": lambda d: rw.ROCWidget("y", "s", data=d, threshold=lowest(d, 1) - 0.0123, **BY_ROW),
    "a limit on net benefit": lambda d: searched(rw.ROCWidget("y", "s", data=d)),
    "lazy": lambda d: rw.ROCWidget(
        "y", "s", data=pl.LazyFrame(d[["y", "s", "w"]].to_dict("list")), sample_weight="w"
    ),
}


def secrets_of(data):
    own = data[["s", "other", "w", "amount", "p0", "p1", "p2"]].to_numpy().ravel()
    return np.concatenate([own, data["w"] ** 2, data["w"] * data["amount"]])


@pytest.mark.parametrize("rows", [600, 30_000])
@pytest.mark.parametrize("name", WIDGETS)
def test_a_reader_finds_no_single_value(tmp_path, name, rows):
    data, before = people(rows), alive()
    widget = WIDGETS[name](data)
    widget.threshold += 0.0123
    saved = ipywidgets.Widget.get_manager_state()
    saved["state"] = {key: model for key, model in saved["state"].items() if key not in before}
    files = [
        reader.page_state(widget.save_html(tmp_path / "page.html")),
        reader.widget_states(saved),
    ]
    if name != "all classes":
        files.append(json.loads(widget.rule.save(tmp_path / "rule.json").read_bytes()))
    if rows == 600:
        files.append(reader.drawn(widget.plot()))
    for state in files:
        assert reader.recovered(state, secrets_of(data)) == []
    widget.close()


def test_the_reader_does_find_them_where_every_case_is_kept():
    data = people(600)
    figure = rw.ROCWidget("y", "s", data=data, min_cases=1, **BY_ROW).plot("cost")
    assert len(reader.recovered(reader.drawn(figure), data["amount"][data["y"]])) > 20
    state = page_state(rw.ROCWidget("y", "s", data=data, min_cases=1, **BY_ROW))
    assert len(reader.recovered(state, data["s"])) == 600
    assert len(reader.recovered(state, data["amount"][data["y"]])) > 50


@pytest.mark.parametrize("least", [5, 40])
def test_each_step_holds_enough_over_all_groups(least):
    widget = rw.CompareWidget.by_group(
        "poor_health",
        "score",
        "sex",
        data=rw.datasets.rand_health(),
        threshold=0.02,
        min_cases=least,
    )
    steps = sum(map(reader.steps, page_state(widget)["_data"]["curves"][:-1]))
    assert steps[steps > 0].min() >= least
    assert np.median(steps) < 2 * least


@settings(max_examples=150)
@given(samples(most=60), st.integers(2, 5), st.data())
def test_plain_counts_are_exact_at_every_stop_and_totals_at_the_authors(sample, least, data):
    threshold = float(data.draw(st.sampled_from(list(sample.scores)))) * 1.001
    widget = rw.ROCWidget(
        sample.curve(),
        threshold=threshold,
        min_cases=least,
        panels=["cost"],
        costs=rw.Costs(**sample.costs),
    )
    table = page_state(widget)["_data"]["curves"][0]["table"]
    stops, columns = (
        reader.unpack(table["thresholds"]),
        {k: reader.unpack(v) for k, v in table["columns"].items()},
    )
    rough = columns.get("rough", np.zeros(len(stops))).astype(int)
    for row, stop in enumerate(stops.tolist()):
        tp, fp, _, _ = counts(sample.labels, sample.scores, stop, sample.direction, sample.weights)
        assert sample.weights or not rough[row] & 1
        assert rough[row] & 1 or (columns["tp"][row], columns["fp"][row]) == pytest.approx((tp, fp))
        cells = counts(sample.labels, sample.scores, stop, sample.direction)
        is_safe = all(not 0 < cell < least for cell in cells) and not (
            sample.weights and 0 in sample.weights
        )
        assert not (stop == threshold and is_safe and rough[row])
    assert table["complete"] or threshold in stops
    widget.close()


def test_ratings_that_many_share_stay_as_they_are():
    y, scores = normal(900)
    ratings = (scores * 4).round() + 1
    assert page_state(rw.ROCWidget(y, ratings))["_data"]["curves"][0]["table"]["complete"]
    ratings[0] = 7.25
    stops = reader.unpack(
        page_state(rw.ROCWidget(y, ratings))["_data"]["curves"][0]["table"]["thresholds"]
    )
    assert ({2, 3, 4} <= set(stops), 7.25 in stops) == (True, False)


def test_a_lone_case_on_the_unseen_side_keeps_its_amount():
    data = people(600).sort_values("s", ascending=False, ignore_index=True)
    data.loc[:2, "y"] = [True, False, True]
    widget = rw.ROCWidget("y", "s", data=data, threshold=data["s"][:2].mean(), **BY_ROW)
    columns = page_state(widget)["_data"]["curves"][0]["table"]["columns"]
    row = np.flatnonzero(reader.unpack(columns["tp"]) == 1)[0]
    assert reader.unpack(columns["cost_fn"])[row] == pytest.approx(widget.point.cost)
    assert reader.recovered(columns, data["amount"]) == []


def test_two_poolings_of_the_same_rows_give_nobody_away():
    data = people(2000)
    data["margin"] = 30 * data["s"] ** 3
    costs = rw.Costs(fn="amount")
    models = rw.CompareWidget.by_model("y", ["s", "margin"], data=data, costs=costs)
    reruns = [rw.ROCWidget("y", "s", data=data, costs=costs, threshold=t) for t in (0.3, 0.6)]
    curves = [curve for w in (models, *reruns) for curve in page_state(w)["_data"]["curves"]]
    totals = np.concatenate([reader.unpack(c["table"]["columns"]["cost_fn"]) for c in curves])
    gaps = np.unique(np.subtract.outer(totals, totals))
    amounts = data["amount"][data["y"]].to_numpy()
    assert (np.searchsorted(gaps, amounts - 1e-7) == np.searchsorted(gaps, amounts + 1e-7)).all()


def test_a_rare_class_cannot_be_found_by_subtraction():
    data = people(600)
    data["kind"] = np.where(data.index == 0, 2, data["kind"] % 2)
    state = page_state(WIDGETS["classes"](data))["_data"]
    sizes = [row[0] for row in state["classes"]["summary"]["rows"]]
    columns = [curve["table"]["columns"] for curve in state["curves"]]
    totals = [reader.unpack(one["tp"])[-1] + reader.unpack(one["fp"])[-1] for one in columns]
    for total in (*sizes[3:], *totals):
        assert total - sizes[0] - sizes[1] != pytest.approx(data["w"][0], rel=1e-3)


def test_a_threshold_in_a_view_that_is_not_open_is_a_stop():
    data = people(30_000)
    widget = rw.MulticlassWidget(
        "kind", ["p0", "p1", "p2"], data=data, selected=2, threshold=0.20712
    )
    widget.selected = None
    table = page_state(widget)["_data"]["curves"][3]["table"]
    (row,) = np.flatnonzero(reader.unpack(table["thresholds"]) == 0.20712)
    assert (
        reader.unpack(table["columns"]["tp"])[row]
        == counts(data["kind"] == 2, data["p2"], 0.20712)[0]
    )


def test_a_lecture_holds_no_score_of_a_case(tmp_path):
    data = people(5000)
    state = reader.page_state(rw.lessons.save_html(tmp_path / "lecture.html", "y", "s", data=data))
    assert [reader.recovered(part, data["s"]) for part in state["parts"]] == [[]] * 7


def test_a_lone_miss_keeps_its_amount_in_the_saved_text_and_in_print(tmp_path):
    data = people(600)
    data["amount"] = (data["amount"] * 100).round()
    widget = rw.ROCWidget(
        "y", "s", data=data, threshold=lowest(data, 1), costs=rw.Costs(fn="amount")
    )
    amount = f"{widget.point.cost:,.0f}"
    printed = " ".join(text.get_text() for ax in widget.plot().axes for text in ax.texts)
    assert amount in repr(widget)
    for text in (
        widget._repr_mimebundle_()[0]["text/plain"],
        printed,
        widget.save_html(tmp_path / "p.html").read_text("utf-8"),
    ):
        assert (amount in text, "≈" in text) == (False, True)


def test_small_days_keep_their_amounts_while_their_total_stays_exact():
    widget = WIDGETS["days"](people(2000))
    *days, whole = reader.at_threshold(page_state(widget), "cost_fn")
    own = [point.cost - 50 * point.fp for point in widget.points.values()]
    assert [sum(days), whole] == pytest.approx([sum(own)] * 2)
    few = [0 < point.fn < 5 for point in widget.points.values()]
    assert sum(few) > 10
    assert not np.isclose(days, own)[few].any()


@pytest.mark.parametrize("misses", [(1, 20), (20, 21)])
def test_one_models_totals_less_anothers_leave_no_amount(misses):
    data = people(600)
    widget = rw.CompareWidget.by_model(
        "y", {"a": "s", "b": "s"}, data=data, costs=rw.Costs(fn="amount", tp="amount")
    )
    widget.thresholds = dict(zip("ab", (lowest(data, n) for n in misses), strict=True))
    (a, b), (c, d) = (
        reader.at_threshold(page_state(widget), name) for name in ("cost_fn", "cost_tp")
    )
    assert (
        reader.recovered([np.float64(gap) for gap in (a, b - a, c - d, b + d - c)], data["amount"])
        == []
    )


@pytest.mark.parametrize("match", ["threshold", "separate"])
def test_forty_labels_share_many_stops(match):
    rng = np.random.default_rng(0)
    scores = rng.beta(0.5, 4, (800, 40))
    widget = rw.CompareWidget.by_label(rng.random((800, 40)) < scores, scores, panels=[])
    widget.find_each("f1")
    widget.match = match
    first, *others = (
        curve["table"]["thresholds"] for curve in page_state(widget)["_data"]["curves"]
    )
    assert (len(reader.unpack(first)) > 500, set(others)) == (True, {None})
    assert {*widget.thresholds.values(), 0.5} <= set(reader.unpack(first))


def test_no_bar_stands_beyond_a_curves_cases():
    y, scores = normal(600)
    curves = {"low": rw.Curve(y, scores / 4), "high": rw.Curve(y, 0.7 + scores / 4)}
    ax = rw.CompareWidget(curves, scale="linear").plot("distributions").axes[0]
    assert max(patch.get_xy()[:, 0].max() for patch in ax.patches) < 0.28


def test_a_line_is_sent_whole_since_the_browser_draws_over_it(monkeypatch):
    y, scores = normal(500)
    w = rw.ROCWidget(y, scores, panels=["pr"], prevalence=0.2)
    # ipywidgets 7 sends nothing where there is no kernel.
    monkeypatch.setattr(type(w.comm), "kernel", Mock(), raising=False)
    sent = []
    for mark in w.figures["pr"].marks:
        mark.send_state = lambda keys: sent.append(set(keys))
    # Precision changes, and recall stays as it was.
    w.prevalence, w.curve = 0.01, rw.Curve(y, scores)
    assert {"x", "y"} in sent
    assert {"y"} not in sent
