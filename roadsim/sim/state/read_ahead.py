"""Fetching the rows of the cars whose turn is next, since a large city waits mostly for memory."""

from __future__ import annotations

from typing import Final

from roadsim.jit import hot_rule
from roadsim.prefetch import prefetch
from roadsim.sim.state.traffic import Traffic

CARS_AHEAD: Final = 8


@hot_rule
def read_ahead(traffic: Traffic, car: int) -> None:
    """For a loop over the cars in the order of their rows."""
    prefetch_car(traffic, car + CARS_AHEAD)
    prefetch_road(traffic, min(car + CARS_AHEAD // 2, len(traffic.routes) - 1))


@hot_rule
def prefetch_car(traffic: Traffic, car: int) -> None:
    prefetch(traffic.bodies, car)
    prefetch(traffic.controls, car)
    prefetch(traffic.places, car)
    prefetch(traffic.routes, car)
    prefetch(traffic.drivers, car)
    prefetch(traffic.waits, car)
    prefetch(traffic.maneuvers, car)
    prefetch(traffic.intents, car)


@hot_rule
def prefetch_road(traffic: Traffic, car: int) -> None:
    """This reads the car's rows, so it comes a few cars after `prefetch_car`."""
    prefetch(traffic.network.pieces, traffic.places[car].piece)
    for leg in range(2):
        prefetch(traffic.network.lanes, traffic.routes[car].lanes[leg])
        prefetch(traffic.occupancy, traffic.routes[car].lanes[leg])
