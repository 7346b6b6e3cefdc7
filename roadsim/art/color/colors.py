"""From palette indices to the screen: hours of the day, car paints and palette cycling."""

from __future__ import annotations

from functools import cache
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.art.color import ramps
from roadsim.art.color.daylight import Daylight, relight, under_sky
from roadsim.art.color.matching import is_recoloring, nearest
from roadsim.art.color.palette import read_palette
from roadsim.base import assets
from roadsim.city import grid
from roadsim.city.settings import Settings

BUNDLED_PALETTE: Final = assets.PALETTES / "summer.pal"
CYCLE_STEPS_PER_S: Final = 6

# What each car paint puts in the place of the PAINT ramp.
_WHITE: Final = [ramps.GRAY[shade] for shade in (8, 10, 12, 13, 14, 15)]
PAINT_REMAPS: Final = (
    *(ramps.RED, ramps.BLUE, _WHITE, ramps.GRAY[8:14], ramps.TEAL[1:7], ramps.ORANGE),
    *(ramps.SAND[2:8], ramps.SLATE[4:10], ramps.BRICK[2:8], ramps.LEAF[3:9], ramps.PLUM),
    *(ramps.YELLOW, ramps.WATER[2:8], ramps.RED, ramps.GRASS[6:12], _WHITE),
)
_LINE_PAINTS: Final = (0, 11, 4, 10, 5, 14, 12, 8)  # bright, and none like a police car's

# Rows of the color table.
GROUND_ROW: Final = 0
PLAIN_ROW: Final = 1
CHARRED_ROW: Final = 2
FIRST_PAINT_ROW: Final = 3
ROWS: Final = FIRST_PAINT_ROW + len(PAINT_REMAPS)

MINIMAP_ENTRIES: Final = {
    grid.GRASS: ramps.GRASS[5],
    grid.HOUSES: ramps.STONE[5],
    grid.OFFICES: ramps.SLATE[6],
    grid.TREES: ramps.LEAF[4],
    grid.WATER: ramps.WATER[3],
    grid.STATION: ramps.BLUE[3],
    grid.APARTMENTS: ramps.BRICK[5],
    grid.SHOPS: ramps.SAND[3],
    grid.FACTORY: ramps.TEAL[4],
    grid.SCHOOL: ramps.ORANGE[4],
    grid.SQUARE: ramps.STONE[9],
    grid.ISLAND: ramps.GRASS[7],
}
MINIMAP_ROAD: Final = ramps.GRAY[3]


def paint_row(paint: int) -> int:
    return FIRST_PAINT_ROW + paint


def line_paint(settings: Settings, code: int) -> int:
    """Of a bus line, by its place among the map's."""
    place = next((nth for nth, line in enumerate(settings.buses) if line.code == code), 0)
    return _LINE_PAINTS[place % len(_LINE_PAINTS)]


@cache
def bundled_palette() -> NDArray[np.uint8]:
    palette = read_palette(BUNDLED_PALETTE)
    palette.flags.writeable = False
    return palette


class Colors:
    """A palette, ready to color the bundled art and the user's own.

    A recoloring of the bundled palette is used index for index. Any other is *foreign*: the
    ground uses its indices, so that tiles drawn for it are exact, and the bundled art is
    matched to its colors.
    """

    def __init__(self, palette: NDArray[np.uint8]) -> None:
        self.palette = palette
        self.is_foreign = not is_recoloring(palette, bundled_palette())
        self.in_layout = palette  # what each index of `ramps` looks like by day
        self.to_ground = np.arange(256, dtype=np.uint8)  # from an index of `ramps`
        self.surfaces = ramps.SURFACES  # the ground's plain, opaque entries
        self.shades = shade_table(bundled_palette())
        if self.is_foreign:
            self._adopt_foreign()
        self.pool_of, self.lit, self.unlit = self._lamplight()
        self.brightness = self.in_layout.sum(axis=1, dtype=np.int32)
        self._tables: dict[Daylight, NDArray[np.uint8]] = {}

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_tables": {}}  # another thread may be adding to them

    def _adopt_foreign(self) -> None:
        self.surfaces = own = range(len(self.palette))
        matched = nearest(bundled_palette(), self.palette, own)
        self.in_layout = self.palette[matched]
        # Water and lamps stay alive wherever the foreign palette leaves their entries free.
        taken = max(ramps.LIVE.start, len(own))
        self.to_ground[:taken] = matched[:taken]
        self.shades = self.to_ground[self.shades]
        self.shades[:, own] = nearest(_in_shadow(self.palette), self.palette, own)

    def _lamplight(self) -> tuple[NDArray[np.uint8], ...]:
        """For each of the ground's indices: its light, its twins by light, and its unlit twin."""
        pool_of, unlit = np.zeros(256, np.uint8), np.arange(256, dtype=np.uint8)
        lit = np.tile(unlit, (len(ramps.POOLS) + 1, 1))
        if self.surfaces.stop <= ramps.POOLS[0].start:
            twins = np.array([self.to_ground[list(ramps.STREET)], *ramps.POOLS])
            for strength, pool in enumerate(ramps.POOLS, 1):
                pool_of[pool], unlit[pool] = strength, twins[0]
                lit[strength, twins[:strength]] = pool
        return pool_of, lit, unlit

    def lit_as(self, pixels: NDArray[np.uint8], beneath: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """These pixels of the ground, in the lamplight that falls on the ones that they cover."""
        return np.asarray(self.lit[self.pool_of[beneath], pixels])

    def table(self, daylight: Daylight = Daylight.DAY, time_s: float = 0.0) -> NDArray[np.uint8]:
        """RGBA by [row, index]. Row 0 colors the ground, and the others color sprites."""
        if daylight not in self._tables:
            self._tables[daylight] = self._still_table(daylight)
        table = self._tables[daylight].copy()
        step = int(time_s * CYCLE_STEPS_PER_S)
        for ramp, shift in (
            (ramps.RIPPLE, step),
            (ramps.FOAM, step // 2),
            (ramps.BEACON, step // 4),
        ):
            rows = slice(PLAIN_ROW if ramp.start < self.surfaces.stop else GROUND_ROW, None)
            table[rows, ramp] = np.roll(table[rows, ramp], shift, axis=1)
        return table

    def minimap(self, daylight: Daylight = Daylight.DAY) -> NDArray[np.uint8]:
        """One flat color for each tile code."""
        entries = [MINIMAP_ENTRIES.get(code, MINIMAP_ROAD) for code in range(grid.CODES)]
        return _lifted(self.in_layout, daylight, day_share=0.55)[entries]

    def _still_table(self, daylight: Daylight) -> NDArray[np.uint8]:
        table = np.full((ROWS, 256, 4), 255, np.uint8)
        table[GROUND_ROW, :, :3] = relight(self.in_layout, daylight)
        if self.is_foreign:
            table[GROUND_ROW, self.surfaces, :3] = under_sky(self.palette, daylight).clip(0, 255)
        sprites = table[PLAIN_ROW:]
        sprites[..., :3] = _lifted(self.in_layout, daylight, day_share=0.65)
        sprites[:, ramps.CLEAR] = 0
        for ramp, opacities in ramps.OPACITY.items():
            sprites[:, ramp, 3] = np.multiply(opacities, 255)
        table[CHARRED_ROW] = table[PLAIN_ROW, _charred_remap()]
        for paint, remap in enumerate(PAINT_REMAPS):
            table[paint_row(paint), ramps.PAINT] = table[PLAIN_ROW, remap]
        return table


def _lifted(day: NDArray[np.uint8], daylight: Daylight, day_share: float) -> NDArray[np.uint8]:
    """Colors that keep some of the day, for what must still be told apart in the dark."""
    colors = relight(day, daylight)
    dimmed = slice(ramps.SURFACES.start, ramps.PAINT.stop)
    colors[dimmed] = colors[dimmed] * (1 - day_share) + day[dimmed] * day_share + 0.5
    return colors


def _in_shadow(colors: NDArray[np.uint8]) -> NDArray[np.float64]:
    """The colors under each strength of shadow."""
    return np.stack([colors * (1 - opacity) for opacity in ramps.OPACITY[ramps.SHADOW]])


def shade_table(palette: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Shadows by [strength, index]. They stay on a color's ramp, so they suit any recoloring."""
    shades = np.tile(np.arange(256, dtype=np.uint8), (len(ramps.SHADOW), 1))
    families = [(ramp, ramp) for ramp in (*ramps.SURFACE_RAMPS, ramps.STREET, *ramps.POOLS)]
    for ramp, darker in (*families, (ramps.RIPPLE, ramps.WATER), (ramps.FOAM, ramps.WATER)):
        shades[:, list(ramp)] = nearest(_in_shadow(palette[list(ramp)]), palette, darker)
    return shades


@cache
def _charred_remap() -> NDArray[np.uint8]:
    """Turns any vehicle into soot and rust, with its windows burnt out."""
    remap = np.arange(256, dtype=np.uint8)
    solid = range(ramps.SURFACES.start, ramps.SIGNALS.stop)
    remap[solid] = nearest(bundled_palette()[solid] * 0.45, bundled_palette(), ramps.GRAY)
    remap[ramps.PAINT] = (ramps.GRAY[0], *ramps.WOOD[1:4], ramps.STONE[4], ramps.WOOD[4])
    remap[ramps.GLASS] = ramps.GRAY[0]
    return remap
