"""The `lanes` lines: how many a street has in one direction, and what each is for."""

from __future__ import annotations

import re
from typing import Final

from roadsim.base.text import quoted, suggestion
from roadsim.city.city import City
from roadsim.city.grid import Tile, Turn
from roadsim.city.lanes.strips import turn_words, turns_of
from roadsim.city.settings import LanesSetting, LaneUse, Settings, Use
from roadsim.mapfile.syntax.settings.headings import chain_at, with_heading
from roadsim.mapfile.syntax.settings.placed_values import ONE_PLACE, Namer, off_street
from roadsim.mapfile.syntax.settings.words import without_comment

_COUNTS: Final = {"one": 1, "two": 2, "three": 3, "four": 4} | {str(n): n for n in range(1, 100)}
_TURNS: Final = {
    "left": Turn.LEFT,
    **dict.fromkeys(["straight", "through", "thru", "ahead", "forward"], Turn.STRAIGHT),
    "right": Turn.RIGHT,
}
_WHOLE_LANES: Final = {
    **dict.fromkeys(["any", "all"], LaneUse()),
    **dict.fromkeys(["bus", "buses"], LaneUse(use=Use.BUS)),
}
_FILLERS: Final = re.compile(r"\b(?:only|lanes?|(?<!u )turns?|(?<=straight )(?:on|ahead))\b")
_BETWEEN_TURNS: Final = re.compile(r"(?:[\s,;+/&]|\b(?:and|or)\b)+")
_TWO_TURNS: Final = re.compile(r"\b(?:{0})[ +]+(?:{0})\b".format("|".join(_TURNS)))
_EXAMPLE: Final = '"left | straight right"'


class LanesValue:
    heads: tuple[str, ...] = ("PLACE", "PLACE HEADING")
    wanted = f"{ONE_PLACE}. On a two-way street, north, east, south or west follows"
    example = "lanes A east: left | straight right"

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> LanesSetting:
        typed = without_comment(text)
        words = " ".join(re.sub(r"(?<=[a-z])[_-]|\"", " ", typed.lower()).split())
        words = " ".join(_FILLERS.sub("", words).split())
        if words in _COUNTS:
            return LanesSetting(tiles[0], (LaneUse(),) * _COUNTS[words])
        if re.search(r"\d", words):
            raise ValueError(
                f"lanes takes 1, 2 or 3, or each lane's turns as in {_EXAMPLE},"
                f" not {quoted(typed)}."
            )
        if "," in words and "|" not in words and _TWO_TURNS.search(words):
            raise ValueError(f"a comma does not part two lanes. Use |, as in {_EXAMPLE}.")
        return LanesSetting(tiles[0], tuple(map(_lane, re.split("[|│¦]", words))))

    def write(self, setting: LanesSetting, settings: Settings, place: Namer) -> tuple[str, str]:
        words = [
            "bus" if lane.use == Use.BUS else turn_words(lane.turns) or "any"
            for lane in setting.lanes
        ]
        text = str(len(words)) if set(words) == {"any"} else " | ".join(words)
        return with_heading(place(setting.tile), setting.heading), text

    def misfit(self, grid: City, tile: Tile) -> str:
        return off_street(grid, tile)

    def subject(self, city: City, setting: LanesSetting) -> int:
        if misfit := city.sections.misfits.get(setting):
            raise ValueError(misfit)
        return chain_at(city, setting.tile, setting.heading)


def _lane(text: str) -> LaneUse:
    words = _BETWEEN_TURNS.sub(" ", text).split()
    if not words:
        raise ValueError('one of these lanes is empty. Give it its turns or "any", or delete a |.')
    for word in words:
        if word not in _TURNS and word not in _WHOLE_LANES:
            raise ValueError(_about_unknown(word))
    if len(words) == 1 and words[0] in _WHOLE_LANES:
        return _WHOLE_LANES[words[0]]
    turns = {_TURNS[word] for word in words if word in _TURNS}
    if len(turns) < len(words):
        raise ValueError(
            f'{quoted(text.strip())} is not one lane, which is "any", "bus", or has each turn once.'
            f" Put | between lanes, as in {_EXAMPLE}."
        )
    return LaneUse(turns_of(*turns))


def _about_unknown(word: str) -> str:
    if word in ("no", "not", "ban", "banned", "except"):
        return 'to ban a turn, list the others, as in "straight right".'
    if word in ("u", "uturn", "back", "reverse"):
        return "no lane is for turning back. Use left, straight and right."
    advice = suggestion(word, ["left", "straight", "right", "any", "bus"])
    return f'a lane takes left, straight and right, or "any" or "bus", not {quoted(word)}.{advice}'
