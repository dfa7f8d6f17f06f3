"""The saved page, with the network off."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn import metrics

import roc_widget as rw
from tests.browser import screen
from tests.browser.screen import TUMOURS, assert_true_of
from tests.oracle import cells, normal
from tests.widgets.test_roc import EVERY_PANEL


def test_every_control_gives_pythons_numbers(open_page, tumours):
    widget = tumours(costs=rw.Costs(fp=1, fn="radius"), panels=EVERY_PANEL, min_cases=1)
    root = open_page(widget)
    expect(root.locator("[data-panel]")).to_have_count(len(EVERY_PANEL))
    for _ in screen.drag(root.get_by_role("slider"), 0.1, 0.45, 0.8):
        assert_true_of(root, *TUMOURS)
    root.get_by_role("button", name="Pin").click()
    screen.type_in(root, 0.35)
    expect(root.locator("[data-cell=tp] .rw-change")).to_have_text(
        f"+{164 - widget.curve.at(0.8).tp} vs pin"
    )
    expect(root.locator("[data-metric=precision]")).to_contain_text("0.58–0.69")

    cost = root.locator("input[name=cost-fp]")
    cost.clear()
    cost.press_sequentially("2,5x")
    cost.blur()
    expect(cost).to_have_value("1")
    cost.fill("3")
    screen.switch(root, "What if", "Prevalence")
    screen.type_in(root, "10%", "prevalence")
    screen.find(root, "cost", ("flagged", "at most", 150), ("recall", "at least", "40%"))
    widget.costs, widget.prevalence = rw.Costs(fp=3, fn="radius"), 0.1
    best = widget.find("cost", at_most={"flagged": 150}, at_least={"recall": 0.4})
    assert screen.reading(root) == (best.threshold, pytest.approx(cells(best)))
    assert screen.metric(root, "cost") == pytest.approx(best.cost)
    widget.find("cost", at_most={"flagged": 150})
    reason = f"For the lowest total cost with flagged at most 150, flag from {widget.threshold}."
    expect(open_page(widget).locator(".rw-result")).to_contain_text(reason)


def test_the_summary_figures_and_intervals_on_screen(open_page):
    y, scores = normal(600, prevalence=0.3)
    widget = rw.ROCWidget(
        y,
        scores,
        cluster=np.arange(600) // 4,
        panels=["roc", "pr", "calibration", "det"],
        metrics=["f1", "lr_positive"],
        min_cases=1,
    )
    root, (low, high) = open_page(widget), widget.curve.auc_interval()
    for panel, text in {
        "roc": f"AUC {metrics.roc_auc_score(y, scores):.3f} ({low:.3f}–{high:.3f})",
        "pr": f"AP {metrics.average_precision_score(y, scores):.3f}",
        "calibration": f"Brier {metrics.brier_score_loss(y, scores):.3f}",
        "det": f"EER {widget.curve.eer:.3f}",
    }.items():
        expect(root.locator(f"[data-panel={panel}] .rw-heading")).to_contain_text(text)
    expect(root).to_contain_text("600 cases in 150 clusters")
    screen.find(root, "eer")
    point = widget.find("eer")
    assert screen.threshold(root) == point.threshold
    for name in widget.metrics:
        expect(root.locator(f"[data-metric={name}]")).to_contain_text(
            "95% CI {:.2f}–{:.2f}".format(*point.interval(name))
        )


def test_an_impossible_limit_says_what_can_be_reached(open_page, tumours):
    root = open_page(tumours(min_cases=1))
    screen.find(root, "f1", ("recall", "at least", 1), ("precision", "at least", 0.9))
    reach = tumours().curve.best("precision", at_least={"recall": 1}).precision
    expect(root).to_contain_text(
        f"precision that can be reached with recall at least 100% is {reach // 0.001 / 10:g}%."
    )
    assert screen.threshold(root) == 0.5


def test_a_thinned_page_says_when_it_moves_the_threshold(open_page):
    large = normal(200_000)
    root = open_page(rw.ROCWidget(*large, threshold=0.2345678))
    assert_true_of(root, *large, at=0.2345678)
    screen.type_in(root, 0.3456789)
    expect(root).to_contain_text("nearest kept threshold")
    assert_true_of(root, *large)
    for key in ("ArrowLeft", "ArrowRight", "End", "ArrowLeft", "Home", "ArrowRight"):
        root.get_by_role("slider").press(key)
        assert_true_of(root, *large)
        expect(root).not_to_contain_text("nearest kept")


Y, SCORES = normal(300, prevalence=0.3)
ODD = {
    "lower": (Y, -SCORES * 40, {"direction": "lower"}),
    "ratings": (Y, (SCORES * 4).round() + 1, {}),
    "float32": (Y, SCORES.round(1).astype("float32"), {}),
    "constant": (Y, np.full(300, 0.4), {}),
    "one positive": (np.arange(300) == 7, SCORES, {}),
    "saturated": (Y, 1 / (1 + np.exp(-90 * (SCORES - 0.4))), {}),
    "huge": (Y, SCORES * 1e12, {}),
    "tiny, lower": (Y, SCORES**30, {"direction": "lower"}),
}


@pytest.mark.parametrize("name", ODD)
def test_odd_scores_on_a_phone(open_page, name):
    labels, scores, options = ODD[name]
    widget = rw.ROCWidget(labels, scores, panels=EVERY_PANEL, **options)
    root = open_page(widget, 360, 700, has_touch=True, is_mobile=True)
    flagged = set()
    for end in (0.3, 0.7, 0, 1):
        screen.swipe(root.get_by_role("slider"), (0.5, 0.5), (end, 0.5))
        assert_true_of(root, labels, scores, **options)
        screen.assert_fits(root)
        flagged.add(screen.metric(root, "flagged"))
    assert flagged >= {0, 300}
    if not widget.curve._record.table.holds_probabilities:
        expect(root.locator("[data-panel=calibration]")).to_contain_text("Needs probabilities")


def test_scrolling_past_a_chart_leaves_the_threshold_alone(open_page, tumours):
    root = open_page(tumours(min_cases=1), 360, 700, has_touch=True, is_mobile=True)
    screen.swipe(root.locator("[data-panel=roc] .rw-chart"), (0.6, 0.8), (0.6, 0.1))
    assert screen.threshold(root) == 0.5
    screen.swipe(root.locator("[data-panel=distributions]"), (0.5, 0.5), (0.25, 0.5))
    assert screen.threshold(root) == pytest.approx(0.25, abs=0.005)


def test_names_stay_text(open_page):
    name = "</script></title><img src=x onerror=alert(1)><!-- {state} \u2028 良性 $&"
    data = {
        name: np.where(Y, name, "a very long name for the other class, مرحبا"),
        f"{name}!": SCORES,
    }
    root = open_page(rw.ROCWidget(name, f"{name}!", data=data, pos_label=name, title=name), 360)
    assert root.locator(".rw-title").text_content() == name
    assert root.page.title().startswith("</script></title><img")
    expect(root.page.locator("img")).to_have_count(0)
    assert_true_of(root, Y, SCORES)
    screen.assert_fits(root)


def test_a_dark_page_is_accessible_and_prints_light_on_one_sheet(open_page, tumours):
    root = open_page(tumours(), color_scheme="dark")
    expect(root).to_have_css("color-scheme", "dark")
    screen.assert_accessible(root)
    assert root.page.pdf(format="A4").count(b"/Type /Page\n") == 1
    root.page.emulate_media(media="print")
    expect(root).to_have_css("color-scheme", "light")
    expect(root.get_by_role("button", name="Find")).to_be_hidden()


def test_a_typed_cost_is_taken_explained_or_undone(open_page, tumours):
    root = open_page(tumours(panels=["roc", "cost"]))
    box = root.locator("[name=cost-fn]")
    for typed, cost in (
        ("10,000", "10000"),
        ("$5000", "5000"),
        ("2,500", "2500"),
        ("5000", "5000"),
        ("lots", "5000"),
    ):
        box.fill(typed)
        box.press("Tab")
        expect(box).to_have_value(cost)
    expect(root.get_by_role("alert")).to_contain_text("It is still 5000.")
    before = screen.metric(root, "cost")
    box.fill("7")
    box.press("Escape")
    expect(box).to_have_value("5000")
    assert screen.metric(root, "cost") == before


def test_keys_follow_a_drag_and_panels_keep_their_places(open_page, tumours):
    root = open_page(tumours())
    list(screen.drag(root.locator("[data-panel=roc] .rw-chart"), 0.4, 0.3, y=0.3))
    expect(root.get_by_role("slider")).to_be_focused()
    for label in ("ROC", "ROC", "Lift"):
        screen.switch(root, "Charts", label)
    left = [root.locator(f"[data-panel={name}]").bounding_box()["x"] for name in ("roc", "pr")]
    assert left[0] < left[1]
    root.get_by_role("button", name="Reset the view").click()
    expect(root.locator("[data-panel=lift]")).to_have_count(0)


def test_a_right_to_left_name_leaves_the_header_in_order_and_a_phone_does_not_zoom(open_page):
    widget = rw.ROCWidget(["חולה", "בריא"] * 10, range(20), pos_label="חולה")
    root = open_page(widget, 400, 800, has_touch=True, is_mobile=True)
    places = root.locator(".rw-about .rw-muted").evaluate(
        """({ firstChild: text }) => ["10", "חולה", "50%"].map((word) => {
            const range = new Range();
            range.setStart(text, text.data.indexOf(word));
            range.setEnd(text, text.data.indexOf(word) + word.length);
            return range.getBoundingClientRect().x;
        })"""
    )
    assert places == sorted(places)
    screen.open_drawer(root, "Find")
    sizes = root.locator("select:visible, input[type=text]:visible").evaluate_all(
        "(all) => all.map((el) => parseFloat(getComputedStyle(el).fontSize))"
    )
    assert min(sizes) >= 16


def test_a_grade_can_be_typed_by_its_name(open_page):
    grades = pd.Categorical(["mild", "none", "severe"] * 10, ["none", "mild", "severe"], True)
    root = open_page(rw.ROCWidget([1, 0, 1] * 10, grades))
    screen.type_in(root, "Severe")
    assert screen.reading(root) == (2, (10, 0, 10, 10))
    expect(root).to_contain_text("At “severe”")
