"""A widget's keywords, declared once for editors, type checkers and the check at run time."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, TypedDict

from ..choosing.costs import Costs
from ..curves.curve import Curve
from ..inputs.checks import Hint, check_keywords
from ..panels.catalog import PanelKey
from ..rules.rule import Rule

ScaleName = Literal["auto", "linear", "log", "logit"]
Direction = Literal["higher", "lower"]


class Look(TypedDict, total=False):
    """The view options but for the prevalence, which means something else in the playground."""

    threshold: float | str | None
    title: str | None
    panels: Sequence[PanelKey] | None
    metrics: Sequence[str] | None
    scale: ScaleName | None
    costs: Costs | None
    pinned: float | None
    review_from: float | str | None
    overlays: Sequence[str] | None
    shaded: tuple[float, float] | None
    hide_numbers: bool | None
    large_type: bool | None
    min_cases: int | None
    layout: Any


class ViewOptions(Look, total=False):
    prevalence: float | None


class Selecting(ViewOptions, total=False):
    selected: Any


class Comparing(Selecting, total=False):
    match: str | None
    trend: str | None


class RowOptions(TypedDict, total=False):
    sample_weight: Any
    counts: Any
    cluster: Any
    missing: Literal["raise", "drop", "estimate", "missed"]


class Columns(RowOptions, total=False):
    classes: Any
    data: Any


class Reading(Columns, total=False):
    unit: Any
    n_units: int | Mapping[Any, int] | None
    pos_label: Any
    direction: Direction


class ResponseOptions(RowOptions, total=False):
    response_method: Literal["auto", "predict_proba", "decision_function"]


class CurveOptions(Reading, ViewOptions): ...


class RuleOptions(CurveOptions, total=False):
    rule: Rule | None


class EstimatorOptions(ResponseOptions, ViewOptions, total=False):
    pos_label: Any
    cv: Any
    params: Mapping[str, Any] | None


class GroupOptions(Reading, Comparing, total=False):
    rule: Rule | None


class LabelOptions(RowOptions, Comparing, total=False):
    direction: Direction
    data: Any
    rule: Rule | None


class ModelOptions(Columns, Comparing, total=False):
    pos_label: Any
    direction: Direction | Sequence[Direction] | Mapping[Any, Direction]


class FoldOptions(ResponseOptions, Comparing, total=False):
    pos_label: Any


class ClassOptions(Columns, Selecting): ...


class ClassEstimatorOptions(ResponseOptions, Selecting, total=False):
    cv: Any
    params: Mapping[str, Any] | None


#: What a widget is made from, and so cannot be assigned to it.
DATA_NAMES = {"y_true", "y_score", "proba", "scores", "group", "multiclass"}
DATA_NAMES.update(Reading.__annotations__)


def split(where: str, options: Mapping[str, Any], known: type) -> tuple[dict[str, Any], Any]:
    """Refuse unknown keywords, and return those about the data and those about the view."""
    check_keywords(where, options, known.__annotations__)
    view = {name: value for name, value in options.items() if name in Comparing.__annotations__}
    return {name: value for name, value in options.items() if name not in view}, view


def curve_and_options(
    where: str, y_true: Any, y_score: Any, options: Mapping[str, Any], make: Any = Curve
) -> tuple[Curve, Any]:
    """Accept a ready curve or what makes one, and return it with the view options."""
    reading, view = split(where, options, CurveOptions)
    if isinstance(y_true, Curve):
        check_nothing_else("Curve", y_score, reading)
        return y_true, view
    with hints_on_screen():
        return make(y_true, y_score, **reading), view


def with_defaults(defaults: dict[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """An option of None stands for its default."""
    return defaults | {name: value for name, value in options.items() if value is not None}


def checked_rule(rule: Any) -> Rule | None:
    if rule is not None and not isinstance(rule, Rule):
        raise TypeError(f"rule must be a Rule, as from rw.Rule.load(path), not {rule!r}.")
    return rule


def with_decisions(rule: Rule | None, options: dict[str, Any]) -> dict[str, Any]:
    """What a rule decided, as the defaults of a widget that reopens it."""
    if rule is None:
        return options
    first = next((one for one in (rule, *rule.parts.values()) if one.search), rule)
    decided = {name: getattr(rule, name) for name in ("threshold", "review_from")}
    # Here None is a choice: these rows as they are.
    options = {"prevalence": rule.prevalence, **options}
    watched = first.search.limits[0].metric if first.search and first.search.limits else None
    watched = f"{watched}_share" if watched in ("flagged", "reviewed") else watched
    decided |= {"costs": rule._first.costs, "trend": watched, "rule": rule}
    return with_defaults(decided | {"match": "separate"} if rule.thresholds else decided, options)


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
