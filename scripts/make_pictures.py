"""Record the manual's pictures from real JupyterLab. Run it with `make pictures`."""

import io
import re
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tests.browser.harness import Lab, Server, chromium
from tests.browser.screen import drag

DOCS = Path(__file__).parents[1] / "docs"
TARGET = DOCS / "pictures"
STILLS = {
    # Hanley and McNeil's (1982) ratings of CT images.
    "data": (
        "import pandas as pd\n"
        "grades = ['normal', 'probably normal', 'unsure', 'probably abnormal', 'abnormal']\n"
        "rw.ROCWidget(['healthy'] * 5 + ['ill'] * 5, pd.Categorical(grades * 2, grades, True), "
        "counts=[33, 6, 6, 11, 2, 3, 2, 2, 11, 33], pos_label='ill')"
    ),
    "choosing": (
        "w = tumours(costs=rw.Costs(fp=1, fn=5), panels=['distributions', 'roc', 'cost'], "
        "metrics=['precision', 'recall', 'specificity']); w.find('cost'); w"
    ),
    "policy": (
        "w = tumours(metrics=['recall', 'npv', 'specificity', 'precision'])\n"
        "w.find('reviewed', at_least={'recall': 0.9, 'specificity': 0.9}, confidence=0.95); w"
    ),
    "compare": (
        "rw.CompareWidget.by_model('diagnosis', ['bayes', 'forest', 'radius'], data=cancer, "
        "pos_label='malignant', metrics=['precision', 'recall', 'fpr', 'flagged'])"
    ),
    "labelling": (
        "rows = rw.datasets.queries()\n"
        "rows['label'] = None\n"
        "for _ in range(14):\n"
        "    curve = rw.Curve('label', 'score', data=rows, pos_label='food', missing='estimate')\n"
        "    picked = curve.to_label(10, at_least={'precision': 0.9})\n"
        "    rows.loc[picked, 'label'] = rows['topic'][picked]\n"
        "rw.LabelWidget('score', data=rows, show=['text'], file=None, labels='label', "
        "pos_label='food', neg_label='other', at_least={'precision': 0.9})"
    ),
    "detector": (
        "w = rw.ROCWidget('correct', 'score', data=rw.datasets.nodules(), missing='missed', "
        "unit='scan', n_units=888, panels=['distributions', 'pr', 'froc'])\n"
        "w.find('recall', at_most={'fp_per_unit': 1}, confidence=0.95); w"
    ),
    "large": "rw.ROCWidget(*normal(10**7))",
    "lesson": "rw.lessons.outcomes(threshold=0.4)",
}
#: The Python name of what each selector finds.
NAMES = {
    ".rw-about": "title, curve",
    "[name=threshold]": "threshold",
    ".rw-pin": "pinned",
    ".rw-menu": "find()",
    ".rw-distributions": "scale",
    "[data-panel=pr] .rw-frame": "panels",
    ".rw-cells": "point, rows()",
    ".rw-tiles": "metrics",
}
LABEL = """(root, names) => {
    const box = root.getBoundingClientRect();
    Object.assign(root.style, { position: "relative", paddingTop: "20px" });
    for (const [selector, name] of Object.entries(names)) {
        const { right, top } = root.querySelector(selector).getBoundingClientRect();
        const label = root.appendChild(document.createElement("code"));
        label.textContent = name;
        label.style = `position: absolute; right: ${box.right - right}px;
            top: ${top - box.top - 19}px; padding: 0 5px; border-radius: 4px;
            background: #ffe066; color: #000; font-size: 13px`;
    }
}"""


def save(picture: bytes, name: str) -> None:
    Image.open(io.BytesIO(picture)).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(
        TARGET / f"{name}.png", optimize=True
    )


def stills(lab: Any) -> None:
    for name, code in STILLS.items():
        save(lab.show(code).screenshot(), name)
    weeks = lab.show(
        "rw.CompareWidget.by_period('late', 'score', 'departure', data=rw.datasets.flights(), "
        "threshold=0.25, trend='recall')"
    )
    save(weeks.locator(".rw-timeline").screenshot(), "periods")

    root = lab.show("tumours(title='Breast tumours', threshold=0.35)")
    root.locator("[data-metric=precision]").hover()
    save(root.screenshot(), "formula")
    lab.page.mouse.move(0, 0)
    root.evaluate(LABEL, NAMES)
    save(root.screenshot(), "names")

    figure = TARGET / "figure.png"
    lab.kernel.run(f"tumours(threshold=0.35).plot().savefig({str(figure)!r}, dpi=150)")
    save(figure.read_bytes(), "figure")

    lab.show(re.findall(r"```python\n(.*?)```", (DOCS / "layout.md").read_text("utf-8"), re.S)[0])
    time.sleep(2)
    save(lab.page.locator(".widget-vbox").screenshot(), "layout")


def film(lab: Any) -> None:
    root, frames = lab.show("tumours(title='Breast tumours', threshold=0.35)"), []
    path = 0.42 - 0.3 * np.sin(np.linspace(0.2355, 6.35, 44))
    for _ in drag(root.get_by_role("slider"), *path):
        time.sleep(0.05)
        frames.append(Image.open(io.BytesIO(root.screenshot())).convert("RGB"))
    # One palette for all frames, so that only what moves is stored.
    palette = frames[0].quantize(96, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [1200] + [110] * len(rest)
    first.save(TARGET / "drag.gif", save_all=True, append_images=rest, duration=durations, loop=0)


def main() -> None:
    TARGET.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        server = Server(folder)
        with server.running():
            lab = Lab(browser, server, viewport={"width": 1250, "height": 1300})
            film(lab)
            stills(lab)
            lab.close()


if __name__ == "__main__":
    main()
