"""The lines that calm a neighborhood: `barrier`, `crossing` and `zone`."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, Final

from roadsim.base.text import quoted, suggestion
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.settings import (
    BarrierKind,
    BarrierSetting,
    CrossingKind,
    CrossingSetting,
    Settings,
    ZoneSetting,
)
from roadsim.mapfile.syntax.settings.headings import open_chains
from roadsim.mapfile.syntax.settings.placed_values import ONE_PLACE, Namer, off_street, what_is
from roadsim.mapfile.syntax.settings.setting_values import Choice, read_part, speed_limit
from roadsim.mapfile.syntax.settings.words import bare

_BARRIERS: Final = Choice(
    {
        **dict.fromkeys(["bollards", "bollard"], BarrierKind.BOLLARDS),
        **dict.fromkeys(["bus gate", "bus-gate", "bus_gate", "busgate"], BarrierKind.BUS_GATE),
    }
)
_CROSSINGS: Final = Choice(
    {
        **dict.fromkeys(["zebra", "crosswalk", "marked"], CrossingKind.ZEBRA),
        **dict.fromkeys(["lights", "light", "signals", "pelican", "puffin"], CrossingKind.LIGHTS),
    }
)


def _kind_of(what: str, kinds: Choice, words: str) -> Any:
    if words not in kinds.words:
        names = dict.fromkeys(map(kinds.write, kinds.words.values()))
        either = " or ".join(f'"{name}"' for name in names)
        raise ValueError(f"a {what} is {either}, not {quoted(words)}.{suggestion(words, names)}")
    return kinds.words[words]


class BarrierValue:
    heads: tuple[str, ...] = ("PLACE",)
    wanted = ONE_PLACE
    example = "barrier E: bollards"

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> BarrierSetting:
        words = " ".join(bare(text).lower().split())
        return BarrierSetting(tiles[0], _kind_of("barrier", _BARRIERS, words))

    def write(self, setting: BarrierSetting, settings: Settings, place: Namer) -> tuple[str, str]:
        return place(setting.tile), _BARRIERS.write(setting.kind)

    def misfit(self, grid: City, tile: Tile) -> str:
        if misfit := off_street(grid, tile):
            return misfit
        if grid.is_ring(tile):
            return "is on a roundabout's ring, where cars could not turn back. Move it to a street."
        if len(open_chains(grid, tile, None)) < 2:
            return (
                "is on a one-way street, where cars could not turn back. Make the street two-way,"
                ' or give it "closed".'
            )
        return ""

    def subject(self, city: City, setting: BarrierSetting) -> int:
        if setting.tile in city.gateways:
            raise ValueError("is a gateway, where cars enter and leave. Move it along the street.")
        if misfit := city.barriers.misfits.get(setting):
            raise ValueError(misfit)
        return city.streets.street_at(setting.tile)


class CrossingValue:
    heads: tuple[str, ...] = ("PLACE",)
    wanted = ONE_PLACE
    example = "crossing C: zebra"

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> CrossingSetting:
        words = " ".join(bare(text).lower().split()).removesuffix(" crossing")
        return CrossingSetting(tiles[0], _kind_of("crossing", _CROSSINGS, words))

    def write(self, setting: CrossingSetting, settings: Settings, place: Namer) -> tuple[str, str]:
        return place(setting.tile), _CROSSINGS.write(setting.kind)

    def misfit(self, grid: City, tile: Tile) -> str:
        what = what_is(grid, tile)
        if not grid.is_road(tile):
            return f"is {what}. Point at a tile of the street."
        if grid.is_ring(tile):
            return "is on a roundabout's ring. Move it to a street that leads there."
        if what == "a junction":
            return "is a junction, where people cross anyway. Move it along a street."
        if what == "a flyover" or grid.roads.arm_count(tile) == 1:
            return f"is {'a dead end' if what == 'a street' else what}. Move it along the street."
        return ""

    def subject(self, city: City, setting: CrossingSetting) -> Tile:
        return setting.tile


class ZoneValue:
    heads: tuple[str, ...] = ("PLACE to PLACE", "from PLACE to PLACE")
    wanted = "needs two places, at opposite corners of its box"
    example = "zone 10,4 to 30,18: 30 km/h"

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> ZoneSetting:
        limit_mps = read_part(speed_limit(settings.speed_unit), "a zone's limit", bare(text))
        return ZoneSetting(box_round(tiles), limit_mps)

    def write(self, setting: ZoneSetting, settings: Settings, place: Namer) -> tuple[str, str]:
        limit = speed_limit(settings.speed_unit).write(setting.limit_mps)
        return " to ".join(map(place, setting.corners)), limit

    def misfit(self, grid: City, tile: Tile) -> str:
        return ""

    def subject(self, city: City, setting: ZoneSetting) -> Hashable:
        return setting.corners


def box_round(tiles: list[Tile]) -> tuple[Tile, Tile]:
    """Its top left and bottom right."""
    xs, ys = zip(*tiles, strict=True)
    return (min(xs), min(ys)), (max(xs), max(ys))
