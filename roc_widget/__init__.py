"""Choose and understand a classifier's threshold."""

from importlib.metadata import version

from . import datasets, lessons
from .choosing.bootstrap import Bootstrap
from .choosing.costs import Costs
from .choosing.point import OperatingPoint
from .classroom.playground import Playground
from .curves.curve import Curve
from .curves.delong import DeLongTest, delong_test
from .curves.multiclass import Multiclass
from .inputs.checks import Hint
from .widgets.compare import CompareWidget
from .widgets.multiclass import MulticlassWidget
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
