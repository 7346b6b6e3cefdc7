"""Where cars can stand: in a lane at the start, or at the curb when they join later."""

from __future__ import annotations

import math
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.jit import kernel
from roadsim.mapfile.grid import LANE_OFFSET_M, TILE_M
from roadsim.network.junctions import ARM_COUNT
from roadsim.network.lanes import BACK, LEFT, STRAIGHT, Leg, heading_at, point_at, turn_of, wrap
from roadsim.network.routes import Arms
from roadsim.sim.parking import BEND_PARKED_OFFSET_M, PARKED_OFFSET_M
from roadsim.sim.records import Maneuver, Table
from roadsim.sim.scene import axle_m, nose_m, tile_of
from roadsim.sim.vehicles import Activity

Spots = NDArray[np.int32]  # rows of tile x, tile y, entry, turn, and the nose's place in decimeters

FULLEST_SHARE: Final = 0.85  # of the spots, so that there is always room to move into
NOSE_DM: Final = np.array([115, 52, 86], np.int32)  # two cars in one lane, one in the other
# By a tile's arms: the entry and turn of a lane with a curb. On a bend that is the outer one.
ENTRY: Final = np.array([0, 2, 3, 2, 0, 0, 3, 0, 1, 1, 1, 0, 0, 0, 0, 0], np.int32)
TURN: Final = np.array([0, BACK, BACK, LEFT, BACK, 0, LEFT, 0, BACK, LEFT, 0, 0, LEFT, 0, 0, 0])


def street_tiles(arms: Arms) -> NDArray[np.int32]:
    """The straights and bends, as indices into the flattened map."""
    return np.flatnonzero(ARM_COUNT[arms] == 2).astype(np.int32)


def curb_spots(arms: Arms, tiles: NDArray[np.integer], flipped: NDArray[np.bool_]) -> Spots:
    """A spot on each of these tiles. On a straight, `flipped` chooses the other side."""
    own_arms = arms.ravel()[tiles]
    y, x = np.divmod(tiles, arms.shape[1])
    turn = TURN[own_arms]
    entry = ENTRY[own_arms] + 2 * (flipped & (turn == STRAIGHT))
    return np.stack([x, y, entry, turn, np.full(len(x), NOSE_DM[2])], axis=1).astype(np.int32)


def lane_spots(arms: Arms, count: int, flow: str, random: np.random.Generator) -> Spots:
    """Up to `count` spots in the lanes, at safe gaps."""
    tiles = street_tiles(arms)
    ends = np.cumsum(np.where(TURN[arms.ravel()[tiles]] == STRAIGHT, 3, 1), dtype=np.int32)
    total = int(ends[-1]) if len(ends) else 0
    picks = np.arange(total)
    if flow == "both":
        picks = random.choice(total, min(count, math.ceil(total * FULLEST_SHARE)), replace=False)
    index = np.searchsorted(ends, picks, side="right")
    seat = picks - ends[index] + 3  # a bend has only the last seat
    y, x = np.divmod(tiles[index], arms.shape[1])
    spots = curb_spots(arms, tiles[index], ((x + y) & 1 == 1) ^ (seat == 2))
    spots[:, 4] = NOSE_DM[seat]
    if flow == "both" or total == 0:
        return spots
    heading = spots[:, 2] * np.pi / 2 - (spots[:, 3] == LEFT) * np.pi / 4
    clockwise = (x - x.mean()) * np.sin(heading) - (y - y.mean()) * np.cos(heading) > 0
    spots = np.compress(clockwise == (flow == "clockwise"), spots, axis=0)
    count = min(count, math.ceil(len(spots) * FULLEST_SHARE))
    return np.take(spots, random.permutation(len(spots))[:count], axis=0)


def quiet_tiles(cars: Table, shape: tuple[int, ...], tiles: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Which tiles have no car on them, and nothing out of the ordinary beside them."""
    width = shape[1]
    at = (cars["y"] // TILE_M).astype(np.int64) * width + (cars["x"] // TILE_M).astype(np.int64)
    unusual = at[cars["astray"]]
    busy = np.concatenate([at, unusual - 1, unusual + 1, unusual - width, unusual + width])
    return ~np.isin(tiles, busy)


@kernel
def place(cars: Table, spots: Spots, parked: bool) -> None:
    for row in range(len(cars)):
        car, spot = cars[row], spots[row]
        leg = Leg(spot[0] + 0, spot[1] + 0, spot[2] + 0, spot[3] + 0)
        along_m, offset_m = spot[4] / 10 - nose_m(car), LANE_OFFSET_M
        if parked:
            offset_m = BEND_PARKED_OFFSET_M if turn_of(leg) == LEFT else PARKED_OFFSET_M
            car.maneuver, car.activity, car.astray = Maneuver.PARKED, Activity.PARKED, True
        x, y = point_at(leg, along_m, offset_m)
        car.heading = car.last_heading = wrap(heading_at(leg, along_m))
        car.cos, car.sin = math.cos(car.heading), math.sin(car.heading)
        car.x = car.last_x = x + axle_m(car) * car.cos
        car.y = car.last_y = y + axle_m(car) * car.sin
        car.tile_x, car.tile_y, car.entry, car.turns = leg.x, leg.y, leg.entry, leg.turns
        car.along_m, car.offset_m, car.planned = along_m, offset_m, 1
        car.square_x, car.square_y = tile_of(x), tile_of(y)
