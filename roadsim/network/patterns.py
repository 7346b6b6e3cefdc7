"""The ways across one tile. Tiles of one pattern share them, so they are worked out once.

Which side traffic keeps to is turned into geometry here.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Final, NamedTuple

from roadsim.city.courses import Course, Style, center_line, ring_entry
from roadsim.city.curves import Curve, Pose, chain, join
from roadsim.city.grid import HALF_TILE_M, LANE_OFFSET_M, TILE_M, Turn
from roadsim.city.settings import JunctionControl
from roadsim.network.sections import RING, TWO_WAY, Section, lane_offset_m

LOOP_RADIUS_M: Final = 3.3  # round the middle of a tile. Any wider, and a truck's nose leaves it
LOOP_SWING: Final = math.radians(28)  # toward the curb, on the way into the loop


class Mouth(NamedTuple):
    """Where a lane crosses a tile's side."""

    way: int  # the direction of travel
    lane: int  # counted from the side that traffic keeps to


class Movement(NamedTuple):
    entry: Mouth
    exit: Mouth
    curve: Curve

    @property
    def turn(self) -> Turn:
        return Turn((self.exit.way - self.entry.way) & 3)


class Pattern(NamedTuple):
    course: Course
    ways: int  # the arms that lead out
    entries: int  # and those that lead in
    main: int  # those of a junction that are not rungs
    control: JunctionControl
    side: int  # 1 where traffic keeps right, and -1 where it keeps left
    one_way: Section
    is_gateway: bool = False

    @property
    def is_junction(self) -> bool:
        """So is the end of a one-way street, and a gateway that lanes lead to."""
        is_flyover = self.course.style == Style.FLYOVER
        is_end = not self.ways or (self.is_gateway and self.entries > 0)
        return is_end or (self.course.arms.bit_count() > 2 and not is_flyover)

    @property
    def curb_turn(self) -> Turn:
        return Turn.RIGHT if self.side > 0 else Turn.LEFT

    def is_one_way(self, arm: int) -> bool:
        return not (self.ways & self.entries) >> arm & 1

    def is_ring(self, arm: int) -> bool:
        is_outer = self.course.style - Style.RING_SIDE == arm ^ 2
        return self.course.is_ring and not is_outer

    def section(self, arm: int) -> Section:
        return RING if self.is_ring(arm) else self.one_way if self.is_one_way(arm) else TWO_WAY

    def lanes(self, arm: int) -> int:
        """In one direction."""
        return len(self.section(arm))

    def lanes_in_row(self, arm: int) -> int:
        return self.lanes(arm) * (1 if self.is_one_way(arm) else 2)

    def offset_m(self, mouth: Mouth, arm: int) -> float:
        """Of a lane in this arm, to the right of the center line."""
        return self.side * lane_offset_m(mouth.lane, self.lanes_in_row(arm))

    def curb_side(self, out: Mouth) -> int:
        """A lane in the middle counts that of the first lane as its own."""
        return -self.side if self.offset_m(out, out.way) * self.side < 0 else self.side

    def approaches(self) -> list[Mouth]:
        """In the order of the arms. Where a one-way street begins, its lanes come from nowhere."""
        if not self.entries and not self.is_junction:
            return self.exits()
        return [Mouth(way ^ 2, lane) for way, lane in self._mouths(self.entries)]

    def exits(self) -> list[Mouth]:
        return self._mouths(self.ways)

    def movements(self, entry: Mouth) -> Iterator[Movement]:
        """Every way on for a car that comes in here. In a street there is just one."""
        if not self.ways:
            yield Movement(entry, entry, chain(self._pose(entry, -1), (0.0, HALF_TILE_M)))
        for out in self.exits():
            turns_back, style = out.way == entry.way ^ 2, self.course.style
            if not self.is_junction:
                leads_on = out.way == entry.way if style == Style.FLYOVER else not turns_back
                if out.lane == entry.lane and (leads_on or self.ways.bit_count() == 1):
                    yield Movement(entry, out, self._along_street(entry, out))
            elif not self.course.is_ring:
                yield Movement(entry, out, self._through_junction(entry, out))
            elif not turns_back:
                yield Movement(entry, out, self._at_ring(entry, out))

    def _mouths(self, arms: int) -> list[Mouth]:
        present = (arm for arm in range(4) if arms >> arm & 1)
        return [Mouth(arm, lane) for arm in present for lane in range(self.lanes(arm))]

    def _pose(self, mouth: Mouth, ahead: int) -> Pose:
        facing = 1j**mouth.way
        middle = Pose(ahead * HALF_TILE_M * facing, facing)
        return middle.aside(self.offset_m(mouth, mouth.way if ahead > 0 else mouth.way ^ 2))

    def _along_street(self, entry: Mouth, out: Mouth) -> Curve:
        if self.course.arms.bit_count() == 1:
            return self._through_junction(entry, out)
        line = center_line(self.course, entry.way ^ 2, out.way)
        return line if self.course.is_ring else line.aside(self.offset_m(out, out.way))

    def _through_junction(self, entry: Mouth, out: Mouth) -> Curve:
        if out.way != entry.way ^ 2:
            return join(self._pose(entry, -1), self._pose(out, 1))
        cos, sin = math.cos(LOOP_SWING), math.sin(LOOP_SWING)
        swing_radius_m = (LOOP_RADIUS_M * cos - LANE_OFFSET_M) / (1 - cos)
        way_in = [
            (0.0, TILE_M / 2 - (swing_radius_m + LOOP_RADIUS_M) * sin),
            (self.side / swing_radius_m, swing_radius_m * LOOP_SWING),
            (-self.side / LOOP_RADIUS_M, LOOP_RADIUS_M * (math.pi / 2 + LOOP_SWING)),
        ]
        return chain(self._pose(entry, -1), *way_in, *way_in[::-1])

    def _at_ring(self, entry: Mouth, out: Mouth) -> Curve:
        joins, leaves = not self.is_ring(entry.way ^ 2), not self.is_ring(out.way)
        if not (joins or leaves):
            return center_line(self.course, entry.way ^ 2, out.way)
        offset_m = self.offset_m(entry, entry.way ^ 2) if joins else self.offset_m(out, out.way)
        curve = ring_entry(self.course, self.side if joins else -self.side, self.side * offset_m)
        return curve if joins else curve.reversed()
