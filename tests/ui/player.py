"""Plays the real window through its input events, in simulated time. Places are in points."""

import os
import tempfile
from contextlib import contextmanager
from itertools import chain

from arcade import MOUSE_BUTTON_LEFT
from pyglet import gl
from pyglet.event import EventDispatcher

from roadsim.ui.city.screen import CityScreen
from roadsim.ui.city.toolbar import buttons_for
from roadsim.ui.kit.options import Options
from roadsim.ui.launch import DEFAULT_SIZE, open_window, screen_for
from roadsim.ui.window import interface_scale
from tests.ui.display import use_private_display

FRAME_S = 1 / 30

_OWN_DATA = tempfile.TemporaryDirectory()


class Player:
    def __init__(self, window):
        self.window = window
        self.waits = True  # for the other threads after each event, so that a test can be exact
        self.paints = True  # every frame, and not only screenshots. That is most of a frame's cost
        window.stopwatch = lambda: 0.0  # or a busy machine would slow the simulation down

    def send(self, event, *arguments):
        # The window's own dispatch_event would queue it for a main loop, and none is running.
        EventDispatcher.dispatch_event(self.window, event, *arguments)
        return self.waits and self.catch_up()

    def catch_up(self):
        """Returns whether there was anything to wait for."""
        window, waited = self.window, False
        while True:
            threads = [window.background, window.trials]
            threads += (screen.runner for screen in window.screens if screen.runner)
            threads += filter(None, [getattr(window.top, "work", None)])  # an import's
            if all(thread.is_settled for thread in threads):
                return waited
            for thread in threads:
                thread.wait()
            window.collect()
            waited = True

    def reset(self):
        window = self.window
        while window.screens:
            window.pop()
        self.waits = True
        self.catch_up()
        window.keys.forget()
        window.notices.clear()
        window.options, window.failure = Options(), None
        window.sounds.muted = False
        window.set_fullscreen(False)
        self.resize(*DEFAULT_SIZE)
        self.leave()

    def show(self, screen):
        self.window.show(screen)
        self.catch_up()
        self.frames()
        return screen

    def watch(self, game, art=None):
        return self.show(screen_for(self.window, game, art))

    def open(self, source):
        """A plan or a path, as the menu would."""
        self.window.play(source)
        self.catch_up()
        self.frames()
        return self.window.top

    def draw(self, paints=False):
        if not (paints or self.paints):
            gl.glEnable(gl.GL_RASTERIZER_DISCARD)
        if self.send("on_draw"):  # it asked for smaller tiles
            self.send("on_draw")
        gl.glDisable(gl.GL_RASTERIZER_DISCARD)
        self.window.ctx.gc()

    def frames(self, n=1, dt_s=FRAME_S):
        for _ in range(n):
            self.send("on_update", dt_s)
            self.draw()

    def wait(self, seconds, dt_s=0.05):
        for _ in range(max(1, round(seconds / dt_s))):
            self.send("on_update", dt_s)
        self.frames(dt_s=0)  # the screen is a frame behind its world

    def wait_until(self, condition, seconds=10, dt_s=0.05):
        for _ in range(round(seconds / dt_s)):
            if condition():
                break
            self.send("on_update", dt_s)
        assert condition(), f"still not so after {seconds} s"
        self.frames(dt_s=0)

    def press(self, symbol, modifiers=0):
        self.send("on_key_press", symbol, modifiers)
        self.send("on_key_release", symbol, modifiers)

    def hold(self, symbol, seconds, modifiers=0):
        self.send("on_key_press", symbol, modifiers)
        self.wait(seconds)
        self.send("on_key_release", symbol, modifiers)

    def type(self, text):
        for character in text:
            symbol = ord(character.lower()[0])
            self.send("on_key_press", symbol, 0)
            self.send("on_text", character)
            self.send("on_key_release", symbol, 0)

    def in_window(self, x, y):
        """A point as the platform reports it: in window units, from the bottom left."""
        width, height = self.window.get_size()
        scale = interface_scale(width, height)
        return x * scale, height - 1 - y * scale

    def move(self, x, y):
        self.send("on_mouse_motion", *self.in_window(x, y), 0, 0)

    def leave(self):
        self.send("on_mouse_leave", 0, 0)

    def click(self, x, y, button=MOUSE_BUTTON_LEFT, modifiers=0):
        self.drag(x, y, x, y, button, modifiers, moves=0)

    def drag(self, x0, y0, x1, y1, button=MOUSE_BUTTON_LEFT, modifiers=0, moves=4):
        self.move(x0, y0)
        if not self.window.surface.hotspots.all:
            self.draw()
        self.send("on_mouse_press", *self.in_window(x0, y0), button, modifiers)
        for move in range(1, moves + 1):
            x, y = x0 + (x1 - x0) * move / moves, y0 + (y1 - y0) * move / moves
            self.send("on_mouse_drag", *self.in_window(x, y), 0, 0, button, modifiers)
        self.send("on_mouse_release", *self.in_window(x1, y1), button, modifiers)

    def find(self, name):
        """The place of the button or hotspot with this name."""
        self.draw()
        spots = {spot.name: spot.rect for spot in self.window.surface.hotspots.all}
        assert name in spots, f"no {name!r} among {sorted(spots)}"
        return spots[name]

    def click_on(self, name, button=MOUSE_BUTTON_LEFT, modifiers=0):
        tray = self.tray_of(name)
        if tray:
            self.click_on(tray)
        self.click(*self.find(name).center, button, modifiers)
        if tray:
            self.draw()

    def tray_of(self, name):
        """The name of the toolbar's closed tray that holds a button, if it is seen nowhere else."""
        screen = self.window.top
        if not isinstance(screen, CityScreen):
            return None
        buttons = chain(*buttons_for(screen.state, screen.play.mode.tools))
        tray = next((b.command for b in buttons if name in [each.label for each in b.holds]), None)
        if tray:
            self.draw()
            if all(spot.name != name for spot in self.window.surface.hotspots.all):
                return tray.value
        return None

    def scroll(self, x, y, amount):
        self.move(x, y)
        self.send("on_mouse_scroll", *self.in_window(x, y), 0, amount)

    def resize(self, width, height):
        if self.window.get_size() != (width, height) and not self.window.fullscreen:
            self.window.set_size(width, height)
            self.settle()

    def settle(self):
        """Let the driver catch up with a new size, which it does only as it swaps buffers."""
        for _ in range(2):
            self.window.dispatch_events()
            self.window.flip()
        self.draw()

    def texts(self):
        self.draw()
        return self.window.surface.texts

    def sees(self, words):
        return words in " ".join(self.texts())

    def screenshot(self):
        self.draw(paints=True)
        return self.window.surface.picture()


def game_of(screen):
    """The live game, which a test may look into while its thread is at rest."""
    game = screen.runner.ask(lambda game: game).result()
    screen.runner.wait()  # it goes on to write a view, with the world's own search fields
    return game


def world_of(screen):
    return game_of(screen).world


@contextmanager
def open_player(size=DEFAULT_SIZE):
    use_private_display()
    # Random input can type a place into the menu's search, which must reach no real service.
    os.environ.update(ROADSIM_NOMINATIM="not an address", ROADSIM_OVERPASS="not an address")
    # Nor may the tools that play meet the user's own unsaved maps, or leave any.
    os.environ.setdefault("ROADSIM_DATA", _OWN_DATA.name)
    window = open_window(size)
    try:
        player = Player(window)
        player.settle()
        player.leave()
        yield player
    finally:
        window.close()
