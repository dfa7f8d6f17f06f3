"""Add to a table what intervals need to know about rows that are not independent.

The variance of a rate over clusters needs sums of products of each cluster's totals. Those sums
change one case at a time as the threshold moves, so they are running totals like the counts.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..inputs.arrays import Array
from ..inputs.cases import Cases
from .counting import running_total, sorting_order
from .table import Clusters, ClusterSums, Table


def with_clusters(table: Table, cases: Cases) -> Table:
    clusters, masses = cases.design.clusters, cases.design.masses
    if clusters is None:
        return table
    positives, negatives = (
        np.bincount(clusters, side if masses is None else masses * side)
        for side in (cases.positive, ~cases.positive)
    )
    found = Clusters(
        int(np.count_nonzero(positives + negatives)),
        (int(np.count_nonzero(positives)), int(np.count_nonzero(negatives))),
        (float(positives @ positives), float(negatives @ negatives)),
        partial(_add_up, table, cases, clusters),
    )
    return replace(table, clusters=found)


def _in_flagging_order(table: Table, scores: Array) -> tuple[Array, Array]:
    """The cases' positions, and how many of them each row flags. Last come all, with the misses."""
    is_missed = np.isnan(scores)
    scored = np.flatnonzero(~is_missed)
    order = scored[sorting_order(scores[scored])]
    side: Any = "left" if table.sign > 0 else "right"
    under = np.searchsorted(scores[order], table.ascending, side)
    flagged = len(order) - under[::-1] if table.sign > 0 else under
    order = np.append(order[:: -table.sign], np.flatnonzero(is_missed))
    return order, np.concatenate([[0], flagged, [len(order)]])


def _add_up(table: Table, cases: Cases, clusters: Array) -> ClusterSums:
    order, flagged = _in_flagging_order(table, cases.scores)
    masses, positive, clusters = cases.design.masses, cases.positive[order], clusters[order]
    mass = 1.0 if masses is None else masses[order].astype(np.float64)
    together, sizes = sorting_order(clusters), np.bincount(clusters)
    starts = sizes.cumsum() - sizes

    def within_cluster(steps: Array) -> tuple[Array, Array, Array]:
        """A case's own step, its cluster's total before it, and its cluster's total in the end."""
        running, before = running_total(steps[together]), np.empty(len(steps))
        before[together] = running[:-1] - np.repeat(running[starts], sizes)
        return steps, before, np.bincount(clusters, steps)[clusters]

    def clusters_reached(places: Array) -> Array:
        marks = np.zeros(len(order), bool)
        marks[together[places[sizes > 0]]] = True
        return running_total(marks)[flagged]

    tp, tp_before, positives = within_cluster(mass * positive)
    fp, fp_before, negatives = within_cluster(mass * ~positive)
    gains = {
        "tp_tp": tp * (2 * tp_before + tp),
        "fp_fp": fp * (2 * fp_before + fp),
        "tp_fp": tp * fp_before + fp * tp_before,
        "tp_p": tp * positives,
        "tp_n": tp * negatives,
        "fp_p": fp * positives,
        "fp_n": fp * negatives,
    }
    # These have one more row than the table, for the positives that are never flagged.
    products = {name: running_total(gain)[flagged] for name, gain in gains.items()}
    products["flagged_clusters"] = clusters_reached(starts)
    products["cleared_clusters"] = np.count_nonzero(sizes) - clusters_reached(starts + sizes - 1)
    if table.detector:
        products["fp_most"] = np.maximum.accumulate(np.append(0, fp_before + fp))[flagged]
    tp, fp = np.append(table.tp, table.positives), np.append(table.fp, table.negatives)
    tp_squares, fp_squares = table.squares or (tp, fp)
    inflation = (
        _inflation(tp, tp_squares[-1], products["tp_tp"], products["tp_p"]),
        _inflation(fp, fp_squares[-1], products["fp_fp"], products["fp_n"]),
    )
    return ClusterSums({name: column[:-1] for name, column in products.items()}, inflation)


def _inflation(flagged: Array, squares: float, by_flagged: Array, by_all: Array) -> float:
    """One class's variance over clusters against that over cases, averaged over thresholds."""
    if not flagged[-1]:
        return 1.0
    share, steps = flagged / flagged[-1], np.diff(flagged, prepend=0)
    clustered = steps @ (by_flagged - 2 * share * by_all + share**2 * by_all[-1])
    independent = steps @ (share * (1 - share)) * squares
    # A class with one score shows nothing either way, so its clusters may be all alike inside.
    return max(float(clustered / independent if independent else by_all[-1] / squares), 1.0)
