"""Everything that passes between Python and the browser.

``js/core/protocol.ts`` is generated from this file by ``make frontend``. What a saved page or
notebook holds of the data is all in :class:`State`, and docs/reference/files.md lists it. Rows,
their order, their index and columns that the curve does not use must never enter it.
"""

from typing import Any, Literal, TypedDict

from ..choosing.goal import Goal, Limit
from ..choosing.neighbours import Forced
from ..choosing.shortfalls import Shortfall
from ..choosing.verdicts import Standing
from ..model.decision import Basis, FlatCosts, Found, Matched, Pair, Query, Searched, Stability
from ..panels.kinds import Kind, Match
from ..panels.score_axis import ScoreAxis
from ..panels.spec import OwnAxis, Panel, Scale

Cell = Literal["tp", "fp", "fn", "tn", "review_positive", "review_negative"]


class Packed(TypedDict):
    """Numbers as bytes, since JSON cannot carry NaN or infinity."""

    type: str
    bytes: bytes


class DetectorState(TypedDict):
    #: The positives that no threshold can flag.
    missed: int
    #: What one image or document is called, and how many there are.
    unit: str
    units: int | None


class TableState(TypedDict):
    #: 1 if higher scores are flagged, -1 if lower ones are.
    sign: int
    #: The significant bits of the scores' type.
    bits: int
    #: Whether there is a row for every distinct score, or only for some thresholds.
    complete: bool
    #: One per row, from flagging nothing to flagging everything; None if the last curve's serve.
    thresholds: Packed | None
    everything: float
    cases: int
    #: How many of them have a label, if not all do.
    labelled: int | None
    #: Whether too many rows have no label to speak for them, for any figure of all rows.
    hasUnknown: bool
    detector: DetectorState | None
    #: The counts and the costs by row. With weights, clusters or few labels also each rate's
    #: effective size, and their correlations. In a pooled table, "rough" says where counts (1) or
    #: costs (2) are not exact.
    columns: dict[str, Packed]
    isWeighted: bool
    #: Whether the rates are those of each side of the threshold, and not of each class.
    bySide: bool
    #: Whether the rows can stand for other cases, so that a limit can be promised.
    isFair: bool
    #: With clusters, what each size is divided by: at a threshold that was set, or searched for.
    penalties: list[list[float]] | None
    #: For each cost by row, the sign that all its amounts share, or 0.
    costSigns: dict[str, int]


class CurveState(TypedDict):
    id: str
    name: str
    shortName: str
    table: TableState
    axis: ScoreAxis
    axes: dict[OwnAxis, Scale]
    #: Curves with the same number share their score axis.
    family: int
    series: dict[str, tuple[Packed, Packed]]
    #: What to call the positive and the negative class.
    words: tuple[str, str]
    definition: str
    scoreName: str
    #: "fitted model" or "out of fold", where this package had a model score the rows.
    provenance: str | None
    #: The names of the scores 0, 1, 2 and so on, if they have any.
    levels: list[str] | None
    clusters: int | None
    #: Why the scores are not probabilities; empty if they are.
    notProbabilities: str
    auc: float | None
    aucInterval: Pair | None
    aucNote: str
    eer: float | None
    averagePrecision: float | None
    #: Where some labels say too little of all the positives, the interval of their share.
    prevalenceRange: Pair | None
    brier: float | None
    notes: list[str]


class TestState(TypedDict):
    difference: float
    interval: Pair | None
    p: float | None


class ClassSummary(TypedDict):
    columns: list[str]
    rows: list[list[float | None]]
    averages: list[str]


class ClassesState(TypedDict):
    #: Each entry: at this row of the table, this many cases enter this cell of the matrix.
    rows: Packed
    cells: Packed
    counts: Packed
    summary: ClassSummary
    #: In the view of all classes: the usual tiles with their names, and what other names mean.
    labels: dict[str, str]
    tiles: list[str]
    aliases: dict[str, str]


class DataState(TypedDict):
    #: These change whenever the curves do, and whenever the costs by row do.
    version: str
    amounts: int
    #: Changes with those and the scale. A finer table may stand in for one of the same edition.
    edition: str
    #: Whether this is all that the browser can have, or was pooled to be saved.
    pooled: bool
    kind: Kind
    #: The tiles, unless the user chooses others.
    tiles: list[str]
    #: The metrics that these labels cannot tell at any threshold.
    unknown: list[str]
    #: For each cost by row, the column that holds it, if it was named.
    costColumns: dict[str, str]
    matches: list[Match]
    curves: list[CurveState]
    #: DeLong's tests, by "a,b".
    tests: dict[str, TestState]
    classes: ClassesState | None
    #: The AUC of all groups' or labels' cases together.
    overallAuc: float | None
    #: For periods, how many periods after the first each one comes.
    places: list[int] | None
    #: For a reopened rule: how the data compares with its own, and whether a miss is no alarm.
    aboutRule: list[str]
    hasChanged: bool
    changedPeriods: list[int]
    isExcused: bool


class ExactRow(TypedDict):
    """The table's columns at a threshold for which the browser may have no row."""

    curve: int
    threshold: float
    totals: dict[str, float]
    matrix: Packed | None


class Tested(TypedDict):
    """What Python's tests say of one limit on one curve."""

    curve: int
    limit: Limit
    confidence: float | None
    per: float | None
    #: At the thresholds on show.
    standing: Standing
    #: Ranges of the browser's thresholds. For a limit on reviews, ranges of their number.
    promised: list[Pair]
    broken: list[Pair]


class Exact(TypedDict):
    """Python's answer for the thresholds on show, and what it is the answer to."""

    basis: Basis
    selected: int
    match: Match
    thresholds: list[float]
    reviewFrom: float | None
    rows: list[ExactRow]
    tested: list[Tested]
    #: The same for each period, of the limits on all periods.
    watched: list[Tested]


class FirstView(TypedDict):
    """What "Reset the view" goes back to."""

    panels: list[str | tuple[str, str]]
    metrics: list[str] | None
    overlays: list[str]


class Light(TypedDict):
    """The keys of the state that are quick to work out."""

    #: The entry of ``_thresholds`` that the slider moves, for ``jslink``.
    threshold: float
    title: str
    panels: list[str | tuple[str, str]]
    #: None leaves the choice to the kind of widget.
    metrics: list[str] | None
    scale: str
    costs: FlatCosts | None
    prevalence: float | None
    pinned: float | None
    review_from: float | None
    overlays: list[str]
    shaded: Pair | None
    hide_numbers: bool
    large_type: bool
    trend: str
    selected: int
    match: Match
    #: Each curve's own threshold if it has had one, and last the one that the others follow.
    _thresholds: list[float | None]
    #: The last search for each of those, and each curve's limits.
    _searches: list[Searched | None]
    _limits: list[Goal | None]
    _matched: Matched | None
    _stability: Stability | None
    _back_to_all: bool
    #: Where the review zone started when the pin was set, if there was one.
    _pinned_from: float | None
    _first_view: FirstView
    #: The names that the user chose for metrics, such as "Sensitivity".
    _labels: dict[str, str]
    _panels: dict[str, Panel]


class Saved(TypedDict):
    """All that the state holds of the data. It is pooled, since hosts save the state."""

    _data: DataState
    _exact: Exact | None


class State(Light, Saved):
    """A synced trait for each key. Those without an underscore are the public ones."""


class Fine(TypedDict):
    """What a live notebook shows in place of the pooled data. It travels only as a message."""

    edition: str
    #: None where the browser has it already.
    data: DataState | None
    exact: Exact | None


class Dials(TypedDict):
    separation: float
    spread: float
    prevalence: float
    n: int


class Task(TypedDict):
    """An exercise, and all that it takes to mark an answer."""

    #: Paragraphs ahead of the prompt. A term stands between two NUL characters.
    text: list[str]
    prompt: str
    goal: Goal
    #: The curve whose threshold is asked for, one right answer, and the value to come near.
    curve: int
    answer: float
    best: float
    #: How far from the best value an answer may be.
    leeway: float
    #: The lesson that it is, if any. That on fairness asks for the other curve's value.
    topic: Literal["costs", "fairness"] | None


class Classroom(TypedDict, total=False):
    #: One of the lessons that the browser knows, counted from 1.
    lesson: int
    task: Task
    #: Its name on a lecture's tab, and its place there.
    tab: str
    place: int
    #: How the cases were sampled, if they were.
    about: str
    #: Whether the data is the teacher's own.
    own: bool
    presets: dict[str, Dials]
    ranges: dict[str, Pair]
    #: All that the playground's samples have in common.
    curve: CurveState


class ClassroomExtras(TypedDict):
    """The further traits of a lesson or the playground."""

    separation: float
    spread: float
    n: int
    seed: int
    _classroom: Classroom


class FigureIds(TypedDict):
    """Plain ids, not widget references, so that a host without bqplot still loads the rest."""

    figure: str
    marks: list[str]
    #: The light colours that Python gave each mark.
    colors: list[list[str]]
    scales: dict[str, str]
    axes: dict[str, str]
    #: The labels that Python gave the axes.
    labels: dict[str, str]


#: Which browser made an edit, and how many it had made before.
Stamp = tuple[str, int]
#: A stamp, the new value, and the id of the curve that it is about, if any.
Edit = tuple[Stamp, Any, str | None]


class NotebookExtras(TypedDict):
    """The traits that only a notebook has."""

    #: Whether Python has an observer, and so wants every move of a drag.
    _watched: bool
    _figures: dict[str, FigureIds]
    #: The browser's latest changes, by key or by "_thresholds.3".
    _edits: dict[str, Edit]


class Other(TypedDict):
    """Another choice than the one that was asked for."""

    goal: Goal
    found: Found
    #: The shares flagged, reviewed and caught, and that of the flags which are false alarms.
    shares: list[float | None]


class Result(TypedDict):
    found: Found | None
    forced: Forced | None
    others: list[Other]
    shortfalls: list[Shortfall]
    #: Whether the sample meets the limits, so that only the confidence is lacking.
    isMet: bool


class RowsQuery(TypedDict):
    curve: int
    cell: Cell
    #: Whether the worst rows come last.
    reverse: bool
    threshold: float
    reviewFrom: float | None
    #: New data makes it another question.
    version: str


class Field(TypedDict):
    name: str
    text: str
    #: The address of an image, or of a sound.
    picture: str | None
    sound: str | None


class Card(TypedDict):
    """One case, to be read."""

    #: Its position among the rows as they were passed.
    row: int
    fields: list[Field]


class RowsPreview(TypedDict):
    cards: list[Card]
    hasAllColumns: bool


Answer = Literal["positive", "negative", "skip"]


class Given(TypedDict):
    row: int
    #: None undoes the row's last answer.
    answer: Answer | None
    #: Whether it is meant to replace an answer.
    corrects: bool


class DeskQuery(TypedDict):
    given: Given | None
    #: The rows whose cards the browser has already.
    held: list[int]


class Desk(TypedDict):
    """What someone who labels needs next. It holds no score."""

    #: The rows to ask about, in order, and the cards of those that the browser lacks.
    queue: list[int]
    cards: list[Card]
    #: The row that Undo takes back.
    last: int | None
    answers: int
    #: The buttons for the positive and the negative class.
    words: tuple[str, str]


class Progress(TypedDict):
    progress: list[str]
    #: By this every browser can tell that another has answered.
    answers: int


class PastAnswer(TypedDict):
    card: Card
    answer: Answer


class Questions(TypedDict):
    """What the browser may ask, each with its answer. Messages are never saved."""

    best: tuple[Query, Result]
    each: tuple[Query, list[Found | None]]
    bootstrap: tuple[Query, Stability]
    rows: tuple[RowsQuery, RowsPreview]
    fine: tuple[None, Fine]
    #: Only a LabelWidget answers these. "past" takes how many of the latest answers to pass over.
    desk: tuple[DeskQuery, Desk]
    past: tuple[int, list[PastAnswer]]


class Request(TypedDict):
    id: str
    ask: str
    details: Any


class Reply(TypedDict):
    id: str
    result: Any
    error: str | None


class Pushed(TypedDict):
    fine: Fine


class AtRest(TypedDict):
    """Changes sent as a message too, since a busy kernel is sent no more than one update."""

    changes: dict[str, Any]
