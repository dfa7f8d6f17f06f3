"""The report, its ranges, and a study's size."""

import re

import numpy as np
import pytest
from markdown_it import MarkdownIt
from scipy.stats import binom, binomtest

import roc_widget as rw
from benchmarks.batches import DESIGNS, coverage_of
from tests.oracle import normal
from tests.widgets import test_saving

Y, SCORES = normal(400, prevalence=0.3)
pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")


def test_it_gives_the_decision_its_counts_and_what_each_answer_means(tumours):
    w = tumours(metrics=["sensitivity", "specificity"], pinned=0.5)
    point = w.find("specificity", at_least={"recall": 0.8}, confidence=0.95)
    text = str(w.report(per=30_000, notes="Agreed on Monday."))
    for wanted in (
        f"Predict malignant when score ≥ {w.threshold}.",
        f"| Sensitivity | {point.recall:.3f} | {point.tp}/212 |",
        f"| +{point.recall - 129 / 212:.3f} |",
        f"| {point.precision:.3f} (",
        f"| {point.lr_negative:.3f} (",
        f"| Missed | {round(point.fn / 569 * 30_000):,} |",
        "holds on new cases",
        "A promise assumes",
        "exact binomial tests",
        "Agreed on Monday.",
    ):
        assert wanted in text
    w.threshold = 0.9
    assert "Nothing is promised" in str(w.report())


@pytest.mark.parametrize("name", test_saving.WIDGETS)
def test_every_kind_of_widget_reports_no_single_value(name):
    data = test_saving.people(600)
    text = str(test_saving.WIDGETS[name](data).report(per=600))
    numbers = {float(one.replace(",", "")) for one in re.findall(r"\d[\d,]*\.\d{3,}", text)}
    assert not numbers & set(data[["s", "w", "amount"]].to_numpy().ravel())
    assert not re.search(r"\bnan\b", text)


def test_users_text_stays_text(tmp_path):
    word = "<i>*a*</i> | $b$ [c](d)"
    w = rw.CompareWidget.by_group(
        [word, "no"] * 4, range(8), [word] * 4 + ["x"] * 4, pos_label=word, title=word
    )
    report = w.report(notes=f"# {word}\n\n1. one\n\n---")
    assert "<i>" not in report.save(tmp_path / "r.html").read_text("utf-8")
    shown = MarkdownIt().enable("table").render(report.save(tmp_path / "r.md").read_text("utf-8"))
    assert set(re.findall(r"<(\w+)", shown)) == {
        "h1",
        "h2",
        "p",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "img",
    }
    assert (tmp_path / "r-figure.png").exists()


@pytest.mark.parametrize("design", DESIGNS)
def test_ranges_hold_new_batches(design):
    assert min(coverage_of(design, 60)) >= 0.86


@pytest.mark.parametrize(
    ("bound", "true", "power"),
    [(0.8, 0.9, 0.8), (0.9, 1, 0.9), (0.5, 0.8, 0.95), (0.95, 0.99, 0.5)],
)
def test_every_study_from_the_size_needed_has_the_power(bound, true, power):
    def power_of(size):
        hits = next(
            (
                k
                for k in range(int(bound * size), size + 1)
                if binomtest(k, size, bound, "greater").pvalue <= 0.05
            ),
            size + 1,
        )
        return binom.sf(hits - 1, size, true)

    needed = rw.cases_needed("recall", at_least=bound, expect=true, power=power)
    assert power_of(needed - 1) < power <= min(map(power_of, range(needed, needed + 60)))
    assert rw.cases_needed("fnr", at_most=1 - bound, expect=1 - true, power=power) == needed


def test_a_study_of_that_size_does_promise_that_often():
    rng, size = np.random.default_rng(0), rw.cases_needed("recall", at_least=0.8, expect=0.9)

    def promises():
        curve = rw.Curve([1] * size + [0], [*(rng.random(size) < 0.9) * 2, 0])
        return curve.best("specificity", at_least={"recall": 0.8}, confidence=0.95).specificity

    assert 0.75 < np.mean([promises() for _ in range(300)]) < 0.92


@pytest.mark.parametrize("design", [{}, {"sample_weight": SCORES}, {"cluster": SCORES.round(2)}])
@pytest.mark.parametrize(("metric", "held"), [("recall", "specificity"), ("fpr", "recall")])
def test_a_search_at_a_fixed_rate_is_reported_with_its_interval(design, metric, held):
    widget = rw.ROCWidget(Y, SCORES, panels=[], **design)
    widget.find(metric, at_least={held: 0.9})
    assert "{:.2f}–{:.2f}".format(*widget.curve.interval(metric, at={held: 0.9})) in str(
        widget.report()
    )


def test_a_mark_is_explained_and_a_pin_names_its_zone():
    people, costs = rw.datasets.rand_health(), rw.Costs(fp=1, fn="spending")
    w = rw.ROCWidget("poor_health", "score", data=people, costs=costs)
    w.find("cost")
    assert "For the exact figure read w.point" in str(w.report())
    w.min_cases = 1
    assert (f"| {w.point.cost:,.0f} |" in str(w.report()), "≈" in str(w.report())) == (True, False)
    w.threshold, w.review_from = 0.5, 0.1
    w.pinned = 0.5
    assert "Change from 0.5 with review from 0.1" in str(w.report())


def test_classes_get_a_table_and_notes_keep_their_lines():
    digits = rw.datasets.digits()
    w = rw.MulticlassWidget(digits["digit"], digits.filter(like="p_"))
    text = str(w.report(notes="Agreed:\n- one\n- two"))
    row = re.search(r"^\| macro average \|.*", text, re.M)[0]
    assert f"{w.multiclass.auc('macro'):.3f}" in row
    assert "| AUC of right against wrong answers |" in text
    assert "Agreed:<br />\n- one<br />\n- two" in MarkdownIt().render(text)


def test_long_names_lose_whole_words_that_they_share():
    names = [f"boosted_trees_with_{n}_rounds_last_year" for n in (300, 600, 900)]
    w = rw.CompareWidget.by_model(Y, dict.fromkeys(names, SCORES))
    assert "…with_300_rounds…: AUC" in repr(w)
