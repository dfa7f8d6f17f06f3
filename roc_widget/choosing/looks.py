"""Tests that keep their risk for someone who looks again after every label."""

import math
from bisect import bisect_left
from typing import Any

import numpy as np

#: The share of the risk that one test takes, up to this many labels. Both are set
#: by simulation, on a limit that is just out of reach (``benchmarks/few_labels.py``).
_SHARE_FOR_A_LOOK = 0.15
_FIRST_LABELS = 200
#: The better rates that a likelihood ratio averages over, as shares of the way from the limit to 1.
_WAYS_TO_PERFECT = (0.5, 0.9)


def likelihood_ratio(right: Any, wrong: Any, needed: float) -> Any:
    """The likelihood ratio of better shares of right decisions against the one that is needed."""
    needed = min(max(needed, 1e-9), 1 - 1e-9)
    logs = [
        right * math.log1p(way * (1 - needed) / needed) + wrong * math.log1p(-way)
        for way in _WAYS_TO_PERFECT
    ]
    return np.exp(np.minimum(logs, 100)).mean(axis=0)


def fewest_for_a_promise(needed: float, risk: float) -> int:
    """How many of a class it takes, with labels at random, even if none of them is missed."""
    return bisect_left(range(10**12), 1 / risk, key=lambda n: likelihood_ratio(n, 0, needed))


def risk_of_a_look(risk: float, labels: Any) -> Any:
    """Whoever labels may look again and again, and so may try any threshold at any time.

    There is then no order of tests to fix in advance. Each takes a small share of the risk, which
    shrinks as the labels grow. docs/reference/estimates.md has the simulation.
    """
    doublings = np.log2(np.maximum(labels / _FIRST_LABELS, 1))
    return risk * _SHARE_FOR_A_LOOK / (1 + doublings) ** 2
