"""From a map's text to a City."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.errors import RoadsimError
from roadsim.files import reading
from roadsim.mapfile import pasted
from roadsim.mapfile.bundled import DEFAULT_MAP, find_map
from roadsim.mapfile.city import City
from roadsim.mapfile.joining import join_roads
from roadsim.mapfile.layout import Layout, lay_out
from roadsim.mapfile.legend import CODE_BITS, SPACE, UNKNOWN, marks_of
from roadsim.mapfile.problems import MAX_LISTED, MapError, Problem
from roadsim.mapfile.review import review
from roadsim.mapfile.setting_lines import read_settings
from roadsim.mapfile.typos import is_prose, typos
from roadsim.text import decode, with_plain_line_ends

MAX_MAP_BYTES: Final = 70_000_000  # the largest grid, at four bytes a character
_FIRST_READ_BYTES = 64 * 1024


@dataclass(frozen=True, eq=False)
class Reading:
    """A city, with how its map was written."""

    city: City
    layout: Layout
    marks: NDArray[np.uint8]
    garbling: pasted.Garbling | None

    @cached_property
    def warnings(self) -> list[Problem]:
        return review(self.layout, self.marks)


def load_city(name: str | PathLike[str] = DEFAULT_MAP) -> City:
    """Read a map file, or the bundled map of that name."""
    return read_map(name).city


def parse_city(text: str, source: Path | None = None) -> City:
    """Read a map's text. `source` names it in messages, and its paths start from there."""
    return parse_map(text, source).city


def read_map(name: str | PathLike[str]) -> Reading:
    path = find_map(name)
    return parse_map(decode(map_bytes(path), path), path)


def parse_map(text: str, source: Path | None = None) -> Reading:
    layout = lay_out(pasted.composed(with_plain_line_ends(text)), source)
    rows = layout.rows
    garbling = pasted.garbling_of(rows)
    if garbling:
        rows = [garbling.undo(row) for row in rows]
    first_row_line = next(
        (
            line
            for line, row in zip(layout.row_lines, rows, strict=True)
            if row and not is_prose(row)
        ),
        None,
    )
    settings, errors = read_settings(layout, first_row_line)
    if not rows:
        message = "this map has no grid. Draw roads with - | and +, or run: roadsim new blank"
        raise MapError(_capped([*errors, Problem("error", message, source)]))

    marks = _marks(rows)
    if garbling is pasted.MAC:
        pasted.restore_lost_tees(marks)
    if (marks == UNKNOWN).any():
        errors += islice(typos(layout, rows), MAX_LISTED + 1)
    if errors:
        # Warnings about a grid with words in it would be noise.
        worth_a_review = len(errors) <= MAX_LISTED and not any(map(is_prose, rows))
        raise MapError(_capped(errors) + (review(layout, marks) if worth_a_review else []))

    tiles = join_roads(marks & CODE_BITS)
    city = City(tiles, settings, source, tuple(layout.row_lines), layout.indent)
    return Reading(city, layout, marks, garbling)


def map_bytes(path: Path) -> bytes:
    """Read in growing steps, so that a binary or oversized file is refused from its start."""
    content = b""
    wanted = _FIRST_READ_BYTES
    with reading(path, "map") as file:
        while len(content := content + file.read(wanted - len(content))) == wanted:
            if wanted > MAX_MAP_BYTES:
                message = f"too large for a map: the limit is {MAX_MAP_BYTES:,} bytes."
                raise RoadsimError(f"{message} Is it the right file?", path)
            lay_out(pasted.composed(decode(content, path, complete=False)), path)
            wanted = min(wanted * 4, MAX_MAP_BYTES + 1)
    return content


def _marks(rows: list[str]) -> NDArray[np.uint8]:
    marks = np.full((len(rows), max(map(len, rows))), SPACE, np.uint8)
    for y, row in enumerate(rows):
        marks[y, : len(row)] = marks_of(row)
    return marks


def _capped(errors: list[Problem]) -> list[Problem]:
    if len(errors) <= MAX_LISTED:
        return errors
    message = f"stopped after {MAX_LISTED} errors. Is this a map?"
    return [*errors[:MAX_LISTED], Problem("error", message, errors[0].file)]
