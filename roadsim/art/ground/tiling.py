"""From a city's tile codes to the images that draw it.

Each tile shows a stack: one base image, the overlays that its neighbors call for, and the pieces
of any street features. A city of any size has only a few thousand different stacks, so each is
flattened once, and the map is then one layer of indices into those.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache, partial
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.art.ground.gateways import with_outroads
from roadsim.art.ground.pieces import NO_OVERLAYS, Pieces
from roadsim.art.ground.roadworks import survey
from roadsim.art.noise import chessboard_rolls, scramble
from roadsim.art.tiles.folder import OPAQUE, UNCOVERED
from roadsim.art.tiles.stock import Stock
from roadsim.art.tiles.tile_list import MAX_TESTS, NEIGHBORS, PARTS
from roadsim.art.tiles.tileset import MAX_VARIANTS, TileSet
from roadsim.city.city import City
from roadsim.city.grid import CODES, CROSSROADS, GRASS, ISLAND, TREES, WATER, Tile
from roadsim.city.streets import Grid

MAX_STACKS: Final = 16_000
MAX_SHEET_PX: Final = 8192
STRIP_TILES: Final = 1 << 18  # worked on at once, which bounds the memory on a huge map
_IS_BACKGROUND: Final = np.isin(range(CODES), [*range(CROSSROADS + 1), WATER, ISLAND])

Stack = tuple[int, ...]  # images, by their numbers in the stock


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
    # A jumble of a map in very large tiles may not fit in a texture, and is then drawn plainer.
    for has_overlays, variety, placements in (
        (True, MAX_VARIANTS, site.placements),
        (True, 6, site.placements),
        (True, 2, site.placements),
        (False, 2, site.placements),
        (False, 2, []),
    ):
        if site.placements and not placements:
            drawn = seen = bordered(city.tiles)
        pieces = Pieces(tileset, stock, drawn.shape, border[:2])
        for placement in placements:
            pieces.lay(placement, origin, variety)
        rules = stock.get(("rules", has_overlays), partial(_Rules, tileset, stock, has_overlays))
        stacker = _Stacker(rules, variety, origin, pieces)
        cells = stacker.stack(drawn, seen, room)
        if len(stacker.stacks) <= room:
            break
    tiles = [stock.get(stack, partial(rules.flattened, stack)) for stack in stacker.stacks]
    return Ground(cells, np.array(tiles))


class _Rules:
    """Which stack a tile shows. It remembers its answers, which hold for any city."""

    def __init__(self, tileset: TileSet, stock: Stock, has_overlays: bool) -> None:
        # Not the tile set itself, whose stock would then keep it alive.
        self._colors, self._own_images = tileset.colors, len(tileset.images)
        self._images = stock.images
        self._layers = [
            [layer for layer in own if has_overlays or not layer.is_overlay]
            for own in tileset.layers
        ]
        self.stack_of, self._choices = cache(self._stack_of), cache(self._find_choices)
        self._opaque_share = cache(lambda n: float((stock.images[n].cover == OPAQUE).mean()))
        # Each different test of a tile code has a bit. A layer applies where all its bits are set.
        self.passed = {offset: np.zeros((CODES, CODES), np.int64) for offset in NEIGHBORS.values()}
        self.has_part = np.zeros((CODES, len(PARTS)), bool)
        self._needed: list[list[int]] = []
        for code, own in enumerate(self._layers):
            tests = list(dict.fromkeys(test for layer in own for test in layer.condition.tests))
            for bit, test in enumerate(tests):
                self.passed[test.offset][code, list(test.codes)] |= 1 << bit
            self._needed.append(
                [sum(1 << tests.index(test) for test in layer.condition.tests) for layer in own]
            )
            self.has_part[code, [layer.condition.part for layer in own]] = True

    def flattened(self, stack: Stack) -> NDArray[np.uint8]:
        pixels = self._images[stack[0]].pixels.copy()
        for number in stack[1:]:
            overlay, cover = self._images[number]
            if number >= self._own_images:
                overlay = self._colors.lit_as(overlay, pixels)
            np.copyto(pixels, overlay, where=cover == OPAQUE)
            shaded = (cover != OPAQUE) & (cover != UNCOVERED)
            pixels[shaded] = self._colors.shades[cover[shaded] - 1, pixels[shaded]]
        return pixels

    def _stack_of(self, situation: int, pile: Stack, roll: int) -> Stack:
        return tuple(variants[roll % len(variants)] for variants in self._choices(situation, pile))

    def _find_choices(self, situation: int, pile: Stack) -> tuple[Stack, ...]:
        """Pieces lie over a character's images, but under those that are nothing but shadow."""
        if not pile:
            return self._applying(situation)
        base, *overlays = self._choices(situation, ())
        shadows = [each for each in overlays if not any(map(self._opaque_share, each))]
        laid = [base]
        if NO_OVERLAYS not in pile:
            laid += [each for each in overlays if each not in shadows]
        for number in (piece for piece in pile if piece != NO_OVERLAYS):
            laid = [(number,)] if self._opaque_share(number) == 1 else [*laid, (number,)]
        return *laid, *shadows

    def _applying(self, situation: int) -> tuple[Stack, ...]:
        """The variants of the strictest bases that apply, then those of each overlay that does."""
        code, part = divmod(situation >> MAX_TESTS, len(PARTS))
        applying = [
            layer
            for layer, needed in zip(self._layers[code], self._needed[code], strict=True)
            if situation & needed == needed and layer.condition.part in (0, part)
        ]
        bases = [layer for layer in applying if not layer.is_overlay]
        strictest = max(layer.condition.strictness for layer in bases)
        pooled = [
            n for base in bases if base.condition.strictness == strictest for n in base.variants
        ]
        return tuple(pooled), *(layer.variants for layer in applying if layer.is_overlay)


class _Stacker:
    """Numbers the different stacks of a map."""

    def __init__(self, rules: _Rules, variety: int, origin: Tile, pieces: Pieces) -> None:
        self._rules, self._variety, self._origin, self._pieces = rules, variety, origin, pieces
        self.stacks: dict[Stack, int] = {}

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

    def _stack_strip(self, drawn: Grid, bordered: Grid, top: int) -> NDArray[np.int32]:
        codes, rules, variety = drawn.astype(np.intp), self._rules, self._variety
        height, width = codes.shape
        piles = self._pieces.pile_numbers[top : top + height]
        left, top = -self._origin[0], top - self._origin[1]
        parts = _parts(drawn, left, top)
        parts *= rules.has_part[codes, parts]
        situations = (codes * len(PARTS) + parts) << MAX_TESTS
        pairs = codes * CODES
        for (dx, dy), passed in rules.passed.items():
            neighbors = bordered[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]
            situations |= passed.take(pairs + neighbors)
        ordered = np.sort(situations, axis=None)
        distinct = ordered[np.diff(ordered, prepend=-1) != 0]
        cases = np.searchsorted(distinct, situations)
        kinds: list[tuple[int, Stack]] = [(situation, ()) for situation in distinct.tolist()]
        rolls = _rolls(parts, left, top) % variety
        if (is_piled := piles > 0).any():
            rolls[is_piled & _IS_BACKGROUND[drawn]] %= 2  # or the stacks would multiply
            both, places = np.unique(cases[is_piled] << 32 | piles[is_piled], return_inverse=True)
            cases[is_piled] = len(kinds) + places
            kinds += [
                (kinds[pair >> 32][0], self._pieces.piles[pair & 0xFFFFFFFF])
                for pair in both.tolist()
            ]
        cases *= variety
        cases += rolls
        numbers = np.zeros(len(kinds) * variety, np.int32)
        numbers[cases] = 1
        found = np.flatnonzero(numbers)
        stacks = [rules.stack_of(*kinds[n // variety], n % variety) for n in found.tolist()]
        numbers[found] = [self.stacks.setdefault(stack, len(self.stacks)) for stack in stacks]
        return numbers[cases]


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
