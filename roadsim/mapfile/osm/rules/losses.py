"""Where a map and its data differ."""

from __future__ import annotations

from typing import NamedTuple

from roadsim.city.grid import Tile


class Loss(NamedTuple):
    """Something that the data has and the map lacks."""

    kind: str  # a noun in the singular, such as "crossing"
    tile: Tile  # at which it would be
    why: str  # a few words, such as "the street is too short"
