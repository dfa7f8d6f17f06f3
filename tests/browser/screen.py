"""Read and work a widget as a person would."""

import time
from pathlib import Path

import numpy as np
import pytest

import roc_widget as rw
from tests.oracle import CELLS, counts

CANCER = rw.datasets.breast_cancer()
TUMOURS = (CANCER["diagnosis"] == "malignant").to_numpy(), CANCER["score"].to_numpy()
AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


def eventually(check):
    """Repeat assertions until the screen has caught up."""
    for _ in range(150):
        try:
            return check()
        except AssertionError:
            time.sleep(0.1)
    return check()


def reading(root):
    """The box and the matrix, at one instant when neither waits for Python."""

    def read():
        box, *cells = root.evaluate(
            """(root, cells) => [root.querySelector("input[name=threshold]").value,
                ...cells.map((cell) => root.querySelector(`[data-cell=${cell}]`).dataset.value)]""",
            list(CELLS),
        )
        assert None not in cells
        return float(box), tuple(map(float, cells))

    return eventually(read)


def value(element):
    """The number in a cell or a tile, which has none while Python is still counting."""
    return float(element.and_(element.page.locator("[data-value]")).get_attribute("data-value"))


def threshold(root):
    return reading(root)[0]


def metric(root, name):
    return value(root.locator(f"[data-metric={name}]"))


def point(root, panel="roc"):
    """Where the moving point is drawn, as shares of the plot; None if it is hidden."""
    return root.locator(f"[data-panel={panel}]").evaluate(
        """(panel) => {
            const dot = panel.querySelector("[data-mark=point] :is(.dot, circle)");
            if (!dot) return null;
            const at = dot.getBoundingClientRect();
            const area = panel.querySelector(".plotarea_background, .rw-plot");
            const plot = area.getBoundingClientRect();
            return [
                (at.x + at.width / 2 - plot.x) / plot.width,
                (plot.bottom - at.y - at.height / 2) / plot.height,
            ];
        }"""
    )


def assert_true_of(root, labels, scores, at=None, **options):
    """The box, the matrix and the ROC point all agree with NumPy."""

    def check():
        shown, cells = reading(root)
        assert at is None or shown == at
        tp, fp, fn, tn = wanted = counts(labels, scores, shown, **options)
        assert cells == pytest.approx(wanted, rel=1e-10)
        assert point(root) == pytest.approx([fp / (fp + tn), tp / (tp + fn)], abs=0.01)

    eventually(check)


def drag(target, *shares, y=0.5):
    """Press, move and release along an element, pausing at each share of its width."""
    target.scroll_into_view_if_needed()
    box, mouse = target.bounding_box(), target.page.mouse
    for step, share in enumerate(shares):
        mouse.move(box["x"] + share * box["width"], box["y"] + y * box["height"])
        if step == 0:
            mouse.down()
        yield share
    mouse.up()


def slide(root, *shares):
    list(drag(root.get_by_role("slider", name="Threshold"), *shares))


def swipe(target, start, end):
    """Drag one finger between two points, given as shares of an element."""
    target.scroll_into_view_if_needed()
    box, session = target.bounding_box(), target.page.context.new_cdp_session(target.page)
    for step, (x, y) in enumerate(np.linspace(start, end, 8).tolist()):
        finger = {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def type_in(root, text, name="threshold"):
    root.locator(f"input[name={name}]").fill(str(text))
    root.locator(f"input[name={name}]").press("Enter")


def open_drawer(root, name):
    button = root.get_by_role("button", name=name, exact=True)
    if button.get_attribute("aria-expanded") == "false":
        button.click()


def ask(root, question, number=None):
    open_drawer(root, "Find")
    root.locator(f"[type=radio][value={question}]").check()
    if number is not None:
        root.locator(f"input[name={question}]").fill(str(number))
    root.get_by_role("button", name="Go", exact=True).click()


def open_form(root):
    """Find's form, emptied of the question that it opens on."""
    open_drawer(root, "Find")
    other = root.get_by_role("radio", name="Something else")
    if not other.is_checked():
        other.check()
    while (remove := root.locator(".rw-limit button")).count():
        remove.first.click()


def find(root, criterion, *limits, sure=False):
    open_form(root)
    root.get_by_label("What to find").select_option(criterion)
    for name, kind, bound in limits:
        root.get_by_role("button", name="Add a limit").click()
        root.get_by_label("Limited metric").last.select_option(name)
        root.get_by_label("Kind of limit").last.select_option(label=kind)
        root.get_by_label("Limit", exact=True).last.fill(str(bound))
    promise = root.get_by_label("Make it hold on new data")
    if promise.is_visible() and promise.is_enabled():
        promise.set_checked(sure)
    root.get_by_role("button", name="Go", exact=True).click()


def switch(root, group, label):
    open_drawer(root, "Panels")
    groups = root.locator(f"[aria-label='{group}'], [aria-label='Other {group.lower()}']")
    if not (box := groups.get_by_label(label, exact=True)).is_visible():
        root.get_by_text("More", exact=True).click()
    box.click()


def assert_accessible(root):
    root.page.evaluate(AXE.read_text("utf-8"))
    found = root.evaluate("async (root) => (await axe.run(root)).violations")
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert not [(v["id"], v["nodes"][0]["html"], v["nodes"][0]["failureSummary"]) for v in serious]


def assert_fits(root):
    """Nothing sticks out sideways, and no text is cut off without an ellipsis."""
    assert (
        root.page.evaluate("document.documentElement.scrollWidth")
        <= root.page.viewport_size["width"]
    )
    assert not root.evaluate(
        """(root) => [...root.querySelectorAll(".rw *:not(svg *, .rw-scroller *, .rw-unseen)")]
            .filter((el) => el.checkVisibility({ visibilityProperty: true }))
            .filter((el) => {
                const [box, frame] = [el.getBoundingClientRect(), root.getBoundingClientRect()];
                const cut = el.matches("[data-cell], [data-metric], .rw-change, button, label")
                    && el.scrollWidth > el.clientWidth + 1;
                const out = box.right > frame.right + 1 || box.left < frame.left - 1;
                const shrunk = el.matches(".rw-value") && box.height < 8;
                return cut || shrunk || (box.width && out);
            })
            .map((el) => el.outerHTML.slice(0, 120))"""
    )
