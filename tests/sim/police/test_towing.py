import math

import pytest

from roadsim.city.grid import EAST, WEST
from roadsim.mapfile.reader import load_city, parse_city
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Nuke
from roadsim.sim.vehicles import Activity, Role
from roadsim.sim.world import Simulation
from tests.sim.stage import STALLED, Stage, Watch
from tests.sim.towns import drawn, ladder, loop


def trucks(world):
    return world.cars[world.cars["role"] == Role.TOW]


def a_driver(world):
    cars = world.cars
    return int(cars["id"][(cars["role"] == Role.CAREFUL) & (cars["speed"] > 5)][0])


@pytest.mark.parametrize("seed", range(3))
def test_with_trips_a_truck_drives_to_a_wreck_and_takes_it_away(seed):
    world = Simulation(load_city("classic"), trips=900, reckless=0, seed=seed)
    watch = Watch(world, contact_allowed=True)
    watch.run(40)
    world.apply(Nuke(victim := a_driver(world)))
    assert watch.run(10, until=lambda: len(trucks(world)))
    truck = trucks(world)[0]
    assert truck.activity == Activity.DEPARTING
    assert watch.run(100, until=lambda: world.car(victim) is None)
    (cleared,) = (event for event in watch.seen(EventKind.CLEARED) if event.car == victim)
    there = world.car(int(truck.id))
    assert cleared.other == truck.id and there.load
    assert math.dist((there.x, there.y), (cleared.x, cleared.y)) < 35
    assert watch.run(240, until=lambda: not len(trucks(world)))
    assert world.trip_counts.due == len(world.trip_log()), "and its drive is no trip"


def test_without_trips_or_a_shift_no_truck_comes():
    stage = Stage(ladder(), contact_allowed=True)
    wreck = stage.wreck(stage.add((4, 0), EAST))
    assert stage.run(42, until=lambda: stage.world.car(wreck) is None)
    assert not len(trucks(stage.world))


def test_a_wreck_that_no_truck_can_reach_is_cleared_in_the_end():
    stage = Stage("+" + "-" * 8 + "+\n|~~~~~~~~|\n+--------+", contact_allowed=True)
    stage.world.always_tows = True
    wreck = stage.wreck(stage.add((4, 0), EAST))
    assert stage.run(105, until=lambda: stage.world.car(wreck) is None)
    assert not stage.seen(EventKind.CLEARED)[0].other


def test_a_truck_that_is_wrecked_itself_is_replaced():
    stage = Stage(ladder(), contact_allowed=True)
    stage.world.always_tows = True
    stage.wreck(stage.add((4, 0), EAST))
    assert stage.run(20, until=lambda: (trucks(stage.world)["speed"] > 5).any())
    stage.wreck(int(trucks(stage.world)[0].id))
    assert stage.run(110, until=lambda: len(stage.seen(EventKind.CLEARED)) == 2)
    assert all(event.other for event in stage.seen(EventKind.CLEARED))


def test_towing_goes_on_exactly_in_a_copy_and_is_finished_after_an_edit():
    text = "trips: 900 an hour\nslow: 0%\nreckless: 0%\n\n" + ladder()
    world = Simulation(parse_city(text), seed=4)
    assert Watch(world).run(200, until=lambda: (world.cars["speed"][2:] > 9).any())
    world.apply(Nuke(victim := a_driver(world)))
    world.step(300)
    assert len(trucks(world))
    twin, edited = world.copy(), world.moved_to(parse_city(text + "\n|"))
    for each in (world, twin, edited):
        each.step(6000)
        assert each.car(victim) is None and not len(trucks(each))
    assert world.state_hash() == twin.state_hash()


def staged_truck(drawing, truck_at, wreck_at, between=()):
    """Who clears a wreck, when its truck is held up so far from it."""
    stage = Stage(drawing, "overtaking: off", contact_allowed=True)
    wreck = stage.wreck(stage.add(wreck_at, EAST))
    for tile in between:
        stage.add(tile, EAST, **STALLED)
    truck = stage.add(truck_at, EAST, role=Role.TOW, **STALLED, errand_s=6, quarry_id=wreck)
    stage.world._police.towing._errands.take_on(stage.world._fleet.row(truck))
    stage.world._police.towing.find_trucks()
    assert stage.run(105, until=lambda: stage.seen(EventKind.CLEARED))
    return stage.seen(EventKind.CLEARED)[0].other == truck


def test_a_truck_winches_along_a_clear_road_but_not_over_a_car():
    assert staged_truck(loop(20), (4, 0), (6, 0))
    assert not staged_truck(loop(20), (4, 0), (6, 0), between=[(5, 0)])


def test_a_truck_does_not_winch_from_a_road_that_does_not_connect():
    assert not staged_truck(drawn("-" * 9, "g" * 9, "-" * 9), (4, 0), (4, 2))


def test_a_world_without_trips_stops_looking_for_journeys_once_its_truck_is_home():
    stage = Stage(ladder(), contact_allowed=True)
    stage.world.always_tows = True
    stage.wreck(stage.add((4, 3), WEST))
    assert stage.run(20, until=lambda: len(trucks(stage.world)))
    assert stage.run(200, until=lambda: not len(trucks(stage.world)))
    assert stage.run(2, until=lambda: not stage.world._police.is_busy)


def test_trucks_keep_working_while_cars_come_and_go_around_them():
    world = Simulation(load_city("classic"), trips=4000, reckless=0, seed=5)
    watch = Watch(world, contact_allowed=True)
    for _ in range(8):
        assert watch.run(60, until=lambda: (world.cars["speed"][world.cars["role"] == 0] > 5).any())
        world.apply(Nuke(a_driver(world)))
        watch.run(12)
    watch.run(100)
    assert sum(bool(event.other) for event in watch.seen(EventKind.CLEARED)) >= 6
