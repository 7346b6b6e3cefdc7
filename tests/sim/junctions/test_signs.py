"""What a map's settings say of a street or a junction."""

import numpy as np
import pytest

from roadsim.city.grid import EAST, NORTH, SOUTH, TILE_M, WEST, Turn
from roadsim.mapfile.reader import parse_city
from roadsim.network.routes import shortest_route
from roadsim.sim.orders import Goto
from roadsim.sim.vehicles import Light, Role
from roadsim.sim.world import Simulation
from tests.sim.stage import Stage, Watch
from tests.sim.towns import cross, drawn, ladder

STRAIGHT = [Turn.STRAIGHT]


def signed(setting, arm=12):
    return Stage(f"junction {arm},{arm}: {setting}\n{cross(arm)}")


def light(stage, tile, way):
    return stage.world.frame.lights(*tile, *tile)[0, 2 + way]


def test_a_car_has_slowed_by_the_start_of_a_street_with_a_lower_limit():
    drawing = drawn("g" * 15 + "|", "-" * 15 + "+" + "-" * 15)
    stage = Stage("street 20,1: 30 km/h\n" + drawing, "variety: 0")
    car = stage.add((1, 1), EAST, STRAIGHT, speed=13.8)
    speeds = {}
    stage.run(30, each=lambda: speeds.setdefault(stage.tile(car)[0], stage.car(car).speed * 3.6))
    assert speeds[10] > 49 and all(29 < speeds[x] < 32 for x in range(16, 25))


def test_when_a_street_closes_its_cars_drive_out_and_no_others_enter():
    world = Simulation(parse_city(ladder()), cars=30, police=1, reckless=0)
    closed = parse_city("street 4,3: closed\n" + ladder())
    watch = Watch(world.moved_to(closed))

    def on_it():
        cars = watch.world.cars
        return ((cars["y"] // TILE_M == 3) & (abs(cars["x"] - 5 * TILE_M) < 4 * TILE_M)).sum()

    assert on_it() > 0
    watch.world.apply(Goto(1, (13, 3)))
    watch.run(60)
    assert not watch.run(120, until=on_it) and watch.world.car_count == 31
    assert len(shortest_route(closed, (0, 3), (9, 3))) == 16
    assert not watch.world.apply(Goto(1, (4, 3)))


def test_fixed_lights_keep_to_their_plan():
    stage, shown = signed("lights 10 6 offset 4"), []
    stage.run(44, each=lambda: shown.append([light(stage, (12, 12), way) for way in (EAST, SOUTH)]))
    second = np.array(shown)[2::5]
    plan = [(2, 0)] * 10 + [(1, 0)] * 3 + [(0, 2)] * 6 + [(0, 1)] * 3
    assert (second == np.roll(plan * 2, 4, axis=0)).all()


def test_fixed_lights_turn_green_for_a_siren_and_then_fall_back_into_step():
    stage = signed("lights 40 10")
    police = stage.add((12, 2), SOUTH, role=Role.POLICE)
    stage.world.apply(Goto(police, (12, 20)))
    assert stage.run(14, until=lambda: light(stage, (12, 12), SOUTH) == Light.GREEN)
    stage.run(56 + 39 - stage.world.time_s)
    assert light(stage, (12, 12), EAST) == Light.GREEN
    stage.run(2)
    assert light(stage, (12, 12), EAST) == Light.AMBER


@pytest.mark.parametrize(("step_s", "stops"), [(13, False), (33, True)])
def test_a_platoon_passes_a_row_of_lights_whose_offsets_match_the_limit(step_s, stops):
    side = "g" * 14 + ("|" + "g" * 14) * 4
    lights = [
        f"junction {14 + 15 * n},1: lights 24 14 offset {(step_s * n + 3) % 44}" for n in range(4)
    ]
    stage = Stage(
        drawn(*lights, side, side.replace("g", "-").replace("|", "+"), side), "variety: 0"
    )
    platoon = stage.queue(100, 1, EAST, 4, spacing_m=28, speed=13.0, turns=STRAIGHT * 4)
    slowest_mps = []

    def is_through(car):
        slowest_mps.append(stage.car(car).speed)
        return stage.tile(car)[0] > 60

    assert stage.run_until_each(160, platoon, is_through)
    assert (min(slowest_mps) == 0) if stops else min(slowest_mps) > 10


def test_at_an_all_way_stop_everybody_stops_and_goes_in_the_order_of_arrival():
    stage = signed("stop")
    cars = [
        stage.add(tile, way, STRAIGHT, speed=10.0)
        for tile, way in (((12, 9), SOUTH), ((16, 12), WEST), ((12, 17), NORTH), ((6, 12), EAST))
    ]
    stopped, order = set(), []

    def has_entered(car):
        if stage.car(car).speed == 0:
            stopped.add(car)
        return stage.tile(car) == (12, 12) and car in stopped and not order.append(car)

    assert stage.run_until_each(40, cars, has_entered)
    assert order == cars


@pytest.mark.parametrize(("main", "is_minor"), [("east-west", False), ("north-south", True)])
def test_the_main_road_does_not_slow_for_the_minor_one(main, is_minor):
    stage = signed(f"main {main}")
    stream = stage.queue(100, 12, EAST, 4, spacing_m=28, speed=13.0, turns=STRAIGHT)
    crossing = stage.add((12, 11), SOUTH, STRAIGHT, nose_m=11.4, guided=True)
    slowest_mps = []
    stage.run(12, each=lambda: slowest_mps.append(min(stage.car(car).speed for car in stream)))
    assert (min(slowest_mps) < 10) == is_minor
    assert stage.run(8, until=lambda: stage.tile(crossing)[1] > 12)


@pytest.mark.parametrize("lights", ["lights", "lights 15 15"])
def test_a_left_turn_gives_way_to_oncoming_cars_and_gets_through_within_two_cycles(lights):
    stage = signed(lights, arm=24)
    oncoming = stage.queue(301, 24, WEST, 40, turns=STRAIGHT)
    turning = stage.add((22, 24), EAST, [Turn.LEFT], guided=True)
    assert stage.run(72, until=lambda: stage.tile(turning) == (24, 23))
    assert sum(stage.car(car).x < 24 * TILE_M for car in oncoming) >= 3
