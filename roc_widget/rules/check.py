"""A rule's recorded figures beside those of new data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..choosing.goal import TOTALS
from ..choosing.verdicts import Policy, Trial, Verdict, can_speak
from ..inputs.checks import listed
from ..inputs.missing import ASSUMPTION
from ..stats.metrics import why_unknown
from .changes import changes_in
from .fields import RuleFields

_SCALED = "Totals, such as flagged, are scaled to the recorded number of cases."


@dataclass(frozen=True, eq=False, repr=False)
class RuleCheck:
    """The result of :meth:`Rule.check`.

    Attributes
    ----------
    changed : tuple of str
        The figures that differ from the recorded ones by more than chance in both samples.
    broken : tuple of str
        The metrics whose limits the new data misses by more than chance. Each of the two lists
        has a 5% risk of a false alarm. For groups or labels each entry has its name in front, as
        in "male: recall".
    verdicts : tuple of str
        A sentence on what has changed, if anything has, and one on each limit.

    Examples
    --------
    >>> import roc_widget as rw
    >>> rule = rw.ROCWidget([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]).rule
    >>> check = rule.check([0, 1, 1], [0.2, 0.7, 0.8])
    >>> check.to_frame().loc["recall", ["recorded", "new"]].tolist()
    [0.5, 1.0]
    """

    changed: tuple[str, ...]
    broken: tuple[str, ...]
    verdicts: tuple[str, ...]
    _table: pd.DataFrame

    def to_frame(self) -> pd.DataFrame:
        """Return the cases and each metric as recorded and on the new data, with 95% intervals.

        A total, such as the cost, is scaled to the recorded number of cases.

        Examples
        --------
        >>> import roc_widget as rw
        >>> rule = rw.ROCWidget([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]).rule
        >>> table = rule.check([0, 1, 1], [0.2, 0.7, 0.8]).to_frame()
        >>> table.loc["cases", ["recorded", "new"]].tolist()
        [4.0, 3.0]
        """
        return self._table.copy()

    def __repr__(self) -> str:
        table = self._table.to_string(float_format=_figure_text, na_rep="")
        return "\n".join([*self.verdicts, "", table, _SCALED])


def _figure_text(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def check_rule(rule: RuleFields, policies: Mapping[Any, Policy]) -> RuleCheck:
    def whose(name: Any, text: str) -> str:
        return text if name is None else f"{name}: {text}"

    # Figures are compared once for each threshold: on all rows, or else in each part.
    compared = {name: policies[name] for name in policies if name in (rule.thresholds or [None])}
    recorded = {None: rule, **rule.parts}
    goals = {n: goal for n, one in recorded.items() if (goal := one._goal) and goal.limits}
    changes, broken, sentences = changes_in(rule, compared), [], []
    if changes:
        each = [f"{whose(one.part, one.metric)} {one.in_words(_figure_text)}" for one in changes]
        sentences.append(f"The data has changed: {', '.join(each)}.")
    for name, policy in policies.items():
        if name not in goals:
            continue
        has_changed = any(None in (name, change.part) or change.part == name for change in changes)
        trial = Trial(policy, replace(goals[name], confidence=None), len(goals.keys() & policies))
        for verdict in trial.verdicts:
            if policy.scenario.table.is_lopsided:
                verdict = replace(verdict, standing="unknown")
            sentence = _sentence(recorded[name], verdict, policy, has_changed)
            sentences.append(whose(name, sentence))
            if verdict.standing == "broken":
                broken.append(whose(name, verdict.limit.metric))
    if not goals:
        sentences.append("The rule has no limits to check.")
    elif None not in goals and (free := [n for n in compared if n is not None and n not in goals]):
        sentences.append(f"There are no limits to check for {listed(free, 30)}.")
    if unseen := [name for name in goals if name not in policies]:
        why = "these rows have none" if len(policies) > 1 else "name the rows with group="
        sentences.append(f"The limits of {listed(unseen, 30)} were not checked: {why}.")
    tables = [policy.scenario.table for policy in compared.values()]
    counts = [table.labelling.count for table in tables if table.labelling]
    if any(counts):
        sentences.append(f"The estimates assume that {ASSUMPTION}.")
    elif counts and not changes:
        sentences.append("The share flagged has not changed by more than chance.")
    frames = {str(name): _table(rule._part(name), one) for name, one in compared.items()}
    return RuleCheck(
        tuple(whose(change.part, change.metric) for change in changes),
        tuple(broken),
        tuple(sentences),
        pd.concat(frames) if rule.threshold is None else frames["None"],
    )


def _sentence(rule: RuleFields, verdict: Verdict, policy: Policy, has_changed: bool) -> str:
    scenario, outcome = policy.scenario, policy.outcome
    limit, subject, value = verdict.limit, str(verdict.limit), _figure_text(verdict.value)
    if per := verdict.per:
        each = "{:.4g} per case" if limit.metric == "cost" else "{:.2%} of cases"
        subject += f" in {_figure_text(per)} cases, or {each.format(limit.bound / per)},"
        value = f"{each.format(verdict.value / per)}, or {value} in {_figure_text(per)}"
    if verdict.standing == "unknown":
        remedy = " Pass costs=." if limit.metric == "cost" and not rule.costs else ""
        if reason := why_unknown(limit.metric, scenario.table):
            remedy += f" It {reason}."
        if scenario.table.labelling:
            remedy += f" It needs {'more ' * scenario.table.has_some_labels}labels."
        if scenario.table.is_lopsided:
            remedy += " Rows with no label were dropped more often at some scores than at others."
        return f"{subject} cannot be checked on this data.{remedy}"
    if ends := outcome.range_if_vague(limit.metric):
        value = "from {} to {}".format(*map(_figure_text, ends))
    elif outcome.is_estimate(limit.metric):
        value = f"about {value}"
    if verdict.is_met:
        return f"{subject} is met: it is {value}."
    if verdict.standing == "missed":
        return f"{subject} is missed, but by no more than chance: it is {value}."
    if rule.search and rule.search.confidence:
        return f"{subject} no longer holds: it is {value}."
    was = rule._standing(limit) or "only met"
    return (
        f"{subject} is {'broken' if has_changed else 'missed by more than chance'}: it is {value}. "
        f"It was never promised, and {was} on the rule's own sample."
        + ("" if has_changed else " No change was detected.")
    )


def _table(rule: RuleFields, policy: Policy) -> pd.DataFrame:
    scenario, rows = policy.scenario, {}
    per = (rule.search and rule.search.per) or rule._total
    for metric, recorded in rule.figures.items():
        new = (
            policy.outcome.supported_figures(metric)
            if can_speak(scenario, metric)
            else [math.nan] * 3
        )
        scales = [per / rule._total, per / scenario.total] if metric in TOTALS else [1, 1]
        rows[metric] = np.array([*recorded, *new], dtype=float) * np.repeat(scales, 3)
    rows["cases"] = np.array([rule._total, np.nan, np.nan, scenario.total, np.nan, np.nan])
    columns = ["recorded", "recorded_low", "recorded_high", "new", "new_low", "new_high"]
    return pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis("metric")
