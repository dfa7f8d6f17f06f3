"""The paths that real data takes, each as a multiple of a yardstick timed in the same run."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, softmax
from sklearn.metrics import precision_recall_curve, roc_auc_score

import roc_widget as rw

from .measure import fastest, peak_megabytes, scored

ROWS = 10_000_000


def many_classes(rows: int, classes: int = 10) -> tuple[Any, Any]:
    rng = np.random.default_rng(0)
    labels, logits = rng.integers(classes, size=rows), rng.normal(size=(rows, classes))
    logits[np.arange(rows), labels] += 2
    return labels, softmax(logits, axis=1)


def many_labels(rows: int, labels: int = 100) -> tuple[Any, Any]:
    rng = np.random.default_rng(0)
    truth = rng.random((rows, labels)) < 0.1
    return truth, expit(rng.normal(size=truth.shape) + 1.5 * truth - 1)


def beside_the_plain_auc() -> None:
    labels, scores = scored(ROWS)
    rng = np.random.default_rng(1)
    other, amounts = expit(rng.normal(size=ROWS) + labels), rng.exponential(100, ROWS)
    words = np.array(["fine", "fraud"], dtype=object)[labels.astype(int)]

    def with_text(dtype: Any) -> Callable[[], float]:
        column = pd.Series(words, dtype=dtype)
        return lambda: rw.Curve(column, scores, pos_label="fraud").auc

    works: dict[str, Callable[[], Any]] = {
        **{f"text labels, {dtype}": with_text(dtype) for dtype in ("str", "object", "category")},
        "delong_test": lambda: rw.delong_test(labels, scores, other),
        "best cost with an amount per row": lambda: rw.Curve(labels, scores).best(
            "cost", costs=rw.Costs(fp=20, fn=amounts)
        ),
    }
    for name, work in works.items():
        plain, seconds = fastest(lambda: rw.Curve(labels, scores).auc)[0], fastest(work)[0]
        print(f"{name}: {seconds:.2f} s, {seconds / plain:.1f}x plain", flush=True)

    curve = rw.Curve(labels, scores)
    size = curve.to_frame().memory_usage().sum() / 1e6
    print(f"to_frame: peaks at {peak_megabytes(curve.to_frame) / size:.2f}x its {size:.0f} MB")


def classes() -> None:
    def ours(labels: Any, proba: Any) -> float:
        return fastest(lambda: rw.MulticlassWidget(labels, proba).close(), 3)[0]

    labels, proba = many_classes(1_000_000)
    small = ours(labels, proba)
    theirs = fastest(lambda: roc_auc_score(labels, proba, multi_class="ovr"), 2)[0]
    print(f"MulticlassWidget: {small:.2f} s, {small / theirs:.2f} of scikit-learn's macro AUC")
    print(f"at ten times the rows: {ours(*many_classes(ROWS)) / small:.1f}x that", flush=True)


def labels() -> None:
    truth, scores = many_labels(100_000)

    def ours() -> list[float]:
        widget = rw.CompareWidget.by_label(truth, scores)
        widget.find_each("f1")
        found = [point.f1 for point in widget.points.values()]
        widget.close()
        return found

    def loop() -> list[float]:
        curves = map(precision_recall_curve, truth.T, scores.T)
        return [np.max(2 * p * r / np.maximum(p + r, 1e-300)) for p, r, _ in curves]

    (seconds, found), (theirs, wanted) = fastest(ours, 3), fastest(loop, 3)
    np.testing.assert_allclose(found, wanted)
    print(f"by_label and find_each: {seconds:.2f} s, {seconds / theirs:.1f}x the loop's time")


if __name__ == "__main__":
    beside_the_plain_auc()
    classes()
    labels()
