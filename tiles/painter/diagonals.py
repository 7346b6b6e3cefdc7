"""Diagonals, and the tiles that ease into them, painted along the lines that cars drive."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from roadsim.art.color.ramps import CLEAR, GRAY, STONE
from roadsim.art.tiles.features import SLANTS
from roadsim.city.courses import Course, Style, center_line
from roadsim.city.curves import Curve
from roadsim.city.grid import ACROSS, EAST, SOUTH, TILE_M, WEST
from tiles.painter import roads
from tiles.painter.canvas import TILE, Canvas, Field, Mask, feature
from tiles.painter.one_ways import curved_lane_lines
from tiles.painter.roads import CURB, MIDDLE, street, street_lamp

PX_PER_M = TILE / TILE_M
SEAM = 0.3  # by which pieces overlap, so that rounding leaves no gap
POOL_REACH = 6  # past the ends of a plain diagonal, where the next piece is sure to be straight


class Track(NamedTuple):
    """Each pixel's place by a road's center line."""

    along: Field
    aside: Field  # to the right
    length: float

    def within(self, reach: float) -> Mask:
        return (self.along > -reach) & (self.along < self.length + reach)


def paint() -> Iterator[Canvas]:
    for name, course in SLANTS.items():
        if name == "diagonal":
            for number, has_lamp in ((1, False), (2, True)):
                yield slant(f"diagonal-two-way-{number}", course, False, has_lamp)
                yield slant(f"diagonal-one-way-{number}", course, True, has_lamp)
        else:
            has_lamp = course.style == Style.PLAIN
            yield slant(name, course, False, has_lamp)
            yield slant(f"{name}-one-way", course, True, has_lamp)
        yield parapets(f"{name}-bridge", course)


def line_of(course: Course) -> Curve:
    return center_line(course, WEST, EAST if course.arms == ACROSS else SOUTH)


def track(c: Canvas, line: Curve) -> Track:
    points = line.points(0.1) * PX_PER_M + MIDDLE * (1 + 1j)
    points = points[np.append(True, abs(np.diff(points)) > 1e-6)]
    facings = np.gradient(points, edge_order=2)
    alongs = np.append(0, np.cumsum(abs(np.diff(points))))
    pixels = c.x + 1j * c.y
    nearest = abs(pixels[..., None] - points).argmin(axis=-1)
    away = (pixels - points[nearest]) / (facings / abs(facings))[nearest]
    return Track(alongs[nearest] + away.real, away.imag, alongs[-1])


def slant(name: str, course: Course, is_one_way: bool, has_lamp: bool) -> Canvas:
    c, line = feature(name), line_of(course)
    road = track(c, line)
    share, slabs = road.along / road.length, round(road.length / roads.SLAB)
    is_joint = abs(share * slabs % 1 - 0.5) < 0.5 * slabs / road.length
    street(c, abs(road.aside) - CURB, is_joint, abs(road.aside))
    # A level line along the edge between two rows of pixels would fill both.
    aside = road.aside if course.style == Style.DIAGONAL else road.aside - 0.3
    if is_one_way:
        curved_lane_lines(c, aside, share, slabs, c.everywhere)
    else:
        dashes = round(road.length / MIDDLE)
        roads.center_line(c, abs(aside) * 0.8, abs(share * dashes % 1 - 0.5) < 0.23)
    if has_lamp:
        points = line.aside(-(CURB + 3) / PX_PER_M).points(0.1) * PX_PER_M + MIDDLE * (1 + 1j)
        post = points[len(points) // 2]
        arm = (points[-1] - points[0]) / abs(points[-1] - points[0]) * 1j
        street_lamp(c, post.real, post.imag, arm.real, arm.imag)
    reach = POOL_REACH if has_lamp and course.style == Style.DIAGONAL else SEAM
    c.fill(~road.within(reach), CLEAR)
    return c


def parapets(name: str, course: Course) -> Canvas:
    """The water is dark on both sides, which looks right at any rotation."""
    c = feature(name)
    road = track(c, line_of(course))
    beyond, from_pier = abs(road.aside) - MIDDLE, abs(road.along - road.length / 2)
    c.shadow((beyond > 0) & (beyond < 4))
    c.fill((beyond > 0) & (beyond + from_pier < 6) & (from_pier < 3), STONE, 6 - (from_pier > 1.5))
    c.fill((beyond > -3) & (beyond < 1), STONE[4])
    c.fill((beyond > -2) & (beyond < 0.2), STONE[10])
    c.fill((abs(beyond + 1) < 2) & (from_pier < 2), GRAY[14])
    c.fill(~road.within(0), CLEAR)
    if name.startswith("hook"):  # whose inside is too tight for a wall
        c.fill(road.aside > 0, CLEAR)
    return c
