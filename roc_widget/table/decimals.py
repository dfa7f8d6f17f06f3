"""Short decimals, so that a threshold can be read out and typed back exactly."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

# Halves round up because JavaScript's toPrecision does, and both must pick the same number.
_CONTEXTS = [Context(prec=digits, rounding=ROUND_HALF_UP) for digits in range(1, 18)]


def shortest_between(a: float, b: float) -> float:
    """Return the number with the fewest digits from ``a`` to ``b``, nearest to their middle.

    >>> shortest_between(0.3471, 0.3529)
    0.35
    """
    low, high = min(a, b), max(a, b)
    if low <= 0 <= high:
        return 0.0
    middle = low + (high - low) / 2
    rounded = (to_digits(middle, digits) for digits in range(1, 18))
    return next(number for number in rounded if low <= number <= high)


def shortest_in_middle_half(a: float, b: float) -> float:
    quarter = b / 4 - a / 4
    return shortest_between(a + quarter, b - quarter)


def to_digits(value: float, digits: int) -> float:
    return float(_CONTEXTS[digits - 1].create_decimal_from_float(value))


def in_full(value: float) -> str:
    """Write a number as JavaScript does: the shortest text that reads back as the same float."""
    if not math.isfinite(value):
        return str(value)
    number = Decimal(repr(float(value) + 0.0)).normalize()
    return f"{number:f}" if value == 0 or 1e-6 <= abs(value) < 1e21 else f"{number:e}"
