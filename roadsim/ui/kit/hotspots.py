"""The clickable places of a frame, collected while it is drawn."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from roadsim.ui.kit.geometry import Point, Rect


class Command:
    """What the player wants, as a value. A part of a screen offers it, and the screen does it."""


Action = Callable[[], object]  # for a screen that is all of one piece
Click = Command | Action
Grab = Callable[[float, float, int], Command]  # x, y and button, on a press and through a drag


class Hotspot(NamedTuple):
    rect: Rect
    action: Click | None = None
    name: str = ""
    grab: Grab | None = None


class Hotspots:
    def __init__(self) -> None:
        self.all: list[Hotspot] = []
        self._pointer: Point | None = None
        self._hovered: Hotspot | None = None

    def begin(self, pointer: Point | None, hovered: Hotspot | None) -> None:
        """Start afresh. What is on top is known only after a frame, so `hovered` is the last's."""
        self.all, self._pointer, self._hovered = [], pointer, hovered

    def add(self, hotspot: Hotspot) -> bool:
        self.all.append(hotspot)
        if self._hovered is None or self._pointer is None:
            return False
        same = (
            hotspot.name == self._hovered.name
            if hotspot.name
            else hotspot.rect == self._hovered.rect
        )
        return same and hotspot.rect.contains(*self._pointer)

    def at(self, point: Point | None) -> Hotspot | None:
        if point is None:
            return None
        return next((spot for spot in reversed(self.all) if spot.rect.contains(*point)), None)
