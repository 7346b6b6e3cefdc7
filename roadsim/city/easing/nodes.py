"""Where eased roads cross, and how far back from there each arm of the node begins.

The sharper the angle between two arms, the further back they begin, so that a truck can turn from
one into the other and those who wait are out of its way.
"""

from __future__ import annotations

import math
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.easing.alignment import Points, Reals
from roadsim.city.easing.polygons import cross, dot
from roadsim.city.easing.rounding import Lines
from roadsim.city.grid import HALF_TILE_M
from roadsim.city.streets import Flags, Indices

# From the center lines of two arms to the center of the corner between them, where cars:
TURNING_M: Final = 5.5  # turn round it
WAITING_M: Final = 4.3  # only wait beside it
GRACE_M: Final = 0.2  # that an arm asks for beyond its need
LEAST_SETBACK_M: Final = (3.0, 4.9)  # of a one-way link, and of one in which cars may turn back
MOST_SETBACK_M: Final = 20.0
ANGLES: Final = (math.radians(30), math.radians(165))  # between arms that are next to each other


class Arms(NamedTuple):
    """By node and arm."""

    points: Indices  # of the stairs
    senses: Indices  # 1 where its road leads out of the node, and -1 where it leads in
    is_there: Flags
    is_pinned: Flags
    is_link: Flags  # to a node that touches it
    leads_in: Flags  # for traffic that may turn here
    leads_out: Flags


class Nodes(NamedTuple):
    middles: Points
    ports_m: Reals  # stations, by node and arm
    is_cramped: Flags  # by node and arm: the corner between that and the next


def nodes_on(lines: Lines, arms: Arms) -> Nodes:
    middles_m, do_cross = _crossings_m(lines, arms)
    typed_m = arms.senses * (lines.stations_m[arms.points] - middles_m)
    across = _across_links(arms)
    link_m = abs(middles_m - middles_m.flat[across])
    is_two_way = arms.leads_in & arms.leads_out
    least_m = np.where(arms.is_link, np.take(LEAST_SETBACK_M, is_two_way), HALF_TILE_M)

    def granted_m(needs_m: Reals) -> Reals:
        spare_m = link_m - needs_m - needs_m.flat[across]
        fair_m = (link_m / 2).clip(needs_m, link_m - needs_m.flat[across])
        linked_m = np.where(spare_m > 0, fair_m, needs_m + spare_m / 2)
        return np.where(arms.is_pinned, typed_m, np.where(arms.is_link, linked_m, needs_m))

    middles, needs_m = lines.poses(middles_m[:, 0])[0], least_m
    for _ in range(5):
        setbacks_m = granted_m(needs_m)
        ports_m = lines.within(arms.points, middles_m + arms.senses * setbacks_m)
        own_m, next_m = _lacks_m(lines, arms, ports_m)
        own_m = np.maximum(own_m, least_m - _clear_of_loops_m(lines, arms, middles, ports_m))
        lacks_m = np.maximum(own_m, np.roll(next_m, 1, axis=1)).clip(max=HALF_TILE_M)
        needs_m = (setbacks_m + lacks_m).clip(least_m, MOST_SETBACK_M)
    is_short = arms.is_there & (
        setbacks_m < np.where(arms.is_pinned, least_m - 1, least_m) - GRACE_M
    )
    is_cramped = (np.maximum(own_m, next_m) > GRACE_M) | is_short | ~do_cross[:, None]
    return Nodes(middles, ports_m, is_cramped)


def _crossings_m(lines: Lines, arms: Arms) -> tuple[Reals, Flags]:
    """By node and arm, the station of the crossing on that arm's road. And whether there is one."""
    points, typed_m = arms.points[:, :2], lines.stations_m[arms.points]
    stations_m = (typed_m[:, :2] + typed_m[:, 2:]) / 2
    for _ in range(6):
        at, facings = lines.poses(stations_m)
        apart, sines = at[:, ::-1] - at, cross(facings, facings[:, ::-1])
        steps_m = cross(apart, facings[:, ::-1]) / np.where(abs(sines) < 0.1, np.inf, sines)
        stations_m = lines.within(points, stations_m + steps_m.clip(-HALF_TILE_M, HALF_TILE_M))
    return np.tile(stations_m, 2), abs(apart[:, 0]) < 0.01


def _across_links(arms: Arms) -> Indices:
    """For each link, the other node's arm as a flat index. The two share their point."""
    flat = np.arange(arms.points.size).reshape(-1, 4)
    sums = np.bincount(
        arms.points[arms.is_link], flat[arms.is_link], arms.points.max(initial=0) + 1
    )
    return np.where(arms.is_link, sums[arms.points].astype(np.intp) - flat, flat)


def _clear_of_loops_m(lines: Lines, arms: Arms, middles: Points, ports_m: Reals) -> Reals:
    """How far back each arm begins from where cars turn back. Those drive straight in to do so."""
    at, facings = lines.poses(ports_m)
    outward = facings * arms.senses
    loops = at - outward * dot(outward, at - middles[:, None])
    away_m = dot(outward[:, :, None], at[:, :, None] - loops[:, None])
    may_meet = (arms.leads_in & arms.leads_out)[:, None] & ~np.eye(4, dtype=np.bool_)
    may_meet &= (arms.leads_in | arms.is_link)[:, :, None] & arms.is_there[:, :, None]
    return np.asarray(np.where(may_meet, away_m, np.inf).min(axis=2))


def _lacks_m(lines: Lines, arms: Arms, ports_m: Reals) -> tuple[Reals, Reals]:
    """For the corner clockwise of each arm: how much further back it should begin, and the next."""

    def next_of(values: np.ndarray) -> np.ndarray:
        return np.roll(values, -1, axis=1)

    at, facings = lines.poses(ports_m)
    outward = facings * arms.senses
    angles = np.angle(next_of(outward) / outward) % math.tau
    is_apt = (angles > ANGLES[0]) & (angles < ANGLES[1])
    angles = np.where(is_apt, angles, ANGLES[0])
    turns = (arms.leads_in & next_of(arms.leads_out)) | (arms.leads_out & next_of(arms.leads_in))
    is_corner, apart = arms.is_there & next_of(arms.is_there), at - next_of(at)

    def lack_m(other_way: Points, is_link: Flags) -> Reals:
        room_m = np.where(turns, TURNING_M, WAITING_M * ~is_link) / np.tan(angles / 2) + GRACE_M
        short_m = np.where(is_apt, room_m - cross(apart, other_way) / np.sin(angles), np.inf)
        return np.where(is_corner, short_m, -np.inf)

    return lack_m(next_of(outward), arms.is_link), lack_m(outward, next_of(arms.is_link))
