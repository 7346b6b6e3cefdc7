"""The line of every sidewalk, as points. A point is x + iy in meters.

A *curb* is the part of a sidewalk on one road tile: from one of its arms to the next, clockwise,
with the road on its right. Curbs follow each other round each block.
"""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from roadsim.city.cells import arm_bits, counted_out, steps_on
from roadsim.city.city import City
from roadsim.city.courses import Course, Style, port_of
from roadsim.city.easing.alignment import Points, Reals, centers_of
from roadsim.city.grid import HALF_TILE_M, Form
from roadsim.city.streets import Flags, Indices
from roadsim.network.footways.tables import SIDEWALK_M

CROSSWALK_M: Final = 0.85  # into a junction's tile, which keeps it clear of cars at the stop line
STRAIGHT: Final = 0.05  # the angle below which a curb is one
SHORT_M: Final = 3.0  # of a corner, which needs no rounding


class Curbs(NamedTuple):
    """In the order of their cells and arms."""

    cell: Indices
    arm: Indices  # at which it begins
    next: Indices
    before: Indices  # on its tile: that which ends at its own arm, across the road
    has_crosswalk: Flags  # from the end of that one to its own start
    first_point: Indices  # and one more. Its end is the first point of the next
    points: Points

    @property
    def of_point(self) -> Indices:
        return counted_out(np.diff(self.first_point))[0]

    @property
    def middle(self) -> Indices:
        return np.asarray((self.first_point[:-1] + self.first_point[1:]) // 2)


def curbs_of(city: City) -> Curbs:
    cells = np.flatnonzero(city.arms)
    tile, arm = np.nonzero(arm_bits(city.arms.flat[cells]))
    cell, arms = cells[tile], city.arms.flat[cells[tile]]
    is_flyover = city.forms.flat[cell] == Form.FLYOVER
    to_arm = np.where(is_flyover, arm ^ 2, _NEXT_ARM[arms, arm])
    keys, steps = 4 * cell + arm, steps_on(city.width)
    ends = np.searchsorted(keys, 4 * cell + to_arm)  # the curb that begins at the same arm
    facing_it = np.searchsorted(keys, 4 * (cell + steps[arm]) + (arm ^ 2))

    ports, facings = _ports(city, cells)
    port, facing = ports[tile, arm], facings[tile, arm]
    is_junction = (np.bitwise_count(arms) > 2) & ~is_flyover
    is_entry = city.courses.flat[cell] >> 12 == Style.RING_SIDE + (arm ^ 2)
    has_crosswalk = is_junction & (is_entry | ~city.ring_tiles.flat[cell])
    has_crosswalk &= (arm < 2) | ~has_crosswalk[facing_it]  # one is enough where junctions touch
    port = port - CROSSWALK_M * facing * (1.0 * has_crosswalk - has_crosswalk[facing_it])

    start, end = port + 1j * SIDEWALK_M * facing, port[ends] - 1j * SIDEWALK_M * facing[ends]
    first_point, points = _points(start, -facing, end, facing[ends], to_arm == arm)
    before = np.empty_like(ends)
    before[ends] = np.arange(len(ends))
    return Curbs(cell, arm, facing_it[ends], before, has_crosswalk, first_point, points)


_NEXT_ARM: Final = np.array(
    [
        [next((a % 4 for a in range(arm + 1, arm + 5) if arms >> a % 4 & 1), 0) for arm in range(4)]
        for arms in range(16)
    ]
)


def _ports(city: City, cells: Indices) -> tuple[Points, Points]:
    """By tile and arm: where its center line leaves, and the way that it faces there."""
    _, ports, facings = city.alignment.skeletons(cells)
    courses, on_ring = city.courses.flat[cells], city.ring_tiles.flat[cells]
    for number in np.unique(courses[on_ring]).tolist():
        course, rows = Course.of(number), np.flatnonzero(courses == number)
        for arm in range(4):
            if course.arms >> arm & 1 and course.style != Style.RING_SIDE + (arm ^ 2):
                at, facings[rows, arm] = port_of(course, arm)
                ports[rows, arm] = centers_of(cells[rows], city.width) + at
    return ports, facings


def _points(
    start: Points, facing: Points, end: Points, end_facing: Points, is_dead_end: Flags
) -> tuple[Indices, Points]:
    """Evenly along a line, an arc and a line, as `city.curves.join` would have them."""
    away, turn = (end - start) / facing, np.angle(end_facing / facing)
    sin = np.where(abs(turn) < STRAIGHT, 1.0, np.sin(turn))
    after_m = away.imag / sin
    before_m = away.real - after_m * np.cos(turn)
    cut_m = np.minimum(before_m, after_m)
    is_round = (abs(turn) >= STRAIGHT) & (cut_m > 0) & (abs(away) > SHORT_M) & ~is_dead_end
    radius_m = np.where(is_round, cut_m / np.tan(np.where(is_round, turn, 1) / 2), SIDEWALK_M)
    lead_m = np.select([is_round, is_dead_end], [before_m - cut_m, HALF_TILE_M], abs(away))
    tail_m = np.select([is_round, is_dead_end], [after_m - cut_m, HALF_TILE_M], 0.0)
    turn = np.select([is_round, is_dead_end], [turn, np.pi], 0.0)
    facing = np.where(is_round | is_dead_end, facing, np.exp(1j * np.angle(end - start)))

    counts = np.select([is_dead_end, abs(turn) > 0.5], [8, 4], 2)
    of, nth = counted_out(counts)
    arc_m: Reals = radius_m * turn
    along_m = (lead_m + arc_m + tail_m)[of] * nth / counts[of]
    angle = (along_m - lead_m[of]).clip(0, arc_m[of]) / radius_m[of]
    beyond_m = np.maximum(along_m - lead_m[of] - arc_m[of], 0)
    turned = np.exp(1j * angle)
    ahead = np.minimum(along_m, lead_m[of]) + radius_m[of] * (turned - 1) / 1j + beyond_m * turned
    return np.append(0, np.cumsum(counts)), start[of] + ahead * facing[of]
