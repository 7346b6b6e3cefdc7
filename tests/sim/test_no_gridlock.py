"""Whatever the roads and whatever the police do, nobody stands for good."""

import random

import numpy as np
import pytest

from roadsim.city.grid import EAST, WEST, Turn
from roadsim.mapfile.reader import parse_city
from roadsim.sim.events import EventKind
from roadsim.sim.maneuvers import shunt
from roadsim.sim.orders import Chase, Goto, Nuke
from roadsim.sim.state.kinds import Purpose
from roadsim.sim.vehicles import MODELS, Activity, Role
from roadsim.sim.world import Simulation
from tests.sim.stage import Stage, Watch
from tests.sim.towns import drawn, loop, random_city, real_town


def give_orders(world, dice, roads, blows_up):
    driving = world.cars[world.cars["activity"] != Activity.WRECKED]
    civilians = driving["id"][driving["role"] != Role.POLICE].tolist()
    for police in world.police_ids:
        chases = civilians and dice.random() < 0.3
        world.apply(
            Chase(police, dice.choice(civilians)) if chases else Goto(police, dice.choice(roads))
        )
    if blows_up and civilians:
        world.apply(Nuke(dice.choice(civilians)))


@pytest.mark.parametrize("make", [random_city, real_town])
@pytest.mark.parametrize("seed", range(6))
def test_any_road_network_at_any_density_flows_without_cheating(seed, make):
    city, dice, blows_up = make(seed), random.Random(seed), seed % 2 == 1
    roads = [(int(x), int(y)) for y, x in np.argwhere(city.arms)]
    cars = round(len(roads) * dice.uniform(0.2, 2.0))  # up to more than fit
    world = Simulation(city, cars, police=dice.randint(1, 4), reckless=0, seed=seed)
    watch = Watch(world, contact_allowed=blows_up)
    for _ in range(4):
        give_orders(world, dice, roads, blows_up)
        watch.run(25)
    assert watch.run(300, until=lambda: all(world.duty(unit).free for unit in world.police_ids))
    watch.run(100)
    assert watch.longest_stop_s < 150
    assert bool(watch.seen(EventKind.CLEARED)) == blows_up


@pytest.mark.parametrize("drawing", ["--", "----", loop(3, 3), drawn("g|g", "-+-", "g|g")])
def test_every_car_keeps_moving_on_a_tiny_map_that_is_as_full_as_can_be(drawing):
    watch = Watch(Simulation(parse_city(drawing), cars=99, police=2, reckless=0))
    watch.run(240)
    assert watch.longest_stop_s < 60 and watch.world.mean_speed_mps > 0.5


def test_a_car_that_is_pulled_over_in_a_dead_end_leaves_again():
    for start_x in range(3, 7):
        stage = Stage("-" * 8)
        car, police = (
            stage.add((start_x, 0), EAST),
            stage.add((start_x - 1, 0), EAST, role=Role.POLICE),
        )
        stage.world.apply(Chase(police, car))
        assert stage.run(60, until=lambda s=stage: s.seen(EventKind.PULLED_OVER))
        assert stage.run(70, until=lambda s=stage, c=car: s.tile(c)[0] < 2), start_x


def test_cars_that_insist_on_their_routes_cannot_lock_a_loop_of_streets():
    """Every car wants to go round one block for ever, and there are more than it can hold."""
    street, side = "---+--+---", "ggg|gg|"
    city = parse_city(drawn(side, side, side, street, side, side, street, side, side, side))
    world = Simulation(city, cars=99, police=0, reckless=0)
    watch, network = Watch(world), world._traffic.network
    inner = network.lanes["length_m"] == 24

    def insist():
        routes = world._traffic.routes
        for row in np.flatnonzero(~routes["guided"] & (routes["reserved"] + routes["kept"] == 0)):
            lane, ways_out = network.lanes[int(routes[row].lanes[0])], []
            for _ in range(30):
                ways = network.connectors[lane.first_connector :][: lane.connectors]
                way = ways[inner[lane.first_exit + ways["exit"]] & (ways["turn"] != 2)][0]
                ways_out.append(way["way_out"])
                lane = network.lanes[lane.first_exit + int(way["exit"])]
            world._police.guidance._send(int(row), 0, ways_out)

    watch.run(400, each=insist)
    assert watch.longest_stop_s < 150 and world.mean_speed_mps > 0.3


@pytest.mark.parametrize("seed", range(3))
def test_nobody_is_pinned_beside_cars_that_were_pulled_over_on_a_full_one_way_ring(seed):
    city = parse_city(drawn("+-<--------+", "+-+11111111|", "g1+--------+"))
    world, dice = Simulation(city, cars=999, police=3, reckless=0, seed=seed), random.Random(seed)
    watch = Watch(world)
    for _ in range(5):
        for police in world.police_ids:
            world.apply(Chase(police, dice.randint(4, 12)))
        watch.run(20)
    watch.run(200)
    assert watch.longest_stop_s < 150


def test_cars_in_a_dead_end_drive_out_of_the_area_that_another_asks_for():
    stage = Stage("-" * 7)
    police = stage.add((1, 0), WEST, nose_m=8.0, role=Role.POLICE, parked=True)
    inside = stage.add((1, 0), WEST, nose_m=11.0, speed=3.0)

    def ask():
        shunt.start(stage.world._traffic, stage.world._fleet.row(police), Purpose.REGAIN_LANE)
        stage.car(police).retry_s = 1.0  # it finds no way

    ask()
    assert stage.run(30, each=ask, until=lambda: stage.tile(inside)[0] > 1)


def test_a_siren_that_creeps_in_a_queue_does_not_keep_its_suspect_at_the_curb():
    stage = Stage("-" * 14)
    suspect = stage.add((7, 0), EAST, parked=True, ticket_s=10.0)
    police = stage.add((3, 0), EAST, role=Role.POLICE)
    stage.world.apply(Chase(police, suspect))
    stage.car(police).top_speed = 0.2
    start_m = stage.car(suspect).x
    assert stage.run(30, until=lambda: stage.car(suspect).x > start_m + 2)


@pytest.mark.parametrize(
    ("drawing", "seed", "orders"),
    [
        pytest.param(
            "g +++++++ /g++++1t1+~/g1+++++<+~/g ++~  1 1/g~++1111~ /g1++1  1 t",
            893,
            [
                [Chase(1, 4)],
                [Chase(1, 9), Chase(2, 10)],
                [Goto(1, (7, 0)), Goto(2, (7, 2))],
                [Chase(2, 6)],
                [Chase(1, 7), Goto(2, (5, 0))],
                [Goto(2, (3, 1))],
            ],
            id="among sirens in junctions that touch",
        ),
        pytest.param(
            "g~ ++++1t/g++++~v~1/g+t~tt+tt/g++++++ t/g++ 11+~1/g++11 +~t/g++~11+1t/g++t t+~ ",
            295,
            [
                *([], []),
                [Goto(1, (6, 2)), Chase(2, 6)],
                [],
                [Goto(1, (2, 1))],
                [Chase(1, 10), Goto(2, (1, 2))],
            ],
            id="at the curb beside a slow queue",
        ),
    ],
)
def test_the_longest_wait_goes_first(drawing, seed, orders):
    city = parse_city(drawn(*drawing.split("/")))
    world, places = Simulation(city, cars=999, police=2, reckless=0, seed=seed), []
    for some in [*orders, *[[]] * 10]:
        for order in some:
            world.apply(order)
        Watch(world).run(20)
        cars = world.cars[world.cars["role"] != Role.POLICE]
        places.append(set(cars[["id", "x", "y"]].tolist()))
    assert not any(early & late for early, late in zip(places, places[7:], strict=False))


@pytest.mark.parametrize("pulls_over", [False, True])
@pytest.mark.parametrize("model", MODELS[:-1], ids=lambda model: model.name)
def test_any_vehicle_can_leave_a_curb_beside_a_wall_and_behind_a_parked_car(model, pulls_over):
    stage = Stage(drawn("2" * 14, "-" * 14, "2" * 14))
    size = {"length": model.length_m, "width": model.width_m}
    car = stage.add((3, 1), EAST, parked=not pulls_over, parks=True, speed=5.0 * pulls_over, **size)
    stage.run(10)
    x, _ = stage.tile(car)
    stage.add((x + 1, 1), EAST, parked=True, role=Role.POLICE)
    stage.car(car).parks = False
    assert stage.run(20, until=lambda: stage.tile(car)[0] > x + 2)


@pytest.mark.parametrize("closer_m", [0.3, 0.36, 0.42])
def test_a_car_that_stands_nearly_against_a_wall_can_leave_it(closer_m):
    stage = Stage(drawn("2" * 14, "-" * 14, "2" * 14))
    car = stage.add((3, 1), EAST, parked=True)
    body = stage.car(car)
    body.y, body.heading, body.cos, body.sin = body.y + closer_m, 0.0, 1.0, 0.0
    shunt.start(stage.world._traffic, stage.world._fleet.row(car), Purpose.REGAIN_LANE)
    body.parks = False
    assert stage.run(60, until=lambda: stage.tile(car)[0] > 6)


def test_a_car_that_shunts_to_and_fro_without_end_lets_the_traffic_by():
    stage = Stage("-" * 14)
    car = stage.add((7, 0), EAST, parked=True)
    others = stage.queue(60, 0, EAST, 3)
    traffic = stage.world._traffic
    shunt.start(traffic, 0, Purpose.REGAIN_LANE)

    def undo_each_gear():
        """As a planner would whose first gear always leads back."""
        actor = stage.car(car)
        if actor.driven_m == 0 and actor.speed == 0:
            actor.locks[:], actor.steps, actor.is_final = 0, 2, False
            actor.gear = -1 if actor.x > start_x + 0.7 else 1

    start_x = stage.car(car).x
    assert stage.run(120, each=undo_each_gear, until=lambda: stage.tile(others[0])[0] > 9)
    assert Activity.RECOVERING in stage.activities[car]


def test_a_car_that_has_shunted_in_a_junction_can_turn_in_the_gateway_beyond_and_come_back():
    grid = drawn("g|", "g|", "++<----+", "g|ggggg|", "g+-----+")
    stage = Stage(grid)
    city = parse_city(drawn("trips 0,2 to 0,2: 1 an hour to 1 s", grid))
    stage.world = Simulation(city, cars=0, police=0)
    turns = [Turn.STRAIGHT, Turn.BACK, Turn.LEFT]
    first, second = stage.queue(24.5, 2, WEST, 2, 12.0, turns=turns, guided=True)
    assert stage.run(10, until=lambda: stage.car(first).x < 20)
    stage.car(first).reserved = 1  # as after backing off
    assert stage.run(8, until=lambda: stage.heading(first) != WEST)
    assert stage.run(30, until=lambda: stage.heading(second) != WEST)


@pytest.mark.parametrize("seed", range(4))
def test_a_driver_keeps_a_junction_that_it_has_waited_for_while_the_car_ahead_moves_off(seed):
    """Five lanes lead into one, and some of them merge."""
    grid = drawn("gggg+<++", "gggg+gg+", "gggg+++++", "gggg^gg+", "gggg++++", "ggggggg+")
    watch = Watch(Simulation(parse_city(grid), cars=999, police=0, reckless=0, seed=seed))
    watch.run(400)
    assert watch.longest_stop_s < 60
