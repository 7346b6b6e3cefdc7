"""`lanes` lines that ban the turns which no real movement takes."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from itertools import islice
from typing import Final

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from roadsim.city.grid import LEFT_TO_RIGHT, Turn
from roadsim.city.lanes.strips import turns_of
from roadsim.city.settings import LanesSetting, LaneUse
from roadsim.mapfile.osm.movements.comparing import Checkpoints, Comparison
from roadsim.mapfile.osm.movements.laid import LaidStreets
from roadsim.mapfile.osm.movements.links import Links

Bans = dict[int, set[Turn]]  # by the link that enters a junction

_ROUNDS: Final = 3  # a ban may leave another way to the same place
_FREE: Final = 1e-9  # the cost of a turn that is not banned


def bans_for(checkpoints: Checkpoints, comparison: Comparison) -> Bans:
    """None of them cuts a street off."""
    laid, bans = checkpoints.laid, defaultdict[int, set[Turn]](set)
    needed = {turn for trail in comparison.sound for turn in laid.turns_on(trail)}
    approaches = {link for link, _ in needed}
    for link in checkpoints.no_turning_back():
        bans[link].add(Turn.BACK)
    for _ in range(_ROUNDS):
        starts = set()
        for trail in comparison.invented:
            spare = (t for t in laid.turns_on(trail) if t not in needed and t[0] in approaches)
            for link, turn in islice(spare, 1):
                bans[link].add(turn)
                starts.add(trail[0])
        comparison = checkpoints.compare(_banning(laid, bans), starts)
    if bans:
        _lift_traps(laid, bans)
    return {link: turns for link, turns in bans.items() if turns}


def lanes_for(laid: LaidStreets, bans: Bans) -> tuple[LanesSetting, ...]:
    """With as many lanes as each street has without a line."""
    found = []
    for link, banned in sorted(bans.items()):
        offered = {turn for turn, _ in laid.exits_after(link)} - banned
        turns = [turn for turn in LEFT_TO_RIGHT if turn in offered]
        halves = turns[: (len(turns) + 1) // 2], turns[len(turns) // 2 :]
        if len(turns) == 2 and Turn.STRAIGHT in turns:
            halves = (turns, turns[1:]) if Turn.LEFT in turns else (turns[:1], turns)
        lanes = tuple(
            LaneUse(turns_of(*each)) for each in (halves if laid.is_one_way(link) else [turns])
        )
        if tile := laid.street_before(link):
            found.append(LanesSetting(tile, lanes, link & 3))
    return tuple(found)


def _banning(laid: LaidStreets, bans: Bans) -> Links:
    trails = (
        trail for link in bans for turn, trail in laid.exits_after(link) if turn in bans[link]
    )
    return replace(laid.links, banned=frozenset(trails))


def _lift_traps(laid: LaidStreets, bans: Bans) -> None:
    """The fewest that take away a street's way to or from the middle of town."""
    costs = {pair: _FREE for pair in laid.pairs() if pair[0] not in bans}
    turns = {}
    for link, banned in bans.items():
        for turn, trail in [*laid.exits_after(link), *laid.way_back(link)]:
            turns[link, trail[-1]] = turn
            costs[link, trail[-1]] = 3 if turn == Turn.BACK else 1 if turn in banned else _FREE
    matrix = csr_array((list(costs.values()), np.transpose(list(costs))), (len(laid),) * 2)
    parts = connected_components(matrix.astype(bool) > (matrix >= 1), connection="strong")[1]
    hub = int((parts == np.bincount(parts).argmax()).argmax())
    for order, graph in ((1, matrix), (-1, matrix.T)):
        totals, before = dijkstra(graph, indices=hub, return_predecessors=True)
        trapped: list[int] = np.flatnonzero(np.isfinite(totals) & (totals >= 1)).tolist()
        for link in filter(laid.is_on_street, trapped):
            while totals[link] >= 1:
                start, end = (int(before[link]), link)[::order]
                if costs[start, end] >= 1:
                    turn = turns[start, end]
                    bans[start] -= set(Turn) if turn == Turn.BACK else {turn}
                link = int(before[link])
