"""The rows that are being labelled: what is shown of each, and how a file knows it."""

import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..browser import cards
from ..browser.protocol import Answer, Card
from ..curves.record import Record
from ..inputs.arrays import Array, value_at
from ..inputs.checks import listed
from ..inputs.columns import check_column_name, read_column
from ..table.counting import rows_of_cases
from .draws import Members, packed, ranks_among
from .file import Draw, Line
from .fingerprints import fingerprint, format_1_fingerprint, hashed, id_text

#: Enough to read a scanned page, once it is enlarged.
_MOST_PIXELS = 1600


@dataclass(frozen=True, eq=False)
class Rows:
    #: The curve of the labels that were known at the start.
    record: Record
    shown: dict[Any, Any]
    ids: pd.Index
    _fingerprints: dict[tuple[int, bool], str] = field(default_factory=dict)
    _members: dict[Draw, Members] = field(default_factory=dict)

    @classmethod
    def read(cls, record: Record, show: Any, id_column: Any) -> "Rows":
        origin, columns = record.cases.origin, dict(record.cases.origin.columns())
        names = list(show) if isinstance(show, list | tuple) else [show]
        for name in names:
            check_column_name("show", name, list(columns))
        if not names or record.scoring.name in names:
            raise ValueError(
                "show must name columns to read, and not the score, which would sway the answer."
            )
        ids = pd.RangeIndex(origin.length) if origin.index is None else origin.index
        if isinstance(id_column, list | tuple) and all(one in columns for one in id_column):
            parts = [read_column("id", one, origin.data).values for one in id_column]
            ids = pd.MultiIndex.from_arrays(parts) if len(parts) > 1 else pd.Index(parts[0])
        elif id_column is not None:
            ids = pd.Index(read_column("id", id_column, origin.data).values)
        if not ids.is_unique or ids.to_frame().isna().any(axis=None):
            raise ValueError(
                f"{'The index' if id_column is None else 'id'} has blanks or repeats, such as "
                f"{listed(list(ids[ids.duplicated()][:2])) or 'a blank'}, so an answer could land "
                "on the wrong row. Pass id= a column with a different value in each row. To add "
                "rows to a file that was begun without id=, keep the old rows' index, and give the "
                "new ones other numbers."
            )
        return cls(record, {name: columns[name] for name in names}, ids)

    def _values(self, row: int) -> list[Any]:
        return [value_at(column, row) for column in self.shown.values()]

    def card(self, row: int) -> Card:
        values = zip(self.shown, self._values(row), strict=True)
        fields = [cards.field(*named, self._id_texts[row], _MOST_PIXELS) for named in values]
        return Card(row=row, fields=fields)

    def line(self, row: int, answer: Answer | None, corrects: bool) -> Line:
        shown, rank = self._fingerprint(row, False), int(self._ranks[row])
        return Line(self._id_texts[row], shown, answer, self.draw.draw, rank, corrects)

    def position_of(self, id_as_text: str) -> int | None:
        return self._positions.get(id_as_text)

    def fits(self, row: int, line: Line) -> bool:
        """A default index fits any frame, so a row is also known by what was shown of it."""
        return line.shown == self._fingerprint(row, line.is_format_1)

    def _fingerprint(self, row: int, is_format_1: bool) -> str:
        if (key := (row, is_format_1)) not in self._fingerprints:
            method = format_1_fingerprint if is_format_1 else fingerprint
            self._fingerprints[key] = method(self._values(row))
        return self._fingerprints[key]

    @cached_property
    def draw(self) -> Draw:
        """Its name is the same wherever the same rows have the same ranks."""
        pairs = np.sort(self._hashes * len(self._ranks) + self._ranks).astype("<i8")
        return Draw(hashed(pairs.tobytes()), packed(self._hashes))

    def members_of(self, draw: Draw) -> Members:
        if draw not in self._members:
            try:
                self._members[draw] = Members.read(draw.rows, self._hashes)
            except (ValueError, zlib.error):
                raise ValueError(f"The file's line for the draw {draw.draw} is damaged.") from None
        return self._members[draw]

    @cached_property
    def places(self) -> Array:
        """Each row's place in the table."""
        return rows_of_cases(self.record.table, self.record.cases.scores)

    @cached_property
    def _ranks(self) -> Array:
        return ranks_among(self.places, np.ones(len(self.ids), bool))

    @cached_property
    def _id_texts(self) -> list[str]:
        write = str if self.ids.dtype.kind in "iu" else id_text
        return list(map(write, self.ids.tolist()))

    @cached_property
    def _hashes(self) -> Array:
        texts = (text.encode(errors="replace") for text in self._id_texts)
        return np.fromiter(map(zlib.crc32, texts), np.int64)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {text: row for row, text in enumerate(self._id_texts)}
