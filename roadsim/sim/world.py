"""A city with its traffic: making it, the orders that change it, and carrying it over an edit."""

from __future__ import annotations

import math
from collections import deque
from functools import lru_cache, partial
from numbers import Integral, Real
from typing import Final

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import Tile, center_of
from roadsim.city.settings import MAX_TRIPS
from roadsim.city.stages import StageSetting
from roadsim.compiled.records import NOBODY, Table, raw
from roadsim.compiled.threads import ThreadPool
from roadsim.network.build import network_after_edit
from roadsim.network.matching import are_alike
from roadsim.network.nearest import nearest_road
from roadsim.network.network import Network
from roadsim.network.routes import distance_field
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.compiling import fill_cache
from roadsim.sim.demand.drivers import cast_drivers
from roadsim.sim.demand.flows import joined
from roadsim.sim.demand.population import Population
from roadsim.sim.demand.travel import Travel
from roadsim.sim.demand.walking import Walking
from roadsim.sim.duty import Duty, Task
from roadsim.sim.events import Event, EventKind
from roadsim.sim.limits import MAX_CARS, MAX_DEMAND_PERCENT, MAX_POLICE, MAX_SEED, MAX_WAYPOINTS
from roadsim.sim.orders import (
    AddTrip,
    Block,
    Chase,
    Goto,
    Nuke,
    Order,
    Patrol,
    PoliceOrder,
    Post,
    SetDemand,
    SetPhase,
    SetTraffic,
    Then,
)
from roadsim.sim.physics.crashes import blow_up
from roadsim.sim.police.force import Police
from roadsim.sim.running import FLEEING, Running
from roadsim.sim.snapshot.arrays import Snapshot, copied, digest
from roadsim.sim.snapshot.editing import after_edit, carry_over, cars_left
from roadsim.sim.snapshot.lights import carry_stages
from roadsim.sim.snapshot.people import moved_people, pack_people, pack_people_work, unpack_people
from roadsim.sim.snapshot.travel import pack_usage
from roadsim.sim.snapshot.whole import pack_lasting, unpack
from roadsim.sim.snapshot.working import pack_work
from roadsim.sim.state.car import is_wreck
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.survey import list_cells
from roadsim.sim.vehicles import Role

FIELDS_KEPT: Final = 3  # whole distance fields, which only onlookers need
MOST_EVENTS: Final = 10_000  # that are kept when nobody takes them


class Simulation(Running):
    def __init__(
        self,
        city: City,
        cars: int | None = None,
        police: int | None = None,
        reckless: float | None = None,
        seed: int = 1,
        trips: float | None = None,
        network: Network | None = None,
        walks: float | None = None,
    ) -> None:
        """`trips` and `walks` an hour take the place of the map's own between all its buildings.

        The city's `network` is built if it is not given.
        """
        settings = city.settings
        usual_police = settings.police if city.arms.any() else 0
        police = _whole("police", usual_police if police is None else police, MAX_POLICE)
        reckless = settings.reckless if reckless is None else reckless
        if not (isinstance(reckless, Real) and 0 <= reckless <= 1):
            raise RoadsimError(f"reckless is {reckless!r}. Give a share from 0 to 1.")
        seed = _whole("seed", seed, MAX_SEED)
        self._set_up(
            city, float(reckless), seed, network, _rate("trips", trips), _rate("walks", walks)
        )
        cars = _whole("cars", self._population.usual_cars if cars is None else cars, MAX_CARS)
        random = self._random()
        self._police.units = self._population.add_police(police, random) if police else []
        self._population.fill_lanes(cars, random)
        missing = cars + police - self.car_count
        if self._travel or self._walking or settings.buses or cars:
            self._take_head_start(math.floor(settings.head_start_s))
        self._note_shortfall(missing)

    def _set_up(
        self,
        city: City,
        reckless: float,
        seed: int,
        network: Network | None,
        trips: float | None = None,
        walks: float | None = None,
    ) -> None:
        """With no car yet."""
        fill_cache()
        self.city = city
        self.seed = seed
        self.steps = 0
        self._events = deque(maxlen=MOST_EVENTS)
        self._fleet = Fleet(city, network)
        self._traffic = self._fleet.traffic
        self._tally = self._traffic.tally[0]
        self.pool: ThreadPool = self._fleet.pool
        has_trips = bool(trips) or city.settings.has_trips
        self._population = Population(self._fleet, reckless, has_trips)
        self._travel = Travel(self._fleet, self._population, trips)
        self._walking = Walking(self._fleet, walks)
        self._police = Police(self._fleet, self._announce)
        self.always_tows = False
        self._field_to = lru_cache(FIELDS_KEPT)(partial(distance_field, city))
        self._frame = None

    def _take_head_start(self, seconds: int) -> None:
        """The world opens at 0 s all the same, with nothing yet to tell."""
        self.steps = -STEPS_PER_S * seconds
        self.step(-self.steps)
        self._tally.driven_m = self._tally.driven_s = 0.0
        self._events.clear()

    def apply(self, order: Order) -> bool:
        """Carry out an order at once. False if a police car has no way to get there."""
        self._frame = None
        if isinstance(order, PoliceOrder):
            return self._order_police(order)
        match order:
            case Nuke(car_id):
                blow_up(self._traffic, self._living_car(car_id))
                self._collect_events()
            case SetTraffic(cars):
                self._population.wanted = min(
                    _whole("cars", cars, MAX_CARS), self._population.capacity
                )
                self._note_shortfall(cars - self._population.wanted)
            case SetDemand(percent):
                self._travel.percent = _whole("percent", percent, MAX_DEMAND_PERCENT)
                self._travel.drawn_until = self._walking.drawn_until = -math.inf
            case AddTrip(start, goal):
                self.city.require_on_map(start)
                self.city.require_on_map(goal)
                self._travel.add(start, goal, self.time_s)
                self._population.has_trips = True
            case SetPhase(tile, phase):
                signal = self.signal_at(tile)
                stages = self.city.controls.stages_of(signal)
                self._traffic.signals["held"][signal] = _stage_named(phase, stages)
            case _:
                raise RoadsimError(f"{order!r} is not an order. Give one such as Goto or Nuke.")
        return True

    def _order_police(self, order: PoliceOrder) -> bool:
        car, duty, police = self._police_car(order.car), Duty(), self._police
        match order:
            case Goto(_, tile) | Then(_, tile):
                duty = Duty((self._road_near(tile),))
            case Post(_, tile):
                duty = Duty((self._road_near(tile),), task=Task.POST)
            case Patrol(_, tiles):
                if not 1 <= len(tiles) <= MAX_WAYPOINTS:
                    raise RoadsimError(f"a patrol takes from 1 to {MAX_WAYPOINTS} waypoints.")
                duty = Duty(task=Task.PATROL).for_targets(tuple(map(self._road_near, tiles)))
            case Block(_, tile):
                if (site := police.block_site(car, self._road_near(tile))) is None:
                    raise RoadsimError(
                        f"no street can be blocked near {tile[0]},{tile[1]}. "
                        "Choose a straight or a bend, between junctions."
                    )
                duty = Duty((site,), task=Task.BLOCK)
            case Chase(_, suspect_id):
                suspect = self._living_car(suspect_id)
                if self._traffic.looks[suspect].role == Role.POLICE:
                    raise RoadsimError(f"car {suspect_id} is a police car. Chase a civilian.")
                if not self._has_route(car, police.guidance.tile_under(suspect)):
                    return False
                duty = Duty(suspect=int(suspect_id))
        if not all(self._has_route(car, target) for target in duty.targets):
            return False
        if isinstance(order, Then):
            police.extend(car, duty.targets[0])
        else:
            police.assign(car, duty)
        return True

    def hold_stages(self, stages: list[int]) -> None:
        """As SetPhase does, for every set of lights and by number. NOBODY lets one go."""
        self._traffic.signals["held"][:], self._frame = stages, None

    def attend(self, car_id: int, targets: tuple[Tile, ...]) -> None:
        """Have a police car stop, lights flashing, for the first of these until it is released."""
        self._frame = None
        self._police.assign(self._police_car(car_id), Duty(task=Task.ATTEND).for_targets(targets))

    def release(self, car_id: int) -> None:
        """Let a police car go on to its next target, if it has one."""
        self._frame = None
        self._police.assign(self._police_car(car_id), Duty(self.duty(car_id).targets[1:]))

    def start_getaway(self, building: Tile) -> int | None:
        """The id of a car that makes off from a building, or None while its driveway is taken."""
        self._frame = None
        return self._police.getaways.start(building, self._random(FLEEING, *building))

    def follow_timetable(self, trips: Table, walks: Table | None = None) -> None:
        """Let these fall due, in place of the map's. No snapshot holds those still to come."""
        self._travel.expect(self.seed, trips, math.inf)
        if walks is not None:
            self._walking.expect(self.seed, walks, math.inf)

    def set_role(self, car_id: int, role: Role) -> None:
        car, self._frame = self._living_car(car_id), None
        self._recast(car, role)
        if role == Role.GETAWAY:
            self._police.getaways.add(car)

    def take_events(self) -> list[Event]:
        events = list(self._events)
        self._events.clear()
        return events

    def take_ended_trips(self) -> Table:
        return self._travel.history.take()

    def take_ended_walks(self) -> Table:
        return self._walking.history.take()

    def recall_trips(self, later: Simulation) -> None:
        """After going back in time: a snapshot does not hold the trips and walks that had ended."""
        ended = later._travel.history.untaken
        self._travel.history.take()
        self._travel.history.add(joined([ended[ended["end_s"] < self.time_s]]))
        ended = later.walk_log()
        is_filed = (ended["id"] <= self.walks_due) & ~np.isin(ended["id"], self.open_walks()["id"])
        self._walking.history.take()
        self._walking.history.add(raw(ended)[is_filed].view(ended.dtype))

    def state_hash(self) -> str:
        return digest(self._state())

    def copy(self) -> Simulation:
        world = Simulation.restore(self.city, self.snapshot(), self._traffic.network)
        world._travel.take_over(self._travel)
        world._walking.take_over(self._walking)
        return world

    def __deepcopy__(self, memo: object) -> Simulation:
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        """By a snapshot, since the tables hold the addresses of their own memory."""
        return Simulation.restore, (self.city, self.snapshot())

    def snapshot(self) -> Snapshot:
        return copied(self._state())

    def _state(self) -> Snapshot:
        """With the live columns, so that hashing a large world takes no more memory."""
        usage = pack_usage(self._traffic) if self._travel else {}
        people = pack_people_work(self._fleet, self._walking)
        return self._lasting() | pack_work(self._fleet) | usage | people

    @classmethod
    def restore(cls, city: City, snapshot: Snapshot, network: Network | None = None) -> Simulation:
        world = cls.__new__(cls)
        world._set_up(city, 0.0, 1, network)
        parts = world._fleet, world._police, world._population, world._travel
        world.seed, world.steps = unpack(snapshot, *parts)
        world._population.has_trips |= bool(world._travel)
        world._tally.travelers = int(world._traffic.routes["on_trip"].sum())
        list_cells(world._traffic)
        unpack_people(snapshot, world._fleet, world._walking, world.seed, world.steps)
        return world

    def moved_to(self, city: City, offset: Tile = (0, 0)) -> Simulation:
        """This world on an edited map, where what it had now lies `offset` tiles further on.

        Cars on unchanged roads carry on, and others join anew.
        """
        old, new = self.city.settings, city.settings
        has_chosen = new.police == old.police and (self.units or self.city.has_roads)
        places = self.police_count if has_chosen else new.police
        lasting = self._lasting()
        network = network_after_edit(self._traffic.network, self.city, city)
        is_alike = offset == (0, 0) and are_alike(self._traffic.network, network)
        is_alike &= places == self.police_count
        if is_alike and cars_left(lasting, self.city, city, offset).all():
            world = Simulation.restore(city, self.snapshot(), network)
        else:
            left = after_edit(copied(lasting), self.city, city, offset, places)
            world = Simulation.restore(city, left | moved_people(left, city, offset), network)
            carry_over(self._fleet, world._fleet, offset, world._police.lost_orders(self._police))
            world._police.towing.find_trucks()
        carry_stages(self._fleet, world._fleet, offset)
        world._population.take_over(self._population)
        world._travel.take_over(self._travel)
        world._walking.take_over(self._walking)
        if new.reckless != old.reckless:
            world._population.reckless = new.reckless
        if new.driving != old.driving:
            cast_drivers(world._traffic, 0, world.car_count)
        return world

    def _lasting(self) -> Snapshot:
        return pack_lasting(
            self._fleet, self._police, self._population, self._travel, self.seed, self.steps
        ) | pack_people(self._fleet, self._walking)

    def _living_car(self, car_id: int) -> int:
        car = self._fleet.row(car_id) if isinstance(car_id, Integral) else None
        if car is None:
            raise RoadsimError(f"there is no car {car_id}. Name one that is on the road now.")
        if is_wreck(self._traffic, car):
            raise RoadsimError(f"car {car_id} is a wreck. Name one that can still drive.")
        return car

    def _police_car(self, car_id: int) -> int:
        car = self._living_car(car_id)
        if self._traffic.looks[car].role != Role.POLICE:
            raise RoadsimError(f"car {car_id} is not a police car. Only the police take orders.")
        return car

    def signal_at(self, tile: Tile) -> int:
        self.city.require_on_map(tile)
        index = self.city.controls.index_of(tile)
        if index < 0 or (signal := int(self.city.controls.signal[index])) < 0:
            raise RoadsimError(
                f"there are no lights at {tile[0]},{tile[1]}. Name a junction that has them."
            )
        return signal

    def _road_near(self, tile: Tile) -> Tile:
        self.city.require_on_map(tile)
        tile = int(tile[0]), int(tile[1])
        return nearest_road(self.city, tile) or tile

    def _has_route(self, car: int, tile: Tile) -> bool:
        if self._police.guidance.moves(car, tile) < 0:
            self._announce(EventKind.NO_ROUTE, *center_of(tile), self._traffic.looks[car].id, 0)
            return False
        return True

    def _note_shortfall(self, missing: int) -> None:
        if missing > 0:
            middle = center_of((self.city.width // 2, self.city.height // 2))
            self._announce(EventKind.SHORTFALL, *middle, 0, missing)


def _stage_named(phase: str | None, stages: tuple[StageSetting, ...]) -> int:
    names = [stage.name for stage in stages]
    if phase is not None and phase not in names:
        listed = ", ".join(f'"{name}"' for name in dict.fromkeys(names))
        raise RoadsimError(f"a phase is {listed} or None, not {phase!r}.")
    return NOBODY if phase is None else names.index(phase)


def _rate(name: str, per_hour: float | None) -> float | None:
    if not (per_hour is None or (isinstance(per_hour, Real) and 0 <= per_hour <= MAX_TRIPS)):
        raise RoadsimError(f"{name} is {per_hour!r}. Give a number from 0 to {MAX_TRIPS:,}.")
    return per_hour and float(per_hour)


def _whole(name: str, value: int, most: int) -> int:
    if not (isinstance(value, Integral) and 0 <= value <= most):
        raise RoadsimError(f"{name} is {value!r}. Give a whole number from 0 to {most:,}.")
    return int(value)
