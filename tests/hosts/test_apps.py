"""The same drag in Shiny and Panel apps, and in a report made by Quarto."""

import os
import re
import subprocess
import sys
import tarfile
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.browser import screen
from tests.browser.harness import PRELUDE, drawn, free_port, serve, watch_errors
from tests.browser.screen import TUMOURS, assert_true_of
from tests.hosts.test_hosts import drag_and_hear_back, unexpected

SHINY = """
from shiny.express import render
from shinywidgets import reactive_read, render_widget

@render_widget
def explorer():
    return tumours()

@render.text
def echo():
    reactive_read(explorer.widget, "threshold")
    return f"Python has {explorer.widget.point.tp}"
"""
PANEL = """
import panel
panel.extension("ipywidgets", sizing_mode="stretch_width")
w, echo = tumours(), panel.pane.Str()
w.observe(lambda change: setattr(echo, "object", f"Python has {w.point.tp}"), "threshold")
panel.Column(w, echo).servable()
"""
EXTENSIONS = Path(sys.prefix, "share/jupyter/nbextensions")
PACKAGED = re.compile(r"^https://[^/]+/(?:npm/)?((?:@[^/]+/)?[^/@]+@[^/]+)/(.+)")


@pytest.fixture
def page(page, tmp_path):
    """Panel and Quarto fetch widgets' scripts from a CDN of npm packages. This stands in for it."""

    @cache
    def packed(package):
        done = subprocess.run(
            ["npm", "pack", "--silent", package], cwd=tmp_path, check=True, capture_output=True
        )
        return tmp_path / done.stdout.split()[-1].decode()

    def answer(route):
        package, path = PACKAGED.match(unquote(route.request.url)).groups()
        if (installed := EXTENSIONS / package.partition("@")[0] / "index.js").exists():
            return route.fulfill(path=installed)
        with tarfile.open(packed(package)) as files:
            # The CDN makes minified copies of its own.
            body = files.extractfile(f"package/{path.replace('.min.js', '.js')}").read()
        return route.fulfill(body=body, content_type="text/javascript")

    page.route("**/favicon.ico", lambda route: route.fulfill())
    page.route(PACKAGED, answer)
    return page


def test_shiny(page, tmp_path):
    port, errors = free_port(), watch_errors(page)
    (tmp_path / "app.py").write_text(PRELUDE + SHINY)
    with serve([sys.executable, "-m", "shiny", "run", f"--port={port}"], tmp_path, port):
        page.goto(f"http://127.0.0.1:{port}")
        root = drag_and_hear_back(page, "bqplot")
        box, echo = root.bounding_box(), page.get_by_text("Python has").bounding_box()
        assert box["y"] + box["height"] <= echo["y"]
        assert errors == []


def test_panel(page, tmp_path):
    port, errors = free_port(), watch_errors(page)
    (tmp_path / "app.py").write_text(PRELUDE + PANEL)
    address = [f"--port={port}", f"--allow-websocket-origin=127.0.0.1:{port}"]
    command = [sys.executable, "-m", "panel", "serve", "app.py", "--address=127.0.0.1", *address]
    with serve(command, tmp_path, port):
        page.goto(f"http://127.0.0.1:{port}/app")
        drag_and_hear_back(page, "svg")
    # Panel also fetches fonts from the internet, and an icon that it lacks.
    assert unexpected(errors, "Failed to load resource: net::", "status of 404") == []


def test_quarto(page, tmp_path):
    port, errors = free_port(), watch_errors(page)
    (tmp_path / "report.qmd").write_text(f"```{{python}}{PRELUDE}tumours()\n```\n")
    env = os.environ | {"QUARTO_PYTHON": sys.executable}
    subprocess.run(["quarto", "render", "report.qmd", "--quiet"], cwd=tmp_path, env=env, check=True)
    # The hashes are those of the CDN's own minified copies.
    report = tmp_path / "report.html"
    report.write_text(re.sub(' integrity="[^"]*"', "", report.read_text("utf-8")), "utf-8")
    with serve([sys.executable, "-m", "http.server", "-b127.0.0.1", str(port)], tmp_path, port):
        page.goto(f"http://127.0.0.1:{port}/report.html")
        root = drawn(page)
        screen.slide(root, 0.5, 0.2, 0.35)
        assert_true_of(root, *TUMOURS)
        screen.find(root, "f1")
        expect(root.locator(".rw-result")).to_contain_text("F1")
        assert_true_of(root, *TUMOURS)
        screen.assert_fits(root)
    # The widget manager looks for each script beside the page before it tries the CDN.
    assert unexpected(errors, "status of 404") == []
