"""Whatever the other threads are busy with, the window goes on."""

import random
import threading
import time

import numpy as np
import pytest
from arcade import key

from roadsim.city.grid import center_of
from roadsim.runtime.game import Game
from roadsim.runtime.live import warming
from roadsim.runtime.live.recorder import Recorder
from roadsim.runtime.live.worker import Worker
from roadsim.runtime.plan import Plan, read_plan
from roadsim.runtime.storage.saves import quick_save_path
from roadsim.ui.city.screen import CityScreen
from roadsim.ui.kit.options import Options
from tests.ui.city.town import TOWN, point_of, targets
from tests.ui.player import game_of, world_of


@pytest.fixture
def stall(player, monkeypatch):
    """Makes a function wait until the returned event is set."""
    entered, go = threading.Event(), threading.Event()

    def stall(owner, name):
        real = getattr(owner, name)

        def stalled(*arguments):
            entered.set()
            assert threading.current_thread() is not threading.main_thread()
            assert go.wait(60)
            return real(*arguments)

        monkeypatch.setattr(owner, name, stalled)
        player.waits = False
        return entered, go

    yield stall
    go.set()


def run_until(player, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        player.send("on_update", 0.05)
        time.sleep(0.002)


def scrolls(player, screen):
    screen.camera.look_at(*center_of((15, 10)))
    before = player.screenshot().crop((0, 200, 900, 500)).tobytes()
    player.hold(key.D, 0.1)
    return player.screenshot().crop((0, 200, 900, 500)).tobytes() != before


@pytest.mark.parametrize(
    ("owner", "work"),
    [(Game, "step"), (Game, "give"), (Game, "snapshot"), (Game, "reload"), (Worker, "call")],
)
def test_the_view_scrolls_meanwhile_and_nothing_asked_for_is_lost(
    player, screen, town_file, stall, owner, work
):
    entered, go = stall(owner, work)
    player.click(*point_of(screen, (20, 18)))
    player.press(key.F5)
    town_file.write_text(TOWN.replace("Testville", "Newtown"), encoding="utf-8")
    run_until(player, entered.is_set)
    assert scrolls(player, screen)
    go.set()
    player.waits = True
    player.wait(0.6)
    assert list(targets(screen).values()) == [((20, 18),)]
    assert quick_save_path().exists() and player.sees("Newtown")


def test_during_the_first_compile_the_city_is_on_screen_and_scrolls(
    player, town_file, stall, monkeypatch
):
    monkeypatch.setattr(warming, "must_compile", lambda: True)
    _, go = stall(warming, "fill_cache")
    player.window.play(read_plan(town_file))
    run_until(player, lambda: isinstance(player.window.top, CityScreen))
    screen = player.window.top
    assert player.sees("Compiling the traffic rules") and scrolls(player, screen)
    for symbol in (key.F5, key.KEY_1, key.T, key.SPACE, key.B, key.C, key.K):
        player.press(symbol)
        player.frames()
    player.click(500, 400)
    assert player.sees("until the traffic has started")
    view = screen.camera.visible_m
    go.set()
    player.waits = True
    player.wait(1)
    assert world_of(screen).steps and not player.sees("Compiling")
    assert screen.camera.visible_m == view


def test_esc_gives_up_on_a_slow_load_and_the_game_plays_on(player, screen, stall):
    entered, go = stall(Plan, "start")
    player.window.play(read_plan("classic"))
    run_until(player, entered.is_set)
    player.wait(1)
    assert player.sees("Loading Classic")
    player.press(key.ESCAPE)
    go.set()
    player.waits = True
    player.wait(1)
    assert player.window.screens == [screen] and world_of(screen).time_s > 0.9


def test_a_frame_stays_as_it_was_while_the_world_moves_on(player, screen):
    frame = screen.state.frame
    cars = frame.cars.copy()
    player.click(*point_of(screen, (13, 6)))
    player.wait(2)
    assert np.array_equal(frame.cars, cars) and not frame.duties
    assert screen.state.frame.duties
    with pytest.raises(ValueError, match="read-only"):
        frame.cars["x"] = 0


def replays_exactly(path):
    plan = read_plan(path)
    replay = plan.start()
    replay.step(plan.ending.step)
    return replay.replay_agrees and len(plan.orders)


def test_orders_that_race_the_world_replay_exactly(player, open_city, tmp_path):
    path, dice = tmp_path / "game.orders", random.Random(1)
    player.window.options = Options(recorder=Recorder(path))
    screen = open_city()
    game, player.waits = game_of(screen), False
    for _ in range(3):
        player.press(key.BRACKETRIGHT)
    for _ in range(60):
        player.click(dice.uniform(300, 900), dice.uniform(100, 500))
        player.press(dice.choice([key.Q, key.E, key.X, key.K, key.J]))
        player.send("on_update", dice.uniform(0, 0.05))
        player.waits = dice.random() < 0.2
    player.reset()
    assert game.world.steps > 50 and replays_exactly(path) > 30


def test_a_recording_is_whole_whenever_the_program_is_ended(player, open_city, tmp_path):
    path, copy = tmp_path / "game.orders", tmp_path / "copy.orders"
    player.window.options = Options(recorder=Recorder(path))
    screen = open_city()
    for count, tile in enumerate([(13, 6), (9, 3), (20, 18)], 1):
        player.wait(1)
        player.click(*point_of(screen, tile))
        copy.write_bytes(path.read_bytes())
        assert replays_exactly(copy) == count
