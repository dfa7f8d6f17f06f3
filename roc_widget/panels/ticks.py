"""Round numbers for axes."""

import math
from decimal import Decimal
from statistics import NormalDist

from .spec import Transform, forward

Ticks = tuple[tuple[float, str], ...]


def round_step(least: float, multiples: tuple[float, ...] = (1, 2, 5, 10)) -> Decimal:
    """The smallest round step that is at least this long."""
    power = Decimal(10) ** math.floor(math.log10(least))
    steps = (power * Decimal(str(multiple)) for multiple in multiples)
    return next(step for step in steps if float(step) >= least * (1 - 1e-9))


def multiples_around(low: float, high: float, step: Decimal) -> list[float]:
    """Multiples of a step that just cover a range."""
    first, last = math.floor(Decimal(repr(low)) / step), math.ceil(Decimal(repr(high)) / step)
    return sorted({float(k * step) for k in range(first, last + 1)})


def tick_label(value: float) -> str:
    if value and not 1e-4 <= abs(value) < 1e12:
        text = f"{Decimal(repr(value)).normalize():e}".replace("e+", "e")
    else:
        text = f"{value:,}".removesuffix(".0")
    return text.replace("-", "−")


def labelled(values: list[float], transform: Transform = "linear") -> Ticks:
    return tuple((float(forward(transform, value)), tick_label(value)) for value in values)


def linear_ticks(low: float, high: float, most: int = 6) -> Ticks:
    values = multiples_around(low, high, round_step((high - low) / most))
    return labelled([value for value in values if low <= value <= high])


def log_ticks(low: float, high: float, most: int = 6) -> Ticks:
    """``low`` and ``high`` are exponents of ten."""
    stride = math.ceil((high - low) / most)
    digits = (1, 2, 5) if high - low <= 2 else (1,)
    exponents = [k for k in range(math.floor(low), math.ceil(high) + 1) if k % stride == 0]
    ticks = labelled([float(f"{digit}e{k}") for k in exponents for digit in digits], "log")
    return tuple(tick for tick in ticks if low - 1e-9 <= tick[0] <= high + 1e-9)


def logit_ticks(low: float, high: float, most: int = 7) -> Ticks:
    """``low`` and ``high`` are decimal log-odds."""
    stride = math.ceil((high - low) / most)
    ticks = []
    for k in range(math.ceil(low - 0.05), math.floor(high + 0.05) + 1):
        if k % stride == 0:
            tail = float(f"1e-{abs(k)}") if k else 0.5
            position = math.copysign(float(forward("logit", tail)), k)
            near_one = f"0.{'9' * k}" if k <= 4 else f"1 − {tick_label(tail)}"
            ticks.append((position, near_one if k > 0 else tick_label(tail)))
    return tuple(tick for tick in ticks if low - 1e-9 <= tick[0] <= high + 1e-9)


def probit_ticks(decades: int) -> Ticks:
    """Error rates from 10**-decades to 0.99, few enough to read on a small chart."""
    small = [float(f"1e-{k}") for k in sorted({decades, 1, 2 if decades > 3 else 1}, reverse=True)]
    ticks = labelled([*small, 0.5, 0.9, 0.99], "linear")
    return tuple((NormalDist().inv_cdf(rate), label) for rate, label in ticks)


def thinned(marks: Ticks, domain: tuple[float, float], letters: float) -> Ticks:
    """Blank the labels that would touch a neighbour on an axis this many letters long."""
    kept, taken = [], -math.inf
    for position, label in marks:
        middle = (position - domain[0]) / (domain[1] - domain[0]) * letters
        fits = label and middle - len(label) / 2 >= taken + 0.5
        taken = middle + len(label) / 2 if fits else taken
        kept.append((position, label if fits else ""))
    return tuple(kept)
