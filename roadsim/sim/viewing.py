"""Copies what an onlooker sees of the cars out of their separate tables."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.compiled.jit import kernel, rule
from roadsim.compiled.records import NOBODY, Rows, Table, new_rows
from roadsim.sim.frame import Car
from roadsim.sim.maneuvers.cruise import to_go_m
from roadsim.sim.maneuvers.turn_in import is_turning_in
from roadsim.sim.state.car import desired_mps, is_bus, is_winching
from roadsim.sim.state.levels import is_underneath
from roadsim.sim.state.traffic import Traffic

APPEARING_S: Final = 1.0
FADING_M: Final = 2.5


def view_cars(traffic: Traffic, rows: NDArray[np.intp]) -> Table:
    cars = new_rows(Car, len(rows))
    _gather(traffic, rows, cars)
    return cars[:]


def rows_within(
    traffic: Traffic, left_m: float, top_m: float, right_m: float, bottom_m: float
) -> NDArray[np.intp]:
    rows = np.empty(len(traffic.bodies), np.intp)
    box = float(left_m), float(top_m), float(right_m), float(bottom_m)
    return rows[: _list_within(traffic, rows, box)]


@kernel
def _gather(traffic: Traffic, rows: NDArray[np.intp], cars: Rows[Car]) -> None:
    has_flyovers = traffic.network.extent[0].has_flyovers
    for index in range(len(rows)):
        car, row = cars[index], int(rows[index])
        body, looks, wait = traffic.bodies[row], traffic.looks[row], traffic.waits[row]
        car.x, car.y, car.heading, car.speed = body.x, body.y, body.heading, body.speed
        car.last_x, car.last_y, car.last_heading = body.last_x, body.last_y, body.last_heading
        car.length, car.width, car.top_speed = body.length, body.width, desired_mps(traffic, row)
        car.stopped_s, car.waits_for = wait.stopped_s, wait.blocker_id
        car.id, car.role, car.model, car.paint = looks.id, looks.role, looks.model, looks.paint
        car.lamps, car.activity, car.load = looks.lamps, looks.activity, looks.load
        car.wrecked_s = traffic.damage[row].wrecked_s
        car.maneuver, car.reason = traffic.maneuvers[row].kind, wait.reason
        car.responding, car.quarry_id = traffic.intents[row].siren, traffic.intents[row].quarry_id
        car.winching = is_winching(traffic, row)
        car.stop = NOBODY
        if is_bus(traffic, row):
            run = traffic.runs[row]
            car.line, car.stop, car.riders, car.is_open = (
                run.line,
                run.stop,
                run.riders,
                run.is_open,
            )
        car.trip, car.presence = 0, 1.0
        if traffic.routes[row].on_trip:
            car.trip, car.presence = traffic.journeys[row].trip, _presence(traffic, row)
        car.underneath = has_flyovers and is_underneath(traffic.network, body)


@rule
def _presence(traffic: Traffic, car: int) -> float:
    if is_turning_in(traffic, car):
        return min(max(to_go_m(traffic, car) / FADING_M, 0.0), 1.0)
    return min(traffic.journeys[car].age_s / APPEARING_S, 1.0)


@kernel
def _list_within(traffic: Traffic, rows: NDArray[np.intp], box: tuple[float, ...]) -> int:
    count = 0
    for row in range(len(traffic.bodies)):
        body = traffic.bodies[row]
        if box[0] <= body.x <= box[2] and box[1] <= body.y <= box[3]:
            rows[count] = row
            count += 1
    return count
