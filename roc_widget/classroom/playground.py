"""An explorer that makes its own data."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import traitlets

from ..curves.curve import Curve
from ..inputs.checks import as_count, as_number, check_choice
from ..panels.catalog import PanelKey, with_marks_behind
from ..panels.spec import Mark, Panel
from ..panels.tracks import Series, Track
from ..render.state import frontend
from ..widgets import traits
from ..widgets.explorer import Explorer
from ..widgets.options import hints_on_screen
from ..widgets.synced import with_defaults
from ..widgets.traits import Checked
from . import binormal

_TYPICAL = {"separation": 1.5, "spread": 1, "prevalence": 0.3, "n": 200}
PRESETS: dict[str, dict[str, float]] = {
    "useless": _TYPICAL | {"separation": 0},
    "typical": _TYPICAL,
    "perfect": _TYPICAL | {"separation": 8},
    "inverted": _TYPICAL | {"separation": -1.5},
    "rare disease": _TYPICAL | {"separation": 2, "prevalence": 0.01, "n": 5000},
    "unequal spread": _TYPICAL | {"separation": 1, "spread": 2.5, "n": 1000},
}
RANGES = {"separation": (-4, 8), "spread": (0.25, 4), "prevalence": (0.001, 0.999), "n": (10, 5000)}
_SETTINGS = (*RANGES, "seed")


def _within(low: float, high: float, *, whole: bool = False) -> Callable[[str, Any], float]:
    def checked(name: str, value: Any) -> float:
        number = as_count(name, value, int(low), int(high)) if whole else as_number(name, value)
        if not low <= number <= high:
            raise ValueError(f"{name} must be from {low:,} to {high:,}, not {value!r}.")
        return number

    return checked


class Playground(Explorer):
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
    0.8595 0.8595
    """

    _esm = frontend("classroom.js")
    _css = frontend("classroom.css")
    _page_files = ("classroom-page.js", "classroom.css")

    separation = Checked(_within(*RANGES["separation"]), 1.5)
    spread = Checked(_within(*RANGES["spread"]), 1.0)
    prevalence = Checked(_within(*RANGES["prevalence"]), 0.3)
    n = Checked(_within(*RANGES["n"], whole=True), 200)
    seed = Checked(_within(0, 2**30, whole=True), 0)
    scale = Checked(traits.one_of("auto", "linear"), "auto")
    overlays = Checked(traits.overlays_among("true_curve", "unreachable"), ())
    _classroom: Any = traitlets.Dict({"presets": PRESETS, "ranges": RANGES}).tag(sync=True)

    _options = (*Explorer._options, "separation", "spread", "n", "seed")
    _drawn: tuple[Any, ...] = ()

    def __init__(self, preset: str | None = None, **options: Any) -> None:
        if preset is not None:
            check_choice("preset", preset, PRESETS)
        defaults = {"title": "Playground", **PRESETS[preset or "typical"]}
        super().__init__([], with_defaults(defaults, options))

    @property
    def data(self) -> pd.DataFrame:
        """The very sample on screen, as the columns ``label`` and ``score``."""
        labels, scores = binormal.sample(*(getattr(self, name) for name in _SETTINGS))
        return pd.DataFrame({"label": labels, "score": scores})

    @property
    def true_auc(self) -> float:
        """The AUC of the population that the sample comes from."""
        return binormal.true_auc(self.separation, self.spread)

    def _tracks_for(self, scale: str, costs: Any) -> list[Track]:
        settings = tuple(getattr(self, name) for name in _SETTINGS)
        if settings != self._drawn:
            with hints_on_screen():
                self._families = [[("", Curve("label", "score", data=self.data))]]
            self._drawn, self._prepared = settings, (None, [])
        return super()._tracks_for(scale, costs)

    @traitlets.validate("costs")
    def _check_costs(self, proposal: Any) -> Any:
        if proposal.value is not None and proposal.value.per_row:
            raise traits.RefusedValue("The playground's rows change, so give one cost per outcome.")
        return proposal.value

    def _nearest_exact(self, threshold: float) -> float:
        return threshold

    @property
    def _rescaled_to(self) -> float | None:
        """Here the prevalence is drawn, not rescaled to."""
        return None

    def _settle(self) -> None:
        if not self.trait_has_value("threshold"):
            self.threshold = self.separation / 2

    def _extra_series(self) -> Series:
        fpr, recall = binormal.true_rates(self.separation, self.spread)
        share = self._families[0][0][1].prevalence
        precision = share * recall / (share * recall + (1 - share) * fpr)
        return {"true_roc": (fpr, recall), "true_pr": (recall, precision)}

    def _catalog(self, keys: Sequence[PanelKey] = ()) -> dict[PanelKey, Panel]:
        panels = {k: p for k, p in super()._catalog(keys).items() if not p.needs_probabilities}
        for name in ("roc", "pr"):
            true = Mark(
                "line",
                "series",
                ("series1",),
                f"true_{name}",
                size=3,
                opacity=0.6,
                when="true_curve",
                legend="true curve",
            )
            panels[name] = with_marks_behind(panels[name], true)
        return panels

    def _send_curves(self) -> None:
        """The browser draws the same sample itself, so that its sliders never wait."""

    def _send_exact(self) -> None:
        """Its table is always whole."""
