"""What each police car has been told to do, and turning that into wishes for its driver."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Final, cast

from roadsim.mapfile.grid import STEP_X, STEP_Y, TILE_M, Tile, center_of, tile_at
from roadsim.network.junctions import ARM_COUNT
from roadsim.network.routes import Field, descend
from roadsim.sim.events import EventKind
from roadsim.sim.fields import Fields
from roadsim.sim.fleet import Fleet
from roadsim.sim.records import Car, Maneuver, Reason
from roadsim.sim.routing import follow_field
from roadsim.sim.vehicles import Role

HAILING_M: Final = 24.0  # a driver with a siren this close pulls over
CORNERING_M: Final = 16.0  # a getaway car held with one this close gives up
CORNERED_S: Final = 1.5
FLEEING_M: Final = 150.0
TICKET_S: Final = 10.0
BLOCKED_S: Final = 3.0  # behind a wreck, before looking for another way
MOST_APPROACHES: Final = 3  # to a target where it cannot park

Announce = Callable[[EventKind, float, float, int, int], None]


@dataclass(frozen=True)
class Duty:
    targets: tuple[Tile, ...] = ()
    suspect: int = 0
    avoids: tuple[int, ...] = ()  # the ids of wrecks that it could not get past
    approaches: int = 0  # twice the times it came to its target, less 1 while it is there

    @property
    def free(self) -> bool:
        return not self.targets and not self.suspect


def tile_under(car: Car) -> Tile:
    return int(car.tile_x), int(car.tile_y)


def distance_m(one: Car, other: Car) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)


class Police:
    def __init__(self, fleet: Fleet, announce: Announce) -> None:
        self._fleet, self._announce = fleet, announce
        self.fields = Fields(fleet.arms)
        self.units: list[int] = []  # an id for each place on the force, or 0 while it is vacant
        self.duties: dict[int, Duty] = {}  # of those that are not free
        self.fugitives: list[int] = []

    def duty(self, car_id: int) -> Duty:
        return self.duties.get(car_id, Duty())

    def living(self) -> list[Car]:
        cars = (self._fleet.car(car_id) for car_id in sorted(self.units))
        return [car for car in cars if car is not None and car.maneuver != Maneuver.WRECK]

    def can_reach(self, car: Car, tile: Tile) -> bool:
        return bool(self.fields.to(tile)[car.tile_y, car.tile_x] >= 0)

    def assign(self, car: Car, duty: Duty) -> None:
        car.siren, car.quarry, car.wants_turn = not duty.free, duty.suspect, False
        self.duties.pop(int(car.id), None)
        if not duty.free:
            self.duties[int(car.id)] = duty
            if car.maneuver == Maneuver.PARK:
                car.berth = -1
        elif car.maneuver != Maneuver.PARK:
            car.berth = 0
            if car.maneuver != Maneuver.ENTER_TURN:
                car.planned = max(car.granted, 1)

    def take_over(self, former: Police, places: int) -> None:
        """After an edit: keep the cars that are left, and such orders as they can still follow."""
        units = [
            0 if self._fleet.row(car_id) is None else car_id for car_id in former.units[:places]
        ]
        self.units, self.fugitives = units + [0] * (places - len(units)), list(former.fugitives)
        for car in self.living():
            duty = former.duty(car.id)
            targets = tuple(tile for tile in duty.targets if self.can_reach(car, tile))
            self.assign(car, Duty(targets, duty.suspect))

    def route(self, car: Car) -> list[Tile]:
        duty, route = self.duty(int(car.id)), [tile_under(car)]
        suspect = self._fleet.car(duty.suspect)
        for target in duty.targets if suspect is None else (tile_under(suspect),):
            field = self._field(car, duty, target) if len(route) == 1 else self.fields.to(target)
            start = route[-1] if field[route[-1][::-1]] >= 0 else self._tile_behind(car)
            way = descend(self._fleet.arms, field, start)
            route += way[1:] if start == route[-1] else way
        return [] if duty.free else route

    def steer(self) -> None:
        """Once a decision: point each car on duty, and each fugitive, its way."""
        for car_id, duty in sorted(self.duties.items()):
            car = self._fleet.car(car_id)
            if car is None or car.maneuver == Maneuver.WRECK:
                del self.duties[car_id]
            elif duty.suspect:
                self._chase(car, self._note_blockage(car, duty))
            else:
                self._respond(car, self._note_blockage(car, duty))
        self.fugitives = [car_id for car_id in self.fugitives if self._flee(car_id)]

    def _respond(self, car: Car, duty: Duty) -> None:
        target, final = duty.targets[0], len(duty.targets) == 1
        there = tile_under(car) == target
        if there != (duty.approaches % 2 == 1):
            duty = self.duties[int(car.id)] = replace(duty, approaches=duty.approaches + 1)
        field = self._field(car, duty, target)
        moves = field[car.tile_y, car.tile_x]
        if final and ARM_COUNT[self._fleet.arms[target[::-1]]] < 3:
            parked = car.maneuver == Maneuver.PARKED and tile_at(car.x, car.y) == target
            there = parked or (there and duty.approaches >= 2 * MOST_APPROACHES - 1)
        if there or (0 <= moves <= 2 and moves <= self._crowding(car, target, final)):
            self._announce(EventKind.ARRIVED, *center_of(target), int(car.id), 0)
            self.assign(car, Duty(duty.targets[1:]))
        else:
            self._follow(car, field, parks=final)

    def _crowding(self, car: Car, target: Tile, parks: bool) -> int:
        """How many tiles short of its target a car may stop because others stand on it, or -1."""
        x, y = target[0] * TILE_M, target[1] * TILE_M
        others = self._fleet.within(x, y, x + TILE_M, y + TILE_M)
        maneuvers = others["maneuver"][others["id"] != car.id]
        if Maneuver.WRECK.value in maneuvers:
            return 2
        dead_end = ARM_COUNT[self._fleet.arms[target[::-1]]] == 1
        return 1 if (parks or dead_end) and Maneuver.PARKED.value in maneuvers else -1

    def _chase(self, car: Car, duty: Duty) -> None:
        suspect = self._fleet.car(duty.suspect)
        if suspect is None or suspect.maneuver == Maneuver.WRECK:
            self.assign(car, Duty(duty.targets))
            return
        field = self._field(car, duty, tile_under(suspect))
        close = distance_m(car, suspect) < HAILING_M and 0 <= field[car.tile_y, car.tile_x] <= 3
        if suspect.role != Role.GETAWAY and (close or suspect.berth >= 0):
            suspect.berth, suspect.errand_s = max(suspect.berth, 0), TICKET_S
        stopped = suspect.maneuver == Maneuver.PARKED or suspect.stopped_s > CORNERED_S
        held = suspect.role != Role.GETAWAY or distance_m(car, suspect) < CORNERING_M
        if close and stopped and held:
            suspect.berth, suspect.errand_s = max(suspect.berth, 0), TICKET_S
            self._announce(EventKind.PULLED_OVER, suspect.x, suspect.y, int(car.id), duty.suspect)
            for car_id, other in sorted(self.duties.items()):
                if other.suspect == duty.suspect:
                    self.assign(cast(Car, self._fleet.car(car_id)), Duty(other.targets))
        else:
            self._follow(car, field)

    def _flee(self, car_id: int) -> bool:
        """Turn a getaway car away from the nearest siren. False once it is no longer at large."""
        car = self._fleet.car(car_id)
        if car is None or car.role != Role.GETAWAY or car.maneuver == Maneuver.WRECK:
            return False
        sirens = [p for p in self.living() if p.siren and distance_m(car, p) < FLEEING_M]
        # While its exit is full it tries others at random, like any driver.
        if sirens and car.refusal not in (Reason.EXIT_FULL, Reason.WAY_BLOCKED):
            nearest = min(sirens, key=lambda police: distance_m(car, police))
            self._follow(car, self.fields.to(tile_under(nearest)), fleeing=True)
        return True

    def _follow(self, car: Car, field: Field, parks: bool = False, fleeing: bool = False) -> None:
        follow_field(self._fleet.scene, cast(int, self._fleet.row(car.id)), field, parks, fleeing)

    def _note_blockage(self, car: Car, duty: Duty) -> Duty:
        if car.stopped_s > BLOCKED_S and car.waits_for not in duty.avoids:
            other = self._fleet.car(int(car.waits_for))
            if other is not None and other.maneuver == Maneuver.WRECK:
                remaining = tuple(i for i in duty.avoids if self._fleet.row(i) is not None)
                duty = self.duties[int(car.id)] = replace(duty, avoids=(*remaining, int(other.id)))
        return duty

    def _field(self, car: Car, duty: Duty, target: Tile) -> Field:
        """The way round the wrecks that stopped this car, or else the plain way."""
        wrecks = [wreck for i in duty.avoids if (wreck := self._fleet.car(i)) is not None]
        if closed := tuple(tile_at(wreck.x, wreck.y) for wreck in wrecks):
            field = self.fields.to(target, closed)
            if max(field[tile_under(car)[::-1]], field[self._tile_behind(car)[::-1]]) >= 0:
                return field
        return self.fields.to(target)

    def _tile_behind(self, car: Car) -> Tile:
        x, y = tile_under(car)
        joined = self._fleet.arms[y, x] >> ((car.entry + 2) & 3) & 1
        return (x - STEP_X[car.entry], y - STEP_Y[car.entry]) if joined else (x, y)
