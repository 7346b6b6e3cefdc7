"""The settings that are about a place. Each kind reads what it writes, exactly.

`read` raises ValueError with a whole message. The rest answer for one of its results.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Protocol

from roadsim.base.text import quoted
from roadsim.city.city import City
from roadsim.city.controls import MOST_TILES
from roadsim.city.courses import Course
from roadsim.city.grid import ACROSS, CROSSROADS, ISLAND, UPRIGHT, Form, Tile
from roadsim.city.settings import (
    MAX_STREET_NAME,
    FlyoverSetting,
    JunctionControl,
    JunctionSetting,
    Settings,
    StreetSetting,
)
from roadsim.mapfile.syntax.rule_words import rule_in
from roadsim.mapfile.syntax.setting_values import (
    SECONDS_IN,
    Choice,
    Duration,
    Words,
    read_part,
    speed_limit,
)
from roadsim.mapfile.syntax.words import Clause, in_quotes, parts_of, without_comment, words_of

Namer = Callable[[Tile], str]  # a tile as a PLACE

_ONE_PLACE = "needs a place: X,Y or a marker's letter"
# With units that are only nearly right, so that "30 kmph" does not become a street's name.
_LIKE_A_LIMIT = re.compile(r"[+-]?[\d.]+(e[+-]?\d+)?\s*((k[mp]|mp|mi?/)\S*|knots)?", re.IGNORECASE)

_GREEN, _OFFSET = Duration(2, 600), Duration(0, 3600)
_CONTROLS = Choice(
    {
        "lights": JunctionControl.LIGHTS,
        **dict.fromkeys(["stop", "all-way stop"], JunctionControl.STOP),
        **dict.fromkeys(["main east-west", "main west-east"], JunctionControl.MAIN_EAST_WEST),
        **dict.fromkeys(["main north-south", "main south-north"], JunctionControl.MAIN_NORTH_SOUTH),
        "none": JunctionControl.NONE,
    }
)
_UPPER_ROADS = Choice(
    {
        **dict.fromkeys(["over east-west", "over west-east"], ACROSS),
        **dict.fromkeys(["over north-south", "over south-north"], UPRIGHT),
    }
)


class PlacedValue(Protocol):
    # What may follow the key. When something else does: words after the key, and a whole line.
    heads: tuple[str, ...]
    wanted: str
    example: str

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> Any:
        """`text` still has its quotes and its comment."""

    def write(self, setting: Any, settings: Settings, place: Namer) -> tuple[str, str]:
        """What follows the key, and what follows the colon."""

    def misfit(self, grid: City, tile: Tile) -> str:
        """Why it cannot be about this tile, in words that follow the place. Or nothing."""

    def subject(self, city: City, setting: Any) -> int | None:
        """A number that two settings share if they are about the same thing, where only one may be.

        Raises ValueError with words that follow the place.
        """


class StreetValue:
    heads: tuple[str, ...] = ("PLACE",)
    wanted = _ONE_PLACE
    example = "street A: Mill Lane, 30 km/h"

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> StreetSetting:
        values: dict[str, Any] = {}
        for part in parts_of(text):
            field = street_field(part)
            value: object
            if field == "closed":
                value = True
            elif field == "limit_mps":
                value = read_part(speed_limit(settings.speed_unit), "a street's limit", part.text)
            else:
                value = read_part(Words(MAX_STREET_NAME), "a street's name", part.text)
            if field in values:
                raise ValueError(_about_extra(part, values.get("name", "")))
            values[field] = value
        return StreetSetting(tiles[0], **values)

    def write(self, setting: StreetSetting, settings: Settings, place: Namer) -> tuple[str, str]:
        name = setting.name
        is_misread = street_field(Clause(name, False)) != "name" or rule_in(name)
        parts = [
            in_quotes(name) if is_misread or re.search('[,;"]', name) else name,
            speed_limit(settings.speed_unit).write(setting.limit_mps) if setting.limit_mps else "",
            "closed" if setting.closed else "",
        ]
        return place(setting.tile), ", ".join(filter(None, parts)) or in_quotes("")

    def misfit(self, grid: City, tile: Tile) -> str:
        what = _what_is(grid, tile)
        if what == "a street":
            return ""
        if grid.is_road(tile):
            return (
                f"is {what}, so it is on more than one street. Point at a tile further along,"
                " with no + or other marker at its side."
            )
        return f"is {what}. Point at a tile of the street."

    def subject(self, city: City, setting: StreetSetting) -> int:
        if setting.closed and Course.of(int(city.courses[setting.tile[::-1]])).is_ring:
            raise ValueError(
                "is on a roundabout's ring, where cars could not turn back. Close the streets"
                " that lead to it."
            )
        return city.streets.street_at(setting.tile)


class JunctionValue:
    heads: tuple[str, ...] = ("PLACE",)
    wanted = _ONE_PLACE
    example = "junction B: lights"

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> JunctionSetting:
        text = without_comment(text)
        words = " ".join(text.lower().split())
        if words in _CONTROLS.words:
            return JunctionSetting(tiles[0], _CONTROLS.words[words])
        if not words.startswith("lights"):
            return JunctionSetting(tiles[0], read_part(_CONTROLS, "a junction", text))
        plan, has_offset, offset = words.partition("offset")
        match words_of(plan, SECONDS_IN), words_of(offset if has_offset else "0", SECONDS_IN):
            case ["lights", east_west, north_south], [begins]:
                greens_s = (
                    read_part(_GREEN, "a green", east_west),
                    read_part(_GREEN, "a green", north_south),
                )
                offset_s = read_part(_OFFSET, "an offset", begins)
                return JunctionSetting(tiles[0], JunctionControl.LIGHTS, greens_s, offset_s)
        raise ValueError(
            'fixed lights take two greens and perhaps an offset, as in "lights 27 27 offset 10",'
            f" not {quoted(text)}."
        )

    def write(self, setting: JunctionSetting, settings: Settings, place: Namer) -> tuple[str, str]:
        words = [_CONTROLS.write(setting.control), *map(_GREEN.write, setting.greens_s or ())]
        if setting.greens_s and setting.offset_s:
            words += ["offset", _OFFSET.write(setting.offset_s)]
        return place(setting.tile), " ".join(words)

    def misfit(self, grid: City, tile: Tile) -> str:
        what = _what_is(grid, tile)
        if what == "a junction":
            return ""
        if what == "a flyover":
            return (
                'is a flyover, whose roads do not meet. It takes "over east-west" or "over'
                ' north-south". For a junction, type + over the x.'
            )
        return f"is {what}. Point at a junction: a tile where three or four roads meet."

    def subject(self, city: City, setting: JunctionSetting) -> int:
        controls, (x, y) = city.controls, setting.tile
        index = controls.index_of(setting.tile)
        if controls.takes_control[index]:
            return int(controls.junction[index])
        if (city.tiles[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3] == ISLAND).any():
            raise ValueError(
                "is part of a roundabout, or touches one, and there those on the ring go first."
                " Delete this line, or type + over the o."
            )
        raise ValueError(
            f"is among more than {MOST_TILES} junction tiles that touch, which are too many for"
            " one control. Delete this line, or put a straight between them."
        )


class FlyoverValue:
    heads: tuple[str, ...] = ("PLACE",)
    wanted = _ONE_PLACE
    example = "junction F: over east-west"

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> FlyoverSetting:
        words = " ".join(without_comment(text).split())
        return FlyoverSetting(tiles[0], read_part(_UPPER_ROADS, "a flyover", words))

    def write(self, setting: FlyoverSetting, settings: Settings, place: Namer) -> tuple[str, str]:
        return place(setting.tile), _UPPER_ROADS.write(setting.upper_arms)

    def misfit(self, grid: City, tile: Tile) -> str:
        what = _what_is(grid, tile)
        if what == "a flyover":
            return ""
        return f"is {what}. Point at a flyover: an x, or a marker in its place, with four roads."

    def subject(self, city: City, setting: FlyoverSetting) -> None:
        if city.upper_arms[setting.tile[::-1]] != setting.upper_arms:
            raise ValueError(
                "is part of a flyover that an earlier line has the other way up: flyover tiles"
                " that touch are one. Delete one of the two lines."
            )


def street_field(part: Clause) -> str:
    """The field of StreetSetting that a part of a street's line gives."""
    if not part.is_quoted and part.text.lower() == "closed":
        return "closed"
    return "limit_mps" if not part.is_quoted and _LIKE_A_LIMIT.fullmatch(part.text) else "name"


def _about_extra(part: Clause, name: str) -> str:
    message = 'a street takes one name, one limit and "closed", so'
    for words in (part.text, name) if street_field(part) == "name" else ():
        if rule := rule_in(words):
            return f"{message} {quoted(words)} would be a second name. {rule.told()}"
    return (
        f"{message} {quoted(part.text)} is one too many. Put a name in double quotes if it holds"
        " a comma."
    )


def _what_is(grid: City, tile: Tile) -> str:
    code = int(grid.tiles[tile[::-1]])
    if code == ISLAND:
        return "a roundabout's island"
    if not 0 < code <= CROSSROADS:
        return "no road, or joins none"
    if grid.forms[tile[::-1]] == Form.FLYOVER:
        return "a flyover"
    return "a junction" if code.bit_count() > 2 else "a street"
