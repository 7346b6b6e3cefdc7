"""Trips from the command line: the flag, the figures, the log and the order."""

import csv
import signal
from collections import Counter
from statistics import mean

import pytest

import roadsim as api
from roadsim.runtime.game import Game
from roadsim.runtime.live.recorder import Recorder
from roadsim.runtime.plan import read_plan
from roadsim.sim.orders import SetDemand
from tests.cli.runner import roadsim

TOWN = """reckless: 0
trips: 1500 an hour
trips A to B: 3000 an hour
head start: 20 s

t1111111t~~t2222t
t+-----+t~~t+--+4
1|11111|1~~4|22|4
A+-----+----+--+B
t1111P66t~~t5555t
"""
HEADER = "id,car,from_x,from_y,to_x,to_y,due_s,start_s,end_s,meters,outcome"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "town.map").write_text(TOWN)
    return tmp_path


def run(line):
    done = roadsim("run", *line.split(), "--json")
    assert done.code == 0, done.err
    return done.json


def log(path="log.csv"):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_the_log_has_every_trip_in_order_and_agrees_with_the_figures():
    figures, trips = run("town.map --seconds 90 --trip-log log.csv"), log()
    assert figures == run("town.map --seconds 90")
    assert ",".join(trips[0]) == HEADER
    assert [int(trip["id"]) for trip in trips] == list(range(1, figures["trips_due"] + 1))
    dues_s = [float(trip["due_s"]) for trip in trips]
    assert dues_s == sorted(dues_s) and dues_s[0] < 0
    outcomes = Counter(trip["outcome"] for trip in trips)
    assert outcomes == {o: figures[f"trips_{o}"] for o in ("arrived", "under_way", "waiting")}
    blanks = {(t["outcome"], " ".join(key for key in t if not t[key])) for t in trips}
    assert blanks == {
        ("arrived", ""),
        ("under_way", "end_s meters"),
        ("waiting", "car start_s end_s meters"),
    }
    times_s = [float(t["end_s"]) - float(t["due_s"]) for t in trips if t["end_s"]]
    assert figures["mean_trip_s"] == pytest.approx(mean(times_s), abs=0.01)
    assert figures["car_seconds"] > 90


def test_the_logs_of_a_run_in_two_parts_make_up_the_whole():
    run("town.map --trips 900 --seconds 80 --trip-log log.csv")
    run("town.map --trips 900 --seconds 40 --trip-log first.csv --save a.save")
    run("a.save --trips 900 --seconds 40 --trip-log rest.csv")
    assert [trip for trip in log() if trip not in log("first.csv") or not trip["end_s"]] == log(
        "rest.csv"
    )


def test_the_flag_replaces_the_trips_all_over_the_map_and_keeps_the_flows():
    figures = run("town.map --trips 0 --seconds 20 --trip-log log.csv")
    assert {(trip["from_x"], trip["to_x"]) for trip in log()} == {("0", "16")}
    world = api.World(api.load_map("town.map"), trips=0)
    world.run(20)
    assert world.state_hash() == figures["state_hash"]


def test_a_map_without_trips_has_an_empty_log():
    figures = run("classic --seconds 1 --trip-log log.csv")
    assert (figures["trips_due"], figures["mean_trip_s"], log()) == (0, None, [])


def test_the_summary_gives_the_trips():
    assert all(words in roadsim("run", "town.map").out for words in (" arrived", "Mean trip"))


def test_ctrl_c_still_writes_the_log(monkeypatch):
    step = Game.step

    def interrupted(game, steps):
        if game.world.steps >= 400:
            signal.raise_signal(signal.SIGINT)
        step(game, steps)

    monkeypatch.setattr(Game, "step", interrupted)
    done = roadsim("run", "town.map", "--seconds", 1e6, "--trip-log", "log.csv", "--json")
    assert (done.code, len(log())) == (130, done.json["trips_due"])


def test_demand_is_an_order_that_a_shift_refuses(folder):
    (folder / "a.orders").write_text("10 demand 0")
    run("town.map --orders a.orders --seconds 40 --trip-log log.csv")
    assert 0 < float(log()[-1]["due_s"]) <= 10
    done = roadsim("run", "town.map", "--orders", "a.orders", "--auto", "--seconds", 11)
    assert "fixed during a shift" in done.err


def test_a_recording_carries_the_flag_and_the_demand(folder):
    game, recorder = read_plan("town.map", trips=700).start(), Recorder(folder / "game.rec")
    recorder.follow(game)
    game.step(100)
    game.give(SetDemand(250))
    game.step(300)
    recorder.close()
    assert run("game.rec")["state_hash"] == game.state_hash()
