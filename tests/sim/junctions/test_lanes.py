"""One-way streets and avenues: changing lane, merging, and what happens when a lane is lost."""

from itertools import groupby

import numpy as np
import pytest

from roadsim.city.grid import EAST, NORTH, SOUTH, TILE_M, WEST, Turn
from roadsim.mapfile.reader import parse_city
from roadsim.network.network import connectors_of, spans_in
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Chase, Goto
from roadsim.sim.state.route import keep_turns_from
from roadsim.sim.vehicles import LEFT_SIGNAL, RIGHT_SIGNAL, Activity, Role
from roadsim.sim.world import Simulation
from tests.sim.stage import STALLED, Stage, Watch
from tests.sim.towns import drawn, loop

ROW = 5  # of the one-way street in `one_way_into_crossroads`
POLICE = {"role": Role.POLICE}


def one_way_loop(width):
    return loop(width).replace("-", ">", 1)


def one_way_into_crossroads(length, beyond="-"):
    """It leads east to a crossroads at x = `length`. All else is two-way, and leads back to it."""
    top = "+" + "-" * (length - 1) + "+" + "-" * 11 + "+"
    side = "|" + "g" * (length - 1) + "|" + "g" * 11 + "|"
    street = "+" + ">" * (length - 1) + "+" + beyond * 11 + "+"
    return drawn(top, *[side] * (ROW - 1), street, *[side] * (ROW - 1), top)


def aside_m(stage, car, row):
    """From the center line of an east-west street, toward the south."""
    return stage.car(car).y - (row + 0.5) * TILE_M


def never_stands_across_lanes(stage, cars, row):
    def check():
        for car in cars:
            if stage.car(car).speed == 0 and stage.tile(car)[1] == row:
                assert abs(aside_m(stage, car, row)) > 1.2

    return check


@pytest.mark.parametrize(("drive", "signal"), [("right", LEFT_SIGNAL), ("left", RIGHT_SIGNAL)])
def test_a_car_signals_and_passes_a_truck_which_does_not_have_to_brake(drive, signal):
    stage = Stage(one_way_loop(50), f"drive: {drive}")
    truck = stage.add_at(120, 0, EAST, role=Role.SLOW, speed=5.0)
    car = stage.add_at(30, 0, EAST, speed=13.0)
    signaled_s, truck_mps, start_y = [], [], stage.car(car).y

    def note():
        truck_mps.append(stage.car(truck).speed)
        if stage.car(car).lamps & signal and abs(stage.car(car).y - start_y) < 0.05:
            signaled_s.append(0.2)

    assert stage.run(20, until=lambda: stage.car(car).x > stage.car(truck).x + 30, each=note)
    assert sum(signaled_s) >= 0.99 and np.diff(truck_mps).min() > -0.01


def test_a_truck_in_the_second_lane_moves_over():
    stage = Stage(one_way_loop(50))
    truck = stage.add_at(60, 0, EAST, role=Role.SLOW, speed=5.0, lane=1)
    assert stage.run(10, until=lambda: aside_m(stage, truck, 0) > 1.8)


@pytest.mark.parametrize("lead_m", [0.0, 1.5, -3.0])
def test_two_cars_side_by_side_that_each_need_the_others_lane_both_make_their_turns(lead_m):
    stage = Stage(one_way_into_crossroads(16), "lights: off, variety: 0")
    left = stage.add_at(30 + lead_m, ROW, EAST, turns=[Turn.LEFT], speed=13.0)
    right = stage.add_at(30, ROW, EAST, turns=[Turn.RIGHT], speed=13.0, lane=1)
    goals = {left: (16, ROW - 1), right: (16, ROW + 1)}
    assert stage.run_until_each(30, goals, lambda car: stage.tile(car) == goals[car])


def test_a_car_that_cannot_reach_its_turning_lane_goes_straight_on():
    stage = Stage(one_way_into_crossroads(10, beyond=">"), "lights: off")
    stage.queue(119, ROW, EAST, 15, lane=1, turns=[Turn.LEFT], **STALLED)
    car = stage.add_at(20, ROW, EAST, turns=[Turn.LEFT], speed=8.0)
    watch = never_stands_across_lanes(stage, [car], ROW)
    assert stage.run(35, until=lambda: stage.tile(car) == (11, ROW), each=watch)


def test_both_lanes_are_used_until_near_a_turn_that_everybody_wants():
    stage = Stage(one_way_into_crossroads(50), "lights: off", seed=2)
    cars = [
        car
        for lane in (0, 1)
        for car in stage.queue(200, ROW, EAST, 6, 30, lane=lane, turns=[Turn.RIGHT], speed=12.0)
    ]
    sides = {}

    def has_turned(car):
        if stage.tile(car) == (38, ROW):
            sides[car] = aside_m(stage, car, ROW) > 0
        return stage.tile(car) == (50, ROW + 1)

    assert stage.run_until_each(110, cars, has_turned)
    assert 4 <= sum(sides.values()) <= 8


def test_two_queues_take_turns_where_two_lanes_become_one():
    stage = Stage(one_way_into_crossroads(10), "lights: off")
    lane_of = {
        car: lane
        for lane in (0, 1)
        for car in stage.queue(119, ROW, EAST, 8, lane=lane, turns=[Turn.STRAIGHT])
    }
    order = []
    assert stage.run_until_each(
        60, lane_of, lambda car: stage.tile(car) == (11, ROW) and not order.append(lane_of[car])
    )
    assert max(len(list(run)) for _, run in groupby(order[:12])) == 1


@pytest.mark.parametrize(
    ("turn", "into_m"), [(Turn.LEFT, (8.5, 7)), (Turn.LEFT, (9, 10)), (Turn.STRAIGHT, (7.5, 9))]
)
def test_two_cars_that_wedge_each_other_on_their_way_into_one_lane_get_free(turn, into_m):
    side = "gggggggg|"
    stage = Stage(drawn(side, side, side, "---<----+", "--->----+---", side), "lights: off")
    stage.contact_allowed, cars = True, []
    for lane in (0, 1):
        cars.append(car := stage.add_at(95, 4, EAST, lane=lane, turns=[turn]))
        stage.push(car, into_m[lane])
    stage.car(cars[0]).trespasses = True
    assert stage.run_until_each(40, cars, lambda car: stage.tile(car) in ((8, 1), (10, 4)))


def past_a_wreck(is_wrecked):
    """How many of each queue pass a place in 35 s, when the first lane may be blocked there."""
    stage = Stage(one_way_loop(70), "variety: 0", contact_allowed=is_wrecked)
    if is_wrecked:
        stage.wreck(stage.add_at(300, 0, EAST))
    queues = [stage.queue(280, 0, EAST, 24, lane=lane) for lane in (0, 1)]
    stage.run(35, each=never_stands_across_lanes(stage, queues[0], 0))
    assert not stage.seen(EventKind.BUMP)
    return [sum(stage.car(car).x > 300 for car in queue) for queue in queues]


def test_a_wreck_in_one_lane_leaves_the_other_half_its_flow_and_lets_both_by():
    (blocked, beside), (_, usual) = past_a_wreck(True), past_a_wreck(False)
    assert beside >= usual / 2 and blocked >= 2


def test_nobody_enters_a_street_with_both_lanes_blocked_and_those_inside_move_once_it_clears():
    stage = Stage(one_way_into_crossroads(16), "lights: off", contact_allowed=True)
    for lane in (0, 1):
        stage.wreck(stage.add_at(90 + 7.5 * lane, ROW, EAST, lane=lane))
    inside = [stage.add_at(60, ROW, EAST, lane=lane, speed=8.0) for lane in (0, 1)]
    stage.run(20)
    late = stage.add((0, ROW - 2), SOUTH, [Turn.LEFT], speed=5.0)
    assert stage.run(15, until=lambda: stage.tile(late) == (0, ROW + 1))
    assert stage.run_until_each(25, inside, lambda car: stage.car(car).x > 110)
    assert all(Activity.TURNING_ROUND not in stage.activities[car] for car in inside)


def test_cars_on_a_full_one_way_street_make_a_corridor_for_a_siren():
    stage = Stage(one_way_loop(30))
    heads = [stage.add_at(200, 0, EAST, lane=lane, **STALLED) for lane in (0, 1)]
    queues = [stage.queue(193, 0, EAST, 9, lane=lane) for lane in (0, 1)]
    police = stage.add_at(100, 0, EAST, **POLICE)
    stage.world.apply(Goto(police, (27, 0)))
    assert stage.run(20, until=lambda: stage.car(police).x > 170)
    assert abs(aside_m(stage, police, 0)) < 0.3
    assert stage.run(10, until=lambda: stage.car(police).x > stage.car(heads[0]).x + 6)
    assert all(Activity.GIVING_WAY in stage.activities[car] for queue in queues for car in queue)


@pytest.mark.parametrize("drawing", [one_way_loop(12), one_way_into_crossroads(12)])
def test_a_police_car_goes_round_the_block_to_a_target_just_behind_it(drawing):
    stage = Stage(drawing)
    row = next(y for y, line in enumerate(drawing.split("\n")) if ">" in line)
    police = stage.add((6, row), EAST, **POLICE)
    assert stage.world.apply(Goto(police, (5, row)))
    assert len(stage.world.route(police)) > 25
    assert stage.run(60, until=lambda: stage.world.duty(police).free)
    assert stage.tile(police) == (5, row) and stage.heading(police) == EAST
    assert Activity.TURNING_ROUND not in stage.activities[police]


@pytest.mark.parametrize("lane", [0, 1])
def test_a_suspect_in_either_lane_is_pulled_over_and_drives_on(lane):
    stage = Stage(one_way_loop(30))
    suspect = stage.add_at(120, 0, EAST, lane=lane, speed=12.0)
    police = stage.add_at(30, 0, EAST, **POLICE)
    stage.world.apply(Chase(police, suspect))
    assert stage.run(40, until=lambda: stage.seen(EventKind.PULLED_OVER))
    assert stage.run(30, until=lambda: stage.car(suspect).speed > 5)


def test_wandering_cars_never_enter_a_part_that_they_cannot_leave():
    city = parse_city(
        drawn("+---+---+->-+--+", "|ggg|ggg|ggg|gg|", "+---+---+ggg+--+", "ggggv", "gggg|")
    )
    watch, strays = Watch(Simulation(city, cars=12, police=0, reckless=0)), set()
    cars = watch.world.cars
    inside = set(cars["id"][cars["x"] < 9 * TILE_M].tolist())

    def note():
        cars = watch.world.cars
        strays.update(cars["id"][(cars["x"] > 9 * TILE_M) | (cars["y"] > 3 * TILE_M)].tolist())

    watch.run(200, each=note)
    assert len(inside) > 5 and not inside & strays and watch.longest_stop_s < 60


def test_a_police_car_sent_up_a_one_way_dead_end_gets_there_and_is_towed_back():
    stage = Stage(drawn("+---+->--", "|ggg|", "+---+"))
    police = stage.add((1, 0), EAST, **POLICE)
    stage.world.apply(Goto(police, (8, 0)))
    assert stage.run(30, until=lambda: stage.seen(EventKind.ARRIVED))
    assert stage.tile(police) == (7, 0) and not stage.world.apply(Goto(police, (1, 0)))
    stage.run(30)
    (relief,) = stage.world.police_ids
    assert stage.world.apply(Goto(relief, (1, 0)))


@pytest.mark.parametrize("seed", range(3))
def test_when_a_street_is_made_one_way_those_facing_the_wrong_way_leave_and_nobody_is_stuck(seed):
    drawing = one_way_into_crossroads(12)
    world = Simulation(
        parse_city(drawing.replace(">", "-")), cars=60, police=0, reckless=0, seed=seed
    )
    world.step(400)

    def wrong_way(cars):
        on_it = (cars["y"] // TILE_M == ROW) & (cars["x"] > TILE_M) & (cars["x"] < 12 * TILE_M)
        return on_it & (np.cos(cars["heading"]) < -0.5)

    watch = Watch(world.moved_to(parse_city(drawing)))
    assert wrong_way(watch.world.cars).any() and watch.world.car_count == 60
    assert watch.run(100, until=lambda: not wrong_way(watch.world.cars).any())
    watch.run(60)
    assert watch.longest_stop_s < 90 and not watch.seen(EventKind.CLEARED)


def test_cars_that_an_edit_leaves_with_no_way_out_are_towed_and_replaced():
    drawing = drawn("+------+--------", "|gggggg|", "|gggggg|", "+------+")
    world = Simulation(parse_city(drawing), cars=24, police=1, reckless=0)
    watch = Watch(world.moved_to(parse_city(drawing.replace("+--------", "+->------"))))
    assert (watch.world.cars["x"] > 8 * TILE_M).sum() > 2
    assert watch.run(240, until=lambda: not (watch.world.cars["x"] > 8 * TILE_M).any())
    assert watch.run(60, until=lambda: watch.world.car_count == 25)


def avenues_crossing(arm=14):
    """Their four tiles begin at (arm, arm), and each avenue turns back on itself at its ends."""
    north = ["g" * arm + "++", *["g" * arm + "v^"] * (arm - 1)]
    street = "+" + "<" * (arm - 1) + "++" + "<" * (arm - 1) + "+"
    return drawn(*north, street, street.replace("<", ">"), *north[::-1])


def test_an_avenue_crossing_has_one_set_of_lights_and_nobody_stops_inside_it():
    watch = Watch(
        Simulation(parse_city(avenues_crossing(8)), cars=40, police=0, reckless=0, seed=2)
    )
    greens = set()

    def check():
        shown, cars = watch.world.frame.lights(0, 0, 20, 20)[:, 2:], watch.world.cars
        assert (shown >= 0).sum() == 4
        east, south, west, north = shown.max(axis=0)
        assert east == west and south == north and min(east, south) == 0
        greens.add((east, south))
        inside = np.maximum(abs(cars["x"] - 108), abs(cars["y"] - 108)) < TILE_M
        assert (cars["stopped_s"][inside] < 2).all()

    watch.run(200, each=check)
    assert len(greens) == 4 and watch.longest_stop_s < 60


@pytest.mark.parametrize("lights", ["lights", "lights 20 20"])
def test_opposing_left_turns_across_a_busy_avenue_get_through_within_two_cycles(lights):
    arm, straight = 30, [Turn.STRAIGHT] * 2
    stage = Stage(f"junction {arm},{arm}: {lights}\n" + avenues_crossing(arm))
    left = {"lane": 1, "turns": [Turn.STRAIGHT, Turn.LEFT, Turn.STRAIGHT], "guided": True}
    for x_m, y, way in ((359, arm + 1, EAST), (385, arm, WEST)):
        stage.queue(x_m, y, way, 45, turns=straight)
    goals = {
        stage.add_at(359, arm + 1, EAST, **left): ((arm + 1, arm - 1), NORTH),
        stage.add_at(385, arm, WEST, **left): ((arm, arm + 2), SOUTH),
    }

    def is_through(car):
        x, y = stage.tile(car)
        assert stage.car(car).speed > 0 or not (arm <= x <= arm + 1 and arm <= y <= arm + 1)
        return ((x, y), stage.heading(car)) == goals[car]

    assert stage.run_until_each(2 * 46, goals, is_through)


@pytest.mark.parametrize("lanes", ["3,0: 2", "3,0: 3"])
@pytest.mark.parametrize("way", [1, -1])
def test_a_change_of_lane_before_a_blind_end_leaves_a_sound_route(lanes, way):
    drawing = drawn("-<------+", *["........|"] * 5, "+---+---+", "|...|...|", "+---+---+")
    stage = Stage(drawing, f"lanes {lanes}")
    network = stage.world._traffic.network
    span = network.spans[spans_in(network, 3, 0).start]
    stage.add_in(span)
    route, street = stage.world._traffic.routes[0], network.lanes[span.lane].street
    for lane in np.tile(np.flatnonzero(network.lanes["street"] == street), 2)[::way]:
        route.lanes[0] = lane
        keep_turns_from(network, route, 0)
        for row, connector in zip(route.lanes, route.connectors, strict=True):
            assert connector in connectors_of(network.lanes[row])
