import numpy as np
import pytest

from roadsim.city.grid import EAST, NORTH, SOUTH, STEP_X, STEP_Y, TILE_M, Turn
from roadsim.mapfile.edit.edits import with_closure
from roadsim.mapfile.reader import parse_city
from roadsim.sim.orders import Goto
from roadsim.sim.vehicles import Role
from roadsim.sim.world import Simulation
from tests.sim.demand.test_trips import all_have_ended, city_of
from tests.sim.stage import STALLED, Stage, Watch
from tests.sim.towns import cross, drawn

ON, OFF = Turn.STRAIGHT, Turn.RIGHT


def roundabout(arm):
    return cross(arm).replace("+", "o")


def from_island(cars, arm):
    return cars["x"] + 1j * cars["y"] - (arm + 0.5) * TILE_M * (1 + 1j)


def fill(stage, arm, heading, count, exit_number=None):
    """A queue at one entry, which may be bound for the first, second or third exit."""
    turns = [ON] * exit_number + [OFF] if exit_number else []
    cars = []
    for place in range(count):
        tiles, behind_m = divmod(0.6 + 6.4 * place, TILE_M)
        tile = tuple(arm - step[heading] * (2 + int(tiles)) for step in (STEP_X, STEP_Y))
        cars.append(stage.add(tile, heading, turns, nose_m=TILE_M - behind_m))
    return cars


@pytest.mark.parametrize(("drive", "sense"), [("right", -1), ("left", 1)])
def test_cars_go_truly_round_the_right_way(drive, sense):
    watch, radii_m = Watch(Simulation(parse_city(f"drive: {drive}\n{roundabout(5)}"), 10, 0, 0)), []

    def note():
        cars = watch.world.cars
        spoke = from_island(cars, 5)
        on_corner = (np.minimum(abs(spoke.real), abs(spoke.imag)) > 7.5) & (abs(spoke) < 20)
        radii_m.extend(abs(spoke[on_corner]))
        assert ((np.exp(1j * cars["heading"]) / spoke).imag[on_corner] * sense > 0).all()

    watch.run(90, each=note)
    assert len(radii_m) > 30 and min(radii_m) > 11.7 and max(radii_m) < 12.4


def test_a_car_on_the_ring_goes_before_one_that_is_waiting_to_enter():
    stage = Stage(roundabout(6))
    (first,) = fill(stage, 6, EAST, 1, exit_number=2)
    stage.run(3)
    (waiting,) = fill(stage, 6, NORTH, 1, exit_number=2)
    speeds = []
    assert stage.run(
        12, lambda: stage.tile(first) == (8, 6), lambda: speeds.append(stage.car(first).speed)
    )
    assert min(speeds) > 4
    assert stage.run(15, until=lambda: stage.tile(waiting) == (6, 4))


@pytest.mark.parametrize("exit_number", [None, 3])
def test_with_four_full_approaches_the_ring_never_locks_and_nobody_waits_a_minute(exit_number):
    stage = Stage(roundabout(14))
    cars = [car for way in range(4) for car in fill(stage, 14, way, 12, exit_number)]
    entered = lambda car: abs(complex(stage.car(car).x - 174, stage.car(car).y - 174)) < 14  # noqa: E731
    assert stage.run_until_each(260, cars, entered)
    assert stage.longest_stop_s < 60


def test_with_one_exit_full_the_others_keep_flowing():
    stage = Stage(roundabout(8))
    stage.queue(190, 8, EAST, 12, spacing_m=5.9, length=4.4, **STALLED)
    thwarted = fill(stage, 8, EAST, 5, exit_number=2)
    others = fill(stage, 8, SOUTH, 5, exit_number=2)

    def has_left(car):
        x, y = stage.tile(car)
        assert abs(x - 8) > 1 or abs(y - 8) > 1 or stage.car(car).stopped_s < 2
        return stage.heading(car) == SOUTH and y > 9 if car in others else x < 7 or y != 8

    stage.run(3)
    assert stage.run_until_each(60, others, has_left)
    assert all(stage.car(car).x < 10 * TILE_M for car in thwarted)


def test_a_police_car_takes_the_ring_to_reach_any_arm_and_the_ring_itself():
    stage = Stage(roundabout(5))
    police = stage.add((2, 5), EAST, role=Role.POLICE)
    for target in ((5, 2), (8, 5), (6, 6), (5, 8), (4, 5), (2, 5)):
        stage.world.apply(Goto(police, target))
        assert stage.run(45, until=lambda: stage.world.duty(police).free), target
        assert stage.tile(police) == target
        stage.run(15)
        assert abs(from_island(stage.world.cars, 5)[0]) > 18, "it never parks on the ring"


def test_both_lanes_of_a_one_way_street_get_onto_a_ring():
    side = "|ggggggggg|"
    stage = Stage(
        "\n".join(["+---------+", side, side, side, "+->-------o---", "gggggggggg|", "gggggggggg|"])
    )
    cars = [car for lane in (0, 1) for car in stage.queue(107, 4, EAST, 5, lane=lane)]
    assert stage.run_until_each(80, cars, lambda car: stage.car(car).x > 116)
    assert stage.longest_stop_s < 40


@pytest.mark.parametrize("drive", ["right", "left"])
@pytest.mark.parametrize("street", ["--o------", "---o-----", "--o--o--", "->o>----"])
def test_a_roundabout_by_a_gateway_lets_everybody_out(street, drive):
    ends, verge = ("0,1", f"{len(street) - 1},1"), "." * len(street)
    flows = [f"trips {a} to {b}: 900 an hour to 100 s" for a, b in (ends, ends[::-1])]
    watch = Watch(Simulation(city_of(drawn(verge, street, verge), f"drive: {drive}", *flows)))
    assert watch.run(500, until=lambda: watch.world.time_s > 100 and all_have_ended(watch.world))
    assert watch.world.trip_counts.arrived > 15


@pytest.mark.parametrize("traffic", ["trips 1,0 to 13,3: 1200 an hour to 40 s", "name: Wanderers"])
def test_nobody_circles_a_ring_whose_only_exit_has_closed(traffic):
    grid = drawn("11111", "+--->--o-----+", "|11111.......|", "|..........11|", "+------------+")
    world = Simulation(city_of(grid, traffic), cars=12 * ("trips" not in traffic))
    world.step(800)
    watch = Watch(world.moved_to(with_closure(world.city, (10, 1), True)))
    assert watch.world.car_count > 4 and watch.run(400, until=lambda: not watch.world.car_count)


@pytest.mark.parametrize("seed", range(3))
def test_a_full_ring_takes_one_more_car_when_those_on_it_wait_for_the_room_that_it_leaves(seed):
    """Its west arm holds two cars each way, and some have to turn at its end."""
    ends = "9,1 to 0,1", "9,1 to 1,2", "0,1 to 9,1", "0,1 to 1,0"
    flows = (f"trips {each}: 900 an hour to 60 s" for each in ends)
    watch = Watch(Simulation(city_of(drawn("g1", "---o------", "g1"), *flows), seed=seed))
    assert watch.run(1200, until=lambda: watch.world.time_s > 60 and all_have_ended(watch.world))
    assert watch.world.trip_counts.arrived > 40


def test_cars_leave_an_overfull_ring_by_another_exit_while_their_own_is_full():
    stage = Stage(roundabout(5), "slow: 0, trips 0,5 to 10,5: 1500 an hour")
    stage.queue(10 * TILE_M - 1, 5, EAST, 5, **STALLED)

    def some_car_has_left():
        spokes = from_island(cars := stage.world.cars, 5)
        heads_out = (np.exp(1j * cars["heading"]) / spokes).real > 0
        return (heads_out & (abs(spokes) > 24) & (spokes.real < 6)).any()

    assert not stage.run(60, until=some_car_has_left)
    stage.world._traffic.waits["concessions"] = 1  # as a circle of waits would have it
    assert stage.run(60, until=some_car_has_left)
