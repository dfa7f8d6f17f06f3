"""A hundred million rows in memory, and two hundred million in Parquet."""

import multiprocessing
import resource
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import duckdb

import roc_widget as rw

from .measure import fastest, peak_megabytes, scored

duckdb.execute("SET enable_progress_bar = false")


def in_memory(rows: int) -> tuple[float, float]:
    labels, scores = scored(rows)

    def work() -> float:
        return rw.Curve(labels, scores).auc

    return fastest(work)[0], peak_megabytes(work)


def write_parquet(path: str, rows: int) -> None:
    duckdb.execute(
        f"""COPY (SELECT label, 1 / (1 + exp(1 - 1.5 * label::INT
                - sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random()))) AS score
            FROM (SELECT hash(range) % 100 = 0 AS label FROM range({rows}))) TO ?""",
        [path],
    )


def through_duckdb(path: str) -> str:
    frame = duckdb.read_parquet(path)
    seconds, curve = fastest(lambda: rw.Curve.from_frame(frame, "label", "score"), 1)
    resident = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    point = curve.best("f1")
    flagged = duckdb.execute(
        "SELECT count(*) FROM read_parquet(?) WHERE score >= ?", [path, point.threshold]
    )
    assert flagged.fetchone() == (point.flagged,)
    low, high = curve.auc_bounds
    return (
        f"{curve.n_rows:,} rows through DuckDB: {seconds:.0f} s, {resident:.2f} GB resident, "
        f"AUC bounds {high - low:.1e} wide"
    )


def alone(work: Callable[..., Any], *arguments: Any) -> Any:
    """Run in a fresh process, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


if __name__ == "__main__":
    (small, small_peak), (large, large_peak) = (alone(in_memory, rows) for rows in (10**7, 10**8))
    print(
        f"100 million rows: {large:.2f} s and {large_peak:.0f} MB, which is {large / small:.1f}x "
        f"the time and {large_peak / small_peak:.1f}x the memory of 10 million"
    )
    with tempfile.TemporaryDirectory() as folder:
        alone(write_parquet, f"{folder}/scores.parquet", 200_000_000)
        print(alone(through_duckdb, f"{folder}/scores.parquet"))
