"""From a map's text to a City."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.base.files import reading
from roadsim.base.text import with_plain_line_ends
from roadsim.city.grid import Form, Tile
from roadsim.mapfile.bundled import find_map
from roadsim.mapfile.checks.file_errors import at_the_root
from roadsim.mapfile.checks.review import review
from roadsim.mapfile.checks.road_errors import road_errors
from roadsim.mapfile.checks.shifting import shifted
from roadsim.mapfile.checks.typos import is_prose, typos
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.syntax import pasted
from roadsim.mapfile.syntax.drawing import Drawing, drawing_of
from roadsim.mapfile.syntax.encodings import grid_text
from roadsim.mapfile.syntax.layout import Layout, lay_out
from roadsim.mapfile.syntax.legend import UNKNOWN, marks_and_forms
from roadsim.mapfile.syntax.problems import MAX_LISTED, MapError, Problem
from roadsim.mapfile.syntax.settings.limits import require_within_limits
from roadsim.mapfile.syntax.settings.places import Places, marker_letters
from roadsim.mapfile.syntax.settings.placing import marked_flyovers, with_placed
from roadsim.mapfile.syntax.settings.setting_lines import placed_lines, read_settings

MAX_MAP_BYTES: Final = 70_000_000  # the largest grid, at four bytes a character
_FIRST_READ_BYTES = 64 * 1024


@dataclass(frozen=True, eq=False)
class Reading:
    """A city, with how its map was written."""

    city: CityMap
    layout: Layout
    drawing: Drawing
    markers: list[Tile]
    garbling: pasted.Garbling | None

    @cached_property
    def warnings(self) -> list[Problem]:
        return review(self.layout, self.drawing, self.city, has_errors=False)


def load_city(name: str | PathLike[str]) -> CityMap:
    """Read a map file, or the bundled map of that name."""
    return read_map(name).city


def parse_city(text: str, source: Path | None = None) -> CityMap:
    """Read a map's text. `source` names it in messages, and its paths start from there."""
    return parse_map(text, source).city


def read_map(name: str | PathLike[str]) -> Reading:
    path = find_map(name)
    return parse_map(grid_text(map_bytes(path), path), path)


def parse_map(text: str, source: Path | None = None) -> Reading:
    text = pasted.composed(with_plain_line_ends(text))
    layout = lay_out(text, source)
    try:
        return _reading_of(layout, text)
    except MapError as error:
        raise MapError(at_the_root(layout, error.problems)) from None


def _reading_of(layout: Layout, text: str) -> Reading:
    rows, source = layout.rows, layout.source
    garbling = pasted.garbling_of(rows)
    if garbling:
        rows = [garbling.undo(row) for row in rows]
    require_within_limits(layout, ((line, None) for line in placed_lines(layout)))
    letters = marker_letters(layout)
    numbered = zip(layout.row_lines, rows, strict=True)
    tile_lines = (line for line, row in numbered if row and not is_prose(row, letters))
    settings, placed, errors = read_settings(layout, next(tile_lines, None))
    if not rows:
        message = "this map has no grid. Draw roads with - | and +, or run: roadsim new blank"
        raise MapError(_capped([*errors, Problem("error", message, source)]))

    marks, forms = marks_and_forms(rows)
    if garbling is pasted.MAC:
        pasted.restore_lost_tees(marks)
    # Only a row with a character that is no tile can hold a marker, a typo or words.
    is_odd = (marks == UNKNOWN).any(axis=1)
    odd_rows = [row if odd else "" for row, odd in zip(rows, is_odd, strict=True)]
    errors += islice(typos(layout, odd_rows, letters), MAX_LISTED + 1)
    # Whatever else might be said of a grid with words in it would be noise.
    if len(errors) > MAX_LISTED or any(is_prose(row, letters) for row in odd_rows):
        raise MapError(_capped(errors))

    places = Places.of(odd_rows, letters, marks.shape[::-1])
    for x, y in marked_flyovers(placed, places):
        forms[y, x] = Form.FLYOVER
    drawing = drawing_of(marks, forms, places.marked)
    tiles, forms = drawing.joined()
    city = CityMap(tiles, settings, forms, source, text, tuple(layout.row_lines), layout.indent)
    city, misplaced = with_placed(city, placed, places, layout)
    if misplaced and (shift := shifted(city, placed, misplaced[0])):
        misplaced = [shift]
    errors += [*places.repeats(layout), *misplaced]
    errors += (layout.error_at(*mistake) for mistake in road_errors(drawing, city))
    if errors:
        doubts = review(layout, drawing, city, has_errors=True) if len(errors) <= MAX_LISTED else []
        raise MapError(_capped(errors) + doubts)
    return Reading(city, layout, drawing, places.marked, garbling)


def map_bytes(path: Path) -> bytes:
    """Read in growing steps, so that a binary or oversized file is refused from its start."""
    content = b""
    wanted = _FIRST_READ_BYTES
    with reading(path, "map") as file:
        while len(content := content + file.read(wanted - len(content))) == wanted:
            if wanted > MAX_MAP_BYTES:
                message = f"too large for a map: the limit is {MAX_MAP_BYTES:,} bytes."
                raise RoadsimError(f"{message} Is it the right file?", path)
            lay_out(pasted.composed(grid_text(content, path, complete=False)), path)
            wanted = min(wanted * 4, MAX_MAP_BYTES + 1)
    return content


def _capped(errors: list[Problem]) -> list[Problem]:
    if len(errors) <= MAX_LISTED:
        return errors
    message = f"stopped after {MAX_LISTED} errors. Mend these, and check again."
    return [*errors[:MAX_LISTED], Problem("error", message, errors[0].file)]
