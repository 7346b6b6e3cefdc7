"""The lands that a town can grow on, and where on each its districts will lie."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Final

from roadsim.base.assets import MAPS
from roadsim.base.errors import RoadsimError
from roadsim.city.grid import Tile
from roadsim.games.scores import Board
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.reader import parse_city


@dataclass(frozen=True)
class Landscape:
    name: str  # of its map
    blurb: str
    # The middles of its districts. The first of each kind is there from the start.
    homes: tuple[Tile, ...]
    work: tuple[Tile, ...]
    riders: float  # the share who take a bus that suits them, if it comes often enough
    has_bridges: bool = True  # beyond those that it begins with

    @property
    def path(self) -> Path:
        return MAPS / "grow" / f"{self.name}.map"

    @cached_property
    def city(self) -> CityMap:
        """With no file, so that a town is saved as a new map."""
        return parse_city(self.path.read_text(encoding="utf-8"))

    @property
    def board(self) -> Board:
        return Board("grow", self.name, self.city.name)


LANDSCAPES: Final = {
    each.name: each
    for each in (
        Landscape(
            "river",
            "Homes on one bank, work on the other, and people who love their cars.",
            homes=((8, 14), (9, 4), (9, 24), (33, 25)),
            work=((31, 14), (30, 4), (29, 22)),
            riders=0.3,
        ),
        Landscape(
            "causeway",
            "One road joins two islands, and there will never be a second.",
            homes=((8, 14), (8, 7), (8, 21)),
            work=((40, 14), (40, 8), (40, 20)),
            riders=0.8,
            has_bridges=False,
        ),
        Landscape(
            "highway",
            "A busy road cuts the town in two, and gets busier by the day.",
            homes=((16, 6), (30, 6), (9, 22), (8, 7)),
            work=((24, 22), (32, 20), (24, 8)),
            riders=0.5,
        ),
    )
}


def landscape_of(city: CityMap) -> Landscape:
    for landscape in LANDSCAPES.values():
        if city.has_grid_of(landscape.city) and city.settings == landscape.city.settings:
            return landscape
    raise not_a_landscape(city.name)


def not_a_landscape(name: str) -> RoadsimError:
    return RoadsimError(f"no town can grow on {name}. Name one of: {', '.join(LANDSCAPES)}.")
