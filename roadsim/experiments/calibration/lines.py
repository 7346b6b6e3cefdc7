"""A map's demand as its lines give it, and the same text with a fit written in.

A comment marks each line that a fit changed or added, so that the next fit can take it back.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from roadsim.city.grid import Tile
from roadsim.city.settings import Flow, GatewaySetting
from roadsim.experiments.judging.breakdown import DISTRICTS, district_at
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import layout_of, with_text
from roadsim.mapfile.edit.lines import in_order, with_part
from roadsim.mapfile.generators.demand import with_trips
from roadsim.mapfile.syntax.layout import Layout
from roadsim.mapfile.syntax.settings.places import (
    PLACE,
    Places,
    marker_letters,
    named_place,
    spelled,
)
from roadsim.mapfile.syntax.settings.setting_lines import key_of
from roadsim.mapfile.syntax.settings.trips_value import NUMBER

_NOTE: Final = "; The next roadsim calibrate takes back each line that is marked as fitted."
_ADDED: Final = "  ; fitted, new"
_IS_ADDED: Final = re.compile(r"\s; fitted, new\b")
_WAS: Final = re.compile(rf"\s+; fitted, was {NUMBER}", re.IGNORECASE)
_RATE: Final = re.compile(NUMBER, re.IGNORECASE)
_BUSYNESS: Final = 0.3  # of a town that has no trips yet


@dataclass
class Source:
    """Lines that are scaled together: a gateway's, or all that are between the same places."""

    rates: dict[int, float] = field(default_factory=dict)  # by line number
    flows: list[Flow] = field(default_factory=list)
    gateways: list[GatewaySetting] = field(default_factory=list)


def first_guess(city: CityMap) -> CityMap:
    """The map as it was before any fit. If it then has no trips at all, it gets some."""
    layout = layout_of(city)
    lines = _without_note(layout)
    for number, found in layout.settings:
        if key_of(found["head"]) not in ("trips", "gateway"):
            continue
        if _IS_ADDED.search(found["value"]):
            del lines[number]
        elif was := _WAS.search(found["value"]):
            value = _WAS.sub("", found["value"], count=1)
            lines[number] = with_part(found, "value", _RATE.sub(was["number"], value, count=1))
    if (text := "\n".join(in_order(lines))) != city.text:
        city = with_text(city, text)
    if city.settings.flows or city.settings.gateways:
        return city
    return with_fit(city, {}, with_trips(city, _BUSYNESS).settings.flows)


def sources_of(city: CityMap) -> list[Source]:
    layout, flows = layout_of(city), iter(city.settings.flows)
    places = Places.of(layout.rows, marker_letters(layout), (city.width, city.height))
    sources = defaultdict[object, Source](Source)
    for number, found in layout.settings:
        key, place = key_of(found["head"]), PLACE.search(found["head"])
        if key == "trips":
            flow = next(flows)
            sources[flow.ends].rates[number] = flow.per_hour
            sources[flow.ends].flows.append(flow)
        elif key == "gateway" and place:
            meant = named_place(place) if place["name"] else places.tile_of(place)
            if own := [g for g in city.settings.gateways if (g.named or g.tile) == meant]:
                sources[number] = Source({number: own[0].per_hour}, gateways=own)
    return list(sources.values())


def with_fit(city: CityMap, rates: dict[int, float], added: Iterable[Flow]) -> CityMap:
    """A first guess with other `rates`, by line number, and with lines for more trips."""
    layout = layout_of(city)
    lines = _without_note(layout)
    for number, found in layout.settings:
        if number in rates and (old := _RATE.search(found["value"])):
            value = _RATE.sub(f"{rates[number]:.0f}", found["value"], count=1)
            if not _IS_ADDED.search(value):
                value = f"{value.rstrip()}  ; fitted, was {old[0]}"
            lines[number] = with_part(found, "value", value)
    demand = [n for n, found in layout.settings if key_of(found["head"]) in ("trips", "gateway")]
    below = max(demand or layout.setting_lines or [layout.row_lines[0] - 1]) + 1
    if news := [_line_for(city, flow) for flow in added]:
        lines[below] = "\n".join([*news, lines[below]])
    if news or rates or _NOTE in layout.lines:
        first = min(demand, default=below)
        lines[first] = f"{_NOTE}\n{lines[first]}"
    return with_text(city, "\n".join(in_order(lines)))


def _without_note(layout: Layout) -> dict[int, str]:
    return {number: line for number, line in enumerate(layout.lines, 1) if line.strip() != _NOTE}


def _line_for(city: CityMap, flow: Flow) -> str:
    rate = f"{flow.per_hour:.0f} an hour{_ADDED}"
    if flow.ends is None:
        return f"trips: {rate}"
    start, goal = flow.ends
    ends = f"from {_called(city, start)} to {_called(city, goal)}"
    return f"trips {spelled(start)} to {spelled(goal)}: {rate}: {ends}"


def _called(city: CityMap, tile: Tile) -> str:
    name = city.name_at(tile)
    district = DISTRICTS[district_at(city, *tile)]
    if tile in city.gateways:
        return f"the gateway on {name}" if name else f"the gateway in {district}"
    return name or district
