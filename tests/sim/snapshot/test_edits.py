"""An edit touches only the cars at its place."""

import numpy as np
import pytest

from roadsim.city.grid import EAST, TILE_M, WEST, Turn
from roadsim.mapfile.edit.edits import with_closure, with_setting, with_typed
from roadsim.mapfile.reader import load_city, parse_city
from roadsim.network.network import connectors_of
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Nuke
from roadsim.sim.state.kinds import Maneuver
from roadsim.sim.state.route import lane_of, plan_from
from roadsim.sim.trips import Outcome
from roadsim.sim.vehicles import Activity, Role
from roadsim.sim.world import Simulation
from tests.sim.demand.test_trips import all_have_ended, city_of
from tests.sim.stage import Stage, Watch
from tests.sim.towns import drawn, ladder

HIGH_STREET = drawn("g" + "12" * 14 + "g", "-" * 30, "g" + "21" * 14 + "g", "g" * 30)
FLOWS = "trips 0,1 to 29,1: 500 an hour to 60 s", "trips: 1500 an hour to 60 s"


def poses(world):
    return {car["id"]: (car["x"], car["y"], car["speed"]) for car in world.cars}


@pytest.fixture(scope="module")
def wrenmouth():
    world = Simulation(load_city("wrenmouth"))
    world.step(400)
    return world


@pytest.mark.parametrize("building", "2t.")
def test_a_new_building_leaves_every_car_as_it_was(wrenmouth, building):
    edited = wrenmouth.moved_to(with_typed(wrenmouth.city, ((11, 5), building)))
    assert np.isin(wrenmouth.cars["activity"], (Activity.DEPARTING, Activity.ARRIVING)).sum() > 2
    assert edited.state_hash() == wrenmouth.state_hash()


def test_cars_far_from_a_change_of_the_roads_go_on_with_what_they_were_doing(wrenmouth):
    x, y = (int(each) for each in np.argwhere(wrenmouth.city.arms == 5)[3][::-1])
    edited, twin = wrenmouth.moved_to(with_typed(wrenmouth.city, ((x, y), "."))), wrenmouth.copy()
    cars = twin.cars
    far = cars["id"][np.hypot(cars["x"] / TILE_M - x, cars["y"] / TILE_M - y) > 20]
    for world in (edited, twin):
        world.step(4)
    was, now = poses(twin), poses(edited)
    assert len(far) > 100
    assert all(now.get(car) == pytest.approx(was.get(car), abs=1e-4) for car in far)


BUS_LANE = ("lanes 5,1 east: any | bus",)


@pytest.mark.parametrize(
    ("drive", "one_way", "lanes"),
    [
        ("right", False, ()),
        ("right", True, BUS_LANE),
        ("left", False, BUS_LANE),
        ("left", True, ()),
    ],
)
def test_cars_in_driveways_and_gateways_outlast_a_new_limit_and_an_upgrade(drive, one_way, lanes):
    grid = HIGH_STREET.replace("---", "->-", 1) if one_way else HIGH_STREET
    world, seen = Simulation(city_of(grid, f"drive: {drive}", *lanes, *FLOWS), seed=2), set()
    for turn in range(40):
        world.step(28)
        limit = f"street 5,1: {45 + turn % 2 * 5} km/h"
        older = {name: part for name, part in world.snapshot().items() if "work." not in name}
        edited = world.moved_to(with_setting(world.city, limit))
        for each in (Simulation.restore(world.city, older), edited):
            assert poses(each) == poses(world)
            for car in world.cars[world.cars["activity"] == Activity.DEPARTING]:
                is_out = each.car(car["id"]).maneuver not in (Maneuver.IN_DRIVEWAY, Maneuver.DEPART)
                assert not is_out or car["speed"] > 3
        seen |= set(world.cars["maneuver"].tolist())
        watch = Watch(world := Simulation.restore(world.city, older))
        watch.run(0.4)
    assert {Maneuver.DEPART, Maneuver.ARRIVE} <= seen and (one_way or Maneuver.IN_DRIVEWAY in seen)
    assert watch.run(300, until=lambda: all_have_ended(world))
    assert world.trip_counts.arrived > 15 and not world.trip_counts.wrecked


def test_an_edit_brings_no_police_to_a_world_that_has_none():
    stage = Stage(ladder())
    edited = stage.world.moved_to(with_closure(stage.world.city, (4, 3), True))
    edited.step(60)
    assert edited.car_count == 0


def test_a_tow_truck_finishes_its_errand_through_an_edit_elsewhere():
    stage = Stage(ladder(14), contact_allowed=True)
    stage.world.always_tows = True
    stage.world.apply(Nuke(stage.add((4, 0), EAST)))
    assert stage.run(20, until=lambda: (stage.world.cars["speed"] > 5).any())
    (truck,) = stage.world.cars["id"][stage.world.cars["role"] == Role.TOW]
    watch = Watch(stage.world.moved_to(with_typed(stage.world.city, ((24, 6), "."))), True)
    assert watch.run(60, until=lambda: watch.seen(EventKind.CLEARED))
    assert watch.seen(EventKind.CLEARED)[0].other == truck


def test_a_car_that_had_leave_to_enter_a_street_stops_short_of_the_barrier_if_it_can():
    stage = Stage(ladder(), "lights: off, speed limit: 30")
    car = stage.add((5, 3), EAST, [Turn.STRAIGHT], speed=8.0)
    assert stage.run(9, until=lambda: stage.car(car).reserved)
    watch = Watch(stage.world.moved_to(with_closure(stage.world.city, (12, 3), True)))

    def is_beyond():
        there = watch.world.car(car)
        return 10 <= there.x // TILE_M < 18 and there.y // TILE_M == 3

    assert not watch.run(20, until=is_beyond) and watch.world.car(car).speed > 0


@pytest.mark.parametrize("ends", ["3,2 to 20,2", "20,2 to 3,2"])
def test_a_building_on_a_closed_street_does_not_borrow_another_street(ends):
    grid = drawn("g" * 9 + "|", "-" * 9 + "+" + "-" * 14, "1" * 24)
    world = Simulation(city_of(grid, f"trips {ends}: 900 an hour", "street 20,1: closed"))
    world.step(600)
    assert set(world.trip_log()["outcome"]) == {Outcome.NO_ROUTE}


@pytest.mark.parametrize("edit", [((20, 1), "+"), ((25, 1), "."), ((6, 1), "<")])
def test_nobody_crashes_when_the_road_changes_in_front_of_them(edit):
    world = Simulation(city_of(HIGH_STREET, "speed limit: 70", *FLOWS), seed=3)
    for _ in range(6):
        world.step(140)
        more = [((20, 2), "|")] * (edit[1] == "+")
        Watch(world.moved_to(with_typed(world.city, edit, *more))).run(12)


@pytest.mark.parametrize("nose_m", [50, 56, 59])
@pytest.mark.parametrize(
    "typed", [[((6, 0), "t")], [((6, 0), "t"), ((5, 0), "+"), ((5, 1), "|")]], ids=["end", "bend"]
)
def test_a_car_does_not_crash_at_a_dead_end_or_a_bend_that_appears_before_it(typed, nose_m):
    stage = Stage(drawn("-" * 12, "t" * 12, "t" * 12))
    car = stage.add_at(nose_m, 0, EAST, speed=13.5)
    stage.run(0.2 * (nose_m < 59))
    world = stage.world.moved_to(with_typed(stage.world.city, *typed))
    watch = Watch(world)
    watch.run(20)
    assert world.car(car) is not None and Activity.WRECKED not in watch.activities[car]


@pytest.mark.parametrize("is_closed", [False, True])
@pytest.mark.parametrize("has_curb", [False, True])
def test_no_car_drives_on_for_ever_in_the_stub_that_an_edit_leaves_it(has_curb, is_closed):
    flow, grid = "trips 0,1 to 29,1: 900 an hour to 20 s", HIGH_STREET.replace("g", "1")
    whole = parse_city(drawn("reckless: 0", "police: 0", "slow: 50%", flow, "", grid))
    for seed in range(6):
        world = Simulation(whole, seed=seed)
        Watch(world).run(60, until=lambda world=world: (world.cars["x"] > 8.5 * TILE_M).any())
        city = with_typed(whole, ((6, 1), "2"), ((10, 1), "2"), ((8, 0), "~"), ((8, 2), "~"))
        world = world.moved_to(with_closure(city, (8, 1), is_closed))
        world._traffic.network.spans["curb_m"] *= has_curb
        assert Watch(world).run(240, until=lambda world=world: world.car_count == 0)


@pytest.mark.parametrize("meters", range(2, 24, 3))
def test_a_car_that_is_turning_back_in_a_junction_finishes_its_loop_after_an_upgrade(meters):
    stage = Stage(drawn("gg|", "gg|", "gg+-----", "gg|", "gg|"))
    car = stage.add((3, 2), WEST, nose_m=11.0)
    traffic, network = stage.world._traffic, stage.world._traffic.network
    route = traffic.routes[0]
    ways = connectors_of(lane_of(network, route, 0))
    (route.connectors[0],) = (way for way in ways if network.connectors[way].turn == Turn.BACK)
    plan_from(traffic, route, traffic.drivers[0], 1)
    stage.push(car, meters)
    lasting = {
        name: values for name, values in stage.world.snapshot().items() if "work." not in name
    }
    stage.world, stage._last = Simulation.restore(stage.world.city, lasting), None
    assert stage.run(15, until=lambda: stage.tile(car) != (2, 2) and stage.car(car).reserved == 0)
    assert stage.tile(car) == (3, 2) and stage.heading(car) == EAST
