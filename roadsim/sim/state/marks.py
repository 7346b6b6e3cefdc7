"""Marks on lanes, junctions and cells. Each decision wipes them, so that none can leak."""

from __future__ import annotations

from typing import Final

from roadsim.city.easing.alignment import REACH_TILES
from roadsim.city.grid import TILE_M, Turn
from roadsim.compiled.atomics import add_to, publish, read, swap
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY, Table
from roadsim.network.ground import passes_over
from roadsim.network.network import Span, lanes_of, spans_in, street_of
from roadsim.sim.state.kinds import Notice
from roadsim.sim.state.levels import footing_of, is_within_reach
from roadsim.sim.state.traffic import FAR, Occupancy, Traffic

# Sets of notices, as bits.
HAZARDS: Final = 1 << Notice.HAZARD
SWATHS: Final = 1 << Notice.SWATH
CLOSURES: Final = 1 << Notice.KEEP_OUT | 1 << Notice.STAND_STILL
RESERVATIONS: Final = CLOSURES | 1 << Notice.PULL_OVER | 1 << Notice.PULL_ASIDE
CLAIMS: Final = 3  # kinds of them, on each connector
MOVING_UP_M: Final = 250.0  # of a queue, whose gaps together make room for a car


# Marks are wiped and locked by the block, so that empty parts of a city cost next to nothing.
LANE_BLOCK: Final = 8  # rows
JUNCTION_BLOCK: Final = 16
CELL_BLOCK: Final = 64
CLEAN, MARKED, LOCKED = 0, 1, 2


@phase
def wipe_marks(traffic: Traffic, start: int, stop: int) -> None:
    """Of one more share than there are cars, so that a thread wipes about where its cars are."""
    shares = len(traffic.bodies) + 1
    for block in share_of(len(traffic.lane_blocks), start, stop, shares):
        for row in take_block(traffic.lane_blocks, block, LANE_BLOCK, len(traffic.occupancy)):
            lane = traffic.occupancy[row]
            lane.first = lane.last = lane.first_stretch = NOBODY
            lane.holder = lane.comer = lane.siren = lane.blocker = lane.joiner = NOBODY
            lane.load_m = lane.wanted_m = lane.inbound_m = 0.0
            lane.reordered = lane.is_held_from_afar = False
    junctions = traffic.network.junctions
    for block in share_of(len(traffic.junction_blocks), start, stop, shares):
        rows = take_block(traffic.junction_blocks, block, JUNCTION_BLOCK, len(junctions))
        for row in rows:
            traffic.first_asker[row] = NOBODY
        if len(rows) > 0:
            first, last = junctions[rows.start], junctions[rows.stop - 1]
            for slot in range(
                CLAIMS * first.first_claim, CLAIMS * (last.first_claim + last.connectors)
            ):
                traffic.claims[slot] = 0
    for row in share_of(max(shares - 1, traffic.tally[0].most_cars), start, stop, shares):
        traffic.first_in_cell[traffic.listed_cells[row]] = NOBODY
    if start == 0:
        traffic.tally[0].stretches = traffic.tally[0].footprints = 0


@rule
def share_of(blocks: int, start: int, stop: int, shares: int) -> range:
    return range(blocks * start // shares, blocks * stop // shares)


@hot_rule
def take_block(blocks: Table, block: int, size: int, rows: int) -> range:
    """The rows that are to be wiped."""
    if blocks[block] == CLEAN:
        return range(0, 0)
    blocks[block] = CLEAN
    return range(block * size, min((block + 1) * size, rows))


@hot_rule
def lock(traffic: Traffic, blocks: Table, block: int) -> None:
    while traffic.tally[0].is_shared and swap(blocks, block, LOCKED) == LOCKED:
        pass


@hot_rule
def lock_lane(traffic: Traffic, lane: int) -> Occupancy:
    """For marks that two threads may make at once. No second lock may be taken meanwhile."""
    lock(traffic, traffic.lane_blocks, lane // LANE_BLOCK)
    return traffic.occupancy[lane]


@hot_rule
def unlock_lane(traffic: Traffic, lane: int) -> None:
    publish(traffic.lane_blocks, lane // LANE_BLOCK, MARKED)


@hot_rule
def mark_lane(traffic: Traffic, lane: int) -> Occupancy:
    lock_lane(traffic, lane)
    unlock_lane(traffic, lane)
    return traffic.occupancy[lane]


@hot_rule
def mark_junction(traffic: Traffic, junction: int) -> None:
    if traffic.junction_blocks[junction // JUNCTION_BLOCK] == CLEAN:
        publish(traffic.junction_blocks, junction // JUNCTION_BLOCK, MARKED)


@hot_rule
def list_in_cell(traffic: Traffic, car: int) -> None:
    """The highest row comes first, whichever thread was quicker."""
    places, cell = traffic.places, traffic.places[car].cell
    traffic.listed_cells[car] = cell
    lock(traffic, traffic.cell_locks, cell // CELL_BLOCK)
    before, after = NOBODY, int(traffic.first_in_cell[cell])
    while after > car:
        before, after = after, places[after].next_in_cell
    places[car].next_in_cell = after
    if before == NOBODY:
        traffic.first_in_cell[cell] = car
    else:
        places[before].next_in_cell = car
    publish(traffic.cell_locks, cell // CELL_BLOCK, MARKED)


@rule
def mark_stretch(
    traffic: Traffic, car: int, notice: int, lane: int, from_m: float, to_m: float
) -> int:
    """Returns its row, or NOBODY if it needed none.

    It is joined to the car's others that it touches, so that a car within one may drive out.
    """
    first = row = wide(traffic.occupancy[lane].first_stretch)
    joined = NOBODY
    while row != NOBODY and traffic.stretches[row].owner == car:
        own = traffic.stretches[row]
        if own.notice == notice and own.from_m < to_m + 0.01 and from_m < own.to_m + 0.01:
            from_m, to_m, joined = min(own.from_m, from_m), max(own.to_m, to_m), row
            own.from_m = own.to_m = FAR
        row = wide(own.next)
    if joined != NOBODY:
        traffic.stretches[joined].from_m, traffic.stretches[joined].to_m = from_m, to_m
        return NOBODY
    row = add_to(traffic.tally[0], "stretches", 1)
    if row >= len(traffic.stretches):
        return NOBODY
    stretch = traffic.stretches[row]
    stretch.owner, stretch.notice, stretch.from_m, stretch.to_m = car, notice, from_m, to_m
    stretch.next = first
    publish(mark_lane(traffic, lane), "first_stretch", row)
    return row


@rule
def ask_to_move_up(traffic: Traffic, car: int, lane: int, from_m: float) -> None:
    mark_stretch(traffic, car, Notice.MOVE_UP, lane, from_m, from_m + MOVING_UP_M)
    beyond_m = from_m + MOVING_UP_M - traffic.network.lanes[lane].length_m
    if beyond_m > 0 and traffic.network.lanes[lane].junction == NOBODY:  # a loop, whose ends meet
        mark_stretch(traffic, car, Notice.MOVE_UP, lane, 0.0, beyond_m)


@rule
def mark_area(traffic: Traffic, car: int, notice: int, tiles: tuple[int, int, int, int]) -> None:
    """Mark every lane and junction on the tiles from left, top to right, bottom."""
    footing = footing_of(traffic.network, traffic.bodies[car])
    reach = REACH_TILES * traffic.network.extent[0].is_eased
    for y in range(tiles[1] - reach, tiles[3] + reach + 1):
        for x in range(tiles[0] - reach, tiles[2] + reach + 1):
            for row in spans_in(traffic.network, x, y):
                span, is_there = (
                    traffic.network.spans[row],
                    passes_over(traffic.network, x, y, tiles),
                )
                if is_there and is_within_reach(traffic.network, span, x, y, footing):
                    mark_span(traffic, car, notice, span)


@rule
def mark_span(traffic: Traffic, car: int, notice: int, span: Span) -> None:
    lane = traffic.network.lanes[span.lane]
    if notice == Notice.MOVE_UP:
        ask_to_move_up(traffic, car, wide(span.lane), span.from_m)
        return
    mark_stretch(traffic, car, notice, span.lane, span.from_m, span.from_m + span.length_m)
    turns_back = traffic.network.connectors[lane.first_connector].turn == Turn.BACK
    if span.piece == NOBODY and turns_back and lane.connectors == 1:
        # It is a gateway, which those who come in cross before their lane begins.
        for row in lanes_of(street_of(traffic.network, traffic.network.lanes[lane.first_exit])):
            mark_stretch(traffic, car, notice, row, -TILE_M, 0.0)


@rule
def marked_by(
    traffic: Traffic, car: int, notices: int, lane: int, from_m: float, to_m: float
) -> int:
    """Another car whose stretch overlaps this one, or NOBODY. `notices` has a bit for each kind."""
    row = read(traffic.occupancy[lane], "first_stretch")
    while row != NOBODY:
        stretch = traffic.stretches[row]
        overlaps = stretch.from_m < to_m and from_m < stretch.to_m
        if overlaps and stretch.owner != car and notices >> stretch.notice & 1:
            return stretch.owner
        row = stretch.next
    return NOBODY
