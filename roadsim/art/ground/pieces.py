"""Cuts the images of features into tiles, and says which of those pieces lie on each tile."""

from __future__ import annotations

from functools import partial
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.art.ground.site import BARE, Placement
from roadsim.art.noise import chessboard_rolls
from roadsim.art.tiles.features import SPAN_TILES
from roadsim.art.tiles.folder import UNCOVERED, TileImage
from roadsim.art.tiles.stock import Stock
from roadsim.art.tiles.tileset import TileSet, fitted
from roadsim.city.grid import Tile

NO_OVERLAYS: Final = -1  # in a pile, in place of a piece


class Pieces:
    """A *pile* is the pieces on one tile, from the bottom up. The first pile is empty."""

    def __init__(
        self, tileset: TileSet, stock: Stock, shape: tuple[int, ...], corner: Tile
    ) -> None:
        """`corner` is where the map's first tile is in a grid of that shape."""
        self._tileset, self._stock, self._corner = tileset, stock, corner
        self.piles: list[tuple[int, ...]] = [()]
        self._with_margin = np.zeros((shape[0] + 2, shape[1] + 2), np.int32)

    @property
    def pile_numbers(self) -> NDArray[np.int32]:
        return self._with_margin[1:-1, 1:-1]

    def lay(self, placement: Placement, origin: Tile, variety: int) -> None:
        """Variants are dealt by their place in the grid from `origin`."""
        x = placement.x.astype(np.intp) + self._corner[0]
        y = placement.y.astype(np.intp) + self._corner[1]
        height, width = self.pile_numbers.shape
        fits = (x >= 0) & (x < width) & (y >= 0) & (y < height)  # a road may run on past the grid
        x, y = x[fits], y[fits]
        if placement.feature == BARE:
            self._add(NO_OVERLAYS, x, y)
            return
        variants = self._tileset.features[placement.feature][:variety]
        rolls = np.zeros(len(x), np.int32)
        if len(variants) > 1:
            rolls = chessboard_rolls(x - origin[0], y - origin[1]) % len(variants)
        for roll in np.bincount(rolls).nonzero()[0].tolist():
            its_x, its_y = x[rolls == roll], y[rolls == roll]
            name = placement.feature, roll, placement.quarter_turns, placement.is_mirrored
            cut = partial(self._cut, variants[roll], placement)
            for dx, dy, piece in self._stock.get(name, cut):
                self._add(piece, its_x + dx, its_y + dy)

    def _cut(self, image: TileImage, placement: Placement) -> list[tuple[int, int, int]]:
        """The pieces that are not blank, each as its offset in tiles and its number."""
        px = self._tileset.tile_px
        if placement.is_mirrored:
            image = TileImage(*(plane[::-1] for plane in image))
        image = fitted(image, SPAN_TILES * px, placement.quarter_turns)
        pieces = []
        for row, column in np.ndindex(SPAN_TILES, SPAN_TILES):
            part = np.s_[row * px : (row + 1) * px, column * px : (column + 1) * px]
            if (image.cover[part] != UNCOVERED).any():
                piece = TileImage(*(plane[part].copy() for plane in image))
                pieces.append((column - 1, row - 1, self._stock.add(piece)))
        return pieces

    def _add(self, piece: int, x: NDArray[np.intp], y: NDArray[np.intp]) -> None:
        where = y + 1, x + 1
        before = self._with_margin[where]
        after = np.zeros(len(self.piles), np.int32)
        for number in np.bincount(before).nonzero()[0].tolist():
            after[number] = len(self.piles)
            self.piles.append((*self.piles[number], piece))
        self._with_margin[where] = after[before]
