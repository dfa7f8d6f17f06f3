"""The decision: the thresholds, how they came about, and the limits that they are held to.

It stores what the user asked for. Whether that holds is always worked out from the present data.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypedDict, TypeVar

from ..choosing.goal import Goal
from ..panels.kinds import Match

T = TypeVar("T")
Pair = tuple[float, float]
#: None stands for a cost that differs by row, whose totals are in the table.
FlatCosts = dict[Literal["tp", "fp", "fn", "tn", "review"], float | None]
#: A search of one curve or of each, the threshold that a widget opened on, or a saved rule's.
SearchSource = Literal["find", "each", "opening", "rule"]


class Basis(TypedDict):
    """All that a search's result depends on."""

    #: Names the data. It is empty for data that this widget has not seen.
    version: str
    #: How often the costs by row have been replaced.
    amounts: int
    costs: FlatCosts | None
    prevalence: float | None
    #: Whether there is a review zone, so that a search is for a pair of thresholds.
    zone: bool


class Found(TypedDict):
    threshold: float
    reviewFrom: float | None
    #: Whether every threshold was searched on exact totals, and not only what the browser holds.
    complete: bool


def found_at(threshold: float, review_from: float | None = None) -> Found:
    return Found(threshold=threshold, reviewFrom=review_from, complete=True)


class Searched(TypedDict):
    """A search as it was made. Removing a limit or changing a setting does not rewrite it."""

    source: SearchSource
    #: The id of the curve that was searched.
    curve: str
    #: None where a saved rule does not say.
    goal: Goal | None
    basis: Basis
    #: None if the threshold was left alone.
    found: Found | None
    #: In that case, the search that had put it where it stayed.
    earlier: "Searched | None"


class Matched(TypedDict):
    """Where matching had put the curves when another was selected, so that they stay there."""

    match: Match
    version: str
    prevalence: float | None
    #: The place of the curve that the others were matched to.
    leader: int
    thresholds: list[float]


@dataclass(frozen=True)
class Decision:
    match: Match
    #: Each curve's own threshold if it has had one, and last the one that the others follow.
    #: Neither overwrites the other, so leaving ``match="separate"`` loses nothing.
    thresholds: tuple[float | None, ...]
    #: The last search for each of those thresholds.
    searches: tuple[Searched | None, ...]
    #: Each curve's limits. Those on all rows belong to the curve that holds all rows.
    limits: tuple[Goal | None, ...]
    review_from: float | None = None
    matched: Matched | None = None


def with_entries(entries: tuple[T, ...], by_place: Mapping[int, T]) -> tuple[T, ...]:
    changed = list(entries)
    for place, entry in by_place.items():
        changed[place] = entry
    return tuple(changed)


class Query(TypedDict):
    goal: Goal
    curve: int
    basis: Basis


class Stability(TypedDict):
    """The last bootstrap. It is shown only while its curve is selected and its basis holds."""

    query: Query
    interval: Pair
    draws: int
    inSample: float | None
    outOfBag: float | None
