"""Bus lines: each real number's, there and back, as many as the streets have room for."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, pairwise, takewhile
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.settings import MAX_LINE_NAME, BusLine
from roadsim.mapfile.bus_ways import BusWays, Leg
from roadsim.mapfile.osm.rules.locator import Locator
from roadsim.mapfile.osm.rules.losses import Ledger
from roadsim.mapfile.osm.rules.routes import STATION_TILES, Route, bus_stops, interval_s, routes_of
from roadsim.mapfile.osm.shapes import tile_at
from roadsim.mapfile.syntax.settings.bus_value import INTERVAL, LINE_NAME, MAX_BUS_LINES, MAX_STOPS

_USUAL_INTERVAL_S: Final = 15 * 60.0
_MOST_BUSES: Final = 24  # an hour, in one direction of a street. They stop in their lane
_ONE_STOP_TILES: Final = 3.0  # a stop's place in the road and its platform are often both listed
_STAGGER_S: Final = 60.0  # between the first buses of lines that share a street
_DETOUR_TILES: Final = 50  # the most by which a way between two stops is over twice the straight
_SHARE_OF_LINES: Final = 0.5

_Move = tuple[Tile, Tile]


class _Service(NamedTuple):
    ref: str
    stops: list[Tile]
    moves: set[_Move]  # from tile to tile
    every_s: float | None  # if the data says


def buses_of(city: City, locator: Locator, ledger: Ledger) -> tuple[BusLine, ...]:
    services = list(_services(city, locator, ledger))
    room = ledger.take_room(min(len(services), MAX_BUS_LINES), _SHARE_OF_LINES)
    intervals_s = defaultdict[_Move, list[float]](list)  # of the lines that make each
    lines: list[BusLine] = []
    for ref, stops, moves, told_s in _in_order(services):
        every_s = min(max(told_s or _USUAL_INTERVAL_S, INTERVAL.least_s), INTERVAL.most_s)
        others_s = max((intervals_s[move] for move in sorted(moves)), key=_per_hour)
        if len(lines) == room or (others_s and _per_hour([*others_s, every_s]) > _MOST_BUSES):
            ledger.lose("bus line", stops[0], "other lines fill its streets")
            continue
        from_s = len(others_s) * _STAGGER_S % every_s or -math.inf
        lines.append(BusLine(ref, tuple(stops), every_s, from_s))
        for move in moves:
            intervals_s[move].append(every_s)
    _account_for(lines, locator, ledger)
    return tuple(sorted(_named(lines), key=lambda line: line.code))


def _per_hour(intervals_s: list[float]) -> float:
    return sum(3600 / each for each in intervals_s)


def _in_order(services: list[_Service]) -> Iterator[_Service]:
    """Those with a known interval first, and always that which serves the most new stops."""
    served = set[Tile]()
    while services:
        best = max(services, key=lambda each: (bool(each.every_s), len({*each.stops} - served)))
        services.remove(best)
        served.update(best.stops)
        yield best


def _services(city: City, locator: Locator, ledger: Ledger) -> Iterator[_Service]:
    """Of a number's variants, that with the most stops, and the best that comes back."""
    by_ref, ways = defaultdict[str, list[Route]](list), BusWays(city)
    for route in routes_of(locator.extract, locator.project, city.settings.keep_left):
        by_ref[route.tags.get("ref") or route.tags.get("name", "")].append(route)
    for ref, routes in by_ref.items():
        variants = [(_tiles(route.stops, locator), route) for route in routes]
        (there, route), *others = sorted(variants, key=lambda each: -len(each[0]))
        back = next((own for own, _ in others if len(own) > 1 and _is_opposed(own, there)), [])
        every_s = next(filter(None, (interval_s(each.tags) for each in (route, *routes))), None)
        stops = there + back[back[:1] == there[-1:] :]
        if not (parts := list(_parts(stops, ways, city.gateways))):
            ledger.lose("bus line", tile_at(route.start), "no street joins two of its stops")
        yield from (_Service(ref, *part, every_s) for part in parts)


def _tiles(stops: list[complex], locator: Locator) -> list[Tile]:
    tiles: list[Tile] = []
    for point in stops:
        tile = next(filter(None, map(locator.tile_of, locator.near(point, _ONE_STOP_TILES))), None)
        if tile and not (tiles and math.dist(tile, tiles[-1]) <= _ONE_STOP_TILES):
            tiles.append(tile)
    return tiles


def _is_opposed(one: list[Tile], other: list[Tile]) -> bool:
    return math.dist(one[0], other[-1]) + math.dist(one[-1], other[0]) < (
        math.dist(one[0], other[0]) + math.dist(one[-1], other[-1])
    )


def _parts(
    stops: list[Tile], ways: BusWays, gateways: frozenset[Tile]
) -> Iterator[tuple[list[Tile], set[_Move]]]:
    """A line leaves out a stop that it cannot get to, and ends where it cannot get on."""

    def is_direct(leg: Leg) -> bool:
        apart = math.dist(leg[0], leg[-1]) if leg else 0
        is_short = apart > 0 and len(leg) < 2 * apart + _DETOUR_TILES
        return is_short and gateways.isdisjoint(leg)

    while len(stops) > 1:
        legs = ways.legs(stops[:MAX_STOPS])
        good = len(list(takewhile(is_direct, legs)))
        if good == len(legs):
            yield stops[: good + 1], {move for leg in legs for move in pairwise(leg)}
        elif not legs[good] and any(map(is_direct, legs[good + 1 : good + 2])):
            stops = stops[: good + 1] + stops[good + 2 :]
            continue
        else:
            yield from _parts(stops[: good + 1], ways, gateways)
        stops = stops[good + 1 :]


def _named(lines: list[BusLine]) -> Iterator[BusLine]:
    """Each by its real number if that fits and is free, or else as nearly so as can be."""
    taken = set[str]()
    for line in sorted(lines, key=lambda line: not LINE_NAME.fullmatch(line.name)):
        bare = re.sub("[^0-9A-Za-z]", "", line.name)
        stem = (re.findall("[0-9]+", bare) or [bare])[0][:MAX_LINE_NAME]
        names = chain([bare, stem], (stem[:2] + letter for letter in "bcdef"), map(str, count(1)))
        name = next(n for n in names if LINE_NAME.fullmatch(n) and n.upper() not in taken)
        taken.add(name.upper())
        yield replace(line, name=name)


def _account_for(lines: list[BusLine], locator: Locator, ledger: Ledger) -> None:
    stops = np.array([complex(*stop) for stop in {stop for line in lines for stop in line.stops}])
    ledger.kept.update({"bus line": len(lines), "bus stop": len(stops)})
    for point in bus_stops(locator.extract, locator.project).tolist():
        if locator.project.is_in_town(point) and (abs(stops - point) > STATION_TILES).all():
            ledger.lose("bus stop", tile_at(point), "no line calls there")
