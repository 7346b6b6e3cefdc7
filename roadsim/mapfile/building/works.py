"""A city's grid while it is being changed: roads are links between tiles, not yet characters."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from itertools import product
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import ACROSS, CROSSROADS, GRASS, ISLAND, UPRIGHT, Form, Tile, beside
from roadsim.mapfile.city_map import CityMap

Link = tuple[Tile, int]  # from a tile, in a direction

_AT_THE_SIDES: Final = "Roads can join a roundabout only at the middle of its sides."


class Works:
    def __init__(self, city: CityMap) -> None:
        self.city = city
        self.tiles, self.forms = city.tiles.copy(), city.forms.copy()
        self.touched: set[Tile] = set()
        # What is asked of a link: 1 for one-way along it, -1 against it, and 0 for two-way.
        self.senses: dict[Link, int] = {}
        self._parted: set[Link] = set()

    def copy(self) -> Works:
        return deepcopy(self, {id(self.city): self.city})

    def code(self, tile: Tile) -> int:
        return int(self.tiles[tile[::-1]]) if self.city.contains(tile) else GRASS

    def form(self, tile: Tile) -> Form:
        return Form(self.forms[tile[::-1]])

    def arms(self, tile: Tile) -> int:
        code = self.code(tile)
        return code if code <= CROSSROADS else 0

    def ways(self, tile: Tile) -> list[int]:
        return [way for way in range(4) if self.arms(tile) >> way & 1]

    def has(self, link: Link) -> bool:
        return bool(self.arms(link[0]) >> link[1] & 1)

    def sense_of(self, link: Link) -> int | None:
        """That which is asked for, or else that which it had."""
        return self.senses.get(link, self.former_sense(link))

    def former_sense(self, link: Link) -> int | None:
        """None for a new road, even where one was taken up to make room for it."""
        return None if link in self._parted else sense_in(self.city, link)

    def is_straight(self, tile: Tile) -> bool:
        return self.arms(tile) in (ACROSS, UPRIGHT)

    def is_bend(self, tile: Tile) -> bool:
        return self.arms(tile).bit_count() == 2 and not self.is_straight(tile)

    def is_junction(self, tile: Tile) -> bool:
        return self.arms(tile).bit_count() > 2 and self.form(tile) != Form.FLYOVER

    def island_of(self, tile: Tile) -> Tile | None:
        """Of the roundabout that this tile is part of."""
        return next((each for each in square_round(tile) if self.code(each) == ISLAND), None)

    def put(self, tile: Tile, code: int, form: Form = Form.PLAIN) -> None:
        if not self.city.contains(tile):
            raise RoadsimError("That would run off the map.")
        self.tiles[tile[::-1]], self.forms[tile[::-1]] = code, form
        self.touched.add(tile)

    def join(self, link: Link, sense: int | None = None) -> None:
        """A tile that gains an arm is no arrow or diagonal any more."""
        for tile, way in (link, reverse(link)):
            if not self.arms(tile) >> way & 1:
                self.put(tile, self.arms(tile) | 1 << way)
        if sense is not None:
            self.direct(link, sense)

    def pave(self, link: Link, sense: int | None) -> None:
        """As `join`, but a roundabout stays as it is."""
        ends = link, reverse(link)
        islands = [self.island_of(tile) for tile, _ in ends]
        if islands[0] and islands[0] == islands[1]:
            return
        for island, (tile, way) in zip(islands, ends, strict=True):
            if island and beside(island, way) != tile:
                raise RoadsimError(_AT_THE_SIDES)
        self.join(link, sense)

    def cut_corners(self, tiles: list[Tile]) -> None:
        for tile in tiles:
            if self.is_bend(tile) and not self.island_of(tile):
                self.put(tile, self.arms(tile), Form.DIAGONAL)

    def direct(self, link: Link, sense: int) -> None:
        self.senses[link], self.senses[reverse(link)] = sense, -sense
        self.touched.add(link[0])

    def part(self, link: Link) -> None:
        for tile, way in (link, reverse(link)):
            if self.arms(tile) >> way & 1:
                self.put(tile, self.arms(tile) & ~(1 << way))
                self._parted.add((tile, way))
                self.senses.pop((tile, way), None)

    def clear(self, tile: Tile, code: int = GRASS) -> None:
        for way in self.ways(tile):
            self.part((tile, way))
        self.put(tile, code)

    def street_through(self, link: Link) -> list[Link]:
        """The whole street, from end to end in this link's direction."""
        onward = list(self._onward(link))
        if self._next(onward[-1]) == link:
            return onward
        return [reverse(each) for each in reversed(list(self._onward(reverse(link))))] + onward[1:]

    def _onward(self, first: Link) -> Iterator[Link]:
        link: Link | None = first
        while link:
            yield link
            if (link := self._next(link)) == first:
                return

    def _next(self, link: Link) -> Link | None:
        tile, back = reverse(link)
        if self.form(tile) == Form.FLYOVER:
            return tile, link[1]
        ways = [way for way in self.ways(tile) if way != back]
        return (tile, ways[0]) if len(ways) == 1 else None


def reverse(link: Link) -> Link:
    return beside(*link), link[1] ^ 2


def square_round(tile: Tile, reach: int = 1) -> list[Tile]:
    """In reading order."""
    steps = range(-reach, reach + 1)
    return [(tile[0] + dx, tile[1] + dy) for dy, dx in product(steps, steps)]


def sense_in(city: City, link: Link) -> int | None:
    """Which way traffic may go along a link, as in `Works.senses`. None if there is no road."""
    (tile, way), (other, back) = link, reverse(link)
    if not city.arms[tile[::-1]] >> way & 1:
        return None
    return (int(city.ways[tile[::-1]]) >> way & 1) - (int(city.ways[other[::-1]]) >> back & 1)
