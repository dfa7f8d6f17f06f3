"""Pictures and sounds among the user's values."""

import base64
import html
import io
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..inputs.arrays import Array

_FEWEST_PIXELS = 4
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP")
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8", b"II*\0", b"MM\0*")
#: Up to this many pixels, a picture is sent without loss.
_SMALL = 400 * 400
_SOUND = re.compile(r"""<audio\b.*?\ssrc=["']([^"']+)""", re.DOTALL)


def sound_of(value: Any) -> str | None:
    """The address of what a notebook would play for this value."""
    found = _SOUND.search(value._repr_html_() or "") if hasattr(value, "_repr_html_") else None
    return html.unescape(found[1]) if found else None


def as_pixels(value: Any) -> Array | None:
    """An array of grey, RGB or RGBA pixels, as bytes or as finite floats."""
    if getattr(value, "ndim", 0) not in (2, 3):
        return None
    pixels = np.asarray(value)
    if pixels.ndim == 3 and pixels.shape[2] not in (1, 3, 4) and pixels.shape[0] in (1, 3, 4):
        pixels = np.moveaxis(pixels, 0, -1)
    is_image = pixels.dtype.kind in "biuf" and pixels.shape[2:] in ((), (1,), (3,), (4,))
    if not is_image or min(pixels.shape[:2]) < _FEWEST_PIXELS:
        return None
    if pixels.dtype != np.uint8:
        pixels = np.nan_to_num(pixels.astype(float), posinf=0, neginf=0)
    return pixels.squeeze()


def picture_of(value: Any) -> Any:
    """An upright PIL image of eight bits, or None for what is no picture. OSError if broken."""
    from PIL import Image, ImageOps

    try:
        if (image := _opened(value)) is not None:
            image = ImageOps.exif_transpose(image)
            if not image.mode.startswith(("I", "F")):
                return image.convert("RGBA" if image.has_transparency_data else "RGB")
    except (ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise OSError(error) from error
    if (pixels := as_pixels(value if image is None else np.asarray(image))) is None:
        return None
    if pixels.dtype != np.uint8:
        # Floats and wide integers come on any scale, so each picture is stretched to its own.
        low = min(pixels.min(), 0)
        pixels = (255 * (pixels - low) / (pixels.max() - low or 1)).astype(np.uint8)
    return Image.fromarray(pixels).convert("RGBA" if pixels.shape[2:] == (4,) else "RGB")


def _opened(value: Any) -> Any:
    from PIL import Image

    if isinstance(value, Mapping):
        value = value.get("bytes")
    if isinstance(value, Image.Image):
        if not (file := getattr(value, "fp", None)) or value.tell():
            return value
        # Reading the user's own image would leave all its pixels in their frame.
        file.seek(0)
        return Image.open(io.BytesIO(file.read()))
    if not isinstance(value, bytes | bytearray):
        return None
    try:
        return Image.open(io.BytesIO(value), formats=_FORMATS)
    except OSError:
        if value.startswith(_SIGNATURES):
            raise
        return None


def address_of(image: Any, most_pixels: int) -> str:
    image.thumbnail((most_pixels, most_pixels))
    is_photo, file = image.mode == "RGB" and image.width * image.height > _SMALL, io.BytesIO()
    kind = "jpeg" if is_photo else "png"
    image.save(file, kind, quality=90, compress_level=1)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode('ascii')}"
