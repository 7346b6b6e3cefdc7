"""What the pointer means in build mode."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Final

from roadsim.city.city import City
from roadsim.city.grid import ISLAND, NORTH, TREES, WATER, Form, Tile, beside, tile_at
from roadsim.mapfile.building.sketches import Bulldoze, Paint, Road, RoadKind, Roundabout, Sketch
from roadsim.mapfile.building.works import square_round
from roadsim.network.nearest import nearest_road
from roadsim.ui.city.state.commands import Tool
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit.geometry import Point

_ROADS: Final = {
    Tool.ROAD: RoadKind.TWO_WAY,
    Tool.ONE_WAY: RoadKind.ONE_WAY,
    Tool.AVENUE: RoadKind.AVENUE,
    Tool.DIAGONAL: RoadKind.DIAGONAL,
}


@dataclass(frozen=True)
class Stroke:
    """A drag with a tool."""

    start: Tile
    end: Tile
    is_across_first: bool = True

    def to(self, end: Tile) -> Stroke:
        """A road leaves its start the way that the pointer did, and then bends."""
        dx, dy = abs(end[0] - self.start[0]), abs(end[1] - self.start[1])
        is_decided = self.end != self.start and dx and dy
        return replace(
            self, end=end, is_across_first=self.is_across_first if is_decided else dx >= dy
        )

    def sketch(self, state: ScreenState, shift: bool) -> Sketch:
        tool = state.choices.tool
        if tool in _ROADS:
            return Road(_ROADS[tool], self.start, self.end, self.is_across_first, shift)
        if tool is Tool.ROUNDABOUT:
            return Roundabout(self.end)
        if tool is Tool.BULLDOZE:
            return Bulldoze(self.start, self.end)
        code = (
            TREES if tool is Tool.TREES else WATER if tool is Tool.WATER else state.choices.building
        )
        return Paint(self.start, self.end, code)


def tile_under(state: ScreenState, point: Point) -> Tile:
    """Past the edge of the map, the nearest that is on it."""
    city, (x, y) = state.frame.city, tile_at(*state.camera.to_world(*point))
    return max(0, min(city.width - 1, x)), max(0, min(city.height - 1, y))


def picked_at(state: ScreenState, point: Point) -> Tile | None:
    """A tile of a street or a junction, or a roundabout's island."""
    city, tile = state.frame.city, tile_at(*state.camera.to_world(*point))
    if not city.contains(tile) or not (
        road := island_by(city, tile) or nearest_road(city, tile, 1)
    ):
        return None
    while city.forms[road[::-1]] == Form.FLYOVER:
        road = beside(road, NORTH)
    return road


def island_by(city: City, tile: Tile) -> Tile | None:
    near = filter(city.contains, square_round(tile))
    return next((each for each in near if city.tiles[each[::-1]] == ISLAND), None)
