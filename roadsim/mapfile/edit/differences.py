"""How to type one version of a city into another of the same size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from roadsim.city.settings import JunctionSetting, StreetSetting
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.carrying import Moves, moves_between
from roadsim.mapfile.edit.edits import LONGEST_EDIT, Run, line_for, typed_rows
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


def _placed(city: CityMap, moves: Moves) -> dict[StreetSetting | JunctionSetting, None]:
    lines: dict[str, Sequence[StreetSetting | JunctionSetting]] = {
        "street": city.settings.streets,
        "junction": city.settings.junctions,
    }
    return dict.fromkeys(
        replace(each, tile=tile)
        for key, settings in lines.items()
        for each in settings
        for tile in moves.get((key, each.tile), [each.tile])
    )


def _runs(old: CityMap, new: CityMap) -> Iterator[Run]:
    for y, rows in enumerate(zip(typed_rows(old), typed_rows(new), strict=True)):
        if rows[0] == rows[1]:
            continue
        was, now = ("".join(map(_plain, row)) for row in rows)
        run = ""
        for x, (before, after) in enumerate(zip(was + ".", now + ".", strict=True)):
            if run and (before == after or len(run) == LONGEST_EDIT):
                yield (x - len(run), y), run
                run = ""
            run += after * (before != after)


def _plain(character: str) -> str:
    return "." if character.isspace() else character if character in TILE_CHARACTERS else "+"
