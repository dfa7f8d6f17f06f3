"""The cases on which two models disagree, each at its own threshold."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy

from ..choosing.decisions import is_flagged
from ..inputs.arrays import Array
from ..inputs.cases import Cases
from ..inputs.checks import check_choice
from .record import Record


@dataclass(frozen=True, eq=False, repr=False)
class Swaps:
    """What changes hands if a challenger replaces the selected model.

    Attributes
    ----------
    names : (selected, challenger)
    caught, lost : float
        The positives that only the challenger flags, and those that only the selected model does.
    cleared, raised : float
        The false alarms that the challenger drops, and those that it adds.
    p_value : float
        McNemar's test that both models make equally many errors.

    Examples
    --------
    >>> import roc_widget as rw
    >>> scores = {"old": [0.9, 0.2, 0.1, 0.8], "new": [0.3, 0.7, 0.1, 0.2]}
    >>> w = rw.CompareWidget.by_model([1, 1, 0, 0], scores, match="threshold", threshold=0.5)
    >>> swaps = w.swaps("new")
    >>> swaps.caught, swaps.lost, swaps.cleared, swaps.raised
    (1, 1, 1, 0)
    """

    names: tuple[Any, Any]
    caught: float
    lost: float
    cleared: float
    raised: float
    p_value: float
    _cases: Cases
    #: 1 where only the challenger is right, and -1 where only the selected model is.
    _gains: Array

    def rows(self, which: str) -> Any:
        """Return your rows that are "caught", "lost", "cleared" or "raised".

        Examples
        --------
        >>> import roc_widget as rw
        >>> w = rw.CompareWidget.by_model([0, 0, 1, 1], {"old": [1, 3, 2, 4], "new": [1, 2, 3, 4]})
        >>> w.thresholds = {"old": 3, "new": 3}
        >>> w.swaps("new").rows("caught").index.tolist()
        [2]
        """
        check_choice("which", which, ("caught", "lost", "cleared", "raised"))
        gain, positive = 1 if which in ("caught", "cleared") else -1, which in ("caught", "lost")
        is_member = (self._gains == gain) & (self._cases.positive == positive)
        return self._cases.original_rows(np.flatnonzero(is_member))

    def to_frame(self) -> pd.DataFrame:
        """Return, for each class and for both, the cases that only one model gets right.

        Examples
        --------
        >>> import roc_widget as rw
        >>> w = rw.CompareWidget.by_model([0, 0, 1, 1], {"old": [1, 3, 2, 4], "new": [1, 2, 3, 4]})
        >>> w.thresholds = {"old": 3, "new": 3}
        >>> w.swaps("new").to_frame().shape
        (3, 3)
        """
        positive, gains = self._cases.positive, self._gains
        tests = [_mcnemar(self._cases, gains * side) for side in (positive, ~positive)]
        old, new = (f"only {name} is right" for name in self.names)
        columns = {
            old: [self.lost, self.raised, self.lost + self.raised],
            new: [self.caught, self.cleared, self.caught + self.cleared],
            "p_value": [*tests, self.p_value],
        }
        return pd.DataFrame(columns, index=["positive", "negative", "all"])

    def __repr__(self) -> str:
        return self.to_frame().to_string(float_format="{:.4g}".format)


def swaps_between(names: tuple[Any, Any], curves: list[Record], thresholds: list[float]) -> Swaps:
    cases = curves[0].cases
    old, new = (
        is_flagged(record.cases.scores, threshold, record.table.direction) == cases.positive
        for record, threshold in zip(curves, thresholds, strict=True)
    )
    gains, masses = new.astype(np.int8) - old, cases.design.masses
    caught, lost, cleared, raised = (
        (chosen if masses is None else masses[chosen]).sum().item()
        for side in (cases.positive, ~cases.positive)
        for chosen in (side & (gains > 0), side & (gains < 0))
    )
    return Swaps(names, caught, lost, cleared, raised, _mcnemar(cases, gains), cases, gains)


def _mcnemar(cases: Cases, gains: Array) -> float:
    """McNemar's test: for plain rows, an exact binomial test of gains against losses at one half.

    With weights or clusters, z = Σg / √Σg² over the net gain g of each independent unit.
    """
    design = cases.design
    counts = np.ones(len(gains)) if design.counts is None else design.counts
    if design.weights is None and design.clusters is None:
        fewer, more = sorted(counts[gains == gain].sum() for gain in (1, -1))
        return min(2 * float(scipy.special.betainc(more, fewer + 1, 0.5)), 1.0) if more else 1.0
    each = gains * (1.0 if design.weights is None else design.weights)
    if design.clusters is None:
        squares = (each**2 * counts).sum()
    else:
        squares = (np.bincount(design.clusters, each * counts) ** 2).sum()
    return math.erfc(abs((each * counts).sum()) / math.sqrt(2 * squares)) if squares else 1.0
