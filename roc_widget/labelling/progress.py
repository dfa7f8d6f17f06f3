"""Where the labelling stands: facts about the labels so far, and no forecasts."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..choosing.confidence import TESTED, as_rate
from ..choosing.drawing import FIRST_LOOK
from ..choosing.goal import Goal, Limit
from ..choosing.looks import fewest_for_a_promise
from ..choosing.neighbours import forced
from ..choosing.search import Search
from ..choosing.shortfalls import best_bound
from ..choosing.verdicts import Trial
from ..inputs.checks import plural
from ..model.decision import Found, found_at
from ..model.model import Model
from ..model.showing import view_of
from ..panels.formats import count
from ..table.decimals import level_text
from ..wording.searches import limit_text
from .answers import Answers

#: A promise that flags this share of the cases is no place to stop.
_ALMOST_ALL = 0.9
#: Past this, a few slips in a hundred answers can stand in the way of a promise.
_STRICT = 0.9
#: A person sees the result after every answer, so the risk of a false "out of reach" is divided.
_LOOKS = 20
_ROWS_TRIED = 4000


def best_promise(model: Model) -> Found | None:
    """The best single threshold for the limits, unless that flags every case or none."""
    if not (goal := model.decision.limits[0]) or goal.needs_zone:
        return None
    search = Search(model.scenario(0), goal)
    if (choice := search.best()) is None or forced(search, choice):
        return None
    return found_at(search.thresholds(choice)[0])


def progress(model: Model, answers: Answers) -> list[str]:
    goal, table = model.decision.limits[0], model.track.table
    labels = table.labelling.count if table.labelling else table.cases
    after, sentences = f"After {plural(labels, 'label')}", []
    if not labels:
        sentences.append("Answer for the case above.")
    elif not (goal and goal.confidence) or goal.needs_zone:
        sentences.append(f"{after}, the next cases narrow the intervals at the threshold.")
    else:
        sentences += _standing(model, goal, after)
    strict = [one for one in (goal.limits if goal else ()) if _needed_share(one) > _STRICT]
    if strict and labels < FIRST_LOOK:
        sentences.append("Answer with care: at so strict a limit, your own slips count against it.")
    return [*sentences, *_about_answers(answers)]


def _needed_share(limit: Limit) -> float:
    """The share of right decisions that a limit asks for."""
    if limit.metric not in TESTED or limit.metric.startswith("flagged"):
        return 0.0
    return limit.bound if limit.sign > 0 else 1 - limit.bound


def _held(model: Model, goal: Goal) -> str:
    view = view_of(model)
    return " and ".join(f"a {limit_text(x, view).replace(' at ', ' of at ')}" for x in goal.limits)


def _standing(model: Model, goal: Goal, after: str) -> Iterator[str]:
    search, everyone = Search(model.scenario(0), goal), model.track.table.everyone
    threshold, flagged = _best(model, search) or ("", np.nan)
    if flagged >= _ALMOST_ALL * everyone:
        share = "every case" if flagged == everyone else "almost every case"
        yield (
            f"{after}, to be {level_text(goal.confidence or 0)} sure of {_held(model, goal)}, you "
            f"would have to flag {share}."
        )
    elif flagged > 0:
        yield f"{after}, {threshold} holds {_held(model, goal)}. It flags {_cases(flagged)}."
        return
    else:
        limits = "limit" if len(goal.limits) == 1 else "limits"
        yield f"{after}, the {limits} cannot be promised."
        yield from _out_of_reach(model, goal)
    yield from _lesser_promise(model, search)
    yield from _positives_needed(model, goal)


def _cases(flagged: float) -> str:
    return plural(round(flagged), "case")


def _best(model: Model, search: Search) -> tuple[str, float] | None:
    """The threshold that a search finds, and the number that it flags."""
    if (choice := search.best()) is None:
        return None
    threshold, table = search.thresholds(choice)[0], model.track.table
    return model.track.record.threshold_text(threshold), table.flagged[table.row_at(threshold)]


def _lesser_promise(model: Model, search: Search) -> Iterator[str]:
    """The first limit that can be eased to a promise, with the others held."""
    table = model.track.table
    rows = table.spread_rows(_ROWS_TRIED)
    # A limit that flagging everything would keep is eased until it can be kept without that.
    useful = replace(search, among=rows[table.flagged[rows] < _ALMOST_ALL * table.everyone])
    for limit in (one for one in search.goal.limits if _needed_share(one)):
        others = [one for one in search.goal.limits if one is not limit]
        if useful.with_limits(others, "flagged").best(1) is None:
            continue
        if (reach := best_bound(useful, limit, others)) is None:
            continue
        eased = replace(limit, bound=reach)
        limits = tuple(eased if one is limit else one for one in search.goal.limits)
        lesser = replace(useful, goal=replace(search.goal, limits=limits))
        if (best := _best(model, lesser)) and best[1]:
            held = _held(model, lesser.goal)
            yield f"For now, {best[0]} holds {held}, and flags {_cases(best[1])}."
            return


def _out_of_reach(model: Model, goal: Goal) -> Iterator[str]:
    """A threshold is ruled out where the labels break a limit beyond chance."""
    table, policy = model.track.table, view_of(model).policies[0]
    trial, rows = Trial(policy, replace(goal, confidence=None), _LOOKS), np.arange(1, len(table))
    if len(table) > _ROWS_TRIED:
        rows = np.union1d(rows[:_ROWS_TRIED], table.spread_rows(_ROWS_TRIED)[1:])
    is_broken = np.any([trial.broken_at(limit, rows) for limit in goal.limits], axis=0)
    most = table.flagged[rows[~is_broken]].max(initial=0)
    wanted = "the limit" if len(goal.limits) == 1 else "the limits together"
    # The few highest scores can never be ruled out, and are no use either.
    if table.labelling and most < table.labelling.count / 2:
        but = f", except by flagging at most {count(most)}" if most else ""
        yield f"Beyond chance, the labels show that no threshold meets {wanted}{but}."


def _positives_needed(model: Model, goal: Goal) -> Iterator[str]:
    (limit, *others), labelling = goal.limits, model.track.table.labelling
    if others or limit.metric not in ("recall", "fnr") or not (labelling and labelling.is_even):
        return
    needed = fewest_for_a_promise(as_rate(limit)[2], 1 - (goal.confidence or 0))
    seen = int(labelling.columns["tp_labelled"][-1])
    yield f"This limit takes at least {plural(needed, 'positive')}, and has {seen:,} so far."


def _about_answers(answers: Answers) -> Iterator[str]:
    ledger = answers.ledger
    if skipped := len(answers.skipped):
        yield f"Promises are harder, since they take {plural(skipped, 'skipped case')} as wrong."
    if late := answers.arrivals:
        owed = sum(one.owed for one in late)
        yield f"Rows were added. They count against a limit until {owed:,} more have an answer."
    if waiting := len(ledger.given) - len(ledger.counted):
        yield (
            f"The scores have changed since {plural(waiting, 'earlier answer')}. Each is kept, and "
            "counts again if its row is picked anew."
        )
    if answers.marked.any():
        yield "The labels that you passed are all positive, so each counts once its row is picked."
    if ledger.changed:
        yield f"Set aside, since their rows have changed: {plural(ledger.changed, 'answer')}."
    if ledger.absent:
        yield f"The file also keeps {plural(ledger.absent, 'answer')} for other rows."
