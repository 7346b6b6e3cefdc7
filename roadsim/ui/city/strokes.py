"""What the pointer means in build mode."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Final

from roadsim.city.city import City
from roadsim.city.grid import ISLAND, TREES, WATER, Tile
from roadsim.mapfile.building.roads import RoadKind
from roadsim.mapfile.building.sketches import Bulldoze, Paint, Road, Roundabout, Sketch
from roadsim.mapfile.building.works import square_round
from roadsim.network.nearest import nearest_road
from roadsim.ui.city.state.commands import Tool
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit.geometry import Point

_ROADS: Final = {
    Tool.ROAD: RoadKind.TWO_WAY,
    Tool.ONE_WAY: RoadKind.ONE_WAY,
    Tool.AVENUE: RoadKind.AVENUE,
}
# A drag snaps to the axis within a tile, if it is this long, or else within this angle.
_SNAPS_FROM_TILES: Final = 4
_SNAP_SLOPE: Final = math.tan(math.radians(3))


@dataclass(frozen=True)
class Stroke:
    """A drag with a tool."""

    start: Tile
    end: Tile

    def sketch(self, state: ScreenState, shift: bool) -> Sketch:
        tool = state.choices.tool
        if tool in _ROADS:
            return Road(_ROADS[tool], self.start, self._snapped_end(state.frame.city), shift)
        if tool is Tool.ROUNDABOUT:
            return Roundabout(self.end)
        if tool is Tool.BULLDOZE:
            return Bulldoze(self.start, self.end)
        code = (
            TREES if tool is Tool.TREES else WATER if tool is Tool.WATER else state.choices.building
        )
        return Paint(self.start, self.end, code)

    def _snapped_end(self, city: City) -> Tile:
        """It does not snap away from a road that the pointer is on."""
        (x, y), (to_x, to_y) = self.start, self.end
        aside, along = sorted((abs(to_x - x), abs(to_y - y)))
        snapped = (to_x, y) if abs(to_x - x) == along else (x, to_y)
        is_near = along >= _SNAPS_FROM_TILES and aside <= max(1, along * _SNAP_SLOPE)
        would_miss = city.is_road(self.end) and not city.is_road(snapped)
        return snapped if is_near and not would_miss else self.end


def tile_under(state: ScreenState, point: Point) -> Tile:
    """Past the edge of the map, the nearest that is on it."""
    city, (x, y) = state.frame.city, state.frame.city.tile_under(*state.camera.to_world(*point))
    return max(0, min(city.width - 1, x)), max(0, min(city.height - 1, y))


def picked_at(state: ScreenState, point: Point) -> Tile | None:
    """A tile of a street, a junction or a flyover, or a roundabout's island."""
    city, tile = state.frame.city, state.frame.city.tile_under(*state.camera.to_world(*point))
    return (island_by(city, tile) or nearest_road(city, tile, 1)) if city.contains(tile) else None


def island_by(city: City, tile: Tile) -> Tile | None:
    near = filter(city.contains, square_round(tile))
    return next((each for each in near if city.tiles[each[::-1]] == ISLAND), None)
