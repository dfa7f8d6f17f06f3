"""The matches that a COCO evaluator has made, as a detector's rows."""

from typing import Any

import numpy as np
import pandas as pd

from .checks import as_number, give_hint, plural, suggests_keywords


@suggests_keywords
def detections_from_coco(evaluator: Any, *, iou: float = 0.5) -> pd.DataFrame:
    """Return a row for each detection, and one with no score for each object that none matched.

    Pass the result on with ``missing="missed"``, ``unit="image"`` and
    ``n_units=len(evaluator.params.imgIds)``. Crowds, and detections on them, are left out.

    Parameters
    ----------
    evaluator : COCOeval
        From pycocotools or hotcoco, after its ``evaluate()``.
    iou : float
        One of the evaluator's IoU thresholds.

    Returns
    -------
    pandas.DataFrame
        With the columns ``image``, ``class``, ``score`` and ``correct``.

    Examples
    --------
    >>> import contextlib, io, roc_widget as rw
    >>> from pycocotools import coco, cocoeval
    >>> box = {"image_id": 1, "category_id": 1, "bbox": [0, 0, 5, 5], "area": 25, "iscrowd": 0}
    >>> truth = coco.COCO()
    >>> truth.dataset = {
    ...     "info": {}, "images": [{"id": 1}], "categories": [{"id": 1, "name": "cat"}],
    ...     "annotations": [{"id": 1, **box}],
    ... }
    >>> with contextlib.redirect_stdout(io.StringIO()):
    ...     truth.createIndex()
    ...     evaluator = cocoeval.COCOeval(truth, truth.loadRes([{"score": 0.9, **box}]), "bbox")
    ...     evaluator.evaluate()
    >>> rw.detections_from_coco(evaluator).to_numpy().tolist()
    [[1, 'cat', 0.9, 1]]
    """
    if not hasattr(evaluator, "evalImgs"):
        raise TypeError(f"evaluator must be a COCOeval, not a {type(evaluator).__name__}.")
    if not len(results := evaluator.evalImgs):
        raise ValueError("The evaluator has no matches yet. Call its evaluate() first.")
    params = evaluator.params
    if not (levels := np.flatnonzero(np.isclose(params.iouThrs, as_number("iou", iou)))).size:
        known = ", ".join(f"{one:.3g}" for one in params.iouThrs)
        raise ValueError(f"iou is {iou}, but the evaluator matched only at {known}.")
    if "all" not in params.areaRngLbl:
        raise ValueError('The evaluator has no area called "all". Put that back in its params.')
    area = list(params.areaRng[list(params.areaRngLbl).index("all")])
    results = [one for one in results if one is not None and list(one["aRng"]) == area]
    _hint_at_cuts(results)
    names = {number: one["name"] for number, one in evaluator.cocoGt.cats.items()}
    # Two classes may have one name, and must not be merged.
    names = names if len(set(names.values())) == len(names) else {}
    rows = [
        (one["image_id"], names.get(one["category_id"], one["category_id"]), score, correct)
        for one in results
        for score, correct in _rows_of(one, int(levels[0]))
    ]
    return pd.DataFrame(rows, columns=["image", "class", "score", "correct"])


def _rows_of(result: dict[str, Any], level: int) -> list[tuple[float, int]]:
    # An id of 0 reads as no match, so each side is also looked up in the other's matches.
    objects, finders = (
        set(np.asarray(result[key][level]).tolist()) - {0} for key in ("dtMatches", "gtMatches")
    )
    detections = zip(
        result["dtIds"],
        result["dtScores"],
        result["dtMatches"][level],
        result["dtIgnore"][level],
        strict=True,
    )
    truths = zip(result["gtIds"], result["gtMatches"][level], result["gtIgnore"], strict=True)
    found = [
        (score, int(bool(match) or own in finders))
        for own, score, match, is_ignored in detections
        if not is_ignored
    ]
    missed = sum(not (match or own in objects or is_ignored) for own, match, is_ignored in truths)
    return found + [(np.nan, 1)] * missed


def _hint_at_cuts(results: list[dict[str, Any]]) -> None:
    if cut := [one for one in results if len(one["dtScores"]) >= one["maxDet"]]:
        images = plural(len({one["image_id"] for one in cut}), "image")
        give_hint(
            f"The evaluator's maxDets of {cut[0]['maxDet']} was reached in {images}, so detections "
            f"may be lacking under a score of {max(min(one['dtScores']) for one in cut):.3g}. For "
            "lower thresholds, raise params.maxDets and evaluate again."
        )
