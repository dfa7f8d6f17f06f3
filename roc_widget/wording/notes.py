"""What a reader should know about a curve's data. The browser is sent these as they are."""

import math

import numpy as np

from ..curves import hints
from ..curves.record import Record
from ..inputs.checks import plural
from ..inputs.missing import ASSUMPTION
from ..model.data import Data
from ..panels.formats import decimal, in_sentence, percent
from ..panels.view import ZONE_LABELS
from ..stats.metrics import METRICS
from ..table.decimals import in_full, shortest_between
from ..table.table import Table

ESTIMATED = f"Figures marked ≈ are estimates. They assume that {ASSUMPTION}."


def notes_on(record: Record, is_part: bool = False) -> list[str]:
    table = record.table
    notes = [hints.about_scores(record), hints.about_auc(record, is_part)]
    if len(table) == 2 and not table.detector:
        notes.append("Every score is the same, so a threshold flags either all cases or none.")
    notes += [
        hints.about_labels(record),
        ESTIMATED if table.is_estimated else "",
        _about_unknown(record),
    ]
    if table.far_ends is not None:
        low, high = record.auc_bounds
        bounds = f"{math.floor(low * 1e6) / 1e6} and {math.ceil(high * 1e6) / 1e6}"
        notes.append(
            f"A summary of {table.cases:,} rows. The threshold moves only to where counts "
            f"are exact, and the AUC lies between {bounds}."
        )
    if record.dropped:
        notes.append(f"{plural(record.dropped, 'row')} with missing values left out.")
    if record.held_cases and (ungrouped := record.held_cases.origin.ungrouped):
        notes.append(
            f"{plural(ungrouped, 'row')} with missing values fit no curve, and are left out."
        )
    if record.held_cases and (unscored := record.held_cases.origin.unscored):
        notes.append(f"No fold held out {plural(unscored, 'row')}, so those have no score.")
    return [note for note in notes if note]


def _about_unknown(record: Record) -> str:
    """Name the first stretch of scores with no labels."""
    table = record.table
    if not (table.labelling and (table.unknown or table.has_unknown)) or table.labelling.set_aside:
        return ""
    if not table.labelling.count:
        return "No case has a label, so only the number flagged is known."
    unknown, last = table.labelling.columns["unknown"], len(table) - 1
    first = int(np.searchsorted(unknown, 0, side="right")) - 1
    labels = table.labelling.labelled
    start = np.searchsorted(labels, labels[first])
    end = np.searchsorted(labels, labels[first], "right") - 1
    inside = [first, (first + end + 1) // 2]
    is_stretch = np.ptp(unknown[inside]) == np.ptp(table.flagged[inside])
    is_the_cause = table.has_unknown and np.ptp(unknown[[start, end]]) >= table.unknown / 2
    if labels[first + 1] > labels[first] or not (is_stretch and is_the_cause):
        cases = plural(int(table.unknown), "case")
        return f"No label speaks for {cases}, so the intervals count those both ways."
    inset = (end - start) // 50
    near = _round_threshold(table, start, start + inset)
    far = _round_threshold(table, end - inset, end)
    below, above = ("under", "over")[:: table.sign]
    if end == last:
        return f"No case {below} {in_full(near)} has a label, so recall is unknown."
    low, high = map(in_full, sorted((near, far)))
    where = f"{above} {in_full(far)}" if start == 0 else f"between {low} and {high}"
    return f"No case {where} has a label, so recall is unknown, and so is precision {below} that."


def _round_threshold(table: Table, first: int, last: int) -> float:
    """A round number that stands for one of these rows, and is no case's own score."""
    short = shortest_between(*table.last_scores([first, min(last + 1, len(table) - 1)]).tolist())
    is_a_score = short == table.last_scores(table.row_at(short))
    return table.short_threshold(first) if is_a_score else short


def auc_interval_note(record: Record) -> str:
    table = record.table
    if table.has_unknown or table.detector or not math.isnan(record.auc_interval()[0]):
        return ""
    return f"no interval: too few {'clusters' if table.clusters else 'cases'}"


def some_names(names: list[str], most: int = 10) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _about_changes(data: Data) -> str:
    if not data.changes:
        return "No change was detected since the rule was saved."
    periods = some_names([data.names[index] for index in data.changed_periods])
    each = []
    for change in data.changes:
        name = in_sentence(ZONE_LABELS.get(change.metric) or METRICS[change.metric].label)
        whose = "all rows" if change.part is None else data.names[data.keys.index(change.part)]
        name += f" for {whose}" if len(data.names) > 1 else ""
        each.append(f"{name} {change.in_words(decimal)}")
    return (
        f"The data has changed{periods and f' in {periods}'} since the rule was saved. "
        f"At its threshold: {some_names(each, 4)}."
    )


def about_rule(data: Data) -> list[str]:
    """How the data compares with what a reopened rule recorded."""
    if data.reopened is None:
        return []
    rule, prevalence = data.reopened
    sentences = [_about_changes(data)]
    if rule._has_limits and not rule._is_promised:
        sentences.append("Its limits were never promised for new cases.")
    part = next(iter(rule.parts.values()), rule)
    if part.search and "cost" in part.search.metrics and not part.costs:
        sentences.append("It was chosen with costs by row, which a rule does not keep.")
    if prevalence:
        sentences.append(
            f"For this the rows were rescaled to a prevalence of {percent(prevalence)}."
        )
    return [" ".join(sentences)]
