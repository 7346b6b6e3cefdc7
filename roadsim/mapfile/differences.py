"""How to type one version of a city into another of the same size."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from roadsim.mapfile.city import City
from roadsim.mapfile.edits import LONGEST_EDIT, Run, line_for, typed_rows
from roadsim.mapfile.legend import TILE_CHARACTERS
from roadsim.mapfile.settings import JunctionSetting, StreetSetting


class Differences(NamedTuple):
    """Done in this order, each leaves a sound map. Comments and markers are not among them."""

    deleted: list[str]  # lines of settings with no value
    runs: list[Run]
    added: list[str]


def differences(old: City, new: City) -> Differences:
    """Of the grid, the streets and the junctions, which are all that building changes."""
    before, after = _placed(old), _placed(new)
    return Differences(
        [line_for(old, each).partition(":")[0] + ":" for each in before if each not in after],
        list(_runs(old, new)),
        # In an order a semicolon would start a comment. It can only be in a name.
        [line_for(new, each).replace(";", ",") for each in after if each not in before],
    )


def _placed(city: City) -> dict[StreetSetting | JunctionSetting, None]:
    return dict.fromkeys((*city.settings.streets, *city.settings.junctions))


def _runs(old: City, new: City) -> Iterator[Run]:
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
