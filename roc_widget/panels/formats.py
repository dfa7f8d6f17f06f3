"""Numbers as text. ``js/core/format.ts`` writes the same, which a test checks."""

import math
import re
from collections import Counter
from decimal import ROUND_HALF_UP, Context, Decimal

from ..table.decimals import in_full, to_digits

_EXACT = Context(prec=400)


def _rounded(value: float, places: int) -> Decimal:
    """Halves round up, as they do on screen."""
    return Decimal(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, _EXACT) or Decimal(0)


def count(value: float) -> str:
    if math.isnan(value):
        return "–"
    if value == round(value) or abs(value) >= 1000:
        text = f"{_rounded(value, 0):,.0f}"
    else:
        text = f"{_rounded(value, 1):.1f}" if abs(value) >= 10 else in_full(to_digits(value, 3))
    return re.sub("^-", "−", text)


def decimal(value: float, places: int = 3, top: int = 1) -> str:
    """Round, but not so far that a value reads as exactly 0 or ``top`` when it is not."""
    if math.isnan(value) or abs(value) >= 100:
        return count(value)
    # What is left after seven places is rounding error, as in 0.1 + 0.2 - 0.3.
    while abs(_rounded(value, places)) in (0, top) and abs(_rounded(value, 7)) not in (0, top):
        places += 1
    return f"{_rounded(value, places):.{places}f}".replace("-", "−")


def metric_value(name: str, value: float) -> str:
    return (count if name in ("flagged", "reviewed", "cost") else decimal)(value)


def span(low: str, high: str) -> str:
    return f"{low} to {high}" if low.startswith("−") else f"{low}–{high}"


def interval(name: str, low: float, high: float) -> str:
    """Write a metric's interval."""
    if math.isnan(low):
        return ""
    if name in ("flagged", "reviewed", "cost"):
        places = 1 - math.floor(math.log10(min(high - low, 10) or 1))
        return span(*(count(float(_rounded(end, places))) for end in (low, high)))
    # Two places would blur a narrow interval into one number.
    places = 3 if high - low < 0.02 else 2 if low < 10 else 1
    return span(decimal(low, places), "∞" if math.isinf(high) else decimal(high, places))


def percent(share: float) -> str:
    places = 1 if 0 < share < 0.095 else 0
    return "–" if math.isnan(share) else f"{decimal(to_digits(share * 100, 12), places, 100)}%"


def compact(value: float) -> str:
    """A tick's label, such as 200K."""
    power = sum(abs(value) >= size for size in (1e3, 1e6, 1e9, 1e12))
    text = in_full(to_digits(value / 1000**power, 3)) + ("", "K", "M", "B", "T")[power]
    return re.sub("^-", "−", text)


def in_sentence(label: str) -> str:
    """A label as it stands inside a sentence; names and initials keep their capitals."""
    return re.sub(r"^[A-Z](?=[a-z]+( |$))", lambda first: first[0].lower(), label)


def told_apart(names: list[str], most: int) -> list[str]:
    """Shorten names to about ``most`` letters, but never so far that two read the same."""
    words = [re.findall(r"[^\W_]+(?:\.\d+)?[\W_]*|[\W_]+", name) for name in names]
    uses = Counter(word for own in words for word in set(map(_bare, own)))
    while len(set(short := [_shortened(own, uses, most) for own in words])) < len(set(names)):
        most += 2
    return short


def _bare(word: str) -> str:
    return re.sub(r"[\W_]+$", "", word)


def _shortened(words: list[str], uses: Counter[str], most: int) -> str:
    """Keep whole words: first those that the fewest names share, and then those nearest to them."""
    if len(name := "".join(words)) <= most:
        return name

    def written(kept: set[int]) -> str:
        pieces = (word if place in kept else "…" for place, word in enumerate(words))
        return re.sub(r"[\W_]*…", "…", "".join(pieces))

    shared = [uses[_bare(word)] for word in words]
    rarest = shared.index(min(shared))
    kept = {rarest}
    for place in sorted(range(len(words)), key=lambda at: (shared[at], abs(at - rarest))):
        if len(written(kept | {place})) <= most:
            kept.add(place)
    text = written(kept)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
