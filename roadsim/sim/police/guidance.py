"""Turning a target into an itinerary, by the same distance field that the player can see."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import groupby
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import STEP_X, STEP_Y, TILE_M, Tile, tile_at
from roadsim.compiled.jit import kernel, rule
from roadsim.compiled.records import NOBODY
from roadsim.network.ground import find_tile_under, tile_under
from roadsim.network.nearest import nearest_road
from roadsim.network.network import connectors_of, lane_beyond
from roadsim.network.routes import Field, Search, descend, ways_along
from roadsim.network.shapes import pose_on
from roadsim.sim.maneuvers import cruise
from roadsim.sim.state.car import traits_of
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.patience import STANDING_S
from roadsim.sim.state.route import find_tile, first_spot, lane_end_m, lane_of, plan_from, spot_at
from roadsim.sim.state.traffic import FAR, LEGS, Traffic

WORTH_TURNING_TILES: Final = 4
SAMPLE_M: Final = 3.0


class DrivenWay(NamedTuple):
    """The way that a car would really drive, from the tile that it is on."""

    tiles: list[Tile]  # none if there is no way
    turns_round: bool


class _Plan(NamedTuple):
    leg: int  # the first whose turn is still open
    junction_m: float  # to the end of that, or to the target if it comes sooner
    tiles: list[Tile]  # from there on
    turns_round: bool
    has_way: bool
    field: Field


class Guidance:
    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet
        self.search = Search(fleet.city)
        self._moves_between = lru_cache(256)(partial(_moves_between, self.search))

    def tile_under(self, car: int) -> Tile:
        """The road tile that a car is on, or nearest to."""
        city, body = self._fleet.city, self._fleet.traffic.bodies[car]
        tile = find_tile_under(self._fleet.traffic.network, body.x, body.y)
        return tile if city.is_road(tile) else nearest_road(city, tile) or tile

    def moves(self, car: int, target: Tile, closed: Iterable[Tile] = ()) -> int:
        """The fewest from a car to a tile, or -1 if there is no way."""
        x, y = here = self.tile_under(car)
        return int(self.search.field(target, [here], (t for t in closed if t != here))[y, x])

    def short_of_barrier(self, car: int, target: Tile) -> Tile:
        """The last tile that a car can reach on its way to one."""
        city, here = self._fleet.city, self.tile_under(car)
        if not city.barriers.is_gated(target):
            return target
        way = descend(city, self.search.field(target, [here]), here)
        return next((tile for tile in way[::-1] if not city.barriers.is_gated(tile)), target)

    def moves_between(self, one: int, other: int) -> int:
        """Whichever way is shorter, since a car may have just passed on a one-way street."""
        return self._moves_between(self.tile_under(one), self.tile_under(other))

    def ahead_m(self, car: int, target: Tile) -> float:
        """How far it is to a tile on the car's planned legs, or FAR."""
        return _look_for(self._fleet.traffic, car, *target, 0)[1]

    def is_bound_to_reach(self, car: int, target: Tile) -> bool:
        """Whether no turn is left open before a tile."""
        leg = _look_for(self._fleet.traffic, car, *target, 0)[0]
        return leg <= self._fleet.traffic.routes[car].reserved

    def may_turn_round(self, car: int) -> bool:
        return _may_turn_round(self._fleet.traffic, car)

    def fixture_before(self, car: int) -> int:
        """The id of a wreck or a roadblock that a car cannot get past, or 0."""
        wait = self._fleet.traffic.waits[car]
        is_stuck = wait.stopped_s >= STANDING_S and self.tiles_of_fixtures([wait.blocker_id])
        return int(wait.blocker_id) if is_stuck else 0

    def tiles_of_fixtures(self, ids: Iterable[int]) -> list[Tile]:
        """Of those among these cars that are still wrecks or roadblocks."""
        rows = (row for car_id in ids if (row := self._fleet.row(car_id)) is not None)
        return [self.tile_under(row) for row in rows if traits_of(self._fleet.traffic, row).barrier]

    def guide(
        self,
        car: int,
        target: Tile,
        closed: list[Tile],
        is_blocked: bool = False,
        may_turn: bool = True,
    ) -> bool:
        """Send a car to a target, round the closed tiles if it can. False if there is no way."""
        plan = self._plan(car, target, closed, is_blocked, may_turn)
        self._fleet.traffic.intents[car].turns_round = plan.turns_round
        self._send(car, plan.leg, ways_along(self._fleet.city, plan.tiles))
        return plan.has_way

    def course(
        self, car: int, target: Tile, closed: list[Tile], may_turn: bool = True
    ) -> DrivenWay:
        """What `guide` would have it drive. It changes nothing."""
        plan = self._plan(car, target, closed, False, may_turn)
        if plan.turns_round or not (plan.tiles and plan.junction_m < FAR):
            return DrivenWay(descend(self._fleet.city, plan.field, self.tile_under(car)), True)
        ahead = np.empty((max(int(plan.junction_m / SAMPLE_M), 0) + 1, 2), np.int32)
        _list_tiles_ahead(self._fleet.traffic, car, ahead)
        tiles = [(x, y) for x, y in ahead.tolist() if self._fleet.city.is_road((x, y))]
        return DrivenWay([tile for tile, _ in groupby(tiles + plan.tiles)], False)

    def _plan(
        self, car: int, target: Tile, closed: list[Tile], is_blocked: bool, may_turn: bool
    ) -> _Plan:
        traffic, city, here = self._fleet.traffic, self._fleet.city, self.tile_under(car)
        leg = self._first_open_leg(car)
        target_leg, target_m, junction_m = _look_for(traffic, car, *target, leg)
        bound, way = self._bound_for(car, leg)
        if not bound or target_leg <= leg:
            bound, junction_m = [target], target_m
        closed, ends = [tile for tile in closed if tile != here], [here, bound[-1]]
        field = self.search.field(target, ends, closed)
        may_turn = may_turn and self.may_turn_round(car)
        if closed and field[(here if may_turn else bound[-1])[::-1]] < 0:
            field, is_blocked = self.search.field(target, ends), False
        tiles = descend(city, field, bound[-1], way)
        onward = junction_m / TILE_M + len(tiles) - 1 if tiles and not is_blocked else math.inf
        fewest = int(field[here[::-1]]) if may_turn else -1
        is_level = not city.roads.is_flyover(here)  # or the number may be the other road's
        turns_round = bool(is_level and 0 <= fewest < onward - WORTH_TURNING_TILES)
        has_way = fewest >= 0 or (bool(tiles) and junction_m < FAR)
        return _Plan(
            leg, junction_m, bound[:-1] + tiles if tiles else [], turns_round, has_way, field
        )

    def _send(self, car: int, leg: int, ways: list[int]) -> None:
        self._fleet.store_itinerary(car, ways)
        _follow_itinerary(self._fleet.traffic, car, leg)

    def _first_open_leg(self, car: int) -> int:
        route = self._fleet.traffic.routes[car]
        return min(max(route.reserved, route.kept), LEGS - 1)

    def _bound_for(self, car: int, leg: int) -> tuple[list[Tile], int]:
        """The junction at the end of a leg, and the way in. At a ring, the next tile as well."""
        network = self._fleet.traffic.network
        lane = network.lanes[int(self._fleet.traffic.routes[car].lanes[leg])]
        if lane.junction == NOBODY:
            return [], 0
        junction = network.junctions[lane.junction]
        connector = network.connectors[lane.first_connector]
        (x, y), way = tile_at(junction.x, junction.y), connector.way_out
        if network.lanes[lane.first_exit + connector.exit].is_ring and lane.connectors == 1:
            return [(x, y), (x + STEP_X[way], y + STEP_Y[way])], way  # it cannot turn back there
        return [(x, y)], connector.way_in


def _moves_between(search: Search, one: Tile, other: Tile) -> int:
    ways = (one, other), (other, one)
    moves = [int(search.field(goal, [start])[start[::-1]]) for start, goal in ways]
    return min((count for count in moves if count >= 0), default=-1)


@rule
def find_ahead(traffic: Traffic, car: int, x: int, y: int) -> tuple[int, float]:
    """The planned leg on which a car reaches a tile, and how far that is, or FAR."""
    along_m = traffic.places[car].along_m
    leg, target_m = find_tile(traffic.network, traffic.routes[car], x, y, along_m)
    return leg, target_m - along_m if target_m < FAR else FAR


@kernel
def _look_for(traffic: Traffic, car: int, x: int, y: int, leg: int) -> tuple[int, float, float]:
    """The leg on which a car reaches a tile, how far that is, and how far the end of `leg` is."""
    target_leg, ahead_m = find_ahead(traffic, car, x, y)
    end_m = lane_end_m(traffic.network, traffic.routes[car], leg)
    return target_leg, ahead_m, end_m - traffic.places[car].along_m


@kernel
def _list_tiles_ahead(traffic: Traffic, car: int, tiles: NDArray[np.int32]) -> None:
    """The tile at each SAMPLE_M of its route."""
    network, route = traffic.network, traffic.routes[car]
    spot = first_spot(network, route, 0, 0.0)
    for index in range(len(tiles)):
        along_m = traffic.places[car].along_m + index * SAMPLE_M
        spot = spot_at(network, route, spot, along_m)
        x, y, _, _ = pose_on(network.pieces[spot.piece], along_m - spot.piece_m, 0.0)
        tiles[index, 0], tiles[index, 1] = tile_under(network, x + spot.origin_x, y + spot.origin_y)


@kernel
def _may_turn_round(traffic: Traffic, car: int) -> bool:
    return cruise.may_turn_round(traffic, car)


@kernel
def _follow_itinerary(traffic: Traffic, car: int, leg: int) -> None:
    """Its itinerary holds the way out of each junction, for which this puts the street."""
    network, route = traffic.network, traffic.routes[car]
    lane = lane_of(network, route, leg)
    for index in range(route.next_street, route.last_street):
        for row in connectors_of(lane):
            connector = network.connectors[row]
            if connector.is_usual and connector.way_out == traffic.itineraries[index]:
                lane = lane_beyond(network, lane, connector)
                break
        traffic.itineraries[index] = lane.street
    route.guided = True
    plan_from(traffic, route, traffic.drivers[car], leg)
