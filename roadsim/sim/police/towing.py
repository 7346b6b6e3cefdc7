"""Clearing wrecks: by a tow truck that drives there, or else once they have stood long enough."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

import numpy as np

from roadsim.city.grid import ACROSS, EAST, HALF_TILE_M, STEP_X, STEP_Y, TILE_M, WEST, Tile
from roadsim.compiled.jit import kernel, rule
from roadsim.compiled.records import NOBODY, Flag, Rows, Table, Whole, new_rows
from roadsim.network.driveways import Door
from roadsim.network.ground import tile_under
from roadsim.sim.clock import DECISION_S
from roadsim.sim.maneuvers import depart, turn_in
from roadsim.sim.maneuvers.wreck import WRECK_S
from roadsim.sim.physics.boxes import Rectangle, box_of, is_within
from roadsim.sim.physics.walls import nearest_wall
from roadsim.sim.police.errands import SEARCH_STEPS, Errands
from roadsim.sim.police.guidance import Guidance, find_ahead
from roadsim.sim.police.pursuit import distance_m
from roadsim.sim.state.car import door_of, is_wreck, traits_of
from roadsim.sim.state.fleet import Fleet, row_of
from roadsim.sim.state.kinds import Ploy
from roadsim.sim.state.levels import are_apart, footing_of
from roadsim.sim.state.patience import STANDING_S
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.vehicles import BUS_REACH_M, WRECKED, Role

CALLED_S: Final = 4.0  # after the crash
LONGEST_WAIT_S: Final = 100.0  # for a truck, which may be in the very jam that the wreck causes
LONGEST_ERRAND_S: Final = 200.0  # after which any garage will do, so that jams use up no trucks
GARAGE_TILES: Final = (9, 3)  # from the wreck, by road: as a rule, and at the least
WINCH_M: Final = 14.0
LONGEST_CABLE_M: Final = 34.0  # which it pays out once it is held up
MOST_CABLE_TILES: Final = 4  # by road
LOADING_S: Final = 6.0
MOST_TRUCKS: Final = 24


class Truck:
    id: Whole
    row: Whole  # these two are guesses until it is located
    wreck: Whole  # or NOBODY
    needs_orders: Flag  # beyond following its itinerary
    is_close: Flag  # to its wreck. Only then are the rest known
    x: Whole  # the road tile nearest to the wreck
    y: Whole
    moves: Whole  # between the two by road, or NOBODY


class Towing:
    """A truck's quarry is the wreck that it is fetching."""

    def __init__(self, fleet: Fleet, guidance: Guidance, errands: Errands) -> None:
        self._fleet, self._traffic = fleet, fleet.traffic
        self._guidance, self._errands = guidance, errands
        self._trucks = new_rows(Truck, 0)[:]

    @property
    def trucks_out(self) -> int:
        return len(self._trucks)

    def find_trucks(self) -> None:
        """In a world that has been restored."""
        looks, journeys = self._traffic.looks, self._traffic.journeys
        self._enlist(np.sort(looks["id"][(looks["role"] == Role.TOW) & journeys["is_errand"]]))

    def take_cleared(self) -> dict[int, int]:
        """The rows of the wrecks that are to go now, each with the id of its truck, or 0."""
        traffic = self._traffic
        trucks, wrecked_s = self._located(), traffic.damage["wrecked_s"]
        fetched = set(trucks["wreck"].tolist())
        cleared = {
            wreck: 0
            for wreck in np.flatnonzero(wrecked_s >= WRECK_S).tolist()
            if wreck not in fetched or wrecked_s[wreck] >= LONGEST_WAIT_S
        }
        is_done = traffic.maneuvers["errand_s"][trucks["row"]] <= 0
        for truck in trucks[is_done & (trucks["wreck"] != NOBODY)]:
            cleared[truck.wreck] = truck.id
            traffic.looks[truck.row].load = traffic.looks[truck.wreck].model + 1
        return cleared

    def send_trucks(self, random: Callable[[], np.random.Generator]) -> None:
        """While the cells still list the cars."""
        traffic = self._traffic
        wrecked_s = traffic.damage["wrecked_s"]
        # A car that is written off gets one only if it has long to stand, as after an arrest.
        is_due = (traffic.looks["lamps"] & WRECKED != 0) | (wrecked_s < WRECK_S / 2)
        is_due &= wrecked_s > CALLED_S
        is_due &= traffic.looks["role"] != Role.BUS  # which no truck could carry
        fetched = self._located()["wreck"]
        is_due[fetched[fetched != NOBODY]] = False
        if not is_due.any() or len(self._trucks) == MOST_TRUCKS:
            return
        wrecks, dice = np.flatnonzero(is_due), random()
        for wreck in dice.permutation(wrecks)[: MOST_TRUCKS - len(self._trucks)].tolist():
            for door in self._garages(self._guidance.tile_under(wreck), dice):
                if (truck := self._errands.come_out(door, Role.TOW, dice)) is not None:
                    intent = traffic.intents[truck]
                    intent.quarry_id, intent.quarry_lane = traffic.looks[wreck].id, NOBODY
                    intent.beacons, intent.ploy = True, Ploy.PAVEMENT
                    traffic.maneuvers[truck].errand_s = LOADING_S
                    self._enlist(np.append(self._trucks["id"], traffic.looks[truck].id))
                    break

    def steer(self, steps: int) -> None:
        if not len(self._trucks):
            return
        traffic, trucks = self._traffic, self._located()
        _sight_wrecks(traffic, trucks)  # type: ignore[arg-type]
        for index in np.flatnonzero(trucks["is_close"] & (trucks["moves"] == NOBODY)):
            truck = trucks[index]  # whose wreck is not simply ahead
            truck.x, truck.y = self._guidance.tile_under(truck.wreck)
            truck.moves = self._guidance.moves_between(truck.row, truck.wreck)
        _work(traffic, trucks, steps % SEARCH_STEPS == 0)  # type: ignore[arg-type]
        for index in np.flatnonzero(trucks["needs_orders"]):
            self._direct(trucks[index], steps)

    def _direct(self, truck: Truck, steps: int) -> None:
        car, is_fetching = truck.row, truck.wreck != NOBODY
        intent, journey = self._traffic.intents[car], self._traffic.journeys[car]
        if not is_fetching and intent.quarry_id:
            intent.quarry_id, intent.halts = 0, False
            self._errands.leave_by(car, Door(journey.from_x, journey.from_y, journey.from_way))
        garage = journey.door_x, journey.door_y
        goal = self._guidance.tile_under(truck.wreck) if is_fetching else garage
        shunned = self._guidance.tiles_of_fixtures([intent.block_id])
        has_way = self._errands.keep_on_course(car, goal, shunned, steps)
        if not is_fetching and (not has_way or takes_any_garage(self._traffic, car)):
            self._errands.call_off(car)
            self._trucks = self._trucks[self._trucks["id"] != truck.id]

    def _garages(self, wreck: Tile, random: np.random.Generator) -> list[Door]:
        """Places for a driveway from which the near lane leads to the wreck, the best first."""
        city, (usual, least) = self._fleet.city, GARAGE_TILES
        left, top = max(wreck[0] - usual, 0), max(wreck[1] - usual, 0)
        field = self._guidance.search.field(wreck, within=usual)
        moves = field[top : wreck[1] + usual + 1, left : wreck[0] + usual + 1]
        side, doors = city.settings.driving_side, []
        for row, column in random.permutation(np.argwhere(moves >= least)).tolist():
            x, y = left + column, top + row
            for way in range(4):
                leads_on = city.exits[y, x] >> way & 1
                if leads_on and 0 <= field[y + STEP_Y[way], x + STEP_X[way]] < field[y, x]:
                    doors.append(Door(x, y, (_way_of_span(int(city.arms[y, x]), way) + side) & 3))
        return sorted(doors, key=lambda door: -field[door.y, door.x])

    def _enlist(self, ids: Table) -> None:
        self._trucks = new_rows(Truck, len(ids))[:]
        self._trucks["id"] = ids

    def _located(self) -> Table:
        """The trucks that can still drive."""
        self._trucks = self._trucks[: _locate(self._traffic, self._trucks)]  # type: ignore[arg-type]
        return self._trucks


def _way_of_span(arms: int, way_out: int) -> int:
    """A bend's is the one to the east or the west, by which it is entered or left."""
    return (WEST if arms >> EAST & 1 else EAST) if way_out & 1 and arms & ACROSS else way_out


@kernel
def _locate(traffic: Traffic, trucks: Rows[Truck]) -> int:
    """Returns how many are left."""
    count = 0
    for index in range(len(trucks)):
        truck = trucks[index]
        truck.row = row_of(traffic, truck.id, truck.row)
        if truck.row != NOBODY and not is_wreck(traffic, truck.row):
            truck.wreck = row_of(traffic, traffic.intents[truck.row].quarry_id, truck.wreck)
            trucks[count], count = truck, count + 1
    return count


@kernel
def _sight_wrecks(traffic: Traffic, trucks: Rows[Truck]) -> None:
    for index in range(len(trucks)):
        truck = trucks[index]
        truck.is_close = truck.wreck != NOBODY and is_close(traffic, truck)
        if truck.is_close:
            truck.x, truck.y = goal_of(traffic, truck)
            moves = int(find_ahead(traffic, truck.row, truck.x, truck.y)[1] / TILE_M) + 1
            truck.moves = moves if moves < MOST_CABLE_TILES else NOBODY


@kernel
def _work(traffic: Traffic, trucks: Rows[Truck], is_time_to_search: bool) -> None:
    """Each winches if it can, and notes whether it needs orders."""
    for index in range(len(trucks)):
        truck = trucks[index]
        intent, wait = traffic.intents[truck.row], traffic.waits[truck.row]
        if truck.is_close:
            halt_and_load(traffic, truck)
        is_lost = is_time_to_search and not is_on_course(traffic, truck)
        truck.needs_orders = is_lost or not traffic.routes[truck.row].guided
        if wait.stopped_s >= STANDING_S and wait.blocker_id != intent.quarry_id:
            other = row_of(traffic, wait.blocker_id, wait.blocker)
            if other != NOBODY and traits_of(traffic, other).barrier:
                intent.block_id = wait.blocker_id  # which it shuns from now on
        if truck.wreck == NOBODY:
            truck.needs_orders |= intent.quarry_id != 0 or takes_any_garage(traffic, truck.row)


@rule
def goal_of(traffic: Traffic, truck: Truck) -> tuple[int, int]:
    """The tile of its wreck, or else of its garage."""
    if truck.wreck == NOBODY:
        door = door_of(traffic.journeys[truck.row])
        return door.x, door.y
    return tile_under(traffic.network, traffic.bodies[truck.wreck].x, traffic.bodies[truck.wreck].y)


@rule
def takes_any_garage(traffic: Traffic, car: int) -> bool:
    is_late = traffic.journeys[car].age_s > LONGEST_ERRAND_S
    return is_late or turn_in.waits_to_cross(traffic, car)


@rule
def is_on_course(traffic: Traffic, truck: Truck) -> bool:
    """Whether it is there, or its planned legs lead there and nothing bars them."""
    intent, (x, y) = traffic.intents[truck.row], goal_of(traffic, truck)
    is_barred = intent.block_id != 0 and traffic.bodies[truck.row].speed == 0
    return intent.halts or (not is_barred and find_ahead(traffic, truck.row, x, y)[1] < FAR)


@rule
def cable_m(traffic: Traffic, car: int) -> float:
    has_stood = traffic.waits[car].stopped_s > STANDING_S
    return LONGEST_CABLE_M if has_stood and not depart.is_waiting(traffic, car) else WINCH_M


@rule
def braking_m(traffic: Traffic, car: int) -> float:
    return traffic.bodies[car].speed ** 2 / (2 * traffic.drivers[car].braking_mps2)


@rule
def is_close(traffic: Traffic, truck: Truck) -> bool:
    reach_m = cable_m(traffic, truck.row) + braking_m(traffic, truck.row)
    return traffic.intents[truck.row].halts or distance_m(traffic, truck.row, truck.wreck) < reach_m


@rule
def halt_and_load(traffic: Traffic, truck: Truck) -> None:
    car, away_m = truck.row, distance_m(traffic, truck.row, truck.wreck)
    is_near = away_m < cable_m(traffic, car) and 0 <= truck.moves <= MOST_CABLE_TILES
    must_brake = away_m < 0.7 * WINCH_M + braking_m(traffic, car)
    is_coming = must_brake and find_ahead(traffic, car, truck.x, truck.y)[1] < away_m + WINCH_M
    halts = (is_near or is_coming) and has_clear_line(traffic, car, truck.wreck)
    traffic.intents[car].halts = halts
    if halts and is_near and traffic.bodies[car].speed == 0:
        traffic.maneuvers[car].errand_s -= DECISION_S


@rule
def has_clear_line(traffic: Traffic, truck: int, wreck: int) -> bool:
    """Whether a cable between the two would lie on one level, and over no car or scenery."""
    one, other = traffic.bodies[truck], traffic.bodies[wreck]
    length_m, footing = (
        max(distance_m(traffic, truck, wreck), 0.1),
        footing_of(traffic.network, other),
    )
    cos, sin = (other.x - one.x) / length_m, (other.y - one.y) / length_m
    cable = Rectangle((one.x + other.x) / 2, (one.y + other.y) / 2, cos, sin, length_m / 2, 0.1)
    gap_m, wall = nearest_wall(traffic.network, cable, footing, 0.0)
    is_its_yard = max(abs(wall.x - other.x), abs(wall.y - other.y)) < HALF_TILE_M
    if gap_m < 0 and not is_its_yard:  # where it was wrecked in a driveway
        return False
    for car in range(len(traffic.bodies)):  # rows have moved since the cells were listed
        body = traffic.bodies[car]
        is_other = abs(body.x - cable.x) < length_m + BUS_REACH_M and car != truck and car != wreck
        is_across = is_other and is_within(cable, box_of(body), 0.0)
        if is_across and not are_apart(traffic.network, footing, footing_of(traffic.network, body)):
            return False
    return not are_apart(traffic.network, footing, footing_of(traffic.network, one))
