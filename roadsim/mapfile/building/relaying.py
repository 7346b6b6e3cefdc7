"""Lays a stretch of a staircase again, so that it has a straight tile where one is needed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import GRASS, WATER, Form, Tile, beside
from roadsim.mapfile.building.paths import tiles_of
from roadsim.mapfile.building.staircases import TURN_ON_A_ROAD, Staircase
from roadsim.mapfile.building.works import Link, Works, reverse

_REACH_TILES: Final = 6  # along the road, either way
_LEANS_TILES: Final = (0.0, 1.0, -1.0, 2.0, -2.0)


@dataclass(frozen=True)
class Stretch:
    path: list[Link]  # the way that its traffic goes, if it is one-way
    sense: int

    def lift(self, works: Works) -> None:
        for link in self.path:
            works.part(link)
        for tile in tiles_of(self.path)[1:-1]:
            is_bridge = any(works.code(beside(tile, way)) == WATER for way in range(4))
            works.put(tile, WATER if is_bridge else GRASS)

    def lay(self, works: Works, lean_tiles: float) -> bool:
        """Whether it could without tangling with another road."""
        tiles = tiles_of(self.path)
        ends, former = (tiles[0], tiles[-1]), frozenset(tiles)
        stairs = Staircase(works, *ends, bool(self.sense), former=former, lean_tiles=lean_tiles)
        path, cost = stairs.cheapest()
        if cost >= TURN_ON_A_ROAD:
            return False
        for link in path:
            works.pave(link, None if works.has(link) else self.sense)
        works.cut_corners(tiles_of(path))
        return True


def lay_again(works: Works, stretches: list[Stretch]) -> None:
    """One half of an avenue may take the only way that the other has, unless it leans aside."""

    def fits(works: Works, lean_tiles: float) -> bool:
        return all(stretch.lay(works, lean_tiles) for stretch in stretches)

    for lean_tiles in _LEANS_TILES:
        if not stretches or (fits(works.copy(), lean_tiles) and fits(works, lean_tiles)):
            return
    raise RoadsimError("The slanting streets here leave no room. Move an end by a tile or two.")


def stretch_round(works: Works, tile: Tile) -> Stretch | None:
    """Of a diagonal tile. It stops short of junctions and sharp bends, and where it turns back."""
    ways = works.ways(tile)
    back = _onward(works, (tile, ways[0]), {ways[0], ways[1] ^ 2})
    on = _onward(works, (tile, ways[1]), {ways[1], ways[0] ^ 2})
    if not (back or on):
        return None
    path = [*map(reverse, reversed(back)), *on]
    sense = works.sense_of(path[0]) or 0
    return Stretch(path if sense >= 0 else [*map(reverse, reversed(path))], abs(sense))


def _onward(works: Works, link: Link, ways: set[int]) -> list[Link]:
    path = list[Link]()
    while link[1] in ways and len(path) < _REACH_TILES:
        tile = beside(*link)
        if works.island_of(tile) or not (
            works.is_straight(tile) or works.form(tile) == Form.DIAGONAL
        ):
            break
        path.append(link)
        (way,) = set(works.ways(tile)) - {link[1] ^ 2}
        link = tile, way
    return path
