"""Find: an answer with its price, other choices, and what it refuses."""

import pytest
from playwright.sync_api import expect

import roc_widget as rw
from tests.browser import screen
from tests.browser.screen import ask

FOREST = """
rng = np.random.default_rng(0); y = rng.random(1000) < 0.1
votes = np.where(y, rng.beta(2, 2, 1000) * (rng.random(1000) < 0.85), rng.beta(0.3, 6, 1000))
w = rw.ROCWidget(y, votes.round(2)); w
"""


@pytest.mark.parametrize(
    ("question", "number", "search"),
    [
        ("catch", 80, {"metric": "specificity", "at_least": {"recall": 0.8}, "confidence": 0.95}),
        ("right", 60, {"metric": "recall", "at_least": {"precision": 0.6}, "confidence": 0.95}),
        ("alarms", 5, {"metric": "recall", "at_most": {"fpr": 0.05}, "confidence": 0.95}),
        ("capacity", 100, {"metric": "flagged", "at_most": {"flagged": 100}}),
        (
            "capacity",
            "10%",
            {"metric": "flagged", "at_most": {"flagged_share": 0.1}, "confidence": 0.95},
        ),
        ("cost", 5, {"metric": "cost", "costs": rw.Costs(fp=1, fn=5)}),
        ("balance", None, {"metric": "youden"}),
        ("f1", None, {"metric": "f1"}),
    ],
)
def test_each_question_finds_what_python_does(lab, open_page, tumours, question, number, search):
    """A saved page cannot promise, so it answers for this sample."""
    for root, confidence in (
        (lab.show("tumours()"), search.get("confidence")),
        (open_page(tumours(min_cases=1)), None),
    ):
        ask(root, question, number)
        best = tumours().curve.best(**search | {"confidence": confidence})
        screen.assert_true_of(root, *screen.TUMOURS, at=best.threshold)
        price = f"flag from {best.threshold}. That flags {100 * best.flagged_share:.0f}"
        if best.flagged_share > 0.095:
            expect(root.locator(".rw-answer")).to_contain_text(price)


def test_the_answer_has_a_price_and_neighbours_and_fits_a_laptop(lab, tumours):
    lab.page.set_viewport_size({"width": 1366, "height": 768})
    root, curve = lab.show("w = tumours(); w"), tumours().curve
    ask(root, "catch")
    at = {n: curve.best("specificity", at_least={"recall": n}, confidence=0.95) for n in (0.8, 0.9)}
    expect(root.locator(".rw-result")).to_have_text(
        "To be 95% sure of catching at least 90% of the malignant cases, flag from "
        f"{at[0.9].threshold}. That flags {100 * at[0.9].flagged_share:.0f} of every 100 cases, "
        f"and {at[0.9].fdr:.0%} of the flags are false alarms."
    )
    expect(root.locator("[data-metric=recall]")).to_contain_text("promised ≥ 0.9")
    expect(root.locator("[data-metric=flagged]")).not_to_contain_text("CI")
    expect(root.locator(".rw-notes > *")).to_have_count(0)
    tiles = root.locator(".rw-tiles").bounding_box()
    assert tiles["y"] + tiles["height"] - root.bounding_box()["y"] <= 768 - 135
    choices, top = root.locator("[data-choice]"), root.locator(".rw-slider").bounding_box()["y"]
    expect(choices.first).to_have_text(f"80%: flags {100 * at[0.8].flagged_share:.0f} of 100")
    expect(choices.last).to_contain_text("95%")
    screen.slide(root, 0.7, 0.8)
    assert root.locator(".rw-slider").bounding_box()["y"] == top
    choices.first.click()
    lab.kernel.until(f"w.threshold == {at[0.8].threshold} and w.rule.search.confidence")
    screen.open_drawer(root, "Find")
    expect(root.locator("input[name=catch]")).to_have_value("80")


def test_a_promise_shows_its_own_price_and_one_click_drops_it(lab, tumours):
    root = lab.show("w = tumours(); w")
    ask(root, "catch")
    plain = tumours().curve.best("specificity", at_least={"recall": 0.9})
    name = f"Without the promise: flags {100 * plain.flagged_share:.0f} of 100"
    root.get_by_role("button", name=name).click()
    lab.kernel.until(f"w.threshold == {plain.threshold} and not w.rule.search.confidence")
    expect(root.get_by_role("button", name=name)).to_be_hidden()


def test_the_usual_capacity_leaves_a_choice_on_a_small_sample(open_page):
    root = open_page(rw.ROCWidget([0, 1] * 50, range(100)))
    screen.open_drawer(root, "Find")
    expect(root.locator("input[name=capacity]")).to_have_value("40")


def test_a_limit_that_takes_every_case_moves_nothing(lab):
    root = lab.show(FOREST)
    ask(root, "catch")
    expect(root.locator(".rw-result")).to_contain_text("you would have to flag every case")
    expect(root.locator("[data-choice]")).to_have_count(2)
    assert (screen.threshold(root), root.locator(".rw-verdict").count()) == (0.5, 0)


def test_a_failure_speaks_in_per_cent_and_is_one_click_from_this_sample(lab):
    root = lab.show("tumours()")
    ask(root, "catch", 99.5)
    expect(root).to_contain_text("recall at least 99.5% with 95% confidence")
    expect(root).to_contain_text("can be promised is 98.5%.")
    for typed, refusal in ((0.985, "For 98.5%, type that"), (-5, "between 0% and 100%")):
        ask(root, "catch", typed)
        expect(root.locator(".rw-result")).to_contain_text(refusal)
    ask(root, "catch", 99.5)
    root.get_by_role("button", name="on this sample").click()
    expect(root.locator("[data-metric=recall]")).to_contain_text("211 / 212")


def test_every_job_can_be_done_by_keyboard(lab):
    root, keys = lab.show("w = tumours(); w"), lab.page.keyboard
    root.get_by_role("button", name="Find").focus()
    for key in ("Enter", "ArrowDown", "Tab", "6", "0", "Tab", "Tab", "Enter"):
        keys.press(key)
    lab.kernel.until("w.rule.search and str(*w.rule.search.limits) == 'precision >= 0.6'")
    for key in ("Tab", "Tab", "Enter"):
        keys.press(key)
    lab.kernel.until("str(*w.rule.search.limits) == 'precision >= 0.5'")


def test_stability_goes_with_its_question_and_a_zone_has_plain_ones(lab):
    root = lab.show("w = tumours(); w")
    screen.open_drawer(root, "Find")
    root.get_by_role("button", name="How stable is it?").click()
    expect(root.locator(".rw-hatched")).to_be_visible()
    root.locator("[type=radio][value=right]").check()
    expect(root.locator(".rw-hatched")).to_be_hidden()
    lab.kernel.run("w.review_from = 0.2")
    ask(root, "both", 80)
    expect(root.locator(".rw-result")).to_contain_text("to review")
    expect(root.locator("[data-handle=review_from]")).to_be_visible()
    ask(root, "workload", 10)
    lab.kernel.until("w.costs and w.triage.reviewed_share <= 0.1")
    screen.find(root, "cost")
    expect(root.locator(".rw-result")).to_contain_text("A review costs nothing")


def test_nothing_spills_on_a_phone_and_one_class_logs_no_error(open_page, tumours):
    costs = rw.Costs(fp=1, fn="radius")
    root = open_page(tumours(review_from=0.2, prevalence=0.003, costs=costs), width=400)
    screen.assert_fits(root)
    expect(root.get_by_text("radius", exact=True)).to_be_visible()
    y, scores = screen.TUMOURS
    panels = ["distributions", "roc", "pr", "det", "lift", "roc_log", "calibration", "cap"]
    for prevalence in (None, 0.1):
        view = {"panels": panels, "prevalence": prevalence, "selected": True}
        screen.slide(open_page(rw.CompareWidget.by_group(y, scores, y, **view)), 0.3, 0.6)
