"""The widgets behave as other widgets do: on any thread, in a batch, linked and subclassed."""

import threading

import numpy as np
import pytest
import traitlets

import roc_widget as rw
from roc_widget.model import searches
from roc_widget.widgets import explorer
from tests.oracle import normal

Y, SCORES = normal(400, prevalence=0.3)


def on_another_thread(action):
    thread = threading.Thread(target=action)
    thread.start()
    thread.join()


def interrupt(monkeypatch, module, name, action):
    """Have another thread act in the middle of the first call to a function."""
    slow, pending = getattr(module, name), [action]

    def interrupted(*arguments):
        if pending:
            on_another_thread(pending.pop())
        return slow(*arguments)

    monkeypatch.setattr(module, name, interrupted)


def drag(widget, threshold, tab="a"):
    edits = {"_thresholds.-1": [(tab, 0), threshold, None]}
    widget.set_state({"threshold": threshold, "_thresholds": [None, threshold], "_edits": edits})


def test_a_drag_during_a_bootstrap_stays(monkeypatch):
    widget = rw.ROCWidget(Y, SCORES)
    interrupt(monkeypatch, explorer, "bootstrap", lambda: drag(widget, 0.81))
    assert (widget.bootstrap_best(n=20).interval, widget.threshold) == (widget.shaded, 0.81)


@pytest.mark.parametrize(("name", "value"), [("pinned", 0.7), ("prevalence", 0.02)])
def test_a_search_keeps_a_change_made_meanwhile_and_allows_for_it(monkeypatch, name, value):
    widget = rw.ROCWidget(Y, SCORES)
    interrupt(monkeypatch, searches, "find", lambda: setattr(widget, name, value))
    assert widget.find("f1") == widget.curve.best("f1", prevalence=widget.prevalence)
    assert getattr(widget, name) == value


def test_a_batch_neither_undoes_nor_takes_back_another_threads_change():
    widget = rw.ROCWidget(Y, SCORES)

    def batch(prevalence, threshold):
        with widget.hold_trait_notifications():
            widget.title = f"At {prevalence}"
            on_another_thread(lambda: drag(widget, threshold, str(threshold)))
            widget.prevalence = prevalence

    batch(0.1, 0.3)
    assert (widget.title, widget.prevalence, widget.threshold) == ("At 0.1", 0.1, 0.3)
    with pytest.raises(ValueError, match="prevalence"):
        batch(30, 0.4)
    assert (widget.title, widget.prevalence, widget.threshold) == ("At 0.1", 0.1, 0.4)


def test_moves_need_no_threads(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    widget = rw.ROCWidget(Y, SCORES, panels=[])
    widget.threshold = 0.3123
    drag(widget, 0.4123)
    assert widget.get_state()["_exact"]["thresholds"] == [0.4123]


def test_a_batch_takes_changes_in_any_order_and_checks_the_result():
    widget = rw.CompareWidget.by_group(Y, SCORES, np.arange(400) % 2, match="separate")

    def batch(**changes):
        with widget.hold_trait_notifications():
            for name, value in changes.items():
                setattr(widget, name, value)

    batch(review_from=0.8, selected=None, match="threshold", threshold=0.9)
    assert (widget.review_from, widget.threshold, widget.selected) == (0.8, 0.9, None)
    with pytest.raises(ValueError, match="must be at most the threshold"):
        batch(title="Lost", review_from=0.95)
    assert (widget.review_from, widget.title) == (0.8, "")


@pytest.mark.parametrize("ends", [(0.01, 0.02), (0.97, 0.98), (None, 0.5)])
def test_linked_widgets_follow_a_search_for_a_zone(ends):
    one, two = (rw.ROCWidget(Y, SCORES, review_from=ends[0], threshold=ends[1]) for _ in range(2))
    for name in ("review_from", "threshold"):
        traitlets.link((one, name), (two, name))
    found = one.find("reviewed", at_least={"recall": 0.9, "specificity": 0.9})
    assert (two.review_from, two.threshold) == (found.review_from, found.threshold)
    two.threshold = 0.001
    assert (one.review_from, one.threshold) == (0.001, 0.001)


class Careful(rw.ROCWidget):
    @traitlets.default("threshold")
    def _start_low(self):
        return self.curve.prevalence

    @traitlets.validate("threshold")
    def _cap(self, proposal):
        if proposal["value"] < 0.01:
            raise traitlets.TraitError("Too low")
        return min(proposal["value"], 0.6)


def test_a_subclass_has_its_say_however_a_value_arrives():
    widget = Careful(Y, SCORES)
    assert (widget.threshold, Careful(Y, SCORES, threshold=0.9).threshold) == (Y.mean(), 0.6)
    for move in (
        lambda: setattr(widget, "threshold", 0.9),
        lambda: drag(widget, 0.9),
        lambda: widget.find("specificity"),
    ):
        widget.threshold = 0.2
        move()
        assert widget.threshold == widget.get_state()["threshold"] == 0.6
    with pytest.raises(traitlets.TraitError, match="Too low"):
        widget.threshold = 0
    drag(widget, 0, "b")
    assert widget.threshold == 0.6
