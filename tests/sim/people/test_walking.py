import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import TILE_M
from roadsim.mapfile.reader import parse_city
from roadsim.network.footways import build
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.orders import SetDemand
from roadsim.sim.trips import Outcome
from roadsim.sim.walks import Doing
from roadsim.sim.world import Simulation
from tests.sim.people import figures
from tests.sim.people.passers_by import PeopleWatch, all_arrived, drained, street, typed, world_of
from tests.sim.towns import drawn, ladder, loop

ASKED = ["due_s", "from_x", "from_y", "to_x", "to_y"]


def places_in(world, seconds):
    seen = []
    PeopleWatch(world).run(seconds, each=lambda: seen.append(world.people))
    return np.concatenate(seen)


def test_people_walk_at_weidmanns_speeds():
    paces = figures.paces_mps()
    assert paces.mean() == pytest.approx(1.34, abs=0.05)
    assert paces.std() == pytest.approx(0.26, abs=0.05)


def test_a_walk_leads_from_door_to_door_along_the_sidewalk():
    world = world_of(
        "walks 2,0 to 7,0: 600 an hour to 30 s", street(10, {(2, 0): "1", (7, 0): "4"})
    )
    seen = places_in(world, 110)
    own = seen[seen["id"] == 1]
    for end, x in ((own[0], 2), (own[-1], 7)):
        assert (end["x"] // TILE_M, end["y"] // TILE_M) == (x, 0) and end["presence"] < 0.5
    between = seen[(seen["x"] > 3 * TILE_M) & (seen["x"] < 7 * TILE_M)]
    assert (between["y"] > 12).all() and (between["y"] < 13.8).all()
    assert all_arrived(world) and world.walk_log()["meters"] == pytest.approx(63, abs=2.5)


def test_the_walks_depend_on_the_seed_and_the_buildings_and_on_no_road_or_trip():
    def asked(settings, seed=1):
        world = world_of(f"walks: 3000 an hour\n{settings}", ladder(), seed)
        world.step(90 * STEPS_PER_S)
        return world.walk_log()[ASKED].tolist()

    assert asked("") == asked("trips: 900 an hour\nstreet 3,3: closed\ncrossing 4,0: zebra")
    assert asked("") != asked("", seed=2)


def test_walks_follow_the_day_and_the_demand():
    def due(clock, percent=100):
        world = world_of(f"clock: {clock}\nday: 24 h\nwalks: 6000 an hour", ladder())
        world.apply(SetDemand(percent))
        world.step(60 * STEPS_PER_S)
        return world.walks_due

    assert due("8:00") > 4 * due("3:00") > 0
    assert due("8:00", 0) == 0


def test_people_cut_across_a_square():
    def meters(middle):
        drawing = typed(loop(10, 10).replace("1", middle), {(1, 1): "1", (8, 8): "4"})
        world = world_of("walks 1,1 to 8,8: 600 an hour to 30 s", drawing)
        world.step(30 * STEPS_PER_S)
        return drained(world).walk_log()["meters"].mean()

    assert meters("7") < 0.85 * meters("t")


def test_two_crowds_that_meet_on_one_sidewalk_pass_each_other():
    both_ways = "walks 1,0 to 6,0: 3000 an hour to 40 s\nwalks 6,0 to 1,0: 3000 an hour to 40 s"
    world = world_of(both_ways, street(8, {(1, 0): "1", (6, 0): "4"}))
    meetings, near_misses = 0, 0
    for _ in range(160):
        world.step(STEPS_PER_S // 2)
        people = world.people[abs(world.people["x"] - 4 * TILE_M) < 1.5 * TILE_M]
        east, west = people[people["east_mps"] > 0], people[people["east_mps"] < 0]
        abreast = abs(east["x"][:, None] - west["x"]) < 0.4
        meetings += abreast.sum()
        near_misses += (abreast & (abs(east["y"][:, None] - west["y"]) < 0.25)).sum()
        assert (people["speed"] > 0.4).all()
    assert meetings > 100 and near_misses < 0.1 * meetings
    assert all_arrived(world)


def test_people_walk_through_bollards_and_closed_streets():
    lines = "walks 1,0 to 13,0: 600 an hour to 30 s\nbarrier 7,1: bollards\nstreet 3,1: closed"
    world = world_of(lines, street(15, {(1, 0): "1", (13, 0): "4"}))
    world.step(30 * STEPS_PER_S)
    assert all_arrived(world)


@pytest.mark.parametrize("drawing", ["1---g---4\nggggggggg", "1ggg4"])
def test_a_walk_that_no_sidewalk_leads_to_has_no_route(drawing):
    world = world_of("walks: 3000 an hour to 20 s", drawing)
    world.step(21 * STEPS_PER_S)
    assert world.walk_counts.no_route == world.walks_due > 0 and len(world.people) == 0


def test_a_way_of_many_turns_is_walked_to_its_end_and_shown_whole():
    rows = ["g" * n + "+-+" + "g" * (60 - n) for n in range(0, 60, 2)]
    drawing = drawn(
        *(
            row
            for pair in zip(rows, (" " * (n + 2) + "|" for n in range(0, 60, 2)), strict=True)
            for row in pair
        )
    )
    squares = drawn("-" * 42, *["7" * 42] * 30, "-" * 42)
    for text, goal in ((drawing.replace(" ", "g"), (60, 58)), (squares, (41, 31))):
        world = world_of("walks 0,0 to {},{}: 3000 an hour to 5 s".format(*goal), text)
        world.step(6 * STEPS_PER_S)
        way = world.way_of_person(1)
        assert tuple(way[-1] // TILE_M) == goal and np.hypot(*np.diff(way, axis=0).T).max() < 15
        assert all_arrived(world)
        assert world.walk_log()["meters"][0] < 1.05 * np.hypot(*np.diff(way, axis=0).T).sum() + 10
        assert world.way_of_person(1) is None


def test_every_walk_is_accounted_for_and_ended_ones_can_be_taken():
    world, taken = world_of("walks: 9000 an hour to 60 s\ntrips: 600 an hour to 60 s", ladder()), []
    for _ in range(40):
        world.step(10 * STEPS_PER_S)
        taken.append(world.take_ended_walks())
        counts = world.walk_counts
        assert counts.due == world.walks_due == sum(counts[1:6])
        assert counts.under_way == len(world.people)
    taken = np.concatenate([*taken, world.walk_log()])
    assert sorted(taken["id"]) == list(range(1, world.walks_due + 1))
    assert (taken["outcome"] == Outcome.ARRIVED).all()
    assert (taken["wait_s"] < taken["end_s"] - taken["start_s"]).all()


def test_a_head_start_opens_on_people_in_the_streets():
    world = world_of("walks: 3000 an hour\nhead start: 1 min", ladder())
    assert (world.people["doing"] == Doing.WALKING).sum() > 10


def test_a_map_that_is_too_large_to_walk_on_is_refused(monkeypatch):
    monkeypatch.setattr(build, "MOST_TILES", 20)
    with pytest.raises(RoadsimError, match="people walk on at most 20"):
        Simulation(parse_city(f"walks: 10 an hour\n\n{ladder()}"))
