"""Saved tables are pooled, and a live notebook does not notice."""

import json
import re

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
    screen.find(root, "cost")
    expect(root).to_contain_text("only a guess")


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


def test_all_that_rests_on_averaged_costs_is_marked(open_page):
    y, scores = normal(2000, prevalence=0.3)
    costs = rw.Costs(fp=2, fn=np.random.default_rng(0).lognormal(5, 1, 2000))
    root = open_page(rw.ROCWidget(y, scores, costs=costs, pinned=0.3))
    tile = root.locator("[data-metric=cost]")
    expect(tile.locator(".rw-value")).not_to_contain_text("≈")
    screen.slide(root, 0.62)
    tile.hover()
    expect(tile).to_have_text(re.compile(r"Cost≈[\d,]+≈\+[\d,]+ vs pin95% CI ≈.*≈[\d.]+ per case"))
    expect(root.locator(".rw-sentence")).to_have_text(
        re.compile(r"Cost \(.*\) = 2 × FP \+ the cost of each FN = 2 × \d+ \+ ≈[\d,]+ = ≈")
    )


def test_a_page_that_is_printed_keeps_the_answer(open_page, tumours):
    root = open_page(tumours())
    screen.find(root, "f1")
    root.page.emulate_media(media="print")
    expect(root.locator(".rw-result")).to_be_visible()


def test_a_search_of_each_group_does_not_wait_for_a_kernel_that_is_silent(lab, busy):
    root = lab.show("w = rw.CompareWidget.by_group(*normal(60_000), np.arange(60_000) % 2); w")
    busy()
    screen.open_drawer(root, "Find")
    root.get_by_role("button", name="For each group").click()
    expect(root.locator(".rw-result")).to_contain_text("Waiting for Python")
    root.get_by_label("Make it hold on new data").uncheck()
    root.get_by_role("button", name="For each group").click()
    expect(root.locator(".rw-result")).to_contain_text("only the kept thresholds were searched")


def test_live_axes_follow_the_users_names(lab):
    root = lab.show("w = tumours(); w")
    lab.kernel.run("w.metrics = ['sensitivity', 'specificity']")
    for label in ("1 − specificity", "Sensitivity"):
        expect(root.locator("[data-panel=roc]")).to_contain_text(label)
