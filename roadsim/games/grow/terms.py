"""What the player may build, and what it costs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Final

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import BUILDINGS, GRASS, WATER, Tile
from roadsim.city.settings import Flow, JunctionControl, Settings
from roadsim.games.grow.journeys import usual_rates
from roadsim.games.grow.landscapes import LANDSCAPES, Landscape
from roadsim.games.grow.tools import GIFTS, is_all_way_stop, not_yet
from roadsim.games.grow.town import Town
from roadsim.games.prices import SIGNS, cost_of, is_paved
from roadsim.mapfile.building.sketches import Vetted
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import with_setting, with_typed
from roadsim.mapfile.syntax.legend import GLYPHS

_BUILT: Final = "streets lanes barriers zones junctions flyovers crossings buses overruled"


@dataclass(frozen=True)
class Terms:
    """All but the money, which changes by the second."""

    landscape: Landscape
    day: int
    buildings: tuple[tuple[Tile, int], ...]
    rates: tuple[int, int]  # trips and walks an hour

    @classmethod
    def of(cls, town: Town) -> Terms:
        return cls(LANDSCAPES[town.landscape], town.day, town.buildings, usual_rates(town))

    def cost_of(self, city: CityMap) -> int:
        land = self.landscape.city
        signed = set(city.settings.junctions) - set(land.settings.junctions)
        return cost_of(city, land) - SIGNS * sum(map(is_all_way_stop, signed))

    def settled(self, city: CityMap) -> CityMap:
        """With the town's own buildings, land and demand round the roads of a city.

        So neither a bulldozer nor an undo takes a building away. A junction that has
        nothing better is an all-way stop, which is free.
        """
        land = self.landscape.city
        ground = np.where(is_paved(land) | np.isin(land.tiles, BUILDINGS), GRASS, land.tiles)
        for tile, code in self.buildings:
            ground[tile[::-1]] = code
        if city.tiles.shape != ground.shape:
            raise RoadsimError("The town has to make do with the land that it has.")
        if (is_paved(city) & np.isin(ground, BUILDINGS)).any():
            raise RoadsimError("A building is in the way.")
        differing = np.argwhere((city.tiles != ground) & ~is_paved(city)).tolist()
        if runs := [((x, y), GLYPHS[ground[y, x]]) for y, x in differing]:
            city = with_typed(city, *runs)
        trips, walks = self.rates
        lines = [f"junction {x},{y}: stop" for x, y in _bare_junctions(city)]
        if (city.settings.flows, city.settings.walks) != ((Flow(trips),), (Flow(walks),)):
            lines += f"trips: {trips} an hour", f"walks: {walks} an hour"
        return with_setting(city, *lines) if lines else city

    def approved(self, city: CityMap) -> CityMap:
        """As it is settled. Raises RoadsimError with the reason, if it may not be built."""
        if any(each.control is JunctionControl.NONE for each in city.settings.junctions):
            raise RoadsimError("In this town, every junction has signs or lights.")
        city, land = self.settled(city), self.landscape.city
        own, given = city.settings, land.settings
        for means, gift in GIFTS.items():
            if means.value > self.day and gift.is_used_in(city):
                raise RoadsimError(not_yet(means))
        is_bridge = is_paved(city) & (land.tiles == WATER)
        if not self.landscape.has_bridges and is_bridge.any():
            raise RoadsimError("The sea is too deep for a bridge.")
        if own.gateways != given.gateways:
            raise RoadsimError("The through road has to come and go where it does.")
        if any((s.limit_mps or 0) > given.speed_limit_mps + 0.05 for s in own.streets + own.zones):
            raise RoadsimError("No street here may be faster than it is.")
        if _unbuilt(own) != _unbuilt(given) or len(own.flows + own.walks) > 2:
            raise RoadsimError("In a growing town, only the streets and the buses can be changed.")
        return city


def too_dear(price: int, money: int) -> str:
    return f"That costs {price:,}, and you have {money:,}."


def _bare_junctions(city: CityMap) -> list[Tile]:
    """One tile of each."""
    controls, found = city.controls, {}
    for y, x in np.argwhere(np.bitwise_count(city.arms) > 2).tolist():
        if (index := controls.index_of((x, y))) >= 0 and controls.takes_control[index]:
            found[int(controls.junction[index])] = x, y
    return [tile for each, tile in found.items() if controls.kinds[each] == JunctionControl.NONE]


def _unbuilt(settings: Settings) -> Settings:
    return replace(settings, flows=(), walks=(), **dict.fromkeys(_BUILT.split(), ()))  # type: ignore[arg-type]


@dataclass(frozen=True)
class OnTerms(Vetted):
    terms: Terms

    def applied_to(self, city: CityMap) -> CityMap:
        return self.terms.approved(self.sketch.applied_to(city))
