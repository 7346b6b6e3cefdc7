"""Eased streets, divided evenly into *panels* of about a tile, which each show one straight.

Their own tiles differ too much in length for that: dashes and lamps would come in fits.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.art.ground.eased.strokes import some
from roadsim.art.ground.site import Site
from roadsim.city.cells import counted_out
from roadsim.city.easing.alignment import Arcs, Points, Reals
from roadsim.city.grid import TILE_M
from roadsim.city.streets import Flags, Indices

_JOINT_M: Final = 1e-3  # the widest gap within a street


class Panels:
    """In order along their roads.

    A *stretch* of them ends at a junction, a deck or a typed tile.
    """

    def __init__(self, site: Site) -> None:
        alignment = site.city.alignment
        parts, first_part = alignment.parts, alignment.first_part
        self._parts = some(parts, np.argsort(parts.station_m))
        lines = np.flatnonzero(np.diff(first_part))
        lines = lines[np.argsort(parts.station_m[first_part[lines]])]
        from_m = parts.station_m[first_part[lines]]
        to_m = (parts.station_m + parts.length_m)[first_part[lines + 1] - 1]
        cells, entries = site.cells_of(alignment.cells[lines // 2]), alignment.from_arm[lines]
        others = (site.tiles[cells] ^ 1 << entries).astype(np.intp)
        exits = np.where(site.upper_arms[cells], entries ^ 2, np.bitwise_count(others - 1))

        is_deck = site.upper_arms[cells] >> entries & 1 == 1
        is_first = (abs(from_m - np.roll(to_m, 1)) > _JOINT_M) | (is_deck != np.roll(is_deck, 1))
        firsts, lasts = np.flatnonzero(is_first), np.flatnonzero(np.roll(is_first, -1))
        counts = np.maximum((to_m[lasts] - from_m[firsts]) / TILE_M + 0.5, 1).astype(np.intp)
        stretch, before = counted_out(counts)

        # By panel.
        self.before: Indices = before
        self.after: Indices = counts[stretch] - 1 - self.before  # how many, in its stretch
        self.length_m: Reals = ((to_m[lasts] - from_m[firsts]) / counts)[stretch]
        self._from_m = from_m[firsts][stretch] + self.before * self.length_m
        self.middles, self.facings = self.poses(0.5)
        line = np.searchsorted(from_m, self._from_m + self.length_m / 2) - 1
        self.is_deck: Flags = is_deck[line]
        # 1 or -1 for the way that its traffic goes, and 0 for both.
        self.sense: Indices = (site.ways[cells] >> exits & 1)[line].astype(np.intp)
        self.sense -= (site.ways[cells] >> entries & 1)[line]
        self.is_motorway: Flags = (site.motorways[cells] & (1 << entries | 1 << exits) > 0)[line]
        self.has_lanes: Flags = (site.laned_arms[cells] >> entries & 1 == 1)[line]

        def meets_deck(ends: Indices, arms: Indices) -> Flags:
            beyond = cells[ends] + np.take(site.steps, arms[ends])
            return np.asarray(site.upper_arms[beyond] >> arms[ends] & 1 == 1)[stretch]

        self.leaves_deck = meets_deck(firsts, entries) & (self.before == 0)
        self.reaches_deck = meets_deck(lasts, exits) & (self.after == 0)

        # By piece of a panel that is one line or arc.
        starts_m = np.union1d(self._from_m, self._parts.station_m)
        self._panel = np.searchsorted(self._from_m, starts_m, "right") - 1
        rows = np.searchsorted(self._parts.station_m, starts_m, "right") - 1
        ends_m = np.minimum(
            np.append(starts_m[1:], np.inf), (self._from_m + self.length_m)[self._panel]
        )
        poses = self._parts.poses(rows, starts_m - self._parts.station_m[rows])
        from_middle_m = starts_m - (self._from_m + self.length_m / 2)[self._panel]
        self._pieces = Arcs(*poses, self._parts.curvature[rows], ends_m - starts_m, from_middle_m)

    def poses(self, share: float) -> tuple[Points, Points]:
        """So far along each."""
        stations_m = self._from_m + self.length_m * share + _JOINT_M * (0.5 - share)
        rows = np.searchsorted(self._parts.station_m, stations_m, "right") - 1
        return self._parts.poses(rows, stations_m - self._parts.station_m[rows])

    def pieces(self, is_chosen: Flags) -> tuple[Arcs, Indices]:
        """Of these panels, with stations from their middles. And the panel of each."""
        rows = np.flatnonzero(is_chosen[self._panel])
        return some(self._pieces, rows), self._panel[rows]

    def ends_of(self, is_chosen: Flags, sense: int) -> Flags:
        """The last of each run of these panels, or with a sense of -1 the first."""
        is_end = (self.after if sense > 0 else self.before) == 0
        return np.asarray(is_chosen & (is_end | ~np.roll(is_chosen, -sense)))
