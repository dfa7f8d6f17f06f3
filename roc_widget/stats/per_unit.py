"""Limits for the number of false alarms in all units. ``js/core/intervals.ts`` has the same.

They are those of a gamma distribution with the spread that the units show. The upper one adds one
more unit that is nearly twice as bad as the worst (after Fay and Feuer, 1997). With one as bad as
the worst, a promise broke 11% of the time where a few units held most of the false alarms.
"""

from typing import Any

import numpy as np

from .rates import Totals


def spread_and_worst(at: Totals, units: float) -> tuple[Any, Any]:
    """The total's variance, which is at least a Poisson count's, and the added unit's count."""
    between = (at["fp_fp"] - at["fp"] ** 2 / units) * units / max(units - 1, 1)
    return np.maximum(between, at["fp"]), np.maximum(2 * at["fp_most"] - 1, 1)


def alarms_limit(at: Totals, units: float, z: float) -> Any:
    """The upper limit for each unit, or with a negative z the lower."""
    variance, worst = spread_and_worst(at, units)
    mean, variance = (at["fp"] + worst, variance + worst**2) if z > 0 else (at["fp"], variance)
    # Wilson and Hilferty's cube root gives the quantile.
    skew = variance / np.maximum(9 * mean**2, 1)
    return mean * np.maximum(1 - skew + z * np.sqrt(skew), 0) ** 3 / units
