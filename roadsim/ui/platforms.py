"""Where Windows, macOS and X11 differ, as pyglet 2.1 passes them on."""

from __future__ import annotations

import math
import string
import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Final

import arcade
from pyglet.window import key

SYSTEM = sys.platform

# What the key in each place is on a US keyboard, by the platform's number for the place.
_X11_ROWS: Final = {10: "1234567890-=", 24: "qwertyuiop[]", 38: "asdfghjkl;'", 52: "zxcvbnm,./"}
_X11_PLACES: Final = {first + i: us for first, row in _X11_ROWS.items() for i, us in enumerate(row)}
_MAC_PLACES: Final = dict(enumerate("asdfhgzxcv§bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm."))
# Windows numbers letters and digits alike in every layout, but not these.
_WINDOWS_SIGNS: Final = {key.user_key(0xDB): key.BRACKETLEFT, key.user_key(0xDD): key.BRACKETRIGHT}
_X11_ALT_GR: Final = 1 << 7
_X11_KEY_PRESS: Final = 2
_UNNAMED: Final = key.user_key(1)  # and above: pyglet's numbers for keys that it has no name for

_SCREEN_SHARE: Final = (0.9, 0.85)  # leaves room for the title bar and the task bar
_SLOWEST_WHEEL_S: Final = 0.15
_NOTCHES_PER_S: Final = 6


def _by_place(symbol: int | None, us: str | None) -> int | None:
    """Digits go by their place, whatever Shift makes of them. So do keys of other alphabets."""
    if us and (us in string.digits or not symbol or symbol >= _UNNAMED):
        return ord(us)
    return symbol


class MendedWindow(arcade.Window):
    """pyglet's keys and file drops, mended from within where nothing public reaches them."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._names_down: dict[int, int | None] = {}  # by keycode
        _mend_mac_keys()
        super().__init__(*arguments, **options)

    def on_deactivate(self) -> None:
        # Or the next press of any key that is released elsewhere would be swallowed.
        getattr(self, "pressed_keys", set()).clear()
        self._names_down.clear()

    def _event_text_symbol(self, event: Any) -> tuple[str | None, int | None]:
        # Accents are composed only in the outer window, but keys go to the one under the pointer.
        event.xany.window = self._window
        text, symbol = super()._event_text_symbol(event)
        if not (keycode := event.xkey.keycode):  # the text of a composed letter
            return text, symbol
        if not event.xkey.state & _X11_ALT_GR:
            symbol = _by_place(symbol, _X11_PLACES.get(keycode))
        # A key goes up under the name that it went down with, though Shift was let go between.
        if event.type == _X11_KEY_PRESS:
            return text, self._names_down.setdefault(keycode, symbol)
        return text, self._names_down.pop(keycode, symbol)

    def _create(self) -> None:
        self._file_drops = True  # which arcade does not pass on
        super()._create()

    def _event_drag_enter(self, event: Any) -> None:
        # pyglet's own fails on X11 if the source offers three types or fewer. One that has no
        # files to give declines at the drop.
        self._xdnd_source = event.xclient.data.l[0]
        self._xdnd_version = event.xclient.data.l[1] >> 24
        self._xdnd_format = self._xdnd_atoms["text/uri-list"]

    def _recreate(self, changes: Sequence[str]) -> None:
        self._x_ic = None  # or accents would be composed for the window that fullscreen replaces
        super()._recreate(changes)


def with_mac_places(symbol_of: Callable[[Any], int | None]) -> Callable[[Any], int | None]:
    return lambda event: _by_place(symbol_of(event), _MAC_PLACES.get(event.keyCode()))


@cache
def _mend_mac_keys() -> None:
    if sys.platform == "darwin":
        from pyglet.window.cocoa import pyglet_view

        pyglet_view.getSymbol = with_mac_places(pyglet_view.getSymbol)


def known_symbol(symbol: int | None) -> int:
    """0 for a key that has none."""
    return _WINDOWS_SIGNS.get(symbol, symbol) if symbol and SYSTEM == "win32" else symbol or 0


def wheel_notches(amount: float, since_last_s: float) -> float:
    """Positive to zoom in.

    pyglet turns macOS's amounts upside down. They are accelerated, too, and a trackpad sends
    dozens a second, so each counts for as long as it has lasted.
    """
    if SYSTEM != "darwin":
        return amount
    notches = math.sqrt(abs(amount)) * min(since_last_s, _SLOWEST_WHEEL_S) * _NOTCHES_PER_S
    return math.copysign(min(notches, 1.0), -amount)


def fitted(size: tuple[int, int], screen: Any) -> tuple[int, int]:
    """As much of a size as fits. macOS measures its screens in points, and the rest in pixels."""
    scale = 1 if SYSTEM == "darwin" else screen.get_scale()
    width, height = (
        min(wanted, int(side / scale * share))
        for wanted, side, share in zip(
            size, (screen.width, screen.height), _SCREEN_SHARE, strict=True
        )
    )
    return width, height


def center(window: Any) -> None:
    """Windows staggers new windows from the top left, even until they hang off the screen."""
    if SYSTEM == "win32":
        screen, (width, height) = window.screen, window.get_framebuffer_size()
        spare_x, spare_y = max(0, screen.width - width), max(0, screen.height - height)
        window.set_location(screen.x + spare_x // 2, screen.y + max(40, spare_y * 2 // 5))
