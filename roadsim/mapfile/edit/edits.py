"""Edits of a city, made to its text as a person would type them. All other text stays."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.base.text import printable, quoted, with_plain_spaces
from roadsim.city.city import City
from roadsim.city.grid import ACROSS, Tile
from roadsim.city.settings import (
    BarrierSetting,
    FlyoverSetting,
    JunctionControl,
    JunctionSetting,
    Settings,
    StreetSetting,
    TileSetting,
    ZoneSetting,
)
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.carrying import Moves, moves_between
from roadsim.mapfile.edit.following import followed, follows
from roadsim.mapfile.edit.lines import (
    head_moved,
    in_order,
    is_elsewhere,
    parsed,
    with_part,
    with_replaced,
    without_misfits,
)
from roadsim.mapfile.edit.subjects import Subjects, subject_at
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.syntax.layout import SETTING, Layout, lay_out
from roadsim.mapfile.syntax.legend import TILE_CHARACTERS
from roadsim.mapfile.syntax.pasted import garbling_of
from roadsim.mapfile.syntax.problems import problems_of
from roadsim.mapfile.syntax.settings.calming_values import box_round
from roadsim.mapfile.syntax.settings.headings import Spot, heading_in
from roadsim.mapfile.syntax.settings.placed_values import off_street
from roadsim.mapfile.syntax.settings.places import (
    PLACE,
    Places,
    marker_letters,
    spelled,
    with_places,
)
from roadsim.mapfile.syntax.settings.setting_lines import (
    PLACED_KEYS,
    PlacedSetting,
    head_and_value,
    key_of,
    placed_settings,
    setting_lines,
)

LONGEST_EDIT: Final = 900  # characters, so that it fits on the line of an order
_OF_THE_FILE: Final = ("name", "palette", "tiles")  # settings that no edit changes
_OF_A_STREET: Final = ("name", "limit_mps", "closed")

Run = tuple[Tile, str]


def with_typed(city: CityMap, *runs: Run) -> CityMap:
    """With each run's characters typed over the grid, from its tile eastward.

    The lines about its places follow, so each part of a street keeps what the whole had.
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
    settings = placed_settings(city.settings)
    if all(isinstance(each, ZoneSetting) for each in settings):
        return with_retyped(city, typed, {})
    return with_retyped(city, typed, moves_between(city, with_retyped(city, typed, None)))


def with_retyped(city: CityMap, typed: Mapping[Tile, str], moves: Moves | None) -> CityMap:
    """With a new character on each of these tiles, and settings moved to suit.

    A line that no longer fits is dropped. With None for the moves, so is each about a place.
    """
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
        is_lost = place["letter"] and places.tile_of(place) in typed
        return spelled(places.tile_of(place)) if is_lost else place[0]

    def following_gateway(place: re.Match[str]) -> str:
        to = moves and not place["name"] and moves.get(("gateway", Spot(places.tile_of(place))))
        return spelled(to[0].tile) if to else without_lost_marker(place)

    def carried(found: re.Match[str]) -> list[str]:
        if (key := key_of(found["head"])) in PLACED_KEYS and moves is None:
            return []
        if follows(found):
            return [followed(found, city, typed)]
        if key in ("bus", "trips"):
            return [with_places(found, following_gateway)]
        heads = [head := PLACE.sub(without_lost_marker, found["head"])]
        if moves and (place := PLACE.search(head)) and not place["name"]:
            at = Spot(places.tile_of(place), heading_in(head))
            heads = [head_moved(head, at, to) for to in moves.get((key, at), [at])]
        return [with_part(found, "head", each) for each in heads]

    for number, found in layout.settings:
        lines[number] = "\n".join(carried(found))
        if not lines[number]:
            del lines[number]
    markers = [marker for marker in places.markers if marker[1] not in typed]
    texts = in_order(lines)
    while True:
        try:
            return _version_of(city, _text_of(city, texts, layout, markers))
        except RoadsimError as error:
            former = Subjects(city, places)
            fitting = without_misfits(texts, problems_of(error), former, moves or {})
            if fitting == texts:
                raise _refusal(error) from None
            texts = fitting


def with_setting(city: CityMap, *lines: str) -> CityMap:
    """With each line in place of any about the same thing. With no value, it deletes those."""
    return _with_lines(city, *map(_as_order, lines))


def _as_order(line: str) -> str:
    line = with_plain_spaces(line).replace("\t", " ")
    is_one_line = len(line) <= LONGEST_EDIT and printable(line) == line and ";" not in line
    if not (new := SETTING.fullmatch(line.strip()) if is_one_line else None):
        raise RoadsimError(
            f'{quoted(line)} is not a setting. Give one line with no semicolon, as in "junction'
            ' 6,4: stop".'
        )
    if key_of(new["head"]) in _OF_THE_FILE:
        raise RoadsimError(f"{key_of(new['head'])} is not set by an order. Edit the map's file.")
    return new[0]


def _with_lines(city: CityMap, *texts: str) -> CityMap:
    """One about a tile changes the line that would overrule it, unless that is among them too."""
    layout = layout_of(city)
    places = _places_of(city, layout)
    subjects, news = Subjects(city, places), [parsed(text) for text in texts]
    given = {subjects.of(new["head"]) for new in news}

    def typed(news: list[re.Match[str]]) -> CityMap:
        lines = with_replaced(layout, subjects, news)
        return with_text(city, _text_of(city, lines, layout, places.markers))

    changes = []
    for new in news:
        winner = subjects.winner_over(new["head"])
        head = head_and_value(winner, city.settings)[0] if winner else ""
        if not winner or subjects.of(head) in given:
            changes.append(new)
        elif not new["value"] or is_elsewhere(subjects, new, parsed(line_for(city, winner))):
            changes += [parsed(f"{head}:"), new]
        else:
            typed([new])  # since a line that uses a name would just pass over a misfit
            changes.append(parsed(f"{head}: {new['value']}"))
    return typed(changes)


def with_closure(city: CityMap, tile: Tile, is_closed: bool) -> CityMap:
    """The street keeps its name and its limit."""
    city.require_on_map(tile)
    if misfit := off_street(city, tile):
        raise RoadsimError(f"tile {spelled(tile)} {misfit}")
    return with_street(city, replace(street_setting_at(city, tile), closed=is_closed))


def with_line_for(city: CityMap, setting: PlacedSetting) -> CityMap:
    """In place of any about the same direction, street, junction, tile, box or bus."""
    return _with_lines(city, line_for(city, setting))


def without_line_for(city: CityMap, setting: PlacedSetting) -> CityMap:
    """Whatever is set for the same thing."""
    return _with_lines(city, line_for(city, setting).partition(":")[0] + ":")


def street_setting_at(city: City, tile: Tile, heading: int | None = None) -> StreetSetting:
    """What the lines of the street on this tile add up to, or those of one of its directions."""
    lines = _street_lines(city, Spot(tile, heading))
    spot = next((Spot.of(each) for each in lines if not each.named), Spot(tile, heading))
    said = {key: value for each in lines for key in _OF_A_STREET if (value := getattr(each, key))}
    return spot.given(StreetSetting(tile, **said))


def _street_lines(city: City, spot: Spot) -> list[StreetSetting]:
    """The one that wins comes last."""
    subject, every = subject_at(city, "street", spot), city.settings.streets
    return [each for each in every if subject_at(city, "street", Spot.of(each)) == subject]


def barrier_setting_at(city: City, tile: Tile) -> BarrierSetting | None:
    """That of the street on this tile, wherever along it the barrier stands."""
    street = city.streets.street_at(tile)
    own = (each for each in city.settings.barriers if city.streets.street_at(each.tile) == street)
    return next(own, None)


def zones_at(city: City, tile: Tile) -> list[ZoneSetting]:
    """Those whose box holds this tile, the smallest first."""
    own = (zone for zone in city.settings.zones if box_round([*zone.corners, tile]) == zone.corners)
    return sorted(own, key=lambda zone: zone.rank, reverse=True)


def junction_setting_at(city: City, tile: Tile) -> JunctionSetting:
    """That of the junction on this tile, or else one that says what it has anyway."""
    controls = city.controls

    def junction_of(tile: Tile) -> int:
        return int(controls.junction[controls.index_of(tile)])

    own = (each for each in city.settings.junctions if junction_of(each.tile) == junction_of(tile))
    return next(own, JunctionSetting(tile, JunctionControl(controls.kinds[junction_of(tile)])))


def with_street(city: CityMap, setting: StreetSetting) -> CityMap:
    """Each of its name, limit and closure is changed on the line that gives it."""
    spot, now = Spot.of(setting), street_setting_at(city, *Spot.of(setting))
    lines = _street_lines(city, spot)
    own = next(
        (each for each in lines if not each.named), StreetSetting(spot.tile, heading=spot.heading)
    )
    changed: dict[StreetSetting, StreetSetting] = {}
    for key in _OF_A_STREET:
        if (value := getattr(setting, key)) != getattr(now, key):
            givers = [each for each in lines if getattr(each, key)] or [own]
            for each in givers[-1:] if value else givers:
                changed[each] = replace(changed.get(each, each), **{key: value})
    texts = []
    for each in changed.values():
        head, text = head_and_value(each, city.settings)
        texts.append(f"{head}: {text if any(getattr(each, key) for key in _OF_A_STREET) else ''}")
    try:
        return _with_lines(city, *texts) if texts else city
    except RoadsimError as error:
        if f"no street is called {quoted(now.name)}".casefold() not in error.message.casefold():
            raise
        message = f"another line of the map uses the name {quoted(now.name)}. Change that first."
        raise RoadsimError(message) from None


def with_upper_road(city: CityMap, setting: FlyoverSetting) -> CityMap:
    """The usual way up needs no line."""
    if city.upper_arms[setting.tile[::-1]] == setting.upper_arms:
        return city
    return (with_line_for if setting.upper_arms == ACROSS else without_line_for)(city, setting)


def line_for(city: City, setting: PlacedSetting) -> str:
    """About its own tile, whatever line it came from."""
    setting = replace(setting, named=None) if isinstance(setting, TileSetting) else setting
    return ": ".join(head_and_value(setting, city.settings))


def unmarked(city: City, tile: Tile) -> str:
    """The character that a marker on this tile stands for."""
    return "x" if city.roads.is_flyover(tile) else "+"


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


def _text_of(
    city: CityMap, texts: list[str], layout: Layout, markers: list[tuple[str, Tile]]
) -> str:
    """From the grid on, `texts` has as many lines as `layout`. A marker that none names goes."""
    texts, rows = list(texts), [number - len(layout.lines) - 1 for number in layout.row_lines]
    named = marker_letters(lay_out("\n".join(texts[: rows[0]]), None))
    for letter, (x, y) in markers:
        if letter not in named:
            row, column = texts[rows[y]], layout.indent + x
            texts[rows[y]] = row[:column] + unmarked(city, (x, y)) + row[column + 1 :]
    return "\n".join(texts)


def with_text(city: CityMap, text: str) -> CityMap:
    try:
        return _version_of(city, text)
    except RoadsimError as error:
        raise _refusal(error) from None


def _refusal(error: RoadsimError) -> RoadsimError:
    first = problems_of(error)[0]
    place = f"at {spelled(first.tile)}, " if first.tile else ""
    return RoadsimError(f"the map would be wrong: {place}{first.message}")


def _version_of(city: CityMap, text: str) -> CityMap:
    new = parse_city(text, city.source)
    kept = replace(new.settings, **{name: getattr(city.settings, name) for name in _OF_THE_FILE})
    # A copy would have to find its streets and junctions again.
    return new if kept == new.settings else replace(new, settings=kept)
