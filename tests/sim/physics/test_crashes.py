import numpy as np
import pytest

from roadsim.city.grid import EAST, WEST
from roadsim.mapfile.reader import load_city
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Nuke
from roadsim.sim.vehicles import BURNING, MODELS, SKIDDING, Activity, Role
from roadsim.sim.world import Simulation
from tests.sim.stage import Stage, Watch
from tests.sim.towns import drawn, loop

BEND = ("------+{0}{0}", "{0}{0}{0}{0}{0}{0}|{0}{0}")


def bend(scenery):
    top, side = (row.format(scenery) for row in BEND)
    return drawn(scenery * 9, scenery * 9, top, side, side, side, side)


def test_a_car_that_takes_a_bend_too_fast_slides_into_the_building():
    stage = Stage(bend("2"), contact_allowed=True)
    car = stage.add_at(40, 2, EAST, speed=17.0, top_speed=17.0, cornering_mps2=70.0)
    lamps = []
    assert stage.run(
        6,
        until=lambda: stage.seen(EventKind.CRASH),
        each=lambda: lamps.append(stage.car(car).lamps),
    )
    assert stage.seen(EventKind.CRASH)[0].other == 0
    assert any(lamp & SKIDDING for lamp in lamps[:-1])


@pytest.mark.parametrize("speed", [13.0, 15.0, 17.0, 19.0])
def test_a_car_that_only_leaves_the_road_finds_its_way_back(speed):
    stage = Stage(bend("g"))
    car = stage.add_at(40, 2, EAST, speed=speed, top_speed=speed, cornering_mps2=90.0)
    assert stage.run(8, until=lambda: not stage.world.city.is_road(stage.tile(car)))
    stage.car(car).cornering_mps2, stage.car(car).top_speed = 3.0, 13.0
    assert stage.run(40, until=lambda: not stage.car(car).astray)


def test_a_car_far_out_in_a_field_finds_its_way_back():
    stage = Stage(drawn("--------", *["g" * 8] * 9))
    car = stage.add_at(40, 0, EAST)
    stage.car(car).y = stage.car(car).offset_m = 100.0
    assert stage.run(150, until=lambda: not stage.car(car).astray)


def test_a_collision_passes_momentum_on():
    stage = Stage(loop(30), contact_allowed=True)
    truck = stage.add_at(100, 0, EAST, role=Role.SLOW, top_speed=0.01, acceleration_mps2=0.0001)
    car = stage.add_at(93, 0, EAST, speed=16.0)
    mass = lambda car_id: MODELS[stage.car(car_id).model].mass_kg  # noqa: E731
    momentum = lambda: sum(mass(i) * stage.car(i).speed for i in (car, truck))  # noqa: E731
    while stage.car(truck).speed < 1:
        before = momentum()
        stage.world.step()
    assert momentum() == pytest.approx(before, rel=0.05)
    (crash,) = (e for e in stage.world.take_events() if e.kind == EventKind.CRASH)
    assert (crash.car, crash.other) == (car, truck)


def test_a_light_touch_wrecks_nobody():
    stage = Stage(loop(30), contact_allowed=True)
    stage.add_at(100, 0, EAST, length=4.4)
    stage.add_at(95.5, 0, EAST, speed=3.2)
    stage.run(15)
    assert stage.seen(EventKind.BUMP) and not stage.seen(EventKind.CRASH)
    assert (stage.world.cars["speed"] > 5).all()


def test_a_blast_shoves_near_cars_and_ignites_those_that_touch():
    stage = Stage(loop(30), contact_allowed=True)
    victim = stage.add_at(100, 0, EAST, length=4.4)
    close, opposite = stage.add_at(95, 0, EAST), stage.add_at(96, 0, WEST)
    y_before = stage.car(opposite).y
    stage.world.apply(Nuke(victim))
    stage.run(0.4)
    assert stage.car(opposite).y < y_before - 0.1
    stage.run(3)
    assert [event.car for event in stage.seen(EventKind.EXPLOSION)] == [victim, close]
    assert stage.car(opposite).activity != Activity.WRECKED


def test_a_wreck_burns_out_is_cleared_and_is_replaced():
    world = Simulation(load_city("classic"), cars=30, police=0, reckless=0)
    watch = Watch(world)
    world.apply(Nuke(7))
    watch.run(5)
    assert world.car(7).lamps & BURNING
    watch.run(25)
    assert world.describe(7) == "waiting to be towed"
    watch.run(30)
    assert world.car(7) is None and len(world.cars) == 30
    assert watch.run(30, until=lambda: world.car(31).speed > 3)


def test_reckless_drivers_crash_and_the_city_recovers():
    world = Simulation(load_city("classic"), cars=60, police=0, reckless=0.5)
    watch = Watch(world, contact_allowed=True)
    watch.run(400)
    assert watch.seen(EventKind.CRASH)
    assert watch.longest_stop_s < 150
    assert len(world.cars) >= 59 and np.mean(world.cars["role"] == Role.RECKLESS) > 0.45
