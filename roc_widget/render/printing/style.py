"""Type, fonts and the figure class."""

import textwrap
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.text import Text

from ...panels.palette import COLORS
from ...panels.spec import Mark

#: Inches across two columns of a journal page.
WIDTH = 7.2
STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.edgecolor": COLORS["muted"],
    "axes.linewidth": 0.6,
    "legend.fontsize": 6.5,
}


class PrintFigure(Figure):
    """Saves at 300 dpi and embeds TrueType fonts: many journals refuse the default Type 3."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        kwargs.setdefault("dpi", 300)
        with mpl.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*args, **kwargs)


def new_figure(width: float, height: float) -> Figure:
    # Through pyplot, so that notebooks know how to show it; closed, so that they show it once.
    figure = plt.figure(None, (width, height), 130, layout="constrained", FigureClass=PrintFigure)
    plt.close(figure)
    return figure


def keep_text_literal(artist: Artist) -> None:
    """A dollar sign in a name is not mathematics, and other scripts need a font that has them."""
    texts = artist.findobj(Text)
    extra = _fonts_for("".join(text.get_text() for text in texts))
    for text in texts:
        text.set(parse_math=False, fontfamily=[*text.get_fontfamily(), *extra])


def _fonts_for(text: str) -> list[str]:
    """Installed fonts that have the letters which the usual one lacks."""

    def letters_of(path: Any) -> Any:
        return font_manager.get_font(path).get_charmap().keys()

    lacking = {ord(letter) for letter in text if letter.isprintable()}
    lacking -= letters_of(font_manager.findfont(font_manager.FontProperties()))
    families = []
    for font in font_manager.fontManager.ttflist:
        is_plain = font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name
        if lacking and is_plain and (covered := lacking & letters_of(font.fname)):
            families.append(font.name)
            lacking -= covered
    return families


def fit(name: str, width: int, lines: int = 1) -> str:
    """Wrap a name. One that is still too long loses its middle, since names often end unalike."""
    room = width if lines == 1 else (width - 2) * lines
    if len(name) > room:
        name = f"{name[: room // 2]}…{name[1 - room // 2 :]}"
    return textwrap.fill(name, width, break_on_hyphens=False)


def line_style(mark: Mark) -> dict[str, Any]:
    dashes = (0, [length / mark.size for length in mark.dash]) if mark.dash else "-"
    return {"color": COLORS[mark.color], "linewidth": mark.size * 0.65, "linestyle": dashes}
