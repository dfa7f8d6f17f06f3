"""A review zone and limits with confidence, as a person works them."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import roc_widget as rw
from tests.browser import screen
from tests.browser.harness import drawn
from tests.browser.screen import TUMOURS
from tests.oracle import counts, normal

CELLS = ("tp", "fp", "review_positive", "review_negative", "fn", "tn")


def assert_zone_true_of(root, labels, scores, ends=None, direction="higher"):
    def check():
        shown = [
            float(root.locator(f"[name={n}]").input_value()) for n in ("review_from", "threshold")
        ]
        assert ends is None or shown == ends
        out, into = (np.array(counts(labels, scores, end, direction)) for end in shown)
        cells = [screen.value(root.locator(f"[data-cell={c}]")) for c in CELLS]
        assert cells == [*into[:2], *(out - into)[:2], *out[2:]]
        assert screen.metric(root, "recall") == pytest.approx(out[0] / labels.sum())
        assert screen.metric(root, "specificity") == pytest.approx(into[3] / (~labels).sum())

    screen.eventually(check)


def test_both_handles_by_drag_keys_and_typing_and_after_a_reload(lab):
    root = lab.show("w = tumours(); w")
    screen.switch(root, "What if", "Review zone")
    lab.kernel.until("w.review_from is not None")
    screen.slide(root, 0.25, 0.1)
    screen.slide(root, 0.55, 0.8)
    assert_zone_true_of(root, *TUMOURS, [0.1, 0.8])
    before = screen.metric(root, "reviewed")
    root.get_by_role("slider", name="Review from").press("ArrowRight")
    assert screen.metric(root, "reviewed") == before - 1
    screen.type_in(root, 0.9, "review_from")
    assert_zone_true_of(root, *TUMOURS, [0.9, 0.9])
    screen.type_in(root, 0.3, "review_from")
    lab.kernel.until("(w.review_from, w.threshold) == (0.3, 0.9)")
    root.locator("[data-cell=review_positive]").click()
    expect(root).to_contain_text("Reviewed positives at 0.3 and 0.9. For all rows")
    screen.assert_accessible(root)
    lab.command("docmanager:save")
    lab.page.reload()
    lab.wait_until_idle()
    assert_zone_true_of(drawn(lab.page), *TUMOURS, [0.3, 0.9])


def test_python_searches_the_pairs_of_a_large_table(lab):
    root = lab.show("w = rw.ROCWidget(*normal(50_000), review_from=0.1234567); w")
    screen.find(root, "reviewed", ("recall", "at least", 0.97), ("specificity", "at least", 0.99))
    expect(root).to_contain_text("met on this sample, but on new data it may be as low as")
    lab.kernel.until("w.rule.search is not None")
    best = "w.curve.best_triage('reviewed', at_least={'recall': 0.97, 'specificity': 0.99})"
    assert screen.metric(root, "reviewed") == lab.kernel.value(f"{best}.reviewed")


@pytest.mark.parametrize("width", [360, 1280])
def test_a_zone_on_a_page_where_lower_is_worse(open_page, width):
    y, scores = normal(3000, prevalence=0.3)
    widget = rw.ROCWidget(y, 1 - scores, direction="lower", threshold=0.3, review_from=0.7)
    root = open_page(widget, width=width)
    assert_zone_true_of(root, y, 1 - scores, [0.7, 0.3], "lower")
    screen.slide(root, 0.65, 0.85)
    assert screen.threshold(root) == 0.3
    assert screen.metric(root, "reviewed") > widget.triage.reviewed
    assert_zone_true_of(root, y, 1 - scores, direction="lower")
    for name, end in (("recall", "out"), ("specificity", "in")):
        expect(root.locator(f"[data-metric={name}]")).to_contain_text(f"(rule-\u2060{end})")
    screen.assert_fits(root)


def test_a_page_keeps_a_promise_live_but_makes_no_new_one(open_page, tumours):
    widget = tumours()
    widget.find("specificity", at_least={"recall": 0.8}, confidence=0.95)
    root = open_page(widget)
    verdict = root.locator(".rw-verdict")
    for share, standing in ((0.9, "broken"), (0.1, "promised")):
        screen.slide(root, share)
        expect(verdict).to_have_attribute("data-standing", standing)
        expect(root.locator(".rw-qualifying > *")).to_be_visible()
    screen.switch(root, "What if", "Prevalence")
    for share, standing in ((0.9, "missed"), (0.1, "met")):
        screen.slide(root, share)
        expect(verdict).to_have_attribute("data-standing", standing)
    screen.open_drawer(root, "Find")
    expect(root.get_by_label("Make it hold on new data")).to_be_disabled()
    expect(root).to_contain_text("needs Python")


def test_a_page_claims_no_lowest_cost_from_averaged_amounts(open_page):
    people, costs = rw.datasets.rand_health(), rw.Costs(fp=1, fn="spending")
    widget = rw.ROCWidget("poor_health", "score", data=people, costs=costs)
    root = open_page(widget)
    screen.find(root, "cost")
    expect(root).to_contain_text("only a guess")
    best = widget.find("cost")
    root = open_page(widget)
    screen.slide(root, 0.9)
    screen.find(root, "cost")
    assert screen.threshold(root) == best.threshold


def test_a_promise_waits_visibly_for_a_busy_kernel_while_the_last_stays_live(lab, busy):
    root = lab.show(
        "w = tumours(); w.find('specificity', at_least={'recall': 0.8}, confidence=0.95); w"
    )
    release = busy()
    for share, standing in ((0.9, "broken"), (0.1, "promised")):
        screen.slide(root, share)
        expect(root.locator(".rw-verdict")).to_have_attribute("data-standing", standing)
    screen.open_drawer(root, "Find")
    root.locator("input[name=catch]").fill("70")
    root.get_by_role("button", name="Go", exact=True).click()
    # With subshells, Python answers beside the running cell.
    expect(root).to_contain_text(re.compile("Waiting for Python|recall at least 0.7"))
    release()
    expect(root.locator(".rw-verdict")).to_contain_text("recall at least 0.7” holds")


def test_confidence_is_one_checkbox(lab, tumours):
    widget, root = tumours(), lab.show("tumours()")
    screen.find(root, "specificity", ("recall", "at least", 0.9))
    screen.open_drawer(root, "Find")
    root.get_by_label("Make it hold on new data").check()
    root.get_by_role("button", name="Go").click()
    best = widget.find("specificity", at_least={"recall": 0.9}, confidence=0.95)
    screen.assert_true_of(root, *TUMOURS, at=best.threshold)
    expect(root.locator(".rw-qualifying > *")).to_be_visible()
    screen.open_drawer(root, "Find")
    root.get_by_label("Limit", exact=True).fill("0.999")
    root.get_by_role("button", name="Go").click()
    expect(root).to_contain_text("can be promised is 98.5%.")


def test_a_limit_is_judged_at_every_threshold_until_it_is_removed(lab):
    root = lab.show(
        "w = rw.ROCWidget(*normal(30_000))\n"
        "w.find('recall', at_least={'precision': 0.4}, confidence=0.95)\nw"
    )
    verdict, box = root.locator(".rw-verdict"), root.locator("input[name=threshold]")
    expect(verdict).to_contain_text("holds on new cases like these, with 95% confidence")
    height = verdict.bounding_box()["height"]
    box.fill("0.3")
    box.press("Enter")
    expect(verdict).to_have_attribute("data-standing", "broken")
    assert verdict.bounding_box()["height"] == height
    lab.kernel.until("w.rule.not_met")
    lab.kernel.run("y, s = normal(30_000); w.curve = rw.Curve(y, s / 3)")
    expect(verdict).to_have_attribute("data-standing", "promised")
    verdict.get_by_role("button").click()
    expect(verdict).to_have_count(0)
    lab.kernel.until("w.rule.search is None")


def test_a_group_named_all_is_not_the_total(lab):
    root = lab.show(
        "w = rw.CompareWidget.by_group(*normal(400), ['All', 'rest'] * 200, selected='rest'); w"
    )
    root.locator("[data-summary=All]").click()
    lab.kernel.until("w.selected is None")
    root.locator("[data-row=All]").click()
    lab.kernel.until("w.selected == 'All'")


def test_a_rule_over_time_shows_its_limit_and_the_weeks_that_break_it(open_page):
    y, scores = normal(12_000, prevalence=0.3)
    when = np.datetime64("2025-01-06") + np.arange(12_000) // 2000 * 7
    first = rw.ROCWidget(y, scores)
    first.find("specificity", at_least={"recall": 0.8}, confidence=0.95)
    drifted = np.where(when == when[-1], scores / 2, scores)
    root = open_page(rw.CompareWidget.by_period(y, drifted, when, rule=first.rule))
    change, verdict = root.locator(".rw-verdict").all()
    expect(change).to_contain_text("The data has changed")
    expect(verdict).to_contain_text("it is broken in 2025-02-10.")
    assert verdict.bounding_box()["y"] < root.get_by_role("slider").first.bounding_box()["y"]
    expect(root.locator(".rw-time-broken")).to_have_attribute("d", "M5 0h1v100h-1z")
    assert root.locator(".rw-time-limit").get_attribute("d").count("M") == 6
