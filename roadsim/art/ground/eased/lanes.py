"""The paint of streets that have a `lanes` line: their lines, surfaces, hatching and arrows."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np

from roadsim.art.approaches import set_back_m
from roadsim.art.ground.eased.paintwork import Paintwork, Pair, Span
from roadsim.art.ground.eased.swatches import Swatch, Swatches
from roadsim.art.ground.gateways import reach_tiles
from roadsim.art.ground.site import Site
from roadsim.city.city import City
from roadsim.city.grid import CURB_OFFSET_M, Tile, Turn, beside
from roadsim.city.lanes.strips import Row, Strip, from_beyond, turns_of
from roadsim.city.roads import Visit
from roadsim.city.settings import Use

_GUTTER_M: Final = 0.6  # along each curb, which is left as it is
_LEAST_GAP_M: Final = 0.1  # between two lanes, that is hatched
_FIRST_ARROW_M: Final = 9.0  # before the stop line, which leaves room for a stop sign
_ARROW_HALF_M: Final = 2.7
_ARROWS_APART_M: Final = 24.0
_TURN_ARROWS: Final = 3  # in each lane. Before those, only one-way streets have arrows

_LEFT, _STRAIGHT, _RIGHT = map(turns_of, (Turn.LEFT, Turn.STRAIGHT, Turn.RIGHT))
# By a lane's turns: its feature, and whether that is mirrored.
_ARROWS: Final = {
    _STRAIGHT: ("arrow-straight", False),
    _LEFT: ("arrow-left", False),
    _RIGHT: ("arrow-left", True),
    _STRAIGHT | _LEFT: ("arrow-straight-left", False),
    _STRAIGHT | _RIGHT: ("arrow-straight-left", True),
    _LEFT | _RIGHT: ("arrow-left-right", False),
    _LEFT | _STRAIGHT | _RIGHT: ("arrow-every-way", False),
}


class _Section(NamedTuple):
    """One tile of a street, as one sees it who looks along that."""

    span: Span
    first: Row
    last: Row
    has_crossing: bool


class _Band(NamedTuple):
    """A part of a section's width."""

    left_m: Pair
    right_m: Pair
    lane: Strip | None  # None where nobody drives


def paint_lanes(site: Site, swatches: Swatches, paintwork: Paintwork) -> None:
    crossings = {crossing.tile for crossing in site.city.settings.crossings}
    for visits, rows in _streets(site.city):
        tiles = zip(visits, paintwork.follow(visits), rows, strict=True)
        sections = [_Section(span, *own, v.tile in crossings) for v, span, own in tiles if span]
        for section in sections:
            _paint_bands(paintwork, swatches, section)
        on_map = [visit.tile for visit in visits if site.city.contains(visit.tile)]
        is_motorway = bool(site.motorways[site.cells_on(on_map)].any())
        for sense in (1, -1) if sections else ():
            _paint_arrows(paintwork, swatches, sections, sense, is_motorway)
    paintwork.dry()


def _streets(city: City) -> Iterator[tuple[list[Visit], list[tuple[Row, Row]]]]:
    """Each one's tiles, which run on past a gateway, and the rows at their starts and ends."""
    roads, rows, done = city.roads, city.sections.rows, set[tuple[Tile, int]]()
    for start, way_in in city.sections.lanes:
        if (start, way_in) in done:
            continue
        visits = list(roads.onward(start, way_in ^ 2))
        end = visits[-1]
        done.add((end.tile, end.way_in))
        visits = [visit for visit in visits if roads.arm_count(visit.tile) == 2]
        own = [(from_beyond(rows[t][way ^ 2]), rows[t][out]) for t, way, out in visits]
        before = [visit.reversed() for visit in _outroad(city, start, way_in)][::-1]
        after = _outroad(city, end.tile, end.way_in)
        first, last = rows[start][way_in ^ 2], from_beyond(rows[end.tile][end.way_in ^ 2])
        if visits := before + visits + after:
            yield visits, [(first, first)] * len(before) + own + [(last, last)] * len(after)


def _outroad(city: City, tile: Tile, way: int) -> list[Visit]:
    visits = []
    for _ in range(reach_tiles(city, tile) if tile in city.gateways else 0):
        visits.append(Visit(tile, way, way))
        tile = beside(tile, way)
    return visits


def _bands(section: _Section) -> list[_Band]:
    """From left to right."""

    def edges_m(row: Row) -> list[float]:
        offsets_m = [strip.offset_m for strip in row]
        apart_m = (right - left for left, right in pairwise(offsets_m))
        half_m = min(*(CURB_OFFSET_M - abs(m) for m in offsets_m), *(m / 2 for m in apart_m))
        inner_m = (offset_m + side * half_m for offset_m in offsets_m for side in (-1, 1))
        return [-CURB_OFFSET_M, *inner_m, CURB_OFFSET_M]

    edges = pairwise(zip(edges_m(section.first), edges_m(section.last), strict=True))
    lanes = [None if strip.use == Use.SHOULDER else strip for strip in section.first]
    owners = [None, *(owner for lane in lanes for owner in (lane, None))]
    bands = (_Band(*pair, owner) for pair, owner in zip(edges, owners, strict=True))
    return [band for band in bands if max(np.subtract(band.right_m, band.left_m)) > _LEAST_GAP_M]


def _paint_bands(paintwork: Paintwork, swatches: Swatches, section: _Section) -> None:
    span, bands = section.span, _bands(section)
    for left, right in pairwise(bands):
        if left.lane or right.lane:
            line = swatches.marking(_line_between(left.lane, right.lane, len(bands)))
            paintwork.line(line, span, left.right_m)
    for band in bands:
        left_m, right_m = (_off_gutters(edge_m) for edge_m in band[:2])
        if not band.lane:
            _hatch(paintwork, swatches.marking("solid-line"), span, left_m, right_m)
        elif band.lane.use == Use.BUS:
            paintwork.surface(swatches.marking("bus-lane"), span, left_m, right_m)


def _line_between(left: Strip | None, right: Strip | None, bands: int) -> str:
    if not (left and right):
        return "solid-line"
    if left.leaves != right.leaves:
        return "center-line" if bands == 2 else "solid-line"
    return "lane-line" if left.use == right.use else "solid-line"


def _off_gutters(edge_m: Pair) -> Pair:
    start_m, end_m = np.clip(edge_m, _GUTTER_M - CURB_OFFSET_M, CURB_OFFSET_M - _GUTTER_M).tolist()
    return start_m, end_m


def _hatch(paintwork: Paintwork, line: Swatch, span: Span, left_m: Pair, right_m: Pair) -> None:
    """A slanting line across each piece."""
    stations_m, lefts_m, rights_m = (
        np.linspace(*ends, span.pieces + 1).tolist() for ends in (span[:2], left_m, right_m)
    )
    for nth, (from_m, to_m) in enumerate(pairwise(stations_m)):
        paintwork.line(
            line, Span(from_m, to_m, 0, 1, span.layer), (lefts_m[nth], rights_m[nth + 1])
        )


def _paint_arrows(
    paintwork: Paintwork,
    swatches: Swatches,
    sections: list[_Section],
    sense: int,
    is_motorway: bool,
) -> None:
    """In the lanes that go along the street, or with a sense of -1 against it."""
    for nth, (station_m, (span, first, last, _)) in enumerate(_arrow_places(sections, sense)):
        has_arrows = len({strip.leaves for strip in first}) == 1 and not is_motorway
        is_marked = nth < _TURN_ARROWS and any(strip.turns for strip in (*first, *last))
        for one, other in zip(first, last, strict=True):
            if one.leaves != (sense > 0) or (nth % 2 and not is_marked):
                continue
            right_m = float(np.interp(station_m, span[:2], (one.offset_m, other.offset_m)))
            turns = one.turns & other.turns if is_marked else 0
            if one.use == Use.BUS:
                paintwork.stamp(swatches.marking("bus-word"), span, station_m, right_m, 0)
            elif one.use == Use.TRAFFIC and (turns or has_arrows):
                feature, is_mirrored = _ARROWS[turns or _STRAIGHT]
                arrow = swatches.marking(feature)
                paintwork.stamp(arrow, span, station_m, right_m, sense, is_mirrored)


def _arrow_places(sections: list[_Section], sense: int) -> Iterator[tuple[float, _Section]]:
    """Back from the stop line. Each lies within one tile, since the next may lack its lane."""
    start_m, end_m = (sections[0].span.from_m, sections[-1].span.to_m)[::sense]
    length_m, last = abs(end_m - start_m), sections[-1].last if sense > 0 else sections[0].first
    ends_m = [section.span.to_m for section in sections]
    first_m = min(set_back_m(last) + _FIRST_ARROW_M, length_m - _ARROW_HALF_M)
    for before_m in np.arange(first_m, length_m, _ARROWS_APART_M).tolist():
        station_m = end_m - sense * before_m
        section = sections[min(bisect(ends_m, station_m - sense * 0.01), len(sections) - 1)]
        from_m, to_m = section.span[:2]
        if not section.has_crossing:
            yield min(max(station_m, from_m + _ARROW_HALF_M), to_m - _ARROW_HALF_M), section
