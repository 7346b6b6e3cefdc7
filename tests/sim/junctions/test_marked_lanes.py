"""Turn lanes, bans and bus lanes, on either driving side. Every map is drawn for the right."""

import re

import numpy as np
import pytest

import roadsim
from roadsim.city.grid import EAST, NORTH, SOUTH, TILE_M, WEST, Turn
from roadsim.mapfile.edit.edits import with_setting
from roadsim.mapfile.reader import parse_city, parse_map
from roadsim.sim.orders import AddTrip, Goto
from roadsim.sim.trips import Outcome
from roadsim.sim.vehicles import LEFT_SIGNAL, RIGHT_SIGNAL, Activity, Role
from roadsim.sim.world import Simulation
from tests.sim.demand.test_trips import all_have_ended
from tests.sim.junctions.test_lanes import ROW, one_way_into_crossroads
from tests.sim.stage import STALLED, Stage, Watch
from tests.sim.towns import cross, drawn

POCKET = "lanes 10,5 east: left | straight right"
CROSSROADS = one_way_into_crossroads(16)
TWO_WAY = CROSSROADS.replace(">", "-")
# Its eastbound lane comes round a bend at 8,5, so that a third can open only beyond that.
BENT = drawn(
    "+-------+-------+-----------+",
    *["|ggggggg|ggggggg|ggggggggggg|"] * 4,
    "|ggggggg+-------+-----------+",
    *["|ggggggggggggggg|ggggggggggg|"] * 4,
    "+---------------+-----------+",
)


class Side:
    """Mirrors a map, and what happens on it, from north to south where traffic keeps left."""

    def __init__(self, drive):
        self.drive, self.sign = drive, 1 if drive == "right" else -1
        self.across, self.curb = (Turn.LEFT, Turn.RIGHT)[:: self.sign]
        self.north, self.south = (NORTH, SOUTH)[:: self.sign]

    def text(self, drawing, *lines):
        self.height = drawing.count("\n") + 1
        if self.sign < 0:
            drawing, lines = drawn(*drawing.split("\n")[::-1]), map(self._mirrored, lines)
        return drawn(f"drive: {self.drive}", "reckless: 0", *lines, "", drawing)

    def stage(self, drawing, *lines):
        return Stage(self.text(drawing, *lines), None)

    def tile(self, x, y):
        return x, y if self.sign > 0 else self.height - 1 - y

    def line(self, line):
        return line if self.sign > 0 else self._mirrored(line)

    def aside_m(self, stage, car, row=ROW):
        """From the center line, toward the curb of those who head east."""
        return self.sign * (stage.car(car).y - (self.tile(0, row)[1] + 0.5) * TILE_M)

    def _mirrored(self, line):
        swaps = {"left": "right", "right": "left", "north": "south", "south": "north"}
        line = re.sub("|".join(swaps), lambda word: swaps[word[0]], line)
        line = re.sub(
            r"(\d+),(\d+)", lambda at: "{},{}".format(*self.tile(*map(int, at.groups()))), line
        )
        head, _, value = line.partition(": ")
        return f"{head}: {' | '.join(value.split(' | ')[::-1])}"


@pytest.fixture(params=["right", "left"])
def side(request):
    return Side(request.param)


def tiles_of(stage, car, seconds, goal):
    tiles = []
    assert stage.run(
        seconds, until=lambda: stage.tile(car) == goal, each=lambda: tiles.append(stage.tile(car))
    )
    return tiles


def test_a_car_signals_and_changes_into_its_turn_lane_in_good_time(side):
    stage, lamps = side.stage(TWO_WAY, POCKET, "lights: off"), set()
    car = stage.add(side.tile(2, 5), EAST, [side.across], speed=13.0)
    assert side.aside_m(stage, car) == pytest.approx(2.8, abs=0.01)
    stage.run(
        20, until=lambda: stage.tile(car)[0] == 10, each=lambda: lamps.add(stage.car(car).lamps)
    )
    assert any(each & (LEFT_SIGNAL if side.sign > 0 else RIGHT_SIGNAL) for each in lamps)
    assert abs(side.aside_m(stage, car)) < 0.2
    assert stage.run(20, until=lambda: stage.tile(car) == side.tile(16, 4))


def test_cars_for_a_full_turn_lane_wait_in_line_and_none_stands_across_two(side):
    stage = side.stage(BENT, POCKET, "junction 16,5: lights north-south 60, east-west 200")
    cars = []

    def stand_in_lanes():
        for car in cars:
            if (
                stage.car(car).speed == 0
                and stage.car(car).x > 10.2 * TILE_M
                and stage.heading(car) == EAST
            ):
                assert min(abs(side.aside_m(stage, car) - lane_m) for lane_m in (0, 2.8)) < 0.4

    for _ in range(14):
        cars.append(stage.add(side.tile(8, 1), side.south, [side.across], nose_m=5.0, speed=9.0))
        stage.run(3.6, each=stand_in_lanes)
    stage.run(11, each=stand_in_lanes)
    waiting = [car for car in cars if side.aside_m(stage, car) > 2 and stage.heading(car) == EAST]
    assert len(waiting) >= 2 and max(stage.car(car).x for car in waiting) < 11 * TILE_M
    assert stage.run_until_each(70, cars, lambda car: stage.tile(car) == side.tile(16, 4))


def test_a_car_that_cannot_reach_its_lane_takes_a_turn_that_its_own_allows_and_routes_again(side):
    city = parse_city(side.text(TWO_WAY, POCKET, "lights: off", "slow: 0"))
    watch, tiles = Watch(Simulation(city, cars=0, police=0)), []
    watch.world.apply(AddTrip(side.tile(14, 6), side.tile(15, 2)))

    def note():
        tiles.extend(city.tile_under(car["x"], car["y"]) for car in watch.world.cars)

    assert watch.run(150, until=lambda: all_have_ended(watch.world) and tiles, each=note)
    after = tiles[tiles.index(side.tile(16, 5)) :]
    assert next(tile for tile in after if tile != after[0]) in (side.tile(17, 5), side.tile(16, 6))
    assert watch.world.trip_counts.arrived == 1


def test_three_lanes_that_become_one_take_turns(side):
    stage = side.stage(
        one_way_into_crossroads(16, ">"),
        "lanes 5,5: 3",
        "lanes 20,5: 1",
        "lights: off",
        "overtaking: off",
    )
    lanes, order = {}, []
    for lane in range(3):
        for nth in range(7):
            x_m = 16 * TILE_M - 5 - 7 * nth
            lanes[stage.add_at(x_m, 5, EAST, turns=[Turn.STRAIGHT], lane=lane)] = lane

    def is_through(car):
        if is_there := stage.tile(car) == (17, 5):
            order.append(lanes[car])
        return is_there

    assert stage.run_until_each(100, lanes, is_through)
    assert all(len(set(order[first : first + 5])) == 3 for first in range(14))


@pytest.mark.parametrize(
    ("drawing", "lanes"),
    [
        (CROSSROADS, "left | left"),
        (TWO_WAY, "left | left right"),
        (CROSSROADS, "left | left | right"),
    ],
)
@pytest.mark.parametrize("exit_lanes", [2, 3])
def test_trucks_turn_side_by_side_from_two_turn_lanes(side, drawing, lanes, exit_lanes):
    rows = drawing.split("\n")
    rows[2] = rows[2][:16] + "^v"[side.sign < 0] + rows[2][17:]
    lines = f"lanes 10,5 east: {lanes}", f"lanes 16,3: {exit_lanes}", "lights: off"
    stage, first = side.stage(drawn(*rows), *lines), lanes.count("|") - 1
    rows = [
        [
            stage.add_at(
                16 * TILE_M - 4 - 7 * nth, 5, EAST, turns=[side.across], role=Role.SLOW, lane=lane
            )
            for lane in (first, first + 1)
        ]
        for nth in range(3)
    ]
    assert stage.run(10, until=lambda: all(stage.tile(truck) == (16, 5) for truck in rows[0]))
    trucks = np.ravel(rows).tolist()
    assert stage.run_until_each(30, trucks, lambda truck: stage.tile(truck) == side.tile(16, 3))


def test_no_wandering_car_makes_a_banned_turn(side):
    city = parse_city(side.text(TWO_WAY, "lanes 10,5 east: straight right"))
    watch, came, went = Watch(Simulation(city, cars=45, police=0)), set(), {}

    def note():
        for car in watch.world.cars:
            x, y = city.tile_under(car["x"], car["y"])
            if (x, y) == (15, 5) and np.cos(car["heading"]) > 0.9:
                came.add(car["id"])
            elif car["id"] in came and max(abs(x - 16), abs(y - 5)) == 2:
                went[car["id"], watch.world.time_s] = x, y
                came.remove(car["id"])

    watch.run(200, each=note)
    assert len(went) > 8 and set(went.values()) == {(18, 5), side.tile(16, 7)}


def test_a_ban_that_leaves_a_house_no_way_in_is_warned_of_and_its_trips_have_no_route(side):
    grid = drawn("ggggg|1g", "ggggg|gg", "ggggg|gg", "+>>>>+>+", "|gggggg|", "|g1gggg|", "+------+")
    lines = "lanes 2,3: straight", "trips 2,5 to 6,0: 600 an hour to 30 s"
    city = parse_city(side.text(grid, *lines))
    read = parse_map(side.text(grid, *lines))
    assert any("no legal way in" in warning.message for warning in read.warnings)
    world = Simulation(city, cars=0, police=0)
    Watch(world).run(40)
    assert set(world.trip_log()["outcome"].tolist()) == {Outcome.NO_ROUTE}


@pytest.mark.parametrize(
    ("road", "lanes", "is_bus_lane"),
    [(">", "any | bus", lambda m: m > 0.5), ("-", "any | bus", lambda m: m > 1.5)],
)
def test_cars_cross_a_bus_lane_to_come_and_go_and_do_not_drive_in_it(
    side, road, lanes, is_bus_lane
):
    rows = one_way_into_crossroads(16).replace(">", road).split("\n")
    rows[6] = rows[6][:4] + "1" + rows[6][5:9] + "1" + rows[6][10:]
    lines = (
        f"lanes 10,5 east: {lanes}",
        "trips 4,6 to 9,6: 400 an hour to 60 s",
        "trips 9,6 to 4,6: 400 an hour to 60 s",
    )
    city = parse_city(side.text(drawn(*rows), *lines))
    watch, crossed = Watch(Simulation(city, cars=12, police=0)), set()

    def note():
        cars = watch.world.cars
        aside_m = side.sign * (cars["y"] - 5.5 * TILE_M)
        in_it = (
            is_bus_lane(aside_m)
            & (aside_m < 4)
            & (cars["x"] > 1.5 * TILE_M)
            & (cars["x"] < 13.5 * TILE_M)
        )
        crossed.update(cars["activity"][in_it].tolist())

    assert watch.run(
        300, until=lambda: watch.world.time_s > 60 and all_have_ended(watch.world), each=note
    )
    assert crossed == {Activity.DEPARTING, Activity.ARRIVING}
    assert watch.world.trip_counts.arrived == watch.world.trip_counts.due > 5


def test_a_car_may_pass_a_queue_by_the_bus_lane_in_the_last_meters_before_its_turn(side):
    stage = side.stage(CROSSROADS, "lanes 10,5: any | bus", "lights: off")
    stage.add_at(16 * TILE_M - 0.6, 5, EAST, turns=[Turn.STRAIGHT], lane=1, **STALLED)
    car, entered_m = stage.add_at(60, 5, EAST, turns=[side.curb], speed=8.0, lane=1), []

    def note():
        if side.aside_m(stage, car) > 0:
            entered_m.append(stage.car(car).x)

    assert stage.run(40, until=lambda: stage.tile(car) == side.tile(16, 6), each=note)
    assert 16 * TILE_M - 20 < entered_m[0] < 16 * TILE_M - 4


def test_a_siren_makes_a_banned_turn_and_passes_a_queue_by_the_bus_lane(side):
    stage = side.stage(CROSSROADS, "lanes 10,5: straight right | bus", "lights: off")
    stage.queue(120, 5, EAST, 4, lane=1, **STALLED)
    car = stage.add_at(30, 5, EAST, role=Role.POLICE, speed=10.0, lane=1)
    stage.world.apply(Goto(car, side.tile(16, 2)))
    assert max(x for x, _ in tiles_of(stage, car, 35, side.tile(16, 2))) == 16


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("lanes 10,5 east: 1", POCKET),
        (POCKET, "lanes 10,5 east: straight right"),
        (POCKET, "lanes 10,5 east: any | bus"),
        (POCKET, "junction 16,5: lights east 9, west 9, north-south 9"),
        ("lanes 10,5 east: 1", "barrier 10,5: bollards"),
    ],
)
def test_a_change_under_standing_cars_moves_none_and_leaves_none_stuck(side, before, after):
    city = parse_city(
        side.text(TWO_WAY, before, "junction 16,5: lights north-south 90, east-west 20")
    )
    world = Simulation(city, cars=50, police=0)
    world.step(1200)
    edited = world.moved_to(with_setting(city, side.line(after)))
    was, now = (np.sort(each.cars, order="id") for each in (world, edited))
    assert all((was[name] == now[name]).all() for name in ("id", "x", "y", "heading"))
    assert ((was["speed"] == 0) & (abs(was["y"] - 5.5 * TILE_M) < 4)).sum() > 5
    watch, moving = Watch(edited), set()

    def all_have_moved():
        moving.update(edited.cars["id"][edited.cars["speed"] > 4].tolist())
        return len(moving) == len(was)

    assert watch.run(250, until=all_have_moved)


def test_a_car_turns_back_at_a_gateway_across_a_stream_that_leaves_by_the_next_lane(side):
    flows = "trips 16,8 to 0,8: 1500 an hour", "lanes 4,8 west: 2", "lanes 12,8 west: 2"
    stage = side.stage(cross(8), *flows, "junction 8,8: main east-west")
    stage.run(30)
    for lane in (0, 1):
        assert stage.run(
            60,
            until=lambda: (
                not (
                    (abs(stage.world.cars["x"] - 80) < 18) & (abs(stage.world.cars["y"] - 102) < 5)
                ).any()
            ),
        )
        car = stage.add((6, 8), WEST, speed=10.0, lane=lane)
        assert stage.run(
            40, until=lambda car=car: stage.heading(car) == EAST and stage.tile(car)[0] > 1
        )


@pytest.mark.parametrize("seed", [1, 3])
def test_a_crawling_queue_lets_in_a_car_that_stands_in_the_wrong_lane(seed):
    side_streets = ["g" * 8 + ("v" if y else "|") + "g" * 9 + "|" for y in range(8)]
    lines = ["variety: 0", "slow: 0", "lanes 13,8: left | straight", "junction 18,8: lights 8 20"]
    flows = ("0,8", "24,8", 500), ("8,0", "24,8", 300), ("0,8", "18,0", 100), ("18,0", "24,8", 100)
    lines += ["trips {} to {}: {}".format(*flow) for flow in flows]
    city = roadsim.parse_map("\n".join([*lines, *side_streets, "-->-----+---->----+--->--"]))
    world, stood_s = roadsim.World(city, police=0, reckless=0, seed=seed), {}
    for _ in range(200):
        world.run(3)
        cars = world.cars
        standing = cars[(cars["speed"] < 0.1) & (cars["x"] > 108) & (cars["y"] > 96)]
        stood_s = {car: stood_s.get(car, 0) + 3 for car in standing["id"].tolist()}
        assert max(stood_s.values(), default=0) < 70  # two cycles of the lights
