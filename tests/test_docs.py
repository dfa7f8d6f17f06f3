"""Every example notebook and every Python block in the manual runs."""

import inspect
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from traitlets import TraitType

import roc_widget as rw
from roc_widget.widgets.connected import Connected
from tests import reader
from tests.widgets.test_saving import people, secrets_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.ipynb")), ids=lambda path: path.name)
@pytest.mark.long
def test_notebook(path, tmp_path):
    notebook = NotebookClient(
        nbformat.read(path, 4), resources={"metadata": {"path": tmp_path}}
    ).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("application/vnd.jupyter.widget-view+json" in o.get("data", {}) for o in outputs)
    assert not [output.text for output in outputs if output.get("name") == "stderr"]


@pytest.mark.long
def test_a_notebook_run_without_a_browser_saves_no_single_value(tmp_path):
    cells = [
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\nfrom tests.widgets.test_saving import *",
        "widgets = [make(people(600)) for make in WIDGETS.values()]\ndisplay(*widgets)",
        "for step in range(900): widgets[0].threshold = 0.2 + step / 9000",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    states = reader.widget_states(
        notebook.metadata.widgets["application/vnd.jupyter.widget-state+json"]
    )
    assert reader.recovered([states, notebook.cells], secrets_of(people(600))) == []
    first = next(state for state in states if "_data" in state)
    assert first["threshold"] == 0.2 + 899 / 9000
    assert first["threshold"] in reader.unpack(first["_data"]["curves"][0]["table"]["thresholds"])


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name
)
def test_python_blocks(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(page):
        exec(block, names)
    assert names["rw"] is rw


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_public_names_are_documented():
    quoted = re.findall(r"`([^`]+)`", (ROOT / "docs/reference/api.md").read_text("utf-8"))
    documented = {re.match(r"\w*", text)[0] for text in quoted}
    for name in rw.__all__:
        public = getattr(rw, name)
        assert name in documented
        assert ">>>" in public.__doc__, name
        for owner in getattr(public, "__mro__", []):
            if not owner.__module__.startswith("roc_widget") or owner in Connected.__mro__:
                continue
            for member, value in vars(owner).items():
                if member.startswith("_") or not hasattr(value, "__get__"):
                    continue
                assert getattr(public, member).__doc__ or isinstance(value, TraitType), member
                if inspect.isroutine(method := getattr(public, member)) and callable(method):
                    assert ">>>" in method.__doc__, member
                assert member in documented, f"{name}.{member}"
