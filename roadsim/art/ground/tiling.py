"""From a city's tile codes to the images that draw it.

Each tile shows a stack: one base image, the overlays that its neighbors call for, and the pieces
of any street features. A city of any size has only a few thousand different stacks, so each is
flattened once, and the map is then one layer of indices into those. Eased roads, lanes and
barriers are then painted over that, and each tile that they touch gets a picture of its own.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.art.ground.eased.overpaint import Overpaint
from roadsim.art.ground.eased.strokes import Layer
from roadsim.art.ground.eased.swatches import Swatches
from roadsim.art.ground.eased.unlining import unlined
from roadsim.art.ground.gateways import with_outroads
from roadsim.art.ground.pieces import Pieces
from roadsim.art.ground.roadworks import survey
from roadsim.art.ground.rules import Rules, Stack
from roadsim.art.ground.site import VERGE
from roadsim.art.noise import chessboard_rolls, scramble
from roadsim.art.tiles.stock import Stock
from roadsim.art.tiles.tile_list import MAX_TESTS, PARTS
from roadsim.art.tiles.tileset import MAX_VARIANTS, TileSet
from roadsim.city.city import City
from roadsim.city.grid import CODES, CROSSROADS, GRASS, ISLAND, TREES, WATER, Tile
from roadsim.city.streets import Grid, Indices

MAX_STACKS: Final = 16_000
MAX_SHEET_PX: Final = 8192
STRIP_TILES: Final = 1 << 18  # worked on at once, which bounds the memory on a huge map
_IS_BACKGROUND: Final = np.isin(range(CODES), [*range(CROSSROADS + 1), WATER, ISLAND])


class _Unpainted(NamedTuple):
    overpaint: Overpaint
    beneath: NDArray[np.uint16]  # for each of its cells, which of the ground's tiles it goes over
    relined: Grid  # and the arms of a typed street there whose own line is to go, or 0
    shadows: dict[int, NDArray[np.uint8]]  # on those tiles, that fall on it too
    shades: NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Ground:
    """Until its eased roads are painted, it shows their characters."""

    cells: NDArray[np.uint16]  # by [y, x]: which of `tiles` is drawn there
    tiles: NDArray[np.uint8]  # palette indices by [tile, row, column]
    unpainted: _Unpainted | None = None

    @property
    def to_paint(self) -> Indices:
        """The places of those tiles, in reading order."""
        return self.unpainted.overpaint.cells if self.unpainted else np.zeros(0, np.intp)

    def painted(self, rows: Indices | None = None) -> Ground:
        """With eased roads on all of `to_paint`, or on these of them, which ascend."""
        if not self.unpainted:
            return self
        overpaint, beneath, relined, shadows, shades = self.unpainted
        rows = np.arange(len(beneath)) if rows is None else rows
        beneath, cells = beneath[rows], self.cells.copy()
        cells.flat[overpaint.cells[rows]] = len(self.tiles) + np.arange(len(rows))
        tiles = self.tiles[np.append(np.arange(len(self.tiles)), beneath)]
        own = tiles[len(self.tiles) :]
        for arms in np.setdiff1d(relined[rows], 0).tolist():
            own[relined[rows] == arms] = unlined(own[relined[rows] == arms], arms)
        shaded = {number: own[beneath == number] for number in shadows}
        overpaint.paint(rows, own, range(Layer.BUILDING))
        for number, shadow in shadows.items():
            under = own[beneath == number]
            is_new = (shadow > 0) & (under != shaded[number])
            own[beneath == number] = np.where(is_new, shades[shadow.clip(min=1) - 1, under], under)
        overpaint.paint(rows, own, [Layer.BUILDING])
        return Ground(cells, tiles)

    def part(self, x: int, y: int, width: int, height: int) -> Ground:
        """Painted, and with no tiles but its own."""
        rows, columns = np.divmod(self.to_paint, self.cells.shape[1])
        is_within = (x <= columns) & (columns < x + width) & (y <= rows) & (rows < y + height)
        whole = self.painted(np.flatnonzero(is_within)) if is_within.any() else self
        cells = whole.cells[y : y + height, x : x + width]
        is_used = np.zeros(len(whole.tiles), bool)
        is_used[cells] = True
        return Ground((np.cumsum(is_used) - 1).astype(np.uint16)[cells], whole.tiles[is_used])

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
    site, stock = survey(city, tileset.has_bridges), Stock.of(tileset)
    room = min(MAX_STACKS, sheet_room(tileset) * (3 if site.has_strokes else 4) // 4)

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
        if is_bare := bool(site.placements and not placements):
            drawn = seen = bordered(city.tiles)
        pieces = Pieces(tileset, stock, drawn.shape, border[:2])
        for placement in placements:
            pieces.lay(placement, origin, variety)
        rules = stock.get(("rules", has_overlays), partial(Rules, tileset, stock, has_overlays))
        stacker = _Stacker(rules, variety, origin, pieces)
        cells = stacker.stack(drawn, seen, room)
        if len(stacker.stacks) <= room:
            break
    stacks, unpainted = list(stacker.stacks), None
    if site.has_strokes and not is_bare:
        overpaint = Overpaint(
            site, Swatches(tileset, stock, rules), rules.takes_shadows[drawn], border[:2], origin
        )
        beneath = cells.flat[overpaint.cells]
        shadows = {n: rules.shadow_of(stacks[n]) for n in np.unique(beneath).tolist()}
        shadows = {number: shadow for number, shadow in shadows.items() if shadow.any()}
        y, x = np.divmod(overpaint.cells, cells.shape[1])
        relined = site.lines_to_remove(x - border[0], y - border[1])
        unpainted = _Unpainted(overpaint, beneath, relined, shadows, tileset.colors.shades)
        typed = bordered(city.tiles).flat[overpaint.cells]
        is_moved = bordered(site.by_tile(site.is_moved.view(np.uint8))).flat[overpaint.cells] == 1
        cells.flat[overpaint.cells[is_moved]] = len(stacks) + typed[is_moved].astype(np.uint16)
        stacks += [rules.stack_among(code, 0, {}) for code in range(CODES)]
    tiles = [stock.get(stack, partial(rules.flattened, stack)) for stack in stacks]
    return Ground(cells, np.array(tiles), unpainted)


def sheet_room(tileset: TileSet) -> int:
    """How many tiles fit in a texture, and can be numbered."""
    return min((MAX_SHEET_PX // tileset.tile_px) ** 2, 255**2)


class _Stacker:
    """Numbers the different stacks of a map."""

    def __init__(self, rules: Rules, variety: int, origin: Tile, pieces: Pieces) -> None:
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
        pairs = codes * (VERGE + 1)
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
            fits &= codes[corners[place]] == codes[corners[places[0]]]
            fits &= parts[corners[place]] == 0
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
