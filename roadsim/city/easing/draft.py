"""One attempt at easing: the lines for a given slack, each tile's share of them, and their faults.

Visit number `n` lies between the points `before[n]` and `before[n] + 1` of the stairs.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.cells import counted_out, steps_on
from roadsim.city.easing.alignment import (
    OUTWARD,
    Alignment,
    Arcs,
    Reals,
    Skeletons,
    centers_of,
    typed_skeletons,
)
from roadsim.city.easing.nodes import Arms, nodes_on
from roadsim.city.easing.polygons import Stairs, cross, polygons_of
from roadsim.city.easing.roads import Visits
from roadsim.city.easing.rounding import lines_of
from roadsim.city.easing.spacing import Spacing
from roadsim.city.grid import HALF_TILE_M, LANE_OFFSET_M, TILE_M
from roadsim.city.streets import Flags, Grid, Indices

SHARE_M: Final = 6.0  # of its street, that a tile gets if there is room
SLIMMEST_M: Final = 1.0
SHORTEST_M: Final = 4.6  # of a street's lane. A truck that waits there is just out of the way
TIGHTEST_M: Final = 5.99  # a radius, as of a typed bend
TIGHTEST_DECK_M: Final = 12.0  # or it would leave the straight strip that its deck is taken for
EDGE_M: Final = 3.0  # from a center line to the map's edge
FARTHEST_M: Final = 8.5  # from the typed road, so that the buildings beside it keep some room
FARTHEST_TILES: Final = 1.4  # from the middle of a tile to that of its road, along it too
UNMOVED_M: Final = 1e-4
BYSTANDER: Final = 0.5  # the blame of a through road, so that its side street gives way first


class Draft:
    def __init__(
        self, arms: Grid, ways: Grid, is_flyover: Flags, visits: Visits, slack_m: Reals
    ) -> None:
        self._arms, self._visits = arms, visits
        self._before = np.arange(len(slack_m)) + np.cumsum(visits.is_first) - 1
        self._cells, self._tile = np.unique(visits.cells, return_inverse=True)
        own = arms.flat[visits.cells]
        self._is_node, self._is_flyover = np.bitwise_count(own) > 2, is_flyover.flat[visits.cells]
        # By visit, and then its entry and its exit.
        self._points = self._before[:, None] + np.arange(2)
        self._sides = np.stack([visits.entries, visits.exits], 1)
        self._is_there: Flags = own[:, None] >> self._sides & 1 == 1
        self._is_street = ~self._is_node & self._is_there.all(axis=1)

        self._stairs = self._stairs_with(slack_m)
        self._lines = lines_of(polygons_of(self._stairs), self._stairs)
        self._node_tiles, self._node_arms = self._arms_of_nodes(ways)
        self._nodes = nodes_on(self._lines, self._node_arms)
        self._ports_m = self._shared_out_m()
        self._skeletons, self._is_moved = self._skeletons_on_lines(), self._moved()
        self._eased = Skeletons(*(each[self._is_moved] for each in self._skeletons))

    def _stairs_with(self, slack_m: Reals) -> Stairs:
        count, centers = self._before[-1] + 2, centers_of(self._visits.cells, self._arms.shape[1])
        points, ways = np.zeros((2, count), np.complex128)
        points[self._points] = centers[:, None] + HALF_TILE_M * OUTWARD[self._sides]
        ways[self._points] = OUTWARD[self._sides] * (-1, 1)
        slacks_m = np.full(count, np.inf)
        np.minimum.at(slacks_m, self._points, slack_m[:, None])
        is_last, is_link = np.ones(count, np.bool_), np.zeros(count, np.bool_)
        is_last[self._before], is_link[self._points] = False, self._is_there
        return Stairs(points, slacks_m, ways, is_last, is_link & (is_last | np.roll(is_last, 1)))

    def _arms_of_nodes(self, ways: Grid) -> tuple[Indices, Arms]:
        tiles, node = np.unique(self._tile[self._is_node], return_inverse=True)
        points, senses = np.zeros((2, len(tiles), 4), np.intp)
        where = node[:, None], self._sides[self._is_node]
        points[where], senses[where] = self._points[self._is_node], (-1, 1)
        cells, arm, width = self._cells[tiles, None], np.arange(4), self._arms.shape[1]
        is_there = self._arms.flat[cells] >> arm & 1 == 1
        may_turn = is_there & np.isin(tiles, self._tile[~self._is_flyover])[:, None]
        onward = ways.ravel().take(cells + steps_on(width), mode="clip")
        return tiles, Arms(
            points,
            senses,
            is_there,
            self._stairs.is_pinned[points],
            is_link=np.bincount(points.ravel())[points] > 1,
            leads_in=may_turn & (onward >> (arm ^ 2) & 1 == 1),
            leads_out=may_turn & (ways.flat[cells] >> arm & 1 == 1),
        )

    def _shared_out_m(self) -> Reals:
        """The station of each point. The tiles of a street make room for the nodes at its ends."""
        stations_m, arms = self._lines.stations_m.copy(), self._node_arms
        stations_m[arms.points] = self._nodes.ports_m
        is_set, every = self._stairs.is_pinned.copy(), np.arange(len(stations_m))
        is_set[arms.points] = True
        is_open = ~is_set & (self._stairs.is_first | self._stairs.is_last)
        last = np.maximum.accumulate(every * (is_set | is_open))
        following = np.minimum.accumulate(np.where(is_set | is_open, every, every[-1])[::-1])[::-1]
        from_m = np.where(is_open[last], -np.inf, stations_m[last])
        to_m = np.where(is_open[following], np.inf, stations_m[following])
        each_m = np.minimum((to_m - from_m) / np.maximum(following - last, 1), SHARE_M)
        least_m, most_m = from_m + (every - last) * each_m, to_m - (following - every) * each_m
        return self._lines.within(every, stations_m.clip(least_m, most_m))

    def _skeletons_on_lines(self) -> Skeletons:
        """By tile. A dead end keeps its length."""
        at, facings = self._lines.poses(self._ports_m)
        at, outward = at[self._points], facings[self._points] * (-1, 1)
        found = typed_skeletons(self._arms, self._cells)
        tips = ((at - HALF_TILE_M * outward) * self._is_there).sum(axis=1)
        halfway = self._lines.poses(self._ports_m[self._points].mean(axis=1))[0]
        found.middles[self._tile] = np.where(self._is_street, halfway, tips)
        found.middles[self._node_tiles] = self._nodes.middles
        found.ports[:] = found.middles[:, None]
        visit, side = np.nonzero(self._is_there)
        where = self._tile[visit], self._sides[visit, side]
        found.ports[where], found.facings[where] = at[visit, side], outward[visit, side]
        return found

    def blame(self, spacing: Spacing) -> Reals:
        """By visit: how much more it should be strained."""
        is_short, is_crowded = self._is_short(), np.zeros(len(self._cells), np.bool_)
        is_crowded[self._is_moved] = spacing.is_crowded(self._cells[self._is_moved], self._eased)
        is_cramped = np.zeros(len(self._cells), np.bool_)
        is_cramped[self._node_tiles] = self._nodes.is_cramped.any(axis=1)
        is_cramped[self._tile[self._visits.beside(is_short) & self._is_node]] = True
        at_nodes = is_cramped[self._tile] * np.where(self._is_main(), BYSTANDER, 1)
        # The shape of a node comes from the tiles on either side of it too.
        at_nodes = np.maximum(at_nodes, BYSTANDER * self._visits.beside(at_nodes))
        is_faulty = self._is_astray() | self._is_tight() | is_crowded[self._tile]
        return np.where(is_faulty, 1, at_nodes)

    def _is_main(self) -> Flags:
        """Through a node where the other road ends, or goes on at once to a second carriageway."""
        is_side = self._is_node & (self._visits.beside(self._is_node) | ~self._is_there.all(axis=1))
        return np.asarray(np.isin(self._tile, self._tile[is_side]) & ~is_side)

    def _is_astray(self) -> Flags:
        """Too far from its characters, or off the map."""
        (at, facings), middles = self._lines.poses(self._lines.stations_m), self._skeletons.middles
        is_far = abs(cross(facings, self._stairs.points - at)) > FARTHEST_M
        moved = middles - centers_of(self._cells, self._arms.shape[1])
        is_out = np.maximum(abs(moved.real), abs(moved.imag)) > FARTHEST_TILES * TILE_M
        x, y = middles.real, middles.imag
        height_m, width_m = np.multiply(self._arms.shape, TILE_M)
        is_out |= np.min([x, y, width_m - x, height_m - y], axis=0) < EDGE_M
        return np.asarray(is_far[self._points].any(axis=1) | is_out[self._tile])

    def _is_tight(self) -> Flags:
        arcs, within_m = self._lines.arcs, self._ports_m[self._points] + (UNMOVED_M, -UNMOVED_M)
        curvatures = np.append(abs(arcs.curvature) * (arcs.length_m > 0), 0)
        tightest = np.maximum.reduceat(
            curvatures, np.add(self._lines.rows_at(within_m), (0, 1)).ravel()
        )
        return np.asarray(
            tightest[::2] * np.where(self._is_flyover, TIGHTEST_DECK_M, TIGHTEST_M) > 1
        )

    def _is_short(self) -> Flags:
        """A tile that the nodes have squeezed out, or a street with no room to wait in."""
        (from_m, to_m), facings = self._ports_m[self._points].T, self._lines.poses(self._ports_m)[1]
        turns = abs(np.angle(facings[self._before + 1] / facings[self._before]))
        lane_m = to_m - from_m - LANE_OFFSET_M * turns
        is_part = self._is_street | self._is_flyover
        street = np.cumsum(self._visits.is_first | ~is_part)
        street_m = np.bincount(street, lane_m * is_part)[street]
        return np.asarray(
            self._is_street & ((to_m - from_m < SLIMMEST_M) | (street_m < SHORTEST_M))
        )

    def _moved(self) -> Flags:
        """By tile."""
        points = self._stairs.points
        at, facings = self._lines.poses(self._ports_m)
        is_off = abs(at - points) + TILE_M * abs(facings - self._stairs.ways) > UNMOVED_M
        is_off = (is_off[self._points] & self._is_there).any(axis=1)
        return np.bincount(self._tile, is_off) > 0

    def alignment(self) -> Alignment:
        moved, arcs = self._is_moved, self._lines.arcs
        visits = np.flatnonzero(moved[self._tile] & (self._is_street | self._is_flyover))
        entries = self._visits.entries[visits]
        is_second = entries & self._is_flyover[visits]
        lines = 2 * (np.cumsum(moved) - 1)[self._tile[visits]] + is_second
        from_arm = np.zeros(2 * moved.sum(), np.intp)
        from_m, to_m = np.zeros((2, len(from_arm)))
        from_arm[lines] = entries
        from_m[lines], to_m[lines] = self._ports_m[self._points[visits]].T

        firsts = self._lines.rows_at(from_m)
        counts = self._lines.rows_at(to_m) - firsts + 1
        of, nth = counted_out(counts)
        rows = firsts[of] + nth
        starts_m = np.maximum(arcs.station_m[rows], from_m[of])
        lengths_m = np.minimum(arcs.station_m[rows] + arcs.length_m[rows], to_m[of]) - starts_m
        rows, of, starts_m, lengths_m = (
            a[lengths_m > UNMOVED_M] for a in (rows, of, starts_m, lengths_m)
        )
        poses = arcs.poses(rows, starts_m - arcs.station_m[rows])
        parts = Arcs(*poses, arcs.curvature[rows], lengths_m, starts_m)
        first_part = np.searchsorted(of, np.arange(len(counts) + 1))
        return Alignment(self._arms, self._cells[moved], self._eased, parts, first_part, from_arm)
