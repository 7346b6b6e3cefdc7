"""The lines of a tile set's list, as rules for which images each tile shows."""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

from roadsim.art.ground.pieces import NO_OVERLAYS
from roadsim.art.ground.site import VERGE
from roadsim.art.tiles.folder import OPAQUE, UNCOVERED
from roadsim.art.tiles.stock import Stock
from roadsim.art.tiles.tile_list import MAX_TESTS, NEIGHBORS, PARTS
from roadsim.art.tiles.tileset import TileSet
from roadsim.city.grid import ACROSS, BUILDINGS, CODES, GRASS

Stack = tuple[int, ...]  # images, by their numbers in the stock


class Rules:
    """Which stack a tile shows. It remembers its answers, which hold for any city."""

    def __init__(self, tileset: TileSet, stock: Stock, has_overlays: bool) -> None:
        # Not the tile set itself, whose stock would then keep it alive.
        self._colors, self._own_images = tileset.colors, len(tileset.images)
        self._images = stock.images
        self._layers = [
            [layer for layer in own if has_overlays or not layer.is_overlay]
            for own in tileset.layers
        ]
        self.stack_of, self._choices = cache(self._stack_of), cache(self._find_choices)
        self._opaque_share = cache(lambda n: float((stock.images[n].cover == OPAQUE).mean()))
        # Each different test of a tile code has a bit. A layer applies where all its bits are set.
        self.passed = {
            offset: np.zeros((CODES, VERGE + 1), np.int64) for offset in NEIGHBORS.values()
        }
        self.has_part = np.zeros((CODES, len(PARTS)), bool)
        self._needed: list[list[int]] = []
        for code, own in enumerate(self._layers):
            tests = list(dict.fromkeys(test for layer in own for test in layer.condition.tests))
            for bit, test in enumerate(tests):
                self.passed[test.offset][code, list(test.codes)] |= 1 << bit
            self._needed.append(
                [sum(1 << tests.index(test) for test in layer.condition.tests) for layer in own]
            )
            self.has_part[code, [layer.condition.part for layer in own]] = True
            for passed in self.passed.values():
                passed[code, VERGE] = passed[code, ACROSS if code in BUILDINGS else GRASS]
        self._street_overlays = {
            number
            for layer in self._layers[ACROSS]
            if layer.is_overlay
            for number in layer.variants
        }
        # By code: whether the shadows of buildings fall on such a tile, as on a street.
        self.takes_shadows = np.array(
            [
                any(self._street_overlays.intersection(layer.variants) for layer in own)
                for own in self._layers
            ]
        )

    def stack_among(self, code: int, roll: int, neighbors: dict[tuple[int, int], int]) -> Stack:
        """Of a tile that has these neighbors, by their offsets, and grass elsewhere."""
        situation = code * len(PARTS) << MAX_TESTS
        for offset, passed in self.passed.items():
            situation |= int(passed[code, neighbors.get(offset, GRASS)])
        return self.stack_of(situation, (), roll)

    def shadow_of(self, stack: Stack) -> NDArray[np.uint8]:
        """The strength of those of its shadows that would fall on a street too."""
        shadow = np.zeros_like(self._images[stack[0]].cover)
        for number in self._street_overlays.intersection(stack):
            if not self._opaque_share(number):
                shadow = np.maximum(shadow, self._images[number].cover)
        return shadow

    def flattened(self, stack: Stack) -> NDArray[np.uint8]:
        pixels = self._images[stack[0]].pixels.copy()
        for number in stack[1:]:
            overlay, cover = self._images[number]
            if number >= self._own_images:
                overlay = self._colors.lit_as(overlay, pixels)
            np.copyto(pixels, overlay, where=cover == OPAQUE)
            shaded = (cover != OPAQUE) & (cover != UNCOVERED)
            pixels[shaded] = self._colors.shades[cover[shaded] - 1, pixels[shaded]]
        return pixels

    def _stack_of(self, situation: int, pile: Stack, roll: int) -> Stack:
        return tuple(variants[roll % len(variants)] for variants in self._choices(situation, pile))

    def _find_choices(self, situation: int, pile: Stack) -> tuple[Stack, ...]:
        """Pieces lie over a character's images, but under those that are nothing but shadow."""
        if not pile:
            return self._applying(situation)
        base, *overlays = self._choices(situation, ())
        shadows = [each for each in overlays if not any(map(self._opaque_share, each))]
        laid = [base]
        if NO_OVERLAYS not in pile:
            laid += [each for each in overlays if each not in shadows]
        for number in (piece for piece in pile if piece != NO_OVERLAYS):
            laid = [(number,)] if self._opaque_share(number) == 1 else [*laid, (number,)]
        return *laid, *shadows

    def _applying(self, situation: int) -> tuple[Stack, ...]:
        """The variants of the strictest bases that apply, then those of each overlay that does."""
        code, part = divmod(situation >> MAX_TESTS, len(PARTS))
        applying = [
            layer
            for layer, needed in zip(self._layers[code], self._needed[code], strict=True)
            if situation & needed == needed and layer.condition.part in (0, part)
        ]
        bases = [layer for layer in applying if not layer.is_overlay]
        strictest = max(layer.condition.strictness for layer in bases)
        pooled = [
            n for base in bases if base.condition.strictness == strictest for n in base.variants
        ]
        return tuple(pooled), *(layer.variants for layer in applying if layer.is_overlay)
