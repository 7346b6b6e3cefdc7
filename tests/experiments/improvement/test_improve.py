"""A whole search, from Python and from the command line."""

import json

import pytest

import roadsim
from roadsim.experiments.improvement import jobs, search
from roadsim.experiments.improvement.improvement import Suggestion
from tests.cli.runner import roadsim as command
from tests.sim.towns import cross

MAIN_ROAD = """\
slow: 0%
trips 0,8 to 16,8: 700 an hour
trips 16,8 to 0,8: 700 an hour
trips 8,0 to 8,16: 100 an hour
"""
WRONG_WAY_ROUND = f"{MAIN_ROAD}junction 8,8: lights 8 40 ; since 1987\n\n{cross(8)}"
QUIET = f"trips 0,8 to 16,8: 100 an hour\njunction 8,8: main east-west\n\n{cross(8)}"
QUICK = {"seconds": 60, "processes": 1}


@pytest.fixture(autouse=True)
def one_short_round(monkeypatch):
    monkeypatch.setattr(search, "_SEEDS", (5, 5))
    monkeypatch.setattr("roadsim.experiments.improvement.places._MOST_VISITS", 1)


@pytest.fixture
def seeds_of(monkeypatch):
    """By job, the seeds that it was run with."""
    seeds = {"survey": set(), "play": set()}
    for name, own in seeds.items():
        job = getattr(jobs, name)
        monkeypatch.setattr(jobs, name, lambda v, s, job=job, own=own: own.add(s) or job(v, s))
    return seeds


def test_wrong_greens_are_mended_and_the_gain_holds_on_other_seeds(seeds_of):
    city = roadsim.parse_map(WRONG_WAY_ROUND)
    found = roadsim.improve(city, **QUICK)
    (line,) = found.changes
    assert line.startswith("junction 8,8: ") and "; since 1987" in line
    assert "minutes of delay an hour" in line and line.endswith("Was: lights 8 40")
    assert found.city.rows == city.rows and str(found).startswith("1 change would help")
    assert seeds_of["play"] and seeds_of["play"].isdisjoint(seeds_of["survey"])
    again = roadsim.compare(city, found.city, seeds=4, **QUICK)
    assert again.verdict == found.comparison.verdict == "faster"
    assert again.change_s == pytest.approx(found.comparison.change_s, rel=0.5)


def test_a_gain_at_a_junction_that_the_town_does_not_feel_is_not_kept(monkeypatch):
    play = jobs.play
    monkeypatch.setattr(jobs, "play", lambda version, seed: play(version._replace(lines=()), seed))
    found = roadsim.improve(roadsim.parse_map(WRONG_WAY_ROUND), **QUICK)
    assert found.ideas_tried and not found.changes and found.headline == "Nothing helps"


def test_a_quiet_junction_is_left_as_it_was_saved(tmp_path):
    town, better = tmp_path / "town.map", tmp_path / "better.map"
    town.write_bytes(QUIET.replace("\n", "\r\n").encode("utf-16"))
    done = command("improve", town, "-o", better, "--processes", 1, "--seconds", 60)
    assert done.out.startswith("Nothing helps") and better.read_bytes() == town.read_bytes()
    assert "--force" in command("improve", town, "-o", better).err


def test_ctrl_c_writes_what_has_been_confirmed(tmp_path, monkeypatch):
    def interrupt(version, seed):
        raise KeyboardInterrupt

    monkeypatch.setattr(jobs, "play", interrupt)
    town, better = tmp_path / "town.map", tmp_path / "better.map"
    town.write_text(WRONG_WAY_ROUND)
    done = command("improve", town, "-o", better, "--processes", 1, "--seconds", 60, "--json")
    (line,) = json.loads(done.out)["changes"]
    assert done.code == 130 and line in better.read_text().split("\n")


def test_a_search_that_runs_out_of_time_does_not_say_that_nothing_helps(monkeypatch):
    def run_out(version, seed):
        raise TimeoutError

    monkeypatch.setattr(jobs, "survey", run_out)
    assert roadsim.improve(roadsim.parse_map(WRONG_WAY_ROUND), **QUICK).headline == "No answer yet"


def test_improving_again_leaves_one_comment_and_the_marker():
    city = roadsim.parse_map("junction J: stop\n" + cross(8).replace("+", "J"))
    for line in ("junction 8,8: lights 20 10", "junction 8,8: lights"):
        city = Suggestion("", ((8, 8),), "lights", (line,), 600, (300, 900)).applied_to(city)
    assert city.text.split("\n")[0] == (
        "junction J: lights  ; improved at 8,8: lights."
        " It saves 10 minutes of delay an hour (5 to 15). Was: lights 20 10"
    )
