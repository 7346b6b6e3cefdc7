"""From a city's tile codes to the images that draw it.

Each tile shows a stack: one base image, the overlays that its neighbors call for, and the pieces
of any street features. A city of any size has only a few thousand different stacks, so each is
flattened once, and the map is then one layer of indices into those.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.art.ground.gateways import with_outroads
from roadsim.art.ground.pieces import NO_OVERLAYS, Pieces
from roadsim.art.ground.roadworks import survey
from roadsim.art.noise import chessboard_rolls, scramble
from roadsim.art.tiles.folder import OPAQUE, UNCOVERED, TileImage
from roadsim.art.tiles.stock import Stock
from roadsim.art.tiles.tile_list import MAX_TESTS, NEIGHBORS, PARTS
from roadsim.art.tiles.tileset import MAX_VARIANTS, Layer, TileSet
from roadsim.city.city import City
from roadsim.city.grid import CODES, CROSSROADS, GRASS, ISLAND, TREES, WATER, Tile
from roadsim.city.streets import Grid

MAX_STACKS: Final = 16_000
MAX_SHEET_PX: Final = 8192
STRIP_TILES: Final = 1 << 18  # worked on at once, which bounds the memory on a huge map
_IS_BACKGROUND: Final = np.isin(range(CODES), [*range(CROSSROADS + 1), WATER, ISLAND])

Stack = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Ground:
    cells: NDArray[np.uint16]  # by [y, x]: which of `tiles` is drawn there
    tiles: NDArray[np.uint8]  # palette indices by [tile, row, column]

    @property
    def columns(self) -> int:
        return math.ceil(math.sqrt(len(self.tiles)))

    def sheet(self) -> NDArray[np.uint8]:
        """All the tiles as one image, `columns` of them in a row."""
        numbers = np.arange(math.ceil(len(self.tiles) / self.columns) * self.columns)
        return mosaic(self.tiles, (numbers % len(self.tiles)).reshape(-1, self.columns))


def mosaic(tiles: NDArray[np.uint8], cells: NDArray[np.integer]) -> NDArray[np.uint8]:
    """One image of `tiles`, laid out as `cells` says. Pixels may be indices or colors."""
    laid: NDArray[np.uint8] = tiles[cells].swapaxes(1, 2)
    return laid.reshape(len(cells) * tiles.shape[1], -1, *tiles.shape[3:])


def with_border(tiles: NDArray[np.uint8], left: int, top: int, rest: int) -> NDArray[np.uint8]:
    """Water carries straight on past the map's edge, and woods are mirrored in it."""
    widths = (top, rest), (left, rest)
    codes, mirrored = np.pad(tiles, widths, "edge"), np.pad(tiles, widths, "symmetric")
    below, right = top + tiles.shape[0], left + tiles.shape[1]
    for strip in (np.s_[:top], np.s_[below:], np.s_[:, :left], np.s_[:, right:]):
        land = np.where(mirrored[strip] == TREES, TREES, GRASS)
        codes[strip] = np.where(codes[strip] == WATER, WATER, land)
    return codes


def lay_ground(
    city: City, tileset: TileSet, border: tuple[int, int, int] = (0, 0, 0), origin: Tile = (0, 0)
) -> Ground:
    """`border` is as in `with_border`.

    Variants and large buildings are dealt by their place from `origin`, which must be even.
    """
    room = min(MAX_STACKS, (MAX_SHEET_PX // tileset.tile_px) ** 2)
    site, stock = survey(city, tileset.has_bridges), Stock.of(tileset)

    def bordered(codes: Grid) -> Grid:
        return with_outroads(with_border(codes, *border), city, border[:2])

    drawn, seen = bordered(site.by_tile(site.drawn)), bordered(site.by_tile(site.seen))
    bases = [[layer for layer in layers if not layer.is_overlay] for layers in tileset.layers]
    # A jumble of a map in very large tiles may not fit in a texture, and is then drawn plainer.
    for layers, variety, placements in (
        (tileset.layers, MAX_VARIANTS, site.placements),
        (tileset.layers, 6, site.placements),
        (tileset.layers, 2, site.placements),
        (bases, 2, site.placements),
        (bases, 2, []),
    ):
        if site.placements and not placements:
            drawn = seen = bordered(city.tiles)
        pieces = Pieces(tileset, stock, drawn.shape, border[:2])
        for placement in placements:
            pieces.lay(placement, origin, variety)
        stacker = _Stacker(tileset, layers, variety, origin, pieces, stock)
        cells = stacker.stack(drawn, seen, room)
        if len(stacker.stacks) <= room:
            break
    tiles = [
        stock.get(tuple(id(stacker.images[n]) for n in stack), partial(stacker.flattened, stack))
        for stack in stacker.stacks
    ]
    return Ground(cells, np.stack(tiles))


class _Stacker:
    """Numbers the different stacks of a map."""

    def __init__(
        self,
        tileset: TileSet,
        layers: list[list[Layer]],
        variety: int,
        origin: Tile,
        pieces: Pieces,
        stock: Stock,
    ) -> None:
        self.tileset = tileset
        self.layers = layers
        self.variety = variety
        self.origin = origin
        self.pieces = pieces
        self._stock = stock
        self.images = tileset.images + pieces.images
        self.stacks: dict[Stack, int] = {}
        self._choices: dict[tuple[int, int], tuple[Stack, ...]] = {}
        opaque = [stock.get(id(each), partial(_opaque_share, each)) for each in self.images]
        self._is_solid, self._is_shadow = [s == 1 for s in opaque], [s == 0 for s in opaque]
        # Each different test of a tile code has a bit. A layer applies where all its bits are set.
        self._passed = {offset: np.zeros((CODES, CODES), np.int64) for offset in NEIGHBORS.values()}
        self._needed: list[list[int]] = []
        self._has_part = np.zeros((CODES, len(PARTS)), bool)
        for code, own in enumerate(layers):
            tests = list(dict.fromkeys(test for layer in own for test in layer.condition.tests))
            for bit, test in enumerate(tests):
                self._passed[test.offset][code, list(test.codes)] |= 1 << bit
            self._needed.append(
                [sum(1 << tests.index(test) for test in layer.condition.tests) for layer in own]
            )
            self._has_part[code, [layer.condition.part for layer in own]] = True

    def stack(self, drawn: Grid, seen: Grid, room: int) -> NDArray[np.uint16]:
        """Each tile's stack number. Gives up once there are more stacks than `room`."""
        cells = np.zeros(drawn.shape, np.uint16)
        bordered = with_border(seen, 1, 1, 1)
        rows = max(2, STRIP_TILES // drawn.shape[1] // 2 * 2)
        for top in range(0, len(drawn), rows):
            if len(self.stacks) <= room:
                strip = np.s_[top : top + rows]
                cells[strip] = self._stack_strip(drawn[strip], bordered[top : top + rows + 2], top)
        return cells

    def flattened(self, stack: Stack) -> NDArray[np.uint8]:
        colors, pixels = self.tileset.colors, self.images[stack[0]].pixels.copy()
        for number in stack[1:]:
            overlay, cover = self.images[number]
            if number >= len(self.tileset.images):
                overlay = colors.lit_as(overlay, pixels)
            np.copyto(pixels, overlay, where=cover == OPAQUE)
            shaded = (cover != OPAQUE) & (cover != UNCOVERED)
            pixels[shaded] = colors.shades[cover[shaded] - 1, pixels[shaded]]
        return pixels

    def _stack_strip(self, drawn: Grid, bordered: Grid, top: int) -> NDArray[np.int32]:
        codes = drawn.astype(np.intp)
        height, width = codes.shape
        piles = self.pieces.pile_numbers[top : top + height]
        left, top = -self.origin[0], top - self.origin[1]
        parts = _parts(drawn, left, top)
        parts *= self._has_part[codes, parts]
        situations = (codes * len(PARTS) + parts) << MAX_TESTS
        pairs = codes * CODES
        for (dx, dy), passed in self._passed.items():
            neighbors = bordered[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]
            situations |= passed.take(pairs + neighbors)
        ordered = np.sort(situations, axis=None)
        distinct = ordered[np.diff(ordered, prepend=-1) != 0]
        cases = np.searchsorted(distinct, situations)
        kinds = [(situation, 0) for situation in distinct.tolist()]
        rolls = _rolls(parts, left, top) % self.variety
        if (is_piled := piles > 0).any():
            rolls[is_piled & _IS_BACKGROUND[drawn]] %= 2  # or the stacks would multiply
            both, places = np.unique(cases[is_piled] << 32 | piles[is_piled], return_inverse=True)
            cases[is_piled] = len(kinds) + places
            kinds += [(kinds[pair >> 32][0], pair & 0xFFFFFFFF) for pair in both.tolist()]
        cases *= self.variety
        cases += rolls
        numbers = np.zeros(len(kinds) * self.variety, np.int32)
        numbers[cases] = 1
        for case in np.flatnonzero(numbers).tolist():
            kind, roll = divmod(case, self.variety)
            numbers[case] = self._number(kinds[kind], roll)
        return numbers[cases]

    def _number(self, kind: tuple[int, int], roll: int) -> int:
        if kind not in self._choices:
            name = "applying", self.layers is self.tileset.layers, kind[0]
            applying = self._stock.get(name, partial(self._applying, kind[0]))
            self._choices[kind] = self._piled(applying, self.pieces.piles[kind[1]])
        stack = tuple([variants[roll % len(variants)] for variants in self._choices[kind]])
        return self.stacks.setdefault(stack, len(self.stacks))

    def _piled(self, choices: tuple[Stack, ...], pile: tuple[int, ...]) -> tuple[Stack, ...]:
        """Pieces lie over a character's images, but under those that are nothing but shadow."""
        if not pile:
            return choices
        shadows = [each for each in choices[1:] if all(self._is_shadow[n] for n in each)]
        laid = [choices[0]]
        if NO_OVERLAYS not in pile:
            laid += [each for each in choices[1:] if each not in shadows]
        for number in (len(self.tileset.images) + piece for piece in pile if piece != NO_OVERLAYS):
            laid = [(number,)] if self._is_solid[number] else [*laid, (number,)]
        return *laid, *shadows

    def _applying(self, situation: int) -> tuple[Stack, ...]:
        """The variants of the strictest bases that apply, then those of each overlay that does."""
        code, part = divmod(situation >> MAX_TESTS, len(PARTS))
        applying = [
            layer
            for layer, needed in zip(self.layers[code], self._needed[code], strict=True)
            if situation & needed == needed and layer.condition.part in (0, part)
        ]
        bases = [layer for layer in applying if not layer.is_overlay]
        strictest = max(layer.condition.strictness for layer in bases)
        pooled = [
            n for base in bases if base.condition.strictness == strictest for n in base.variants
        ]
        return tuple(pooled), *(layer.variants for layer in applying if layer.is_overlay)


def _opaque_share(image: TileImage) -> float:
    return float((image.cover == OPAQUE).mean())


def _parts(codes: NDArray[np.uint8], left: int, top: int) -> NDArray[np.uint8]:
    """Which piece of a larger building each tile may be. They form within 2x2 plots."""
    parts = np.zeros(codes.shape, np.uint8)
    rows, columns = (size // 2 for size in codes.shape)
    corners = [np.s_[y : 2 * rows : 2, x : 2 * columns : 2] for y in (0, 1) for x in (0, 1)]
    dice = scramble(np.arange(columns) + left // 2, np.arange(rows)[:, None] + top // 2, 1)
    shapes = (
        (("nw", "ne", "sw", "se"), (0, 1, 2, 3), dice % 8 < 5),
        (("w", "e"), (0, 1), dice >> 3 & 1),
        (("w", "e"), (2, 3), dice >> 4 & 1),
        (("n", "s"), (0, 2), dice >> 5 & 3),
        (("n", "s"), (1, 3), dice >> 7 & 3),
    )
    for names, places, chosen in shapes:
        fits = chosen.astype(bool)
        for place in places:
            fits &= (codes[corners[place]] == codes[corners[places[0]]]) & (
                parts[corners[place]] == 0
            )
        for name, place in zip(names, places, strict=True):
            parts[corners[place]][fits] = PARTS.index(name)
    return parts


def _rolls(parts: NDArray[np.uint8], left: int, top: int) -> NDArray[np.int32]:
    """Each tile's roll of the die. The parts of one building share theirs."""
    wide, deep = (
        np.array([bool(set(part) & set(sides)) for part in PARTS]) for sides in ("we", "ns")
    )
    x = np.arange(left, left + parts.shape[1], dtype=np.int32) >> wide[parts]
    y = np.arange(top, top + len(parts), dtype=np.int32)[:, None] >> deep[parts]
    return chessboard_rolls(x, y)
