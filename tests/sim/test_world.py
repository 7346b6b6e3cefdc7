import random

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.mapfile.reader import load_city, parse_city
from roadsim.sim.driving.lookout import Sees, clearance, ghost_of
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Goto, Nuke, SetTraffic
from roadsim.sim.vehicles import Role
from roadsim.sim.world import Simulation
from tests.sim.stage import Watch, overlapping
from tests.sim.towns import drawn, ladder, loop, random_city


def test_roads_typed_side_by_side_carry_traffic():
    watch = Watch(Simulation(parse_city(drawn(*["+" * 12] * 6)), cars=40, police=0, reckless=0))
    watch.run(150)
    assert len(watch.world.cars) == 40
    assert watch.longest_stop_s < 100 and watch.world.mean_speed_mps > 1


@pytest.mark.parametrize("rows", [("||||", "++++", "||||"), ("++", "++"), ("--",), (">>>>>",)])
def test_a_map_has_civilians_or_says_that_none_fit(rows):
    world = Simulation(parse_city(drawn(*rows)), police=0)
    assert len(world.cars) or [event.kind for event in world.take_events()] == [EventKind.SHORTFALL]


@pytest.mark.parametrize(("flow", "sign"), [("clockwise", 1), ("anticlockwise", -1)])
@pytest.mark.parametrize("drive", ["left", "right"])
def test_added_cars_go_with_the_flow(flow, sign, drive):
    city = parse_city(f"flow: {flow}\ndrive: {drive}\nslow: 0\n{loop(20, 3)}")
    world = Simulation(city, cars=5, police=0, reckless=0)
    world.apply(SetTraffic(25))
    world.step(1200)
    cars = world.cars
    east, south = cars["x"] - city.width * 6, cars["y"] - city.height * 6
    swirl = east * np.sin(cars["heading"]) - south * np.cos(cars["heading"])
    assert len(cars) == 25 and (np.sign(swirl) == sign).all()


def test_too_many_cars_for_a_ring_start_at_safe_gaps_and_the_shortfall_is_reported():
    world = Simulation(parse_city(loop(6)), cars=500, police=0, reckless=0)
    (shortfall,) = world.take_events()
    assert shortfall.kind == EventKind.SHORTFALL and shortfall.other == 500 - len(world.cars)
    assert len(world.cars) > 25 and not overlapping(world.cars, slack_m=-0.5)
    watch = Watch(world)
    watch.run(60)
    assert world.mean_speed_mps > 0.3 and watch.longest_stop_s < 30


@pytest.mark.parametrize("cars", [4, 8, 16, 200])
def test_about_one_vehicle_in_eight_is_slow_or_delivers_in_small_fleets_too(cars):
    roles = Simulation(load_city("classic"), cars, police=0).cars["role"]
    assert np.isin(roles, (Role.SLOW, Role.DELIVERY)).sum() == max(cars // 8, 1)


def test_the_traffic_can_be_thickened_and_thinned_while_running():
    world = Simulation(parse_city(ladder()), cars=10, police=0, reckless=0)
    watch = Watch(world)
    world.apply(SetTraffic(35))
    assert watch.run(20, until=lambda: len(world.cars) == 35)
    watch.run(20)
    world.apply(SetTraffic(15))
    assert watch.run(120, until=lambda: len(world.cars) == 15)


@pytest.mark.parametrize("drawing", ["g", "11\ntt", "--", "++\n++", "+++\n+++\n+++"])
def test_the_smallest_maps_run(drawing):
    world = Simulation(parse_city(drawing), cars=3, police=2)
    Watch(world, contact_allowed=True).run(20)
    assert len(world.cars) + sum(e.other for e in Simulation(world.city, 3, 2).take_events()) == 5


def eventful_world():
    world = Simulation(load_city("classic"), cars=80, police=2, reckless=0.3, seed=4)
    world.apply(Goto(1, (1, 18)))
    world.step(150)
    world.apply(Nuke(9))
    return world


def busy_town():
    """With trips, roundabouts, avenues and junctions that touch."""
    return Simulation(load_city("wrenmouth"), cars=200, reckless=0.2, seed=4)


@pytest.mark.parametrize("make_world", [eventful_world, busy_town])
def test_results_do_not_depend_on_the_thread_count(make_world):
    hashes = set()
    for threads, rows in (1, 8), (2, 1), (2, 8), (5, 8):
        world = make_world()
        world.pool.threads, world.pool.rows_per_thread = threads, rows
        world.step(600)
        hashes.add(world.state_hash())
    assert len(hashes) == 1


def test_a_copy_made_at_any_step_goes_on_identically():
    world = eventful_world()
    copies = []
    for _ in range(7):
        copies.append(world.copy())
        world.step(17)
    world.step(1200)
    for copy in copies:
        copy.step(world.steps - copy.steps)
        assert copy.state_hash() == world.state_hash()


def test_any_state_that_a_run_reaches_can_be_restored():
    world = Simulation(random_city(9), cars=40, police=3, reckless=0.8)
    roads, dice = np.argwhere(world.city.arms), random.Random(1)
    for _ in range(150):
        y, x = dice.choice(roads).tolist()
        world.apply(Goto(dice.choice(world.police_ids), (x, y))) if world.police_ids else None
        world.step(37)
        assert world.copy().state_hash() == world.state_hash()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("work.routes.lanes", 9999),
        ("car.x", np.nan),
        ("car.model", 200),
        ("car.id", 1),
        ("car.spin", 512),
        ("work.places.along_m", 4e16),
    ],
)
def test_a_snapshot_with_impossible_numbers_is_refused(name, value):
    world = eventful_world()
    snapshot = world.snapshot()
    snapshot[name][:2] = value
    with pytest.raises(RoadsimError, match=name):
        Simulation.restore(world.city, snapshot)


def test_cars_on_unchanged_roads_carry_on_when_the_map_is_edited():
    world = Simulation(parse_city(ladder()), cars=40, police=2, reckless=0)
    world.step(400)
    rows = ladder().splitlines()
    rows[3] = rows[3][:10] + "g" * 8 + rows[3][18:]
    edited = world.moved_to(parse_city(drawn(*rows)))
    far = world.cars[world.cars["x"] < 90]
    assert all(edited.car(car.id).x == car.x for car in far)
    watch = Watch(edited, contact_allowed=True)
    watch.run(120)
    assert len(edited.cars) == 42 and watch.longest_stop_s < 90


@pytest.mark.parametrize(
    "flags", [{"cars": -1}, {"cars": 10**9}, {"police": 1.5}, {"reckless": np.nan}, {"seed": -3}]
)
def test_absurd_numbers_are_refused_by_name(flags):
    with pytest.raises(RoadsimError, match=next(iter(flags))):
        Simulation(load_city("classic"), **flags)


def test_every_car_can_say_what_it_is_doing_and_whom_it_waits_for():
    world = Simulation(load_city("classic"), cars=150, police=0, reckless=0)
    world.step(600)
    sayings = {int(car.id): world.describe(car.id) for car in world.cars}
    queued = [car for car in world.cars if sayings[car.id].startswith("waiting behind")]
    assert queued and all(str(car.waits_for) in sayings[car.id] for car in queued)
    assert all(
        np.hypot(c.x - world.car(c.waits_for).x, c.y - world.car(c.waits_for).y) < 30
        for c in queued
    )
    assert all(0 < len(saying.split()) <= 7 for saying in sayings.values())


@pytest.mark.parametrize("seed", range(12))
def test_cars_that_join_later_appear_clear_of_all_others_and_of_the_scenery(seed):
    world = Simulation(random_city(seed), cars=0, police=30, reckless=0, seed=seed)
    world.apply(SetTraffic(30))
    traffic, seen = world._traffic, set()
    for _ in range(12):
        world.step()
        for row in np.flatnonzero(~np.isin(traffic.looks["id"], list(seen))).tolist():
            assert clearance(traffic, row, ghost_of(traffic, row).pose, Sees.EVERYTHING)[0] > 0
        seen |= set(traffic.looks["id"].tolist())
        world.step(19)
    assert seen
