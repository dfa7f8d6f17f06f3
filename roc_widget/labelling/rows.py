"""The rows that are being labelled: what is shown of each, and how a file knows it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..browser.cards import as_image, field
from ..browser.protocol import Card
from ..curves.record import Record
from ..inputs.arrays import value_at
from ..inputs.checks import listed
from ..inputs.columns import check_column_name, read_column
from ..inputs.labels import plain
from .file import Line


@dataclass(frozen=True, eq=False)
class Rows:
    #: The curve of the labels that were known at the start.
    record: Record
    shown: dict[Any, Any]
    ids: pd.Index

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
        if id_column is not None:
            ids = pd.Index(read_column("id", id_column, origin.data).values)
        if not ids.is_unique or ids.to_frame().isna().any(axis=None):
            raise ValueError(
                f"{'The index' if id_column is None else 'id'} has blanks or repeats, such as "
                f"{listed(list(ids[ids.duplicated()][:2])) or 'a blank'}, so an answer could land "
                "on the wrong row. Pass id= a column with a different value in each row."
            )
        return cls(record, {name: columns[name] for name in names}, ids)

    def card(self, row: int) -> Card:
        fields = [field(name, value_at(column, row)) for name, column in self.shown.items()]
        return Card(row=row, fields=fields)

    def id_of(self, row: int) -> str:
        return _as_text(self.ids[row])

    def hash_of(self, row: int) -> str:
        """A default index fits any frame, so a row is also known by what was shown of it."""
        values = [value_at(column, row) for column in self.shown.values()]
        images = map(as_image, values)
        parts = [
            _as_text(value).encode(errors="replace")
            if image is None
            else image.convert("RGBA").tobytes()
            for value, image in zip(values, images, strict=True)
        ]
        return _hashed(b"\0".join(sorted(parts)))

    @cached_property
    def hash_of_scores(self) -> str:
        table = self.record.table
        return f"{table.cases}-{_hashed(table.ascending.tobytes() + table.direction.encode())}"

    def rank_of(self, row: int) -> int:
        table = self.record.table
        return int(table.flagged[table.row_at(self.record.cases.scores[row]) - 1])

    def find(self, line: Line) -> int | None:
        """The position of a line's row; None if this data does not have it."""
        if isinstance(self.ids, pd.RangeIndex):
            is_number = line.row.removeprefix("-").isdecimal()
            row = int(self.ids.get_indexer(pd.Index([int(line.row)]))[0]) if is_number else -1
        else:
            row = self._positions.get(line.row, -1)
        if row >= 0 and self.hash_of(row) != line.shown:
            raise ValueError(
                f"The file has an answer for the row {line.row}, but what is shown of that row has "
                "changed. If the rows were reordered or renumbered, pass id= the column that the "
                "file knows them by, or put them back in order. If show= has changed, change it "
                "back. For other data, name another file."
            )
        return row if row >= 0 else None

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {_as_text(one): row for row, one in enumerate(self.ids.tolist())}


def _as_text(value: Any) -> str:
    if isinstance(value, tuple):
        return str(tuple(map(plain, value)))
    return str(value.tolist() if isinstance(value, np.ndarray) else plain(value))


def _hashed(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
