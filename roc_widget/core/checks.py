"""Checks on single options, and the wording that error messages share."""

import difflib
import functools
import inspect
import math
import numbers
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


def listed(values: Iterable[Any], most: int = 8) -> str:
    """Quote the first few values."""
    values = list(values)
    text = ", ".join(repr(value) for value in values[:most])
    return text if len(values) <= most else f"{text} and {len(values) - most:,} more"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(wrong: object, options: Iterable[Any]) -> str:
    """Name the nearest option, or failing that list them."""
    options = list(options)
    by_text = {str(option).strip().casefold(): option for option in options}
    near = difflib.get_close_matches(str(wrong).strip().casefold(), by_text, n=1)
    return f"Did you mean {by_text[near[0]]!r}?" if near else f"Choose from {listed(options, 30)}."


def check_choice(name: str, value: Any, options: Collection[Any]) -> None:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} cannot be {value!r}. {suggestion(value, options)}")


def check_keywords(where: str, given: Iterable[str], known: Collection[str]) -> None:
    for keyword in given:
        if keyword not in known:
            raise TypeError(f"{where} has no option {keyword!r}. {suggestion(keyword, known)}")


def suggests_keywords(function: Callable[P, R]) -> Callable[P, R]:
    """Answer a misspelt keyword with the name that was probably meant."""
    known = [name for name in inspect.signature(function).parameters if name not in ("self", "cls")]
    where = function.__qualname__.removesuffix(".__init__").split(".")[-1]

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        check_keywords(where, kwargs, known)
        return function(*args, **kwargs)

    return checked


def as_number(name: str, value: Any, *, finite: bool = True) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    number = float(value)
    if math.isnan(number) or (finite and math.isinf(number)):
        raise ValueError(f"{name} must be a finite number, not {number}.")
    return number


def as_share(name: str, value: Any, *, zero: bool = False, one: bool = False) -> float:
    """Accept a number between 0 and 1; the ends only where allowed."""
    share = as_number(name, value)
    if not (0 < share < 1 or (zero and share == 0) or (one and share == 1)):
        bounds = f"{'at least' if zero else 'above'} 0 and {'at most' if one else 'below'} 1"
        hint = f" For {share:g}%, pass {share / 100:g}." if 1 < share < 100 else ""
        raise ValueError(f"{name} must be {bounds}, not {value!r}.{hint}")
    return share


def as_count(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)
