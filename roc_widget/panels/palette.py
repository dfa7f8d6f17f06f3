"""Colours on a light ground. ``js/styles/theme.css`` repeats them and adds the dark ones."""

# Blue against vermilion stays apart under every common form of colour blindness.
COLORS = {
    "ink": "#1f2328",
    "muted": "#59636e",
    "grid": "#e4e7eb",
    "paper": "#ffffff",
    "negative": "#0072b2",
    "positive": "#bf5000",
    "curve": "#6a5acd",
    "pinned": "#9aa3ad",
    "review": "#00866a",
    "series0": "#6a5acd",
    "series1": "#00866a",
    "series2": "#c27c00",
    "series3": "#c2478f",
    "series4": "#2a8fcf",
    "series5": "#8c564b",
    "series6": "#6f8300",
    "series7": "#d1392e",
    "series8": "#1b3f8f",
    "series9": "#6e7781",
}

#: Up to this many curves each get a colour and a dash of their own.
SERIES = 10
DASHES: tuple[tuple[float, ...], ...] = (
    (),
    (7, 3),
    (2, 2),
    (9, 3, 2, 3),
    (4, 4),
    (14, 4),
    (8, 2, 2, 2, 2, 2),
)


def series_color(position: int) -> str:
    return f"series{position % SERIES}"


def series_dash(position: int) -> tuple[float, ...]:
    return DASHES[position % len(DASHES)]
