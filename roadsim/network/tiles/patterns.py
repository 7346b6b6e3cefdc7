"""The ways across one tile. Tiles of one pattern share them, so they are worked out once.

Which side traffic keeps to is turned into geometry here.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache
from typing import Final, NamedTuple

from roadsim.city.courses import Course, Style, center_line, ring_entry
from roadsim.city.curves import Curve, Pose, chain, join
from roadsim.city.grid import HALF_TILE_M, LANE_OFFSET_M, Turn
from roadsim.city.lanes.strips import MOST_LANES, Row, Strip, from_beyond, lane_width_m, usual_row
from roadsim.city.settings import JunctionControl
from roadsim.network.tiles.fittings import NO_FITTINGS, Fittings

LOOP_RADIUS_M: Final = 3.3  # round the middle of a tile. Any wider, and a truck's nose leaves it
# Before that, a car swings toward the curb over this distance: by 28 degrees from the usual lane.
LOOP_SWING_M: Final = (LOOP_RADIUS_M - LANE_OFFSET_M) / math.tan(math.radians(28 / 2))
MIDDLE_SWING_M: Final = 5.98  # from the middle lane. It leaves a straight, for easing to lengthen
WIDE_TURN_M: Final = 6.0  # the radius that keeps the outer of two turning lanes clear of the inner
_TURNS: Final = tuple(Turn)


class Mouth(NamedTuple):
    """Where a lane crosses a tile's side."""

    way: int  # the direction of travel
    lane: int  # its number in its street


class Movement(NamedTuple):
    entry: Mouth
    exit: Mouth
    curve: Curve

    @property
    def turn(self) -> Turn:
        return _TURNS[(self.exit.way - self.entry.way) & 3]


class Pattern(NamedTuple):
    course: Course
    ways: int  # the arms that lead out
    entries: int  # and those that lead in
    main: int  # those of a junction that are not rungs
    control: JunctionControl
    side: int  # 1 where traffic keeps right, and -1 where it keeps left
    is_gateway: bool = False
    fittings: Fittings = NO_FITTINGS

    @property
    def is_junction(self) -> bool:
        """So are a turning place, the end of a one-way street, and a gateway that lanes lead to."""
        is_flyover = self.course.style == Style.FLYOVER
        is_end = not self.ways or (self.is_gateway and self.entries > 0)
        has_forks = self.course.arms.bit_count() > 2 and not is_flyover
        return is_end or has_forks or self.fittings.is_turning_place

    @property
    def curb_turn(self) -> Turn:
        return Turn.RIGHT if self.side > 0 else Turn.LEFT

    def is_one_way(self, arm: int) -> bool:
        return not (self.ways & self.entries) >> arm & 1

    def is_ring(self, arm: int) -> bool:
        is_outer = self.course.style - Style.RING_SIDE == arm ^ 2
        return self.course.is_ring and not is_outer

    def is_narrow(self, arm: int) -> bool:
        """Whether its lanes are."""
        return bool(self.course.arms >> arm & 1) and len(self.row(arm)) == MOST_LANES

    def row(self, arm: int) -> Row:
        """As one sees it who looks out. A tile with one arm has the same lanes at its far side."""
        return _row(self, arm)

    def row_at(self, mouth: Mouth, ahead: int) -> Row:
        """As its driver sees it: where it enters if `ahead` is -1, and where it leaves if 1."""
        return self.row(mouth.way) if ahead > 0 else from_beyond(self.row(mouth.way ^ 2))

    def lanes(self, way: int, ahead: int) -> Row:
        """Those that lead this way there, from the side that traffic keeps to."""
        return _lanes(self, way, ahead)

    def strip(self, mouth: Mouth, ahead: int) -> Strip:
        return next(s for s in self.lanes(mouth.way, ahead) if s.number == mouth.lane)

    def curb_side(self, out: Mouth) -> int:
        """A lane in the middle counts that of the side that traffic keeps to as its own."""
        return -self.side if self.strip(out, 1).offset_m * self.side < 0 else self.side

    def is_taper(self, entry: Mouth, out: Mouth) -> bool:
        """Whether the lanes of a street move over here, or leave room for one that is to open."""
        rows = self.row_at(entry, -1), self.row_at(out, 1)
        spans_m = [row[-1].offset_m - row[0].offset_m for row in rows]
        count = len(rows[0])
        return any(abs(m - (count - 1) * lane_width_m(count)) > 1e-6 for m in spans_m)

    def approaches(self) -> list[Mouth]:
        """In the order of the arms. Where a one-way street begins, its lanes come from nowhere."""
        if not self.entries and not self.is_junction:
            return self.exits()
        return [Mouth(way ^ 2, lane) for way, lane in self._mouths(self.entries, False)]

    def exits(self) -> list[Mouth]:
        return self._mouths(self.ways, True)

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
            elif not turns_back:
                through = self._at_ring if self.course.is_ring else self._through_junction
                yield Movement(entry, out, through(entry, out))
            elif not self.course.is_ring and out.lane == self.lanes(out.way, 1)[0].number:
                yield Movement(entry, out, self._loop(entry, out))

    def _mouths(self, arms: int, leaves: bool) -> list[Mouth]:
        present = (arm for arm in range(4) if arms >> arm & 1)
        strips = ((arm, strip) for arm in present for strip in self.row(arm))
        return sorted(Mouth(arm, strip.number) for arm, strip in strips if strip.leaves == leaves)

    def _pose(self, mouth: Mouth, ahead: int) -> Pose:
        facing = 1j**mouth.way
        return Pose(ahead * HALF_TILE_M * facing, facing).aside(self.strip(mouth, ahead).offset_m)

    def _along_street(self, entry: Mouth, out: Mouth) -> Curve:
        if out.way == entry.way ^ 2:
            return self._loop(entry, out)
        if out.way == entry.way and not self.course.is_ring:
            start = self._pose(entry, -1).at
            chord = self._pose(out, 1).at - start
            return chain(Pose(start, chord / abs(chord)), (0.0, abs(chord)))
        line = center_line(self.course, entry.way ^ 2, out.way)
        return line.aside(self.strip(out, 1).offset_m)

    def _through_junction(self, entry: Mouth, out: Mouth) -> Curve:
        turn, own = (out.way - entry.way) & 3, self.strip(entry, -1)
        inward = 1 if turn == Turn.RIGHT else -1
        inner = [s for s in self.lanes(entry.way, -1) if inward * (s.offset_m - own.offset_m) > 0]
        is_outer = any(strip.turns & own.turns & 1 << turn for strip in inner)
        ends = self._pose(entry, -1), self._pose(out, 1)
        return join(*ends, WIDE_TURN_M if is_outer else math.inf)

    def _loop(self, entry: Mouth, out: Mouth) -> Curve:
        way_in, way_out = (self._half_loop(self.strip(*at)) for at in ((entry, -1), (out, 1)))
        return chain(self._pose(entry, -1), *way_in, *way_out[::-1])

    def _half_loop(self, strip: Strip) -> list[tuple[float, float]]:
        aside_m = LOOP_RADIUS_M - self.side * strip.offset_m
        run_m = LOOP_SWING_M if strip.offset_m else MIDDLE_SWING_M
        radii_m = (run_m**2 + aside_m**2) / (2 * aside_m)  # of the swing and the loop together
        swing, swing_radius_m = math.asin(run_m / radii_m), radii_m - LOOP_RADIUS_M
        return [
            (0.0, HALF_TILE_M - run_m),
            (self.side / swing_radius_m, swing_radius_m * swing),
            (-self.side / LOOP_RADIUS_M, LOOP_RADIUS_M * (math.pi / 2 + swing)),
        ]

    def _at_ring(self, entry: Mouth, out: Mouth) -> Curve:
        joins, leaves = not self.is_ring(entry.way ^ 2), not self.is_ring(out.way)
        if not (joins or leaves):
            return center_line(self.course, entry.way ^ 2, out.way)
        offset_m = (self.strip(entry, -1) if joins else self.strip(out, 1)).offset_m
        curve = ring_entry(self.course, self.side if joins else -self.side, self.side * offset_m)
        return curve if joins else curve.reversed()


@cache
def _lanes(pattern: Pattern, way: int, ahead: int) -> Row:
    row = pattern.row_at(Mouth(way, 0), ahead)[:: -pattern.side]
    return tuple(strip for strip in row if strip.leaves)


@cache
def _row(pattern: Pattern, arm: int) -> Row:
    if not pattern.course.arms >> arm & 1:
        return from_beyond(_row(pattern, arm ^ 2))
    leaves, enters = bool(pattern.ways >> arm & 1), bool(pattern.entries >> arm & 1)
    if pattern.is_ring(arm):
        return (Strip(0.0, leaves, 0),)
    return pattern.fittings.rows[arm] or usual_row(leaves, enters, pattern.side)
