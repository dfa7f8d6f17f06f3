"""Every engine against the result in memory."""

import os
import sqlite3
import sys
from contextlib import closing

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import roc_widget as rw
from tests.oracle import cells, counts, normal

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint", "error:Dask support")


def spark_session():
    from pyspark.sql import SparkSession

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    return builder.config("spark.sql.shuffle.partitions", "2").getOrCreate()


@pytest.fixture(scope="module", params=["polars", "duckdb", "dask", "spark"])
def read_parquet(request):
    if request.param == "polars":
        import polars

        yield polars.scan_parquet
    elif request.param == "duckdb":
        import duckdb

        yield duckdb.read_parquet
    elif request.param == "dask":
        import dask.dataframe
        from dask.distributed import Client

        with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
            yield lambda path: dask.dataframe.read_parquet(path, split_row_groups=True)
    else:
        yield spark_session().read.parquet


@pytest.fixture
def lazy(read_parquet, tmp_path):
    def make(columns):
        table, path = pa.table(columns), str(tmp_path / f"{len(list(tmp_path.iterdir()))}.parquet")
        pq.write_table(table, path, row_group_size=max(len(table) // 3, 2))
        return read_parquet(path)

    return make


@pytest.mark.parametrize(("direction", "dtype"), [("higher", "float32"), ("lower", "float64")])
def test_few_distinct_scores_are_exact(lazy, direction, dtype):
    y, scores = normal(120_000)
    scores = np.append((scores * 60_000).round() / 60_000, [0, -0.0, 1, 0.3, 0.1 + 0.2]).astype(
        dtype
    )
    data = {
        "y": np.where(np.append(y, [1, 0, 1, 0, 1]), "it's", "no"),
        "s": scores,
        "w": np.arange(len(scores)) % 3 / 2,
    }
    options = {
        "pos_label": "it's",
        "direction": direction,
        "sample_weight": "w" if direction == "lower" else None,
    }
    curve, wanted = (
        rw.Curve.from_frame(lazy(data), "y", "s", **options),
        rw.Curve("y", "s", data=data, **options),
    )
    assert not curve.is_summary
    pd.testing.assert_frame_equal(curve.to_frame(), wanted.to_frame())
    assert cells(curve.at(0.35)) == cells(wanted.at(0.35))
    assert curve.auc_interval() == pytest.approx(wanted.auc_interval())
    assert (curve.auc_bounds, curve.n_rows) == ((curve.auc, curve.auc), wanted.n_rows)


RNG = np.random.default_rng(0)
Y = RNG.random(400_000) < 0.05
Z = RNG.normal(size=len(Y)) + 1.5 * Y
MANY = {
    "saturated": (1 / (1 + np.exp(-12 * Z)), "higher"),
    "logits": (-Z, "lower"),
    "narrow and far from zero": (1e6 + Z / 100, "higher"),
    "tight clusters in a crowd": (
        np.where(RNG.random(len(Y)) < 0.3, Z, Z.round(1) + Z * 1e-11),
        "higher",
    ),
}


@pytest.mark.parametrize("name", MANY)
def test_many_distinct_scores_give_exact_counts_and_tight_bounds(lazy, name):
    scores, direction = MANY[name]
    curve = rw.Curve("y", "s", data=lazy({"y": Y, "s": scores}), direction=direction)
    low, high = curve.auc_bounds
    assert curve.is_summary
    assert low <= rw.Curve(Y, scores, direction=direction).auc <= high <= low + 1e-4
    points = [curve.best("f1"), *map(curve.at, [*scores[:40].tolist(), 0.5, 1e300, -1e300])]
    for point in points:
        assert cells(point) == counts(Y, scores, point.threshold, direction)


def test_the_widget_on_a_summary(lazy):
    y, scores = normal(400_000)
    widget = rw.ROCWidget("y", "s", data=lazy({"y": y, "s": scores}))
    assert widget.threshold == 0.5
    assert "A summary of 400,000 rows" in repr(widget)
    for threshold in (*scores[:20], *widget._now.tracks[0].kept[::100]):
        widget.threshold = threshold
        assert widget.threshold == pytest.approx(threshold, rel=1e-3)
        assert cells(widget.point) == counts(y, scores, widget.threshold)
    for needs_rows in (
        lambda: widget.rows("fn"),
        widget.bootstrap_best,
        lambda: widget.curve.at(1, costs=rw.Costs(fn="s")),
    ):
        with pytest.raises(ValueError, match="need the rows themselves"):
            needs_rows()


@pytest.mark.parametrize("weight", [None, "w"])
def test_counts(lazy, weight):
    y, scores = normal(300)
    data = {"y": y, "s": [None, *scores[1:].round(2)], "n": np.arange(3, 303) % 5, "w": scores}
    options = {"counts": "n", "sample_weight": weight, "missing": "drop"}
    curve, wanted = (
        rw.Curve("y", "s", data=lazy(data), **options),
        rw.Curve("y", "s", data=data, **options),
    )
    pd.testing.assert_frame_equal(curve.at(0.4).to_frame(), wanted.at(0.4).to_frame())
    assert (curve.n_rows, curve.n_dropped) == (wanted.n_rows, wanted.n_dropped) == (597, 3)
    with pytest.raises(ValueError, match="a lazy frame gives only totals"):
        rw.Curve.from_frame(lazy(data), "y", "s", cluster="n")


def test_vectors_and_text(lazy, request):
    y, scores = normal(300)
    data = {
        "y": np.where(y, "true", "false"),
        "p": np.c_[1 - scores, scores].tolist(),
        "t": scores.astype(str),
    }
    assert rw.Curve.from_frame(lazy(data), "y", "t").auc == rw.Curve(y, scores).auc
    if "dask" not in request.node.name:
        assert rw.Curve.from_frame(lazy(data), "y", "p").auc == rw.Curve(y, scores).auc


def test_enums_in_polars_and_duckdb():
    import duckdb
    import polars as pl

    levels, y = ["low", "mid", "high"], [0, 0, 1, 1]
    frame = pl.DataFrame(
        {"y": y, "s": pl.Series(["low", "mid", "mid", "high"], dtype=pl.Enum(levels))}
    )
    relation = duckdb.from_df(
        pd.DataFrame({"y": y, "s": pd.Categorical(frame["s"].to_list(), levels)})
    )
    for lazy in (frame.lazy(), relation):
        curve = rw.Curve.from_frame(lazy, "y", "s")
        assert (curve.auc, curve.at("high").flagged) == (0.875, 1)


def test_an_engine_that_cannot_count_says_so(tmp_path):
    import ibis

    with closing(sqlite3.connect(tmp_path / "scores.db")) as database:
        pd.DataFrame({"y": [0, 1], "s": [0.2, 0.7]}).to_sql("t", database)
    table = ibis.sqlite.connect(tmp_path / "scores.db").table("t")
    with pytest.raises(ValueError, match="cannot do the counting"):
        rw.Curve.from_frame(table, "y", "s")


def test_nulls_and_nan_are_alike(lazy):
    nan = float("nan")
    data = {
        "y": [0.0, 1, 0, 1, None, nan, 1, 0, 1],
        "s": [0.1, 0.4, 0.5, 0.8, 0.9, 0.9, None, nan, 0.2],
        "w": [1.0, 2, 1, 1, 1, 1, 1, 1, nan],
    }
    curve = rw.Curve.from_frame(lazy(data), "y", "s", sample_weight="w", missing="drop")
    assert (curve.n_rows, curve.n_dropped, cells(curve.at(0.5))) == (4, 5, (1, 1, 2, 1))


@pytest.mark.parametrize(
    "name", ["a.b", "^s.*$", "*", "x\"'`; drop table t --", "c0", "y_true", "风险"]
)
def test_column_names_stay_names(lazy, name):
    frame = lazy({"s": [3, 2, 1, 0], name: [1, 4, 3, 8], "label (1)": [False, False, True, True]})
    assert rw.Curve.from_frame(frame, "label (1)", name).auc == 0.75


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ({"y": [0, 1, 1], "s": [0.1, None, float("nan")]}, {}),
        ({"y": [0, 1, 1], "s": [0.1, float("nan"), 0.3]}, {}),
        ({"y": [0, float("nan"), 1], "s": [0.1, 0.2, 0.3]}, {}),
        ({"y": ["a", " ", None], "s": [0.1, 0.2, 0.3]}, {}),
        ({"y": [0, 1, 1], "s": [0.1, float("inf"), 0.3]}, {}),
        ({"y": [0, 1, 1], "s": [1, 2, 3], "w": [1, -2, 1]}, {"sample_weight": "w"}),
        ({"y": [0, 1, 1], "s": [1, 2, 3], "n": [1, 2.5, 1]}, {"counts": "n"}),
        ({"y": [0, 1, 1], "s": [None, 2, 3]}, {"missing": "drop"}),
        ({"y": ["a", "a"], "s": [1, 2]}, {}),
        ({"y": ["a", "b"], "s": [1, 2]}, {}),
        ({"y": [0, 1], "s": ["0,73", "0,73"]}, {}),
        ({"y": [0, 1] * 1000, "s": ["1"] * 1999 + ["<0.5"]}, {}),
        ({"y": [0, 1, 255], "s": [1, 2, 3]}, {}),
        ({"y": [0, 1, 1], "s": [1, 2, 3], "w": [1, 1, 1e17]}, {"sample_weight": "w"}),
        ({"y": [0, 1], "s": [1, 2**60]}, {}),
        ({"y": [0, 1], "S": [1, 2]}, {}),
    ],
)
def test_errors_are_those_of_memory(lazy, data, options):
    with pytest.raises(ValueError, match=r"y_true|y_score|sample_weight|counts") as in_memory:
        rw.Curve("y", "s", data=data, **options)
    with pytest.raises(ValueError, match=r"y_true|y_score|sample_weight|counts") as in_engine:
        rw.Curve.from_frame(lazy(data), "y", "s", **options)
    # An engine's rows have no positions.
    assert str(in_engine.value) == str(in_memory.value).replace(", first at position 1", "")


def test_a_spark_vector_is_named():
    from pyspark.ml.linalg import Vectors

    rows = [(0, Vectors.dense(0.8, 0.2)), (1, Vectors.dense(0.3, 0.7))]
    frame = spark_session().createDataFrame(rows, ["y", "p"])
    assert rw.Curve("y", "p", data=frame.toPandas()).auc == 1
    with pytest.raises(TypeError, match="vector_to_array"):
        rw.Curve.from_frame(frame, "y", "p")


def test_scores_in_the_place_of_labels_are_refused(lazy):
    with pytest.raises(ValueError, match="swapped"):
        rw.Curve.from_frame(lazy({"y": Y, "s": Z}), "s", "y")
