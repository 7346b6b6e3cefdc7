import subprocess
import sys

import pytest
from arcade import key

from roadsim.games.dispatch.calls import Booking, CallKind
from roadsim.games.scores import TopTen
from roadsim.runtime.bulletin import board_for
from roadsim.runtime.plan import read_plan
from roadsim.runtime.recorder import Recorder
from roadsim.ui.city.dispatch.report import ReportScreen
from roadsim.ui.kit.options import Options
from tests.games.examples import save_titled
from tests.games.towns import FAR_CORNER, new_shift
from tests.ui.player import game_of, world_of

BREAK_IN, SPEEDER, GETAWAY, CRASH = CallKind


def show_calls(player, *calls):
    game = new_shift(cars=6)
    game.shift.state.bookings = [Booking(0, kind, tile, False) for kind, tile in calls]
    screen = player.watch(game)
    player.wait(0.3)
    player.press(key.SPACE)
    return screen, game.shift.calls


def work_the_shift(player, game):
    """Click each call that has no car, whenever one is free."""
    while not game.shift.over:
        for call in list(game.shift.calls):
            if not call.unit and game.world.nearest_police(call.tile):
                player.click_on(f"Call {call.id}")
        for _ in range(4):
            player.send("on_update", 0.25)
    player.frames()


def names(game):
    return [entry.name for entry in TopTen(board_for(game)).entries]


def test_a_whole_shift_is_played_ranked_recorded_and_played_again(player, tmp_path, monkeypatch):
    window, recorder = player.window, Recorder(tmp_path / "shift.rec")
    monkeypatch.setattr(window, "options", Options(recorder=recorder))
    game = new_shift(cars=8, shift_s=50)
    opening = game.state_hash()
    screen = player.watch(game)
    work_the_shift(player, game)

    report = game.shift.report()
    assert isinstance(window.top, ReportScreen) and report.answered >= 2
    for words in (
        f"{report.score:,} points",
        f"Calls answered {report.answered} of {report.calls}",
        f"Mean response {report.mean_response_s:.1f} s",
        f"90th percentile {report.p90_response_s:.1f} s",
    ):
        assert player.sees(words)
    assert names(game) == ["Anonymous"], "stored before any key is pressed"
    rival = new_shift(cars=8, shift_s=50, auto=True)
    rival.step(1000)
    player.wait(1)
    assert player.sees(f" {rival.shift.score:,}.")

    player.type("Ren")  # R and N are letters of a name here, not commands
    player.press(key.ENTER)
    assert names(game) == ["Ren"] and game_of(screen) is game

    player.press(key.R)
    assert game_of(window.top).state_hash() == opening
    replay = read_plan(tmp_path / "shift.rec").start()
    replay.step(game.world.steps)
    assert replay.replay_agrees and replay.shift.report() == report


def test_a_recording_replays_in_the_window_at_speed_and_earns_no_place(player, tmp_path):
    game, recorder = new_shift(cars=8, shift_s=30), Recorder(tmp_path / "shift.rec")
    recorder.follow(game)
    game.step(50)
    game.answer(1)
    game.step(550)
    recorder.close()
    replay = read_plan(recorder.path).start()
    player.watch(replay)
    for _ in range(4):
        player.press(key.BRACKETRIGHT)
    player.wait_until(lambda: not replay.replaying, 60)
    assert replay.replay_agrees and replay.shift.score > 0
    assert player.sees("Shift over") and not player.sees("Type your name")


def test_the_report_leads_back_to_the_city_or_to_a_new_shift(player):
    game = new_shift(cars=4, shift_s=20, auto=True)
    screen = player.watch(game)
    player.wait(21, 0.25)
    assert player.sees("The automatic dispatcher ran") and not player.sees("Type your name")
    player.press(key.ESCAPE)
    player.wait(1)
    assert player.window.top is screen
    player.press(key.ENTER)
    player.press(key.N)
    another = game_of(player.window.top)
    assert another.setup.seed != game.setup.seed and not another.shift.over
    assert names(game) == []


def test_a_call_is_listed_with_its_countdown_and_a_click_sends_the_nearest_car(player):
    screen, (call,) = show_calls(player, (BREAK_IN, FAR_CORNER))
    assert player.sees(f"Break-in +{call.points} 0:{call.left_s + 0.499:.0f}")
    nearest = world_of(screen).nearest_police(FAR_CORNER)
    for _ in range(2):
        player.click_on("Call 1")
    assert [car for car in world_of(screen).police_ids if not world_of(screen).duty(car).free] == [
        nearest
    ]
    assert player.sees(f"Police {nearest} on the way")


@pytest.mark.parametrize("kind", [BREAK_IN, SPEEDER, GETAWAY])
def test_a_click_on_a_marker_sends_the_selected_car(player, kind):
    screen, (call,) = show_calls(player, (kind, (12, 6)))
    player.click_on("Show call 1")
    player.wait(1)
    player.press(key.KEY_3)
    player.click_on("Marker 1")
    assert call.unit == 3 and world_of(screen).duty(3).suspect == call.suspect
    assert list(screen.desk.selected) == []


def test_a_click_on_the_burgled_house_answers_its_call(player):
    screen, (call,) = show_calls(player, (BREAK_IN, (12, 6)))
    player.click(*screen.camera.to_screen(call.x, call.y))
    assert world_of(screen).duty(call.unit).targets == (call.tile,)


def test_each_click_on_a_getaway_sends_one_more_car(player):
    screen, (call,) = show_calls(player, (GETAWAY, FAR_CORNER))
    for _ in range(2):
        player.click_on("Call 1")
    assert sum(world_of(screen).duty(car).suspect == call.suspect for car in (1, 2, 3)) == 2


def test_shift_queues_a_call_behind_the_present_one(player):
    screen, calls = show_calls(player, (BREAK_IN, FAR_CORNER), (BREAK_IN, (17, 8)))
    player.click_on("Call 1")
    player.send("on_key_press", key.LSHIFT, key.MOD_SHIFT)
    player.click_on("Call 2", modifiers=key.MOD_SHIFT)
    assert world_of(screen).duty(calls[0].unit).targets == (FAR_CORNER, (17, 8))
    assert calls[1].unit == calls[0].unit


def test_calls_out_of_view_are_arrows_that_cover_neither_each_other_nor_the_list(player):
    tiles = [(1, 0), (2, 0), (0, 1), (17, 8), (18, 7)]
    screen, calls = show_calls(player, *[(BREAK_IN, tile) for tile in tiles])
    screen.camera.zoom = 6
    screen.camera.look_at(114, 54)
    arrows = [player.find(f"Arrow {call.id}") for call in calls]
    rows = [player.find(f"Call {call.id}") for call in calls]
    for arrow in arrows:
        assert screen.camera.viewport.overlap(arrow) == pytest.approx(arrow)
        assert not any(o.contains(*arrow.center) for o in [*arrows, *rows] if o is not arrow)
    assert arrows[0].x < screen.camera.viewport.center[0] < arrows[3].x
    player.click_on("Arrow 4")
    assert calls[3].unit


def test_an_arrow_steps_aside_for_a_pin(player):
    screen, (far, near) = show_calls(player, (BREAK_IN, (18, 2)), (BREAK_IN, (9, 4)))
    screen.camera.zoom = 4
    screen.camera.look_at(100, far.y)
    arrow, pin = player.find("Arrow 1").center, player.find("Marker 2").center
    near.x += (arrow[0] - pin[0]) / screen.camera.points_per_m
    near.y += (arrow[1] - pin[1]) / screen.camera.points_per_m
    player.press(key.X)  # any order brings a fresh bulletin
    assert player.find("Marker 2").contains(*arrow)
    assert not player.find("Marker 2").contains(*player.find("Arrow 1").center)


def test_a_call_shows_on_the_minimap(player):
    screen, calls = show_calls(player, (BREAK_IN, FAR_CORNER))
    x, y = screen.hud.side_panel.minimap.camera.to_screen(calls[0].x, calls[0].y)
    red, green, blue = player.screenshot().getpixel((round(x + 5), round(y)))
    assert red > 200 and green > 150 and blue < 100


def test_a_long_list_gives_its_rows_to_the_calls_that_need_a_car(player):
    player.resize(960, 600)
    show_calls(player, *[(BREAK_IN, (x, 8)) for x in (1, 3, 5, 7, 9, 11, 13, 15, 17)])
    assert player.sees("more, on the map")
    player.click_on("Call 1")
    assert not player.sees("on the way")


def test_a_shift_goes_on_after_a_quick_save_and_load(player):
    screen, (call,) = show_calls(player, (BREAK_IN, FAR_CORNER))
    saved = game_of(screen)
    player.press(key.F5)
    player.click_on("Call 1")
    player.press(key.F9)
    player.wait_until(lambda: game_of(screen) is not saved, dt_s=0.001)
    assert player.sees("Click to send a car")
    player.click_on("Call 1")
    assert game_of(screen).shift.calls[0].unit == call.unit


def test_the_api_example_opens_the_window_on_its_world(player, tmp_path):
    save_titled("api.md", tmp_path)
    closer = """
import runpy
from roadsim.ui.window import Window

def close_in_time(window, dt_s, update=Window.on_update):
    update(window, dt_s)
    if window.screens and window.screens[0].sight.frame.time_s >= 0.5:
        window.on_close()

Window.on_update = close_in_time
runpy.run_path("watch.py")
"""
    printed = subprocess.check_output([sys.executable, "-c", closer], cwd=tmp_path, timeout=120)
    assert float(printed.split()[-2]) >= 0.5
