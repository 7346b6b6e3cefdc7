"""What a traffic engineer would measure on the streets and at the lights. It changes nothing."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import TILE_M
from roadsim.city.settings import MAX_STREET_NAME
from roadsim.compiled.records import NOBODY, Table
from roadsim.sim.state.kinds import TRAITS, Reason
from roadsim.sim.state.traffic import Traffic

QUEUING_MPS: Final = 1.0
NEAR_M: Final = 100.0  # to a junction
HEADINGS: Final = np.array(["east", "south", "west", "north"])
ROADS: Final = np.array([0, 1, 0, 1])  # by heading
STREET: Final = np.dtype(
    [("name", f"U{MAX_STREET_NAME}"), ("x", int), ("y", int), ("heading", HEADINGS.dtype)]
    + [("lanes", int)]
    + [(name, float) for name in ("meters", "flow", "density", "speed", "queue")]
)


class Approaches(NamedTuple):
    """Numbers of cars, by set of lights and then by road: east-west, north-south."""

    queuing: Table
    near: Table  # on their way to it, whether they queue or not
    beyond: Table  # queuing near it, in the streets that lead straight on


class StreetMeter:
    """Adds up moments of the traffic. Its figures are Edie's, for each street and direction."""

    def __init__(self, city: City, traffic: Traffic) -> None:
        self.city, self._traffic, self._moments = city, traffic, 0
        self._sums = np.zeros((3, len(traffic.network.streets)))  # cars, speeds and queues

    def sample(self) -> None:
        lanes, _, speeds = _in_lanes(self._traffic)
        streets = self._traffic.network.lanes["street"][lanes]
        for sums, values in zip(self._sums, (None, speeds, speeds < QUEUING_MPS), strict=True):
            sums += np.bincount(streets, values, len(sums))
        self._moments += 1

    def streets(self) -> Table:
        network = self._traffic.network
        lanes = network.lanes[network.streets["first_lane"]]
        rows = np.flatnonzero((lanes["length_m"] > 0) & ~lanes["is_ring"])
        lanes = lanes[rows]
        first, streets = network.pieces[lanes["first_piece"]], np.zeros(len(rows), STREET)
        streets["x"] = (first["x"] + first["cos"]) // TILE_M
        streets["y"] = (first["y"] + first["sin"]) // TILE_M
        quarters = np.rint(np.arctan2(first["sin"], first["cos"]) / (np.pi / 2)).astype(int)
        streets["heading"] = HEADINGS[quarters % 4]
        if self.city.gazetteer:
            streets["name"] = [self.city.name_at((int(s["x"]), int(s["y"]))) for s in streets]
        cars, speeds, streets["queue"] = self._sums[:, rows] / self._moments
        streets["lanes"], streets["meters"] = network.streets["lanes"][rows], lanes["length_m"]
        streets["flow"] = 3600 * speeds / lanes["length_m"]
        streets["density"] = 1000 * cars / lanes["length_m"]
        streets["speed"] = np.divide(speeds, cars, out=np.full(len(rows), np.nan), where=cars > 0)
        return streets[np.lexsort((streets["heading"], streets["x"], streets["y"]))]


def approaches(traffic: Traffic) -> Approaches:
    network, (rows, along_m, speeds) = traffic.network, _in_lanes(traffic)
    lanes, is_queuing = network.lanes, speeds < QUEUING_MPS
    counts = np.zeros((3, len(traffic.signals), 2), int)
    if len(traffic.signals):
        is_near = along_m > lanes["length_m"][rows] - NEAR_M
        junctions = lanes["junction"][rows]
        signals = np.where(junctions == NOBODY, NOBODY, network.junctions["signal"][junctions])
        roads = ROADS[network.connectors["way_in"][lanes["first_connector"][rows]]]
        for count, chosen in zip(counts, (is_queuing, is_near), strict=False):
            lit = chosen & (signals != NOBODY)
            np.add.at(count, (signals[lit], roads[lit]), 1)

        first = network.pieces[lanes["first_piece"][rows[is_queuing & (along_m < NEAR_M)]]]
        behind = (first["x"] - first["cos"]) // TILE_M, (first["y"] - first["sin"]) // TILE_M
        signals = _signals_at(traffic, *behind)
        roads = (abs(first["sin"]) > 0.5).astype(int)
        np.add.at(counts[2], (signals[signals != NOBODY], roads[signals != NOBODY]), 1)
    return Approaches(*counts)


def time_lost(traffic: Traffic) -> tuple[Table, Table, Table]:
    """The tile of each car in the traffic, and the share of this moment that it loses there."""
    cars = np.flatnonzero(_is_in_traffic(traffic))
    speeds = abs(traffic.bodies["speed"][cars])
    free_mps = traffic.network.lanes["limit_mps"][traffic.routes["lanes"][cars, 0]]
    free_mps = free_mps * np.minimum(traffic.drivers["speed_factor"][cars], 1)
    is_held = (traffic.waits["reason"][cars] != Reason.NOTHING) | (speeds < QUEUING_MPS)
    x, y = ((traffic.bodies[axis][cars] // TILE_M).astype(int) for axis in "xy")
    return x, y, np.maximum(1 - speeds / free_mps, 0) * is_held


def _is_in_traffic(traffic: Traffic) -> NDArray[np.bool_]:
    return np.asarray((TRAITS["in_flow"] & ~TRAITS["fixture"])[traffic.maneuvers["kind"]])


def _in_lanes(traffic: Traffic) -> tuple[Table, Table, Table]:
    """The lane, the place in it and the speed of each car that is between two junctions."""
    lanes, along_m = traffic.routes["lanes"][:, 0], traffic.places["along_m"]
    within = (along_m >= 0) & (along_m < traffic.network.lanes["length_m"][lanes])
    cars = np.flatnonzero(within & _is_in_traffic(traffic))
    return lanes[cars], along_m[cars], abs(traffic.bodies["speed"][cars])


def _signals_at(traffic: Traffic, x: Table, y: Table) -> Table:
    junctions = traffic.network.junctions[traffic.network.junctions["signal"] != NOBODY]
    lit = junctions["y"] // TILE_M * 2**16 + junctions["x"].astype(float) // TILE_M
    order, wanted = np.argsort(lit), y.astype(float) * 2**16 + x
    found = order[np.searchsorted(lit[order], wanted).clip(max=len(lit) - 1)]
    return np.where(lit[found] == wanted, junctions["signal"][found], NOBODY)
