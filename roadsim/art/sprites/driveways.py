"""Where cars on trips leave the street: the driveway under each, and the door that hides it.

Buildings fill their tiles and have no room for a driveway of their own, so one fades in for a car,
and slowly out again. Places are complex numbers, in meters.
"""

from __future__ import annotations

import math
from typing import Final

import numpy as np
from numpy.typing import NDArray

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
_TURNED_IN_M: Final = 3.0  # from the center line, beyond which an arriving car's driveway is known
_FADE_IN_S: Final = 1.6
_STAYS_S: Final = 6.0  # after its last car
_FADE_OUT_S: Final = 10.0
_LOOKED_AWAY_S: Final = 5.0  # after which those in use are taken to have been there
_OPEN_M: Final = 12.0  # deeper than any car goes

# From the center line of a typed street to the door, by the code of the tile beside it.
_DOORS_M: Final = np.full(grid.CODES, _OPEN_M)
_DOORS_M[[grid.OFFICES, grid.STATION, grid.APARTMENTS, grid.SHOPS, grid.FACTORY]] = 7.3
_DOORS_M[[grid.HOUSES, grid.SCHOOL]] = 9.0, 7.6  # past a garden, or a fence


# `mouth` is on the street's center line, and `door_m` from there.
_USE: Final = np.dtype(
    [("mouth", complex), ("away", complex), ("door_m", float), ("from_s", float), ("to_s", float)]
)
Uses = NDArray[np.void]


class Driveways:
    """Those that cars have been seen to use lately."""

    def __init__(self) -> None:
        self._uses: Uses = np.empty(0, _USE)
        self._looked_s = -math.inf

    def move_by(self, east_m: float, south_m: float) -> None:
        self._uses["mouth"] += complex(east_m, south_m)

    def forget_after(self, time_s: float) -> None:
        self._uses = self._uses[self._uses["from_s"] <= time_s]

    def follow(self, city: City, poses: Poses, time_s: float) -> Poses:
        """Take note of those in use, and give the cars less what is indoors."""
        poses, new = _in_use(city, poses)
        has_watched = abs(time_s - self._looked_s) < _LOOKED_AWAY_S
        new["from_s"], new["to_s"] = time_s - _FADE_IN_S * (not has_watched), time_s
        self._looked_s, shown = time_s, _opacity(self._uses, time_s)
        is_kept = abs(time_s - self._uses["to_s"]) < _STAYS_S + _FADE_OUT_S
        self._uses = old = self._uses[is_kept]
        if len(new):
            # One that is used again goes on from the opacity that it has.
            is_same = abs(_curbs(new)[:, None] - _curbs(old)) < 1
            new["from_s"] -= _FADE_IN_S * (is_same * shown[is_kept]).max(axis=1, initial=0)
            firsts = np.unique(_curbs(new).round(), return_index=True)[1]
            self._uses = np.concatenate([old[~is_same.any(axis=0)], new[firsts]])
        return poses

    def instances(self, sheet: SpriteSheet, time_s: float) -> tuple[Instances, Instances]:
        """Under the cars, and over them."""
        if not len(uses := self._uses):
            return joined([]), joined([])
        alpha, away, door_m = _opacity(uses, time_s), uses["away"], uses["door_m"]

        def placed(name: str, from_m: Reals | float) -> Instances:
            at = uses["mouth"] + away * (from_m + sheet.size_m(name)[0] / 2)
            return sheet.place(name, at.real, at.imag, np.angle(away), alpha=alpha)

        paved = np.minimum(1, (door_m - CURB_OFFSET_M) / sheet.size_m("driveway")[0])
        return (
            cropped(placed("driveway", CURB_OFFSET_M), 0, paved),
            placed("doorway", door_m - 0.7 * sheet.size_m("doorway")[0])[door_m < _OPEN_M],
        )


def _opacity(uses: Uses, time_s: float) -> Reals:
    risen = np.clip((time_s - uses["from_s"]) / _FADE_IN_S, 0, 1)
    left = np.clip(1 - (time_s - uses["to_s"] - _STAYS_S) / _FADE_OUT_S, 0, 1)
    return np.asarray(risen * left)


def _curbs(uses: Uses) -> Points:
    return np.asarray(uses["mouth"] + uses["away"] * CURB_OFFSET_M)


def _in_use(city: City, poses: Poses) -> tuple[Poses, Uses]:
    activity = poses.cars["activity"]
    rows = np.flatnonzero((activity == Activity.DEPARTING) | (activity == Activity.ARRIVING))
    if not len(rows):
        return poses, np.empty(0, _USE)
    rows, away, street = _beside_streets(city, poses, rows)
    inward, is_arriving = _inward(poses, rows) / away, activity[rows] == Activity.ARRIVING
    half_m = poses.cars["length"][rows] / 2
    # From here on, x leads away from the street and y along it.
    middle = (poses.x[rows] + 1j * poses.y[rows] - street) / away
    inner_end = middle + inward * half_m
    opens_m = np.where(is_arriving, 0, np.copysign(_OUT_FROM_MIDDLE_M, inner_end.imag))
    mouths = street + 1j * away * opens_m
    door_m = _doors_m(city, mouths, away)

    outdoors = np.clip((door_m - middle.real) / inward.real / half_m, -1, 1)
    tail, nose = poses.tail.copy(), poses.nose.copy()
    tail[rows] = np.where(is_arriving, -1, -outdoors)
    nose[rows] = np.where(is_arriving, outdoors, 1)

    uses = np.zeros(len(rows), _USE)
    uses["mouth"], uses["away"], uses["door_m"] = mouths, away, door_m
    is_used = inner_end.real > np.where(is_arriving, _TURNED_IN_M, CURB_OFFSET_M)
    return poses._replace(tail=tail, nose=nose), uses[is_used]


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
    beside = middles + away * TILE_M
    is_road_beside = (city.arms.flat[_cells_at(city, beside)] > 0) & _is_on_map(city, beside)
    fits &= ((inward / away).real > _LEAST_SLANT) & (is_eased[is_street] | ~is_road_beside)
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
    x = (points.real // TILE_M).clip(0, city.width - 1)
    y = (points.imag // TILE_M).clip(0, city.height - 1)
    return np.asarray(y * city.width + x, np.intp)


def _is_on_map(city: City, points: Points) -> Flags:
    x, y = points.real / TILE_M, points.imag / TILE_M
    return (x >= 0) & (x < city.width) & (y >= 0) & (y < city.height)
