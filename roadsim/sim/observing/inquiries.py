"""What an onlooker may ask about a trip or a street. None of it changes the world."""

from __future__ import annotations

import math
from typing import Final, cast

import numpy as np
from numpy.typing import NDArray

from roadsim.city.curves import Curve, Pose
from roadsim.city.grid import STEP_X, STEP_Y, TILE_M, Tile
from roadsim.compiled.jit import kernel, wide
from roadsim.compiled.records import NOBODY, Table, raw
from roadsim.network.driveways import Door, middle_m, near_span, pose_by
from roadsim.network.network import Network, spans_in, street_of
from roadsim.network.pieces import from_center_m
from roadsim.sim.maneuvers import turn_in
from roadsim.sim.routing.guidance import trace_way
from roadsim.sim.routing.usage import cars_an_hour, delay_s
from roadsim.sim.state.kinds import TRAITS
from roadsim.sim.state.traffic import LEGS, Traffic
from roadsim.sim.trips import Progress, StreetUse, Trip

MOST_LANES: Final = 2000  # of a route that are shown
DOORSTEP_M: Final = 8.4  # from the center line
ARC_STEP_M: Final = 3.0


def progress_of(traffic: Traffic, car: int) -> Progress | None:
    journey, trips = traffic.journeys[car], traffic.trips[:]
    row = int(np.searchsorted(trips["id"], journey.trip))
    if row == len(trips) or trips["id"][row] != journey.trip:
        return None
    trip = cast(Trip, raw(trips)[row : row + 1].copy().view(trips.dtype)[0])
    return Progress(trip, trip.start_s - trip.due_s + journey.lost_s, _route_m(traffic, car))


def _route_m(traffic: Traffic, car: int) -> NDArray[np.float64]:
    network, body, journey = traffic.network, traffic.bodies[car], traffic.journeys[car]
    points, lanes = [complex(body.x, body.y)], np.empty(MOST_LANES, np.int32)
    if not turn_in.is_turning_in(traffic, car) and journey.door_way != NOBODY:
        *passed, last = lanes[: trace_way(traffic, car, lanes)].tolist()
        from_m = traffic.places[car].along_m + body.nose_m
        for lane in passed:
            points += _points(network, lane, from_m, math.inf)
            from_m = 0.0
        spans = (network.spans[row] for row in _spans(network, journey.door_x, journey.door_y))
        ends_m = [
            span.from_m + min(span.length_m, TILE_M) / 2 for span in spans if span.lane == last
        ]
        points += _points(
            network,
            last,
            from_m,
            min((m for m in ends_m if m > from_m - TILE_M / 2), default=math.inf),
        )
    points.append(
        complex(*_doorstep(network, journey.door_x, journey.door_y, journey.door_way & 3))
    )
    return np.array(points).view(np.float64).reshape(-1, 2)


@kernel
def _doorstep(network: Network, x: int, y: int, way: int) -> tuple[float, float]:
    row = near_span(network, Door(x, y, way))
    if row == NOBODY:
        return (x + 0.5) * TILE_M + DOORSTEP_M * STEP_X[way], (
            y + 0.5
        ) * TILE_M + DOORSTEP_M * STEP_Y[way]
    span = network.spans[row]
    return pose_by(
        network, span, middle_m(span), DOORSTEP_M - from_center_m(network.pieces[span.piece])
    )[:2]


def _points(network: Network, lane: int, from_m: float, to_m: float) -> list[complex]:
    points, row = [], network.lanes[lane].first_piece
    while row != NOBODY:
        piece = network.pieces[row]
        start_m, end_m = max(from_m - piece.start_m, 0.0), min(to_m - piece.start_m, piece.length_m)
        if end_m > start_m:
            pose = Pose(complex(piece.x, piece.y), complex(piece.cos, piece.sin))
            part = Curve(
                pose.after(piece.curvature, start_m), ((piece.curvature, end_m - start_m),)
            )
            points += part.points(ARC_STEP_M if piece.curvature else piece.length_m).tolist()
        row = NOBODY if piece.is_last else row + 1
    return points


def _spans(network: Network, x: int, y: int) -> range:
    cell = (y + 1) * (network.extent[0].width + 2) + x + 1
    return range(network.first_span[cell], network.first_span[cell + 1])


def street_use_at(traffic: Traffic, tile: Tile) -> StreetUse | None:
    """For a tile on the map."""
    spans = traffic.network.spans[:][_spans(traffic.network, *tile)]
    if len(spans) == 0 or (spans["piece"] == NOBODY).any():
        return None
    legs, trips = np.empty(len(traffic.routes), np.int8), traffic.trips[:]
    flow, lost_s = _use(traffic, int(tile[0]), int(tile[1]), legs)
    is_on_it = (legs == 0) & TRAITS["in_flow"][traffic.maneuvers["kind"]]
    users = np.isin(trips["id"], traffic.journeys["trip"][legs >= 0])
    return StreetUse(flow, lost_s, int(is_on_it.sum()), raw(trips)[users].view(trips.dtype))


@kernel
def _use(traffic: Traffic, x: int, y: int, legs: Table) -> tuple[float, float]:
    """The flow and the mean delay. Notes for each car the leg on which it is there, or -1."""
    network, flow, lost_s = traffic.network, 0.0, 0.0
    legs[:] = NOBODY
    for index in spans_in(network, x, y):
        row = wide(network.spans[index].lane)
        if row == street_of(network, network.lanes[row]).first_lane:
            street = network.lanes[row].street
            flow += cars_an_hour(traffic, street)
            lost_s += cars_an_hour(traffic, street) * delay_s(traffic, street)
        for car in range(len(legs)):
            route = traffic.routes[car]
            for leg in range(min(max(wide(route.planned_legs), 1), LEGS)):
                if route.lanes[leg] == row and (legs[car] == NOBODY or leg < legs[car]):
                    legs[car] = leg
    return flow, lost_s / max(flow, 1e-9)
