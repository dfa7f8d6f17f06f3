"""Traits that coerce what is reasonable and explain what is not."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import traitlets

from ..choosing.costs import Costs, check_costs, with_flat
from ..inputs.checks import as_number, check_choice
from ..stats.metrics import metric_name
from ..table.table import CELLS


class RefusedValue(traitlets.TraitError, ValueError):
    """Both kinds of error, since only a TraitError rolls back a batch of changes."""


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise RefusedValue(str(error)) from None


class Checked(traitlets.Any):
    """A synced trait whose values pass through ``check(name, value)``."""

    def __init__(self, check: Callable[[str, Any], Any], default: Any = None, **sync: Any) -> None:
        super().__init__(default)
        self.allow_none = default is None
        self._check = check
        self.tag(sync=True, **sync)

    def validate(self, obj: Any, value: Any) -> Any:
        with refusing():
            return self._check(self.name or "", value)


def several(check: Callable[[Any], Any]) -> Callable[[str, Any], tuple[Any, ...]]:
    """Check each entry of a list; a lone name counts as a list of one."""

    def checked(name: str, values: Any) -> tuple[Any, ...]:
        if not isinstance(values, Iterable):
            raise TypeError(f"{name} must be a list of names, not {values!r}.")
        return tuple(dict.fromkeys(map(check, [values] if isinstance(values, str) else values)))

    return checked


def one_of(*options: str) -> Callable[[str, Any], str]:
    def checked(name: str, value: Any) -> str:
        check_choice(name, value, options)
        return value

    return checked


def text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be text, not {value!r}.")
    return value


def switch(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def threshold(name: str, value: Any) -> float:
    if hasattr(value, "threshold"):
        raise TypeError(f"{name} must be a number. Add .threshold to the {type(value).__name__}.")
    return as_number(name, value)


def span(name: str, value: Any) -> tuple[float, float]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise TypeError(f"{name} must be a pair of thresholds (low, high), not {value!r}.")
    low, high = sorted(as_number(name, end) for end in value)
    return low, high


def costs(name: str, value: Any) -> Costs:
    check_costs(value)
    return value


def costs_to_json(value: Costs | None, widget: Any) -> Any:
    """Per-row costs go as null: only their totals, in the table, reach the browser."""
    return value and {cell: value.flat.get(cell) for cell in CELLS}


def costs_from_json(value: Any, widget: Any) -> Costs | None:
    if value is None:
        return None
    flat = {cell: cost for cell, cost in value.items() if cost is not None}
    return with_flat(widget.costs or Costs(), flat)


def overlays_among(*options: str) -> Callable[[str, Any], tuple[str, ...]]:
    return several(lambda value: one_of(*options)("An overlay", value))


def _known_metric(name: Any) -> str:
    metric_name(name)
    return name


def metrics_to_json(names: tuple[str, ...], widget: Any) -> list[str]:
    """The browser knows each metric by its main name only."""
    return list(dict.fromkeys(map(metric_name, names)))


def metrics_from_json(names: list[str], widget: Any) -> list[str]:
    chosen = {metric_name(name): name for name in widget.metrics}
    return [chosen.get(name, name) for name in names]


metrics = several(_known_metric)
# Which panels exist is the widget's to check.
panels = several(lambda value: tuple(value) if isinstance(value, list) else value)
