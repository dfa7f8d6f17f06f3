"""Record the README's pictures from real JupyterLab. Run it with `make pictures`."""

import io
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from tests.browser.harness import Lab, Server, chromium
from tests.browser.screen import drag

TARGET = Path(__file__).parents[1] / "docs" / "pictures"
STILLS = {
    "compare": (
        "rw.CompareWidget.by_model('diagnosis', ['bayes', 'forest', 'radius'], data=cancer, "
        "pos_label='malignant', metrics=['precision', 'recall', 'fpr', 'flagged'])"
    ),
    "lesson": "rw.lessons.outcomes(threshold=0.4)",
}


def main() -> None:
    TARGET.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        server = Server(folder)
        with server.running():
            lab = Lab(browser, server, viewport={"width": 1250, "height": 1300})
            for name, code in STILLS.items():
                lab.show(code).screenshot(path=TARGET / f"{name}.png")
            root = lab.show("tumours(title='Breast tumours', threshold=0.35)")
            frames = []
            for _ in drag(
                root.get_by_role("slider"), *(0.42 - 0.3 * np.sin(np.linspace(0.2355, 6.35, 44)))
            ):
                time.sleep(0.05)
                frames.append(Image.open(io.BytesIO(root.screenshot())).convert("RGB"))
            lab.close()
    # One palette for all frames, so that only what moves is stored.
    palette = frames[0].quantize(96, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        TARGET / "drag.gif",
        save_all=True,
        append_images=rest,
        duration=[1200] + [110] * len(rest),
        loop=0,
    )


if __name__ == "__main__":
    main()
