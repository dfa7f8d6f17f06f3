"""The browser's numbers against Python's, on shared inputs."""

import base64
import json
import math
import re
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, run_state_machine_as_test

import roc_widget as rw
from benchmarks.limits import DESIGNS
from roc_widget.browser.answers import answer
from roc_widget.browser.state import plain
from roc_widget.choosing.goal import Goal, Limit
from roc_widget.choosing.search import problem_with
from roc_widget.choosing.shortfalls import NoThreshold
from roc_widget.classroom.playground import PRESETS
from roc_widget.model.limits import judged_limits
from roc_widget.model.showing import view_of
from roc_widget.panels import formats
from roc_widget.panels.shapes import draw
from roc_widget.panels.summaries import summary_rows
from roc_widget.panels.ticks import thinned
from roc_widget.pooling.saved import savable
from roc_widget.stats.metrics import METRICS
from roc_widget.table.decimals import in_full
from roc_widget.widgets.explorer import page_state
from roc_widget.wording import captions
from roc_widget.wording.verdicts import verdict_sentence
from tests import reader
from tests.oracle import CRITERIA, LIMITS, ZONE_GOALS, ZONE_LIMITS, cells, normal, partly, samples
from tests.widgets.test_claims import Claims
from tests.widgets.test_labelling import Person
from tests.widgets.test_roc import EVERY_PANEL

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")
Y, SCORES = normal(400, prevalence=0.3)


@pytest.fixture(scope="module")
def browser_says(tmp_path_factory):
    script, root = tmp_path_factory.mktemp("parity") / "parity.mjs", Path(__file__).parents[1]
    build = [
        "js/test/parity.ts",
        "--bundle",
        "--platform=node",
        "--format=esm",
        f"--outfile={script}",
    ]
    subprocess.run([root / "node_modules/.bin/esbuild", *build], cwd=root, check=True)
    pipe = subprocess.PIPE
    with subprocess.Popen(["node", script], stdin=pipe, stdout=pipe, encoding="utf-8") as node:

        def ask(question, **details):
            line = json.dumps(
                {"ask": question, **details}, default=lambda b: base64.b64encode(b).decode()
            )
            print(line, file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        yield ask


def whole_state(widget):
    widget.min_cases = 1
    return page_state(widget)


def close_to(wanted, tolerance=1e-12):
    return pytest.approx(np.array(wanted, float), rel=1e-12, abs=tolerance, nan_ok=True)


def intervals_of(point):
    """The screen gives a count of these very cases no interval."""
    intervals = point.to_frame()[["low", "high"]].reindex(list(METRICS))
    intervals.loc["flagged"] = math.nan
    return intervals


def test_the_same_metrics_are_declared(browser_says):
    theirs = [
        (name, m["label"], m["formula"], m["better"])
        for name, m in browser_says("declarations").items()
    ]
    assert theirs == [(name, m.label, m.formula, m.better) for name, m in METRICS.items()]


@settings(max_examples=300)
@given(samples(), st.sampled_from([*CRITERIA, "eer"]), LIMITS, LIMITS, st.data())
def test_points_intervals_and_best(browser_says, sample, metric, at_least, at_most, data):
    score = float(data.draw(st.sampled_from(list(sample.scores))))
    threshold = score * data.draw(
        st.sampled_from([1, 1 + 2**-11, 1 - 2**-11, 1 + 2**-24, 1 + 2**-52, 2])
    )
    widget = rw.ROCWidget(sample.curve(), threshold=threshold, panels=[], **sample.settings)
    theirs, point = browser_says("view", state=whole_state(widget)), widget.point
    assert np.array(theirs["cells"]) == close_to(cells(point))
    intervals = intervals_of(point)
    for name, text in theirs["texts"].items():
        assert np.array(theirs["metrics"][name], float) == close_to(getattr(point, name)), name
        interval = intervals.loc[name].tolist()
        shown = [float(end) for end in theirs["intervals"][name] or [math.nan] * 2]
        assert shown == pytest.approx(interval, rel=1e-5, abs=1e-6, nan_ok=True), name
        assert (text or "") == formats.interval(name, *shown)
    assert_same_search(browser_says, widget, metric, at_least, at_most)


def words_of(widget):
    model = widget._now
    view, figures = (
        view_of(model),
        ("auc", "average_precision", "eer", "accuracy_ratio", "brier_score"),
    )
    return {
        "verdicts": [verdict_sentence(one, model, view) for one in judged_limits(model)],
        "cases": captions.about_cases(view),
        "counted": captions.counted_as(view),
        "figures": [captions.summary_figure(name, view) for name in figures],
        "tiles": [captions.tile_label(view, name) for name in view.metrics],
    }


def assert_same_search(browser_says, widget, metric, at_least, at_most, each=False):
    """The browser's own search. Only Python can then tell a broken limit from a missed one."""
    goal = plain(Goal.read(metric, at_least, at_most))
    action, search = ("findEach", widget.find_each) if each else ("find", widget.find)
    theirs = browser_says("search", state=whole_state(widget), goal=goal, action=action)
    if not each:
        query = {"goal": goal, "curve": widget._now.selected, "basis": widget._now.basis}
        mine = plain(answer(widget._now, {"id": "", "ask": "best", "details": query})["result"])
        for one, other in zip(theirs["result"]["others"], mine["others"], strict=True):
            assert np.array(one.pop("shares"), float) == close_to(other.pop("shares"))
        assert theirs["result"] == mine
    with suppress(NoThreshold):
        search(metric, at_least=at_least, at_most=at_most)
    assert theirs["thresholds"] == [*widget._now.decision.thresholds, widget.review_from]
    state = whole_state(widget)
    assert theirs["decision"] == [state["_searches"], state["_limits"]]
    assert each or theirs["words"]["verdicts"] == words_of(widget)["verdicts"]
    widget.close()


def assert_same_verdicts(browser_says, widget, metric, at_least, at_most, confidence):
    """After Python's search, a drag with no kernel says at each stop what Python would."""
    with suppress(NoThreshold):
        widget.find(metric, at_least=at_least, at_most=at_most, confidence=confidence)
    state, stops = whole_state(widget), widget._now.track.thresholds
    place = int(np.abs(stops - widget.threshold).argmin())
    stops = [
        *stops[max(place - 2, 0) : place + 3].tolist(),
        *stops[:: len(stops) // 9 + 1].tolist(),
    ]
    for stop, said in zip(stops, browser_says("drag", state=state, thresholds=stops), strict=True):
        widget.threshold = stop
        assert said == words_of(widget)["verdicts"], stop
    widget.close()


@pytest.mark.long
def test_the_same_is_said_after_any_changes(browser_says):
    class Said(Claims):
        @invariant()
        def in_both_languages(self):
            assert browser_says("view", state=whole_state(self.widget))["words"] == words_of(
                self.widget
            )

    run_state_machine_as_test(Said, settings=settings(max_examples=40, stateful_step_count=10))


@pytest.mark.parametrize(
    ("metric", "at_least", "at_most"),
    [
        ("f1", {"recall": 0.8}, {}),
        ("youden", {}, {}),
        ("recall", {}, {"flagged_share": 0.3}),
        ("specificity", {"recall": 0.6}, {}),
        ("cost", {}, {"flagged_share": 0.5}),
    ],
)
def test_a_search_of_each_group(browser_says, metric, at_least, at_most):
    group = np.minimum(np.arange(400) // 8, 12)
    y, costs = (Y & (group != 0)) | (group == 1), rw.Costs(fp=1, fn=4)
    widget = rw.CompareWidget.by_group(y, SCORES, group, costs=costs, panels=[])
    assert_same_search(browser_says, widget, metric, at_least, at_most, each=True)


@pytest.mark.parametrize("limit", [{"precision": 0.6}, {"f1": 0.6}, {"flagged": 90}, {"cost": 250}])
@pytest.mark.parametrize("design", [{}, {"sample_weight": np.where(SCORES < 0.3, 3, 1)}])
def test_periods_are_watched_alike_during_a_drag(browser_says, limit, design):
    days, costs = np.datetime64("2025-01-06") + np.arange(400) % 21, rw.Costs(fp=1, fn=4)
    widget = rw.CompareWidget.by_period(Y, SCORES, days, costs=costs, panels=[], **design)
    sides = ({}, limit) if {"flagged", "cost"} & limit.keys() else (limit, {})
    assert_same_verdicts(browser_says, widget, "recall", *sides, None)


@pytest.mark.parametrize("prevalence", [None, 0.1])
@pytest.mark.parametrize(
    "design",
    [
        {},
        {"sample_weight": np.where(SCORES < 0.3, 9, 1)},
        {"cluster": np.arange(400) // 8},
        {"counts": np.arange(400) % 3},
    ],
)
def test_intervals_by_side_by_row_and_after_a_search(browser_says, design, prevalence):
    costs = rw.Costs(fn=np.exp(SCORES * 5), tp=-SCORES, fp=2)
    widget = rw.ROCWidget(Y, SCORES, costs=costs, prevalence=prevalence, panels=[], **design)
    for move in (lambda: setattr(widget, "threshold", 0.04), lambda: widget.find("f1")):
        move()
        theirs = browser_says("view", state=whole_state(widget))["intervals"]
        for name, ends in intervals_of(widget.point).iterrows():
            assert np.array(theirs[name] or [None] * 2, float) == pytest.approx(
                ends.to_numpy(), rel=1e-6, nan_ok=True
            ), name


@pytest.mark.parametrize("known", [np.arange(400) % 2 == 0, SCORES > 0.3, SCORES < 0.6, SCORES > 1])
@pytest.mark.parametrize("limit", [{"precision": 0.4}, {"recall": 0.5}, {"npv": 0.6}])
def test_few_labels(browser_says, known, limit):
    widget = rw.ROCWidget(partly(Y, SCORES, known), costs=rw.Costs(fp=3, fn=0), panels=[])
    theirs = browser_says("view", state=whole_state(widget))
    for name, ends in intervals_of(widget.point).iterrows():
        estimate = getattr(widget.point, name)
        assert np.array(theirs["metrics"][name], float) == close_to(estimate), name
        assert np.array(theirs["intervals"][name] or [None] * 2, float) == close_to(ends, 1e-6), (
            name
        )
    assert theirs["words"] == words_of(widget)
    assert_same_verdicts(browser_says, widget, "flagged", limit, {}, 0.9)


def detector(**options):
    scores = np.where(Y & (np.arange(400) % 7 == 0), np.nan, SCORES)
    return rw.ROCWidget(Y, scores, missing="missed", **options)


@pytest.mark.parametrize("units", [{}, {"unit": np.arange(400) % 50, "n_units": 60}])
def test_a_detector(browser_says, units):
    widget = detector(costs=rw.Costs(fp=3, fn=1), panels=[], **units)
    for move in (lambda: setattr(widget, "threshold", 2), lambda: widget.find("f1")):
        move()
        theirs = browser_says("view", state=whole_state(widget))
        for name, ends in intervals_of(widget.point).iterrows():
            estimate, said = getattr(widget.point, name), theirs["intervals"][name] or [None] * 2
            assert np.array(theirs["metrics"][name], float) == close_to(estimate), name
            assert np.array(said, float) == close_to(ends, 1e-6), name
        assert theirs["words"] == words_of(widget)
    assert_same_verdicts(browser_says, widget, "precision", {"recall": 0.5}, {}, 0.9)
    if units:
        assert_same_verdicts(browser_says, widget, "recall", {}, {"fp_per_unit": 1}, 0.9)


def test_skipped_cases_count_against_a_promise_alike(browser_says):
    person = Person(None, at_least={"precision": 0.7}).label(90, skips=lambda row: row % 9 == 0)
    assert_same_verdicts(browser_says, person.w, "flagged", {"precision": 0.6}, {}, 0.9)


@pytest.mark.parametrize("rows", [900, 30_000])
def test_a_pooled_page_promises_where_python_does(browser_says, rows):
    widget = rw.ROCWidget(*normal(rows, prevalence=0.3), panels=[])
    found = widget.find("recall", at_least={"precision": 0.7}, confidence=0.95)
    state = page_state(widget)
    stops = np.sort(reader.unpack(state["_data"]["curves"][0]["table"]["thresholds"]))
    place, standings = np.searchsorted(stops, found.threshold), set()
    for stop in [*stops[place - 3 : place + 3], *stops[:: len(stops) // 12]]:
        widget.threshold = stop
        (said,) = browser_says("view", state=state | {"_thresholds": [None, stop]})["words"][
            "verdicts"
        ]
        assert [said] == words_of(widget)["verdicts"]
        standings.add("confidence" in said)
    assert standings == {True, False}


@pytest.mark.parametrize("options", [{}, {"review_from": 0.1}, {"sample_weight": SCORES}])
@pytest.mark.parametrize("is_sure", [False, True])
def test_the_same_limits_are_refused(browser_says, options, is_sure):
    widget = rw.ROCWidget(Y, SCORES, panels=[], **options)
    names, named = [*METRICS, "reviewed", "reviewed_share"], view_of(widget._now).named
    limits = [Limit(name, sign, bound) for name in names for sign in (1, -1) for bound in (0.5, 1)]
    design = is_sure, "review_from" in options, "sample_weight" in options
    theirs = browser_says(
        "problems", state=whole_state(widget), limits=plain(limits), isSure=is_sure
    )
    # Python quotes a metric's name where the widget gives its label.
    mine = [
        re.sub(r'"(\w+)"', lambda name: named(name[1]), problem_with(limit, *design))
        for limit in limits
    ]
    assert list(map(bool, theirs)) == list(map(bool, mine))
    assert is_sure or theirs == mine


@given(
    st.lists(st.text("ab _é😀", max_size=12).map("shared start {}".format), min_size=1),
    st.integers(4, 20),
)
def test_names_stay_apart_and_ticks_are_thinned_alike(browser_says, names, most):
    assert len(set(formats.told_apart(names, most))) == len(set(names))
    ticks = tuple((place / len(names), "x" * len(name)) for place, name in enumerate(names))
    scale = {"transform": "linear", "domain": (0, 1), "ticks": ticks}
    assert browser_says("ticks", scale=scale, letters=5 * most) == plain(
        thinned(ticks, (0, 1), 5 * most)
    )


@settings(max_examples=150)
@given(samples(), ZONE_GOALS, ZONE_LIMITS, st.sampled_from([0, 0.7]))
def test_zones_and_the_best_pair(browser_says, sample, metric, limits, review):
    ends = np.sort(sample.scores)[[0, len(sample.scores) // 2]].tolist()
    review_from, threshold = ends if sample.direction == "higher" else ends[::-1]
    options = sample.settings | {"costs": rw.Costs(**sample.costs, review=review), "panels": []}
    widget = rw.ROCWidget(sample.curve(), threshold=threshold, review_from=review_from, **options)
    theirs = browser_says("view", state=whole_state(widget))["metrics"]
    mine = [getattr(widget.triage, name) for name in theirs]
    assert np.array(list(theirs.values()), float) == close_to(mine, 1e-9)
    assert_same_search(browser_says, widget, metric, **limits)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize(("rows", "prevalence"), [(60, None), (900, None), (900, 0.25)])
def test_limits_with_confidence(browser_says, design, rows, prevalence):
    design = replace(DESIGNS[design], rows=rows)
    y, scores, options = design.draw(np.random.default_rng(rows))
    options |= {"review_from": 0} if design.zone else {}
    widget = rw.ROCWidget(y, scores, prevalence=prevalence, panels=[], **options)
    assert_same_verdicts(browser_says, widget, design.goal, design.at_least, design.at_most, 0.95)


SHOWN = {
    "panels": [*EVERY_PANEL, ("flagged", "mcc")],
    "costs": rw.Costs(fp=1, fn=9, tp=-2),
    "pinned": 0.2,
}
WIDGETS = {
    "plain": lambda: rw.ROCWidget(Y, SCORES, overlays=["pointwise_band", "unreachable"], **SHOWN),
    "lower": lambda: rw.ROCWidget(
        Y, 1 - SCORES, direction="lower", scale="logit", prevalence=0.05, **SHOWN
    ),
    "tied": lambda: rw.ROCWidget(Y, SCORES.round(1), prevalence=0.02, threshold=0.4, **SHOWN),
    "ratings": lambda: rw.ROCWidget(Y, (SCORES * 5).round(), sample_weight=SCORES, **SHOWN),
    "thinned": lambda: rw.ROCWidget(*normal(30_000), scale="log", **SHOWN),
    "clinical": lambda: rw.ROCWidget(
        Y, SCORES, metrics=["sensitivity", "specificity", "ppv"], **SHOWN
    ),
    "zone": lambda: rw.ROCWidget(Y, SCORES, review_from=0.31, **SHOWN),
    "zones": lambda: rw.CompareWidget.by_group(
        Y, SCORES, np.arange(400) % 3, review_from=0.31, **SHOWN
    ),
    "rescaled groups": lambda: rw.CompareWidget.by_group(
        Y, SCORES, SCORES > 0.3, prevalence=0.05, **SHOWN
    ),
    "labels": lambda: rw.CompareWidget.by_label(
        np.c_[Y, ~Y, Y & False], np.c_[SCORES, SCORES**2, SCORES / 9], **SHOWN
    ),
    "classes": lambda: rw.MulticlassWidget(
        np.arange(400) % 3, np.random.default_rng(0).dirichlet([1] * 3, 400)
    ),
    "folds": lambda: rw.CompareWidget.by_fold(Y, SCORES, np.arange(400) % 4, **SHOWN),
    "many groups": lambda: rw.CompareWidget.by_group(Y, SCORES, np.arange(400) % 12, **SHOWN),
    "models": lambda: rw.CompareWidget.by_model(
        Y, {"a": SCORES, "b": 9 * SCORES.round(1)}, **SHOWN | {"costs": rw.Costs(fp=1e3, fn=2e4)}
    ),
    "few labels": lambda: rw.ROCWidget(partly(Y, SCORES, np.arange(400) % 4 == 0), **SHOWN),
    "no low labels": lambda: rw.ROCWidget(
        partly(Y, SCORES, SCORES > 0.4),
        **SHOWN | {"panels": ["distributions", ("threshold", "precision")]},
    ),
    "detector": lambda: detector(unit=np.arange(400) % 50, n_units=60, panels=["pr", "froc"]),
    "no labels": lambda: rw.ROCWidget(None, SCORES, panels=["distributions"]),
    "trace": lambda: rw.lessons.roc_curve(threshold=0.4, panels=["trace", "area"]),
}


@pytest.mark.parametrize("min_cases", [1, 5])
@pytest.mark.parametrize("name", WIDGETS)
def test_screen_and_print_draw_the_same_shapes(browser_says, name, min_cases):
    widget = WIDGETS[name]()
    widget.min_cases = min_cases
    theirs, view = browser_says("view", state=page_state(widget)), savable(widget._now).pooled
    summaries = [list(row.values()) for row in summary_rows(view_of(widget._now)).values()]
    assert np.array(theirs["summaries"], float) == close_to(summaries)
    for key, shapes, scales in zip(widget.panels, theirs["shapes"], theirs["scales"], strict=True):
        panel = widget._now.catalog(widget.panels)[key]
        drawing = draw(panel, view)
        assert [scales[side]["label"] for side in "xy"] == [drawing.x.label, drawing.y.label]
        assert [scales[side]["ticks"] for side in "xy"] == plain([drawing.x.ticks, drawing.y.ticks])
        for mark, shape, mine in zip(panel.marks, shapes, drawing.shapes, strict=True):
            shape, mine = np.array(shape, float).reshape(-1, 2), np.column_stack(mine)
            if len(shape) != len(mine) and mark.source == "curve":
                # Halves round differently when vertices on one pixel are merged.
                distances = np.abs(shape[:, None] - mine).sum(axis=2) / np.nanmax(np.abs(mine))
                assert np.nanmax(np.fmin.reduce(distances, axis=1)) < 0.004, (key, mark)
            else:
                assert shape == close_to(mine, 2e-3 if mark.source == "curve" else 1e-6), (
                    key,
                    mark,
                )


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_a_groups_intervals_under_an_overall_prevalence(browser_says, prevalence):
    widget = rw.CompareWidget.by_group(
        Y, SCORES, SCORES > 0.3, prevalence=prevalence, selected=True
    )
    theirs = browser_says("view", state=whole_state(widget))["intervals"]
    for name, ends in intervals_of(widget.point).iterrows():
        assert np.array(theirs[name] or [None] * 2, float) == close_to(ends, 1e-6), name
    assert_same_verdicts(browser_says, widget, "recall", {"precision": 0.1}, {}, 0.9)


@pytest.mark.parametrize("match", ["recall", "fpr", "flagged"])
@pytest.mark.parametrize("threshold", [0.001, 0.2, 0.5, 1])
def test_matched_thresholds(browser_says, match, threshold):
    scores = {"a": SCORES, "b": (SCORES * 9).round(), "c": np.cos(SCORES * 4)}
    widget = rw.CompareWidget.by_model(
        Y, scores, direction={"c": "lower"}, match=match, threshold=threshold, panels=[]
    )
    assert browser_says("view", state=whole_state(widget))["thresholds"] == list(
        widget.thresholds.values()
    )


@given(st.floats(-1e13, 1e13) | st.integers(-4000, 4000).map(lambda k: k / 1600))
def test_numbers_are_written_alike(browser_says, value):
    writers = formats.count, formats.decimal, formats.percent, formats.compact, in_full
    assert browser_says("formats", value=value) == [write(value) for write in writers]


MOVES = st.one_of(
    st.tuples(st.just("select"), st.integers(0, 2)),
    st.tuples(st.just("match"), st.sampled_from(["threshold", "separate", "recall", "flagged"])),
    st.tuples(st.just("move"), st.sampled_from([0.1, 0.35, 0.8])),
)


@settings(max_examples=60)
@given(st.lists(MOVES, max_size=8))
def test_selecting_and_matching_leave_the_same_thresholds(browser_says, moves):
    widget = rw.CompareWidget.by_group(Y, SCORES, np.arange(400) % 3, panels=[])
    theirs = browser_says("moves", state=whole_state(widget), moves=moves)
    for action, value in moves:
        setattr(widget, {"select": "selected", "move": "threshold"}.get(action, action), value)
    assert theirs == [*widget._now.decision.thresholds, widget._now.selected]
    widget.close()


@pytest.mark.parametrize(
    "make",
    [
        rw.lessons.costs,
        rw.lessons.fairness,
        lambda: rw.Exercise(
            Y, -SCORES, direction="lower", goal="precision", at_least={"recall": 0.8}
        ),
    ],
)
def test_an_exercise_is_marked_alike(browser_says, make):
    task, passed = make(), set()
    for threshold in [task._task["answer"], *task.curve.to_frame()["threshold"][::9]]:
        task.threshold = threshold
        result = task.check(threshold)
        assert browser_says("mark", state=whole_state(task)) == {
            "solved": bool(result),
            "message": str(result),
        }
        passed.add(bool(result))
    assert passed == {True, False}


RARE_Y, RARE_SCORES = normal(1500, prevalence=0.03)
CLASS_DATA = {
    "ratings": (Y, (SCORES * 5).round(), {}),
    "rare positives": (RARE_Y, RARE_SCORES, {}),
    "lower is worse": (Y, -SCORES, {"direction": "lower"}),
}


@pytest.mark.parametrize("data", CLASS_DATA)
@pytest.mark.parametrize("topic", ["costs", "fairness", "exercise"])
def test_a_task_marks_what_it_asks_and_concludes_what_is_on_screen(browser_says, topic, data):
    y, scores, options = CLASS_DATA[data]
    group = np.where((scores > np.median(scores)) ^ (np.arange(len(y)) % 3 == 0), "a", "b")
    task = {
        "costs": lambda: rw.lessons.costs(y, scores, **options),
        "fairness": lambda: rw.lessons.fairness(y, scores, group, **options),
        "exercise": lambda: rw.Exercise(y, scores, goal="fpr", at_least={"recall": 0.5}, **options),
    }[topic]()
    frame, start = task.curve.to_frame(costs=task.costs), task.threshold
    # How far each threshold is from what the prompt asks for, and how far it may be.
    if topic == "fairness":
        other = view_of(task._now).points[1 - task._now.selected]
        off, allowed = (frame["recall"] - other.recall).abs(), 0.03
    elif topic == "costs":
        off, allowed = frame["cost"] / frame["cost"].min() - 1, 0.02
    else:
        rates = frame["fpr"].where(frame["recall"] >= 0.5, math.inf)
        off = rates - rates.min()
        allowed = float(re.search(r"within (0\.\d+)|$", task.prompt)[1] or 0)
        assert allowed <= 0.15 * rates.min()
    rows = off.nsmallest(25).index.union(frame.index[::40])
    thresholds = frame["threshold"][rows].tolist()
    said = browser_says("attempts", state=whole_state(task), thresholds=thresholds)
    for row, threshold, verdict in zip(rows, thresholds, said, strict=True):
        assert verdict["solved"] == (off[row] <= max(allowed, off.min()) + 1e-9)
        if verdict["solved"]:
            task.threshold = threshold
            finding = verdict["message"].removeprefix(str(task.check(threshold)))
            assert all(number in repr(task) for number in re.findall(r"\d[\d.,]*\d|\d", finding))
            if "the gap in precision has grown" in finding:
                before = task.curve.at(start).precision
                assert abs(task.point.precision - other.precision) > abs(before - other.precision)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("seed", [0, 7, 2**30])
def test_the_playground_draws_the_same_sample(browser_says, preset, seed):
    widget = rw.Playground(preset, seed=seed, panels=[])
    blank = plain(widget._classroom["curve"], keep_bytes=False)
    theirs = browser_says("playground", settings=PRESETS[preset], seed=seed, blank=blank)
    mine = widget.curve.to_frame()
    assert theirs["table"]["thresholds"][1:] == mine["threshold"][1:].tolist()
    assert theirs["table"]["columns"] == mine[["tp", "fp"]].to_dict("list")
    assert [theirs["auc"], theirs["averagePrecision"]] == pytest.approx(
        [widget.curve.auc, widget.curve.average_precision]
    )
    assert np.array(theirs["series"]["true_pr"]) == close_to(
        widget._now.tracks[0].series["true_pr"], 1e-9
    )
