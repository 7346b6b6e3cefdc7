"""Which streets a trip takes, worked out without simulating. It follows `sim/routing/search.py`."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from roadsim.city.cells import counted_out
from roadsim.city.easing.alignment import Reals
from roadsim.city.grid import TILE_M, Turn
from roadsim.city.streets import Indices
from roadsim.compiled.records import NOBODY
from roadsim.experiments.watching.directions import Directions
from roadsim.network.network import Network
from roadsim.network.users import User
from roadsim.sim.routing.search import TASTE, TURNING_ACROSS_S, TURNING_BACK_S, TURNING_S

DRIVERS: Final = 8  # each with tastes of its own
_SEARCHES: Final = 128  # at once


class Turns(NamedTuple):
    """That a car may take, from the end of one street into another."""

    before: Indices
    after: Indices
    seconds: Reals
    is_back: np.ndarray


def turns_of(network: Network) -> Turns:
    lanes = network.lanes[network.streets["first_lane"]]
    before, nth = counted_out(lanes["connectors"].astype(np.intp))
    connectors = network.connectors[lanes["first_connector"][before] + nth]
    is_taken = connectors["is_usual"] & ~connectors["is_stub"]
    is_taken &= connectors["users"] & User.CAR.value > 0
    before, connectors = before[is_taken], connectors[is_taken]
    onward = network.lanes[lanes["first_exit"][before] + connectors["exit"]]
    is_open, turn = onward["entrants"] & User.CAR.value > 0, connectors["turn"]
    seconds = np.select(
        [turn == Turn.STRAIGHT, turn == Turn.BACK, connectors["is_minor"]],
        [0.0, TURNING_BACK_S, TURNING_ACROSS_S],
        TURNING_S,
    )
    turns = before, onward["street"].astype(np.intp), seconds, turn == Turn.BACK
    return Turns(*(each[is_open] for each in turns))


class Routes:
    """Between `places`, which are road cells, past `gauges`, which are moves.

    The graph's nodes are the moves that matter, then each place as a start, then each as a goal.
    """

    def __init__(self, directions: Directions, places: Indices, gauges: Indices) -> None:
        network, self._street = directions.network, directions.street
        lanes = network.lanes[network.streets["first_lane"]]
        self._free_s = (lanes["length_m"] + TILE_M) / lanes["limit_mps"]
        is_open = (lanes["entrants"] & User.CAR.value > 0)[self._street]
        leaving = np.flatnonzero(np.isin(directions.off, places) & is_open)
        arriving = np.flatnonzero(np.isin(directions.onto, places))
        firsts = np.flatnonzero(np.diff(self._street, prepend=NOBODY))
        self._moves = moves = np.unique(np.concatenate([firsts, gauges, leaving, arriving]))
        self._starts = len(moves) + np.arange(len(places))
        self._goals, self._gauges = self._starts + len(places), len(gauges)
        self._gauge_at = np.full(len(moves) + 2 * len(places), NOBODY)
        self._gauge_at[np.searchsorted(moves, gauges)] = np.arange(len(gauges))

        street, turns = self._street[moves], turns_of(network)
        first, last = np.zeros((2, len(lanes)), np.intp)
        first[self._street[firsts]] = np.searchsorted(moves, firsts)
        last[self._street[firsts]] = np.append(np.searchsorted(moves, firsts)[1:], len(moves)) - 1
        along = np.flatnonzero(np.diff(street) == 0)
        loops = np.flatnonzero(lanes["junction"] == NOBODY)
        links = [
            (last[turns.before], first[turns.after]),
            (last[loops], first[loops]),
            (along, along + 1),
            (
                self._starts[np.searchsorted(places, directions.off[leaving])],
                np.searchsorted(moves, leaving),
            ),
            (
                np.searchsorted(moves, arriving),
                self._goals[np.searchsorted(places, directions.onto[arriving])],
            ),
        ]
        self._tails, self._heads = map(np.concatenate, zip(*links, strict=True))
        self._turning_s = np.pad(turns.seconds, (0, len(self._tails) - len(turns.seconds)))

    def shares(self, pairs: Indices, delays_s: Reals) -> csr_array:
        """Of the trips between each pair of places, those that pass each gauge.

        `delays_s` are by street.
        """
        random, nodes = np.random.default_rng(0), len(self._gauge_at)
        each_s = (self._free_s + delays_s) / np.bincount(self._street, None, len(delays_s)).clip(1)
        passes = csr_array((len(pairs), self._gauges))
        for driver in range(DRIVERS):
            # Drivers come in twos with opposite tastes, so that equal ways share evenly.
            if driver % 2 == 0:
                tastes = random.uniform(-TASTE, TASTE, len(each_s))
            judged_s = (each_s * (1 + tastes * (-1) ** driver))[self._street]
            node_s = np.append(np.add.reduceat(judged_s, self._moves), np.ones(nodes))
            links = node_s[self._tails] + self._turning_s, (self._tails, self._heads)
            passes += self._passes(csr_array(links, (nodes, nodes)), pairs)
        return passes / DRIVERS

    def _passes(self, graph: csr_array, pairs: Indices) -> csr_array:
        found = [np.zeros((2, 0), np.intp)]
        for first in range(0, len(self._starts), _SEARCHES):
            starts = self._starts[first : first + _SEARCHES]
            formers = dijkstra(graph, indices=starts, return_predecessors=True)[1]
            trips = np.flatnonzero(pairs[:, 0] // _SEARCHES == first // _SEARCHES)
            search, at = pairs[trips, 0] - first, self._goals[pairs[trips, 1]]
            while len(trips):
                at = formers[search, at]
                trips, search, at = trips[at >= 0], search[at >= 0], at[at >= 0]
                gauge = self._gauge_at[at]
                found.append(np.stack([trips[gauge != NOBODY], gauge[gauge != NOBODY]]))
        trips, gauges = np.concatenate(found, axis=1)
        return csr_array((np.ones(len(trips)), (trips, gauges)), (len(pairs), self._gauges))
