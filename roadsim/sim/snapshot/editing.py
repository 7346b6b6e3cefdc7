"""Carrying a world over to an edited map, so that an edit touches only the cars at its place.

Every car that is left first finds its lane from its pose, as in an old save. One whose lanes the
edit has left alone then gets back all that it was doing.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import CROSSROADS, TILE_M, WATER, Tile
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY, Table
from roadsim.network.matching import Match, match_networks
from roadsim.network.network import Network, connectors_of, is_closed, lane_beyond
from roadsim.sim.driving.following import stopping_m
from roadsim.sim.driving.notices import FIRM_BRAKING
from roadsim.sim.junctions.reservations import give_back
from roadsim.sim.snapshot.arrays import Snapshot
from roadsim.sim.snapshot.buses import moved_stops
from roadsim.sim.snapshot.strays import slow_for_strays
from roadsim.sim.snapshot.travel import moved_trips, uses_driveway
from roadsim.sim.snapshot.whole import pack_duties, read_duties
from roadsim.sim.snapshot.working import work_fields
from roadsim.sim.state.car import is_wreck, nose_along_m, traits_of
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.kinds import TRAITS
from roadsim.sim.state.route import (
    connector_of,
    lane_of,
    next_gate,
    next_spot,
    plan_from,
    spot_of,
)
from roadsim.sim.state.settling import leave_if_trapped
from roadsim.sim.state.traffic import COMPONENTS, FAR, LEGS, Route, Traffic
from roadsim.sim.vehicles import Role

_FROM_THE_POSE: Final = ("last_x", "last_y", "cell")
_DOOR: Final = ("door_x", "door_y", "door_way")
# The fields that hold a tile's x, and those that hold its y.
_TILES: Final = (
    {"intents": ("goal_x",), "journeys": ("door_x", "from_x")},
    {"intents": ("goal_y",), "journeys": ("door_y", "from_y")},
)


def cars_left(lasting: Snapshot, old: City, new: City, offset: Tile) -> NDArray[np.bool_]:
    """Which cars still have the same ground under them."""
    x, y = old.tiles_under(lasting["car.x"] + 1j * lasting["car.y"])
    x, y = x.clip(0, old.width - 1), y.clip(0, old.height - 1)
    dx, dy = offset
    keep = (x + dx >= 0) & (x + dx < new.width) & (y + dy >= 0) & (y + dy < new.height)
    was, now = (y[keep], x[keep]), (y[keep] + dy, x[keep] + dx)
    is_free = (new.tiles[now] <= CROSSROADS) | (new.tiles[now] == old.tiles[was])
    is_free |= uses_driveway(lasting)[keep] & (new.tiles[now] != WATER)
    keep[keep] = (old.courses[was] == new.courses[now]) & is_free & new.has_roads
    return np.asarray(keep)


def after_edit(lasting: Snapshot, old: City, new: City, offset: Tile, places: int) -> Snapshot:
    """What is left for an edited map: the cars on unchanged tiles, and so many police places."""
    keep, (dx, dy) = cars_left(lasting, old, new, offset), offset
    units = np.pad(
        lasting["police.units"][:places], (0, max(places - len(lasting["police.units"]), 0))
    )
    keep &= (lasting["car.role"] != Role.POLICE) | np.isin(lasting["car.id"], units)
    left = {
        name: values[keep] if name.startswith("car.") else values
        for name, values in lasting.items()
    }
    for axis, tiles, by in (("x", new.width, dx), ("y", new.height, dy)):
        bound_m = left[f"car.bound_{axis}"]
        left[f"car.bound_{axis}"] = (bound_m + by * TILE_M).clip(0, tiles * TILE_M) * (bound_m > 0)
        left[f"car.{axis}"] = left[f"car.{axis}"] + by * TILE_M
        left[f"signal.{axis}"] = left[f"signal.{axis}"] + by
    left["police.units"] = units * np.isin(units, left["car.id"])
    duties = {}
    for unit, duty in read_duties(lasting).items():
        targets = tuple(filter(new.is_road, ((x + dx, y + dy) for x, y in duty.targets)))
        if unit in left["police.units"] and (targets or duty.suspect):
            duties[unit] = replace(
                duty.for_targets(targets), is_there=duty.is_there and bool(targets)
            )
    left |= moved_stops(left, offset)
    return left | moved_trips(left, new, offset) | {"police.duties": pack_duties(duties)}


def carry_over(former: Fleet, fleet: Fleet, offset: Tile, reordered: list[int]) -> None:
    """Into a fleet that has its lasting part. The police cars in `reordered` begin afresh."""
    old, new = former.traffic, fleet.traffic
    if not len(new.network.lanes):
        return
    match = match_networks((former.city, old.network), (fleet.city, new.network), offset)
    ids, was, now = np.intersect1d(old.looks["id"], new.looks["id"], return_indices=True)
    legs = np.logical_and.accumulate(match.lanes[old.routes["lanes"][was]] != NOBODY, 1).sum(1)
    on_driveway, goes_in = (
        TRAITS[name][old.maneuvers["kind"]] for name in ("on_driveway", "goes_in")
    )
    crossed = np.where(on_driveway | goes_in, old.journeys["cross_lane"], NOBODY)
    is_whole = (legs > old.routes["reserved"][was]) & ~np.isin(ids, reordered)
    is_whole &= (crossed[was] == NOBODY) | (match.lanes[crossed[was]] != NOBODY)
    _hold_again(old, new, was[~is_whole], now[~is_whole], TILE_M * complex(*offset))
    was, now = was[is_whole], now[is_whole]

    is_set = old.journeys["is_errand"] | (on_driveway & goes_in)
    seekers = now[~is_set[was]]
    doors = new.journeys[seekers]  # which the edit may have moved
    for table in COMPONENTS:
        for field in set(work_fields(new, table)).difference(_FROM_THE_POSE):
            getattr(new, table)[field][now] = getattr(old, table)[field][was]
    _shift(fleet, now, offset)
    for field in _DOOR:
        new.journeys[field][seekers] = doors[field]
    _renumber(old, new, was, now, match)
    new.journeys["cross_lane"][now] = np.append(match.lanes, NOBODY)[crossed[was]]

    sound_legs = np.full(len(fleet), LEGS)
    sound_legs[now] = legs[is_whole]
    is_touched = np.ones(len(fleet), np.bool_)
    is_touched[now] = legs[is_whole] < LEGS
    _mend_routes(new, sound_legs, is_touched)
    slow_for_strays(new, ~np.isin(np.arange(len(fleet)), now))
    is_same = match.streets != NOBODY
    new.usage[match.streets[is_same]] = old.usage[is_same]
    new.tally[0].measured_s = old.tally[0].measured_s


@kernel
def _hold_again(old: Traffic, new: Traffic, was: Table, now: Table, moved: complex) -> None:
    """A car whose lane is new keeps its very way through the junctions, if those are the same."""
    for index in range(len(was)):
        former, route = old.routes[was[index]], new.routes[now[index]]
        is_held = former.reserved > 0 and traits_of(new, now[index]).in_flow
        if is_held and _is_still_there(old.network, former, new.network, route, moved):
            for leg in range(former.reserved):
                junction = new.network.junctions[lane_of(new.network, route, leg).junction]
                route.connectors[leg] = (
                    junction.first_connector + connector_of(old.network, former, leg).index
                )
                plan_from(new, route, new.drivers[now[index]], leg + 1)
            route.reserved, route.passes_behind = former.reserved, former.passes_behind


@rule
def _is_still_there(
    old: Network, former: Route, new: Network, route: Route, moved: complex
) -> bool:
    """Whether the connectors that a route held lead on from where the other is."""
    lane = lane_of(new, route, 0)
    for leg in range(former.reserved):
        if lane.junction == NOBODY:
            return False
        was, now = old.junctions[lane_of(old, former, leg).junction], new.junctions[lane.junction]
        row = now.first_connector + connector_of(old, former, leg).index
        is_same = was.pattern == now.pattern and complex(was.x, was.y) + moved == complex(
            now.x, now.y
        )
        if not (is_same and row in connectors_of(lane)) or (
            leg < route.kept and row != route.connectors[leg]
        ):
            return False
        lane = lane_beyond(new, lane, new.connectors[row])
    return True


def _shift(fleet: Fleet, cars: Table, offset: Tile) -> None:
    """A tile that has fallen off the map is now at its edge."""
    for fields, by, size in zip(_TILES, offset, (fleet.city.width, fleet.city.height), strict=True):
        for table, names in fields.items():
            for column in (getattr(fleet.traffic, table)[name] for name in names):
                column[cars] = (column[cars] + by).clip(0, size - 1)
    places = fleet.traffic.places
    for axis, by in zip("xy", offset, strict=True):
        for column in (places[f"origin_{axis}"], fleet.traffic.shunts[f"area_{axis}"]):
            column[cars] += by * TILE_M * (column[cars] != 0)


def _renumber(old: Traffic, new: Traffic, was: Table, now: Table, match: Match) -> None:
    """A lane's pieces and connectors are in the same order as before, from another first row."""
    old_rows = old.routes["lanes"][was]
    new_rows = new.routes["lanes"][now] = match.lanes[old_rows].clip(0)
    old_first = old.network.lanes["first_connector"][old_rows]
    new_first = new.network.lanes["first_connector"][new_rows]
    new.routes["connectors"][now] = old.routes["connectors"][was] + new_first - old_first

    def first_piece(traffic: Traffic, lanes: Table, connectors: Table) -> Table:
        firsts = traffic.network.lanes["first_piece"], traffic.network.connectors["first_piece"]
        return np.where(is_in_lane, firsts[0][lanes[:, 0]], firsts[1][connectors[:, 0]])

    pieces = old.places["piece"][was]
    is_in_lane = old.network.pieces["lane"][pieces] != NOBODY
    shift = first_piece(new, new_rows, new_first) - first_piece(old, old_rows, old_first)
    is_driveway = pieces <= old.network.driveways[-1]  # whose shapes come first in any network
    new.places["piece"][now] = np.where(is_driveway, pieces, pieces + shift)
    new.journeys["span"][now] = match.spans[old.journeys["span"][was]].clip(0)
    new.intents["quarry_lane"][now] = NOBODY


@kernel
def _mend_routes(traffic: Traffic, sound_legs: Table, is_touched: Table) -> None:
    """Every car that has somewhere to go looks for its way again."""
    for car in range(len(sound_legs)):
        route, driver = traffic.routes[car], traffic.drivers[car]
        route.kept = min(wide(route.kept), sound_legs[car])
        plan_from(traffic, route, driver, wide(sound_legs[car]))
        keep_out_of_closure(traffic, car)
        if traits_of(traffic, car).in_flow:
            slow_for_new_road(traffic, car, is_touched[car])
        if not is_wreck(traffic, car):
            leave_if_trapped(traffic, car)
        traffic.journeys[car].planned_s, traffic.runs[car].give_up_m = FAR, 0.0
        route.guided &= route.on_trip and not traffic.journeys[car].is_errand


@rule
def keep_out_of_closure(traffic: Traffic, car: int) -> None:
    """As at an amber light, only a car that cannot stop at the line still goes in."""
    network, route, driver = traffic.network, traffic.routes[car], traffic.drivers[car]
    if route.reserved > 0 and is_closed(lane_of(network, route, route.reserved)):
        speed = max(traffic.bodies[car].forward_mps, 0.0)
        give_back(traffic, car, stopping_m(driver, speed) / FIRM_BRAKING)
    for leg in range(route.reserved + 1, LEGS):
        lane = lane_of(network, route, leg)
        if is_closed(lane) or (lane.appeal == 0 and not route.guided and leg > route.kept):
            route.kept = min(wide(route.kept), leg - 1)
            plan_from(traffic, route, driver, leg - 1)
            return


@rule
def slow_for_new_road(traffic: Traffic, car: int, may_bend: bool) -> None:
    """No driver could have braked for a junction or a bend that was not there, so none crashes."""
    network, route, body = traffic.network, traffic.routes[car], traffic.bodies[car]
    braking_mps2, place = traffic.conditions[0].hardest_braking_mps2, traffic.places[car]
    left_m = max(next_gate(network, route)[1] - nose_along_m(traffic, car), 0.0)
    most_mps, spot = math.sqrt(2 * braking_mps2 * left_m), spot_of(place)
    driver = traffic.drivers[car]
    reach_m = place.along_m + stopping_m(driver, body.forward_mps)
    while may_bend and spot.piece_m < reach_m and spot.leg < LEGS - 1:
        if network.pieces[spot.piece].curvature != 0:
            there = driver.cornering_mps2 / abs(network.pieces[spot.piece].curvature)
            lost = 2 * FIRM_BRAKING * driver.braking_mps2 * (spot.piece_m - place.along_m)
            most_mps = min(most_mps, math.sqrt(there + max(lost, 0.0)))
        spot = next_spot(network, route, spot)
    if body.forward_mps > most_mps:
        body.speed = body.forward_mps = most_mps
