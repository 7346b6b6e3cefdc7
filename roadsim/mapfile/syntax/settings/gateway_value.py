"""The `gateway` setting: the end of a road that goes on beyond the town, and its traffic."""

from __future__ import annotations

from roadsim.base.text import quoted
from roadsim.city.city import City
from roadsim.city.gateways import tiles_beyond
from roadsim.city.grid import Tile, beside
from roadsim.city.settings import MAX_TRIPS, GatewaySetting, Settings
from roadsim.mapfile.syntax.settings.placed_values import ONE_PLACE, Namer, what_is
from roadsim.mapfile.syntax.settings.places import spelled
from roadsim.mapfile.syntax.settings.setting_values import exactly
from roadsim.mapfile.syntax.settings.trips_value import CARS, rate_in
from roadsim.mapfile.syntax.settings.words import without_comment


class GatewayValue:
    heads: tuple[str, ...] = ("PLACE",)
    wanted = ONE_PLACE
    example = "gateway 0,41: 400 an hour"

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> GatewaySetting:
        text = without_comment(text)
        if (per_hour := rate_in(" ".join(text.lower().split()), CARS)) > MAX_TRIPS:
            raise ValueError(
                f'gateway takes a rate from 0 to {MAX_TRIPS:,} an hour, as in "400 an hour",'
                f" not {quoted(text)}."
            )
        return GatewaySetting(tiles[0], per_hour)

    def write(self, setting: GatewaySetting, settings: Settings, place: Namer) -> tuple[str, str]:
        return place(setting.tile), f"{exactly(setting.per_hour)} an hour"

    def misfit(self, grid: City, tile: Tile) -> str:
        if not grid.is_road(tile) or grid.roads.arm_count(tile) > 1:
            what = what_is(grid, tile).replace("a street", "part way along a street")
            return f"is {what}. Point at the last tile of a road that ends."
        if road := next(filter(grid.is_road, tiles_beyond(grid.arms, tile)), None):
            return (
                f"has a road in its way, at {spelled(road)}. Leave two tiles free beyond a"
                " gateway, where its cars come and go."
            )
        return ""

    def subject(self, city: City, setting: GatewaySetting) -> Tile:
        ahead = tiles_beyond(city.arms, setting.tile)[0]
        for other in (beside(ahead, way) for way in range(4)):
            is_earlier = other < setting.tile and other in city.gateways
            if is_earlier and tiles_beyond(city.arms, other)[0] == ahead:
                raise ValueError(
                    f"points at the same tile as the gateway at {spelled(other)}, so their cars"
                    " would meet. Shorten one of the two roads."
                )
        return setting.tile
