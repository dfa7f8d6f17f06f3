"""What is looked at and under which assumptions, and the check that each value passes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ..choosing.costs import Costs, check_costs
from ..choosing.goal import OF_ZONE
from ..inputs.checks import as_count, as_number, as_share, check_choice
from ..panels.catalog import DEFAULT_PANELS, PanelKey
from ..panels.score_axis import SCALES
from ..stats.metrics import metric_name
from .decision import Stability


@dataclass(frozen=True)
class Settings:
    #: The position of the curve that the slider moves.
    selected: int = 0
    #: Whether All was left only because the groups stopped sharing a threshold.
    back_to_all: bool = False
    title: str = ""
    panels: tuple[PanelKey, ...] = DEFAULT_PANELS
    #: The panels that are shown by themselves.
    parts: tuple[PanelKey, ...] = ()
    #: In the user's words; None leaves the choice to the kind of widget.
    metrics: tuple[str, ...] | None = None
    scale: str = "auto"
    costs: Costs | None = None
    prevalence: float | None = None
    pinned: float | None = None
    overlays: tuple[str, ...] = ()
    shaded: tuple[float, float] | None = None
    hide_numbers: bool = False
    large_type: bool = False
    #: The metric that is drawn over time.
    trend: str = "precision"
    #: The fewest cases in a step of what can be saved.
    min_cases: int = 5
    stability: Stability | None = None
    #: Where the review zone started when the pin was set, if there was one.
    pinned_from: float | None = None
    #: The settings that the widget opened with.
    first: "Settings | None" = None


def several(name: str, values: Any, check: Callable[[Any], Any]) -> tuple[Any, ...]:
    """Check each entry of a list; a lone name counts as a list of one."""
    if not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list of names, not {values!r}.")
    return tuple(dict.fromkeys(map(check, [values] if isinstance(values, str) else values)))


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be text, not {value!r}.")
    return value


def _switch(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def _scale(name: str, value: Any) -> str:
    check_choice(name, value, SCALES)
    return value


def _span(name: str, value: Any) -> tuple[float, float]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise TypeError(f"{name} must be a pair of thresholds (low, high), not {value!r}.")
    low, high = sorted(as_number(name, end) for end in value)
    return low, high


def _costs(name: str, value: Any) -> Costs | None:
    check_costs(value)
    return value


def _metrics(name: str, values: Any) -> tuple[str, ...]:
    def as_given(value: Any) -> Any:
        metric_name(value)
        return value

    return several(name, values, as_given)


def _optional(check: Callable[[str, Any], Any]) -> Callable[[str, Any], Any]:
    return lambda name, value: None if value is None else check(name, value)


#: The settings whose check needs no data.
CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "title": _text,
    "metrics": _optional(_metrics),
    "scale": _scale,
    "costs": _costs,
    "prevalence": _optional(as_share),
    "shaded": _optional(_span),
    "hide_numbers": _switch,
    "large_type": _switch,
    "trend": lambda name, value: metric_name(value, name, OF_ZONE),
    "min_cases": lambda name, value: as_count(name, value, 1, 10**9),
}
