import io
import json
import re
import subprocess
import sys
from pathlib import Path

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.metrics import roc_curve

import roc_widget as rw
from roc_widget.panels.palette import COLORS
from tests.oracle import normal
from tests.widgets.test_roc import EVERY_PANEL

STATIC = Path(rw.__file__).parent / "static"


@pytest.mark.parametrize(("rows", "limit"), [(1000, 155_000), (8300, 500_000), (300_000, 500_000)])
def test_page_size(tmp_path, rows, limit):
    y, scores = normal(rows)
    heavy = (
        {"sample_weight": scores, "costs": rw.Costs(fp=scores, fn=scores)} if rows > 9000 else {}
    )
    assert rw.ROCWidget(y, scores, **heavy).save_html(tmp_path / "page.html").stat().st_size < limit


def test_the_frontend_is_small_and_holds_no_lessons():
    for script in ("widget.js", "page.js"):
        assert (STATIC / script).stat().st_size + (STATIC / "explorer.css").stat().st_size < 160_000
        assert "Your task" not in (STATIC / script).read_text("utf-8")
    assert "Your task" in (STATIC / "classroom.js").read_text("utf-8")


def test_print_and_screen_share_their_colours():
    light = rw.ROCWidget([0, 1], [0.2, 0.7])._css.split(".rw-dark")[0]
    assert dict(re.findall(r"--rw-(\w+):(#\w+)", light)) == COLORS


def test_no_row_reaches_a_page_or_the_saved_state(tmp_path, cancer):
    cancer.index = [f"patient-{number}" for number in cancer.index]
    cancer["secret_column"] = "secret-value"

    def exported(data):
        widget = rw.ROCWidget(
            "diagnosis", "score", data=data, pos_label="malignant", costs=rw.Costs(fn=3)
        )
        details = {"curve": 0, "cell": "fn", "reverse": False, "threshold": 0.5, "reviewFrom": None}
        widget._take_message(widget, {"id": 1, "ask": "rows", "details": details}, [])
        assert not re.search(
            "patient-|secret.(column|value)",
            json.dumps(ipywidgets.Widget.get_manager_state(widgets=[widget])),
        )
        return widget.save_html(tmp_path / "page.html").read_bytes()

    # Neither the order of the rows nor anything else in them leaves a trace.
    bare = cancer[["diagnosis", "score"]].sample(frac=1, random_state=0).reset_index(drop=True)
    assert exported(cancer) == exported(bare)


def test_a_failed_write_leaves_the_old_page_whole(tmp_path, tumours):
    path = tumours().save_html(tmp_path / "page.html")
    before = path.read_bytes()
    with pytest.raises(UnicodeError):
        tumours(title="\ud800").save_html(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])
    with pytest.raises(FileNotFoundError, match="no folder"):
        tumours().save_html(tmp_path / "absent" / "page.html")


def test_the_text_summary(tumours):
    text = tumours(threshold=0.35)._repr_mimebundle_()[0]["text/plain"]
    assert "malignant when score ≥ 0.35" in text
    assert re.search(r"benign +263 +94\nmalignant +48 +164", text)
    assert re.search(r"Precision +0.636", text)
    assert repr(tumours(threshold=-1, metrics=["lr_negative", "mcc"])).isascii()


def test_one_panel_goes_into_the_users_axes(cancer, tumours):
    figure, ax = plt.subplots()
    widget = tumours(threshold=0.35)
    assert widget.plot("roc", ax=ax) is figure
    fpr, tpr, _ = roc_curve(
        cancer["diagnosis"] == "malignant", cancer["score"], drop_intermediate=False
    )
    assert ax.lines[1].get_xydata() == pytest.approx(np.c_[fpr, tpr])
    assert ax.collections[-1].get_offsets().tolist() == [[94 / 357, 164 / 212]]
    plt.close(figure)


@pytest.mark.parametrize("suffix", ["png", "pdf", "svg"])
def test_the_whole_view_prints(tmp_path, suffix):
    y, scores = normal(300)
    widget = rw.ROCWidget(
        np.where(y, r"$\broken$", "_ok"),
        -scores,
        pos_label=r"$\broken$",
        direction="lower",
        sample_weight=scores,
        panels=[*EVERY_PANEL, ("flagged", "mcc")],
        prevalence=0.02,
        pinned=-0.3,
        overlays=["pointwise_band", "unreachable"],
    )
    figure = widget.plot()
    figure.savefig(tmp_path / f"figure.{suffix}")
    assert b"/Type3" not in (tmp_path / f"figure.{suffix}").read_bytes()
    assert sum(bool(ax.get_xlabel()) for ax in figure.axes) == len(widget.panels) + 1
    assert any("Needs probabilities" in text.get_text() for ax in figure.axes for text in ax.texts)
    assert figure not in map(plt.figure, plt.get_fignums())


def test_matplotlib_is_optional():
    code = (
        "import sys; sys.modules['matplotlib'] = None\n"
        "import roc_widget as rw; rw.Playground().plot()"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install matplotlib" in result.stderr.splitlines()[-1]


def test_a_tie_follows_chance_on_the_log_axis():
    x, y = rw.ROCWidget([0, 1] * 50, [3] * 100).plot("roc_log").axes[0].lines[1].get_xydata()[1:].T
    assert y == pytest.approx(10**x)


def test_a_point_off_the_scale_is_not_drawn_at_its_edge(tumours):
    widget = tumours(prevalence=0.05, threshold=0.4)
    ax = widget.plot("decision").axes[0]
    assert widget.point.net_benefit < ax.get_ylim()[0]
    assert np.ma.masked_invalid(ax.collections[-1].get_offsets()).mask.any()


def test_a_printed_comparison_has_its_test(cancer):
    about = {"data": cancer, "pos_label": "malignant"}
    figure = rw.CompareWidget.by_model("diagnosis", ["bayes", "radius"], **about).plot()
    texts = {text.get_text() for ax in figure.axes for text in ax.texts}
    assert f"{rw.delong_test('diagnosis', 'radius', 'bayes', **about).p_value:.3f}" in texts


@pytest.mark.parametrize("name", ["breast_cancer", "rand_health"])
def test_a_legend_keeps_off_the_curve_of_a_strong_or_a_weak_model(name):
    data = getattr(rw.datasets, name)()
    labels = data["poor_health"] if name == "rand_health" else data["diagnosis"] == "malignant"
    figure = rw.ROCWidget(labels, data["score"], threshold=0.1, review_from=0.02).plot()
    figure.savefig(io.BytesIO(), dpi=figure.dpi, bbox_inches=None)
    charts = [ax for ax in figure.axes if ax.get_legend()]
    assert len(charts) == 2
    for ax in charts:
        (curve,) = (line for line in ax.lines if line.get_gid() == "curve")
        path = curve.get_transform().transform_path(curve.get_path())
        assert not path.intersects_bbox(ax.get_legend().get_window_extent(), filled=False)
