"""Finds where each feature of a street goes. markings.py does the same for junctions."""

from __future__ import annotations

from itertools import product
from typing import Final

import numpy as np

from roadsim.art.ground.markings import mark_junctions
from roadsim.art.ground.site import Site
from roadsim.art.tiles.features import SLANTS
from roadsim.city.city import City
from roadsim.city.courses import Course, Style
from roadsim.city.grid import (
    ACROSS,
    COMPASS,
    CROSSROADS,
    EAST,
    GRASS,
    ISLAND,
    NORTH,
    SOUTH,
    UPRIGHT,
    WATER,
    WEST,
)
from roadsim.city.streets import Flags, Indices

_STRAIGHTS: Final = (ACROSS, UPRIGHT)  # by axis
_DECK: Final = Style.FLYOVER << 12 | CROSSROADS
_ARROWS_APART_TILES: Final = 3


def survey(city: City, has_bridges: bool) -> Site:
    site = Site(city)
    spans = [_spans(site, axis) for axis in (EAST, SOUTH)] if has_bridges else []
    for span in spans:
        site.seen[span] = WATER
    if not city.is_plain:
        one_ways = [_one_ways(site, heading) for heading in range(4)]
        raised = _raised(site)
        for heading, cells in enumerate(one_ways):
            _lay_one_way(site, cells, heading, raised)
        _lay_flyovers(site, raised)
        _lay_slants(site, has_bridges)
        _lay_roundabouts(site)
        signed = mark_junctions(site)
        for heading, cells in enumerate(one_ways):
            _lay_arrows(site, cells[~np.isin(cells, signed, kind="table")], heading)
    elif city.settings.keep_left or city.settings.junctions:
        mark_junctions(site)
    for axis, span in enumerate(spans):
        _lay_bridges(site, span, axis)
    return site


def _spans(site: Site, axis: int) -> Indices:
    """The straights with water on both sides, alone or as a pair side by side."""
    cells = np.flatnonzero(site.tiles == _STRAIGHTS[axis])
    aside, tiles = site.steps[axis ^ 1], site.tiles
    firsts = cells[tiles[cells - aside] == WATER]
    pairs = firsts[(tiles[firsts + aside] == tiles[firsts]) & (tiles[firsts + 2 * aside] == WATER)]
    span = np.concatenate([firsts[tiles[firsts + aside] == WATER], pairs, pairs + aside])
    return span if site.city.is_plain else span[site.courses[span] == _STRAIGHTS[axis]]


def _lay_bridges(site: Site, span: Indices, axis: int) -> None:
    for side in (axis + 1, (axis + 3) & 3):
        edge = span[site.tiles[span + site.steps[side]] == WATER]
        site.place(f"bridge-{COMPASS[side]}", edge)
        for heading in (axis, axis + 2):
            ends = edge[site.seen[edge + site.steps[heading]] != WATER]
            site.place("bridge-end", ends, heading, side != (heading + 1) & 3)


def _one_ways(site: Site, heading: int) -> Indices:
    """The straights whose lanes both lead this way."""
    cells = np.flatnonzero(site.ways == 1 << heading)
    return np.asarray(cells[site.courses[cells] == _STRAIGHTS[heading & 1]])


def _raised(site: Site) -> Flags:
    """Flyovers, and the straights that are their ramps."""
    is_raised = np.asarray(site.courses == _DECK)
    decks = np.flatnonzero(is_raised)
    for end in (NORTH, SOUTH):
        ramps = decks + site.steps[end]
        is_raised[ramps[site.courses[ramps] == UPRIGHT]] = True
    return is_raised


def _lay_one_way(site: Site, cells: Indices, heading: int, raised: Flags) -> None:
    def has_median(cells: Indices, side: int) -> Flags:
        found = np.ones(len(cells), np.bool_)
        for half, way in ((cells, heading), (cells + site.steps[side], heading ^ 2)):
            found &= (site.courses[half] == _STRAIGHTS[heading & 1]) & ~raised[half]
            found &= (site.ways[half] == 1 << way) & (site.seen[half] != WATER)
        return found

    left, right, axis = (heading + 3) & 3, (heading + 1) & 3, heading & 1
    on_left, on_right = has_median(cells, left), has_median(cells, right)
    site.place("one-way", cells[~on_left & ~on_right], axis)
    site.place("avenue", cells[on_left], heading)
    site.place("avenue", cells[on_right & ~on_left], heading, True)
    for turn, is_mirrored in ((right, False), (left, True)):
        bends = np.flatnonzero(site.courses == 1 << (heading ^ 2) | 1 << turn)
        site.place("one-way-bend", bends[site.ways[bends] == 1 << turn], heading, is_mirrored)
    if heading == axis:
        return  # the other carriageway is laid later, and the median goes over both
    for side, chosen in ((left, on_left), (right, on_right)):
        # Turned and mirrored at once, it is still lit from the top left.
        shift = site.steps[side] if side in (NORTH, WEST) else 0
        site.place("median", cells[chosen] + shift, axis, bool(axis))
        for way in (heading, heading ^ 2):
            ends = cells[chosen][~has_median(cells[chosen] + site.steps[way], side)]
            site.place("median-end", ends, way, side != (way + 1) & 3)


def _lay_arrows(site: Site, cells: Indices, heading: int) -> None:
    """Where a straight begins, and at intervals from there on."""
    back, straight = site.steps[heading ^ 2], _STRAIGHTS[heading & 1]
    is_due = site.x_and_y(cells)[heading & 1] % _ARROWS_APART_TILES == 0
    is_due &= site.tiles[cells + 2 * back] == straight
    site.place("arrows", cells[is_due | (site.tiles[cells + back] != straight)], heading)


def _lay_flyovers(site: Site, raised: Flags) -> None:
    cells = np.flatnonzero(raised)
    is_deck = site.courses[cells] == _DECK
    site.drawn[cells] = UPRIGHT
    site.seen[cells[is_deck]] = UPRIGHT
    above, below = (site.courses[cells + site.steps[end]] == _DECK for end in (NORTH, SOUTH))
    is_level = is_deck | (above & below)
    for name, chosen, is_mirrored in (
        ("flyover", cells[is_level], False),
        ("ramp", cells[~is_level & below], False),
        ("ramp", cells[~is_level & above], True),
    ):
        is_one_way = site.is_one_way(chosen, SOUTH)
        site.place(name, chosen[~is_one_way], 0, is_mirrored)
        site.place(f"{name}-one-way", chosen[is_one_way], 0, is_mirrored)
        for side in (WEST, EAST):
            edge = chosen[~raised[chosen + site.steps[side]]]
            site.place(f"{name}-{COMPASS[side]}", edge, 0, is_mirrored)


def _lay_slants(site: Site, has_bridges: bool) -> None:
    cells = np.flatnonzero((site.courses > CROSSROADS) & (site.courses < Style.FLYOVER << 12))
    numbers, parapets, arrows = site.courses[cells], [], []
    for number in np.unique(numbers).tolist():
        course, alike = Course.of(number), cells[numbers == number]
        name, turns, is_mirrored = _SLANT_OF[course]
        is_wet = np.full(len(alike), has_bridges)
        for side in range(4):
            if not course.arms >> side & 1:
                is_wet &= site.tiles[alike + site.steps[side]] == WATER
        site.drawn[alike] = site.seen[alike] = np.where(is_wet, WATER, GRASS)
        is_one_way = site.ways[alike] != course.arms
        site.place(name, alike[~is_one_way], turns, is_mirrored)
        site.place(f"{name}-one-way", alike[is_one_way], turns, is_mirrored)
        parapets.append((f"{name}-bridge", alike[is_wet], turns, is_mirrored))
        if name == "diagonal":
            arrows.append(alike[is_one_way & (site.x_and_y(alike)[0] % 2 == 0)])
    for parapet in parapets:
        site.place(*parapet)
    for alike, heading, is_mirrored in product(arrows, (EAST, WEST), (False, True)):
        turn = (heading + (3 if is_mirrored else 1)) & 3
        fits = (site.ways[alike] == 1 << turn) & (site.tiles[alike] >> (heading ^ 2) & 1 == 1)
        site.place("diagonal-arrows", alike[fits], heading, is_mirrored)


def _lay_roundabouts(site: Site) -> None:
    rings = np.flatnonzero(site.courses >= Style.RING_CORNER << 12)
    site.drawn[rings] = site.seen[rings] = GRASS
    islands = np.flatnonzero(site.tiles == ISLAND)
    site.place("roundabout", islands)
    for heading in range(4):
        has_arm = site.tiles[islands - site.steps[heading]] >> (heading ^ 2) & 1 == 1
        site.place("roundabout-arm", islands[has_arm], heading)
    site.place("roundabout-arrows", islands, 0, site.city.settings.keep_left)


def _posed(course: Course, quarter_turns: int, is_mirrored: bool) -> Course:
    sense = -1 if is_mirrored else 1
    origins = [sense * (arm - quarter_turns) & 3 for arm in range(4)]
    arms = sum((course.arms >> origin & 1) << arm for arm, origin in enumerate(origins))
    return Course(arms, tuple(sense * course.leans[origin] for origin in origins), course.style)


_SLANT_OF: Final = {
    _posed(course, turns, is_mirrored): (name, turns, is_mirrored)
    for name, course in SLANTS.items()
    for is_mirrored, turns in product((True, False), range(4))
}
