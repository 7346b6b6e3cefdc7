"""The settings that are about a place. Each kind reads what it writes, exactly.

`read` raises ValueError with a whole message. The rest answer for one of its results.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from typing import Any, Protocol

from roadsim.base.text import quoted
from roadsim.city.city import City
from roadsim.city.grid import CROSSROADS, ISLAND, Tile
from roadsim.city.settings import MAX_STREET_NAME, Settings, StreetSetting
from roadsim.mapfile.syntax.settings.headings import chain_at, with_heading
from roadsim.mapfile.syntax.settings.rule_words import rule_in
from roadsim.mapfile.syntax.settings.setting_values import Words, read_part, speed_limit
from roadsim.mapfile.syntax.settings.words import Clause, in_quotes, parts_of

Namer = Callable[[Tile], str]  # a tile as a PLACE

ONE_PLACE = "needs a place: X,Y, a marker's letter or a name in double quotes"
# With units that are only nearly right, so that "30 kmph" does not become a street's name.
_LIKE_A_LIMIT = re.compile(r"[+-]?[\d.]+(e[+-]?\d+)?\s*((k[mp]|mp|mi?/)\S*|knots)?", re.IGNORECASE)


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

    def subject(self, city: City, setting: Any) -> Hashable:
        """What two settings share if they are about the same thing, where only one may be.

        Raises ValueError with words that follow the place.
        """


class StreetValue:
    heads: tuple[str, ...] = ("PLACE", "PLACE HEADING")
    wanted = ONE_PLACE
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
        text = ", ".join(filter(None, parts)) or in_quotes("")
        return with_heading(place(setting.tile), setting.heading), text

    def misfit(self, grid: City, tile: Tile) -> str:
        return off_street(grid, tile)

    def subject(self, city: City, setting: StreetSetting) -> Hashable:
        if setting.heading is not None:
            if setting.name or setting.closed:
                raise ValueError(
                    'is one direction, which takes just a limit. Put a name or "closed" on a line'
                    " with no heading, or type an arrow for a one-way street."
                )
            return "direction", chain_at(city, setting.tile, setting.heading)
        if setting.closed and city.is_ring(setting.tile):
            raise ValueError(
                "is on a roundabout's ring, where cars could not turn back. Close the streets"
                " that lead to it."
            )
        return city.streets.street_at(setting.tile)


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


def off_street(grid: City, tile: Tile) -> str:
    """Why this tile is not that of one street, in words that follow the place. Or nothing."""
    what = what_is(grid, tile)
    if what == "a street":
        return ""
    if grid.is_road(tile):
        return (
            f"is {what}, so it is on more than one street. Point at a tile further along,"
            " with no + or other marker at its side."
        )
    return f"is {what}. Point at a tile of the street."


def what_is(grid: City, tile: Tile) -> str:
    code = int(grid.tiles[tile[::-1]])
    if code == ISLAND:
        return "a roundabout's island"
    if not 0 < code <= CROSSROADS:
        return "no road, or joins none"
    if grid.roads.is_flyover(tile):
        return "a flyover"
    return "a junction" if code.bit_count() > 2 else "a street"
