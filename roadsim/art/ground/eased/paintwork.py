"""Paint that follows the center line of a street, whether that is typed or eased.

A *station* is a distance along the streets that have been followed, laid end to end.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import Final, NamedTuple

import numpy as np

from roadsim.art.ground.eased.strokes import Layer, Strokes, alike, arcs_between
from roadsim.art.ground.eased.swatches import Swatch
from roadsim.city.cells import counted_out
from roadsim.city.city import City
from roadsim.city.courses import Course, center_line
from roadsim.city.curves import Curve, Pose
from roadsim.city.easing.alignment import Arcs, Points, Reals
from roadsim.city.grid import CURB_OFFSET_M, HALF_TILE_M, TILE_M, center_of
from roadsim.city.roads import Visit

_PIECES: Final = 4  # of a tile's length of stripe, each of which is laid as one arc
_PIECE_M: Final = TILE_M / _PIECES
_RAMP_TILES: Final = 2  # as far as an eased one may reach from its deck
_GAP_M: Final = 1.0  # between two streets
_READING: Final = 1 + 0.01j  # words run east, or else north

Pair = tuple[float, float]  # at a stripe's start and at its end
CURBS_M: Final = (-CURB_OFFSET_M, -CURB_OFFSET_M), (CURB_OFFSET_M, CURB_OFFSET_M)


class _Kind(IntEnum):
    """From the bottom up. The first two are *stripes*, which run the length of a span."""

    SURFACE = 0
    LINE = 1
    STAMP = 2


class Span(NamedTuple):
    """The part of a center line that one tile stands for."""

    from_m: float
    to_m: float
    first_piece: int  # along its street, so that dashes run on evenly
    pieces: int
    layer: Layer

    @property
    def middle_m(self) -> float:
        return (self.from_m + self.to_m) / 2


class Paintwork:
    """Collects swatches by their places on streets, and makes strokes of them all at once."""

    def __init__(self, city: City, strokes: Strokes, tile_px: int) -> None:
        self._city, self._strokes, self._pixel_m = city, strokes, TILE_M / tile_px
        self._arcs: list[tuple[complex, complex, float, float, float]] = []
        self._end_m = 0.0
        self._coat: dict[tuple[_Kind, Layer, int], tuple[Swatch, list[tuple[float, ...]]]] = {}

    def follow(self, visits: Sequence[Visit]) -> list[Span | None]:
        """None for a tile on which a typed flyover hides the street."""
        levels = [self._level(visit) for visit in visits]
        spans, first_piece = list[Span | None](), 0
        self._end_m += _GAP_M
        for nth, visit in enumerate(visits):
            from_m, eased = self._end_m, self._eased_line(visit)
            for pose, curvature, length_m in (eased or self._typed_line(visit)).pieces():
                self._arcs.append((*pose, curvature, length_m, self._end_m))
                self._end_m += length_m
            near = levels[max(nth - _RAMP_TILES, 0) : nth + _RAMP_TILES + 1]
            layer = Layer.DECK_PAINT if levels[nth] >= 0 and 1 in near else Layer.PAINT
            pieces = max(round((self._end_m - from_m) / _PIECE_M), 1)
            span = Span(from_m, self._end_m, first_piece, pieces, layer)
            spans.append(span if eased or levels[nth] >= 0 else None)
            first_piece += pieces
        return spans

    def surface(self, swatch: Swatch, span: Span, left_m: Pair, right_m: Pair) -> None:
        """Stretched between two edges."""
        edges_m = [tuple(map(self._whole, pair)) for pair in zip(left_m, right_m, strict=True)]
        middles_m = ((left + right) / 2 for left, right in edges_m)
        drawn_m = max(len(swatch.inks) - 2, 1) * self._pixel_m  # less its border
        shares = ((right - left) / drawn_m for left, right in edges_m)
        self._add(_Kind.SURFACE, swatch, span, *span[:4], *middles_m, *shares)

    def line(self, swatch: Swatch, span: Span, right_m: Pair) -> None:
        """It is drawn just to the right of its center line, as a road's own dashes are."""
        start_m, end_m = ((each_m + 1e-6) // self._pixel_m * self._pixel_m for each_m in right_m)
        self._add(_Kind.LINE, swatch, span, *span[:4], start_m, end_m, 1, 1)

    def bend(self, swatch: Swatch, span: Span) -> None:
        """Its whole tile, made to fit."""
        self.line(swatch, span._replace(first_piece=0, pieces=_PIECES), (0, 0))

    def stamp(
        self,
        swatch: Swatch,
        span: Span,
        station_m: float,
        right_m: float = 0.0,
        sense: int = 1,
        is_mirrored: bool = False,
    ) -> None:
        """For traffic that goes along the street, or with a sense of -1 against it.

        With 0 it may hold a word, and lies so that this is not upside down.
        """
        place = span.from_m + self._whole(station_m - span.from_m), self._whole(right_m)
        self._add(_Kind.STAMP, swatch, span, *place, sense, -1 if is_mirrored else 1)

    def dry(self) -> None:
        """Makes strokes of all the paint so far. Any more goes over it."""
        coat, self._coat = self._coat, {}
        if not coat:
            return
        lines = Arcs(*map(np.array, zip(*self._arcs, strict=True)))
        for (kind, layer, _), (swatch, rows) in sorted(coat.items(), key=lambda each: each[0][0]):
            if kind == _Kind.STAMP:
                stations_m, right_m, senses, mirrors = np.transpose(rows)
                at, facings = _poses(lines, stations_m, right_m)
                senses = np.where(senses, senses, np.where((facings * _READING).real < 0, -1, 1))
                self._strokes.stamp(layer, alike(swatch, len(at)), at, facings * senses, mirrors)
            else:
                arcs, ahead, right = _pieces(lines, *np.transpose(rows))
                self._strokes.bend(layer, alike(swatch, len(ahead)), arcs, ahead, right)

    def _add(self, kind: _Kind, swatch: Swatch, span: Span, *row: float) -> None:
        self._coat.setdefault((kind, span.layer, id(swatch)), (swatch, []))[1].append(row)

    def _whole(self, length_m: float) -> float:
        """In pixels, so that paint on a typed street is crisp."""
        return round(length_m / self._pixel_m) * self._pixel_m

    def _level(self, visit: Visit) -> int:
        """1 on a deck, -1 under one, and else 0."""
        upper_arms = self._city.contains(visit.tile) and self._city.upper_arms[visit.tile[::-1]]
        return 0 if not upper_arms else 1 if upper_arms >> visit.way_in & 1 else -1

    def _typed_line(self, visit: Visit) -> Curve:
        city, (tile, way_in, way_out) = self._city, visit
        course = Course.of(int(city.courses[tile[::-1]]) if city.contains(tile) else 0)
        (at, facing), bends = center_line(course, way_in ^ 2, way_out)
        return Curve(Pose(at + complex(*center_of(tile)), facing), bends)

    def _eased_line(self, visit: Visit) -> Curve | None:
        if not self._city.contains(visit.tile):
            return None
        alignment = self._city.alignment
        line = alignment.line_on(visit.tile, visit.way_in, self._level(visit) != 0)
        starts, facings, curvatures, lengths_m, _ = (
            each[alignment.parts_of(line)].tolist() for each in alignment.parts
        )
        if not starts:
            return None
        curve = Curve(Pose(starts[0], facings[0]), tuple(zip(curvatures, lengths_m, strict=True)))
        return curve if alignment.from_arm[line] == visit.way_in ^ 2 else curve.reversed()


def _poses(lines: Arcs, stations_m: Reals, right_m: Reals) -> tuple[Points, Points]:
    rows = np.searchsorted(lines.station_m, stations_m + _GAP_M / 100) - 1
    at, facings = lines.poses(rows, stations_m - lines.station_m[rows])
    return at + 1j * facings * right_m, facings


def _pieces(lines: Arcs, *stripes: Reals) -> tuple[Arcs, Reals, Reals]:
    """Their arcs, and how each scales its swatch ahead and to the right."""
    of, nth = counted_out(stripes[3].astype(np.intp))
    from_m, to_m, first, count, start_m, end_m, start_share, end_share = (s[of] for s in stripes)
    shares = (nth + np.array([[0], [0.5], [1]])) / count
    (start, middle, end), _ = _poses(
        lines, from_m + (to_m - from_m) * shares, start_m + (end_m - start_m) * shares
    )
    tangents = (middle - start) * (end - start) / (end - middle)  # of the circle through all three
    arcs = arcs_between(start, tangents / abs(tangents), end)
    ahead = _PIECE_M / arcs.length_m
    stations_m = ((first + nth) * _PIECE_M % TILE_M - HALF_TILE_M) / ahead
    widths = start_share + (end_share - start_share) * shares[1]
    return arcs._replace(station_m=stations_m), ahead, 1 / np.maximum(widths, 0.01)
