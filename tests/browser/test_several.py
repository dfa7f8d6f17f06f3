"""CompareWidget and MulticlassWidget."""

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

import roc_widget as rw
from tests.browser import screen
from tests.browser.screen import CANCER, TUMOURS, assert_true_of, eventually
from tests.oracle import counts, normal

DIGITS = rw.datasets.digits()
PROBA = DIGITS.filter(like="p_").to_numpy()


def row(root, name):
    """A curve's threshold and recall in the table."""
    line = root.locator(f"tr[data-row='{name}']")
    return float(line.locator("td").first.text_content()), float(
        line.locator("[data-column=recall]").get_attribute("data-value")
    )


def assert_matrix(root, labels, proba):
    def check():
        kept = proba.max(1) >= screen.threshold(root)
        shown = root.locator(".rw-class-grid tbody td").evaluate_all(
            "(cells) => cells.map((c) => +c.dataset.value)"
        )
        assert (
            shown
            == confusion_matrix(labels[kept], proba.argmax(1)[kept], labels=range(proba.shape[1]))
            .ravel()
            .tolist()
        )
        assert screen.metric(root, "flagged_share") == pytest.approx(kept.mean())

    eventually(check)


def test_models_follow_the_chosen_one(lab):
    root = lab.show(
        "w = rw.CompareWidget.by_model('diagnosis', ['score', 'forest', 'radius'], "
        "data=cancer, pos_label='malignant'); w"
    )
    for _ in screen.drag(root.get_by_role("slider"), 0.2, 0.6):
        for name in ("forest", "radius"):
            threshold, recall = row(root, name)
            assert (
                recall
                == counts(TUMOURS[0], CANCER[name], threshold)[0] / 212
                >= row(root, "score")[1]
            )
    lab.kernel.until(f"w.thresholds['radius'] == {threshold}")
    test = rw.delong_test(TUMOURS[0], CANCER["radius"], CANCER["score"])
    expect(root.locator("tr[data-row=radius]")).to_contain_text(
        f"+{test.difference:.3f} ({test.interval[0]:.3f} to"
    )

    root.locator("tr[data-row=radius]").hover()
    lines = root.locator("[data-panel=roc] [data-curve]:has(.line[d])")
    assert lines.evaluate_all("(lines) => lines.map((l) => getComputedStyle(l).opacity)") == [
        "0.15",
        "0.15",
        "1",
    ]
    assert (
        len(
            set(
                lines.locator(".line").evaluate_all(
                    "(all) => all.map((l) => getComputedStyle(l).strokeDasharray)"
                )
            )
        )
        == 3
    )
    root.locator("tr[data-row=radius]").click()
    assert_true_of(root, TUMOURS[0], CANCER["radius"], at=threshold)
    lab.kernel.until(f"(w.selected, w.threshold) == ('radius', {threshold})")
    lab.kernel.run("w.selected = 'forest'")
    assert_true_of(root, TUMOURS[0], CANCER["forest"], at=lab.kernel.value("w.threshold"))
    screen.assert_accessible(root)


def test_large_groups_share_a_threshold_or_keep_their_own(lab):
    root = lab.show("w = rw.CompareWidget.by_group(*normal(90_000), np.arange(90_000) % 3); w")
    y, scores = normal(90_000)

    def assert_rows(thresholds):
        recalls = [
            counts(y[g::3], scores[g::3], t)[0] / y[g::3].sum() for g, t in enumerate(thresholds)
        ]
        assert [row(root, g) for g in range(3)] == list(zip(thresholds, recalls, strict=True))
        gap = root.locator("[data-summary=Gap] [data-column=recall]").get_attribute("data-value")
        flagged = root.locator("[data-summary=All] [data-column=flagged_share]")
        assert (
            float(flagged.get_attribute("data-value"))
            == (scores >= np.tile(thresholds, 30_000)).mean()
        )
        assert float(gap) == max(recalls) - min(recalls)

    screen.type_in(root, 0.3141592)
    eventually(lambda: assert_rows([0.3141592] * 3))
    root.get_by_label("Hold the curves at").select_option("separate")
    root.locator("tr[data-row='2']").click()
    screen.slide(root, 0.7)
    eventually(lambda: assert_rows([0.3141592, 0.3141592, 0.7]))
    lab.kernel.until("w.thresholds == {0: 0.3141592, 1: 0.3141592, 2: 0.7}")
    root.get_by_label("Hold the curves at").select_option("fpr")
    lab.kernel.until("w.match == 'fpr'")
    eventually(lambda: assert_rows(lab.kernel.value("list(w.thresholds.values())")))


def test_folds_on_a_page(open_page):
    widget = rw.CompareWidget.by_fold(*TUMOURS, CANCER["fold"], threshold=0.3)
    root = open_page(widget, 360)
    screen.slide(root, 0.6)
    widget.threshold = screen.threshold(root)
    recalls = widget.to_frame()["recall"]
    for summary, wanted in (
        ("Mean", recalls.mean()),
        ("Lowest", recalls.min()),
        ("Highest", recalls.max()),
    ):
        shown = root.locator(f"[data-summary={summary}] [data-column=recall]").get_attribute(
            "data-value"
        )
        assert float(shown) == pytest.approx(wanted)
    screen.assert_fits(root)


def test_digits(lab):
    root = lab.show(
        "d = rw.datasets.digits(); w = rw.MulticlassWidget(d['digit'], d.filter(like='p_')); w"
    )
    for _ in screen.drag(root.get_by_role("slider"), 0.3, 0.6, 0.9):
        assert_matrix(root, DIGITS["digit"], PROBA)
    screen.assert_accessible(root)
    root.locator("tr[data-row='8'] button").click()
    screen.type_in(root, 0.25)
    assert_true_of(root, DIGITS["digit"] == 8, PROBA[:, 8], at=0.25)
    lab.kernel.until("(w.selected, w.threshold, w.confidence) == (8, 0.25, 0.9)")
    root.get_by_label("Class", exact=True).select_option(label="All classes")
    assert screen.threshold(root) == 0.9
    assert_matrix(root, DIGITS["digit"], PROBA)


def test_the_matrix_of_a_large_table_is_exact_anywhere(lab):
    code = (
        "rng = np.random.default_rng(0)\n"
        "labels, proba = rng.integers(4, size=50_000), rng.dirichlet(np.ones(4), 50_000)"
    )
    made = {"np": np}
    exec(code, made)
    root = lab.show(f"{code}\nw = rw.MulticlassWidget(labels, proba); w")
    screen.slide(root, 0.45)
    assert_matrix(root, made["labels"], made["proba"])
    screen.type_in(root, 0.4567891)
    lab.kernel.until("w.threshold == 0.4567891")
    expect(root.get_by_role("slider")).to_have_attribute("aria-valuenow", "0.4567891")
    assert_matrix(root, made["labels"], made["proba"])


def test_a_hundred_classes_on_a_page(open_page):
    labels = np.arange(3000) % 100
    proba = (
        np.random.default_rng(0).dirichlet(np.full(100, 0.05), 3000) * 0.7
        + np.eye(100)[labels] * 0.3
    )
    widget = rw.MulticlassWidget(labels, proba, threshold=0.3)
    root = open_page(widget)
    canvas = root.locator("canvas")
    side = canvas.bounding_box()["width"]
    canvas.hover(position={"x": side * 0.425, "y": side * 0.425})
    expect(root).to_contain_text(f"42 predicted as 42: {widget.confusion_matrix.loc[42, 42]}")
    canvas.click(position={"x": side * 0.1, "y": side * 0.425})
    assert_true_of(root, labels == 42, proba[:, 42])
