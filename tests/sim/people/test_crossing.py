import numpy as np
import pytest

from roadsim.city.grid import EAST, TILE_M
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.frame import lights_for
from roadsim.sim.orders import SetPhase
from roadsim.sim.state.kinds import Reason
from roadsim.sim.vehicles import Light
from roadsim.sim.walks import Doing, Holdup
from tests.sim.people import figures
from tests.sim.people.passers_by import (
    PeopleStage,
    PeopleWatch,
    all_arrived,
    crossroads,
    street,
    world_of,
)
from tests.sim.stage import STALLED

ACROSS = street(21, {(10, 0): "1", (10, 2): "4"})
CORNERS = crossroads(6, {(5, 5): "1", (5, 7): "4", (7, 5): "1", (7, 7): "4"})
SIDES = pytest.mark.parametrize("side", ["right", "left"])


def crossers(world):
    return world.people[world.people["doing"] == Doing.CROSSING]


def test_the_wait_for_a_gap_is_about_what_adams_found():
    person_s, driver_s = figures.crossing_losses_s(600)
    assert person_s == pytest.approx(figures.adams_delay_s(600), rel=0.35) and driver_s < 1.5


def test_at_a_zebra_it_is_the_drivers_who_wait():
    person_s, driver_s = figures.crossing_losses_s(600, "zebra", 600)
    assert person_s < 2 < driver_s


@pytest.mark.parametrize(
    ("plan", "setting_off_s"), [("27 27", 22), ("east-west 25, north-south 18, walk 8", 8)]
)
def test_the_wait_at_lights_is_that_of_those_who_come_at_random(plan, setting_off_s):
    expected_s = figures.uniform_wait_s(setting_off_s, 60)
    assert figures.wait_at_lights_s(plan, 2400) == pytest.approx(expected_s, rel=0.2)


@pytest.mark.parametrize(("zebra_x", "crosses_at"), [(16, 16), (24, 10)])
def test_people_go_to_a_crossing_only_within_about_100_m(zebra_x, crosses_at):
    lines = f"walks 10,0 to 10,2: 900 an hour to 20 s\ncrossing {zebra_x},1: zebra"
    world, seen = world_of(lines, street(30, {(10, 0): "1", (10, 2): "4"})), set()
    PeopleWatch(world).run(90, each=lambda: seen.update(crossers(world)["x"] // TILE_M))
    assert seen == {crosses_at}


@pytest.mark.parametrize(
    ("drawing", "lines"),
    [
        (ACROSS, "crossing 10,1: zebra\nwalks 10,0 to 10,2: 4000 an hour\ntrips 0,1 to 20,1"),
        (ACROSS, "walks 10,0 to 10,2: 4000 an hour\ntrips 0,1 to 20,1"),
        (CORNERS, "junction 6,6: stop\nwalks 5,5 to 5,7: 4000 an hour\ntrips 0,6 to 12,6"),
        (CORNERS, "junction 6,6: lights 90 9\nwalks 5,7 to 7,7: 4000 an hour\ntrips 0,6 to 6,12"),
    ],
    ids=["zebra", "gap", "stop", "turn"],
)
def test_cars_get_through_a_stream_of_people_that_never_ends(drawing, lines):
    world = world_of(f"{lines}: 600 an hour from 20 s to 60 s", drawing)
    watch = PeopleWatch(world)
    watch.run(60)
    assert watch.run(120, until=lambda: world.trips_ended == world.trips_due > 3)
    assert watch.longest_stop_s < 60 and world.walk_counts.arrived > 30


@pytest.mark.parametrize(
    ("drawing", "lines"),
    [
        (ACROSS, "walks 10,0 to 10,2: 900 an hour from 30 s to 40 s\ntrips 0,1 to 20,1"),
        (
            CORNERS,
            "junction 6,6: main east-west\nwalks 5,5 to 5,7: 900 an hour from 30 s to 40 s\n"
            "trips 0,6 to 12,6",
        ),
    ],
    ids=["street", "junction"],
)
def test_people_get_across_a_stream_of_cars_that_never_ends(drawing, lines):
    world = world_of(f"{lines}: 2400 an hour", drawing)
    watch = PeopleWatch(world)
    watch.run(40)
    assert watch.run(80, until=lambda: world.walks_ended == world.walks_due)
    assert world.walk_log()["wait_s"].max() > 10


@SIDES
def test_a_turning_car_waits_for_people_and_is_gone_before_the_next_stage_reaches_it(side):
    lines = f"drive: {side}\njunction 6,6: lights 15 15\nwalks 5,7 to 7,7: 1500 an hour to 2 min\n"
    lines += "trips 0,6 to 6,12: 400 an hour to 2 min\ntrips 6,0 to 6,12: 600 an hour to 2 min"
    world, gave_way, longest_s = world_of(lines, CORNERS), set(), [0.0]

    def look():
        cars = world.cars
        gave_way.update(cars["id"][cars["reason"] == Reason.PEDESTRIAN])
        inside = np.maximum(abs(cars["x"] - 78), abs(cars["y"] - 78)) < 6
        longest_s.append(cars["stopped_s"][inside].max(initial=0))

    PeopleWatch(world).run(150, each=look)
    assert len(gave_way) > 3 and max(longest_s) < 2
    assert all_arrived(world)


@pytest.mark.parametrize("plan", ["20 20", "east-west 15, north-south 15, walk 8", ""])
def test_people_set_off_only_on_their_green(plan):
    lines = f"junction 6,6: lights {plan}\nwalks 5,5 to 5,7: 1200 an hour\n"
    lines += "trips 0,6 to 12,6: 900 an hour"
    world, started, wrong = world_of(lines, CORNERS), set(), []

    def look():
        new = set(crossers(world)["id"]) - started
        started.update(new)
        signal = world.signals[0]
        stage = 2 if "walk" in plan else 1
        wrong.extend(new if signal["amber"] or signal["stage"] != stage else ())

    PeopleWatch(world).run(130, each=look)
    assert len(started) > 20 and not wrong and world.trip_counts.arrived > 10


def test_responsive_lights_give_a_walk_stage_only_when_people_wait():
    def stages(walks):
        lines = f"junction 6,6: lights east-west, north-south, walk\n{walks}"
        lines += "trips 0,6 to 12,6: 600 an hour"
        world, seen = world_of(lines, CORNERS), set()
        PeopleWatch(world).run(60, each=lambda: seen.add(world.signals[0]["stage"]))
        return seen, world.walk_counts.arrived

    assert 2 not in stages("")[0]
    seen, arrived = stages("walks 5,5 to 5,7: 900 an hour\n")
    assert 2 in seen and arrived > 3


def test_cars_wait_on_green_for_a_slow_walker_who_is_still_crossing():
    lines = "junction 6,6: lights 10 8\nwalks 5,5 to 5,7: 9000 an hour to 1 s\n"
    lines += "trips 0,6 to 12,6: 1500 an hour"
    world = world_of(lines, CORNERS)
    watch = PeopleWatch(world)
    assert watch.run(40, until=lambda: len(crossers(world)))
    world._traffic.crowd.walkers["pace_mps"] = 0.5
    assert watch.run(15, until=lambda: lights_for(world.signals, 1)[0] == Light.GREEN)
    watch.run(3)
    assert len(crossers(world)) and (world.cars["reason"] == Reason.PEDESTRIAN).any()
    assert not (world.cars["x"] > 72).any() or world.cars["x"][world.cars["x"] > 70].min() > 90


def test_people_cross_in_the_end_at_lights_that_are_held_against_them():
    world = world_of("walks 5,5 to 5,7: 900 an hour from 10 s to 30 s", CORNERS)
    world.apply(SetPhase((6, 6), "east-west"))
    world.step(120 * STEPS_PER_S)
    assert (world.people["holdup"] == Holdup.RED_LIGHT).all() and world.walks_ended == 0
    assert all_arrived(world)


def test_lights_that_people_call_stop_the_cars_and_then_let_them_go():
    lines = (
        "crossing 10,1: lights\nwalks 10,0 to 10,2: 1500 an hour\ntrips 0,1 to 20,1: 600 an hour"
    )
    world, shown = world_of(lines, ACROSS), []

    def look():
        (light,) = world.frame.walk_lights
        shown.append((light["walk"], light["drive"]))
        assert light["drive"] == Light.RED or not (crossers(world)["speed"] * light["walk"]).any()

    PeopleWatch(world).run(120, each=look)
    assert {*shown} >= {
        (Light.GREEN, Light.RED),
        (Light.RED, Light.GREEN),
        (Light.RED, Light.AMBER),
    }
    assert np.mean([drive == Light.GREEN for _, drive in shown]) > 0.35
    assert world.trip_counts.arrived > 8 and world.walk_counts.arrived > 20


@pytest.mark.parametrize("kind", ["zebra", "lights"])
def test_a_queue_leaves_a_crossing_free(kind):
    stage = PeopleStage(street(21), f"crossing 10,1: {kind}, overtaking: off")
    stage.add_at(140, 1, EAST, **STALLED)
    stage.queue(90, 1, EAST, 7, 12.0, speed=8.0)
    stage.run(40)
    cars = stage.world.cars
    assert (cars["speed"] < 0.1).all() and (cars["x"] < 120).any()
    assert (abs(cars["x"] - 10.5 * TILE_M) > cars["length"] / 2 + 0.9).all()


def test_people_cross_an_avenue_half_by_half():
    drawing = "\n".join(
        ["g" * 15 + "1", "+-<" + "-" * 27 + "+", "+->" + "-" * 27 + "+", "g" * 15 + "4"]
    )
    world = world_of("trips: 900 an hour to 20 s\nwalks 15,0 to 15,3: 900 an hour to 20 s", drawing)
    PeopleWatch(world).run(30)
    assert all_arrived(world) and world.walk_log()["meters"].max() < 35
