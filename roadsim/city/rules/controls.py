"""Which junctions have lights, stop signs or a main road.

A few junction tiles that touch, as where avenues cross, are one junction with one control.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.grid import ACROSS, CROSSROADS, UPRIGHT, Tile
from roadsim.city.joining import arms_offered, neighbors, road_networks
from roadsim.city.settings import JunctionControl, Settings
from roadsim.city.stages import USUAL_STAGES, StageSetting
from roadsim.city.streets import Flags, Grid, Indices

MOST_TILES: Final = 4  # of one junction. More are a plaza, which has no control


class Controls:
    """A cell is a tile's place in reading order."""

    def __init__(self, arms: Grid, ways: Grid, rings: Flags, settings: Settings) -> None:
        """`arms` are those of junction tiles alone, and `ways` lead out of any tile."""
        self._width = arms.shape[1]
        links = arms & arms_offered(arms)
        # By junction tile.
        self.cells: Indices = np.flatnonzero(arms)
        self.approaches: Grid = self._of(arms_offered(ways) & ~links)  # arms that lead in
        self.junction: Indices = np.arange(len(self.cells))  # the first tile of its junction
        if links.any():
            numbers = self._of(road_networks(links))
            firsts = np.unique(numbers, return_index=True)[1]
            linked = numbers > 0
            self.junction[linked] = firsts[numbers[linked] - linked.all()]
        sizes = np.bincount(self.junction, minlength=len(self.cells))[self.junction]
        self.takes_control: Flags = (sizes <= MOST_TILES) & (self._any(self._of(rings)) == 0)

        touching = sum(neighbors(np.minimum(arms, 1), way) for way in range(4))
        leaving = self._of(ways & ~links)
        avenues = self._any(self.approaches & ~leaving) & self._any(leaving & ~self.approaches)
        is_crossing = self._of((arms == CROSSROADS) & (touching == 0)) | (avenues > 0)
        arriving = self._any(self.approaches)
        is_lit = is_crossing & (arriving & ACROSS > 0) & (arriving & UPRIGHT > 0)
        kinds = (is_lit & self.takes_control & settings.lights) * np.uint8(JunctionControl.LIGHTS)
        for setting in settings.junctions:
            kinds[self.junction[self.index_of(setting.tile)]] = setting.control
        self.kinds: Grid = kinds[self.junction]

        # The first tile of each set of lights, and for each tile its set, or -1.
        is_first = (self.kinds == JunctionControl.LIGHTS) & (
            self.junction == np.arange(len(self.cells))
        )
        self.lights: Indices = self.cells[is_first]
        self.signal: Indices = np.where(is_first, np.cumsum(is_first) - 1, -1)[self.junction]
        # By set of lights, for those that have a setting.
        self.plans = {
            int(self.signal[self.index_of(setting.tile)]): setting
            for setting in settings.junctions
            if setting.control == JunctionControl.LIGHTS
        }

    def stages_of(self, signal: int) -> tuple[StageSetting, ...]:
        return self.plans[signal].stages if signal in self.plans else USUAL_STAGES

    def tiles_of(self, tile: Tile) -> list[Tile]:
        """All those of the junction that this tile is part of, if it takes a control."""
        first = self.junction[self.index_of(tile)]
        end = np.searchsorted(self.cells, self.cells[first] + MOST_TILES * self._width)
        own = self.cells[first:end][self.junction[first:end] == first]
        return [divmod(cell, self._width)[::-1] for cell in own.tolist()]

    def index_of(self, tile: Tile) -> int:
        """A junction tile's place in these arrays, or -1 for any other tile."""
        cell = tile[1] * self._width + tile[0]
        index = int(self.cells.searchsorted(cell))
        return index if index < len(self.cells) and self.cells[index] == cell else -1

    def _of(self, grid: np.ndarray) -> np.ndarray:
        return np.asarray(grid.ravel()[self.cells])

    def _any(self, bits: np.ndarray) -> Grid:
        """For each tile, the bits that any tile of its junction has."""
        found = bits.astype(np.uint8)
        others = np.flatnonzero(self.junction != np.arange(len(self.cells)))
        np.bitwise_or.at(found, self.junction[others], found[others])
        return found[self.junction]
