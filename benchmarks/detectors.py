"""500,000 detections in 5,000 images, against scikit-learn's curve.

python -m benchmarks.detectors
"""

from timeit import repeat
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_curve

import roc_widget as rw


def detections(count: int = 500_000) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    correct = rng.random(count) < 0.08
    scores = 1 / (1 + np.exp(2 - rng.normal(2.5 * correct)))
    scores[correct & (rng.random(count) < 0.1)] = np.nan
    image, kind = rng.integers(5000, size=count), rng.integers(80, size=count)
    return pd.DataFrame({"image": image, "class": kind, "score": scores, "correct": 1 * correct})


def main() -> None:
    rows = detections()
    about: dict[str, Any] = {"data": rows, "missing": "missed", "unit": "image", "n_units": 5000}
    scored = rows.dropna()

    def each_class() -> None:
        w = rw.CompareWidget.by_group("correct", "score", "class", **about)
        w.find_each("f1")
        w.close()

    tasks = {
        "the best F1": lambda: rw.Curve("correct", "score", **about).best("f1"),
        "scikit-learn": lambda: precision_recall_curve(scored["correct"], scored["score"]),
        "a widget for 80 classes, with find_each": each_class,
        "scikit-learn for each class": lambda: [
            precision_recall_curve(own["correct"], own["score"])
            for _, own in scored.groupby("class")
        ],
    }
    for name, task in tasks.items():
        print(f"| {name} | {1000 * min(repeat(task, number=1, repeat=4)):.0f} ms |")


if __name__ == "__main__":
    main()
