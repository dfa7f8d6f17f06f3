"""The answers so far, which of them count, and the rows to ask about next."""

from dataclasses import replace

import numpy as np

from ..browser.protocol import Answer
from ..choosing.drawing import Seen, draw, ranking
from ..choosing.goal import Goal
from ..curves.record import Record
from ..inputs.arrays import Array
from ..inputs.labels import Classes
from ..table.counting import build_table
from ..table.estimating import estimated_table
from .file import AnswerFile, Line
from .rows import Rows

#: Rows are drawn ten at a time, while the browser still has some to show.
_BATCH = 10
_FEWEST_WAITING = 6
#: Scores count as the same if no answered row has moved by more than this share of its rank.
_SAME_RANK = 0.01


class Answers:
    def __init__(self, rows: Rows, classes: Classes, file: AnswerFile | None, seed: int) -> None:
        self.rows, self._file, self._seed = rows, file, seed
        cases, table = rows.record.cases, rows.record.table
        self._cases = replace(cases, classes=classes, marks_only_positives=False)
        self._direction = table.direction
        known = cases.design.labelled
        self._known = np.ones(len(cases.scores), bool) if known is None else known
        #: Positives that were marked alone are no sample, so each counts once its row is drawn.
        self.marked = self._known & cases.marks_only_positives
        self._known = self._known & ~self.marked
        self._ranked = build_table(self._known & False, cases.scores, cases.design, table.direction)
        self._order = ranking(cases.scores, table.sign, seed)
        self._ranks = np.empty_like(self._order)
        self._ranks[self._order] = np.arange(len(self._order))
        #: Every answer by its row, the latest last.
        self.given: dict[int, Answer] = {}
        #: The answered rows that were drawn under these scores, and so are a sample of them.
        self.counted: set[int] = set()
        #: The ids in the file that this data does not have.
        self.absent: set[str] = set()
        self.queue: list[int] = []
        self._same_scores = {rows.hash_of_scores}
        if file:
            self.catch_up()
            if self.absent and not self.given:
                raise ValueError(
                    f"None of the {len(self.absent):,} rows in {str(file.path)!r} is in this data. "
                    "Pass the same id= as before, or name another file."
                )
            file.start()

    def catch_up(self) -> bool:
        """Read what has been added to the file, and say whether there was anything."""
        lines = self._file.new_lines() if self._file else []
        found = [(line, self.rows.find(line)) for line in lines]
        self.absent |= {line.row for line, row in found if row is None}
        present = [(line, row) for line, row in found if row is not None]
        # Scores that were only rounded or rescaled rank the rows as before.
        others = {line.scores for line, _ in present} - self._same_scores
        moved = {
            line.scores
            for line, row in present
            if line.scores in others and self._has_moved(line, row)
        }
        self._same_scores |= others - moved
        before = self.snapshot()
        for line, row in present:
            self._take(row, line.answer, line.scores in self._same_scores)
        return before != self.snapshot()

    def snapshot(self) -> tuple[dict[int, Answer], set[int]]:
        """A copy, by which to tell later whether anything has changed."""
        return dict(self.given), set(self.counted)

    @property
    def latest_first(self) -> list[int]:
        """The rows whose answers count."""
        return [row for row in reversed(self.given) if row in self.counted]

    def _has_moved(self, line: Line, row: int) -> bool:
        is_same_size = line.scores.partition("-")[0] == str(len(self._order))
        return (
            not is_same_size or abs(self.rows.rank_of(row) - line.rank) > 2 + _SAME_RANK * line.rank
        )

    def _take(self, row: int, answer: Answer | None, is_drawn: bool) -> None:
        self.given.pop(row, None)
        if answer is None:
            self.counted.discard(row)
            return
        self.given[row] = answer
        if is_drawn:
            self.counted.add(row)

    def give(self, row: int, answer: Answer | None) -> None:
        """The file comes first, so an answer that could not be written is not counted."""
        if self._file:
            rows = self.rows
            line = Line(
                rows.id_of(row), rows.hash_of(row), answer, rows.hash_of_scores, rows.rank_of(row)
            )
            self._file.add(line)
            self.catch_up()
        else:
            self._take(row, answer, True)
        if answer is None:
            self.queue = [row, *(other for other in self.queue if other != row)]

    def next_rows(self, goal: Goal, flagged: int) -> list[int]:
        """An answer that was given before the scores changed counts once its row is drawn."""
        while True:
            self.queue = [row for row in self.queue if row not in self.counted]
            waiting = [row for row in self.queue if row not in self.given and not self.marked[row]]
            if self.queue and self.queue[:1] != waiting[:1]:
                self.give(self.queue[0], self.given.get(self.queue[0], "positive"))
            elif len(waiting) >= _FEWEST_WAITING or not self._draw_more(goal, flagged):
                return waiting

    def _draw_more(self, goal: Goal, flagged: int) -> bool:
        seen = self.seen
        taken = np.append(seen.ranks, self._ranks[self.queue])
        drawn = draw(seen, taken, _BATCH, goal, flagged, self._seed)
        self.queue += self._order[drawn].tolist()
        return len(drawn) > 0

    def _marked(self, rows: set[int], answer: str) -> list[int]:
        return [row for row in rows if self.given[row] == answer]

    def labels(self, rows: set[int]) -> tuple[Array, Array]:
        """Which rows have a label and which are positive, by the known labels and these answers."""
        labelled, positive = self._known.copy(), self._cases.positive & self._known
        for answer in ("positive", "negative"):
            own = self._marked(rows, answer)
            labelled[own], positive[own] = True, answer == "positive"
        return labelled, positive

    @property
    def skipped(self) -> list[int]:
        return [row for row in self._marked(self.counted, "skip") if not self._known[row]]

    @property
    def seen(self) -> Seen:
        labelled, positive = self.labels(self.counted)
        labelled[self.skipped] = True
        rows = np.flatnonzero(labelled)
        return Seen(self._ranks[rows], positive[rows], len(labelled))

    def record(self) -> Record:
        (labelled, positive), skipped = self.labels(self.counted), np.zeros(len(self._order), bool)
        skipped[self.skipped] = True
        design = replace(self._cases.design, labelled=labelled, skipped=skipped)
        cases = replace(self._cases, positive=positive, design=design)
        table = estimated_table(cases, self._direction, self._ranked)
        return Record(table, cases.classes, cases.scoring, cases.dropped, cases)
