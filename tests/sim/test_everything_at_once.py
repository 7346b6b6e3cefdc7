"""Every kind of street, under trips, gateways, edits and police orders: each trip ends."""

import random
from contextlib import suppress

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import TILE_M
from roadsim.mapfile.edit.edits import with_closure, with_setting, with_typed
from roadsim.mapfile.reader import parse_city
from roadsim.sim.orders import Block, Goto, Patrol, Post, Stop
from roadsim.sim.vehicles import Role
from roadsim.sim.world import Simulation
from tests.sim.demand.test_trips import all_have_ended
from tests.sim.stage import Watch
from tests.sim.towns import engineered, real_town_text

NEAR_TILES = 3  # from an edit, within which a car may go


def roads_of(city):
    return [(int(x), int(y)) for y, x in np.argwhere(city.arms)]


def town_with_gateways(seed, dice):
    text = real_town_text(seed) if seed < 24 else engineered(real_town_text(seed), seed, slack=4)
    city, ends = parse_city(f"trips: 2500 an hour to 80 s\n{text}"), []
    for y in dice.sample(range(city.height), city.height):
        row = np.flatnonzero(city.arms[y])
        if len(row) and len(ends) < 2 and row[0] > 0:
            with suppress(RoadsimError):
                tried = with_typed(city, ((0, y), "-" * row[0] + "+"))
                tried = with_setting(tried, f"trips 0,{y} to 0,{y}: 1 an hour to 1 s")
                if (0, y) in tried.gateways:
                    city, ends = tried, [*ends, f"0,{y}"]
    places = [*ends, "{},{}".format(*dice.choice(roads_of(city)))]
    for start, goal in zip(places, places[1:] + places[:1], strict=True):
        city = with_setting(city, f"trips {start} to {goal}: 500 an hour to 80 s")
    return city


def edited(watch, dice):
    world = watch.world
    road = dice.choice(roads_of(world.city))
    anywhere = dice.randrange(world.city.width), dice.randrange(world.city.height)
    tile, typed = dice.choice([(road, "c"), (road, dice.choice(".+><^vox")), (anywhere, "1")])
    try:
        if typed == "c":
            city = with_closure(world.city, tile, dice.random() < 0.7)
        else:
            city = with_typed(world.city, (tile, typed))
    except RoadsimError:
        return watch
    after = world.moved_to(city)
    gone = world.cars[~np.isin(world.cars["id"], after.cars["id"])]
    away = np.maximum(abs(gone["x"] // TILE_M - tile[0]), abs(gone["y"] // TILE_M - tile[1]))
    assert (away <= NEAR_TILES).all()
    return Watch(after)


def give_order(world, dice):
    road, other = dice.sample(roads_of(world.city), 2)
    for unit in dice.sample(world.police_ids, min(len(world.police_ids), 1)):
        orders = Goto(unit, road), Block(unit, road), Post(unit, road), Patrol(unit, (road, other))
        with suppress(RoadsimError):
            world.apply(dice.choice(orders))


@pytest.mark.parametrize("seed", range(16))
def test_every_trip_ends_and_nothing_cheats(seed):
    dice = random.Random(seed)
    city = town_with_gateways(seed, dice)
    watch = Watch(Simulation(city, police=dice.randint(1, 4), reckless=0, seed=seed))
    for _ in range(10):
        watch.run(9)
        give_order(watch.world, dice)
        watch = edited(watch, dice)
    world = watch.world
    for unit in world.police_ids:
        world.apply(Stop(unit))

    def is_empty():
        return all_have_ended(world) and (world.cars["role"] == Role.POLICE).all()

    assert watch.run(1200, until=is_empty), world.trip_counts
    assert world.trip_counts.due > 20
