"""Where the names of streets can be written: on verges that no other road comes near."""

from __future__ import annotations

from functools import lru_cache
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.cells import counted_out
from roadsim.city.city import City
from roadsim.city.easing.alignment import Points, Reals
from roadsim.city.gazetteer import Gazetteer
from roadsim.city.grid import HALF_TILE_M, TILE_M
from roadsim.city.streets import Flags, Indices

_TALLEST_M: Final = 6.0  # of a name, at the widest view that has any
_CLEAR_M: Final = 6.5  # from the middle of such a name to a center line


class Paths(NamedTuple):
    """The outer edges of pavements, the longest first, each with the open ground on its left.

    A *station* is a distance along all of them, laid end to end.
    """

    streets: Indices
    from_m: Reals
    length_m: Reals
    middles: Points
    stations_m: Reals  # of `points`, which ascend
    points: Points

    def at(self, stations_m: Reals) -> Points:
        return np.interp(stations_m, self.stations_m, self.points)


@lru_cache(maxsize=2)
def name_paths(city: City, gazetteer: Gazetteer) -> Paths:
    found = zip(_typed_pieces(city, gazetteer), _eased_pieces(city, gazetteer), strict=True)
    streets, starts, ends, is_first = _verges(city, *(np.concatenate(both) for both in found))
    ends_m = np.cumsum(abs(ends - starts) + is_first)  # with a meter between two paths
    starts_m = ends_m - abs(ends - starts)
    stations_m = np.column_stack([starts_m, ends_m]).ravel()
    points = np.column_stack([starts, ends]).ravel()
    from_m = starts_m[is_first]
    length_m = ends_m[np.roll(is_first, -1)] - from_m
    order = np.argsort(-length_m.round(3), kind="stable")
    streets, from_m, length_m = streets[is_first][order], from_m[order], length_m[order]
    middles = np.interp(from_m + length_m / 2, stations_m, points) if len(starts) else starts
    return Paths(streets, from_m, length_m, middles, stations_m, points)


def _verges(
    city: City, streets: Indices, starts: Points, ends: Points
) -> tuple[Indices, Points, Points, Flags]:
    """From pieces of center lines. Also whether each begins a path."""
    streets = np.append(streets, streets[::-1])  # there and back
    starts, ends = np.append(starts, ends[::-1]), np.append(ends, starts[::-1])
    left = -1j * np.exp(1j * np.angle(ends - starts))
    names = (starts + ends) / 2 + left * (HALF_TILE_M + _TALLEST_M / 2)
    fits = city.alignment.nearest(names)[1] > _CLEAR_M
    streets, starts, ends, left = streets[fits], starts[fits], ends[fits], left[fits]
    is_first = (abs(starts - np.roll(ends, 1)) > 0.01) | (abs(left - np.roll(left, 1)) > 1)
    is_first[:1] = True
    return streets, starts + left * HALF_TILE_M, ends + left * HALF_TILE_M, is_first


def _typed_pieces(city: City, gazetteer: Gazetteer) -> tuple[Indices, Points, Points]:
    """A piece for each straight tile."""
    streets, starts, ends = gazetteer.stretches
    counts = abs(ends - starts).round().astype(np.intp)
    of, nth = counted_out(counts)
    steps = (ends - starts)[of] / counts[of]
    starts = starts[of] + steps * nth
    middles = starts + steps / 2
    cells = middles.imag.astype(np.intp) * city.width + middles.real.astype(np.intp)
    is_typed = city.alignment.rows_of(cells) < 0
    return streets[of][is_typed], starts[is_typed] * TILE_M, (starts + steps)[is_typed] * TILE_M


def _eased_pieces(city: City, gazetteer: Gazetteer) -> tuple[Indices, Points, Points]:
    """A piece for each line or arc, in order along their roads."""
    alignment, rows = city.alignment, np.argsort(city.alignment.parts.station_m)
    lines = np.searchsorted(alignment.first_part, rows, "right") - 1
    y, x = np.divmod(alignment.cells[lines // 2], city.width)
    streets = city.streets.street[city.streets.runs_at(x, y, alignment.from_arm[lines])]
    is_kept = np.isin(streets, list(gazetteer.names)) & (city.upper_arms[y, x] == 0)
    parts, rows = alignment.parts, rows[is_kept]
    return streets[is_kept], parts.start[rows], parts.poses(rows, parts.length_m[rows])[0]
