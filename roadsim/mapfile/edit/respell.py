"""Rewrites a map's roads in another spelling, and leaves the rest of its text alone."""

from __future__ import annotations

from enum import StrEnum

import numpy as np

from roadsim.base.text import quoted
from roadsim.city.grid import EAST, SOUTH, Form
from roadsim.mapfile.reader import Reading, parse_map
from roadsim.mapfile.syntax.encodings import grid_text
from roadsim.mapfile.syntax.layout import BLANKS
from roadsim.mapfile.syntax.legend import ASCII_ARROWS, ASCII_ROADS, GLYPHS
from roadsim.mapfile.syntax.problems import MAX_LISTED, MapError


class Spelling(StrEnum):
    BOX = "box"
    ASCII = "ascii"
    CP437 = "cp437"


def respelled(reading: Reading, spelling: Spelling, line_end: str = "\n") -> bytes:
    """The map's new bytes. Raises MapError if they would read as other roads or other words."""
    layout = reading.layout
    lines = list(layout.lines)
    for line, row in zip(layout.row_lines, _rows(reading, spelling), strict=True):
        margin = lines[line - 1][: layout.indent].replace("\N{NO-BREAK SPACE}", " ")
        lines[line - 1] = (margin.ljust(layout.indent) + row).rstrip(BLANKS)
    if lines[-1]:
        lines.append("")
    if spelling is Spelling.CP437:
        content = "\r\n".join(lines).encode("cp437", "replace")
    else:
        content = line_end.join(lines).encode("utf-8")
    text = grid_text(content, layout.source)
    _require_same_words(reading, lines, text.split("\n"))
    _require_same_roads(reading, parse_map(text, layout.source))
    return content


def _rows(reading: Reading, spelling: Spelling) -> list[str]:
    glyphs = GLYPHS.translate(str.maketrans(ASCII_ROADS)) if spelling is Spelling.ASCII else GLYPHS
    characters = np.array(list(glyphs))
    drawn, forms = reading.drawing.arms, reading.drawing.forms
    # A slash that is no bend, as where a diagonal stops, might join otherwise among new neighbors.
    is_kept = np.where(forms == Form.DIAGONAL, reading.city.forms, forms) > 0
    for x, y in reading.markers:
        is_kept[y, x] = True
    plain = {"\N{NO-BREAK SPACE}": " ", **({} if spelling is Spelling.BOX else ASCII_ARROWS)}
    rows = []
    for y, typed in enumerate(reading.layout.rows):
        typed = reading.garbling.undo(typed) if reading.garbling else typed
        for fancy, simple in plain.items():
            typed = typed.replace(fancy, simple)
        row, joined = np.array(list(typed.ljust(reading.city.width))), reading.city.arms[y]
        is_redrawn = (drawn[y] > 0) & ~is_kept[y]
        # A road that joins nothing reads as grass, but its author may not have finished.
        row[is_redrawn] = characters[np.where(joined, joined, drawn[y])[is_redrawn]]
        rows.append(row.tobytes().decode("utf-32-le"))
    return rows


def _require_same_words(reading: Reading, meant: list[str], read: list[str]) -> None:
    rows = set(reading.layout.row_lines)  # they may be garbled, and still read the same
    for number, (before, after) in enumerate(zip(meant, read, strict=False), 1):
        if before != after and (number not in rows or "?" in after):
            column = next(i for i, old in enumerate(before) if old != after[i : i + 1])
            message = f"{quoted(before[column])} would be lost. Reword this line, or use --to box."
            raise MapError([reading.layout.error(message, number, column + 1)])


def _require_same_roads(before: Reading, after: Reading) -> None:
    # Each new link changes two tiles. Naming the first of them is enough.
    gained = after.city.arms & ~before.city.arms
    places = np.argwhere(gained & (1 << EAST | 1 << SOUTH))[:MAX_LISTED].tolist()
    message = (
        "in ASCII this road would join the one beside it."
        " Put a tile between them, or keep box drawing."
    )
    if places:
        raise MapError(before.layout.error_at((x, y), message) for y, x in places)
    if not before.city.has_grid_of(after.city):
        message = "this map would read differently in that spelling. Use --to box."
        raise MapError([before.layout.error_at((0, 0), message)])
