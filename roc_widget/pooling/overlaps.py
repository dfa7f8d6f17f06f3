"""Where curves share their rows, one's exact total less another's may leave a few cases'."""

from itertools import combinations

import numpy as np

from ..choosing.decisions import is_flagged
from ..curves.delong import have_same_rows
from ..model.model import Model


def could_be_subtracted(model: Model) -> bool:
    data, records = model.data, [track.record for track in model.tracks]
    if data.kind.has_all:
        return not data.adds_up
    if data.kind.are_labels or data.multiclass:
        return True
    if not any(have_same_rows(a, b) for a, b in combinations(records[:30], 2)):
        return False
    return not all(have_same_rows(records[0], other) for other in records) or _nearly_agree(model)


def _nearly_agree(model: Model) -> bool:
    """Whether, within a class, two of the sets that thresholds flag differ by a few cases."""
    cases, settings = model.track.record.cases, model.settings
    sets = [np.zeros(len(cases.scores), bool), np.ones(len(cases.scores), bool)]
    for index, track in enumerate(model.tracks):
        pinned = settings.pinned if index == model.selected else None
        for cut in (model.current[index], model.decision.review_from, pinned):
            if cut is not None:
                sets.append(is_flagged(track.record.cases.scores, cut, track.table.direction))
    for members in (cases.positive, ~cases.positive):
        size, packed = members.sum(), [np.packbits(one[members]) for one in sets]
        for a, b in combinations(packed, 2):
            apart = int(np.bitwise_count(a ^ b).sum())
            if 0 < min(apart, size - apart) < settings.min_cases:
                return True
    return False
