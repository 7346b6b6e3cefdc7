"""Where a map and its data differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, TypeVar

from roadsim.city.grid import Tile
from roadsim.city.settings import TileSetting

_KEPT: Final = ("turn lane", "bus lane", "crossing", "barrier", "bus line", "bus stop")
L = TypeVar("L", bound=TileSetting)


@dataclass(frozen=True)
class Loss:
    """Something that the data has and the map lacks, or the other way round."""

    kind: str  # a noun in the singular, such as "crossing"
    tile: Tile  # at which it would be
    why: str  # a few words, such as "the street is too short"


class Ledger:
    """What has become of the data's rules so far, and how many more lines the map has room for."""

    def __init__(self, room: int) -> None:
        self.kept = Counter(dict.fromkeys(_KEPT, 0))
        self.losses: list[Loss] = []
        self._room = room

    def lose(self, kind: str, tile: Tile, why: str) -> None:
        self.losses.append(Loss(kind, tile, why))

    def take_room(self, wanted: int, share: float) -> int:
        """For as many of so many lines as fit in that share of the room that is left."""
        count = min(wanted, int(self._room * share))
        self._room -= count
        return count

    def admit(self, kind: str, lines: Sequence[L], share: float) -> list[L]:
        """The first of these, as far as there is room. The others are lost."""
        count = self.take_room(len(lines), share)
        for line in lines[count:]:
            self.lose(kind, line.tile, "the map has too many lines")
        return list(lines[:count])
