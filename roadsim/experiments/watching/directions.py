"""The streets of a city, each direction by itself: what they are called and where they lie."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np
import shapely

from roadsim.city.city import City
from roadsim.city.courses import Course, center_line
from roadsim.city.easing.alignment import Points, Reals, centers_of
from roadsim.city.grid import Form, Tile
from roadsim.city.streets import Indices
from roadsim.compiled.records import NOBODY
from roadsim.network.network import Network, allows, neighbor
from roadsim.network.users import User

APART_M: Final = 1.5  # between the points that are taken of a bend
STRAYING_M: Final = 0.1  # of a center line from its road, so that it needs few points


class Direction(NamedTuple):
    """Of a street, from a junction, a dead end or a turning place to the next."""

    name: str  # or ""
    tile: Tile  # near its middle. For a link, that which it leads into
    heading: int  # with which traffic enters that tile
    moves: Indices
    street: int  # of the network, where a blind road is one street, out and back
    is_link: bool  # between junctions that touch, so that it has no tile of its own
    is_ring: bool  # of a roundabout
    limit_mps: float


class Directions:
    """A *move* leads from one tile onto the next. Those of a street follow each other.

    The network's spans stand for them, in the order of their lanes. Only a street's first lane
    has them all, so the others' come last and belong to no direction.
    """

    def __init__(self, city: City, network: Network) -> None:
        self.city, self.network = city, network
        spans, streets = network.spans, network.streets
        street = network.lanes["street"][spans["lane"]]
        is_beside = streets["first_lane"][street] != spans["lane"]
        self.spans: Indices = np.lexsort((spans["from_m"], spans["lane"], is_beside))
        own = self.spans[: np.count_nonzero(~is_beside)]
        # By move. A cell is a tile's place in reading order.
        self.street: Indices = street[own]
        self.onto: Indices = self._unbordered(np.searchsorted(network.first_span, own, "right") - 1)
        self.off: Indices = np.roll(self.onto, 1)
        firsts = np.flatnonzero(np.diff(self.street, prepend=NOBODY))
        lasts = np.append(firsts, len(own))[1:] - 1
        starts = streets["start"][self.street[firsts]]
        is_loop = network.lanes["junction"][spans["lane"][own[firsts]]] == NOBODY
        self.off[firsts] = np.where(is_loop, self.onto[lasts], self._unbordered(starts >> 2))
        steps = centers_of(self.onto, city.width) - centers_of(self.off, city.width)
        self.way: Indices = np.round(np.angle(steps) / (np.pi / 2)).astype(np.intp) & 3
        self.way[firsts[~is_loop]] = starts[~is_loop] & 3  # a one-way street may come from nowhere
        # Along its street. A move ends at the middle of a tile, or as it enters a junction.
        lengths_m = network.lanes["length_m"][spans["lane"][own]]
        self.end_m: Reals = np.minimum(spans["from_m"][own] + spans["length_m"][own] / 2, lengths_m)
        start_m = np.roll(self.end_m, 1)
        start_m[firsts] = np.where(is_loop, self.end_m[lasts] - lengths_m[lasts], 0)
        self.length_m: Reals = self.end_m - start_m
        # By lane. One that opens on the way ends with its street.
        self.end_move: Indices = np.searchsorted(self.street, network.lanes["street"], "right")
        self._first_move = self.end_move - np.bincount(spans["lane"])

    @cached_property
    def all(self) -> list[Direction]:
        city = self.city
        runs = city.streets.runs_at(*np.divmod(self.off, city.width)[::-1], self.way)
        chains, names = city.streets.chain[runs], city.gazetteer.names if city.gazetteer else {}
        begins = np.flatnonzero(np.diff(self.street, prepend=NOBODY) | np.diff(chains, prepend=0))
        grouped: dict[tuple[int, int], Indices] = {}
        for first, end in pairwise([*begins.tolist(), len(runs)]):
            key = int(self.street[first]), int(chains[first])
            # A road with no junction at all is traced from any tile, so its start may come last.
            grouped[key] = np.array([*range(first, end), *grouped.get(key, ())])
        lanes, found = self.network.lanes[self.network.streets["first_lane"]], []
        for (street, chain), moves in grouped.items():
            middle, lane = moves[max(len(moves) // 2 - 1, 0)], lanes[street]
            name = names.get(int(city.streets.street[chain]), "")
            place = self.tile_of(self.onto[middle]), int(self.way[middle])
            is_link = lane.length_m == 0
            limit_mps = lane.limit_mps if is_link else float(city.limits_mps[runs[middle]])
            found.append(Direction(name, *place, moves, street, is_link, lane.is_ring, limit_mps))
        return found

    def move_at(self, tile: Tile, heading: int) -> int | None:
        """That onto a tile with this heading or, where there is none, that off it."""
        for cells in (self.onto, self.off):
            fits = (cells == tile[1] * self.city.width + tile[0]) & (self.way == heading)
            if self.city.contains(tile) and fits.any():
                return int(fits.argmax())
        return None

    def lanes_at(self, move: int) -> list[int]:
        """From the side that traffic keeps to. A shoulder is none."""
        return [row for row in self._lanes[self.street[move]] if self._first_move[row] <= move]

    @cached_property
    def _lanes(self) -> list[list[int]]:
        """By street."""
        lanes, side, found = self.network.lanes, self.network.extent[0].side, []
        for row in self.network.streets["first_lane"].tolist():
            rows = [row]
            while (row := neighbor(lanes[rows[0]], side)) != NOBODY:
                rows.insert(0, row)
            while (row := neighbor(lanes[rows[-1]], -side)) != NOBODY:
                rows.append(row)
            found.append([row for row in rows if allows(lanes[row], User.BUS)])
        return found

    def center_line(self, moves: Indices) -> Points:
        """In meters, from the middle of the tile before these to that of their last."""
        start, end = (
            complex(*self.city.middle_of(self.tile_of(cell)))
            for cell in (self.off[moves[0]], self.onto[moves[-1]])
        )
        across = (
            self._across(*two) for two in pairwise(moves) if self.off[two[0]] != self.onto[two[0]]
        )
        points = np.concatenate([[start], *across, [end]])
        line = shapely.linestrings(points.real, points.imag).simplify(STRAYING_M)
        return np.asarray(shapely.get_coordinates(line) @ (1, 1j))

    def tile_of(self, cell: int) -> Tile:
        return divmod(int(cell), self.city.width)[::-1]

    def _across(self, move: int, next_move: int) -> Points:
        """The center line on the tile between two moves."""
        city, cell = self.city, self.onto[move]
        from_arm, to_arm = int(self.way[move]) ^ 2, int(self.way[next_move])
        alignment, is_flyover = city.alignment, bool(city.forms.flat[cell] == Form.FLYOVER)
        line = alignment.line_on(self.tile_of(cell), to_arm, is_flyover)
        parts = np.arange(*alignment.parts_of(line).indices(len(alignment.parts.start)))
        if len(parts):
            rows, shares = np.repeat(parts, 4), np.tile([0, 1 / 3, 2 / 3, 1], len(parts))
            points = alignment.parts.poses(rows, shares * alignment.parts.length_m[rows])[0]
            return points if alignment.from_arm[line] == from_arm else points[::-1]
        curve = center_line(Course.of(int(city.courses.flat[cell])), from_arm, to_arm)
        return np.asarray(centers_of(cell, city.width) + curve.points(APART_M))

    def _unbordered(self, cells: Indices) -> Indices:
        y, x = np.divmod(cells, self.city.width + 2)
        return np.asarray((y - 1) * self.city.width + x - 1, np.intp)
