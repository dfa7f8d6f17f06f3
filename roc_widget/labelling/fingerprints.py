"""Short hashes of what was shown of a row. Files hold them, so none of this may change."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..browser.media import as_pixels, picture_of, sound_of
from ..browser.values import as_text
from ..inputs.labels import plain

_MIDNIGHT = re.compile(r"(?<=\d{4}-\d\d-\d\d)[T ]00:00:00(\.0+)?(?![.\d])")
_BEFORE_A_TIME = re.compile(r"(?<=\d{4}-\d\d-\d\d)T")
_WORD = re.compile(r"""[^\s\[\](){},:'"]+""")
_NUMBER = re.compile(r"[-+]?\d+\.?\d*(e[-+]?\d+)?")


def hashed(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def fingerprint(values: Sequence[Any]) -> str:
    """It is the same after a trip through CSV, Parquet or Polars."""
    return hashed(b"\0".join(sorted(map(_essence, values))))


def _essence(value: Any) -> bytes:
    try:
        if (image := picture_of(value)) is not None:
            return hashed(image.tobytes()).encode()
    except OSError:
        return b"a broken picture"
    text = sound_of(value) or _BEFORE_A_TIME.sub(" ", _MIDNIGHT.sub("", as_text(value)))
    return " ".join(map(_without_noise, _WORD.findall(text))).encode(errors="replace")


def _without_noise(word: str) -> str:
    if not _NUMBER.fullmatch(word):
        return word
    whole = word.removesuffix(".0")
    return (whole.lstrip("0") or "0") if whole.isdecimal() else f"{float(np.float32(word)):.6g}"


def id_text(value: Any) -> str:
    if isinstance(value, tuple):
        return str(tuple(map(plain, value)))
    return str(value.tolist() if isinstance(value, np.ndarray) else plain(value))


def format_1_fingerprint(values: Sequence[Any]) -> str:
    return hashed(b"\0".join(sorted(map(_format_1_essence, values))))


def _format_1_essence(value: Any) -> bytes:
    from PIL import Image

    if (pixels := as_pixels(value)) is not None:
        if pixels.dtype != np.uint8:
            low, high = min(pixels.min(), 0), max(pixels.max(), 1)
            pixels = (255 * (pixels - low) / (high - low)).astype(np.uint8)
        value = Image.fromarray(pixels)
    if isinstance(value, Image.Image):
        return value.convert("RGBA").tobytes()
    return id_text(value).encode(errors="replace")
