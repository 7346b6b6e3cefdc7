"""Bollards and bus gates, and the places on either side at which cars turn back."""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import Tile
from roadsim.city.roads import Roads, Visit
from roadsim.city.settings import BarrierKind, BarrierSetting

_TOO_NEAR: Final = "is too near the end of its road for cars to turn. Move it 3 tiles from the end."


class Barriers:
    """A *turning place* takes a whole tile: the first that is no flyover and touches no junction.

    Easing shortens a diagonal, so by one it lies a tile further off. Where a junction comes first,
    cars turn off there.
    """

    def __init__(self, roads: Roads, settings: tuple[BarrierSetting, ...]) -> None:
        self.turning_places: set[Tile] = set()
        # The tiles between them, on which no car drives, each with a way along its street.
        self.gated: dict[tuple[Tile, int], BarrierKind] = {}
        self.misfits: dict[BarrierSetting, str] = {}  # in words that follow the place
        for setting in settings:
            try:
                self._place(roads, setting)
            except ValueError as fault:
                self.misfits[setting] = str(fault)

    def is_gated(self, tile: Tile) -> bool:
        return any((tile, way) in self.gated for way in range(4))

    def gate_on(self, visit: Visit) -> BarrierKind | None:
        """That which bars this tile to the visit's street, and not to one that crosses it."""
        tile, way_in, way_out = visit
        return self.gated.get((tile, way_out), self.gated.get((tile, way_in ^ 2)))

    def _place(self, roads: Roads, setting: BarrierSetting) -> None:
        ways = roads.ways_from(setting.tile)
        if len(ways) != 2:
            raise ValueError(_TOO_NEAR)
        gated, turning_places = [(setting.tile, way) for way in ways], []
        for way in ways:
            visits = roads.onward(setting.tile, way)
            visit = first = next(visits)
            for beyond in visits:
                is_near = visit is first and roads.is_diagonal(setting.tile, visit.tile)
                is_cramped = is_near or roads.is_flyover(visit.tile)
                if roads.arm_count(beyond.tile) == 2 and not is_cramped:
                    turning_places.append(visit.tile)
                    break
                gated.append((visit.tile, visit.way_out))
                visit = beyond
            else:
                if roads.arm_count(visit.tile) < 3:
                    raise ValueError(_TOO_NEAR)
        self.turning_places.update(turning_places)
        self.gated.update(dict.fromkeys(gated, setting.kind))
