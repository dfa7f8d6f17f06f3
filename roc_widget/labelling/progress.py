"""Where the labelling stands, and what more labels would buy."""

from ..choosing.confidence import as_rate
from ..choosing.drawing import FIRST_LOOK, Seen, depth_within_reach
from ..choosing.goal import Goal
from ..choosing.search import Search
from ..inputs.checks import plural
from ..model.decision import Found
from ..model.model import Model
from ..model.showing import view_of
from ..panels.formats import count, interval
from ..table.decimals import to_digits
from ..wording.searches import limit_text
from .answers import Answers

#: Recall is called uncertain where its interval is wider than this.
_WIDE = 0.3
_MORE_LABELS = (20, 50, 100, 200, 500, 1000)


def best_promise(model: Model) -> Found | None:
    """The best single threshold for the limits, on the labels as they now are."""
    if not (goal := model.decision.limits[0]) or goal.needs_zone:
        return None
    search = Search(model.scenario(0), goal)
    choice = search.best()
    return choice and Found(threshold=search.thresholds(choice)[0], reviewFrom=None, complete=True)


def progress(model: Model, answers: Answers) -> list[str]:
    goal, table = model.decision.limits[0], model.track.table
    labels = table.labelling.count if table.labelling else table.cases
    after, sentences = f"After {plural(labels, 'label')}", []
    if not labels:
        sentences.append("Answer for the case above. A first promise often takes about 100 labels.")
    elif not goal:
        sentences.append(f"{after}, the next cases narrow the intervals at the threshold.")
    elif goal.confidence and (best := best_promise(model)):
        view = view_of(model)
        held = " and ".join(
            f"a {limit_text(one, view).replace(' at ', ' of at ')}" for one in goal.limits
        )
        found = best["threshold"]
        sentences.append(f"{after}, {model.track.record.threshold_text(found)} holds {held}.")
        sentences.append(_next_gain(answers.seen, goal, model.scenario(0).point(found).flagged))
    else:
        sentences += [
            f"{after}, nothing can be promised yet.",
            _first_promise(answers.seen, goal),
        ]
    low, high = model.point.interval("recall")
    if labels >= FIRST_LOOK and high - low > _WIDE:
        sentences.append(
            f"Recall stays uncertain ({interval('recall', low, high)}): a few rare positives among "
            "the many low scores would take far more labels to find."
        )
    if skipped := len(answers.skipped):
        sentences.append(
            f"Promises are harder, since they take {plural(skipped, 'skipped case')} as wrong."
        )
    if waiting := len(answers.given) - len(answers.counted):
        sentences.append(
            f"The scores have changed since {plural(waiting, 'earlier answer')}. Each is kept, and "
            "counts again if its row is picked anew."
        )
    if answers.marked.any():
        sentences.append(
            "The labels that you passed are all positive, so each counts once its row is picked."
        )
    if answers.absent:
        sentences.append(
            f"The file also keeps {plural(len(answers.absent), 'answer')} for other rows."
        )
    return [sentence for sentence in sentences if sentence]


def _reach(seen: Seen, goal: Goal, more: int) -> float | None:
    """How many cases a promise of precision could cover after more labels; 0 if none."""
    limits = [one for one in goal.limits if one.metric in ("precision", "fdr")]
    if not limits or len(seen.ranks) < 2 * FIRST_LOOK:
        return None
    risk = (1 - (goal.confidence or 0.95)) / len(goal.limits)
    depth, passes = depth_within_reach(seen, as_rate(limits[0])[2], risk, len(seen.ranks) + more)
    return depth * passes


def _first_promise(seen: Seen, goal: Goal) -> str:
    for more in _MORE_LABELS:
        if (reach := _reach(seen, goal, more)) is None:
            return ""
        if reach:
            cases = count(to_digits(reach, 1))
            return f"At a guess, it takes at least {more:,} more, for some {cases} cases flagged."
    return "So far even the highest scores look short of the limit, so more labels may not help."


def _next_gain(seen: Seen, goal: Goal, flagged: float) -> str:
    now, later = _reach(seen, goal, 0), _reach(seen, goal, 100)
    if not (now and later):
        return ""
    gain = to_digits(100 * max(later / now - 1, 0), 1)
    more = f"about {gain:.0f}% more" if gain >= 1 else "hardly any more"
    return f"It flags {count(flagged)} cases. At a guess, 100 more labels would let it flag {more}."
