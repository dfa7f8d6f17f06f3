"""Short decimals, so that a threshold can be read out and typed back exactly."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np

from ..inputs.arrays import Array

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


def short_decimals(lows: Array, highs: Array) -> tuple[Array, Array]:
    """The shortest decimal strictly inside each gap, or NaN, and its number of digits."""
    middles = lows / 2 + highs / 2
    found = np.where((lows < 0) & (highs > 0), 0.0, np.nan)
    digits = np.zeros(len(lows), dtype=int)
    with np.errstate(all="ignore"):
        size = np.floor(np.log10(np.abs(middles)))
        for count in range(1, 16):
            places = count - 1 - size
            # Dividing by an exact power of ten gives the float nearest to the decimal.
            power = 10.0 ** np.abs(places)
            small, large = np.round(middles * power) / power, np.round(middles / power) * power
            rounded = np.where(places >= 0, small, large)
            fits = np.isnan(found) & (lows < rounded) & (rounded < highs)
            found[fits], digits[fits] = rounded[fits], count
    # Past 10**22 the powers are not exact, so those few are rounded again, slowly.
    for gap in np.flatnonzero((digits > 0) & (np.abs(digits - 1 - size) > 22)):
        if lows[gap] < (short := to_digits(found[gap], digits[gap])) < highs[gap]:
            found[gap] = short
    return found, digits


def to_digits(value: float, digits: int) -> float:
    return float(_CONTEXTS[digits - 1].create_decimal_from_float(value))


def in_full(value: float) -> str:
    """Write a number as JavaScript does: the shortest text that reads back as the same float."""
    if not math.isfinite(value):
        return str(value)
    number = Decimal(repr(float(value) + 0.0)).normalize()
    return f"{number:f}" if value == 0 or 1e-6 <= abs(value) < 1e21 else f"{number:e}"


def level_text(level: float) -> str:
    return f"{in_full(to_digits(100 * level, 6))}%"
