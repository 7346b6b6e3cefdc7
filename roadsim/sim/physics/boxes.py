"""Rectangles, and how far apart they are."""

from __future__ import annotations

from typing import NamedTuple

from roadsim.compiled.jit import hot_rule, rule
from roadsim.network.network import tile_of
from roadsim.sim.state.car import axle_m
from roadsim.sim.state.traffic import Body


class Rectangle(NamedTuple):
    x: float
    y: float
    cos: float
    sin: float
    half_length: float
    half_width: float


@rule
def box_of(body: Body) -> Rectangle:
    return Rectangle(body.x, body.y, body.cos, body.sin, body.length * 0.5, body.width * 0.5)


@rule
def box_from_axle(body: Body, x: float, y: float, cos: float, sin: float) -> Rectangle:
    """The body's box, if its rear axle were there."""
    ahead_m = axle_m(body)
    return Rectangle(
        x + ahead_m * cos, y + ahead_m * sin, cos, sin, body.length * 0.5, body.width * 0.5
    )


@rule
def point_of(box: Rectangle, ahead: float, aside: float) -> tuple[float, float]:
    """By shares of the way from its center to its front, and to its right side."""
    ahead_m, aside_m = ahead * box.half_length, aside * box.half_width
    return (
        box.x + ahead_m * box.cos - aside_m * box.sin,
        box.y + ahead_m * box.sin + aside_m * box.cos,
    )


@rule
def extent_m(box: Rectangle, dx: float, dy: float) -> float:
    """How far a box reaches from its center in a direction."""
    lengthwise, sideways = dx * box.cos + dy * box.sin, dy * box.cos - dx * box.sin
    return abs(lengthwise) * box.half_length + abs(sideways) * box.half_width


@rule
def tiles_near(box: Rectangle, margin_m: float) -> tuple[int, int, int, int]:
    """The left, top, right and bottom tile within a margin of a box."""
    wide_m, tall_m = extent_m(box, 1.0, 0.0) + margin_m, extent_m(box, 0.0, 1.0) + margin_m
    left, right = tile_of(box.x - wide_m), tile_of(box.x + wide_m)
    return left, tile_of(box.y - tall_m), right, tile_of(box.y + tall_m)


@rule
def gap_from_sides(a: Rectangle, b: Rectangle) -> tuple[float, float, float]:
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
def separation_m(a: Rectangle, b: Rectangle) -> float:
    """At most the distance between two boxes, and negative by the depth of any overlap."""
    return max(gap_from_sides(a, b)[0], gap_from_sides(b, a)[0])


@hot_rule
def is_within(a: Rectangle, b: Rectangle, gap_m: float) -> bool:
    """Whether their separation is below a gap. Mostly the first side settles it."""
    return gap_from_sides(a, b)[0] < gap_m and gap_from_sides(b, a)[0] < gap_m
