"""This package beside scikit-learn, rapidstats, scors and a bare sort, with input checks on."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import rapidstats
import scors
from sklearn.metrics import roc_auc_score, roc_curve

import roc_widget as rw

from .measure import fastest, machine, peak_megabytes, scored

ROWS = 10_000_000


def compare_auc(title: str, labels: Any, scores: Any, weights: Any = None) -> None:
    tools: dict[str, Callable[[], float]] = {
        "scikit-learn": lambda: roc_auc_score(labels, scores, sample_weight=weights),
        "rapidstats": lambda: rapidstats.metrics.roc_auc(labels, scores, weights),
        "scors": lambda: scors.roc_auc(labels, scores, weights),
    }

    def ours() -> float:
        return rw.Curve(labels, scores, sample_weight=weights).auc

    seconds, auc = fastest(ours, 7)
    floor = fastest(lambda: np.sort(scores), 7)[0]
    line = f"{title:<14} {seconds:.3f} s, {peak_megabytes(ours):.0f} MB"
    line += f", {seconds / floor:.1f}x np.sort"
    for name, tool in tools.items():
        theirs, answer = fastest(tool, 2)
        np.testing.assert_allclose(answer, auc, rtol=1e-7, err_msg=name)
        line += f"; {name} {theirs / seconds:.1f}x"
    print(line, flush=True)


def compare_widget(labels: Any, scores: Any) -> None:
    works = (lambda: rw.ROCWidget(labels, scores).close(), lambda: len(roc_curve(labels, scores)))
    (ours, memory), (theirs, their_memory) = ((fastest(w, 3)[0], peak_megabytes(w)) for w in works)
    print(
        f"ROCWidget      {ours:.2f} s, {memory:.0f} MB; "
        f"roc_curve {theirs:.2f} s, {their_memory:.0f} MB"
    )


def compare_bootstrap(draws: int = 2000) -> None:
    labels, scores = scored(100_000)

    def loop() -> Any:
        rng, thresholds = np.random.default_rng(0), []
        for _ in range(draws):
            bag = rng.integers(len(labels), size=len(labels))
            fpr, tpr, cuts = roc_curve(labels[bag], scores[bag])
            thresholds.append(cuts[np.argmax(tpr - fpr)])
        return np.quantile(thresholds, [0.025, 0.975])

    ours, result = fastest(lambda: rw.Curve(labels, scores).bootstrap_best("youden", n=draws), 3)
    theirs, interval = fastest(loop, 1)
    np.testing.assert_allclose(result.interval, interval, atol=0.01)
    print(f"bootstrap_best {ours:.2f} s; scikit-learn loop {theirs:.1f} s, {theirs / ours:.1f}x")


def compare_searches(labels: Any, scores: Any) -> None:
    building, curve = fastest(lambda: rw.Curve(labels, scores), 3)
    costs = rw.Costs(fp=20, fn=100, review=2)
    searches = {
        f"{metric} with confidence": partial(
            curve.best, goal, at_least={metric: bound}, confidence=0.95
        )
        for goal, metric, bound in [
            ("specificity", "recall", 0.9),
            ("recall", "precision", 0.5),
            ("specificity", "npv", 0.95),
        ]
    } | {
        "best_triage within a capacity": partial(
            curve.best_triage, costs=costs, at_most={"reviewed": 200_000}
        ),
        "best_triage under limits": partial(
            curve.best_triage, "reviewed", at_least={"recall": 0.99, "specificity": 0.95}
        ),
    }
    for name, search in searches.items():
        print(f"{name}: {fastest(search, 3)[0] / building:.1f}x building the curve")


def main() -> None:
    labels, scores = scored(ROWS)
    print(machine())
    compare_auc("float64", labels, scores)
    if sys.argv[1:] == ["--first-only"]:
        return
    compare_auc("float32", labels, scores.astype(np.float32))
    compare_auc("1,000 values", labels, scores.round(3))
    compare_auc("50% positive", *scored(ROWS, 0.5))
    compare_auc("weights", labels, scores, np.random.default_rng(1).exponential(size=ROWS))
    compare_widget(labels, scores)
    compare_bootstrap()
    compare_searches(labels, scores)
    print({name: version(name) for name in ("scikit-learn", "rapidstats", "scors")})

    print("\nWithout NumPy's vectorised sort:", flush=True)
    features = " ".join(np.show_config(mode="dicts")["SIMD Extensions"]["found"])
    environment = os.environ | {"NPY_DISABLE_CPU_FEATURES": features}
    subprocess.run(
        [sys.executable, "-m", __spec__.name, "--first-only"], env=environment, check=True
    )


if __name__ == "__main__":
    main()
