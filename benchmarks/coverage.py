"""How often each 95% interval holds the truth, on seeded binormal samples."""

from statistics import NormalDist

import numpy as np
import pandas as pd

import roc_widget as rw

#: Positives, negatives, and the log-scale spread of the weights.
DESIGNS = {
    "20 + 80": (20, 80, 0.0),
    "100 + 400": (100, 400, 0.0),
    "100 + 400, weighted": (100, 400, 0.7),
}
SEPARATION, THRESHOLD, RARE = 1.2, 0.6, 0.02
cdf = NormalDist().cdf


def holds(interval: tuple[float, float], truth: float) -> bool:
    return interval[0] <= truth <= interval[1]


def coverage(design: str, trials: int) -> dict[str, float]:
    positives, negatives, spread = DESIGNS[design]
    rng = np.random.default_rng(0)
    recall, fpr = cdf(SEPARATION - THRESHOLD), cdf(-THRESHOLD)

    def precision(share: float) -> float:
        return share * recall / (share * recall + (1 - share) * fpr)

    results = []
    for _ in range(trials):
        y = rng.random(positives + negatives) < positives / (positives + negatives)
        scores, other = rng.normal(size=(2, len(y))) + SEPARATION * y
        weights = rng.lognormal(0, spread, len(y)) if spread else None
        curve = rw.Curve(y, scores, sample_weight=weights)
        point = curve.at(THRESHOLD)
        pointwise, simultaneous = (
            curve.roc_band(kind).iloc[1:-1] for kind in ("pointwise", "simultaneous")
        )
        truth = pointwise["fpr"].map(lambda rate: cdf(SEPARATION + NormalDist().inv_cdf(rate)))
        inside = truth.between(pointwise["low"], pointwise["high"])
        results.append(
            {
                "recall": holds(point.interval("recall"), recall),
                "precision": holds(point.interval("precision"), precision(positives / len(y))),
                "precision at 2% prevalence": holds(
                    curve.at(THRESHOLD, prevalence=RARE).interval("precision"), precision(RARE)
                ),
                "AUC": holds(curve.auc_interval(), cdf(SEPARATION / 2**0.5)),
                "difference of two AUCs": holds(
                    rw.delong_test(y, scores, other, sample_weight=weights).interval, 0
                ),
                "pointwise band, at FPR 0.1": inside[pointwise["fpr"] == 0.1].item(),
                "simultaneous band, everywhere": truth.between(
                    simultaneous["low"], simultaneous["high"]
                ).all(),
            }
        )
    return {str(name): float(share) for name, share in pd.DataFrame(results).mean().items()}


if __name__ == "__main__":
    table = pd.DataFrame({design: coverage(design, trials=4000) for design in DESIGNS})
    print(table.to_string(float_format="{:.1%}".format))
