"""Bus lines: one for each real number, there and back, as many as the streets have room for."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count, pairwise
from typing import Final, NamedTuple

from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.settings import MAX_LINE_NAME, BusLine
from roadsim.mapfile.bus_ways import BusWays
from roadsim.mapfile.osm.data.routes import Route, interval_s, is_bus_stop, routes_of
from roadsim.mapfile.osm.rules.locator import Locator
from roadsim.mapfile.osm.rules.losses import Ledger
from roadsim.mapfile.osm.shapes import tile_at
from roadsim.mapfile.syntax.settings.bus_value import INTERVAL, LINE_NAME, MAX_BUS_LINES, MAX_STOPS

_USUAL_INTERVAL_S: Final = 15 * 60.0
_MOST_BUSES: Final = 24  # an hour, in one direction of a street. They stop in their lane
_ONE_STOP_TILES: Final = 3.0  # a stop's place in the road and its platform are often both listed
_STAGGER_S: Final = 60.0  # between the first buses of lines that share a street

_Move = tuple[Tile, Tile]


class _Service(NamedTuple):
    ref: str
    stops: list[Tile]
    every_s: float | None  # if the data says


def buses_of(city: City, locator: Locator, ledger: Ledger) -> tuple[BusLine, ...]:
    services = list(_in_order(list(_services(locator, city.settings.keep_left, ledger))))
    room, names = ledger.take_room(min(len(services), MAX_BUS_LINES), 0.5), _names(services)
    ways, lines = BusWays(city), list[BusLine]()
    intervals_s = defaultdict[_Move, list[float]](list)  # of the lines that make each
    for ref, wanted, every_s in services:
        every_s = min(max(every_s or _USUAL_INTERVAL_S, INTERVAL.least_s), INTERVAL.most_s)
        stops, moves = _reachable(wanted[:MAX_STOPS], ways)
        others_s = max((intervals_s[move] for move in moves), key=_per_hour, default=[])
        if not stops:
            ledger.lose("bus line", wanted[0], "no street leads from stop to stop")
        elif len(lines) == room or (others_s and _per_hour([*others_s, every_s]) > _MOST_BUSES):
            ledger.lose("bus line", wanted[0], "other lines fill its streets")
        else:
            from_s = len(others_s) * _STAGGER_S % every_s or -math.inf
            lines.append(BusLine(names[ref], tuple(stops), every_s, from_s))
            for move in moves:
                intervals_s[move].append(every_s)
    _account_for(lines, locator, ledger)
    return tuple(sorted(lines, key=lambda line: line.code))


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


def _services(locator: Locator, keep_left: bool, ledger: Ledger) -> Iterator[_Service]:
    """Of a number's variants, that with the most stops, and the best that comes back."""
    by_ref = defaultdict[str, list[Route]](list)
    for route in routes_of(locator.extract, locator.project, keep_left):
        by_ref[route.tags.get("ref") or route.tags.get("name", "")].append(route)
    for ref, routes in by_ref.items():
        variants = [(_tiles(route.stops, locator), route) for route in routes]
        (stops, route), *others = sorted(variants, key=lambda each: -len(each[0]))
        if len(stops) < 2:
            ledger.lose("bus line", tile_at(route.start), "it has under two stops on these streets")
            continue
        back = next((own for own, _ in others if len(own) > 1 and _is_opposed(own, stops)), [])
        every_s = next(filter(None, (interval_s(each.tags) for each in (route, *routes))), None)
        yield _Service(ref, stops + back[back[:1] == stops[-1:] :], every_s)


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


def _reachable(stops: list[Tile], ways: BusWays) -> tuple[list[Tile], set[_Move]]:
    """Those that a bus can call at in turn, and its moves from tile to tile."""
    while len(stops) > 1:
        legs = ways.legs(stops)
        if not any(legs):
            stops = stops[1:]
        elif missed := [nth for nth, leg in enumerate(legs, 1) if len(leg) < 2]:
            stops = [stop for nth, stop in enumerate(stops) if nth not in missed]
        else:
            return stops, {move for leg in legs for move in pairwise(leg)}
    return [], set()


def _names(services: list[_Service]) -> dict[str, str]:
    """By its real number: that if it fits, or else what is free of its parts, or of all numbers."""
    names, taken = {}, set[str]()
    for ref in sorted(
        (each.ref for each in services), key=lambda ref: not LINE_NAME.fullmatch(ref)
    ):
        bare, digits = re.sub("[^0-9A-Za-z]", "", ref), re.findall("[0-9]+", ref)
        parts = bare, *digits[:1], bare[-MAX_LINE_NAME:] if digits else bare[:MAX_LINE_NAME]
        fitting = chain(filter(LINE_NAME.fullmatch, parts), map(str, count(1)))
        names[ref] = next(name for name in fitting if name.upper() not in taken)
        taken.add(names[ref].upper())
    return names


def _account_for(lines: list[BusLine], locator: Locator, ledger: Ledger) -> None:
    stops = {stop for line in lines for stop in line.stops}
    ledger.kept.update({"bus line": len(lines), "bus stop": len(stops)})
    for node in locator.extract.tagged_nodes:
        if is_bus_stop(node.tags) and locator.project.is_in_town(
            point := locator.project(node.point)
        ):
            tile = tile_at(point)
            if all(math.dist(tile, stop) > 2 * _ONE_STOP_TILES for stop in stops):
                ledger.lose("bus stop", tile, "no line calls there")
