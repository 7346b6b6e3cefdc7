"""Real key events from an X server with real layouts. Keys are named by their place."""

import subprocess
import sys
import time
from dataclasses import replace

import pytest

from roadsim.games.scores import Board, TopTen
from roadsim.runtime.plan import read_plan
from roadsim.ui.city import keys
from roadsim.ui.city.state.commands import CallUnit, Tool, Verb
from roadsim.ui.mazes.openers import open_cube
from roadsim.ui.mazes.result import MazeOutcome, ResultScreen

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs an X server of its own")

LAYOUTS = ["us", "de", "fr", "ru"]
ROWS = {10: "1234567890-=", 24: "qwertyuiop[]", 38: "asdfghjkl;'", 52: "zxcvbnm,./"}
PLACES = {us: str(first + i) for first, row in ROWS.items() for i, us in enumerate(row)}
PLACES |= {"\\": "51", "Shift": "50", "AltGr": "108"}
LAST_KEY, LAST_SYMBOL = "Pause", 0xFF13


@pytest.fixture
def strike(player):
    """Strikes such keys as "Shift+2" on a layout, and waits until the window has had them."""
    window, is_done = player.window, []

    def note(symbol, modifiers):
        if symbol == LAST_SYMBOL:
            is_done.append(True)

    def send(*words):
        is_done.clear()
        focus = "windowfocus", "--sync", str(window._window)
        subprocess.run(["xdotool", *focus, *words, "key", LAST_KEY], check=True)
        deadline = time.monotonic() + 20
        while not is_done:
            assert time.monotonic() < deadline, "the keys never came"
            window.display.select()  # as the main loop does: it keeps the events in order
            window.dispatch_pending_events()
        player.catch_up()

    def strike(layout, *chords, how="key"):
        subprocess.run(["setxkbmap", layout], check=True)
        keys = ["+".join(PLACES.get(name, name) for name in c.split("+")) for c in chords]
        send(how, "--delay", "1", *keys)

    window.push_handlers(on_key_release=note)
    send()  # the server takes up xdotool's keyboard only at its first key
    yield strike
    strike("us", LAST_KEY)
    window.remove_handlers(on_key_release=note)


@pytest.fixture
def screen(player):
    return player.watch(read_plan("classic", police=9).start())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_command_has_a_key_that_needs_no_other_held(screen, strike, layout):
    done = []
    screen.do = done.append
    places = [us for us in PLACES if len(us) == 1]
    strike(layout, *places, "space", "Tab", "Escape", "F1", "F5", "F9")
    assert set(done) >= {*keys.BY_SYMBOL.values(), *map(CallUnit, range(1, 10))}
    screen.play.choices = replace(screen.play.choices, tool=Tool.SELECT)
    strike(layout, *places)
    tools = set(Tool) - {Tool.FLYOVER}  # which is any road, with Shift held
    assert set(done) >= {*tools, Verb.UNDO, Verb.REDO, Verb.COMPARE, Verb.SUGGEST}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_digits_select_and_with_shift_add_to_the_selection(screen, strike, layout):
    strike(layout, "1", *(f"Shift+{digit}" for digit in range(2, 10)))
    assert screen.play.choices.selected == tuple(range(1, 10))


@pytest.mark.parametrize(
    ("layout", "slower", "faster"),
    [
        ("us", "[", "]"),
        ("de", "AltGr+8", "AltGr+9"),
        ("fr", "AltGr+5", "AltGr+-"),
        ("ru", "[", "]"),
    ],
)
def test_brackets_change_the_speed_and_select_nothing(screen, strike, layout, slower, faster):
    strike(layout, faster, faster, faster, slower)
    assert (screen.play.choices.speed, screen.play.choices.selected) == (4, ())


@pytest.mark.parametrize(("layout", "left"), [("us", "a"), ("de", "a"), ("fr", "q"), ("ru", "a")])
def test_the_key_marked_a_scrolls_until_it_is_let_go(player, screen, strike, layout, left):
    before = screen.camera.x
    strike(layout, left, how="keydown")
    player.wait(0.1)
    strike(layout, left, how="keyup")
    after = screen.camera.x
    player.wait(0.1)
    assert screen.camera.x == after < before


def test_a_key_works_again_after_shift_was_let_go_first(screen, strike):
    done = []
    screen.do = done.append
    for _ in range(2):
        strike("us", "Shift", "=", how="keydown")
        strike("us", "Shift", "=", how="keyup")
    assert done.count(Verb.ZOOM_IN) == 2


@pytest.mark.parametrize(
    ("layout", "star", "question"),
    [("us", "Shift+8", "Shift+/"), ("de", "Shift+]", "Shift+-"), ("fr", "\\", "Shift+m"),
     ("ru", "Shift+8", "Shift+7")],
)  # fmt: skip
def test_the_cube_gives_its_coordinates(player, strike, layout, star, question):
    player.show(open_cube(player.window, seed=1))
    strike(layout, "Return", star, question)
    game = player.window.top.game
    assert game.shows_position and game.shows_exit


@pytest.mark.parametrize(
    ("layout", "keys", "name"),
    [
        ("fr", ["Shift+r", "e", "n", "2", "e"], "Renée"),
        ("fr", ["2", "2"], "éé"),
        ("de", ["Shift+r", "e", "n", "=", "e"], "René"),
        ("ru", ["Shift+z", "y"], "Ян"),
    ],
)
def test_a_name_keeps_its_accents_and_its_alphabet(player, strike, layout, keys, name):
    for _ in range(2):  # fullscreen replaces the platform's window
        player.window.toggle_fullscreen()
    board = Board("prize")
    player.show(ResultScreen(player.window, MazeOutcome("", "", "", 5), board, []))
    strike(layout, *keys)
    assert [entry.name for entry in TopTen(board).entries] == [name]
