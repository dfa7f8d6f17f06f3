"""Short decimals, so that a threshold can be read out and typed back exactly."""

from decimal import ROUND_HALF_UP, Context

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
    rounded = (float(context.create_decimal_from_float(middle)) for context in _CONTEXTS)
    return next(number for number in rounded if low <= number <= high)


def shortest_in_middle_half(a: float, b: float) -> float:
    quarter = b / 4 - a / 4
    return shortest_between(a + quarter, b - quarter)


def in_full(threshold: float) -> str:
    """Write a threshold so that it reads back as the same float."""
    return repr(threshold).removesuffix(".0")
