"""Cars that come out of a driveway and leave by another, as on a trip, but are told their way."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.grid import Tile
from roadsim.compiled.jit import kernel
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import Door, easiest_span, near_span, nearest_door
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.demand.drivers import add_cars
from roadsim.sim.demand.starting import appear, has_people, in_driveway
from roadsim.sim.maneuvers import depart, roadblock, turn_in
from roadsim.sim.police.guidance import Guidance
from roadsim.sim.state.car import traits_of
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.kinds import Ploy
from roadsim.sim.state.ledger import begin_journey
from roadsim.sim.state.route import drop_itinerary
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.vehicles import LONGEST_M, Role

SEARCH_STEPS: Final = 2 * STEPS_PER_S


class Errands:
    def __init__(self, fleet: Fleet, guidance: Guidance) -> None:
        self._fleet, self._traffic, self._guidance = fleet, fleet.traffic, guidance

    def door_near(self, tile: Tile) -> Door | None:
        door = Door(*_nearest_door(self._traffic, int(tile[0]), int(tile[1])))
        return None if door.way == NOBODY else door

    def come_out(self, door: Door, role: Role, random: np.random.Generator) -> int | None:
        """The row of a new car in a driveway, if there is one there and it is clear."""
        if not _is_clear(self._traffic, *map(int, door)):
            return None
        car = add_cars(self._fleet, np.array([role], np.uint8), random).start
        _put_in_driveway(self._traffic, car, *map(int, door))
        self.take_on(car)
        return int(car)

    def take_on(self, car: int) -> None:
        """Make an errand of a car that is on no trip."""
        journey = self._traffic.journeys[car]
        if not self._traffic.routes[car].on_trip:
            journey.age_s = 1.0
        begin_journey(self._traffic, car)
        journey.is_errand, journey.door_way = True, NOBODY

    def leave_by(self, car: int, door: Door) -> None:
        journey = self._traffic.journeys[car]
        journey.door_x, journey.door_y, journey.door_way = door
        self._traffic.routes[car].guided = False

    def exit_of(self, car: int) -> Tile | None:
        """Where it has been told to leave by, if it has."""
        journey = self._traffic.journeys[car]
        is_told = journey.is_errand and journey.door_way != NOBODY
        return (int(journey.door_x), int(journey.door_y)) if is_told else None

    def call_off(self, car: int) -> None:
        """It takes the next driveway."""
        journey, intent = self._traffic.journeys[car], self._traffic.intents[car]
        if not turn_in.is_turning_in(self._traffic, car):
            journey.turn_m, journey.door_way = FAR, NOBODY
        journey.is_errand = intent.turns_round = intent.beacons = intent.halts = False
        intent.ploy, intent.quarry_id = Ploy.TURN_BACK, 0
        self._traffic.routes[car].guided = False

    def keep_on_course(self, car: int, target: Tile, closed: list[Tile], steps: int) -> bool:
        """False if there is no way. It makes no U-turn that it has not been told to."""
        traffic = self._traffic
        is_due = not traffic.routes[car].guided or steps % SEARCH_STEPS == 0
        if not (is_due and traits_of(traffic, car).in_flow) or traffic.intents[car].turns_round:
            return True
        if turn_in.is_turning_in(traffic, car) or roadblock.is_on_pavement(traffic, car):
            return True
        return self._guidance.guide(car, target, closed, may_turn=False)


@kernel
def _nearest_door(traffic: Traffic, x: int, y: int) -> tuple[int, int, int]:
    door = nearest_door(traffic.network, x, y)
    return door.x, door.y, door.way


@kernel
def _is_clear(traffic: Traffic, x: int, y: int, way: int) -> bool:
    network, door = traffic.network, Door(x, y, way)
    row = near_span(network, door)
    if row == NOBODY:
        return False
    return in_driveway(traffic, door, LONGEST_M) == NOBODY and not has_people(
        traffic, door, LONGEST_M
    )


@kernel
def _put_in_driveway(traffic: Traffic, car: int, x: int, y: int, way: int) -> None:
    door = Door(x, y, way)
    begin_journey(traffic, car)
    depart.put_in_driveway(traffic, car, door, easiest_span(traffic.network, door))
    appear(traffic, car)
    drop_itinerary(traffic.routes[car])
