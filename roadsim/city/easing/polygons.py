"""The fewest straights that pass near a staircase's points, for many staircases at once.

The points are those where the typed road crosses from one tile into the next. On the staircase of
any one slope they are all within half a tile of that slope's line. A *knot* is a
point at which one straight ends and the next begins.
"""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from roadsim.city.cells import counted_out
from roadsim.city.easing.alignment import Points, Reals
from roadsim.city.grid import HALF_TILE_M
from roadsim.city.streets import Flags, Indices

EXACT: Final = 1e-6
JOIN_M: Final = 30.0  # from a pinned end, where its road is on its straight if that is long
REACH: Final = 0.7  # of the way from a knot to the middle of a straight, that a slant may take
# How many neighboring knots are tried together, and which of every one more than that is the first.
TRIALS: Final = ((1, 0), (1, 1), (2, 0), (2, 1), (2, 2), (1, 0), (1, 1))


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
    knots = _settled(stairs, _knots(stairs))
    begins, ends = ~stairs.is_last[knots], ~stairs.is_first[knots]
    found = _straights(stairs, knots[begins], knots[ends])
    # By knot, the straights before and after it. At a road's end, both are its one straight.
    both = (np.cumsum(begins) - 1)[:, None] - (begins & ends)[:, None] * (1, 0)
    points, middles, ways = stairs.points[knots], found.middles[both], found.facings[both]
    corners, shares = _meetings(points, middles, ways, begins & ends)
    counts = knots[ends] - knots[begins]
    places: Reals = shares * counts[both] + knots[:, None]

    # A pinned road runs straight on to the middle of its first tile at least. Unless it meets its
    # straight that way, it slants onto it from there.
    pins = np.flatnonzero(stairs.is_pinned[knots])
    pinned, sense = points[pins], np.where(begins[pins], 1, -1)
    inward, middles, ways = sense * stairs.ways[knots[pins]], middles[pins, 0], ways[pins, 0]
    lead_m = cross(middles - pinned, ways) / _nonzero(cross(inward, ways))
    is_apt = (lead_m > HALF_TILE_M) & (lead_m < dot(inward, middles - pinned))
    turns = pinned + inward * np.where(is_apt, lead_m, HALF_TILE_M)
    onto = middles - corners[pins, 0]
    slants = ~is_apt & (REACH * abs(onto) > JOIN_M)
    shares = JOIN_M / abs(onto[slants])
    joins = corners[pins[slants], 0] + shares * onto[slants]
    joins_at = knots[pins[slants]] + shares / 2 * (sense * counts[both[pins, 0]])[slants]
    corners[pins] = pinned[:, None]

    places = np.concatenate([places.ravel(), knots[pins] + 0.4 * sense, joins_at])
    order = np.argsort(places, kind="stable")
    is_last = np.isin(order, 2 * np.flatnonzero(~begins) + 1)
    corners = np.concatenate([corners.ravel(), turns, joins])
    return _tidied(Polygons(corners[order], places[order], is_last))


def _knots(stairs: Stairs) -> Indices:
    """Split each straight that does not fit."""
    is_knot = stairs.is_first | stairs.is_last
    firsts, lasts = np.flatnonzero(stairs.is_first), np.flatnonzero(stairs.is_last)
    while len(firsts):
        _, _, fit, worst = _straights(stairs, firsts, lasts)
        is_knot[worst[~fit]] = True
        firsts, lasts = np.append(firsts[~fit], worst[~fit]), np.append(worst[~fit], lasts[~fit])
    return np.flatnonzero(is_knot)


def _settled(stairs: Stairs, knots: Indices) -> Indices:
    """Try one or two neighboring knots at a time: do without them, or with the best one."""
    for count, phase in TRIALS:
        is_end, counted = (stairs.is_first | stairs.is_last)[knots], np.arange(len(knots))
        counted -= np.maximum.accumulate(counted * is_end)  # so that no road sways another
        is_tried = (counted % (count + 1) == phase) & ~is_end & ~np.roll(is_end, 1 - count)
        if not len(tried := np.flatnonzero(is_tried)):
            continue
        firsts, lasts = knots[tried - 1], knots[tried + count]
        best = _best_knots(stairs, firsts, lasts)
        ends = np.concatenate([firsts, firsts, best]), np.concatenate([lasts, best, lasts])
        as_one, *as_two = _straights(stairs, *ends).fit.reshape(3, -1)
        is_better = np.logical_and(*as_two) & ~as_one
        gone = tried[as_one | is_better, None] + np.arange(count)
        knots = np.sort(np.append(np.delete(knots, gone), best[is_better]))
    return knots


def _spans(firsts: Indices, lasts: Indices) -> tuple[Indices, Indices, Indices]:
    """All the points from each first to its last: which they are, whose, and where each starts."""
    of, nth = counted_out(lasts - firsts + 1)
    return firsts[of] + nth, of, np.flatnonzero(nth == 0)


def _where_most(values: Reals, index: Indices, of: Indices, starts: Indices) -> Indices:
    """Of equals, the first."""
    is_most = values == np.maximum.reduceat(values, starts)[of]
    return np.minimum.reduceat(np.where(is_most, index, index.max()), starts)


def _best_knots(stairs: Stairs, firsts: Indices, lasts: Indices) -> Indices:
    """Where two straights leave the least sum of squares."""
    index, of, starts = _spans(firsts, lasts)
    points = stairs.points[index] - stairs.points[firsts][of]
    terms = np.stack([np.ones_like(points), points, points * points, points * points.conj()])
    so_far = np.cumsum(terms, axis=1)
    firsts_at, lasts_at = starts[of], (starts + lasts - firsts)[of]
    sums = so_far - (so_far - terms)[:, firsts_at], so_far[:, lasts_at] - (so_far - terms)
    squares = sum(
        norms.real - abs(total) ** 2 / count.real - abs(squared - total**2 / count)
        for count, total, squared, norms in sums
    )
    is_inner = (index != firsts[of]) & (index != lasts[of])
    return _where_most(np.where(is_inner, -np.round(squares, 3), -np.inf), index, of, starts)


def _straights(stairs: Stairs, firsts: Indices, lasts: Indices) -> _Straights:
    """By least squares. The ends of a long one hardly count, since they belong to its corners."""
    index, of, starts = _spans(firsts, lasts)
    origins, chords = stairs.points[firsts], stairs.points[lasts] - stairs.points[firsts]
    points = stairs.points[index] - origins[of]
    is_inner = (index != firsts[of]) & (index != lasts[of])
    weights = is_inner | ((lasts - firsts)[of] < 4)
    middles = np.add.reduceat(points * weights, starts) / np.add.reduceat(
        weights, starts, dtype=int
    )
    away = points - middles[of]
    facings = np.exp(0.5j * np.angle(np.add.reduceat(away * away * weights, starts)))
    facings *= np.where(dot(facings, chords) < 0, -1, 1)

    # A staircase leaves its line in some doubt, within which it moves to take in a stray point.
    aside_m, slack_m = cross(facings[of], away), stairs.slack_m[index]
    doubt_m = np.add.reduceat(abs(aside_m) * weights, starts) / (lasts - firsts)
    least_m = np.maximum.reduceat(aside_m - slack_m, starts)
    most_m = np.minimum.reduceat(aside_m + slack_m, starts)
    shifts_m = np.clip(0, least_m, most_m).clip(-doubt_m, doubt_m)
    middles += 1j * facings * shifts_m
    is_off = abs(aside_m - shifts_m[of]) > slack_m + EXACT
    is_off |= (index != firsts[of]) & (dot(facings[of], points - np.roll(points, 1)) < 1.0)

    # Farthest from the chord is the likeliest corner.
    spread = np.where(chords[of] == 0, abs(points), abs(cross(chords[of], points)))
    worst = _where_most(np.where(is_inner, spread, -1), index, of, starts)
    return _Straights(middles + origins, facings, ~np.logical_or.reduceat(is_off, starts), worst)


def _meetings(
    points: Points, middles: Points, ways: Points, is_inner: Flags
) -> tuple[Points, Reals]:
    """By knot and straight: its corner, and how far that is from the knot as a share of its length.

    Both are where the straights cross, if that is near. If not, a slant leads between them.
    """
    knot_m = dot(ways, points[:, None] - middles)
    feet, sines = middles + knot_m * ways, cross(ways, ways[:, ::-1])
    crossing_m = cross(feet[:, ::-1] - feet, ways[:, ::-1]) / _nonzero(sines)
    reach_m = REACH * abs(knot_m)
    is_near = (abs(crossing_m) < reach_m.max(axis=1)[:, None]) & (abs(sines) > EXACT)
    do_cross = (is_near & (crossing_m * (-1, 1) < abs(knot_m))).all(axis=1)
    slant_m = (reach_m.min(axis=1) * (is_inner & ~do_cross))[:, None] * (-1, 1)
    corners = feet + np.where(do_cross[:, None], crossing_m, slant_m) * ways
    return corners, slant_m / np.maximum(2 * abs(knot_m), EXACT)


def _nonzero(values: Reals) -> Reals:
    return np.where(abs(values) < EXACT, np.inf, values)


def _tidied(polygons: Polygons) -> Polygons:
    """Without corners that repeat the one before, and then without those that do not turn."""
    for repeats in (True, False):
        corners, places, is_last = polygons
        back, ahead = corners - np.roll(corners, 1), np.roll(corners, -1) - corners
        is_idle = abs(back) < EXACT if repeats else abs(np.angle(ahead * back.conj())) < EXACT
        is_idle |= repeats & np.roll(is_last, -1) & (abs(ahead) < EXACT)
        is_kept = ~is_idle | is_last | np.roll(is_last, 1)
        polygons = Polygons(corners[is_kept], places[is_kept], is_last[is_kept])
    return polygons
