"""What notebooks do to a widget. After each, the marks, the matrix and the box must agree."""

import json
import subprocess
import sys
from pathlib import Path
from shutil import copy

import pytest
from playwright.sync_api import expect

from tests import reader
from tests.browser import screen
from tests.browser.harness import PRELUDE, drawn
from tests.browser.screen import TUMOURS, assert_true_of
from tests.oracle import normal


def test_the_quickstart(open_lab, server):
    copy(Path(__file__).parents[2] / "examples/quickstart.ipynb", server.folder)
    lab = open_lab(name="quickstart.ipynb")
    lab.command("notebook:run-all-cells")
    lab.page.locator(".jp-WindowedPanel-outer").evaluate("(panel) => panel.scrollTo(0, 0)")
    root = drawn(lab.page)
    screen.slide(root, 0.5, 0.25)
    assert_true_of(root, *TUMOURS, at=0.25)


def test_a_reload_with_a_live_kernel(lab):
    screen.slide(lab.show("w = tumours(); w"), 0.5, 0.2)
    lab.kernel.until("w.threshold == 0.2")
    lab.command("docmanager:save")
    lab.kernel.run("w.threshold = 0.65")
    lab.page.reload()
    lab.wait_until_idle()
    root = drawn(lab.page)
    assert_true_of(root, *TUMOURS, at=0.65)
    screen.slide(root, 0.4)
    lab.kernel.until("w.threshold == 0.4")


def test_saved_state_with_the_kernel_gone(open_lab):
    first, large = open_lab(), normal(200_000)
    root = first.show("w = rw.ROCWidget(*normal(200_000)); w")
    screen.type_in(root, 0.2345678)
    assert_true_of(root, *large, at=0.2345678)

    def save_once_pooled():
        first.command("docmanager:save")
        saved = json.loads((first.server.folder / first.name).read_text("utf-8"))["metadata"]
        states = reader.widget_states(saved["widgets"]["application/vnd.jupyter.widget-state+json"])
        (curve,) = next(state for state in states if "_data" in state)["_data"]["curves"]
        assert 0.2345678 in reader.unpack(curve["table"]["thresholds"])

    screen.eventually(save_once_pooled)
    first.close()

    second = open_lab(name=first.name)
    root = drawn(second.page)
    assert_true_of(root, *large, at=0.2345678)
    screen.slide(root, 0.6)
    assert_true_of(root, *large, at=0.6)
    screen.type_in(root, 0.3456789)
    expect(root).to_contain_text("Python has not answered")
    assert screen.threshold(root) == pytest.approx(0.3456789, abs=1e-3)
    assert_true_of(root, *large)
    screen.find(root, "f1")
    expect(root).to_contain_text("only the kept thresholds were searched")


def test_a_notebook_run_by_nbconvert(open_lab, server):
    name = server.write(PRELUDE + "w = tumours()\ndisplay(w)\nw.threshold = 0.3")
    for command in (["nbconvert", "--execute", "--inplace"], ["trust"]):
        subprocess.run(
            [sys.executable, "-m", "jupyter", *command, name],
            cwd=server.folder,
            env=server.env,
            check=True,
        )
    lab = open_lab(name=name)
    assert_true_of(drawn(lab.page), *TUMOURS, at=0.3)


@pytest.mark.parametrize("box", ["Tab", "Accordion"])
def test_starting_hidden_and_resizing(lab, box):
    lab.run(
        "w = tumours()\n"
        f"box = ipywidgets.{box}([ipywidgets.Label('first'), w], selected_index=0); box"
    )
    expect(lab.page.locator(".rw-outer")).to_be_attached()
    lab.kernel.run("w.threshold = 0.3; box.selected_index = 1")
    root = drawn(lab.page)
    for width in (1400, 800, 500, 1200):
        lab.page.set_viewport_size({"width": width, "height": 1200})
        assert_true_of(root, *TUMOURS, at=0.3)
        screen.eventually(lambda: screen.assert_fits(root))


def test_running_the_cell_twenty_times_leaves_nothing_behind(lab):
    """What would slow it down is counted, not timed: elements, and listeners on the models."""
    lab.kernel.run("w = tumours()")
    census = """async () => {
        const outputs = jupyterapp.shell.currentWidget.content.widgets[0].outputArea.widgets;
        const manager = await outputs[0].widgets[1]._manager.promise;
        const model = await manager.get_model(window.widgetId);
        return [document.querySelectorAll(".rw-outer, .bqplot, [class*=tooltip_div], style").length,
            model._events["change:threshold"].length];
    }"""
    lab.page.evaluate("(id) => { window.widgetId = id }", lab.kernel.value("w.model_id"))
    counted = []
    for _ in range(20):
        root = lab.show("display(w, tumours())")
        expect(lab.page.locator("[data-surface=bqplot]:not(.rw-unready)")).to_have_count(6)
        counted.append(lab.page.evaluate(census))
    assert counted[-1] == counted[1]
    screen.slide(root, 0.3)
    assert_true_of(root, *TUMOURS, at=0.3)
