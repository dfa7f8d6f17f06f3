"""The thresholds at which limits hold in the population.

A limit such as recall >= b is a one-sided binomial test at each row: with k hits among n cases,
it passes if P(Binomial(n, b) >= k) <= risk. The rows are tested in an order that is fixed in
advance, up to the first failure (fixed-sequence testing). So the chance that any row passes
wrongly is that of one test, however the best is then picked. Several limits share the risk
equally (Bonferroni). This is Learn then Test (Angelopoulos et al., 2021).
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import scipy

from ..inputs.arrays import Array
from ..stats.intervals import plausible_cells
from ..stats.metrics import why_unknown
from ..stats.per_unit import alarms_limit
from ..stats.proportions import Proportion
from ..stats.rates import Rates, rates_at, sampling_of, share_flagged
from ..table.table import CHUNK, Table, on_sides
from .goal import Limit
from .looks import likelihood_ratio, risk_of_a_look
from .scenario import Scenario
from .spans import Spans, as_spans

#: The shares that only rise or only fall as more is flagged. Each has the place of its rate among
#: recall, the false positive rate and the share flagged, and whether it is one minus that rate.
_MONOTONE = {
    "recall": (0, False),
    "fnr": (0, True),
    "fpr": (1, False),
    "specificity": (1, True),
    "flagged_share": (2, False),
}
#: The same for the shares of right decisions, among the flagged (0) and among the cleared (1).
_PREDICTIVE = {"precision": (0, False), "fdr": (0, True), "npv": (1, False)}
TESTED = _MONOTONE | _PREDICTIVE
#: The limits that can be promised on each metric: at least (1), at most (-1) or either (0).
PROMISABLE = dict.fromkeys([*_MONOTONE, "reviewed_share"], 0)
PROMISABLE |= {"precision": 1, "npv": 1, "fdr": -1, "fp_per_unit": -1}
#: With weights or clusters each row is slow to test, so a longer table is thinned.
_MOST_ROWS = 10_000
#: Every move of a threshold asks for the same spans again.
_KNOWN_SPANS: "WeakKeyDictionary[Table, dict[Any, Spans]]" = WeakKeyDictionary()
_MOST_KNOWN = 200
#: With fewer, the clusters say too little about how much they differ.
_FEWEST_CLUSTERS = 30


def as_rate(limit: Limit) -> tuple[int, bool, float]:
    """The place of the limit's rate, whether that must be high, and its bound."""
    place, is_complement = TESTED[limit.metric]
    bound = 1 - limit.bound if is_complement else limit.bound
    return place, (limit.sign > 0) != is_complement, min(max(bound, 0), 1)


def can_promise(limit: Limit) -> bool:
    return PROMISABLE.get(limit.metric) in (0, limit.sign)


def is_of_one_class(metric: str, table: Table) -> bool:
    """Whether a metric needs no class but those that the table has."""
    place = _MONOTONE.get(metric.replace("reviewed", "flagged"), (None,))[0]
    return metric in ("flagged", "reviewed") or (
        place is not None and bool((table.positives, table.negatives, 1)[place])
    )


@dataclass(frozen=True, eq=False)
class Tests:
    scenario: Scenario
    #: The chance of being wrong that each limit may take.
    risk: float
    #: Whether a pass makes a promise, and not an alarm. Skipped cases then count against it.
    is_promise: bool = True
    #: Whether the goal has no other limit, which labels may have been steered for.
    is_alone: bool = False

    @cached_property
    def _is_simple(self) -> bool:
        return sampling_of(self.scenario.table).simple

    @cached_property
    def _rows(self) -> Any:
        """The rows that are tested."""
        table = self.scenario.table
        is_all = (self._is_simple and not table.labelling) or len(table) <= _MOST_ROWS
        return range(len(table)) if is_all else table.spread_rows(_MOST_ROWS // 2)

    def _rates(self, rows: Any, by_class: bool = False) -> Rates:
        table = self.scenario.table
        if not self._is_simple:
            sampling = sampling_of(table).by_class if by_class else sampling_of(table)
            rates = rates_at(table.totals(rows), table.overall, sampling, 0.95)
            return self._with_skips(rates, rows) if self.is_promise else rates
        # The same, without the work that only weights and clusters need.
        classes = np.array([table.positives, table.negatives, table.positives + table.negatives])
        tp, fp = table.counts(rows)[:2]
        shares = np.stack(np.broadcast_arrays(tp, fp, table.positives), -1) / classes.clip(1e-300)
        sizes = classes * (table.cases / classes[2])
        return Rates(shares, sizes.clip(1e-300), np.eye(3))

    def _with_skips(self, rates: Rates, rows: Any) -> Rates:
        """A case that nobody could label counts as a wrong decision, on either side."""
        table = self.scenario.table
        if (skipped := table.columns.get("skipped")) is None:
            return rates
        (tp, fp, fn, tn), (lost, gained) = table.counts(rows), on_sides(skipped[rows], skipped[-1])
        sides = tp / np.maximum(tp + fp + lost, 1), (fn + gained) / np.maximum(fn + tn + gained, 1)
        return rates._replace(shares=np.stack([*sides, rates.shares[..., 2]], -1))

    @cached_property
    def _risk_of_labels(self) -> float:
        """What a test that rests on the labels may take."""
        if self.is_promise and (labelling := self.scenario.table.labelling):
            return risk_of_a_look(self.risk, labelling.count)
        return self.risk

    def passes(self, limit: Limit, rows: Any) -> Any:
        """Whether each row, taken by itself, shows that a limit on a ``TESTED`` metric holds."""
        place, is_above, bound = as_rate(limit)
        if limit.metric in _PREDICTIVE:
            right, wrong, needed = self._decisions(rows, place, bound, is_above)
            return Proportion.counted(right, wrong).p_value(needed, is_above) <= self.risk
        if place < 2 and (labelling := self.scenario.table.labelling):
            if not labelling.count:
                return np.zeros(np.shape(rows), bool)
            if labelling.is_even and self.is_alone and is_above == (place == 0):
                return self._likelihood_ratio(rows, place, bound) >= 1 / self.risk
        prevalence = self.scenario.own_prevalence if place == 2 else None
        rates = self._rates(rows, by_class=bool(prevalence))
        if self.is_one_by_one(limit):
            # A class lies on both sides, so its rate has no one test. Take its least plausible.
            cells = plausible_cells(rates, -scipy.special.ndtri(self._risk_of_labels), careful=True)
            shares = cells[place] / (cells[place] + cells[place + 2])
            return shares.min() >= bound if is_above else shares.max() <= bound
        if prevalence:
            # A mixture of the two classes' shares, each at its own exact limit.
            each = rates.proportion(slice(2))
            least = (each if is_above else each.complement).least(self.risk / 2)
            return least @ [prevalence, 1 - prevalence] >= (bound if is_above else 1 - bound)
        proportion = share_flagged(rates) if place == 2 else rates.proportion(place)
        return proportion.p_value(bound, is_above) <= self.risk

    def _likelihood_ratio(self, rows: Any, place: int, bound: float) -> Any:
        """That of a class's labelled cases, for a better rate than the limit against the limit.

        With labels at random it ever reaches 1 / risk with a chance of at most that risk, however
        often one looks (Ville's inequality).
        """
        table = self.scenario.table
        labelled = table.columns[("tp_labelled", "fp_labelled")[place]]
        right, wrong = on_sides(labelled[rows], labelled[-1])[:: -1 if place else 1]
        if (skipped := table.columns.get("skipped")) is not None and table.labelling:
            weight = (table.positives + table.negatives) / table.labelling.count
            wrong = wrong + on_sides(skipped[rows], skipped[-1])[1 - place] / weight
        return likelihood_ratio(right, wrong, 1 - bound if place else bound)

    def is_one_by_one(self, limit: Limit) -> bool:
        """Whether ``passes`` takes only one row at a time."""
        is_of_a_class = _MONOTONE.get(limit.metric, (2,))[0] < 2
        return is_of_a_class and sampling_of(self.scenario.table).by_side

    def spans(self, limit: Limit) -> Spans:
        """The rows at which a limit can be promised."""
        table = self.scenario.table
        if why_unknown(limit.metric, table) or table.is_lopsided or self.too_few_clusters(limit):
            return []
        if limit.metric == "fp_per_unit":
            return remembered(self, limit, lambda: self._per_unit(limit.bound))
        if not (table.has_trade_off or table.labelling or is_of_one_class(limit.metric, table)):
            return []
        find, rows = self._monotone if limit.metric in _MONOTONE else self._predictive, self._rows
        return remembered(
            self, limit, lambda: [(int(rows[a]), int(rows[b])) for a, b in find(limit) if a <= b]
        )

    def _per_unit(self, bound: float) -> Spans:
        table, z = self.scenario.table, -scipy.special.ndtri(self.risk)
        at = {name: table.columns[name].astype(float) for name in ("fp", "fp_fp", "fp_most")}
        failure = int(np.append(alarms_limit(at, table.units, z) > bound, True).argmax())
        return [(0, failure - 1)] if failure else []

    def _clusters_needed(self, limit: Limit) -> int:
        """Where clusters fail as a whole, m of them show no failure with a chance of bound ** m."""
        is_above, bound = as_rate(limit)[1:] if limit.metric in TESTED else (False, limit.bound)
        share = min(max(bound if is_above else 1 - bound, 1e-12), 1 - 1e-12)
        return max(math.ceil(math.log(self.risk) / math.log(share)), _FEWEST_CLUSTERS)

    def too_few_clusters(self, limit: Limit) -> tuple[int, int] | None:
        """How many clusters hold the metric's cases and how many it takes, if those are too few."""
        if limit.metric == "fp_per_unit":
            units = int(self.scenario.table.units)
            return (units, _FEWEST_CLUSTERS) if units < _FEWEST_CLUSTERS else None
        if (holding := sampling_of(self.scenario.table).holding) is None:
            return None
        held, needed = holding[_MONOTONE.get(limit.metric, (2,))[0]], self._clusters_needed(limit)
        return (held, needed) if held < needed else None

    def _monotone(self, limit: Limit) -> Spans:
        is_above = as_rate(limit)[1]
        edge = bisect_left(self._rows, True, key=lambda row: self.passes(limit, row) == is_above)
        return [(edge, len(self._rows) - 1)] if is_above else [(0, edge - 1)]

    def _decisions(
        self, rows: Any, side: int, bound: float, is_above: bool = True
    ) -> tuple[Array, Array, Array]:
        """Right and wrong decisions as independent cases, and the share of right ones needed.

        Weights and another prevalence make a case of one class count for more than one of the
        other, which changes the share that is needed.
        """
        table, factors = self.scenario.table, self.scenario.own_factors
        shares, sizes, _, by_side, unknown = self._rates(rows)
        if by_side:
            positive = shares[..., side]
            cases = np.stack([positive, 1 - positive], -1) * sizes[..., side, None]
            each = np.array(factors[:2])
        else:
            on_side = 1 - shares[..., :2] if side else shares[..., :2]
            cases = on_side * sizes[..., :2]
            each = np.multiply([table.positives, table.negatives], factors[:2]) / sizes[..., :2]
        needed = np.clip(bound, 1e-12, 1 - 1e-12)
        if table.labelling:
            # Rows that no label speaks for count against whatever is to be shown.
            lacking = unknown[..., side] if table.is_estimated else 1.0
            needed = (bound - lacking * (not is_above)) / np.maximum(1 - lacking, 1e-12)
            cases = cases * np.expand_dims((needed < 1) | (not is_above), -1)
            return cases[..., side], cases[..., 1 - side], np.clip(needed, 0, 1)
        if not (table.positives and table.negatives):
            return cases[..., side], cases[..., 1 - side], needed
        wrong = each[..., 1 - side] * needed
        needed = wrong / (wrong + each[..., side] * (1 - needed))
        if not self._is_simple and by_side == (self.scenario.prevalence is not None):
            # The needed share rests on the sample's prevalence, which the test takes as certain.
            overall = self._rates(0, by_class=True)
            of_prevalence = 1 / (overall.sizes[2] * overall.shares[2] * (1 - overall.shares[2]))
            assumed = (1 / cases.clip(1)).sum(axis=-1)
            own = assumed if by_side else ((1 - on_side) / cases.clip(1)).sum(axis=-1)
            cases = cases / np.maximum((own + of_prevalence) / assumed, 1)[..., None]
        return cases[..., side], cases[..., 1 - side], needed

    def _at_steps(self, steps: Any, side: int, bound: float) -> tuple[Array, Array, Array]:
        """``steps`` count the tested rows from the end at which the side is empty."""
        places = len(self._rows) - 1 - steps if side else steps
        rows = places if isinstance(self._rows, range) else self._rows[places]
        return self._decisions(rows, side, bound)

    def _predictive(self, limit: Limit) -> Spans:
        """These can fall and rise again, so the tests run from a few starts that share the risk."""
        (side, _, bound), last = as_rate(limit), len(self._rows) - 1
        if self.scenario.table.labelling:
            return self._each_by_itself(side, bound)
        first, clusters = 0, self.scenario.table.clusters
        if clusters:
            holding = clusters.sums.products["cleared_clusters" if side else "flagged_clusters"]
            rising = holding[self._rows][:: -1 if side else 1]
            first = int(np.searchsorted(rising, self._clusters_needed(limit)))
        starts = [max(start, first) for start in self._starts(side, bound)]
        spans, risk = [], 0.0
        for start, end in zip(starts, [*starts[1:], last + 1], strict=True):
            risk += self.risk / len(starts)
            failure = self._first_failure(start, end, side, bound, risk)
            spans.append((last - failure + 1, last - start) if side else (start, failure - 1))
            # A run that fails has spent its risk. One that reaches the next start passes it on.
            if failure < end:
                risk = 0.0
        return spans

    def _each_by_itself(self, side: int, bound: float) -> Spans:
        rows = np.asarray(self._rows)
        tp, fp, fn, tn = self.scenario.table.counts(rows)
        passing = tn > bound * (fn + tn) if side else tp > bound * (tp + fp)
        right, wrong, needed = self._decisions(rows[passing], side, bound)
        passing[passing] = Proportion.counted(right, wrong).p_value(needed) <= self._risk_of_labels
        return as_spans(passing)

    def _starts(self, side: int, bound: float) -> list[int]:
        """Half of the most cases that could meet the bound, half of that, and so on.

        The halving ends near the fewest cases that could pass if all were right.
        """
        last = len(self._rows) - 1
        if sampling_of(self.scenario.table).by_side:
            # A side's effective size falls where heavy cases join it, so count up to its largest.
            right, wrong, needed = self._at_steps(np.arange(last + 1), side, bound)
            cases_at = np.maximum.accumulate(right + wrong).__getitem__
            most = right.max() / needed
        else:

            def cases_at(step: Any, /) -> Any:
                return sum(self._at_steps(step, side, bound)[:2])

            right, _, needed = self._at_steps(last, side, bound)
            most = right / needed
        fewest = math.log(self.risk) / math.log(float(needed))
        sizes = [max(min(float(most), cases_at(last)) / 2, fewest)]
        while sizes[0] / 2 >= 1.5 * fewest:
            sizes.insert(0, sizes[0] / 2)
        # One bisection for all sizes, since each step costs the same for one row as for many.
        low, high = np.zeros(len(sizes), np.intp), np.full(len(sizes), last)
        while (low < high).any():
            middle = (low + high) // 2
            is_short = (cases_at(middle) < np.subtract(sizes, 1e-9)) & (low < high)
            low, high = np.where(is_short, middle + 1, low), np.where(is_short, high, middle)
        return list(low.tolist())

    def _first_failure(self, start: int, end: int, side: int, bound: float, risk: float) -> int:
        for first in range(start, end, CHUNK):
            steps = np.arange(first, min(first + CHUNK, end))
            right, wrong, needed = np.broadcast_arrays(*self._at_steps(steps, side, bound))
            # Rows far inside the limit need no exact test.
            variance = (right + wrong) * needed * (1 - needed)
            room = (0.5 - scipy.special.ndtri(risk)) * np.sqrt(variance)
            near = np.flatnonzero((variance < 100) | (right < (right + wrong) * needed + room))
            for some in np.split(near, range(256, len(near), 256)):
                chances = Proportion.counted(right[some], wrong[some]).p_value(needed[some])
                if len(failed := some[chances > risk]):
                    return int(steps[failed[0]])
        return end

    @cached_property
    def _cases_behind_reviews(self) -> float:
        """One effective size serves for a zone wherever it lies."""
        rates = self._rates(self._rows[len(self._rows) // 2], bool(self.scenario.prevalence))
        if prevalence := self.scenario.own_prevalence:
            # Resizing the classes weighs their cases unequally.
            return float((rates.sizes[:2] / [prevalence, 1 - prevalence]).min())
        return float(share_flagged(rates).size)

    def most_reviewed(self, share: float) -> float:
        """The largest share of the sample in a zone whose true share is at most ``share``.

        The zone may lie anywhere, so the risk is spread over all its places.
        """
        size = self._cases_behind_reviews

        def fails(cases: int) -> bool:
            return Proportion(cases / size, size).p_value(share, False) > self.risk / size

        return (bisect_left(range(int(size) + 1), True, key=fails) - 1) / size

    def fewest_over(self, share: float) -> float:
        """The least share of the sample in one zone which shows that its true share is higher."""
        size = self._cases_behind_reviews

        def passes(cases: int) -> bool:
            return Proportion(cases / size, size).p_value(share) <= self.risk

        return bisect_left(range(int(size) + 1), True, key=passes) / size


def remembered(tests: Tests, limit: Limit, find: Callable[[], Spans]) -> Spans:
    scenario, known = tests.scenario, _KNOWN_SPANS.setdefault(tests.scenario.table, {})
    costs = scenario.costs if limit.metric == "cost" else None
    terms = tests.risk, tests.is_promise, tests.is_alone
    key = limit, terms, scenario.prevalence, scenario.population, costs
    if (spans := known.get(key)) is None:
        if len(known) > _MOST_KNOWN:
            known.clear()
        spans = known[key] = find()
    return spans


def is_exact(scenario: Scenario) -> bool:
    """Whether the tests keep their risk exactly. Effective sizes only come near it."""
    is_refitted = scenario.scoring.provenance == "out of fold"
    is_mixed = scenario.population and scenario.prevalence
    return sampling_of(scenario.table).simple and not (is_mixed or is_refitted)
