"""Panels, explanations, and a random walk over the controls."""

import random

import pytest
from playwright.sync_api import expect

import roc_widget as rw
from tests.browser import screen
from tests.browser.harness import drawn


def test_panels_opens_on_few_choices_and_signs_explain_themselves(open_page, tumours):
    root = open_page(tumours(costs=rw.Costs(fn="radius")))
    screen.open_drawer(root, "Panels")
    assert root.locator(".rw-options input:visible").count() <= 14
    for text, help in (
        ("AP 0.7", "Average precision"),
        ("false negative", "“radius”"),
        ("Pin", "Remember"),
    ):
        root.locator("[data-help]", has_text=text).focus()
        expect(root.locator(".rw-help")).to_contain_text(help)
    screen.assert_accessible(root)


def test_a_pin_keeps_its_zone_and_a_click_after_typing_counts(open_page, tumours):
    root = open_page(
        tumours(min_cases=1, review_from=0.2, costs=rw.Costs(fp=900, fn=12_500, review=9))
    )
    root.get_by_role("button", name="Pin").click()
    expect(root.locator("[data-metric=cost] .rw-change")).to_have_text("0 vs pin")
    root.locator("input[name=threshold]").fill("0.6")
    screen.slide(root, 0.8)
    assert screen.threshold(root) == 0.8


def test_charts_survive_being_hidden_for_part_of_a_frame(lab):
    """That is how JupyterLab changes its theme."""
    root = lab.show("w = tumours(); w")
    root.evaluate(
        """async (root) => {
            root.style.width = "90%";
            await new Promise(requestAnimationFrame);
            await new Promise((resolve) => setTimeout(resolve));
            root.style.display = "none";
            await new Promise(requestAnimationFrame);
            root.style.display = "";
        }"""
    )
    root.evaluate("() => new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))")
    assert screen.point(root) == pytest.approx([53 / 357, 129 / 212], abs=0.02)


WIDGETS = {
    "one": "tumours()",
    "groups": "rw.CompareWidget.by_group(*normal(900, 0, 0.3), np.arange(900) % 3)",
    "models": (
        "rw.CompareWidget.by_model('diagnosis', ['score', 'forest'], data=cancer, "
        "pos_label='malignant')"
    ),
    "periods": (
        "rw.CompareWidget.by_period('late', 'score', 'departure', data=rw.datasets.flights(), "
        "every='M')"
    ),
    "labels": "rw.CompareWidget.by_label((e := rw.datasets.ecg()).iloc[:, :6], e.iloc[:, 6:])",
    "classes": (
        "rw.MulticlassWidget((d := rw.datasets.digits())['digit'], d.filter(like='p_'), selected=8)"
    ),
    "few labels": (
        "rw.ROCWidget(np.where(np.arange(3000) % 7, np.nan, (d := normal(3000, 0, 0.3))[0]), "
        "d[1], missing='estimate')"
    ),
}


def any_of(rng, locator):
    """One of the controls that can be used now, if there is one."""
    usable = [one for one in locator.all() if one.is_visible() and one.is_enabled()]
    return rng.choice(usable) if usable else None


def step(rng, root):
    action = rng.choice(["slide", "type", "find", "switch", "switch", "press", "press"])
    if action == "slide":
        screen.slide(root, rng.uniform(0.1, 0.9), rng.uniform(0.1, 0.9))
    elif action == "type":
        screen.type_in(root, round(rng.uniform(0.1, 0.9), 2))
    elif action == "find":
        screen.open_drawer(root, "Find")
        any_of(rng, root.get_by_role("radio")).check()
        root.get_by_role("button", name="Go", exact=True).click()
    elif action == "switch":
        screen.open_drawer(root, "Panels")
        any_of(rng, root.locator("[aria-label='What if'] input, [aria-label=Charts] input")).click()
    else:
        buttons = (
            ".rw-pin, .rw-verdict button, .rw-comparison tbody tr:nth-child(-n+3) button, .rw-reset"
        )
        any_of(rng, root.locator(buttons)).click()
    return action


def assert_all_agree(lab, root):
    lab.kernel.run(
        "from roc_widget.wording import verdicts\n"
        "from roc_widget.model import limits, showing\n"
        "from roc_widget.panels.shapes import draw\n"
        "view = showing.view_of(w._now); judged = limits.judged_limits(w._now)"
    )
    tiles, sentences, dots = lab.kernel.value(
        """[{name: str(view.outcome.value(name)) for name in view.metrics},
            [verdicts.verdict_sentence(one, w._now, view) for one in judged],
            {panel.name: [str((at[0] - axis.domain[0]) / np.ptp(axis.domain)) for at, axis in
                          zip(drawing.shapes[-1], (drawing.x, drawing.y))]
             for panel in map(w._now.catalog().get, {'roc', 'cost'} & {*w.panels})
             for drawing in [draw(panel, view)]}]"""
    )
    shown = {
        one.get_attribute("data-metric"): float(one.get_attribute("data-value") or "nan")
        for one in root.locator("[data-metric]").all()
    }
    assert shown == pytest.approx(
        {name: float(value) for name, value in tiles.items()}, nan_ok=True
    )
    assert all(sentence in root.text_content() for sentence in sentences)
    for panel, dot in dots.items():
        assert root.locator(f"[data-panel={panel}] [data-surface=bqplot]:not(.rw-unready)").count()
        assert screen.point(root, panel) == pytest.approx(list(map(float, dot)), abs=0.02)
    screen.assert_fits(root)


@pytest.mark.parametrize("kind", WIDGETS)
def test_a_random_walk_keeps_the_screen_and_python_in_step(lab, kind):
    rng, root = random.Random(kind), lab.show(f"w = {WIDGETS[kind]}; w")
    for nth in range(12):
        print(step(rng, root))
        if nth == 7:
            lab.command("docmanager:save")
            lab.page.reload()
            lab.wait_until_idle()
            root = drawn(lab.page)
        screen.eventually(lambda root=root: assert_all_agree(lab, root))
