"""The playground and the lessons: each task is failed, and then solved."""

import re
from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

import roc_widget as rw
from tests.browser import screen
from tests.browser.screen import assert_true_of
from tests.oracle import normal

LESSONS = ["outcomes", "precision_recall", "roc_curve", "area", "rare_positives", "new_data"]
Y, SCORES = normal(3000, prevalence=0.3)
OWN = {
    "y_true": np.where(Y, "<b>spam</b>", "ham"),
    "y_score": 50 - SCORES * 40,
    "pos_label": "<b>spam</b>",
    "direction": "lower",
}
GOALS = {
    "outcomes": {"metric": "accuracy"},
    "precision_recall": {"metric": "fpr", "at_least": {"recall": 0.9}},
    "roc_curve": {"metric": "closest_topleft"},
    "rare_positives": {"metric": "cost", "costs": rw.Costs(fp=1, fn=20), "prevalence": 0.04},
}


def expect_task(root, state, hint=""):
    expect(root.locator("[data-task]")).to_have_attribute("data-task", state)
    expect(root.locator(".rw-feedback")).to_contain_text(hint)


def follow_hints(root, goal):
    """Press the arrow that each hint names, until one says this."""
    slider, feedback = root.get_by_role("slider", name="Threshold"), root.locator(".rw-feedback")
    for _ in range(1000):
        if goal in (hint := feedback.text_content()):
            return
        way = re.search("left|right", hint)
        assert way, hint
        slider.press(f"Arrow{way[0].title()}")
    raise AssertionError(hint)


def fail_then_solve(root, name, curve):
    expect_task(root, "open")
    if name == "area":
        for _ in range(5):
            root.get_by_role("button", name="Draw 1,000").click()
        assert float(root.locator("[data-share]").get_attribute("data-share")) == pytest.approx(
            curve.auc, abs=0.03
        )
        screen.type_in(root, round(100 * curve.auc), "answer")
        expect_task(root, "wrong", "ranked rightly. How many does it leave?")
        screen.type_in(root, round(100 - 100 * curve.auc), "answer")
    elif name == "new_data":
        screen.type_in(root, curve.best("fpr", at_least={"recall": 0.88}).threshold)
        follow_hints(root, "Will new samples?")
        root.get_by_role("button", name="Draw 100").click()
        expect_task(root, "wrong", "fall short")
        root.get_by_role("slider", name="Threshold").press(
            "End" if curve.direction == "lower" else "Home"
        )
        expect_task(root, "wrong", "more margin than it takes")
        screen.type_in(root, curve.best("fpr", at_least={"recall": 0.88}).threshold)
        follow_hints(root, "about half the time")
    else:
        slider = root.get_by_role("slider", name="Threshold")
        if name == "rare_positives":
            slider.press("Home")
            expect_task(root, "wrong", "drag the prevalence down")
            screen.type_in(root, 4, "prevalence")
        for key, way in (("Home", "right"), ("End", "left")):
            slider.press(key)
            expect_task(root, "wrong", way)
        screen.type_in(root, curve.best(**GOALS[name]).threshold)
        # A pooled page may have no stop at the very best threshold.
        follow_hints(root, "✓")
    expect_task(root, "solved", "✓")


CLASS_DATA = {
    "tumours": {},
    "lower is worse": OWN,
    "ratings": {"y_true": Y, "y_score": (SCORES * 5).round()},
    "rare positives": dict(zip(("y_true", "y_score"), normal(2000, prevalence=0.04), strict=True)),
}


@pytest.mark.parametrize("data", CLASS_DATA.values(), ids=CLASS_DATA)
@pytest.mark.long
def test_the_lecture_on_a_phone(open_page, data):
    root = open_page(partial(rw.lessons.save_html, **data), 360, 740, has_touch=True)
    for name in LESSONS:
        fail_then_solve(root, name, getattr(rw.lessons, name)(**data).curve)
        screen.eventually(lambda: screen.assert_fits(root))
        screen.assert_accessible(root)
        root.page.get_by_role("button", name="Next").click()
    expect(root).to_contain_text("Playground")
    screen.assert_fits(root)
    expect(root.page.locator(".rw-solved")).to_have_count(6)
    expect(root.page.locator("b")).to_have_count(0)


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_in_a_notebook(lab, name):
    fail_then_solve(lab.show(f"rw.lessons.{name}()"), name, getattr(rw.lessons, name)().curve)


def test_dots_sit_in_their_cells_and_the_trace_names_its_steps(open_page):
    root = open_page(rw.lessons.outcomes())
    for _ in screen.drag(root.get_by_role("slider"), 0.2, 0.5):
        dots = tuple(root.locator(f"[data-cell={cell}] .rw-dot").count() for cell in screen.CELLS)
        assert dots == screen.reading(root)[1]
    lesson = rw.lessons.roc_curve()
    root = open_page(lesson)
    for up, right in lesson.curve.to_frame()[["tp", "fp"]].diff().dropna().to_numpy():
        root.get_by_role("button", name="One step left").click()
        expect(root.locator(".rw-step")).to_contain_text(
            "Diagonal" if up and right else "Up" if up else "Right"
        )


def test_the_playground_shows_the_sample_that_python_has(lab):
    root = lab.show("w = rw.Playground(); w")
    root.get_by_role("button", name="rare disease").click()
    root.get_by_role("button", name="Draw again").click()
    root.get_by_label("True curve").check()
    for dial in ("Separation", "Spread", "Prevalence", "Sample size"):
        root.get_by_role("slider", name=dial).press("PageDown")
    lab.kernel.until(
        "w.seed == 1 and w.n < 5000 and w.spread < 1 and w.overlays == ('true_curve',)"
    )
    assert_true_of(root, *map(np.array, lab.kernel.value("list(w.data.to_dict('list').values())")))
    expect(root.locator("[data-panel=roc]")).to_contain_text(
        f"AUC {lab.kernel.value('w.curve.auc'):.3f}"
    )
    lab.kernel.run("w.separation = -1")
    assert_true_of(root, *map(np.array, lab.kernel.value("list(w.data.to_dict('list').values())")))
    screen.assert_accessible(root)


def test_numbers_hide_until_they_are_revealed(open_page, tumours):
    root = open_page(tumours(threshold=0.35, hide_numbers=True))
    root.locator("[data-metric=precision]").hover()
    for secret in ("164", "263", "0.636", "0.831"):
        assert secret not in root.aria_snapshot()
    root.get_by_role("button", name="Reveal").click()
    expect(root.locator("[data-cell=tp]")).to_contain_text("164")


def test_large_type_fits_a_projector(open_page, tumours):
    def assert_one_screen(root):
        assert root.page.evaluate("document.documentElement.scrollHeight") == 720
        assert (
            root.locator(".rw").evaluate("(el) => parseFloat(getComputedStyle(el).fontSize)") >= 20
        )
        screen.eventually(lambda: screen.assert_fits(root))

    assert_one_screen(open_page(tumours(large_type=True, title="Tumours"), 1280, 720))
    root = open_page(
        partial(
            rw.lessons.save_html, large_type=True, title="STAT 204: Evaluating classifiers, week 7"
        ),
        1280,
        720,
    )
    for place, tab in enumerate(
        root.page.get_by_role("navigation", name="Lessons").get_by_role("button").all()
    ):
        tab.click()
        if place < len(LESSONS):
            fail_then_solve(root, LESSONS[place], getattr(rw.lessons, LESSONS[place])().curve)
            expect(root.page.get_by_role("button", name="Next")).to_be_in_viewport()
        assert_one_screen(root)
    screen.open_drawer(root, "Find")
    assert_one_screen(root)


@pytest.mark.parametrize(
    "code", ["tumours", "rw.Playground", *(f"rw.lessons.{name}" for name in LESSONS)]
)
def test_large_type_fits_jupyterlab_on_a_projector(lab, code):
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    with lab.file_browser():
        root = lab.show(f"{code}(large_type=True)")
        room = lab.page.locator(".jp-WindowedPanel-outer").bounding_box()
        assert root.bounding_box()["height"] <= room["height"]
        screen.eventually(lambda: screen.assert_fits(root))
        assert all(frame.bounding_box()["width"] > 210 for frame in root.locator(".rw-frame").all())
        sizes = root.locator(".rw-formula, .rw-text, .rw-cell-name > *, .rw-value").evaluate_all(
            "(all) => all.map((el) => parseFloat(getComputedStyle(el).fontSize))"
        )
        assert min(sizes) >= 14


@pytest.mark.parametrize(
    ("motion", "fewest", "most"), [("no-preference", 30, 2000), ("reduce", 11, 12)]
)
def test_play_sweeps_from_nothing_to_everything(open_page, tumours, motion, fewest, most):
    root = open_page(tumours(), reduced_motion=motion)
    root.page.clock.install()
    root.get_by_role("slider").evaluate(
        """(slider) => { window.seen = new Set();
            new MutationObserver(() => seen.add(slider.ariaValueNow))
            .observe(slider, { attributes: true }) }"""
    )
    root.get_by_role("button", name="Sweep the threshold").click()
    root.page.clock.run_for(11_000)
    assert screen.metric(root, "flagged") == 569
    assert fewest <= root.page.evaluate("seen.size") <= most


def test_the_address_keeps_the_place_and_only_an_answer_at_rest_is_ticked(open_page):
    root = open_page(partial(rw.lessons.save_html, title="Week 3"))
    page, curve = root.page, rw.lessons.outcomes().curve
    expect(page.get_by_role("heading", name="Week 3")).to_be_in_viewport()
    screen.slide(root, *np.linspace(0.02, 0.98, 60))
    page.wait_for_timeout(1700)
    expect(page.locator(".rw-solved")).to_have_count(0)
    screen.type_in(root, curve.best("accuracy").threshold)
    expect(page.locator(".rw-solved")).to_have_count(1)
    root.get_by_role("button", name="One step left").click()
    expect_task(root, "wrong")
    expect(page.locator(".rw-solved")).to_have_count(1)
    root.get_by_label("Large type").check()
    page.get_by_role("button", name="3 ROC curve").click()
    page.keyboard.press("ArrowLeft")
    expect(root).to_contain_text("The last step flagged")
    page.reload()
    expect(root).to_contain_text("3. The ROC curve")
    expect(root.get_by_label("Large type")).to_be_checked()
    assert page.url.endswith("#lesson=3")
    page.go_back()
    expect(root).to_contain_text("1. A threshold")
    expect(page.locator(".rw-solved")).to_have_count(1)


def test_a_lesson_that_was_saved_alone_keeps_its_numbers_hidden(open_page):
    root = open_page(rw.lessons.fairness())
    root.get_by_label("Hide the numbers").check()
    root.page.reload()
    expect(root.get_by_label("Hide the numbers")).to_be_checked()


def test_a_long_title_and_the_playgrounds_answers_fit_a_projector(open_page):
    def assert_one_screen(root):
        assert root.page.evaluate("document.documentElement.scrollHeight") == 720

    look = {"large_type": True, "title": "Week 7: what a miss costs in screening for cancer " * 3}
    for widget in (rw.lessons.costs(**look), rw.Exercise(**OWN, **look)):
        assert_one_screen(open_page(widget, 1280, 720))
    root = open_page(rw.Playground(large_type=True), 1280, 720)
    root.get_by_role("button", name="Pin").click()
    assert_one_screen(root)
    screen.open_drawer(root, "Find")
    root.get_by_role("button", name="Go").click()
    expect(root.locator("[data-choice]").first).to_be_visible()
    assert_one_screen(root)


def test_the_area_lesson_judges_by_the_true_share_and_says_why_it_stops(open_page):
    root = open_page(rw.lessons.area())
    for answer, state in (
        ("26", "wrong"),
        ("-1", "wrong"),
        ("19", "solved"),
        ("about 17 pairs", "solved"),
    ):
        screen.type_in(root, answer, "answer")
        expect_task(root, state)
    for _ in range(10):
        root.get_by_role("button", name="Draw 1,000").click()
    expect(root).to_contain_text("10,000 pairs settle it")


def test_about_half_of_new_samples_break_a_tight_promise_as_the_binomial_says(open_page):
    lesson = rw.lessons.new_data()
    root = open_page(lesson)
    screen.type_in(root, 0.3)
    follow_hints(root, "Will new samples?")
    expect(root.get_by_role("slider")).to_have_attribute("aria-valuetext", re.compile("of 50"))
    short = []
    for _ in range(20):
        root.get_by_role("button", name="Draw 100").click()
        short.append(int(root.locator("[data-short]").get_attribute("data-short")))
    recall = lesson.curve.at(float(root.locator("[name=threshold]").input_value())).recall
    assert np.mean(short) / 100 == pytest.approx(stats.binom.cdf(44, 50, recall), abs=0.06)
    assert 30 < np.mean(short) < 70
    follow_hints(root, "about half the time")
    root.get_by_role("slider").press("Home")
    expect_task(root, "wrong", "more margin than it takes")


def test_without_javascript_the_page_says_what_to_do(open_page):
    page = open_page(rw.lessons.save_html, 360, 740, java_script_enabled=False).page
    assert "ask the sender for a link" in page.locator("body").inner_text()


@pytest.mark.parametrize(
    ("width", "height", "large"), [(1280, 720, True), (360, 740, False), (844, 390, False)]
)
def test_a_lecture_of_exercises_marks_what_is_submitted(open_page, width, height, large):
    own = rw.Exercise(**OWN, goal="specificity", at_least={"recall": 0.9}, tolerance=0)
    tasks = [rw.lessons.costs(), rw.lessons.fairness(), own]
    save = partial(rw.lessons.save_html, lessons=["costs", "fairness", own], large_type=large)
    root = open_page(save, width, height, has_touch=not large)
    for task in tasks:
        expect(root.get_by_role("button", name="Find")).to_have_count(0)
        root.get_by_role("button", name="Submit").click()
        expect_task(root, "wrong", "the threshold, to flag")
        expect(root.locator(".rw-feedback")).to_be_in_viewport()
        screen.type_in(root, task._task["answer"])
        expect_task(root, "open")
        root.get_by_role("button", name="Submit").click()
        expect_task(root, "solved")
        screen.eventually(lambda: screen.assert_fits(root))
        screen.assert_accessible(root)
        assert not large or root.page.evaluate("document.documentElement.scrollHeight") == 720
        if task is not own:
            root.page.get_by_role("button", name="Next").click()
    expect(root.page.locator(".rw-solved")).to_have_count(3)
