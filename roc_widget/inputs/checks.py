"""Checks on single options, and the wording that error messages share."""

import difflib
import functools
import inspect
import math
import numbers
import re
import warnings
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from itertools import takewhile
from traceback import walk_stack
from typing import Any, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")


class Hint(UserWarning):
    """The result is right for this input, but the input looks like a slip.

    Examples
    --------
    >>> import warnings, roc_widget as rw
    >>> warnings.filterwarnings("ignore", category=rw.Hint)
    >>> rw.Curve([1, 0], [0.2, 0.8]).auc
    0.0
    """


def give_hint(message: str) -> None:
    """Warn at the line of the user's that called this package."""
    callers = (one.f_globals.get("__name__", "") for one, _ in walk_stack(inspect.currentframe()))
    ours = takewhile(lambda name: name.partition(".")[0] in ("roc_widget", "functools"), callers)
    warnings.warn(message, Hint, stacklevel=len(list(ours)) + 1)


def listed(values: Iterable[Any], most: int = 8) -> str:
    """Quote the first few values."""
    values = list(values)
    text = ", ".join(repr(value) for value in values[:most])
    return text if len(values) <= most else f"{text} and {len(values) - most:,} more"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def nearest(wrong: object, options: Iterable[Any]) -> list[Any]:
    """The option that was probably meant, if there is one."""
    typed = str(wrong).strip().casefold()

    def likeness(option: Any) -> float:
        name = str(option).strip().casefold()
        shorter, longer = sorted((typed, name), key=len)
        if typed == name or longer.startswith(f"{shorter}_"):
            return 2 if typed == name else 1
        # Other initials or another number make another word, however alike they look.
        if typed[:1] != name[:1] or re.findall(r"\d+", typed) != re.findall(r"\d+", name):
            return 0
        cut_short = len(shorter) > 2 and (longer.startswith(shorter) or typed[:-1] == name[:-1])
        return max(difflib.SequenceMatcher(None, typed, name).ratio(), 0.8 * cut_short)

    return [option for option in sorted(options, key=likeness)[-1:] if likeness(option) >= 0.8]


def suggestion(wrong: object, options: Iterable[Any]) -> str:
    """Name the nearest option, or failing that list them."""
    options = list(options)
    near = nearest(wrong, options)
    return f"Did you mean {near[0]!r}?" if near else f"Choose from {listed(options, 30)}."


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


def methods_suggest_keywords(kind: type[R]) -> type[R]:
    """The same for a class's own public methods. One that takes any keyword checks for itself."""
    for name, member in vars(kind).items():
        method = getattr(member, "__func__", member)
        is_public = inspect.isfunction(method) and (name == "__init__" or name[0] != "_")
        if is_public and not inspect.getfullargspec(method).varkw:
            checked = suggests_keywords(method)
            setattr(kind, name, checked if method is member else classmethod(checked))
    return kind


def unwrapped(value: Any) -> Any:
    """The plain value inside an array or a tensor that has no dimensions."""
    if getattr(value, "shape", None) != () or isinstance(value, np.generic):
        return value
    return value.item() if hasattr(value, "item") else np.asarray(value).item()


def as_number(name: str, value: Any, *, finite: bool = True) -> float:
    value = unwrapped(value)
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


def is_within_unit_range(low: float, high: float) -> bool:
    """Probabilities that were added up in float32 may be a rounding or two beyond."""
    return bool(low >= -1e-6 and high <= 1 + 1e-6)


def as_count(name: str, value: Any, least: int, most: int) -> int:
    value = unwrapped(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    if int(value) > most:
        raise ValueError(f"{name} must be from {least:,} to {most:,}, not {int(value):,}.")
    return int(value)
