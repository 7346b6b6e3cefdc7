"""Which parts of a network an edit has left as they were, and their rows in the new one."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import TILE_M, Tile
from roadsim.city.streets import Indices
from roadsim.compiled.records import NOBODY, raw
from roadsim.network.ground import bordered
from roadsim.network.network import Network
from roadsim.network.tiles.catalog import keys_of

UNMOVED_M: Final = 0.002


class Match(NamedTuple):
    """The new row of each old one, or NOBODY."""

    spans: NDArray[np.int32]
    lanes: NDArray[np.int32]  # that are the same from their start through the junction at their end
    streets: NDArray[np.int32]


def are_alike(old: Network, new: Network) -> bool:
    """Whether they share their roads, and differ in nothing that a car's plans rest on."""
    names = ("streets", "lanes", "junctions", "land")
    tables = ((raw(getattr(old, name)), raw(getattr(new, name))) for name in names)
    return old.spans is new.spans and all(np.array_equal(*pair) for pair in tables)


def match_networks(old: tuple[City, Network], new: tuple[City, Network], offset: Tile) -> Match:
    (old_city, was), (new_city, now) = old, new
    cells = np.repeat(np.arange(len(was.solid), dtype=np.int32), np.diff(was.first_span))
    y, x = np.divmod(cells, old_city.width + 2)
    # What has moved off the map lands on its border, where there is no road.
    x, y = (x + offset[0]).clip(0, new_city.width + 1), (y + offset[1]).clip(0, new_city.height + 1)
    moved = y * (new_city.width + 2) + x

    (old_kinds, old_keys, _), (new_kinds, new_keys, _) = map(keys_of, (old_city, new_city))
    keeps_side = was.extent[0].side == now.extent[0].side
    kind_of = {key: kind for kind, key in enumerate(new_keys, 1) if keeps_side}
    kinds = np.array([NOBODY, *(kind_of.get(key, NOBODY) for key in old_keys)])
    same = np.flatnonzero(kinds[old_kinds[cells]] == new_kinds[moved])
    rows = now.first_span[moved[same]] + same - was.first_span[cells[same]]
    is_level = abs(now.spans["from_m"][rows] - was.spans["from_m"][same]) < UNMOVED_M
    is_level &= _nth_pieces(now, rows) == _nth_pieces(was, same)
    is_level &= now.spans["level"][rows] == was.spans["level"][same]
    is_level &= ~np.isin(cells[same], _reshaped(old_city, new_city, offset))
    same, rows = same[is_level], rows[is_level]

    spans = np.full(len(was.spans), NOBODY, np.int32)
    lanes = np.full(len(was.lanes), NOBODY, np.int32)
    spans[same], lanes[was.spans["lane"][same]] = rows, now.spans["lane"][rows]
    lanes[was.spans["lane"][spans == NOBODY]] = NOBODY
    streets = np.append(now.lanes["street"], np.int32(NOBODY))[lanes[was.streets["first_lane"]]]
    return Match(spans, lanes, streets)


def _nth_pieces(network: Network, rows: Indices) -> Indices:
    """Among those of their lanes, for these spans."""
    pieces = network.spans["piece"][rows]
    return np.asarray(
        (pieces - network.lanes["first_piece"][network.spans["lane"][rows]]) * (pieces >= 0)
    )


def _reshaped(old: City, new: City, offset: Tile) -> Indices:
    """The old network's cells whose roads are eased differently now."""
    (dx, dy), (y, x) = offset, np.divmod(old.alignment.cells, old.width)
    new_y, new_x = np.divmod(new.alignment.cells, new.width)
    x, y = np.append(x, new_x - dx), np.append(y, new_y - dy)
    fits = (x >= max(0, -dx)) & (x < min(old.width, new.width - dx))
    fits &= (y >= max(0, -dy)) & (y < min(old.height, new.height - dy))
    cells = (y * old.width + x)[fits]
    was = old.alignment.skeletons(cells)
    now = new.alignment.skeletons(((y + dy) * new.width + x + dx)[fits])
    off_m = abs(now.ports - was.ports - TILE_M * complex(dx, dy))
    off_m += TILE_M * abs(now.facings - was.facings)
    return bordered(old, cells[(off_m > UNMOVED_M).any(axis=1)])
