"""The strokes of eased streets: the road itself, its arrows, medians, parapets and decks."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from roadsim.art.ground.decks import shady_sides
from roadsim.art.ground.eased.panels import Panels
from roadsim.art.ground.eased.strokes import Layer, Strokes, alike, each
from roadsim.art.ground.eased.swatches import Swatch, Swatches
from roadsim.art.ground.site import ARROWS_APART_TILES, Site
from roadsim.art.noise import scramble
from roadsim.city.easing.alignment import Points, Reals
from roadsim.city.grid import COMPASS, EAST, HALF_TILE_M, SOUTH, TILE_M, WATER
from roadsim.city.streets import Flags, Indices

_LOOKS: Final = ("", "one-way", "avenue", "motorway")
_RAISED: Final = ("ramp", "flyover")
_TO_EAST: Final = 3  # quarter turns, for the features of flyovers, which run south
_VARIANTS: Final = 12
_WIDEST_AVENUE_M: Final = 19.0  # between the center lines of its halves
_NARROWEST_BED_M: Final = 11.8  # likewise
_ARCHES_M: Final = 8.5  # from the center line to the foot of a bridge's arches
_PARALLEL: Final = 0.97  # the cosine of the widest angle between them


def paint_streets(site: Site, swatches: Swatches, strokes: Strokes, shift: complex) -> None:
    """`shift` is in tiles, from the map's corner to where variants are dealt from."""
    if len(site.city.alignment.parts.start):
        _Streets(site, swatches, strokes, shift).paint()


def parapet(swatches: Swatches, way: int) -> Swatch:
    """The one that looks this way, turned to the right of the road."""
    return swatches.feature(f"bridge-{COMPASS[way]}", 0, (SOUTH - way) & 3)


def ways_of(facings: Points) -> Indices:
    return np.asarray((np.angle(facings) / (np.pi / 2) + 0.01).round().astype(np.intp) & 3)


class _Streets:
    def __init__(self, site: Site, swatches: Swatches, strokes: Strokes, shift: complex) -> None:
        self._site, self._swatches, self._strokes = site, swatches, strokes
        self._panels = panels = Panels(site)
        tiles = panels.middles / TILE_M + shift + (0.01 + 0.01j)
        x, y = np.floor([tiles.real, tiles.imag]).astype(np.intp)
        # Odd and even variants take turns, as they do on a typed street.
        dice = scramble(x, y).astype(np.intp) >> 8
        self._rolls = (2 * dice + panels.before % 2) % _VARIANTS
        self._thirds = [panels.poses(share) for share in (0.15, 0.5, 0.85)]
        self._is_raised = panels.is_deck | panels.leaves_deck | panels.reaches_deck

    def paint(self) -> None:
        panels, swatches = self._panels, self._swatches
        is_wet = {
            side: (self._wet_shares(side * HALF_TILE_M) > 0.5) & ~self._is_raised
            for side in (1, -1)
        }
        is_street = (panels.sense != 0) & ~panels.is_motorway & ~self._is_raised
        across_m = self._across_median_m(is_street & ~is_wet[1] & ~is_wet[-1])
        looks = np.select([panels.is_motorway, across_m != 0, panels.sense != 0], [3, 2, 1])
        ahead = np.where(panels.sense, panels.sense, 1)
        self._bend(
            Layer.ROAD,
            ~self._is_raised,
            lambda look, *keys: swatches.road(_LOOKS[look], *keys),
            (looks, self._rolls, panels.has_lanes),
            ahead,
            np.where(across_m, -np.sign(across_m), ahead * self._site.city.settings.driving_side),
        )
        self._paint_arrows(is_street & ~panels.has_lanes)
        self._paint_medians(across_m)
        for side, chosen in is_wet.items() if self._site.has_bridges else ():
            self._paint_parapets(side, chosen)
        self._paint_decks()

    def _bend(
        self,
        layer: Layer,
        is_chosen: Flags,
        make: Callable[..., Swatch],
        keys: tuple[ArrayLike, ...],
        ahead: ArrayLike = 1,
        right: ArrayLike = 1,
        aside_m: ArrayLike = 0,
    ) -> None:
        """A swatch over each of these panels. All else is by panel too."""
        arcs, panel = self._panels.pieces(is_chosen)

        def picked(values: ArrayLike) -> np.ndarray:
            return np.broadcast_to(values, is_chosen.shape)[panel]

        ahead = np.multiply(ahead, TILE_M / self._panels.length_m)
        swatches = each(make, *map(picked, keys))
        self._strokes.bend(layer, swatches, arcs, picked(ahead), picked(right), picked(aside_m))

    def _stamp_ends(self, feature: str, is_chosen: Flags, side: int) -> None:
        """At both ends of each run of these panels. It is drawn for the east end, on the right."""
        for sense in (1, -1):
            is_end = self._panels.ends_of(is_chosen, sense)
            at, facings = (part[is_end] for part in self._panels.poses((1 + sense) / 2))
            swatches = alike(self._swatches.feature(feature), len(at))
            middles = at - sense * facings * HALF_TILE_M
            self._strokes.stamp(Layer.PAINT, swatches, middles, sense * facings, side * sense)

    def _paint_arrows(self, is_street: Flags) -> None:
        """Not on the last panel, which may have a sign."""
        panels = self._panels
        passed = np.where(panels.sense > 0, panels.before, panels.after)
        left = panels.before + panels.after - passed
        is_due = is_street & (passed % (ARROWS_APART_TILES + 1) == 0) & (left > 0)
        for at, _ in self._thirds if self._site.city.settings.crossings else ():
            cells, _ = self._site.city.alignment.nearest(at[is_due])
            is_due[is_due] = ~self._site.has_crossing(self._site.cells_of(cells))
        arrows = self._swatches.feature("arrows")
        self._bend(Layer.PAINT, is_due, lambda _: arrows, (0,), panels.sense, panels.sense)

    def _across_median_m(self, is_street: Flags) -> Reals:
        """How far to the right the other half of its avenue lies, or 0."""
        panels, found_m = self._panels, np.zeros(len(is_street))
        rows = np.flatnonzero(is_street)
        at, facings = panels.middles[rows], panels.facings[rows]
        side = -self._site.city.settings.driving_side * panels.sense[rows]
        alignment = self._site.city.alignment
        cells, _ = alignment.nearest(at + 1j * facings * side * (TILE_M + 2))
        middles, _, outward = alignment.skeletons(cells)
        arms, ways = self._site.city.arms.flat[cells], self._site.city.ways.flat[cells]
        arm = np.bitwise_count(ways.astype(np.intp) - 1) & 3
        heading = outward[np.arange(len(rows)), arm] / facings * panels.sense[rows]
        across_m = ((middles - at) / facings).imag
        fits = (np.bitwise_count(arms) == 2) & (arms != ways) & (heading.real < -_PARALLEL)
        fits &= (across_m * side > HALF_TILE_M) & (abs(across_m) < _WIDEST_AVENUE_M)
        found_m[rows[fits]] = across_m[fits]
        is_found = found_m != 0
        return found_m * ~(panels.ends_of(is_found, 1) & panels.ends_of(is_found, -1))

    def _paint_medians(self, across_m: Reals) -> None:
        """One half plants them, and keeps their shadows to the south east."""
        panels = self._panels
        shady = shady_sides(panels.facings)
        is_chosen = across_m * shady > _NARROWEST_BED_M
        self._bend(
            Layer.GROUND,
            is_chosen,
            lambda roll: self._swatches.feature("median", roll),
            (self._rolls,),
            np.where(panels.facings.real + panels.facings.imag > 0, 1, -1),
            shady,
            across_m / 2 - shady * HALF_TILE_M,
        )

    def _wet_shares(self, aside_m: float) -> Reals:
        """How much of each panel has water so far to its right."""
        rims = np.array([at + 1j * facings * aside_m for at, facings in self._thirds])
        return np.asarray((self._site.drawn[self._site.cells_at(rims)] == WATER).mean(axis=0))

    def _paint_parapets(self, side: int, is_wet: Flags) -> None:
        """Arches need open water in front of them."""
        outward = 1j * side * self._panels.facings
        ways, is_open = ways_of(outward), is_wet & (self._wet_shares(side * _ARCHES_M) == 1)
        beyond = (self._panels.middles + outward * TILE_M)[is_open]
        is_open[is_open] = self._site.city.alignment.nearest(beyond)[1] > _ARCHES_M
        ways[~is_open & (ways == SOUTH)] = EAST
        self._bend(Layer.EDGE, is_wet, partial(parapet, self._swatches), (ways,), 1, side)
        self._stamp_ends("bridge-end", is_wet, side)

    def _paint_decks(self) -> None:
        panels, swatches = self._panels, self._swatches
        is_level = panels.is_deck | (panels.leaves_deck & panels.reaches_deck)
        rising, right = np.where(panels.leaves_deck, -1, 1), -shady_sides(panels.facings)

        def deck(level: int, is_one_way: int, has_lanes: int) -> Swatch:
            return swatches.road(_RAISED[level] + "-one-way" * is_one_way, 0, has_lanes, _TO_EAST)

        def edge(level: int, is_shady: int) -> Swatch:
            return swatches.feature(
                f"{_RAISED[level]}-{'east' if is_shady else 'west'}", 0, _TO_EAST
            )

        looks = is_level, panels.sense != 0, panels.has_lanes
        self._bend(Layer.DECK, self._is_raised, deck, looks, rising, right)
        for is_shady in (False, True):
            self._bend(Layer.DECK_EDGE, self._is_raised, edge, (is_level, is_shady), rising, right)
