"""Answers as JSON Lines. docs/few-labels.md describes the format, which every release must read."""

import datetime
import json
import os
from pathlib import Path
from typing import Any, NamedTuple, get_args

from ..browser.protocol import Answer

FORMAT = "roc_widget labels"
VERSION = 1
_STARTS = (b'{"format"', b'{"row"')


class Line(NamedTuple):
    #: The row's id as text, and a hash of what was shown of it.
    row: str
    shown: str
    #: None takes the row's last answer back.
    answer: Answer | None
    #: A hash of all the scores under which the row was drawn, and how many of them outranked it.
    scores: str
    rank: int


class AnswerFile:
    """Lines are only ever added, each with one write, so several widgets can share a file."""

    def __init__(self, path: str | os.PathLike[str], words: tuple[str, str]) -> None:
        self.path, self._words = Path(path).expanduser().resolve(), words
        self._read_up_to, self._has_header = 0, False

    def new_lines(self) -> list[Line]:
        """Those that were added since the last call, by this widget or by another."""
        if not self.path.exists():
            return []
        with self.path.open("rb") as file:
            file.seek(self._read_up_to)
            *complete, rest = file.read().split(b"\n")
        lines = [line for text in [*complete, rest] if (line := self._read(text))]
        # What follows the last newline may be still being written, so it is read again.
        self._read_up_to += sum(len(text) + 1 for text in complete)
        return lines

    def _read(self, text: bytes) -> Line | None:
        text = text.removeprefix(b"\xef\xbb\xbf").strip(b"\0\r ")
        try:
            content = json.loads(text)
        except (ValueError, RecursionError):
            # A crash can cut a line short. Its answer was never counted, and is asked again.
            if any(text[: len(start)] == start[: len(text)] for start in _STARTS):
                return None
            content = None
        if isinstance(content, dict) and content.get("format") == FORMAT:
            self._check_header(content)
            return None
        is_line = isinstance(content, dict) and content.keys() >= {*Line._fields}
        if not (self._has_header and is_line and content["answer"] in (None, *get_args(Answer))):
            raise ValueError(
                f"{self._name} is damaged, or is not a file of labels: it has the line "
                f"{text[:60].decode(errors='replace')!r}. Mend that line, or name another file."
            )
        return Line(*(content[name] for name in Line._fields))

    def _check_header(self, header: dict[str, Any]) -> None:
        if header.get("version") != VERSION:
            raise ValueError(
                f"{self._name} is in format {header.get('version')}, and this release reads up to "
                f"{VERSION}. Upgrade roc_widget."
            )
        if (words := (header.get("positive"), header.get("negative"))) != self._words:
            raise ValueError(
                f"{self._name} holds answers for pos_label={words[0]!r} and "
                f"neg_label={words[1]!r}. Pass those, or name another file."
            )
        self._has_header = True

    @property
    def _name(self) -> str:
        return repr(str(self.path))

    def start(self) -> None:
        """Write the header now, so that a file that cannot be written is found out at once."""
        self._append([])

    def add(self, line: Line) -> None:
        time = datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds")
        self._append([{**line._asdict(), "time": time}])

    def _append(self, contents: list[dict[str, Any]]) -> None:
        with self.path.open("a+b") as file:
            if (size := file.seek(0, os.SEEK_END)) < self._read_up_to:
                raise OSError("it was deleted or cut short, so run the cell again")
            if not self._has_header:
                positive, negative = self._words
                header = {"format": FORMAT, "version": VERSION}
                contents = [{**header, "positive": positive, "negative": negative}, *contents]
            file.seek(max(size - 1, 0))
            is_torn = file.read(1) not in (b"", b"\n")
            text = "\n" * is_torn + "".join(f"{json.dumps(content)}\n" for content in contents)
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
