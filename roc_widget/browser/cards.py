"""One of the user's rows as a card: text to read, pictures to look at and sounds to hear."""

from mimetypes import guess_type
from pathlib import Path
from typing import Any

from .media import address_of, picture_of, sound_of
from .protocol import Field
from .values import as_text

_MOST_LETTERS = 50_000


def field(name: Any, value: Any, row: Any, most_pixels: int = 384) -> Field:
    """``row`` is what to call the row if its picture is broken."""
    empty = Field(name=str(name), text="", picture=None, sound=sound_of(value))
    try:
        # Text stays text, so only a Path is opened.
        is_file = isinstance(value, Path) and (guess_type(value)[0] or "").startswith("image/")
        if (image := picture_of(value.read_bytes() if is_file else value)) is not None:
            return empty | {"picture": address_of(image, most_pixels)}
    except OSError:
        return empty | {"text": f"The picture in row {row} is broken or gone, and cannot be shown."}
    text = "" if empty["sound"] else as_text(value)
    return empty | {"text": text if len(text) <= _MOST_LETTERS else f"{text[:_MOST_LETTERS]}…"}
