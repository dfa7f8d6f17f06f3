"""Apply a threshold to rows: the ones behind a curve, or new ones."""

import numpy as np

from ..inputs.arrays import Array
from ..inputs.cases import Cases
from ..inputs.checks import check_choice
from ..table.decimals import in_full
from ..table.table import CELLS


def is_flagged(scores: Array, threshold: float | Array, direction: str) -> Array:
    with np.errstate(over="ignore"):
        return scores >= threshold if direction == "higher" else scores <= threshold


#: The review zone, and its positives and negatives.
ZONE_CELLS = ("review", "review_positive", "review_negative")


def cases_in_cell(
    cases: Cases,
    cell: str,
    thresholds: tuple[float | None, float],
    direction: str,
    most: int | None = None,
    reverse: bool = False,
) -> Array:
    """The cases in one cell, worst first: those that look most like the other class.

    ``thresholds`` are where the review zone starts, if there is one, and where flagging does.
    """
    review_from, threshold = thresholds
    check_choice("cell", cell, (*CELLS, *ZONE_CELLS, "flagged"))
    if review_from is None and cell in ZONE_CELLS:
        raise ValueError("There is no review zone. Set review_from to add one.")
    positive = cell in ("tp", "fn", "review_positive")
    flagged = is_flagged(cases.scores, threshold, direction)
    cleared = ~(
        flagged if review_from is None else is_flagged(cases.scores, review_from, direction)
    )
    zone = flagged if cell in ("tp", "fp", "flagged") else cleared
    if cell in ZONE_CELLS:
        zone = ~flagged & ~cleared
    if cell not in ("review", "flagged"):
        labelled = True if cases.design.labelled is None else cases.design.labelled
        zone = zone & (cases.positive == positive) & labelled
    members = np.flatnonzero(zone)
    merit = cases.scores[members] * (1 if positive == (direction == "higher") else -1)
    # A positive that a detector never proposed is the worst miss.
    merit[np.isnan(merit)] = -np.inf
    merit = -merit if reverse else merit
    if most is not None and len(members) > most:
        near = merit <= np.partition(merit, most)[most]
        members, merit = members[near], merit[near]
    return members[np.argsort(merit, kind="stable")][:most]


def check_order(review_from: float, threshold: float, direction: str) -> None:
    if (threshold - review_from) * (1 if direction == "higher" else -1) < 0:
        side = "at most" if direction == "higher" else "at least"
        raise ValueError(
            f"review_from is {in_full(review_from)}, but it must be {side} the threshold, "
            f"{in_full(threshold)}: {direction} scores are flagged, and the review zone "
            "comes before them."
        )
