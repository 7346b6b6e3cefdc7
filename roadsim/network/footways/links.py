"""Which points a footway joins: along sidewalks, over medians and across squares."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from roadsim.city.cells import steps_on
from roadsim.city.city import City
from roadsim.city.easing.alignment import OUTWARD, Points, Reals, centers_of
from roadsim.city.grid import ACROSS, HALF_TILE_M, SQUARE, TILE_M, UPRIGHT, Form
from roadsim.city.streets import Flags, Indices
from roadsim.compiled.records import NOBODY
from roadsim.network.footways.sidewalks import Curbs
from roadsim.network.footways.tables import SIDEWALK_M

MEDIAN_M: Final = 2.5  # at its widest
SHUNNED: Final = 4.0  # times as long as it is, to one who could keep off a median or a motorway
PLEASANT: Final = 0.8  # the same for a square, which makes up for its zigzag


class Links(NamedTuple):
    """Footways in one direction, between points."""

    start: Indices
    end: Indices
    effort: Reals  # times its length
    delay_s: Reals
    crosswalk: Indices
    has_doors: Flags

    @classmethod
    def of(cls, start: Indices, end: Indices, *others: object) -> Links:
        return cls(start, end, *(np.broadcast_to(np.array(each), len(start)) for each in others))


def along_sidewalks(city: City, curbs: Curbs, is_fast: Flags, needed: Indices) -> Links:
    """With no point where a straight merely goes on into the next tile."""
    points, of, firsts = curbs.points, curbs.of_point, curbs.first_point[:-1]
    following = np.arange(len(points)) + 1
    following[curbs.first_point[1:] - 1] = firsts[curbs.next]
    before = np.empty_like(following)
    before[following] = np.arange(len(points))
    is_spare = np.zeros(len(points), np.bool_)
    ahead, behind = points[firsts + 1] - points[firsts], points[firsts] - points[before[firsts]]
    is_spare[firsts] = abs(np.angle(ahead * behind.conj())) < 0.01
    is_spare[needed] = False
    following = np.where(is_spare[following], following + 1, following)

    left = 1j * (points - points[following]) / (abs(points - points[following]) + 1e-9)
    beyond = (points + points[following]) / 2 + HALF_TILE_M * left
    x, y = (beyond.real // TILE_M).astype(np.intp), (beyond.imag // TILE_M).astype(np.intp)
    is_off_map = (x < 0) | (x >= city.width) | (y < 0) | (y >= city.height)
    at = y.clip(0, city.height - 1), x.clip(0, city.width - 1)
    is_typed = city.alignment.rows_of(curbs.cell)[of] < 0
    is_median = (
        ~is_off_map
        & (city.arms[at] > 0)
        & is_typed
        & (at[0] * city.width + at[1] != curbs.cell[of])
    )
    is_flyover = city.forms.flat[curbs.cell[of]] == Form.FLYOVER
    has_doors = ~(is_flyover | is_flyover[following])

    # Cars drive on at a gateway, so nobody walks round it.
    nth = np.arange(len(points)) - firsts[of]
    is_cut = np.isin(curbs.cell, city.gateway_cells)[of] & (nth >= 2) & (nth < 6)
    start = np.flatnonzero(~is_spare & ~is_cut)
    effort = np.where((is_median & has_doors) | is_fast[of], SHUNNED, 1.0)
    return Links.of(start, following[start], effort[start], 0.0, NOBODY, has_doors[start])


def over_squares(city: City, curbs: Curbs) -> tuple[Points, Indices, Links]:
    """From side to side of each tile, since what stands on a square is at a middle or a corner."""
    squares, count = np.flatnonzero(city.tiles == SQUARE), len(curbs.points)
    cells = squares[~np.isin(squares, city.tunnel_cells)]
    sides = centers_of(cells, city.width)[:, None] + HALF_TILE_M * OUTWARD
    points, firsts, numbers = np.unique(sides, return_index=True, return_inverse=True)
    numbers = numbers.reshape(-1, 4) + count
    nearest, away_m = _nearest_middles(city, curbs, cells[:, None] + steps_on(city.width), sides)
    joins = away_m < HALF_TILE_M - 1
    start = np.append(numbers.ravel(), numbers[joins])
    end = np.append(np.roll(numbers, 1, axis=1).ravel(), nearest[joins])
    is_inner = np.arange(len(start)) < numbers.size
    is_clear = np.ones(count + len(points), np.bool_)  # of any eased road
    is_clear[count:] = city.alignment.nearest(points)[1] > SIDEWALK_M + 0.4
    kept = np.flatnonzero(is_clear[start] & is_clear[end])
    links = Links.of(start[kept], end[kept], PLEASANT, 0.0, NOBODY, is_inner[kept])
    return points, cells[firsts // 4], links


def over_medians(city: City, curbs: Curbs) -> Links:
    """Between the sidewalks of two straights that lie side by side."""
    rows = np.flatnonzero(
        np.isin(city.arms.flat[curbs.cell], (ACROSS, UPRIGHT)) & (curbs.arm % 3 == 0)
    )
    beside = curbs.cell[rows] + steps_on(city.width)[(curbs.arm[rows] + 1) % 4]
    start = curbs.middle[rows]
    end, away_m = _nearest_middles(city, curbs, beside, curbs.points[start])
    joins = (away_m < MEDIAN_M) & (curbs.cell[curbs.of_point[end]] == beside)
    return Links.of(start[joins], end[joins], 1.0, 0.0, NOBODY, False)


def _nearest_middles(
    city: City, curbs: Curbs, cells: Indices, points: Points
) -> tuple[Indices, Reals]:
    """For each point, the nearest middle of a curb of its cell, and how far that is."""
    rows = (np.searchsorted(curbs.cell, cells)[..., None] + np.arange(4)).clip(
        0, len(curbs.cell) - 1
    )
    away_m = abs(curbs.points[curbs.middle[rows]] - points[..., None])
    away_m[city.forms.flat[curbs.cell[rows]] == Form.FLYOVER] = np.inf
    nearest = np.take_along_axis(rows, away_m.argmin(axis=-1)[..., None], -1)[..., 0]
    return curbs.middle[nearest], away_m.min(axis=-1)
