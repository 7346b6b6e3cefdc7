"""The cars and lights, in terms that outlast any change to the tables or the map."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import kernel, rule
from roadsim.compiled.records import NOBODY, Table
from roadsim.network.network import cell_of, connectors_of, tile_of
from roadsim.sim.demand.drivers import equip_cars
from roadsim.sim.junctions.room import LAST_GATE, LONGEST_CHAIN
from roadsim.sim.maneuvers import dispatch, shunt
from roadsim.sim.snapshot.arrays import Snapshot, field_limits, require, require_within, take
from roadsim.sim.state.car import axle_of, traits_of
from roadsim.sim.state.characters import QUALITIES
from roadsim.sim.state.fleet import Fleet, show_stages
from roadsim.sim.state.kinds import TRAITS
from roadsim.sim.state.levels import find_level
from roadsim.sim.state.route import lane_of, plan_from
from roadsim.sim.state.settling import MISFIT_M, Fit, fit_on_pieces, settle, take_place
from roadsim.sim.state.traffic import FAR, Traffic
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
SIGNAL_FIELDS: Final = ("x", "y", "amber", "elapsed_s")
REACHED_M: Final = 1.0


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
    return cars | _pack_signals(traffic.signals[:])


def _pack_signals(signals: Table) -> Snapshot:
    """In a save, `group` is the stage, and `held` counts stages from 1."""
    stored = {name: signals[name] for name in SIGNAL_FIELDS} | {"group": signals["stage"]}
    if (signals["held"] != NOBODY).any():
        stored["held"] = (signals["held"] + 1).astype(np.uint8)
    return {f"signal.{name}": values for name, values in stored.items()}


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
    _unpack_signals(snapshot, traffic)
    bounds = column("bound_x", np.float32), column("bound_y", np.float32)
    if find_lanes:
        _settle_all(traffic, *bounds)


def _unpack_signals(snapshot: Snapshot, traffic: Traffic) -> None:
    """Lights that the snapshot does not know start afresh."""
    signals, count = traffic.signals, len(take(snapshot, "signal.x", np.int32))
    kinds = {name: signals.dtype[name] for name in SIGNAL_FIELDS}
    kinds |= dict.fromkeys(("group", "held")[: 1 + ("signal.held" in snapshot)], np.dtype(np.uint8))
    stored = {name: take(snapshot, f"signal.{name}", kind, count) for name, kind in kinds.items()}
    places = (table["y"].astype(np.int64) << 32 | table["x"] for table in (signals, stored))
    _, own, theirs = np.intersect1d(*places, return_indices=True)
    for name in SIGNAL_FIELDS:
        signals[name][own] = stored[name][theirs]
    signals["stage"][own] = stored["group"][theirs]
    show_stages(traffic.network, signals, signals["stage"])
    if "held" in stored:
        held = stored["held"][theirs].astype(int) - 1
        signals["held"][own] = np.where(held < traffic.network.plans["stages"][own], held, NOBODY)


@kernel
def _settle_all(traffic: Traffic, bound_x: Table, bound_y: Table) -> None:
    for car in range(len(traffic.bodies)):
        body, place = traffic.bodies[car], traffic.places[car]
        body.cos, body.sin = math.cos(body.heading), math.sin(body.heading)
        body.last_x, body.last_y, body.last_heading = body.x, body.y, body.heading
        find_level(traffic.network, body)
        fit = settle(traffic, car)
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
    network, route, body = traffic.network, traffic.routes[car], traffic.bodies[car]
    for leg in range(LAST_GATE + LONGEST_CHAIN):
        lane, nearest_m = lane_of(network, route, leg), FAR
        if lane.junction == NOBODY:
            return
        junction, (axle_x, axle_y) = network.junctions[lane.junction], axle_of(body)
        best, least_m = fit, FAR
        for row in connectors_of(lane):
            connector, misfit_m = network.connectors[row], 0.0
            away_m = math.hypot(junction.x + connector.end_x - x, junction.y + connector.end_y - y)
            on = fit
            if leg == 0 and fit.connector != NOBODY:  # it has begun its turn
                east, south = axle_x - junction.x, axle_y - junction.y
                on = fit_on_pieces(
                    network, connector.first_piece, FAR, east, south, body.cos, body.sin
                )
                on = Fit(
                    on.misfit_m, fit.lane, row, lane.length_m + on.along_m, on.offset_m, on.skew
                )
                misfit_m = MISFIT_M * max(on.misfit_m - fit.misfit_m - 1.5, 0.0)
            if away_m + misfit_m < least_m:
                best, least_m, nearest_m, route.connectors[leg] = on, away_m + misfit_m, away_m, row
        if leg == 0 and fit.connector != NOBODY:
            take_place(traffic, car, best)
        plan_from(traffic, route, traffic.drivers[car], leg + 1)
        if nearest_m < REACHED_M:
            route.reserved = leg + 1
            return
