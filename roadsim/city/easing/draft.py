"""One attempt at easing: the lines for a given slack, each tile's share of them, and their faults.

Visit number `n` lies between the points `before[n]` and `before[n] + 1` of the stairs.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.easing.alignment import (
    OUTWARD,
    Alignment,
    Arcs,
    Reals,
    Skeletons,
    centers_of,
    roads_around,
    typed_skeletons,
)
from roadsim.city.easing.nodes import Arms, nodes_on
from roadsim.city.easing.polygons import Stairs, cross, polygons_of
from roadsim.city.easing.roads import Visits
from roadsim.city.easing.rounding import lines_of
from roadsim.city.grid import HALF_TILE_M, LANE_OFFSET_M, TILE_M
from roadsim.city.streets import Flags, Grid, Indices

SHORTEST_M: Final = 6.0  # a tile's share of a street, in which a truck can wait
TIGHTEST_M: Final = 5.99  # a radius, as of a typed bend
TIGHTEST_DECK_M: Final = 20.0
EDGE_M: Final = 3.0  # from a center line to the map's edge
FARTHEST_M: Final = 8.5  # from the typed road, so that the buildings beside it keep some room
APART_M: Final = 10.0  # between the center lines of two roads, whose sidewalks may be one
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
        self._skeletons = self._skeletons_on_lines()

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
        onward = ways.ravel().take(cells + np.array([1, width, -1, -width]), mode="clip")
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
        least_m = np.where(is_open[last], -np.inf, stations_m[last] + (every - last) * SHORTEST_M)
        most_m = stations_m[following] - (following - every) * SHORTEST_M
        stations_m = stations_m.clip(least_m, np.where(is_open[following], np.inf, most_m))
        return self._lines.within(every, stations_m)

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

    def blame(self) -> Reals:
        """By visit: how much more it should be strained."""
        blame = np.maximum(self._is_misshapen() | self._is_crowded(), self._blame_at_nodes())
        # The shape of a node comes from the tiles on either side of it too.
        goes_on, at_nodes = ~self._visits.is_first, blame * self._is_node
        beside = np.maximum(np.roll(at_nodes, 1) * goes_on, np.roll(at_nodes * goes_on, -1))
        return np.asarray(np.maximum(blame, BYSTANDER * beside))

    def _is_misshapen(self) -> Flags:
        """Too far from its characters, too tightly bent, or too short."""
        lines, stairs, (from_m, to_m) = self._lines, self._stairs, self._ports_m[self._points].T
        at, facings = lines.poses(lines.stations_m)
        is_far = (abs(cross(facings, stairs.points - at)) > FARTHEST_M)[self._points].any(axis=1)
        moved = self._skeletons.middles - centers_of(self._cells, self._arms.shape[1])
        is_far |= (np.maximum(abs(moved.real), abs(moved.imag)) > 1.4 * TILE_M)[self._tile]
        x, y = self._skeletons.middles.real, self._skeletons.middles.imag
        height_m, width_m = np.multiply(self._arms.shape, TILE_M)
        is_far |= (np.min([x, y, width_m - x, height_m - y], axis=0) < EDGE_M)[self._tile]
        rows = np.stack([lines.rows_at(from_m + UNMOVED_M), lines.rows_at(to_m - UNMOVED_M) + 1], 1)
        curvatures = abs(np.append(lines.arcs.curvature, 0)) * np.append(lines.arcs.length_m > 0, 0)
        tightest = np.maximum.reduceat(curvatures, rows.ravel())[::2]
        is_tight = tightest * np.where(self._is_flyover, TIGHTEST_DECK_M, TIGHTEST_M) > 1
        turns = abs(np.angle(lines.poses(to_m)[1] / lines.poses(from_m)[1]))
        is_alone = ~(np.roll(self._is_street, 1) & ~self._visits.is_first)
        is_alone &= ~np.roll(self._is_street & ~self._visits.is_first, -1)
        lane_m = to_m - from_m - LANE_OFFSET_M * turns
        is_short = lane_m < np.where(is_alone, SHORTEST_M, SHORTEST_M / 2) - 0.01
        is_short |= to_m - from_m < SHORTEST_M * 0.75
        return np.asarray(is_far | is_tight | (is_short & self._is_street))

    def _blame_at_nodes(self) -> Reals:
        """A junction that is cramped, or that leaves too little of the street beside it."""
        is_cramped = np.zeros(len(self._cells), np.bool_)
        is_cramped[self._node_tiles] = self._nodes.is_cramped.any(axis=1)
        is_short = (
            np.diff(self._ports_m[self._points])[:, 0] < SHORTEST_M * 0.75
        ) & self._is_street
        goes_on = ~self._visits.is_first
        is_beside = np.roll(is_short, 1) & goes_on | np.roll(is_short & goes_on, -1)
        is_cramped[self._tile[is_beside & self._is_node]] = True
        is_tee = np.bitwise_count(self._arms.flat[self._visits.cells]) == 3
        shares = np.where(is_tee & self._is_there.all(axis=1), BYSTANDER, 1)
        return np.asarray(is_cramped[self._tile] * shares)

    def _is_crowded(self) -> Flags:
        """Too near a road that is more than two tiles away along the roads."""
        alignment, width = self._without_lines(), self._arms.shape[1]
        which, others = roads_around(self._arms, centers_of(alignment.cells, width))
        own = alignment.cells[which]
        is_near = (
            abs(alignment.eased.middles[which] - alignment.skeletons(others).middles) < 2 * TILE_M
        )
        own, others = own[is_near], others[is_near]
        steps = np.array([1, width, -1, -width])

        def linked(cells: Indices) -> Indices:
            has_arm = self._arms.flat[cells][:, None] >> np.arange(4) & 1
            return np.column_stack([cells, cells[:, None] + steps * has_arm])

        are_apart = ~(linked(own)[:, :, None] == linked(others)[:, None]).any(axis=(1, 2))
        own, others = own[are_apart], others[are_apart]
        one, other = alignment.skeletons(own), alignment.skeletons(others)
        clash = np.minimum(one.away_m(other.middles), other.away_m(one.middles)) < APART_M
        return np.isin(self._visits.cells, own[clash])

    def _moved(self) -> Flags:
        """By tile."""
        typed, found = typed_skeletons(self._arms, self._cells), self._skeletons
        off_m = abs(found.ports - typed.ports) + TILE_M * abs(found.facings - typed.facings)
        has_arm = self._arms.flat[self._cells][:, None] >> np.arange(4) & 1
        return np.asarray((off_m * has_arm > UNMOVED_M).any(axis=1))

    def _without_lines(self) -> Alignment:
        moved, none = self._moved(), np.zeros(0, np.intp)
        eased = Skeletons(*(each[moved] for each in self._skeletons))
        return Alignment(self._arms, self._cells[moved], eased, self._lines.arcs, none, none)

    def alignment(self) -> Alignment:
        moved, bare, arcs = self._moved(), self._without_lines(), self._lines.arcs
        visits = np.flatnonzero(moved[self._tile] & (self._is_street | self._is_flyover))
        entries = self._visits.entries[visits]
        lines = 2 * (np.cumsum(moved) - 1)[self._tile[visits]] + (
            entries & self._is_flyover[visits]
        )
        from_arm, (from_m, to_m) = (
            np.zeros(2 * moved.sum(), np.intp),
            np.zeros((2, 2 * moved.sum())),
        )
        from_arm[lines], (from_m[lines], to_m[lines]) = (
            entries,
            self._ports_m[self._points[visits]].T,
        )

        firsts = self._lines.rows_at(from_m)
        counts = self._lines.rows_at(to_m) - firsts + 1
        of = np.repeat(np.arange(len(counts)), counts)
        rows = np.arange(len(of)) + (firsts - np.cumsum(counts) + counts)[of]
        starts_m = np.maximum(arcs.station_m[rows], from_m[of])
        lengths_m = np.minimum(arcs.station_m[rows] + arcs.length_m[rows], to_m[of]) - starts_m
        rows, of, starts_m, lengths_m = (
            a[lengths_m > UNMOVED_M] for a in (rows, of, starts_m, lengths_m)
        )
        poses = arcs.poses(rows, starts_m - arcs.station_m[rows])
        parts = Arcs(*poses, arcs.curvature[rows], lengths_m, starts_m)
        first_part = np.searchsorted(of, np.arange(len(counts) + 1))
        return Alignment(self._arms, bare.cells, bare.eased, parts, first_part, from_arm)
