"""The explorer in real JupyterLab."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import roc_widget as rw
from tests.browser import screen
from tests.browser.harness import drawn
from tests.browser.screen import TUMOURS, assert_true_of, eventually, reading
from tests.oracle import counts, normal

LARGE = normal(200_000)


@pytest.mark.parametrize(
    ("code", "data"), [("tumours()", TUMOURS), ("rw.ROCWidget(*normal(200_000))", LARGE)]
)
def test_every_moment_of_a_drag_is_exact(lab, code, data):
    root = lab.show(f"w = {code}; w")
    parts = root.or_(root.locator("[data-cell], [data-metric], input"))
    sizes = set()
    for share in screen.drag(root.get_by_role("slider"), *np.linspace(0.03, 0.97, 12)):
        shown, (tp, fp, fn, _) = reading(root)
        assert shown == pytest.approx(share, abs=0.002)
        assert len(str(shown)) <= 6
        assert_true_of(root, *data, at=shown)
        assert screen.metric(root, "recall") == tp / (tp + fn)
        assert screen.metric(root, "precision") == tp / (tp + fp)
        boxes = parts.evaluate_all(
            "(parts) => parts.map((el) => el.getBoundingClientRect().toJSON())"
        )
        assert len(boxes) > 10
        sizes.add(str(boxes))
    assert len(sizes) == 1, "the layout moved"
    lab.kernel.until(f"w.threshold == {shown}")


def test_dragging_on_each_chart(lab):
    root = lab.show("w = tumours(); w")
    list(screen.drag(root.locator("[data-panel=distributions]"), 0.5, 0.25))
    assert screen.threshold(root) == 0.25
    for panel, (x, y) in {"roc": (94 / 357, 164 / 212), "pr": (129 / 212, 129 / 182)}.items():
        list(
            screen.drag(root.locator(f"[data-panel={panel}] .plotarea_background"), 0.9, x, y=1 - y)
        )
        assert_true_of(root, *TUMOURS)
        assert screen.point(root, panel) == pytest.approx([x, y], abs=0.01)


def test_keyboard_and_both_ends(lab):
    root = lab.show("w = tumours(); w")
    slider = root.get_by_role("slider")
    for key, flagged in [
        ("ArrowLeft", 183),
        ("ArrowDown", 184),
        ("ArrowRight", 183),
        ("Home", 569),
        ("End", 0),
    ]:
        slider.press(key)
        assert screen.metric(root, "flagged") == flagged
        assert_true_of(root, *TUMOURS)
    expect(root.locator("[data-metric=precision] .rw-value")).to_have_text("–")
    assert screen.point(root, "pr") is None
    slider.press("PageDown")
    assert screen.threshold(root) == 0.9
    assert "At 0.9, the model finds" in slider.get_attribute("aria-valuetext")
    slider.press("b")
    expect(lab.page.locator(".jp-Cell")).to_have_count(1)


def test_typing_is_taken_as_it_is_or_refused(lab):
    root = lab.show("w = tumours(); w")
    screen.type_in(root, 0.1 + 0.2)
    assert_true_of(root, *TUMOURS, at=0.1 + 0.2)
    screen.type_in(root, "a lot")
    box = root.locator("input[name=threshold]")
    expect(box).to_have_attribute("aria-invalid", "true")
    box.blur()
    expect(box).to_have_value("0.30000000000000004")
    lab.kernel.until("w.threshold == 0.1 + 0.2")


def test_touch(lab):
    root = lab.show("w = tumours(); w")
    screen.swipe(root.get_by_role("slider"), (0.5, 0.5), (0.2, 0.5))
    assert_true_of(root, *TUMOURS, at=0.2)


@pytest.mark.parametrize("link", ["link", "jslink"])
def test_python_links_and_two_views(lab, link):
    root = lab.show(
        f"w, other = tumours(), tumours(panels=['roc'])\n"
        f"ipywidgets.{link}((w, 'threshold'), (other, 'threshold'))\n"
        "seen = []; w.observe(lambda change: seen.append(change.new), 'threshold')\n"
        "display(w, w, other)"
    )
    views = lab.page.locator(".rw-outer")
    expect(views.locator("[data-surface=bqplot]:not(.rw-unready)")).to_have_count(7)
    lab.kernel.run("w.threshold = 0.123456789")
    for view in views.all():
        assert_true_of(view, *TUMOURS, at=0.123456789)
    screen.slide(root, 0.2, 0.4, 0.7)
    for view in views.all():
        assert_true_of(view, *TUMOURS, at=0.7)
    lab.kernel.until("seen[-1] == other.threshold == 0.7")


@pytest.mark.parametrize("link", ["link", "jslink"])
def test_a_late_answer_does_not_undo_a_linked_drag(lab, busy, link):
    root = lab.show(
        "w, other = tumours(threshold=0.9), tumours(panels=['roc'])\n"
        f"ipywidgets.{link}((w, 'threshold'), (other, 'threshold'))\n"
        "display(w, other)"
    )
    views = lab.page.locator(".rw-outer")
    assert_true_of(views.last, *TUMOURS, at=0.9)
    release = busy()
    screen.slide(root, 0.2, 0.4, 0.7)
    lab.page.evaluate(
        """() => {
            const box = [...document.querySelectorAll("input[name=threshold]")][0];
            window.shown = new Set();
            setInterval(() => shown.add(box.value), 1);
        }"""
    )
    release()
    lab.kernel.until("w.threshold == other.threshold == 0.7")
    lab.wait_until_idle()
    for view in views.all():
        assert_true_of(view, *TUMOURS, at=0.7)
    assert lab.page.evaluate("[...shown]") == ["0.7"]


def test_the_drag_stays_live_while_the_kernel_is_busy(lab, busy):
    root = lab.show("w = rw.ROCWidget(*normal(200_000)); w")
    release = busy()
    for share in screen.drag(root.get_by_role("slider"), 0.2, 0.4, 0.6):
        assert_true_of(root, *LARGE, at=share)
    release()
    lab.kernel.until("w.threshold == 0.6")


def test_python_answers_for_rows_that_the_browser_lacks(lab):
    root = lab.show("w = rw.ROCWidget(*normal(200_000)); w")
    screen.type_in(root, 0.31415926)
    assert_true_of(root, *LARGE, at=0.31415926)
    screen.find(root, "mcc", ("recall", "at least", 0.77))
    assert_true_of(
        root, *LARGE, at=rw.Curve(*LARGE).best("mcc", at_least={"recall": 0.77}).threshold
    )
    expect(root).not_to_contain_text("kept")


def test_a_metric_explains_itself(lab):
    root = lab.show("w = tumours(threshold=0.35); w")
    root.locator("[data-metric=precision]").hover()
    expect(root.locator(".rw-sentence")).to_contain_text(
        "Precision (how often a flag is right) = TP / (TP + FP) = 164 / (164 + 94) = 0.636"
    )
    lit = """(cells) => cells.filter((cell) => getComputedStyle(cell).boxShadow !== "none")
        .map((cell) => cell.dataset.cell)"""
    assert root.locator("[data-cell]").evaluate_all(lit) == ["fp", "tp"]
    root.locator("[data-metric=recall]").focus()
    assert root.locator("[data-cell]").evaluate_all(lit) == ["fn", "tp"]
    expect(root.locator("[data-cell=fn]")).to_contain_text("type II")


def vertices(path):
    return [float(number) for number in re.split("[ML,]", path.get_attribute("d")) if number]


def test_costs_prevalence_and_pin_reach_python(lab):
    root = lab.show("w = tumours(costs=rw.Costs(fp=1, fn='radius'), panels=['roc', 'cost']); w")
    roc, cost = (
        root.locator(f"[data-panel={name}] [data-mark=curve] .line") for name in ("roc", "cost")
    )
    before = vertices(roc), vertices(cost)
    root.locator("input[name=cost-fp]").fill("7")
    screen.switch(root, "What if", "Prevalence")
    screen.type_in(root, "2", "prevalence")
    root.get_by_role("button", name="Pin").click()
    screen.slide(root, 0.8)
    lab.kernel.until(
        "(w.costs.fp, w.costs.fn, w.prevalence, w.pinned, w.threshold) "
        "== (7, 'radius', 0.02, 0.5, 0.8)"
    )
    assert screen.metric(root, "cost") == pytest.approx(lab.kernel.value("w.point.cost"))
    assert vertices(roc) == pytest.approx(before[0], abs=0.01)
    assert vertices(cost) != before[1]
    expect(root.locator(".rw-matrix")).to_contain_text("rescaled to 2% malignant")
    change = (counts(*TUMOURS, 0.5)[0] - counts(*TUMOURS, 0.8)[0]) / 212
    expect(root.locator("[data-metric=recall] .rw-change")).to_have_text(f"−{change:.3f} vs pin")


def test_every_panel_opens_from_the_menu(lab):
    root = lab.show("w = tumours(); w")
    screen.open_drawer(root, "Panels")
    root.get_by_text("More", exact=True).click()
    for group in ("Charts", "Shading"):
        for box in root.get_by_role("group", name=group).get_by_role("checkbox").all():
            box.check()
    expect(root.locator("[data-surface=bqplot]")).to_have_count(11)
    drawn(lab.page)
    assert lab.kernel.value("len(w.figures)") == 11
    expect(root.locator("[data-panel=roc]")).to_contain_text("95% simultaneous band")
    lab.kernel.run("w.scale = 'log'; w.panels = ['roc', ('flagged_share', 'precision')]")
    expect(root.locator("[data-panel]")).to_have_count(2)
    drawn(lab.page)
    eventually(
        lambda: np.testing.assert_allclose(
            screen.point(root, "'flagged_share:precision'"), [182 / 569, 129 / 182], atol=0.01
        )
    )
    expect(root.locator(".rw-ticks")).to_contain_text("0.01")


def test_a_cell_shows_its_rows_and_the_bootstrap_shades_the_slider(lab):
    root = lab.show("w = tumours(); w")
    root.locator("[data-cell=fn]").click()
    expect(root.locator(".rw-rows .rw-facts > :first-child bdi")).to_have_text(
        lab.kernel.value("[str(i) for i in w.rows('fn').index[:5]]")
    )
    screen.open_form(root)
    root.get_by_label("What to find").select_option("youden")
    root.get_by_role("button", name="How stable is it?").click()
    expect(root.locator(".rw-shade")).to_be_visible()
    expect(root).to_contain_text("on cases left out")
    lab.kernel.until("w.shaded == w.curve.bootstrap_best(n=500).interval")


def test_the_users_own_marks_and_colours_stay(lab):
    root = lab.show(
        "import bqplot\nw = tumours(); figure = w.figures['roc']; scales = figure.marks[0].scales\n"
        "figure.marks[3].colors = ['red']\n"
        "figure.marks = [*figure.marks, "
        "bqplot.Label(x=[0.5], y=[0.2], text=['mine'], scales=scales)]; w"
    )
    screen.slide(root, 0.3)
    assert_true_of(root, *TUMOURS, at=0.3)
    expect(root.get_by_text("mine", exact=True)).to_be_visible()
    expect(root.locator("[data-panel=roc] [data-mark=curve] .line")).to_have_css(
        "stroke", "rgb(255, 0, 0)"
    )


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_themes_are_accessible_at_any_width(lab, theme):
    root = lab.show(
        "w = tumours(title='Tumours', pinned=0.3, costs=rw.Costs(fp=1), prevalence=0.1); w"
    )
    lab.theme(theme)
    expect(root).to_have_css("color-scheme", theme.lower())
    for width, drawer in ((1400, "Find"), (1000, "Find"), (480, "Panels")):
        lab.page.set_viewport_size({"width": width, "height": 1200})
        screen.open_drawer(root, drawer)
        eventually(lambda: screen.assert_fits(root))
        screen.assert_accessible(root)


def test_closing_removes_the_view(lab):
    root = lab.show("w = tumours(); w")
    lab.kernel.run("w.close()")
    expect(root).to_have_count(0)


def test_a_figure_shown_by_itself_follows_the_widget(lab):
    root = lab.show("w = tumours(); display(w, w.figures['roc'])")
    alone = lab.page.locator(".bqplot:not(.rw *)")
    before = alone.locator(".dot").bounding_box()
    screen.slide(root, 0.2)
    eventually(
        lambda: np.testing.assert_array_less(
            before["x"] + 50, alone.locator(".dot").bounding_box()["x"]
        )
    )
    expect(alone.locator("path.line").nth(1)).to_have_css("stroke", "rgb(106, 90, 205)")


def test_the_numbers_stay_in_view_with_the_slider_on_a_laptop(lab):
    lab.page.set_viewport_size({"width": 1366, "height": 768})
    with lab.file_browser():
        root = lab.show("tumours(panels=['distributions', 'roc', 'pr', 'lift', 'cap', 'det'])")
        for part in ("[role=slider]", "[data-panel=roc]", ".rw-matrix", ".rw-tiles .rw-value"):
            expect(root.locator(part).first).to_be_in_viewport(ratio=1)


def test_rows_open_by_their_cell_in_either_order_and_long_text_is_wrapped(lab):
    lab.page.set_viewport_size({"width": 1366, "height": 768})
    root = lab.show(
        "told = cancer.assign(report='<b>A</b> long report. ' * 40 + 'The end.')\n"
        "rw.ROCWidget('diagnosis', 'score', data=told, pos_label='malignant')"
    )
    cell, rows = root.locator("[data-cell=fn]"), root.locator(".rw-rows")
    cell.click()
    missed = screen.CANCER.query("diagnosis == 'malignant' and score < 0.5")["score"]
    first = rows.locator(".rw-facts > :first-child bdi")
    expect(first).to_have_text(list(map(str, missed.nsmallest(5).index)))
    expect(rows).to_be_in_viewport(ratio=1)
    expect(cell).to_be_in_viewport(ratio=1)
    expect(cell).to_have_attribute("aria-expanded", "true")
    rows.get_by_role("button", name="Nearest the threshold").click()
    expect(first).to_have_text(list(map(str, missed.nlargest(5).index)))
    assert (
        rows.locator(".rw-texts bdi").first.inner_text().endswith("<b>A</b> long report. The end.")
    )
    screen.assert_fits(root)
    screen.assert_accessible(root)
    rows.locator(".rw-cards").press("Escape")
    expect(rows).to_be_hidden()
    expect(cell).to_be_focused()


def test_a_page_works_in_the_sandbox_that_jupyter_serves_it_in(lab):
    lab.kernel.run(
        "tumours(min_cases=1).save_html('page.html'); rw.lessons.save_html('lecture.html')"
    )
    with lab.page.context.new_page() as page:
        page.goto(lab.server.url("files/page.html"))
        root = page.locator("div.rw-outer:visible")
        screen.find(root, "f1")
        assert_true_of(root, *TUMOURS, at=rw.Curve(*TUMOURS).best("f1").threshold)
        page.goto(lab.server.url("files/lecture.html") + "#lesson=4")
        root.get_by_label("Your answer").fill("17")
        root.get_by_role("button", name="Check").click()
        expect(page.locator(".rw-solved")).to_have_count(1)
