"""How often a report's range holds a batch of new cases: python -m benchmarks.batches"""

import warnings
from typing import Any

import numpy as np

import roc_widget as rw
from roc_widget.choosing.batches import forecast
from roc_widget.inputs.arrays import Array

#: The sample's size, the batch's, and what else is special.
DESIGNS: dict[str, tuple[int, int, str]] = {
    "5,000 cases, then 5,000": (5000, 5000, ""),
    "300, then 30,000": (300, 30_000, ""),
    "20,000, then 100": (20_000, 100, ""),
    "3,000, then 3,000, with costs by row": (3000, 3000, "amounts"),
    "3,000, then 3,000, with a review zone": (3000, 3000, "zone"),
    "3,000, then 3,000, in clusters of 10": (3000, 3000, "clusters"),
}
NAMES = ("flagged", "fn", "cost")


def _outcome(rng: np.random.Generator, size: int, special: str) -> Any:
    cluster = np.arange(size) // (10 if special == "clusters" else 1)
    y = (rng.random(size) < 0.05)[cluster]
    scores = 1.5 * y + 0.7 * rng.normal(size=size) + 0.7 * rng.normal(size=size)[cluster]
    amounts: Array | float = rng.lognormal(3, 1, size) if special == "amounts" else 20
    costs = rw.Costs(fp=1, fn=amounts, review=0.2)
    curve = rw.Curve(y, scores, cluster=cluster if special == "clusters" else None)
    return curve.triage(
        0.5 if special == "zone" else 1, 1.5 if special == "zone" else 1, costs=costs
    )


def coverage_of(design: str, draws: int = 1000) -> list[float]:
    (sample, batch, special), rng, held = DESIGNS[design], np.random.default_rng(0), np.zeros(3)
    for _ in range(draws):
        before, after = _outcome(rng, sample, special), _outcome(rng, batch, special)
        for nth, (name, value) in enumerate(
            zip(NAMES, (after.flagged, after.fn, after.cost), strict=True)
        ):
            _, low, high = forecast(before._outcome, name, batch)
            held[nth] += low <= value <= high
    return (held / draws).tolist()


if __name__ == "__main__":
    warnings.simplefilter("ignore", rw.Hint)
    print("| design |", " | ".join(NAMES), "|")
    for design in DESIGNS:
        print(
            "|", design, *(f"| {100 * share:.1f}" for share in coverage_of(design)), "|", flush=True
        )
