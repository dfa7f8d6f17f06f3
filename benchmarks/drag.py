"""Pointer event to moved point, and cell to first paint, in real JupyterLab."""

import inspect
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import roc_widget as rw
from benchmarks.detectors import detections
from roc_widget.panels.catalog import catalog
from tests.browser.harness import Lab, Server, chromium

from .measure import scored

EVERY_PANEL = list(catalog("single"))
WIDGETS = {
    "1,000 rows": "rw.ROCWidget(*normal(1000))",
    "1 million rows": "rw.ROCWidget(*normal(10**6))",
    "10 million rows": "rw.ROCWidget(*normal(10**7))",
    "1 million rows, observed": (
        "rw.ROCWidget(*normal(10**6)); w.observe(lambda change: None, 'threshold')"
    ),
    "10 million rows, all panels": f"rw.ROCWidget(*normal(10**7), panels={EVERY_PANEL})",
    "1 million rows, 1,000 labels": (
        "rw.ROCWidget(np.where(np.arange(10**6) % 1000, np.nan, (d := normal(10**6))[0]), d[1], "
        "missing='estimate')"
    ),
    "10 curves of 1 million": (
        "rw.CompareWidget({k: rw.Curve(*normal(10**6, k)) for k in range(10)})"
    ),
    "10 models of 1 million": (
        "rw.CompareWidget.by_model((d := normal(10**6))[0], "
        "{k: d[1] + normal(10**6, k + 1)[1] * k / 5 for k in range(10)})"
    ),
    "100 labels of 100,000": (
        "rw.CompareWidget.by_label(*np.stack([normal(10**5, k) for k in range(100)], -1))"
    ),
    "500,000 detections": (
        "rw.ROCWidget('correct', 'score', data=detections(), missing='missed', unit='image', "
        "n_units=5000, panels=['distributions', 'pr', 'froc'])"
    ),
    "the same in 80 classes": (
        "rw.CompareWidget.by_group('correct', 'score', 'class', data=detections(), "
        "missing='missed', unit='image', n_units=5000)"
    ),
    "365 days of 1,000": (
        "rw.CompareWidget.by_period(*normal(365_000), "
        "np.datetime64('2023-01-01') + np.arange(365_000) // 1000, every='D')"
    ),
}
BASELINE = """
import bqplot
from sklearn.metrics import confusion_matrix
y, scores = normal(10**6)
scales = {name: bqplot.LinearScale(min=0, max=1) for name in "xy"}
dot = bqplot.Scatter(x=[0], y=[0], scales=scales)
slider = ipywidgets.FloatSlider(0.5, min=0, max=1, step=0.001, layout={"width": "1000px"})
def move(change):
    tn, fp, fn, tp = confusion_matrix(y, scores >= change.new).ravel()
    with dot.hold_sync():
        dot.x, dot.y = [fp / (fp + tn)], [tp / (tp + fn)]
slider.observe(move, "value")
display(slider, bqplot.Figure(marks=[dot]))
"""
# The clock starts when the page gets the event, and stops when the dot's position changes.
WATCH = """(dot) => {
    window.delays = [];
    let start;
    addEventListener("pointermove", () => { start = performance.now() }, true);
    new MutationObserver(() => {
        if (start) delays.push(performance.now() - start);
        start = undefined;
    }).observe(dot, { subtree: true, attributeFilter: ["transform"] });
}"""
# Resolves once the frame that holds the matrix has been painted.
PAINTED = """new Promise((resolve) => {
    const look = () => document.querySelector("[data-cell=tp]")
        ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
    requestAnimationFrame(look);
})"""


def drag(page: Any, handle: str, dot: str, moves: int, pause: float) -> tuple[float, float]:
    """The median and 95th percentile over a drag back and forth, in milliseconds."""
    page.locator(dot).first.evaluate(WATCH)
    box = page.locator(handle).first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    for step in range(moves):
        page.mouse.move(x - 10 * (1 + abs((step + 25) % 50 - 25)), y)
        time.sleep(pause)
    page.mouse.up()
    delays = page.evaluate("delays")
    assert len(delays) > 0.8 * moves, "the point did not follow the pointer"
    median, high = np.percentile(delays, [50, 95])
    return median, high


def first_paint(lab: Any) -> str:
    lab.kernel.run("data = normal(10**6)")
    times = []
    for _ in range(20):
        lab.run("pass")
        lab.page.evaluate(
            f"() => {{ window.painted = {PAINTED}; window.began = performance.now() }}"
        )
        lab.show("rw.ROCWidget(*data)")
        times.append(lab.page.evaluate("async () => await painted - began"))
    return (
        f"{np.median(times[:5]):.0f} ms in runs 1-5, {np.median(times[15:]):.0f} ms in runs 16-20"
    )


NEXT_CASE = """async () => {
    const shown = () => document.querySelector("[data-case]").dataset.case;
    const [before, start] = [shown(), performance.now()];
    document.querySelector("[data-answer=negative]").click();
    while (shown() === before) await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - start;
}"""


def labelling(lab: Any) -> str:
    lab.show(
        "rows = {'s': normal(10**6)[1], 'n': np.arange(10**6)}\n"
        "w = rw.LabelWidget('s', data=rows, show=['n'], file='answers.jsonl', "
        "at_least={'precision': 0.9}); w"
    )
    times = []
    for _ in range(60):
        time.sleep(0.5)
        times.append(lab.page.evaluate(NEXT_CASE))
    lab.kernel.run("w.close()")
    return "median {:.1f} ms, 95% {:.1f} ms".format(*np.percentile(times, [50, 95]))


def saved_page(browser: Any, folder: str, rows: int) -> str:
    path = rw.ROCWidget(*scored(rows)).save_html(Path(folder, "page.html"))
    times = []
    for _ in range(5):
        with browser.new_context(offline=True) as context:
            context.add_init_script(f"window.painted = {PAINTED}")
            page = context.new_page()
            page.goto(path.as_uri())
            times.append(page.evaluate("painted"))
    size = path.stat().st_size / 1000
    return f"saved page, {rows:,} rows: {size:.0f} KB, painted in {np.median(times):.0f} ms"


STATE = """sum(
    len(json.dumps(state)) + sum(memoryview(buffer).nbytes for buffer in buffers)
    for widget in set(ipywidgets.widgets.widget._instances.values()) - before
    for state, _, buffers in [ipywidgets.widgets.widget._remove_buffers(widget.get_state())]
)"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        print(f"Chromium {browser.version}")
        for rows in (1000, 10**7):
            print(saved_page(browser, folder, rows))
        server = Server(folder)
        with server.running():
            lab = Lab(browser, server, viewport={"width": 1400, "height": 1900})
            print(f"cell to first paint, 1 million rows: {first_paint(lab)}")
            print(f"an answer to the next case, 1 million rows: {labelling(lab)}")
            medians = {}
            lab.kernel.run(f"import pandas as pd\n{inspect.getsource(detections)}")
            for name, code in WIDGETS.items():
                lab.kernel.run(
                    "import json; before = set(ipywidgets.widgets.widget._instances.values())"
                )
                lab.show(f"w = {code}; w")
                time.sleep(1)
                medians[name], high = drag(
                    lab.page, ".rw-handle", "[data-panel] [data-mark=point]", 300, 0.02
                )
                size = lab.kernel.value(STATE) / 1000
                print(
                    f"{name}: median {medians[name]:.1f} ms, 95% {high:.1f} ms, "
                    f"state {size:.0f} KB",
                    flush=True,
                )
                lab.kernel.run("w.close()")
            lab.run(BASELINE)
            lab.page.wait_for_selector(".bqplot .dot", state="attached")
            median, high = drag(lab.page, ".noUi-handle", ".bqplot .svg-figure", 60, 0.4)
            ratio = median / medians["1 million rows"]
            print(
                f"FloatSlider and confusion_matrix, 1 million rows: median {median:.0f} ms, "
                f"95% {high:.0f} ms, {ratio:.0f}x slower"
            )
            lab.close()


if __name__ == "__main__":
    main()
