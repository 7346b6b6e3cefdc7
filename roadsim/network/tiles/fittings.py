"""What a map's lines have done to single tiles: lanes of their own, and barriers."""

from __future__ import annotations

import hashlib
from functools import cache, lru_cache
from typing import Final, NamedTuple

from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.lanes.strips import Row, usual_row


class Fittings(NamedTuple):
    rows: tuple[Row, ...] = ((),) * 4  # by arm. An empty one is as usual
    is_turning_place: bool = False
    is_gated: bool = False  # so that no driveway or parked car may be there


NO_FITTINGS: Final = Fittings()


@cache
def number_of(fittings: Fittings) -> int:
    """Of 40 bits, and the same in any city."""
    return int.from_bytes(hashlib.blake2s(repr(fittings).encode(), digest_size=5).digest())


@lru_cache(maxsize=2)  # for a city before and after an edit
def fittings_of(city: City) -> dict[Tile, Fittings]:
    """Of the tiles that have any."""
    rows, places = city.sections.rows, city.barriers.turning_places
    gated = {tile for tile, _ in city.barriers.gated}
    found, side = {}, city.settings.driving_side
    for tile in sorted({*rows, *places, *gated}):
        own, has_turns = rows.get(tile, {}), city.roads.arm_count(tile) > 2
        driven = tuple(_as_driven(own.get(arm, ()), has_turns, side) for arm in range(4))
        found[tile] = Fittings(driven, tile in places, tile in gated)
    return {tile: fittings for tile, fittings in found.items() if fittings != NO_FITTINGS}


@cache
def _as_driven(row: Row, has_turns: bool, side: int) -> Row:
    """Arrows count only where they lead into a junction, so a ban changes no tile but that."""
    row = tuple(
        strip._replace(
            offset_m=round(strip.offset_m, 6) + 0.0,  # which makes 0 of -0
            turns=strip.turns * (has_turns and not strip.leaves),
        )
        for strip in row
    )
    ways = {strip.leaves for strip in row}
    return () if row == usual_row(True in ways, False in ways, side) else row
