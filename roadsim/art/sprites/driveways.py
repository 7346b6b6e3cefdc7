"""Where cars on trips leave the street: the driveway under each, and the door that hides it.

Buildings fill their tiles and have no room for a driveway of their own, so one shows only while
a car uses it. Places are complex numbers, in meters.
"""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.art.sprites.cars import Poses
from roadsim.art.sprites.sheet import Instances, SpriteSheet, cropped, joined
from roadsim.city import grid
from roadsim.city.city import City
from roadsim.city.grid import CURB_OFFSET_M, TILE_M
from roadsim.sim.vehicles import Activity

_OUT_FROM_MIDDLE_M: Final = 4.0  # along the street. The way in is at the middle of the tile
_BACK_M: Final = 5.0  # from a car in a driveway to a place that is surely on its street's tile
_LEAST_SLANT: Final = 0.2  # the sine of its angle to the street
_FADE_M: Final = 1.2  # over which a driveway shows, as a car crosses the curb
_OPEN_M: Final = 12.0  # deeper than any car goes

# From the center line of the street to the door, by the code of the tile beside it.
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
    rows, away, street, door_m = _beside_streets(city, poses, np.repeat(rows, 4))
    inward, is_arriving = _inward(poses, rows) / away, activity[rows] == Activity.ARRIVING
    half_m = poses.cars["length"][rows] / 2
    # From here on, x leads away from the street and y along it.
    middle = (poses.x[rows] + 1j * poses.y[rows] - street) / away
    inner_end = middle + inward * half_m

    outdoors = np.clip((door_m - middle.real) / inward.real / half_m, -1, 1)
    tail, nose = poses.tail.copy(), poses.nose.copy()
    tail[rows], nose[rows] = (
        np.where(is_arriving, -1, -outdoors),
        np.where(is_arriving, outdoors, 1),
    )

    opens_m = np.where(is_arriving, 0, np.copysign(_OUT_FROM_MIDDLE_M, inner_end.imag))
    alpha = np.clip((inner_end.real - CURB_OFFSET_M) / _FADE_M + 0.5, 0, 1)
    alpha *= np.clip(2 * poses.cars["presence"][rows], 0, 1)

    def placed(name: str, from_m: NDArray[np.float64] | float) -> Instances:
        at = street + away * (from_m + sheet.size_m(name)[0] / 2 + 1j * opens_m)
        return sheet.place(name, at.real, at.imag, np.angle(away), alpha=alpha)

    paved = np.minimum(1, (door_m - CURB_OFFSET_M) / sheet.size_m("driveway")[0])
    return Driveways(
        poses._replace(tail=tail, nose=nose),
        cropped(placed("driveway", CURB_OFFSET_M), 0, paved),
        placed("doorway", door_m - 0.7 * sheet.size_m("doorway")[0])[door_m < _OPEN_M],
    )


def _inward(poses: Poses, rows: NDArray[np.intp]) -> NDArray[np.complex128]:
    """Along each car, toward the end that is farther from the street."""
    sense = np.where(poses.cars["activity"][rows] == Activity.ARRIVING, 1, -1)
    return np.asarray(sense * np.exp(1j * poses.heading[rows]))


def _beside_streets(
    city: City, poses: Poses, rows: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.complex128], NDArray[np.complex128], NDArray[np.float64]]:
    """Tries each car, which is listed four times, in each direction.

    Returns those that lead off a street: the row, the direction, the street's middle, the door.
    """
    away = np.resize([1, 1j, -1, -1j], len(rows))
    tile = (poses.x[rows] + 1j * poses.y[rows] - _BACK_M * away) / TILE_M
    tile = np.floor(tile.real) + 1j * np.floor(tile.imag)
    road, plot = _codes_at(city, tile), _codes_at(city, tile + away)
    along = np.where(away.real, grid.UPRIGHT, grid.ACROSS)
    fits = (road > 0) & (road <= grid.CROSSROADS) & (road & ~along == 0)
    fits &= (plot == grid.GRASS) | (plot > grid.CROSSROADS)
    fits &= (_inward(poses, rows) / away).real > _LEAST_SLANT
    return rows[fits], away[fits], (tile[fits] + 0.5 + 0.5j) * TILE_M, _DOORS_M[plot[fits]]


def _codes_at(city: City, tiles: NDArray[np.complex128]) -> NDArray[np.intp]:
    """Off the map is grass."""
    x, y = tiles.real.astype(np.intp), tiles.imag.astype(np.intp)
    near_x, near_y = x.clip(0, city.width - 1), y.clip(0, city.height - 1)
    codes = city.tiles[near_y, near_x].astype(np.intp)
    return np.where((x == near_x) & (y == near_y), codes, grid.GRASS)
