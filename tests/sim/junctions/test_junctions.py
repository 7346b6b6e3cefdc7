from itertools import product

import pytest

from roadsim.city.grid import EAST, NORTH, SOUTH, STEP_X, STEP_Y, WEST, Turn, beside
from roadsim.sim.vehicles import Activity, Light, Role
from tests.sim.stage import STALLED, Stage, show_stage
from tests.sim.towns import cross, drawn, ladder

NO_LIGHTS = "lights: off"


def approach(stage, heading, turn, tiles_away=1, middle=5, **details):
    tile = middle - STEP_X[heading] * tiles_away, middle - STEP_Y[heading] * tiles_away
    return stage.add(tile, heading, [turn], **details)


def has_crossed(stage, car_id, heading, turn, middle=5):
    way = (heading + turn) & 3
    return stage.tile(car_id) == (middle + STEP_X[way], middle + STEP_Y[way])


def test_a_car_waits_outside_when_its_exit_is_full_and_cross_traffic_flows():
    stage = Stage(cross(), NO_LIGHTS)
    stage.queue(117.5, 5, EAST, 8, spacing_m=5.9, length=4.4, **STALLED)
    waiting = approach(stage, EAST, Turn.STRAIGHT, nose_m=11)
    crossing = approach(stage, SOUTH, Turn.STRAIGHT, speed=4.0)

    def keeps_out():
        car = stage.car(waiting)
        assert car.x + car.length / 2 <= 60

    stage.run(1.8, each=keeps_out)
    assert stage.world.describe(waiting) == "waiting for room behind car 8"
    assert stage.run(8, until=lambda: has_crossed(stage, crossing, SOUTH, Turn.STRAIGHT))
    assert stage.run(15, until=lambda: stage.tile(waiting) in ((5, 4), (5, 6))), (
        "takes another exit"
    )


@pytest.mark.parametrize("link", [0, 1])
def test_opposing_left_turns_through_touching_junctions_both_clear(link):
    street = "----+" + "-" * link + "+----"
    up, down = "g" * (5 + link) + "|", "gggg|"
    stage = Stage(drawn(up, up, up, street, down, down, down))
    east = stage.add((3, 3), EAST, [Turn.STRAIGHT, Turn.LEFT])
    west = stage.add((6 + link, 3), WEST, [Turn.STRAIGHT, Turn.LEFT])
    goals = {east: (5 + link, 2), west: (4, 4)}
    assert stage.run_until_each(20, goals, lambda car: stage.tile(car) == goals[car])


@pytest.mark.parametrize(("occupied", "enters"), [(True, False), (False, True)])
def test_a_truck_enters_between_two_crossroads_only_when_all_of_it_fits(occupied, enters):
    side = "gggg|g|"
    stage = Stage(drawn(side, side, side, "----+-+----", side, side, side), NO_LIGHTS)
    if occupied:
        stage.add((5, 3), EAST, nose_m=9, role=Role.SLOW, **STALLED)
        stage.add((5, 3), EAST, nose_m=3.6, length=1.0, **STALLED)
    truck = stage.add((3, 3), EAST, [Turn.STRAIGHT, Turn.STRAIGHT], nose_m=11.4, role=Role.SLOW)
    assert stage.run(1.9, until=lambda: stage.car(truck).x + 2.6 > 48.5) == enters


def test_four_cars_clear_an_unsignaled_crossroads_whichever_way_they_turn():
    for turns in product((Turn.STRAIGHT, Turn.RIGHT, Turn.LEFT), repeat=4):
        stage = Stage(cross(), NO_LIGHTS)
        moves = {approach(stage, way, turn): (way, turn) for way, turn in enumerate(turns)}
        for car in moves:
            stage.car(car).guided = True  # or it would take any exit that is free
        crossed = lambda car, stage=stage, moves=moves: has_crossed(stage, car, *moves[car])  # noqa: E731
        assert stage.run_until_each(25, moves, crossed), turns


def test_movements_that_do_not_meet_go_together():
    stage = Stage(cross(), NO_LIGHTS)
    cars = [approach(stage, way, Turn.RIGHT) for way in range(4)]
    assert stage.run(5, until=lambda: all(stage.tile(car) == (5, 5) for car in cars))


def test_a_side_road_car_gets_into_an_endless_stream():
    stage = Stage(drawn("-" * 40 + "+" + "-" * 40, *["g" * 40 + "|"] * 3), "variety: 0")
    ahead = {"turns": [Turn.STRAIGHT], "speed": 9.0}
    stage.queue(470, 0, EAST, 26, spacing_m=17, **ahead)
    stage.queue(500, 0, WEST, 26, spacing_m=17, **ahead)
    side = stage.add((40, 1), NORTH, [Turn.LEFT])
    assert stage.run(30, until=lambda: stage.tile(side) == (39, 0))
    assert Activity.YIELDING in {stage.car(car).activity for car in range(1, 53)}


@pytest.mark.parametrize("turn", [Turn.RIGHT, Turn.LEFT])
def test_a_follower_respects_the_tail_of_a_car_that_creeps_into_a_turn(turn):
    stage = Stage(cross(), NO_LIGHTS)
    approach(stage, EAST, turn, nose_m=11.4, role=Role.SLOW, top_speed=0.6)
    follower = approach(stage, EAST, Turn.STRAIGHT, nose_m=4.5, headway_s=0.5)
    assert stage.run(45, until=lambda: has_crossed(stage, follower, EAST, Turn.STRAIGHT))


@pytest.mark.parametrize("inside", [True, False])
def test_a_car_blown_up_with_the_right_of_way_gives_it_back(inside):
    stage = Stage(ladder(), NO_LIGHTS)
    victim = stage.add((8, 3), EAST, [Turn.LEFT])
    stage.run(10, until=lambda: stage.car(victim).x > 113 if inside else stage.car(victim).reserved)
    stage.wreck(victim)
    others = [stage.add((9, 1), SOUTH, [Turn.STRAIGHT]), stage.add((9, 5), NORTH, [Turn.STRAIGHT])]
    away = lambda car: abs(stage.car(car).y - 42) > 30 or abs(stage.car(car).x - 114) > 12  # noqa: E731
    assert stage.run_until_each(35, others, away), "before the wreck is cleared"


def test_lights_turn_green_for_a_queue_and_hold_the_other_road():
    stage = Stage(cross())
    shown = lambda way: stage.world.frame.lights(0, 0, 10, 10)[0, 2 + way]  # noqa: E731
    way = EAST if shown(EAST) == Light.RED else SOUTH
    stage.run(30)
    assert shown(way) == Light.RED, "nobody asked for a change"
    car = approach(stage, way, Turn.STRAIGHT, nose_m=11.4)
    stage.run(0.8)
    assert stage.world.describe(car) == "waiting for green"
    assert stage.run(8, until=lambda: stage.tile(car) == (5, 5))
    assert (shown(way), shown(way + 1)) == (Light.GREEN, Light.RED)


def test_lights_can_be_turned_off():
    assert len(Stage(cross(), NO_LIGHTS).world.frame.lights(0, 0, 10, 10)) == 0


@pytest.mark.parametrize("role", [Role.CAREFUL, Role.SLOW, Role.DELIVERY])
def test_a_car_turns_round_at_a_dead_end_by_steering(role):
    stage = Stage("------")
    car = stage.add((3, 0), EAST, role=role, errand_s=1000)
    turned = lambda: stage.tile(car) == (3, 0) and stage.heading(car) == WEST  # noqa: E731
    assert stage.run(30, until=turned)
    assert Activity.TURNING_ROUND in stage.activities[car]
    assert stage.car(car).y == pytest.approx(6 - 2.1, abs=0.2)


def test_trucks_pass_each_other_in_an_s_bend_whenever_they_meet():
    for lead_m in range(0, 24, 2):
        stage = Stage(drawn("----+", "gggg+----"))
        east = stage.add_at(20 + lead_m, 0, EAST, role=Role.SLOW)
        stage.add_at(76, 1, WEST, role=Role.SLOW)
        assert stage.run(20, until=lambda stage=stage, east=east: stage.tile(east) == (6, 1))


@pytest.mark.parametrize("lead_m", range(-30, 31, 10))
def test_a_car_going_straight_on_green_does_not_stop_for_an_oncoming_left_turn(lead_m):
    stage = Stage(cross(10))
    show_stage(stage.world, 0)
    straight = stage.add_at(50, 10, EAST, turns=[Turn.STRAIGHT], speed=13.0)
    turning = stage.add_at(182 + lead_m, 10, WEST, turns=[Turn.LEFT], speed=9.0)
    stage.car(turning).guided, speeds = True, []
    note = lambda: speeds.append(stage.car(straight).speed)  # noqa: E731
    assert stage.run(15, until=lambda: stage.car(straight).x > 135, each=note)
    assert min(speeds) > 7
    assert stage.run(15, until=lambda: stage.car(turning).y > 135)


@pytest.mark.parametrize("drive", ["right", "left"])
@pytest.mark.parametrize("way", [EAST, SOUTH, NORTH])
def test_a_car_that_turns_back_in_a_junction_waits_for_tails_that_stick_into_it(way, drive):
    stage = Stage(cross(), f"lights: off, drive: {drive}")
    slow = stage.add(beside((5, 5), way), way, nose_m=3.3, role=Role.SLOW, **STALLED)
    car = stage.add((3, 5), EAST, [Turn.BACK], guided=True, nose_m=11)
    stage.run(12)
    stage.car(slow).top_speed, stage.car(slow).acceleration_mps2 = 10.0, 1.5
    assert stage.run(30, until=lambda: stage.tile(car) not in ((3, 5), (4, 5), (5, 5)))


@pytest.mark.parametrize("turn", [Turn.LEFT, Turn.RIGHT, Turn.BACK])
def test_every_turn_gets_its_moment_in_a_slow_dense_stream(turn):
    stage = Stage(cross(20), NO_LIGHTS)
    for heading, x_m in ((EAST, 235), (WEST, 257)):
        stage.queue(x_m, 20, heading, 26, 8.0, turns=[Turn.STRAIGHT], top_speed=4.0, guided=True)
    stage.run(8)
    car = approach(stage, SOUTH, turn, middle=20, nose_m=11, guided=True)
    way = (SOUTH + turn) & 3
    beyond = 20 + 2 * STEP_X[way], 20 + 2 * STEP_Y[way]
    assert stage.run(28, until=lambda: stage.tile(car) == beyond)
