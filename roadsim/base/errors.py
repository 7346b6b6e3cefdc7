"""The one exception that bad input raises."""

from __future__ import annotations

from os import PathLike
from typing import Final

INTERRUPTED: Final = 130  # the exit status after Ctrl+C


class RoadsimError(Exception):
    """Bad input. Reads as `FILE:LINE:COLUMN: what is wrong and how to mend it`."""

    def __init__(
        self,
        message: str,
        file: str | PathLike[str] | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(message, file, line, column)
        self.message = message
        self.file = file
        self.line = line
        self.column = column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}: {self.message}" if place else self.message
