"""Where the lines about places go when the grid changes under them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from roadsim.city.cells import arm_bits
from roadsim.city.city import City
from roadsim.city.gateways import way_out
from roadsim.city.grid import Tile, beside
from roadsim.city.roads import Visit
from roadsim.city.rules.flyovers import flyover_tiles
from roadsim.city.settings import (
    CrossingSetting,
    FlyoverSetting,
    GatewaySetting,
    JunctionSetting,
    LanesSetting,
    StreetSetting,
)
from roadsim.city.streets import Flags, Indices
from roadsim.mapfile.syntax.settings.headings import S, Spot, open_chains
from roadsim.mapfile.syntax.settings.names import backward, has_one_street, walked
from roadsim.mapfile.syntax.settings.setting_lines import placed_settings

# From a setting's key and spot to the spots where it is to stand, which may be none or several.
Moves = dict[tuple[str, Spot], list[Spot]]


def moves_between(city: City, grid: City) -> Moves:
    """Those of the city's settings that suit another grid of its size."""
    if np.array_equal(city.courses, grid.courses) and np.array_equal(city.forms, grid.forms):
        return {}
    kinds = _street_moves, _lost_controls, _flyover_moves, _curb_moves, _gateway_moves
    return {spot: to for moves in kinds for spot, to in moves(city, grid).items()}


def _on_tiles(city: City, kind: type[S]) -> list[S]:
    """A line that uses a name finds its own way."""
    own = (each for each in placed_settings(city.settings) if isinstance(each, kind))
    return [each for each in own if not each.named]


def _street_moves(city: City, grid: City) -> Moves:
    """Both parts of a street that is cut have its lines. Of two that join, the longer counts."""
    is_changed = city.tiles != grid.tiles
    is_changed |= city.forms != grid.forms
    streets, lanes = _on_tiles(city, StreetSetting), _on_tiles(city, LanesSetting)
    if not (streets or lanes) or not is_changed.any():
        return {}
    touched, moves = set(_streets_at(city, is_changed).tolist()), Moves()
    walks = [walk for street in _streets_at(grid, is_changed) for walk in _walks(grid, street)]
    whole = [each for each in streets if each.heading is None]
    directed = [each for each in streets if each.heading is not None]
    kinds: list[tuple[str, Sequence[StreetSetting | LanesSetting], list[list[Visit]]]] = [
        ("street", whole, walks[::2]),
        ("street", directed, walks),
        ("lanes", lanes, walks),
    ]
    for key, settings, own_walks in kinds:
        lines = {
            int(chain): each
            for each in settings
            if city.streets.street_at(each.tile) in touched
            for chain in city.streets.chains_at(*Spot.of(each))
        }
        moves |= {(key, Spot.of(each)): [] for each in lines.values()}
        for visits in own_walks if lines else ():
            found = (lines.get(chain) for chain in _former_chains(city, grid, visits))
            suited = (each for each in found if each and _suits(each, city, grid, visits))
            for setting, _ in Counter(suited).most_common(1):
                moves[key, Spot.of(setting)].append(_spot_along(grid, visits, setting))
    return moves


def _walks(grid: City, street: int) -> list[list[Visit]]:
    """In both directions, or in none if it has no tile of its own."""
    visits = walked(grid, street)
    return [visits, backward(visits)] if visits else []


def _former_chains(city: City, grid: City, visits: list[Visit]) -> Iterator[int]:
    """For each step along a street that the city had too."""
    for tile, _, way in visits[:-1]:
        was_road = city.arms[tile[::-1]] >> way & 1
        if was_road and _is_on_ring(city, tile, way) == _is_on_ring(grid, tile, way):
            yield int(city.streets.chain[city.streets.run_at(tile, way)])


def _suits(
    setting: StreetSetting | LanesSetting, city: City, grid: City, visits: list[Visit]
) -> bool:
    """Turns belong to their junction. A one-way street that is turned round keeps other lanes."""
    if isinstance(setting, StreetSetting) and setting.heading is None:
        return True
    run = grid.streets.run_at(visits[0].tile, visits[0].way_out)
    if grid.is_barred[run]:
        return False
    if isinstance(setting, StreetSetting) or not any(lane.turns for lane in setting.lanes):
        chains = _former_chains(city, grid, visits)
        return bool(grid.is_barred[run ^ 1]) or not all(city.is_barred[at] for at in chains)
    way = next(
        w for w in range(4) if setting.heading in (w, None) and open_chains(city, setting.tile, w)
    )
    return city.roads.street_through(setting.tile, way)[-1][:2] == visits[-1][:2]


def _spot_along(grid: City, visits: list[Visit], setting: StreetSetting | LanesSetting) -> Spot:
    own = [visit for visit in visits if has_one_street(grid, visit.tile)]
    visit = next((each for each in own if each.tile == setting.tile), own[len(own) // 2])
    if setting.heading is None and (
        isinstance(setting, StreetSetting) or len(open_chains(grid, visit.tile, None)) == 1
    ):
        return Spot(visit.tile)
    return Spot(visit.tile, setting.heading if setting.heading in visit[1:] else visit.way_out)


def _streets_at(city: City, where: Flags) -> Indices:
    """Those that pass or end on these tiles."""
    y, x = np.nonzero(where)
    at, ways = np.nonzero(arm_bits(city.arms[y, x]))
    return np.unique(city.streets.street[city.streets.runs_at(x[at], y[at], ways)])


def _is_on_ring(city: City, tile: Tile, way: int) -> bool:
    """A roundabout is no part of the streets that it takes the place of."""
    return city.is_ring(tile) and city.is_ring(beside(tile, way))


def _lost_controls(city: City, grid: City) -> Moves:
    """Those of junctions that are gone, take no control now, or have merged with another."""
    lost, taken = Moves(), set()
    for tile in (setting.tile for setting in _on_tiles(city, JunctionSetting)):
        index = grid.controls.index_of(tile)
        if (
            index < 0
            or not grid.controls.takes_control[index]
            or (junction := grid.controls.junction[index]) in taken
        ):
            lost["junction", Spot(tile)] = []
        else:
            taken.add(junction)
    return lost


def _curb_moves(city: City, grid: City) -> Moves:
    """A crossing or a stop whose tile is gone follows a road that is laid again beside it."""
    crossings = [each.tile for each in _on_tiles(city, CrossingSetting)]
    stops = sorted({stop for line in city.settings.buses for stop in line.stops})
    moves = Moves()
    for key, tiles in (("crossing", crossings), ("bus", stops)):
        taken = set[Tile]()
        for tile in (each for each in tiles if not grid.is_road(each)):
            near = (beside(tile, way) for way in range(4))
            new = [at for at in near if grid.is_road(at) and not (city.is_road(at) or at in taken)]
            moves[key, Spot(tile)] = [Spot(at) for at in new[:1]]
            taken.update(new[:1])
    return moves


def _gateway_moves(city: City, grid: City) -> Moves:
    """Each stays at the end of its road, and is lost only if that no longer has one of its own."""
    moves = Moves()
    for tile in (setting.tile for setting in _on_tiles(city, GatewaySetting)):
        inward = city.roads.street_through(tile, way_out(city.arms, tile) ^ 2)[:-1]
        left = (visit for visit in inward if grid.arms[visit.tile[::-1]] >> visit.way_out & 1)
        end = _end_behind(grid, first) if (first := next(left, None)) else None
        if end != tile:
            is_new = end and city.roads.arm_count(end) != 1
            moves["gateway", Spot(tile)] = [Spot(end)] if end and is_new else []
    return moves


def _end_behind(grid: City, visit: Visit) -> Tile | None:
    """The dead end that this street comes from, if it does."""
    roads, end = grid.roads, visit.tile
    if roads.arm_count(end) == 2:
        end = roads.street_through(end, visit.way_out)[0].tile
    return end if roads.arm_count(end) == 1 else None


def _flyover_moves(city: City, grid: City) -> Moves:
    """Each part that is left of a flyover has its line. Of two that merge, the first counts."""
    moves, settled = Moves(), set[Tile]()
    for setting in _on_tiles(city, FlyoverSetting):
        kept = moves.setdefault(("junction", Spot(setting.tile)), [])
        for tile in (setting.tile, *sorted(flyover_tiles(city.forms, setting.tile))):
            if tile not in settled and (tiles := flyover_tiles(grid.forms, tile)):
                settled |= tiles
                kept.append(Spot(tile))
    return moves
