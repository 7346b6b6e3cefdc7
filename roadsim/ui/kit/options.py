"""What was asked for on the command line, which holds for every game played in the window."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from roadsim.art.tiles.tileset import TileSet, tileset_for
from roadsim.mapfile.city_map import CityMap
from roadsim.runtime.live.recorder import Recorder


@dataclass(frozen=True)
class Options:
    tiles: Path | None = None
    palette: Path | None = None
    recorder: Recorder | None = None

    def art_for(self, city: CityMap) -> TileSet:
        return tileset_for(city, self.tiles, self.palette)
