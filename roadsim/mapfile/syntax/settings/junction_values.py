"""The `junction` lines: what controls a junction, and which road is on top at a flyover."""

from __future__ import annotations

from roadsim.city.analysis.movements import movements_at
from roadsim.city.city import City
from roadsim.city.grid import ACROSS, ISLAND, UPRIGHT, Tile
from roadsim.city.rules.controls import MOST_TILES
from roadsim.city.settings import FlyoverSetting, JunctionControl, JunctionSetting, Settings
from roadsim.city.stages import USUAL_STAGES
from roadsim.mapfile.syntax.settings.placed_values import ONE_PLACE, Namer, what_is
from roadsim.mapfile.syntax.settings.setting_values import Choice, read_part
from roadsim.mapfile.syntax.settings.stage_words import read_lights, write_lights
from roadsim.mapfile.syntax.settings.words import without_comment

_CONTROLS = Choice(
    {
        "lights": JunctionControl.LIGHTS,
        **dict.fromkeys(["stop", "all-way stop"], JunctionControl.STOP),
        **dict.fromkeys(["main east-west", "main west-east"], JunctionControl.MAIN_EAST_WEST),
        **dict.fromkeys(["main north-south", "main south-north"], JunctionControl.MAIN_NORTH_SOUTH),
        "none": JunctionControl.NONE,
    }
)
_UPPER_ROADS = Choice(
    {
        **dict.fromkeys(["over east-west", "over west-east"], ACROSS),
        **dict.fromkeys(["over north-south", "over south-north"], UPRIGHT),
    }
)


class JunctionValue:
    heads: tuple[str, ...] = ("PLACE",)
    wanted = ONE_PLACE
    example = "junction B: lights"

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> JunctionSetting:
        text = without_comment(text)
        words = " ".join(text.lower().split())
        if words in _CONTROLS.words:
            return JunctionSetting(tiles[0], _CONTROLS.words[words])
        if not words.startswith("lights"):
            return JunctionSetting(tiles[0], read_part(_CONTROLS, "a junction", text))
        return read_lights(tiles[0], words.removeprefix("lights"))

    def write(self, setting: JunctionSetting, settings: Settings, place: Namer) -> tuple[str, str]:
        is_lit = setting.control == JunctionControl.LIGHTS
        words = write_lights(setting) if is_lit else _CONTROLS.write(setting.control)
        return place(setting.tile), words

    def misfit(self, grid: City, tile: Tile) -> str:
        what = what_is(grid, tile)
        if what == "a junction":
            return ""
        if what == "a flyover":
            return (
                'is a flyover, whose roads do not meet. It takes "over east-west" or "over'
                ' north-south". For a junction, type + over the x.'
            )
        return f"is {what}. Point at a junction: a tile where three or four roads meet."

    def subject(self, city: City, setting: JunctionSetting) -> int:
        controls, (x, y) = city.controls, setting.tile
        index = controls.index_of(setting.tile)
        if controls.takes_control[index]:
            is_usual = setting.stages == USUAL_STAGES
            if not is_usual and (misfit := movements_at(city, setting.tile).misfit(setting.stages)):
                raise ValueError(misfit)
            return int(controls.junction[index])
        if (city.tiles[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3] == ISLAND).any():
            raise ValueError(
                "is part of a roundabout, or touches one, and there those on the ring go first."
                " Delete this line, or type + over the o."
            )
        raise ValueError(
            f"is among more than {MOST_TILES} junction tiles that touch, which are too many for"
            " one control. Delete this line, or put a straight between them."
        )


class FlyoverValue:
    heads: tuple[str, ...] = ("PLACE",)
    wanted = ONE_PLACE
    example = "junction F: over east-west"

    def read(self, tiles: list[Tile], text: str, settings: Settings) -> FlyoverSetting:
        words = " ".join(without_comment(text).split())
        return FlyoverSetting(tiles[0], read_part(_UPPER_ROADS, "a flyover", words))

    def write(self, setting: FlyoverSetting, settings: Settings, place: Namer) -> tuple[str, str]:
        return place(setting.tile), _UPPER_ROADS.write(setting.upper_arms)

    def misfit(self, grid: City, tile: Tile) -> str:
        what = what_is(grid, tile)
        if what == "a flyover":
            return ""
        return f"is {what}. Point at a flyover: an x, or a marker in its place, with four roads."

    def subject(self, city: City, setting: FlyoverSetting) -> None:
        if city.upper_arms[setting.tile[::-1]] != setting.upper_arms:
            raise ValueError(
                "is part of a flyover that an earlier line has the other way up: flyover tiles"
                " that touch are one. Delete one of the two lines."
            )
