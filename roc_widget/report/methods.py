"""A methods paragraph that fits the data and the settings.

docs/reference/definitions.md has the detail.
"""

from collections.abc import Iterator
from importlib.metadata import version

from ..choosing.confidence import is_exact
from ..choosing.verdicts import Trial
from ..inputs.checks import plural
from ..inputs.missing import ASSUMPTION
from ..model.limits import held_limits
from ..model.model import Model
from ..panels.formats import percent
from ..panels.view import View
from ..stats.rates import sampling_of
from ..table.decimals import level_text
from ..wording.searches import origin_sentences


def methods(model: Model, view: View, per: int | None) -> str:
    sentences = [*_data(model, view), *_choice(model, view), *_intervals(view)]
    if per:
        sentences.append(
            "Ranges for new cases combine the interval of the estimate with the simulated "
            "variation of a batch of that size."
        )
    return " ".join([*sentences, f"The analysis used roc_widget {version('roc_widget')}."])


def _data(model: Model, view: View) -> Iterator[str]:
    record, table = view.track.record, view.track.table
    side = "above" if table.direction == "higher" else "below"
    flagged = "answered" if view.overview else f"classified as {record.classes.words[0]}"
    threshold = record.threshold_text(view.thresholds[view.selected])
    score = "score" if record.scoring.name == "score" else f"score (“{record.scoring.name}”)"
    cases = table.cases
    if view.has_several_thresholds:
        threshold = f"the threshold of their {view.kind.name}"
    if view.kind.are_labels:
        cases = max(track.table.cases for track in view.tracks)
        score, threshold, flagged = "score for a label", "its threshold", "given that label"
    counted = plural(cases - table.missed, "prediction" if table.detector else "case")
    yield (f"Of {counted}, those whose {score} was at or {side} {threshold} were {flagged}.")
    if view.review_from is not None:
        yield (
            f"Those from {record.threshold_text(view.review_from)} to that threshold went to "
            f"review. They counted as flagged for {view.named('recall')} and the negative "
            "predictive value, and otherwise as not flagged."
        )
    if table.detector:
        yield (
            f"Of the positives, {table.never_proposed}, and those counted as missed at every "
            "threshold. Average precision is the step sum over all positives, not interpolated."
        )
    if view.kind.has_all and not model.data.adds_up:
        yield "A row that several folds held out was counted once, with its first score."
    if record.dropped:
        yield f"{plural(record.dropped, 'row')} with missing values had been excluded."
    if record.scoring.provenance == "out of fold":
        yield "Each score came from a model that was trained on other folds, by cross-validation."
    if record.held_cases and (unscored := record.held_cases.origin.unscored):
        yield f"No fold held out {plural(unscored, 'other row')}, which therefore had no score."
    if table.is_weighted:
        yield "Cases were weighted by their sampling weights."
    if table.labelling and table.is_estimated:
        yield (
            f"Labels were available for {table.labelling.count:,} cases. Each was weighted by the "
            f"inverse of the share labelled at similar scores, assuming that {ASSUMPTION}."
        )
    if prevalence := view.scenario.prevalence:
        yield f"The classes were rescaled to a prevalence of {percent(prevalence)}, taken as known."


def _choice(model: Model, view: View) -> Iterator[str]:
    yield from origin_sentences(model, view)
    if view.scenario.searched or any(model.scenario(index).searched for index in model.ruled):
        yield (
            "A search flatters its result, so intervals on the rows that were searched were "
            "computed at a nominal 98%, to keep 95% coverage."
        )
    else:
        yield "The intervals make no allowance for how the threshold was chosen."
    trials = (held.trial for held in held_limits(model))
    yield from dict.fromkeys(_tests(one) for one in trials if one.goal.confidence)


def _tests(trial: Trial) -> str:
    goal, scenario = trial.goal, trial.policy.scenario
    sizes = "exact binomial tests" if is_exact(scenario) else "binomial tests, taken as approximate"
    order = (
        "each at a share of the risk small enough for repeated looks"
        if scenario.table.is_estimated
        else "in a fixed sequence of thresholds (Learn then Test; Angelopoulos et al., 2021)"
    )
    shared = ", with the risk shared equally among the limits" if len(goal.limits) > 1 else ""
    return (
        f"Limits were tested with {level_text(goal.confidence or 0)} confidence by one-sided "
        f"{sizes}, {order}{shared}. A two-sided interval can therefore reach past a promised limit."
    )


def _intervals(view: View) -> Iterator[str]:
    table = view.track.table
    limits = (
        "Clopper-Pearson intervals, in a close approximation"
        if view.scenario.searched
        else "Wilson score intervals, with Poisson limits where there were at most three events"
    )
    yield (
        f"Proportions have {limits}. "
        "The intervals of other metrics were derived from those of the proportions "
        "that they depend on (Newcombe's method of propagating imprecision)."
    )
    if table.clusters:
        yield (
            f"Effective sample sizes allow for dependence within {table.clusters.count:,} clusters."
        )
    elif not sampling_of(table).simple:
        yield "These use effective sample sizes, at most Kish's."
    if table.detector and table.detector.units:
        yield (
            f"False alarms per {table.detector.unit} have gamma limits from the spread between "
            "units, with one more unit nearly twice as bad as the worst (after Fay and Feuer, "
            "1997). A promise on them rests on the upper limit."
        )
    if table.has_both_classes:
        clustered = ", summed within clusters as by Obuchowski" if table.clusters else ""
        yield (
            f"The interval of the AUC uses DeLong's variance on the logit scale{clustered}, "
            "widened to Newcombe's score interval where few cases are misranked."
        )
    if view.tests:
        yield (
            "AUCs were compared by DeLong's paired test, with no correction for multiple "
            "comparisons."
        )
