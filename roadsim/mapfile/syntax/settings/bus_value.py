"""The `bus` setting: a line's name, its stops and its timetable."""

from __future__ import annotations

import re
from typing import Final

from roadsim.base.text import quoted
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.settings import MAX_LINE_NAME, BusLine, Settings
from roadsim.mapfile.syntax.settings.placed_values import Namer, what_is
from roadsim.mapfile.syntax.settings.places import PLACE, STOPS
from roadsim.mapfile.syntax.settings.setting_values import Duration, read_part
from roadsim.mapfile.syntax.settings.trips_value import period_in, period_words
from roadsim.mapfile.syntax.settings.words import without_comment

MAX_BUS_LINES: Final = 500
MAX_STOPS: Final = 80  # so that a line fits in an order, on the largest map too
LINE_NAME: Final = re.compile(f"[0-9A-Za-z]{{1,{MAX_LINE_NAME}}}")
INTERVAL: Final = Duration(20, 24 * 3600)
_BETWEEN_STOPS: Final = re.compile(r"\b(?:from|to|via|then|and)\b|[,>→–—-]", re.IGNORECASE)


class BusValue:
    """Its places stand after the colon, and its head has a name, which the reader fills in."""

    heads: tuple[str, ...] = ()
    wanted = f"needs a name of 1 to {MAX_LINE_NAME} letters from A to Z or digits"
    example = "bus 7: A B C every 5 min"

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> BusLine:
        stops = next(STOPS.finditer(text))[0]
        words = " ".join(without_comment(text[len(stops) :]).lower().split())
        if not words.startswith("every"):
            raise ValueError(f'a bus needs its stops and then an interval, as in "{self.example}".')
        if odd := _BETWEEN_STOPS.sub(" ", PLACE.sub(" ", stops)).split():
            raise ValueError(
                f"{quoted(odd[0])} is no place. Each stop is X,Y, a marker's letter or a name in"
                " double quotes, with a space before the next."
            )
        if not 2 <= len(tiles) <= MAX_STOPS:
            raise ValueError(f'a bus takes from 2 to {MAX_STOPS} stops, as in "{self.example}".')
        every, from_s, to_s = period_in(words.removeprefix("every").strip(), "buses")
        every = f"1 {every}" if every in ("minute", "hour") else every
        every_s = read_part(INTERVAL, '"every"', every)
        return BusLine("", tuple(tiles), every_s, from_s, to_s)

    def write(self, setting: BusLine, settings: Settings, place: Namer) -> tuple[str, str]:
        times = "every", INTERVAL.write(setting.every_s), *period_words(setting)
        return setting.name, " ".join([*map(place, setting.stops), *times])

    def misfit(self, grid: City, tile: Tile) -> str:
        if grid.is_road(tile):
            return ""
        return f"is {what_is(grid, tile)}. Put the stop on a tile of the street itself."

    def subject(self, city: City, setting: BusLine) -> str:
        return setting.name.upper()
