"""One of the user's rows as a card: text to read, and pictures to look at."""

import base64
import io
from typing import Any

import numpy as np

from ..inputs.labels import plain
from .protocol import Field

_MOST_LETTERS = 50_000
_MOST_PIXELS = 384
_FEWEST_PIXELS = 4


def field(name: Any, value: Any) -> Field:
    if (image := as_image(value)) is not None:
        return Field(name=str(name), text="", picture=_as_address(image))
    value = plain(value)
    text = f"{value:.6g}" if isinstance(value, float) else str(value)
    cut = text if len(text) <= _MOST_LETTERS else f"{text[:_MOST_LETTERS]}…"
    return Field(name=str(name), text=cut, picture=None)


def as_image(value: Any) -> Any:
    """A PIL image, or an array of grey, RGB or RGBA pixels as one. None for anything else."""
    if hasattr(value, "thumbnail"):
        return value
    if getattr(value, "ndim", 0) not in (2, 3):
        return None
    from PIL import Image

    pixels = np.asarray(value)
    if pixels.ndim == 3 and pixels.shape[2] not in (1, 3, 4) and pixels.shape[0] in (1, 3, 4):
        pixels = np.moveaxis(pixels, 0, -1)
    is_image = pixels.dtype.kind in "biuf" and pixels.shape[2:] in ((), (1,), (3,), (4,))
    if not is_image or min(pixels.shape[:2]) < _FEWEST_PIXELS:
        return None
    if pixels.dtype != np.uint8:
        # Floats and wide integers come on any scale, so each picture is stretched to its own.
        pixels = np.nan_to_num(pixels.astype(float), posinf=0, neginf=0)
        low, high = min(pixels.min(), 0), max(pixels.max(), 1)
        pixels = (255 * (pixels - low) / (high - low)).astype(np.uint8)
    return Image.fromarray(pixels.squeeze())


def _as_address(image: Any) -> str:
    small, file = image.convert("RGBA"), io.BytesIO()
    small.thumbnail((_MOST_PIXELS, _MOST_PIXELS))
    small.save(file, "PNG", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode('ascii')}"
