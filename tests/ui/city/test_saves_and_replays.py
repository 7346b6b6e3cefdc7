from arcade import MOUSE_BUTTON_RIGHT, key

from roadsim.runtime.live.recorder import Recorder
from roadsim.runtime.plan import read_plan
from roadsim.runtime.storage.saves import quick_save_path
from roadsim.ui.kit.options import Options
from tests.ui.city.town import a_civilian, point_of, point_on, targets
from tests.ui.player import game_of


def test_quick_load_brings_the_saved_moment_back_and_keeps_the_view(player, screen):
    player.click(*point_of(screen, (20, 18)))
    player.wait(3)
    player.press(key.F5)
    saved, orders = game_of(screen).state_hash(), targets(screen)
    player.press(key.X)
    player.wait(3)
    view = screen.camera.visible_m
    player.press(key.F9)
    assert player.window.screens == [screen]
    assert game_of(screen).state_hash() == saved
    assert targets(screen) == orders
    assert screen.camera.visible_m == view


def test_a_quick_save_loads_from_another_map(player, screen, open_city):
    player.press(key.F5)
    saved = game_of(screen).state_hash()
    open_city("classic")
    player.press(key.ESCAPE)
    player.click_on("Load")
    assert [game_of(shown).state_hash() for shown in player.window.screens] == [saved]
    assert player.sees("Loaded Testville")


def test_a_missing_or_damaged_quick_save_is_explained_and_play_goes_on(player, screen):
    game = game_of(screen)
    player.press(key.F9)
    assert player.sees("no quick save yet")
    player.press(key.F5)
    quick_save_path().write_bytes(quick_save_path().read_bytes()[:-40])
    player.press(key.F9)
    assert player.sees("damaged")
    assert player.window.screens == [screen]
    assert game_of(screen) is game


def test_saving_without_a_data_folder_is_explained(player, screen, town_file, monkeypatch):
    monkeypatch.setenv("ROADSIM_DATA", str(town_file / "not a folder"))
    player.press(key.F5)
    assert player.sees("cannot")
    assert not player.sees("Saved")


def test_a_recorded_game_replays_exactly_at_another_speed(player, open_city, tmp_path):
    path = tmp_path / "game.orders"
    player.window.options = Options(recorder=Recorder(path))
    screen = open_city()
    player.click(*point_of(screen, (13, 6)))
    assert " goto " in path.read_text(encoding="utf-8"), "each order is written as it is given"
    player.wait(2.3, dt_s=0.017)
    player.press(key.SPACE)
    player.click(*point_on(screen, a_civilian(screen)), MOUSE_BUTTON_RIGHT)
    player.press(key.K)
    player.press(key.SPACE)
    player.wait(1)
    player.press(key.N)
    player.click(*point_on(screen, a_civilian(screen)))
    player.wait(3)
    game = game_of(screen)
    player.reset()

    headless = read_plan(path).start()
    headless.step(game.world.steps)
    assert headless.state_hash() == game.state_hash()

    replay = open_city(path)
    player.click(*point_of(replay, (9, 3)))
    assert player.sees("This is a replay")
    for _ in range(3):
        player.press(key.BRACKETRIGHT)
    player.wait_until(lambda: not game_of(replay).replaying)
    assert player.sees("exactly the recorded state")
