"""Where cars on trips leave the street: the driveway under each, and the door that hides it.

Buildings fill their tiles and have no room for a driveway of their own, so one shows only while
a car uses it. Places are complex numbers, in meters.
"""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from roadsim.art.sprites.cars import Poses
from roadsim.art.sprites.sheet import Instances, SpriteSheet, cropped, joined
from roadsim.city import grid
from roadsim.city.cells import arm_bits
from roadsim.city.city import City
from roadsim.city.easing.alignment import Points, Reals, centers_of, roads_around
from roadsim.city.grid import CURB_OFFSET_M, HALF_TILE_M, TILE_M
from roadsim.city.streets import Flags, Indices
from roadsim.sim.vehicles import Activity

_OUT_FROM_MIDDLE_M: Final = 4.0  # along the street. The way in is at the middle of the tile
_DEPTHS_M: Final = (-1.0, 11.0)  # from the center line, between which a car may be in a driveway
_LOOKS_M: Final = (7.5, 9.5, 11.5)  # from there, where a driveway may meet a building
_FARTHEST_OFF: Final = 1.6  # from its tile's middle, in half tiles, as outside a bend
_LEAST_SLANT: Final = 0.2  # the sine of its angle to the street
_FADE_M: Final = 1.2  # over which a driveway shows, as a car crosses the curb
_OPEN_M: Final = 12.0  # deeper than any car goes

# From the center line of a typed street to the door, by the code of the tile beside it.
_DOORS_M: Final = np.full(grid.CODES, _OPEN_M)
_DOORS_M[[grid.OFFICES, grid.STATION, grid.APARTMENTS, grid.SHOPS, grid.FACTORY]] = 7.3
_DOORS_M[[grid.HOUSES, grid.SCHOOL]] = 9.0, 7.6  # past a garden, or a fence


class Driveways(NamedTuple):
    poses: Poses  # of all the cars, less what is indoors
    under: Instances
    over: Instances


def find_driveways(sheet: SpriteSheet, city: City, poses: Poses) -> Driveways:
    activity = poses.cars["activity"]
    rows = np.flatnonzero((activity == Activity.DEPARTING) | (activity == Activity.ARRIVING))
    if not len(rows):
        return Driveways(poses, joined([]), joined([]))
    rows, away, street = _beside_streets(city, poses, rows)
    inward, is_arriving = _inward(poses, rows) / away, activity[rows] == Activity.ARRIVING
    half_m = poses.cars["length"][rows] / 2
    # From here on, x leads away from the street and y along it.
    middle = (poses.x[rows] + 1j * poses.y[rows] - street) / away
    inner_end = middle + inward * half_m
    opens_m = np.where(is_arriving, 0, np.copysign(_OUT_FROM_MIDDLE_M, inner_end.imag))
    door_m = _doors_m(city, street + 1j * away * opens_m, away)

    outdoors = np.clip((door_m - middle.real) / inward.real / half_m, -1, 1)
    tail, nose = poses.tail.copy(), poses.nose.copy()
    tail[rows], nose[rows] = (
        np.where(is_arriving, -1, -outdoors),
        np.where(is_arriving, outdoors, 1),
    )

    alpha = np.clip((inner_end.real - CURB_OFFSET_M) / _FADE_M + 0.5, 0, 1)
    alpha *= np.clip(2 * poses.cars["presence"][rows], 0, 1)

    def placed(name: str, from_m: Reals | float) -> Instances:
        at = street + away * (from_m + sheet.size_m(name)[0] / 2 + 1j * opens_m)
        return sheet.place(name, at.real, at.imag, np.angle(away), alpha=alpha)

    paved = np.minimum(1, (door_m - CURB_OFFSET_M) / sheet.size_m("driveway")[0])
    return Driveways(
        poses._replace(tail=tail, nose=nose),
        cropped(placed("driveway", CURB_OFFSET_M), 0, paved),
        placed("doorway", door_m - 0.7 * sheet.size_m("doorway")[0])[door_m < _OPEN_M],
    )


def _inward(poses: Poses, rows: Indices) -> Points:
    """Along each car, toward the end that is farther from the street."""
    sense = np.where(poses.cars["activity"][rows] == Activity.ARRIVING, 1, -1)
    return np.asarray(sense * np.exp(1j * poses.heading[rows]))


def _beside_streets(city: City, poses: Poses, rows: Indices) -> tuple[Indices, Points, Points]:
    """Those of these cars that lead off a street, each with its direction and the tile's middle."""
    places = poses.x[rows] + 1j * poses.y[rows]
    which, cells = roads_around(city.arms, places)
    arms, is_eased = city.arms.flat[cells], city.alignment.rows_of(cells) >= 0
    is_straight = (arms & grid.ACROSS == 0) | (arms & grid.UPRIGHT == 0)
    is_street = is_straight | (is_eased & (np.bitwise_count(arms) == 2))
    which, cells, arms = which[is_street], cells[is_street], arms[is_street]

    middles, ports, _ = city.alignment.skeletons(cells)
    has_arm = arm_bits(arms)
    senses = has_arm * (3 - 2 * has_arm.cumsum(axis=1))  # 1 for the first arm, and -1 for another
    halves = ((ports - middles[:, None]) * senses).sum(axis=1) / has_arm.sum(axis=1)
    away, inward = 1j * halves / abs(halves), _inward(poses, rows)[which]
    away *= np.where((inward / away).real < 0, -1, 1)
    at = (places[which] - middles) / away
    off_middle = abs(at.imag / halves)
    fits = (at.real > _DEPTHS_M[0]) & (at.real < _DEPTHS_M[1]) & (off_middle < _FARTHEST_OFF)
    beside = city.arms.flat[_cells_at(city, middles + away * TILE_M)]
    is_on_map = _is_on_map(city, middles + away * TILE_M)
    fits &= ((inward / away).real > _LEAST_SLANT) & (
        is_eased[is_street] | (beside * is_on_map == 0)
    )
    order = np.flatnonzero(fits)[np.argsort(off_middle[fits])]
    best = order[np.unique(which[order], return_index=True)[1]]
    return rows[which[best]], away[best], middles[best]


def _doors_m(city: City, mouths: Points, away: Points) -> Reals:
    """From these points on a center line to the first door in each direction."""
    looked = mouths + np.outer(_LOOKS_M, away)
    cells, plots = _cells_at(city, looked), city.plots
    middles, half_m = centers_of(cells, city.width), np.full(cells.shape, HALF_TILE_M)
    rows = np.searchsorted(plots.cells, cells)
    is_cut = rows < np.searchsorted(plots.cells, cells, "right")
    middles[is_cut], half_m[is_cut] = plots.middles[rows[is_cut]], plots.half_m[rows[is_cut]]

    ahead, facing = middles - mouths, np.array([away.real, away.imag])[:, None] + 1e-9
    to_middle_m, across_m = np.array([ahead.real, ahead.imag]) / facing, half_m / abs(facing)
    enters_m, leaves_m = (to_middle_m - across_m).max(axis=0), (to_middle_m + across_m).min(axis=0)
    doors_m = _DOORS_M[city.tiles.flat[cells]]
    is_met = (enters_m < leaves_m) & (doors_m < _OPEN_M) & _is_on_map(city, looked)
    doors_m = enters_m + (doors_m - HALF_TILE_M) * half_m / HALF_TILE_M
    return np.asarray(np.where(is_met, doors_m, _OPEN_M).min(axis=0).clip(HALF_TILE_M, _OPEN_M))


def _cells_at(city: City, points: Points) -> Indices:
    """Or the nearest on the map."""
    x, y = (
        (points.real // TILE_M).clip(0, city.width - 1),
        (points.imag // TILE_M).clip(0, city.height - 1),
    )
    return np.asarray(y * city.width + x, np.intp)


def _is_on_map(city: City, points: Points) -> Flags:
    x, y = points.real / TILE_M, points.imag / TILE_M
    return (x >= 0) & (x < city.width) & (y >= 0) & (y < city.height)
