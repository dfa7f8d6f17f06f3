"""Bring the content of a rule file in an older format up to the present one."""

from typing import Any

from ..choosing.goal import Goal, is_share
from ..stats.proportions import z_for

Content = dict[str, Any]


def upgraded(content: Content, version: int) -> Content:
    for part in content.get("parts", [content]):
        if version < 2:
            _from_1(part)
        if version < 3:
            _from_2(part)
    if version < 3 and "parts" in content:
        # A rule in parts had no figures for all rows.
        blank: Content = dict.fromkeys(["threshold", "review_from", "costs", "search", "labelled"])
        blank |= {"searched": False, "cases": 0, "rough": []}
        blank |= {"counts": {}, "figures": {}, "sizes": {}}
        return next(iter(content["parts"]), {}) | blank | content
    return content


def _from_1(content: Content) -> None:
    """Format 1 did not say which limits were met, but its figures do."""
    content |= {"searched": False, "rough": [], "labelled": None}
    content["scores"]["provenance"] = None
    if not (search := content["search"]):
        return
    not_met = []
    for limit in Goal.read(**search).limits:
        estimate = content["figures"][limit.metric]["estimate"]
        if estimate is None or (estimate - limit.bound) * limit.sign < -1e-9 * abs(limit.bound):
            not_met.append(str(limit))
    search |= {
        "asked_confidence": search["confidence"],
        "confidence": None if not_met else search["confidence"],
        "approximate": bool(content.get("sampling") and search["confidence"] and not not_met),
        "not_met": not_met,
        "per": None,
    }


def _from_2(content: Content) -> None:
    """Format 2 had no effective sizes. Its intervals give them, by Wilson's formula."""
    content["sizes"] = {}
    for name, figures in content["figures"].items():
        if is_share(name) and None not in figures.values():
            share = figures["estimate"]
            end = figures["high" if share < 0.5 else "low"]
            size = z_for(0.95) ** 2 * end * (1 - end) / max((share - end) ** 2, 1e-24)
            content["sizes"][name] = size
