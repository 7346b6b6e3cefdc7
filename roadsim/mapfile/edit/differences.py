"""How to type one version of a city into another of the same size."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from roadsim.city.settings import TileSetting, ZoneSetting
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.carrying import Moves, moves_between
from roadsim.mapfile.edit.edits import (
    LONGEST_EDIT,
    Run,
    line_for,
    tile_settings,
    typed_rows,
    unmarked,
)
from roadsim.mapfile.syntax.legend import TILE_CHARACTERS


class Differences(NamedTuple):
    """Done in this order, each leaves a sound map. Comments and markers are not among them."""

    runs: list[Run]
    deleted: list[str]  # lines of settings with no value
    added: list[str]


def differences(old: CityMap, new: CityMap) -> Differences:
    """Of the grid, the streets and the junctions, which are all that building changes."""
    # Typing the runs carries the lines along, so only what differs after that is to be said.
    before, after = _placed(old, moves_between(old, new)), _placed(new, {})
    return Differences(
        list(_runs(old, new)),
        [line_for(old, each).partition(":")[0] + ":" for each in before if each not in after],
        # In an order a semicolon would start a comment. It can only be in a name.
        [line_for(new, each).replace(";", ",") for each in after if each not in before],
    )


def _placed(city: CityMap, moves: Moves) -> dict[TileSetting | ZoneSetting, None]:
    moved = (
        replace(each, tile=tile)
        for key, each in tile_settings(city)
        for tile in moves.get((key, each.tile), [each.tile])
    )
    return dict.fromkeys([*moved, *city.settings.zones])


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
