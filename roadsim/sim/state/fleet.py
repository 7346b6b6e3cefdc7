"""The tables of cars: adding rows, removing them, keeping them in order and finding one by id."""

from __future__ import annotations

import math
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.gateways import way_out
from roadsim.city.settings import Settings
from roadsim.compiled.jit import kernel, rule
from roadsim.compiled.records import NOBODY, Rows, Table, new_rows, raw
from roadsim.compiled.tables import copy_row, keep_rows
from roadsim.compiled.threads import ThreadPool
from roadsim.network.build import build_network
from roadsim.network.network import Network
from roadsim.sim.state.characters import characters_of
from roadsim.sim.state.crowd import empty_crowd
from roadsim.sim.state.marks import CELL_BLOCK, CLAIMS, JUNCTION_BLOCK, LANE_BLOCK
from roadsim.sim.state.scratch import Bearings, SearchNode, ShuntNode
from roadsim.sim.state.sorting import sort_by_place
from roadsim.sim.state.traffic import (
    COMPONENTS,
    Conditions,
    Happening,
    Ledger,
    Occupancy,
    Signal,
    Stretch,
    Tally,
    Traffic,
    Usage,
)
from roadsim.sim.state.transit import Footprint, Line, Stop
from roadsim.sim.trips import Gateway, Start, Trip
from roadsim.sim.vehicles import BUS_REACH_M, REACH_M

USUAL_GRIP_MPS2: Final = 8.5
SPARE_GRIP: Final = 1.4  # times the most that a careful driver means to use
BRAKING_SHARE: Final = 0.88  # of the grip, which leaves a little for steering
MOST_IDS: Final = 2**31
SPARE_ROWS: Final = 1024  # for the cars that may start at one decision
MOST_HAPPENINGS: Final = 4096  # in one step
STRETCHES_PER_CAR: Final = 16
FOOTPRINTS_PER_CAR: Final = 48  # where there are buses
SHUNT_NODES: Final = 24_000
SHUNT_COSTS: Final = 160
SHUNT_CELLS: Final = 56 * 56 * 25 * 2


class Fleet:
    """The traffic's tables. Rows may change only just before a survey, which lists them anew."""

    def __init__(self, city: City, network: Network | None = None) -> None:
        """Fleets may share the network of a city, since they never change it."""
        self.city = city
        self.traffic = _empty_traffic(city, network or build_network(city))
        self.pool = ThreadPool()
        self._rows: dict[int, int] = {}
        self.make_room(0)

    def __len__(self) -> int:
        return len(self.traffic.looks)

    def row(self, car_id: int) -> int | None:
        if not 0 < car_id < MOST_IDS:
            return None
        if len(self._rows) > 4096:
            self._rows.clear()
        row = self._rows[car_id] = _find(self.traffic, int(car_id), self._rows.get(car_id, 0))
        return None if row == NOBODY else row

    def make_room(self, count: int) -> None:
        """For so many more cars, and then for those of the next decision."""
        traffic, cars = self.traffic, len(self) + count
        if traffic.room("cars") >= cars + SPARE_ROWS:
            return
        room = cars + cars // 16 + SPARE_ROWS + 128
        traffic.make_room("cars", room)
        stretches = new_rows(Stretch, STRETCHES_PER_CAR * room)  # marks may be in use
        used = min(traffic.tally[0].stretches, len(traffic.stretches))
        raw(stretches)[:used], traffic.stretches = raw(traffic.stretches)[:used], stretches
        traffic.listed_cells = np.pad(traffic.listed_cells, (0, room - len(traffic.listed_cells)))
        traffic.steering = np.empty(room, np.int32)
        if traffic.conditions[0].has_buses:
            self.admit_buses()

    def admit_buses(self) -> None:
        """A world that has none spends nothing on them."""
        traffic = self.traffic
        traffic.conditions[0].has_buses, traffic.conditions[0].reach_m = True, BUS_REACH_M
        traffic.footprints = new_rows(Footprint, FOOTPRINTS_PER_CAR * traffic.room("cars"))

    def remove(self, rows: NDArray[np.intp]) -> None:
        for row in sorted(rows.tolist(), reverse=True):
            _remove(self.traffic, row)
        self.traffic.catch_up()

    def sort_by_place(self) -> None:
        sort_by_place(self.traffic, self.pool)

    def store_itinerary(self, car: int, streets: list[int] | Table) -> None:
        """Keep the streets that a car is to take after its planned legs."""
        traffic, route = self.traffic, self.traffic.routes[car]
        if traffic.tally[0].listed + len(streets) > len(traffic.itineraries):
            route.last_street = route.next_street
            self.tidy_itineraries(spare=len(streets))
        route.next_street = traffic.tally[0].listed
        route.last_street = traffic.tally[0].listed = route.next_street + len(streets)
        traffic.itineraries[route.next_street : route.last_street] = streets

    def itineraries(self) -> tuple[Table, Table]:
        """How many streets each car has left, and all of those, car after car."""
        first, last = self.traffic.routes["next_street"], self.traffic.routes["last_street"]
        counts = last - first
        places = np.repeat(last - np.cumsum(counts, dtype=np.int32), counts)
        return counts, self.traffic.itineraries[places + np.arange(len(places), dtype=np.int32)]

    def tidy_itineraries(self, spare: int = 0) -> None:
        """Drop the streets that have been taken, and leave room for the longest way."""
        self.restore_itineraries(self.itineraries(), spare + len(self.traffic.found))

    def restore_itineraries(self, itineraries: tuple[Table, Table], spare: int = 0) -> None:
        (counts, streets), traffic = itineraries, self.traffic
        traffic.routes["last_street"] = np.cumsum(counts)
        traffic.routes["next_street"] = traffic.routes["last_street"] - counts
        traffic.itineraries = np.zeros(4 * len(streets) + spare + len(self) + 4096, np.int32)
        traffic.itineraries[: len(streets)], traffic.tally[0].listed = streets, len(streets)


def _empty_traffic(city: City, network: Network) -> Traffic:
    lanes, junctions, cells = len(network.lanes), len(network.junctions), len(network.solid)
    streets, occupancy = len(network.streets), new_rows(Occupancy, lanes)
    for name in ("first", "last", "first_stretch", "holder", "comer", "siren", "blocker", "joiner"):
        occupancy[name] = NOBODY
    components: dict[str, Any] = {name: new_rows(kind, 0) for name, kind in COMPONENTS.items()}
    tally, ledger = new_rows(Tally, 1), new_rows(Ledger, 1)
    tally["next_id"] = ledger["next_id"] = 1
    return Traffic(
        network=network,
        crowd=empty_crowd(),
        conditions=_conditions(city.settings),
        tally=tally,
        ledger=ledger,
        characters=characters_of(city.settings),
        gateways=_gateways(city),
        lines=new_rows(Line, 0),
        stops=new_rows(Stop, 0),
        **components,
        itineraries=np.zeros(0, np.int32),
        signals=_signals(city, network),
        happenings=new_rows(Happening, MOST_HAPPENINGS),
        coming=new_rows(Trip, 0),
        trips=new_rows(Trip, 0),
        starts=new_rows(Start, 0),
        ended=new_rows(Trip, 0),
        usage=new_rows(Usage, streets),
        bearings=new_rows(Bearings, streets + 1),
        occupancy=occupancy,
        claims=np.zeros(CLAIMS * int(network.junctions["connectors"].sum()), np.uint8),
        first_asker=np.full(junctions, NOBODY, np.int32),
        first_in_cell=np.full(cells, NOBODY, np.int32),
        listed_cells=np.zeros(0, np.int32),
        stretches=new_rows(Stretch, 0),
        footprints=new_rows(Footprint, 0),
        lane_blocks=np.zeros(lanes // LANE_BLOCK + 1, np.uint8),
        junction_blocks=np.zeros(junctions // JUNCTION_BLOCK + 1, np.uint8),
        cell_locks=np.zeros(cells // CELL_BLOCK + 1, np.uint8),
        steering=np.empty(0, np.int32),
        visits=new_rows(SearchNode, streets),
        heap=np.empty(4 * streets + 4, np.int64),
        found=np.empty(streets + 1, np.int32),
        shunt_nodes=new_rows(ShuntNode, SHUNT_NODES),
        shunt_queue=np.empty(SHUNT_COSTS, np.int32),
        shunt_seen=np.empty(SHUNT_CELLS, np.bool_),
    )


def _conditions(settings: Settings) -> Rows[Conditions]:
    """The tires are as good as the map's drivers need, so that no setting has to be capped."""
    pedal_mps2 = max(settings.acceleration_mps2, settings.braking_mps2)
    used_mps2 = math.hypot(pedal_mps2, settings.cornering_mps2) * (1 + settings.variety)
    conditions = new_rows(Conditions, 1)
    conditions["grip_mps2"] = max(USUAL_GRIP_MPS2, SPARE_GRIP * used_mps2)
    conditions["hardest_braking_mps2"] = BRAKING_SHARE * conditions["grip_mps2"]
    conditions["variety"], conditions["overtaking"] = settings.variety, settings.overtaking
    conditions["reach_m"] = REACH_M
    return conditions


def _gateways(city: City) -> Rows[Gateway]:
    gateways = new_rows(Gateway, len(city.gateways))
    gateways[:][:] = [(*tile, way_out(city.arms, tile)) for tile in sorted(city.gateways)]
    return gateways


def _signals(city: City, network: Network) -> Rows[Signal]:
    signals = new_rows(Signal, len(network.plans))
    signals["y"], signals["x"] = np.divmod(city.controls.lights, city.width)
    signals["held"] = NOBODY
    show_stages(network, signals, signals["x"] + signals["y"])  # so that neighbors differ
    while (is_walk := signals["movements"] == 0).any():
        show_stages(network, signals, signals["stage"] + is_walk)
    return signals


def show_stages(network: Network, signals: Rows[Signal], stages: Table) -> None:
    signals["stage"] = stages % network.plans["stages"]
    rows = network.plans["first_stage"] + signals["stage"]
    signals["movements"] = network.stages["movements"][rows]


@rule
def spare_rows(traffic: Traffic) -> int:
    return len(traffic.steering) - len(traffic.bodies)


@rule
def remove_car(traffic: Traffic, car: int) -> None:
    """The last row takes its place."""
    last, tally = len(traffic.bodies) - 1, traffic.tally[0]
    tally.most_cars = max(tally.most_cars, last + 1)
    tally.travelers -= traffic.routes[car].on_trip
    copy_row(traffic, "cars", car, last)
    keep_rows(traffic, "cars", last)


@kernel
def _remove(traffic: Traffic, car: int) -> None:
    remove_car(traffic, car)


@rule
def row_of(traffic: Traffic, car_id: int, guess: int) -> int:
    """Or NOBODY."""
    if 0 <= guess < len(traffic.looks) and traffic.looks[guess].id == car_id:
        return guess
    for car in range(len(traffic.looks) if car_id else 0):
        if traffic.looks[car].id == car_id:
            return car
    return NOBODY


@kernel
def _find(traffic: Traffic, car_id: int, guess: int) -> int:
    return row_of(traffic, car_id, guess)
