"""The thresholds at which limits hold in the population. ``js/core/confidence.ts`` does the same.

Each limit is a binomial test at each row, made in an order that is fixed in advance and stopped
at the first failure. So the chance that any row passes wrongly is that of one test, however the
best of them is then picked. Several limits share the risk equally.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from ..inputs.arrays import Array
from ..stats.rates import Rates, rates_at, sampling_of, size_of_share_flagged
from ..table.table import CHUNK
from .goal import Limit
from .scenario import Scenario

#: Ranges of rows, each from its first to its last.
Spans = list[tuple[int, int]]
#: The shares that only rise as more is flagged: of which cases, and whether it is the complement.
_MONOTONE = {
    "recall": (0, False),
    "fnr": (0, True),
    "fpr": (1, False),
    "specificity": (1, True),
    "flagged_share": (2, False),
}
_PREDICTIVE = {("precision", 1), ("fdr", -1), ("npv", 1)}
#: With weights or clusters each row is slow to test, so a longer table is thinned.
_MOST_ROWS = 10_000


def check_supported(limit: Limit) -> None:
    if limit.metric in ("flagged", "reviewed"):
        raise ValueError(
            f"{limit.metric} counts these very cases, so it says nothing of others. With "
            f'confidence, limit "{limit.metric}_share" instead.'
        )
    if (
        limit.metric not in (*_MONOTONE, "reviewed_share")
        and (limit.metric, limit.sign) not in _PREDICTIVE
    ):
        raise ValueError(
            f"There is no exact test for {limit}. With confidence, limit recall, specificity, "
            "their complements or the share flagged, or set a least precision or NPV."
        )


def p_value(hits: Any, misses: Any, share: Any) -> Any:
    """The chance of at least this many hits, were their true share only ``share``."""
    return np.where(hits > 0, special.betainc(np.maximum(hits, 1e-300), misses + 1, share), 1.0)


@dataclass(frozen=True, eq=False)
class Tests:
    scenario: Scenario
    #: The chance of being wrong that each limit may take.
    risk: float
    #: Pretend to have this many times the cases, to see how many more a limit would need.
    scale: float = 1.0

    @cached_property
    def is_exact(self) -> bool:
        return sampling_of(self.scenario.table).simple

    @cached_property
    def _rows(self) -> Any:
        table = self.scenario.table
        is_all = self.is_exact or len(table) <= _MOST_ROWS
        return range(len(table)) if is_all else table.spread_rows(_MOST_ROWS // 2)

    def _rates(self, places: Any) -> Rates:
        table = self.scenario.table
        rows = places if isinstance(self._rows, range) else self._rows[places]
        if not self.is_exact:
            rates = rates_at(table.totals(rows), table.totals(-1), sampling_of(table), 0.95)
            return rates._replace(sizes=rates.sizes * self.scale)
        # The same, without the work that only weights and clusters need.
        classes = np.array([table.positives, table.negatives, table.positives + table.negatives])
        tp, fp = table.counts(rows)[:2]
        shares = np.stack(np.broadcast_arrays(tp, fp, table.positives), -1) / classes.clip(1e-300)
        return Rates(shares, classes * (table.cases / classes[2] * self.scale), np.eye(3))

    def spans(self, limit: Limit) -> Spans:
        table = self.scenario.table
        if not table.positives or not table.negatives:
            return []
        find = self._monotone if limit.metric in _MONOTONE else self._predictive
        return [(int(self._rows[a]), int(self._rows[b])) for a, b in find(limit) if a <= b]

    def _monotone(self, limit: Limit) -> Spans:
        side, is_complement = _MONOTONE[limit.metric]
        bound = min(max(1 - limit.bound if is_complement else limit.bound, 0), 1)
        wants_more = (limit.sign > 0) != is_complement
        target, last = bound if wants_more else 1 - bound, len(self._rows) - 1

        def passes(place: int) -> bool:
            rates = self._rates(place)
            if side == 2 and (prevalence := self.scenario.own_prevalence):
                # A mixture of the two classes' shares, each at its own exact limit.
                shares = rates.shares[:2] if wants_more else 1 - rates.shares[:2]
                hits, sizes = shares * rates.sizes[:2], rates.sizes[:2]
                least = special.betaincinv(hits.clip(1e-300), sizes - hits + 1, self.risk / 2)
                return bool(least @ [prevalence, 1 - prevalence] >= target)
            share, size = (
                size_of_share_flagged(rates)
                if side == 2
                else (rates.shares[side], rates.sizes[side])
            )
            hits = size * (share if wants_more else 1 - share)
            return bool(p_value(hits, max(size - hits, 0), target) <= self.risk)

        edge = bisect_left(range(last + 1), True, key=lambda place: passes(place) == wants_more)
        return [(edge, last)] if wants_more else [(0, edge - 1)]

    def _evidence(self, steps: Any, side: int, target: float) -> tuple[Array, Array, Array]:
        """Right and wrong calls as independent cases, and the share of right ones that is needed.

        ``steps`` count from the end where nothing is called: the top for precision (side 0), and
        the bottom for NPV. Weights and another prevalence change the share that is needed.
        """
        table, factors = self.scenario.table, self.scenario.own_factors
        shares, sizes, _ = self._rates(len(self._rows) - 1 - steps if side else steps)
        called = 1 - shares[..., :2] if side else shares[..., :2]
        calls = called * sizes[..., :2]
        each = (
            np.array([table.positives * factors.tp, table.negatives * factors.fp]) / sizes[..., :2]
        )
        wrong = each[..., 1 - side] * target
        needed = wrong / (wrong + each[..., side] * (1 - target))
        if not self.is_exact and self.scenario.prevalence is None:
            # Clusters may leave the prevalence less certain than the test takes it to be.
            assumed = (1 / calls.clip(1)).sum(axis=-1)
            of_prevalence = 1 / (sizes[..., 2] * shares[..., 2] * (1 - shares[..., 2]))
            true = ((1 - called) / calls.clip(1)).sum(axis=-1) + of_prevalence
            calls = calls / np.maximum(true / assumed, 1)[..., None]
        return calls[..., side], calls[..., 1 - side], needed

    def _predictive(self, limit: Limit) -> Spans:
        """These can fall and rise again, so tests run from a few starts that share the risk."""
        side, last = int(limit.metric == "npv"), len(self._rows) - 1
        target = min(
            max(1 - limit.bound if limit.metric == "fdr" else limit.bound, 1e-12), 1 - 1e-12
        )

        def calls_at(step: int) -> float:
            hits, misses, _ = self._evidence(step, side, target)
            return float(hits + misses)

        hits, _, needed = self._evidence(last, side, target)
        # Start halfway to the most calls that could meet the target, then at a quarter of that,
        # and so on, while a run of right calls that short could still pass.
        fewest = math.log(self.risk) / math.log(float(needed))
        sizes = [max(min(float(hits / needed), calls_at(last)) / 2, fewest)]
        while sizes[-1] / 4 >= 2 * fewest:
            sizes.append(sizes[-1] / 4)
        starts = [
            min(bisect_left(range(last + 1), size - 1e-9, key=calls_at), last)
            for size in sizes[::-1]
        ]

        spans, risk = [], 0.0
        for start, end in zip(starts, [*starts[1:], last + 1], strict=True):
            risk += self.risk / len(starts)
            failure = self._first_failure(start, end, side, target, risk)
            spans.append((last - failure + 1, last - start) if side else (start, failure - 1))
            # A run that reaches the next start has spent nothing, and passes its risk on.
            risk *= failure == end
        return spans

    def _first_failure(self, start: int, end: int, side: int, target: float, risk: float) -> int:
        for first in range(start, end, CHUNK):
            steps = np.arange(first, min(first + CHUNK, end))
            hits, misses, needed = np.broadcast_arrays(*self._evidence(steps, side, target))
            # Rows far inside the limit need no exact test.
            variance = (hits + misses) * needed * (1 - needed)
            margin = (
                hits - (hits + misses) * needed - (0.5 - special.ndtri(risk)) * np.sqrt(variance)
            )
            near = np.flatnonzero((variance < 100) | (margin < 0))
            for some in np.split(near, range(256, len(near), 256)):
                if len(failed := some[p_value(hits[some], misses[some], needed[some]) > risk]):
                    return int(steps[failed[0]])
        return end

    def most_reviewed(self, share: float) -> float:
        """The largest share of the sample in a zone whose true share is at most ``share``.

        The zone may lie anywhere, so the risk is spread over all its places.
        """
        rates = self._rates(len(self._rows) // 2)
        size = float(size_of_share_flagged(rates)[1])
        if prevalence := self.scenario.own_prevalence:
            # Resizing the classes weighs their cases unequally.
            mix = np.array([prevalence, 1 - prevalence])
            size = float((rates.sizes[:2] / mix).min())
        cases = range(int(size) + 1)
        most = bisect_left(
            cases, True, key=lambda n: p_value(size - n, n, 1 - share) > self.risk / size
        )
        return (most - 1) / size


def overlap(a: Spans, b: Spans) -> Spans:
    """The rows in both, with neighbouring spans joined."""
    joined: Spans = []
    for first, last in sorted((max(p, r), min(q, s)) for p, q in a for r, s in b):
        if first <= last:
            is_next = joined and joined[-1][1] + 1 == first
            joined.append((joined.pop()[0] if is_next else first, last))
    return joined


def qualifying(tests: Tests, limits: list[Limit]) -> Spans:
    spans = [(0, len(tests.scenario.table) - 1)]
    for limit in limits:
        spans = overlap(spans, tests.spans(limit))
    return spans


def as_mask(spans: Spans, rows: Array) -> Array:
    return np.logical_or.reduce(
        [rows < 0, *((rows >= first) & (rows <= last) for first, last in spans)]
    )
