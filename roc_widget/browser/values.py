"""Any value from the user's rows as text, in full."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..inputs.labels import plain


def as_text(value: Any) -> str:
    """A missing value is blank."""
    return "" if (own := _as_python(value)) is None else str(own)


def _as_python(value: Any) -> Any:
    if isinstance(value, Mapping):
        # Parquet gives every row every key.
        return {key: own for key in value if (own := _as_python(value[key])) is not None}
    if isinstance(value, list | tuple) or len(getattr(value, "shape", ())):
        return [_as_python(one) for one in value]
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    # A narrow float is written with its own digits, not with those of a wide one.
    return plain(float(str(value)) if isinstance(value, np.floating) else value)
