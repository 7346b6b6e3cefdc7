"""All that works on a straight works on a slant and on a curve."""

import random
from itertools import combinations

import numpy as np
import pytest

from roadsim.city.curves import Pose
from roadsim.city.grid import TILE_M
from roadsim.mapfile.building.sketches import Road, RoadKind
from roadsim.mapfile.edit.edits import with_typed
from roadsim.mapfile.reader import parse_city
from roadsim.network.build import build_network
from roadsim.network.network import STOP_LINE_M, connectors_of, spans_in
from roadsim.network.pieces import abreast_m, is_open_road, open_road_end_m
from roadsim.sim.events import EventKind
from roadsim.sim.orders import AddTrip, Block, Goto
from roadsim.sim.trips import Outcome
from roadsim.sim.vehicles import Activity, Role
from roadsim.sim.world import Simulation
from tests.city.slants import arc, center_line, slanted_town, straight, typed_along
from tests.sim.demand.test_trips import all_have_ended
from tests.sim.stage import STALLED, Stage, Watch, overlapping
from tests.sim.test_everything_at_once import roads_of
from tests.sim.towns import drawn, real_town

LINES = {
    "1 in 3": straight(18.4),
    "nearly 45": straight(41),
    "steep": straight(115),
    "curve": arc(26),
}


class Slant(Stage):
    """A road along a line. Places on it are numbers of its tiles."""

    def __init__(self, line, settings="", is_one_way=False, **details):
        text, self.path, _ = typed_along(line, "1")
        if is_one_way:
            rows = [list(row) for row in text.split()]
            n, (x, y) = next(
                (n, (x, y)) for n, (x, y) in enumerate(self.path) if n and rows[y][x] in "-|"
            )
            rows[y][x] = ">v<^"[self.way(n)]
            text = "\n".join(map("".join, rows))
        super().__init__(text, f"variety: 0, {settings}", **details)

    def way(self, n):
        step = complex(*self.path[n + 1]) - complex(*self.path[n])
        return round(np.angle(step) / (np.pi / 2)) % 4

    def add_on(self, n, lane=0, **details):
        """Heading along the path."""
        network = self.world._traffic.network
        spans = [network.spans[row] for row in spans_in(network, *self.path[n])]
        onward = complex(*self.path[n + 2]) - complex(*self.path[n - 2])
        facings = [complex(*network.pieces[:][["cos", "sin"]][span.piece]) for span in spans]
        ahead = [span for span, way in zip(spans, facings, strict=True) if (way / onward).real > 0]
        return self.add_in(ahead[lane], nose_m=5.0, **details)

    def place(self, car_id):
        return self.path.index(self.tile(car_id))


@pytest.fixture(params=LINES)
def line(request):
    return LINES[request.param]


@pytest.mark.parametrize("is_one_way", [False, True])
def test_it_is_driven_at_the_limit_without_weaving(line, is_one_way):
    stage = Slant(line, "speed limit: 80", is_one_way)
    car, seen = stage.add_on(3, speed=22.0), []
    stage.run(14, each=lambda: seen.append((stage.car(car).speed, stage.car(car).heading)))
    speeds, turns = np.array(seen)[:, 0], np.diff(np.unwrap(np.array(seen)[:, 1]))
    assert speeds.min() > 20.5 and abs(turns).sum() < abs(turns.sum()) + 0.05


@pytest.mark.parametrize("is_one_way", [False, True])
def test_a_slow_vehicle_is_overtaken(line, is_one_way):
    stage = Slant(line, is_one_way=is_one_way)
    slow, car = stage.add_on(9, speed=4.0, top_speed=4.0), stage.add_on(4, speed=12.0)
    assert stage.run(25, until=lambda: stage.place(car) > stage.place(slow) + 4)


def test_oncoming_traffic_is_minded_while_overtaking(line):
    text = typed_along(line)[0]
    watch = Watch(Simulation(parse_city(f"slow: 30%\n{text}"), cars=9, police=0, reckless=0))
    watch.run(150)
    assert any(Activity.OVERTAKING in shown for shown in watch.activities.values())


def test_a_wreck_is_driven_round_and_then_towed(line):
    stage = Slant(line, "trips: 1 an hour from 9 h", contact_allowed=True)
    wreck = stage.wreck(stage.add_on(20, **STALLED))
    car = stage.add_on(12, speed=8.0)
    assert stage.run(30, until=lambda: stage.place(car) > 23) and not stage.car(car).damaged
    assert stage.run(120, until=lambda: stage.seen(EventKind.CLEARED))
    assert [(event.car, event.other > 0) for event in stage.seen(EventKind.CLEARED)] == [
        (wreck, True)
    ]


def test_a_police_car_parks_on_any_tile_and_turns_round_for_one_behind_it(line):
    stage = Slant(line)
    police = stage.add_on(10, role=Role.POLICE)
    for n in (14, 21, 22, 15, 13, 28):
        stage.world.apply(Goto(police, stage.path[n]))
        assert stage.run(30, until=lambda: stage.world.duty(police).free), n
        stage.run(1)
        assert stage.place(police) == n and stage.world.car(police).activity == Activity.PARKED
    assert Activity.TURNING_ROUND in stage.activities[police]


@pytest.mark.parametrize("n", [20, 21])
def test_a_roadblock_stops_the_traffic(line, n):
    stage = Slant(line)
    police = stage.add_on(15, role=Role.POLICE)
    stage.world.apply(Block(police, stage.path[n]))
    assert stage.run(40, until=lambda: stage.world.duty(police).is_there)
    car, reached = stage.add_on(10, speed=10.0), []
    stage.run(30, each=lambda: reached.append(stage.place(car)))
    assert abs(stage.place(police) - n) <= 1 and 15 < max(reached) <= stage.place(police)


def test_every_house_beside_it_has_a_driveway_near_its_door(line):
    stage = Slant(line)
    city = stage.world.city
    houses = [
        (x + dx, y + dy)
        for x, y in stage.path[3:-3]
        for dx, dy in ((0, 1), (1, 0), (-1, 0), (0, -1))
    ]
    houses = list(dict.fromkeys(tile for tile in houses if not city.is_road(tile)))[::3]
    last_seen = {}

    def note():
        last_seen.update(
            zip(stage.world.cars["id"].tolist(), stage.world.cars[["x", "y"]].tolist(), strict=True)
        )

    for start, goal in zip(houses, houses[7:] + houses[:7], strict=True):
        stage.world.apply(AddTrip(start, goal))
    assert stage.run(200, until=lambda: all_have_ended(stage.world), each=note)
    for trip in stage.world.trip_log():
        door = complex(trip["to_x"] + 0.5, trip["to_y"] + 0.5) * TILE_M
        assert trip["outcome"] == Outcome.ARRIVED
        assert abs(complex(*last_seen[trip["car"]]) - door) < 1.6 * TILE_M


@pytest.mark.parametrize("upper", [0, 1])
@pytest.mark.parametrize("other_end", [(12, 28), (19, 28), (23, 28)])
def test_traffic_crosses_a_slanting_flyover_on_both_levels_at_once(other_end, upper):
    ends = [((1, 9), (29, 20)), ((30 - other_end[0], 1), other_end)]
    city = parse_city("trips: 0 an hour\n" + "\n".join(["g" * 31] * 29 + ["--"]))
    city = Road(RoadKind.TWO_WAY, *ends[1 - upper]).applied_to(city)
    city = Road(RoadKind.TWO_WAY, *ends[upper], flies_over=True).applied_to(city)
    ways = [complex(*ends[n][1]) - complex(*ends[n][0]) for n in (upper, 1 - upper)]
    watch, on_deck = Watch(Simulation(city, cars=24, police=0, reckless=0)), []

    def note():
        cars = watch.world.cars
        cars = cars[city.decks.cover(cars["x"] + 1j * cars["y"], -1.0)]
        on_deck.append(set(cars["underneath"].tolist()))
        upper_off, lower_off = (abs(np.sin(cars["heading"] - np.angle(way))) for way in ways)
        assert (cars["underneath"] == (lower_off < upper_off)).all()

    watch.run(90, each=note)
    assert {False, True} in on_deck


@pytest.mark.parametrize("seed", range(5))
def test_every_trip_ends_in_a_town_of_slanting_streets_under_police_orders(seed):
    city, dice = slanted_town(seed, "trips: 2500 an hour to 60 s"), random.Random(seed)
    watch = Watch(Simulation(city, cars=0, police=3, reckless=0, seed=seed))
    for _ in range(6):
        watch.run(10)
        watch.world.apply(Goto(dice.choice(watch.world.police_ids), dice.choice(roads_of(city))))
    assert watch.run(400, until=lambda: all_have_ended(watch.world))
    assert (watch.world.trip_log()["outcome"] == Outcome.ARRIVED).all()


def as_typed(city):
    """The same roads with sharp bends, whose lanes lie elsewhere."""
    return with_typed(city, *(((x, y), "+") for y, x in np.argwhere(city.forms == 6).tolist()))


def test_cars_that_were_saved_on_another_line_stay_where_they_were_and_steer_onto_this(line):
    city = parse_city(typed_along(line, "1")[0])
    former = Simulation(as_typed(city), cars=14, police=0, reckless=0)
    former.step(300)
    world = Simulation.restore(city, former.snapshot())
    columns = ["id", "x", "y", "heading", "speed"]
    assert sorted(world.cars[columns].tolist()) == sorted(former.cars[columns].tolist())
    assert abs(world._traffic.places["offset_m"]).max() > 2
    Watch(world).run(40)
    assert (
        np.median(abs(world._traffic.places["offset_m"])) < 0.1 and world.cars["speed"].mean() > 6
    )


@pytest.mark.parametrize("seed", range(3))
def test_no_car_is_lost_or_hit_when_an_edit_moves_the_line_from_under_it(line, seed):
    text = typed_along(line, "1")[0]
    city = parse_city(f"speed limit: 80\ntrips: 1500 an hour to 60 s\n{text}")
    world = Simulation(city, cars=6, police=0, reckless=0, seed=seed)
    for edited in (as_typed(city), city):
        Watch(world).run(20)
        before, world = set(world.cars["id"].tolist()), world.moved_to(edited)
        assert before == set(world.cars["id"].tolist())
    assert Watch(world).run(300, until=lambda: all_have_ended(world))


@pytest.mark.parametrize("seed", range(12))
def test_a_truck_can_take_any_turn_of_a_slanting_junction_clear_of_those_who_wait(seed):
    network = build_network(slanted_town(seed) if seed % 2 else real_town(seed))
    lanes = [network.lanes[row] for row in np.flatnonzero(network.lanes["junction"] >= 0)]
    for lane in (lane for lane in lanes if network.junctions[lane.junction].is_eased):
        others = [o for o in lanes if o.junction == lane.junction and o.street != lane.street]
        starts = [network.pieces[network.connectors[o.first_connector].first_piece] for o in others]
        waiting = [
            complex(start.x, start.y) + complex(start.cos, start.sin) * (1j * aside_m - STOP_LINE_M)
            for start, other in zip(starts, others, strict=True)
            for aside_m in (-1, 0, 1)
            if other.length_m > 0
        ]
        for connector in (network.connectors[row] for row in connectors_of(lane)):
            assert connector.curvature < 1 / 3.0  # full lock
            for at, facing in poses_along(network, connector) if connector.is_proper else ():
                ahead = (np.array(waiting) - at) / facing
                assert not ((abs(ahead.real - 1.2) < 2.6) & (abs(ahead.imag) < 1)).any()


def poses_along(network, connector):
    row = connector.first_piece
    while row == connector.first_piece or not network.pieces[row - 1].is_last:
        piece, row = network.pieces[row], row + 1
        start = Pose(complex(piece.x, piece.y), complex(piece.cos, piece.sin))
        yield from (start.after(piece.curvature, m) for m in np.arange(0, piece.length_m, 0.7))


@pytest.mark.parametrize("seed", range(12))
def test_cars_at_the_curbs_of_neighboring_roads_never_overlap(seed):
    city = slanted_town(seed)
    world = Simulation(city, cars=0, police=400, reckless=0, seed=seed)
    assert len(world.cars) > 50 and not overlapping(world.cars)


@pytest.mark.parametrize("goal", [(9, 0), (9, 2)])
@pytest.mark.parametrize("wait_steps", [0, 8, 16])
def test_a_car_that_turns_in_keeps_to_its_side_when_its_lane_is_laid_anew(goal, wait_steps):
    city = parse_city(drawn("1" * 20, "-" * 20, "1" * 20))
    world = Simulation(city, cars=0, police=0, reckless=0)
    world.apply(AddTrip((3, 2), goal))
    assert Watch(world).run(60, until=lambda: Activity.ARRIVING in world.cars["activity"])
    world.step(wait_steps)
    world, seen = world.moved_to(with_typed(city, ((0, 1), "1"))), []
    Watch(world).run(10, each=lambda: seen.extend(world.cars["y"]))
    assert seen[-1] // TILE_M == goal[1]


@pytest.mark.parametrize("behind_m", [12, 9, 6, 3, 0])
def test_a_pass_that_an_edit_cuts_short_ends_without_a_crash(behind_m):
    stage = Stage("-" * 60, "speed limit: 70")
    slow = stage.add_at(150, 0, 0, speed=9.0, top_speed=9.0, role=Role.SLOW)
    car = stage.add_at(95, 0, 0, speed=18.0)
    assert stage.run(30, until=lambda: stage.car(car).x > stage.car(slow).x - behind_m)
    world = stage.world.moved_to(with_typed(stage.world.city, ((0, 0), "1")))
    Watch(world).run(20)
    assert world.cars["speed"].min() > 3


def test_cars_cross_junctions_in_a_town_that_has_more_connectors_than_16_bits_count():
    count = 48
    grid = np.full((6 * count, 4 * count + 1), "g")
    grid[:, 2::4] = "|"
    for street, block in np.ndindex(count, count):
        y, x = count + 5 * street - block, 4 * block
        grid[y, x : x + 5] = list("/-+-/")
    grid[:, [0, -1]] = np.where(grid[:, [0, -1]] == "/", "-", "g")
    world = Simulation(parse_city("\n".join(map("".join, grid))), cars=200, police=0, reckless=0)
    assert (world._traffic.routes["connectors"][:, 0] > 2**15).any()
    Watch(world).run(10)
    assert world.cars["speed"].mean() > 2


@pytest.mark.parametrize("drive", ["right", "left"])
def test_no_pass_can_run_over_the_place_where_the_oncoming_lane_of_a_loop_begins(drive):
    rows = ("gggg/----------+", "ggg//gggggggggg|", "--//-----------+")
    network = build_network(parse_city(drawn(f"drive: {drive}", "", *rows)))
    for row, piece in enumerate(network.pieces[:]):
        if piece.lane >= 0 and is_open_road(piece):
            end_m = open_road_end_m(network, row, np.inf)
            places_m = np.linspace(piece.start_m, end_m, 30)
            across_m = [abreast_m(network, row, -piece.side, each) for each in places_m]
            assert abs(np.diff(across_m)).max() < 1.2 * (places_m[1] - places_m[0])


def test_police_cars_start_clear_of_each_other_by_an_eased_dead_end():
    for seed in range(12):
        world = Simulation(real_town(seed), cars=0, police=25)
        assert not overlapping(world.cars, city=world.city)


@pytest.mark.parametrize("seed", [*range(8), 65])
def test_no_two_dead_ends_are_eased_so_near_that_their_loops_meet(seed):
    city = real_town(seed)
    ends = city.alignment.skeletons(np.flatnonzero(np.bitwise_count(city.arms) == 1)).middles
    assert all(abs(one - other) > 11 for one, other in combinations(ends, 2))


@pytest.mark.parametrize("drive", ["right", "left"])
def test_a_truck_comes_out_into_one_of_three_lanes_in_a_bend_clear_of_the_next(drive):
    rows = "11111/---->---", "1111//11111111", "111//111111111", "---/1111111111", "11111111111111"
    city = parse_city(drawn(f"drive: {drive}", "slow: 100%", "lanes 10,1: 3", "", "1" * 14, *rows))
    middle, least_m = center_line(city, 0.1)[0], np.inf
    for start in [(x, y) for x in range(2, 8) for y in range(6) if not city.is_road((x, y))]:
        world = Simulation(city, cars=0, police=0, reckless=0)
        world.apply(AddTrip(start, (12, 0)))
        for _ in range(30):
            world.step(4)
            for car in world.cars[world.cars["activity"] == Activity.DEPARTING]:
                noses = (
                    complex(car["x"], car["y"])
                    + np.exp(1j * car["heading"])
                    * (car["length"] + np.array([1j, -1j]) * car["width"])
                    / 2
                )
                least_m = min(least_m, abs(middle[:, None] - noses).min())
    assert 1.0 < least_m < 1.5
