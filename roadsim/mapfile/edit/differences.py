"""How to type one version of a city into another of the same size."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from roadsim.city.settings import TileSetting
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.carrying import Moves, moves_between
from roadsim.mapfile.edit.edits import LONGEST_EDIT, Run, typed_rows, unmarked
from roadsim.mapfile.edit.subjects import OVERRULING
from roadsim.mapfile.syntax.legend import TILE_CHARACTERS
from roadsim.mapfile.syntax.settings.headings import Spot
from roadsim.mapfile.syntax.settings.setting_lines import (
    DEMAND_FIELDS,
    demand_lines,
    head_and_value,
    key_for,
    placed_settings,
)


class Differences(NamedTuple):
    """The runs are typed first, and then all lines at once. Comments and markers are left out."""

    runs: list[Run]
    deleted: list[str]  # lines of settings with no value
    added: list[str]


class _Line(NamedTuple):
    key: str
    uses_name: bool
    head: str
    value: str


def differences(old: CityMap, new: CityMap) -> Differences:
    """Of the grid and the lines about its places, which are all that building changes."""
    # Typing the runs carries the lines along, so only what differs after that is to be said.
    before, after = _lines(old, moves_between(old, new)), _lines(new, {})
    # A line about a tile would change the one that overrules it, unless that is given too.
    keys = {line.key for line in before.keys() ^ after.keys() if not line.uses_name}
    restated = {line for line in after if line.uses_name and line.key in keys & set(OVERRULING)}
    # Building gives walks to a map that has none, and changes them no further.
    if bool(old.settings.walks) != bool(new.settings.walks):
        for lines, city in ((before, old), (after, new)):
            walks = demand_lines(city.settings, "walks")
            lines |= dict.fromkeys(_Line("walks", False, *each) for each in walks)
    # A rate that has followed the buildings down to zero has forgotten where it came from.
    for field in DEMAND_FIELDS:
        for was, now in zip(*(demand_lines(c.settings, field) for c in (old, new)), strict=False):
            if was != now and was[1].startswith("0 "):
                after[_Line(now[0], False, *now)] = None
    return Differences(
        list(_runs(old, new)),
        [f"{line.head}:" for line in before if line not in after],
        # In an order a semicolon would start a comment. It can only be in a name.
        [
            f"{line.head}: {line.value}".replace(";", ",")
            for line in after
            if line not in before or line in restated
        ],
    )


def _lines(city: CityMap, moves: Moves) -> dict[_Line, None]:
    found: list[_Line] = []
    for setting in placed_settings(city.settings):
        key, moved, uses_name = key_for(setting), [setting], False
        if isinstance(setting, TileSetting) and not (uses_name := bool(setting.named)):
            spot = Spot.of(setting)
            moved = [each.given(setting) for each in moves.get((key, spot), [spot])]
        found += (_Line(key, uses_name, *head_and_value(each, city.settings)) for each in moved)
    return dict.fromkeys(found)


def _runs(old: CityMap, new: CityMap) -> Iterator[Run]:
    for y, rows in enumerate(zip(typed_rows(old), typed_rows(new), strict=True)):
        if rows[0] == rows[1]:
            continue
        was, now = _plain(old, y, rows[0]), _plain(new, y, rows[1])
        run = ""
        for x, (before, after) in enumerate(zip(was + ".", now + ".", strict=True)):
            if run and (before == after or len(run) == LONGEST_EDIT):
                yield (x - len(run), y), run
                run = ""
            run += after * (before != after)


def _plain(city: CityMap, y: int, row: str) -> str:
    return "".join(
        "." if each.isspace() else each if each in TILE_CHARACTERS else unmarked(city, (x, y))
        for x, each in enumerate(row)
    )
