"""The shortest way that an ordinary car may take. The police's, in routes.py, knows no bans."""

from __future__ import annotations

import numpy as np

from roadsim.city.analysis.legal_turns import legal_turns
from roadsim.city.city import City
from roadsim.city.grid import Form, Tile, beside
from roadsim.city.streets import Streets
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
    before, after, is_last_resort = legal_turns(city, runs)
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
