"""Reduce any number of rows to a small table, using nothing but an engine's ``group_by``.

Grouping by the score itself could make a group per row. So scores are first grouped into
buckets that are narrow near 0 and 1, where probabilities crowd, and the buckets that still
matter are split in further passes. A bucket's observed lowest and highest scores are kept, so
the counts between buckets are exact.
"""

from collections.abc import Callable
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from ..inputs.arrays import Array
from .counting import running_total
from .table import Table

#: Up to this many distinct scores, every one gets its own row.
MOST_EXACT = 65_536
#: The widest that the bounds on the AUC may be.
AUC_LEEWAY = 0.99e-4
#: About the most buckets that one pass may bring back.
_MOST_BUCKETS = 200_000
#: A level has 2**level buckets per factor of e. Past the last, scores are grouped as they are.
_FIRST_LEVEL = 7
_LAST_LEVEL = 41
_TINY = 5e-324


def collect(frame: Any) -> pd.DataFrame:
    if frame.implementation.is_polars():
        result = frame.collect(engine="streaming")
        return pd.DataFrame({name: result[name].to_numpy() for name in result.columns})
    return frame.collect(backend="pandas").to_native().reset_index(drop=True)


def bucket_table(
    rows: Any,
    extremes: tuple[float, float],
    total: int,
    direction: str,
    score_type: Any,
    on_pass: Callable[[], object],
) -> Table:
    """``rows`` has the columns ``y_score``, ``positive`` and perhaps weights and counts."""
    unit = extremes[0] >= 0 and extremes[1] <= 1
    rows, sums = _with_terms(rows, extremes, unit)
    level, todo, allowance = _FIRST_LEVEL, rows, AUC_LEEWAY
    settled: list[pd.DataFrame] = []
    pairs = 0.0
    while True:
        buckets = _group(todo, level, sums)
        on_pass()
        pairs = pairs or float(buckets["tp"].sum() * buckets["fp"].sum()) or 1.0
        mixed = buckets["low"] < buckets["high"]
        # The share of positive-negative pairs whose order each bucket leaves unknown.
        doubt = (buckets["tp"] * buckets["fp"] / pairs).where(mixed, 0)
        fewest_distinct = sum(map(len, settled)) + len(buckets) + mixed.sum()
        if fewest_distinct > MOST_EXACT or allowance < AUC_LEEWAY:
            mixed = doubt.sort_values().cumsum().sort_index() > allowance / 2
            mixed &= doubt.sum() > allowance
        split = buckets["key"].isin(buckets["key"][mixed])
        settled.append(buckets[~split])
        if not split.any():
            break
        allowance -= doubt[~split].sum()
        todo = rows.filter(_key(level).is_in(buckets["key"][split].unique().tolist()))
        level = _finer_level(buckets[split], level, unit)

    buckets = pd.concat(settled).sort_values("low")
    if buckets["rows"].sum() != total:
        raise ValueError(
            "The frame gave different rows in different passes. Cache or save it first, and give "
            "any sampling a seed."
        )
    return _as_table(buckets, direction, score_type)


def _with_terms(rows: Any, extremes: tuple[float, float], unit: bool) -> tuple[Any, list[str]]:
    score, positive = nw.col("y_score"), nw.col("positive").cast(nw.Int32).cast(nw.Float64)
    terms = {"tp": positive, "fp": 1 - positive}
    names = rows.collect_schema().names()
    if "counts" in names:
        terms = {name: term * nw.col("counts") for name, term in terms.items()}
    if "sample_weight" in names:
        weight = nw.col("sample_weight")
        terms = {
            **{name: term * weight for name, term in terms.items()},
            **{f"{name}_squares": term * weight * weight for name, term in terms.items()},
            **{f"{name}_cases": term for name, term in terms.items()},
        }
    if "counts" in names:
        terms["cases"] = nw.col("counts")
    if unit:
        position = score.clip(lower_bound=_TINY).log() - (1 - score).clip(lower_bound=_TINY).log()
    else:
        size = score.abs().clip(lower_bound=_TINY).log() + 746
        position = size * (1 - 2 * (score < 0).cast(nw.Int32))
    # Buckets also break at round numbers, so that thresholds such as 0.35 are exact.
    width = extremes[1] - extremes[0] or 1
    digits = int(np.clip(np.floor(np.log10(2000) - np.log10(width)), -300, 300))
    grid = (score * 10.0**digits if digits >= 0 else score / 10.0**-digits).floor()
    return rows.select("y_score", position=position, grid=grid, **terms), list(terms)


def _position(scores: Array, unit: bool) -> Array:
    """The engine's ``position``, near enough to plan the next pass."""
    size = np.log(np.maximum(np.abs(scores), _TINY))
    return size - np.log(np.maximum(1 - scores, _TINY)) if unit else np.copysign(size + 746, scores)


def _key(level: int) -> Any:
    if level > _LAST_LEVEL:
        return nw.col("y_score")
    return (nw.col("position") * 2.0**level).floor().cast(nw.Int64)


def _group(rows: Any, level: int, sums: list[str]) -> pd.DataFrame:
    score, totals = nw.col("y_score"), (nw.col(name).sum() for name in sums)
    by_key = rows.with_columns(key=_key(level)).group_by("key", "grid")
    grouped = by_key.agg(*totals, low=score.min(), high=score.max(), rows=nw.len())
    return collect(grouped).astype(dict.fromkeys([*sums, "low", "high"], float))


def _finer_level(buckets: pd.DataFrame, level: int, unit: bool) -> int:
    """The finest level at which splitting these buckets cannot bring back too many."""
    low, high, rows = (buckets[name].to_numpy(dtype=float) for name in ("low", "high", "rows"))
    widths = np.abs(_position(high, unit) - _position(low, unit))
    if level >= _LAST_LEVEL:
        return level + 1
    for finer in range(level + 2, _LAST_LEVEL):
        if np.minimum(rows, widths * 2.0 ** (finer + 1)).sum() > _MOST_BUCKETS:
            return finer
    return _LAST_LEVEL


def _as_table(buckets: pd.DataFrame, direction: str, score_type: Any) -> Table:
    low, high = buckets["low"].to_numpy(), np.maximum.accumulate(buckets["high"].to_numpy())
    # Engines may tell -0.0 from 0.0, and a logarithm may round out of order: merge overlaps.
    starts = np.flatnonzero(np.append(True, low[1:] > high[:-1]))
    low, high = low[starts].astype(score_type), np.maximum.reduceat(high, starts).astype(score_type)

    def running(name: str) -> Array:
        steps = np.add.reduceat(buckets[name].to_numpy(), starts)
        return running_total(steps[::-1] if direction == "higher" else steps)

    near, far = (low, high) if direction == "higher" else (high, low)
    far_ends = None if (low == high).all() else far
    tp, fp = running("tp"), running("fp")
    cases = int(buckets.get("cases", buckets["rows"]).sum())
    if "tp_squares" not in buckets:
        return Table(near, tp.astype(int), fp.astype(int), direction, cases, None, far_ends)
    squares = running("tp_squares"), running("fp_squares")
    unweighted = running("tp_cases").astype(np.int64), running("fp_cases").astype(np.int64)
    return Table(near, tp, fp, direction, cases, squares, far_ends, unweighted=unweighted)
