import random

import numpy as np
import pytest

from roadsim.city.grid import EAST, TILE_M
from roadsim.mapfile.reader import parse_city
from roadsim.network.shapes import pose_on
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Block, Goto, Nuke, Stop
from roadsim.sim.state.kinds import Reason
from roadsim.sim.vehicles import Activity
from roadsim.sim.walks import Doing, Holdup
from roadsim.sim.world import Simulation
from tests.sim.people.passers_by import (
    PeopleStage,
    PeopleWatch,
    all_arrived,
    drained,
    gaps_m,
    street,
    world_of,
)
from tests.sim.towns import engineered, ladder, real_town_text

HOUSES = street(13, {(1, 2): "1", (6, 2): "1", (11, 2): "4"})
ALONG = "walks 1,2 to 11,2: {0} an hour to 90 s\nwalks 11,2 to 1,2: {0} an hour to 90 s"


@pytest.mark.parametrize("trips", ["0,1 to 6,2", "12,1 to 6,2", "6,2 to 12,1"])
@pytest.mark.parametrize("walks", [500, 3000])
def test_a_car_gives_way_to_people_at_a_driveway_and_still_gets_across(trips, walks):
    world = world_of(f"{ALONG.format(walks)}\ntrips {trips}: 600 an hour from 45 s to 80 s", HOUSES)
    watch, reasons = PeopleWatch(world), set()
    watch.run(130, each=lambda: reasons.update(world.cars["reason"]))
    assert Reason.PEDESTRIAN in reasons or (trips.startswith("6") and world.trips_due)
    assert watch.longest_stop_s < 30 and watch.dead_stops == 0
    assert all_arrived(world)


def test_people_go_round_a_car_that_is_parked_on_the_sidewalk_and_not_by_the_road():
    stage = PeopleStage(HOUSES, ALONG.format(900))
    stage.add((6, 1), EAST, parked=True)
    nearest_road = []
    stage.run(100, each=lambda: nearest_road.append(stage.world.people["y"].min(initial=99)))
    assert min(nearest_road) > 1.5 * TILE_M + 4.2
    assert all_arrived(stage.world) and stage.world.walk_log()["wait_s"].max() < 3


def test_people_run_from_a_blast_and_go_on_once_it_has_died_down():
    stage = PeopleStage(HOUSES, ALONG.format(2000), contact_allowed=True)
    car, world = stage.add((6, 1), EAST, parked=True), stage.world
    stage.run(60)
    assert gaps_m(world.cars, world.people).min() < 2
    stage.wreck(car)
    stage.run(0.6)
    running = world.people[world.people["doing"] == Doing.DODGING]
    assert len(running) and running["speed"].max() > 4
    stage.run(3)
    assert gaps_m(world.cars, world.people).min() > 3
    assert all_arrived(world)


@pytest.mark.parametrize("speed", [6.0, 12.0, 20.0])
def test_a_car_that_skids_onto_a_crowded_sidewalk_hits_nobody(speed):
    stage = PeopleStage(HOUSES, ALONG.format(3000), contact_allowed=True)
    stage.run(60)
    car = stage.add((4, 1), EAST, speed=speed)
    stage.car(car).slip_mps, stage.car(car).spin = speed / 2, 1.0
    doings, reached = set(), []

    def look():
        doings.update(stage.world.people["doing"])
        reached.append(stage.car(car).y)

    stage.run(6, each=look)
    assert Doing.DODGING in doings and max(reached) > 1.5 * TILE_M + 2.5


def test_people_wait_for_a_siren_at_a_zebra():
    drawing = street(41, {(30, 0): "1", (30, 2): "4", (1, 0): "P"})
    text = (
        f"cars: 0\npolice: 1\ncrossing 30,1: zebra\nwalks 30,0 to 30,2: 3000 an hour\n\n{drawing}"
    )
    world, holdups = Simulation(parse_city(text)), set()
    world.apply(Goto(1, (38, 1)))
    watch = PeopleWatch(world)
    assert watch.run(
        60, lambda: world.car(1).x > 33 * TILE_M, lambda: holdups.update(world.people["holdup"])
    )
    assert Holdup.SIREN in holdups and watch.dead_stops == 0


def test_reckless_drivers_crash_into_each_other_but_never_into_people():
    city = parse_city(f"walks: 12000 an hour\nhead start: 1 min\n\n{ladder()}")
    world = Simulation(city, cars=14, police=0, reckless=1.0, seed=2)
    watch = PeopleWatch(world, contact_allowed=True)
    watch.run(150)
    assert watch.seen(EventKind.CRASH) and world.walk_counts.arrived > 200


@pytest.mark.parametrize("seed", range(6))
def test_in_any_town_under_police_orders_and_blasts_every_walk_ends_untouched(seed):
    dice, text = random.Random(seed), engineered(real_town_text(seed), seed, tries=8)
    city = parse_city(f"walks: 6000 an hour to 60 s\ntrips: 1500 an hour to 60 s\n{text}")
    world = Simulation(city, cars=0, police=3, reckless=0, seed=seed)
    watch = PeopleWatch(world, contact_allowed=True)
    roads = [(int(x), int(y)) for y, x in np.argwhere(city.arms)]
    for turn in range(8):
        watch.run(10)
        whole = world.cars[world.cars["activity"] != Activity.WRECKED]
        if turn == 5:
            world.apply(Nuke(int(dice.choice(whole["id"]))))
        elif world.police_ids:
            order = Block if turn == 3 else Goto
            world.apply(order(dice.choice(world.police_ids), dice.choice(roads)))
    for unit in world.police_ids:
        world.apply(Stop(unit))
    world.step(STEPS_PER_S)
    assert drained(world).walk_counts.arrived > 50


@pytest.mark.parametrize("x", [1, 2])
def test_cars_that_come_in_over_the_edge_can_stop_for_people_who_cross_there(x):
    lines = f"walks {x},0 to {x},2: 900 an hour\ntrips 0,1 to 12,1: 300 an hour"
    watch = PeopleWatch(world_of(lines, street(13, {(x, 0): "1", (x, 2): "4"})))
    slowest = []
    watch.run(
        150, each=lambda: slowest.append(watch.world._traffic.pedals["pedal_mps2"].min(initial=0))
    )
    assert watch.dead_stops == 0 and watch.world.trip_counts.arrived > 5 and min(slowest) > -5


@pytest.mark.parametrize("seed", range(6))
def test_drivers_know_where_each_crosswalk_is_beside_a_junction_or_a_bend(seed):
    """Or one would stop with its tail on it, and people would set off all the same."""
    traffic = Simulation(parse_city(f"walks: 100 an hour\n{real_town_text(seed)}"), cars=0)._traffic
    network, ways = traffic.network, traffic.crowd.ways
    plain = set(ways.footways["crosswalk"][~ways.footways["is_exposed"]].tolist())
    misses_m = []
    for piece in network.pieces[network.pieces["lane"] >= 0]:
        for cut in ways.cuts[ways.first_cut[piece.lane] : ways.first_cut[piece.lane + 1]]:
            if cut.crosswalk in plain and 0 <= cut.at_m - piece.start_m < piece.length_m:
                x, y, _, _ = pose_on(piece, cut.at_m - piece.start_m, 0.0)
                line = ways.crosswalks[cut.crosswalk]
                misses_m.append(abs((x - line.x) * line.sin - (y - line.y) * line.cos))
    assert len(misses_m) > 5 and max(misses_m) < 0.1
