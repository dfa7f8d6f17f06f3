"""What a file's lines come to, for these rows and these scores."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..browser.protocol import Answer
from ..inputs.arrays import Array
from .draws import Members, has_same_order, ranks_among
from .file import Draw, Entry, Line
from .rows import Rows


class Ledger:
    def __init__(self, entries: Sequence[Entry], rows: Rows) -> None:
        self.entries, self._rows = entries, rows
        #: Every answer by its row, the latest last.
        self.given: dict[int, Answer] = {}
        #: For each row, the answers that its present one replaced.
        self._replaced: dict[int, list[Answer]] = defaultdict(list)
        #: For each draw, the ranks that its answered rows had.
        self._ranks: dict[str, dict[int, int]] = defaultdict(dict)
        strays: dict[str, int | None] = {}
        for line in (one for one in entries if isinstance(one, Line)):
            row = rows.position_of(line.row)
            if row is not None and rows.fits(row, line):
                self._take(row, line)
            elif line.answer:
                strays[line.row] = row
            else:
                strays.pop(line.row, None)
        #: The numbers of answers whose row is not here, and whose row shows something else now.
        self.absent = sum(row is None for row in strays.values())
        self.changed = sum(row not in (None, *self.given) for row in strays.values())
        #: For each draw that is a sample under these scores, its members and its answered rows.
        self.samples = self._samples({one.draw: one for one in entries if isinstance(one, Draw)})
        self.counted = {row for _, own in self.samples for row in own}

    def _take(self, row: int, line: Line) -> None:
        if line.answer is None:
            self._undo(row, line)
            return
        earlier = self.given.pop(row, line.answer)
        self.given[row] = line.answer if line.corrects else earlier
        if self.given[row] != earlier:
            self._replaced[row].append(earlier)
        # A row that is corrected was picked by hand, and not by that line's draw.
        is_new = not any(row in ranks for ranks in self._ranks.values())
        if is_new or not line.corrects or line.is_format_1:
            self._ranks[line.draw][row] = line.rank

    def _undo(self, row: int, line: Line) -> None:
        """In format 1 that took back all of a row's answers."""
        if self._replaced[row] and not line.is_format_1:
            self.given[row] = self._replaced[row].pop()
            return
        self.given.pop(row, None)
        self._replaced[row].clear()
        for ranks in self._ranks.values():
            ranks.pop(row, None)

    def _samples(self, draws: dict[str, Draw]) -> list[tuple[Array, list[int]]]:
        rows, samples = self._rows, []
        for name, ranks in self._ranks.items():
            if not ranks:
                continue
            if name == rows.draw.draw:
                samples.append((np.ones(len(rows.ids), bool), list(ranks)))
            elif members := self._members(name, draws):
                now = ranks_among(rows.places, members.were_there)[list(ranks)]
                removed = max(members.size - int(members.were_there.sum()), 0)
                if has_same_order(np.array(list(ranks.values())), now, removed):
                    samples.append((members.were_there, list(ranks)))
        return samples

    def _members(self, name: str, draws: dict[str, Draw]) -> Members | None:
        if name in draws:
            return self._rows.members_of(draws[name])
        size, dash, _ = name.partition("-")
        if not (dash and size.isdecimal()):
            return None
        # Format 1 kept only their number. Rows that were not added at the end move the ranks.
        return Members(np.arange(len(self._rows.ids)) < int(size), int(size))
