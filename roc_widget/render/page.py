"""One HTML file that works with no kernel and no network."""

import html
import json
import os
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..browser.state import plain
from ..files import write_safely
from ..panels.palette import LIGHT_AND_DARK
from ..panels.spec import AXIS_DEFAULTS, MARK_DEFAULTS


def frontend(name: str) -> str:
    """Read a built file. anywidget gets text, because given a path it keeps widgets alive."""
    return files("roc_widget").joinpath(f"static/{name}").read_text(encoding="utf-8")


def style_sheet(name: str) -> str:
    """A built style sheet, after the palette."""
    light, dark = (
        ";".join(f"--rw-{color}:{both[side]}" for color, both in LIGHT_AND_DARK.items())
        for side in (0, 1)
    )
    return f".rw-outer{{{light}}}.rw-outer.rw-dark{{{dark}}}{frontend(name)}"


_PAGE = """<!doctype html>
<html lang="en" class="rw-page">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main><noscript><h1>{title}</h1>
<p>This page is interactive, and needs JavaScript. If you see this in a preview of an attachment, as
on an iPhone, ask the sender for a link, or open the file in a browser on a computer.</p>
<pre>{summary}</pre></noscript></main>
<script type="application/json" id="state">{state}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def _without_defaults(content: dict[str, Any]) -> dict[str, Any]:
    """Charts' defaults would be most of a small page's data. ``js/page.ts`` puts them back."""
    for defaults in (MARK_DEFAULTS, AXIS_DEFAULTS):
        if content.keys() > defaults.keys():
            return dict(entry for entry in content.items() if entry not in defaults.items())
    return content


def save_page(
    path: str | os.PathLike[str], title: str, summary: str, state: Any, bundle: str, style: str
) -> Path:
    content = json.loads(json.dumps(plain(state, keep_bytes=False)), object_hook=_without_defaults)
    data = json.dumps(content, separators=(",", ":"), allow_nan=False)
    page = _PAGE.format(
        title=html.escape(title),
        summary=html.escape(summary),
        # With no "<" in it, no text can end the script element.
        state=data.replace("<", "\\u003c"),
        style=style_sheet(style),
        script=frontend(bundle),
    )
    return write_safely(path, page)
