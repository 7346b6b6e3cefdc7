"""Marks on lanes, junctions and cells. Each decision wipes them, so that none can leak."""

from __future__ import annotations

from typing import Final

from roadsim.jit import hot_rule, rule
from roadsim.network.network import spans_in
from roadsim.records import NOBODY
from roadsim.sim.state.kinds import Notice
from roadsim.sim.state.levels import footing_of, is_within_reach
from roadsim.sim.state.traffic import Occupancy, Reservations, Traffic

# Sets of notices, as bits.
HAZARDS: Final = 1 << Notice.HAZARD
CLOSURES: Final = 1 << Notice.KEEP_OUT | 1 << Notice.STAND_STILL
RESERVATIONS: Final = CLOSURES | 1 << Notice.PULL_OVER | 1 << Notice.PULL_ASIDE


@rule
def wipe_marks(traffic: Traffic) -> None:
    tally = traffic.tally[0]
    for index in range(tally.marked_lanes):
        lane = traffic.occupancy[int(traffic.marked_lanes[index])]
        lane.first = lane.last = lane.first_stretch = NOBODY
        lane.holder = lane.siren = lane.blocker = lane.joiner = NOBODY
        lane.load_m = lane.wanted_m = lane.inbound_m = 0.0
        lane.reordered = lane.marked = False
    for index in range(tally.marked_junctions):
        junction = traffic.reservations[int(traffic.marked_junctions[index])]
        junction.held, junction.wanted, junction.coming, junction.marked = 0, 0, 0, False
    for index in range(tally.marked_cells):
        traffic.first_in_cell[traffic.marked_cells[index]] = NOBODY
    tally.marked_lanes = tally.marked_junctions = tally.marked_cells = tally.stretches = 0


@hot_rule
def mark_lane(traffic: Traffic, lane: int) -> Occupancy:
    occupancy, tally = traffic.occupancy[lane], traffic.tally[0]
    if not occupancy.marked:
        occupancy.marked, traffic.marked_lanes[tally.marked_lanes] = True, lane
        tally.marked_lanes += 1
    return occupancy


@hot_rule
def mark_junction(traffic: Traffic, junction: int) -> Reservations:
    reservations, tally = traffic.reservations[junction], traffic.tally[0]
    if not reservations.marked:
        reservations.marked, traffic.marked_junctions[tally.marked_junctions] = True, junction
        tally.marked_junctions += 1
    return reservations


@hot_rule
def list_in_cell(traffic: Traffic, car: int) -> None:
    place, tally = traffic.places[car], traffic.tally[0]
    place.next_in_cell = traffic.first_in_cell[place.cell]
    traffic.first_in_cell[place.cell] = car
    if place.next_in_cell == NOBODY:
        traffic.marked_cells[tally.marked_cells] = place.cell
        tally.marked_cells += 1


@rule
def mark_stretch(
    traffic: Traffic, car: int, notice: int, lane: int, from_m: float, to_m: float
) -> None:
    """One that touches the last is joined to it, so that a car within both may drive out."""
    tally, row = traffic.tally[0], traffic.occupancy[lane].first_stretch
    if row != NOBODY:
        last = traffic.stretches[row]
        touches = last.from_m < to_m + 0.01 and from_m < last.to_m + 0.01
        if touches and last.owner == car and last.notice == notice:
            last.from_m, last.to_m = min(last.from_m, from_m), max(last.to_m, to_m)
            return
    if tally.stretches < len(traffic.stretches):
        stretch, occupancy = traffic.stretches[tally.stretches], mark_lane(traffic, lane)
        stretch.owner, stretch.notice, stretch.from_m, stretch.to_m = car, notice, from_m, to_m
        stretch.next, occupancy.first_stretch = occupancy.first_stretch, tally.stretches
        tally.stretches += 1


@rule
def mark_area(traffic: Traffic, car: int, notice: int, tiles: tuple[int, int, int, int]) -> None:
    """Mark every lane and junction on the tiles from left, top to right, bottom."""
    footing = footing_of(traffic.bodies[car])
    for y in range(tiles[1], tiles[3] + 1):
        for x in range(tiles[0], tiles[2] + 1):
            for row in spans_in(traffic.network, x, y):
                span = traffic.network.spans[row]
                if is_within_reach(span, x, y, footing):
                    to_m = span.from_m + span.length_m
                    mark_stretch(traffic, car, notice, span.lane, span.from_m, to_m)


@rule
def marked_by(
    traffic: Traffic, car: int, notices: int, lane: int, from_m: float, to_m: float
) -> int:
    """Another car whose stretch overlaps this one, or NOBODY. `notices` has a bit for each kind."""
    row = traffic.occupancy[lane].first_stretch
    while row != NOBODY:
        stretch = traffic.stretches[row]
        overlaps = stretch.from_m < to_m and from_m < stretch.to_m
        if overlaps and stretch.owner != car and notices >> stretch.notice & 1:
            return stretch.owner
        row = stretch.next
    return NOBODY
