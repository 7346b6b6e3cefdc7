"""Sketches of lanes, stages, limits, barriers and zones. Each has its effect, or says why not."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Final

from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.rules.barriers import Barriers
from roadsim.city.rules.limits import runs_in
from roadsim.city.settings import (
    BarrierKind,
    BarrierSetting,
    JunctionSetting,
    LanesSetting,
    StreetSetting,
    TileSetting,
    ZoneSetting,
)
from roadsim.mapfile.building.carriageways import Carriageway, carriageways_at
from roadsim.mapfile.building.lights import Lights
from roadsim.mapfile.building.sketches import JunctionRules, Sketch
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import (
    street_setting_at,
    with_line_for,
    with_street,
    without_line_for,
)
from roadsim.mapfile.syntax.settings.calming_values import BarrierValue
from roadsim.mapfile.syntax.settings.placed_values import off_street

_NO_STAGE: Final = "The stages of the lights ahead rely on that ban. Change them first."


@dataclass(frozen=True)
class LaneChange(Sketch):
    """One of `Carriageway`'s changes, with what it is given."""

    tile: Tile
    way: Carriageway
    how: Callable[..., Carriageway]
    given: tuple[int, ...] = ()

    def applied_to(self, city: CityMap) -> CityMap:
        _require_street(city, self.tile)
        if self.way.end not in (way.end for way in carriageways_at(city, self.tile)):
            raise RoadsimError("That street has changed.")
        changed = self.how(self.way, *self.given)
        heading = None if self.way.is_one_way else self.way.heading
        setting = LanesSetting(self.tile, changed.lanes, heading)
        try:
            if changed.typed is None:
                return without_line_for(city, setting)
            return with_line_for(city, replace(setting, lanes=changed.typed))
        except RoadsimError:
            if misfit := _lanes_misfit(city, lanes=(*city.settings.lanes, setting)):
                raise RoadsimError(f"This street {misfit}") from None
            if self.way.banned & ~changed.banned:
                raise RoadsimError(_NO_STAGE) from None
            raise


@dataclass(frozen=True)
class LightsChange(Sketch):
    """One of the changes of `Lights`, with what it is given."""

    lights: Lights
    how: Callable[..., JunctionSetting]
    given: tuple[object, ...] = ()

    def applied_to(self, city: CityMap) -> CityMap:
        setting = self.how(self.lights, *self.given)
        return city if setting == self.lights.setting else JunctionRules(setting).applied_to(city)


@dataclass(frozen=True)
class SpeedLimit(Sketch):
    tile: Tile
    heading: int | None  # None: of both directions
    limit_mps: float

    def applied_to(self, city: CityMap) -> CityMap:
        _require_street(city, self.tile)
        usual_mps, new = city.settings.speed_limit_mps, city
        headings = [way.heading for way in carriageways_at(city, self.tile)]
        if self.heading is None:
            for own in (street_setting_at(city, self.tile, heading) for heading in headings):
                new = with_street(new, replace(own, limit_mps=None))
        else:
            usual_mps = street_setting_at(city, self.tile).limit_mps or usual_mps
        own = street_setting_at(new, self.tile, self.heading)
        # The usual limit needs no words, unless another would hold without them.
        for limit_mps in [None] * _is_same(self.limit_mps, usual_mps) + [self.limit_mps]:
            changed = with_street(new, replace(own, limit_mps=limit_mps))
            if _is_same(limit_at(changed, self.tile, self.heading), self.limit_mps):
                return changed
        if zone_over(city, self.tile):
            raise RoadsimError("Its zone sets this street's limit. Change or move the zone.")
        raise RoadsimError("Its name has one limit for both directions. Change that, above.")


@dataclass(frozen=True)
class Barrier(Sketch):
    """A street has one at most, so a second takes the first's place."""

    tile: Tile
    kind: BarrierKind | None  # None removes it

    def tiles(self, city: CityMap) -> list[Tile]:
        return [self.tile]

    def applied_to(self, city: CityMap) -> CityMap:
        if not city.contains(self.tile) or off_street(city, self.tile):
            raise RoadsimError("A barrier stands on a street, between its junctions.")
        setting = BarrierSetting(self.tile, self.kind or BarrierKind.BOLLARDS)
        if self.kind is None:
            return without_line_for(city, setting)
        misfit = BarrierValue().misfit(city, self.tile)
        if misfit := misfit or Barriers(city.roads, (setting,)).misfits.get(setting, ""):
            raise RoadsimError(f"This {misfit.partition('. ')[0]}.")
        try:
            return with_line_for(city, setting)
        except RoadsimError:
            if misfit := _lanes_misfit(city, barriers=(*city.settings.barriers, setting)):
                raise RoadsimError(f"This street then {misfit}") from None
            raise


@dataclass(frozen=True)
class Zone(Sketch):
    setting: ZoneSetting | None
    former: ZoneSetting | None = None  # whose place it takes

    @property
    def has_new_box(self) -> bool:
        return not (self.setting and self.former and self.setting.corners == self.former.corners)

    def applied_to(self, city: CityMap) -> CityMap:
        new, former = self.setting, self.former
        if new and not len(runs_in(city.streets, new)):
            raise RoadsimError("A zone needs a street in its box.")
        if former and self.has_new_box:
            city = without_line_for(city, former)
        return with_line_for(city, new) if new else city


def barrier_at(city: City, tile: Tile) -> BarrierSetting | None:
    """On this very tile."""
    return next((each for each in city.settings.barriers if each.tile == tile), None)


def limit_at(city: City, tile: Tile, heading: int | None) -> float:
    """That which holds on a street's tile, in m/s. With no heading, the lower direction's."""
    runs = city.streets.chains_at(tile, heading)  # a chain is numbered by one of its runs
    return float(city.limits_mps[runs[~city.is_barred[runs]]].min())


@lru_cache(maxsize=1)  # a card asks at every frame
def zone_over(city: City, tile: Tile) -> ZoneSetting | None:
    """The one that counts, of those that touch the street on this tile."""
    streets, zones = city.streets, sorted(city.settings.zones, key=lambda z: z.rank, reverse=True)
    for line in named_lines_at(city, tile):
        if isinstance(line, StreetSetting) and line.limit_mps and line.heading is None:
            return None
    own = (z for z in zones if streets.street_at(tile) in streets.street[runs_in(streets, z)])
    return next(own, None)


@lru_cache(maxsize=1)
def named_lines_at(city: City, tile: Tile) -> list[TileSetting]:
    """Those that govern the street on this tile by its name."""
    street_at, lines = city.streets.street_at, (*city.settings.streets, *city.settings.lanes)
    return [each for each in lines if each.named and street_at(each.tile) == street_at(tile)]


def _require_street(city: City, tile: Tile) -> None:
    if not city.contains(tile) or off_street(city, tile):
        raise RoadsimError("That street is gone.")


def _is_same(limit_mps: float, other_mps: float) -> bool:
    return math.isclose(limit_mps, other_mps, abs_tol=0.05)


def _lanes_misfit(city: City, **changes: Any) -> str:
    """With these settings, in words that follow a street. The reader's are about a line."""
    changed = City(city.tiles, replace(city.settings, **changes), city.forms)
    return next(iter(changed.sections.misfits.values()), "")
