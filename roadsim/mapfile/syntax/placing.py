"""Ties each setting that is about a place to that place."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.settings import MAX_TRIPS, Flow
from roadsim.mapfile.syntax.headings import HEADING, heading_in
from roadsim.mapfile.syntax.layout import Layout
from roadsim.mapfile.syntax.places import PLACE, Places
from roadsim.mapfile.syntax.problems import Problem
from roadsim.mapfile.syntax.setting_lines import PLACED_FIELDS, PlacedLine

C = TypeVar("C", bound=City)


@dataclass
class _Fault(Exception):
    message: str
    at: int  # in its line, from 0


def with_placed(
    grid: C, lines: list[PlacedLine], places: Places, layout: Layout
) -> tuple[C, list[Problem]]:
    """The city with those of the settings that fit it, and what is wrong with the others."""
    if not lines:
        return grid, []
    errors, read = [], []
    for line in lines:
        try:
            read.append((line, _read(line, grid, places, layout)))
        except _Fault as fault:
            errors.append(layout.error(fault.message, line.number, fault.at + 1))
    fields: dict[str, Any] = {
        field: tuple(setting for line, setting in read if line.field == field)
        for field in PLACED_FIELDS
    }
    city = replace(grid, settings=replace(grid.settings, **fields))

    first_lines: dict[tuple[str, Hashable], int] = {}
    for line, setting in read:
        at, head = _after_key(line)
        try:
            subject = line.kind.subject(city, setting)
            if subject is None:
                continue
            if (first := first_lines.setdefault((line.key, subject), line.number)) != line.number:
                raise ValueError(
                    f"is the same {line.key} as on line {first}. Make one line of them."
                )
        except ValueError as fault:
            errors.append(layout.error(f"{head} {fault}", line.number, at + 1))
    return city, [*errors, *_too_many_trips(read, layout)]


def marked_flyovers(lines: list[PlacedLine], places: Places) -> list[Tile]:
    """A marker whose line says which road is on top stands for an x."""
    heads = (line.found["head"] for line in lines if line.field == "flyovers")
    letters = {(place["letter"] or "").lower() for head in heads for place in PLACE.finditer(head)}
    return [tile for letter, tile in places.markers if letter in letters]


def _too_many_trips(read: list[tuple[PlacedLine, Any]], layout: Layout) -> list[Problem]:
    per_hour = 0.0
    for line, setting in read:
        if isinstance(setting, Flow) and (per_hour := per_hour + setting.per_hour) > MAX_TRIPS:
            message = f"with this line, trips add up to over {MAX_TRIPS:,} an hour. Lower a rate."
            return [layout.error(message, line.number, line.found.start("value") + 1)]
    return []


def _read(line: PlacedLine, grid: City, places: Places, layout: Layout) -> Any:
    kind, (at, head) = line.kind, _after_key(line)
    shape = HEADING.sub(" HEADING", PLACE.sub("PLACE", head.lower()))
    if " ".join(shape.split()) not in kind.heads:
        raise _Fault(f'{line.key} {kind.wanted}, as in "{kind.example}".', at)
    tiles = []
    for place in PLACE.finditer(head):
        try:
            tiles.append(places.tile_of(place))
        except ValueError as fault:
            raise _Fault(str(fault), at + place.start()) from None
        if misfit := kind.misfit(grid, tiles[-1]):
            row, column = layout.place_of(tiles[-1])
            message = f"{place[0]}, on line {row}, column {column}, {misfit}"
            raise _Fault(message, at + place.start())
    try:
        setting = kind.read(tiles, line.found["value"], grid.settings)
    except ValueError as fault:
        raise _Fault(str(fault), line.found.start("value")) from None
    heading = heading_in(head)
    return setting if heading is None else replace(setting, heading=heading)


def _after_key(line: PlacedLine) -> tuple[int, str]:
    rest = line.found["head"][len(line.key) :].lstrip()
    return line.found.end("head") - len(rest), rest.rstrip()
