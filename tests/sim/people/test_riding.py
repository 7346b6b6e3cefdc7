import numpy as np
import pytest

from roadsim.city.grid import TILE_M
from roadsim.city.settings import line_name
from roadsim.mapfile.reader import parse_city
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.orders import Nuke
from roadsim.sim.trips import Outcome
from roadsim.sim.vehicles import BUS_MODEL, BUS_RIDERS
from roadsim.sim.walks import Doing, Holdup
from roadsim.sim.world import Simulation
from tests.sim.people import figures
from tests.sim.people.passers_by import (
    PLAIN,
    PeopleWatch,
    all_arrived,
    drained,
    street,
    world_of,
)

ROAD = street(70, {(8, 0): "3", (8, 2): "3", (14, 2): "4", (62, 2): "4"})
LINE = "bus 7: 2,1 9,1 35,1 61,1 67,1 every 2 min"
RIDERS = "walks 8,2 to 62,2: 1200 an hour to 60 s"


def buses(world):
    return world.cars[world.cars["model"] == BUS_MODEL]


def with_a_full_bus_under_way(lines=f"{LINE} from 60 s\n{RIDERS}"):
    world = world_of(lines, ROAD)
    while not (buses(world)["x"] > 20 * TILE_M).any():
        world.step(STEPS_PER_S)
    assert buses(world)["riders"].max() == world.walks_due > 10
    return world


def lines_ridden(world):
    return {line_name(code) for code in drained(world).walk_log()["bus"]}


@pytest.mark.parametrize("side", ["right", "left"])
def test_people_queue_board_ride_and_get_off_without_a_jump(side):
    lines = f"drive: {side}\n{LINE} from 70 s to 71 s\nwalks 8,2 to 62,2: 400 an hour to 45 s"
    world, doings = world_of(lines, ROAD), set()
    PeopleWatch(world).run(220, each=lambda: doings.update(world.people["doing"]))
    assert doings >= {Doing.QUEUING, Doing.BOARDING}
    assert all_arrived(world) and lines_ridden(world) == {"7"}
    assert world.walk_log()["meters"] == pytest.approx(54 * TILE_M, abs=50)


@pytest.mark.parametrize(
    ("walks", "line"),
    [
        ("8,2 to 14,2", LINE),
        ("62,2 to 8,2", LINE),
        ("8,2 to 62,2", LINE.replace("2 min", "30 min")),
        ("8,2 to 62,2", f"{LINE} from 20 min"),
    ],
    ids=["near", "the other way", "rare", "not yet"],
)
def test_people_walk_when_that_is_quicker(walks, line):
    world = world_of(f"{line}\nwalks {walks}: 600 an hour from 100 s to 130 s", ROAD)
    world.step(130 * STEPS_PER_S)
    assert lines_ridden(world) == {""} and not (world.people["stop"] >= 0).any()


def test_a_bus_stands_about_4_s_and_2_to_3_s_for_each_who_boards():
    doors_s, each_s = figures.dwell_s()
    assert 3.5 < doors_s < 6 and 2 < each_s < 3


def test_those_whom_a_full_bus_leaves_behind_take_the_next_in_their_order():
    line = LINE.replace("2 min", "5 min from 60 s")
    world = world_of(f"{line}\nwalks 8,2 to 62,2: 9000 an hour to 40 s", ROAD)
    queued, boarded, most, holdups = {}, {}, 0, set()
    for second in range(500):
        world.step(STEPS_PER_S)
        people = world.people[world.people["x"] < 12 * TILE_M]
        for doing, since in ((Doing.QUEUING, queued), (Doing.BOARDING, boarded)):
            for person in people["id"][people["doing"] == doing]:
                since.setdefault(person, second)
        most = max(most, buses(world)["riders"].max(initial=0))
        holdups.update(people["holdup"])
    assert most == BUS_RIDERS < len(boarded) == world.walks_due and Holdup.FULL_BUS in holdups
    turns = [queued[person] for person in sorted(boarded, key=boarded.get)]
    assert turns == sorted(turns)


def test_those_whom_the_last_bus_leaves_behind_walk():
    world = world_of(f"{LINE} from 60 s to 61 s\nwalks 8,2 to 62,2: 9000 an hour to 40 s", ROAD)
    world.step(40 * STEPS_PER_S)
    assert all_arrived(world)
    assert np.count_nonzero(world.walk_log()["bus"]) == BUS_RIDERS < world.walks_due


def test_the_riders_of_a_wrecked_bus_get_off_and_walk_on():
    world = with_a_full_bus_under_way()
    world.apply(Nuke(int(buses(world)["id"][buses(world)["riders"].argmax()])))
    watch = PeopleWatch(world, contact_allowed=True)
    assert watch.run(30, until=lambda: len(world.people) == world.walks_due)
    watch.run(20)
    assert all_arrived(world)


@pytest.mark.parametrize(
    "lines",
    ["", "bus 7: 2,1 9,1 45,1 67,1 every 2 min", f"bus 1: 60,1 5,1 every 5 min\n{LINE}"],
    ids=["no line", "other stops", "another line"],
)
def test_every_ride_ends_whatever_an_edit_does_to_its_line(lines):
    edited = with_a_full_bus_under_way().moved_to(parse_city(f"{PLAIN}{lines}\n\n{ROAD}"))
    assert all_arrived(edited)
    if LINE in lines:
        assert edited.walk_log()["end_s"].max() < 330


def test_riders_whose_street_closes_still_arrive():
    drawing = ROAD.replace("\n" + "-" * 70, "\n" + "-" * 45 + "+" + "-" * 24)
    drawing = drawing[:45] + "|" + drawing[46:]
    world = world_of(f"{LINE} from 60 s\n{RIDERS}", drawing)
    world.step(150 * STEPS_PER_S)
    edited = world.moved_to(parse_city(f"{PLAIN}{LINE}\nstreet 50,1: closed\n\n{drawing}"))
    assert all_arrived(edited) and lines_ridden(edited) == {"7"}


@pytest.mark.parametrize("seconds", [50, 80, 130])
@pytest.mark.parametrize("is_exact", [True, False])
def test_a_save_resumes_at_a_stop_at_the_door_and_on_the_bus(seconds, is_exact):
    world = world_of(f"{LINE} from 60 s\n{RIDERS}", ROAD)
    world.step(seconds * STEPS_PER_S + 1)
    snapshot = {n: each for n, each in world.snapshot().items() if is_exact or "work." not in n}
    resumed = Simulation.restore(world.city, snapshot)
    for each in (world, resumed):
        each.step(250 * STEPS_PER_S)
    assert resumed.state_hash() == world.state_hash() or not is_exact
    walks = drained(resumed).walk_log()
    assert (walks["outcome"] == Outcome.ARRIVED).all() and walks["bus"].all()
