"""The answers so far, which of them count, and the rows to ask about next."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..browser.protocol import Answer
from ..choosing.drawing import Seen, draw, ranking
from ..choosing.goal import Goal
from ..curves.record import Record
from ..inputs.arrays import Array
from ..inputs.labels import Classes
from ..table.estimating import estimated_table
from ..table.label_weights import ranked_table
from .draws import Arrivals, arrivals, weights_across
from .file import AnswerFile, Line
from .ledger import Ledger
from .rows import Rows

#: Rows are drawn ten at a time, while the browser still has some to show.
_BATCH = 10
_FEWEST_WAITING = 6


class Answers:
    def __init__(self, rows: Rows, classes: Classes, file: AnswerFile, seed: int) -> None:
        self.rows, self._file, self._seed = rows, file, seed
        cases, table = rows.record.cases, rows.record.table
        self._cases = replace(cases, classes=classes, marks_only_positives=False)
        self._direction = table.direction
        known = cases.design.labelled
        self._known = np.ones(len(cases.scores), bool) if known is None else known
        #: Positives that were marked alone are no sample, so each counts once its row is drawn.
        self.marked = self._known & cases.marks_only_positives
        self._known = self._known & ~self.marked
        self._ranked = ranked_table(cases.scores, table.direction)
        self._order = ranking(cases.scores, table.sign, seed)
        self._ranks = np.empty_like(self._order)
        self._ranks[self._order] = np.arange(len(self._order))
        self._queue: list[int] = []
        self._read()
        self._check_fit()
        file.check_writable()
        #: The rows that Undo goes back through. A colleague's later answers are not among them.
        self._trail = self.latest_first[::-1]

    def _read(self) -> None:
        self.ledger = Ledger(self._file.entries(), self.rows)
        draws = [(members, self._mask(own)) for members, own in self.ledger.samples]
        self.arrivals: list[Arrivals] = []
        if not all(members.all() for members, _ in draws):
            answered = self._mask(list(self.ledger.counted))
            self.arrivals = arrivals(self._cases, self._direction, draws, answered)

    def _mask(self, rows: list[int]) -> Array:
        mask = np.zeros(len(self._order), bool)
        mask[rows] = True
        return mask

    def _check_fit(self) -> None:
        ledger = self.ledger
        if ledger.given or not (strays := ledger.absent + ledger.changed):
            return
        known_as = next(one.row for one in ledger.entries if isinstance(one, Line))
        advice = f"It knows one as {known_as!r}, so pass the same id= or index as before"
        if ledger.changed:
            advice = (
                "What is shown of them has changed. If the rows were reordered or renumbered, give "
                "each the index or id= that it had. If show= has changed, change it back"
            )
        raise ValueError(
            f"None of the {strays:,} rows in {self._file.name} is in this data. {advice}. For "
            "other data, name another file."
        )

    def catch_up(self) -> bool:
        """Read what others have done to the file, and say whether there was anything."""
        if self._file.entries() is self.ledger.entries:
            return False
        self._read()
        if not self.ledger.counted.isdisjoint(self._queue):
            # Two widgets with one seed would go on asking about the same cases.
            self._queue, self._seed = [], int(np.random.default_rng().integers(2**62))
        return True

    @property
    def latest_first(self) -> list[int]:
        """The rows whose answers count."""
        return [row for row in reversed(self.ledger.given) if row in self.ledger.counted]

    @property
    def last(self) -> int | None:
        """The row whose answer Undo takes back."""
        return next((row for row in reversed(self._trail) if row in self.ledger.given), None)

    def _write(self, answers: dict[int, Answer | None], corrects: bool) -> None:
        """The file comes first, so an answer that could not be written is not counted."""
        lines = [self.rows.line(row, answer, corrects) for row, answer in answers.items()]
        self._file.add(self.rows.draw, lines)
        self._read()

    def give(self, row: int, answer: Answer, corrects: bool) -> None:
        if (earlier := self.ledger.given.get(row)) == answer:
            return
        if earlier and not corrects:
            raise ValueError(
                "The case had been answered elsewhere, and that answer stands. To change it, open "
                "Past answers."
            )
        self._write({row: answer}, corrects)
        self._trail.append(row)

    def undo(self, row: int) -> None:
        """Bring back the row's answer before, or else ask about it again."""
        self._write({row: None}, corrects=True)
        if row in self._trail:
            del self._trail[-1 - self._trail[::-1].index(row)]
        if row not in self.ledger.given:
            self._queue = [row, *(other for other in self._queue if other != row)]

    def next_rows(self, goal: Goal, flagged: int) -> list[int]:
        """An answer that was given before the scores changed counts once its row is drawn."""
        while True:
            given = self.ledger.given
            queue = self._queue = [row for row in self._queue if row not in self.ledger.counted]
            waiting = [row for row in queue if row not in given and not self.marked[row]]
            if ready := queue[: queue.index(waiting[0])] if waiting else queue:
                self._write({row: given.get(row, "positive") for row in ready}, corrects=False)
            elif len(waiting) >= _FEWEST_WAITING or not self._draw_more(goal, flagged):
                return waiting

    def _draw_more(self, goal: Goal, flagged: int) -> bool:
        seen = self.seen
        taken = np.append(seen.ranks, self._ranks[self._queue])
        if not (drawn := self._owed(taken)):
            drawn = self._order[draw(seen, taken, _BATCH, goal, flagged, self._seed)].tolist()
        self._queue += drawn
        return len(drawn) > 0

    def _owed(self, taken: Array) -> list[int]:
        """Added rows come first, each with the chance that it would have had."""
        rng = np.random.default_rng([self._seed, len(taken)])
        for late in self.arrivals:
            chances = late.chances * ~np.isin(self._ranks[late.rows], taken)
            owed = late.owed - np.isin(self._queue, late.rows).sum()
            if (count := min(owed, _BATCH, np.count_nonzero(chances))) > 0:
                return list(rng.choice(late.rows, count, False, chances / chances.sum()).tolist())
        return []

    def _answered(self, rows: Collection[int], answer: str) -> list[int]:
        return [row for row in rows if self.ledger.given[row] == answer]

    def labels(self, rows: Collection[int]) -> tuple[Array, Array]:
        """Which rows have a label and which are positive, by the known labels and these answers."""
        labelled, positive = self._known.copy(), self._cases.positive & self._known
        for answer in ("positive", "negative"):
            own = self._answered(rows, answer)
            labelled[own], positive[own] = True, answer == "positive"
        return labelled, positive

    @property
    def skipped(self) -> list[int]:
        return [row for row in self._answered(self.ledger.counted, "skip") if not self._known[row]]

    @property
    def seen(self) -> Seen:
        labelled, positive = self.labels(self.ledger.counted)
        labelled[self.skipped] = True
        rows = np.flatnonzero(labelled)
        return Seen(self._ranks[rows], positive[rows], len(labelled))

    def record(self) -> Record:
        labelled, positive = self.labels(self.ledger.counted)
        design = replace(self._cases.design, labelled=labelled, skipped=self._mask(self.skipped))
        cases = replace(self._cases, positive=positive, design=design)
        members = [one for one, _ in self.ledger.samples]
        weights = weights_across(cases, self._direction, members, self.arrivals)
        cases = replace(cases, design=replace(design, stands_for=weights))
        table = estimated_table(cases, self._direction, self._ranked)
        return Record(table, cases.classes, cases.scoring, cases.dropped, cases)
