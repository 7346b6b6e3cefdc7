"""How good the times of arrival are, and the seconds for `sim/police/eta.py` that fit best."""

from __future__ import annotations

import math
import random
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from typing import Final

import numpy as np
from scipy.optimize import least_squares

from roadsim.base.processes import usable_cores
from roadsim.city.grid import center_of
from roadsim.games.dispatch.calls import ON_SCENE_M
from roadsim.mapfile.reader import load_city
from roadsim.sim.orders import Goto
from roadsim.sim.police.eta import SECONDS, Drive, drive_of
from roadsim.sim.world import Simulation

MAPS: Final = ("classic", "harbor", "islands", "old-town", "country", "midtown", "wrenmouth")
FITTING_SEEDS: Final = range(100, 106)
TESTING_SEEDS: Final = range(1, 4)
RUN_S: Final = 900
TILES_AWAY: Final = range(5, 41)
TOLERANCE: Final = 0.25


def drives(name: str, seed: int) -> list[tuple[Drive, float]]:
    """Each as it was foreseen at the order, with the seconds until the car was on the scene."""
    world, dice = Simulation(load_city(name), police=4, seed=seed), random.Random(seed)
    under_way: dict[int, tuple[Drive, float, tuple[int, int]]] = {}
    done = []
    while world.time_s < RUN_S:
        world.step(5)
        for unit in world.police_ids:
            car = world.car(unit)
            assert car is not None
            if unit in under_way:
                drive, sent_s, tile = under_way[unit]
                if math.dist((car.x, car.y), center_of(tile)) < ON_SCENE_M or world.duty(unit).free:
                    done.append((drive, world.time_s - sent_s))
                    del under_way[unit]
            elif dice.random() < 0.02:  # so that most have parked, and some have not
                row = world._police.living()[unit]
                moves = world.distance_field(world._police.guidance.tile_under(row))
                y, x = dice.choice(np.argwhere(np.isin(moves, TILES_AWAY)).tolist())
                course = world._police.course(row, (x, y))
                drive = drive_of(world._traffic, world.city, row, course) if course.tiles else None
                if drive and world.apply(Goto(unit, (x, y))):
                    under_way[unit] = drive, world.time_s, (x, y)
    return done


def measure(seeds: range) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    runs = list(product(MAPS, seeds))
    found: dict[str, list[tuple[Drive, float]]] = {name: [] for name in MAPS}
    with ProcessPoolExecutor(usable_cores()) as pool:
        for (name, _), done in zip(runs, pool.map(drives, *zip(*runs, strict=True)), strict=True):
            found[name] += done
    return {
        name: (np.array([drive for drive, _ in done], float), np.array([s for _, s in done]))
        for name, done in found.items()
    }


def main() -> None:
    features, taken_s = map(np.concatenate, zip(*measure(FITTING_SEEDS).values(), strict=True))
    fit = least_squares(
        lambda seconds: np.log(np.maximum(features @ seconds, 1) / taken_s),
        SECONDS,
        loss="cauchy",
        f_scale=TOLERANCE,
    )
    print("Best fit:", Drive(*fit.x.round(2).tolist()))
    print("\n| Map | Drives | Within 25% |\n|---|---|---|")
    tested = measure(TESTING_SEEDS)
    tested["All"] = tuple(map(np.concatenate, zip(*tested.values(), strict=True)))  # type: ignore[assignment]
    for name, (features, taken_s) in tested.items():
        is_near = abs(np.maximum(features @ SECONDS, 1) - taken_s) <= TOLERANCE * taken_s
        print(f"| {name} | {len(taken_s):,} | {is_near.mean():.0%} |")
