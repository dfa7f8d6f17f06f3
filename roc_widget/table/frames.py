"""Check and count a frame inside its own engine, with the same rules as in memory."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from ..inputs.arrays import wrap_frame
from ..inputs.columns import Column, check_column_name, check_paired
from ..inputs.label_shapes import check_are_labels
from ..inputs.labels import (
    Classes,
    check_class_names,
    choose_classes,
    read_labels,
    with_two_classes,
)
from ..inputs.missing import (
    CUT_SHARES,
    all_missing_error,
    are_lopsided,
    check_missing,
    missing_error,
)
from ..inputs.numeric import (
    NEGLIGIBLE,
    SPARK_VECTOR_REMEDY,
    check_exact_integers,
    check_none_lost,
    check_total_count,
    check_weight_size,
    fractional_count_error,
    infinite_error,
    named_levels,
    negative_weight_error,
    read_numbers,
)
from ..inputs.progress import progress_bar
from ..inputs.sample import check_classes_survive, read_sample
from ..inputs.scoring import Scoring, about_range
from .buckets import bucket_table, collect
from .table import Table

_MOST_LABELS = 1000
_PLAIN_NUMBER = r"^[-+]?[0-9]*\.?[0-9]*$"


class FrameColumns(NamedTuple):
    y_true: Any
    y_score: Any
    sample_weight: Any
    counts: Any
    cluster: Any


class Counted(NamedTuple):
    table: Table
    classes: Classes
    scoring: Scoring
    dropped: int


def as_lazy(frame: Any) -> Any:
    wrapped = wrap_frame(frame)
    if not isinstance(wrapped, nw.DataFrame | nw.LazyFrame):
        raise TypeError(
            f"frame must be a Polars, DuckDB, Dask or Spark frame, not {type(frame).__name__}. "
            "For a file, pass pl.scan_parquet(path) or duckdb.read_parquet(path)."
        )
    return wrapped.lazy()


@contextmanager
def engine_errors_explained(data: Any) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Ibis speaks to many databases, and each fails in its own way at what it lacks.
        is_ours = type(error) in (ValueError, TypeError)
        is_foreign = wrap_frame(data).implementation.is_ibis() and not is_ours
        if not is_foreign and not isinstance(error, NotImplementedError):
            raise
        raise ValueError(
            f"This frame's engine cannot do the counting ({error}). Polars, DuckDB, Dask and Spark "
            "can. Otherwise, load the columns that you need and pass them as data=."
        ) from error


def count_in_engine(
    data: Any, names: FrameColumns, pos_label: Any, classes: Any, direction: str, missing: str
) -> Counted:
    in_memory = "Collect the label and score columns, and pass them as data=."
    check_missing(missing, f"on a lazy frame, since it ranks every row. {in_memory}")
    if names.y_true is None:
        raise ValueError(f"A lazy frame is counted by its labels, so it needs them. {in_memory}")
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
    everything, frame = _select(wrap_frame(data), given)

    @cache
    def count_empty() -> int:
        """This reads every column, so it waits until a value is found missing."""
        return _count_where(everything, nw.all_horizontal(nw.all().is_null(), ignore_nulls=True))

    titles = {argument: f"{argument} (column {name!r})" for argument, name in given.items()}
    numeric = [argument for argument in given if argument != "y_true"]
    frame, scoring = _one_score(frame, names, pos_label, classes)
    schema = frame.collect_schema()
    with progress_bar(
        desc="Counting", bar_format="{desc}: pass {n} done [{elapsed}]", delay=2, leave=False
    ) as progress:
        floats = (_as_float(frame, name, schema[name], given[name]) for name in numeric)
        rows = frame.select("y_true", *floats)
        by_label = _survey(rows, numeric)
        progress.update()
        truth = Column("y_true", by_label["y_true"].to_numpy(), name=names.y_true)
        counted, sides, positive = _check(
            by_label, truth, titles, pos_label, missing, len(scoring.columns or ()) > 2, count_empty
        )
        low, high = float(counted["y_score_low"].min()), float(counted["y_score_high"].max())
        if schema["y_score"].is_integer():
            # Integers just past the limit round down to it.
            check_exact_integers(titles["y_score"], int(low) - 1, int(high) + 1)

        scored = rows.filter(_counts(numeric))
        is_labelled = nw.col("y_true").is_in(counted["y_true"].tolist())
        rows = scored.filter(is_labelled)
        is_positive = nw.col("y_true").is_in(positive) if positive else nw.lit(False)
        rows = rows.with_columns(positive=is_positive)
        score_type = np.float32 if schema["y_score"] == nw.Float32 else np.float64
        total = int(counted["counted"].sum())
        check_total_count(titles.get("counts", ""), float(counted["cases"].sum()))
        if "sample_weight" in numeric:
            _check_weights(rows, counted, titles["sample_weight"])
        scoring = scoring if scoring.kind else replace(scoring, hint=about_range(low, high))
        table = bucket_table(rows, (low, high), total, direction, score_type, progress.update)
        if unlabelled := int(by_label["counted"].sum()) - total:
            is_lopsided = _is_lopsided(scored, is_labelled, table, total, unlabelled)
            table = replace(table, is_lopsided=is_lopsided)
    labelled = by_label[read_labels(truth).codes >= 0]
    dropped = int(by_label["cases"].sum() - labelled["complete_cases"].sum())
    return Counted(table, sides, scoring, dropped)


def _is_lopsided(scored: Any, is_labelled: Any, table: Table, kept: int, dropped: int) -> bool:
    """One more pass counts the rows with and without a label under a few cuts."""
    rows = table.first_row_reaching(table.flagged, np.multiply(CUT_SHARES, table.everyone))
    cuts, score = table.last_scores(rows.clip(1)), nw.col("y_score")
    sides = [side for cut in cuts.tolist() for side in (score < cut, score <= cut)]
    flags = {f"under_{nth}": side.cast(nw.Int64) for nth, side in enumerate(sides)}
    marked = scored.select(kept=is_labelled.fill_null(False).cast(nw.Int64), **flags)
    sums = collect(marked.group_by("kept").agg(nw.col(*flags).sum())).set_index("kept")
    kept_under, dropped_under = sums.loc[[1, 0], list(flags)].to_numpy(dtype=float)
    return are_lopsided(kept_under, dropped_under, kept, dropped)


def _select(frame: Any, given: dict[str, Any]) -> tuple[Any, Any]:
    """All columns, and those given. Engines read dots, stars or quotes in a name as syntax."""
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
    renamed = wrap_frame(native).lazy()
    return renamed, renamed.select(
        **{argument: nw.col(plain[names.index(name)]) for argument, name in given.items()}
    )


def _one_score(
    frame: Any, names: FrameColumns, pos_label: Any, classes: Any
) -> tuple[Any, Scoring]:
    """Turn ordered levels, or a vector of probabilities, into one number per row."""
    score, dtype = nw.col("y_score"), frame.collect_schema()["y_score"]
    title = f"y_score (column {names.y_score!r})"
    if dtype == nw.Unknown and frame.implementation.is_spark_like():
        raise TypeError(f"{title} does not hold numbers. {SPARK_VECTOR_REMEDY}")
    if dtype in (nw.List, nw.Array):
        # The first rows of each class go through the reader for memory, which picks the column.
        complete = frame.select("y_true", "y_score").drop_nulls()
        labels = collect(complete.select("y_true").unique().head(20))["y_true"].dropna()
        rows = (complete.filter(nw.col("y_true") == one).head(500) for one in labels.tolist())
        first = pd.concat(map(collect, rows), ignore_index=True)
        truth, scores = first["y_true"].rename(names.y_true), first["y_score"].rename(names.y_score)
        reading = {"pos_label": pos_label, "classes": classes, "missing": "drop"}
        cases = read_sample(truth, {"y_score": scores}, **reading).binary()
        place = (cases.scoring.columns or [cases.classes.positive]).index(cases.classes.positive)
        return frame.with_columns(score.cast(nw.List(dtype.inner)).list.get(place)), cases.scoring
    if classes is not None:
        raise ValueError(f"classes names a vector's entries, but {title} holds single scores.")
    ordered = tuple(dtype.categories) if dtype == nw.Enum else None
    levels = named_levels(Column("y_score", np.empty(0), name=names.y_score, levels=ordered))
    if levels:
        text = score.cast(nw.String)
        places = sum((text == str(level)).cast(nw.Int32) * n for n, level in enumerate(levels))
        frame = frame.with_columns(y_score=nw.when(~score.is_null()).then(places))
    return frame, Scoring(names.y_score, levels)


def _check_weights(rows: Any, counted: pd.DataFrame, title: str) -> None:
    largest, least = float(counted["heaviest"].max()), NEGLIGIBLE * float(counted["weight"].sum())
    check_weight_size(title, largest)
    if counted["lightest"].min() < least:
        lost = _count_where(rows, nw.col("sample_weight") < least)
        check_none_lost(title, lost, int(counted["counted"].sum()), least, largest)


def _count_where(rows: Any, condition: Any) -> int:
    return int(collect(rows.filter(condition).select(nw.len()))["len"].sum())


def _as_float(frame: Any, argument: str, dtype: Any, name: str) -> Any:
    column = nw.col(argument)
    if not dtype.is_numeric() and dtype != nw.Boolean:
        # Let the reader for memory explain what is wrong with these values, if anything is.
        text, odd = column, frame.select(column).drop_nulls()
        if dtype in (nw.String, nw.Categorical, nw.Enum):
            text = column.cast(nw.String).str.strip_chars()
            text = text.str.replace_all("\N{MINUS SIGN}", "-", literal=True)
            odd = odd.filter(~text.str.contains(_PLAIN_NUMBER)).unique()
        read_numbers(Column(argument, collect(odd.head(1000))[argument].to_numpy(), name=name))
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
    weight = nw.col("sample_weight") if "sample_weight" in numeric else sums["cases"]
    sums["weight"] = nw.when(_counts(numeric)).then(weight)
    sums["complete_cases"] = sums["cases"] * sums["complete"]
    by_label = rows.select("y_true", **sums, **values).group_by("y_true")
    summary = by_label.agg(
        *(nw.col(name).sum() for name in sums),
        *(nw.col(name).min().alias(f"{name}_low") for name in values),
        y_score_high=nw.col("y_score").max(),
        lightest=nw.col("weight").min(),
        heaviest=nw.col("weight").max(),
        rows=nw.len(),
    )
    return collect(summary.head(_MOST_LABELS + 1))


def _check(
    by_label: pd.DataFrame,
    truth: Column,
    titles: dict[str, str],
    pos_label: Any,
    missing: str,
    rest: bool,
    count_empty: Callable[[], int],
) -> tuple[pd.DataFrame, Classes, Any]:
    """Return the lines that count, the classes, and each way that the positive one is spelt."""
    check_paired(truth)
    labels = read_labels(truth)
    check_are_labels(truth, labels.values, None)
    labels = with_two_classes(labels, [pos_label], by_label["rows"].to_numpy())
    totals = by_label.drop(columns="y_true").sum()
    gaps = {"y_true": int(by_label["rows"][labels.codes < 0].sum())}
    for argument in list(titles)[1:]:
        if infinite := int(totals[f"{argument}_infinite"]):
            raise infinite_error(titles[argument], infinite)
        gaps[argument] = int(totals[f"{argument}_missing"])
        if negative := int(totals.get(f"{argument}_negative", 0)):
            lowest = by_label[f"{argument}_low"].min()
            raise negative_weight_error(titles[argument], negative, lowest)
    if fractions := int(totals.get("fractions", 0)):
        raise fractional_count_error(titles["counts"], fractions)
    for argument, count in gaps.items():
        if count and missing == "raise" and (lacking := count - count_empty()):
            raise missing_error(titles[argument], lacking, is_label=argument == "y_true")
    if not by_label["complete"][labels.codes >= 0].any():
        raise all_missing_error([titles[argument] for argument, count in gaps.items() if count])

    lines = np.flatnonzero((labels.codes >= 0) & (by_label["counted"] > 0).to_numpy())
    check_classes_survive(truth, labels, labels.codes[lines])
    labels, counted = labels.take(lines), by_label.iloc[lines]
    check_class_names(truth.title, labels.values)
    classes = choose_classes(truth, labels.values, pos_label, rest=rest)
    return counted, classes, counted["y_true"][labels.mask(classes.positive)].tolist()
