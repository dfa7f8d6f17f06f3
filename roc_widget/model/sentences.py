"""What a search found, in words. ``js/views/sentences.ts`` writes the same."""

from collections.abc import Callable

from ..panels.formats import interval
from ..stats.metrics import METRICS
from ..table.decimals import in_full
from .protocol import Search


def search_sentence(search: Search, curve: str, named: Callable[[str], str]) -> str:
    metric, limits, found = search["query"]["metric"], search["query"]["limits"], search["found"]
    if found is None:
        return ""
    aim = "closest to equal error rates"
    if metric in METRICS:
        aim = f"{'highest' if METRICS[metric].better > 0 else 'lowest'} {named(metric)}"
    each = " and ".join(
        f"{named(limit.metric)} at {'least' if limit.sign > 0 else 'most'} {in_full(limit.bound)}"
        for limit in limits
    )
    within, whose = f" with {each}" if each else "", f" for {curve} alone" if curve else ""
    sentences = [f"The {aim}{within}{whose} is at {in_full(found['threshold'])}."]
    if found["interval"]:
        sentences.append(
            f"At {named(limits[0].metric)} {in_full(limits[0].bound)}, {named(metric)} has a 95% "
            f"interval of {interval(metric, *found['interval'])}, which allows for that threshold "
            "being an estimate."
        )
    if not found["complete"]:
        sentences.append("Without Python, only the kept thresholds were searched.")
    return " ".join(sentences)
