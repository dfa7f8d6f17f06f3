"""A report as HTML or as Markdown."""

import base64
import html
import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from ..files import write_safely

#: A heading, and its paragraphs and tables.
Section = tuple[str, list[str | pd.DataFrame]]

_STYLE = """
.rw-report { max-width: 62em; padding: 1em; color: #1f2328; background: #fff;
  font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
.rw-report :is(h1, h2) { margin: 1em 0 .3em !important; font-size: 1.15em; break-after: avoid;
  color: inherit }
.rw-report h1 { margin-top: 0 !important; font-size: 1.6em }
.rw-report p { margin: 0 0 .5em; padding: 0; white-space: pre-line; text-align: left }
.rw-report section, .rw-report figure { margin: 0; break-inside: avoid }
.rw-report h1 + section > h2 + p { font-size: 1.15em; font-weight: 600 }
@media screen { .rw-report div { overflow-x: auto } }
.rw-report table { margin: 0; border-collapse: collapse; font-size: 1em; color: inherit }
.rw-report tr { background: none !important; break-inside: avoid }
.rw-report :is(th, td) { padding: .25em .4em; border-bottom: 1px solid #c5cbd3; text-align: right;
  overflow-wrap: normal; white-space: normal }
.rw-report table:has(th:nth-child(8)) { font-size: .85em }
.rw-report tr > :first-child { padding-left: 0; text-align: left }
.rw-report img { width: 100%; margin: .8em 0 0 }
@media print { .rw-report { max-width: none; padding: 0; font-size: 11px } }
"""
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
{body}
</html>
"""
_FIGURE_AFTER = "Results"
_FIGURE_TEXT = "The charts, with each threshold marked"


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """A decision written out, from a widget's ``report``. It shows itself in a notebook.

    As a saved page does, it holds no case's own score, weight or cost.

    Examples
    --------
    >>> import roc_widget as rw
    >>> report = rw.ROCWidget([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]).report()
    >>> str(report).splitlines()[4]
    'Predict positive when score ≥ 0.5.'
    """

    _title: str
    _sections: list[Section]
    _png: bytes

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write one HTML page, or with ".md" Markdown and its figure, named as in "a-figure.png".

        Examples
        --------
        >>> import roc_widget as rw
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     rw.ROCWidget([0, 1], [0.2, 0.7]).report().save(f"{folder}/report.html").name
        'report.html'
        """
        target = Path(path)
        if target.suffix.lower() in (".html", ".htm"):
            page = _PAGE.format(title=html.escape(self._title), body=self._repr_html_())
            return write_safely(path, page)
        if target.suffix.lower() != ".md":
            raise ValueError(
                f'{target.name!r} must end in ".html" or ".md". For a PDF, print the HTML page.'
            )
        figure = write_safely(target.with_name(f"{target.stem}-figure.png"), self._png)
        return write_safely(path, self._markdown(f"![{_FIGURE_TEXT}]({quote(figure.name)})"))

    def _repr_html_(self) -> str:
        # JupyterLab would read the text between two dollar signs as mathematics.
        parts = [f'<style>{_STYLE}</style><main class="rw-report tex2jax_ignore mathjax_ignore">']
        parts.append(f"<h1>{html.escape(self._title)}</h1>")
        for heading, blocks in self._sections:
            parts.append(f"<section><h2>{html.escape(heading)}</h2>")
            parts += [*map(_as_html, blocks), "</section>"]
            if heading == _FIGURE_AFTER:
                address = f"data:image/png;base64,{base64.b64encode(self._png).decode('ascii')}"
                image = f'<img src="{address}" alt="The figure">'
                parts.append(f"<figure>{image}<p>{_FIGURE_TEXT}.</p></figure>")
        return "\n".join([*parts, "</main>"])

    def _markdown(self, figure: str) -> str:
        parts = [f"# {_literal(self._title)}"]
        for heading, blocks in self._sections:
            parts += [f"## {_literal(heading)}", *map(_as_markdown, blocks)]
            if heading == _FIGURE_AFTER and figure:
                parts.append(figure)
        return "\n\n".join(parts) + "\n"

    def __repr__(self) -> str:
        return self._markdown("")


def _lines(table: pd.DataFrame) -> list[list[str]]:
    return [["", *map(str, table.columns)], *(list(map(str, row)) for row in table.itertuples())]


def _as_html(block: str | pd.DataFrame) -> str:
    if isinstance(block, str):
        return f"<p>{html.escape(block)}</p>"
    rows = []
    for nth, line in enumerate(_lines(block)):
        tags = ("td" if bool(nth) == bool(place) else "th" for place in range(len(line)))
        cells = map("<{0}>{1}</{0}>".format, tags, map(html.escape, line))
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return f"<div><table><thead>{rows[0]}</thead>{''.join(rows[1:])}</table></div>"


def _as_markdown(block: str | pd.DataFrame) -> str:
    if isinstance(block, str):
        # Two spaces end a line, which keeps the lines of a list apart.
        return "  \n".join(_literal(line) for line in block.splitlines() if line.strip())
    head, *body = ([_literal(text) for text in line] for line in _lines(block))
    lines = [head, ["---", *["---:"] * (len(head) - 1)], *body]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _literal(text: str) -> str:
    """Text that Markdown shows as it is."""
    escaped = re.sub(r"[\\`*_\[\]<>|$~&#!]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+=.)])(?= |$|[-=])", r"\1\\\2", escaped)
