"""Sort a widget's keywords into those about the data and those about the view."""

import inspect
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any

from ..curves.curve import Curve
from ..curves.hints import Hint
from ..inputs.checks import check_keywords
from .synced import VIEW_OPTIONS


def split_options(
    where: str, options: dict[str, Any], reader: Callable[..., Any], view: Collection[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the keywords that ``reader`` takes, and the rest."""
    parameters = inspect.signature(reader).parameters.values()
    about_data = [
        parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY
    ]
    check_keywords(where, options, [*about_data, *view])
    return (
        {name: value for name, value in options.items() if name in about_data},
        {name: value for name, value in options.items() if name not in about_data},
    )


def curve_and_options(
    where: str, y_true: Any, y_score: Any, options: dict[str, Any]
) -> tuple[Curve, dict[str, Any]]:
    """Accept a ready curve or what makes one, and return it with the view options."""
    reading, view = split_options(where, options, Curve, VIEW_OPTIONS)
    if isinstance(y_true, Curve):
        check_nothing_else("Curve", y_score, reading)
        return y_true, view
    with hints_on_screen():
        return Curve(y_true, y_score, **reading), view


def check_nothing_else(kind: str, second: Any, reading: dict[str, Any]) -> None:
    if second is not None or reading:
        extra = ", ".join(reading) or "a second argument"
        raise TypeError(f"A {kind} already has its data. Pass {extra} when making it instead.")


@contextmanager
def hints_on_screen() -> Iterator[None]:
    """A widget shows its hints itself, so they need not be warnings too."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", Hint)
        yield
