"""Choose and understand a classifier's threshold."""

from importlib.metadata import version

from . import datasets, lessons
from .core.bootstrap import Bootstrap
from .core.costs import Costs
from .core.curve import Curve
from .core.delong import DeLongTest, delong_test
from .core.hints import Hint
from .core.multiclass import Multiclass
from .core.point import OperatingPoint
from .widgets.compare import CompareWidget
from .widgets.multiclass import MulticlassWidget
from .widgets.playground import Playground
from .widgets.roc import ROCWidget

__version__ = version("roc_widget")
__all__ = [
    "Bootstrap",
    "CompareWidget",
    "Costs",
    "Curve",
    "DeLongTest",
    "Hint",
    "Multiclass",
    "MulticlassWidget",
    "OperatingPoint",
    "Playground",
    "ROCWidget",
    "datasets",
    "delong_test",
    "lessons",
]
