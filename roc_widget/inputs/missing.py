"""What to do about rows that lack a label, a score or a weight."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy

from .arrays import Array, value_at
from .cases import Origin
from .checks import check_choice, plural
from .columns import Column

#: How a rule reads "drop": rows with no score go, and those with no label still count as flagged.
KEEP_SCORED = "keep the rows that have a score"
ASSUMPTION = (
    "the labelled rows were picked by this score or by chance, and not by an older model's score "
    "or by what a case looked like"
)
LOPSIDED_REMEDY = (
    'Pass missing="estimate" to keep the rows with no label, or fill them in if a blank means '
    "negative. If they are no part of the cases that the threshold is for, filter them out."
)
#: The shares of the labelled rows that lie under each cut at which dropping is tested.
CUT_SHARES = (0, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 1)
#: How often labels that are missing purely by chance may get a hint, and may be refused.
_FALSE_HINTS = 0.005
_FALSE_REFUSALS = 1e-5
#: A refusal also takes one side of a cut to be labelled this many times as often as the other.
_MOST_RATIO = 3
BLANK_AS_NEGATIVE = (
    "If a blank means negative, as where only the positives were marked, fill it in, as with "
    ".fillna(0)."
)


def check_missing(missing: str, why_not_estimate: str = "") -> None:
    """Where nothing can be estimated, a detector's rows cannot be read either."""
    if missing != KEEP_SCORED:
        check_choice("missing", missing, ("raise", "drop", "estimate", "missed"))
    if why_not_estimate and missing == "missed":
        raise ValueError(
            'missing="missed" takes one detector\'s rows, in memory, with one score for each. For '
            "its classes, use CompareWidget.by_group. For several detectors, pass CompareWidget a "
            "dict of their curves."
        )
    if why_not_estimate and missing == "estimate":
        raise ValueError(f'missing="estimate" does not work {why_not_estimate}')


def missing_error(title: str, count: int, where: str = "", *, is_label: bool) -> ValueError:
    remedy = (
        f'{BLANK_AS_NEGATIVE} If it means not labelled, pass missing="estimate" to keep those rows '
        f'and estimate from the rest, which assumes that {ASSUMPTION}. Or pass missing="drop" to '
        "leave them out, if which rows have a label is down to chance."
        if is_label
        else 'Fill them in, or pass missing="drop" to leave those rows out.'
    )
    if title.startswith(("y_score", "the score")):
        remedy += (
            " But a positive that a detector never proposed is a miss, and dropping it inflates "
            'recall: pass missing="missed" for those.'
        )
    gaps = plural(count, "missing value")
    return ValueError(f"{title} has {gaps} (NaN, None or blank){where}. {remedy}")


def all_missing_error(titles: list[str]) -> ValueError:
    return ValueError(
        f"Every row is missing {' or '.join(titles)}, so no rows are left. Check those columns."
    )


Gaps = Sequence[tuple[Column, Array | None]]


def empty_rows(gaps: Gaps, origin: Origin) -> Array | None:
    """A mask of the rows that are blank throughout: in these columns, and in all of the data's."""
    masks = [mask for _, mask in gaps]
    if any(mask is None for mask in masks):
        return None
    empty, others = np.logical_and.reduce(np.array(masks)), origin.columns()
    # In a lone column, a blank may just as well be a case that lacks its value.
    if max(len(masks), len(others)) < 2:
        return None
    for _, column in others:
        rows = np.flatnonzero(empty)
        cells = (value_at(column, row) for row in rows.tolist())
        empty[rows] = [np.all(pd.isna(cell)) or not str(cell).strip() for cell in cells]
    return empty if empty.any() and not empty.all() else None


def find_gaps(gaps: Gaps, missing: str, empty: Array | None = None) -> Array | None:
    """Return a mask of the rows with a missing value, if there are any and they may be dropped.

    The ``empty`` rows always may, since they are no cases.
    """
    masks = [(column, mask) for column, mask in gaps if mask is not None]
    if empty is not None:
        masks = [(column, mask & ~empty) for column, mask in masks]
    if not (found := [(column, mask) for column, mask in masks if mask.any()]):
        return empty
    column, mask = found[0]
    if missing == "raise":
        where, is_label = f", first at position {mask.argmax()}", column.argument == "y_true"
        raise missing_error(column.title, int(mask.sum()), where, is_label=is_label)
    if missing in ("estimate", "missed"):
        whose = "labels" if missing == "estimate" else "scores"
        raise ValueError(
            f"{column.title} has {plural(int(mask.sum()), 'missing value')}, first at position "
            f'{mask.argmax()}, and missing="{missing}" is only for {whose}. Fill them in, or '
            "filter those rows out."
        )
    anywhere = np.logical_or.reduce([mask for _, mask in found])
    anywhere = anywhere if empty is None else anywhere | empty
    if anywhere.all():
        raise all_missing_error([column.title for column, _ in found])
    return anywhere


def check_no_total(column: Column, scores: Array) -> None:
    """A spreadsheet's total has no label either, and would pass for the most suspicious case."""
    if scores.ndim > 1 or len(scores) < 20 or not scores[-1] > 5 * np.abs(scores[:-1]).max():
        return
    if np.isclose(scores[-1], scores[:-1].sum(), rtol=1e-3):
        raise ValueError(
            f"The last value of {column.title} is the sum of the others, and has no label. "
            "Remove the row of totals."
        )


def is_dropping_lopsided(scores: Array, dropped_scores: Array) -> bool:
    """Test the scores of the rows with a label against those of the rows without."""
    kept, dropped = np.sort(scores), np.sort(dropped_scores)
    cuts = kept[np.round(np.multiply(CUT_SHARES, len(kept) - 1)).astype(int)]
    kept_under, dropped_under = (
        np.append(one.searchsorted(cuts), one.searchsorted(cuts, "right"))
        for one in (kept, dropped)
    )
    return are_lopsided(kept_under, dropped_under, len(kept), len(dropped))


def are_lopsided(kept_under: Array, dropped_under: Array, kept: int, dropped: int) -> bool:
    """Whether the share with a label differs across some cut beyond chance. Refuses a large gap.

    Each cut gets a G-test of its two-by-two table, and the cuts share the risk.
    """
    kept_over, dropped_over = kept - kept_under, dropped - dropped_under
    cells = np.array([[kept_under, kept_over], [dropped_under, dropped_over]], float)
    cells = cells[:, :, (cells.sum(axis=0) > 0).all(axis=0)]
    if not cells.size:
        return False
    sides = cells.sum(axis=0)
    expected = sides * np.array([kept, dropped])[:, None, None] / (kept + dropped)
    # Yates's half a case keeps small cells from looking surprising.
    corrected = cells - (cells - expected).clip(-0.5, 0.5)
    statistics = 2 * scipy.special.rel_entr(corrected, expected).sum(axis=(0, 1))
    chances = scipy.special.chdtrc(1, statistics.clip(0)) * len(CUT_SHARES)
    shares = cells[0] / sides
    is_far_apart = shares.max(axis=0) > _MOST_RATIO * shares.min(axis=0)
    is_refused = is_far_apart & (chances < _FALSE_REFUSALS)
    if is_refused.any():
        low, high = shares[:, np.where(is_refused, statistics, 0).argmax()]
        raise ValueError(
            f"{high:.1%} of the rows with high scores have a label, against {low:.1%} with "
            f'low ones, so missing="drop" would give wrong figures. {LOPSIDED_REMEDY}'
        )
    return bool((chances < _FALSE_HINTS).any())
