"""Shared data, clocks and memory gauges."""

import platform
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np


def scored(n: int, prevalence: float = 0.1) -> tuple[Any, Any]:
    """Boolean labels, and probabilities that nearly all differ."""
    rng = np.random.default_rng(0)
    labels = rng.random(n) < prevalence
    return labels, 1 / (1 + np.exp(1 - rng.normal(size=n) - 1.5 * labels))


def fastest(work: Callable[[], Any], repeats: int = 5) -> tuple[float, Any]:
    """The best time of a few runs, in seconds, and the result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def peak_megabytes(work: Callable[[], Any]) -> float:
    """The most that Python and NumPy held at once, beyond the input."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    processor = next(line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    found = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    return f"{processor}, Python {platform.python_version()}, NumPy {np.__version__} with {found}"
