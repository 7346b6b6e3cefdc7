"""The tools, which come one a day. Each is known by what it leaves on a map."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import Final, NamedTuple

from roadsim.city.city import City
from roadsim.city.grid import ISLAND
from roadsim.city.settings import JunctionControl, JunctionSetting


class Means(Enum):
    """By the day on which each comes."""

    ROADS = 1
    CONTROLS = 2
    CROSSINGS = 3
    ROUNDABOUTS = 4
    BUSES = 5
    FLYOVERS = 6
    LANES = 7
    CALMING = 8


class Gift(NamedTuple):
    title: str
    lesson: str
    is_used_in: Callable[[City], object]


def is_all_way_stop(junction: JunctionSetting) -> bool:
    return junction.control is JunctionControl.STOP


def _has_lanes(city: City) -> bool:
    is_one_way = (city.ways != city.arms) & ~city.ring_tiles
    return bool(city.settings.lanes or is_one_way.any())


def _is_calmed(city: City) -> bool:
    own = city.settings
    return bool(own.barriers or own.zones or any(s.closed or s.limit_mps for s in own.streets))


GIFTS: Final = {
    Means.ROADS: Gift(
        "Roads and bridges",
        "Drag a road past each new building. Bulldozing pays back in full.",
        lambda city: False,
    ),
    Means.CONTROLS: Gift(
        "Lights and signs",
        "Everyone stops at a new junction. Select a busy one, and say who goes first.",
        lambda city: not all(map(is_all_way_stop, city.settings.junctions)),
    ),
    Means.CROSSINGS: Gift(
        "Crossings",
        "Put one where people wait to cross a busy road.",
        lambda city: city.settings.crossings,
    ),
    Means.ROUNDABOUTS: Gift(
        "Roundabouts",
        "They suit a junction at which many cars turn.",
        lambda city: (city.tiles == ISLAND).any(),
    ),
    Means.BUSES: Gift(
        "Bus lines",
        "Stop near homes and work, there and back, and people leave their cars.",
        lambda city: city.settings.buses,
    ),
    Means.FLYOVERS: Gift(
        "Flyovers",
        "Cross a busy road without meeting it.",
        lambda city: city.upper_arms.any(),
    ),
    Means.LANES: Gift(
        "Lanes and avenues",
        "Select a street to give its turning cars a lane of their own.",
        _has_lanes,
    ),
    Means.CALMING: Gift(
        "Barriers and limits",
        "Keep through traffic out of a street.",
        _is_calmed,
    ),
}


def not_yet(means: Means) -> str:
    return f"{GIFTS[means].title} come on day {means.value}."
