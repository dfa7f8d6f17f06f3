"""How many cases a study needs."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from ..inputs.arrays import Array
from ..inputs.checks import as_share, check_choice, suggests_keywords
from ..stats.metrics import ALIASES
from .confidence import TESTED

_MOST_CASES = 1_000_000
#: A count lies within this many standard deviations of its mean, but for one chance in 10⁹.
_SPREADS = 6
#: How many sizes are tried at a time.
_AT_A_TIME = 256


@suggests_keywords
def cases_needed(
    metric: str,
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    expect: float,
    power: float = 0.8,
    confidence: float = 0.95,
    prevalence: float | None = None,
) -> int:
    """Return the size from which every study can promise a limit, with a given chance.

    It is for the exact one-sided binomial test, on independent cases, at a threshold that is fixed
    in advance. That test's power rises in a sawtooth, so a few smaller sizes reach it too.

    Parameters
    ----------
    metric : str
        Recall, specificity, an error rate, precision, NPV or the share flagged.
    at_least, at_most : float
        The limit to promise. Give one of them.
    expect : float
        The metric's true value, as you assume it. A pilot's estimate is often too good.
    power : float
        The chance that the study shows the limit, if ``expect`` is right.
    confidence : float
    prevalence : float, optional
        Without it, the result counts the cases that the metric is a share of: positives for recall,
        and flagged ones for precision. With it, all cases, of which that number is down to chance.

    Examples
    --------
    >>> import roc_widget as rw
    >>> rw.cases_needed("recall", at_least=0.8, expect=0.9)
    94
    >>> rw.cases_needed("recall", at_least=0.8, expect=0.9, prevalence=0.1)
    899
    """
    check_choice("metric", metric, [*TESTED, *ALIASES])
    name = ALIASES.get(metric, metric)
    if (at_least is None) == (at_most is None):
        raise ValueError("Give one limit: at_least= or at_most=.")
    is_above = at_most is None
    bound = as_share("at_least", at_least) if is_above else as_share("at_most", at_most)
    true = as_share("expect", expect, zero=True, one=True)
    risk, power = 1 - as_share("confidence", confidence), as_share("power", power)
    limit, true = (1 - bound, 1 - true) if is_above else (bound, true)
    if true >= limit:
        raise ValueError(
            f"expect={expect:g} is not {'above' if is_above else 'below'} the limit, so no study "
            "is large enough. Loosen the limit."
        )
    share = 1.0 if prevalence is None else _share_counted(name, as_share("prevalence", prevalence))
    return _Study(limit, true, risk, share).size_for(power)


def _share_counted(metric: str, prevalence: float) -> float:
    shares = {"recall": prevalence, "fnr": prevalence, "flagged_share": 1.0}
    shares |= dict.fromkeys(("specificity", "fpr"), 1 - prevalence)
    if metric not in shares:
        raise ValueError(
            f"{metric} is a share of one side of the threshold, whose size the prevalence does not "
            "give. Leave it out, and divide the result by the share of cases on that side."
        )
    return shares[metric]


@dataclass(frozen=True)
class _Study:
    """A test that a rate of errors is under ``limit``, where it really is ``true``."""

    limit: float
    true: float
    risk: float
    #: The chance that a case is one of those that the rate is a share of.
    share: float

    def size_for(self, power: float) -> int:
        """Find a size that surely has the power, and go down from it to the last that has not."""
        most = math.floor(_MOST_CASES / self.share)
        needed = most + 1
        if self._has(power, most):
            sure = bisect_left(range(4 * most), True, key=lambda n: self._has(power, n, floor=True))
            needed = self._after_last_short(sure, power)
        if needed > most:
            raise ValueError(
                f"That takes over {_MOST_CASES:,} cases. Loosen the limit, or ask for less power."
            )
        return needed

    def _after_last_short(self, sure: int, power: float) -> int:
        # The power changes little until the size has moved by a good part of its own chance spread.
        step = max(int(self._spread(sure) / self.share / 8), 1)
        for top in range(sure, -step, -step * _AT_A_TIME):
            sizes = np.arange(top, max(top - step * _AT_A_TIME, -step), -step).clip(0)
            if len(short := sizes[self._powers(sizes) < power]):
                between = range(short[0], short[0] + step)
                return int(short[0] + bisect_left(between, True, key=lambda n: self._has(power, n)))
        return 1

    def _spread(self, size: int) -> float:
        return math.sqrt(size * self.share * (1 - self.share))

    def _has(self, power: float, size: int, floor: bool = False) -> bool:
        return bool(self._powers(np.array([size]), floor)[0] >= power)

    def _powers(self, sizes: Array, floor: bool = False) -> Array:
        """The mean power over the numbers of cases that a study of each size may have to count."""
        from scipy.stats import binom

        reach = math.ceil(_SPREADS * (self._spread(sizes.max()) + 2)) if self.share < 1 else 0
        counted = np.round(sizes * self.share)[:, None] + np.arange(-reach, reach + 1)
        distinct, places = np.unique(counted.clip(0), return_inverse=True)
        powers = self._power_of_test(distinct, floor)[places.reshape(counted.shape)]
        return np.asarray((binom.pmf(counted, sizes[:, None], self.share) * powers).sum(axis=1))

    def _power_of_test(self, cases: Array, floor: bool) -> Array:
        """The chance of few enough errors. Its ``floor`` runs under the sawtooth and only rises."""
        from scipy.stats import binom

        allowed = binom.ppf(self.risk, cases, self.limit)
        allowed -= binom.cdf(allowed, cases, self.limit) > self.risk
        power = binom.cdf(allowed, cases, self.true)
        if not floor:
            return np.asarray(power)
        # The risk left over says how near the test is to allowing one more error.
        left_over = self.risk - binom.cdf(allowed, cases, self.limit)
        nearness = left_over / binom.pmf(allowed + 1, cases, self.limit)
        return np.asarray(power - (1 - nearness) * binom.pmf(allowed, cases, self.true))
