"""Finding the lane under a pose: after a shunt, at the curb, or on a map that has been edited."""

from __future__ import annotations

import math
from typing import Final, NamedTuple

from roadsim.city.grid import Turn
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.ground import tile_under
from roadsim.network.network import (
    Network,
    connectors_of,
    is_closed,
    is_lawful,
    lane_beyond,
    spans_in,
    street_of,
)
from roadsim.network.shapes import QUARTER_TURN, clamp, locate
from roadsim.network.users import User
from roadsim.sim.state.car import axle_of, progress_m
from roadsim.sim.state.levels import Footing, footing_of, is_within_reach
from roadsim.sim.state.route import (
    connector_of,
    drop_itinerary,
    first_spot,
    lane_of,
    move_to_spot,
    plan_from,
    spot_at,
)
from roadsim.sim.state.traffic import FAR, AxlePose, Traffic
from roadsim.sim.vehicles import Role

MISFIT_M: Final = 8.0  # of offset, that are as bad as pointing a radian askew
SHUNNED_MISFIT_M: Final = 0.3  # so that no car turns back, or where it may not, for a toss-up


class Fit(NamedTuple):
    """How a rear axle's pose lies on a leg."""

    misfit_m: float
    lane: int
    connector: int  # or NOBODY, if it is not yet in the junction
    along_m: float
    offset_m: float
    skew: float  # as an angle


NO_FIT: Final = Fit(FAR, NOBODY, NOBODY, 0.0, 0.0, 0.0)


@rule
def fit_on_pieces(
    network: Network, first: int, to_m: float, x: float, y: float, cos: float, sin: float
) -> Fit:
    """The best fit on the pieces from `first` up to a distance along their chain."""
    best, row = NO_FIT, first
    while True:
        piece = network.pieces[row]
        along_m, offset_m, lane_cos, lane_sin = locate(piece, x, y)
        within_m = min(max(along_m, 0.0), piece.length_m - 1e-3)
        skew = math.atan2(sin * lane_cos - cos * lane_sin, cos * lane_cos + sin * lane_sin)
        misfit_m = abs(offset_m) + 2 * abs(along_m - within_m) + MISFIT_M * abs(skew)
        if misfit_m < best.misfit_m:
            best = Fit(misfit_m, wide(piece.lane), NOBODY, piece.start_m + within_m, offset_m, skew)
        if piece.is_last or piece.start_m + piece.length_m > to_m - 0.01:
            return best
        row += 1


@rule
def fit_in_tile(
    network: Network, tile_x: int, tile_y: int, pose: AxlePose, footing: Footing
) -> Fit:
    best, (x, y, cos, sin) = NO_FIT, pose
    for span_row in spans_in(network, tile_x, tile_y):
        span = network.spans[span_row]
        if not is_within_reach(network, span, tile_x, tile_y, footing):
            continue
        if span.piece != NOBODY:
            fit = fit_on_pieces(network, span.piece, span.from_m + span.length_m, x, y, cos, sin)
            best = fit if fit.misfit_m < best.misfit_m else best
            continue
        lane = network.lanes[span.lane]
        junction = network.junctions[lane.junction]
        for row in connectors_of(lane):
            connector = network.connectors[row]
            east, south = x - junction.x, y - junction.y
            fit = fit_on_pieces(network, connector.first_piece, FAR, east, south, cos, sin)
            is_shunned = connector.turn == Turn.BACK or not is_lawful(connector, User.CAR.value)
            is_shunned |= is_closed(lane_beyond(network, lane, connector))
            misfit_m = fit.misfit_m + SHUNNED_MISFIT_M * is_shunned
            if misfit_m < best.misfit_m:
                along_m = lane.length_m + fit.along_m
                best = Fit(misfit_m, wide(span.lane), row, along_m, fit.offset_m, fit.skew)
    return best


@rule
def nearest_fit(network: Network, pose: AxlePose, footing: Footing) -> Fit:
    """The best fit on the tile under a pose, or else on the nearest roads."""
    best, (x, y) = NO_FIT, tile_under(network, pose[0], pose[1])
    reach = int(footing.level != 0)  # the nearest center line may be that of the other road
    widest = max(network.extent[0].width, network.extent[0].height)
    while best.lane == NOBODY and reach <= 2 * widest + 1:
        for tile_y in range(y - reach, y + reach + 1):
            for tile_x in range(x - reach, x + reach + 1):
                fit = fit_in_tile(network, tile_x, tile_y, pose, footing)
                best = fit if fit.misfit_m < best.misfit_m else best
        reach = 2 * reach + 1
    return best


@rule
def settle(traffic: Traffic, car: int) -> Fit:
    """Give a car the place that its body is in, and a new route from there."""
    body = traffic.bodies[car]
    x, y = axle_of(body)
    fit = nearest_fit(
        traffic.network, (x, y, body.cos, body.sin), footing_of(traffic.network, body)
    )
    take_place(traffic, car, fit)
    leave_if_trapped(traffic, car)
    return fit


@rule
def leave_if_trapped(traffic: Traffic, car: int) -> None:
    route = traffic.routes[car]
    wanders = traffic.looks[car].role != Role.POLICE and not route.on_trip
    if wanders and street_of(traffic.network, lane_of(traffic.network, route, 0)).is_trap:
        traffic.intents[car].leaving = traffic.intents[car].parks = True


@rule
def take_place(traffic: Traffic, car: int, fit: Fit) -> None:
    network, place, route = traffic.network, traffic.places[car], traffic.routes[car]
    drop_itinerary(route)
    route.leaves = False
    route.lanes[0], route.reserved, route.kept, route.trespasses = fit.lane, 0, 0, False
    if fit.connector != NOBODY:
        route.connectors[0], route.kept = fit.connector, 1
    plan_from(traffic, route, traffic.drivers[car], route.kept)
    route.kept *= not connector_of(network, route, 0).is_stub  # beyond which nothing lies
    move_to_spot(place, spot_at(network, route, first_spot(network, route, 0, 0.0), fit.along_m))
    place.odometer_m = progress_m(place) - fit.along_m
    place.along_m, place.offset_m = fit.along_m, fit.offset_m
    place.skew = math.sin(clamp(fit.skew, QUARTER_TURN))
