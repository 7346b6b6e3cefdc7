"""Lays a roundabout, with the roads that it cuts led to the middle of its sides, or lifts it."""

from __future__ import annotations

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import COMPASS, GRASS, ISLAND, Tile, beside
from roadsim.mapfile.building.finishing import finished
from roadsim.mapfile.building.paths import tiles_between, tiles_of
from roadsim.mapfile.building.relaying import Stretch
from roadsim.mapfile.building.staircases import Staircase
from roadsim.mapfile.building.works import Link, Works, reverse, sense_in, square_round
from roadsim.mapfile.checks.cut_off import cut_off_parts
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.syntax.drawing import RING
from roadsim.mapfile.syntax.legend import CODE_BITS


def with_roundabout(city: CityMap, tile: Tile) -> CityMap:
    """Its island is on this tile, or else beside it if that leaves the roads more room."""
    _require_a_site(Works(city), tile)
    refusals = []
    for island in sorted(square_round(tile), key=lambda each: tiles_between(each, tile)):
        works = Works(city)
        try:
            _require_a_site(works, island)
            _lay(works, island)
            return _checked(works, finished(works), island)
        except RoadsimError as error:
            refusals.append(error)
    raise refusals[0]


def take_away(works: Works, island: Tile) -> None:
    """Its roads go straight on to meet, and so do the halves of an avenue, without their fork."""
    ways = [way for way in range(4) if works.has((beside(island, way), way))]
    ends: list[tuple[Link, int | None]] = []  # toward the island, with their senses
    for way in ways:
        mouth = beside(beside(island, way), way)
        ends += _unforked(works, island, way) or [((mouth, way ^ 2), None)]
    for tile in square_round(island):
        works.put(tile, GRASS)
    for (tile, way), sense in ends:
        axis = way & 1
        crossed = [end[axis] for (end, other), _ in ends if other & 1 != axis] or [island[axis]]
        for _ in range(max(abs(each - tile[axis]) for each in crossed)):
            works.join((tile, way), sense)
            tile = beside(tile, way)


def _unforked(works: Works, island: Tile, way: int) -> list[tuple[Link, int | None]]:
    """Takes up the fork on one side, if it is one that `_lead_in` makes of an avenue."""
    stem = [(beside(island, way), way)]
    stem.append((beside(*stem[0]), way))
    fork, trial = beside(*stem[1]), works.copy()
    if len(works.ways(stem[1][0])) != 2 or not works.has(stem[1]):
        return []
    halves = _lift(trial, island, [(fork, arm) for arm in works.ways(fork) if arm != way ^ 2])
    ends = [reverse(half.path[-1]) for half in halves]
    is_avenue = sorted(half.sense for half in halves) == [-1, 1]
    if not (is_avenue and all(arm == way ^ 2 for _, arm in ends)):
        return []
    if tiles_between(ends[0][0], ends[1][0]) != 1:
        return []
    for stretch in (*halves, Stretch(stem, 0)):
        stretch.lift(works)
    works.put(fork, GRASS)
    return [(end, -half.sense) for end, half in zip(ends, halves, strict=True)]


def _require_a_site(works: Works, island: Tile) -> None:
    if not all(map(works.city.contains, square_round(island))):
        raise RoadsimError("A roundabout takes 3 by 3 tiles, and would run off the map.")
    if any(works.code(tile) == ISLAND for tile in square_round(island, 2)):
        raise RoadsimError("That is too close to another roundabout.")


def _lay(works: Works, island: Tile) -> None:
    tiles, (x, y) = square_round(island), island
    links = [(tile, way) for tile in tiles for way in works.ways(tile)]
    leaving = [link for link in links if beside(*link) not in tiles]
    astray = {way for tile, way in leaving if tile != beside(island, way)}
    lifted = {way: _lift(works, island, [at for at in leaving if at[1] == way]) for way in astray}
    works.put(island, ISLAND)
    for (dx, dy), mark in RING.items():
        outward = sum(1 << way for way in range(4) if beside((0, 0), way) == (dx, dy))
        works.put((x + dx, y + dy), int(mark & CODE_BITS) & ~outward)
    for link in leaving:
        if link[1] not in astray:
            works.join(link)
    for way, stretches in lifted.items():
        _lead_in(works, (beside(island, way), way), stretches)


def _checked(works: Works, city: CityMap, island: Tile) -> CityMap:
    """Between junctions that touch there is no tile for an arrow, so a road may lose its own."""
    if not works.senses:  # no road was moved
        return city
    for link, sense in works.senses.items():
        if works.has(link) and sense_in(city, link) != sense:
            raise _no_room(
                min(range(4), key=lambda way: tiles_between(beside(island, way), link[0]))
            )
    before, after = (len(cut_off_parts(each, each.arms > 0)) for each in (works.city, city))
    if after > before:
        raise RoadsimError("A roundabout here would cut off a one-way street.")
    return city


def _lift(works: Works, island: Tile, leaving: list[Link]) -> list[Stretch]:
    """The roads of one side, each from the ring to where it is clear of the new works."""
    ring, near = square_round(island), square_round(island, 2 + (len(leaving) > 1))
    stretches = []
    for link in filter(works.has, leaving):
        path = [link]
        while (tile := beside(*path[-1])) in near and len(ways := works.ways(tile)) == 2:
            if works.island_of(tile) or tile in ring:
                break
            path.append((tile, sum(ways) - (path[-1][1] ^ 2)))
        stretch = Stretch(path, works.sense_of(link) or 0)
        stretch.lift(works)
        if tile not in ring:  # or it only came back, and the ring takes its place
            stretches.append(stretch)
    return stretches


def _lead_in(works: Works, mouth: Link, stretches: list[Stretch]) -> None:
    """Several, such as the halves of an avenue, meet at a fork, and go on as one street."""
    if not stretches:
        return
    way = mouth[1]
    # A fork that touched the ring would make the way between them one-way.
    stem = [mouth, (beside(*mouth), way)] if len(stretches) > 1 else [mouth]
    if any(map(works.arms, tiles_of(stem)[1:])):
        raise _no_room(way)
    senses = {stretch.sense for stretch in stretches}
    for link in stem:
        works.pave(link, min(senses) if len(senses) == 1 else 0)
    fork = beside(*stem[-1])
    for stretch in sorted(stretches, key=lambda each: tiles_between(fork, beside(*each.path[-1]))):
        if (end := beside(*stretch.path[-1])) == fork:
            raise _no_room(way)
        path = Staircase(works, fork, end).cheapest()[0]
        if any(map(works.arms, tiles_of(path)[1:-1])) or works.has(reverse(path[-1])):
            raise _no_room(way)
        for link in path:
            works.pave(link, stretch.sense)
        works.cut_corners(tiles_of(path))


def _no_room(way: int) -> RoadsimError:
    return RoadsimError(f"Other roads leave no room to lead those from the {COMPASS[way]} into it.")
