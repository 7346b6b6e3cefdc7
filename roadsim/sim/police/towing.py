"""Clearing wrecks: by a tow truck that drives there, or else once they have stood long enough."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.mapfile.grid import STEP_X, STEP_Y, Tile
from roadsim.network.driveways import Door
from roadsim.records import NOBODY
from roadsim.sim.clock import DECISION_S
from roadsim.sim.maneuvers.wreck import WRECK_S
from roadsim.sim.police.errands import Errands
from roadsim.sim.police.guidance import Guidance
from roadsim.sim.police.pursuit import distance_m
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.kinds import Maneuver, Ploy
from roadsim.sim.vehicles import WRECKED, Role

CALLED_S: Final = 4.0  # after the crash
LONGEST_WAIT_S: Final = 100.0  # for a truck that is on its way
LONGEST_ERRAND_S: Final = 200.0  # after which it no longer looks for its own garage
GARAGE_TILES: Final = (9, 3)  # from the wreck, by road: as a rule, and at the least
WINCH_M: Final = 14.0
LONGEST_CABLE_M: Final = 34.0  # which it pays out once it has been held up this long:
HELD_UP_S: Final = 4.0
LOADING_S: Final = 6.0
MOST_TRUCKS: Final = 24


class Towing:
    """A truck's quarry is the wreck that it is fetching."""

    def __init__(self, fleet: Fleet, guidance: Guidance, errands: Errands) -> None:
        self._fleet, self._traffic = fleet, fleet.traffic
        self._guidance, self._errands = guidance, errands
        self._trucks: list[int] = []  # ids

    def find_trucks(self) -> None:
        """In a world that has been restored."""
        looks, journeys = self._traffic.looks, self._traffic.journeys
        self._trucks = sorted(looks["id"][(looks["role"] == Role.TOW) & journeys["is_errand"]])

    def take_cleared(self) -> dict[int, int]:
        """The rows of the wrecks that are to go now, each with the id of its truck, or 0."""
        traffic = self._traffic
        if not traffic.tally[0].wrecks:
            return {}
        limit_s = np.where(self._is_fetched(), LONGEST_WAIT_S, WRECK_S)
        is_due = traffic.damage["wrecked_s"] >= limit_s
        cleared = dict.fromkeys(np.flatnonzero(is_due).tolist(), 0)
        for truck in self._rows():
            wreck = self._fleet.row(traffic.intents[truck].quarry_id)
            if wreck is not None and traffic.maneuvers[truck].errand_s <= 0:
                cleared[wreck] = int(traffic.looks[truck].id)
                traffic.looks[truck].load = traffic.looks[wreck].model + 1
        return cleared

    def send_trucks(self, random: Callable[[], np.random.Generator]) -> None:
        """After a survey."""
        traffic = self._traffic
        if not traffic.tally[0].wrecks:
            return
        is_due = (traffic.looks["lamps"] & WRECKED != 0) & (traffic.damage["wrecked_s"] > CALLED_S)
        wrecks, dice = np.flatnonzero(is_due & ~self._is_fetched()), random()
        for wreck in dice.permutation(wrecks)[: MOST_TRUCKS - len(self._trucks)].tolist():
            for door in self._garages(self._guidance.tile_under(wreck), dice):
                if (truck := self._errands.come_out(door, Role.TOW, dice)) is not None:
                    intent = traffic.intents[truck]
                    intent.quarry_id, intent.quarry_lane = traffic.looks[wreck].id, NOBODY
                    intent.beacons, intent.ploy = True, Ploy.PAVEMENT
                    traffic.maneuvers[truck].errand_s = LOADING_S
                    self._trucks.append(int(traffic.looks[truck].id))
                    break

    def steer(self, steps: int) -> None:
        traffic, rows = self._traffic, self._rows()
        self._trucks = [int(traffic.looks[truck].id) for truck in rows]
        for truck in rows:
            intent, journey = traffic.intents[truck], traffic.journeys[truck]
            wreck = self._fleet.row(intent.quarry_id)
            if wreck is None and intent.quarry_id:
                intent.quarry_id, intent.halts = 0, False
                self._errands.leave_by(
                    truck, Door(journey.from_x, journey.from_y, journey.from_way)
                )
            if wreck is None:
                goal = int(journey.door_x), int(journey.door_y)
            else:
                goal = self._guidance.tile_under(wreck)
                self._pull_up(truck, wreck, goal)
            has_way = self._errands.keep_on_course(truck, goal, self._shunned(truck), steps)
            is_across = traffic.maneuvers[truck].kind == Maneuver.CROSS  # any other garage will do
            if wreck is None and (journey.age_s > LONGEST_ERRAND_S or is_across or not has_way):
                self._errands.call_off(truck)
                self._trucks.remove(traffic.looks[truck].id)

    def _pull_up(self, truck: int, wreck: int, tile: Tile) -> None:
        traffic, speed = self._traffic, self._traffic.bodies[truck].speed
        away_m = distance_m(traffic, truck, wreck)
        stopping_m = speed * speed / (2 * traffic.drivers[truck].braking_mps2)
        is_held_up = traffic.waits[truck].stopped_s > HELD_UP_S
        is_held_up &= traffic.maneuvers[truck].kind != Maneuver.IN_DRIVEWAY
        is_near = away_m < (LONGEST_CABLE_M if is_held_up else WINCH_M)
        is_near = is_near and self._guidance.moves_between(truck, wreck) <= 4
        is_coming = away_m < 0.7 * WINCH_M + stopping_m
        is_coming = is_coming and self._guidance.ahead_m(truck, tile) < away_m + WINCH_M
        traffic.intents[truck].halts = is_near or is_coming
        if is_near and speed == 0:
            traffic.maneuvers[truck].errand_s -= DECISION_S

    def _shunned(self, truck: int) -> list[Tile]:
        """The tile of the last thing that it could not get past, other than its own wreck."""
        intent = self._traffic.intents[truck]
        if (fixture := self._guidance.fixture_before(truck)) not in (0, intent.quarry_id):
            intent.block_id = fixture
        return self._guidance.tiles_of_fixtures([intent.block_id])

    def _garages(self, wreck: Tile, random: np.random.Generator) -> list[Door]:
        """Places for a driveway from which the near lane leads to the wreck, the best first."""
        city, (usual, least) = self._fleet.city, GARAGE_TILES
        left, top = max(wreck[0] - usual, 0), max(wreck[1] - usual, 0)
        field = self._guidance.search.field(wreck, within=usual)
        moves = field[top : wreck[1] + usual + 1, left : wreck[0] + usual + 1]
        side, doors = -1 if city.settings.keep_left else 1, []
        for row, column in random.permutation(np.argwhere(moves >= least)).tolist():
            x, y = left + column, top + row
            for way in range(4):
                leads_on = city.exits[y, x] >> way & 1
                if leads_on and 0 <= field[y + STEP_Y[way], x + STEP_X[way]] < field[y, x]:
                    doors.append(Door(x, y, (way + side) & 3))
        return sorted(doors, key=lambda door: -field[door.y, door.x])

    def _is_fetched(self) -> NDArray[np.bool_]:
        return np.isin(self._traffic.looks["id"], self._traffic.intents["quarry_id"][self._rows()])

    def _rows(self) -> list[int]:
        """Of the trucks that can still drive."""
        rows = (row for truck in self._trucks if (row := self._fleet.row(truck)) is not None)
        return [row for row in rows if self._traffic.maneuvers[row].kind != Maneuver.WRECK]
