"""The cars, in terms that outlast any change to the tables or the map."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY, Table
from roadsim.network.network import Lane, Network, cell_of, connectors_of, spans_in, tile_of
from roadsim.sim.demand.drivers import equip_cars
from roadsim.sim.junctions.room import LAST_GATE, LONGEST_CHAIN
from roadsim.sim.maneuvers import dispatch, shunt
from roadsim.sim.physics.boxes import box_of
from roadsim.sim.physics.walls import nearest_wall
from roadsim.sim.snapshot.arrays import Snapshot, field_limits, require, require_within, take
from roadsim.sim.snapshot.buses import pack_buses
from roadsim.sim.snapshot.lights import pack_signals, unpack_signals
from roadsim.sim.state.car import axle_of, traits_of
from roadsim.sim.state.characters import QUALITIES
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.kinds import TRAITS
from roadsim.sim.state.levels import find_level, footing_of
from roadsim.sim.state.route import lane_of, plan_from
from roadsim.sim.state.settling import MISFIT_M, Fit, fit_on_pieces, settle, take_place
from roadsim.sim.state.traffic import FAR, Body, Traffic
from roadsim.sim.vehicles import Activity

# The fields that are stored as they are, by table.
FIELDS: Final = {
    "looks": ("id", "role", "model", "paint", "lamps", "activity"),
    "bodies": (
        *("x", "y", "heading", "speed", "forward_mps", "slip_mps", "spin", "curvature"),
        *("length", "width"),
    ),
    "drivers": ("dice", *QUALITIES[1:]),
    "damage": ("damaged", "wrecked_s", "fuse_s"),
    "maneuvers": ("errand_s",),
    "intents": ("parks", "leaving", "ticket_s"),
}
DENT_M: Final = 0.1
REACHED_M: Final = 1.0
OTHER_APPROACH_M: Final = 0.5  # so that a toss-up goes to the one that fits best


def pack_cars(fleet: Fleet) -> Snapshot:
    """`bound_x` and `bound_y` are where a car leaves the junctions it holds, or else 0."""
    traffic, network, kinds = fleet.traffic, fleet.traffic.network, fleet.traffic.maneuvers["kind"]
    cars = {
        f"car.{name}": getattr(traffic, table)[name]
        for table, names in FIELDS.items()
        for name in names
    }
    holders = np.flatnonzero((traffic.routes["reserved"] > 0) & TRAITS["in_flow"][kinds])
    last_leg = traffic.routes["reserved"][holders] - 1
    junctions = network.lanes["junction"][traffic.routes["lanes"][holders, last_leg]]
    connectors = traffic.routes["connectors"][holders, last_leg]
    for axis in "xy":
        bound_m = cars[f"car.bound_{axis}"] = np.zeros(len(fleet), np.float32)
        bound_m[holders] = (
            network.junctions[axis][junctions] + network.connectors[f"end_{axis}"][connectors]
        )
    limit_mps = np.float32(fleet.city.settings.speed_limit_mps)
    cars["car.top_speed"] = traffic.drivers["speed_factor"] * limit_mps
    cars["car.parked"] = TRAITS["at_curb"][kinds]
    cars["car.wrecked"] = TRAITS["activity"][kinds] == Activity.WRECKED
    return cars | pack_signals(traffic.signals[:]) | pack_buses(fleet)


def unpack_cars(snapshot: Snapshot, fleet: Fleet, find_lanes: bool) -> None:
    """Fill an empty fleet. With `find_lanes`, each car takes its place from its pose."""
    traffic, city, count = fleet.traffic, fleet.city, len(take(snapshot, "car.id", np.int32))
    limits = field_limits(city.width * TILE_M, city.height * TILE_M)

    def column(name: str, dtype: type | np.dtype[np.generic]) -> Table:
        values = take(snapshot, f"car.{name}", dtype, count)
        require_within(values, limits.get(name, (-FAR, FAR)), f"car.{name}")
        return values

    require(count == 0 or len(traffic.network.lanes) > 0, "car.x")
    fleet.make_room(count)
    traffic.show("cars", count)
    for table, names in FIELDS.items():
        for name in names:
            getattr(traffic, table)[name] = column(name, getattr(traffic, table).dtype[name])
    equip_cars(traffic, 0, count)
    traffic.drivers["speed_factor"] = (
        column("top_speed", np.float32) / city.settings.speed_limit_mps
    )
    traffic.maneuvers["kind"] = dispatch.afresh(
        column("wrecked", np.bool_), column("parked", np.bool_)
    )
    unpack_signals(snapshot, traffic)
    bounds = column("bound_x", np.float32), column("bound_y", np.float32)
    if find_lanes:
        _settle_all(traffic, *bounds)


@kernel
def _settle_all(traffic: Traffic, bound_x: Table, bound_y: Table) -> None:
    for car in range(len(traffic.bodies)):
        body, place = traffic.bodies[car], traffic.places[car]
        body.cos, body.sin = math.cos(body.heading), math.sin(body.heading)
        body.last_x, body.last_y, body.last_heading = body.x, body.y, body.heading
        find_level(traffic.network, body)
        fit = settle(traffic, car)
        # A building that stood back from an eased road may have come forward since.
        footing = footing_of(traffic.network, body)
        body.in_driveway |= nearest_wall(traffic.network, box_of(body), footing, 0.0)[0] < -DENT_M
        if traits_of(traffic, car).in_flow:
            if bound_x[car] > 0:
                head_for(traffic, car, fit, float(bound_x[car]), float(bound_y[car]))
            shunt.regain_line(traffic, car)
        place.astray = traffic.agenda[car].at_risk = not traits_of(traffic, car).routine
        place.cell = cell_of(traffic.network, tile_of(body.x), tile_of(body.y))
        traffic.pedals[car].swerve_mps2 = traffic.drivers[car].cornering_mps2


@rule
def head_for(traffic: Traffic, car: int, fit: Fit, x: float, y: float) -> None:
    """Give a car back the junctions that it held, if they still lead to this point."""
    network, route = traffic.network, traffic.routes[car]
    has_begun = fit.connector != NOBODY
    if has_begun:
        take_place(traffic, car, fit_toward(network, traffic.bodies[car], fit, x, y))
    for leg in range(LAST_GATE + LONGEST_CHAIN):
        lane = lane_of(network, route, leg)
        if lane.junction == NOBODY:
            return
        for row in connectors_of(lane) if leg > 0 or not has_begun else range(0, 0):
            if away_m(network, lane, row, x, y) < away_m(
                network, lane, route.connectors[leg], x, y
            ):
                route.connectors[leg] = row
        plan_from(traffic, route, traffic.drivers[car], leg + 1)
        if away_m(network, lane, route.connectors[leg], x, y) < REACHED_M:
            route.reserved = leg + 1
            return


@rule
def fit_toward(network: Network, body: Body, fit: Fit, x: float, y: float) -> Fit:
    """Of the ways through its junction that a body is about on, the one that ends nearest a point.

    Any approach will do, since the loop of a turn back passes over the ways of others.
    """
    junction, (axle_x, axle_y) = network.junctions[network.lanes[fit.lane].junction], axle_of(body)
    east, south, best, least_m = axle_x - junction.x, axle_y - junction.y, fit, FAR
    for span in spans_in(network, tile_of(junction.x), tile_of(junction.y)):
        approach = wide(network.spans[span].lane)
        lane = network.lanes[approach]
        for row in connectors_of(lane) if network.spans[span].piece == NOBODY else range(0, 0):
            first = network.connectors[row].first_piece
            on = fit_on_pieces(network, first, FAR, east, south, body.cos, body.sin)
            worse_m = on.misfit_m - fit.misfit_m
            cost_m = away_m(network, lane, row, x, y) + MISFIT_M * max(worse_m - 1.5, 0.0)
            cost_m += OTHER_APPROACH_M * (approach != fit.lane)
            if cost_m < least_m:
                along_m, least_m = lane.length_m + on.along_m, cost_m
                best = Fit(on.misfit_m, approach, row, along_m, on.offset_m, on.skew)
    return best


@rule
def away_m(network: Network, lane: Lane, row: int, x: float, y: float) -> float:
    """From the end of one of a lane's connectors to a point."""
    junction, connector = network.junctions[lane.junction], network.connectors[row]
    return math.hypot(junction.x + connector.end_x - x, junction.y + connector.end_y - y)
