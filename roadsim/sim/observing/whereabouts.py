"""Places in the network's lanes: where the vehicles are, and where trips would begin and end."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY, Exact, Flag, Rows, Table, Whole, new_rows
from roadsim.network.driveways import Door, easiest_span, is_gateway, middle_m, side_of
from roadsim.network.network import Network, is_closed, spans_in
from roadsim.network.users import User
from roadsim.sim.demand.starting import Entry, choose_direction, door_for
from roadsim.sim.routing.any_driveway import first_lane_in
from roadsim.sim.routing.search import CROSSING_S, Query, find_way
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.trips import Trip

LEGS_SEEN: Final = 5  # of a route. No vehicle gets further in a second


class Sightings(NamedTuple):
    """Of vehicles, each at some moment."""

    time_s: Table
    id: Table
    lanes: Table  # of its route
    along_m: Table
    progress_m: Table
    speed: Table
    maneuver: Table


class TripEnds:
    """Where a trip would join the streets and leave them, if it set off now."""

    from_m: Exact
    to_m: Exact
    from_lane: Whole
    to_lane: Whole  # or NOBODY, if it has no route
    by_gateway: Flag  # it comes in


def sightings(traffic: Traffic, time_s: float) -> Sightings:
    along_m = traffic.places["along_m"].copy()
    return Sightings(
        np.full(len(along_m), time_s),
        traffic.looks["id"].copy(),
        traffic.routes["lanes"][:, :LEGS_SEEN].copy(),
        along_m,
        along_m + traffic.places["odometer_m"],
        traffic.bodies["speed"].copy(),
        traffic.maneuvers["kind"].copy(),
    )


def ends_of(traffic: Traffic, trips: Table) -> Rows[TripEnds]:
    ends = new_rows(TripEnds, len(trips))
    ends["to_lane"] = NOBODY
    _find_ends(traffic, trips, ends)  # type: ignore[arg-type]
    return ends


@kernel
def _find_ends(traffic: Traffic, trips: Rows[Trip], ends: Rows[TripEnds]) -> None:
    network = traffic.network
    for row in range(len(trips)):
        trip, own = trips[row], ends[row]
        goal = door_for(traffic, trip.to_x, trip.to_y)
        entry = _easiest_entry(network, door_for(traffic, trip.from_x, trip.from_y))
        if entry.lane != NOBODY and goal.way != NOBODY and not is_closed(network.lanes[entry.lane]):
            entry, way = choose_direction(traffic, entry, goal, row)
            if way.cost_s < FAR:
                own.from_lane, own.by_gateway = entry.lane, entry.span == NOBODY
                own.from_m = -TILE_M if own.by_gateway else middle_m(network.spans[entry.span])
                _find_goal(traffic, own, goal, row)


@rule
def _easiest_entry(network: Network, door: Door) -> Entry:
    if door.way == NOBODY:
        return Entry(door, NOBODY, NOBODY, 0.0)
    if is_gateway(network, door):
        return Entry(door, first_lane_in(network, door), NOBODY, 0.0)
    row = easiest_span(network, door)
    return Entry(door, wide(network.spans[row].lane), wide(row), 0.0)


@rule
def _find_goal(traffic: Traffic, own: TripEnds, goal: Door, taste: int) -> None:
    network, lane = traffic.network, wide(own.from_lane)
    query = Query(lane, own.from_m, goal, taste, CROSSING_S, User.CAR.value, NOBODY, FAR)
    way = find_way(traffic, query)
    street = wide(traffic.found[0]) if way.turns else wide(network.lanes[lane].street)
    for row in spans_in(network, goal.x, goal.y):
        span = network.spans[row]
        is_across = side_of(span, goal) != network.extent[0].side
        # A blind road passes the door twice.
        is_better = own.to_lane == NOBODY or is_across == way.crosses
        if way.cost_s < FAR and network.lanes[span.lane].street == street and is_better:
            own.to_lane, own.to_m = span.lane, middle_m(span)
