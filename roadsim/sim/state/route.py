"""Planning a route's legs, and walking along them.

Every distance here counts from the start of the route's first leg, as a car's `along_m` does.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import (
    STOP_LINE_M,
    Connector,
    Lane,
    Network,
    connector_to,
    connectors_of,
    first_lane_of,
    is_lawful,
    lane_beyond,
    may_enter,
    neighbor,
    spans_in,
    stop_line_m,
    street_beyond,
    street_of,
)
from roadsim.network.pieces import piece_beside
from roadsim.sim.state.car import roll
from roadsim.sim.state.traffic import FAR, LEGS, Driver, Occupancy, Place, Route, Traffic

RING_LEGS: Final = 4  # at most, in one lap of a roundabout
SECOND_LAP_APPEAL: Final = 1e-3
NO_GATE_M: Final = 1000.0  # further on, for a car that leaves the streets before it


class RoutePiece(NamedTuple):
    """A piece of a route."""

    leg: int
    piece: int
    leg_m: float  # where that leg starts
    piece_m: float  # where the piece starts
    origin_x: float
    origin_y: float


@rule
def lane_of(network: Network, route: Route, leg: int) -> Lane:
    return network.lanes[int(route.lanes[leg])]


@rule
def occupancy_of(traffic: Traffic, route: Route, leg: int) -> Occupancy:
    return traffic.occupancy[int(route.lanes[leg])]


@rule
def connector_of(network: Network, route: Route, leg: int) -> Connector:
    return network.connectors[int(route.connectors[leg])]


@rule
def leg_length_m(network: Network, route: Route, leg: int) -> float:
    connector = connector_of(network, route, leg)
    return lane_of(network, route, leg).length_m + connector.length_m


@rule
def leg_start_m(network: Network, route: Route, leg: int) -> float:
    start_m = 0.0
    for earlier in range(leg):
        start_m += leg_length_m(network, route, earlier)
    return start_m


@rule
def lane_end_m(network: Network, route: Route, leg: int) -> float:
    return leg_start_m(network, route, leg) + lane_of(network, route, leg).length_m


@rule
def street_m(traffic: Traffic, car: int) -> float:
    """How far along its street a car is, as the first lane measures it."""
    network, place = traffic.network, traffic.places[car]
    lane, piece = lane_of(network, traffic.routes[car], 0), network.pieces[place.piece]
    row, side = street_of(network, lane).first_lane, wide(network.extent[0].side)
    if traffic.routes[car].lanes[0] == row:
        return place.along_m
    if piece.lane == NOBODY:
        return first_lane_of(network, lane.street).length_m + place.along_m - lane.length_m
    first, side = piece, -side if neighbor(lane, side) == NOBODY else side
    while first.lane != row:
        first = network.pieces[piece_beside(first, side)]
    return first.start_m + (place.along_m - place.piece_m) * first.length_m / piece.length_m


@rule
def spot_of(place: Place) -> RoutePiece:
    return RoutePiece(
        0, wide(place.piece), 0.0, place.piece_m, wide(place.origin_x), wide(place.origin_y)
    )


@rule
def spot_end_m(network: Network, spot: RoutePiece) -> float:
    return spot.piece_m + network.pieces[spot.piece].length_m


@rule
def first_spot(network: Network, route: Route, leg: int, leg_m: float) -> RoutePiece:
    piece = lane_of(network, route, leg).first_piece
    if piece == NOBODY:
        return connector_spot(network, route, leg, leg_m)
    return RoutePiece(leg, wide(piece), leg_m, leg_m, 0.0, 0.0)


@rule
def connector_spot(network: Network, route: Route, leg: int, leg_m: float) -> RoutePiece:
    lane, connector = lane_of(network, route, leg), connector_of(network, route, leg)
    junction, line_m = network.junctions[lane.junction], leg_m + lane.length_m
    return RoutePiece(
        leg, wide(connector.first_piece), leg_m, line_m, wide(junction.x), wide(junction.y)
    )


@rule
def next_spot(network: Network, route: Route, spot: RoutePiece) -> RoutePiece:
    piece, end_m = network.pieces[spot.piece], spot_end_m(network, spot)
    if not piece.is_last:
        return RoutePiece(spot.leg, spot.piece + 1, spot.leg_m, end_m, spot.origin_x, spot.origin_y)
    if piece.lane != NOBODY and network.lanes[piece.lane].junction != NOBODY:
        return connector_spot(network, route, spot.leg, spot.leg_m)
    return first_spot(network, route, min(spot.leg + 1, LEGS - 1), end_m)


@rule
def spot_at(network: Network, route: Route, spot: RoutePiece, along_m: float) -> RoutePiece:
    """The piece at a distance, looking on from `spot`."""
    while along_m >= spot_end_m(network, spot) and spot.leg < LEGS - 1:
        spot = next_spot(network, route, spot)
    return spot


@rule
def leaves_map_by(route: Route, lane: Lane) -> bool:
    return route.on_trip and lane.junction == route.gateway != NOBODY


@hot_rule
def next_gate(network: Network, route: Route) -> tuple[int, float]:
    """The first leg whose junction the car may not enter yet, and where that begins for it."""
    leg = route.reserved if lane_of(network, route, 0).junction != NOBODY else LEGS - 2
    gate_m = (
        leg_start_m(network, route, leg) + stop_line_m(lane_of(network, route, leg)) + STOP_LINE_M
    )
    return leg, gate_m + (NO_GATE_M if route.leaves else 0.0)


@rule
def find_tile(network: Network, route: Route, x: int, y: int, from_m: float) -> tuple[int, float]:
    """The first leg that crosses a tile beyond `from_m`, and where it enters the tile."""
    leg_m = 0.0
    for leg in range(LEGS):
        enters_m = FAR
        for row in spans_in(network, x, y):
            span = network.spans[row]
            if span.lane == route.lanes[leg] and leg_m + span.from_m + span.length_m > from_m:
                enters_m = min(enters_m, leg_m + span.from_m)
        if enters_m < FAR:
            return leg, enters_m
        leg_m += leg_length_m(network, route, leg)
    return LEGS, FAR


@rule
def choose_connector(traffic: Traffic, route: Route, driver: Driver, leg: int) -> int:
    """The itinerary's next, or else one at random."""
    network, lane = traffic.network, lane_of(traffic.network, route, leg)
    if route.next_street < route.last_street:
        route.next_street += 1
        row = connector_to(network, lane, int(traffic.itineraries[route.next_street - 1]))
        if row != NOBODY:
            return row
    chance = 0.0
    for row in connectors_of(lane):
        chance += appeal_of(network, route, driver, leg, row)
    chance *= roll(driver)
    for row in connectors_of(lane):
        chance -= appeal_of(network, route, driver, leg, row)
        if chance < 0:
            return row
    return last_resort(network, route, lane)


@rule
def last_resort(network: Network, route: Route, lane: Lane) -> int:
    """Where no way on has any appeal: the first that is open and lawful, or the nearest to that."""
    best, most = NOBODY, -1
    for row in connectors_of(lane):
        connector = network.connectors[row]
        merit = 2 * may_enter(lane_beyond(network, lane, connector), route.user)
        merit += is_lawful(connector, route.user)
        if connector.is_usual and merit > most:
            best, most = row, merit
    return best


@rule
def appeal_of(network: Network, route: Route, driver: Driver, leg: int, row: int) -> float:
    connector = network.connectors[row]
    onward = lane_of(network, route, leg).first_exit + connector.exit
    appeal = connector.appeal * (connector.appeal if driver.shuns_turns else 1.0)
    if connector.circles:
        for earlier in range(max(leg - RING_LEGS + 1, 0), leg + 1):
            appeal *= SECOND_LAP_APPEAL if route.lanes[earlier] == onward else 1.0
    return appeal * network.lanes[onward].appeal


@rule
def may_stray_into(network: Network, route: Route, lane: Lane) -> bool:
    """Whether a car could leave its route by this lane, and lose nothing but time."""
    return street_of(network, lane).has_way_back if route.on_trip else lane.appeal > 0


@rule
def lead_into(network: Network, route: Route, leg: int) -> None:
    """Make a leg's lane the one that the connector before it leads to."""
    if leg > 0:
        connector = connector_of(network, route, leg - 1)
        route.lanes[leg] = lane_of(network, route, leg - 1).first_exit + connector.exit


@rule
def plan_from(traffic: Traffic, route: Route, driver: Driver, first_leg: int) -> None:
    """Choose anew the connector of this leg, and all that follows."""
    for leg in range(first_leg, LEGS):
        lead_into(traffic.network, route, leg)
        route.connectors[leg] = choose_connector(traffic, route, driver, leg)


@rule
def keep_turns_from(network: Network, route: Route, first_leg: int) -> None:
    """Take the same streets as before, now that this leg is in another of its lanes."""
    for leg in range(first_leg, LEGS):
        street = lane_of(network, route, leg).street
        lead_into(network, route, leg)
        lane = lane_of(network, route, leg)
        is_same = lane.street == street  # beyond a stub, the legs are only there to fill the row
        route.connectors[leg] = (
            same_turn(network, route, leg, lane) if is_same else lane.first_connector
        )


@rule
def same_turn(network: Network, route: Route, leg: int, lane: Lane) -> int:
    """The connector from any lane of a leg's street into the street that the route takes next."""
    connector = connector_of(network, route, leg)
    if connector.is_stub:
        return wide(lane.first_connector)
    return connector_to(network, lane, street_beyond(network, lane, connector))


@rule
def drop_itinerary(route: Route) -> None:
    route.guided, route.next_street, route.last_street = False, 0, 0


@rule
def finish_leg(traffic: Traffic, car: int) -> None:
    route = traffic.routes[car]
    for leg in range(1, LEGS):
        route.lanes[leg - 1], route.connectors[leg - 1] = route.lanes[leg], route.connectors[leg]
    route.reserved, route.kept = max(route.reserved - 1, 0), max(route.kept - 1, 0)
    route.planned_legs = max(route.planned_legs - 1, 0)
    route.trespasses = route.trespasses and route.reserved > 0
    plan_from(traffic, route, traffic.drivers[car], LEGS - 1)


@rule
def move_to_spot(place: Place, spot: RoutePiece) -> None:
    place.piece, place.piece_m = spot.piece, spot.piece_m - spot.leg_m
    place.origin_x, place.origin_y = spot.origin_x, spot.origin_y
