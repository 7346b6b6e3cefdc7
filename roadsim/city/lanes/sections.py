"""The cross-sections that `lanes` lines give to streets, tile by tile."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from roadsim.city.courses import Course
from roadsim.city.easing.alignment import Alignment
from roadsim.city.grid import GENTLE_M, LEFT_TO_RIGHT, TILE_M, Tile, Turn, beside
from roadsim.city.lanes.strips import (
    MOST_LANES,
    Row,
    from_beyond,
    row_of,
    turns_of,
    usual_lanes,
)
from roadsim.city.lanes.tapers import Lanes, Stretch, across_tiles, rows_along
from roadsim.city.lanes.turns import Fork, at_each_fork, fitted, spelled_out
from roadsim.city.roads import Roads, Visit
from roadsim.city.rules.barriers import Barriers
from roadsim.city.rules.controls import Controls
from roadsim.city.rules.one_ways import require_direction
from roadsim.city.settings import LanesSetting, LaneUse, Use
from roadsim.city.streets import Grid

Approach = tuple[Tile, int]  # a junction's tile or a street's last, and the heading into it


class Ground(NamedTuple):
    """What lanes are laid on."""

    roads: Roads
    ways: Grid
    courses: np.ndarray
    alignment: Alignment
    controls: Controls
    barriers: Barriers
    gateways: frozenset[Tile]
    side: int


class Sections:
    """Of the streets that have a line. Of two lines for one direction, the later counts."""

    def __init__(self, ground: Ground | None, settings: tuple[LanesSetting, ...]) -> None:
        # By tile and arm. A street's tile has those lanes alone that cross all of it, and a
        # junction's has the turns that are made on that very tile.
        self.rows: dict[Tile, dict[int, Row]] = defaultdict(dict)
        self.misfits: dict[LanesSetting, str] = {}  # in words that follow the place
        self.lanes: dict[Approach, Lanes] = {}  # from left to right, with the turns that are there
        self._links: dict[Approach, Lanes] = {}
        if ground is not None:
            self._ground = ground
            for setting in settings:
                try:
                    self._lay(setting)
                except ValueError as fault:
                    self.misfits[setting] = str(fault)
        self.rows = dict(self.rows)

    @cached_property
    def allowed_turns(self) -> dict[Approach, int]:
        """For cars, on each junction tile that has marked lanes. Every other turn is banned."""
        found = {
            (tile, arm ^ 2): reduce(or_, (strip.turns for strip in row if not strip.leaves), 0)
            for tile, rows in self.rows.items()
            for arm, row in rows.items()
            if self._ground.roads.arm_count(tile) > 2
        }
        return {approach: turns for approach, turns in found.items() if turns}

    def _lay(self, setting: LanesSetting) -> None:
        visits = self._street_of(setting)
        end, start = visits[-1], visits[0].reversed()
        is_one_way = not self._leads(visits[1].tile, visits[1].way_in ^ 2)
        _check_count(setting.lanes, is_one_way)
        lanes, forks = spelled_out(setting.lanes), self._forks(end)
        if any(lane.turns for lane in lanes):
            if not forks or self._is_ring(end.tile):
                raise ValueError(
                    f"leads to {'a roundabout' if forks else 'no junction'}, so its lanes cannot"
                    ' have turns. Use "any" for each.'
                )
            lanes = fitted(lanes, forks)
        back = () if is_one_way else self.lanes.get((start.tile, start.way_in), (LaneUse(),))
        stretch = self._stretch(visits)
        is_turned_in = not is_one_way and (stretch.starts_blind or stretch.ends_blind)
        if is_turned_in and all(lane.use == Use.BUS for lane in lanes):
            raise ValueError('is a dead end, so cars need a lane each way. Add one for "any".')
        filled = self._filled(lanes, is_one_way)
        rows = rows_along(stretch, filled, back[:: -self._ground.side], self._ground.side)
        at_forks = at_each_fork(filled, forks) if forks else []

        self.lanes[end.tile, end.way_in] = lanes
        for visit, (first, last) in zip(visits[1:-1], across_tiles(rows), strict=True):
            self.rows[visit.tile] |= {visit.way_in ^ 2: from_beyond(first), visit.way_out: last}
        self._lay_end(end, from_beyond(rows[-1]))
        self._lay_end(start, rows[0])
        for fork, own in zip(forks[1:], at_forks[1:], strict=False):
            self._lay_link((fork.tile, end.way_in), own)

    def _street_of(self, setting: LanesSetting) -> list[Visit]:
        roads, tile, heading = self._ground.roads, setting.tile, setting.heading
        if self._is_ring(tile):
            raise ValueError("is on a roundabout's ring, which has one lane. Delete this line.")
        headings = [
            way
            for way in range(4)
            if self._leads(tile, way)
            or (way ^ 2 in roads.ways_from(tile) and self._leads(beside(tile, way ^ 2), way))
        ]
        visits = roads.street_through(tile, headings[0])
        is_one_way = not self._leads(visits[1].tile, visits[1].way_in ^ 2)
        require_direction(heading, headings, is_one_way)
        return visits if heading is None else roads.street_through(tile, heading)

    def _filled(self, lanes: Lanes, is_one_way: bool) -> Lanes:
        """From the side that traffic keeps to, with the shoulder of a single one-way lane."""
        shoulder = (LaneUse(0, Use.SHOULDER),) * (is_one_way and len(lanes) == 1)
        return lanes[:: -self._ground.side] + shoulder

    def _stretch(self, visits: list[Visit]) -> Stretch:
        ground, lengths_m, is_gentle = self._ground, [], []
        is_loop, barriers = ground.roads.arm_count(visits[0].tile) == 2, ground.barriers
        for visit in visits[1:-1]:
            length_m, fits = self._shape_of(visit)
            is_barred = barriers.gate_on(visit) is not None or visit.tile in barriers.turning_places
            lengths_m.append(length_m)
            is_gentle.append(fits and not is_barred)
        if is_loop:  # whose lanes meet themselves, so that none can open late
            is_gentle[-1] = False
        starts_blind, ends_blind = (
            ground.roads.arm_count(visit.tile) == 1 and visit.tile not in ground.gateways
            for visit in (visits[0], visits[-1])
        )
        return Stretch(lengths_m, is_gentle, starts_blind, ends_blind)

    def _shape_of(self, visit: Visit) -> tuple[float, bool]:
        """The length of a tile's road, and whether it is gentle."""
        (tile, way_in, way_out), alignment = visit, self._ground.alignment
        parts = alignment.parts_of(
            alignment.line_on(tile, way_in, self._ground.roads.is_flyover(tile))
        )
        if not len(curvatures := alignment.parts.curvature[parts]):
            return TILE_M, way_in == way_out
        is_gentle = abs(curvatures).max() < 1 / GENTLE_M
        return float(alignment.parts.length_m[parts].sum()), bool(is_gentle)

    def _forks(self, end: Visit) -> list[Fork]:
        controls, found = self._ground.controls, list[Fork]()
        tile, way, first = end.tile, end.way_in, controls.index_of(end.tile)
        while (index := controls.index_of(tile)) >= 0:
            if found and not controls.takes_control[first]:
                break
            ways = {turn: (way + turn) & 3 for turn in LEFT_TO_RIGHT}
            turns = (turn for turn, out in ways.items() if self._leads(tile, out))
            sides = (Turn.LEFT, Turn.RIGHT)
            feeders = (turn for turn in sides if controls.approaches[index] >> ways[turn] & 1)
            found.append(Fork(tile, turns_of(*turns), turns_of(*feeders)))
            if not self._leads(tile, way):
                break
            tile = beside(tile, way)
        return found

    def _lay_end(self, end: Visit, row: Row) -> None:
        """`row` is the street's, as the end's tile sees it."""
        forks = self._forks(end)
        entering = [strip for strip in row if not strip.leaves]
        if forks and entering:
            lanes = tuple(LaneUse(strip.turns, strip.use) for strip in entering)
            own = iter(at_each_fork(lanes, forks)[0])
            row = tuple(s if s.leaves else s._replace(turns=next(own).turns) for s in row)
        self.rows[end.tile][end.way_in ^ 2] = row

    def _lay_link(self, link: Approach, lanes: Lanes) -> None:
        """Between two tiles of a junction. It has the approach's lanes if both are one-way."""
        (tile, way), before = link, beside(link[0], link[1] ^ 2)
        is_one_way = not self._leads(tile, way ^ 2)
        if not is_one_way or len(lanes) < 2 or all(lane.use != Use.TRAFFIC for lane in lanes):
            turns = reduce(or_, (lane.turns for lane in lanes))
            lanes = (LaneUse(turns),) * len(usual_lanes(is_one_way))
        self._links[link] = lanes
        back = () if is_one_way else self._links.get((before, way ^ 2), (LaneUse(),))
        row = row_of(list(enumerate(lanes)), list(enumerate(back)), self._ground.side)
        self.rows[before][way], self.rows[tile][way ^ 2] = row, from_beyond(row)

    def _leads(self, tile: Tile, way: int) -> bool:
        return bool(self._ground.ways.item(tile[::-1]) >> way & 1)

    def _is_ring(self, tile: Tile) -> bool:
        return Course.of(self._ground.courses.item(tile[::-1])).is_ring


def _check_count(lanes: Lanes, is_one_way: bool) -> None:
    if len(lanes) + (not is_one_way) > MOST_LANES:
        oncoming = "" if is_one_way else ", and the oncoming traffic needs one"
        raise ValueError(
            f"has {len(lanes)} lanes, but a row of tiles holds three at most{oncoming}. Take one"
            " away, or lay an avenue."
        )
    buses = [nth for nth, lane in enumerate(lanes) if lane.use == Use.BUS]
    if len(buses) > 1 or (buses and 0 < buses[0] < len(lanes) - 1):
        raise ValueError(
            'can have one bus lane, at either side, as in "any | bus". Keep just that.'
        )
