"""Turning a target into an itinerary, by the same distance field that the player can see."""

from __future__ import annotations

import math
from typing import Final

from roadsim.jit import kernel
from roadsim.mapfile.grid import STEP_X, STEP_Y, TILE_M, Form, Tile, tile_at
from roadsim.network.nearest import nearest_road
from roadsim.network.network import Turn
from roadsim.network.routes import Search, descend, ways_along
from roadsim.records import NOBODY
from roadsim.sim.maneuvers.cruise import may_turn_round
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.route import find_tile, lane_end_m, plan_from
from roadsim.sim.state.traffic import FAR, LEGS, Traffic

WORTH_TURNING_TILES: Final = 4


class Guidance:
    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet
        self.search = Search(fleet.city)

    def tile_under(self, car: int) -> Tile:
        """The road tile that a car is on, or nearest to."""
        city, body = self._fleet.city, self._fleet.traffic.bodies[car]
        tile = tile_at(body.x, body.y)
        return tile if city.is_road(tile) else nearest_road(city, tile) or tile

    def moves(self, car: int, target: Tile) -> int:
        """The fewest from a car to a tile, or -1 if there is no way."""
        x, y = self.tile_under(car)
        return int(self.search.field(target, until=[(x, y)])[y, x])

    def ahead_m(self, car: int, target: Tile) -> float:
        """How far it is to a tile on the car's planned legs, or FAR."""
        return _look_for(self._fleet.traffic, car, *target, 0)[1]

    def guide(self, car: int, target: Tile, closed: list[Tile], is_blocked: bool) -> bool:
        """Send a car to a target, round the closed tiles if it can. False if there is no way."""
        traffic, city, here = self._fleet.traffic, self._fleet.city, self.tile_under(car)
        leg = self._first_open_leg(car)
        target_leg, target_m, junction_m = _look_for(traffic, car, *target, leg)
        bound, way = self._bound_for(car, leg)
        if not bound or target_leg <= leg:
            bound, junction_m = [target], target_m
        closed, ends = [tile for tile in closed if tile != here], [here, bound[-1]]
        field = self.search.field(target, ends, closed)
        may_turn = _may_turn_round(traffic, car)
        if closed and field[(here if may_turn else bound[-1])[::-1]] < 0:
            field, is_blocked = self.search.field(target, ends), False
        tiles = descend(city, field, bound[-1], way)
        onward = junction_m / TILE_M + len(tiles) - 1 if tiles and not is_blocked else math.inf
        fewest = int(field[here[::-1]]) if may_turn else -1
        is_level = city.forms[here[::-1]] != Form.FLYOVER  # or the number may be the other road's
        traffic.intents[car].turns_round = is_level and 0 <= fewest < onward - WORTH_TURNING_TILES
        self._send(car, leg, ways_along(city, bound[:-1] + tiles) if tiles else [])
        return fewest >= 0 or (bool(tiles) and junction_m < FAR)

    def flee(self, car: int, x_m: float, y_m: float) -> None:
        """Have a car take the exit of its next junction that is furthest from a point."""
        traffic, leg = self._fleet.traffic, self._first_open_leg(car)
        lane = traffic.network.lanes[int(traffic.routes[car].lanes[leg])]
        if lane.junction != NOBODY and not lane.is_ring:
            junction = traffic.network.junctions[lane.junction]
            ways = traffic.network.connectors[lane.first_connector :][: lane.connectors]
            east, south = junction.x + ways["end_x"] - x_m, junction.y + ways["end_y"] - y_m
            has_way_back = (
                traffic.network.lanes["appeal"][lane.first_exit + ways["exit"].astype(int)] > 0
            )
            away_m2 = (1 + (east**2 + south**2) * (ways["turn"] != Turn.BACK)) * has_way_back
            self._send(car, leg, [int(ways["way_out"][away_m2.argmax()])])

    def _first_open_leg(self, car: int) -> int:
        route = self._fleet.traffic.routes[car]
        return min(max(route.reserved, route.kept), LEGS - 1)

    def _bound_for(self, car: int, leg: int) -> tuple[list[Tile], int]:
        """The junction at the end of a leg, and the way in. At a ring, the next tile as well."""
        network = self._fleet.traffic.network
        lane = network.lanes[int(self._fleet.traffic.routes[car].lanes[leg])]
        if lane.junction == NOBODY:
            return [], 0
        junction, connector = (
            network.junctions[lane.junction],
            network.connectors[lane.first_connector],
        )
        (x, y), way = tile_at(junction.x, junction.y), connector.way_out
        if network.lanes[lane.first_exit + connector.exit].is_ring and lane.connectors == 1:
            return [(x, y), (x + STEP_X[way], y + STEP_Y[way])], way  # it cannot turn back there
        return [(x, y)], connector.way_in

    def _send(self, car: int, leg: int, ways: list[int]) -> None:
        self._fleet.store_itinerary(car, ways)
        _follow_itinerary(self._fleet.traffic, car, leg)


@kernel
def _look_for(traffic: Traffic, car: int, x: int, y: int, leg: int) -> tuple[int, float, float]:
    """The leg on which a car reaches a tile, how far that is, and how far the end of `leg` is."""
    route, along_m = traffic.routes[car], traffic.places[car].along_m
    target_leg, target_m = find_tile(traffic.network, route, x, y, along_m)
    ahead_m = target_m - along_m if target_m < FAR else FAR
    return target_leg, ahead_m, lane_end_m(traffic.network, route, leg) - along_m


@kernel
def _may_turn_round(traffic: Traffic, car: int) -> bool:
    return may_turn_round(traffic, car)


@kernel
def _follow_itinerary(traffic: Traffic, car: int, leg: int) -> None:
    traffic.routes[car].guided = True
    plan_from(traffic, traffic.routes[car], traffic.drivers[car], leg)
