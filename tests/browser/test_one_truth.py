"""Python and the browser agree, whatever the kernel is doing; and parts share one state."""

from contextlib import closing

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import screen
from tests.browser.harness import Lab, Server, drawn
from tests.browser.screen import CANCER, TUMOURS, assert_true_of, eventually
from tests.oracle import normal

LARGE = normal(200_000)


def test_a_queued_cell_sees_the_last_drag_and_the_last_typing(lab, busy):
    root = lab.show("w = tumours(costs=rw.Costs(fp=1, fn=1)); w")
    release = busy()
    screen.slide(root, 0.2, 0.5, 0.8)
    root.locator("input[name=cost-fn]").fill("")
    root.locator("input[name=cost-fn]").press_sequentially("40")
    lab.page.wait_for_timeout(300)
    lab.kernel.client.execute("seen = [w.threshold, w.costs.fn]; w.threshold = 0.1")
    release()
    assert_true_of(root, *TUMOURS, at=0.1)
    assert lab.kernel.value("[*seen, w.threshold]") == [0.8, 40, 0.1]


@pytest.mark.parametrize(
    "change", ["w.threshold = k / 9000", "k < 200 and setattr(w, 'curve', curves[k % 2])"]
)
def test_the_last_of_thousands_of_changes_arrives_while_the_cell_runs_on(lab, busy, change):
    root = lab.show("w = tumours(); curves = rw.Curve(*normal(50)), w.curve; w")
    release = busy(f"for k in range(5000): {change}\nw.threshold = 0.25")
    assert_true_of(root, *TUMOURS, at=0.25)
    release()


def test_claims_go_when_their_basis_does(lab):
    root = lab.show("w = rw.Playground(); w")
    screen.find(root, "youden")
    screen.open_drawer(root, "Find")
    root.get_by_role("button", name="How stable is it?").click()
    expect(root.locator(".rw-shade")).to_be_visible()
    expect(root.locator(".rw-result")).to_contain_text("To balance the two errors")
    lab.kernel.until("w.shaded and 'best balance' in repr(w)")
    root.get_by_role("button", name="Draw again").click()
    expect(root.locator(".rw-answer")).to_be_hidden()
    expect(root.locator(".rw-shade")).to_be_hidden()

    lab.kernel.run("w.find('f2', at_most={'flagged': 70})")
    expect(root.locator(".rw-result")).to_contain_text("the highest F2 with flagged at most 70")
    expect(root.get_by_label("What to find")).to_have_value("f2")
    expect(root.get_by_label("Limit", exact=True)).to_have_value("70")


def test_switching_away_and_back_loses_nothing(lab):
    root = lab.show(
        "w = rw.CompareWidget.by_group(*normal(900), np.arange(900) % 2, costs=rw.Costs(fn=40))\n"
        "w.thresholds = {0: 0.2, 1: 0.6}; w"
    )
    root.get_by_label("Hold the curves at").select_option("threshold")
    screen.slide(root, 0.9)
    root.get_by_label("Hold the curves at").select_option("separate")
    for _ in range(2):
        screen.switch(root, "What if", "Costs")
    expect(root.locator("input[name=cost-fn]")).to_have_value("40")
    expect(root.locator("tr[data-row] td:first-of-type")).to_have_text(["0.2", "0.6"])
    lab.kernel.until("w.thresholds == {0: 0.2, 1: 0.6} and w.costs == rw.Costs(fn=40)")


def test_a_prevalence_of_all_is_refused(open_page, tumours):
    root = open_page(tumours(prevalence=0.1))
    screen.type_in(root, "100%", "prevalence")
    expect(root.locator("input[name=prevalence]")).to_have_attribute("aria-invalid", "true")
    expect(root.locator(".rw-matrix")).to_contain_text("rescaled to 10%")


def test_a_typed_threshold_waits_visibly_and_is_the_one_pinned(lab, busy):
    root = lab.show("w = rw.ROCWidget(*normal(200_000)); w")
    release = busy()
    screen.type_in(root, 0.3141592)
    expect(root.locator("[aria-busy] .rw-sentence")).to_contain_text("Waiting for Python")
    root.get_by_role("button", name="Pin").click()
    release()
    lab.kernel.until("w.pinned == w.threshold == 0.3141592")
    assert_true_of(root, *LARGE, at=0.3141592)


def test_after_a_restart_it_searches_by_itself_and_says_what_it_cannot_do(open_lab):
    lab = open_lab()
    root = lab.show("rw.ROCWidget(*normal(200_000))")
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    root.locator("[data-cell=fn]").click()
    expect(root.locator(".rw-rows")).to_contain_text("Run the cell again")
    screen.find(root, "f1")
    expect(root).to_contain_text("only the kept thresholds were searched")
    assert_true_of(root, *LARGE)


def test_a_failed_search_is_explained_in_the_widgets_words(lab):
    root = lab.show("w = rw.ROCWidget(*normal(200_000)); w")
    screen.find(root, "f1", ("recall", "at least", 1), ("precision", "at least", 0.9))
    expect(root.locator(".rw-result")).to_contain_text(
        "The highest precision that can be reached with recall at least 100% is"
    )


def test_new_data_arrives_in_place(lab):
    root = lab.show("w = tumours(threshold=0.3); w")
    root.evaluate(
        "(root) => { window.before = [...root.querySelectorAll('.bqplot, [data-cell]')] }"
    )
    lab.kernel.run("w.curve = rw.Curve(*normal(200_000))")
    assert_true_of(root, *LARGE, at=0.3)
    assert lab.page.evaluate("before.every((el) => el.isConnected)")
    root = lab.show("w = rw.CompareWidget({k: rw.Curve(*normal(99, k)) for k in (1, 2)}); w")
    lab.kernel.run("w.curves = {k: rw.Curve(*normal(500, k)) for k in range(2, 14)}")
    expect(root.locator("tr[data-row]")).to_have_count(12)
    root.locator("tr[data-row='13']").click()
    assert_true_of(root, *normal(500, 13))


def test_parts_and_figures_move_without_the_widget_or_the_kernel(lab, busy):
    lab.run(
        "w = tumours(panels=['pr']); part = w.part\n"
        "row = ipywidgets.HBox([part('roc'), part('matrix')])\n"
        "ipywidgets.VBox([part('controls'), part('slider'), row, part('metrics'), w.figures['pr']])"
    )
    drawn(lab.page)
    root = lab.page.locator(".jp-OutputArea").first
    alone = root.locator(".bqplot:not(.rw *) .dot")
    expect(root.locator("[data-surface=bqplot]:not(.rw-unready)")).to_have_count(1)
    release, before = busy(), alone.bounding_box()["x"]
    screen.slide(root, 0.5, 0.2)
    assert_true_of(root, *TUMOURS, at=0.2)
    assert screen.metric(root, "flagged") == (CANCER["score"] >= 0.2).sum()
    eventually(lambda: np.testing.assert_array_less(before + 50, alone.bounding_box()["x"]))
    release()
    lab.kernel.until("w.threshold == 0.2")
    lab.command("docmanager:save")
    lab.page.reload()
    lab.wait_until_idle()
    drawn(lab.page)
    assert_true_of(root, *TUMOURS, at=0.2)


def test_an_observer_hears_every_move_and_python_otherwise_hears_where_a_drag_pauses(lab):
    root = lab.show("w = tumours(); w")
    for share in screen.drag(root.get_by_role("slider"), 0.2, 0.7):
        lab.kernel.until(f"w.threshold == {share}")
    lab.kernel.run("seen = []; w.observe(lambda change: seen.append(change.new), 'threshold')")
    lab.page.wait_for_timeout(200)
    # With that pause made endless, nothing can come to rest.
    lab.page.evaluate(
        """() => { window.later = setTimeout;
            window.setTimeout = (f, t, ...a) => later(f, t === 150 ? 1e6 : t, ...a) }"""
    )
    try:
        for share in screen.drag(root.get_by_role("slider"), 0.3, 0.4, 0.6):
            lab.kernel.until(f"seen[-1:] == [{share}]")
    finally:
        lab.page.evaluate("() => { window.setTimeout = later }")


def test_a_late_echo_does_not_pull_a_drag_back(lab, busy):
    root = lab.show("w = tumours(); w")
    release = busy()
    screen.slide(root, 0.9)
    for share in screen.drag(root.get_by_role("slider"), *[n / 100 for n in range(10, 70)]):
        if share == 0.2:
            release()
        assert screen.threshold(root) == share
    lab.kernel.until("w.threshold == 0.69")


@pytest.mark.parametrize("subshells", ["perCommTarget", "disabled"])
@pytest.mark.long
def test_the_last_drag_wins_whichever_way_it_travels(browser, tmp_path, subshells):
    """The kernel hands a drag to the thread that last spoke, so later ones can arrive first."""
    server = Server(tmp_path)
    server.setting("@jupyterlab/apputils-extension/kernels-settings", commsOverSubshells=subshells)
    gates = [tmp_path / "first", tmp_path / "second"]
    with server.running(), closing(Lab(browser, server)) as lab:
        root = lab.show("w = tumours(); w")
        for speaks in ("", "w.title += '!'"):
            for gate, shares in zip(gates, [(0.2, 0.3), (0.5, 0.4)], strict=True):
                gate.touch()
                lab.kernel.client.execute(
                    f"import os, time\n{speaks}\n"
                    f"while os.path.exists({gate.name!r}): time.sleep(0.02)"
                )
                lab.page.wait_for_timeout(300)
                screen.slide(root, *shares)
                lab.page.wait_for_timeout(300)
            for gate, shares in zip(gates, [(0.6, 0.7), ()], strict=True):
                gate.unlink()
                lab.page.wait_for_timeout(500)
                if shares:
                    screen.slide(root, *shares)
                    lab.page.wait_for_timeout(300)
            assert lab.kernel.value("w.threshold") == 0.7
            assert_true_of(root, *TUMOURS, at=0.7)
            lab.kernel.run("w.threshold = 0.5")
            assert_true_of(root, *TUMOURS, at=0.5)
        assert lab.errors == []
