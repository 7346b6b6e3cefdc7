"""The trips of a world. Only a world that has any stores these arrays."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.gateways import tiles_beyond, way_out
from roadsim.city.grid import Tile, beside, tile_at
from roadsim.city.settings import MAX_TRIPS
from roadsim.compiled.jit import kernel
from roadsim.compiled.records import NOBODY, Table, new_rows
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.demand.flows import Flows
from roadsim.sim.demand.starting import door_for
from roadsim.sim.demand.travel import Travel
from roadsim.sim.limits import MAX_DEMAND_PERCENT
from roadsim.sim.snapshot.arrays import Snapshot, require, require_within, take
from roadsim.sim.snapshot.buses import unpack_buses
from roadsim.sim.snapshot.driveways import find_driveway
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.kinds import TRAITS
from roadsim.sim.state.ledger import file_ended_trips, set_outcome
from roadsim.sim.state.traffic import FAR, Traffic, Usage
from roadsim.sim.trips import HAS_ENDED, Outcome, Trip
from roadsim.sim.vehicles import Role

_WANDERS, _ON_TRIP, _COMING_OUT, _GOING_IN = range(4)
_TRIP_FIELDS: Final = new_rows(Trip, 0).dtype.names or ()
_USAGE_FIELDS: Final = new_rows(Usage, 0).dtype.names or ()


def pack_travel(fleet: Fleet, travel: Travel) -> Snapshot:
    traffic, per_hour = fleet.traffic, travel.flows.per_hour
    if not travel and per_hour is None and not traffic.routes["on_trip"].any():
        return {}
    kinds, journeys, places = traffic.maneuvers["kind"], traffic.journeys, traffic.places
    on_driveway = TRAITS["on_driveway"][kinds]
    stages = [on_driveway & TRAITS["goes_in"][kinds], on_driveway]
    stage = np.select(stages, [_GOING_IN, _COMING_OUT], traffic.routes["on_trip"] * _ON_TRIP)
    driven_m = journeys["earlier_m"] + places["odometer_m"] + places["along_m"]
    ledger = travel.ledger
    ended = ledger.counts * HAS_ENDED
    return {
        "travel.counts": np.array([ledger.next_id, travel.percent, *ended], np.int64),
        "travel.measures": np.array([-1.0 if per_hour is None else per_hour, ledger.arrived_s]),
        "car.trip": journeys["trip"],
        "car.trip_stage": stage.astype(np.uint8),
        "car.trip_m": driven_m.astype(np.float32),
        "car.lost_s": journeys["lost_s"],
        **{f"trip.{name}": traffic.trips[name] for name in _TRIP_FIELDS},
    }


def pack_usage(traffic: Traffic) -> Snapshot:
    """It decides routes, but only the same streets can take it over."""
    streets = np.flatnonzero(traffic.usage["at_s"])
    return {
        "work.usage.clock": np.array([traffic.tally[0].measured_s]),
        "work.usage.streets": streets.astype(np.int32),
        **{f"work.usage.{name}": traffic.usage[name][streets] for name in _USAGE_FIELDS},
    }


def unpack_travel(
    snapshot: Snapshot, fleet: Fleet, travel: Travel, steps: int, is_exact: bool
) -> None:
    """After the cars."""
    if "travel.counts" in snapshot:
        _unpack_trips(snapshot, fleet, travel, steps, is_exact)
    unpack_buses(snapshot, fleet, steps / STEPS_PER_S)


def _unpack_trips(
    snapshot: Snapshot, fleet: Fleet, travel: Travel, steps: int, is_exact: bool
) -> None:
    ledger, time_s = travel.ledger, steps / STEPS_PER_S
    counts = take(snapshot, "travel.counts", np.int64, 2 + len(Outcome))
    per_hour, ledger.arrived_s = take(snapshot, "travel.measures", np.float64, 2).tolist()
    is_right = 0 <= counts.min() <= counts.max() < 2**46 and counts[1] <= MAX_DEMAND_PERCENT
    require(is_right and per_hour <= MAX_TRIPS, "travel.counts")
    ledger.next_id, travel.percent = max(int(counts[0]), 1), int(counts[1])
    ledger.counts = counts[2:] * HAS_ENDED
    travel.flows = Flows(fleet.city, None if per_hour < 0 else per_hour)
    trips = _read_trips(snapshot, fleet.city, ledger.next_id)
    is_early = (trips["due_s"] > time_s) & (trips["outcome"] == Outcome.WAITING)
    due = len(np.trim_zeros(~is_early, "b"))  # saves of 1.1.0 hold the next second's as well
    ledger.next_id -= len(trips) - due
    travel.resume(trips[:due])
    if is_exact:
        _unpack_usage(snapshot, fleet.traffic)
    else:
        _resume_journeys(snapshot, fleet, time_s)


def uses_driveway(lasting: Snapshot) -> Table:
    """By car. A gateway counts as one."""
    return lasting.get("car.trip_stage", np.zeros(len(lasting["car.id"]))) > _ON_TRIP


def moved_trips(lasting: Snapshot, city: City, offset: Tile) -> Snapshot:
    """On an edited map. A place that has fallen off it is now at its edge."""
    return {
        name: (lasting[name] + by).clip(0, size - 1)
        for axis, by, size in (("x", offset[0], city.width), ("y", offset[1], city.height))
        for name in (f"trip.from_{axis}", f"trip.to_{axis}")
        if name in lasting
    }


def _read_trips(snapshot: Snapshot, city: City, next_id: int) -> Table:
    trips = new_rows(Trip, len(take(snapshot, "trip.id", np.int64)))[:]
    limits = {
        **dict.fromkeys(("from_x", "to_x"), (0, city.width - 1)),
        **dict.fromkeys(("from_y", "to_y"), (0, city.height - 1)),
        "id": (1, next_id - 1),
        "role": (0, Role.RECKLESS),
        "outcome": (0, Outcome.UNDER_WAY),
    }
    for name in _TRIP_FIELDS:
        trips[name] = take(snapshot, f"trip.{name}", trips.dtype[name], len(trips))
        require_within(trips[name], limits.get(name, (-FAR, FAR)), f"trip.{name}")
    require((np.diff(trips["id"]) > 0).all(), "trip.id")
    return trips


def _unpack_usage(snapshot: Snapshot, traffic: Traffic) -> None:
    if "work.usage.streets" not in snapshot:
        return
    streets = take(snapshot, "work.usage.streets", np.int32)
    require_within(streets, (0, len(traffic.usage) - 1), "work.usage.streets")
    (traffic.tally[0].measured_s,) = take(snapshot, "work.usage.clock", np.float64, 1)
    for name in _USAGE_FIELDS:
        values = take(snapshot, f"work.usage.{name}", traffic.usage.dtype[name], len(streets))
        require_within(values, (0, FAR), f"work.usage.{name}")
        traffic.usage[name][streets] = values


def _resume_journeys(snapshot: Snapshot, fleet: Fleet, time_s: float) -> None:
    """Where a driveway has gone, a car that was turning in has arrived.

    Any other trip that has lost its car waits for another.
    """
    traffic, count = fleet.traffic, len(fleet)
    journeys, places, trips = traffic.journeys, traffic.places, traffic.trips[:]
    ids = take(snapshot, "car.trip", np.int64, count)
    stage = take(snapshot, "car.trip_stage", np.uint8, count)
    driven_m = take(snapshot, "car.trip_m", np.float32, count)
    is_listed = np.isin(ids, trips["id"][trips["outcome"] == Outcome.UNDER_WAY]) & (
        stage != _WANDERS
    )
    rows = np.searchsorted(trips["id"], ids)
    traffic.routes["on_trip"], journeys["trip"] = stage != _WANDERS, ids * is_listed
    traffic.intents["leaving"][stage != _WANDERS] = False
    traffic.intents["parks"][(stage != _WANDERS) & (traffic.intents["ticket_s"] == 0)] = False
    journeys["lost_s"] = take(snapshot, "car.lost_s", np.float32, count)
    journeys["age_s"] = time_s + 1
    journeys["turn_m"], journeys["passed_m"], journeys["door_way"] = FAR, -FAR, NOBODY

    _find_doors(traffic, np.where(is_listed, rows, NOBODY))
    is_lost = np.zeros(count, np.bool_)
    for car in np.flatnonzero(stage > _ON_TRIP).tolist():
        comes_out = bool(stage[car] == _COMING_OUT)
        is_lost[car] = not find_driveway(traffic, car, comes_out, _gateway_under(fleet, car))
    journeys["earlier_m"] = driven_m - places["odometer_m"] - places["along_m"]

    arrived = is_listed & is_lost & (stage == _GOING_IN)
    outcomes = np.where(
        np.isin(trips["id"], ids[is_listed & ~is_lost]), Outcome.UNDER_WAY, Outcome.WAITING
    )
    outcomes[rows[arrived]], trips["meters"][rows[arrived]] = Outcome.ARRIVED, driven_m[arrived]
    trips["car"][outcomes == Outcome.WAITING], traffic.tally[0].time_s = 0, time_s
    _set_outcomes(traffic, outcomes.astype(np.int64))
    traffic.catch_up()
    fleet.remove(np.flatnonzero(is_lost))


def _gateway_under(fleet: Fleet, car: int) -> Table:
    city, body = fleet.city, fleet.traffic.bodies[car]
    tile = tile_at(body.x, body.y)
    for end in (tile, *(beside(tile, way) for way in range(4))):
        if end in city.gateways and tile in (end, tiles_beyond(city.arms, end)[0]):
            return np.array([*end, way_out(city.arms, end)], np.int64)
    return np.array([*tile, NOBODY], np.int64)


@kernel
def _find_doors(traffic: Traffic, rows: Table) -> None:
    """`rows` are those of each car's trip."""
    for car in range(len(rows)):
        if rows[car] != NOBODY:
            trip, journey = traffic.trips[int(rows[car])], traffic.journeys[car]
            journey.door_x, journey.door_y, journey.door_way = door_for(
                traffic, trip.to_x, trip.to_y
            )


@kernel
def _set_outcomes(traffic: Traffic, outcomes: Table) -> None:
    for row in range(len(outcomes)):
        set_outcome(traffic, traffic.trips[row], int(outcomes[row]))
    file_ended_trips(traffic)
