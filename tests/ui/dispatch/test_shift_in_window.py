import math
import subprocess
import sys

import pytest
from arcade import key

from roadsim.games.dispatch.calls import Booking, CallKind
from roadsim.games.dispatch.career import CAREER
from roadsim.games.scores import Board, TopTen
from roadsim.runtime.live.game_view import boards_for
from roadsim.runtime.live.recorder import Recorder
from roadsim.runtime.plan import read_plan
from roadsim.sim.orders import Block, Nuke
from roadsim.ui.city.dispatch.report import ReportScreen
from roadsim.ui.kit.options import Options
from tests.games.examples import save_titled
from tests.games.towns import FAR_CORNER, new_shift, run_until
from tests.sim.towns import loop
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
            if not call.units and game.world.nearest_police(call.tile):
                player.click_on(f"Call {call.id}")
        for _ in range(4):
            player.send("on_update", 0.25)
    player.frames()


def names(game):
    return [entry.name for entry in TopTen(boards_for(game)[0]).entries]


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
        f"All calls {report.calls} {report.score:,}",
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


def test_a_call_is_listed_with_its_countdown_and_a_click_sends_the_car_named(player):
    screen, (call,) = show_calls(player, (BREAK_IN, FAR_CORNER))
    assert player.sees(f"0:{math.ceil(call.left_s)} A Break-in +{call.points}")
    texts = player.texts()
    nearest = int(texts[texts.index("Send") + 1])
    for _ in range(2):
        player.click_on("Call 1")
    assert [car for car in world_of(screen).police_ids if not world_of(screen).duty(car).free] == [
        nearest
    ]
    assert player.sees(f"{nearest} There in 0:")


@pytest.mark.parametrize("kind", [BREAK_IN, SPEEDER, GETAWAY])
def test_a_click_on_a_marker_sends_the_selected_car(player, kind):
    screen, (call,) = show_calls(player, (kind, (12, 6)))
    player.click_on("Show call 1")
    player.wait(1)
    player.press(key.KEY_3)
    player.click_on("Marker 1")
    assert call.units == [3] and world_of(screen).duty(3).suspect == call.suspect
    assert list(screen.play.choices.selected) == []


def test_a_click_on_the_burgled_house_answers_its_call(player):
    screen, (call,) = show_calls(player, (BREAK_IN, (12, 6)))
    player.click(*screen.camera.to_screen(call.x, call.y))
    assert world_of(screen).duty(*call.units).targets == (call.tile,)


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
    assert world_of(screen).duty(*calls[0].units).targets == (FAR_CORNER, (17, 8))
    assert calls[1].units == calls[0].units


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
    assert calls[3].units


def test_an_arrow_steps_aside_for_a_pin(player):
    screen, (far, near) = show_calls(player, (BREAK_IN, (18, 2)), (BREAK_IN, (9, 4)))
    screen.camera.zoom = 4
    screen.camera.look_at(100, far.y)
    arrow, pin = player.find("Arrow 1").center, player.find("Marker 2").center
    near.x += (arrow[0] - pin[0]) / screen.camera.points_per_m
    near.y += (arrow[1] - pin[1]) / screen.camera.points_per_m
    player.press(key.X)  # any order brings a fresh view
    assert player.find("Marker 2").contains(*arrow)
    assert not player.find("Marker 2").contains(*player.find("Arrow 1").center)


def test_a_call_shows_on_the_minimap(player):
    screen, calls = show_calls(player, (BREAK_IN, FAR_CORNER))
    x, y = screen.play.hud.side_panel.minimap.camera.to_screen(calls[0].x, calls[0].y)
    red, green, blue = player.screenshot().getpixel((round(x + 5), round(y)))
    assert red > 200 and green > 150 and blue < 100


def test_a_long_list_never_drops_a_call_with_a_car_on_it(player):
    player.resize(960, 600)
    screen, calls = show_calls(player, *[(BREAK_IN, (x, y)) for x in range(1, 12) for y in (4, 8)])
    assert player.sees("more, on the map")
    for call, car in zip(calls[-3:], (1, 2, 3), strict=True):
        game_of(screen).answer(call.id, car)
    player.press(key.T)
    for call in (calls[0], *calls[-3:]):
        row = player.find(f"Call {call.id}")
        assert row.h > 20 and row.bottom < screen.camera.viewport.bottom


def test_a_row_shows_every_car_that_is_on_its_call(player):
    show_calls(player, (GETAWAY, FAR_CORNER))
    for _ in range(3):
        player.click_on("Call 1")
    assert player.sees("1 2 3 in pursuit")


def test_a_row_says_when_its_car_would_be_too_late(player):
    _, (call,) = show_calls(player, (BREAK_IN, FAR_CORNER))
    assert player.sees("away") and not player.sees("too late")
    call.left_s = 5
    player.press(key.T)
    assert player.sees("too late")
    player.click_on("Call 1")
    assert player.sees("There in") and player.sees("too late")


def test_a_row_offers_the_selected_car(player):
    show_calls(player, (BREAK_IN, FAR_CORNER))
    for number in (1, 2, 3):
        player.press(key.KEY_0 + number)
        player.frames()
        assert player.sees(f"Send {number} 0:")


def test_an_arrow_has_the_letter_of_its_row_and_lights_it(player):
    screen, _ = show_calls(player, (BREAK_IN, (1, 0)), (BREAK_IN, (17, 8)))
    screen.camera.zoom = 6
    screen.camera.look_at(114, 54)
    assert [player.texts().count(letter) for letter in "AB"] == [2, 2]
    row = player.find("Call 2")
    player.move(*player.find("Arrow 2").center)
    player.frames(2)
    assert player.screenshot().getpixel((row.center[0], row.y)) == (255, 255, 255)


def test_the_whole_city_is_shown_clear_of_the_list(player):
    screen, _ = show_calls(player, (BREAK_IN, FAR_CORNER))
    screen.camera.zoom = 3
    player.press(key.KEY_0)
    city, view = screen.camera.city_rect, screen.camera.viewport
    assert player.find("Show call 1").right < city.x and city.right <= view.right + 0.5


def test_the_numbers_of_the_report_add_up(player):
    game = new_shift(cars=8, shift_s=150, auto=True, difficulty="hard", seed=2)
    game.give(Nuke(5))
    game.step(2990)
    player.watch(game)
    player.wait(1)
    texts = [text.replace(",", "").replace("−", "-") for text in player.texts()]
    labels = "Answered", "Missed", "Still open at the end", "Damage caused", "All calls"
    *rows, total = ([int(cell or 0) for cell in texts[texts.index(n) + 1 :][:2]] for n in labels)
    assert [sum(column) for column in zip(*rows, strict=True)] == total
    assert total[1] == game.shift.score and rows[0][0] and rows[1][0] and rows[3][1]


def test_a_top_ten_from_the_first_release_is_shown_apart_and_left_as_it_is(player):
    game = new_shift(cars=8, shift_s=50)
    terms = "\n".join(["3 8 0 50", *game.city.rows])  # as 1.0.0 named its files
    old = TopTen(Board("dispatch", terms))
    old.add("Veteran", 9999)
    before = old.path.read_bytes()
    player.watch(game)
    work_the_shift(player, game)
    assert not player.sees("Veteran")
    player.click_on("Rules of 1.0")
    assert player.sees("Veteran") and old.path.read_bytes() == before
    assert names(game) == ["Anonymous"]


def test_the_career_stores_its_stars_and_leads_on(player):
    player.watch(new_shift())
    for name in ("Menu", "Dispatch"):
        player.click_on(name)
    assert player.sees("0 OF 18 STARS")
    player.click_on("First shift")
    player.wait(2.5)
    assert player.sees("Click a call in the list")
    game = game_of(player.window.top)
    work_the_shift(player, game)
    stars = CAREER[0].stars_for(game.shift.score)
    assert stars >= 1
    player.press(key.ENTER)
    player.click_on("Next shift")
    assert game_of(player.window.top).setup == CAREER[1].setup
    for name in ("Menu", "Dispatch"):
        player.click_on(name)
    assert player.sees(f"{stars} OF 18 STARS")


def test_a_shift_goes_on_after_a_quick_save_and_load(player):
    screen, (call,) = show_calls(player, (BREAK_IN, FAR_CORNER))
    saved = game_of(screen)
    player.press(key.F5)
    player.click_on("Call 1")
    player.press(key.F9)
    player.wait_until(lambda: game_of(screen) is not saved, dt_s=0.001)
    assert player.sees("Send")
    player.click_on("Call 1")
    assert game_of(screen).shift.calls[0].units == call.units


def test_the_api_example_opens_the_window_on_its_world(player, tmp_path):
    save_titled("api.md", tmp_path)
    closer = """
import runpy
from roadsim.ui.window import Window

def close_in_time(window, dt_s, update=Window.on_update):
    update(window, dt_s)
    if window.screens and window.screens[0].state.frame.time_s >= 0.5:
        window.on_close()

Window.on_update = close_in_time
runpy.run_path("watch.py")
"""
    printed = subprocess.check_output([sys.executable, "-c", closer], cwd=tmp_path, timeout=120)
    assert float(printed.split()[-2]) >= 0.5


@pytest.mark.parametrize(("cars", "words"), [(0, "is no longer needed"), (10, "is causing a jam")])
def test_a_roadblock_is_blamed_for_a_jam_only_while_cars_wait_for_it(player, cars, words):
    game = new_shift(loop(20).replace("-", ">", 1), cars=cars, assignment="roadblocks")
    game.shift.state.bookings = []
    game.give(Block(1, (9, 0)))
    run_until(game, lambda: game.world.duty(1).is_there, 90)
    game.step(600)
    player.watch(game)
    assert player.sees(f"Police 1 {words}")


def test_an_arrest_is_seen_where_the_getaway_car_stands(player):
    game = new_shift(cars=0)
    game.shift.state.bookings = [Booking(0, GETAWAY, (12, 3), False)]
    game.give(Block(1, (11, 0)))
    game.step(20)
    (call,) = game.shift.calls
    screen = player.watch(game)
    screen.camera.fit()
    assert player.sees("Hideout")
    screen.runner.ask(lambda _: run_until(game, lambda: call.worked_s > 5, 60)).result()
    player.frames()
    assert player.sees("Under arrest") and player.sees("Arresting")
    assert math.dist(screen.state.place_of(game.world.car(4)), (call.x, call.y)) < 4
