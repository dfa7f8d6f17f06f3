"""An explorer that makes its own data."""

from dataclasses import replace
from typing import Any

import pandas as pd
from typing_extensions import Unpack

from ..browser.protocol import Classroom, CurveState, Dials
from ..browser.state import fine_data, plain
from ..curves.curve import Curve
from ..inputs.checks import as_count, as_number, check_choice, check_keywords
from ..model.changes import with_data
from ..model.data import Data, Panels, Prepared
from ..panels.spec import Mark
from ..table.decimals import in_full
from ..widgets.options import Look, hints_on_screen, with_defaults
from ..widgets.traits import Trait, refusing
from . import binormal
from .lesson import ClassroomWidget

_TYPICAL: Dials = {"separation": 1.5, "spread": 1, "prevalence": 0.3, "n": 200}
PRESETS: dict[str, Dials] = {
    "useless": _TYPICAL | {"separation": 0},
    "typical": _TYPICAL,
    "perfect": _TYPICAL | {"separation": 8},
    "inverted": _TYPICAL | {"separation": -1.5},
    "rare disease": _TYPICAL | {"separation": 2, "prevalence": 0.01, "n": 5000},
    "unequal spread": _TYPICAL | {"separation": 1, "spread": 2.5, "n": 1000},
}
RANGES: dict[str, tuple[float, float]] = {
    "separation": (-4, 8),
    "spread": (0.25, 4),
    "prevalence": (0.001, 0.999),
    "n": (10, 5000),
}
_DIALS = (*RANGES, "seed")


class PlaygroundOptions(Look, total=False):
    separation: float | None
    spread: float | None
    prevalence: float | None
    n: int | None
    seed: int | None


def _dial(name: str, value: Any) -> float:
    low, high = RANGES.get(name, (0, 2**30))
    with refusing():
        if name in ("n", "seed"):
            return as_count(name, value, int(low), int(high))
        if not low <= (number := as_number(name, value)) <= high:
            raise ValueError(f"{name} must be from {low:,} to {high:,}, not {value!r}.")
        return number


class Dial(Trait[Any, Any]):
    def validate(self, obj: Any, value: Any) -> float:
        return _dial(self.name or "", value)


def _sample(dials: dict[str, Any]) -> pd.DataFrame:
    labels, scores = binormal.sample(**dials)
    return pd.DataFrame({"label": labels, "score": scores})


def _data_for(dials: dict[str, Any]) -> Data:
    with hints_on_screen():
        curve = Curve("label", "score", data=_sample(dials))
    fpr, recall = binormal.true_rates(dials["separation"], dials["spread"])
    share = curve.prevalence
    precision = share * recall / (share * recall + (1 - share) * fpr)
    return Data(
        {None: curve._record},
        series={"true_roc": (fpr, recall), "true_pr": (recall, precision)},
        adjust_panels=_with_true_curves,
        recipe=" ".join(in_full(dials[name]) for name in _DIALS),
        fixed="it is drawn from separation, spread, prevalence, n and seed",
    )


def _blank_curve() -> CurveState:
    """What the browser fills in with each sample that it draws."""
    labels, most = ["negative", "positive"], int(RANGES["n"][1])
    record = Curve(labels, [-1, 2], pos_label="positive", counts=[1, most - 1])._record
    data = Data({None: record}, with_intervals=False)
    return fine_data(Prepared(data, "linear", None))["curves"][0]


def _with_true_curves(panels: Panels) -> Panels:
    """The true curves take the place of the bands."""
    kept = {key: panel for key, panel in panels.items() if not panel.needs_probabilities}
    for key, panel in kept.items():
        marks = [mark for mark in panel.marks if not (mark.when or "").endswith("_band")]
        if key in ("roc", "pr"):
            style: Any = {"size": 3, "opacity": 0.6, "when": "true_curve", "legend": "true curve"}
            marks.insert(0, Mark("line", "series", "series1", f"true_{key}", **style))
        kept[key] = replace(panel, marks=tuple(marks))
    return kept


class Playground(ClassroomWidget):
    """Two overlapping bell curves to reshape, with no data needed.

    Negatives are drawn from N(0, 1), and positives from N(separation, spread²).

    Parameters
    ----------
    preset : str, optional
        "useless", "typical", "perfect", "inverted", "rare disease" or "unequal spread".
    separation : float, default 1.5
        The distance between the means, in the negatives' standard deviations.
    spread : float, default 1
        The positives' standard deviation, relative to the negatives'.
    prevalence : float, default 0.3
        The share of positives that is drawn.
    n : int, default 200
    seed : int, default 0
        "Draw again" adds 1.
    overlays : list, optional
        "true_curve" shows the population's curves behind the sample's.
    **options
        The view options of :class:`ROCWidget`.

    Examples
    --------
    >>> import roc_widget as rw
    >>> from sklearn.metrics import roc_auc_score
    >>> w = rw.Playground(separation=1.5, prevalence=0.3)
    >>> print(f"{w.curve.auc:.4f}", f"{roc_auc_score(w.data.label, w.data.score):.4f}")
    0.8743 0.8743
    """

    separation: Trait[float, float] = Dial(1.5).tag(sync=True)
    spread: Trait[float, float] = Dial(1.0).tag(sync=True)
    #: Here the prevalence is drawn, not rescaled to.
    prevalence: Any = Dial(0.3).tag(sync=True)
    n: Trait[int, int] = Dial(200).tag(sync=True)
    seed: Trait[int, int] = Dial(0).tag(sync=True)

    def __init__(self, preset: str | None = None, **options: Unpack[PlaygroundOptions]) -> None:
        check_keywords("Playground", options, PlaygroundOptions.__annotations__)
        if preset is not None:
            check_choice("preset", preset, PRESETS)
        usual = {"title": "Playground", "min_cases": 1, "seed": 0, **PRESETS[preset or "typical"]}
        view = with_defaults(usual, options)
        dials = {name: _dial(name, view.pop(name)) for name in _DIALS}
        view.setdefault("threshold", dials["separation"] / 2)
        described = plain(Classroom(presets=PRESETS, ranges=RANGES, curve=_blank_curve()))
        super().__init__(_data_for(dials), view, _classroom=described, **dials)
        self.observe(self._draw, list(_DIALS))

    @property
    def _dials(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _DIALS}

    def _draw(self, change: Any) -> None:
        self._apply(lambda model: with_data(model, _data_for(self._dials)))

    @property
    def data(self) -> pd.DataFrame:
        """The very sample on screen, as the columns ``label`` and ``score``."""
        return _sample(self._dials)

    @property
    def true_auc(self) -> float:
        """The AUC of the population that the sample comes from."""
        return binormal.true_auc(self.separation, self.spread)
