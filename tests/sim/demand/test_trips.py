"""People who go somewhere."""

import random
from itertools import pairwise

import numpy as np
import pytest

from roadsim.city.grid import APARTMENTS, EAST, HOUSES, OFFICES, TILE_M, WEST, center_of
from roadsim.mapfile.reader import parse_city
from roadsim.sim.demand.flows import Flows
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Goto, Nuke, SetDemand
from roadsim.sim.state.ledger import begin_journey
from roadsim.sim.trips import Outcome
from roadsim.sim.vehicles import Activity
from roadsim.sim.world import Simulation
from tests.sim.capacities import CAREFUL
from tests.sim.stage import Stage, Watch
from tests.sim.towns import drawn, real_town_text

WISH = ["due_s", "from_x", "from_y", "to_x", "to_y"]
STREET = drawn("g" * 30, "-" * 30, "g" * 30)


def town(blocks=3):
    """Houses in the west, and offices in the east."""
    street = "+" + "-----+" * blocks
    row = "|" + "".join("12"[2 * block >= blocks] * 5 + "|" for block in range(blocks))
    return drawn(street, *([row] * 4 + [street]) * blocks)


def two_ways(side=10):
    """From a gateway at 0,3 to one at `side + 11`,3, by the north or the south of a block."""
    street, edge = "ggggg+" + "-" * side + "+", "ggggg|" + "g" * side + "|"
    return drawn(street, edge, edge, "-----+" + "g" * side + "+-----", edge, edge, street)


def city_of(grid, *settings):
    return parse_city(drawn(CAREFUL, *settings, "", grid))


def watching(grid, *settings, seed=1):
    return Watch(Simulation(city_of(grid, *settings), seed=seed))


def all_have_ended(world):
    counts = world.trip_counts
    return counts.due > 0 and counts.waiting == counts.under_way == 0


@pytest.mark.parametrize("drive", ["right", "left"])
def test_a_car_comes_out_of_one_driveway_and_turns_in_at_the_other(drive):
    watch = watching(town(), f"drive: {drive}", "trips: 2500 an hour to 60 s")
    world, first, last = watch.world, {}, {}

    def note():
        for car in world.cars:
            seen = complex(car["x"], car["y"]), Activity(car["activity"])
            first.setdefault(car["id"], seen)
            last[car["id"]] = seen

    watch.run(60, each=note)
    assert watch.run(200, until=lambda: all_have_ended(world), each=note)
    trips = world.trip_log()
    assert len(trips) > 30 and (trips["outcome"] == Outcome.ARRIVED).all() and not world.car_count
    for trip in trips:
        ends = (complex(*center_of((trip[f"{e}_x"], trip[f"{e}_y"]))) for e in ("from", "to"))
        (start, departing), (end, arriving) = first[trip["car"]], last[trip["car"]]
        assert (departing, arriving) == (Activity.DEPARTING, Activity.ARRIVING)
        assert abs(start - next(ends)) < 2 * TILE_M and abs(end - next(ends)) < 2 * TILE_M
        assert trip["due_s"] <= trip["start_s"] < trip["end_s"] and trip["meters"] > abs(
            end - start
        )


def test_the_trips_depend_on_the_seed_and_the_buildings_and_not_on_the_roads_or_the_traffic():
    def wishes(grid, seed=1, cars=0):
        world = Simulation(city_of(grid, "trips: 3000 an hour"), cars, seed=seed)
        world.step(800)
        return world.trip_log()[WISH].tolist()

    usual = wishes(town())
    assert usual == wishes(town().replace("+-----+", "+-->--+", 1), cars=60) != []
    assert usual == wishes(town().replace("-", "g").replace("|", "g"))
    assert usual != wishes(town(), seed=2)


def test_the_morning_rush_leads_from_home_and_the_evening_rush_back():
    city = city_of(town().replace("-", "g"), "trips: 9000 an hour", "clock: 0:00", "day: 4 min")
    world = Simulation(city)
    world.step(4800)
    trips = world.trip_log()
    hours, from_home = trips["due_s"] / 10, city.tiles[trips["from_y"], trips["from_x"]] == HOUSES
    morning, evening, night = (abs(hours - hour) < 1.5 for hour in (8, 17.5, 3))
    assert from_home[morning].mean() > 0.65 and from_home[evening].mean() < 0.25
    assert min(morning.sum(), evening.sum()) > 4 * night.sum() and 500 < len(trips) < 700


def test_larger_buildings_make_more_trips():
    city = city_of(drawn("1313131313", "----------", "2222222222"), "trips: 50000 an hour")
    world = Simulation(city)
    world.step(800)
    trips = world.trip_log()
    kinds = np.bincount(city.tiles[trips["from_y"], trips["from_x"]])
    assert 2 < kinds[APARTMENTS] / kinds[HOUSES] < 4.5 and kinds[OFFICES] > 200


def test_a_driveway_onto_a_street_that_is_always_busy_lets_its_cars_out_within_a_minute():
    flows = "trips 0,1 to 29,1: 4000 an hour", "trips 15,2 to 29,1: 90 an hour from 60 s to 400 s"
    watch = watching(STREET, *flows)
    watch.run(460)
    trips = watch.world.trip_log()
    assert (trips[trips["from_x"] == 15]["outcome"] == Outcome.ARRIVED).sum() > 4
    assert watch.longest_stop_s < 60


@pytest.mark.parametrize("oncoming", [0, 900])
def test_a_car_turns_in_on_the_far_side_without_circling(oncoming):
    flows = [
        "trips 0,1 to 15,0: 300 an hour to 200 s",
        *["trips 29,1 to 0,1: 900 an hour"] * (oncoming > 0),
    ]
    watch = watching(STREET, *flows)
    watch.run(260)
    trips = watch.world.trip_log()
    trips = trips[trips["to_x"] == 15]
    assert len(trips) > 5 and (trips["outcome"] == Outcome.ARRIVED).all()
    assert trips["meters"].max() < 17 * TILE_M


def test_a_car_turns_across_from_its_driveway_when_that_is_its_way():
    watch = watching(STREET, "trips 15,2 to 0,1: 200 an hour to 100 s")
    watch.run(140)
    assert 0 < watch.world.trip_log()["meters"].max() < 17 * TILE_M


@pytest.mark.parametrize("y", [0, 2])
def test_cars_reach_a_driveway_on_either_side_of_a_busy_one_way_street(y):
    flows = "trips 0,1 to 29,1: 1500 an hour", f"trips 0,1 to 20,{y}: 300 an hour to 150 s"
    watch = watching(STREET.replace("-", ">", 3), *flows)
    watch.run(220)
    trips = watch.world.trip_log()
    assert (trips[trips["to_x"] == 20]["outcome"] == Outcome.ARRIVED).all()


@pytest.mark.parametrize("road", "->")
@pytest.mark.parametrize("wreck_x", [13.5, 14, 14.5, 15])
def test_a_car_that_is_off_its_line_at_its_driveway_goes_round_and_comes_back(wreck_x, road):
    grid = drawn(f"+-{road}" + "-" * 20 + "+", "|" + "g" * 22 + "|", "+" + "-" * 22 + "+")
    watch = watching(grid, "trips 2,1 to 15,1: 900 an hour to 40 s")
    world, watch.contact_allowed = watch.world, True

    def leader():
        return max(world.cars[world.cars["y"] < TILE_M], key=lambda car: car["x"], default=None)

    assert watch.run(60, until=lambda: leader() is not None and leader()["x"] > wreck_x * TILE_M)
    world.apply(Nuke(int(leader()["id"])))
    assert watch.run(300, until=lambda: all_have_ended(world))


def test_more_demand_at_the_edge_than_fits_waits_outside_in_order_and_the_wait_counts():
    watch = watching(STREET, "trips 0,1 to 29,1: 6000 an hour to 60 s")
    watch.run(60)
    assert watch.world.trip_counts.waiting > 40
    assert watch.run(200, until=lambda: all_have_ended(watch.world))
    trips = watch.world.trip_log()
    assert (np.diff(trips["start_s"]) > 0).all()
    assert watch.world.trip_counts.mean_trip_s == pytest.approx(
        (trips["end_s"] - trips["due_s"]).mean()
    )
    assert watch.world.trip_counts.mean_trip_s > 2 * (trips["end_s"] - trips["start_s"]).mean()


def by_the_north(watch, seconds):
    """For each car that passes the middle of `two_ways`, whether it does so on the north side."""
    sides = {}

    def note():
        cars = watch.world.cars
        for car in cars[abs(cars["x"] - 11 * TILE_M) < 5]:
            sides[car["id"]] = car["y"] < 3 * TILE_M

    watch.run(seconds, each=note)
    return list(sides.values())


def test_traffic_splits_over_two_equal_routes_and_does_not_swing():
    watch = watching(two_ways(), "trips 0,3 to 21,3: 900 an hour", "junction 16,3: stop")
    shares = [np.mean(by_the_north(watch, 300)) for _ in range(3)]
    assert min(shares) > 0.2 and max(shares) < 0.8


def test_drivers_go_round_a_jam_and_come_back_once_it_has_cleared():
    watch = watching(two_ways(), "trips 0,3 to 21,3: 700 an hour")
    watch.contact_allowed = True
    watch.run(60)
    bend = complex(16.5, 0.5) * TILE_M

    def nearest():
        cars = watch.world.cars
        away_m = abs(cars["x"] + 1j * cars["y"] - bend)
        return int(cars["id"][away_m.argmin()]) if away_m.min() < 6 else None

    assert watch.run(60, until=nearest)
    watch.world.apply(Nuke(nearest()))
    watch.run(30)
    assert np.mean(by_the_north(watch, 25)) < 0.35
    watch.run(200)
    assert np.mean(by_the_north(watch, 150)) > 0.25
    assert watch.world.trip_counts.wrecked >= 1


def test_when_a_street_closes_those_routed_over_it_route_again_and_all_arrive():
    flow = "trips 0,3 to 21,3: 900 an hour to 120 s"
    world = Simulation(city_of(two_ways(), flow))
    world.step(1200)
    watch = Watch(world.moved_to(city_of(two_ways(), flow, "street 10,0: closed")))
    watch.run(20)
    assert not any(by_the_north(watch, 50))
    assert watch.run(120, until=lambda: all_have_ended(watch.world))
    trips = watch.world.trip_log()
    assert trips["id"].tolist() == list(range(1, len(trips) + 1))
    assert (trips["outcome"] == Outcome.ARRIVED).all()


def test_a_trip_whose_destination_is_cut_off_ends_and_its_car_takes_the_next_driveway():
    flow = "trips 0,1 to 28,2: 900 an hour"
    world = Simulation(city_of(STREET, flow))
    world.step(300)
    cut = STREET.replace("-" * 30, "-" * 25 + "g" + "-" * 4)
    watch = Watch(world.moved_to(city_of(cut, flow)))
    on_the_road = watch.world.car_count
    assert on_the_road > 1 and watch.run(25, until=lambda: not watch.world.car_count)
    watch.run(20)
    counts = watch.world.trip_counts
    assert counts.no_route == counts.due > on_the_road and not watch.world.car_count
    assert all(Activity.ARRIVING in shown for shown in watch.activities.values())


def test_an_edit_that_moves_the_town_keeps_every_trip_and_its_destination():
    flow = "trips: 4000 an hour to 40 s"
    world = Simulation(city_of(town(), flow))
    world.step(820)
    before = world.trip_log()
    moved = drawn("g", *("g" + row for row in town().split("\n")))
    watch = Watch(world.moved_to(city_of(moved, flow), (1, 1)))
    assert watch.run(200, until=lambda: all_have_ended(watch.world))
    after, was_open = watch.world.trip_log(), before["outcome"] <= Outcome.UNDER_WAY
    assert watch.world.trip_counts.arrived == len(before)
    assert after["id"].tolist() == before["id"].tolist()
    # A trip that had ended keeps the tiles of the map that it was driven on.
    assert after["to_x"].tolist() == (before["to_x"] + was_open).tolist()


def test_a_copy_has_the_same_future_from_any_moment():
    world = Simulation(
        city_of(town(), "trips: 5000 an hour", "trips 2,2 to 9,9: 300 an hour"), 10, 1
    )
    world.apply(SetDemand(150))
    for steps in (3, 211, 402, 57):
        world.step(steps)
        twin = world.copy()
        for each in (world, twin):
            each.step(300)
        assert twin.state_hash() == world.state_hash() and twin.trip_counts == world.trip_counts


def test_less_demand_brings_fewer_trips_and_none_stops_them():
    world, due = Simulation(city_of(town(), "trips: 8000 an hour")), [0]
    for percent in (100, 30, 0):
        world.apply(SetDemand(percent))
        world.step(1200)
        due.append(world.trip_counts.due)
    usual, fewer, none = (later - sooner for sooner, later in pairwise(due))
    assert usual > 2 * fewer > 0 and none == 0


def test_with_a_head_start_the_streets_are_busy_at_the_first_step():
    world = Simulation(city_of(town(), "trips: 3000 an hour", "head start: 1 min"))
    assert world.time_s == 0 and world.car_count > 15 and world.cars["speed"].mean() > 2
    assert world.copy().state_hash() == world.state_hash()


def test_a_police_car_parked_at_a_building_stays_there_while_people_come_and_go():
    flows = "trips 15,2 to 29,1: 300 an hour from 40 s", "trips 0,1 to 15,2: 300 an hour from 40 s"
    world = Simulation(parse_city(drawn("reckless: 0", "slow: 0", *flows, STREET)), police=1)
    watch = Watch(world)
    for target in ((10, 1), (15, 1)):
        world.apply(Goto(1, target))
        assert watch.run(25, until=lambda: world.duty(1).free)
    place = world.car(1).x
    watch.run(200)
    assert world.car(1).x == place and world.trip_counts.arrived > 20 and watch.longest_stop_s < 30


def test_an_onlooker_can_follow_a_trip_and_ask_after_a_street_without_changing_anything():
    world = Simulation(city_of(two_ways(), "trips 0,3 to 21,3: 900 an hour"))
    world.step(4000)
    before, car = world.state_hash(), world.cars[world.cars["x"].argmin()]
    progress, use = world.progress(int(car["id"])), world.street_use((2, 3))
    assert progress.trip.to_x == 21 and progress.route_m[0] == pytest.approx((car["x"], car["y"]))
    tiles = (progress.route_m[1:-2] // TILE_M).astype(int).tolist()
    assert all(world.city.is_road(tile) for tile in tiles) and len(tiles) > 6
    assert 500 < use.cars_an_hour < 1300 and world.street_use((5, 3)) is None
    assert len(world.trips_at((21, 3))) == world.trip_counts.due and world.state_hash() == before


def test_an_overloaded_town_keeps_delivering_and_gets_everybody_there():
    world = Simulation(city_of(town(), "trips: 12000 an hour to 240 s"))
    world.step(4800)
    assert world.trip_counts.waiting > 300 and world.trip_counts.arrived > 150
    world.step(16000)
    assert world.trip_counts.arrived == world.trip_counts.due
    assert not {EventKind.BUMP, EventKind.CRASH} & {event.kind for event in world.take_events()}


@pytest.mark.parametrize("seed", range(5))
def test_on_any_roads_every_trip_ends_and_nobody_cheats(seed):
    dice, text = random.Random(seed), real_town_text(seed)
    city = parse_city(f"trips: {dice.randint(300, 1200)} an hour to 100 s\n{text}")
    world = Simulation(city, dice.choice((0, 15)), police=1, reckless=0, seed=seed)
    watch, roads = Watch(world), np.argwhere(city.arms)[:, ::-1].tolist()
    for _ in range(4):
        for unit in world.police_ids:
            world.apply(Goto(unit, tuple(dice.choice(roads))))
        watch.run(25)
    assert watch.run(500, until=lambda: all_have_ended(world))
    assert watch.longest_stop_s < 150


def test_a_trip_has_the_same_driver_and_car_whatever_the_roads_and_the_traffic():
    def drivers(grid, cars):
        world = Simulation(city_of(grid, "trips: 2000 an hour", "variety: 20%"), cars=cars)
        world.step(400)
        seen = world.cars[world.cars["trip"] > 0]
        return {car["trip"]: (car["model"], car["paint"], car["top_speed"]) for car in seen}

    one, other = drivers(town(), 0), drivers(town().replace("-----", "--.--", 1), 20)
    both = one.keys() & other.keys()
    assert len({one[trip] for trip in both}) > 5 and all(one[t] == other[t] for t in both)


@pytest.mark.parametrize("per_hour", [300, 40_000, 2_000_000])
def test_trips_fall_due_at_random_moments_at_the_stated_rate_and_only_in_their_hours(per_hour):
    to_s = 10.5 + 3600 * 6000 / per_hour
    city = city_of(town(), f"trips: {per_hour} an hour from 10.5 s to {to_s:.1f} s")
    due_s = Flows(city, None).timetable(1, to_s + 100, 1.0, 0.0)["due_s"]
    gaps_s = np.diff(due_s)
    assert len(due_s) == pytest.approx(6000, rel=0.05) and 10.5 <= due_s[0] < due_s[-1] < to_s
    assert gaps_s.min() >= 0 and gaps_s.std() == pytest.approx(gaps_s.mean(), rel=0.06)


def test_a_change_of_demand_takes_effect_at_once_though_trips_are_drawn_ahead():
    world = Simulation(city_of(town(), "trips: 36000 an hour"))
    due = []
    for percent in (100, 0, 300):
        world.apply(SetDemand(percent))
        world.step(203)
        due.append(world.trip_counts.due - sum(due))
    assert due == pytest.approx([100, 0, 300], rel=0.3)


def test_trips_that_an_older_save_lists_ahead_of_time_do_not_start_early():
    world = Simulation(city_of(town(), "trips: 36000 an hour"))
    world.step(101)
    saved, counts = world.snapshot(), world.trip_counts
    for name in [name for name in saved if name.startswith("trip.")]:
        saved[name] = np.append(saved[name], saved[name][-1:])
    saved["trip.id"][-1] = saved["travel.counts"][0]
    saved["trip.due_s"][-1], saved["trip.outcome"][-1] = 5.9, Outcome.WAITING
    saved["travel.counts"][0] += 1
    resumed = Simulation.restore(world.city, saved)
    assert resumed.trip_counts == counts and resumed.state_hash() == world.state_hash()


@pytest.mark.parametrize("meters", [12, 15, 18])
def test_a_car_that_is_turning_back_at_its_gateway_comes_round_again_and_does_not_vanish(meters):
    stage = Stage("g---")
    stage.world = Simulation(city_of("g---", "trips 3,0 to 3,0: 1 an hour to 1 s"))
    car = stage.add((2, 0), EAST, nose_m=11.0, door_x=3, door_y=0, door_way=EAST)
    stage.push(car, meters)
    begin_journey(stage.world._traffic, 0)
    stage.world._population.wanted = 0
    assert stage.run(20, until=lambda: stage.world.car(car) is None or stage.heading(car) == WEST)
    assert stage.world.car(car) and stage.run(40, until=lambda: not stage.world.car_count)
