"""What is wrong with a map, and where."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Final, Literal

from roadsim.base.errors import RoadsimError
from roadsim.base.text import printable
from roadsim.city.grid import Tile

MAX_LISTED: Final = 100  # of one kind; beyond that, a list helps nobody
_EXCERPT_COLUMNS = 72


@dataclass(frozen=True)
class Problem:
    severity: Literal["error", "warning"]
    message: str
    file: Path | None = None
    line: int | None = None
    column: int | None = None
    line_text: str = ""
    tile: Tile | None = None  # if it is in the grid

    @property
    def headline(self) -> str:
        prefix = "warning: " if self.severity == "warning" else ""
        return str(RoadsimError(prefix + self.message, self.file, self.line, self.column))

    @property
    def short_headline(self) -> str:
        """With the file's name, and not its whole path."""
        return replace(self, file=Path(self.file.name)).headline if self.file else self.headline

    def __str__(self) -> str:
        if self.column is None or not self.line_text:
            return self.headline
        start = max(0, self.column - 1 - _EXCERPT_COLUMNS // 2)
        start = min(start, max(0, len(self.line_text) - _EXCERPT_COLUMNS))
        end = start + _EXCERPT_COLUMNS
        before = printable(("..." if start else "") + self.line_text[start : self.column - 1])
        after = printable(self.line_text[self.column - 1 : end])
        more = "..." if len(self.line_text) > end else ""
        return f"{self.headline}\n    {before}{after}{more}\n    {' ' * _columns(before)}^"


class MapError(RoadsimError):
    """Every problem of a map that cannot be read. The plain fields are its first error's."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = in_reading_order(problems)
        first = next(problem for problem in self.problems if problem.severity == "error")
        super().__init__(first.message, first.file, first.line, first.column)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    def __reduce__(self) -> tuple[Any, ...]:
        return MapError, (self.problems,)  # so that it can leave a worker process


def problems_of(error: RoadsimError) -> list[Problem]:
    """Errors first."""
    if isinstance(error, MapError):
        return sorted(error.problems, key=lambda problem: problem.severity != "error")
    file = Path(error.file) if error.file else None
    return [Problem("error", error.message, file, error.line, error.column)]


def in_reading_order(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda at: (at.line is None, at.line or 0, at.column or 0))


def _columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
