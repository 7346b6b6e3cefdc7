"""The buses' runs and timetables. Only a world that has had any stores these arrays.

A bus knows its line by name, and its stop by number and tile, so both outlast an edit of the lines.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.grid import Tile
from roadsim.city.settings import BusLine
from roadsim.compiled.records import NOBODY
from roadsim.sim.snapshot.arrays import Snapshot, require, require_within, take
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.traffic import FAR
from roadsim.sim.transit.lines import departure_s
from roadsim.sim.vehicles import BUS_MODEL, BUS_RIDERS

# The fields of a run that are stored as they are, with their limits.
RUN_FIELDS: Final = {
    "line": (0, 2**24),
    "riders": (0, 2 * BUS_RIDERS),
    "dwell_s": (0, 3600),
    "is_open": (0, 1),
}
_STOP_FIELDS: Final = ("stop", "stop_x", "stop_y", "stop_lane")


def pack_buses(fleet: Fleet) -> Snapshot:
    traffic, stops = fleet.traffic, fleet.traffic.stops
    if not traffic.conditions[0].has_buses:
        return {}
    tiles = [tile for bus in fleet.city.settings.buses for tile in bus.stops]
    nths = np.arange(len(stops)) - traffic.lines["first_stop"][stops["line"]]
    known = np.column_stack([nths, np.reshape(tiles, (-1, 2)), stops["lane"]])
    known = np.vstack([known, [NOBODY] * len(_STOP_FIELDS)]).astype(np.int32)
    rows = np.where(traffic.runs["line"] > 0, traffic.runs["stop"], NOBODY)
    return {
        "line.code": traffic.lines["code"],
        "line.due_s": traffic.lines["due_s"],
        **{f"car.{name}": traffic.runs[name] for name in RUN_FIELDS},
        **{f"car.{name}": known[rows, nth] for nth, name in enumerate(_STOP_FIELDS)},
    }


def moved_stops(lasting: Snapshot, offset: Tile) -> Snapshot:
    names = zip(("car.stop_x", "car.stop_y"), offset, strict=True)
    return {name: lasting[name] + by for name, by in names if name in lasting}


def unpack_buses(snapshot: Snapshot, fleet: Fleet, time_s: float) -> None:
    """After the cars and their journeys."""
    traffic, due_s = fleet.traffic, {}
    is_bus = traffic.looks["model"] == BUS_MODEL
    if "line.code" in snapshot:
        fleet.admit_buses()
        codes = take(snapshot, "line.code", np.int32)
        times_s = take(snapshot, "line.due_s", np.float64, len(codes))
        require_within(times_s, (-1e9, FAR), "line.due_s")
        due_s = dict(zip(codes.tolist(), times_s.tolist(), strict=True))
    for row in range(len(traffic.lines)):
        line = traffic.lines[row]
        line.due_s = departure_s(line, min(due_s.get(line.code, FAR), time_s))
    if is_bus.any():
        require(traffic.routes["on_trip"][is_bus].all(), "car.trip_stage")
        _unpack_runs(snapshot, fleet)


def _unpack_runs(snapshot: Snapshot, fleet: Fleet) -> None:
    """Cars that found no place have gone, and others may have taken their rows."""
    traffic, ids = fleet.traffic, take(snapshot, "car.id", np.int32)
    buses = np.flatnonzero(traffic.looks["model"] == BUS_MODEL)
    order = np.argsort(ids)
    stored = order[np.searchsorted(ids, traffic.looks["id"][buses], sorter=order)]
    for name, limits in RUN_FIELDS.items():
        values = take(snapshot, f"car.{name}", traffic.runs.dtype[name], len(ids))[stored]
        require_within(values, limits, f"car.{name}")
        traffic.runs[name][buses] = values
    lines = {bus.code: (row, bus) for row, bus in enumerate(fleet.city.settings.buses)}
    columns = (take(snapshot, f"car.{name}", np.int32, len(ids))[stored] for name in _STOP_FIELDS)
    for car, nth, x, y, lane in np.column_stack([buses, *columns]).tolist():
        run = traffic.runs[car]
        row, bus = lines.get(run.line, (0, None))
        nth = NOBODY if bus is None or nth < 0 else _same_stop(bus, nth, (x, y))
        run.is_open &= bus is not None and nth != NOBODY and bus.stops[nth] == (x, y)
        run.stop = NOBODY if nth == NOBODY else traffic.lines[row].first_stop + nth
        if lane != (NOBODY if nth == NOBODY else traffic.stops[run.stop].lane):
            traffic.routes[car].guided, run.is_open, run.give_up_m = False, False, 0.0


def _same_stop(bus: BusLine, nth: int, tile: Tile) -> int:
    """If the line has it no more, the one that has taken its place, or NOBODY."""
    same = [other for other, stop in enumerate(bus.stops) if stop == tile]
    return min(
        same, key=lambda other: abs(other - nth), default=nth if nth < len(bus.stops) else NOBODY
    )
