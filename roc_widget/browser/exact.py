"""What the browser cannot work out: counts between its rows, and the tests of each limit."""

from collections.abc import Iterable

from ..choosing.goal import OF_ZONE, ROUNDING
from ..choosing.spans import as_mask, as_spans
from ..choosing.verdicts import Trial, Verdict
from ..inputs.arrays import Array
from ..model.decision import Pair
from ..model.limits import held_limits
from ..model.model import Model
from ..panels.tracks import Track
from . import protocol
from .state import columns_at, fine_data, pack


def fine_message(model: Model, with_data: bool) -> protocol.Fine:
    data = fine_data(model.prepared)
    rows = exact_rows(model, model.shown)
    return protocol.Fine(edition=data["edition"], data=data if with_data else None, exact=rows)


def exact_rows(model: Model, curves: Iterable[int]) -> protocol.Exact | None:
    if all(track.kept is None for track in model.tracks):
        return exact(model, [], model.tracks) if any(model.decision.limits) else None
    wanted = [(index, model.current[index]) for index in curves]
    if model.decision.review_from is not None:
        wanted += [(index, model.decision.review_from) for index in model.shown]
    pin = model.settings.pinned, model.settings.pinned_from
    wanted += [(model.selected, end) for end in pin if end is not None]
    rows = [_true_row(model, i, at) for i, at in wanted if model.tracks[i].table.is_exact_at(at)]
    return exact(model, rows, model.tracks)


def _true_row(model: Model, index: int, threshold: float) -> protocol.ExactRow:
    scenario, classes, matrix = model.scenario(index), model.data.multiclass, None
    if classes and model.data.is_overview(index) and threshold not in model.tracks[0].thresholds:
        matrix = pack(classes.confusion_matrix(threshold).to_numpy().ravel())
    columns = columns_at(scenario, scenario.table.row_at([threshold]))
    totals = {name: float(column[0]) for name, column in columns.items()}
    return protocol.ExactRow(curve=index, threshold=threshold, totals=totals, matrix=matrix)


def exact(model: Model, rows: list[protocol.ExactRow], sent: list[Track]) -> protocol.Exact:
    """``sent`` are the curves as the browser has them."""

    def tests_of(index: int, trial: Trial) -> list[protocol.Tested]:
        return [_tested(index, trial, one, sent[index].thresholds) for one in trial.verdicts]

    tested, watched = [], []
    for index, trial, periods in held_limits(model):
        tested += tests_of(index, trial)
        watched += [one for place, own in enumerate(periods) for one in tests_of(place, own)]
    return protocol.Exact(
        basis=model.basis,
        selected=model.selected,
        match=model.decision.match,
        thresholds=model.current,
        reviewFrom=model.decision.review_from,
        rows=rows,
        tested=tested,
        watched=watched,
    )


def _tested(index: int, trial: Trial, verdict: Verdict, thresholds: Array) -> protocol.Tested:
    limit, tests, scenario = verdict.limit, trial.search.tests, trial.policy.scenario
    promised: list[Pair] = []
    broken: list[Pair] = []
    if limit.metric in OF_ZONE:
        capacity = min(trial.search.capacity, scenario.total) + scenario.total * ROUNDING
        promised = [(0, capacity)] if tests else []
        broken = [(trial.reviews_that_break(limit), 2 * scenario.total)]
    elif not trial.policy.is_joint:
        rows = scenario.table.row_at(thresholds)
        promised = _ranges(thresholds, as_mask(tests.spans(limit), rows)) if tests else []
        broken = _ranges(thresholds, trial.broken_at(limit, rows))
    return protocol.Tested(
        curve=index,
        limit=limit,
        confidence=trial.goal.confidence,
        per=trial.goal.per,
        standing=verdict.standing,
        promised=promised,
        broken=broken,
    )


def _ranges(thresholds: Array, mask: Array) -> list[Pair]:
    return [tuple(sorted(thresholds[list(span)].tolist())) for span in as_spans(mask)]
