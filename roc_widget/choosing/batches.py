"""What to expect in a batch of new cases.

A batch differs from the estimate for two reasons: the sample did not pin the true rates down, and
the batch is a sample too. The first is the interval, and the second comes from simulating batches.
The two are added as independent errors are.
"""

import math

import numpy as np

from ..inputs.arrays import Array
from ..stats.amounts import Amounts
from ..stats.intervals import Intervals
from .outcome import Outcome

#: With so many batches, each end of a range is right to a tenth of a per cent of its coverage.
_DRAWS = 20_000
_ENDS = (0.025, 0.975)
#: What a case is paid as, in the order of ``Outcome.columns``. A review decides it rightly.
_PAID_AS = ("tn", "fn", "tn", "tp", "fp", "tp")
_IS_REVIEWED = (0, 0, 1, 1, 0, 0)

Forecast = tuple[float, float, float]


def forecast(outcome: Outcome, name: str, size: int) -> Forecast:
    """The number "flagged", "reviewed" or "fn", or the "cost", with its 95% range."""
    if math.isnan(mean := outcome.value(name) / outcome.everyone):
        return math.nan, math.nan, math.nan
    rng = np.random.default_rng(0)
    if name == "cost":
        ends, totals = outcome.cost_interval(), _costs(rng, outcome, size)
    else:
        ends = outcome.rule_out.of_cell(name) if name == "fn" else outcome.interval(name)
        totals = rng.binomial(size, min(mean, 1), _DRAWS)
    of_sample = np.abs(np.divide(ends, outcome.everyone) - mean)
    of_batch = np.abs(np.quantile(totals, _ENDS) / size - mean)
    down, up = np.hypot(of_sample, of_batch * math.sqrt(_cases_in_a_cluster(outcome.rule_in)))
    low, high = (mean - down) * size, (mean + up) * size
    if name == "cost":
        has_no_gains = outcome.rule_in.has_no_gains and outcome.review_cost >= 0
        return mean * size, max(low, 0) if has_no_gains else low, high
    # A count is whole, and one that was never seen may still turn up.
    most = math.ceil(high + math.sqrt(of_sample[1] * size))
    return mean * size, max(math.floor(low), 0), min(most, size)


def _costs(rng: np.random.Generator, outcome: Outcome, cases: int) -> Array:
    columns = outcome.columns
    if not outcome.has_zone:
        columns.insert(1, (0, 0))
    cells = np.nan_to_num(np.ravel(columns)).clip(0)
    unknown = max(outcome.everyone - cells.sum(), 0)
    shares = np.append(cells, unknown) / (cells.sum() + unknown)
    counts = rng.multinomial(cases, shares, _DRAWS)[:, :-1]
    totals = counts @ np.multiply(_IS_REVIEWED, float(outcome.review_cost))
    for cell, count in zip(_PAID_AS, counts.T, strict=True):
        end = outcome.rule_out if cell in ("tp", "fn") else outcome.rule_in
        cost = end.costs[cell]
        if isinstance(cost, Amounts) and cost.spread:
            # Amounts are skewed, as a gamma distribution is.
            count = rng.gamma(count / cost.spread, cost.spread)
        totals += end.mean_cost(cell) * count
    return np.asarray(totals)


def _cases_in_a_cluster(intervals: Intervals) -> float:
    """How many cases count as one, where they come in clusters."""
    if intervals.sampling.clusters is None:
        return 1.0
    overall = intervals.kish_size / float(intervals.rates.sizes[2])
    return max(overall, *intervals.sampling.inflation, 1.0)
