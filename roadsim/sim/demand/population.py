"""Filling a city with wandering cars and the police, and keeping their number as wrecks go."""

from __future__ import annotations

from functools import cached_property
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import STATION, STEP_X, STEP_Y
from roadsim.compiled.jit import kernel
from roadsim.compiled.records import Rows, Table
from roadsim.compiled.threads import Crew, share
from roadsim.network.ground import tile_under
from roadsim.network.nearest import nearest_road
from roadsim.network.network import cell_of
from roadsim.network.routes import distance_field
from roadsim.network.tiles.plazas import ARM_COUNT, main_arms
from roadsim.sim.demand.drivers import add_cars, missing_roles
from roadsim.sim.demand.placing import Seat, Seating, can_jam, curb_seats, seat_cars
from roadsim.sim.drive import drive
from roadsim.sim.maneuvers import park
from roadsim.sim.maneuvers.deliver import BETWEEN_DELIVERIES_S
from roadsim.sim.people.sight import is_on_foot
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.kinds import TRAITS
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.survey import survey
from roadsim.sim.vehicles import Activity, Role

CARS_PER_STREET_TILE: Final = 0.33  # on a map that names no number
MOST_CARS_UNASKED: Final = 100_000
NEAR_STATION_TILES: Final = 4000
# How many tiles further from the station a straight may be, and still be the better place to park.
AWKWARD_CURB: Final = np.array([0, 30, 30, 3, 30, 0, 3, 0, 30, 3, 0, 0, 3, 0, 0, 0])
OVERHANG_M: Final = 3.0
SLOWER: Final = 0.65  # each time that a starting speed proves too high
GENTLE_SHARE: Final = 0.5  # of its braking, which is all that a driver needs at the start


class Population:
    def __init__(self, fleet: Fleet, reckless: float, has_trips: bool) -> None:
        self._city, self._fleet, self._tally = fleet.city, fleet, fleet.traffic.tally[0]
        self._seating = Seating(fleet.traffic.network, fleet.city.settings)
        self.reckless, self.has_trips = reckless, has_trips
        self.wanted = 0
        self.capacity = self._seating.capacity

    @property
    def usual_cars(self) -> int:
        """As many as the map asks for, or in proportion to its roads."""
        if self._city.settings.cars is not None:
            return self._city.settings.cars
        if self.has_trips or not self._city.has_roads:
            return 0
        streets = np.count_nonzero(ARM_COUNT[main_arms(self._city.arms)] == 2)
        # With nothing but junctions and dead ends, ask for one at least, so that a lack is told.
        usual = round(streets * CARS_PER_STREET_TILE) or max(self.capacity // 4, 1)
        return min(usual, MOST_CARS_UNASKED)

    def wanderers(self, police: int) -> int:
        """The cars that are neither these nor on a trip, wrecks included."""
        return len(self._fleet) - police - self._tally.travelers

    def take_over(self, former: Population) -> None:
        """After an edit: keep a number that the player chose, unless the map names a new one."""
        chosen = former.wanted != min(former.usual_cars, former.capacity)
        kept = chosen and self._city.settings.cars == former._city.settings.cars
        self.wanted = min(former.wanted if kept else self.usual_cars, self.capacity)

    def fill_lanes(self, count: int, random: np.random.Generator) -> None:
        """Put as many of `count` civilians in the lanes as fit, and set them moving."""
        network, seating = self._fleet.traffic.network, self._seating
        if count > self.capacity and len(self._fleet) == 0 and can_jam(network):
            seating = Seating(network, self._city.settings, is_jammed=True)
        seats, nobody = seating.choose(count, random), np.zeros(0, np.uint8)
        rows = self._add_civilians(seats, nobody, False, random)
        self.wanted = rows.stop - rows.start
        errands_s = random.uniform(0, BETWEEN_DELIVERIES_S[1] / 2, self.wanted)
        self._fleet.traffic.maneuvers["errand_s"][rows] = errands_s
        self._fleet.sort_by_place()
        self._get_under_way()

    def add_police(self, count: int, random: np.random.Generator) -> list[int]:
        """Park up to `count` police cars by the station, and return their ids."""
        traffic, cells = self._fleet.traffic, self._quiet(self._police_curbs)[:count]
        rows = add_cars(self._fleet, np.full(len(cells), Role.POLICE, np.uint8), random)
        seats = curb_seats(traffic.network, cells, np.arange(len(cells)) % 2 == 1)
        seat_cars(traffic, rows.start, seats, True)
        traffic.intents["parks"][rows] = True
        return [int(car_id) for car_id in traffic.looks["id"][rows]]

    def keep_up(self, random: np.random.Generator) -> None:
        """Have newcomers pull out from quiet curbs, or surplus cars park and go."""
        traffic = self._fleet.traffic
        roles, leaving = traffic.looks["role"], traffic.intents["leaving"]
        civilian = (roles != Role.POLICE.value) & ~traffic.routes["on_trip"]
        missing = self.wanted - int(np.count_nonzero(civilian & ~leaving))
        if missing < 0:
            drives = TRAITS["activity"][traffic.maneuvers["kind"]] != Activity.WRECKED
            free = civilian & ~leaving & (roles < Role.POLICE) & drives
            surplus = random.permutation(np.flatnonzero(free))[:-missing]
            leaving[surplus] = traffic.intents["parks"][surplus] = True
        missing = min(missing, self.capacity - int(np.count_nonzero(civilian)))
        if missing > 0:
            cells = self._quiet(np.unique(random.choice(self._street_curbs, 4 * missing + 8)))
            seats = self._seating.at_curbs(random.permutation(cells)[:missing], random)
            self._add_civilians(seats, roles[civilian], True, random)

    def _add_civilians(
        self, seats: Rows[Seat], present: Table, parked: bool, random: np.random.Generator
    ) -> slice:
        """`present` are the roles of those that there are."""
        missing = missing_roles(present, len(seats), self._city.settings.slow, self.reckless)
        rows = add_cars(self._fleet, random.permutation(missing), random)
        seat_cars(self._fleet.traffic, rows.start, seats, parked)
        return rows

    def _get_under_way(self) -> None:
        """Start each car as fast as its driver would find comfortable, and ask the drivers."""
        traffic = self._fleet.traffic
        bodies, drivers = traffic.bodies, traffic.drivers
        limit_mps = traffic.network.lanes["limit_mps"][traffic.routes["lanes"][:, 0]]
        speeds = drivers["speed_factor"] * limit_mps * TRAITS["in_flow"][traffic.maneuvers["kind"]]
        while True:
            bodies["speed"] = bodies["forward_mps"] = speeds
            self._fleet.pool.lead(_try_driving, traffic, len(bodies))
            too_fast = traffic.pedals["pedal_mps2"] < -GENTLE_SHARE * drivers["braking_mps2"]
            if not (too_fast & (speeds > 0)).any():
                break
            speeds = np.where(too_fast, SLOWER * speeds * (speeds > 1), speeds)
        traffic.waits["stopped_s"] = traffic.waits["waited_s"] = traffic.signals["calls"] = 0

    def _quiet(self, cells: NDArray[np.intp]) -> NDArray[np.intp]:
        """The cells with nobody on them, and nothing out of the ordinary beside them."""
        is_busy = np.zeros(len(self._fleet.traffic.first_in_cell), np.bool_)
        _mark_busy(self._fleet.traffic, is_busy)
        return cells[~is_busy[cells]]

    @cached_property
    def _curbs(self) -> Table:
        """The cells with a plain curb, on the streets where cars stay."""
        network, city = self._fleet.traffic.network, self._city
        arm_counts = ARM_COUNT[np.pad(city.arms * (city.courses == city.arms), 1)]
        cells = np.flatnonzero((arm_counts == 1) | (arm_counts == 2))
        first, last = network.first_span[cells], network.first_span[cells + 1] - 1
        has_curb = (network.spans["curb_m"][first] > 0) | (network.spans["curb_m"][last] > 0)
        is_home = network.streets["is_home"][network.lanes["street"]]
        return np.asarray(cells[has_curb & is_home[network.spans["lane"][first]]])

    @cached_property
    def _street_curbs(self) -> Table:
        """The same without the dead ends, where it is hard to pull out, if that leaves any."""
        is_street = ARM_COUNT[np.pad(self._city.arms, 1).ravel()[self._curbs]] == 2
        return self._curbs[is_street] if is_street.any() else self._curbs

    @cached_property
    def _police_curbs(self) -> Table:
        """The same, the nearest to the station first."""
        city, network, cells = self._city, self._fleet.traffic.network, self._curbs
        # A seat in a dead end reaches back into the tile before, which should be a whole straight.
        pieces, first = network.pieces, network.first_span[cells]
        rows = network.spans["piece"][first]
        is_roomy = (network.spans["from_m"][first] > 0) & pieces["is_gentle"][rows - 1]
        is_roomy &= ~network.by_line[cells]
        is_roomy |= np.maximum(pieces["left"], pieces["right"])[rows] >= 0
        cells = cells[is_roomy] if is_roomy.any() else cells
        stations = np.argwhere(city.tiles == STATION)
        middle = np.array(city.arms.shape) // 2
        y, x = stations[np.abs(stations - middle).sum(axis=1).argmin()] if len(stations) else middle
        road = nearest_road(city, (int(x), int(y)))
        if road is None:
            return cells
        moves = np.pad(distance_field(city, road), 1).ravel()[cells]
        awkward = AWKWARD_CURB[np.pad(city.arms, 1).ravel()[cells]]
        away = np.where(moves < 0, city.arms.size, moves) + awkward
        return cells[np.argsort(away, kind="stable")[:NEAR_STATION_TILES]]


@kernel
def _try_driving(traffic: Traffic, crew: Crew) -> None:
    survey(traffic, crew)
    share(crew, drive, traffic, len(traffic.bodies))


@kernel
def _mark_busy(traffic: Traffic, is_busy: NDArray[np.bool_]) -> None:
    network = traffic.network
    for person in range(len(traffic.crowd.feet)):
        feet = traffic.crowd.feet[person]
        for way in range(4 if is_on_foot(traffic.crowd, person) else 0):
            x_m, y_m = feet.x + OVERHANG_M * STEP_X[way], feet.y + OVERHANG_M * STEP_Y[way]
            x, y = tile_under(network, x_m, y_m)
            is_busy[cell_of(network, x, y)] = True
    for car in range(len(traffic.bodies)):
        body, is_astray = traffic.bodies[car], traffic.places[car].astray
        # A seat in a dead end reaches back into the tile before it.
        reach_m = body.length / 2 + OVERHANG_M * is_astray
        for ahead_m in (-reach_m, 0.0, reach_m):
            x, y = tile_under(network, body.x + ahead_m * body.cos, body.y + ahead_m * body.sin)
            is_busy[cell_of(network, x, y)] = True
        if is_astray and not park.is_parked(traffic, car):
            x, y = tile_under(network, body.x, body.y)
            for way in range(4):
                is_busy[cell_of(network, x + STEP_X[way], y + STEP_Y[way])] = True
