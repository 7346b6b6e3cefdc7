"""The tables of cars: adding rows, removing them, keeping them in order and finding one by id."""

from __future__ import annotations

import math
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.jit import kernel
from roadsim.mapfile.city import City
from roadsim.mapfile.settings import Settings
from roadsim.network.build import build_network
from roadsim.records import NOBODY, Rows, Table, new_rows, raw
from roadsim.sim.state.marks import CELL_BLOCK, JUNCTION_BLOCK, LANE_BLOCK
from roadsim.sim.state.scratch import ShuntNode, Visit
from roadsim.sim.state.traffic import (
    COMPONENTS,
    Conditions,
    Driver,
    Happening,
    Occupancy,
    Reservations,
    Route,
    Signal,
    Stretch,
    Tally,
    Traffic,
    Usage,
)
from roadsim.sim.threads import ThreadPool
from roadsim.sim.trips import Start, Trip

USUAL_GRIP_MPS2: Final = 8.5
SPARE_GRIP: Final = 1.4  # times the most that a careful driver means to use
BRAKING_SHARE: Final = 0.88  # of the grip, which leaves a little for steering
MOST_HAPPENINGS: Final = 4096  # in one step
LONGEST_LANE_M: Final = 2.0**29
STRETCHES_PER_CAR: Final = 16
SHUNT_NODES: Final = 24_000
SHUNT_COSTS: Final = 160
SHUNT_CELLS: Final = 56 * 56 * 25 * 2


class Fleet:
    """The traffic's tables. Rows may change only just before a survey, which lists them anew."""

    def __init__(self, city: City) -> None:
        self.city = city
        self.traffic = _empty_traffic(city)
        self.pool = ThreadPool()
        self.next_id = 1
        self._stores = {name: raw(getattr(self.traffic, name)) for name in COMPONENTS}
        self._rows: dict[int, int] = {}
        self._exits = 0  # of `itineraries` that are in use

    def __len__(self) -> int:
        return len(self.traffic.looks)

    def row(self, car_id: int) -> int | None:
        looks, row = self.traffic.looks, self._rows.get(car_id, -1)
        if not 0 <= row < len(looks) or looks[row].id != car_id:
            row = _find(self.traffic, int(car_id)) if 0 < car_id < self.next_id else -1
            if len(self._rows) > 4096:
                self._rows.clear()
            self._rows[car_id] = row
        return row if row >= 0 else None

    def add(self, count: int) -> slice:
        """Blank rows with new ids."""
        rows = slice(len(self), len(self) + count)
        for name, store in self._stores.items():
            if rows.stop > len(store):
                self._stores[name] = np.zeros(rows.stop + rows.stop // 16 + 16, store.dtype)
                self._stores[name][: rows.start] = store[: rows.start]
            self._stores[name][rows].view(np.uint8)[:] = 0
        self._resize(rows.stop)
        self.traffic.looks["id"][rows] = np.arange(self.next_id, self.next_id + count)
        self.next_id += count
        return rows

    def remove(self, rows: NDArray[np.intp]) -> None:
        count = len(self)
        for row in sorted(rows, reverse=True):
            count -= 1
            for store in self._stores.values():
                store[row] = store[count]
        self._resize(count)

    def sort_by_place(self) -> None:
        """Neighbors on the road become neighbors in memory, which keeps large cities fast."""
        traffic = self.traffic
        lanes, along_m = traffic.routes["lanes"][:, 0], traffic.places["along_m"]
        order = np.argsort(lanes * LONGEST_LANE_M - along_m, kind="stable")  # nearly sorted
        for store in self._stores.values():
            store[: len(order)] = store.take(order, mode="clip")

    def store_itinerary(self, car: int, exits: list[int] | Table) -> None:
        """Keep the exits that a car is to take after its planned legs."""
        traffic, route = self.traffic, self.traffic.routes[car]
        if self._exits + len(exits) > len(traffic.itineraries):
            route.last_exit = route.next_exit
            self.restore_itineraries(self.itineraries(), spare=len(exits))
        route.next_exit, route.last_exit = self._exits, self._exits + len(exits)
        traffic.itineraries[route.next_exit : route.last_exit] = exits
        self._exits = route.last_exit

    def itineraries(self) -> tuple[Table, Table]:
        """How many exits each car has left, and all of those, car after car."""
        first, last = self.traffic.routes["next_exit"], self.traffic.routes["last_exit"]
        exits = [self.traffic.itineraries[first[i] : last[i]] for i in np.flatnonzero(last > first)]
        return last - first, np.concatenate([np.zeros(0, np.uint8), *exits])

    def restore_itineraries(self, itineraries: tuple[Table, Table], spare: int = 0) -> None:
        (counts, exits), routes = itineraries, self.traffic.routes
        routes["last_exit"] = np.cumsum(counts)
        routes["next_exit"] = routes["last_exit"] - counts
        self._exits = len(exits)
        room = np.zeros(len(exits) + spare + len(self) + 4096, np.uint8)
        self.traffic.itineraries = np.concatenate([exits, room])

    def _resize(self, count: int) -> None:
        traffic = self.traffic
        for name, store in self._stores.items():
            setattr(traffic, name, store[:count].view(getattr(traffic, name).dtype))
        if len(traffic.stretches) < STRETCHES_PER_CAR * (count + 64):
            room = count + count // 8 + 128
            traffic.stretches = new_rows(Stretch, STRETCHES_PER_CAR * room)
            traffic.trial_routes = new_rows(Route, room)


def _empty_traffic(city: City) -> Traffic:
    network = build_network(city)
    lanes, junctions, cells = len(network.lanes), len(network.junctions), len(network.solid)
    occupancy = new_rows(Occupancy, lanes)
    for name in ("first", "last", "first_stretch", "holder", "siren", "blocker", "joiner"):
        occupancy[name] = NOBODY
    reservations = new_rows(Reservations, junctions)
    reservations["first_asker"] = NOBODY
    components: dict[str, Any] = {name: new_rows(kind, 0) for name, kind in COMPONENTS.items()}
    return Traffic(
        network=network,
        conditions=_conditions(city.settings),
        tally=new_rows(Tally, 1),
        typical=_typical_driver(city.settings),
        **components,
        itineraries=np.zeros(0, np.uint8),
        signals=_signals(city),
        happenings=new_rows(Happening, MOST_HAPPENINGS),
        trips=new_rows(Trip, 0),
        starts=new_rows(Start, 0),
        usage=new_rows(Usage, lanes),
        occupancy=occupancy,
        reservations=reservations,
        first_in_cell=np.full(cells, NOBODY, np.int32),
        stretches=new_rows(Stretch, 0),
        lane_blocks=np.zeros(lanes // LANE_BLOCK + 1, np.uint8),
        junction_blocks=np.zeros(junctions // JUNCTION_BLOCK + 1, np.uint8),
        cell_blocks=np.zeros(cells // CELL_BLOCK + 1, np.uint8),
        trial_routes=new_rows(Route, 0),
        visits=new_rows(Visit, lanes),
        heap=np.empty(4 * lanes + 4, np.int64),
        ways=np.empty(lanes + 1, np.uint8),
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
    conditions["overtaking"] = settings.overtaking
    return conditions


def _typical_driver(settings: Settings) -> Rows[Driver]:
    typical = new_rows(Driver, 1)
    typical["braking_mps2"], typical["headway_s"] = settings.braking_mps2, settings.headway_s
    typical["min_gap_m"] = settings.gap_m
    return typical


def _signals(city: City) -> Rows[Signal]:
    controls = city.controls
    signals = new_rows(Signal, len(controls.lights))
    signals["y"], signals["x"] = np.divmod(controls.lights, city.width)
    signals["group"] = (signals["x"] + signals["y"]) & 1
    for setting in city.settings.junctions:
        if setting.greens_s:
            row = int(controls.signal[controls.index_of(setting.tile)])
            signals["greens_s"][row], signals["offset_s"][row] = setting.greens_s, setting.offset_s
    return signals


@kernel
def _find(traffic: Traffic, car_id: int) -> int:
    for car in range(len(traffic.looks)):
        if traffic.looks[car].id == car_id:
            return car
    return -1
