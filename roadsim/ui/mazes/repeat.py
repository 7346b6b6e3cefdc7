"""Holding a key repeats it, at the same pace on every system."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import Final

FIRST_DELAY_S: Final = 0.22


class KeyRepeat:
    def __init__(self, interval_s: float) -> None:
        self._interval_s = interval_s
        self._down: list[int] = []
        self._wait_s = 0.0

    def press(self, symbol: int) -> None:
        # Rolling from one key to the next, round a corner, keeps up the pace.
        self._wait_s = 1.5 * self._interval_s if self._down else FIRST_DELAY_S
        self._down = [*(other for other in self._down if other != symbol), symbol]

    def release(self, symbol: int) -> None:
        self._down = [other for other in self._down if other != symbol]

    def due(self, dt_s: float, held: Container[int]) -> Iterator[int]:
        """The newest key still held, once for each repeat that falls within this time."""
        self._down = [symbol for symbol in self._down if symbol in held]
        self._wait_s -= dt_s
        while self._down and self._wait_s <= 0:
            self._wait_s += self._interval_s
            yield self._down[-1]
