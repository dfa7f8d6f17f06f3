import gc
import json
import weakref

import bqplot
import ipywidgets
import numpy as np
import pytest
import traitlets
from hypothesis import given, settings

import roc_widget as rw
from roc_widget.browser.state import fine_data
from tests.oracle import cells, counts, normal, samples

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")
EVERY_PANEL = [
    "distributions",
    "roc",
    "pr",
    "metrics",
    "cost",
    "cap",
    "lift",
    "decision",
    "calibration",
    "roc_log",
    "det",
]


def alive():
    return set(ipywidgets.Widget.get_manager_state()["state"])


def test_opens_at_a_half_only_where_that_splits_probabilities(tumours):
    assert tumours().threshold == 0.5
    assert rw.ROCWidget([0, 0, 1, 1], [0.01, 0.02, 0.04, 0.05]).threshold == 0.03
    assert rw.ROCWidget([0, 0, 1, 1], [-3, 0.6, 1.4, 8]).threshold == 1


def test_threshold_is_a_plain_float_to_observe_and_link(tumours):
    widget, slider, seen = tumours(), ipywidgets.FloatSlider(), []
    widget.observe(lambda change: seen.append(widget.point.tp), "threshold")
    ipywidgets.link((widget, "threshold"), (slider, "value"))
    slider.value = 0.35
    widget.threshold = np.float32(0.25)
    assert (slider.value, type(widget.threshold), seen[0]) == (0.25, float, 164)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("threshold", float("nan"), "finite"),
        ("threshold", float("inf"), "finite"),
        ("threshold", "0.3", "must be a number"),
        ("threshold", None, "must be a number"),
        ("threshold", rw.Curve([0, 1], [1, 2]).at(1), r"Add \.threshold"),
        ("panels", ["rok"], "Did you mean 'roc'"),
        ("panels", ("fpr", "recall"), "put a pair in the list"),
        ("panels", [("fpr", "recal")], "Did you mean 'recall'"),
        ("metrics", ["precison"], "Did you mean 'precision'"),
        ("scale", "logit", "between 0 and 1"),
        ("prevalence", 30, "pass 0.3"),
        ("costs", rw.Costs(fn=[1, 2]), "same length"),
        ("overlays", ["band"], "pointwise_band"),
    ],
)
def test_a_refused_value_changes_and_makes_nothing(name, value, words):
    widget = rw.ROCWidget([0, 1, 0, 1], [1, 2, 3, 4])
    state, others = widget.get_state(), alive()
    with pytest.raises(traitlets.TraitError, match=words):
        setattr(widget, name, value)
    if value is not None:
        with pytest.raises(ValueError, match=words):
            rw.ROCWidget([0, 1, 0, 1], [1, 2, 3, 4], **{name: value})
    assert (widget.get_state(), alive()) == (state, others)


def test_misspelt_and_misplaced_options(tumours):
    with pytest.raises(TypeError, match="Did you mean 'threshold'"):
        tumours(treshold=0.3)
    with pytest.raises(AttributeError, match="Did you mean 'threshold'"):
        tumours().treshold = 0.3
    with pytest.raises(TypeError, match="already has its data"):
        rw.ROCWidget(tumours().curve, direction="lower")


def test_figures_are_bqplot_and_keep_the_users_marks(tumours):
    widget = tumours()
    figure = widget.figures["roc"]
    assert isinstance(figure, bqplot.Figure)
    assert (figure.marks[-1].x[0], figure.marks[-1].y[0]) == (widget.point.fpr, widget.point.recall)
    widget.panels = [("flagged", "ppv")]
    assert list(widget.figures) == [("flagged", "precision")]
    widget.panels = ["roc"]
    assert widget.figures["roc"] is figure


@pytest.mark.parametrize(
    "make",
    [
        lambda: rw.ROCWidget(*normal(100), panels=EVERY_PANEL),
        lambda: rw.CompareWidget.by_fold(*normal(100), np.arange(100) % 2),
        lambda: rw.MulticlassWidget([0, 1, 2], np.eye(3)),
        rw.Playground,
        rw.lessons.area,
    ],
)
def test_close_frees_everything(make):
    before = alive()
    widget = make()
    widget.panels = ["lift"]
    figure = widget.figures["lift"]
    figure.marks = [*figure.marks, bqplot.Lines(scales=figure.marks[0].scales)]
    curve = weakref.ref(widget.curve)
    widget.close()
    widget.close()
    assert alive() == before
    del widget
    gc.collect()
    assert curve() is None


RNG = np.random.default_rng(0)
Y, Z = np.arange(4000) % 10 == 0, RNG.normal(size=4000)


@pytest.mark.parametrize(
    ("scores", "wanted"),
    [
        (1 / (1 + np.exp(-Z - Y)), "linear"),
        (np.exp(1.5 * Z + Y - 9), "log"),
        (1 / (1 + np.exp(-6 * Z - 16 * Y + 8)), "logit"),
        (np.exp(1.6 * Z + Y + 4), "log"),
        (Z + Y, "linear"),
        (RNG.integers(1, 6, 4000), "linear"),
        (np.append(-9999, Z[1:]), "linear"),
        (np.where(Z < -1, -999, Z), "linear"),
    ],
)
def test_the_scale_spreads_the_scores(scores, wanted):
    axis = rw.ROCWidget(Y, scores)._now.tracks[0].axis
    assert axis.transform == wanted
    assert axis.domain[0] > -100
    assert rw.ROCWidget(Y, scores, scale="linear")._now.tracks[0].axis.transform == "linear"


@settings(max_examples=60)
@given(samples())
def test_any_data_gives_finite_ends_and_a_state_that_is_json(sample):
    widget = rw.ROCWidget(sample.curve(), panels=EVERY_PANEL, **sample.settings)
    flagged = [widget.curve.at(end).flagged_share for end in widget._now.tracks[0].axis.ends]
    assert flagged == ([1, 0] if sample.direction == "higher" else [0, 1])
    state = ipywidgets.Widget.get_manager_state(widgets=[widget])
    assert json.dumps(state, allow_nan=False)
    widget.close()


@pytest.mark.parametrize("kind", ["plain", "float32", "lower", "weights and costs"])
def test_a_large_table_is_thinned_to_exact_rows_in_a_small_state(kind):
    y, scores = normal(200_000, prevalence=0.01)
    scores = scores.astype(np.float32) if kind == "float32" else scores
    direction = "lower" if kind == "lower" else "higher"
    weights = RNG.exponential(size=len(y)) if kind == "weights and costs" else None
    costs = None if weights is None else rw.Costs(tp=weights, fp=weights, fn=weights, tn=weights)
    before = alive()
    widget = rw.ROCWidget(y, scores, direction=direction, sample_weight=weights, costs=costs)
    states = ipywidgets.Widget.get_manager_state()["state"]
    assert sum(len(json.dumps(states[model])) for model in states.keys() - before) < 480_000

    table = fine_data(widget._now.prepared)["curves"][0]["table"]
    thresholds, tp = (
        np.frombuffer(c["bytes"], c["type"]) for c in (table["thresholds"], table["columns"]["tp"])
    )
    for row in range(0, len(tp), 97):
        assert tp[row] == pytest.approx(
            counts(y, scores, float(thresholds[row]), direction, weights)[0]
        )
    flagged = [rw.Curve(y, scores, direction=direction).at(t).flagged for t in thresholds[[0, -1]]]
    assert flagged == [0, len(y)]
    assert widget._now.tracks[0].rows[1] <= 3
    widget.threshold = 0.3456789
    assert cells(widget.point) == pytest.approx(counts(y, scores, 0.3456789, direction, weights))


def test_metrics_keep_the_users_words(tumours):
    widget = tumours(metrics=["sensitivity", "ppv"])
    widget.set_state({"metrics": [*widget.get_state()["metrics"], "npv"]})
    assert widget.metrics == ("sensitivity", "ppv", "npv")
    assert "Sensitivity  0.608" in repr(widget)
    assert widget.plot("roc").axes[0].get_ylabel() == "Sensitivity"


def test_removed_costs_by_row_leave_the_figures_too(tumours):
    widget, plain = tumours(costs=rw.Costs(fn="radius"), panels=["cost"]), tumours(panels=["cost"])
    widget.costs = None
    assert widget.figures["cost"].marks[0].y.tolist() == plain.figures["cost"].marks[0].y.tolist()


def test_scores_at_the_edge_of_what_floats_hold():
    widget = rw.ROCWidget(Y, Z * 1e306)
    assert cells(widget.point) == counts(Y, Z * 1e306, widget.threshold)
    with pytest.raises(ValueError, match="the largest float"):
        rw.ROCWidget([0, 1], np.nan_to_num([0.5, np.inf]))
