"""Check and count a frame inside its own engine, with the same rules as in memory."""

from typing import Any, NamedTuple

import narwhals as nw
import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from .buckets import bucket_table, collect
from .cases import check_classes_survive
from .checks import check_choice
from .columns import Column, all_missing_error, check_column_name, check_paired, missing_error
from .labels import Classes, check_not_scores, check_spelling, choose_classes, read_labels
from .numeric import (
    check_exact_integers,
    check_total_count,
    fractional_count_error,
    infinite_error,
    negative_weight_error,
    read_numbers,
)
from .table import Table

_MOST_LABELS = 1000


class FrameColumns(NamedTuple):
    y_true: Any
    y_score: Any
    sample_weight: Any
    counts: Any
    cluster: Any


class Counted(NamedTuple):
    table: Table
    classes: Classes
    score_name: str
    dropped: int


def as_lazy(frame: Any) -> Any:
    wrapped = nw.from_native(frame, pass_through=True)
    if not isinstance(wrapped, nw.DataFrame | nw.LazyFrame):
        raise TypeError(
            f"frame must be a Polars, DuckDB, Dask or Spark frame, not {type(frame).__name__}. "
            "For a file, pass pl.scan_parquet(path) or duckdb.read_parquet(path)."
        )
    return wrapped.lazy()


def count_in_engine(
    data: Any, names: FrameColumns, pos_label: Any, direction: str, missing: str
) -> Counted:
    check_choice("missing", missing, ("raise", "drop"))
    if names.cluster is not None:
        raise ValueError(
            "cluster needs every cluster's rows side by side, and a lazy frame gives only totals. "
            "Collect the label, score and cluster columns, and pass them as data=."
        )
    given = {
        argument: name
        for argument, name in names._asdict().items()
        if name is not None or argument in ("y_true", "y_score")
    }
    frame = _select(nw.from_native(data), given)
    titles = {argument: f"{argument} (column {name!r})" for argument, name in given.items()}
    numeric = [argument for argument in given if argument != "y_true"]
    schema = frame.collect_schema()
    with tqdm(
        desc="Counting", bar_format="{desc}: pass {n} done [{elapsed}]", delay=2, leave=False
    ) as progress:
        rows = frame.select(
            "y_true",
            *(
                _as_float(frame, argument, schema[argument], given[argument])
                for argument in numeric
            ),
        )
        by_label = _survey(rows, numeric)
        progress.update()
        truth = Column("y_true", by_label["y_true"].to_numpy(), name=names.y_true)
        counted, classes, positive = _check(by_label, truth, titles, pos_label, missing)
        low, high = float(counted["y_score_low"].min()), float(counted["y_score_high"].max())
        if schema["y_score"].is_integer():
            # Integers just past the limit round down to it.
            check_exact_integers(titles["y_score"], int(low) - 1, int(high) + 1)

        rows = rows.filter(_counts(numeric), nw.col("y_true").is_in(counted["y_true"].tolist()))
        rows = rows.with_columns(positive=nw.col("y_true") == positive)
        precision = np.float32 if schema["y_score"] == nw.Float32 else np.float64
        total = int(counted["counted"].sum())
        check_total_count(titles.get("counts", ""), float(counted["cases"].sum()))
        table = bucket_table(rows, (low, high), total, direction, precision, progress.update)
    labelled = by_label[read_labels(truth).codes >= 0]
    dropped = int(by_label["cases"].sum() - labelled["complete_cases"].sum())
    return Counted(table, classes, names.y_score, dropped)


def _select(frame: Any, given: dict[str, Any]) -> Any:
    """Rename first: each engine reads dots, stars or quotes in a column name as syntax."""
    schema = frame.collect_schema()
    names = schema.names()
    for argument, name in given.items():
        if not isinstance(name, str):
            raise TypeError(
                f"With a lazy frame, {argument} must be the name of one of its columns."
            )
        check_column_name(argument, name, names)
    native, plain = frame.to_native(), [f"c{place}" for place in range(len(names))]
    if frame.implementation.is_duckdb():
        # Parquet's statistics leave NaN out, and DuckDB trusts them enough to drop a test for it.
        # nextafter(x, x) is x, without the statistics.
        columns = [
            f"nextafter(#{place}, #{place})" if dtype.is_float() else f"#{place}"
            for place, dtype in enumerate(schema.dtypes(), start=1)
        ]
        native = native.project(", ".join(map("{} AS {}".format, columns, plain)))
    elif frame.implementation.is_spark_like():
        native = native.toDF(*plain)
    else:
        native = frame.rename(dict(zip(names, plain, strict=True))).to_native()
    renamed = nw.from_native(native).lazy()
    return renamed.select(
        **{argument: nw.col(plain[names.index(name)]) for argument, name in given.items()}
    )


def _as_float(frame: Any, argument: str, dtype: Any, name: str) -> Any:
    column = nw.col(argument)
    if not dtype.is_numeric() and dtype != nw.Boolean:
        # Let the reader for memory explain what is wrong with these values, if anything is.
        first = collect(frame.select(column).drop_nulls().head(1000))[argument].to_numpy()
        read_numbers(Column(argument, first, name=name))
        text = column.cast(nw.String).str.strip_chars()
        column = nw.when(text != "").then(text)
    return column.cast(nw.Float64).alias(argument)


def _is_missing(argument: str) -> Any:
    """Engines disagree on whether NaN is null, and some sort it above every number."""
    return nw.col(argument).is_null() | nw.col(argument).is_nan().fill_null(False)


def _complete(numeric: list[str]) -> Any:
    return ~nw.any_horizontal(*map(_is_missing, numeric), ignore_nulls=True)


def _counts(numeric: list[str]) -> Any:
    weigh = [(nw.col(argument) > 0).fill_null(False) for argument in numeric[1:]]
    return nw.all_horizontal(_complete(numeric), *weigh, ignore_nulls=True)


def _survey(rows: Any, numeric: list[str]) -> pd.DataFrame:
    """One pass, with a line per label, from which every check can be made."""
    flags = {"complete": _complete(numeric), "counted": _counts(numeric)}
    for argument in numeric:
        column, present = nw.col(argument), ~_is_missing(argument)
        flags[f"{argument}_missing"] = ~present
        flags[f"{argument}_infinite"] = present & (column.abs() == float("inf")).fill_null(False)
    values = {"y_score": nw.when(_counts(numeric)).then(nw.col("y_score"))}
    for argument in numeric[1:]:
        flags[f"{argument}_negative"] = negative = (nw.col(argument) < 0).fill_null(False)
        values[argument] = nw.when(negative).then(nw.col(argument))
    sums = {name: flag.cast(nw.Int64) for name, flag in flags.items()}
    sums["cases"] = sums["complete"] * 0 + 1
    if "counts" in numeric:
        sums["cases"] = nw.when(_is_missing("counts")).then(1.0).otherwise(nw.col("counts"))
        sums["fractions"] = (sums["cases"] % 1 != 0).cast(nw.Int64)
    sums["complete_cases"] = sums["cases"] * sums["complete"]
    summary = (
        rows.select("y_true", **sums, **values)
        .group_by("y_true")
        .agg(
            *(nw.col(name).sum() for name in sums),
            *(nw.col(name).min().alias(f"{name}_low") for name in values),
            y_score_high=nw.col("y_score").max(),
            rows=nw.len(),
        )
    )
    return collect(summary.head(_MOST_LABELS + 1))


def _check(
    by_label: pd.DataFrame, truth: Column, titles: dict[str, str], pos_label: Any, missing: str
) -> tuple[pd.DataFrame, Classes, Any]:
    """Return the lines that count, the classes, and the positive label as the engine knows it."""
    check_paired(truth)
    labels = read_labels(truth)
    check_not_scores(truth.title, labels.values, np.empty((0, 0)))
    totals = by_label.drop(columns="y_true").sum()
    gaps = {"y_true": int(by_label["rows"][labels.codes < 0].sum())}
    for argument in list(titles)[1:]:
        if infinite := int(totals[f"{argument}_infinite"]):
            raise infinite_error(titles[argument], infinite)
        gaps[argument] = int(totals[f"{argument}_missing"])
        if negative := int(totals.get(f"{argument}_negative", 0)):
            raise negative_weight_error(
                titles[argument], negative, by_label[f"{argument}_low"].min()
            )
    if fractions := int(totals.get("fractions", 0)):
        raise fractional_count_error(titles["counts"], fractions)
    for argument, count in gaps.items():
        if count and missing == "raise":
            raise missing_error(titles[argument], count)
    if not by_label["complete"][labels.codes >= 0].any():
        raise all_missing_error([titles[argument] for argument, count in gaps.items() if count])

    lines = np.flatnonzero((labels.codes >= 0) & (by_label["counted"] > 0).to_numpy())
    check_classes_survive(truth, labels, labels.codes[lines])
    labels, counted = labels.take(lines), by_label.iloc[lines]
    check_spelling(truth.title, labels.values)
    classes = choose_classes(truth.title, labels.values, pos_label, name=truth.name)
    return counted, classes, counted["y_true"][labels.mask(classes.positive)].tolist()[0]
