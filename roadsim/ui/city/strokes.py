"""What the pointer means in build mode."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Final

from roadsim.city.city import City
from roadsim.city.grid import ISLAND, TREES, WATER, Tile
from roadsim.city.settings import ZoneSetting
from roadsim.mapfile.building.regulations import Barrier, Zone, barrier_at
from roadsim.mapfile.building.roads import RoadKind
from roadsim.mapfile.building.sketches import Bulldoze, Paint, Road, Roundabout, Sketch
from roadsim.mapfile.building.transit import (
    AddStop,
    Crossing,
    MoveStop,
    bus_called,
    crossing_at,
    free_bus_name,
)
from roadsim.mapfile.building.works import square_round
from roadsim.mapfile.edit.edits import zones_at
from roadsim.mapfile.syntax.settings.calming_values import box_round
from roadsim.mapfile.syntax.settings.placed_values import off_street
from roadsim.network.nearest import nearest_road
from roadsim.ui.city.state.commands import Build, ChooseBus, ChooseZone, Look, Tool
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit.geometry import Point
from roadsim.ui.kit.hotspots import Command

_ROADS: Final = {
    Tool.ROAD: RoadKind.TWO_WAY,
    Tool.ONE_WAY: RoadKind.ONE_WAY,
    Tool.AVENUE: RoadKind.AVENUE,
    Tool.FLYOVER: RoadKind.TWO_WAY,
}
# A drag snaps to the axis within a tile, if it is this long, or else within this angle.
_SNAPS_FROM_TILES: Final = 4
_SNAP_SLOPE: Final = math.tan(math.radians(3))


@dataclass(frozen=True)
class Stroke:
    """A drag with a tool."""

    start: Tile
    end: Tile

    def command(self, state: ScreenState, shift: bool) -> Command:
        """A click on a barrier, crossing, zone or roundabout with its own tool opens its card."""
        city, tool = state.frame.city, state.choices.tool
        tile = nearest_road(city, self.end, 1) or self.end
        if tool is Tool.BARRIER:
            barrier = Barrier(tile, state.choices.barrier)
            return Look(tile) if barrier_at(city, tile) else Build(barrier)
        if tool is Tool.CROSSING:
            crossing = Crossing(tile, state.choices.crossing)
            return Look(tile) if crossing_at(city, tile) else Build(crossing)
        if tool is Tool.ROUNDABOUT and (island := island_by(city, self.end)):
            return Look(island)
        if tool is Tool.BUS:
            return self._for_bus(state, tile)
        if tool is Tool.ZONE and self.start == self.end:
            return ChooseZone(next((zone.corners for zone in zones_at(city, self.end)), None))
        if tool is Tool.ZONE:
            new, former = self._zones(state)
            return Build(Zone(new, former), then=ChooseZone(new.corners))
        return Build(self._sketch(state, shift))

    def _for_bus(self, state: ScreenState, tile: Tile) -> Command:
        city, name, first = state.frame.city, state.choices.bus, state.choices.first_stop
        line, grabbed = bus_called(city, name), nearest_road(city, self.start, 1)
        if line and grabbed in line.stops and self.start != self.end and grabbed != tile:
            return Build(MoveStop(line.name, grabbed, tile if city.is_road(tile) else None))
        if name and (line or first):
            return Build(AddStop(name, tile, first))
        if off_street(city, tile):  # a sketch that is refused says why
            return Build(AddStop(free_bus_name(city), tile, tile))
        return ChooseBus(free_bus_name(city), tile)

    def _zones(self, state: ScreenState) -> tuple[ZoneSetting, ZoneSetting | None]:
        """The new one, and any whose corner is being dragged."""
        settings = state.frame.city.settings
        for zone in settings.zones:
            xs, ys = zip(*zone.corners, strict=True)
            if self.start[0] in xs and self.start[1] in ys:
                opposite = sum(xs) - self.start[0], sum(ys) - self.start[1]
                return replace(zone, corners=box_round([opposite, self.end])), zone
        limit_mps = state.choices.zone_limit_in(settings)
        return ZoneSetting(box_round([self.start, self.end]), limit_mps), None

    def _sketch(self, state: ScreenState, shift: bool) -> Sketch:
        tool = state.choices.tool
        if tool in _ROADS:
            end = self._snapped_end(state.frame.city)
            return Road(_ROADS[tool], self.start, end, shift or tool is Tool.FLYOVER)
        if tool is Tool.ROUNDABOUT:
            return Roundabout(self.end)
        if tool is Tool.BULLDOZE and self.start == self.end:
            if barrier_at(state.frame.city, self.end):
                return Barrier(self.end, None)
            if crossing_at(state.frame.city, self.end):
                return Crossing(self.end, None)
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
