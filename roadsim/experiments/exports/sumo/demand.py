"""Who drives: the kinds of vehicle, the trips, and the bus lines with their stops."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, Final
from xml.etree.ElementTree import Element

import numpy as np

from roadsim.city.settings import Settings, line_name
from roadsim.compiled.records import NOBODY, Table
from roadsim.experiments.exports.sumo.edges import Edges
from roadsim.experiments.exports.sumo.elements import element
from roadsim.network.driveways import Door, is_gateway, middle_m, near_span
from roadsim.sim.demand.drivers import PRIVATE_MODELS, WORK_MODELS
from roadsim.sim.routing.any_driveway import first_lane_in
from roadsim.sim.state.characters import characters_of
from roadsim.sim.state.transit import DOORS_S, Line
from roadsim.sim.transit.berths import BUS_M
from roadsim.sim.transit.lines import departure_s
from roadsim.sim.transit.ways import goal_at
from roadsim.sim.vehicles import BUS_NOSE_M, LONGEST_NOSE_M, MODELS, Role
from roadsim.sim.world import Simulation

CLASSES: Final = {
    Role.CAREFUL: "passenger",
    Role.RECKLESS: "passenger",
    Role.SLOW: "truck",
    Role.DELIVERY: "delivery",
    Role.BUS: "bus",
}


def vehicle_types(settings: Settings) -> Iterator[Element]:
    """One for each role. Of a driver's qualities, SUMO varies only the speed."""
    characters = characters_of(settings)
    for role, kind in CLASSES.items():
        models = [
            MODELS[n] for n in ([WORK_MODELS[role]] if role in WORK_MODELS else PRIVATE_MODELS)
        ]
        driver = characters[role]
        mean, most = driver.speed_factor, driver.speed_factor * settings.variety
        spread = mean, most / math.sqrt(3), mean - most, mean + most
        yield element(
            "vType",
            id=role.name.lower(),
            vClass=kind,
            length=np.mean([model.length_m for model in models]),
            width=np.mean([model.width_m for model in models]),
            carFollowModel="IDM",
            accel=driver.acceleration_mps2,
            decel=driver.braking_mps2,
            tau=driver.headway_s,
            minGap=driver.min_gap_m,
            speedFactor="normc({:.3f},{:.3f},{:.3f},{:.3f})".format(*spread),
        )


def trips_of(edges: Edges, world: Simulation, trips: Table) -> Iterator[Element]:
    """Those that have a route. SUMO finds it, between the sides of the street that we would use."""
    for number, (trip, ends) in enumerate(zip(trips, world.ends_of(trips)[:], strict=True), 1):
        if ends.to_lane != NOBODY:
            yield element(
                "trip",
                id=number,
                type=Role(trip.role).name.lower(),
                depart=trip.due_s,
                **_departure(edges, ends.from_lane, ends.from_m, ends.by_gateway),
                **_arrival(edges, ends.to_lane, ends.to_m),
            )


def bus_stops(edges: Edges, world: Simulation) -> Iterator[Element]:
    lines, stops = world.bus_lines
    for row in np.flatnonzero(stops["is_served"]).tolist():
        stop, line = stops[row], lines[stops[row].line]
        edge, axle_m = edges.place_of(stop.lane, stop.along_m)
        end_m = min(axle_m + BUS_NOSE_M, edge.length_m)
        yield element(
            "busStop",
            id=_stop_id(line, row),
            name=world.city.name_at((stop.tile_x, stop.tile_y)) or None,
            lane=f"{edge.id}_{edge.lanes.index(stop.lane) if stop.lane in edge.lanes else 0}",
            startPos=max(end_m - BUS_M, 0.0),
            endPos=end_m,
            friendlyPos="true",
            lines=line_name(line.code),
        )


def bus_lines(edges: Edges, world: Simulation, seconds: float) -> Iterator[Element]:
    """Those that send a bus in that time, in the order of their first."""
    (lines, stops), network = world.bus_lines, world.network
    for line in sorted(lines[:], key=lambda line: departure_s(line, 0.0)):
        if (first_s := departure_s(line, 0.0)) >= seconds:
            continue
        rows = range(line.first_stop, line.first_stop + line.stops)
        served = [row for row in rows if stops[row].is_served]
        door = Door(line.from_x, line.from_y, line.from_way)
        if is_gateway(network, door):
            departure = _departure(edges, first_lane_in(network, door), 0.0, True)
        else:
            span = network.spans[near_span(network, door)]
            departure = _departure(edges, span.lane, middle_m(span), False)
        arrival = {}  # SUMO takes it to the end of the edge of its last stop
        if line.to_way != NOBODY:
            arrival = _arrival(
                edges, *goal_at(network, Door(line.to_x, line.to_y, line.to_way))[:2]
            )
        yield element(
            "flow",
            *(element("stop", busStop=_stop_id(line, row), duration=DOORS_S) for row in served),
            id=f"bus_{line_name(line.code)}",
            type="bus",
            line=line_name(line.code),
            begin=first_s,
            end=float(min(line.to_s, seconds)),
            period=line.every_s,
            **departure,
            **arrival,
        )


def _stop_id(line: Line, row: int) -> str:
    return f"bus_{line_name(line.code)}_{row - line.first_stop + 1}"


def _departure(edges: Edges, lane: int, along_m: float, by_gateway: bool) -> dict[str, Any]:
    """SUMO places a vehicle's nose, which is past its driveway by the time that it has come out."""
    edge, at_m = edges.place_of(lane, along_m + LONGEST_NOSE_M * (not by_gateway))
    start = {"departSpeed": "max"} if by_gateway else {"departPos": at_m}
    return {"from_": edge.id, "departLane": "best", **start}


def _arrival(edges: Edges, lane: int, along_m: float) -> dict[str, Any]:
    edge, at_m = edges.place_of(lane, along_m)
    return {"to": edge.id, "arrivalPos": at_m}
