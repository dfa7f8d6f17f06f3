import io
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import roc_widget as rw
from tests.oracle import cells

Y, S = [0, 1, 0, 0, 1, 1, 0], [0.15, 0.45, 0.55, 0.25, 0.85, 0.65, 0.7]
WORDS = ["sick" if y else "well" for y in Y]
REST = [1 - s for s in S]
SICK = {"pos_label": "sick"}
FRAME = {"y": Y, "s": S}

SAME = {
    "tuples": (tuple(Y), tuple(S), {}),
    "generators": (iter(Y), iter(S), {}),
    "minus one": ([2 * y - 1 for y in Y], S, {}),
    "float labels": (np.array(Y, float), S, {}),
    "object arrays": (np.array(Y, object), np.array(S, object), {}),
    "decimals": (Y, [Decimal(str(s)) for s in S], {}),
    "plain numbers as text": (Y, [f" {s}" for s in S], {}),
    "big-endian": (Y, np.array(S, ">f8"), {}),
    "columns": (np.array(Y)[:, None], pd.DataFrame({"s": S}), {}),
    "categorical": (pd.Categorical(WORDS, ["well", "unused", "sick"]), pd.Categorical(S), SICK),
    "nullable": (pd.array(Y, "boolean"), pd.array(S, "Float32"), {}),
    "arrow-backed": (
        pd.Series(WORDS, dtype="string[pyarrow]"),
        pd.Series(S, dtype="double[pyarrow]"),
        SICK,
    ),
    "polars": (pl.Series(WORDS, dtype=pl.Categorical), pl.Series(S), SICK),
    "unrelated indexes": (pd.Series(Y, index=range(50, 57)), pd.Series(S), {}),
    "pandas frame": ("y", "s", {"data": pd.DataFrame(FRAME)}),
    "polars frame": ("y", "s", {"data": pl.DataFrame(FRAME)}),
    "arrow table": ("y", "s", {"data": pa.table(FRAME)}),
    "dict": ("y", "s", {"data": FRAME}),
    "other columns repeat": (
        "y",
        "s",
        {"data": pd.DataFrame(np.c_[Y, S, S, S], columns=[*"ysxx"])},
    ),
    "numbered columns": (0, 1, {"data": pd.DataFrame({0: Y, 1: S})}),
    "name and array": ("y", S, {"data": pd.DataFrame(FRAME)}),
    "sorted columns": (WORDS, np.c_[S, REST], SICK),
    "positive is zero": ([1 - y for y in Y], np.c_[S, REST], {"pos_label": 0}),
    "classes": (WORDS, np.c_[REST, S], {"classes": ["well", "sick"], **SICK}),
    "named columns": (WORDS, pd.DataFrame({"well": REST, "sick": S}), SICK),
    "prefixed columns": (WORDS, pl.DataFrame({"P(Well)": REST, "P(Sick)": S}), SICK),
    "yes before no": (Y, pd.DataFrame({"p_yes": S, "p_no": REST}), {}),
    "one before zero": (np.array(Y, bool), pd.DataFrame({"p1": S, "p0": REST}), {}),
    "dropped": ([*Y, None, 1], [*S, 0.3, np.nan], {"missing": "drop"}),
    "dropped text": ([*WORDS, np.nan, " "], [*S, 0.3, 0.9], {"missing": "drop", **SICK}),
    "dropped mask": ([*Y, 1], np.ma.array([*S, 0.9], mask=[0] * 7 + [1]), {"missing": "drop"}),
    "dropped null": (pl.Series([*map(bool, Y), None]), pl.Series([*S, 0.9]), {"missing": "drop"}),
    "weightless third class": ([*Y, 2], [*S, 0.9], {"sample_weight": [1] * 7 + [0]}),
}


@pytest.mark.parametrize("name", SAME)
def test_gives_the_same_as_clean_lists(name):
    labels, scores, options = SAME[name]
    curve = rw.Curve(labels, scores, **options)
    assert (curve.auc, cells(curve.at(0.5))) == (0.75, (2, 2, 1, 2))


def csv(text):
    return {"data": pd.read_csv(io.StringIO(text))}


REFUSED = [
    (Y, S[:-1], {}, "y_true has 7 rows but y_score has 6"),
    ([], [], {}, "no rows"),
    ([0, 1, 2], [1, 2, 3], {}, "3 classes .* MulticlassWidget"),
    ([0, 1, 2], [1, 2, 3], {"pos_label": 2}, "3 classes"),
    (S, WORDS, {}, "swapped"),
    ([1, 2, 3, 4, 5], [0, 0, 1, 0, 1], {}, "swapped"),
    ("y", "score", {"data": {"y": Y, "Score ": S}}, "Did you mean 'Score '"),
    ("y", "s", {}, "pass data="),
    ("y", "s", csv("y;s\n1;0.5"), "sep="),
    ("y", "s", csv("Report,\ny,s\n1,0.5"), "skiprows="),
    ("y", "s", {"data": pd.DataFrame([[0, 1, 2]], columns=["y", "s", "s"])}, "2 columns named 's'"),
    (Y, S, {"poslabel": 1}, "Did you mean 'pos_label'"),
    (Y, S, {"direction": "low"}, "Did you mean 'lower'"),
    (Y, S, {"missing": "ignore"}, "'raise', 'drop'"),
    (Y, [None, *S[1:]], {}, r'y_score has 1 missing value .* position 0.*missing="drop"'),
    (Y, [None] * 7, {"missing": "drop"}, "Every row is missing y_score"),
    (
        [0, 0, 1],
        [0.1, 0.2, None],
        {"missing": "drop"},
        "only one class, 0, in the rows with no missing",
    ),
    (Y, S, {"sample_weight": [0] * 7}, "zero for every"),
    (Y, S, {"sample_weight": [np.nan] + [1] * 6}, "sample_weight has 1 missing"),
    ([0, 1], ["0,73", "0,2"], {}, "'0,73'.*decimal="),
    ([0, 1], ["73%", "2%"], {}, "'73%'.*/ 100"),
    ([0, 1], ["0.7", "n.a."], {}, "'n.a.'.*to_numeric"),
    ([0, 1], ["inf", "1"], {}, "1 infinite value"),
    ([0, 1], [2**70, 1], {}, r"2\*\*53"),
    ([0, 1], pd.to_datetime(["2020", "2021"]), {}, "datetime64"),
    (
        ["Yes", "yes ", "no", "maybe"],
        [1, 2, 3, 4],
        {"pos_label": "Yes"},
        "'Yes' and 'yes '.*case, spaces",
    ),
    (["Yes", "yes"], [1, 2], {"pos_label": "Yes"}, "case, spaces"),
    ([1, "1", 0], [1, 2, 3], {}, "1 and '1'"),
    (["0", "1"], [1, 2], {}, "pos_label='1'"),
    (Y, np.c_[S, S], {}, "do not add up to 1"),
    (Y, S, {"classes": [0, 1]}, "single column"),
    (
        WORDS,
        np.c_[REST, S],
        {"classes": ["well", "ill"], **SICK},
        "'sick', which is not in classes",
    ),
    (WORDS, pd.DataFrame({"well": REST, "sik": S}), SICK, "not one each for 'sick'"),
    (
        WORDS,
        pd.DataFrame({"well": REST, "sick": S}),
        {"classes": ["sick", "well"], **SICK},
        "are named",
    ),
    (np.c_[Y, Y], S, {}, r"shape \(7, 2\)"),
    (Y, None, {}, "y_score must be a list"),
    (pd.Series(Y), S, {"sample_weight": pd.Series(S)[::-1]}, "different orders"),
]


@pytest.mark.parametrize(("labels", "scores", "options", "words"), REFUSED)
def test_names_the_cause_and_the_remedy(labels, scores, options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        rw.Curve(labels, scores, **options)


def test_hints_come_as_warnings_from_a_curve_and_as_notes_from_a_widget(recwarn):
    with pytest.warns(rw.Hint, match="hard predictions"):
        rw.Curve([0, 1, 1], [0, 1, 0])
    with pytest.warns(rw.Hint, match='pos_label, or pass direction="lower"'):
        assert rw.Curve(Y, REST).auc == 0.25
    with pytest.warns(rw.Hint, match="score_b: The AUC is under 0.5"):
        rw.delong_test(Y, S, REST)
    data = {"y": Y, "a": S, "b": REST}
    assert rw.delong_test("y", "a", "b", data=data, direction={"b": "lower"}).difference == 0
    recwarn.clear()
    assert "hard predictions" in repr(rw.ROCWidget([0, 1, 1], [0, 1, 0]))
    assert "under 0.5" in repr(rw.ROCWidget(Y, REST))
    assert "2 rows with missing values" in repr(
        rw.ROCWidget([*Y, None, 1], [*S, 1, None], missing="drop")
    )
    assert not [warning for warning in recwarn if warning.category is rw.Hint]


def test_a_hint_points_at_the_users_own_line():
    with pytest.warns(rw.Hint) as shallow:
        rw.Curve([0, 1, 0, 1] * 10, [0, 1, 1, 1] * 10)
    widget = rw.ROCWidget([0, 1] * 20, np.linspace(0, 1, 40))
    with pytest.warns(rw.Hint) as deep:
        widget.predict([5.0, 60.0])
    assert {hint.filename for hint in (*shallow, *deep)} == {__file__}
