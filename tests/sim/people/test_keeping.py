"""People through saves, copies and edits."""

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import TILE_M
from roadsim.mapfile.reader import parse_city
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.trips import Outcome
from roadsim.sim.walks import Doing
from roadsim.sim.world import Simulation
from tests.sim.people.passers_by import PLAIN, PeopleWatch, all_arrived, drained, typed, world_of
from tests.sim.towns import ladder

BUSY = "walks: 9000 an hour to 70 s\ntrips: 900 an hour to 70 s\n"
BUSY += "crossing 4,3: lights\ncrossing 13,3: zebra"


def busy_world():
    world = world_of(BUSY, ladder())
    world.step(50 * STEPS_PER_S)
    return world


def places(world):
    people = world.people[np.argsort(world.people["id"])]
    return people["id"], people["x"] + 1j * people["y"]


@pytest.mark.parametrize("steps", [0, 1, 3, 142])
def test_a_copy_has_the_same_future_however_its_run_is_cut(steps):
    world = busy_world()
    world.step(steps)
    copy = world.copy()
    world.step(1200)
    for _ in range(400):
        copy.step(3)
    assert copy.state_hash() == world.state_hash()
    assert copy.walk_log().tolist() == world.walk_log().tolist()


def test_going_back_recalls_each_walk_once():
    world = busy_world()
    snapshot, log = world.snapshot(), world.walk_log()
    world.step(40 * STEPS_PER_S)
    past = Simulation.restore(world.city, snapshot)
    past.recall_trips(world)
    assert past.walk_log().tolist() == log.tolist() and (log["outcome"] == Outcome.ARRIVED).any()


def test_without_its_working_part_a_save_has_everybody_where_they_were():
    world = busy_world()
    lasting = {name: each for name, each in world.snapshot().items() if "work." not in name}
    resumed = Simulation.restore(world.city, lasting)
    assert all(map(np.array_equal, places(resumed), places(world)))
    crossing = (each.people["doing"] == Doing.CROSSING for each in (resumed, world))
    assert next(crossing).sum() > 0.6 * next(crossing).sum() > 0
    PeopleWatch(resumed).run(20)
    assert all_arrived(resumed)


@pytest.mark.parametrize(
    ("settings", "characters"),
    [
        (BUSY, {(4, 1): "t"}),
        (
            BUSY,
            {(4, 0): "+", (4, 1): "|", (4, 2): "|", (5, 3): "+", (4, 3): "-"}
            | {(4, 2): "+", (5, 2): "+"},
        ),
        (BUSY, {(x, 6): "t" for x in range(2, 8)}),
        (BUSY, {(x, 1): "7" for x in range(1, 9)}),
        (BUSY + "\ndrive: left", {}),
        ("", {}),
    ],
    ids=["house", "new road", "road gone", "square", "side", "no walks"],
)
def test_nobody_jumps_or_is_lost_in_an_edit(settings, characters):
    world = busy_world()
    edited = world.moved_to(parse_city(f"{PLAIN}{settings}\n\n{typed(ladder(), characters)}"))
    assert all(map(np.array_equal, places(edited), places(world)))
    PeopleWatch(edited, contact_allowed="left" in settings).run(25)
    assert (drained(edited).walk_log()["outcome"] == Outcome.ARRIVED).all()
    assert edited.walk_log()["id"].tolist() == list(range(1, edited.walks_due + 1))


def test_people_move_with_a_map_that_has_grown_to_the_west():
    world = world_of("walks: 9000 an hour to 40 s", ladder())
    world.step(40 * STEPS_PER_S)
    wider = parse_city("\n".join("gg" + row for row in ladder().split("\n")))
    edited = world.moved_to(wider, (2, 0))
    assert places(edited)[1] == pytest.approx(places(world)[1] + 2 * TILE_M)
    assert all_arrived(edited)


def test_the_walks_of_people_whom_an_edit_cuts_off_end():
    world = busy_world()
    edited = world.moved_to(
        parse_city(f"{PLAIN}\n" + ladder().translate(str.maketrans("+-|", "ggg")))
    )
    assert drained(edited).walk_counts.no_route >= len(world.people) > 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("walk.id", 10**6),
        ("walk.to_x", 500),
        ("walk.bus", -1),
        ("walk.outcome", Outcome.WAITING),
        ("person.x", 1e6),
        ("person.part", 99),
        ("work.person.footway", 10**6),
        ("work.person.turns", -5),
        ("work.person.stop", 3),
        ("work.person.pace_mps", 0),
        ("work.crosswalks", 10**6),
    ],
)
def test_a_damaged_save_is_refused(name, value):
    world = busy_world()
    snapshot = world.snapshot()
    snapshot[name][:] = value
    with pytest.raises(RoadsimError, match="cannot be right"):
        Simulation.restore(world.city, snapshot)
