"""Curves that split one set of rows, and all of those rows together."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats
from sklearn import metrics

import roc_widget as rw
from roc_widget.model.showing import view_of
from roc_widget.widgets.explorer import page_state
from tests import reader
from tests.oracle import CELLS, cells, counts, normal

PEOPLE, FLIGHTS = rw.datasets.rand_health(), rw.datasets.flights()


def by_group(group="age_group", data=PEOPLE, **options):
    options = {"threshold": 0.05, "panels": []} | options
    return rw.CompareWidget.by_group("poor_health", "score", group, data=data, **options)


def test_groups_open_on_all_and_a_capacity_holds_overall():
    widget = by_group(costs=rw.Costs(fp=1, fn="spending"))
    assert (widget.selected, list(widget.points)) == (None, ["0-17", "18-44", "45+"])
    found = widget.find("cost", at_most={"flagged": 200})
    whole = rw.Curve("poor_health", "score", data=PEOPLE)
    assert found == whole.best("cost", at_most={"flagged": 200}, costs=widget.costs)
    assert tuple(widget.summary.loc["All", list(CELLS)]) == cells(found)
    assert widget.rule.search.metric == "cost"
    widget.thresholds = {"45+": 0.1}
    assert widget.selected == "0-17"
    with pytest.raises(ValueError, match=r"w\.summary"):
        widget.selected = None


@pytest.mark.parametrize("group", ["age_group", ["sex", "age_group"]])
def test_each_row_gets_its_own_groups_threshold(tmp_path, group):
    widget = by_group(group)
    widget.thresholds = {name: 0.01 * (place + 1) for place, name in enumerate(widget.points)}
    rule = rw.Rule.load(widget.rule.save(tmp_path / "rule.json"))
    wanted = pd.Series(0, PEOPLE.index)
    for name, rows in PEOPLE.groupby(group):
        wanted[rows.index] = (rows["score"] >= widget.thresholds[name]) * 1
    for predictor in (widget, rule):
        assert predictor.predict(PEOPLE["score"], group=PEOPLE[group]).tolist() == wanted.tolist()
    assert wanted.sum() == widget.summary.loc["All", "flagged"]
    assert rule.predict(0.011, group=next(iter(widget.points))) == 1
    assert len(rule.check("poor_health", "score", group=group, data=PEOPLE).to_frame()) == 6 * len(
        rule.parts
    )
    with pytest.raises(ValueError, match="pass group="):
        widget.predict([0.1])
    with pytest.raises(ValueError, match="no threshold for the group 'new'"):
        rule.predict([0.1], group=["new"])


def test_a_prevalence_resizes_the_classes_over_all_rows():
    people = PEOPLE.assign(age_group=PEOPLE["age_group"].mask(PEOPLE["score"] < 0.001, "well"))
    widget = by_group(data=people[(people["age_group"] != "well") | (people["poor_health"] == 0)])
    plain, summary = widget.to_frame(), widget.summary
    widget.prevalence = widget.curve.prevalence
    pd.testing.assert_frame_equal(widget.to_frame(), plain, check_dtype=False)
    widget.prevalence = 0.2
    assert widget.summary.loc["All", "recall"] == pytest.approx(summary.loc["All", "recall"])
    assert tuple(widget.summary.loc["All", list(CELLS)]) == pytest.approx(cells(widget.point))


def test_a_match_on_what_is_undefined_is_not_claimed():
    widget = by_group(
        data=PEOPLE.query("sex == 'male' or poor_health == 0"), group="sex", match="recall"
    )
    assert "female has no recall" in repr(widget)
    assert "held at equal" not in repr(widget)


def test_the_saved_table_of_all_adds_nothing_to_those_of_the_groups():
    y, scores = normal(600, prevalence=0.3)
    weights, group = np.random.default_rng(0).uniform(1, 9, 600), np.minimum(np.arange(600), 2)
    state = page_state(rw.CompareWidget.by_group(y, scores, group, sample_weight=weights))
    *parts, whole = [curve["table"]["columns"] for curve in state["_data"]["curves"]]
    for name in ("tp", "fp"):
        assert reader.unpack(whole[name]) == pytest.approx(
            sum(reader.unpack(p[name]) for p in parts)
        )
    assert reader.recovered(state, weights) == []


WHEN = FLIGHTS["departure"]
ZONED = WHEN.dt.tz_localize("America/New_York")


@pytest.mark.parametrize(
    "when",
    [
        WHEN,
        ZONED,
        pd.DatetimeIndex(ZONED),
        ZONED.map(pd.Timestamp.isoformat),
        WHEN.dt.date,
        WHEN.dt.strftime("%Y-%m-%d").tolist(),
        pl.Series(WHEN.to_numpy()).dt.replace_time_zone("America/New_York"),
    ],
    ids=range(7),
)
def test_a_row_belongs_to_the_week_that_its_clock_shows(when):
    widget = rw.CompareWidget.by_period(
        FLIGHTS["late"], FLIGHTS["score"], when, threshold=0.25, panels=[]
    )
    mondays = WHEN.dt.normalize() - pd.to_timedelta(WHEN.dt.day_of_week, "D")
    wanted = {
        day: counts(rows["late"], rows["score"], 0.25) for day, rows in FLIGHTS.groupby(mondays)
    }
    assert {day: cells(point) for day, point in widget.points.items()} == wanted
    widget.close()


def test_an_empty_period_is_a_gap_and_one_class_keeps_what_is_defined():
    when = ["2024-01-01", "2024-01-01", "2024-01-04", "2024-01-04"]
    widget = rw.CompareWidget.by_period([0, 1, 0, 0], [0.2, 0.8, 0.1, 0.9], when, every="D")
    widget.selected = "2024-01-04"
    assert (view_of(widget._now).places, widget.point.fpr) == ([0, 3], 0.5)
    assert np.isnan(widget.plot("timeline").axes[0].lines[0].get_ydata()[1])


@pytest.mark.parametrize(
    ("when", "every", "reason"),
    [
        (["01/02/2024", "02/02/2024"] * 2, "D", "format="),
        ([20240101, 20240102] * 2, "D", "unit="),
        (["2024-01-01", None] * 2, "D", "missing"),
        (["2024-01-01", "2024-03-01"] * 2, "2W", "must be"),
    ],
)
def test_times_that_could_be_misread_are_refused(when, every, reason):
    with pytest.raises(ValueError, match=reason):
        rw.CompareWidget.by_period([0, 1, 0, 1], [0.2, 0.8, 0.1, 0.9], when, every=every)


def test_too_many_periods_are_refused():
    with pytest.raises(ValueError, match="longer every="):
        rw.CompareWidget.by_period("late", "score", "departure", data=FLIGHTS, every="h")


def test_swaps_are_the_discordant_cases_with_mcnemars_exact_test():
    tumours = rw.datasets.breast_cancer()
    widget = rw.CompareWidget.by_model(
        "diagnosis", ["score", "forest"], data=tumours, pos_label="malignant"
    )
    y, (old, new) = (
        tumours["diagnosis"] == "malignant",
        (tumours[n] >= t for n, t in widget.thresholds.items()),
    )
    swaps = widget.swaps("forest")
    assert swaps.rows("lost").index.tolist() == tumours.index[y & old & ~new].tolist()
    assert (swaps.caught, swaps.raised) == ((y & new & ~old).sum(), (~y & new & ~old).sum())
    wanted = stats.binomtest(int(((new == y) & (old != y)).sum()), int((new != old).sum())).pvalue
    assert swaps.p_value == pytest.approx(wanted)
    assert swaps.to_frame().loc["positive", "p_value"] == 1


@pytest.mark.parametrize("option", ["sample_weight", "cluster"])
def test_swaps_with_weights_or_clusters_test_each_units_net_gain(option):
    y, old = normal(900)
    new = np.clip(old + np.random.default_rng(1).normal(0.02, 0.1, 900), 0, 1)
    given = {"sample_weight": 1 + np.arange(900) % 7 / 2, "cluster": np.arange(900) // 9}[option]
    widget = rw.CompareWidget.by_model(y, {"old": old, "new": new}, **{option: given})
    right = [
        (scores >= t) == y for scores, t in zip((old, new), widget.thresholds.values(), strict=True)
    ]
    gains = pd.Series(right[1] * 1.0 - right[0])
    gains = gains.groupby(given).sum() if option == "cluster" else gains * given
    wanted = 2 * stats.norm.sf(abs(gains.sum()) / np.sqrt((gains**2).sum()))
    assert widget.swaps("new").p_value == pytest.approx(wanted)


def test_every_classes_curve_and_their_averages():
    digits = rw.datasets.digits()
    curves = rw.Multiclass(digits["digit"], proba := digits.filter(like="p_")).roc_curves()
    fpr, tpr, _ = metrics.roc_curve(
        pd.get_dummies(digits["digit"]).to_numpy().ravel(), proba.to_numpy().ravel()
    )
    assert curves["micro average"].to_numpy() == pytest.approx(np.interp(curves.index, fpr, tpr))
    fpr, tpr, _ = metrics.roc_curve(digits["digit"] == 8, digits["p_8"])
    assert curves[8].to_numpy() == pytest.approx(np.interp(curves.index, fpr, tpr))


def test_crossed_groups_are_found_by_column_name_or_by_tuple(tmp_path):
    rows = pd.DataFrame(
        {"y": [0, 1] * 4, "s": [0.2, 0.8] * 4, "u": [0] * 4 + [1] * 4, "v": [0, 0, 1, 1] * 2}
    )
    widget = rw.CompareWidget.by_group("y", "s", ["u", "v"], data=rows)
    widget.thresholds = {(0, 1): 0.1, (1, 0): 0.9}
    rule = rw.Rule.load(widget.rule.save(tmp_path / "rule.json"))
    for group in (rows[["v", "u"]], list(zip(rows["u"], rows["v"], strict=True))):
        assert rule.predict(rows["s"], group=group).tolist() == [0, 1, 1, 1, 0, 0, 0, 1]


@pytest.mark.parametrize("kind", [pd.Timestamp, pd.Period])
def test_a_rule_with_a_group_of_one_class_and_a_prevalence_opens_again(tmp_path, kind):
    y, scores = [0, 1, 0, 1, 0, 0], [0.1, 0.4, 0.6, 0.9, 0.2, 0.7]
    group = [kind("2020-01")] * 4 + [kind("2020-02")] * 2
    widget = rw.CompareWidget.by_group(y, scores, group, prevalence=0.1)
    widget.thresholds = {group[-1]: 0.3}
    rule = rw.Rule.load(widget.rule.save(tmp_path / "rule.json"))
    assert (
        rule.predict(0.4, group=group[-1]),
        rule.check(y, scores, group=group, prevalence=0.1).broken,
    ) == (
        1,
        (),
    )
