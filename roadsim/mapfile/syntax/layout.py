"""Sorts the lines of a map into comments, settings and rows."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import MAX_TILES, Tile
from roadsim.mapfile.syntax.problems import MapError, Problem

MAX_LINES: Final = 20_000
LONGEST_SETTING: Final = 10_000  # characters, in which a bus can name each of its stops
BLANKS: Final = " \t\f\N{NO-BREAK SPACE}"

# In double quotes: straight ones, or those that a word processor makes of them.
_QUOTED: Final = r'(?:"[^"]{0,90}"|[“„][^"“”]{0,90}["“”])'

# A key has a letter that is no tile, so that a row such as g==g is not taken for a setting.
# Its head is the key and any places, such as "street 3,4". It takes in more than is right, such
# as a quote that never closes, so that those earn a message about the place.
SETTING: Final = re.compile(
    r"\s*(?!\s)(?=[gtpoxv _-]{0,40}(?![gtpoxv])[a-z])"
    r"(?P<head>[a-z]{2}[a-z_-]{0,40}"
    rf"(?:\s(?:[\w\s,.()&'‘’-]|{_QUOTED}){{0,70}}(?:[\"“„][^\":=]{{0,60}})?)?)"
    r"[:=]\s*(?P<value>.*)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    """Line numbers count from 1."""

    source: Path | None
    lines: list[str]
    setting_lines: list[int]
    row_lines: list[int]
    indent: int

    @property
    def rows(self) -> list[str]:
        return [self.lines[line - 1].rstrip(BLANKS)[self.indent :] for line in self.row_lines]

    @cached_property
    def settings(self) -> list[tuple[int, re.Match[str]]]:
        found = ((line, SETTING.match(self.lines[line - 1])) for line in self.setting_lines)
        return [(line, match) for line, match in found if match]

    def place_of(self, tile: Tile) -> tuple[int, int]:
        """The line and column of a tile's character."""
        return self.row_lines[tile[1]], self.indent + tile[0] + 1

    def error(self, message: str, line: int, column: int) -> Problem:
        return Problem("error", message, self.source, line, column, self.lines[line - 1])

    def error_at(self, tile: Tile, message: str) -> Problem:
        line, column = self.place_of(tile)
        return Problem("error", message, self.source, line, column, self.lines[line - 1], tile)

    def warning(self, message: str, line: int, column: int) -> Problem:
        return replace(self.error(message, line, column), severity="warning")

    def warning_at(self, tile: Tile, message: str) -> Problem:
        return replace(self.error_at(tile, message), severity="warning")


def lay_out(text: str, source: Path | None) -> Layout:
    """Refuses an oversized map, even when given only the start of its text."""
    lines = text.split("\n", MAX_LINES)
    setting_lines: list[int] = []
    row_lines: list[int] = []
    blank_lines: list[int] = []
    indents: list[str] = []
    for number, line in enumerate(lines, 1):
        content = line.lstrip(BLANKS)
        if not content:
            blank_lines.append(number)
        elif SETTING.match(line):
            setting_lines.append(number)
        elif not content.startswith(";"):
            row_lines += [*blank_lines, number] if row_lines else [number]
            blank_lines = []
            indents.append(line[: len(line) - len(content)].replace("\N{NO-BREAK SPACE}", " "))
    indent = len(os.path.commonprefix(indents))  # noqa: RUF071 (these are no paths)
    layout = Layout(source, lines, setting_lines, row_lines, indent)
    _require_size(layout)
    return layout


def _require_size(layout: Layout) -> None:
    limit = f"the limit is {MAX_TILES} tiles each way."
    if len(layout.row_lines) > MAX_TILES:
        raise MapError([layout.error_at((0, MAX_TILES), f"too many rows: {limit} Cut the rest.")])
    if len(layout.lines) > MAX_LINES:
        message = f"too many lines: the limit is {MAX_LINES:,} with comments. Is this a map?"
        raise RoadsimError(message, layout.source)
    for line in layout.setting_lines:
        if len(layout.lines[line - 1]) > LONGEST_SETTING:
            message = f"too long for a setting: the limit is {LONGEST_SETTING:,} characters."
            raise MapError([layout.error(f"{message} Cut the rest.", line, LONGEST_SETTING + 1)])
    for y, row in enumerate(layout.rows):
        if len(row) > MAX_TILES:
            raise MapError([layout.error_at((MAX_TILES, y), f"too wide: {limit} Cut the rest.")])
