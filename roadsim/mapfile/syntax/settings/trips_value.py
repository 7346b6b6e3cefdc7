"""The `trips` setting: how many, between where, and when."""

from __future__ import annotations

import math
import re
from typing import Final

from roadsim.base.text import quoted
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.settings import MAX_TRIPS, Flow, Settings
from roadsim.mapfile.syntax.settings.placed_values import Namer
from roadsim.mapfile.syntax.settings.setting_values import Duration, exactly, read_part
from roadsim.mapfile.syntax.settings.words import without_comment

_TIME: Final = Duration(0, 10_000 * 3600)
_PARTS = re.compile(r"(?P<rate>.*?)(?:,? ?\bfrom (?P<from>.*?))?(?:,? ?\b(?:to|until) (?P<to>.*))?")
_RATE = re.compile(
    r"(?P<number>[0-9]{1,3}(?:[,_ ][0-9]{3})+|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?)"
    r"(?: ?(?:trips?|cars?|veh(?:icles?)?))?(?: ?(?:/ ?|(?:an|a|per|each) )(?:h|hr|hour))?"
)
_LONGEST = 200  # characters


class TripsValue:
    heads: tuple[str, ...] = ("", "PLACE to PLACE", "from PLACE to PLACE")
    wanted = "takes no place or two, each X,Y, a marker's letter or a name in double quotes"
    example = "trips A to C: 600 an hour"

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> Flow:
        words = " ".join(without_comment(text).lower().split())
        parts = _PARTS.fullmatch(words) if len(words) <= _LONGEST else None
        rate = _RATE.fullmatch(parts["rate"]) if parts else None
        per_hour = float(re.sub("[,_ ]", "", rate["number"])) if rate else math.inf
        if not parts or per_hour > MAX_TRIPS:
            raise ValueError(
                f"trips takes a rate from 0 to {MAX_TRIPS:,} an hour, and perhaps times, as in"
                f' "600 an hour from 0 s to 20 min", not {quoted(without_comment(text))}.'
            )
        from_s, to_s = _time(parts, "from", -math.inf), _time(parts, "to", math.inf)
        if from_s >= to_s:
            raise ValueError('these trips stop before they begin. Make "to" later than "from".')
        return Flow(per_hour, (tiles[0], tiles[1]) if tiles else None, from_s, to_s)

    def write(self, setting: Flow, settings: Settings, place: Namer) -> tuple[str, str]:
        times = {"from": setting.from_s, "to": setting.to_s}
        words = [f"{word} {_TIME.write(at)}" for word, at in times.items() if math.isfinite(at)]
        rate = f"{exactly(setting.per_hour)} an hour"
        return " to ".join(map(place, setting.ends or ())), " ".join([rate, *words])

    def misfit(self, grid: City, tile: Tile) -> str:
        return ""

    def subject(self, city: City, setting: Flow) -> None:
        return None


def _time(parts: re.Match[str], word: str, default_s: float) -> float:
    if parts[word] is None:
        return default_s
    if ":" in parts[word]:
        raise ValueError(
            f'"{word}" counts from when the city opens, not on its clock. Give a time such as'
            f" 20 min, not {quoted(parts[word])}."
        )
    return float(read_part(_TIME, f'"{word}"', parts[word]))
