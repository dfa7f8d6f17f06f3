"""Labelling and few labels in JupyterLab."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import screen
from tests.browser.harness import drawn

OPEN = """
rows = rw.datasets.queries(); rows["text"] = "<b>" + rows["text"]
w = rw.LabelWidget("score", data=rows, show=["text"], file="{}.jsonl", pos_label="food",
                   at_least={{"precision": 0.9}}); w
"""


def case_of(root):
    return root.locator("[data-case]").get_attribute("data-case")


def test_keys_clicks_undo_and_a_reload(lab):
    root = lab.show(OPEN.format("keys"))
    first = case_of(root)
    expect(root.locator("[data-case]")).to_contain_text(lab.kernel.value(f"rows.text[{first}]"))
    root.locator("[data-answer=positive]").dblclick()
    expect(root.locator(".rw-progress")).to_contain_text("After 1 label,")
    second = case_of(root)
    for key in "2suu":
        expect(root.get_by_role("button", name="Undo")).to_be_enabled()
        lab.page.keyboard.press(key)
    expect(root.locator("[data-case]")).to_have_attribute("data-case", second)
    root.get_by_role("button", name="Past answers").click()
    root.locator(f"[data-past='{first}']").get_by_role("button", name="other").click()
    lab.kernel.until(f"w.labels.dropna().to_dict() == {{{first}: 'other'}}")
    screen.assert_fits(root)
    screen.assert_accessible(root)
    lab.command("docmanager:save")
    lab.page.reload()
    lab.wait_until_idle()
    expect(drawn(lab.page).locator(".rw-desk")).to_contain_text("1 answered")


def test_a_picture_fills_the_card_and_a_sound_plays_again(lab):
    root = lab.show(
        "from IPython.display import Audio\n"
        "tone = Audio(np.sin(np.arange(40_000)), rate=8000)\n"
        "rows = {'s': np.arange(30), 'page': [np.eye(1100, 850)] * 30, 'tone': [tone] * 30}\n"
        "w = rw.LabelWidget('s', data=rows, show=['page', 'tone'], file=None); w"
    )
    expect(root.get_by_text("Click the case to use the keys.")).to_be_visible()
    assert root.locator(".rw-picture img").bounding_box()["height"] > 250
    root.locator(".rw-picture").click()
    assert root.locator(".rw-enlarged img").bounding_box()["width"] >= 850
    lab.page.keyboard.press("Escape")
    lab.page.keyboard.press("r")
    expect(root.locator("audio")).to_have_js_property("paused", False)
    root.get_by_role("button", name="Past answers").click()
    lab.page.keyboard.press("1")
    root.get_by_role("button", name="Past answers").click()
    lab.page.keyboard.press("2")
    expect(root).to_contain_text("1 answered")
    assert lab.kernel.value("w.labels.dropna().tolist()") == [0]


def test_a_case_that_was_answered_elsewhere_makes_way(lab):
    root = lab.show(OPEN.format("shared"))
    first = case_of(root)
    lab.kernel.value(f"w._answers._write({{{first}: 'positive'}}, False)")
    root.locator("[data-case]").click()
    expect(root).to_contain_text("Someone else has been answering")
    assert case_of(root) != first


def test_answers_wait_visibly_for_a_busy_kernel(lab):
    root = lab.show(OPEN.format("busy"))
    seen = {case_of(root)}
    lab.kernel.client.execute("import time; time.sleep(3)")
    for _ in range(3):
        root.locator("[data-answer=negative]").click()
        seen.add(case_of(root))
    expect(root).to_contain_text("3 waiting for Python")
    expect(root).to_contain_text("3 answered")
    assert len(seen) == 4


def test_few_labels_drag_with_exact_numbers_flagged_and_ranges_for_the_rest(lab):
    root = lab.show(
        "y, s = normal(30_000)\n"
        "w = rw.ROCWidget(np.where((s > 0.4) & (np.arange(30_000) % 9 == 0), y, np.nan), s,"
        " missing='estimate'); w"
    )
    screen.slide(root, 0.5, 0.7)
    lab.kernel.until("w.threshold == 0.7")
    assert screen.metric(root, "flagged") == lab.kernel.value("int((s >= 0.7).sum())")
    assert screen.metric(root, "precision") == pytest.approx(lab.kernel.value("w.point.precision"))
    expect(root.locator("[data-metric=recall] .rw-value")).to_have_text(re.compile(r"0\.\d+–[01]"))
    expect(root).to_contain_text("No case under 0.4 has a label, so recall is unknown.")
    screen.assert_fits(root)
