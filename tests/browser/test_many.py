"""Labels, periods and long tables, as a person works them."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import f1_score

import roc_widget as rw
from tests.browser import screen
from tests.oracle import counts
from tests.widgets.test_before_labels import audited_weeks

ECG, FLIGHTS = rw.datasets.ecg(), rw.datasets.flights()


def summary(root, label, metric):
    return float(
        root.locator(f"[data-summary={label}] [data-column={metric}]").get_attribute("data-value")
    )


def test_each_label_is_found_from_the_menu_and_the_averages_follow_a_drag(lab):
    root = lab.show(
        "e = rw.datasets.ecg(); w = rw.CompareWidget.by_label(e.iloc[:, :6], e.iloc[:, 6:]); w"
    )
    screen.open_form(root)
    root.get_by_label("What to find").select_option("f1")
    root.get_by_role("button", name="For each label").click()
    expect(root).to_contain_text("(F1), each label now has its own threshold.")
    lab.kernel.until("w.thresholds == {n: c.best('f1').threshold for n, c in w.curves.items()}")
    assert lab.kernel.value("w.rule.parts['AF'].search.metric") == "f1"
    root.locator("[data-row=AF]").click()
    screen.slide(root, 0.5, 0.6)
    expect(root).not_to_contain_text("Each label is at")
    lab.kernel.until(f"w.thresholds['AF'] == {screen.threshold(root)}")
    predicted = ECG.filter(like="p_") >= lab.kernel.value("list(w.thresholds.values())")
    for average in ("Micro", "Macro"):
        wanted = f1_score(ECG.iloc[:, :6], predicted, average=average.lower())
        assert summary(root, average, "f1") == pytest.approx(wanted)
    screen.assert_accessible(root)


def test_all_is_left_for_thresholds_of_their_own_and_comes_back(lab):
    root = lab.show("w = rw.CompareWidget.by_group(*normal(30_000), np.arange(30_000) % 3); w")
    screen.find(root, "recall", ("flagged", "at most", 200))
    lab.kernel.until("w.point.flagged == w.summary.loc['All', 'flagged'] <= 200")
    screen.open_drawer(root, "Find")
    root.get_by_role("button", name="For each group").click()
    lab.kernel.until("(w.selected, w.match) == (0, 'separate')")
    assert lab.kernel.value("[190 < p.flagged <= 200 for p in w.points.values()]") == [True] * 3
    expect(root.get_by_role("button", name="All", exact=True)).to_be_disabled()
    root.get_by_label("Hold the curves at").select_option("threshold")
    root.get_by_role("button", name="All", exact=True).click()
    lab.kernel.until("w.selected is None")


@pytest.mark.parametrize("width", [360, 1280])
def test_days_are_picked_sorted_and_filtered_on_a_page(open_page, width):
    widget = rw.CompareWidget.by_period(
        "late", "score", "departure", data=FLIGHTS, every="D", threshold=0.25
    )
    root = open_page(widget, width=width)
    line = root.locator(".rw-time-line")
    before = line.get_attribute("d")
    screen.slide(root, 0.7, 0.6)
    assert line.get_attribute("d") != before
    threshold, days = (
        screen.threshold(root),
        FLIGHTS.groupby(FLIGHTS["departure"].dt.strftime("%Y-%m-%d")),
    )
    flagged = days["score"].agg(lambda scores: (scores >= threshold).sum())
    expect(root).to_contain_text(f"The most flagged is {flagged.max()}, in {flagged.idxmax()}")
    for _ in range(2):
        root.get_by_role("button", name="Flagged").click()
    expect(root.locator("[data-row]").first).to_have_attribute("data-row", flagged.idxmax())
    root.get_by_label("Filter by name").fill("-12-2")
    expect(root.locator("[data-row]:visible")).to_have_count(10)
    expect(root.locator("[data-row='2013-12-24'] [data-column=flagged]")).to_have_text(
        f"{flagged['2013-12-24']}"
    )
    root.locator("[data-panel=timeline] > svg").click()
    day = days.get_group(root.locator(".rw-time-readout").inner_text()[:10])
    assert screen.reading(root)[1] == counts(day["late"], day["score"], threshold)
    screen.assert_fits(root)


def test_long_class_names_stay_apart_and_opening_one_brings_its_controls(open_page):
    names = [
        f"Home and garden > {room} appliances {n} > replacement parts"
        for room in ("Kitchen", "Laundry")
        for n in range(30)
    ]
    proba = pd.DataFrame(np.random.default_rng(0).dirichlet([1] * 60, 600), columns=names)
    root = open_page(rw.MulticlassWidget(names * 10, proba), height=500, has_touch=True)
    links = root.locator(".rw-classes tbody button")
    assert set(links.all_inner_texts()) == set(names)
    root.locator("canvas").tap()
    expect(root).to_contain_text("replacement parts predicted as")
    links.last.click()
    expect(root.get_by_label("Class", exact=True)).to_be_focused()
    expect(root.get_by_label("Class", exact=True)).to_be_in_viewport()


def test_no_week_is_the_lowest_while_one_shows_only_a_range(open_page):
    rows = audited_weeks([0.5, 0.04, 0.5, 0])
    root = open_page(rw.CompareWidget.by_period(*rows, pos_label="fraud", missing="estimate"))
    expect(root.locator("[data-summary=Lowest] [data-column=recall]")).to_have_text("–")
    assert summary(root, "Lowest", "flagged") > 0
