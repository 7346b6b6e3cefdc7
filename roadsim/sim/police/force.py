"""What each police car has been told to do, and turning that into intents for its driver."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Final

from roadsim.jit import kernel
from roadsim.mapfile.grid import TILE_M, Tile, center_of, tile_at
from roadsim.network.network import spans_in
from roadsim.network.routes import descend
from roadsim.records import NOBODY
from roadsim.sim.clock import STEP_S
from roadsim.sim.duty import Duty
from roadsim.sim.events import EventKind
from roadsim.sim.maneuvers import park
from roadsim.sim.police.guidance import Guidance
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.kinds import Maneuver, Purpose, Reason
from roadsim.sim.state.route import drop_itinerary
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.vehicles import Role
from roadsim.sim.viewing import rows_within

HEARD_M: Final = 60.0  # a suspect with a siren this near looks for a curb
CLOSE_M: Final = 24.0  # and one that stands with a siren this near is pulled over
CORNERING_M: Final = 16.0  # a getaway car held with one this near gives up
CORNERED_S: Final = 1.5
MOST_HAILS: Final = 40  # one at each decision, after which a suspect stops where it is
FLEEING_M: Final = 150.0
TICKET_S: Final = 10.0
BLOCKED_S: Final = 3.0  # behind a wreck, before looking for another way
SHORT_OF_WRECK_M: Final = 24.0  # that counts as having arrived
SHORT_OF_PARKED_M: Final = 10.0
NEAR_SEARCH_STEPS: Final = round(1 / STEP_S)  # between searches, which are cheap near the target
FAR_SEARCH_STEPS: Final = round(10 / STEP_S)

Announce = Callable[[EventKind, float, float, int, int], None]


class Police:
    """Ids are called `unit` and `suspect` here, and rows `car`."""

    def __init__(self, fleet: Fleet, announce: Announce) -> None:
        self._fleet, self._traffic, self._announce = fleet, fleet.traffic, announce
        self.guidance = Guidance(fleet)
        self.units: list[int] = []  # an id for each place on the force, or 0 while it is vacant
        self.duties: dict[int, Duty] = {}  # of those that are not free
        self.fugitives: list[int] = []
        self._shown: dict[int, tuple[tuple[Tile, ...], list[Tile], list[Tile]]] = {}

    def duty(self, unit: int) -> Duty:
        return self.duties.get(unit, Duty())

    def living(self) -> dict[int, int]:
        """The row of each unit that is no wreck, oldest first."""
        return {u: car for u in sorted(self.units) if (car := self._driving(u)) is not None}

    def assign(self, car: int, duty: Duty) -> None:
        unit, intent = self._traffic.looks[car].id, self._traffic.intents[car]
        intent.siren, intent.parks, intent.quarry_id = not duty.free, duty.free, duty.suspect
        intent.has_goal, intent.turns_round = self._parks_at_target(duty), False
        intent.turn_from_m = intent.park_from_m = 0
        if intent.has_goal:
            intent.goal_x, intent.goal_y = duty.targets[0]
        self.duties.pop(unit, None)
        self._shown.pop(unit, None)
        if not duty.free:
            self.duties[unit] = duty
        _reconsider(self._traffic, car)

    def extend(self, car: int, target: Tile) -> None:
        """Add a waypoint to a car's orders."""
        unit = self._traffic.looks[car].id
        duty = replace(self.duties[unit], targets=(*self.duties[unit].targets, target))
        if len(duty.targets) == 2:
            self.assign(car, duty)  # it was going to park at the first
        self.duties[unit] = duty

    def resume(self, duties: dict[int, Duty]) -> None:
        """For cars that have just found their lanes: such orders as they can still follow."""
        for unit, car in self.living().items():
            duty = duties.get(unit, Duty())
            targets = tuple(tile for tile in duty.targets if self.guidance.moves(car, tile) >= 0)
            self.assign(car, Duty(targets, duty.suspect))

    def route(self, car: int) -> list[Tile]:
        """The shortest way through the car's targets. It is kept until the car leaves it."""
        unit, here = self._traffic.looks[car].id, self.guidance.tile_under(car)
        duty = self.duty(unit)
        suspect = self._fleet.row(duty.suspect)
        targets = duty.targets if suspect is None else (self.guidance.tile_under(suspect),)
        if not targets:
            return []
        known, first, rest = self._shown.get(unit, ((), [], []))
        if known != targets:
            first = []
            rest = [t for a, b in pairwise(targets) for t in self._way(a, b)[1:]]
        first = (
            first[first.index(here) :] if here in first else self._first_way(duty, here, targets[0])
        )
        self._shown[unit] = targets, first, rest
        return first + rest

    def steer(self, steps: int) -> None:
        """Once a decision: point each car on duty, and each fugitive, its way."""
        for unit in sorted(self.duties):
            if (car := self._driving(unit)) is None:
                self.duties.pop(unit, None)
            elif self.duty(unit).suspect:
                self._chase(unit, car, steps)
            elif unit in self.duties:
                self._respond(unit, car, steps)
        if self.fugitives and steps % NEAR_SEARCH_STEPS == 0:
            self.fugitives = [fugitive for fugitive in self.fugitives if self._flee(fugitive)]

    def _respond(self, unit: int, car: int, steps: int) -> None:
        duty = self.duties[unit]
        if self._has_arrived(car, duty):
            self._announce(EventKind.ARRIVED, *center_of(duty.targets[0]), unit, 0)
            self.assign(car, Duty(duty.targets[1:]))
        else:
            self._keep_on_course(unit, car, duty.targets[0], steps)

    def _has_arrived(self, car: int, duty: Duty) -> bool:
        traffic, target, parks = self._traffic, duty.targets[0], self._parks_at_target(duty)
        body, kind = traffic.bodies[car], traffic.maneuvers[car].kind
        is_parked = kind in (Maneuver.PARKED, Maneuver.PULL_OUT)
        if tile_at(body.x, body.y) == target and (is_parked or not parks):
            return True
        if parks and not traffic.intents[car].has_goal:
            return True  # it is there, and has found no way to the curb
        ahead_m = self.guidance.ahead_m(car, target)
        if kind == Maneuver.PARK or ahead_m > SHORT_OF_WRECK_M:
            return False
        if body.speed == 0 and not self._fleet.city.ways[target[::-1]]:
            return True  # as near as it can come to the end of a one-way street
        x, y = target[0] * TILE_M, target[1] * TILE_M
        others = rows_within(traffic, x, y, x + TILE_M, y + TILE_M)
        kinds = traffic.maneuvers["kind"][others[others != car]].tolist()
        is_taken = parks and Maneuver.PARKED in kinds and ahead_m < SHORT_OF_PARKED_M
        return is_taken or Maneuver.WRECK in kinds

    def _parks_at_target(self, duty: Duty) -> bool:
        is_last = len(duty.targets) == 1 and not duty.suspect
        return is_last and _has_curb(self._traffic, *map(int, duty.targets[0]))

    def _chase(self, unit: int, car: int, steps: int) -> None:
        traffic, duty = self._traffic, self.duties[unit]
        suspect = self._driving(duty.suspect)
        if suspect is None:
            self.assign(car, Duty(duty.targets))
            return
        target, away_m = self.guidance.tile_under(suspect), self._distance_m(car, suspect)
        traffic.intents[car].quarry_lane = traffic.routes[suspect].lanes[0]
        flees = traffic.looks[suspect].role == Role.GETAWAY
        if away_m < HEARD_M and 0 <= (moves := self._moves_between(car, suspect)) <= 5:
            close = away_m < (CORNERING_M if flees else CLOSE_M) and moves <= 3
            parked = traffic.maneuvers[suspect].kind == Maneuver.PARKED
            if close and (parked or traffic.waits[suspect].stopped_s > CORNERED_S):
                self._pull_over(unit, suspect)
                return
            if not flees and (close or traffic.bodies[car].speed > 0):
                self.duties[unit] = replace(duty, hails=duty.hails + close)
                self._hail(suspect, halts=duty.hails > MOST_HAILS)
        self._keep_on_course(unit, car, target, steps)

    def _moves_between(self, one: int, other: int) -> int:
        """Whichever way is shorter, since a car may have just passed on a one-way street."""
        guidance, ways = self.guidance, ((one, other), (other, one))
        moves = (guidance.moves(car, guidance.tile_under(goal)) for car, goal in ways)
        return min((count for count in moves if count >= 0), default=-1)

    def _hail(self, suspect: int, halts: bool) -> None:
        intent = self._traffic.intents[suspect]
        intent.parks, intent.ticket_s = True, TICKET_S
        intent.halts = halts and self._traffic.maneuvers[suspect].kind != Maneuver.PARK

    def _pull_over(self, unit: int, suspect: int) -> None:
        body, suspect_id = self._traffic.bodies[suspect], self._traffic.looks[suspect].id
        self._hail(suspect, halts=False)
        self._announce(EventKind.PULLED_OVER, body.x, body.y, unit, suspect_id)
        for other, car in self.living().items():
            if self.duty(other).suspect == suspect_id:
                self.assign(car, Duty(self.duty(other).targets))

    def _flee(self, fugitive: int) -> bool:
        """Turn a getaway car away from the nearest siren. False once it is no longer at large."""
        car = self._driving(fugitive)
        if car is None or self._traffic.looks[car].role != Role.GETAWAY:
            return False
        sirens = [
            (self._distance_m(car, p), p) for u, p in self.living().items() if u in self.duties
        ]
        away_m, nearest = min(sirens, default=(math.inf, NOBODY))
        if away_m < FLEEING_M:
            self.guidance.flee(
                car, self._traffic.bodies[nearest].x, self._traffic.bodies[nearest].y
            )
        return True

    def _keep_on_course(self, unit: int, car: int, target: Tile, steps: int) -> None:
        traffic, route, duty = self._traffic, self._traffic.routes[car], self.duties[unit]
        if traffic.maneuvers[car].kind in (Maneuver.PARK, Maneuver.CLEAR_AREA, Maneuver.SHUNT):
            return
        wreck = self._wreck_in_the_way(car)
        if wreck and wreck not in duty.avoids:
            remaining = (other for other in duty.avoids if self._fleet.row(other) is not None)
            duty = self.duties[unit] = replace(duty, avoids=(*remaining, wreck))
            route.guided = False
            self._shown.pop(unit, None)
        is_near = route.next_exit == route.last_exit or traffic.intents[car].turns_round
        is_due = steps % (NEAR_SEARCH_STEPS if is_near else FAR_SEARCH_STEPS) == 0
        if not route.guided or (is_due and (is_near or duty.suspect)):
            is_blocked = bool(wreck) and traffic.waits[car].reason == Reason.OBSTACLE
            if not self.guidance.guide(car, target, self._avoided(duty), is_blocked):
                self._announce(EventKind.NO_ROUTE, *center_of(target), unit, 0)
                self.assign(car, Duty(duty.targets if duty.suspect else duty.targets[1:]))

    def _wreck_in_the_way(self, car: int) -> int:
        """Its id, or 0."""
        wait = self._traffic.waits[car]
        if wait.stopped_s < BLOCKED_S or self._fleet.row(wait.blocker_id) is None:
            return 0
        return wait.blocker_id if self._driving(wait.blocker_id) is None else 0

    def _avoided(self, duty: Duty) -> list[Tile]:
        wrecks = (row for other in duty.avoids if (row := self._fleet.row(other)) is not None)
        return [self.guidance.tile_under(row) for row in wrecks]

    def _first_way(self, duty: Duty, here: Tile, goal: Tile) -> list[Tile]:
        closed = [tile for tile in self._avoided(duty) if tile != here]
        return self._way(here, goal, closed) or self._way(here, goal) or [here]

    def _way(self, start: Tile, goal: Tile, closed: Iterable[Tile] = ()) -> list[Tile]:
        field = self.guidance.search.field(goal, [start], closed)
        return descend(self._fleet.city, field, start)

    def _driving(self, car_id: int) -> int | None:
        """The row of a car that is on the road, and no wreck."""
        car = self._fleet.row(car_id)
        return None if car is None or self._traffic.maneuvers[car].kind == Maneuver.WRECK else car

    def _distance_m(self, one: int, other: int) -> float:
        a, b = self._traffic.bodies[one], self._traffic.bodies[other]
        return math.hypot(a.x - b.x, a.y - b.y)


@kernel
def _has_curb(traffic: Traffic, x: int, y: int) -> bool:
    curb_m = 0.0
    for row in spans_in(traffic.network, x, y):
        curb_m += traffic.network.spans[row].curb_m
    return curb_m > 0


@kernel
def _reconsider(traffic: Traffic, car: int) -> None:
    """Forget what served a car's former orders."""
    drop_itinerary(traffic.routes[car])
    if traffic.intents[car].siren:
        if traffic.maneuvers[car].kind == Maneuver.PARK:
            park.call_off(traffic, car)
        if traffic.shunts[car].purpose == Purpose.REACH_CURB:
            traffic.shunts[car].purpose, traffic.shunts[car].is_final = Purpose.REGAIN_LANE, False
