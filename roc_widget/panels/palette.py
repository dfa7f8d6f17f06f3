"""The colours of the widget, on a light and on a dark ground. Print takes the light ones."""

# Blue against vermilion stays apart under every common form of colour blindness.
LIGHT_AND_DARK = {
    "ink": ("#1f2328", "#eceff3"),
    "muted": ("#59636e", "#a7b0ba"),
    "grid": ("#e4e7eb", "#30353c"),
    "negative": ("#0072b2", "#56b4e9"),
    "positive": ("#bf5000", "#f59552"),
    "curve": ("#6a5acd", "#a79bff"),
    "pinned": ("#9aa3ad", "#77818c"),
    "review": ("#00866a", "#35c9a3"),
    "series0": ("#6a5acd", "#a79bff"),
    "series1": ("#00866a", "#35c9a3"),
    "series2": ("#c27c00", "#efb73e"),
    "series3": ("#c2478f", "#ee8cc4"),
    "series4": ("#2a8fcf", "#6cc4f5"),
    "series5": ("#8c564b", "#c9988c"),
    "series6": ("#6f8300", "#b2c943"),
    "series7": ("#d1392e", "#ff7b70"),
    "series8": ("#1b3f8f", "#6f8fe8"),
    "series9": ("#6e7781", "#a7b0ba"),
    "border": ("#c5cbd3", "#4c545e"),
    "wash": ("#f4f5f7", "#22262b"),
}
COLORS = {name: light for name, (light, _) in LIGHT_AND_DARK.items()}

#: Up to this many curves each get a colour and a dash of their own.
SERIES = 10
DASHES = ((), (7, 3), (2, 2), (9, 3, 2, 3), (4, 4), (14, 4), (8, 2, 2, 2, 2, 2))


def series_color(position: int) -> str:
    return f"series{position % SERIES}"


def series_dash(position: int) -> tuple[float, ...]:
    return DASHES[position % len(DASHES)]
