"""Where to try remedies: at single junctions, and along roads with lights in a row."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import Tile, Turn
from roadsim.city.settings import JunctionControl
from roadsim.compiled.records import NOBODY
from roadsim.experiments.improvement.delays import Delays, Links
from roadsim.experiments.improvement.remedies import Junction, Remedy, waves
from roadsim.experiments.improvement.scope import Scope
from roadsim.experiments.improvement.vetting import Vetting
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.syntax.settings.places import spelled
from roadsim.network.network import Network

Junctions = tuple[int, ...]

_LEAST_DELAY_S: Final = 3.0  # for each car, below which a junction is left alone
_LEAST_SHARE: Final = 0.01  # of all the time that is lost
_MOST_PLACES: Final = 12  # in a round
_MOST_VISITS: Final = 3
_BOTTLENECK_S: Final = 15.0  # for each car
_MOST_BOTTLENECKS: Final = 3
_FURTHEST_S: Final = 45.0  # between lights, beyond which a platoon has spread out
_MOST_LIGHTS: Final = 8  # in one wave
_LEAST_ON_A_ROAD: Final = 100  # cars an hour that go straight on


class Road(NamedTuple):
    """Its lights, with the heading at each and the drives between. A lone junction has neither."""

    junctions: Junctions
    headings: tuple[int, ...] = ()
    apart_s: tuple[float, ...] = ()


def worst_roads(
    city: City, links: Links, delays: Delays, scope: Scope, visits: Mapping[Junctions, int]
) -> list[Road]:
    """No street joins two of them, so that each can be judged while the others change too.

    One that has been visited before has to be that much worse. A road waits for its junctions,
    but in a retiming they wait for it.
    """
    cars = delays.turning.sum(axis=(1, 2))
    is_bad = delays.lost_s > np.maximum(_LEAST_DELAY_S * cars, _LEAST_SHARE * delays.lost_s.sum())
    lone = np.flatnonzero(is_bad & scope.is_open & (cars > 0))
    roads = [Road((each,)) for each in lone.tolist()]
    is_lit = (city.controls.kinds == JunctionControl.LIGHTS) & scope.is_open
    roads += (road for road in _roads(is_lit, links, delays) if is_bad[list(road.junctions)].any())

    def urgency(road: Road) -> float:
        waits = not road.headings if scope.is_retiming else bool(road.headings)
        lost_s = delays.lost_s[list(road.junctions)]
        worst_s = lost_s.max() if scope.is_retiming else lost_s.mean()
        return float(worst_s / (1 + waits + visits.get(road.junctions, 0)) ** 2)

    chosen: list[Road] = []
    taken: set[int] = set()
    for road in sorted(roads, key=urgency, reverse=True):
        if taken.isdisjoint(road.junctions) and visits.get(road.junctions, 0) < _MOST_VISITS:
            chosen.append(road)
            is_near = np.isin(links.start, road.junctions) | np.isin(links.end, road.junctions)
            taken |= {*road.junctions, *links.start[is_near], *links.end[is_near]}
    return chosen[:_MOST_PLACES]


def remedies_along(
    city: CityMap, network: Network, road: Road, delays: Delays, scope: Scope
) -> list[Remedy]:
    own = [Junction(city, tile_of(city, each), delays.turning[each]) for each in road.junctions]
    ideas = waves(own, road.headings, road.apart_s) if road.headings else own[0].remedies(scope)
    distinct = {remedy.lines: remedy for remedy in reversed(list(ideas)) if remedy.lines}
    vetting = Vetting(city, network, road.junctions)
    return list(filter(None, map(vetting.vetted, distinct.values())))


def bottlenecks(city: City, delays: Delays) -> list[str]:
    worst = [(each,) for each in np.argsort(-delays.lost_s)[:_MOST_BOTTLENECKS].tolist()]
    bad = (each for each in worst if delays.lost_s[each] > _BOTTLENECK_S * delays.cars(each))
    return [place_name(city, each) for each in bad]


def tile_of(city: City, junction: int) -> Tile:
    return divmod(int(city.controls.cells[junction]), city.width)[::-1]


def place_name(city: City, junctions: Junctions) -> str:
    tiles = sorted(tile_of(city, each) for each in junctions)
    if len(tiles) == 1:
        return f"{city.name_at(tiles[0]) or 'The junction'} at {spelled(tiles[0])}"
    names = set.intersection(*(set(city.name_at(tile).split(" & ")) for tile in tiles))
    name = max(names, default="") or "The road"
    return f"{name} from {spelled(tiles[0])} to {spelled(tiles[-1])}"


def _roads(is_lit: NDArray[np.bool_], links: Links, delays: Delays) -> Iterator[Road]:
    """Each once, though it may be driven both ways."""
    streets = zip(*(column.tolist() for column in links), strict=True)
    onward = {
        (start, way_out): (end, way_in, free_s)
        for start, way_out, end, way_in, free_s in streets
        if NOBODY != start != end != NOBODY
        and delays.turning[start, way_out, Turn.STRAIGHT] >= _LEAST_ON_A_ROAD
    }
    steps = {}  # from lights to the next, straight through any other junctions
    for start in (each for each in onward if is_lit[each[0]]):
        at, apart_s = start, 0.0
        while at in onward and apart_s < _FURTHEST_S and (at == start or not is_lit[at[0]]):
            at, apart_s = onward[at][:2], apart_s + onward[at][2]
        if is_lit[at[0]] and apart_s < _FURTHEST_S:
            steps[start] = at, apart_s
    seen = set()
    for start in sorted(steps.keys() - {at for at, _ in steps.values()}):
        stops, drives_s = [start], []
        while (step := steps.get(stops[-1])) and step[0][0] not in dict(stops):
            stops.append(step[0])
            drives_s.append(step[1])
        for first in range(0, len(stops) - 1, _MOST_LIGHTS):
            junctions, headings = zip(*stops[first : first + _MOST_LIGHTS], strict=True)
            if frozenset(junctions) not in seen:
                seen.add(frozenset(junctions))
                yield Road(junctions, headings, tuple(drives_s[first:][: len(junctions) - 1]))
