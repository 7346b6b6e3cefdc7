"""Whether a remedy may be tried at all, and how far it sends cars round."""

from __future__ import annotations

from typing import Final

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.easing.alignment import Reals
from roadsim.experiments.calibration.routes import turns_of
from roadsim.experiments.improvement.delays import Links
from roadsim.experiments.improvement.remedies import Remedy
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import with_setting
from roadsim.network.build import build_network
from roadsim.network.network import Network

_JUNCTION_S: Final = 5.0  # that each on a detour costs


class Vetting:
    def __init__(self, city: CityMap, network: Network, junctions: tuple[int, ...]) -> None:
        self._city, self._junctions = city, junctions
        self._drives_s = self._drives_from_here_s(city, network)

    def vetted(self, remedy: Remedy) -> Remedy | None:
        """None if it does not fit, cuts anyone off, or reaches further by a street's name."""
        try:
            new = with_setting(self._city, *remedy.lines)
        except RoadsimError:
            return None
        had, has = ({*each.settings.junctions, *each.settings.lanes} for each in (self._city, new))
        if not 0 < len(has - had) <= len(remedy.lines):
            return None
        if new.settings.lanes == self._city.settings.lanes:
            return remedy
        was_open = np.isfinite(self._drives_s)
        drives_s = self._drives_from_here_s(new, build_network(new))
        detour_s = float((drives_s[was_open] - self._drives_s[was_open]).max(initial=0))
        return remedy._replace(detour_s=detour_s) if np.isfinite(detour_s) else None

    def _drives_from_here_s(self, city: City, network: Network) -> Reals:
        """From each approach to every street."""
        links, turns = Links.of(city, network), turns_of(network)
        costs_s = turns.seconds + links.free_s[turns.after] + _JUNCTION_S
        graph = csr_array((costs_s, (turns.before, turns.after)), (len(links.end),) * 2)
        is_street = network.lanes["length_m"][network.streets["first_lane"]] > 0
        approaches = np.flatnonzero(np.isin(links.end, self._junctions) & is_street)
        return np.asarray(dijkstra(graph, indices=approaches)[:, is_street])
