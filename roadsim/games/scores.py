"""Top tens: one small JSON file for each game and map, in the user's data folder."""

from __future__ import annotations

import datetime
import hashlib
import itertools
import json
import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Final, Literal

from filelock import FileLock

from roadsim.base.assets import user_data_folder
from roadsim.base.errors import RoadsimError
from roadsim.base.files import write_bytes
from roadsim.base.text import one_line

FORMAT_VERSION: Final = 1
PLACES: Final = 10
MAX_NAME_CHARACTERS: Final = 16
MAX_FILE_BYTES: Final = 64 * 1024
MAX_SCORE: Final = 1e15
LOCK_WAIT_S: Final = 3.0
NAMELESS: Final = "Anonymous"

_NEWER: Final = "This top ten belongs to a newer roadsim, so new scores are not saved."


@dataclass(frozen=True)
class Board:
    """Which top ten: scores compare only within one game on one map."""

    game: str
    map_key: str = ""  # any text that identifies the map, such as its rows
    title: str = ""
    unit: Literal["points", "seconds"] = "points"
    lowest_wins: bool = False

    @property
    def file_name(self) -> str:
        digest = hashlib.sha256(self.map_key.encode("utf-8", "replace")).hexdigest()
        return f"{self.game}-{digest[:16]}.json"


@dataclass(frozen=True)
class Entry:
    name: str
    score: float
    date: str  # YYYY-MM-DD


class NewerScores(RoadsimError):
    """A score file from a later roadsim, which this one must not touch."""


class TopTen:
    """A board's best scores. Trouble with the file never raises: it becomes a `notice`."""

    def __init__(self, board: Board, folder: Path | None = None) -> None:
        self.board = board
        self.path = (folder or user_data_folder() / "scores") / board.file_name
        self.entries: list[Entry] = []
        self.notice = ""
        self._unsaved: list[Entry] = []
        self._outdated: list[Entry] = []  # in the file still, under a former name
        try:
            self.entries = self._ranked(read_scores(self.path))
        except NewerScores:
            self.notice = _NEWER
        except RoadsimError:
            self._merge()
        except OSError as error:
            self.notice = f"The top ten cannot be read: {error.strerror}."

    def place_for(self, score: float) -> int:
        """The index that a new score would take. It stands behind earlier equal ones."""
        return sum(self._badness(entry.score) <= self._badness(score) for entry in self.entries)

    def qualifies(self, score: float) -> bool:
        return self.place_for(score) < PLACES

    def add(self, name: str, score: float) -> int | None:
        """Store a score. Gives its index in `entries`, or None if ten others beat it."""
        entry = Entry(clean_name(name), score, datetime.date.today().isoformat())
        self.entries = self._ranked([*self.entries, entry])
        return self._store(entry)

    def rename(self, place: int, name: str) -> int | None:
        """Give an entry another name. Gives its index, which another game may have changed."""
        old = self.entries[place]
        if old in self._unsaved:
            self._unsaved.remove(old)
        else:
            self._outdated.append(old)
        self.entries[place] = replace(old, name=clean_name(name))
        return self._store(self.entries[place])

    def _store(self, entry: Entry) -> int | None:
        self._unsaved.append(entry)
        self._merge()
        return next((place for place, other in enumerate(self.entries) if other is entry), None)

    def _merge(self) -> None:
        """Join unsaved scores to what the file holds now: another game may have just ended."""
        cannot_save = f"Scores cannot be saved in {self.path.parent}."
        if self.notice == cannot_save:
            self.notice = ""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock"), timeout=LOCK_WAIT_S):
                stored = self._read_or_set_aside()
                for entry in self._outdated:
                    if entry in stored:
                        del stored[len(stored) - 1 - stored[::-1].index(entry)]
                self.entries = self._ranked(stored + self._unsaved)
                if self._unsaved:
                    write_bytes(self.path, _encode(self.board, self.entries))
                    self._unsaved, self._outdated = [], []
        except NewerScores:
            self.notice = _NEWER
        except (OSError, RoadsimError, NotImplementedError):  # the last: a disk without locks
            self.notice = cannot_save

    def _read_or_set_aside(self) -> list[Entry]:
        try:
            return read_scores(self.path)
        except NewerScores:
            raise
        except RoadsimError:
            names = (self.path.with_suffix(f".damaged-{count}") for count in itertools.count(1))
            aside = next(name for name in names if not name.exists())
            self.path.rename(aside)
            self.notice = f"A damaged score file was set aside as {aside.name}."
            return []

    def _ranked(self, entries: list[Entry]) -> list[Entry]:
        return sorted(entries, key=lambda entry: self._badness(entry.score))[:PLACES]

    def _badness(self, score: float) -> float:
        return score if self.board.lowest_wins else -score


def clean_name(name: str) -> str:
    return one_line(name)[:MAX_NAME_CHARACTERS].rstrip() or NAMELESS


def read_scores(path: Path) -> list[Entry]:
    """A file's entries; none if it is absent. OSError means unreadable, not damaged."""
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return []
    damaged = RoadsimError("this score file is damaged. Move it away to start afresh.", path)
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        # A later format may be larger than our limit, but it will still begin with its number.
        declared = re.match(rb'\s*\{\s*"format"\s*:\s*([0-9]{1,9})\b', content)
        document = {"format": int(declared[1])} if declared else None
    match document:
        case {"format": int(version)} if version > FORMAT_VERSION:
            raise NewerScores(f"these scores have format {version}. Update roadsim.", path)
        case {"format": 1, "entries": list(rows)} if len(content) <= MAX_FILE_BYTES:
            entries = [entry for row in rows if (entry := _decode_entry(row))]
            if len(entries) == len(rows):
                return entries
    raise damaged


def _decode_entry(row: object) -> Entry | None:
    match row:
        case {"name": str(name), "score": int(score) | float(score), "date": str(date)}:
            if abs(score) <= MAX_SCORE and re.fullmatch(r"\d{4}-\d\d-\d\d", date, re.ASCII):
                return Entry(clean_name(name), score, date)
    return None


def _encode(board: Board, entries: list[Entry]) -> bytes:
    document = {
        "format": FORMAT_VERSION,
        "game": board.game,
        "map": board.title[:200],
        "entries": [asdict(entry) for entry in entries],
    }
    return json.dumps(document, indent=1, default=float).encode() + b"\n"
