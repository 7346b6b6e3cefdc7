"""What a traffic engineer would measure on the streets and at the lights. It changes nothing."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import STEP_X, STEP_Y
from roadsim.city.settings import MAX_STREET_NAME
from roadsim.city.stages import TURNS, USUAL_STAGES
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY, Table
from roadsim.network.ground import tile_under
from roadsim.network.network import Network, Stage, street_of
from roadsim.sim.junctions.signals import movement_of, stage_of
from roadsim.sim.routing.usage import QUEUING_MPS, lost_share
from roadsim.sim.state.car import is_bus, traits_of
from roadsim.sim.state.route import lane_of
from roadsim.sim.state.traffic import Traffic

NEAR_M: Final = 100.0  # to a junction
HEADINGS: Final = np.array(["east", "south", "west", "north"])
STREET: Final = np.dtype(
    [("name", f"U{MAX_STREET_NAME}"), ("x", int), ("y", int), ("heading", HEADINGS.dtype)]
    + [("lanes", int)]
    + [(name, float) for name in ("meters", "flow", "density", "speed", "queue")]
)


class Approaches(NamedTuple):
    """Numbers of cars, by set of lights and then by the stages that let them go."""

    queuing: Table
    near: Table  # on their way to it, whether they queue or not
    beyond: Table  # queuing near it, in the streets that the stage feeds
    by_road: Table  # those queuing again, but east-west and then north-south


class StreetMeter:
    """Adds up moments of the traffic. Its figures are Edie's, for each street and direction."""

    def __init__(self, city: City, traffic: Traffic) -> None:
        self.city, self._traffic, self._moments = city, traffic, 0
        self._sums = np.zeros((3, len(traffic.network.streets)))  # cars, speeds and queues

    def sample(self) -> None:
        _add_moment(self._traffic, self._sums)
        self._moments += 1

    def streets(self) -> Table:
        network = self._traffic.network
        lanes = network.lanes[network.streets["first_lane"]]
        rows = np.flatnonzero((lanes["length_m"] > 0) & ~lanes["is_ring"])
        lanes = lanes[rows]
        streets, (cells, ways) = (
            np.zeros(len(rows), STREET),
            np.divmod(network.streets["start"][rows], 4),
        )
        y, x = np.divmod(cells, self.city.width + 2)
        leaves = network.streets["origin"][rows] != NOBODY  # a junction, which is not its own tile
        streets["x"], streets["y"] = (
            x - 1 + leaves * np.take(STEP_X, ways),
            y - 1 + leaves * np.take(STEP_Y, ways),
        )
        streets["heading"] = HEADINGS[ways]
        if self.city.gazetteer:
            streets["name"] = [self.city.name_at((int(s["x"]), int(s["y"]))) for s in streets]
        cars, speeds, streets["queue"] = self._sums[:, rows] / self._moments
        streets["lanes"] = np.bincount(network.lanes["street"])[rows]  # with those that open late
        streets["meters"] = lanes["length_m"]
        streets["flow"] = 3600 * speeds / lanes["length_m"]
        streets["density"] = 1000 * cars / lanes["length_m"]
        streets["speed"] = np.divide(speeds, cars, out=np.full(len(rows), np.nan), where=cars > 0)
        return streets[np.lexsort((streets["heading"], streets["x"], streets["y"]))]


def approaches(traffic: Traffic) -> Approaches:
    most_stages = traffic.network.plans["stages"].max(initial=len(USUAL_STAGES))
    counts = np.zeros((len(Approaches._fields), len(traffic.signals), most_stages), np.int64)
    _count_approaches(traffic, counts)
    return Approaches(*counts)


@kernel
def _count_approaches(traffic: Traffic, counts: Table) -> None:
    network = traffic.network
    for car in range(len(traffic.bodies)):
        if not is_between_junctions(traffic, car):
            continue
        lane, along_m = lane_of(network, traffic.routes[car], 0), traffic.places[car].along_m
        is_queuing = abs(traffic.bodies[car].speed) < QUEUING_MPS
        ahead = signal_at(network, lane.junction)
        if ahead != NOBODY:
            plan, movement = network.plans[ahead], movement_of(network, traffic.routes[car], 0)
            for stage in range(plan.stages):
                if stage_of(network, plan, stage).movements & movement:
                    counts[0, ahead, stage] += is_queuing
                    counts[1, ahead, stage] += along_m > lane.length_m - NEAR_M
            counts[3, ahead, network.connectors[lane.first_connector].way_in & 1] += is_queuing
        behind = signal_at(network, street_of(network, lane).origin)
        if behind != NOBODY and is_queuing and along_m < NEAR_M:
            plan, way = network.plans[behind], street_of(network, lane).start & 3
            for stage in range(plan.stages):
                counts[2, behind, stage] += feeds(stage_of(network, plan, stage), way)


@rule
def feeds(stage: Stage, way: int) -> bool:
    """Whether its traffic leaves this way: straight on, or by an arrow."""
    does = stage.movements >> TURNS * way & 1
    for turn in range(TURNS):
        does |= stage.arrows >> TURNS * ((way - turn) & 3) + turn & 1
    return does != 0


@rule
def signal_at(network: Network, junction: int) -> int:
    return NOBODY if junction == NOBODY else wide(network.junctions[junction].signal)


@kernel
def _add_moment(traffic: Traffic, sums: Table) -> None:
    for car in range(len(traffic.bodies)):
        if is_between_junctions(traffic, car):
            street = lane_of(traffic.network, traffic.routes[car], 0).street
            speed = abs(traffic.bodies[car].speed)
            sums[0, street] += 1
            sums[1, street] += speed
            sums[2, street] += speed < QUEUING_MPS


@kernel
def time_lost(traffic: Traffic, by_tile: NDArray[np.float32]) -> float:
    """The shares of this moment that the cars lose. Each is also added at its tile, if any."""
    total, (height, width) = 0.0, by_tile.shape
    for car in range(len(traffic.bodies)):
        body, share = traffic.bodies[car], lost_share(traffic, car) * is_in_traffic(traffic, car)
        if is_bus(traffic, car):  # which loses its time at stops, and on purpose
            continue
        total += share
        if height > 0:
            x, y = tile_under(traffic.network, body.x, body.y)
            by_tile[min(max(y, 0), height - 1), min(max(x, 0), width - 1)] += share
    return total


@rule
def is_in_traffic(traffic: Traffic, car: int) -> bool:
    return traits_of(traffic, car).in_flow and not traits_of(traffic, car).fixture


@rule
def is_between_junctions(traffic: Traffic, car: int) -> bool:
    length_m = lane_of(traffic.network, traffic.routes[car], 0).length_m
    return 0 <= traffic.places[car].along_m < length_m and is_in_traffic(traffic, car)
