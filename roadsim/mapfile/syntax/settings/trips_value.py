"""The `trips` and `walks` settings: how many, between where, and when."""

from __future__ import annotations

import math
import re
from typing import Final

from roadsim.base.text import quoted
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.settings import MAX_TRIPS, BusLine, Flow, Settings
from roadsim.mapfile.syntax.settings.placed_values import Namer
from roadsim.mapfile.syntax.settings.setting_values import Duration, exactly, read_part
from roadsim.mapfile.syntax.settings.words import without_comment

_TIME: Final = Duration(0, 10_000 * 3600)
_PARTS = re.compile(r"(?P<rest>.*?)(?:,? ?\bfrom (?P<from>.*?))?(?:,? ?\b(?:to|until) (?P<to>.*))?")
NUMBER: Final = (
    r"(?P<number>[0-9]{1,3}(?:[,_ ][0-9]{3})+|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?)"
)
_AN_HOUR: Final = " ?(?:/ ?|(?:an|a|per|each) )(?:h|hr|hour)"
_LONGEST = 200  # characters
CARS: Final = "trips?|cars?|veh(?:icles?)?"


class TripsValue:
    heads: tuple[str, ...] = ("", "PLACE to PLACE", "from PLACE to PLACE")
    wanted = "takes no place or two, each X,Y, a marker's letter or a name in double quotes"

    def __init__(self, key: str, who: str) -> None:
        """`who` is a pattern for the words that may follow the number."""
        self._key, self._who, self.example = key, who, f"{key} A to C: 600 an hour"

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> Flow:
        words = " ".join(without_comment(text).lower().split())
        if (per_hour := rate_in(_parts_of(words)["rest"], self._who)) > MAX_TRIPS:
            raise ValueError(
                f"{self._key} takes a rate from 0 to {MAX_TRIPS:,} an hour, and perhaps times, as"
                f' in "600 an hour from 0 s to 20 min", not {quoted(without_comment(text))}.'
            )
        _, from_s, to_s = period_in(words, self._key)
        return Flow(per_hour, (tiles[0], tiles[1]) if tiles else None, from_s, to_s)

    def write(self, setting: Flow, settings: Settings, place: Namer) -> tuple[str, str]:
        words = f"{exactly(setting.per_hour)} an hour", *period_words(setting)
        return " to ".join(map(place, setting.ends or ())), " ".join(words)

    def misfit(self, grid: City, tile: Tile) -> str:
        return ""

    def subject(self, city: City, setting: Flow) -> None:
        return None


def rate_in(words: str, who: str) -> float:
    """An hour. It is infinite if these words are no rate."""
    pattern = f"{NUMBER}(?: ?(?:{who}))?(?:{_AN_HOUR})?"
    rate = len(words) <= _LONGEST and re.fullmatch(pattern, words)
    return float(re.sub("[,_ ]", "", rate["number"])) if rate else math.inf


def period_in(words: str, what: str) -> tuple[str, float, float]:
    """What stands before any "from" and "to", and those two times."""
    parts = _parts_of(words)
    from_s, to_s = _time(parts, "from", -math.inf), _time(parts, "to", math.inf)
    if from_s >= to_s:
        raise ValueError(f'these {what} stop before they begin. Make "to" later than "from".')
    return parts["rest"], from_s, to_s


def period_words(setting: Flow | BusLine) -> list[str]:
    times = {"from": setting.from_s, "to": setting.to_s}
    return [f"{word} {_TIME.write(at)}" for word, at in times.items() if math.isfinite(at)]


def _parts_of(words: str) -> re.Match[str]:
    """Too many words count as none."""
    found = _PARTS.fullmatch(words if len(words) <= _LONGEST else "")
    assert found
    return found


def _time(parts: re.Match[str], word: str, default_s: float) -> float:
    if parts[word] is None:
        return default_s
    if ":" in parts[word]:
        raise ValueError(
            f'"{word}" counts from when the city opens, not on its clock. Give a time such as'
            f" 20 min, not {quoted(parts[word])}."
        )
    return float(read_part(_TIME, f'"{word}"', parts[word]))
