"""Saved tables are pooled, and a live notebook does not notice."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

import roc_widget as rw
from tests import reader
from tests.browser import screen
from tests.browser.harness import drawn
from tests.browser.screen import CANCER, TUMOURS, assert_true_of
from tests.oracle import normal


def assert_every_score_can_be_reached(root):
    screen.type_in(root, 0.5)
    for flagged in (183, 184):
        root.get_by_role("slider").press("ArrowLeft")
        assert screen.metric(root, "flagged") == flagged


def test_the_fine_table_comes_while_the_cell_runs_on_and_after_a_reload(lab):
    gate = lab.server.folder / "running"
    gate.touch()
    lab.start(
        "import os, time\nw = tumours(); display(w)\n"
        "while os.path.exists('running'): time.sleep(0.02)"
    )
    try:
        root = drawn(lab.page)
        assert_every_score_can_be_reached(root)
    finally:
        gate.unlink()
    lab.wait_until_idle()
    lab.command("docmanager:save")
    lab.page.reload()
    lab.wait_until_idle()
    screen.eventually(lambda: assert_every_score_can_be_reached(drawn(lab.page)))


def test_what_jupyterlab_saves_after_a_drag(open_lab, server):
    lab = open_lab()
    root = lab.show(
        "w = tumours(costs=rw.Costs(fn=cancer.radius + cancer.score), "
        "panels=['distributions', 'roc', 'cost']); w"
    )
    screen.slide(root, 0.5, 0.313)
    lab.kernel.until("w.threshold == 0.313")

    def check():
        lab.command("docmanager:save")
        saved = json.loads((server.folder / lab.name).read_text("utf-8"))["metadata"]["widgets"]
        states = reader.widget_states(saved["application/vnd.jupyter.widget-state+json"])
        assert (
            reader.recovered(states, [*CANCER["score"], *CANCER["radius"] + CANCER["score"]]) == []
        )
        (curve,) = next(state for state in states if "_data" in state)["_data"]["curves"]
        assert 0.313 in reader.unpack(curve["table"]["thresholds"])
        assert reader.steps(curve).min() >= 5
        marks = [state["x"] for state in states if "x" in state]
        assert max(len(one) for one in reader.arrays(marks)) < 300

    screen.eventually(check)
    lab.close()
    assert_true_of(drawn(open_lab(name=lab.name).page), *TUMOURS, at=0.313)


def test_a_pooled_page_is_exact_at_its_stops_and_marks_what_is_not(open_page, tumours):
    widget = tumours(threshold=0.351, costs=rw.Costs(fp=1, fn="radius"))
    root, cost = open_page(widget), widget.point.cost
    tile = root.locator("[data-metric=cost] .rw-value")
    assert (screen.metric(root, "cost"), "≈" in tile.text_content()) == (pytest.approx(cost), False)
    marked = 0
    for share in screen.drag(root.get_by_role("slider"), *np.linspace(0.05, 0.9, 15)):
        assert_true_of(root, *TUMOURS)
        assert screen.threshold(root) == pytest.approx(share, abs=0.025)
        widget.threshold = screen.threshold(root)
        is_exact = screen.metric(root, "cost") == pytest.approx(widget.point.cost)
        assert is_exact != ("≈" in tile.text_content())
        marked += not is_exact
    assert marked
    screen.find(root, "f1")
    expect(root).to_contain_text("only the kept thresholds were searched")


def test_a_page_says_when_it_cannot_match_exactly(open_page):
    y, scores = normal(50_000)
    widget = rw.CompareWidget.by_model(
        y, {"a": scores, "b": scores + normal(50_000, 1)[1]}, match="flagged"
    )
    root = open_page(widget)
    flagged, caveat = root.locator("tbody [data-column=flagged]"), root.get_by_text("as nearly as")
    expect(flagged).to_have_text([f"{widget.point.flagged:,}"] * 2)
    expect(caveat).to_be_hidden()
    screen.slide(root, 0.7)
    expect(caveat).to_be_visible()
