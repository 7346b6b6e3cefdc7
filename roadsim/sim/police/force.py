"""What each police car has been told to do, and turning that into intents for its driver."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Final

import numpy as np

from roadsim.city.easing.alignment import REACH_TILES
from roadsim.city.grid import TILE_M, Tile, center_of
from roadsim.compiled.jit import kernel
from roadsim.compiled.records import NOBODY
from roadsim.network.ground import find_tile_under
from roadsim.network.nearest import block_sites, can_block
from roadsim.network.network import spans_in
from roadsim.network.routes import descend
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.duty import SIGHT_TILES, Duty, Task
from roadsim.sim.events import EventKind
from roadsim.sim.maneuvers import park, roadblock, wreck
from roadsim.sim.police import pursuit
from roadsim.sim.police.errands import Errands
from roadsim.sim.police.getaways import Getaways
from roadsim.sim.police.guidance import DrivenWay, Guidance
from roadsim.sim.police.pursuit import Closeness
from roadsim.sim.police.towing import Towing
from roadsim.sim.state.car import is_wreck, traits_of
from roadsim.sim.state.characters import POLICE_MPS
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.kinds import Ploy, Purpose, Reason
from roadsim.sim.state.route import drop_itinerary
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.viewing import rows_within

SHORT_OF_WRECK_M: Final = 24.0  # that counts as having arrived
SHORT_OF_PARKED_M: Final = 10.0
LOST_M: Final = 200.0  # beyond which a car gives up a speeder that it spotted, for its beat
NEAR_SEARCH_STEPS: Final = STEPS_PER_S  # between searches, which are cheap near the target
FAR_SEARCH_STEPS: Final = 10 * STEPS_PER_S


Announce = Callable[[EventKind, float, float, int, int], None]


class Police:
    """Ids are called `unit` and `suspect` here, and rows `car`."""

    def __init__(self, fleet: Fleet, announce: Announce) -> None:
        self._fleet, self._traffic, self._announce = fleet, fleet.traffic, announce
        self.guidance = Guidance(fleet)
        errands = Errands(fleet, self.guidance)
        self.getaways = Getaways(fleet, self.guidance, errands)
        self.towing = Towing(fleet, self.guidance, errands)
        self.units: list[int] = []  # an id for each place on the force, or 0 while it is vacant
        self._duties: dict[int, Duty] = {}
        self._appended: dict[int, list[Tile]] = {}  # waypoints that are not in a duty yet
        self._shown: dict[int, tuple[tuple[Tile, ...], list[Tile], list[Tile]]] = {}

    @property
    def duties(self) -> dict[int, Duty]:
        """Of the units that are not idle."""
        while self._appended:
            unit, tiles = self._appended.popitem()
            duty = self._duties[unit]
            self._duties[unit] = replace(duty, targets=(*duty.targets, *tiles))
        return self._duties

    @property
    def is_busy(self) -> bool:
        """Whether there is anybody to steer."""
        return bool(self._duties or self.getaways.at_large or self.towing.trucks_out)

    def duty(self, unit: int) -> Duty:
        return self.duties.get(unit, Duty())

    def living(self) -> dict[int, int]:
        """The row of each unit that is no wreck, oldest first."""
        return {u: car for u in sorted(self.units) if (car := self._driving(u)) is not None}

    def assign(self, car: int, duty: Duty) -> None:
        unit, intent = self._traffic.looks[car].id, self._traffic.intents[car]
        if duty.targets and self._fleet.city.settings.barriers:
            first = self.guidance.short_of_barrier(car, duty.targets[0])
            duty = replace(duty, targets=(first, *duty.targets[1:]))
        intent.siren = not (duty.idle or duty.is_there or duty.is_patrolling)
        intent.beacons = duty.is_there and not duty.free
        intent.blocks, intent.quarry_id = duty.task == Task.BLOCK, duty.suspect
        intent.parks = duty.idle or (duty.is_there and not intent.blocks)
        intent.has_goal, intent.turns_round = self._stops_at_target(duty), False
        intent.turn_from_m = intent.park_from_m = 0
        intent.ploy = Ploy.TURN_BACK if intent.parks else Ploy.PAVEMENT
        if intent.has_goal:
            intent.goal_x, intent.goal_y = duty.targets[0]
        if self.duties.pop(unit, duty).is_patrolling or duty.is_patrolling:
            urgent = POLICE_MPS / self._fleet.city.settings.speed_limit_mps
            self._traffic.drivers[car].speed_factor = 1 if duty.is_patrolling else urgent
        self._shown.pop(unit, None)
        if not duty.idle:
            self.duties[unit] = duty
        _reconsider(self._traffic, car)

    def extend(self, car: int, target: Tile) -> None:
        """Add a waypoint to a car's orders. One that is idle, or at a post, just goes there."""
        unit = self._traffic.looks[car].id
        duty = self._duties.get(unit, Duty())
        if duty.idle or duty.task > Task.ATTEND:
            self.assign(car, Duty((target,)))
        elif len(duty.targets) > 1:  # a run of these is copied into the duty all at once
            self._appended.setdefault(unit, []).append(target)
        elif duty.targets:  # it was going to park at the first
            self.assign(car, replace(duty, targets=(*duty.targets, target)))
        else:
            self._duties[unit] = replace(duty, targets=(target,))

    def resume(self, duties: dict[int, Duty]) -> None:
        """For cars that have just found their lanes: such orders as they can still follow."""
        for unit, car in self.living().items():
            duty = duties.get(unit, Duty())
            targets = tuple(tile for tile in duty.targets if self.guidance.moves(car, tile) >= 0)
            if duty.task == Task.BLOCK:
                targets = tuple(tile for tile in targets if can_block(self._fleet.city, tile))
                if duty.is_there and targets == (self.guidance.tile_under(car),):
                    roadblock.resume(self._traffic, car)
            self.assign(car, duty.for_targets(targets))

    def lost_orders(self, former: Police) -> list[int]:
        """The units that an edit has left with fewer targets."""
        duties = former.duties.items()
        return [unit for unit, duty in duties if len(self.duty(unit).targets) < len(duty.targets)]

    def block_site(self, car: int, tile: Tile) -> Tile | None:
        """The nearest that no wreck or other roadblock takes, on the car's side of any."""
        others = (d for u, d in self.duties.items() if u != self._traffic.looks[car].id)
        taken = [duty.targets[0] for duty in others if duty.task == Task.BLOCK]
        sites = block_sites(self._fleet.city, self._fleet.city.middle_of(tile))
        taken += [site for site in sites if self._has_other(site, car, is_wreck)]
        sites = [site for site in sites if site not in taken]
        is_open = (site for site in sites[:2] if self.guidance.moves(car, site, taken) >= 0)
        return next(is_open, sites[0] if sites else None)

    def course(self, car: int, target: Tile) -> DrivenWay:
        avoids = self.duty(self._traffic.looks[car].id).avoids
        return self.guidance.course(car, target, self.guidance.tiles_of_fixtures(avoids))

    def next_stop(self, unit: int) -> Tile | None:
        """Where it is driving to now."""
        duty = self.duty(unit)
        if (suspect := self._fleet.row(duty.suspect)) is not None:
            return self.guidance.tile_under(suspect)
        return duty.targets[0] if duty.targets and not duty.is_there else None

    def route(self, car: int) -> list[Tile]:
        """The shortest way through the car's targets. It is kept until the car leaves it."""
        unit, here = self._traffic.looks[car].id, self.guidance.tile_under(car)
        duty = self.duty(unit)
        if (stop := self.next_stop(unit)) is None:
            return []
        targets = (stop,) if duty.suspect else duty.targets
        targets += (stop,) * duty.is_patrolling
        known, first, rest = self._shown.get(unit, ((), [], []))
        if known != targets:
            first = []
            rest = [t for a, b in pairwise(targets) for t in self._way(a, b)[1:]]
        first = (
            first[first.index(here) :] if here in first else self._first_way(duty, here, targets[0])
        )
        self._shown[unit] = targets, first, rest
        return first + rest

    def steer(self, steps: int, random: Callable[[], np.random.Generator]) -> None:
        """Once a decision: point each car on duty, getaway car and tow truck its way."""
        blocks = []
        for unit in sorted(self.duties):
            if (car := self._driving(unit)) is None:
                self.duties.pop(unit, None)
            elif self.duty(unit).suspect:
                self._chase(unit, car, steps)
            elif self.duty(unit).task == Task.BLOCK and self.duty(unit).is_there:
                blocks.append(car)
            elif self.next_stop(unit):
                self._respond(unit, car, steps)
        for suspect, block in self.getaways.steer(steps, blocks, random):
            if block is None:
                self._end_chase(EventKind.ESCAPED, 0, suspect)
            else:
                self._pull_over(self._traffic.looks[block].id, suspect)
        self.towing.steer(steps)

    def look_for_speeders(self) -> None:
        """While the cells still list the cars."""
        traffic = self._traffic
        for unit, duty in sorted(self.duties.items()):
            car = self._driving(unit) if duty.has_beat and not duty.suspect else None
            if car is None or (speeder := pursuit.speeder_near(traffic, car)) == NOBODY:
                continue
            suspect, body = int(traffic.looks[speeder].id), traffic.bodies[speeder]
            is_new = all(other.suspect != suspect for other in self.duties.values())
            if is_new and 0 <= self.guidance.moves_between(car, speeder) <= SIGHT_TILES:
                self.assign(car, Duty(duty.targets, suspect, task=duty.task))
                self._announce(EventKind.SPOTTED, body.x, body.y, unit, suspect)

    def _respond(self, unit: int, car: int, steps: int) -> None:
        duty = self.duties[unit]
        if duty.task == Task.BLOCK and (site := self._site_short_of(car, duty.targets[0])):
            self.assign(car, Duty((site,), task=Task.BLOCK))
        elif not self._has_arrived(car, duty):
            self._keep_on_course(unit, car, duty.targets[0], steps)
        elif duty.task == Task.PATROL:
            self.assign(car, Duty(duty.targets[1:] + duty.targets[:1], task=Task.PATROL))
        else:
            self._announce(EventKind.ARRIVED, *center_of(duty.targets[0]), unit, 0)
            stays = duty.task != Task.RESPOND
            self.assign(car, replace(duty, is_there=True) if stays else Duty(duty.targets[1:]))

    def _site_short_of(self, car: int, target: Tile) -> Tile | None:
        """The car's own tile, if a wreck keeps it from the last few meters."""
        if not self.guidance.fixture_before(car):
            return None
        here, ahead_m = self.guidance.tile_under(car), self.guidance.ahead_m(car, target)
        is_short = here != target and ahead_m < SHORT_OF_WRECK_M + TILE_M
        return here if is_short and can_block(self._fleet.city, here) else None

    def _has_arrived(self, car: int, duty: Duty) -> bool:
        traffic, target, parks = self._traffic, duty.targets[0], self._stops_at_target(duty)
        body = traffic.bodies[car]
        is_on_it, is_parked = self._is_on(target, car), traits_of(traffic, car).at_curb
        if duty.task == Task.BLOCK:
            return is_on_it and roadblock.is_block(traffic, car)
        if is_on_it and (is_parked or not parks):
            return True
        if parks and not traffic.intents[car].has_goal:
            return True  # it is there, and has found no way to the curb
        ahead_m = self.guidance.ahead_m(car, target)
        if park.is_pulling_over(traffic, car) or ahead_m > SHORT_OF_WRECK_M:
            return False
        if body.speed == 0 and not self._fleet.city.ways[target[::-1]]:
            return True  # as near as it can come to the end of a one-way street
        if parks and ahead_m < SHORT_OF_PARKED_M and self._has_other(target, car, park.is_parked):
            return True
        return self._has_other(target, car, lambda _, other: traits_of(traffic, other).barrier)

    def _has_other(self, tile: Tile, car: int, is_such: Callable[[Traffic, int], bool]) -> bool:
        (x, y), reach_m = center_of(tile), REACH_TILES * TILE_M
        near = rows_within(self._traffic, x - reach_m, y - reach_m, x + reach_m, y + reach_m)
        others = (other for other in near[near != car] if self._is_on(tile, other))
        return any(is_such(self._traffic, other) for other in others)

    def _is_on(self, tile: Tile, car: int) -> bool:
        body = self._traffic.bodies[car]
        return find_tile_under(self._traffic.network, body.x, body.y) == tile

    def _stops_at_target(self, duty: Duty) -> bool:
        if len(duty.targets) != 1 or duty.suspect or duty.is_there:
            return False
        return duty.task == Task.BLOCK or _has_curb(self._traffic, *map(int, duty.targets[0]))

    def _chase(self, unit: int, car: int, steps: int) -> None:
        traffic, duty = self._traffic, self.duties[unit]
        suspect = self._driving(duty.suspect)
        if suspect is None or (
            duty.has_beat and pursuit.distance_m(traffic, car, suspect) > LOST_M
        ):
            self.assign(car, Duty(duty.targets, task=duty.task))
            return
        closeness = pursuit.close_in(traffic, self.guidance, car, suspect, duty.hails)
        if closeness is Closeness.STOPPED:
            self._pull_over(unit, suspect)
            return
        if closeness is Closeness.ON_ITS_TAIL:
            self.duties[unit] = replace(duty, hails=duty.hails + 1)
        self._keep_on_course(unit, car, self.guidance.tile_under(suspect), steps)

    def _pull_over(self, unit: int, suspect: int) -> None:
        if self._traffic.looks[suspect].id in self.getaways.at_large:
            wreck.write_off(self._traffic, suspect, wreck.WRECK_S)  # its driver is arrested
        else:
            pursuit.hail(self._traffic, suspect, halts=False)
        self._end_chase(EventKind.PULLED_OVER, unit, suspect)

    def _end_chase(self, kind: EventKind, unit: int, suspect: int) -> None:
        body, suspect_id = self._traffic.bodies[suspect], self._traffic.looks[suspect].id
        self._announce(kind, body.x, body.y, unit, suspect_id)
        for other, car in self.living().items():
            if (duty := self.duty(other)).suspect == suspect_id:
                self.assign(car, Duty(duty.targets, task=duty.task))

    def _keep_on_course(self, unit: int, car: int, target: Tile, steps: int) -> None:
        traffic, route, duty = self._traffic, self._traffic.routes[car], self.duties[unit]
        if traits_of(traffic, car).committed:
            return
        fixture = self.guidance.fixture_before(car)
        if fixture and fixture not in duty.avoids:
            remaining = (other for other in duty.avoids if self._fleet.row(other) is not None)
            duty = self.duties[unit] = replace(duty, avoids=(*remaining, fixture))
            route.guided = False
            self._shown.pop(unit, None)
        is_near = route.next_street == route.last_street or traffic.intents[car].turns_round
        is_due = steps % (NEAR_SEARCH_STEPS if is_near else FAR_SEARCH_STEPS) == 0
        if not route.guided or (is_due and (is_near or duty.suspect)):
            is_blocked = bool(fixture) and traffic.waits[car].reason == Reason.OBSTACLE
            closed = self.guidance.tiles_of_fixtures(duty.avoids)
            if not self.guidance.guide(car, target, closed, is_blocked):
                self._announce(EventKind.NO_ROUTE, *center_of(target), unit, 0)
                left = duty.targets if duty.suspect else duty.targets[1:]
                self.assign(car, replace(duty, suspect=0).for_targets(left))

    def _first_way(self, duty: Duty, here: Tile, goal: Tile) -> list[Tile]:
        closed = [tile for tile in self.guidance.tiles_of_fixtures(duty.avoids) if tile != here]
        return self._way(here, goal, closed) or self._way(here, goal) or [here]

    def _way(self, start: Tile, goal: Tile, closed: Iterable[Tile] = ()) -> list[Tile]:
        field = self.guidance.search.field(goal, [start], closed)
        return descend(self._fleet.city, field, start)

    def _driving(self, car_id: int) -> int | None:
        """The row of a car that is on the road, and no wreck."""
        car = self._fleet.row(car_id)
        return None if car is None or _is_wreck(self._traffic, car) else car


@kernel
def _is_wreck(traffic: Traffic, car: int) -> bool:
    return is_wreck(traffic, car)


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
    if not traffic.intents[car].parks and park.is_pulling_over(traffic, car):
        park.call_off(traffic, car)
    purpose = traffic.shunts[car].purpose
    if purpose == Purpose.BLOCK or (
        purpose == Purpose.REACH_CURB and not traffic.intents[car].parks
    ):
        traffic.shunts[car].purpose, traffic.shunts[car].is_final = Purpose.REGAIN_LANE, False
