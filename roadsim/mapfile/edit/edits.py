"""Edits of a city, made to its text as a person would type them. All other text stays."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.base.text import printable, quoted, with_plain_spaces
from roadsim.city.city import City
from roadsim.city.flyovers import flyover_tiles
from roadsim.city.grid import ACROSS, Form, Tile
from roadsim.city.settings import (
    BarrierSetting,
    FlyoverSetting,
    JunctionControl,
    JunctionSetting,
    LanesSetting,
    Settings,
    StreetSetting,
    TileSetting,
    ZoneSetting,
)
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.carrying import Moves, moves_between
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.syntax.calming_values import box_round
from roadsim.mapfile.syntax.headings import heading_in, open_chains
from roadsim.mapfile.syntax.junction_values import JunctionValue
from roadsim.mapfile.syntax.layout import SETTING, Layout, lay_out
from roadsim.mapfile.syntax.legend import TILE_CHARACTERS
from roadsim.mapfile.syntax.pasted import garbling_of
from roadsim.mapfile.syntax.placed_values import off_street
from roadsim.mapfile.syntax.places import PLACE, Places, marker_letters
from roadsim.mapfile.syntax.problems import problems_of
from roadsim.mapfile.syntax.setting_lines import PLACED_FIELDS, key_of, setting_lines
from roadsim.mapfile.syntax.words import without_comment

LONGEST_EDIT: Final = 900  # characters, so that it fits on the line of an order
_OF_THE_FILE: Final = ("name", "palette", "tiles")  # settings that no edit changes

_FIELDS: Final = {
    StreetSetting: "streets",
    ZoneSetting: "zones",
    BarrierSetting: "barriers",
    LanesSetting: "lanes",
    JunctionSetting: "junctions",
    FlyoverSetting: "flyovers",
}

Run = tuple[Tile, str]


def with_typed(city: CityMap, *runs: Run) -> CityMap:
    """With each run's characters typed over the grid, from its tile eastward.

    The lines of streets and junctions follow, so each part of a street keeps what the whole had.
    """
    runs = tuple((tile, with_plain_spaces(characters)) for tile, characters in runs)
    for tile, characters in runs:
        if not 0 < len(characters) <= LONGEST_EDIT:
            raise RoadsimError(f"put takes from 1 to {LONGEST_EDIT} characters at a time.")
        if odd := next((each for each in characters if each not in TILE_CHARACTERS), None):
            raise RoadsimError(
                f"{quoted(odd)} is not a tile. Type one of the legend's, such as - or 1."
            )
        city.require_on_map(tile)
        if tile[0] + len(characters) > city.width:
            raise RoadsimError(f"this would run off the map, which is {city.width} tiles wide.")
    typed = {(x + n, y): each for (x, y), run in runs for n, each in enumerate(run)}
    without_lines: Moves = {(key, each.tile): [] for key, each in tile_settings(city)}
    grid = with_retyped(city, typed, without_lines)
    return with_retyped(city, typed, moves_between(city, grid)) if without_lines else grid


def with_retyped(city: CityMap, typed: Mapping[Tile, str], moves: Moves) -> CityMap:
    """With a new character on each of these tiles, and settings moved to suit."""
    layout = layout_of(city)
    lines, places = dict(enumerate(layout.lines, 1)), _places_of(city, layout)
    garbling = garbling_of(layout.rows)
    garbled = {was: now for now, was in garbling.originals.items()} if garbling else {}
    margin, rows = lines[layout.row_lines[0]][: layout.indent], {}
    for (x, y), character in typed.items():
        if y not in rows:
            rows[y] = list(lines[layout.row_lines[y]][layout.indent :])
        rows[y] += "." * (x + 1 - len(rows[y]))
        # A blank could pass for indentation.
        rows[y][x] = "." if character.isspace() else garbled.get(character, character)
    for y, row in rows.items():
        lines[layout.row_lines[y]] = margin + "".join(row)

    def without_lost_marker(place: re.Match[str]) -> str:
        tile = places.tile_of(place)
        return _spelled(tile) if place["letter"] and tile in typed else place[0]

    for number, found in layout.settings:
        head, key = PLACE.sub(without_lost_marker, found["head"]), key_of(found["head"])
        heads = [head]
        if (place := PLACE.search(head)) and (key, at := places.tile_of(place)) in moves:
            heads = [head if to == at else PLACE.sub(_spelled(to), head) for to in moves[key, at]]
        lines[number] = "\n".join(_with_part(found, "head", each) for each in heads)
        if not heads:
            del lines[number]
    return _read_again(city, lines, layout, [m for m in places.markers if m[1] not in typed])


def with_setting(city: CityMap, line: str) -> CityMap:
    """With this line in place of any about the same thing. With no value, it deletes those."""
    line = with_plain_spaces(line).replace("\t", " ")
    is_one_line = len(line) <= LONGEST_EDIT and printable(line) == line and ";" not in line
    if not (new := SETTING.fullmatch(line.strip()) if is_one_line else None):
        raise RoadsimError(
            f'{quoted(line)} is not a setting. Give one line with no semicolon, as in "junction'
            ' 6,4: stop".'
        )
    if key_of(new["head"]) in _OF_THE_FILE:
        raise RoadsimError(f"{key_of(new['head'])} is not set by an order. Edit the map's file.")
    return _with_line(city, new[0])


def _with_line(city: CityMap, line: str) -> CityMap:
    layout, new = layout_of(city), SETTING.fullmatch(line)
    assert new
    places = _places_of(city, layout)
    subject = _subject(city, places, new)
    same = [(n, old) for n, old in layout.settings if _subject(city, places, old) == subject]
    lines = dict(enumerate(layout.lines, 1))
    for number, _ in same:
        del lines[number]
    if new["value"] and same:
        number, old = same[0]
        comment = "" if '"' in old["value"] else old["value"][len(without_comment(old["value"])) :]
        lines[number] = _with_part(old, "value", new["value"] + comment)
        # Of all that is set for a street, only a barrier stands on the very tile.
        if key_of(new["head"]) == "barrier" and _tiles(places, old) != _tiles(places, new):
            lines[number] = new[0] + comment
    elif new["value"]:
        below = layout.setting_lines[-1] + 1 if layout.setting_lines else layout.row_lines[0]
        lines[below] = f"{new[0]}\n{lines[below]}"
    return _read_again(city, lines, layout, places.markers)


def with_closure(city: CityMap, tile: Tile, is_closed: bool) -> CityMap:
    """The street keeps its name and its limit."""
    city.require_on_map(tile)
    if misfit := off_street(city, tile):
        raise RoadsimError(f"tile {_spelled(tile)} {misfit}")
    return with_street(city, replace(street_setting_at(city, tile), closed=is_closed))


def with_line_for(city: CityMap, setting: TileSetting | ZoneSetting) -> CityMap:
    """In place of any about the same direction, street, junction or box."""
    return _with_line(city, line_for(city, setting))


def without_line_for(city: CityMap, setting: TileSetting | ZoneSetting) -> CityMap:
    """Whatever is set for the same direction, street, junction or box."""
    return _with_line(city, line_for(city, setting).partition(":")[0] + ":")


def street_setting_at(city: City, tile: Tile, heading: int | None = None) -> StreetSetting:
    """That of the street on this tile, or of one direction, or else one that says nothing."""
    street = city.streets.street_at(tile)
    own = (
        each
        for each in city.settings.streets
        if city.streets.street_at(each.tile) == street
        and _direction(city, each.tile, each.heading) == _direction(city, tile, heading)
    )
    return next(own, StreetSetting(tile, heading=heading))


def lanes_setting_at(city: City, tile: Tile, heading: int | None) -> LanesSetting | None:
    """That of the direction which has this heading on a street's tile."""
    chains = open_chains(city, tile, heading)
    own = (at for at in city.settings.lanes if open_chains(city, at.tile, at.heading) == chains)
    return next(own, None)


def barrier_setting_at(city: City, tile: Tile) -> BarrierSetting | None:
    """That of the street on this tile, wherever along it the barrier stands."""
    street = city.streets.street_at(tile)
    own = (each for each in city.settings.barriers if city.streets.street_at(each.tile) == street)
    return next(own, None)


def zones_at(city: City, tile: Tile) -> list[ZoneSetting]:
    """Those whose box holds this tile, the smallest first."""
    own = (
        z for z in city.settings.zones if box_round([*z.corners, tile]) == box_round([*z.corners])
    )
    return sorted(own, key=lambda zone: (zone.area, zone.limit_mps))


def junction_setting_at(city: City, tile: Tile) -> JunctionSetting:
    """That of the junction on this tile, or else one that says what it has anyway."""
    controls = city.controls

    def junction_of(tile: Tile) -> int:
        return int(controls.junction[controls.index_of(tile)])

    own = (each for each in city.settings.junctions if junction_of(each.tile) == junction_of(tile))
    return next(own, JunctionSetting(tile, JunctionControl(controls.kinds[junction_of(tile)])))


def with_street(city: CityMap, setting: StreetSetting) -> CityMap:
    """One that says nothing needs no line."""
    is_needed = setting.name or setting.limit_mps or setting.closed
    return (with_line_for if is_needed else without_line_for)(city, setting)


def with_upper_road(city: CityMap, setting: FlyoverSetting) -> CityMap:
    """The usual way up needs no line."""
    if city.upper_arms[setting.tile[::-1]] == setting.upper_arms:
        return city
    return (with_line_for if setting.upper_arms == ACROSS else without_line_for)(city, setting)


def tile_settings(city: City) -> list[tuple[str, TileSetting]]:
    """Each with its key."""
    fields = [field for field in _FIELDS.values() if field != "zones"]
    return [(PLACED_FIELDS[at][0], each) for at in fields for each in getattr(city.settings, at)]


def line_for(city: City, setting: TileSetting | ZoneSetting) -> str:
    key, kind = PLACED_FIELDS[_FIELDS[type(setting)]]
    return "{} {}: {}".format(key, *kind.write(setting, city.settings, _spelled))


def unmarked(city: City, tile: Tile) -> str:
    """The character that a marker on this tile stands for."""
    return "x" if city.forms[tile[::-1]] == Form.FLYOVER else "+"


def portable_text(city: CityMap) -> str:
    """To carry in another file, where no path starts from the map's folder."""
    layout = layout_of(city)
    art = Settings(palette=city.settings.palette, tiles=city.settings.tiles)
    paths = {key_of(line.partition(":")[0]): line for line in setting_lines(art, str)}
    lines = list(layout.lines)
    for number, found in layout.settings:
        if (key := key_of(found["head"])) in ("palette", "tiles"):
            lines[number - 1] = paths.get(key, "")
    return "\n".join(lines).encode(errors="replace").decode()


def layout_of(city: CityMap) -> Layout:
    return lay_out(city.text, city.source)


def typed_rows(city: CityMap) -> list[str]:
    """The grid's characters, markers included, as they were meant."""
    rows = layout_of(city).rows
    garbling = garbling_of(rows)
    return [(garbling.undo(row) if garbling else row).ljust(city.width) for row in rows]


def _places_of(city: CityMap, layout: Layout) -> Places:
    return Places.of(layout.rows, marker_letters(layout), (city.width, city.height))


def _tiles(places: Places, line: re.Match[str]) -> list[Tile]:
    try:
        return [places.tile_of(place) for place in PLACE.finditer(line["head"])]
    except ValueError as fault:
        raise RoadsimError(str(fault)) from None


def _direction(city: City, tile: Tile, heading: int | None) -> Hashable:
    return None if heading is None else tuple(open_chains(city, tile, heading))


def _subject(city: CityMap, places: Places, line: re.Match[str]) -> Hashable:
    """Equal for two lines that are about the same thing."""
    key, tiles, heading = key_of(line["head"]), _tiles(places, line), heading_in(line["head"])
    match key, tiles:
        case "street" | "barrier", [tile] if not off_street(city, tile):
            return key, city.streets.street_at(tile), _direction(city, tile, heading)
        case "lanes", [tile] if not off_street(city, tile):
            return key, *open_chains(city, tile, heading)
        case "zone", [_, _]:
            return key, box_round(tiles)
        case "junction", [tile] if not JunctionValue().misfit(city, tile):
            return key, int(city.controls.junction[city.controls.index_of(tile)])
        case "junction", [tile] if flyover := flyover_tiles(city.forms, tile):
            return key, min(flyover)
    return key, *tiles


def _spelled(tile: Tile) -> str:
    return f"{tile[0]},{tile[1]}"


def _with_part(found: re.Match[str], part: str, text: str) -> str:
    return found.string[: found.start(part)] + text + found.string[found.end(part) :]


def _read_again(
    city: CityMap, lines: dict[int, str], layout: Layout, markers: list[tuple[str, Tile]]
) -> CityMap:
    """`lines` go by their numbers in `layout`. A marker that they no longer name is taken out."""
    above = (lines.get(number, "") for number in range(1, layout.row_lines[0] + 1))
    named = marker_letters(lay_out("\n".join(above), None))
    for letter, (x, y) in markers:
        if letter not in named:
            number, column = layout.row_lines[y], layout.indent + x
            row = lines[number]
            lines[number] = row[:column] + unmarked(city, (x, y)) + row[column + 1 :]
    return with_text(city, "\n".join(lines[number] for number in sorted(lines)))


def with_text(city: CityMap, text: str) -> CityMap:
    try:
        new = parse_city(text, city.source)
    except RoadsimError as error:
        first = problems_of(error)[0]
        place = f"at {_spelled(first.tile)}, " if first.tile else ""
        raise RoadsimError(f"the map would be wrong: {place}{first.message}") from None
    kept = replace(new.settings, **{name: getattr(city.settings, name) for name in _OF_THE_FILE})
    # A copy would have to find its streets and junctions again.
    return new if kept == new.settings else replace(new, settings=kept)
