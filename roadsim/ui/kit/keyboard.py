"""Which keys are down, and which of a platform's key events are meant for the game."""

from __future__ import annotations

import string
from typing import Final

from arcade import key

SHORTCUT: Final = key.MOD_CTRL | key.MOD_COMMAND
_CHORD: Final = SHORTCUT | key.MOD_ALT | key.MOD_WINDOWS
_SHIFTS: Final = (key.LSHIFT, key.RSHIFT)
_COMMANDS: Final = (key.LCOMMAND, key.RCOMMAND)


class Keyboard:
    def __init__(self) -> None:
        self.held: set[int] = set()
        self.modifiers = 0  # of the latest key or click
        self._last_text = ""

    @property
    def shift_held(self) -> bool:
        return not self.held.isdisjoint(_SHIFTS)

    @property
    def is_shifted(self) -> bool:
        return bool(self.modifiers & key.MOD_SHIFT)

    def press(self, symbol: int, modifiers: int) -> bool:
        """Whether the key stands for itself. In Cmd+M or Alt+Tab, it does not."""
        self._note(symbol, modifiers)
        is_plain = not modifiers & _CHORD
        if is_plain or symbol in _SHIFTS:
            self.held.add(symbol)
        return is_plain

    def release(self, symbol: int, modifiers: int) -> None:
        self._note(symbol, modifiers)
        self.held.discard(symbol)
        self._last_text = ""

    def is_repeat(self, text: str) -> bool:
        """Whether this text comes of a key held down. On macOS, text comes before its key."""
        last, self._last_text = self._last_text, text
        return text == last

    def key_typed_as(self, text: str) -> int | None:
        """The key that AltGr or Option has stood in for, as they do for [ in German."""
        is_sign = len(text) == 1 and text in string.punctuation
        return ord(text) if is_sign and self.modifiers & (key.MOD_ALT | key.MOD_CTRL) else None

    def forget(self) -> None:
        """For when the releases will go to another program."""
        self.held.clear()
        self.modifiers, self._last_text = 0, ""

    def _note(self, symbol: int, modifiers: int) -> None:
        self.modifiers = modifiers
        if symbol in _COMMANDS:  # macOS reports no release while Cmd is down
            self.held.intersection_update(_SHIFTS)
