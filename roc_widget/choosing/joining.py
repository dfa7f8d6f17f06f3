"""Several parts' rows taken as one, each part at a threshold of its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..inputs.arrays import Array
from ..inputs.cases import Cases
from ..stats.rates import sample_like
from ..table.clusters import with_clusters
from ..table.estimating import column_of
from .decisions import is_flagged
from .scenario import Scenario
from .verdicts import Policy


def joint_policy(parts: Sequence[Policy], whole: Scenario, cases: Sequence[Cases | None]) -> Policy:
    """A table with two scores: 1 for a case that its part flags, and 0 for any other.

    ``whole`` is the parts' curve for all rows. ``cases`` are those of each part and then those
    of the whole, which only clusters need.
    """
    tables = [part.scenario.table for part in parts]
    rows = [[0, t.row_at(part.threshold), -1] for t, part in zip(tables, parts, strict=True)]

    def added(columns: list[Array]) -> Array:
        return np.sum([column[own] for column, own in zip(columns, rows, strict=True)], axis=0)

    frame = replace(whole.table, ascending=np.array([0.0, 1.0]), direction="higher")
    frame = replace(frame, far_ends=None, clusters=None)
    table = frame.with_columns({n: added([column_of(t, n) for t in tables]) for n in frame.columns})
    if whole.table.clusters:
        *each, everyone = filter(None, cases)
        flags = [
            is_flagged(own.scores, part.threshold, whole.table.direction)
            for own, part in zip(each, parts, strict=True)
        ]
        scores = np.where(np.isnan(everyone.scores), np.nan, np.concatenate(flags))
        table = with_clusters(table, replace(everyone, scores=scores))
    sample_like(table, whole.table)
    costs = {n: added([one.scenario.cost_columns[n] for one in parts]) for n in whole.cost_columns}
    return Policy(replace(whole, table=table, cost_columns=costs), 1.0, is_joint=True)
