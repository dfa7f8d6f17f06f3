"""Tell weights that follow the class from all others."""

import numpy as np

from ..inputs.arrays import Array
from .table import Table


def weight_ranges(positive: Array, weights: Array) -> Array:
    """The lightest and the heaviest weight of each class."""
    return np.array([[weights[side].min(), weights[side].max()] for side in (positive, ~positive)])


def is_read_by_side(table: Table) -> bool:
    """Whether a heavy case of either class may be missing from the sample by chance.

    Weights follow the class only where each class's are all equal, or the two classes' do not
    overlap. Any others may come from strata that cut across the classes.
    """
    if table.squares is None or table.labelling or not table.has_both_classes:
        return table.is_estimated
    low, high = (table.weight_ranges() if table.weight_ranges else _ranges_of_steps(table)).T
    are_equal = (high <= low * (1 + 1e-9)).all()
    return bool(not are_equal and low.max() <= high.min() * (1 + 1e-9))


def _ranges_of_steps(table: Table) -> Array:
    """An engine gives only the mean weight at each score."""
    assert table.squares is not None
    totals, squares = np.diff([table.tp, table.fp]), np.diff(table.squares)
    is_held = totals > totals.sum(axis=1, keepdims=True) * 1e-12
    means = squares[is_held] / totals[is_held]
    return weight_ranges(np.arange(len(means)) < is_held[0].sum(), means.astype(np.float32))
