"""The events that pyglet 2.1 sends on Windows and macOS, replayed in its order."""

from types import SimpleNamespace

import pytest
from arcade import key
from pyglet.window.key import user_key

from roadsim.games.scores import Board, TopTen
from roadsim.runtime.plan import read_plan
from roadsim.ui import platforms
from roadsim.ui.launch import DEFAULT_SIZE
from roadsim.ui.mazes.openers import open_cube, open_maze_run, open_prize, open_rooms
from roadsim.ui.mazes.result import MazeOutcome, ResultScreen

ALT_GR = key.MOD_CTRL | key.MOD_ALT
OPTION = key.MOD_ALT | key.MOD_OPTION


@pytest.fixture
def screen(player):
    return player.watch(read_plan("harbor").start())


@pytest.fixture
def on(monkeypatch):
    return lambda system: monkeypatch.setattr(platforms, "SYSTEM", system)


def display(width, height, scale):
    return SimpleNamespace(x=0, y=0, width=width, height=height, get_scale=lambda: scale)


def mac_key(player, place, symbol, text="", modifiers=0):
    """`symbol` is what pyglet makes of the key, and `place` is its keyCode."""
    symbol = platforms.with_mac_places(lambda _: symbol)(SimpleNamespace(keyCode=lambda: place))
    if text:
        player.send("on_text", text)
    player.press(symbol, modifiers)


@pytest.mark.parametrize("scale", [1.25, 1.5, 2])
@pytest.mark.parametrize("point", [(300, 200), (900, 500)])
def test_windows_zooms_at_the_pointer_though_the_wheel_reports_pixels(
    player, screen, on, scale, point
):
    on("win32")
    player.move(*point)
    place, zoom = screen.camera.to_world(*point), screen.camera.zoom
    x, y = player.in_window(*point)
    player.send("on_mouse_scroll", x * scale, y * scale, 0, 1)
    player.wait(1)
    assert screen.camera.zoom > zoom
    assert screen.camera.to_world(*point) == pytest.approx(place)


@pytest.mark.parametrize(
    ("system", "width", "height", "scale"),
    [("win32", 1920, 1080, 1.5), ("win32", 1366, 768, 1), ("linux", 2560, 1440, 2)],
)
def test_the_first_window_fits_the_screen_with_its_bars(on, system, width, height, scale):
    on(system)
    screen = display(width, height, scale)
    w, h = (side * scale for side in platforms.fitted(DEFAULT_SIZE, screen))
    corner = [0, 32 * scale]
    window = SimpleNamespace(
        screen=screen,
        get_framebuffer_size=lambda: (w, h),
        set_location=lambda *place: corner.__setitem__(slice(None), place),
    )
    platforms.center(window)
    assert w > width * 0.8 and corner[0] + w <= width
    assert corner[1] >= 32 * scale and corner[1] + h <= height - 48 * scale


@pytest.mark.parametrize(
    ("system", "screen"), [("win32", display(1920, 1080, 1)), ("darwin", display(1440, 900, 2))]
)
def test_a_roomy_screen_gets_the_usual_window(on, system, screen):
    on(system)
    assert platforms.fitted(DEFAULT_SIZE, screen) == DEFAULT_SIZE


@pytest.mark.parametrize(("digit", "sign", "speed"), [(key.KEY_8, "[", 0.5), (key.KEY_9, "]", 2)])
def test_german_brackets_on_windows_change_the_speed(player, on, digit, sign, speed):
    on("win32")
    screen = player.watch(read_plan("classic", police=9).start())
    player.send("on_key_press", key.LCTRL, key.MOD_CTRL)
    player.send("on_key_press", key.RALT, ALT_GR)
    player.send("on_key_press", digit, ALT_GR)
    player.send("on_text", sign)
    assert (screen.play.choices.speed, screen.play.choices.selected) == (speed, ())


def test_russian_brackets_on_windows_change_the_speed(player, screen, on):
    on("win32")
    player.send("on_key_press", user_key(0xDD), 0)
    player.send("on_text", "ъ")
    assert screen.play.choices.speed == 2


def test_german_brackets_on_macos_change_the_speed(player, screen):
    player.send("on_key_press", key.LOPTION, OPTION)
    mac_key(player, 22, key.KEY_6, "]", OPTION)
    assert (screen.play.choices.speed, screen.play.choices.selected) == (2, ())


@pytest.mark.parametrize(
    ("one", "two"), [(key.KEY_1, key.AT), (key.AMPERSAND, None)], ids=["US", "French"]
)
def test_digits_on_macos_select_and_add(player, screen, one, two):
    mac_key(player, 18, one)
    mac_key(player, 19, two, modifiers=key.MOD_SHIFT)
    assert screen.play.choices.selected == (1, 2)


def test_russian_letters_on_macos_act_as_the_keys_in_their_places(player, screen):
    mac_key(player, 14, None, "у")
    assert len(screen.play.choices.selected) == 4


@pytest.mark.parametrize("first", [key.LCOMMAND, key.S])
def test_a_key_whose_release_cmd_swallows_does_not_scroll_for_ever(player, screen, first):
    before = screen.camera.visible_m
    player.send("on_key_press", first, key.MOD_COMMAND * (first == key.LCOMMAND))
    player.send("on_key_press", key.S if first == key.LCOMMAND else key.LCOMMAND, key.MOD_COMMAND)
    player.send("on_key_release", key.LCOMMAND, 0)
    player.wait(0.5)
    assert screen.camera.visible_m == before


@pytest.mark.parametrize("held", [key.MOD_COMMAND, key.MOD_CTRL, key.MOD_ALT, key.MOD_WINDOWS])
def test_a_shortcut_of_the_system_is_no_command(player, screen, held):
    before = screen.play.choices
    for symbol in (key.M, key.N, key.H, key.TAB, key.SPACE, key.KEY_1):
        player.send("on_key_press", symbol, held)
    assert (screen.play.choices, player.window.sounds.muted, player.window.top) == (
        before,
        False,
        screen,
    )


@pytest.mark.parametrize("opener", [open_cube, open_maze_run, open_prize, open_rooms])
def test_a_key_with_no_symbol_does_nothing(player, opener):
    title = player.show(opener(player.window))
    player.press(None)
    player.press(key.ENTER)
    player.press(None)
    assert player.window.top is title.play and title.play.game.moves == 0


def test_on_macos_a_wheel_turned_forward_zooms_in(player, screen, on):
    on("darwin")
    zoom = screen.camera.zoom
    player.scroll(500, 300, -1)
    player.wait(1)
    assert screen.camera.zoom > 1.2 * zoom


def test_a_flick_of_a_trackpad_zooms_by_a_few_notches(player, screen, on):
    on("darwin")
    screen.camera.zoom = 8
    for amount in [0.2, 1, 3, 6, 9, 12, 11, 9, 8, 6, 5, 4, 3, 2, 1.5, 1, 0.6, 0.3, 0.1]:
        player.scroll(500, 300, amount)
        player.send("on_update", 1 / 60)
    player.wait(1)
    assert 1.5 < screen.camera.zoom < 4


def test_on_macos_a_name_begins_with_its_first_letter_and_keeps_its_accents(player):
    board = Board("prize")
    player.show(ResultScreen(player.window, MazeOutcome("", "", "", 5), board, []))
    mac_key(player, 19, None, "é")
    mac_key(player, 37, key.L, "l")
    mac_key(player, 37, key.L, "l")
    mac_key(player, 14, key.E, "", OPTION)
    mac_key(player, 14, key.E, "é")
    assert [entry.name for entry in TopTen(board).entries] == ["éllé"]
