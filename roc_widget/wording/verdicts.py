"""Whether each limit holds, in words. ``js/wording/verdicts.ts`` writes the same."""

import math
from collections.abc import Iterator

from ..choosing.confidence import is_exact
from ..choosing.goal import OF_ZONE, TOTALS
from ..inputs.checks import plural
from ..inputs.scoring import PREMISE
from ..model.limits import Judged
from ..model.model import Model
from ..panels.formats import count, interval, metric_value, percent
from ..panels.view import View
from ..table.decimals import level_text
from .notes import some_names
from .searches import limit_text


def verdict_sentence(judged: Judged, model: Model, view: View) -> str:
    """A clause for each standing that the limit has on some curve."""
    limit, verdicts, data = judged.limit, judged.verdicts, model.data
    first, is_alone = next(iter(verdicts)), len(verdicts) == 1
    place = model.shown.index(first)
    per = verdicts[first].per if is_alone else None

    # From the view, since a text that is saved must not show a few cases' exact total.
    value = view.policies[place].outcome.value(limit.metric)
    value *= per / view.scenarios[place].total if per else 1

    def figure(value: float) -> str:
        """On other data, a total is said as a share of the cases or as so much for each."""
        if per is None:
            return metric_value(limit.metric, value)
        if limit.metric == "cost":
            return f"{count(value / per)} per case"
        return f"{percent(value / per)} of cases"

    def who(*standings: str) -> str | None:
        """The words that name the curves with these standings; None if there are none."""
        places = [index for index, one in verdicts.items() if one.standing in standings]
        if not places:
            return None
        if len(view.tracks) == 1 or data.is_all(first):
            return ""
        if len(places) == len(data.members):
            is_denied = "missed" in standings or "unknown" in standings
            return f" for {'any' if is_denied else 'every'} {data.kind.name}"
        return f" for {some_names([data.names[index] for index in places])}"

    vague = view.policies[place].outcome.range_if_vague(limit.metric)
    shown = view.about(limit.metric, place) + figure(value)
    it_is = f": it is {f'somewhere in {interval(limit.metric, *vague)}' if vague else shown}"
    clauses, broken = [], "missed" if judged.is_excused else "broken"
    if (names := who("missed", "broken")) is not None:
        clauses.append(f"is not met{names}" + it_is * is_alone)
    if (names := who("broken")) is not None:
        clauses.append(f"is {broken}{'' if is_alone else names}, by more than chance")
    if (names := who("unknown")) is not None:
        clauses.append(f"cannot be checked{names}" + it_is * bool(is_alone and vague))
    if (names := who("met")) is not None:
        clauses.append(f"is met on this sample{names}{_doubt(judged, first, model, view)}")
    if (names := who("promised")) is not None and judged.confidence:
        is_rough = not all(is_exact(model.scenario(index)) for index in verdicts)
        level = f"{'approximately ' if is_rough else ''}{level_text(judged.confidence)} confidence"
        level += "" if is_alone else " for each by itself"
        level += PREMISE if model.tracks[first].record.scoring.provenance == "fitted model" else ""
        clauses.append(f"holds on new cases like these{names}, with {level}")
    subject = limit_text(limit, view)
    if per:
        subject += f" in {count(per)} cases, or {figure(limit.bound)}"
    whose = " on all rows" if data.is_all(first) else ""
    sentences = [f"The limit “{subject}”{whose} {'. It '.join(clauses)}."]
    if limit.metric in TOTALS and not is_alone:
        total = sum(view.policies[index].outcome.value(limit.metric) for index in verdicts)
        scaled = ", scaled to its size" if any(one.per for one in verdicts.values()) else ""
        sentences.append(
            f"The limit is for each {data.kind.name}{scaled}, and together they come to "
            f"{view.about(limit.metric, *verdicts)}{count(total)}."
        )
    return " ".join([*sentences, *_about_periods(judged, data.names, broken)])


def _about_periods(judged: Judged, names: list[str], broken: str) -> Iterator[str]:
    failing, unknown = (
        [name for name, one in zip(names, judged.periods, strict=False) if one.standing == standing]
        for standing in ("broken", "unknown")
    )
    if (periods := len(judged.periods)) > len(unknown):
        where = f"it is {broken} in {some_names(failing)}" if failing else "none breaks it"
        scaled = ", each for its own size" if judged.limit.metric in TOTALS else ""
        yield f"Allowing for chance among {plural(periods, 'period')}{scaled}, {where}."
        if unknown:
            yield f"The labels leave it open in {some_names(unknown)}."


def _doubt(judged: Judged, index: int, model: Model, view: View) -> str:
    """What can be said, beyond this sample, of a limit that is only met on it."""
    limit = judged.limit
    if judged.confidence:
        return ", but is not promised for new cases"
    policy = view.policies[model.shown.index(index)]
    if len(judged.verdicts) > 1 or policy.is_joint:
        return ", and may slip on new data"
    if limit.metric in (*TOTALS, *OF_ZONE):
        return ""
    low, high = policy.outcome.interval(limit.metric)
    end, side = (low, "low") if limit.sign > 0 else (high, "high")
    if not math.isfinite(end) or (end - limit.bound) * limit.sign >= 0:
        return ""
    return f", but on new data it may be as {side} as {metric_value(limit.metric, end)}"
