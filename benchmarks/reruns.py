"""What running a cell again and again leaves in the browser's heap."""

import tempfile
from typing import Any

from tests.browser.harness import Lab, Server, chromium

CELLS = {
    "the widget": "for w in made: w.close()\nmade = [tumours()]\ndisplay(*made)",
    "three bare bqplot figures": """
for w in made: w.close()
made = []
for _ in range(3):
    scales = {name: bqplot.LinearScale() for name in "xy"}
    line = bqplot.Lines(x=[0, 1], y=[0, 1], scales=scales)
    axes = [bqplot.Axis(scale=scale) for scale in scales.values()]
    figure = bqplot.Figure(marks=[line], axes=axes)
    made += [figure, line, *axes, *scales.values(), figure.layout, figure.scale_x, figure.scale_y]
    display(figure)
""",
}


def heap_megabytes(page: Any) -> float:
    session = page.context.new_cdp_session(page)
    for _ in range(2):
        session.send("HeapProfiler.collectGarbage")
    return session.send("Runtime.getHeapUsage")["usedSize"] / 1e6


def growth(lab: Any, cell: str, runs: int) -> float:
    lab.kernel.run("import bqplot; made = []")
    before = 0.0
    for run in range(-5, runs):
        if run == 0:
            before = heap_megabytes(lab.page)
        lab.run(cell)
        lab.page.wait_for_function(
            "document.querySelectorAll('.bqplot:not(.rw-unready *)').length == 3"
        )
    return (heap_megabytes(lab.page) - before) / runs


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        server = Server(folder)
        with server.running():
            for name, cell in CELLS.items():
                lab = Lab(browser, server)
                print(f"{name}: {growth(lab, cell, 200):.2f} MB a run", flush=True)
                lab.close()
