"""The shortest way that an ordinary car may take. The police's, in routes.py, knows no bans."""

from __future__ import annotations

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import Form, Tile, Turn, beside
from roadsim.city.streets import Indices, Streets
from roadsim.network.routes import shortest_route


def car_route(city: City, start: Tile, goal: Tile) -> list[Tile] | None:
    """The tiles between two of the roads, both included."""
    if start == goal or not (city.settings.lanes or city.settings.barriers):
        return shortest_route(city, start, goal)
    from scipy.sparse import coo_array, csgraph

    runs = Streets(city.arms, city.forms, {*city.barriers.turning_places, start, goal})
    y, x = np.divmod(runs.start, city.width)
    own = city.streets.runs_at(x, y, runs.way)  # the city's run that each is part of
    is_passable = ~(city.is_barred | city.is_gated)[own]
    # A car that stands in a closed street may still drive out of it.
    leaves_junction = runs.ends_at_junction[runs.reverse] & (city.forms[y, x] != Form.FLYOVER)
    may_enter = is_passable & (city.is_open[own] | ~leaves_junction)
    before, after, is_last_resort = _turns(city, runs)
    firsts = np.flatnonzero(may_enter & (runs.start == start[1] * city.width + start[0]))
    lasts = np.flatnonzero(runs.end == goal[1] * city.width + goal[0])

    origin, is_kept = len(runs), may_enter[after]
    costs = np.append(
        (runs.moves[after] + city.arms.size * is_last_resort)[is_kept], runs.moves[firsts]
    )
    links = (
        np.append(before[is_kept], np.full_like(firsts, origin)),
        np.append(after[is_kept], firsts),
    )
    graph = coo_array((costs, links), shape=(origin + 1, origin + 1))
    totals, formers = csgraph.dijkstra(graph, indices=origin, return_predecessors=True)
    if np.isinf(totals[run := lasts[totals[lasts].argmin()]]):
        return None
    tiles = [goal]
    while run != origin:
        for _ in range(runs.moves[run]):
            tiles.append(beside(tiles[-1], int(runs.way[run]) ^ 2))
        run = formers[run]
    return tiles[::-1]


def _turns(city: City, runs: Streets) -> tuple[Indices, Indices, Indices]:
    """Each legal pair of runs, and whether it turns back where a road leads on."""
    y, x = np.divmod(runs.end, city.width)
    allowed = np.where(city.forms[y, x] == Form.FLYOVER, 1 << Turn.STRAIGHT, 15)
    for (tile, way), turns in city.sections.allowed_turns.items():
        allowed[runs.runs_at(*tile, way ^ 2) ^ 1] = turns
    turning_places = [y * city.width + x for x, y in city.barriers.turning_places]
    is_blind = (np.bitwise_count(city.arms[y, x]) == 1) | np.isin(runs.end, turning_places)
    allowed[~(is_blind | runs.ends_at_junction)] &= ~(1 << Turn.BACK)
    ways = (runs.way[:, None] + np.arange(4)) & 3
    before, turn = np.nonzero(allowed[:, None] >> np.arange(4) & city.arms[y, x, None] >> ways & 1)
    after = runs.runs_at(x[before], y[before], ways[before, turn])
    return before, after, (turn == Turn.BACK) & ~is_blind[before]
