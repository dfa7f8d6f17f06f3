"""The playground's two normal classes. ``js/classroom/binormal.ts`` draws the same sample."""

import math
from statistics import NormalDist

import numpy as np

from ..inputs.arrays import Array


def _scramble(values: Array) -> Array:
    """A 32-bit integer hash. NumPy's own generators have no twin in the browser."""
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B)):
        values = (values ^ (values >> shift)) * np.uint32(factor)
    return values ^ (values >> 16)


def _standard_normal(count: int, stream: int) -> Array:
    # The hash leaves 0 at 0, which would be a score 5.7 standard deviations out.
    start = _scramble(np.array([stream ^ 0x9E3779B9], dtype=np.uint32))
    uniform = (_scramble(start + np.arange(2 * count, dtype=np.uint32)) + 0.5) / 2**32
    return np.sqrt(-2 * np.log(uniform[::2])) * np.cos(2 * np.pi * uniform[1::2])


def sample(
    separation: float, spread: float, prevalence: float, n: int, seed: int
) -> tuple[Array, Array]:
    """Labels and scores. A case keeps its place in its class while the settings change."""
    positives = min(max(math.floor(n * prevalence + 0.5), 1), n - 1)
    scores = np.append(
        _standard_normal(n - positives, 2 * seed),
        separation + spread * _standard_normal(positives, 2 * seed + 1),
    )
    # Three decimals can be checked by hand, and hide the last-bit differences between languages.
    return np.repeat([0, 1], [n - positives, positives]), np.floor(scores * 1000 + 0.5) / 1000


def true_auc(separation: float, spread: float) -> float:
    return NormalDist().cdf(separation / math.hypot(1, spread))


def true_rates(separation: float, spread: float) -> tuple[Array, Array]:
    """The population's false positive rate and recall, from a high threshold to a low one."""
    steps = np.linspace(-4, 4, 81)
    thresholds = np.sort(np.append(steps, separation + spread * steps))[::-1]
    above = np.vectorize(lambda z: math.erfc(z / math.sqrt(2)) / 2)
    return above(thresholds), above((thresholds - separation) / spread)
