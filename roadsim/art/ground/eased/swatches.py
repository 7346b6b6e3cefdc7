"""The images that strokes are painted with. Their roads run east, like those of features."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Final, NamedTuple

import numpy as np

from roadsim.art.color.colors import Colors
from roadsim.art.ground.eased.inks import CLEAR, LIGHT, Inks, inks_of, mixes_of
from roadsim.art.ground.eased.unlining import unlined
from roadsim.art.ground.rules import Rules
from roadsim.art.tiles.features import SPAN_TILES
from roadsim.art.tiles.stock import Stock
from roadsim.art.tiles.tileset import TileSet, fitted
from roadsim.city.grid import (
    ACROSS,
    CROSSROADS,
    CURB_OFFSET_M,
    EAST,
    GRASS,
    SOUTH,
    STEP_X,
    STEP_Y,
    TILE_M,
)

_TEE: Final = ACROSS | 1 << SOUTH
_CURB_M: Final = 0.3  # its width
_BESIDE_LAMP: Final = 0.4  # the share of a tee, at either end, that is clear of its lamp
_TURNING_CIRCLE_M: Final = 7.2  # with its sidewalk


class Swatch(NamedTuple):
    inks: Inks
    corner: complex  # in pixels from the middle of its tile


class Swatches:
    def __init__(self, tileset: TileSet, stock: Stock, rules: Rules) -> None:
        self._features, self._stock, self._rules = tileset.features, stock, rules
        self.px, self._colors = tileset.tile_px, tileset.colors
        self.mixes = stock.get("mixes", lambda: mixes_of(tileset.colors))

    def road(self, feature: str, roll: int, is_unlined: int = 0, quarter_turns: int = 0) -> Swatch:
        """A straight, with this feature on it if one is named."""

        def make() -> Swatch:
            inks = self._picture(ACROSS, roll)
            if feature:
                middle = np.s_[self.px : 2 * self.px]
                over = self._feature(feature, roll, quarter_turns)[middle, middle]
                inks = self.mixes.laid[over, self._colors.unlit[inks]].astype(np.uint16)
            if is_unlined:
                inks = unlined(inks, ACROSS)
            if feature == "avenue":  # the ground shows as its median, however wide that is
                inks[: self._to_px(TILE_M / 2 - CURB_OFFSET_M - _CURB_M)] = CLEAR
            return self._strip(inks)

        return self._kept(("road", feature, roll, is_unlined), make)

    def paving(self, is_motorway: bool) -> Swatch:
        """A long road with neither lines nor lamps, made from the closed side of a tee."""

        def make() -> Swatch:
            end = round(self.px * _BESIDE_LAMP)
            tees = [self._colors.unlit[self._picture(_TEE, roll)] for roll in (2, 3, 3, 2, 3)]
            long = np.hstack([part for tee in tees for part in (tee[:, :end], tee[:, -end:])])
            halves = long[: self.px - self.px // 2], long[: self.px // 2][::-1, ::-1]
            inks = np.vstack(halves).astype(np.uint16)
            if is_motorway:
                edge = self._to_px(TILE_M / 2 - CURB_OFFSET_M + 2 * _CURB_M)
                rows = np.r_[:edge, -edge:0]
                side = self._colors.unlit[self.road("motorway", 0).inks[1:-1][rows]]
                inks[rows] = side[:, np.arange(inks.shape[1]) % self.px]
            return self._strip(inks)

        return self._kept(("paving", is_motorway), make)

    def asphalt(self) -> Swatch:
        """The same, from curb to curb."""
        edge = self._to_px(TILE_M / 2 - CURB_OFFSET_M + _CURB_M) + 1
        return self._kept("asphalt", lambda: self._strip(self.paving(False).inks[edge:-edge]))

    def lamplight(self) -> Swatch:
        """That of a crossroads, and nothing else of it."""
        strengths = self._colors.pool_of[self._picture(CROSSROADS, 3)].astype(np.uint16)
        return _cropped(np.where(strengths, LIGHT + strengths, CLEAR))

    def dead_end(self) -> Swatch:
        """Entered from the east."""
        inks, at = self._picture(1 << EAST, 0), np.arange(self.px) + 0.5 - self.px / 2
        inks[(np.hypot(at, at[:, None]) > self._to_px(_TURNING_CIRCLE_M)) & (at < 0)] = CLEAR
        return self._strip(inks)

    def turning_circle(self) -> Swatch:
        """The closed half of a dead end, twice."""
        west = self._colors.unlit[self._picture(1 << EAST, 0)].astype(np.uint16)
        at = np.arange(self.px) + 0.5 - self.px / 2
        inks = np.where(at < 0, west, west[::-1, ::-1])
        inks[np.hypot(at, at[:, None]) > self.px / 2] = CLEAR
        return _cropped(inks)

    def marking(self, name: str) -> Swatch:
        """A feature whose thin lines all stay, however small the tiles are."""

        def make() -> Swatch:
            inks, drawn = self._feature(name, 0, 0), inks_of(self._features[name][0])
            if len(drawn) > len(inks):
                rows, columns = np.nonzero(drawn != CLEAR)
                places = (each * len(inks) // len(drawn) for each in (rows, columns))
                kept = np.full_like(inks, CLEAR)
                kept[tuple(places)] = drawn[rows, columns]
                inks = np.where(inks == CLEAR, kept, inks)
            return _cropped(inks)

        return self._kept(("marking", name), make)

    def feature(self, name: str, roll: int = 0, quarter_turns: int = 0) -> Swatch:
        return self._kept(
            (name, roll, quarter_turns), lambda: _cropped(self._feature(name, roll, quarter_turns))
        )

    def building(self, code: int, roll: int, streets: int, side_px: int) -> Swatch:
        """Made smaller. `streets` has a bit for each side that it may face."""
        sides = [(STEP_X[way], STEP_Y[way]) for way in range(4) if streets >> way & 1]
        stack = self._rules.stack_among(code, roll, dict.fromkeys(sides, CROSSROADS))

        def make() -> Swatch:
            inks = self._rules.flattened(stack)
            for _ in ("rows", "columns"):
                inks = _squeezed(inks, side_px, self._colors).T
            return Swatch(inks.astype(np.uint16), -side_px / 2 * (1 + 1j))

        return self._kept((stack, side_px), make)

    def shadow(self, code: int, side_px: int) -> Swatch:
        """What such a building casts on its neighbors."""

        def cast(dx: int, dy: int) -> Inks:
            stack = self._rules.stack_among(GRASS, 0, {(-dx, -dy): code})
            return CLEAR + self._rules.shadow_of(stack).astype(np.uint16)

        inks = np.block([[cast(0, 0), cast(1, 0)], [cast(0, 1), cast(1, 1)]])
        kept = np.r_[:side_px, self.px : 2 * self.px]
        return _cropped(inks[kept][:, kept], -side_px / 2 * (1 + 1j))

    def _picture(self, code: int, roll: int) -> Inks:
        return self._rules.flattened(self._rules.stack_among(code, roll, {})).astype(np.uint16)

    def _feature(self, name: str, roll: int, quarter_turns: int) -> Inks:
        variants = self._features[name]
        return inks_of(fitted(variants[roll % len(variants)], SPAN_TILES * self.px, quarter_turns))

    def _strip(self, inks: Inks) -> Swatch:
        """Its sides fade into the ground, and its ends meet the next."""
        inks = np.pad(inks, ((1, 1), (0, 0)), constant_values=CLEAR)
        return Swatch(inks, -complex(*inks.shape[::-1]) / 2)

    def _to_px(self, length_m: float) -> int:
        return round(length_m * self.px / TILE_M)

    def _kept(self, name: Hashable, make: Callable[[], Swatch]) -> Swatch:
        return self._stock.get(("swatch", name), make)


def _cropped(inks: Inks, corner: complex | None = None) -> Swatch:
    """To what is not clear, and a border. With no `corner`, its tile is in its middle."""
    corner = -complex(*inks.shape[::-1]) / 2 if corner is None else corner
    rows, columns = np.nonzero(inks != CLEAR)
    if not len(rows):
        return Swatch(np.zeros((0, 0), np.uint16), 0j)
    part = inks[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    corner += complex(columns.min() - 1, rows.min() - 1)
    return Swatch(np.pad(part.astype(np.uint16), 1, constant_values=CLEAR), corner)


def _squeezed(pixels: np.ndarray, rows: int, colors: Colors) -> np.ndarray:
    """Here and there it loses the row most like the one before, so that edges and windows stay."""
    day = colors.brightness[pixels]
    news = np.append(np.inf, abs(day[1:] - day[:-1]).sum(axis=1))
    bands = np.arange(len(pixels)) * (len(pixels) - rows) // len(pixels)
    order = np.lexsort((news, bands))
    is_kept = np.ones(len(pixels), np.bool_)
    is_kept[order[np.searchsorted(bands, np.arange(len(pixels) - rows))]] = False
    return pixels[is_kept]
