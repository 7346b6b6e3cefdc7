"""Rectangles, and how far apart they are."""

from __future__ import annotations

from typing import Final, NamedTuple

from roadsim.jit import rule
from roadsim.mapfile.grid import TILE_M
from roadsim.sim.records import Car
from roadsim.sim.scene import LONGEST_NOSE_M, axle_m, tile_of

SOLID_HALF_M: Final = TILE_M / 2 - 0.6  # buildings and trees stand back from their tile's edge
REACH_M: Final = LONGEST_NOSE_M + 0.2  # of any body, from its rear axle


class Body(NamedTuple):
    x: float
    y: float
    cos: float
    sin: float
    half_length: float
    half_width: float


@rule
def body_of(car: Car) -> Body:
    return Body(car.x, car.y, car.cos, car.sin, car.length * 0.5, car.width * 0.5)


@rule
def body_from_axle(car: Car, x: float, y: float, cos: float, sin: float) -> Body:
    """The car's body, if its rear axle were there."""
    ahead_m = axle_m(car)
    return Body(x + ahead_m * cos, y + ahead_m * sin, cos, sin, car.length * 0.5, car.width * 0.5)


@rule
def scenery_at(x: int, y: int) -> Body:
    return Body((x + 0.5) * TILE_M, (y + 0.5) * TILE_M, 1.0, 0.0, SOLID_HALF_M, SOLID_HALF_M)


@rule
def extent_m(body: Body, dx: float, dy: float) -> float:
    """How far a body reaches from its center in a direction."""
    lengthwise, sideways = dx * body.cos + dy * body.sin, dy * body.cos - dx * body.sin
    return abs(lengthwise) * body.half_length + abs(sideways) * body.half_width


@rule
def tiles_near(body: Body, margin_m: float) -> tuple[int, int, int, int]:
    """The left, top, right and bottom tile within a margin of a body."""
    wide_m, tall_m = extent_m(body, 1.0, 0.0) + margin_m, extent_m(body, 0.0, 1.0) + margin_m
    return (
        tile_of(body.x - wide_m),
        tile_of(body.y - tall_m),
        tile_of(body.x + wide_m),
        tile_of(body.y + tall_m),
    )


@rule
def gap_from_sides(a: Body, b: Body) -> tuple[float, float, float]:
    """The widest gap between one of a's sides and b, with that side's outward direction."""
    east, south = b.x - a.x, b.y - a.y
    ahead, aside = east * a.cos + south * a.sin, south * a.cos - east * a.sin
    end_gap_m = abs(ahead) - a.half_length - extent_m(b, a.cos, a.sin)
    side_gap_m = abs(aside) - a.half_width - extent_m(b, -a.sin, a.cos)
    if end_gap_m > side_gap_m:
        sign = 1.0 if ahead > 0 else -1.0
        return end_gap_m, sign * a.cos, sign * a.sin
    sign = 1.0 if aside > 0 else -1.0
    return side_gap_m, -sign * a.sin, sign * a.cos


@rule
def separation_m(a: Body, b: Body) -> float:
    """At most the distance between two bodies, and negative by the depth of any overlap."""
    return max(gap_from_sides(a, b)[0], gap_from_sides(b, a)[0])
