"""Where the cars that enter at each gateway go, and where those that leave there come from.

A gravity model seeds the table, which is then scaled in turn by row and by column until each
gateway has its rate. Whatever the other gateways cannot take goes to or comes from a town.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.analysis.legal_turns import legal_turns
from roadsim.city.analysis.towns import Town, towns_of
from roadsim.city.city import City
from roadsim.city.gateways import way_out
from roadsim.city.grid import Tile
from roadsim.city.reach import districts_from
from roadsim.city.streets import Indices

HALF_THROUGH_AN_HOUR: Final = 300.0  # the rate of a road on which half mean to pass through
DRAW_AN_HOUR: Final = 2.0  # the most that a building's tile draws from outside, and sends there
USUAL_DIRECTNESS: Final = 0.75  # the straight line, as a share of the way by road
TWIN_TILES: Final = 6  # within which a way in and a way out are the halves of one road
_LEAST_DIRECTNESS: Final = 0.25
_ROADSIDE_AN_HOUR: Final = 0.001  # with no buildings, so that it gets only what cannot go through
_UNSETTLED: Final = 0.01  # of a rate, which the rounds may leave over
_ROUNDS: Final = 300

Rates = NDArray[np.float64]


class ThroughTraffic(NamedTuple):
    gateways: list[Tile]  # those of `Settings.gateways` that have a rate
    towns: tuple[Town, ...]
    per_hour: Rates  # by origin and goal: first the gateways, and then the towns


@lru_cache(maxsize=2)
def through_traffic(city: City) -> ThroughTraffic:
    """The day's mean."""
    own = [each for each in city.settings.gateways if each.per_hour]
    if not own:
        return ThroughTraffic([], (), np.zeros((0, 0)))
    tiles, towns, reach = [each.tile for each in own], towns_of(city), city.reach
    ways = np.array([way_out(city.arms, tile) for tile in tiles])
    x, y = np.transpose(tiles)
    entries = city.streets.runs_at(x, y, ways ^ 2)
    rates = np.array([each.per_hour for each in own])
    ins, outs = rates * city.is_open[entries], rates * city.is_open[entries ^ 1]

    def leads(starts: list[int], goals: list[int]) -> Rates:
        reached = {start: districts_from(reach.onward, start) for start in set(starts)}
        found = [[goal in reached[start] for goal in goals] for start in starts]
        return np.array(found, np.float64).reshape(len(starts), len(goals))

    districts = [town.district for town in towns]
    draws = np.array([DRAW_AN_HOUR * len(town.buildings) or _ROADSIDE_AN_HOUR for town in towns])
    to_towns = _local(ins, draws * leads(reach.end_district[entries].tolist(), districts))
    from_towns = _local(outs, draws * leads(districts, reach.district[entries ^ 1].tolist()).T)
    passing_in, passing_out = ins - to_towns.sum(axis=1), outs - from_towns.sum(axis=1)
    through = np.outer(passing_in, passing_out) * _appeal(city, entries)
    through *= _shares(np.array(1.0), passing_out.sum())

    per_hour = np.block([[through, to_towns], [from_towns.T, np.zeros((len(towns),) * 2)]])
    _balance(per_hour, ins, outs)
    roadsides = len(tiles) + np.flatnonzero(draws == _ROADSIDE_AN_HOUR)
    for side in (per_hour, per_hour.T):
        side[: len(tiles), roadsides] *= side[: len(tiles), roadsides] > _UNSETTLED * rates[:, None]
    return ThroughTraffic(tiles, towns, per_hour)


def _local(rates: Rates, draws: Rates) -> Rates:
    """By gateway and town, as `draws` is. A busy road, or a small town, has more pass through."""
    wished = rates / (1 + rates / HALF_THROUGH_AN_HOUR) * draws.any(axis=1)
    return wished[:, None] * _shares(draws, draws.sum(axis=1, keepdims=True) + wished.sum())


def _appeal(city: City, entries: Indices) -> Rates:
    """Of each way through: the straighter the better, and none if it has to turn back."""
    from scipy.sparse import coo_array, csgraph

    runs = city.streets
    before, after, _ = legal_turns(city, runs)
    is_kept = city.is_open[after] & (after != before ^ 1)
    links = runs.moves[after[is_kept]].astype(np.float64), (before[is_kept], after[is_kept])
    graph = coo_array(links, shape=(len(runs),) * 2).tocsr()
    by_road = [
        runs.moves[run] + csgraph.dijkstra(graph, indices=run)[entries ^ 1] for run in entries
    ]
    y, x = np.divmod(runs.start[entries], city.width)
    apart = np.hypot(x[:, None] - x, y[:, None] - y)
    appeal = (np.maximum(apart / by_road, _LEAST_DIRECTNESS) / USUAL_DIRECTNESS) ** 4

    ways, is_one_way = runs.way[entries], city.is_barred[entries] | city.is_barred[entries ^ 1]
    are_twins = (
        np.outer(is_one_way, is_one_way) & (apart <= TWIN_TILES) & (ways[:, None] != ways ^ 2)
    )
    return np.asarray(appeal * (np.isfinite(by_road) & (apart > 0) & ~are_twins))


def _balance(per_hour: Rates, ins: Rates, outs: Rates) -> None:
    """In place. No gateway gets more than its rate, and one that reaches a town gets no less."""
    count = len(ins)
    sides = (per_hour[:count], ins), (per_hour.T[:count], outs)
    towns = [_shares(own[:, count:], own[:, count:].sum(axis=1)[:, None]) for own, _ in sides]
    for _ in range(_ROUNDS):
        for own, rates in sides:
            own *= _shares(rates, own.sum(axis=1))[:, None]
    for own, rates in sides:
        own *= np.minimum(_shares(rates, own[:, :count].sum(axis=1)), 1)[:, None]
    for (own, rates), shares in zip(sides, towns, strict=True):
        own[:, count:] = shares * np.maximum(rates - own[:, :count].sum(axis=1), 0)[:, None]


def _shares(parts: Rates, wholes: Rates) -> Rates:
    """Of nothing, none."""
    return np.asarray(parts / np.where(wholes > 1e-200, wholes, np.inf))
