"""Distance fields, shared by all who head for one target and bounded in memory."""

from __future__ import annotations

from collections import OrderedDict
from typing import Final

from roadsim.mapfile.grid import Tile
from roadsim.network.routes import Arms, Field, spread

BUDGET_BYTES: Final = 256 << 20
MOST_FIELDS: Final = 256


class Fields:
    def __init__(self, arms: Arms) -> None:
        self._arms = arms
        self._room = min(max(BUDGET_BYTES // (4 * arms.size), 4), MOST_FIELDS)
        self._recent: OrderedDict[tuple[Tile, tuple[Tile, ...]], Field] = OrderedDict()

    def to(self, target: Tile, closed: tuple[Tile, ...] = ()) -> Field:
        key = target, closed
        if key not in self._recent:
            if len(self._recent) >= self._room:
                self._recent.popitem(last=False)
            self._recent[key] = spread(self._arms, target, closed)
        self._recent.move_to_end(key)
        return self._recent[key]
