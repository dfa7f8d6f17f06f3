"""Ways in which a row that is held out can still reach the model that scores it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy

from .arrays import Array, to_numpy

#: A class looks copied if this share of its distinct rows repeat, and at least this many do.
_REPEATED_SHARE = 0.1
_FEWEST_REPEATED = 10
#: That share must also be this many times another class's, since categories repeat by nature.
_TIMES_ANOTHER = 3


def frozen_part(model: Any) -> str | None:
    """The name of a part of the model that stays trained in its clones, if there is one."""
    from sklearn.base import clone

    for name, value in _settings("model", model):
        says_prefit = isinstance(value, str) and value == "prefit"
        is_prefit = says_prefit or (name.endswith("prefit") and value is True)
        if is_prefit or (_is_estimator(value) and clone(value) is value):
            return name
    return None


def _is_estimator(value: Any) -> bool:
    return hasattr(value, "get_params") and not isinstance(value, type)


def _settings(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A model and all that it is made of, the candidates in a search's grid included."""
    yield name, value
    if _is_estimator(value):
        value = value.get_params(deep=False)
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _settings(str(key), inner)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _settings(name, inner)


def about_copies(X: Any, labels: Array, clusters: Array | None) -> str:
    """A hint if one class's rows repeat far more than another's, as after oversampling."""
    rows = pd.DataFrame({"label": labels, "hash": _row_hashes(X)})
    if clusters is not None:
        # Copies within a cluster stay on one side of each split.
        rows = rows.assign(cluster=clusters).drop_duplicates()
    sizes = rows["label"].value_counts()
    if len(sizes) < 2:
        return ""
    # A larger class has more repeats by chance, so the classes are compared at one size.
    size = sizes.iloc[1]
    drawn = rows.sample(frac=1, random_state=0).groupby("label").head(size)
    by_class = (drawn.groupby(["label", "hash"]).size() > 1).groupby("label")
    shares = by_class.mean()
    usual = shares[sizes >= size].min()
    is_copied = shares > max(_REPEATED_SHARE, _TIMES_ANOTHER * usual)
    copied = shares.index[is_copied & (by_class.sum() >= _FEWEST_REPEATED)].tolist()
    if not copied:
        return ""
    return (
        f"Rows of the class {copied[0]!r} have identical copies far more often than others. If "
        "they were oversampled, copies fall on both sides of a split, and every figure is too "
        "good. Pass the rows as they were, and oversample inside the model's pipeline."
    )


def _row_hashes(X: Any) -> Array:
    if scipy.sparse.issparse(X):
        frame = pd.DataFrame(X @ np.random.default_rng(0).random(X.shape[1]))
    elif isinstance(X, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(X)
    elif isinstance(X, Sequence):
        frame = pd.DataFrame(list(map(repr, X)))
    else:
        frame = pd.DataFrame(to_numpy("X", X).reshape(len(X), -1))
    # Cells such as lists and dicts have no hash of their own.
    frame = frame.apply(lambda column: column.map(repr) if column.dtype == object else column)
    return pd.util.hash_pandas_object(frame, index=False).to_numpy()
