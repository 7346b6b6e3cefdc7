"""Settings as a map spells them: one `key: value` a line, above the grid."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Final

from roadsim.base.text import quoted, suggestion
from roadsim.city.settings import (
    MAX_CARS,
    MAX_POLICE,
    BarrierSetting,
    BusLine,
    CrossingSetting,
    FlyoverSetting,
    GatewaySetting,
    JunctionSetting,
    LanesSetting,
    Settings,
    StreetSetting,
    TileSetting,
    ZoneSetting,
)
from roadsim.mapfile.syntax.layout import Layout
from roadsim.mapfile.syntax.problems import Problem
from roadsim.mapfile.syntax.settings.bus_value import BusValue
from roadsim.mapfile.syntax.settings.calming_values import BarrierValue, CrossingValue, ZoneValue
from roadsim.mapfile.syntax.settings.gateway_value import GatewayValue
from roadsim.mapfile.syntax.settings.headings import Spot
from roadsim.mapfile.syntax.settings.junction_values import FlyoverValue, JunctionValue
from roadsim.mapfile.syntax.settings.lanes_value import LanesValue
from roadsim.mapfile.syntax.settings.origin_value import OriginValue
from roadsim.mapfile.syntax.settings.placed_values import Namer, PlacedValue, StreetValue
from roadsim.mapfile.syntax.settings.places import PLACE, places_in, spelled
from roadsim.mapfile.syntax.settings.setting_values import (
    Choice,
    Count,
    Duration,
    Location,
    Quantity,
    TimeOfDay,
    Value,
    Words,
    speed_limit,
)
from roadsim.mapfile.syntax.settings.trips_value import CARS, TripsValue
from roadsim.mapfile.syntax.settings.words import bare, in_quotes, without_comment

_SHARE = {"%": 100.0, "": 1.0}
_ACCELERATION = dict.fromkeys(["m/s²", "m/s2", "m/s^2", ""], 1.0)
_SWITCH = Choice({"on": True, "off": False, "yes": True, "no": False, "true": True, "false": False})
_FLOWS = {flow: flow for flow in ("both", "clockwise", "anticlockwise")}

# Each key with its field of Settings and its kind of value.
KEYS: Final[dict[str, tuple[str, Value]]] = {
    "name": ("name", Words(longest=80)),
    "credit": ("credit", Words(longest=80)),
    "origin": ("origin", OriginValue()),
    "cars": ("cars", Count(MAX_CARS)),
    "police": ("police", Count(MAX_POLICE)),
    "reckless": ("reckless", Quantity(0, 100, _SHARE)),
    "speed limit": ("speed_limit_mps", speed_limit()),
    "drive": ("keep_left", Choice({"left": True, "right": False})),
    "lights": ("lights", _SWITCH),
    "overtaking": ("overtaking", _SWITCH),
    "slow": ("slow", Quantity(0, 100, _SHARE)),
    "flow": ("flow", Choice({**_FLOWS, "counterclockwise": "anticlockwise"})),
    "acceleration": ("acceleration_mps2", Quantity(0.1, 6, _ACCELERATION)),
    "braking": ("braking_mps2", Quantity(0.5, 8, _ACCELERATION)),
    "headway": ("headway_s", Quantity(0.1, 5, {"s": 1.0, "": 1.0})),
    "gap": ("gap_m", Quantity(0.3, 10, {"m": 1.0, "": 1.0})),
    "cornering": ("cornering_mps2", Quantity(0.5, 8, _ACCELERATION)),
    "variety": ("variety", Quantity(0, 50, _SHARE)),
    "clock": ("clock_s", TimeOfDay()),
    "day": ("day_s", Duration(60, 24 * 3600)),
    "head start": ("head_start_s", Duration(0, 30 * 60)),
    "palette": ("palette", Location(may_be_bundled_palette=True)),
    "tiles": ("tiles", Location()),
}
# Keys that may be followed by places, and may stand many times, by their field of Settings.
PLACED_FIELDS: Final[dict[str, tuple[str, PlacedValue]]] = {
    "flows": ("trips", TripsValue("trips", CARS)),
    "walks": ("walks", TripsValue("walks", "walks?|trips?|people|persons?|pedestrians?")),
    "gateways": ("gateway", GatewayValue()),
    "streets": ("street", StreetValue()),
    "zones": ("zone", ZoneValue()),
    "barriers": ("barrier", BarrierValue()),
    "lanes": ("lanes", LanesValue()),
    "junctions": ("junction", JunctionValue()),
    "flyovers": ("junction", FlyoverValue()),
    "crossings": ("crossing", CrossingValue()),
    "buses": ("bus", BusValue()),
}
DEMAND_FIELDS: Final = ("flows", "walks")
PLACED_KEYS: Final = {
    key: field for field, (key, _) in PLACED_FIELDS.items() if field != "flyovers"
}
_FIELD_OF: Final[dict[type, str]] = {
    GatewaySetting: "gateways",
    StreetSetting: "streets",
    ZoneSetting: "zones",
    BarrierSetting: "barriers",
    LanesSetting: "lanes",
    JunctionSetting: "junctions",
    FlyoverSetting: "flyovers",
    CrossingSetting: "crossings",
    BusLine: "buses",
}

PlacedSetting = TileSetting | ZoneSetting | BusLine


@dataclass(frozen=True)
class PlacedLine:
    number: int
    key: str
    found: re.Match[str]  # of SETTING

    @cached_property
    def field(self) -> str:
        is_over = self.key == "junction" and self.found["value"].lower().startswith("over")
        return "flyovers" if is_over else PLACED_KEYS[self.key]

    @property
    def kind(self) -> PlacedValue:
        return PLACED_FIELDS[self.field][1]

    @cached_property
    def after_key(self) -> tuple[int, str]:
        """The rest of its head, and where that begins."""
        rest = self.found["head"][len(self.key) :].lstrip()
        return self.found.end("head") - len(rest), rest.rstrip()

    @cached_property
    def places(self) -> list[re.Match[str]]:
        return places_in(self.found)

    @cached_property
    def uses_name(self) -> bool:
        return any(place["name"] for place in self.places)


def placed_lines(layout: Layout) -> Iterator[PlacedLine]:
    """Sound or not."""
    lines = (PlacedLine(line, key_of(found["head"]), found) for line, found in layout.settings)
    return (line for line in lines if line.key in PLACED_KEYS)


def read_settings(
    layout: Layout, first_row_line: int | None
) -> tuple[Settings, list[PlacedLine], list[Problem]]:
    """Those that need no grid, and the lines of the rest."""
    folder = layout.source.parent if layout.source else Path()
    values: dict[str, Any] = {}
    line_of_key: dict[str, int] = {}
    placed, errors = [], []
    for line, found in layout.settings:
        key = key_of(found["head"])
        text = (without_comment if key in PLACED_KEYS else bare)(found["value"])
        key_column, value_column = found.start("head") + 1, found.start("value") + 1
        if key not in KEYS and key not in PLACED_KEYS:
            errors.append(layout.error(_about_unknown(found["head"]), line, key_column))
        elif first_row_line and line > first_row_line:
            message = f"settings go above the grid. Move this before line {first_row_line}."
            errors.append(layout.error(message, line, key_column))
        elif key in KEYS and line_of_key.setdefault(key, line) != line:
            message = f"{key} is already set on line {line_of_key[key]}. Keep one of the two."
            errors.append(layout.error(message, line, key_column))
        elif not text:
            message = f"{key} has no value. Give it one, or delete the line."
            errors.append(layout.error(message, line, value_column))
        elif key in PLACED_KEYS:
            placed.append(PlacedLine(line, key, found))
        else:
            field, kind = KEYS[key]
            try:
                values[field] = kind.read(text, folder)
                if key == "speed limit":
                    values["in_mph"] = text.lower().endswith("mph")
            except ValueError as rule:
                errors.append(
                    layout.error(f"{key} {rule}, not {quoted(text)}.", line, value_column)
                )
    return Settings(**values), placed, errors


def setting_lines(settings: Settings, place: Namer) -> Iterator[str]:
    """A line for each setting that differs from its default."""
    defaults = Settings()
    for key, (field, kind) in KEYS.items():
        if (value := getattr(settings, field)) != getattr(defaults, field):
            text = (speed_limit(settings.speed_unit) if key == "speed limit" else kind).write(value)
            yield f"{key}: {text if bare(text) == text else in_quotes(text)}"
    for field in DEMAND_FIELDS:
        yield from map(": ".join, demand_lines(settings, field, place))
    written = set[str]()
    for setting in placed_settings(settings):
        line = ": ".join(head_and_value(setting, settings, place))
        if line not in written:
            yield line
        if isinstance(setting, TileSetting) and setting.named:
            written.add(line)


def demand_lines(
    settings: Settings, field: str, place: Namer = spelled
) -> Iterator[tuple[str, str]]:
    """The head and the value of each."""
    key, kind = PLACED_FIELDS[field]
    for flow in getattr(settings, field):
        ends, text = kind.write(flow, settings, place)
        yield f"{key} {ends}".rstrip(), text


def placed_settings(settings: Settings) -> list[PlacedSetting]:
    """Those that are overruled too, but no trips or walks."""
    fields = (field for field in PLACED_FIELDS if field not in DEMAND_FIELDS)
    counting = (setting for field in fields for setting in getattr(settings, field))
    return [*counting, *settings.overruled]


def key_for(setting: PlacedSetting) -> str:
    return PLACED_FIELDS[_FIELD_OF[type(setting)]][0]


def head_and_value(
    setting: PlacedSetting, settings: Settings, place: Namer = spelled
) -> tuple[str, str]:
    """Of the line that makes it."""
    key, kind = PLACED_FIELDS[_FIELD_OF[type(setting)]]
    if isinstance(setting, TileSetting) and (named := setting.named):
        as_typed = Spot(setting.tile, named.heading).given(setting)
        places, text = kind.write(as_typed, settings, lambda _: spelled(named))
    else:
        places, text = kind.write(setting, settings, place)
    return f"{key} {places}".rstrip(), text


def key_of(head: str) -> str:
    first_word = head.split()[0].lower()
    return first_word if first_word in PLACED_KEYS else as_key(head)


def as_key(words: str) -> str:
    return " ".join(re.split(r"[\s_-]+", words.lower())).strip()


def _about_unknown(head: str) -> str:
    key, keys = as_key(PLACE.split(head)[0]), [*KEYS, *PLACED_KEYS]
    if key in KEYS:
        *some, last = PLACED_KEYS
        takes_one = f"{', '.join(some)} and {last}"
        return f"{key} is for the whole map. Delete the place: only {takes_one} take one."
    advice = suggestion(key, keys) or f" The settings are: {', '.join(keys)}."
    return f"unknown setting {quoted(key)}.{advice}"
