"""Choose and understand a classifier's threshold."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

#: Imported on first use, so that a service that applies a rule loads little else.
_HOMES = {
    "Bootstrap": ".choosing.bootstrap",
    "CompareWidget": ".widgets.compare",
    "Costs": ".choosing.costs",
    "Curve": ".curves.curve",
    "DeLongTest": ".curves.delong",
    "Exercise": ".classroom.exercise",
    "Hint": ".inputs.checks",
    "LabelWidget": ".labelling.widget",
    "Multiclass": ".curves.multiclass",
    "MulticlassWidget": ".widgets.multiclass",
    "OperatingPoint": ".choosing.point",
    "Playground": ".classroom.playground",
    "ROCWidget": ".widgets.roc",
    "Report": ".report.report",
    "Rule": ".rules.rule",
    "RuleCheck": ".rules.check",
    "Swaps": ".curves.swaps",
    "Triage": ".choosing.triage",
    "cases_needed": ".choosing.planning",
    "delong_test": ".curves.delong",
    "detections_from_coco": ".inputs.coco",
}

if TYPE_CHECKING:
    from . import datasets, lessons
    from .choosing.bootstrap import Bootstrap
    from .choosing.costs import Costs
    from .choosing.planning import cases_needed
    from .choosing.point import OperatingPoint
    from .choosing.triage import Triage
    from .classroom.exercise import Exercise
    from .classroom.playground import Playground
    from .curves.curve import Curve
    from .curves.delong import DeLongTest, delong_test
    from .curves.multiclass import Multiclass
    from .curves.swaps import Swaps
    from .inputs.checks import Hint
    from .inputs.coco import detections_from_coco
    from .labelling.widget import LabelWidget
    from .report.report import Report
    from .rules.check import RuleCheck
    from .rules.rule import Rule
    from .widgets.compare import CompareWidget
    from .widgets.multiclass import MulticlassWidget
    from .widgets.roc import ROCWidget

    __version__: str
else:

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name in ("datasets", "lessons"):
            return import_module(f".{name}", __name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__


__all__ = [
    "Bootstrap",
    "CompareWidget",
    "Costs",
    "Curve",
    "DeLongTest",
    "Exercise",
    "Hint",
    "LabelWidget",
    "Multiclass",
    "MulticlassWidget",
    "OperatingPoint",
    "Playground",
    "ROCWidget",
    "Report",
    "Rule",
    "RuleCheck",
    "Swaps",
    "Triage",
    "cases_needed",
    "datasets",
    "delong_test",
    "detections_from_coco",
    "lessons",
]
