"""Where along a street its third lane lies, and how the others move over for it.

Three lanes do not go round a sharp bend, nor into a place where cars turn back. So the third opens
beyond the last of those, after a taper. Two directions that both want it have half the street each.
"""

from __future__ import annotations

from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.lanes.strips import Numbered, Row, from_beyond, row_of
from roadsim.city.settings import LaneUse, Use

TAPER_SLOPE: Final = 0.0875  # which a driver takes without slowing
SHORTEST_POCKET_M: Final = 23.0  # in which a car can change lanes, and stop

Lanes = tuple[LaneUse, ...]  # of one direction, from the side that traffic keeps to


class Stretch(NamedTuple):
    """The tiles between a street's two ends."""

    lengths_m: list[float]
    is_gentle: list[bool]
    starts_blind: bool = False
    ends_blind: bool = False

    def reversed(self) -> Stretch:
        return Stretch(
            self.lengths_m[::-1], self.is_gentle[::-1], self.ends_blind, self.starts_blind
        )


def rows_along(stretch: Stretch, ahead: Lanes, back: Lanes, side: int) -> list[Row]:
    """At the start of each tile and the end of the last, as one sees them who looks `ahead`.

    Raises ValueError, with words that follow a place, if there is no room.
    """
    whole = 1 if ahead and back else 2
    (all_ahead, few_ahead), (all_back, few_back) = (_numbered(d, whole) for d in (ahead, back))
    narrow = row_of(few_ahead, few_back, side)
    first, last = row_of(few_ahead, all_back, side), row_of(all_ahead, few_back, side)
    count = len(stretch.lengths_m) + 1
    if all(stretch.is_gentle) and not (back and (stretch.starts_blind or stretch.ends_blind)):
        if narrow in (first, last):
            return [last if first == narrow else first] * count
        return _shared(stretch, first, last)
    rows = _widening(stretch, narrow, last)
    behind = _widening(stretch.reversed(), from_beyond(narrow), from_beyond(first))[::-1]
    return [from_beyond(b) if row == narrow else row for row, b in zip(rows, behind, strict=True)]


def _numbered(lanes: Lanes, whole: int) -> tuple[Numbered, Numbered]:
    """All of them, and those that run the whole way. A bus lane never is one of too many."""
    if len(lanes) <= whole:
        return list(enumerate(lanes)), list(enumerate(lanes))
    late = 0 if lanes[0].use == Use.BUS else whole
    numbers = [whole if nth == late else nth - (nth > late) for nth in range(whole + 1)]
    every = list(zip(numbers, lanes, strict=True))
    return every, [(number, LaneUse(0, lane.use)) for number, lane in every if number < whole]


def _widening(stretch: Stretch, narrow: Row, wide: Row) -> list[Row]:
    count = len(stretch.lengths_m)
    if wide == narrow:
        return [narrow] * (count + 1)
    if stretch.ends_blind and not all(strip.leaves for strip in wide):
        raise ValueError(
            "leads to a dead end, where cars need the whole road to turn. Give it one lane."
        )
    start = max((nth + 1 for nth, fits in enumerate(stretch.is_gentle) if not fits), default=0)
    taper = _taper(stretch.lengths_m[start:], narrow, wide)
    end = start + len(taper) - 1
    if sum(stretch.lengths_m[end:]) < SHORTEST_POCKET_M:
        raise ValueError(
            f"has no room for a third lane. That needs about {_taper_m(narrow, wide) / 12 + 2:.0f}"
            " straight tiles at the street's end, beyond any sharp bend or turning place. Lengthen"
            " the straight, or give it a lane less."
        )
    return [narrow] * start + taper + [wide] * (count - end)


def _shared(stretch: Stretch, first: Row, last: Row) -> list[Row]:
    stations_m = np.cumsum([0.0, *stretch.lengths_m])
    half_m = (stations_m[-1] - _taper_m(first, last)) / 2
    start = max(int(np.searchsorted(stations_m, half_m + 0.01)) - 1, 0)
    taper = _taper(stretch.lengths_m[start:], first, last)
    end = start + len(taper) - 1
    if min(stations_m[start], stations_m[-1] - stations_m[end]) < SHORTEST_POCKET_M:
        raise ValueError(
            "is too short for both directions to have two lanes, since they share the middle one."
            f" Make it {_taper_m(first, last) / 12 + 4:.0f} tiles long, or give one a single lane."
        )
    return [first] * start + taper + [last] * (len(stretch.lengths_m) - end)


def _shifts_m(first: Row, last: Row) -> dict[tuple[bool, int], float]:
    """Of the lanes that both have."""
    was = {(strip.leaves, strip.number): strip.offset_m for strip in first}
    keys = ((strip, (strip.leaves, strip.number)) for strip in last)
    return {key: strip.offset_m - was[key] for strip, key in keys if key in was}


def _taper_m(first: Row, last: Row) -> float:
    return max(max(map(abs, _shifts_m(first, last).values())) / TAPER_SLOPE - 0.01, 8.0)


def _taper(lengths_m: list[float], first: Row, last: Row) -> list[Row]:
    """From the one to the other, over as many of these tiles as it takes."""
    stations_m, shifts_m = np.cumsum([0.0, *lengths_m]), _shifts_m(first, last)
    end = min(int(np.searchsorted(stations_m, _taper_m(first, last))), len(lengths_m))
    between = [
        tuple(
            strip._replace(offset_m=strip.offset_m + share * shifts_m[key], turns=0)
            for strip in first
            if (key := (strip.leaves, strip.number)) in shifts_m
        )
        for share in (stations_m[1:end] / stations_m[end]).tolist()
    ]
    return [first, *between, last] if end else [first]


def across_tiles(rows: list[Row]) -> list[tuple[Row, Row]]:
    """At the start and the end of each tile, those of its lanes that cross all of it."""

    def shared(row: Row, other: Row) -> Row:
        if row == other:
            return row
        keys = _shifts_m(row, other)
        return tuple(strip for strip in row if (strip.leaves, strip.number) in keys)

    return [(shared(start, end), shared(end, start)) for start, end in pairwise(rows)]
