import random
from dataclasses import replace

import numpy as np
import pytest

from roadsim.city.city import City
from roadsim.city.grid import EAST
from roadsim.mapfile.reader import load_city
from roadsim.sim.orders import Goto
from roadsim.sim.world import Simulation
from tests.sim.stage import Stage, Watch
from tests.sim.towns import loop

EXTREMES = {
    "speed_limit_mps": (5 / 3.6, 200 / 3.6, 200 / 3.6),
    "acceleration_mps2": (0.1, 6, 6),
    "braking_mps2": (0.5, 8),
    "cornering_mps2": (0.5, 8),
    "headway_s": (0.8, 5),
    "gap_m": (1, 10),
    "variety": (0, 0.5),
}


@pytest.mark.parametrize("seed", range(10))
def test_careful_drivers_hit_nothing_at_the_ends_of_every_setting(seed):
    dice = random.Random(seed)
    city = load_city(dice.choice(("classic", "speedway")))
    settings = replace(
        city.settings, **{name: dice.choice(ends) for name, ends in EXTREMES.items()}
    )
    world = Simulation(City(city.tiles, settings), cars=40, police=3, reckless=0, seed=seed)
    watch = Watch(world)
    for police in world.police_ids:
        world.apply(Goto(police, tuple(dice.choice(np.argwhere(city.arms))[::-1])))
        watch.run(35)
    assert world.mean_speed_mps > 0.2


@pytest.mark.parametrize("mps2", [1.0, 5.0, 8.0])
def test_drivers_brake_and_corner_as_hard_as_the_map_says(mps2):
    stage = Stage(loop(60), f"braking: {mps2}, cornering: {mps2}, speed limit: 90, variety: 0")
    car, speeds = stage.add_at(200, 0, EAST, speed=25.0), []
    note = lambda: speeds.append(stage.car(car).forward_mps)  # noqa: E731
    assert stage.run(60, until=lambda: stage.car(car).heading > np.pi / 4, each=note)
    assert -np.diff(speeds).min() / 0.2 == pytest.approx(mps2, rel=0.1)
    assert speeds[-1] ** 2 * stage.car(car).curvature == pytest.approx(mps2, rel=0.1)


@pytest.mark.parametrize("name", ["classic", "harbor", "country"])
def test_a_new_world_opens_with_its_traffic_under_way(name):
    world = Simulation(load_city(name), police=0, reckless=0)
    speeds = world.cars["speed"]
    assert np.mean(speeds > 2) > 0.6
    Watch(world).run(10)
    assert speeds.mean() > 0.7 * world.cars["speed"].mean()
