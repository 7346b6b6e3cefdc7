"""Reading a building from text: a paragraph of `setting: value` lines for each room."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.base.text import printable, suggestion
from roadsim.city.grid import Tile
from roadsim.games.mazes import pen
from roadsim.games.mazes.building import (
    CLIMBS,
    START_MARK,
    Building,
    FloorCell,
    Part,
    Room,
    Title,
    parts_of,
)
from roadsim.games.mazes.game import beside, ways_from
from roadsim.mapfile.syntax.encodings import read_grid_text

MAX_FILE_BYTES: Final = 128 * 1024
MAX_ROOMS: Final = 200
MAX_CELLS: Final = 128  # each way, on one floor
MAX_AREA: Final = 100_000  # cells in all the rooms' bounding boxes together
MAX_TITLE_CHARACTERS: Final = 40
FLOORS: Final = range(-2, 10)

_ROOM_SETTINGS: Final = ("floor", "position", "outline", "offset", "second title", "second offset")
_SETTING: Final = re.compile(r"\s*([A-Za-z][A-Za-z _-]{0,40})[:=]\s*")


@dataclass(frozen=True)
class _Line:
    path: Path
    number: int
    column: int  # of the value
    setting: str
    value: str

    def refuse(self, problem: str) -> RoadsimError:
        return RoadsimError(problem, self.path, self.number, self.column)

    def as_title(self) -> str:
        if not 1 <= len(self.value) <= MAX_TITLE_CHARACTERS:
            raise self.refuse(f"give a title of 1 to {MAX_TITLE_CHARACTERS} characters.")
        return printable(self.value)

    def as_floor(self) -> int:
        if not re.fullmatch(r"-?[0-9]{1,3}", self.value) or int(self.value) not in FLOORS:
            raise self.refuse(f"give the floor as a number from {FLOORS[0]} to {FLOORS[-1]}.")
        return int(self.value)

    def as_tile(self) -> Tile:
        match = re.fullmatch(r"(-?[0-9]{1,3})(?:\s*,\s*|\s+)(-?[0-9]{1,3})", self.value)
        if not match:
            raise self.refuse(f"give the {self.setting} as column,row, such as 4,2.")
        return int(match[1]), int(match[2])


@dataclass
class _Paragraph:
    heading: _Line
    outlines: list[_Line] = field(default_factory=list)
    settings: dict[str, _Line] = field(default_factory=dict)

    def add(self, line: _Line) -> None:
        if line.setting == "outline":
            self.outlines.append(line)
        elif self.settings.setdefault(line.setting, line) is not line:
            raise line.refuse(
                f'this room already has its "{line.setting}". Begin the next room with "room:".'
            )

    def required(self, setting: str, example: str) -> _Line:
        if setting not in self.settings:
            raise self.heading.refuse(f'this room has no {setting}. Add "{setting}: {example}".')
        return self.settings[setting]


def read_building(path: Path) -> tuple[Building, FloorCell]:
    """A building in which every room can be reached, and where the player starts."""
    return parse_building(read_grid_text(path, "building", MAX_FILE_BYTES), path)


def parse_building(text: str, path: Path) -> tuple[Building, FloorCell]:
    name, paragraphs = _paragraphs(text, path)
    headings: dict[Room, _Line] = {}
    starts: list[FloorCell] = []
    area = 0
    for paragraph in paragraphs:
        floor = paragraph.required("floor", "1").as_floor()
        corner = paragraph.required("position", "0,0").as_tile()
        drawing = _drawing(paragraph, corner)
        area += math.prod(max(axis) - min(axis) + 1 for axis in zip(*drawing, strict=True))
        if area > MAX_AREA:
            raise paragraph.heading.refuse(f"the rooms cover over {MAX_AREA:,} cells. Draw less.")
        headings[_room(paragraph, floor, corner, drawing)] = paragraph.heading
        marks = [tile for tile, ink in drawing.items() if ink == START_MARK]
        starts += [FloorCell(floor, corner[0] + x, corner[1] + y) for x, y in marks]
        if len(starts) > 1:
            raise paragraph.heading.refuse(f"this room has a second start. Keep one {START_MARK}.")
    building = Building(name, list(headings))
    _check_stairs(building, headings)
    start = _start(building, starts, headings)
    _check_reach(building, start, headings)
    return building, start


def _lines(text: str, path: Path) -> Iterator[_Line]:
    for number, raw in enumerate(text.split("\n"), 1):
        line = re.split(r"(?:^|\s);", raw, maxsplit=1)[0].rstrip()
        if not line:
            continue
        margin = len(line) - len(line.lstrip()) + 1
        match = _SETTING.match(line)
        if not match:
            problem = 'expected "setting: value", such as "floor: 1". A comment starts with ;.'
            raise RoadsimError(problem, path, number, margin)
        setting = " ".join(re.findall("[a-z]+", match[1].lower()))
        if setting not in (known := ("name", "room", *_ROOM_SETTINGS)):
            hint = suggestion(setting, known) or f" Use {', '.join(known)}."
            raise RoadsimError(f'unknown setting "{setting}".{hint}', path, number, margin)
        yield _Line(path, number, match.end() + 1, setting, line[match.end() :])


def _paragraphs(text: str, path: Path) -> tuple[str, list[_Paragraph]]:
    name = printable(path.stem)
    paragraphs: list[_Paragraph] = []
    for line in _lines(text, path):
        if line.setting == "room":
            paragraphs.append(_Paragraph(line))
            if len(paragraphs) > MAX_ROOMS:
                raise line.refuse(f"a building may have {MAX_ROOMS} rooms at most. Remove some.")
        elif line.setting == "name":
            if paragraphs:
                raise line.refuse('"name" is the building\'s. Put it above the first room.')
            name = line.as_title()
        elif paragraphs:
            paragraphs[-1].add(line)
        else:
            raise line.refuse(f'this {line.setting} belongs to no room. Put "room: Title" first.')
    if not paragraphs:
        raise RoadsimError('there are no rooms here. Begin one with "room: Title".', path)
    return name, paragraphs


def _drawing(paragraph: _Paragraph, corner: Tile) -> pen.Drawing:
    drawing: pen.Drawing = {}
    for line in paragraph.outlines:
        drawn = pen.draw(line.value, str(line.path), line.number, line.column)
        for x, y in drawn:
            if not (0 <= corner[0] + x < MAX_CELLS and 0 <= corner[1] + y < MAX_CELLS):
                raise line.refuse(
                    f"this outline reaches {corner[0] + x},{corner[1] + y}, and a floor runs "
                    f"from 0 to {MAX_CELLS - 1} each way. Move the room or make it smaller."
                )
        drawing |= drawn
    if not drawing:
        raise paragraph.heading.refuse('this room has no outline. Add "outline: C#E7S7W7N7".')
    return drawing


def _room(paragraph: _Paragraph, floor: int, corner: Tile, drawing: pen.Drawing) -> Room:
    parts = parts_of(drawing, corner)
    inside = Room(floor, parts, ()).inside
    if not inside:
        raise paragraph.outlines[0].refuse(
            "this outline encloses nothing. Close it; `roadsim pen` shows what it draws."
        )
    for (x, y), ink in drawing.items():
        if (corner[0] + x, corner[1] + y) not in parts:
            raise paragraph.heading.refuse(
                f"the {ink!r} at offset {x},{y} is not within this room's walls. Move it inside."
            )
    return Room(floor, parts, _titles(paragraph, corner, inside))


def _titles(paragraph: _Paragraph, corner: Tile, inside: frozenset[Tile]) -> tuple[Title, ...]:
    """With no offsets, the title is centered and the second title goes beneath it."""

    def placed(title: Title, offset: str) -> Title:
        if offset not in paragraph.settings:
            return title
        x, y = paragraph.settings[offset].as_tile()
        return Title(title.text, corner[0] + x, corner[1] + y)

    x, y = _middle(inside)
    first = placed(Title(paragraph.heading.as_title(), x + 0.5, y, centered=True), "offset")
    if second := paragraph.settings.get("second title"):
        return first, placed(first._replace(text=second.as_title(), y=first.y + 1), "second offset")
    if stray := paragraph.settings.get("second offset"):
        raise stray.refuse('this room has no second title to place. Add "second title: Text".')
    return (first,)


def _middle(tiles: frozenset[Tile]) -> tuple[float, float]:
    return sum(x for x, _ in tiles) / len(tiles), sum(y for _, y in tiles) / len(tiles)


def _start(building: Building, starts: list[FloorCell], headings: dict[Room, _Line]) -> FloorCell:
    """The start mark, or else the free cell nearest the middle of the first room."""
    first = building.rooms[0]
    middle = _middle(first.inside)
    by_distance = sorted(first.inside, key=lambda tile: (math.dist(tile, middle), tile))
    for cell in starts or [FloorCell(first.floor, *tile) for tile in by_distance]:
        if building.parts[cell] is Part.FLOOR:
            return cell
    room = building.room_at[starts[0]] if starts else first
    raise headings[room].refuse(f"the start is not on free floor. Put a {START_MARK} where it is.")


def _check_stairs(building: Building, headings: dict[Room, _Line]) -> None:
    for cell, part in building.parts.items():
        if part not in CLIMBS:
            continue
        stairs = f"the stairs at {cell.x},{cell.y} on floor {cell.floor}"
        heading = headings[building.room_at[cell]]
        landing = building.landing(cell)
        if landing not in building.parts or building.landing(landing) != cell:
            raise heading.refuse(
                f"{stairs} need free floor at the same place on floor {landing.floor}. Move them."
            )
        around = [
            building.parts.get(FloorCell(cell.floor, *beside(cell.tile, d))) for d in range(4)
        ]
        if Part.FLOOR not in around and Part.DOOR not in around:
            raise heading.refuse(f"{stairs} are boxed in. Leave a free cell beside them.")


def _check_reach(building: Building, start: FloorCell, headings: dict[Room, _Line]) -> None:
    reached = {building.entered(cell) for cell in ways_from(start, building.steps)}
    for room, heading in headings.items():
        if room not in reached:
            raise heading.refuse(
                "this room cannot be reached from the start. Give it a door (C-) in a wall that "
                "it shares with another room, or stairs (C^)."
            )
