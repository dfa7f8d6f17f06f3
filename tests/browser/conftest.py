import numpy as np
import pytest

from tests.browser.harness import Lab, Server, chromium, watch_errors
from tests.browser.screen import eventually


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """JupyterLab is slow to open, so `make test` opens it for the main widget alone."""
    for item in items:
        if "server" in item.fixturenames and item.path.name != "test_explorer.py":
            item.add_marker(pytest.mark.long)


@pytest.fixture(scope="package")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    jupyter = Server(tmp_path_factory.mktemp("lab"))
    with jupyter.running():
        yield jupyter


@pytest.fixture(scope="module")
def shared_lab(browser, server):
    notebook = Lab(browser, server, has_touch=True)
    yield notebook
    notebook.close()


@pytest.fixture
def lab(shared_lab):
    """JupyterLab with a running kernel. Any error in the browser's console fails the test."""
    shared_lab.errors.clear()
    yield shared_lab
    shared_lab.page.set_viewport_size({"width": 1400, "height": 1200})
    assert shared_lab.errors == []


@pytest.fixture
def open_lab(browser, server):
    """Open a notebook of one's own."""
    labs = []

    def opened(**options):
        labs.append(Lab(browser, server, **options))
        return labs[-1]

    yield opened
    for notebook in labs:
        notebook.close()
    assert [error for notebook in labs for error in notebook.errors] == []


@pytest.fixture
def open_page(browser, tmp_path):
    """Save something as a page and open it offline. Any request or error fails the test."""
    contexts, problems = [], []

    def opened(source, width=1280, height=900, **options):
        path = tmp_path / f"{len(contexts)}.html"
        getattr(source, "save_html", source)(path)
        contexts.append(
            browser.new_context(
                offline=True, viewport={"width": width, "height": height}, **options
            )
        )
        page, requests = contexts[-1].new_page(), []
        page.on(
            "request", lambda request: request.url == path.as_uri() or requests.append(request.url)
        )
        problems.extend([watch_errors(page), requests])
        page.goto(path.as_uri())
        return page.locator("div.rw-outer:visible")

    yield opened
    for context in contexts:
        context.close()
    assert not any(problems)


BLOCK = """
import pathlib, time
gate = pathlib.Path("gate")
gate.touch()
while gate.exists(): time.sleep(0.02)
"""


@pytest.fixture
def busy(lab):
    """Keeps the kernel at work until the returned function is called."""
    gate = lab.server.folder / "gate"

    def start(first=""):
        lab.kernel.client.execute(first + BLOCK)
        eventually(lambda: np.testing.assert_equal(gate.exists(), True))
        return gate.unlink

    yield start
    gate.unlink(missing_ok=True)
