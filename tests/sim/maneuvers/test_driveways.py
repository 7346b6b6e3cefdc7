"""Cars in driveways and gateways, among overtakers, sirens and parked police cars."""

import math

import pytest

from roadsim.city.grid import EAST, TILE_M, WEST, Turn
from roadsim.mapfile.reader import parse_city
from roadsim.sim.orders import AddTrip, Goto
from roadsim.sim.state.kinds import Maneuver
from roadsim.sim.vehicles import Role
from roadsim.sim.world import Simulation
from tests.sim.demand.test_trips import all_have_ended, city_of
from tests.sim.stage import STALLED, Stage, Watch, overlapping
from tests.sim.towns import cross, drawn

LONG_STREET = drawn("1" * 60, "-" * 60, "1" * 60)


def waiting_at(stage, house, goal):
    stage.world.apply(AddTrip(house, goal))
    stage.run(0.2)
    (car,) = stage.world.cars["id"].tolist()
    return car


@pytest.mark.parametrize("x", [8, 10, 12])
@pytest.mark.parametrize("decisions", range(3))
def test_an_overtaker_and_a_car_that_leaves_its_driveway_never_take_the_same_road(x, decisions):
    """The one is let go just as the other makes up its mind."""
    stage = Stage(LONG_STREET)
    leaver = waiting_at(stage, (x, 0), (1, 0))
    stage.car(leaver).halts = True
    stage.add_at(84, 1, EAST, role=Role.SLOW, speed=5.5)
    car, rehearsal = stage.add_at(40, 1, EAST, speed=10.0), Watch(stage.world.copy())
    assert rehearsal.run(20, until=lambda: rehearsal.world.car(car).maneuver == Maneuver.OVERTAKE)
    stage.world.step(rehearsal.world.steps - stage.world.steps - 4 * decisions)
    stage.car(leaver).halts = False
    assert stage.run(60, until=lambda: all_have_ended(stage.world))


@pytest.mark.parametrize("house", [(7, 0), (8, 0), (8, 2)])
@pytest.mark.parametrize("steps", [24, 32, 48])
def test_a_siren_does_not_pass_a_car_that_is_swinging_out_of_a_driveway(house, steps):
    stage = Stage(LONG_STREET, "speed limit: 20")
    stage.add_at(110, 1, EAST, role=Role.SLOW)
    police = stage.add_at(30, 1, EAST, role=Role.POLICE, speed=8.0)
    stage.world.apply(Goto(police, (40, 1)))
    stage.world.step(steps)
    stage.world.apply(AddTrip(house, (50 * (house[1] == 2) + 1, house[1])))
    assert stage.run(40, until=lambda: stage.tile(police)[0] > 20)


@pytest.mark.parametrize("steps", range(180, 250, 10))
def test_a_police_car_that_turns_round_beside_a_car_crossing_to_its_door_misses_it(steps):
    stage = Stage(LONG_STREET)
    police = stage.add((9, 1), WEST, role=Role.POLICE, parked=True)
    stage.world.apply(AddTrip((13, 0), (9, 2)))
    stage.world.step(steps)
    stage.world.apply(Goto(police, (30, 1)))
    assert stage.run(60, until=lambda: all_have_ended(stage.world))


@pytest.mark.parametrize("short_m", [1.1, 1.4, 2.0])
@pytest.mark.parametrize("offset_m", [1.8, 2.2])
def test_a_police_car_and_a_car_in_a_driveway_do_not_wait_for_each_other(short_m, offset_m):
    stage = Stage(drawn("1" * 14, "-" * 14, "1" * 14))
    nose_m = stage.car(waiting_at(stage, (7, 2), (12, 2))).x - short_m
    police = stage.car(stage.add_at(nose_m, 1, EAST, role=Role.POLICE, parks=True))
    police.y, police.offset_m, police.kind = police.y + offset_m, offset_m, Maneuver.MERGE
    stage.queue(nose_m - 6, 1, EAST, 3)
    assert stage.run(120, until=lambda: all_have_ended(stage.world))


@pytest.mark.parametrize("street", ["-" * 12, "-->" + "-" * 9])
def test_a_police_car_at_the_curb_does_not_shut_a_gateway(street):
    flow = "trips 0,1 to 11,1: 900 an hour from 20 s to 60 s"
    stage = Stage(flow + "\n" + drawn("g" * 12, street, "g" * 12), "slow: 0")
    stage.add((1, 1), EAST, role=Role.POLICE, parked=True)
    assert stage.run(120, until=lambda: stage.world.time_s > 60 and all_have_ended(stage.world))


@pytest.mark.parametrize("police", [4, 8])
@pytest.mark.parametrize("street", ["go-+--", "g--+--"])
def test_police_cars_are_not_parked_in_a_gateway_or_on_each_other(street, police):
    grid = drawn("gggggg", street, "ggg|gg", "ggg|gg")
    world = Simulation(city_of(grid, "trips 5,1 to 1,2: 1 an hour"), police=police)
    assert not overlapping(world.cars) and (world.cars["x"] < 5 * TILE_M).all()


@pytest.mark.parametrize("degrees", range(0, 360, 30))
@pytest.mark.parametrize("inside_m", [0.05, 0.35, -0.4])
def test_a_car_that_has_slid_to_the_corner_of_a_turning_circle_drives_back(degrees, inside_m):
    world = Simulation(
        parse_city(drawn("g" * 9, "g-----ggg", "g" * 9)), cars=1, police=0, reckless=0
    )
    left = {name: part for name, part in world.snapshot().items() if "work." not in name}
    left["car.x"][0], left["car.y"][0] = 6 * TILE_M - inside_m, TILE_M + inside_m
    left["car.heading"][0] = math.radians(degrees)
    left["car.speed"][0] = left["car.forward_mps"][0] = 0
    watch = Watch(Simulation.restore(world.city, left))

    def is_back():
        (car,) = watch.world.cars
        return car["x"] < 4 * TILE_M and car["maneuver"] == Maneuver.CRUISE

    assert watch.run(60, until=is_back)


@pytest.mark.parametrize("into_m", [2.5, 3.0])
def test_nobody_comes_out_against_the_nose_of_a_car_that_stands_half_in_a_junction(into_m):
    stage = Stage(cross().replace("g|", "1|"), "lights: off")
    stalled = stage.add((4, 5), EAST, [Turn.STRAIGHT], nose_m=11.5, **STALLED)
    stage.push(stalled, 12.5 + into_m)
    stage.world.apply(AddTrip((6, 6), (9, 6)))
    stage.run(40)
    assert len(stage.world.cars) == 2


@pytest.mark.parametrize("target_x", [19, 20, 21])
def test_a_police_car_does_not_pull_over_into_a_car_that_has_stalled_in_a_driveway(target_x):
    stage = Stage(LONG_STREET)
    stage.world.apply(AddTrip((15, 2), (20, 2)))
    assert stage.run(60, until=lambda: any(stage.world.cars["x"] > 20 * TILE_M))
    (car,) = stage.world.cars["id"].tolist()
    assert stage.run(10, until=lambda: stage.car(car).y > 2 * TILE_M + 0.3)
    stage.car(car).speed = stage.car(car).forward_mps = 0.0
    stage.car(car).acceleration_mps2 = STALLED["acceleration_mps2"]
    police = stage.add((10, 1), EAST, speed=13.0, role=Role.POLICE)
    stage.world.apply(Goto(police, (target_x, 1)))
    stage.run(30)
    assert abs(stage.tile(police)[0] - target_x) <= 2 and not stage.car(car).damaged


@pytest.mark.parametrize("x_m", [156, 159, 162])
@pytest.mark.parametrize("behind_m", [11, 18])
def test_a_truck_does_not_swing_its_tail_into_a_siren_that_is_passing_it(x_m, behind_m):
    stage = Stage(LONG_STREET)
    stage.world.apply(AddTrip((8, 2), (14, 2)))
    stage.world._traffic.trips["role"] = Role.SLOW
    assert stage.run(30, until=lambda: (stage.world.cars["x"] > x_m).any())
    police = stage.add_at(x_m - behind_m, 1, EAST, role=Role.POLICE, speed=5.0)
    stage.world.apply(Goto(police, (40, 1)))
    assert stage.run(40, until=lambda: all_have_ended(stage.world) and stage.tile(police)[0] > 20)


@pytest.mark.parametrize("beyond_m", [6, 12])
def test_a_car_at_a_gateways_line_names_the_one_that_stands_beyond_it(beyond_m):
    """Or no circle of waits through the two would ever be opened."""
    stage = Stage(drawn("1" * 12, "-" * 12), "trips 0,1 to 11,1: 0 an hour")
    world = stage.world
    world.apply(AddTrip((5, 0), (11, 1)))
    assert stage.run(40, until=lambda: (world.cars["x"] > 11 * TILE_M + beyond_m).any())
    first, second = int(world.cars["id"][0]), stage.add((8, 1), EAST)  # which will turn back
    for name, value in (STALLED | {"speed": 0.0, "forward_mps": 0.0}).items():
        setattr(stage.car(first), name, value)
    stage._last = None
    assert stage.run(30, until=lambda: world.car(second).stopped_s > 1)
    assert world.car(second).waits_for == first
