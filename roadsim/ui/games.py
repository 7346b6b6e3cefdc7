"""The games that the menu offers besides the city's own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

from roadsim.ui.screen import Screen
from roadsim.ui.window import Window


class Game(NamedTuple):
    title: str
    blurb: str
    open: Callable[[Window], Screen]


GAMES: Final[list[Game]] = []
