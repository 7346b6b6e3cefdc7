"""The fewest straights that pass near a staircase's points, for many staircases at once.

The points are those where the typed road crosses from one tile into the next. On the staircase of
any one slope they are all within half a tile of that slope's line.
"""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from roadsim.city.easing.alignment import Points, Reals
from roadsim.city.grid import HALF_TILE_M
from roadsim.city.streets import Flags, Indices

EXACT: Final = 1e-6


class Stairs(NamedTuple):
    """The points of all roads, one road after the other."""

    points: Points
    slack_m: Reals  # how far the road may pass from each
    ways: Points  # in which the typed road crosses there
    is_last: Flags  # of its road
    is_pinned: Flags  # an end at which the road has to meet its point, and its way

    @property
    def is_first(self) -> Flags:
        return np.roll(self.is_last, 1)


class Polygons(NamedTuple):
    corners: Points
    places: Reals  # among the points
    is_last: Flags


class _Straights(NamedTuple):
    middles: Points
    facings: Points
    fit: Flags
    worst: Indices  # the point at which to split it


def cross(one: Points, other: Points) -> Reals:
    """Positive if the second points to the right of the first."""
    return np.asarray((other * one.conj()).imag)


def dot(one: Points, other: Points) -> Reals:
    return np.asarray((other * one.conj()).real)


def polygons_of(stairs: Stairs) -> Polygons:
    knots = np.flatnonzero(_knots(stairs))
    begins = ~stairs.is_last[knots]
    found = _straights(stairs, knots[begins], knots[np.roll(begins, 1)])
    after = np.cumsum(begins) - 1  # at a road's end, this and the other are its one straight
    before = np.where(stairs.is_first[knots], after, after - begins)
    points = stairs.points[knots]
    corners = _meetings(points, found, before, after)

    # A pinned road runs straight on to the middle of its first tile at least.
    pins = np.flatnonzero(stairs.is_pinned[knots])
    sense = np.where(begins[pins], 1, -1)
    inward, middles, facings = (
        sense * stairs.ways[knots[pins]],
        *(a[after[pins]] for a in found[:2]),
    )
    lead_m = cross(middles - points[pins], facings) / _nonzero(cross(inward, facings))
    is_apt = (lead_m > HALF_TILE_M) & (lead_m < dot(inward, middles - points[pins]))
    corners[pins] = points[pins]
    turns = points[pins] + inward * np.where(is_apt, lead_m, HALF_TILE_M)
    places = np.append(knots, knots[pins] + 0.4 * sense)
    order = np.argsort(places)
    is_last = np.append(~begins, np.zeros(len(pins), np.bool_))
    return _tidied(Polygons(np.append(corners, turns)[order], places[order], is_last[order]))


def _knots(stairs: Stairs) -> Flags:
    """Split each straight that does not fit, and then join any two that would fit as one."""
    is_end = stairs.is_first | stairs.is_last
    is_knot = is_end.copy()
    firsts, lasts = np.flatnonzero(stairs.is_first), np.flatnonzero(stairs.is_last)
    while len(firsts):
        _, _, fit, worst = _straights(stairs, firsts, lasts)
        is_knot[worst[~fit]] = True
        firsts, lasts = np.append(firsts[~fit], worst[~fit]), np.append(worst[~fit], lasts[~fit])
    for is_odd in (0, 1):
        knots = np.flatnonzero(is_knot)
        counted = np.arange(len(knots))
        counted -= np.maximum.accumulate(counted * is_end[knots])  # so that no road sways another
        if len(tried := np.flatnonzero(~is_end[knots] & (counted % 2 == is_odd))):
            is_knot[knots[tried]] = ~_straights(stairs, knots[tried - 1], knots[tried + 1]).fit
    return is_knot


def _straights(stairs: Stairs, firsts: Indices, lasts: Indices) -> _Straights:
    """By least squares. The ends of a long one hardly count, since they belong to its corners."""
    counts = lasts - firsts + 1
    starts, of = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
    index = np.arange(len(of)) + (firsts - starts)[of]
    origins, chords = stairs.points[firsts], stairs.points[lasts] - stairs.points[firsts]
    points = stairs.points[index] - origins[of]
    is_inner = (index != firsts[of]) & (index != lasts[of])
    weights = is_inner | (counts[of] < 5)
    middles = np.add.reduceat(points * weights, starts) / np.add.reduceat(
        weights, starts, dtype=int
    )
    away = points - middles[of]
    facings = np.exp(0.5j * np.angle(np.add.reduceat(away * away * weights, starts)))
    facings *= np.where(dot(facings, chords) < 0, -1, 1)
    is_off = abs(cross(facings[of], away)) > stairs.slack_m[index]
    is_off |= (index != firsts[of]) & (dot(facings[of], points - np.roll(points, 1)) < 1.0)

    # Farthest from the chord is the likeliest corner. Of equals, the first.
    spread = np.where(chords[of] == 0, abs(points), abs(cross(chords[of], points)))
    spread = np.where(is_inner, spread, -1)
    is_worst = spread == np.maximum.reduceat(spread, starts)[of]
    worst = np.minimum.reduceat(np.where(is_worst, index, len(stairs.points)), starts)
    return _Straights(middles + origins, facings, ~np.logical_or.reduceat(is_off, starts), worst)


def _meetings(points: Points, found: _Straights, before: Indices, after: Indices) -> Points:
    """Where two straights cross between their middles, or else between them by their knot."""
    (one, one_way), (other, other_way) = (
        (found.middles[n], found.facings[n]) for n in (before, after)
    )
    ahead_m = cross(other - one, other_way) / _nonzero(cross(one_way, other_way))
    crossings = one + ahead_m * one_way
    is_apt = (ahead_m > 0) & (dot(other_way, other - crossings) > 0)
    one_m, other_m = dot(one_way, points - one), dot(other_way, other - points)
    shares = other_m**2 / (one_m**2 + other_m**2)
    between = (1 - shares) * (one + one_m * one_way) + shares * (other - other_m * other_way)
    return np.where(is_apt, crossings, between)


def _nonzero(values: Reals) -> Reals:
    return np.where(abs(values) < EXACT, np.inf, values)


def _tidied(polygons: Polygons) -> Polygons:
    """Without corners that repeat the one before, and then without those that do not turn."""
    for repeats in (True, False):
        corners, _, is_last = polygons
        back, ahead = corners - np.roll(corners, 1), np.roll(corners, -1) - corners
        is_idle = abs(back) < EXACT if repeats else abs(np.angle(ahead * back.conj())) < EXACT
        is_kept = ~is_idle | is_last | np.roll(is_last, 1)
        polygons = Polygons(*(each[is_kept] for each in polygons))
    return polygons
