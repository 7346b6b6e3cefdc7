"""One message for a file that has one thing wrong throughout, in place of one for each tile."""

from __future__ import annotations

import re
from typing import Final

from roadsim.mapfile.syntax import pasted
from roadsim.mapfile.syntax.layout import SETTING, Layout
from roadsim.mapfile.syntax.legend import ROAD_CHARACTERS, TILE_CHARACTERS
from roadsim.mapfile.syntax.problems import Problem

_FEW: Final = 3
_SAMPLE_LINES: Final = 200
_SEPARATOR: Final = re.compile(r'[,;\t"]')
_BROKEN_FORMULA: Final = re.compile(r"#NAME\?|#ERROR!|Err:5\d\d")
# The first two of box drawing's three UTF-8 bytes, read as CP437, CP850 or Windows-1252.
_MISREAD_UTF8: Final = re.compile("[ΓÔ][òö]|â[•”]")
_OPENING_FENCE: Final = re.compile(r"~~~+[a-z]*")


def at_the_root(layout: Layout, problems: list[Problem]) -> list[Problem]:
    """What to say of a file that cannot be read, given all that is wrong with it."""
    if cause := _misread_utf8(layout) or _spreadsheet(layout) or _fence(layout):
        return [cause]
    if len(problems) <= 2 * _FEW or looks_like_map(layout.lines):
        return problems
    errors = [problem for problem in problems if problem.severity == "error"]
    message = "most of this file is no grid of roads. Is this a map?"
    return [*errors[:_FEW], Problem("error", message, layout.source)]


def looks_like_map(lines: list[str]) -> bool:
    """Whether most lines are rows of tiles, give or take mistakes, and some have roads."""
    stripped = (line.strip() for line in lines if not SETTING.match(line))
    rows = [line for line in stripped if line and not line.startswith(";")][:_SAMPLE_LINES]
    if garbling := pasted.garbling_of(rows):
        rows = [garbling.undo(row) for row in rows]
    sound = [row for row in rows if "," not in row and _is_mostly_tiles(row)]
    return 2 * len(sound) >= len(rows) and any(map(_has_road, sound))


def is_fenced(layout: Layout) -> bool:
    """Whether the first and last rows are more likely Markdown's ~~~ than water."""
    rows = layout.rows
    if len(rows) < 3 or not _OPENING_FENCE.fullmatch(rows[0]):
        return False
    return rows[-1] == rows[0][: rows[0].count("~")] and len(rows[-1]) < max(map(len, rows[1:-1]))


def _fence(layout: Layout) -> Problem | None:
    message = "this is a Markdown fence, not a row of tiles. Delete it, and the one at the end."
    return layout.error_at((0, 0), message) if is_fenced(layout) else None


def _misread_utf8(layout: Layout) -> Problem | None:
    for y, row in enumerate(layout.rows[:_SAMPLE_LINES]):
        if found := _MISREAD_UTF8.search(row):
            message = (
                "this is box drawing in UTF-8 that was read in another encoding, as > does in"
                " Windows PowerShell 5.1. Write the map with -o FILE, or copy it again."
            )
            return layout.error_at((found.start(), y), message)
    return None


def _spreadsheet(layout: Layout) -> Problem | None:
    """Looks at comments too, since a row whose first cell is empty may start with ;"""
    lines = layout.lines[:_SAMPLE_LINES]
    for number, line in enumerate(lines, 1):
        if found := _BROKEN_FORMULA.search(line):
            message = (
                "a spreadsheet took this row for a formula, and its tiles are lost."
                " Type the map in a text editor."
            )
            return layout.error(message, number, found.start() + 1)
    drawn = [
        (number, line)
        for number, line in enumerate(lines, 1)
        if _has_road(line) and _is_mostly_tiles(_SEPARATOR.sub("", line))
    ]
    if not drawn or any(len(_SEPARATOR.findall(line.strip("\t"))) < 2 for _, line in drawn):
        return None
    number, line = drawn[0]
    column, separator = next((at.end(), at[0]) for at in _SEPARATOR.finditer(line))
    name = {",": "commas", ";": "semicolons", "\t": "tabs", '"': "quotes"}[separator]
    message = (
        f"this was saved from a spreadsheet, but a map has no {name} between its tiles."
        f" Fill empty cells with g, then delete all the {name} in a text editor."
    )
    return layout.error(message, number, column)


def _has_road(row: str) -> bool:
    return not ROAD_CHARACTERS.isdisjoint(row)


def _is_mostly_tiles(row: str) -> bool:
    inked = row.replace(" ", "")
    return 4 * sum(character in TILE_CHARACTERS for character in inked) >= 3 * len(inked)
