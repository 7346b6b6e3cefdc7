import base64
import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.runtime.game import Game
from roadsim.runtime.live.recorder import Recorder
from roadsim.runtime.plan import read_plan
from roadsim.runtime.storage import save_formats, saves
from roadsim.runtime.storage.orders_file import parse_orders
from roadsim.runtime.storage.recording import FORMAT
from roadsim.runtime.storage.streams import Stream
from roadsim.sim.orders import Chase, Goto, Nuke, Stop, Then
from roadsim.sim.vehicles import Activity
from tests.cli.runner import roadsim
from tests.games.towns import FAR_CORNER, TOWN, new_game, new_shift, town

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.rec"


def play(game):
    """Some of every order, at odd moments, and looking about as the window does."""
    for steps, order in [
        (0, lambda police, civilians: Goto(police[0], FAR_CORNER)),
        (0, lambda police, civilians: Then(police[0], (17, 0))),
        (37, lambda police, civilians: Chase(police[-1], civilians[0])),
        (103, lambda police, civilians: Nuke(civilians[3])),
        (211, lambda police, civilians: Stop(police[0])),
        (2, lambda police, civilians: Nuke(civilians[5])),
    ]:
        game.step(steps)
        world = game.world
        whole = world.cars["id"][world.cars["activity"] != Activity.WRECKED].tolist()
        game.give(order(world.police_ids, sorted(set(whole) - set(world.police_ids))))
        for car in world.police_ids:
            world.route(car), world.eta_s(car), world.describe(car)
        world.distance_field((steps % 19, 4))


def record(game, path):
    recorder = Recorder(path)
    recorder.follow(game)
    play(game)
    recorder.close()
    return game.state_hash()


def assert_replays(path, state_hash, batches=(10_000,), meddle=lambda game: None):
    plan = read_plan(path)
    game = plan.start()
    for batch in itertools.cycle(batches):
        if not game.replaying:
            break
        meddle(game)
        game.step(min(batch, plan.ending.step - game.world.steps))
    assert game.state_hash() == state_hash, "the replay drifted"
    assert game.replay_agrees


@pytest.mark.parametrize("batches", [(1,), (16,), (3, 50, 1), (10_000,)])
@pytest.mark.parametrize(
    "setup", [{}, {"mode": "dispatch", "auto": True}], ids=["sandbox", "shift"]
)
def test_a_recording_replays_to_the_same_state_at_any_speed(path, setup, batches):
    assert_replays(path, record(new_game(seed=5, reckless=0.3, **setup), path), batches)


@pytest.mark.parametrize(("field", "step"), [("x", 100), ("y", 300), ("heading", 350)])
def test_that_test_fails_when_one_number_drifts_by_a_hair(path, field, step):
    def drift(game):
        cars = game.world._traffic.bodies
        if game.world.steps == step:
            cars[field][cars["speed"].argmax()] += 0.001

    state_hash = record(new_game(), path)
    with pytest.raises(AssertionError, match="drifted"):
        assert_replays(path, state_hash, (10,), drift)


def test_a_recording_replays_on_any_number_of_threads(path):
    def share_out(game):
        game.world.pool.threads, game.world.pool.rows_per_thread = 3, 2

    assert_replays(path, record(new_shift(auto=True, reckless=0.3), path), meddle=share_out)


def test_a_recording_replays_in_another_process(path):
    state_hash = record(new_shift(auto=True, reckless=0.3), path)
    done = subprocess.run(
        [sys.executable, "-m", "roadsim", "run", path, "--json"],
        env=os.environ | {"NUMBA_NUM_THREADS": "3", "PYTHONHASHSEED": "11"},
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout)["state_hash"] == state_hash


def test_a_recording_may_start_in_the_middle_of_a_game(path):
    game = new_shift()
    game.step(77)
    game.give(Goto(1, FAR_CORNER))
    assert_replays(path, record(Game.restore(game.snapshot()), path))


def test_orders_from_a_file_are_recorded_too(path):
    game = new_game()
    game.schedule(parse_orders("0 nuke 21\n3 goto 2 1,0"))
    assert_replays(path, record(game, path))


def test_a_recording_is_also_an_orders_file(path, tmp_path):
    game = new_game(seed=9)
    state_hash = record(game, path)
    (tmp_path / "town.map").write_text(TOWN, "utf-8")
    again = read_plan(tmp_path / "town.map", path).start()
    again.step(game.world.steps)
    assert again.state_hash() == state_hash


def test_a_game_that_is_killed_replays_to_its_last_order(path):
    game, recorder = new_game(), Recorder(path)
    recorder.follow(game)
    play(game)
    replay = read_plan(path).start()
    replay.step(game.world.steps)
    assert replay.state_hash() == game.state_hash()
    assert not replay.replaying and "cut off" in replay.take_warnings()[-1]
    recorder.close()


def test_a_replay_takes_no_orders_until_it_ends(path):
    record(new_game(), path)
    game = read_plan(path).start()
    with pytest.raises(RoadsimError, match="replay"):
        game.give(Stop(1))
    game.step(400)
    assert game.give(Stop(game.world.police_ids[0]))


def test_an_edited_recording_says_that_it_came_out_differently(path):
    record(new_game(), path)
    path.write_text(path.read_text("utf-8").replace("0 goto", "1 goto"), "utf-8")
    game = read_plan(path).start()
    game.step(400)
    assert game.replay_agrees is False
    assert "not in the recorded state" in game.take_warnings()[-1]


def test_each_game_with_orders_keeps_a_file_of_its_own(path):
    path.with_stem("game-2").write_text("precious")
    recorder, game = Recorder(path), new_game(seed=2)
    recorder.follow(new_game())
    recorder.follow(game)
    play(game)
    before_reload = game.state_hash()
    game.reload(town(TOWN.replace("~", "g")))
    play(game)
    recorder.close()
    assert_replays(path, before_reload)
    assert_replays(path.with_stem("game-3"), game.state_hash())
    assert path.with_stem("game-2").read_text() == "precious"


def test_a_full_disk_ends_the_recording_and_not_the_game(path, monkeypatch):
    def no_room(self, content, for_now=False):
        raise RoadsimError("No space left")

    game = new_game()
    Recorder(path).follow(game)
    monkeypatch.setattr(Stream, "write", no_room)
    assert game.give(Goto(1, FAR_CORNER)) and game.give(Stop(1))
    assert game.take_warnings() == ["Recording stopped: No space left"]


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (f"recording {FORMAT}", f"recording {FORMAT + 1}", "Upgrade"),
        (f"recording {FORMAT}", "recording x", "damaged"),
        (";setup:", ";", "setup: line is missing"),
        ('"cars":20', '"cars":-2', "damaged"),
        (";map: ╔", ";map: ?", "damaged"),
        (";end: ", ";end: x", "damaged"),
    ],
)
def test_a_damaged_recording_is_refused_by_name(path, before, after, words):
    record(new_game(), path)
    path.write_text(path.read_text("utf-8").replace(before, after), "utf-8")
    with pytest.raises(RoadsimError, match=f"game.rec: .*{words}"):
        read_plan(path)


def test_a_recording_of_format_1_always_opens():
    game = read_plan(FIXTURES / "format-1.recording").start()
    assert (game.city.name, game.setup.auto, game.orders_waiting) == ("Testville", True, 3)
    game.step(608)
    assert not game.replaying and game.world.car(9)["activity"] == Activity.WRECKED


@pytest.mark.parametrize("name", ["format-1.recording", "format-1-resumed.recording"])
def test_an_older_versions_recording_plays_through_and_says_why_it_differs(path, name):
    # Another hash is what other traffic comes to.
    start, end = (FIXTURES / name).read_text("utf-8").rsplit(" ", 1)
    path.write_text(f"{start} {end.strip()[::-1]}\n", "utf-8")
    done = roadsim("run", path, "--json")
    figures = json.loads(done.out)
    assert figures["time_s"] == float(start.rsplit(" ", 1)[1]) and figures["wrecks"] > 0
    assert "recorded by roadsim 1.0.0" in done.err and "only on roadsim 1.0.0" in done.err
    assert done.code == 1 and "damaged" not in done.err


def test_a_recording_that_starts_from_a_newer_save_asks_for_a_newer_roadsim(path):
    save = base64.b64encode(saves.sealed(b"who knows", save_formats.FORMAT + 1)).decode()
    path.write_text(f"; roadsim recording {FORMAT}\n;version: 99.0\n;save: {save}\n")
    with pytest.raises(RoadsimError, match=r"game\.rec: .*Upgrade") as raised:
        read_plan(path)
    assert "damaged" not in str(raised.value)
