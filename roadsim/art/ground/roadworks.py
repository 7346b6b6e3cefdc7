"""Finds where each feature of a street goes. markings.py does the same for junctions."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.art.ground.markings import mark_junctions
from roadsim.art.ground.site import ARROWS_APART_TILES, VERGE, Site
from roadsim.city.cells import arm_bits
from roadsim.city.city import City
from roadsim.city.courses import Style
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
_SHORE_TILES: Final = (1, 2, 3, 4)  # from a road, where to look for what lies beside it


def survey(city: City, has_bridges: bool) -> Site:
    site = Site(city, has_bridges)
    spans = [_spans(site, axis) for axis in (EAST, SOUTH)] if has_bridges else []
    for span in spans:
        site.seen[span] = WATER
    if not city.is_plain:
        _clear_for_strokes(site)
        one_ways = [_one_ways(site, heading) for heading in range(4)]
        raised = _raised(site)
        for heading, cells in enumerate(one_ways):
            _lay_one_way(site, cells, heading, raised)
        for axis in (EAST, SOUTH):
            _lay_flyovers(site, raised, axis)
        _lay_roundabouts(site)
        signed = mark_junctions(site)
        for heading, cells in enumerate(one_ways):
            is_free = ~np.isin(cells, signed, kind="table") & (site.motorways[cells] == 0)
            is_free &= ~site.has_row(cells, heading) & ~site.has_crossing(cells)
            _lay_arrows(site, cells[is_free], heading)
    elif city.settings.keep_left or city.settings.junctions:
        mark_junctions(site)
    for axis, span in enumerate(spans):
        _lay_bridges(site, span, axis)
    return site


def _clear_for_strokes(site: Site) -> None:
    """Eased roads are painted later, over grass or water, as are a motorway's bends and forks."""
    city, eased = site.city, site.cells_of(site.city.alignment.cells)
    fast = np.flatnonzero(site.motorways)
    fast = np.append(fast, fast[:, None] + arm_bits(site.motorways[fast]) * site.steps)
    fast = fast[(site.courses[fast] <= CROSSROADS) & ~np.isin(site.courses[fast], _STRAIGHTS)]
    fast = fast[np.bitwise_count(site.courses[fast]) > 1]
    cells = np.union1d(eased, fast)
    if not len(cells):
        return
    is_wet = _has_water_on_both_sides(site, cells) & site.has_bridges
    site.drawn[cells] = np.where(is_wet, WATER, GRASS)
    site.seen[cells] = np.where(is_wet, WATER, VERGE)
    plots = site.cells_of(city.plots.cells)
    plots = plots[site.is_built(plots) | ((site.tiles[plots] == WATER) & (not site.has_bridges))]
    site.drawn[plots] = site.seen[plots] = GRASS
    site.is_stroked[cells] = site.is_moved[cells] = site.is_moved[plots] = site.has_strokes = True


def _has_water_on_both_sides(site: Site, cells: Indices) -> Flags:
    """In any direction, looking across other roads."""
    is_wet = np.zeros(len(cells), np.bool_)
    east, south = site.steps[EAST], site.steps[SOUTH]
    for step in (east, south, east + south, east - south):
        codes = site.tiles[cells[:, None, None] + np.outer((step, -step), _SHORE_TILES)]
        first = ((codes == GRASS) | (codes > CROSSROADS)).argmax(axis=2, keepdims=True)
        is_wet |= (np.take_along_axis(codes, first, axis=2) == WATER).all(axis=(1, 2))
    return is_wet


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
    is_raised = site.upper_arms > 0
    decks = np.flatnonzero(is_raised)
    for end in range(4):
        ramps = decks[site.upper_arms[decks] >> end & 1 == 1] + site.steps[end]
        is_raised[ramps[site.courses[ramps] == _STRAIGHTS[end & 1]]] = True
    return is_raised


def _lay_one_way(site: Site, cells: Indices, heading: int, raised: Flags) -> None:
    def has_median(cells: Indices, side: int) -> Flags:
        found = np.ones(len(cells), np.bool_)
        for half, way in ((cells, heading), (cells + site.steps[side], heading ^ 2)):
            found &= (site.courses[half] == _STRAIGHTS[heading & 1]) & ~raised[half]
            found &= (site.ways[half] == 1 << way) & (site.seen[half] != WATER)
            found &= site.motorways[half] == 0
        return found

    is_fast = site.motorways[cells] > 0
    site.place("motorway", cells[is_fast], heading, site.city.settings.keep_left)
    cells = cells[~is_fast]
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
    is_due = site.x_and_y(cells)[heading & 1] % ARROWS_APART_TILES == 0
    is_due &= site.tiles[cells + 2 * back] == straight
    site.place("arrows", cells[is_due | (site.tiles[cells + back] != straight)], heading)


def _lay_flyovers(site: Site, raised: Flags, axis: int) -> None:
    """Their images run south. Flipped about the diagonal, they are still lit from the top left."""
    cells = np.flatnonzero(raised & ~site.is_stroked)
    straight, turns = _STRAIGHTS[axis], SOUTH - axis
    is_deck = site.upper_arms[cells] == straight
    is_own = is_deck | (site.courses[cells] == straight)
    cells, is_deck = cells[is_own], is_deck[is_own]
    site.drawn[cells] = site.seen[cells[is_deck]] = straight
    behind, ahead = (
        site.upper_arms[cells + site.steps[end]] == straight for end in (axis + 2, axis)
    )
    is_level = is_deck | (behind & ahead)
    for name, chosen, falls in (
        ("flyover", cells[is_level], False),
        ("ramp", cells[~is_level & ahead], False),
        ("ramp", cells[~is_level & behind], True),
    ):
        is_one_way, is_mirrored = site.is_one_way(chosen, axis), falls != bool(turns)
        site.place(name, chosen[~is_one_way], turns, is_mirrored)
        site.place(f"{name}-one-way", chosen[is_one_way], turns, is_mirrored)
        for side in (WEST, EAST):
            edge = chosen[~raised[chosen + site.steps[side + turns]]]
            site.mark(f"{name}-{COMPASS[side]}", edge, turns, side + turns, is_mirrored)


def _lay_roundabouts(site: Site) -> None:
    rings = np.flatnonzero(site.courses >= Style.RING_CORNER << 12)
    site.drawn[rings] = site.seen[rings] = GRASS
    islands = np.flatnonzero(site.tiles == ISLAND)
    site.place("roundabout", islands)
    for heading in range(4):
        has_arm = site.tiles[islands - site.steps[heading]] >> (heading ^ 2) & 1 == 1
        site.place("roundabout-arm", islands[has_arm], heading)
    site.place("roundabout-arrows", islands, 0, site.city.settings.keep_left)
