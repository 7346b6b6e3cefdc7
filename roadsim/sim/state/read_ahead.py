"""Fetching the rows of the cars whose turn is next, since a large city waits mostly for memory."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import hot_rule
from roadsim.compiled.prefetch import prefetch
from roadsim.compiled.records import NOBODY
from roadsim.sim.state.marks import CLAIMS
from roadsim.sim.state.traffic import Traffic

CARS_AHEAD: Final = 16
USUAL_CONNECTORS: Final = 16  # of a crossroads
NEAR_CARS: Final = 1000  # so few stay in the cache of one core,
CACHED_CARS: Final = 25_000  # and these in that of a usual processor
ROWS_AHEAD: Final = 64  # for a loop that passes over most cars


@hot_rule
def read_ahead(traffic: Traffic, car: int) -> None:
    """For a loop over the cars in the order of their rows. Each fetch needs the one before."""
    if len(traffic.bodies) > NEAR_CARS:
        prefetch_road(traffic, row_ahead(traffic, car, CARS_AHEAD // 2))
        prefetch_junction(traffic, row_ahead(traffic, car, CARS_AHEAD // 4))
        prefetch_controls(traffic, row_ahead(traffic, car, CARS_AHEAD // 8))
    if len(traffic.bodies) > CACHED_CARS:
        prefetch_car(traffic, car + CARS_AHEAD)


@hot_rule
def read_motion_ahead(traffic: Traffic, car: int) -> None:
    if len(traffic.bodies) > NEAR_CARS:
        prefetch(traffic.bodies, car + 3 * CARS_AHEAD)
        prefetch(traffic.pedals, car + 3 * CARS_AHEAD)
        prefetch(traffic.places, car + 3 * CARS_AHEAD)
        prefetch(traffic.maneuvers, car + 3 * CARS_AHEAD)
        prefetch(traffic.network.pieces, traffic.places[row_ahead(traffic, car, CARS_AHEAD)].piece)


@hot_rule
def read_askers_ahead(traffic: Traffic, car: int) -> None:
    """For a loop that attends only to those who ask first at a junction."""
    if len(traffic.agenda) <= CACHED_CARS:
        return
    soon, sooner = row_ahead(traffic, car, ROWS_AHEAD), row_ahead(traffic, car, ROWS_AHEAD // 2)
    if traffic.agenda[soon].asks_first:
        prefetch_car(traffic, soon)
    if traffic.agenda[sooner].asks_first:
        prefetch_road(traffic, sooner)
        prefetch(traffic.network.junctions, traffic.waits[sooner].cluster)
        prefetch(traffic.first_asker, traffic.waits[sooner].cluster)


@hot_rule
def read_unusual_ahead(traffic: Traffic, car: int) -> None:
    """For a loop that passes over the cars that simply drive on."""
    soon = row_ahead(traffic, car, ROWS_AHEAD)
    if len(traffic.bodies) > NEAR_CARS and traffic.agenda[soon].has_business:
        prefetch_car(traffic, soon)


@hot_rule
def row_ahead(traffic: Traffic, car: int, rows: int) -> int:
    return min(car + rows, len(traffic.routes) - 1)


@hot_rule
def prefetch_car(traffic: Traffic, car: int) -> None:
    prefetch(traffic.bodies, car)
    prefetch(traffic.pedals, car)
    prefetch(traffic.places, car)
    prefetch(traffic.routes, car)
    prefetch(traffic.drivers, car)
    prefetch(traffic.waits, car)
    prefetch(traffic.maneuvers, car)
    prefetch(traffic.intents, car)


@hot_rule
def prefetch_road(traffic: Traffic, car: int) -> None:
    prefetch(traffic.network.pieces, traffic.places[car].piece)
    prefetch(traffic.first_in_cell, traffic.places[car].cell)
    for leg in range(2):
        prefetch(traffic.network.lanes, traffic.routes[car].lanes[leg])
        prefetch(traffic.occupancy, traffic.routes[car].lanes[leg])


@hot_rule
def prefetch_junction(traffic: Traffic, car: int) -> None:
    junction = traffic.network.lanes[traffic.routes[car].lanes[0]].junction
    prefetch(traffic.network.junctions, junction)


@hot_rule
def prefetch_controls(traffic: Traffic, car: int) -> None:
    junction = traffic.network.lanes[traffic.routes[car].lanes[0]].junction
    if junction != NOBODY:
        own = traffic.network.junctions[junction]
        prefetch(traffic.claims, CLAIMS * (own.first_claim + USUAL_CONNECTORS // 2))
        prefetch(traffic.signals, own.signal)
        prefetch(traffic.network.plans, own.signal)
