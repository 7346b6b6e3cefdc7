"""What has been made from a tile set's images, kept so that an edited city is laid quickly."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, Final, TypeVar, cast
from weakref import WeakKeyDictionary

from roadsim.art.tiles.folder import TileImage
from roadsim.art.tiles.tileset import TileSet

T = TypeVar("T")

_MOST_PIXELS: Final = 16_000_000  # counting a tile for each thing kept

_stocks: Final[WeakKeyDictionary[TileSet, Stock]] = WeakKeyDictionary()


class Stock:
    def __init__(self, tileset: TileSet) -> None:
        self.images = dict(enumerate(tileset.images))  # by number, with any that are cut from them
        self._made: dict[Hashable, Any] = {}

    @staticmethod
    def of(tileset: TileSet) -> Stock:
        """A full one is given up whole, so the numbers of its images stay true."""
        stock = _stocks.get(tileset)
        if stock is None or len(stock._made) * tileset.tile_px**2 > _MOST_PIXELS:
            stock = _stocks[tileset] = Stock(tileset)
        return stock

    def add(self, image: TileImage) -> int:
        """Returns its number: its id, so that two threads never hand out the same."""
        self.images[id(image)] = image
        return id(image)

    def get(self, name: Hashable, make: Callable[[], T]) -> T:
        made = self._made.get(name)
        return cast(T, self._made.setdefault(name, make()) if made is None else made)
