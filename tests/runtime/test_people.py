"""People and buses in a game: its figures and logs, and all that stores it or goes back in it."""

import csv
import pickle
from collections import Counter
from statistics import mean

import numpy as np
import pytest

import roadsim
from roadsim.games.dispatch.suspects import ordinary_drivers_near
from roadsim.runtime.live.timeline import Timeline
from roadsim.runtime.plan import read_plan
from roadsim.sim.vehicles import BUS_MODEL
from tests.cli.runner import roadsim as command
from tests.games.towns import BUS_TOWN, new_game, new_shift

HEADER = "id,person,from_x,from_y,to_x,to_y,due_s,start_s,end_s,meters,outcome,wait_s,bus"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "town.map").write_text(BUS_TOWN, "utf-8")
    return tmp_path


@pytest.fixture
def world():
    """At a moment when some are in a bus, some wait for one and some walk."""
    world = roadsim.World(roadsim.load_map("town.map"), walks=900)
    while not (riders(world) and {"queuing", "walking"} <= set(world.people["state"])):
        assert world.time_s < 600
        world.run(1)
    return world


def riders(world):
    walks = world.walks
    return {*walks["person"][walks["outcome"] == "under_way"]} - {*world.people["id"]}


def run(line):
    done = command("run", *line.split(), "--json")
    assert done.code == 0, done.err
    return done.json


def table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_a_script_sees_the_people_and_their_walks(world):
    before = world.people
    world.run(0.5)
    people, walks = world.people, world.walks
    assert ",".join(walks.dtype.names) == HEADER and (np.diff(people["id"]) > 0).all()
    _, old, new = np.intersect1d(before["id"], people["id"], return_indices=True)
    moved = sum((people[k][new] - before[k][old]) * unit for k, unit in (("x", 1), ("y", 1j)))
    stated = 0.5 * people["speed"][new] * np.exp(1j * people["heading"][new])
    assert np.median(abs(moved - stated)) < 0.05 and abs(moved).max() > 0.5
    assert set(walks["bus"]) == {"", "7"} and {*people["id"]} < {*walks["person"]}
    assert (np.isnan(walks["wait_s"]) == np.isin(walks["outcome"], ("waiting", "under_way"))).all()


def test_a_map_without_walks_has_empty_arrays_and_an_empty_log():
    world = roadsim.World(roadsim.load_map("classic"))
    world.run(1)
    assert world.people["state"].tolist() == world.walks["bus"].tolist() == []
    figures = run("classic --seconds 1 --walk-log walks.csv")
    assert (figures["walks_due"], figures["bus_share"], table("walks.csv")) == (0, None, [])


def test_the_walk_log_agrees_with_the_figures_and_the_trace_has_the_buses():
    figures = run("town.map --walks 900 --seconds 300 --walk-log walks.csv --trace cars.csv")
    walks = table("walks.csv")
    assert ",".join(walks[0]) == HEADER and figures == run("town.map --walks 900 --seconds 300")
    assert [int(walk["id"]) for walk in walks] == list(range(1, figures["walks_due"] + 1))
    for outcome, count in Counter(walk["outcome"] for walk in walks).items():
        assert figures[f"walks_{outcome}"] == count
    arrived = [walk for walk in walks if walk["outcome"] == "arrived"]
    times_s = [float(walk["end_s"]) - float(walk["due_s"]) for walk in arrived]
    assert figures["mean_walk_s"] == pytest.approx(mean(times_s), abs=0.01)
    assert 0 < figures["bus_share"] == round(mean(walk["bus"] == "7" for walk in arrived), 4) < 1
    last = Counter(row["kind"] for row in table("cars.csv") if row["time"] == "300.0")
    assert last["bus"] == figures["buses"] > 0
    assert last.total() == sum(figures[key] for key in ("cars", "buses", "police"))
    said = command("run", "town.map", "--seconds", 300).out
    assert all(words in said for words in ("Walks", "Mean walk", "By bus", " bus"))


def test_a_run_in_two_parts_ends_as_one_does_and_its_logs_make_up_the_whole():
    whole = run("town.map --walks 900 --seconds 240 --walk-log whole.csv")
    run("town.map --walks 900 --seconds 131.35 --walk-log first.csv --save a.save")
    assert run("a.save --seconds 108.65 --walk-log rest.csv")["state_hash"] == whole["state_hash"]
    parts = [walk for walk in table("first.csv") if walk["end_s"]] + table("rest.csv")
    assert sorted(parts, key=lambda walk: int(walk["id"])) == table("whole.csv")
    assert "Leave out --walks" in command("run", "a.save", "--walks", 5).err


def test_a_save_a_pickle_and_a_copy_have_the_same_future(world):
    world.save("a.save")
    twins = [roadsim.World.load("a.save"), pickle.loads(pickle.dumps(world)), world.copy()]
    for each in (world, *twins):
        each.run(120)
    for twin in twins:
        assert twin.state_hash() == world.state_hash()
        assert twin.people.tolist() == world.people.tolist()


def test_a_recording_replays_through_edits_and_a_blast(world):
    with world.record("a.rec"):
        world.run(3)
        world.set("crossing 30,1: lights")
        world.run(10)
        world.nuke(int(world.cars["id"][world.cars["kind"] == "bus"][0]))
        world.put((3, 2), "t")
        world.run(30)
    assert run("a.rec")["state_hash"] == world.state_hash()


def test_a_recording_from_the_start_carries_the_number_of_walks():
    world = roadsim.World(roadsim.load_map("town.map"), walks=3000)
    with world.record("a.rec"):
        world.run(20)
    assert run("a.rec")["walks_due"] == len(world.walks) > 10


def test_the_past_is_shown_as_it_was_and_going_on_from_there_logs_each_walk_once():
    game, hashes = read_plan("town.map", walks=900).start(), {}
    game.keeps_logs = True
    game.step(4000)
    straight, timeline = game.copy(), Timeline(game)
    for _ in range(600):
        timeline.step()
        if game.world.steps % 97 == 0:
            hashes[game.world.steps] = game.state_hash()
    for step, expected in reversed(hashes.items()):
        while not timeline.approach(step):
            pass
        assert timeline.shown.state_hash() == expected
    timeline.resume()
    for each in (game, straight):
        each.step(5000 - each.world.steps)
    assert game.world.walk_log().tolist() == straight.world.walk_log().tolist()


def test_a_game_that_nobody_asks_keeps_no_walk_that_has_ended():
    game = new_game(BUS_TOWN, cars=0, walks=900)
    game.step(5000)
    assert game.world.walk_counts.arrived and not len(game.world.take_ended_walks())


def test_a_shift_among_people_resumes_exactly_and_no_bus_is_a_suspect():
    game = new_shift(BUS_TOWN, cars=4, walks=900, auto=True)
    game.step(2400)
    assert BUS_MODEL in game.world.cars["model"] and game.shift.report().calls
    for x in range(0, 60, 10):
        assert BUS_MODEL not in ordinary_drivers_near(game.world, (x, 1))["model"]
    resumed = type(game).restore(game.snapshot())
    for each in (game, resumed):
        each.step(1200)
    assert resumed.state_hash() == game.state_hash()
