"""Which directions of which streets lead into each other, to see what a new rule would cut off."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from roadsim.city.analysis.legal_turns import legal_turns
from roadsim.city.city import City
from roadsim.city.roads import Visit
from roadsim.city.streets import Flags, Indices


class Chains:
    """A chain is one direction of a street. Sets of them are flags, by their numbers."""

    def __init__(self, city: City) -> None:
        self._streets = streets = city.streets
        before, after, turns_back = legal_turns(city, streets)
        self._before, self._after = streets.chain[before], streets.chain[after]
        self.is_open: Flags = ~np.isin(streets.chain, streets.chain[~city.is_open])
        self._parts = self._components(self._legal(self.is_open) & (turns_back == 0))

    def arriving(self, end: Visit) -> int:
        return int(self._streets.chain[self._streets.runs_at(*end.tile, end.way_in ^ 2) ^ 1])

    def needs_turn_back(self, end: Visit) -> bool:
        """Whether those who arrive there have no other way into the oncoming lane."""
        ahead = self.arriving(end)
        back = self._streets.chain[ahead ^ 1]
        return bool(self.is_open[back] and self._parts[ahead] != self._parts[back])

    def served(self, is_barred: Flags) -> Flags:
        """Those that cars can enter from the town, and those that they can leave for it.

        Cars enter a barred chain and leave it, even against an arrow, but do not drive through.
        """
        is_legal = self._legal(self.is_open | is_barred)
        is_inward, is_outward = (
            is_legal & ~is_barred[each] for each in (self._before, self._after)
        )
        hub = np.bincount(parts := self._components(is_inward & is_outward)).argmax()
        found = np.zeros((2, len(is_barred)), np.bool_)
        for row, turns in zip(
            found, (self._graph(is_inward), self._graph(is_outward).T), strict=True
        ):
            row[breadth_first_order(turns, (parts == hub).argmax(), True, False)] = True
        return found

    def _legal(self, is_open: Flags) -> Flags:
        return np.asarray(is_open[self._before] & is_open[self._after])

    def _components(self, chosen: Flags) -> Indices:
        return np.asarray(connected_components(self._graph(chosen), connection="strong")[1])

    def _graph(self, chosen: Flags) -> csr_array:
        pairs = self._before[chosen], self._after[chosen]
        return csr_array((np.ones(len(pairs[0])), pairs), (len(self._streets),) * 2)
