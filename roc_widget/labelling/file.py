"""Answers as JSON Lines.

docs/reference/files.md describes the format, which every release must read.
"""

import datetime
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

from ..browser.protocol import Answer

FORMAT = "roc_widget labels"
VERSION = 2
_STARTS = (b'{"format"', b'{"row"', b'{"draw"')
_STRING = re.compile(rb'"(?:[^"\\]|\\.)*(?:"|\\?$)')


class Header(NamedTuple):
    format: str
    version: int
    positive: str
    negative: str


class Draw(NamedTuple):
    """The rows that answers were drawn from, under one set of scores."""

    draw: str
    #: Which rows those were, as ``draws.packed`` writes it.
    rows: str


class Line(NamedTuple):
    #: The row's id as text, and a fingerprint of what was shown of it.
    row: str
    shown: str
    #: None undoes the row's last answer.
    answer: Answer | None
    #: The draw that the row came from, and how many of its rows outranked this one.
    draw: str
    rank: int
    #: Whether it is meant to replace an answer that the row has already.
    corrects: bool

    @property
    def is_format_1(self) -> bool:
        """That format named a draw by its number of rows, a dash and a hash."""
        return "-" in self.draw


Entry = Header | Draw | Line


class AnswerFile:
    """Lines are only ever added, each with one write, so several widgets can share a file."""

    def __init__(self, path: str | os.PathLike[str] | None, words: tuple[str, str]) -> None:
        self.path = None if path is None else Path(path).expanduser().resolve()
        self._header = Header(FORMAT, VERSION, *words)
        self._content = b""
        self._entries: list[Entry] = []
        self._parsed: dict[bytes, Entry | None] = {}

    @property
    def name(self) -> str:
        return repr(str(self.path))

    def entries(self) -> list[Entry]:
        """The whole file as it is now. While that is unchanged, it is the same list."""
        if self.path is None or not (self._content or self.path.exists()):
            return self._entries
        if not self.path.is_file():
            raise OSError(f"{self.name} is gone. Put it back, or run the cell again.")
        if (content := self.path.read_bytes()) != self._content:
            texts = content.removeprefix(b"\xef\xbb\xbf").splitlines()
            entries = [one for n, text in enumerate(texts, 1) if (one := self._entry(text, n))]
            if entries and not isinstance(entries[0], Header):
                raise self._damaged(texts[0], 1)
            self._content, self._entries = content, entries
        return self._entries

    def _entry(self, text: bytes, number: int) -> Entry | None:
        if text not in self._parsed:
            try:
                entry = _parse(text.strip(b"\0 \t"))
            except (ValueError, KeyError, TypeError, RecursionError):
                raise self._damaged(text, number) from None
            if isinstance(entry, Header):
                self._check(entry)
            self._parsed[text] = entry
        return self._parsed[text]

    def _damaged(self, text: bytes, number: int) -> ValueError:
        return ValueError(
            f"{self.name} is damaged, or is not a file of labels: line {number} cannot be read. It "
            f"starts with {text[:60].decode(errors='replace')!r} and ends with "
            f"{text[-10:].decode(errors='replace')!r}. Mend that line, or name another file."
        )

    def _check(self, header: Header) -> None:
        if header.version not in range(1, VERSION + 1):
            raise ValueError(
                f"{self.name} is in format {header.version}, and this release reads up to "
                f"{VERSION}. Upgrade roc_widget."
            )
        if header._replace(version=VERSION) != self._header:
            raise ValueError(
                f"{self.name} holds answers for pos_label={header.positive!r} and "
                f"neg_label={header.negative!r}. Pass those, or name another file."
            )

    def check_writable(self) -> None:
        if self.path is not None:
            self.path.open("ab").close()

    def add(self, draw: Draw, lines: Sequence[Line]) -> None:
        """Add answers, after the header and their draw if the file lacks those."""
        held = self.entries()
        new: list[Entry] = [one for one in (self._header, draw) if one not in held]
        if self.path is None:
            self._entries = [*held, *new, *lines]
            return
        time = datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds")
        contents = [one._asdict() for one in new]
        contents += [line._asdict() | {"time": time} for line in lines]
        with self.path.open("a+b") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            is_torn = file.read(1) not in (b"", b"\n")
            text = "\n" * is_torn + "".join(f"{json.dumps(content)}\n" for content in contents)
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())


def _is_torn(text: bytes) -> bool:
    """A crash can cut a line short. Its answer was never counted, and is asked again."""
    starts_well = any(text[: len(start)] == start[: len(text)] for start in _STARTS)
    return starts_well and b"}" not in _STRING.sub(b"", text)


def _parse(text: bytes) -> Entry | None:
    try:
        content: Any = json.loads(text)
    except ValueError:
        if _is_torn(text):
            return None
        raise
    if "format" in content and content["format"] == FORMAT:
        return Header(FORMAT, content["version"], content.get("positive"), content.get("negative"))
    if "row" not in content:
        return Draw(str(content["draw"]), str(content["rows"]))
    if content["answer"] not in (None, *get_args(Answer)):
        raise ValueError(content["answer"])
    # In format 1 a row's last answer counts.
    draw, corrects = content.get("scores") or content["draw"], content.get("corrects", True)
    row, shown, rank = str(content["row"]), str(content["shown"]), int(content["rank"])
    return Line(row, shown, content["answer"], str(draw), rank, bool(corrects))
