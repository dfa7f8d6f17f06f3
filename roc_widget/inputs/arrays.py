"""Get a NumPy array out of any library's container, by that library's own conversions."""

import copy
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .checks import unwrapped

Array = NDArray[Any]
#: A larger frame is not copied whole, so it is safe from edits to itself, but not to arrays that
#: it was made from and still shares.
_MOST_CELLS_COPIED = 50_000_000


def wrap_frame(data: Any) -> Any:
    """Give other libraries' frames one interface. pandas may repeat a name, so it stays as is."""
    if isinstance(data, pd.DataFrame):
        return data
    with warnings.catch_warnings():
        # Advice for the future: our "dask" extra installs the package that it names.
        warnings.filterwarnings("ignore", "Dask support is moving", FutureWarning)
        return nw.from_native(data, pass_through=True, allow_series=True)


def is_lazy(data: Any) -> bool:
    return isinstance(wrap_frame(data), nw.LazyFrame)


def snapshot(source: Any) -> Any:
    """A copy that later edits to the original cannot reach."""
    if isinstance(source, Mapping):
        return {name: snapshot(column) for name, column in source.items()}
    if isinstance(source, pd.DataFrame | pd.Series):
        # From pandas 3 on, a shallow copy is copied on the first write.
        return source.copy(deep=source.size <= _MOST_CELLS_COPIED or int(pd.__version__[0]) < 3)
    frame = source if isinstance(source, np.ndarray | Sequence) else wrap_frame(source)
    if isinstance(frame, nw.DataFrame | nw.Series) and math.prod(frame.shape) <= _MOST_CELLS_COPIED:
        return frame[np.arange(len(frame))].to_native()
    if isinstance(source, Iterator):
        return list(source)
    if hasattr(source, "detach"):
        return source.detach().clone()
    return source if isinstance(source, str) else copy.copy(source)


def value_at(column: Any, position: int) -> Any:
    value = column.iloc[position] if isinstance(column, pd.Series) else column[position]
    return value.as_py() if hasattr(value, "as_py") else value


def ordered_levels(source: Any) -> tuple[Any, ...] | None:
    """The categories of an ordered column, lowest first."""
    if isinstance(dtype := getattr(source, "dtype", None), pd.CategoricalDtype):
        return tuple(dtype.categories.tolist()) if dtype.ordered else None
    if isinstance(source, np.ndarray | pd.Series | pd.DataFrame | Sequence):
        return None
    series = wrap_frame(source)
    if isinstance(series, nw.Series) and isinstance(series.dtype, nw.Enum):
        return tuple(series.dtype.categories)
    is_ordered = isinstance(series, nw.Series) and nw.is_ordered_categorical(series)
    return tuple(series.cat.get_categories().to_list()) if is_ordered else None


class Coded(NamedTuple):
    values: Array
    codes: Array
    distinct: Array


def coded_text(source: Any) -> Coded | None:
    """pandas numbers a column of text much faster than it makes a Python string for each row."""
    dtype = source.dtype if isinstance(source, pd.Series) else None
    if not isinstance(dtype, pd.StringDtype | pd.CategoricalDtype):
        return None
    codes, distinct = source.array.factorize()
    texts = np.asarray(distinct)
    is_text = pd.api.types.infer_dtype(texts) == "string"
    return Coded(np.append(texts, np.nan)[codes], codes, texts) if is_text else None


def factorize(values: Array) -> tuple[Array, Array]:
    """As ``pd.factorize``. Most rows hold one label, and finding it is quicker than hashing it."""
    codes, distinct = pd.factorize(values[:1000])
    common = np.bincount(codes + 1, minlength=1).argmax() - 1
    if values.dtype != object or common < 0 or not isinstance(distinct[common], str):
        return pd.factorize(values)
    others = ~pd.Series(values, dtype=object, copy=False).isin(distinct[[common]]).to_numpy()
    others[:1000] = True
    codes = np.full(len(values), common)
    codes[others], distinct = pd.factorize(values[others])
    return codes, distinct


def to_numpy(argument: str, source: Any) -> Array:
    if isinstance(source, np.ma.MaskedArray):
        mask = np.ma.getmaskarray(source)
        return np.where(mask, np.nan if source.dtype.kind == "f" else np.array(None), source.data)
    if isinstance(source, pd.DataFrame) and source.shape[1]:
        # Column by column, so that nullable types keep their precision.
        columns = [to_numpy(argument, column) for _, column in source.items()]
        are_numbers = all(column.dtype.kind in "biuf" for column in columns)
        return np.column_stack(columns if are_numbers else [c.astype(object) for c in columns])
    if isinstance(source, Iterator):
        source = list(source)
    if isinstance(source, Sequence) and len(source) and hasattr(source[0], "detach"):
        source = list(map(_in_memory, source))
    try:
        values = np.asarray(_in_memory(source))
    except ValueError:
        values = np.fromiter(source, dtype=object)
    # NumPy would turn a NaN or a number among strings into text.
    if values.dtype.kind == "U" and isinstance(source, Sequence):
        return np.array(source, dtype=object)
    if values.dtype.name == "bfloat16":
        return values.astype(np.float32)
    return _with_cells_unpacked(argument, values)


def _in_memory(source: Any) -> Any:
    if hasattr(source, "toarray") and not hasattr(source, "columns"):
        return source.toarray()
    if hasattr(source, "detach"):
        tensor = source.detach().cpu()
        tensor = tensor.to_dense() if "sparse" in str(getattr(tensor, "layout", "")) else tensor
        return tensor.float() if str(tensor.dtype).endswith("bfloat16") else tensor
    is_on_a_gpu = hasattr(source, "__cuda_array_interface__") and hasattr(source, "get")
    return source.get() if is_on_a_gpu else source


def _is_vector(cell: Any) -> bool:
    has_dimensions = bool(getattr(cell, "shape", ()))
    return isinstance(cell, list | tuple) or hasattr(cell, "toArray") or has_dimensions


def _with_cells_unpacked(argument: str, values: Array) -> Array:
    """A column with a vector in each cell is a matrix. An empty cell is a row of gaps."""
    if values.dtype != object or values.ndim != 1:
        return values
    first = next((cell for cell in values if _is_vector(cell) or not pd.isna(cell)), None)
    if not _is_vector(first):
        is_wrapped = first is not unwrapped(first)
        return np.fromiter(map(unwrapped, values), dtype=object) if is_wrapped else values
    rows = [np.asarray(_in_memory(cell) if _is_vector(cell) else ()) for cell in values]
    if len({row.shape for row in rows if row.size}) > 1:
        raise ValueError(
            f"{argument} has rows of different lengths. If they are batches or images, join them "
            "with np.concatenate, after .ravel() for images."
        )
    filled = next((row for row in rows if row.size), rows[0])
    # Beside text, NumPy would turn a NaN into the word "nan".
    gap = np.full(filled.shape, np.nan, np.float32 if filled.dtype.kind in "biuf" else object)
    return np.stack([row if row.size else gap for row in rows])
