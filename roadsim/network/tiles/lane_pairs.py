"""Which lanes of an approach are meant for each turn, and which lane each leads into."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from roadsim.city.grid import Turn
from roadsim.city.lanes.strips import Row, Strip
from roadsim.city.settings import Use
from roadsim.network.tiles.patterns import Pattern


class Pairing(NamedTuple):
    """Of one turn from one approach. Lanes go by their numbers."""

    usual: dict[int, int]  # the exit of each lane, meant for it or not
    proper: frozenset[tuple[int, int]]  # lanes that are meant for it, each with an exit
    zips: bool  # more lanes are meant for it than it has exits
    is_banned: bool


@cache
def pairing_of(pattern: Pattern, way_in: int, way_out: int) -> Pairing:
    lanes, turn = pattern.lanes(way_in, -1), Turn((way_out - way_in) & 3)
    if not pattern.ways:  # each runs out where it is
        own = {lane.number: lane.number for lane in lanes}
        return Pairing(own, frozenset(own.items()), False, False)
    exits = pattern.lanes(way_out, 1)
    exits = exits[:1] if turn == Turn.BACK else _for_traffic(exits)
    keeps_lane = turn == Turn.STRAIGHT or pattern.ways.bit_count() == 1
    end = 0 if turn == pattern.curb_turn else -1
    marked = tuple(lane for lane in lanes if lane.turns >> turn & 1)
    meant = marked or (_for_traffic(lanes) if keeps_lane else (_for_traffic(lanes)[end],))

    def exit_of(lane: Strip) -> Strip:
        if lane in meant and len(meant) > 1:  # as far apart as they can be
            nth = meant.index(lane)
            return exits[-1 if lane == meant[-1] else min(nth, len(exits) - 1)]
        if keeps_lane:
            return min(exits, key=lambda out: abs(out.offset_m - lane.offset_m))
        return exits[end]

    usual = {lane.number: exit_of(lane).number for lane in lanes}
    proper = {(lane.number, usual[lane.number]) for lane in meant}
    if len(meant) == 1:
        proper |= {(meant[0].number, out.number) for out in exits}
    if lanes[end].use == Use.BUS and turn != Turn.STRAIGHT:
        proper.add((lanes[end].number, usual[lanes[end].number]))
    is_banned = not marked and any(lane.turns for lane in lanes)
    return Pairing(usual, frozenset(proper), len(meant) > len(exits), is_banned)


def _for_traffic(lanes: Row) -> Row:
    """Or the bus lane, where there is no other."""
    return tuple(lane for lane in lanes if lane.use == min(other.use for other in lanes))
