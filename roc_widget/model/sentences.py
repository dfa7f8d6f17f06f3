"""What a search found, in words. ``js/views/sentences.ts`` writes the same."""

from collections.abc import Callable

from ..choosing.goal import OF_ZONE
from ..choosing.shortfalls import BY_WEIGHT
from ..panels.formats import interval, metric_value
from ..stats.metrics import METRICS
from ..table.decimals import in_full, to_digits
from .protocol import Search


def search_sentence(search: Search, curve: str, named: Callable[[str], str]) -> str:
    metric, limits, found = search["query"]["metric"], search["query"]["limits"], search["found"]
    if found is None:
        return ""
    aim = "closest to equal error rates"
    if metric != "eer":
        is_raised = metric in METRICS and METRICS[metric].better > 0
        aim = (
            "least review"
            if metric in OF_ZONE
            else f"{'highest' if is_raised else 'lowest'} {named(metric)}"
        )
    each = " and ".join(
        f"{named(limit.metric)} at {'least' if limit.sign > 0 else 'most'} {in_full(limit.bound)}"
        for limit in limits
    )
    within, whose = f" with {each}" if each else "", f" for {curve} alone" if curve else ""
    zone = (
        "" if found["reviewFrom"] is None else f", with review from {in_full(found['reviewFrom'])}"
    )
    sentences = [f"The {aim}{within}{whose} is at {in_full(found['threshold'])}{zone}."]
    these = "These limits" if len(limits) > 1 else "This limit"
    if confidence := search["query"]["confidence"]:
        level = "approximately " * (not found["exact"]) + in_full(to_digits(100 * confidence, 6))
        sentences.append(f"{these} will hold in the population, with {level}% confidence.")
    elif limits:
        slips = " and ".join(
            f"{named(limit.metric)} as {'low' if limit.sign > 0 else 'high'} as "
            + metric_value(limit.metric, slip)
            for limit, slip in zip(limits, found["slips"], strict=True)
            if slip is not None
        )
        doubt = f", but new data may have {slips}" if slips else ""
        sentences.append(f"{these} {'are' if len(limits) > 1 else 'is'} met on this sample{doubt}.")
    if found["interval"]:
        sentences.append(
            f"At {named(limits[0].metric)} {in_full(limits[0].bound)}, {named(metric)} has a 95% "
            f"interval of {interval(metric, *found['interval'])}, which allows for that threshold "
            "being an estimate."
        )
    if found["emptied"]:
        sentences.append(BY_WEIGHT)
    if not found["complete"]:
        sentences.append("Without Python, only the kept thresholds were searched.")
    return " ".join(sentences)
