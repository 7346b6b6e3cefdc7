import numpy as np
import pytest

from roadsim.city.grid import EAST, NORTH, SOUTH, WEST, Turn
from roadsim.mapfile.reader import load_city
from roadsim.sim.events import EventKind
from roadsim.sim.state.kinds import Maneuver
from roadsim.sim.vehicles import LEFT_SIGNAL, RIGHT_SIGNAL, Activity, Role
from roadsim.sim.world import Simulation
from tests.sim.stage import Stage
from tests.sim.towns import drawn, ladder, loop

AVENUE = loop(30)


def test_an_overtaker_signals_pulls_out_passes_and_pulls_in():
    stage = Stage(AVENUE)
    truck = stage.add_at(70, 0, EAST, role=Role.SLOW, speed=5.5)
    car = stage.add_at(45, 0, EAST, speed=8.0)
    ys, lamps = [], []

    def note():
        ys.append(stage.car(car).y)
        lamps.append(stage.car(car).lamps & (LEFT_SIGNAL | RIGHT_SIGNAL))

    assert stage.run(20, until=lambda: stage.car(car).x > stage.car(truck).x + 40, each=note)
    assert min(ys) < 4.5 and ys[-1] == pytest.approx(8.1, abs=0.3)
    signals = [lamp for lamp in lamps if lamp]
    assert (signals[0], signals[-1]) == (LEFT_SIGNAL, RIGHT_SIGNAL)


@pytest.mark.parametrize("oncoming_m", range(100, 340, 30))
def test_an_overtaker_never_makes_oncoming_traffic_brake_hard(oncoming_m):
    stage = Stage(AVENUE)
    truck = stage.add_at(70, 0, EAST, role=Role.SLOW, speed=5.5)
    car = stage.add_at(50, 0, EAST, speed=6.0)
    oncoming = stage.add_at(oncoming_m, 0, WEST, speed=13.0)
    pedals = []
    passed = lambda: stage.car(car).x > stage.car(truck).x + 10  # noqa: E731
    assert stage.run(40, until=passed, each=lambda: pedals.append(stage.car(oncoming).pedal_mps2))
    assert min(pedals[:40]) > -3.5


def test_an_overtaker_regains_its_lane_when_the_slow_car_speeds_up():
    stage = Stage(AVENUE)
    truck = stage.add_at(70, 0, EAST, role=Role.SLOW, speed=5.5)
    car = stage.add_at(50, 0, EAST, speed=6.0)
    assert stage.run(10, until=lambda: stage.car(car).y < 6)
    stage.car(truck).top_speed, stage.car(truck).acceleration_mps2 = 25, 7
    assert stage.run(15, until=lambda: stage.car(car).activity != Activity.OVERTAKING)
    stage.run(2)
    assert stage.car(car).y == pytest.approx(8.1, abs=0.4)


def test_a_map_can_forbid_overtaking():
    stage = Stage(AVENUE, "overtaking: off")
    stage.add_at(70, 0, EAST, role=Role.SLOW, speed=5.5)
    car = stage.add_at(45, 0, EAST, speed=8.0)
    stage.run(30)
    assert Activity.OVERTAKING not in stage.activities[car]


def test_a_van_stops_for_a_delivery_and_is_passed():
    stage = Stage(AVENUE)
    van = stage.add_at(70, 0, EAST, role=Role.DELIVERY, speed=8.0, errand_s=0)
    car = stage.add_at(40, 0, EAST, speed=8.0)
    assert stage.run(25, until=lambda: stage.car(car).x > stage.car(van).x + 15)
    assert stage.world.describe(van) == "making a delivery"
    assert stage.run(30, until=lambda: stage.car(van).speed > 5)


@pytest.mark.parametrize("stagger_m", [-30, -14, 14, 30])
def test_queues_behind_staggered_wrecks_both_drain(stagger_m):
    stage = Stage(AVENUE)
    east_m, west_m = 170, 170 + stagger_m
    stage.wreck(stage.add_at(east_m, 0, EAST))
    stage.wreck(stage.add_at(west_m, 0, WEST))
    cars = stage.queue(east_m - 11, 0, EAST, 5) + stage.queue(west_m + 11, 0, WEST, 5)
    assert stage.run_until_each(90, cars, lambda car: abs(stage.car(car).x - 170) > 90)


def test_an_overtaker_waits_for_a_car_that_is_about_to_turn_in():
    side = "g" * 8 + "|"
    stage = Stage(drawn(side, side, side, "-" * 8 + "+" + "-" * 6))
    wreck = stage.wreck(stage.add_at(76, 3, EAST))
    overtaker = stage.add_at(66, 3, EAST, turns=[Turn.STRAIGHT])
    turning = stage.add((8, 2), SOUTH, [Turn.RIGHT], speed=3.0)
    stage.run(0.2)

    def keeps_to_its_lane():
        assert stage.car(overtaker).y > 43

    assert stage.run(15, until=lambda: stage.car(turning).x < 70, each=keeps_to_its_lane)
    assert stage.run(20, until=lambda: stage.car(overtaker).x > stage.car(wreck).x + 8)


@pytest.mark.parametrize("nose_m", np.linspace(168, 180, 10, endpoint=False))
def test_close_followers_all_get_past_a_wreck_anywhere_in_a_tile(nose_m):
    stage = Stage(AVENUE)
    victim = stage.add_at(nose_m, 0, EAST)
    cars = stage.queue(nose_m - 6.4, 0, EAST, 5)
    stage.wreck(victim)
    stage.contact_allowed = True  # the blast shoves them
    assert stage.run_until_each(75, cars, lambda car: abs(stage.car(car).x - 170) > 60)
    assert not stage.seen(EventKind.CRASH)


def test_cars_divert_from_a_blocked_street_and_trapped_ones_turn_back():
    stage = Stage(ladder(), "lights: off")
    stage.wreck(stage.add_at(172, 3, EAST))
    stage.wreck(stage.add_at(168, 3, WEST))
    trapped = stage.queue(162, 3, EAST, 3)
    stage.run(4)
    coming = stage.add_at(90, 3, EAST, turns=[Turn.STRAIGHT])
    assert stage.run(12, until=lambda: stage.tile(coming) in ((9, 2), (9, 4)))
    assert stage.run_until_each(28, trapped[:2], lambda car: stage.heading(car) == WEST)
    assert not stage.seen(EventKind.CLEARED)
    assert Activity.TURNING_ROUND in stage.activities[trapped[0]]


@pytest.mark.parametrize("wreck_nose_m", [5, 8, 11])
def test_nobody_swerves_for_a_wreck_round_the_corner_into_oncoming_traffic(wreck_nose_m):
    drawing = drawn(*["g" * 24 + "|"] * 7, "-" * 24 + "+" + "-" * 12)
    for oncoming_m in range(30, 200, 6):
        stage = Stage(drawing, "speed limit: 80 km/h")
        wreck = stage.wreck(stage.add((24, 5), NORTH, nose_m=wreck_nose_m))
        turning = stage.add_at(400, 7, WEST, turns=[Turn.RIGHT], speed=16.0)
        stage.add_at(oncoming_m, 7, EAST, turns=[Turn.STRAIGHT], speed=20.0)
        assert stage.run_until_each(
            30, [turning], lambda car, s=stage, w=wreck: s.car(car).y < s.car(w).y
        )


@pytest.mark.parametrize("second_mps", [8.0, 11.0, 14.0])
def test_an_overtaker_does_not_pull_in_just_behind_a_car_that_stops_for_it(second_mps):
    for lead_m in range(20, 30):
        stage = Stage(AVENUE)
        stage.add_at(70 + lead_m, 0, EAST, speed=min(second_mps, 9.0), top_speed=second_mps)
        truck = stage.add_at(70, 0, EAST, role=Role.SLOW, speed=5.5)
        car = stage.add_at(55, 0, EAST, speed=8.0)
        stage.run(20)
        assert stage.car(car).x > stage.car(truck).x, lead_m


@pytest.mark.parametrize("gap_m", [10, 18, 30])
def test_an_overtaken_truck_does_not_have_to_brake(gap_m):
    stage = Stage(AVENUE)
    truck = stage.add_at(70, 0, EAST, role=Role.SLOW, speed=5.0)
    car, pedals = stage.add_at(70 - gap_m, 0, EAST, speed=6.0), []
    passed = lambda: stage.car(car).x > stage.car(truck).x + 40  # noqa: E731
    assert stage.run(25, until=passed, each=lambda: pedals.append(stage.car(truck).pedal_mps2))
    assert min(pedals) > -0.5


def test_the_default_city_shows_moving_vehicles_being_overtaken():
    world, passes = Simulation(load_city("harbor"), reckless=0), set()
    for _ in range(600):
        world.step(20)
        maneuvers, ids = world._traffic.maneuvers, world._traffic.looks["id"]
        passing = maneuvers["kind"] == Maneuver.OVERTAKE
        passes |= set(zip(ids[passing], maneuvers["subject_id"][passing], strict=True))
    assert len(passes) >= 15
