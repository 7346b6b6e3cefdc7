"""Which cars can carry on when the map is edited under them."""

from __future__ import annotations

import numpy as np

from roadsim.mapfile.city import City
from roadsim.mapfile.grid import CROSSROADS, LANE_OFFSET_M, STEP_X, STEP_Y, TILE_M
from roadsim.network.junctions import ARM_COUNT
from roadsim.network.lanes import BACK, MAX_LEGS
from roadsim.network.routes import Arms
from roadsim.sim.claims import NEVER
from roadsim.sim.fleet import Fleet
from roadsim.sim.records import Maneuver, Table
from roadsim.sim.vehicles import Role

MANEUVER_LEGS = 14  # an edit this near may lie on the stretch that a maneuver has taken


def carry_over(old: Fleet, new: Fleet, city: City, police_ids: list[int]) -> None:
    """Move the cars that can carry on to the edited city. Only these police cars go along."""
    cars = survivors(old.cars, old.arms, new.arms, city)
    new.add(cars[(cars["role"] != Role.POLICE) | np.isin(cars["id"], police_ids)])
    new.next_id = old.next_id
    for measure in ("driven_m", "driven_s"):
        new.scene.tally[measure] = old.scene.tally[measure]


def survivors(cars: Table, old_arms: Arms, new_arms: Arms, city: City) -> Table:
    """The cars on unchanged roads, with their ways cut short where those meet an edit."""
    height, width = old_arms.shape
    same = np.zeros((height + 2, width + 2), bool)  # by [y + 1, x + 1]
    rows, columns = min(height, city.height), min(width, city.width)
    overlap = old_arms[:rows, :columns] == new_arms[:rows, :columns]
    same[1 : rows + 1, 1 : columns + 1] = overlap

    x, y, entry = (cars[name].astype(np.int64) for name in ("tile_x", "tile_y", "entry"))
    unchanged_legs = np.zeros(len(cars), np.int64)
    going = np.ones(len(cars), bool)
    for index in range(MAX_LEGS):
        going &= same[np.clip(y + 1, 0, height + 1), np.clip(x + 1, 0, width + 1)]
        unchanged_legs += going
        turn = cars["turns"] >> 2 * index & 3
        unchanged_legs[going & (turn == BACK)] = MAX_LEGS
        going &= turn != BACK
        entry = (entry + turn) & 3
        x, y = x + np.take(STEP_X, entry), y + np.take(STEP_Y, entry)

    body_x = np.clip(cars["x"] // TILE_M, 0, width - 1).astype(np.int64)
    body_y = np.clip(cars["y"] // TILE_M, 0, height - 1).astype(np.int64)
    keep = (unchanged_legs > 0) & same[body_y + 1, body_x + 1]
    keep[keep] = city.tiles[body_y[keep], body_x[keep]] <= CROSSROADS
    cars, unchanged_legs = np.compress(keep, cars), unchanged_legs[keep]

    cars["planned"] = np.minimum(cars["planned"], unchanged_legs)
    revoked = cars["granted"] >= unchanged_legs
    in_junction = ARM_COUNT[new_arms[cars["tile_y"], cars["tile_x"]]] > 2
    cars["granted"][revoked] = in_junction[revoked]
    upset = (unchanged_legs <= MANEUVER_LEGS) & (cars["maneuver"] < Maneuver.TURN)
    cars["maneuver"][upset] = Maneuver.CRUISE
    cars["switch_at_m"][upset] = cars["end_at_m"][upset] = NEVER
    cars["aim_m"][upset] = cars["later_aim_m"][upset] = LANE_OFFSET_M
    for side in ("left", "top", "right", "bottom"):
        edge = city.width if side in ("left", "right") else city.height
        cars[f"box_{side}"] = np.minimum(cars[f"box_{side}"], edge)
    return cars
