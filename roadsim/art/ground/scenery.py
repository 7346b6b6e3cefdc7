"""All that stands still in a city, made ready to be shown at any zoom with no further work."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Final

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from roadsim.art.color.daylight import Daylight
from roadsim.art.ground.gateways import with_outroads
from roadsim.art.ground.tiling import Ground, lay_ground, sheet_room, with_border
from roadsim.art.tiles.tileset import TileSet
from roadsim.city.city import City
from roadsim.city.grid import CROSSROADS, GRASS, TILE_M, Tile

BORDER_TILES: Final = 8  # of land and water, carried on round the map
_SMALLEST_OVERVIEW_PX: Final = 96
_MOST_PAINTED_TILES: Final = 16_000  # of eased roads, which take a moment

Pixels = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Scenery:
    """Its grids take in the border."""

    art: TileSet
    corner: Tile  # where the map's first tile is in the grids
    drift: Tile  # how far edits have moved the city since it was opened
    codes: NDArray[np.uint8]
    cells: NDArray[np.uint16]  # which picture on the sheet each tile shows
    sheet: Pixels  # palette indices
    overviews: dict[Daylight, list[Pixels]]  # a pixel for 2x2 tiles, for 4x4, and so on
    # If it has more eased roads than fit on the sheet, they are painted only round one tile.
    unpainted: Ground | None = None
    painted_round: Tile = (0, 0)
    painted_reach_tiles: int = 0

    def repainted(self, middle: Tile) -> Scenery:
        """Round another tile of the grids."""
        assert self.unpainted
        ground, room = self.unpainted, _room(self.unpainted, self.art)
        y, x = np.divmod(ground.to_paint, ground.cells.shape[1])
        away_tiles = np.maximum(abs(x - middle[0]), abs(y - middle[1]))
        reach = int(np.partition(away_tiles, room)[room])
        ground = ground.painted(np.flatnonzero(away_tiles < reach))
        return replace(
            self,
            cells=ground.cells,
            sheet=ground.sheet(),
            painted_round=middle,
            painted_reach_tiles=reach,
        )

    @property
    def coarsest(self) -> int:
        return len(self.overviews[Daylight.DAY])

    def flat_colors(self, daylight: Daylight, halvings: int, part: tuple[slice, slice]) -> Pixels:
        """RGBA, with a pixel for each tile, or for each square of 2**halvings tiles a side."""
        if halvings:
            return self.overviews[daylight][halvings - 1][part]
        return _flat(self.codes[part], self.art, daylight)

    def places_on_sheet(self, part: tuple[slice, slice]) -> NDArray[np.uint16]:
        """The column and row of each tile's picture."""
        rows, columns = np.divmod(self.cells[part], self.sheet.shape[1] // self.art.tile_px)
        return np.dstack([columns, rows]).astype(np.uint16)

    def rim_color(self, daylight: Daylight) -> list[int]:
        """The mean RGB of the outermost tiles."""
        rim = np.concatenate([self.codes[[0, -1]].ravel(), self.codes[:, [0, -1]].ravel()])
        return [round(part) for part in self.art.colors.minimap(daylight)[rim].mean(axis=0)]


def lay_scenery(city: City, art: TileSet, drift: Tile = (0, 0)) -> Scenery:
    """Buildings keep their looks from one edit to the next, as long as `drift` follows them."""
    left, top = (BORDER_TILES + tiles % 2 for tiles in drift)
    codes = with_outroads(
        with_border(_along_lines(city), left, top, BORDER_TILES), city, (left, top)
    )
    ground = lay_ground(city, art, (left, top, BORDER_TILES), (left + drift[0], top + drift[1]))
    overviews = {daylight: _overviews(_flat(codes, art, daylight)) for daylight in Daylight}
    unpainted = ground if len(ground.to_paint) > _room(ground, art) else None
    ground = unpainted or ground.painted()
    return Scenery(
        art, (left, top), drift, codes, ground.cells, ground.sheet(), overviews, unpainted
    )


def _room(ground: Ground, art: TileSet) -> int:
    return max(0, min(sheet_room(art) - len(ground.tiles), _MOST_PAINTED_TILES))


def _along_lines(city: City) -> NDArray[np.uint8]:
    """Its tiles, with each eased road on those that its line passes."""
    if city.is_plain or not len(city.alignment.cells):
        return city.tiles
    codes, (middles, ports, _) = city.tiles.copy(), city.alignment.eased
    codes.flat[city.alignment.cells] = GRASS
    points = np.append(middles, (middles[:, None] + ports) / 2) / TILE_M
    rows, columns = points.imag.clip(0, city.height - 1), points.real.clip(0, city.width - 1)
    codes[rows.astype(np.intp), columns.astype(np.intp)] = CROSSROADS
    return codes


def shrunk_sheet(scenery: Scenery, daylight: Daylight, tile_px: int) -> Pixels:
    """The sheet in RGBA, with smaller tiles."""
    art, picture = scenery.art, Image.fromarray(scenery.sheet)
    picture.putpalette(art.colors.table(daylight)[0, :, :3].tobytes())
    w, h = (side // art.tile_px * tile_px for side in picture.size)
    return np.asarray(picture.convert("RGB").resize((w, h), Image.Resampling.BOX).convert("RGBA"))


def _flat(codes: NDArray[np.uint8], art: TileSet, daylight: Daylight) -> Pixels:
    colors = np.pad(art.colors.minimap(daylight), ((0, 0), (0, 1)), constant_values=255)
    return colors.view(np.uint32)[codes].view(np.uint8)


def _overviews(pixels: Pixels) -> list[Pixels]:
    picture, overviews = Image.fromarray(pixels), []
    while max(picture.size) >= 2 * _SMALLEST_OVERVIEW_PX:
        picture = picture.reduce(2)
        overviews.append(np.asarray(picture))
    return overviews
