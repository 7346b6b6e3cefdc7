"""The traffic of `gateway` lines, at the map's edge and inland."""

from collections import Counter

import numpy as np
import pytest

from roadsim.city.grid import BUILDINGS, TILE_M
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.trial import Trials
from roadsim.mapfile.edit.edits import with_setting, with_typed
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.syntax.settings.places import spelled
from roadsim.sim.demand.flows import Flows
from roadsim.sim.orders import SetDemand
from roadsim.sim.trips import Outcome
from roadsim.sim.world import Simulation
from tests.sim.stage import Watch
from tests.sim.towns import drawn

HOURS = 12
CROSS = drawn(
    "...............",
    "...............",
    ".......N.......",
    "....111|222....",
    "....111|222....",
    "..W----+----E..",
    "....111|444....",
    "....111|444....",
    ".......S.......",
    "...............",
    "...............",
)
BARE_CROSS = CROSS.translate(str.maketrans("124", "..."))
WEST, EAST, NORTH, SOUTH = (2, 5), (12, 5), (7, 2), (7, 8)
# A dual carriageway past a town, which a slip road joins to each half.
BYPASS = drawn(
    "..<----------+----------<..",
    "..>----------+---------->..",
    ".............|.............",
    ".............|.............",
    ".............|.............",
    "..........111|222..........",
    "..........111|444..........",
)
A, B, C, D = (2, 0), (24, 0), (2, 1), (24, 1)


def city_of(grid, rates, *settings):
    lines = (f"gateway {letter}: {rate} an hour" for letter, rate in rates.items())
    unnamed = {letter: "+" for letter in "NSWE" if letter not in rates}
    return parse_city(
        drawn(
            "reckless: 0", "slow: 0", *lines, *settings, "", grid.translate(str.maketrans(unnamed))
        )
    )


def an_hour(city, trips=None):
    """By origin and goal. Any place but a gateway is the "town"."""
    due = Flows(city, trips).timetable(1, HOURS * 3600, 1.0, 0.0)
    ends = (
        zip(due[f"{e}_x"].tolist(), due[f"{e}_y"].tolist(), strict=True) for e in ("from", "to")
    )
    named = ([tile if tile in city.gateways else "town" for tile in end] for end in ends)
    counts = Counter(zip(*named, strict=True))
    return Counter({pair: count / HOURS for pair, count in counts.items()})


def total(flows, end, place):
    return sum(rate for pair, rate in flows.items() if pair[end] == place)


@pytest.mark.parametrize("grid", [CROSS, BARE_CROSS])
@pytest.mark.parametrize("rates", [(400, 400, 100, 100), (900, 100, 100, 0), (400, 200, 200, 0)])
def test_as_many_enter_and_leave_as_each_line_says(grid, rates):
    flows = an_hour(city_of(grid, dict(zip("WENS", rates, strict=True))))
    for tile, rate in zip((WEST, EAST, NORTH, SOUTH), rates, strict=True):
        assert [total(flows, 0, tile), total(flows, 1, tile)] == pytest.approx([rate] * 2, rel=0.1)
    assert all(start != goal for start, goal in flows)


def test_with_no_buildings_all_go_through_and_most_straight_on():
    flows = an_hour(city_of(BARE_CROSS, dict.fromkeys("WENS", 300)))
    assert not total(flows, 0, "town") + total(flows, 1, "town")
    assert flows[WEST, EAST] > flows[WEST, NORTH] + flows[WEST, SOUTH] > 50


def test_a_motorway_passes_a_small_town_and_nobody_turns_back_on_it():
    flows = an_hour(city_of(BYPASS, dict.fromkeys(map(spelled, (A, B, C, D)), 2000)))
    assert {pair for pair in flows if "town" not in pair} == {(B, A), (C, D)}
    assert 10 < total(flows, 1, "town") < 40
    assert not total(flows, 0, A) + total(flows, 1, B)


def test_the_town_takes_what_the_ways_out_cannot():
    flows = an_hour(city_of(BYPASS, {"2,0": 100, "24,0": 300, "2,1": 300, "24,1": 100}))
    assert [total(flows, 0, B), total(flows, 1, A)] == pytest.approx([300, 100], rel=0.07)
    assert flows[B, "town"] > 180


def test_gateways_follow_the_clock_and_outlast_another_rate_of_trips():
    city = city_of(CROSS, {"W": 600, "E": 600}, "clock: 0:00", "day: 24 h", "trips: 5000 an hour")
    due = Flows(city, 0).timetable(1, 24 * 3600, 1.0, 0.0)
    hours = np.bincount((due["due_s"][due["from_x"] == WEST[0]] // 3600).astype(int))
    assert hours[8] > 4 * hours[3]
    assert hours.mean() == pytest.approx(600, rel=0.05)
    assert Flows(city, 0).expected(24 * 3600) == pytest.approx(len(due), rel=0.03)


def test_only_a_gateway_with_a_rate_takes_the_place_of_wandering_cars():
    assert len(Simulation(city_of(CROSS, {"W": 0}), police=0).cars) > 0
    world = Simulation(city_of(CROSS, {"W": 900}), police=0)
    world.apply(SetDemand(0))
    world.step(600)
    assert world.has_trips and not len(world.cars)


def test_nobody_is_sent_to_or_from_a_house_that_has_no_way_back():
    grid = drawn(
        "...1111.....1111.....1111...",
        "..A>-------+----+------->B..",
        "...........|2222|...........",
        "...........+----+...........",
    )
    world = Simulation(city_of(grid, {"A": 300, "B": 300}, "trips: 600 an hour"), police=0)
    world.step(20 * 240)
    assert world.trip_counts.arrived > 20
    assert world.trip_counts.no_route == 0


@pytest.mark.parametrize("drive", ["right", "left"])
def test_cars_and_buses_come_and_go_only_beyond_inland_gateways(drive):
    # Another street runs beside the tiles beyond W, where a driveway would be in the way.
    rows = CROSS.split("\n")
    grid = drawn(*rows[:5], ".1W----+----E..", "-+..111|444....", "1+-----+444....", *rows[8:])
    lines = f"drive: {drive}", "bus 1: W 10,5 E every 40 s", "walks: 600", "trips: 300", "cars: 2"
    watch = Watch(Simulation(city_of(grid, dict.fromkeys("WENS", 200), *lines)))
    watch.run(150)
    trips, city = watch.world.trip_log(), watch.world.city
    arrived = trips[trips["outcome"] == Outcome.ARRIVED]
    goals = set(zip(arrived["to_x"].tolist(), arrived["to_y"].tolist(), strict=True))
    assert goals > city.gateways
    assert all(city.tiles[y, x] in BUILDINGS for x, y in goals - city.gateways)
    assert watch.world.trip_counts.no_route == 0


@pytest.mark.parametrize("drive", ["right", "left"])
@pytest.mark.parametrize("lanes", ["left | straight right", "left straight | right"])
def test_a_bus_comes_in_by_the_lane_for_its_turn(drive, lanes):
    grid = CROSS.replace("..W----+", "....>--+")
    lines = f"drive: {drive}", f"lanes 5,5 east: {lanes}", "bus 1: 4,5 E every 5 min", "cars: 0"
    city = city_of(grid, {"4,5": 0, "E": 0}, *lines)
    watch, aside_m = Watch(Simulation(city, police=0)), []
    watch.run(45, each=lambda: aside_m.extend(abs(watch.world.cars["y"] - 5.5 * TILE_M)))
    assert max(aside_m) < TILE_M / 2
    assert not len(watch.world.cars)


MOTORWAYS = {
    "straight": drawn("." * 40, "..A>" + "-" * 32 + ">B..", "." * 40),
    "slanting": drawn(
        "..A>\\",
        *(" " * (4 + 5 * row) + "\\----\\" for row in range(6)),
        " " * 34 + "\\>B..",
    ),
}


@pytest.mark.parametrize(("shape", "least_kmh"), [("straight", 80), ("slanting", 30)])
def test_a_motorways_traffic_enters_and_leaves_at_speed(shape, least_kmh):
    city = city_of(MOTORWAYS[shape], {"A": 2000, "B": 2000}, "speed limit: 100 km/h")
    watch, first, last = Watch(Simulation(city, police=0)), {}, {}

    def note():
        for car in watch.world.cars:
            first.setdefault(car["id"], car["speed"])
            last[car["id"]] = car["speed"], car["x"] / TILE_M

    watch.run(120, each=note)
    counts, end = watch.world.trip_counts, max(city.gateways)[0] + 1
    leaving = [speed for speed, x in last.values() if x > end]
    assert counts.waiting < 4 and counts.arrived > 40
    assert min(np.median(list(first.values())), np.median(leaving)) > least_kmh / 3.6


def test_cars_beyond_a_gateway_outlast_an_edit():
    city = city_of(CROSS, dict.fromkeys("WENS", 500), "lights: off")
    world, beyond = Simulation(city, police=0), 0
    for limit in range(40, 52):
        while not (world.cars["x"] < WEST[0] * TILE_M).any():
            world.step(4)
        before = world.cars
        world = world.moved_to(with_setting(world.city, f"speed limit: {limit}"))
        beyond += np.isin(before["id"][before["x"] < WEST[0] * TILE_M], world.cars["id"]).all()
        Watch(world).run(2)
    assert beyond == 12


def test_a_comparison_sends_the_same_trips_to_a_gateway_that_has_moved():
    before = city_of(CROSS, {"W": 500, "E": 500})
    after = with_typed(before, ((13, 5), "--"))
    experiment = Experiment(before, after, seconds=60)
    old, new = (Trials(experiment).run(1, is_after).trips for is_after in (False, True))
    assert (old["due_s"] == new["due_s"]).all() and (new["outcome"] == Outcome.ARRIVED).all()
    is_bound = old["to_x"] == EAST[0]
    assert is_bound.any() and (new["to_x"][is_bound] == 14).all()
    assert not experiment.caveats
