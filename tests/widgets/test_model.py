"""One model behind every widget: live data, observers, and claims that stay true."""

import itertools
import pickle
import time

import ipywidgets
import numpy as np
import pandas as pd
import pytest
import traitlets

import roc_widget as rw
from roc_widget.browser.protocol import ClassroomExtras, NotebookExtras, State
from roc_widget.model.showing import view_of
from tests.oracle import cells, counts, normal
from tests.widgets.test_roc import alive

Y, SCORES = normal(400, prevalence=0.3)
OTHER = normal(3000, seed=1)


def record(widget, *names):
    seen = []
    widget.observe(lambda change: seen.append((change.name, change.new)), list(names))
    return seen


def test_new_data_keeps_the_settings_the_threshold_and_the_models():
    widget = rw.ROCWidget(
        Y, SCORES, threshold=0.3, pinned=0.6, costs=rw.Costs(fp=2), panels=["roc_log"]
    )
    seen, models, figure = record(widget, "point"), alive(), widget.figures["roc_log"]
    widget.curve = rw.Curve(*OTHER)
    assert cells(widget.point) == counts(*OTHER, 0.3)
    assert (seen, widget.pinned, widget.point.cost) == (
        [("point", widget.point)],
        0.6,
        2 * widget.point.fp,
    )
    assert (alive(), figure.marks[-1].y[0]) == (models, widget.point.recall)


@pytest.mark.parametrize(
    ("options", "words"),
    [({"costs": rw.Costs(fn=SCORES)}, "each of the old rows"), ({"scale": "log"}, "above 0")],
)
def test_a_setting_that_no_longer_fits_refuses_the_data(options, words):
    widget = rw.ROCWidget(Y, SCORES, **options)
    before = widget.curve
    with pytest.raises(ValueError, match=f"does not fit the new data.*{words}"):
        widget.curve = rw.Curve(OTHER[0], OTHER[1] - 1)
    assert widget.curve is before


def test_new_curves_keep_their_thresholds_by_name():
    a, b = rw.Curve(Y, SCORES), rw.Curve(*OTHER)
    widget = rw.CompareWidget({"a": a, "b": b}, selected="b")
    widget.thresholds = {"a": 0.2, "b": 0.7}
    models = alive()
    widget.curves = {"c": a, "b": a, "a": b}
    assert (widget.thresholds, widget.selected) == ({"c": 0.7, "b": 0.7, "a": 0.2}, "b")
    assert (cells(widget.points["a"]), alive()) == (counts(*OTHER, 0.2), models)
    paired = rw.CompareWidget.by_model(Y, {"a": SCORES, "b": SCORES.round(1)})
    paired.curve = rw.Curve(Y, SCORES.round(2))
    test = rw.delong_test(Y, SCORES.round(1), SCORES.round(2))
    assert paired.to_frame()["p_value"]["b"] == pytest.approx(test.p_value)
    with pytest.raises(ValueError, match="same rows"):
        paired.curve = b


def test_observers_see_each_change_once_and_in_a_whole_model():
    widget = rw.CompareWidget.by_group(Y, SCORES, np.arange(400) % 2)
    seen = record(widget, "point", "thresholds")
    with widget.hold_trait_notifications():
        widget.threshold = 0.2
        widget.threshold = 0.3
    widget.title = "No numbers change"
    assert seen == [("point", widget.point), ("thresholds", {0: 0.3, 1: 0.3})]
    widget.costs = rw.Costs(fn=5)
    assert seen[-1][1].cost == 5 * widget.point.fn
    widget.observe(lambda change: setattr(widget, "threshold", min(change.new, 0.6)), "threshold")
    widget.threshold = 0.9
    assert seen[-1] == ("thresholds", {0: 0.6, 1: 0.6})


def test_a_refusal_takes_back_the_whole_batch(tumours):
    widget = tumours()

    def change_both():
        with widget.hold_trait_notifications():
            widget.threshold, widget.prevalence = 0.2, 30

    with pytest.raises(ValueError, match="prevalence"):
        change_both()
    assert widget.threshold == widget.get_state()["threshold"] == 0.5


def test_an_assignment_works_or_raises():
    widget = rw.CompareWidget.by_group(Y, SCORES, np.arange(400) % 2)
    for name in ("data", "y_score", "pos_label"):
        with pytest.raises(AttributeError, match="assign a new curve"):
            setattr(widget, name, SCORES)
    with pytest.raises(TypeError, match="Assign to the widget"):
        widget.thresholds[1] = 0.2
    with pytest.raises(ValueError, match="Assign to threshold"):
        widget.point = widget.point
    for fixed in (rw.Playground(), rw.lessons.area(), rw.MulticlassWidget([0, 1, 2], np.eye(3))):
        with pytest.raises(ValueError, match="cannot be replaced"):
            fixed.curve = widget.curve
    widget.thresholds |= {1: 0.2}
    assert widget.thresholds == {0: 0.5, 1: 0.2}


def test_thresholds_of_their_own_outlast_another_match():
    widget = rw.CompareWidget.by_group(Y, SCORES, np.arange(400) % 3)
    widget.thresholds = own = {0: 0.2, 1: 0.4, 2: 0.6}
    widget.match, widget.selected, widget.threshold = "threshold", 2, 0.9
    widget.match = "separate"
    assert widget.thresholds == own


def test_a_claim_lasts_only_while_its_basis_does():
    digits = rw.datasets.digits()
    classes = rw.MulticlassWidget(digits["digit"], digits.filter(like="p_"), selected=3)
    for widget, name, value, since in (
        (rw.Playground(), "seed", 1, ", on earlier data"),
        (classes, "selected", 8, None),
        (rw.ROCWidget(Y, SCORES), "curve", rw.Curve(*OTHER), ", on earlier data"),
        (rw.ROCWidget(Y, SCORES), "prevalence", 0.1, ", at another prevalence"),
    ):
        widget.find()
        widget.bootstrap_best(n=20)
        assert ("(Youden's J)." in repr(widget), widget.shaded is None) == (True, False)
        setattr(widget, name, value)
        assert ("(Youden's J)." in repr(widget), widget.shaded) == (False, None)
        assert (since or "set without a search") in repr(widget)


def test_among_all_classes_accuracy_has_one_meaning():
    digits = rw.datasets.digits()
    widget = rw.MulticlassWidget(digits["digit"], digits.filter(like="p_"), threshold=0.8)
    assert (
        widget.point.accuracy == widget.accuracy == widget.point.to_frame()["estimate"]["accuracy"]
    )
    assert widget.point.interval("accuracy") == widget.point.interval("precision")
    assert widget.find("recall", at_least={"accuracy": 0.99}).accuracy >= 0.99
    widget.metrics = ["mcc"]
    assert "MCC of answering" in {text.get_text() for ax in widget.plot().axes for text in ax.texts}


def test_a_level_can_be_named_as_the_threshold():
    grades = pd.cut(SCORES, 3, labels=["low", "mid", "high"])
    assert rw.ROCWidget(Y, grades, threshold="high").point.flagged == (grades == "high").sum()


def test_a_change_that_came_as_a_message_is_not_applied_again(tumours):
    widget = tumours()
    changes = {
        "threshold": 0.8,
        "title": "Mine",
        "_edits": {"_thresholds.-1": [("tab", 0), 0.8, None], "title": [("tab", 0), "Mine", None]},
    }
    widget._take_message(widget, {"changes": changes}, [])
    assert (widget.threshold, widget.title) == (0.8, "Mine")
    widget.threshold = 0.1
    widget.set_state(changes)
    assert widget.threshold == 0.1


@pytest.mark.parametrize("order", list(itertools.permutations(range(4))))
def test_the_last_edit_wins_in_any_order_of_arrival(tumours, order):
    widget = tumours()
    for number in order:
        edits = {"_thresholds.-1": [("tab", number), number / 10, None]}
        changes = {"threshold": number / 10, "_edits": edits}
        if number % 2:
            widget.set_state(changes)
        else:
            widget._take_message(widget, {"changes": changes}, [])
    assert widget.threshold == 0.3
    widget.set_state({"_edits": {"_thresholds.-1": [("another tab", 0), 0.9, None]}})
    assert widget.threshold == 0.9


def test_a_flood_of_changes_is_merged_and_ends_on_the_last(tumours, monkeypatch):
    widget, sent = tumours(), []
    monkeypatch.setattr(
        widget, "_send", lambda message, buffers=None: sent.append(message.get("state", {}))
    )
    for threshold in np.linspace(0, 0.25, 5000):
        widget.threshold = threshold
    for _ in range(300):
        if any(state.get("threshold") == 0.25 for state in sent):
            break
        time.sleep(0.02)
    assert [state["threshold"] for state in sent if "threshold" in state][-1] == 0.25
    assert len(sent) < 2500


def test_parts_are_made_once_and_close_with_their_widget(tumours):
    before = alive()
    widget = tumours(panels=[])
    assert widget.part("lift") is widget.part("lift")
    assert isinstance(widget.part(("flagged", "ppv")), ipywidgets.DOMWidget)
    assert (widget.panels, list(widget.figures)) == ((), ["lift", ("flagged", "precision")])
    with pytest.raises(ValueError, match="Did you mean 'slider'"):
        widget.part("slidr")
    widget.close()
    assert alive() == before


def test_every_key_of_the_protocol_is_a_synced_trait():
    keys = {*State.__annotations__, *NotebookExtras.__annotations__}
    assert keys <= set(rw.CompareWidget.by_group(Y, SCORES, SCORES > 0.3).keys)
    keys -= {"match", "trend"}
    assert keys <= set(rw.ROCWidget(Y, SCORES).keys)
    assert keys | set(ClassroomExtras.__annotations__) <= set(rw.Playground().keys)


def test_costs_by_row_do_not_pass_to_other_rows():
    y, scores = [0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]
    widget = rw.ROCWidget(y, scores, costs=rw.Costs(fn=[0, 0, 5, 7]))
    widget.curve = rw.Curve(y, [0.1, 0.2, 0.8, 0.3])
    assert widget.point.cost == 7
    with pytest.raises(ValueError, match="each of the old rows"):
        widget.curve = rw.Curve(y[::-1], scores[::-1])
    with pytest.raises(AttributeError, match="assign a new curve"):
        widget.multiclass = None


def test_a_box_outlives_the_widget_whose_parts_it_holds(tumours):
    widget = tumours()
    box = ipywidgets.VBox([widget.part("slider"), widget])
    widget.close()
    assert box.model_id in ipywidgets.Widget.get_manager_state()["state"]
    with pytest.raises(ValueError, match="is closed"):
        widget.part("roc")


def test_a_binary_metric_says_what_it_judges_in_the_view_of_all_classes():
    digits = rw.datasets.digits()
    widget = rw.MulticlassWidget(digits["digit"], digits.filter(like="p_"), metrics=["mcc"])
    assert view_of(widget._now).label("mcc") == "MCC of answering"
    widget.selected = 3
    assert view_of(widget._now).label("mcc") == "MCC"


def test_the_browser_is_told_whether_anything_observes_a_drag(tumours):
    class Observing(rw.ROCWidget):
        @traitlets.observe("threshold")
        def moved(self, change): ...

    widget = tumours()
    assert (widget._watched, Observing([0, 1], [0.2, 0.7])._watched) == (False, True)
    widget.observe(print, "point")
    assert widget._watched
    widget.unobserve(print, "point")
    assert not widget._watched


def test_a_curve_that_was_shown_can_be_pickled(tumours):
    curve = tumours().curve
    assert pickle.loads(pickle.dumps(curve)).calibration().equals(curve.calibration())


def test_the_stops_on_tiny_scores_are_short_decimals():
    rng = np.random.default_rng(0)
    scores = 10 ** (-40 * rng.random(60_000))
    kept = rw.ROCWidget(rng.random(60_000) < 0.3, scores)._now.track.kept
    assert max(len(repr(stop).partition("e")[0].lstrip("0.")) for stop in kept.tolist()) < 10
