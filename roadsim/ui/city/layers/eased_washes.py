"""A wash has a color for each tile. On an eased road, that goes where the tile's road lies."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.cells import arm_bits
from roadsim.city.city import City
from roadsim.city.easing.alignment import Points, centers_of
from roadsim.city.grid import HALF_TILE_M, TILE_M
from roadsim.city.streets import Indices
from roadsim.ui.city.layers.washes import OFF_ROAD, Patch
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas

Colors = NDArray[np.uint8]

_FINER: Final = 5  # than the tiles, each way, is the grid that says whose road a place is on
_ALONG: Final = np.array([0.125, 0.375, 0.625, 0.875])  # from a tile's middle to a port
_ASIDE_M: Final = np.array([-4.0, 4.0, -2.0, 2.0, 0.0])  # of which the last count most


class EasedPatch:
    """The eased tiles of a patch. From very far it has none, since a tile is but a speck."""

    def __init__(self, city: City, patch: Patch) -> None:
        self._city, self._patch, cells = city, patch, city.alignment.cells
        rows = np.arange(*np.searchsorted(cells, np.multiply((patch.y, patch.bottom), city.width)))
        y, x = np.divmod(cells[rows], city.width)
        is_within = (patch.x <= x) & (x < patch.right) & (patch.stride == 1)
        self._rows, self._where = rows[is_within], (y[is_within] - patch.y, x[is_within] - patch.x)
        self._tiles, self._kites_m = _kites_m(city, self._rows)

    def sums(
        self, x_m: NDArray[Any], y_m: NDArray[Any], values: NDArray[Any]
    ) -> NDArray[np.float64]:
        """As the patch's own, but what is on an eased road counts for that road's tile."""
        if not len(self._rows):
            return self._patch.sums(x_m, y_m, values)
        points, alignment = x_m + 1j * y_m, self._city.alignment
        owners = self._owners[self._places(points)]
        centers = centers_of(alignment.cells[self._rows], self._city.width)
        points = np.where(owners < 0, points, centers[owners])
        sums = self._patch.sums(points.real, points.imag, values)
        sums[self._where] *= (
            HALF_TILE_M * (self._arms != 0).sum(axis=1) / abs(self._arms).sum(axis=1)
        )
        return sums

    def parted(self, colors: Colors) -> tuple[Colors, Colors]:
        """A wash without these tiles, and their colors. One color for all stays as it is."""
        if colors.size == 4:
            return colors, colors[0, :0]
        lifted = colors[self._where]
        colors[self._where] = OFF_ROAD
        return colors, lifted

    def draw(self, canvas: Canvas, camera: Camera, colors: Colors) -> None:
        """Over the rest of the wash, so that the two together come to each tile's color."""
        if len(colors):
            wanted, beneath = _premultiplied(colors), _premultiplied(np.array([OFF_ROAD]))
            let_through = np.minimum((1 - wanted[:, 3:]) / (1 - beneath[:, 3:]), 1)
            paints = (wanted - beneath * let_through).clip(min=0)
            corners = self._kites_m * camera.points_per_m + complex(*camera.to_screen(0, 0))
            canvas.kites(corners, paints[self._tiles])

    @cached_property
    def _arms(self) -> Points:
        middles, ports, _ = self._city.alignment.eased
        return ports[self._rows] - middles[self._rows, None]

    @cached_property
    def _owners(self) -> NDArray[np.int32]:
        """On the finer grid, the number of a tile here, or -1. Its rim is for all beyond it."""
        x, y, right, bottom, _ = self._patch
        owners = np.full(((bottom - y) * _FINER + 2, (right - x) * _FINER + 2), -1, np.int32)
        tiles, arms = np.nonzero(self._arms)
        middles, along = (
            self._city.alignment.eased.middles[self._rows[tiles]],
            self._arms[tiles, arms],
        )
        spots = middles + along * (_ALONG[:, None] + 1j * _ASIDE_M[:, None, None] / abs(along))
        owners[self._places(spots)] = tiles
        owners[[0, -1]] = owners[:, [0, -1]] = -1
        return owners

    def _places(self, points: Points) -> tuple[Indices, Indices]:
        x, y, right, bottom, _ = self._patch
        at = (points / TILE_M - complex(x, y)) * _FINER + (1 + 1j)
        rows, columns = (
            at.imag.clip(0, (bottom - y) * _FINER + 1),
            at.real.clip(0, (right - x) * _FINER + 1),
        )
        return rows.astype(np.intp), columns.astype(np.intp)


eased_in: Final = lru_cache(maxsize=1)(EasedPatch)


def _premultiplied(colors: NDArray[np.uint8]) -> NDArray[np.float64]:
    shares = colors / 255
    shares[:, :3] *= shares[:, 3:]
    return shares


def _kites_m(city: City, rows: Indices) -> tuple[Indices, Points]:
    """For each arm: its tile, and from that one's middle across its port and on to the next."""
    middles, ports, facings = (part[rows] for part in city.alignment.eased)
    has_arm = arm_bits(city.arms.flat[city.alignment.cells[rows]]) == 1
    # A dead end gets a second port, at its far side.
    ends = np.flatnonzero(has_arm.sum(axis=1) == 1)
    arms = has_arm[ends].argmax(axis=1)
    ports[ends, arms ^ 2] = 2 * middles[ends] - ports[ends, arms]
    facings[ends, arms ^ 2], has_arm[ends, arms ^ 2] = -facings[ends, arms], True
    tiles, arms = np.nonzero(has_arm)
    onward = (
        arms + 1 + has_arm[tiles[:, None], (arms[:, None] + (1, 2, 3)) & 3].argmax(axis=1)
    ) & 3
    lefts, rights = ports - 1j * HALF_TILE_M * facings, ports + 1j * HALF_TILE_M * facings
    corners = middles[tiles], lefts[tiles, arms], rights[tiles, arms], lefts[tiles, onward]
    return tiles, np.column_stack(corners)
