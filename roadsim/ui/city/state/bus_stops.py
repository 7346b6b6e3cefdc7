"""What the player is told of bus stops, and of the buses that are bound for them."""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.settings import BusLine
from roadsim.compiled.records import Table
from roadsim.sim.frame import SHELTER_M, Car, Frame
from roadsim.sim.vehicles import Activity
from roadsim.sim.walks import BusStop
from roadsim.ui.city.state import addresses
from roadsim.ui.kit import widgets
from roadsim.ui.kit.geometry import Point

_LEAST_MINUTES_S: Final = 120


def stops_at(frame: Frame, place_m: Point | None) -> Table:
    """Of all the lines that call there."""
    if place_m is None:
        return frame.stops[:0]
    x_m, y_m = place_m
    box_m = x_m - SHELTER_M, y_m - SHELTER_M, x_m + SHELTER_M, y_m + SHELTER_M
    return next(iter(frame.shelters_within(*box_m)), frame.stops[:0])


def stop_of(frame: Frame, row: int) -> BusStop | None:
    """That a bus or a person is bound for."""
    return next(iter(frame.stops[row : row + 1]), None) if row >= 0 else None


def place_of(stop: BusStop) -> Point:
    return float(stop.x), float(stop.y)


def line_of(frame: Frame, stop: BusStop) -> BusLine:
    return frame.city.settings.buses[stop.line]


def name_of(frame: Frame, stop: BusStop) -> str:
    tile = frame.city.tile_under(*place_of(stop))
    return addresses.address_of(frame.city, tile)


def calls_from(frame: Frame, row: int) -> Table:
    """That stop, and those of its line that come after it."""
    later = frame.stops[row:] if stop_of(frame, row) is not None else frame.stops[:0]
    return later[later["line"] == later["line"][:1]] if len(later) else later


def row_of(frame: Frame, stop: BusStop) -> int:
    return int((frame.stops == stop).argmax())


def interval_of(line: BusLine) -> str:
    is_short = line.every_s < _LEAST_MINUTES_S and line.every_s % 60
    return f"every {line.every_s:g} s" if is_short else f"every {line.every_s / 60:.3g} min"


def next_bus(frame: Frame, row: int) -> tuple[Car | None, str]:
    """The first that will call at a stop, if it has set out. And how far off it is, in words."""
    stop = frame.stops[row]
    line, cars = line_of(frame, stop), frame.cars
    buses = cars[cars["line"] == line.code]
    first_row = int((frame.stops["line"] == stop.line).argmax())
    is_coming = (first_row <= buses["stop"]) & (buses["stop"] <= row)
    if not len(buses := buses[is_coming & (buses["activity"] != Activity.WRECKED)]):
        return None, _departure(line, frame.time_s)

    def remoteness(bus: Car) -> tuple[int, float]:
        return row - bus.stop, math.dist((bus.x, bus.y), place_of(frame.stops[bus.stop]))

    bus = min(buses, key=remoteness)
    stops, away_m = remoteness(bus)
    if stops:
        return bus, "1 stop away" if stops == 1 else f"{stops} stops away"
    return bus, "here now" if bus.is_open else f"{max(round(away_m, -1), 10):,.0f} m away"


def _departure(line: BusLine, now_s: float) -> str:
    first_s = line.from_s if math.isfinite(line.from_s) else 0.0
    due_s = first_s + max(0, math.ceil((now_s - first_s) / line.every_s)) * line.every_s
    if due_s >= line.to_s:
        return "no more buses"
    return f"sets out in {widgets.clock_text(due_s - now_s + 0.99)}"
