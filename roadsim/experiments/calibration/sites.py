"""Finds the street and the direction that each row of a table has counted."""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.base.text import quoted
from roadsim.city.easing.alignment import OUTWARD, Points
from roadsim.city.grid import COMPASS, TILE_M, Tile
from roadsim.city.settings import NamedPlace
from roadsim.experiments.calibration.table import Row
from roadsim.experiments.watching.directions import Directions
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import layout_of
from roadsim.mapfile.syntax.settings.names import Names, folded
from roadsim.mapfile.syntax.settings.places import (
    PLACE,
    Places,
    marker_letters,
    named_place,
    spelled,
)
from roadsim.network.nearest import nearest_road

REACH_M: Final = 40.0  # an import moves a street by up to 28 m
MOST_DEGREES: Final = 60.0  # between a heading and its street
_M_PER_DEGREE: Final = 0.3  # so that the better aligned of two near streets is taken
_POINTS: Final = "n ne e se s sw w nw".split()  # noqa: SIM905
_LONGER: Final = re.compile(r"(?<=n)orth|(?<=e)ast|(?<=s)outh|(?<=w)est|(bound|wards?|b)$|[ -]")


class Count(NamedTuple):
    move: int  # as in `Directions`
    per_hour: float
    line: int


def counts_on(city: CityMap, directions: Directions, rows: list[Row], path: Path) -> list[Count]:
    """In the order of their moves, so that the order of the rows changes no fit."""
    finder, counts = _Finder(city, directions), []
    for row in rows:
        try:
            counts.append(Count(finder.move_of(row), row.per_hour, row.line))
        except ValueError as fault:
            raise RoadsimError(str(fault), path, row.line) from None
    return sorted(counts)


def _bearing_of(heading: float | str) -> float:
    if not isinstance(heading, str):
        return heading
    if (point := _LONGER.sub("", heading)) not in _POINTS:
        raise ValueError(
            f"the heading is {quoted(heading) if heading else 'empty'}. Give the way that the"
            " traffic goes: north, east, south or west. Each direction takes a row of its own."
        )
    return 45.0 * _POINTS.index(point)


class _Finder:
    """Each method raises ValueError with a whole message."""

    def __init__(self, city: CityMap, directions: Directions) -> None:
        self._city, self._directions = city, directions
        self._names = Names(city, city.settings.streets)

    def move_of(self, row: Row) -> int:
        bearing = _bearing_of(row.heading)
        if isinstance(row.place, complex):
            return self._on_earth(row.place, bearing)
        if bearing % 90 or not isinstance(row.heading, str):
            raise ValueError(
                "this heading needs lat and lon. On a tile, give north, east, south or west, as"
                " the map is drawn."
            )
        way = (int(bearing) // 90 - 1) & 3
        if isinstance(row.place, str):
            return self._at_place(row.place, way)
        return self._on_tile(row.place, way)

    def _at_place(self, text: str, way: int) -> int:
        place = PLACE.fullmatch(text.strip("()"))
        if place and not place["name"]:
            return self._on_tile(self._places.tile_of(place), way)
        named = named_place(place, way) if place else self._unquoted(text, way)
        (tile, way_out), *_ = self._names.spots("lanes", named)
        assert way_out is not None
        return self._on_tile(tile, way_out)

    def _unquoted(self, text: str, way: int) -> NamedPlace:
        """A spreadsheet keeps no quotes round a name."""
        if folded(text) in (folded(street.name) for street in self._city.settings.streets):
            return NamedPlace(text, "", way)
        street, *at = (part.strip('"“”') for part in re.split(" (?i:at|and|&) ", text, maxsplit=1))
        return NamedPlace(street, "".join(at), way)

    def _on_tile(self, tile: Tile, way: int) -> int:
        city = self._city
        if not city.is_road(tile):
            nearest = nearest_road(city, tile)
            assert nearest
            raise ValueError(
                f"{spelled(tile)} is {'on no street' if city.contains(tile) else 'off the map'}."
                f" Give a tile of the street that was counted. The nearest is {spelled(nearest)}."
            )
        if (move := self._directions.move_at(tile, way)) is None:
            ways = [each for each in range(4) if self._directions.move_at(tile, each) is not None]
            raise ValueError(
                f"no traffic goes {COMPASS[way]} at {spelled(tile)}. Give"
                f" {' or '.join(COMPASS[each] for each in ways)}, as the map is drawn."
            )
        return move

    def _on_earth(self, place: complex, bearing: float) -> int:
        if (origin := self._city.settings.origin) is None:
            raise ValueError(
                "the map has no origin line, so lat and lon cannot be found on it. Import the town"
                " again, or give x and y."
            )
        away_m = self._away_m(TILE_M * origin.point_of(place))
        degrees = abs(np.angle(self._steps[1] / origin.facing_of(bearing), deg=True))
        fits = (away_m <= REACH_M) & (degrees <= MOST_DEGREES)
        if fits.any():
            return int(np.where(fits, away_m + _M_PER_DEGREE * degrees, np.inf).argmin())
        nearest = int(away_m.argmin())
        if away_m[nearest] <= REACH_M:
            its = np.angle(self._steps[1][nearest] / origin.facing_of(0), deg=True) % 360
            raise ValueError(
                f"no traffic goes that way here: the nearest lane leads to {its:.0f} degrees from"
                " north. Check the heading, and the map's one-way streets."
            )
        swapped = TILE_M * origin.point_of(complex(place.imag, place.real))
        is_swapped = self._away_m(swapped).min() <= REACH_M
        raise ValueError(
            f"this count lies on no street: the nearest is {away_m[nearest]:,.0f} m away. "
            + ("Swap lat and lon." if is_swapped else "Check lat and lon, or delete the row.")
        )

    def _away_m(self, point_m: complex) -> np.ndarray:
        """By move."""
        starts, steps = self._steps
        shares = ((point_m - starts) / steps).real.clip(0, 1)
        return np.asarray(abs(starts + shares * steps - point_m))

    @cached_property
    def _steps(self) -> tuple[Points, Points]:
        """Where each move begins, and how it leads from there."""
        directions = self._directions
        starts, ends = (
            self._city.alignment.skeletons(cells).middles
            for cells in (directions.off, directions.onto)
        )
        return starts, np.where(starts == ends, OUTWARD[directions.way], ends - starts)

    @cached_property
    def _places(self) -> Places:
        layout, city = layout_of(self._city), self._city
        return Places.of(layout.rows, marker_letters(layout), (city.width, city.height))
