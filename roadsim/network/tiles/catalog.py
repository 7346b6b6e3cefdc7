"""The patterns of tile that a city has, as the tables from which its lanes are traced."""

from __future__ import annotations

from functools import cache
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.courses import Course, Style
from roadsim.city.grid import ACROSS, Form, Turn
from roadsim.city.lanes.strips import MOST_LANES, lane_width_m
from roadsim.city.settings import JunctionControl
from roadsim.compiled.jit import kernel
from roadsim.compiled.records import (
    NOBODY,
    Byte,
    Flag,
    Long,
    Real,
    Rows,
    Sign,
    Whole,
    concatenated,
    new_rows,
    raw,
)
from roadsim.network.driveways import driveway_shapes
from roadsim.network.network import SIDES, Connector, Lane, Piece
from roadsim.network.shapes import pieces_of
from roadsim.network.tiles.fittings import NO_FITTINGS, Fittings, fittings_of, number_of
from roadsim.network.tiles.junctions import connectors_of_pattern, movements_of
from roadsim.network.tiles.patterns import Mouth, Movement, Pattern
from roadsim.network.tiles.plazas import main_arms
from roadsim.network.users import EVERYONE, IN_LANE

CROSSINGS: Final = 4 * MOST_LANES  # of each pattern
CURB_END_M: Final = 0.3  # short of the tile's end
DEAD_END_CURB_M: Final = 3.0  # beyond it, cars swing out to turn
# A key is a pattern as a number.
CONTROL_SHIFT: Final = 12
FITTINGS_SHIFT: Final = 19
_GATEWAY: Final = 255  # in place of a dead end's main arms


class TileKind:
    """What all tiles of one pattern have."""

    pattern: Long  # its key
    spans: Whole
    pieces: Whole  # at most, in a street
    exits: Whole  # lanes that leave a junction
    first_connector: Whole
    connectors: Whole
    is_junction: Flag
    is_source: Flag  # a one-way street begins here
    is_narrow: Flag


class Crossing:
    """What a lane does that enters such a tile, and whether one leaves it that way."""

    first: Whole  # piece in a street, or connector in a junction
    count: Whole  # of those. It is 0 if no lane enters so
    curb_m: Real
    offset_m: Real  # where it enters: from the center line, to the right
    shift_m: Real  # by which a taper adds to that
    span: Byte  # among the tile's
    way: Byte  # as its span has it
    way_out: Byte
    left: Sign  # the crossings beside it, or NOBODY
    right: Sign
    is_flyover: Flag
    has_curb: Flag  # no lane runs between it and one
    is_straight: Flag
    is_taper: Flag
    # At a junction, what it says of the lane that ends here.
    is_marked: Flag
    is_narrow: Flag
    shares_gateway: Flag
    leaves: Flag


class Catalog(NamedTuple):
    kind_of_cell: NDArray[np.int32]  # 0 off the road
    counts: NDArray[np.int64]  # of cells, by kind
    kinds: Rows[TileKind]
    crossings: Rows[Crossing]  # by kind, then as `crossing_of` says
    exits: Rows[Lane]  # likewise: the lane that leaves there, with its neighbors as their numbers
    pieces: Rows[Piece]  # round (0, 0)
    connectors: Rows[Connector]  # the first leads a lane into itself
    driveways: NDArray[np.int32]  # the first piece of each shape


class _Entry(NamedTuple):
    """One pattern's part of a catalog, with its connectors and pieces numbered from 0."""

    kind: Rows[TileKind]
    crossings: Rows[Crossing]
    exits: Rows[Lane]
    connectors: Rows[Connector]
    shapes: list[Rows[Piece]]


def crossing_of(mouth: Mouth) -> int:
    return MOST_LANES * mouth.way + mouth.lane


def catalog_of(city: City) -> Catalog:
    kind_of_cell, keys, counts = keys_of(city)
    kinds, crossings = new_rows(TileKind, len(counts)), new_rows(Crossing, CROSSINGS * len(counts))
    seam = new_rows(Connector, 1)
    seam["first_piece"], seam["appeal"], seam["is_usual"], seam["is_proper"] = NOBODY, 1, 1, 1
    seam["users"] = EVERYONE
    driveways, firsts = driveway_shapes()
    shapes, tables, exits = [driveways], [seam], [new_rows(Lane, CROSSINGS)]
    piece_count, connector_count, fittings = len(driveways), len(seam), numbered_fittings(city)
    for row, key in enumerate(keys, 1):
        pattern = pattern_of(key, city.settings.driving_side, fittings)
        entry, own = _entry_of(pattern), crossings[CROSSINGS * row : CROSSINGS * (row + 1)]
        raw(kinds)[row], raw(own)[:] = raw(entry.kind)[0], raw(entry.crossings)
        kinds[row].pattern = key
        if pattern.is_junction:
            kinds[row].first_connector = first = connector_count
            connector_count += len(entry.connectors)
            tables.append(concatenated([entry.connectors]))
            tables[-1]["first_piece"] += piece_count
        else:
            first = piece_count
        own["first"] += first * (own["count"] > 0)
        exits.append(entry.exits)
        shapes += entry.shapes
        piece_count += sum(map(len, entry.shapes))
    return Catalog(
        kind_of_cell,
        counts,
        kinds,
        crossings,
        concatenated(exits),
        concatenated(shapes),
        concatenated(tables),
        firsts,
    )


@cache
def _entry_of(pattern: Pattern) -> _Entry:
    """Kept, since every edit of a city compiles it again."""
    kinds, crossings = new_rows(TileKind, 1), new_rows(Crossing, CROSSINGS)
    kind, movements = kinds[0], movements_of(pattern)
    connectors, approaches = new_rows(Connector, 0), pattern.approaches()
    kind.spans, kind.is_junction = len(approaches), pattern.is_junction
    kind.is_source = not (pattern.entries or pattern.is_junction)
    kind.is_narrow = any(map(pattern.is_narrow, range(4)))
    if pattern.is_junction:
        kind.connectors, kind.exits = len(movements), len(pattern.exits())
        connectors = connectors_of_pattern(pattern)
    exits = new_rows(Lane, CROSSINGS)
    for out in pattern.exits():
        crossings[crossing_of(out)].leaves = True
        _describe_lane(exits[crossing_of(out)], pattern, out)
    shapes: list[Rows[Piece]] = []
    for index, movement in enumerate(movements):
        crossing, piece_count = crossings[crossing_of(movement.entry)], sum(map(len, shapes))
        crossing.span, out = approaches.index(movement.entry), movement.exit
        shape = pieces_of(movement.curve, pattern.curb_side(out) if pattern.ways else pattern.side)
        shape["is_one_way"] = pattern.is_one_way(out.way)
        if pattern.is_junction:
            crossing.first = index - crossing.count
            crossing.count += 1
            _describe_approach(crossing, pattern, movement.entry)
        else:
            crossing.first, crossing.count = piece_count, len(shape)
            kind.pieces += len(shape)
            _describe_street(crossing, shape, pattern, movement)
        shapes.append(shape)
    return _Entry(kinds, crossings, exits, connectors, shapes)


def _describe_lane(lane: Lane, pattern: Pattern, out: Mouth) -> None:
    own, lanes = pattern.strip(out, 1), pattern.lanes(out.way, 1)[:: -pattern.side]
    numbers = [NOBODY, *(strip.number for strip in lanes), NOBODY]
    lane.left, _, lane.right = numbers[lanes.index(own) :][:3]
    lane.offset_m, lane.starts_narrow = own.offset_m, pattern.is_narrow(out.way)
    lane.is_one_way, lane.is_ring = pattern.is_one_way(out.way), pattern.is_ring(out.way)
    lane.users = IN_LANE[own.use]


def _describe_approach(crossing: Crossing, pattern: Pattern, entry: Mouth) -> None:
    lanes = pattern.lanes(entry.way, -1)
    crossing.is_marked = any(strip.turns for strip in lanes)
    crossing.is_narrow = pattern.is_narrow(entry.way ^ 2)
    crossing.shares_gateway = pattern.is_gateway and pattern.ways > 0 and len(lanes) > 1


def _describe_street(
    crossing: Crossing, shape: Rows[Piece], pattern: Pattern, movement: Movement
) -> None:
    entry, out, course = movement.entry, movement.exit, pattern.course
    crossing.way_out, turns_back = out.way, movement.turn == Turn.BACK
    crossing.way = out.way if entry.way & 1 else entry.way
    crossing.is_flyover = course.style == Style.FLYOVER
    crossing.is_taper = pattern.is_taper(entry, out)
    crossing.is_straight = entry.way == out.way and not (course.is_ring or crossing.is_taper)
    row, own = pattern.row(out.way), pattern.strip(out, 1)
    crossing.offset_m = pattern.strip(entry, -1).offset_m
    crossing.shift_m = own.offset_m - pattern.strip(entry, -1).offset_m
    shape["width_m"] = lane_width_m(len(row))
    shape["is_gentle"] &= not crossing.is_taper
    beside = dict.fromkeys(SIDES, NOBODY)
    for side in SIDES:
        if 0 <= (nth := row.index(own) + side) < len(row) and not turns_back:
            way = entry.way if row[nth].leaves else out.way ^ 2
            beside[side] = crossing_of(Mouth(way, row[nth].number))
            shape["oncoming"] += side * (not row[nth].leaves)
    crossing.left, crossing.right = beside.values()
    is_bare = course.is_ring or crossing.is_flyover or crossing.is_taper
    crossing.has_curb = NOBODY in beside.values() and not (is_bare or pattern.fittings.is_gated)

    # On the inside of a turn there is no room between the lane and the next tile.
    is_inside = movement.turn == (Turn.RIGHT if pattern.curb_side(out) > 0 else Turn.LEFT)
    if turns_back:
        crossing.curb_m = DEAD_END_CURB_M
    elif crossing.has_curb and not is_inside:
        crossing.curb_m = movement.curve.length_m - CURB_END_M


def keys_of(city: City) -> tuple[NDArray[np.int32], list[int], NDArray[np.int64]]:
    """Each cell's kind, the key of each kind from 1, and the number of cells of each kind."""
    is_flyover = city.forms == Form.FLYOVER
    details = main_arms(np.where(is_flyover, np.uint8(ACROSS), city.arms))
    for tile in city.gateways:
        details[tile[::-1]] = _GATEWAY
    courses, width = np.pad(city.courses, 1).ravel(), city.width + 2
    ways, details = np.pad(city.ways, 1).ravel(), np.pad(details, 1).ravel()
    kind_of_key = np.zeros(1 << FITTINGS_SHIFT, np.int16)
    kind_of_cell = np.zeros(len(courses), np.int32)
    keys, counts = np.zeros(2**15, np.int64), np.zeros(2**15, np.int64)
    found = _classify(courses, ways, details, width, kind_of_key, kind_of_cell, keys, counts)
    kinds, cells = {key: kind for kind, key in enumerate(keys[:found].tolist())}, []
    for (x, y), fittings in fittings_of(city).items():
        cells.append(cell := (y + 1) * width + x + 1)
        counts[kind_of_cell[cell]] -= 1
        key = int(keys[kind_of_cell[cell]]) | number_of(fittings) << FITTINGS_SHIFT
        kind_of_cell[cell] = kinds.setdefault(key, len(kinds))
    fitted = np.bincount(kind_of_cell[cells], minlength=len(kinds))[found:]
    return kind_of_cell, list(kinds)[1:], np.append(counts[:found], fitted)


def numbered_fittings(city: City) -> dict[int, Fittings]:
    return {0: NO_FITTINGS} | {number_of(each): each for each in set(fittings_of(city).values())}


def pattern_of(key: int, side: int, fittings: dict[int, Fittings]) -> Pattern:
    ways, entries, detail, style = key & 15, key >> 4 & 15, key >> 8 & 255, key >> 16 & 7
    arms = ways | entries
    main, control = arms, JunctionControl.NONE
    if arms.bit_count() > 2:
        main, control = detail & 15, JunctionControl(detail >> 4)
    is_gateway = arms.bit_count() == 1 and detail == _GATEWAY
    own = fittings[key >> FITTINGS_SHIFT]
    return Pattern(Course(arms, style), ways, entries, main, control, side, is_gateway, own)


@kernel
def _classify(
    courses: NDArray[np.uint16],
    ways: NDArray[np.uint8],
    details: NDArray[np.uint8],
    width: int,
    kind_of_key: NDArray[np.int16],
    kind_of_cell: NDArray[np.int32],
    keys: NDArray[np.int64],
    counts: NDArray[np.int64],
) -> int:
    """Number the different tiles as they come. Returns how many kinds there are, with no road."""
    found = 1
    for cell in range(len(courses)):
        course, entries, arms = int(courses[cell]), 0, 0
        if course == 0:
            continue
        for arm, step in enumerate((1, width, -1, -width)):
            entries |= (int(ways[cell + step]) >> (arm ^ 2) & 1) << arm
            arms += course >> arm & 1
        detail = int(details[cell]) if arms != 2 else 0
        key = course >> 12 << 16 | detail << 8 | entries << 4 | int(ways[cell])
        if kind_of_key[key] == 0:
            kind_of_key[key], keys[found] = found, key
            found += 1
        kind_of_cell[cell] = kind_of_key[key]
        counts[kind_of_key[key]] += 1
    return found
