"""`roadsim play` from outside: its refusals, its loading screen, and real X11 input."""

import os
import shutil
import subprocess
import sys
import threading
import time

import pytest
from arcade import key

from roadsim.base.errors import RoadsimError
from roadsim.cli.app import invoke
from roadsim.mapfile.reader import load_city
from roadsim.runtime.plan import Plan, read_plan
from roadsim.ui.city.screen import CityScreen
from tests.ui.display import start_xvfb

PLAY = [sys.executable, "-m", "roadsim", "play", "classic"]
on_x11 = pytest.mark.skipif(sys.platform != "linux", reason="needs an X server of its own")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere.map"], "no such map"),
        (["broken.map"], "broken.map:1:2"),
        (["classic", "--cars", "-1"], "--cars"),
        (["classic", "--size", "big"], "WxH"),
        (["classic", "--size", "0x0"], "from 320x200"),
        (["classic", "--size", "99999x600"], "to 8192x8192"),
        (["classic", "--record", "nowhere/game.orders"], "cannot write"),
        (["own.map", "--record", "own.map"], "overwrite"),
        (["classic", "--palette", "nowhere.pal"], "nowhere.pal"),
        (["classic", "--tiles", "nowhere"], "nowhere"),
    ],
)
def test_bad_input_is_refused_before_a_window_opens(
    arguments, words, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.map").write_text("g?g")
    (tmp_path / "own.map").write_text("---")
    assert invoke(["play", *arguments]) == 2
    assert words in capsys.readouterr().err


def refusal(environment):
    result = subprocess.run(PLAY, env=environment, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2
    assert len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr


@on_x11
def test_no_display_gets_one_sentence():
    assert "no display" in refusal({k: v for k, v in os.environ.items() if k != "DISPLAY"})


@on_x11
def test_no_opengl_gets_one_sentence():
    server, display = start_xvfb("-extension", "GLX")
    try:
        assert "OpenGL 3.3" in refusal(os.environ | {"DISPLAY": display})
    finally:
        server.terminate()
        server.wait()


def test_the_loading_screen_moves_and_then_gives_way_to_the_city(player, monkeypatch):
    ready, real_start = threading.Event(), Plan.start
    monkeypatch.setattr(Plan, "start", lambda plan: ready.wait(60) and real_start(plan))
    player.waits = False
    player.window.play(Plan(load_city("classic")))
    first = player.screenshot()
    player.press(key.ESCAPE)
    player.frames(3)
    assert player.sees("Loading Classic")
    assert player.screenshot().tobytes() != first.tobytes()
    ready.set()
    player.catch_up()
    assert [type(screen) for screen in player.window.screens] == [CityScreen]


def test_a_first_game_that_cannot_start_ends_the_program_with_its_reason(player, monkeypatch):
    def refuse(plan):
        raise RoadsimError("this save is damaged")

    monkeypatch.setattr(Plan, "start", refuse)
    monkeypatch.setattr(player.window, "quit", lambda: None)
    player.open(Plan(load_city("classic")))
    assert "damaged" in str(player.window.failure)


def test_a_program_can_open_one_window_after_another(player):
    program = """
import gc, pyglet
from roadsim.ui.launch import run_window
from roadsim.ui.kit.screen import Screen

def brief(window):
    gc.collect()
    pyglet.clock.schedule_once(lambda dt_s: window.quit(), 0.1)
    return Screen(window)

run_window(brief)
run_window(brief)
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 0


@on_x11
def test_real_clicks_and_keys_play_record_and_quit(tmp_path):
    assert shutil.which("xdotool"), "this test needs xdotool, which `./dev test` installs or names"
    recording = tmp_path / "game.orders"
    server, display = start_xvfb()
    environment = os.environ | {"DISPLAY": display}
    game = subprocess.Popen([*PLAY, "--size", "960x600", "--record", recording], env=environment)

    def send(line):
        subprocess.run(["xdotool", *line.split()], env=environment, check=True)

    def repeat_until(done, line):
        deadline = time.monotonic() + 180
        while not done():
            assert time.monotonic() < deadline
            assert game.poll() is None
            send(line)
            time.sleep(0.3)

    try:
        repeat_until(
            lambda: recording.exists() and " goto 2 " in recording.read_text(encoding="utf-8"),
            "mousemove 820 120 key 2 click 3",
        )
        send("key Escape")
        repeat_until(lambda: game.poll() is not None, "mousemove 840 545 click 1")
    finally:
        game.kill()
        server.terminate()
        server.wait()
    assert game.wait() == 0
    plan = read_plan(recording)
    replay = plan.start()
    replay.step(plan.ending.step)
    assert replay.replay_agrees
