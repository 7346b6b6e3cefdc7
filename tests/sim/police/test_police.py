import random

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import EAST, NORTH, SOUTH, WEST, Turn, center_of, tile_at
from roadsim.mapfile.generators import generate
from roadsim.mapfile.reader import load_city, parse_city
from roadsim.network.routes import shortest_route
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Chase, Goto, Nuke, Stop, Then
from roadsim.sim.vehicles import Activity, Role
from roadsim.sim.world import Simulation
from tests.sim.stage import STALLED, Stage, Watch
from tests.sim.towns import cross, drawn, ladder, loop

POLICE = {"role": Role.POLICE}


def parked_on(world, car_id, tile):
    car = world.car(car_id)
    return car.activity == Activity.PARKED and tile_at(car.x, car.y) == tile


@pytest.mark.parametrize("civilians", [0, 50])
def test_a_police_car_reaches_one_target_after_another(civilians):
    city = load_city("classic")
    world = Simulation(city, civilians, police=1, reckless=0)
    watch = Watch(world)
    streets = [(x, y) for (y, x), arms in np.ndenumerate(city.arms) if arms.bit_count() == 2]
    for target in random.Random(5).sample(streets, 8):
        assert world.apply(Goto(1, target))
        deadline_s = 40 + 3 * len(world.route(1)) if civilians else 12 + 1.7 * len(world.route(1))
        assert watch.run(deadline_s, until=lambda at=target: parked_on(world, 1, at)), target


def test_it_parks_on_any_tile_from_either_way_and_traffic_still_passes():
    drawing = drawn("+---+", "|111|", "|111+-", "+---+")
    for target in [(0, 0), (1, 0), (4, 0), (0, 3), (4, 3), (4, 1)]:
        for start, heading in (((2, 3), EAST), ((2, 0), EAST)):
            stage = Stage(drawing)
            police = stage.add(start, heading, **POLICE)
            stage.world.apply(Goto(police, target))
            assert stage.run(35, until=lambda s=stage, t=target: parked_on(s.world, 1, t)), target
            trucks = [stage.add((2, 3), way, role=Role.SLOW) for way in (0, 2)]
            stage.run(60)
            assert stage.longest_stop_s < 12, target
            assert all(Activity.OVERTAKING not in stage.activities[truck] for truck in trucks)


def test_a_police_car_gets_past_a_queue_which_then_rejoins():
    stage = Stage(loop(30))
    head = stage.add_at(200, 0, EAST, top_speed=0.01, acceleration_mps2=0.0001)
    queue = stage.queue(193, 0, EAST, 9)
    police = stage.add_at(100, 0, EAST, **POLICE)
    stage.world.apply(Goto(police, (27, 0)))
    assert stage.run(25, until=lambda: stage.car(police).x > stage.car(head).x + 6)
    assert all(Activity.GIVING_WAY in stage.activities[car] for car in queue)
    stage.car(head).top_speed, stage.car(head).acceleration_mps2 = 14, 1.8
    assert stage.run_until_each(10, queue[:5], lambda car: stage.car(car).speed > 1)
    assert stage.run(10, until=lambda: all(abs(stage.car(c).y - 8.1) < 0.4 for c in queue))


def test_moving_traffic_pulls_over_for_a_siren():
    stage = Stage(loop(30))
    car = stage.add_at(110, 0, EAST, speed=9.0, top_speed=9.0)
    police = stage.add_at(50, 0, EAST, speed=12.0, **POLICE)
    stage.world.apply(Goto(police, (27, 0)))
    assert stage.run(15, until=lambda: stage.car(police).x > stage.car(car).x)
    assert stage.car(car).y > 8.5 and stage.car(car).speed < 4


@pytest.mark.parametrize("lights", ["on", "off"])
def test_nobody_collides_with_a_siren_at_a_junction_whenever_they_arrive(lights):
    for delay_s in np.arange(0, 6, 0.4):
        stage = Stage(cross(8), f"lights: {lights}")
        civilian = stage.add((8, 2), SOUTH, [Turn.STRAIGHT], speed=13.0)
        stage.run(delay_s)
        police = stage.add((4, 8), EAST, speed=14.0, **POLICE)
        stage.world.apply(Goto(police, (13, 8)))
        assert stage.run(16, until=lambda s=stage, p=police: parked_on(s.world, p, (13, 8)))
        assert stage.run(15, until=lambda s=stage, c=civilian: s.car(c).y > 110)


def test_it_turns_round_for_a_target_just_behind_on_a_ring():
    stage = Stage(loop(14, 8))
    police = stage.add((7, 0), EAST, speed=10.0, **POLICE)
    stage.world.apply(Goto(police, (5, 0)))
    assert stage.run(18, until=lambda: parked_on(stage.world, police, (5, 0)))
    assert Activity.TURNING_ROUND in stage.activities[police]


def test_it_turns_round_inside_a_junction_when_that_comes_first():
    stage = Stage(cross())
    police = stage.add((3, 5), EAST, speed=9.0, nose_m=11, **POLICE)
    stage.world.apply(Goto(police, (1, 5)))
    farthest_m = []
    arrived = lambda: parked_on(stage.world, police, (1, 5))  # noqa: E731
    assert stage.run(20, until=arrived, each=lambda: farthest_m.append(stage.car(police).x))
    assert 60 < max(farthest_m) < 72


def test_it_keeps_its_waypoints_through_a_dead_end():
    stage = Stage(cross(3))
    police = stage.add((1, 3), EAST, **POLICE)
    for order in (Goto(police, (3, 0)), Then(police, (6, 3)), Then(police, (3, 5))):
        stage.world.apply(order)
    assert stage.run(60, until=lambda: parked_on(stage.world, police, (3, 5)))
    stage.run(0.4)
    visits = [tile_at(event.x, event.y) for event in stage.seen(EventKind.ARRIVED)]
    assert visits == [(3, 0), (6, 3), (3, 5)]


def test_a_long_run_of_waypoints_is_kept_in_order_until_another_order_replaces_it():
    world = Simulation(parse_city(loop(20)), cars=0, police=2)
    tiles = [(x % 20, 0) for x in range(3, 2003)]
    for tile in tiles:
        assert world.apply(Then(1, tile)) and world.apply(Then(2, tile))
    world.apply(Goto(2, (0, 2)))
    assert (world.duty(1).targets, world.duty(2).targets) == (tuple(tiles), ((0, 2),))


def test_a_target_on_an_island_gets_one_message_and_changes_nothing():
    stage = Stage(drawn("--------", "gggggggg", "ggg---gg"))
    police = stage.add((1, 0), EAST, **POLICE)
    assert stage.world.apply(Goto(police, (6, 0)))
    assert not stage.world.apply(Goto(police, (4, 2)))
    assert stage.run(20, until=lambda: parked_on(stage.world, police, (6, 0)))
    assert len(stage.seen(EventKind.NO_ROUTE)) == 1


@pytest.mark.parametrize("target", [(5, 3), (9, 3), (0, 0)])
def test_four_police_cars_park_near_one_tile_and_traffic_still_passes(target):
    world = Simulation(parse_city(ladder()), cars=20, police=4, reckless=0)
    watch = Watch(world)
    for police in world.police_ids:
        world.apply(Goto(police, target))
    cars = lambda: [world.car(police) for police in world.police_ids]  # noqa: E731
    assert watch.run(
        100, until=lambda: all(c.activity == Activity.PARKED and not c.lamps for c in cars())
    )
    assert all(np.hypot(*np.subtract((c.x, c.y), center_of(target))) < 62 for c in cars())
    watch.longest_stop_s = 0
    watch.run(90)
    assert watch.longest_stop_s < 45


def test_it_routes_around_a_blocked_street():
    stage = Stage(ladder())
    stage.wreck(stage.add_at(64, 3, EAST))
    stage.wreck(stage.add_at(58, 3, 2))
    police = stage.add_at(30, 3, EAST, **POLICE)
    stage.world.apply(Goto(police, (12, 3)))
    assert stage.run(20, until=lambda: (5, 3) not in stage.world.route(police))
    assert stage.run(45, until=lambda: parked_on(stage.world, police, (12, 3)))


@pytest.mark.parametrize("role", [Role.CAREFUL, Role.SPEEDER])
def test_a_chase_ends_with_the_suspect_pulled_over(role):
    world = Simulation(load_city("classic"), cars=40, police=2, reckless=0, seed=3)
    watch = Watch(world)
    suspect = int(world.cars["id"][world.cars["role"] == Role.CAREFUL][0])
    world.set_role(suspect, role)
    for police in (1, 2):
        world.apply(Chase(police, suspect))
    assert watch.run(360, until=lambda: watch.seen(EventKind.PULLED_OVER))
    assert world.duty(1).free and world.duty(2).free
    assert world.car(suspect).role == Role.CAREFUL
    assert watch.run(90, until=lambda: world.car(suspect).speed > 6), "it drives on afterwards"


def test_stop_parks_the_car_and_turns_off_its_siren():
    stage = Stage(loop(30))
    police = stage.add_at(30, 0, EAST, **POLICE)
    stage.world.apply(Goto(police, (27, 0)))
    stage.run(5)
    stage.world.apply(Stop(police))
    assert stage.run(12, until=lambda: stage.world.describe(police) == "parked")
    assert stage.car(police).x < 200 and not stage.car(police).siren


def test_the_route_is_there_at_once_and_is_a_shortest_one():
    city = load_city("classic")
    world = Simulation(city, cars=0, police=2)
    world.apply(Goto(1, (3, 2)))  # grass, next to the road
    route = world.route(1)
    assert route[-1] == (4, 2) and len(route) == len(shortest_route(city, route[0], (4, 2)))
    assert world.nearest_police((4, 2)) == 2


def test_police_start_by_the_station_and_a_wrecked_one_is_replaced_under_a_new_id():
    world = Simulation(load_city("classic"), cars=5, police=2, reckless=0)
    for police in (1, 2):
        assert (
            np.hypot(*np.subtract(center_of((16, 15)), (world.car(police).x, world.car(police).y)))
            < 30
        )
    world.apply(Nuke(1))
    Watch(world).run(60)
    assert world.units == [8, 2]


@pytest.mark.parametrize(
    ("order", "words"),
    [
        (Goto(99, (4, 2)), "no car 99"),
        (Goto(3, (4, 2)), "not a police car"),
        (Goto(1, (400, 2)), "off the map"),
        (Chase(1, 2), "Chase a civilian"),
        (Nuke(0), "no car 0"),
    ],
)
def test_a_wrong_order_says_why(order, words):
    with pytest.raises(RoadsimError, match=words):
        Simulation(load_city("classic"), cars=5, police=2).apply(order)


def test_it_lets_the_car_ahead_turn_before_it_parks_in_a_dead_end():
    for gap_m in range(7, 30, 3):
        stage = Stage(cross(6))
        stage.queue(138, 6, EAST, 2)
        police = stage.add_at(131 - gap_m, 6, EAST, speed=3.0, **POLICE)
        stage.world.apply(Goto(police, (12, 6)))
        assert stage.run(45, until=lambda s=stage, p=police: parked_on(s.world, p, (12, 6))), gap_m


def parked_police(stage, tile, heading=EAST):
    police = stage.add((tile[0] - (2 if heading == EAST else -2), tile[1]), heading, **POLICE)
    stage.world.apply(Goto(police, tile))
    assert stage.run(15, until=lambda: parked_on(stage.world, police, tile))
    return police


@pytest.mark.parametrize(
    ("curb", "heading", "bend"),
    [((7, 1), EAST, (8, 1)), ((2, 1), WEST, (1, 1)), ((7, 4), EAST, (8, 4))],
)
def test_it_moves_on_from_the_curb_into_a_bend_between_buildings(curb, heading, bend):
    wall = "1" * 10
    stage = Stage(drawn(wall, *(f"1{row}1" for row in loop(8).splitlines()), wall))
    police = parked_police(stage, curb, heading)
    stage.world.apply(Goto(police, bend))
    assert stage.run(14, until=lambda: parked_on(stage.world, police, bend))


@pytest.mark.parametrize("target", [(3, 0), (25, 0)])
def test_it_gets_away_from_the_curb_while_others_overtake_beside_it(target):
    for wait_s in range(8):
        stage = Stage(loop(30))
        police = parked_police(stage, (12, 0))
        stage.add_at(95, 0, EAST, role=Role.SLOW, speed=5.5)
        stage.add_at(80, 0, EAST, speed=6.0)
        stage.run(wait_s + 0.2)
        stage.world.apply(Goto(police, target))
        assert stage.run(9, until=lambda s=stage, p=police: abs(s.car(p).speed) > 2), wait_s


def test_a_stream_of_cars_from_a_junction_does_not_keep_it_at_the_curb():
    stage = Stage(cross(16), "lights: off")
    police = parked_police(stage, (19, 16))
    stage.queue(180, 16, EAST, 12, spacing_m=14, speed=6.0, turns=[Turn.STRAIGHT])
    stage.run(7)
    stage.world.apply(Goto(police, (30, 16)))
    assert stage.run(8, until=lambda: stage.car(police).speed > 2)


@pytest.mark.parametrize("nose_m", [12.5, 13.5])
def test_it_moves_on_when_its_nose_blocks_a_turning_circle(nose_m):
    stage = Stage("-" * 8)
    stage.add((6, 0), EAST, nose_m=nose_m, parked=True, **POLICE)
    stage.add((6, 0), WEST, parked=True, **POLICE)
    civilian = stage.add((6, 0), EAST)
    stage.add((6, 0), EAST, nose_m=3.6)
    assert stage.run(90, until=lambda: stage.tile(civilian)[0] < 4)


@pytest.mark.parametrize("scenery", "g1")
def test_two_park_in_the_bends_of_an_s_and_leave_at_once(scenery):
    stage = Stage(drawn("ggg|", "ggg|", "gg++", "gg|g", "gg|g").replace("g", scenery))
    first, second = (
        stage.add((3, 1), SOUTH, nose_m=3.6, **POLICE),
        stage.add((2, 3), NORTH, nose_m=3.6, **POLICE),
    )
    for targets in ((2, 2), (3, 2)), ((3, 0), (2, 4)):
        orders = dict(zip((first, second), targets, strict=True))
        for police, target in orders.items():
            stage.world.apply(Goto(police, target))
        stage.run(25)
        assert all(parked_on(stage.world, *order) for order in orders.items())


@pytest.mark.parametrize("target", [(20, 0), (2, 0), (23, 4), (9, 7)])
def test_it_gets_through_a_jam_and_stops_at_its_target(target):
    world = Simulation(parse_city(loop(24, 8)), cars=999, police=1, reckless=0)
    watch, moves = Watch(world), []
    watch.run(30)
    world.apply(Goto(1, target))
    field, deadline_s = world.distance_field(target), 45 + 3.5 * len(world.route(1))
    note = lambda: moves.append(field[tile_at(world.car(1).x, world.car(1).y)[::-1]])  # noqa: E731
    assert watch.run(deadline_s, until=lambda: parked_on(world, 1, target), each=note)
    assert max(moves[moves.index(0) :]) <= 2


def test_a_siren_passes_a_truck_against_a_stream_of_oncoming_cars():
    stage = Stage(loop(40))
    truck = stage.add_at(80, 0, EAST, role=Role.SLOW, speed=5.0)
    stage.queue(70, 0, WEST, 20, spacing_m=16, speed=6.0, top_speed=6.0)
    police = stage.add_at(60, 0, EAST, speed=5.0, **POLICE)
    stage.world.apply(Goto(police, (36, 0)))
    assert stage.run(12, until=lambda: stage.car(police).x > stage.car(truck).x + 6)


def test_a_van_on_its_rounds_does_not_drive_a_parked_police_car_away():
    for errand_s in np.arange(0, 5, 0.4):
        stage = Stage(loop(30))
        police = parked_police(stage, (9, 0))
        stage.add_at(50, 0, EAST, role=Role.DELIVERY, speed=9.0, errand_s=errand_s)
        stage.run(45)
        assert parked_on(stage.world, police, (9, 0)), errand_s


def test_a_near_target_costs_a_search_of_its_neighborhood_however_large_the_city():
    world = Simulation(generate("city", 256, 256), cars=0, police=1, trips=0)
    x, y = tile_at(world.car(1).x, world.car(1).y)
    world.apply(Goto(1, (x + 6, y + 6)))
    world.step(40)
    assert 0 < world._police.guidance.search._found < np.count_nonzero(world.city.arms) / 10


@pytest.mark.parametrize("seed", range(4))
def test_a_siren_that_has_passed_a_queue_waits_for_its_head_to_leave(seed):
    stage = Stage(drawn("-" * 12 + "+" + "-" * 4, *["g" * 12 + "|"] * 4), "lights: off", seed=seed)
    blockers = [
        *stage.queue(196, 0, EAST, 7, spacing_m=5.9, length=4.4, **STALLED),
        stage.add((12, 1), SOUTH, nose_m=5.0, length=4.4, **STALLED),
    ]
    stage.queue(142, 0, EAST, 10, turns=[Turn.STRAIGHT], guided=True)
    police = stage.add_at(60, 0, EAST, **POLICE)
    stage.world.apply(Goto(police, (15, 0)))
    headings = []
    stage.run(35, each=lambda: headings.append(stage.car(police).cos))
    assert stage.car(police).x > 120 and min(headings) > 0.8
    for car in blockers:
        stage.car(car).top_speed, stage.car(car).acceleration_mps2 = 10.0, 1.5
    assert stage.run(90, until=lambda: parked_on(stage.world, police, (15, 0)))


@pytest.mark.parametrize("goal", [(9, 0), (12, 0), (15, 0)])
def test_a_standing_queue_moves_up_to_let_a_siren_reach_the_curb(goal):
    stage = Stage(loop(40))
    stage.add_at(330, 0, EAST, **STALLED)
    stage.queue(323.6, 0, EAST, 38)
    police = stage.add_at(50, 0, EAST, **POLICE)
    stage.world.apply(Goto(police, goal))
    assert stage.run(60, until=lambda: parked_on(stage.world, police, goal))


@pytest.mark.parametrize("x_m", [112, 116, 120])
@pytest.mark.parametrize("later_s", [1.8, 2.0])
def test_a_driver_that_makes_way_for_a_siren_keeps_clear_of_a_car_at_the_curb(x_m, later_s):
    stage = Stage(loop(40))
    stage.world.apply(Goto(stage.add_at(120, 0, EAST, **POLICE, speed=6.0), (13, 0)))
    stage.run(9)
    stage.add_at(x_m, 0, EAST, speed=11.0, width=2.0)
    police = stage.add_at(x_m - 35, 0, EAST, **POLICE, speed=11.0)
    stage.run(later_s)
    stage.world.apply(Goto(police, (30, 0)))
    assert stage.run(40, until=lambda: parked_on(stage.world, police, (30, 0)))


AVENUE = "+---<----------------+\n+--->----------------+"
SLANTED = drawn(
    r"            /--<--+",
    r"       /----//->--+",
    r"+-<----//----/     ",
    r"+->-----/          ",
)


@pytest.mark.parametrize("drawing", [AVENUE, SLANTED], ids=["straight", "slanted"])
def test_no_car_parks_on_the_flower_beds_of_a_median(drawing):
    """Wherever it starts, is sent, or is told to stop."""
    world = Simulation(parse_city(drawing), cars=0, police=4, seed=2)
    watch, traffic, parked = Watch(world), world._traffic, 0
    roads = [(x, y) for y, x in np.argwhere(world.city.arms).tolist() if 2 < x < 17]
    for turn in range(5):
        for row in np.flatnonzero(traffic.looks["activity"] == Activity.PARKED):
            piece = traffic.network.pieces[traffic.places[row].piece]
            parked += 1
            assert piece.side == 1 or not piece.is_gentle
        for police in world.police_ids:
            world.apply(Goto(police, roads[(7 * police + 11 * turn) % len(roads)]))
        watch.run(8)
        for police in world.police_ids * (turn % 2):
            world.apply(Stop(police))
        watch.run(50, until=lambda: (traffic.looks["activity"] == Activity.PARKED).all())
    assert parked == 20
