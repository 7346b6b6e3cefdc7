"""The connectors of each pattern of junction: which of them conflict, and who goes first."""

from __future__ import annotations

from functools import cache
from itertools import product
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.curves import Curve
from roadsim.city.grid import Turn
from roadsim.city.settings import JunctionControl
from roadsim.compiled.records import Rows, new_rows
from roadsim.network.network import APART_DM, Conflict, Connector
from roadsim.network.tiles.lane_pairs import Pairing, pairing_of
from roadsim.network.tiles.patterns import Movement, Pattern
from roadsim.network.users import DESPITE_BAN, EVERYONE

PARTED_M: Final = 8.0  # where ways part at the line. Others are followed to their ends
# For how long a car gives way. Traffic that goes first forms no circle, and may never end.
GIVING_WAY_S: Final = 7.0  # where no sign says who goes first
MINOR_ROAD_S: Final = 30.0
AT_LIGHTS_S: Final = 60.0  # for a turn that has missed an amber
# The appeal of a connector, and the wait that makes it worth a detour.
STRAIGHT_ON: Final = (2.2, 2.5)
TURNING: Final = (1.0, 2.5)
TURNING_ACROSS: Final = (0.4, 2.5)  # the oncoming traffic
TURNING_BACK: Final = (1e-6, 12.0)
RUNG: Final = (0.01, 15.0)
ROUND_THE_RING: Final = (1.5, 0.0)
BANNED: Final = (0.0, 150.0)  # so that no ban can lock a town for good
IMPROPER_S: Final = 4.0  # more, for a turn from the wrong lane


@cache
def movements_of(pattern: Pattern) -> list[Movement]:
    """By approach. They are the same under any control."""
    if pattern.control != JunctionControl.NONE:
        return movements_of(pattern._replace(control=JunctionControl.NONE))
    return [movement for entry in pattern.approaches() for movement in pattern.movements(entry)]


@cache
def connectors_of_pattern(pattern: Pattern) -> Rows[Connector]:
    """One for each movement. Their pieces and conflicts are numbered from 0."""
    movements = movements_of(pattern)
    connectors, approaches = new_rows(Connector, len(movements)), pattern.approaches()
    exits = pattern.exits() or approaches
    for index, movement in enumerate(movements):
        connector, curve, end = connectors[index], movement.curve, movement.curve.end.at
        connector.index, connector.first_conflict = index, index * len(movements)
        connector.merges = any(_merge(pattern, movement, other) for other in movements)
        connector.length_m = sum(float(np.float32(length_m)) for _, length_m in curve.bends)
        connector.end_x, connector.end_y = end.real, end.imag
        connector.curvature = max(abs(curvature) for curvature, _ in curve.bends)
        connector.entry = approaches.index(movement.entry)
        connector.exit = exits.index(movement.exit)
        connector.way_in, connector.way_out = movement.entry.way, movement.exit.way
        _describe(connector, pattern, movement)
    connectors["first_piece"] = np.cumsum([0, *(len(m.curve.bends) for m in movements)])[:-1]
    proper = [(m.entry, m.exit.way) for n, m in enumerate(movements) if connectors[n].is_proper]
    are_several = [proper.count((m.entry, m.exit.way)) > 1 for m in movements]
    connectors["has_choice"] = connectors["is_proper"] & np.array(are_several, np.bool_)
    return connectors


@cache
def conflicts_of_pattern(pattern: Pattern) -> Rows[Conflict]:
    ranked = [(movement, _rank(pattern, movement)) for movement in movements_of(pattern)]
    conflicts = new_rows(Conflict, len(ranked) ** 2)
    for row, ((one, own), (other, its)) in enumerate(product(ranked, repeat=2)):
        is_outranked = its > own and other.entry != one.entry
        conflicts[:][row] = _gap_dm(one, other), is_outranked, _merge(pattern, one, other), 0, 0
    return conflicts


def _merge(pattern: Pattern, one: Movement, other: Movement) -> bool:
    if one.exit != other.exit or one == other:
        return False
    zip_up = one.entry.way == other.entry.way and _pairing(pattern, one).zips
    return pattern.course.is_ring or zip_up


def _describe(connector: Connector, pattern: Pattern, movement: Movement) -> None:
    entry, out, turn = movement.entry, movement.exit, movement.turn
    joins_ring = pattern.course.is_ring and not pattern.is_ring(entry.way ^ 2)
    pairing = _pairing(pattern, movement)
    is_plain = not pattern.course.is_ring and pattern.ways == pattern.entries
    road, crosses_nobody = _rank(pattern, movement)

    connector.turn = Turn.STRAIGHT if joins_ring else turn
    connector.is_stub = not pattern.ways
    connector.circles = pattern.course.is_ring and turn == Turn.STRAIGHT
    connector.is_usual = out.lane == pairing.usual[entry.lane]
    connector.is_proper = (entry.lane, out.lane) in pairing.proper
    connector.users = DESPITE_BAN if pairing.is_banned else EVERYONE
    connector.takes_turns = pattern.control == JunctionControl.STOP or pairing.zips
    connector.is_minor = not crosses_nobody or (_main_axis(pattern) >= 0 and road < 1)
    turns_across = turn == pattern.curb_turn ^ 2 and pattern.control == JunctionControl.LIGHTS
    connector.is_brisk = turns_across and bool(pattern.strip(entry, -1).turns >> turn & 1)
    is_plaza = pattern.main.bit_count() == 2 < pattern.course.arms.bit_count()
    connector.is_refuge = is_plaza and road >= 0 and connector.is_proper
    connector.parted_m = PARTED_M if is_plain else np.inf
    connector.patience_s = (
        AT_LIGHTS_S
        if pattern.control == JunctionControl.LIGHTS
        else (MINOR_ROAD_S if has_priority(pattern) else GIVING_WAY_S)
    )
    appeal, detour_s = BANNED if pairing.is_banned else _attraction(pattern, movement)
    connector.appeal = appeal * connector.is_usual
    connector.detour_s = detour_s + IMPROPER_S * (not connector.is_proper)


def _pairing(pattern: Pattern, movement: Movement) -> Pairing:
    return pairing_of(pattern, movement.entry.way, movement.exit.way)


def has_priority(pattern: Pattern) -> bool:
    """Whether signs say who goes first."""
    return pattern.course.is_ring or _main_axis(pattern) >= 0


def _main_axis(pattern: Pattern) -> int:
    return {JunctionControl.MAIN_EAST_WEST: 0, JunctionControl.MAIN_NORTH_SOUTH: 1}.get(
        pattern.control, -1
    )


def _gap_dm(one: Movement, other: Movement) -> int:
    if Turn.BACK in (one.turn, other.turn):
        return APART_DM if one == other else 0
    keep_lanes = (m.turn == Turn.STRAIGHT and m.curve.bends[0][0] == 0 for m in (one, other))
    if one.entry == other.entry or (one.entry.way == other.entry.way and all(keep_lanes)):
        return APART_DM  # they follow each other, or stay side by side as in the street
    return _closest_dm(one.curve, other.curve)


@cache
def _closest_dm(one: Curve, other: Curve) -> int:
    return min(int(10 * np.abs(_points(one)[:, None] - _points(other)).min()), APART_DM)


@cache
def _points(curve: Curve) -> NDArray[np.complex128]:
    return curve.points(apart_m=0.4)


def _rank(pattern: Pattern, movement: Movement) -> tuple[int, bool]:
    """The higher goes first: a road before one that ends at it, then those who cross nobody."""
    way, main = movement.entry.way, pattern.main
    if movement.turn == Turn.BACK or not main >> (way ^ 2) & main >> movement.exit.way & 1:
        return -1, False
    if pattern.control == JunctionControl.STOP:
        return 0, True
    axis = _main_axis(pattern)
    road = main >> way & 1 if axis < 0 else int(way & 1 == axis)
    return road, movement.turn in (Turn.STRAIGHT, pattern.curb_turn)


def _attraction(pattern: Pattern, movement: Movement) -> tuple[float, float]:
    if movement.turn == Turn.BACK:
        return TURNING_BACK
    if not pattern.main >> movement.exit.way & 1:
        return RUNG
    if movement.turn == Turn.STRAIGHT:
        return ROUND_THE_RING if pattern.course.is_ring else STRAIGHT_ON
    meets_oncoming = (pattern.entries & pattern.main) >> movement.entry.way & 1
    return TURNING_ACROSS if meets_oncoming and movement.turn != pattern.curb_turn else TURNING
