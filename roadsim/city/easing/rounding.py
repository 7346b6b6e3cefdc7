"""Center lines: polygons whose corners are rounded as widely as there is room for."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from roadsim.city.easing.alignment import Arcs, Points, Reals
from roadsim.city.easing.polygons import EXACT, Polygons, Stairs, cross, dot
from roadsim.city.streets import Indices

WIDEST_M: Final = 600.0  # a radius for 150 km/h
CUT_SHARE: Final = 0.87  # of the slack, by which an arc may cut a sharp corner. Twice a slight one
TETHER: Final = 1.12  # times the slack, by which it may pass inside a point
RUN_OFF_M: Final = 60.0  # by which each line goes on straight past its ends


class Lines(NamedTuple):
    """A *station* is a distance along all of them, laid end to end."""

    arcs: Arcs
    stations_m: Reals  # by point of the stairs: where the line passes it
    ends_m: tuple[Reals, Reals]  # by point: between which stations its own road lies

    def rows_at(self, stations_m: Reals) -> Indices:
        return np.asarray(np.searchsorted(self.arcs.station_m, stations_m, "right") - 1)

    def poses(self, stations_m: Reals) -> tuple[Points, Points]:
        rows = self.rows_at(stations_m)
        return self.arcs.poses(rows, stations_m - self.arcs.station_m[rows])

    def within(self, points: Indices, stations_m: Reals) -> Reals:
        """The nearest stations on the roads of these points."""
        return stations_m.clip(self.ends_m[0][points], self.ends_m[1][points])


def lines_of(polygons: Polygons, stairs: Stairs) -> Lines:
    """Each corner has an arc, and then a line to the next. Either may have no length."""
    corners, places, is_last = polygons
    is_first, sides = np.roll(is_last, 1), np.roll(corners, -1) - corners
    side_m = np.where(is_last, 0, abs(sides))
    facings = np.exp(1j * np.angle(np.where(is_last, np.roll(sides, 1), sides)))
    turns = np.where(is_first, 0, np.angle(facings / np.roll(facings, 1)))
    halves = np.floor((places + np.roll(places, 1)) / 2).astype(np.intp)
    slack_m = np.minimum.reduceat(stairs.slack_m, np.where(is_first, places.astype(int), halves))
    tangents = np.tan(abs(turns) / 2) + EXACT**2
    cut_m = CUT_SHARE * slack_m * (1 + np.cos(turns).clip(0))
    most_m = np.minimum(cut_m / (np.hypot(1, tangents) - 1 + EXACT**2), WIDEST_M)
    most_m = np.minimum(most_m, _tethered_m(polygons, facings, turns, stairs))
    radii_m = _radii_m(turns, side_m, most_m)

    tangent_m = radii_m * np.tan(abs(turns) / 2)
    line_m = np.maximum(side_m - tangent_m - np.roll(tangent_m, -1), 0) * ~is_last
    line_m += RUN_OFF_M * is_first + RUN_OFF_M * np.roll(is_last, -1)
    arriving = facings * np.exp(-1j * turns)

    def by_turns(arc: np.ndarray, line: np.ndarray) -> np.ndarray:
        return np.stack([arc, line], 1).ravel()

    lengths_m = by_turns(radii_m * abs(turns), line_m)
    arcs = Arcs(
        by_turns(
            corners - tangent_m * arriving, corners + (tangent_m - RUN_OFF_M * is_first) * facings
        ),
        by_turns(arriving, facings),
        by_turns(np.sign(turns) / radii_m, np.zeros(len(turns))),
        lengths_m,
        np.cumsum(lengths_m) - lengths_m,
    )
    starts_m = arcs.station_m[::2]
    corners_m = starts_m + lengths_m[::2] / 2 + RUN_OFF_M * is_first - RUN_OFF_M * is_last
    road = np.cumsum(stairs.is_first) - 1
    ends_m = starts_m[is_first][road] + 1, starts_m[is_last][road] - 1
    guessed = Lines(arcs, np.interp(np.arange(len(road)), places, corners_m), ends_m)
    return guessed._replace(stations_m=_abreast_m(guessed, stairs.points))


def _tethered_m(polygons: Polygons, facings: Points, turns: Reals, stairs: Stairs) -> Reals:
    """By corner, the widest radius that leaves no point of its two sides too far outside it."""
    side = np.searchsorted(polygons.places, np.arange(len(stairs.points)), "right") - 1
    side -= polygons.is_last[side]
    corner, ways = np.stack([side, side + 1]), facings[side]
    apart, reach_m = stairs.points - polygons.corners[corner], TETHER * stairs.slack_m
    back_m, outside_m = dot(ways, apart) * [[1], [-1]], -cross(ways, apart) * np.sign(turns[corner])
    tangents, spare_m = np.tan(abs(turns[corner]) / 2) + EXACT, (reach_m - outside_m).clip(1)
    # The larger root of (R * tangent - back)^2 + (R + outside)^2 = (R + reach)^2.
    half_m = back_m.clip(0) * tangents + spare_m
    rest = tangents**2 * (back_m.clip(0) ** 2 - spare_m * (reach_m + outside_m))
    radii_m = np.full(len(turns), np.inf)
    np.minimum.at(radii_m, corner, (half_m + np.sqrt((half_m**2 - rest).clip(0))) / tangents**2)
    return radii_m


def _radii_m(turns: Reals, side_m: Reals, most_m: Reals) -> Reals:
    """Two corners share their side at one radius. One may take what the other leaves."""
    tangents = np.tan(abs(turns) / 2) + EXACT**2
    shared_m = side_m / (tangents + np.roll(tangents, -1))
    radii_m = np.minimum(most_m, np.minimum(shared_m, np.roll(shared_m, 1)))
    taken_m = np.where(turns == 0, 0, radii_m * tangents)
    before_m = np.roll(side_m - np.minimum(shared_m, most_m) * tangents, 1)
    after_m = side_m - np.roll(np.minimum(np.roll(shared_m, 1), most_m) * tangents, -1)
    # Only a neighbor that is held by its own limit is sure not to grow as well.
    spare_m = np.maximum(np.minimum(before_m, after_m), taken_m)
    return np.asarray(np.maximum(np.minimum(spare_m / tangents, most_m), EXACT))


def _abreast_m(lines: Lines, points: Points) -> Reals:
    """By Newton's method, from the stations that the lines have."""
    stations_m, every = lines.stations_m, np.arange(len(points))
    for _ in range(4):
        at, facings = lines.poses(stations_m)
        gain = 1 - lines.arcs.curvature[lines.rows_at(stations_m)] * cross(facings, points - at)
        stations_m = lines.within(
            every, stations_m + dot(facings, points - at) / np.maximum(gain, 1)
        )
    return stations_m
