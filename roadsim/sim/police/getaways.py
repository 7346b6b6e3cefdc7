"""Getaway cars: each makes for a way out or a hideout, and gambles when it meets a roadblock."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import ACROSS, BUILDINGS, STEP_X, STEP_Y, UPRIGHT, Tile
from roadsim.city.streets import Streets
from roadsim.network.driveways import Door
from roadsim.sim.maneuvers import depart, roadblock
from roadsim.sim.police.errands import Errands
from roadsim.sim.police.guidance import DrivenWay, Guidance
from roadsim.sim.police.pursuit import STOPPED_S, distance_m
from roadsim.sim.state.car import is_wreck, traits_of
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.kinds import Ploy
from roadsim.sim.vehicles import SUSPECTS, Role

RUN_TILES: Final = (30, 8)  # to its way out: if any is so far, and at the least
LOADING_S: Final = 12.0  # in the driveway, in which the police can get ahead of it
SIGHT_M: Final = 50.0
TURNING_M: Final = 36.0  # from a roadblock, within which it is too late to turn back
PLOY_ODDS: Final = {Ploy.TURN_BACK: 0.4, Ploy.PAVEMENT: 0.15, Ploy.RAM: 0.45}
HELD_M: Final = 36.0  # from a roadblock, whose officers walk over to a car that stands


class Getaways:
    def __init__(self, fleet: Fleet, guidance: Guidance, errands: Errands) -> None:
        self._fleet, self._traffic = fleet, fleet.traffic
        self._guidance, self._errands = guidance, errands
        self.at_large: list[int] = []  # ids

    def start(self, building: Tile, random: np.random.Generator) -> int | None:
        """The id of a new one, unless the building's driveway is taken."""
        door = self._errands.door_near(building)
        car = self._errands.come_out(door, Role.GETAWAY, random) if door else None
        if car is None:
            return None
        self._traffic.intents[car].halts = True
        return self.add(car)

    def waiting_s(self, car: int) -> float:
        """Until it sets off."""
        waits = depart.is_waiting(self._traffic, car)
        return max(LOADING_S - float(self._traffic.journeys[car].age_s), 0.0) * waits

    def add(self, car: int) -> int:
        car_id = int(self._traffic.looks[car].id)
        if car_id not in self.at_large:
            self.at_large.append(car_id)
            self._make_for_the_edge(car)
        return car_id

    def course_of(self, car: int) -> DrivenWay:
        """To its way out, if it has one."""
        if (goal := self._errands.exit_of(car)) is None:
            return DrivenWay([], False)
        turns = bool(self._traffic.intents[car].turns_round)
        return self._guidance.course(car, goal, self._shunned(car), turns)

    def steer(
        self, steps: int, blocks: list[int], random: Callable[[], np.random.Generator]
    ) -> Iterator[tuple[int, int | None]]:
        """Yields each car whose run is over, with the row in `blocks` that has stopped it."""
        traffic = self._traffic
        for car_id in list(self.at_large):
            car = self._fleet.row(car_id)
            if car is None or not self._is_wanted(car):
                self.at_large.remove(car_id)
                if car is not None and traffic.journeys[car].is_errand:
                    self._errands.call_off(car)
                continue
            if not traffic.journeys[car].is_errand:
                self._make_for_the_edge(car)
            if depart.is_waiting(traffic, car):
                traffic.intents[car].halts = self.waiting_s(car) > 0
            if traffic.damage[car].damaged:
                traffic.intents[car].ploy = Ploy.TURN_BACK  # one knock is enough
            for block in blocks:
                away_m = distance_m(traffic, car, block)
                if away_m < HELD_M and self._is_held(car, block):
                    yield car, block
                    break
                if away_m < SIGHT_M and self._comes_upon(car, block):
                    self._gamble(car, block, random())
            if goal := self._errands.exit_of(car):
                self._errands.keep_on_course(car, goal, self._shunned(car), steps)
                turns_off = traits_of(traffic, car).goes_in
                if (turns_off or self._guidance.tile_under(car) == goal) and self._is_wanted(car):
                    yield car, None

    def _is_wanted(self, car: int) -> bool:
        """One that is hemmed in drives on as a speeder, until it is hailed."""
        is_suspect = self._traffic.looks[car].role in SUSPECTS
        return is_suspect and not is_wreck(self._traffic, car)

    def _is_held(self, car: int, block: int) -> bool:
        stands = self._traffic.waits[car].stopped_s > STOPPED_S
        return stands and 0 <= self._guidance.moves_between(car, block) <= 3

    def _comes_upon(self, car: int, block: int) -> bool:
        """Only once it is in that street, or has begun to turn into it."""
        if self._traffic.intents[car].block_id == self._traffic.looks[block].id:
            return False
        return self._guidance.is_bound_to_reach(car, self._guidance.tile_under(block))

    def _gamble(self, car: int, block: int, random: np.random.Generator) -> None:
        intent, closed = self._traffic.intents[car], [self._guidance.tile_under(block)]
        has_room = distance_m(self._traffic, car, block) > TURNING_M
        may_turn = has_room and self._guidance.may_turn_round(car)
        other_way = self._way_out(car, RUN_TILES[0] // 2, 0, closed) if may_turn else None
        odds = np.array([odds * bool(other_way or ploy) for ploy, odds in PLOY_ODDS.items()])
        intent.block_id = self._traffic.looks[block].id
        intent.ploy = int(random.choice(list(PLOY_ODDS), p=odds / odds.sum()))
        if other_way and intent.ploy == Ploy.TURN_BACK:
            self._errands.leave_by(car, other_way)
            intent.turns_round, intent.turn_from_m = True, 0

    def _shunned(self, car: int) -> list[Tile]:
        intent = self._traffic.intents[car]
        block = self._fleet.row(intent.block_id) if intent.ploy == Ploy.TURN_BACK else None
        if block is None or not roadblock.is_block(self._traffic, block):
            return []
        return [self._guidance.tile_under(block)]

    def _make_for_the_edge(self, car: int) -> None:
        """A car on a trip of its own keeps that, and just drives about until it is let go."""
        if not self._traffic.journeys[car].trip:
            self._errands.take_on(car)
            if door := self._way_out(car, *RUN_TILES, []):
                self._errands.leave_by(car, door)

    def _way_out(self, car: int, usual: int, least: int, closed: list[Tile]) -> Door | None:
        """The nearest that is the `usual` tiles away or more, or else the farthest."""
        moves = {door: self._guidance.moves(car, door[:2], closed) for door in self.ways_out}
        reachable = sorted((door for door in moves if moves[door] >= least), key=moves.__getitem__)
        far_enough = (door for door in reachable if moves[door] >= usual)
        return next(far_enough, reachable[-1] if reachable else None)

    @cached_property
    def ways_out(self) -> list[Door]:
        """The roads that lead off the map, or else a hideout on each side of the town."""
        city = self._fleet.city
        if city.gateways:
            return [Door(*gateway) for gateway in self._traffic.gateways[:].tolist()]
        y, x = np.nonzero(_hideouts(city))
        doors = set()
        for east, south in zip(STEP_X, STEP_Y, strict=True):
            off_middle = abs((x - city.width // 2) * south + (y - city.height // 2) * east)
            outward = (x * east + y * south) * (city.width + city.height) - off_middle
            if len(outward):
                doors.add(self._errands.door_near((x[outward.argmax()], y[outward.argmax()])))
        return sorted(door for door in doors if door)


def _hideouts(city: City) -> NDArray[np.bool_]:
    """The buildings that face through streets alone. Where there are none, any straight will do."""
    from scipy.ndimage import binary_dilation

    is_straight = (city.courses == ACROSS) | (city.courses == UPRIGHT)
    is_blind = city.streets.arms_along(_blind_runs(city.streets)) > 0
    is_fit = binary_dilation(is_straight) & ~binary_dilation(is_straight & is_blind)
    is_fit &= np.isin(city.tiles, BUILDINGS)
    return np.asarray(is_fit if is_fit.any() else is_straight)


def _blind_runs(streets: Streets) -> NDArray[np.bool_]:
    """Those that lead only to dead ends."""
    is_blind = np.zeros(len(streets), np.bool_)
    while True:
        ends, arm_counts = np.unique(streets.end[~is_blind], return_counts=True)
        is_last = np.isin(streets.end, ends[arm_counts == 1])
        if not is_last.any():
            return is_blind
        is_blind |= np.isin(streets.street, streets.street[is_last])
