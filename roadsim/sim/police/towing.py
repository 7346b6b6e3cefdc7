"""Clearing wrecks: by a tow truck that drives there, or else once they have stood long enough."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

import numpy as np

from roadsim.city.grid import ACROSS, EAST, HALF_TILE_M, STEP_X, STEP_Y, WEST, Tile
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
from roadsim.sim.state.car import door_of, is_wreck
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
        for truck_id, truck, wreck, _ in trucks[is_done & (trucks["wreck"] != NOBODY)].tolist():
            cleared[wreck], traffic.looks[truck].load = truck_id, traffic.looks[wreck].model + 1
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
        _note_needs(traffic, trucks, steps % SEARCH_STEPS == 0)  # type: ignore[arg-type]
        for truck_id, truck, wreck_row, needs_orders in trucks.tolist():
            if not needs_orders:
                continue
            intent, journey = traffic.intents[truck], traffic.journeys[truck]
            wreck = None if wreck_row == NOBODY else wreck_row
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
            is_across = turn_in.waits_to_cross(traffic, truck)  # any other garage will do
            if wreck is None and (journey.age_s > LONGEST_ERRAND_S or is_across or not has_way):
                self._errands.call_off(truck)
                self._trucks = self._trucks[self._trucks["id"] != truck_id]

    def _pull_up(self, truck: int, wreck: int, tile: Tile) -> None:
        is_near = _is_within_cable(self._traffic, truck, wreck)
        is_near = is_near and 0 <= self._guidance.moves_between(truck, wreck) <= MOST_CABLE_TILES
        _halt_and_load(self._traffic, truck, wreck, *tile, is_near)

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
def _note_needs(traffic: Traffic, trucks: Rows[Truck], is_time_to_search: bool) -> None:
    for index in range(len(trucks)):
        truck, car = trucks[index], trucks[index].row
        intent, wait, speed = traffic.intents[car], traffic.waits[car], traffic.bodies[car].speed
        is_held = wait.stopped_s >= STANDING_S and 0 != wait.blocker_id != intent.quarry_id
        is_lost = is_time_to_search and not is_on_course(traffic, truck)
        truck.needs_orders = is_lost or is_held or not traffic.routes[car].guided
        if truck.wreck == NOBODY:
            is_late = traffic.journeys[car].age_s > LONGEST_ERRAND_S
            is_across = turn_in.waits_to_cross(traffic, car)
            truck.needs_orders |= intent.quarry_id != 0 or is_late or is_across
        else:
            reach_m = LONGEST_CABLE_M if wait.stopped_s > STANDING_S else WINCH_M
            reach_m += speed * speed / (2 * traffic.drivers[car].braking_mps2)
            truck.needs_orders |= intent.halts or distance_m(traffic, car, truck.wreck) < reach_m


@rule
def is_on_course(traffic: Traffic, truck: Truck) -> bool:
    """Whether its planned legs lead to its wreck, or else to its garage."""
    x, y, _ = door_of(traffic.journeys[truck.row])
    if truck.wreck != NOBODY:
        x, y = tile_under(
            traffic.network, traffic.bodies[truck.wreck].x, traffic.bodies[truck.wreck].y
        )
    is_moving = traffic.bodies[truck.row].speed > 0
    return is_moving and find_ahead(traffic, truck.row, x, y)[1] < FAR


@kernel
def _is_within_cable(traffic: Traffic, truck: int, wreck: int) -> bool:
    has_stood = traffic.waits[truck].stopped_s > STANDING_S
    is_held_up = has_stood and not depart.is_waiting(traffic, truck)
    return distance_m(traffic, truck, wreck) < (LONGEST_CABLE_M if is_held_up else WINCH_M)


@kernel
def _halt_and_load(traffic: Traffic, truck: int, wreck: int, x: int, y: int, is_near: bool) -> None:
    speed, away_m = traffic.bodies[truck].speed, distance_m(traffic, truck, wreck)
    stopping_m = speed * speed / (2 * traffic.drivers[truck].braking_mps2)
    must_brake = away_m < 0.7 * WINCH_M + stopping_m
    is_coming = must_brake and find_ahead(traffic, truck, x, y)[1] < away_m + WINCH_M
    halts = (is_near or is_coming) and has_clear_line(traffic, truck, wreck)
    traffic.intents[truck].halts = halts
    if halts and is_near and speed == 0:
        traffic.maneuvers[truck].errand_s -= DECISION_S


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
