"""A city as understood: a grid of tile codes, with its settings."""

from __future__ import annotations

import operator
from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from roadsim.base.errors import RoadsimError
from roadsim.city.courses import Course, Style, courses_of, road_middle
from roadsim.city.easing.alignment import Alignment, Points, as_typed
from roadsim.city.easing.decks import Decks, decks_of
from roadsim.city.easing.easing import TypedRoads, ease
from roadsim.city.easing.plots import Plots, plots_of
from roadsim.city.gateways import tiles_beyond
from roadsim.city.gazetteer import Gazetteer
from roadsim.city.grid import (
    CROSSROADS,
    HALF_TILE_M,
    ISLAND,
    TILE_M,
    Form,
    Tile,
    center_of,
)
from roadsim.city.lanes.sections import Ground, Sections
from roadsim.city.reach import Reach, reach_of
from roadsim.city.roads import Roads
from roadsim.city.rules.barriers import Barriers
from roadsim.city.rules.controls import Controls
from roadsim.city.rules.flyovers import upper_arms_of
from roadsim.city.rules.limits import limits_of
from roadsim.city.rules.one_ways import barred_runs
from roadsim.city.settings import Settings, Use
from roadsim.city.streets import Flags, Indices, Streets


@dataclass(frozen=True, eq=False)
class City:
    # Tile codes by [y, x]. Every road arm meets an arm of its neighbor.
    tiles: NDArray[np.uint8]
    settings: Settings = field(default_factory=Settings)
    # Each road tile's Form. A flyover has four arms, and an island the whole of its ring.
    forms: NDArray[np.uint8] = field(default_factory=lambda: np.zeros(0, np.uint8))

    def __post_init__(self) -> None:
        if not self.forms.size:
            object.__setattr__(self, "forms", np.zeros(self.tiles.shape, np.uint8))

    def __getstate__(self) -> dict[str, object]:
        """Of what is cached, which another thread may be adding to, only what takes long."""
        names = *(each.name for each in fields(self)), "alignment"
        return {name: vars(self)[name] for name in names if name in vars(self)}

    @property
    def width(self) -> int:
        return int(self.tiles.shape[1])

    @property
    def height(self) -> int:
        return int(self.tiles.shape[0])

    @cached_property
    def arms(self) -> NDArray[np.uint8]:
        """Each tile's arm bits by [y, x], and 0 off the road."""
        return self.tiles * (self.tiles <= CROSSROADS)

    @cached_property
    def upper_arms(self) -> NDArray[np.uint8]:
        """By [y, x], the arms of a flyover's road on top: ACROSS or UPRIGHT. Elsewhere 0."""
        return upper_arms_of(self.forms, self.settings.flyovers)

    @cached_property
    def has_roads(self) -> bool:
        return bool(self.arms.max())

    @cached_property
    def is_plain(self) -> bool:
        """Whether all its streets are two-way, open and alike, so that nothing need trace them."""
        settings = self.settings
        has_lines = settings.streets or settings.lanes or settings.barriers or settings.zones
        return not (has_lines or self.forms.any() or (self.tiles == ISLAND).any())

    @cached_property
    def courses(self) -> NDArray[np.uint16]:
        return courses_of(self.tiles, self.arms, self.forms)

    @cached_property
    def alignment(self) -> Alignment:
        """Rings, gateways and the bends that are not typed as diagonals keep their shape."""
        is_diagonal = (self.forms == Form.DIAGONAL) & ~self.ring_tiles
        if not is_diagonal.any():
            return as_typed(self.arms)
        is_bend = (np.bitwise_count(self.arms) == 2) & (self.arms % 5 > 0)
        is_fixed = (is_bend & ~is_diagonal) | self.ring_tiles
        for tile in self.gateways:
            is_fixed[tile[::-1]] = True
        return ease(
            TypedRoads(self.arms, self.ways, is_diagonal, self.forms == Form.FLYOVER, is_fixed)
        )

    @cached_property
    def plots(self) -> Plots:
        return plots_of(self.tiles, self.alignment)

    @cached_property
    def decks(self) -> Decks:
        return decks_of(self.upper_arms, self.alignment)

    @cached_property
    def streets(self) -> Streets:
        return Streets(self.arms, self.forms, self.barriers.turning_places)

    @cached_property
    def roads(self) -> Roads:
        return Roads(self.arms, self.forms)

    @cached_property
    def barriers(self) -> Barriers:
        return Barriers(self.roads, self.settings.barriers)

    @cached_property
    def sections(self) -> Sections:
        return Sections(self.ground if self.settings.lanes else None, self.settings.lanes)

    @property
    def ground(self) -> Ground:
        laid = self.roads, self.ways, self.courses, self.alignment, self.controls, self.barriers
        return Ground(*laid, self.gateways, self.settings.driving_side)

    @cached_property
    def limits_mps(self) -> NDArray[np.float32]:
        """By run. A dead end is driven as one lane, out and back, and so has its lower limit."""
        streets, limits_mps = self.streets, limits_of(self.streets, self.settings)
        is_blind = np.bitwise_count(self.arms.ravel()[streets.end]) == 1
        is_blind = is_blind & ~np.isin(streets.end, self.gateway_cells) | streets.ends_at_stop
        is_blind = (
            np.isin(streets.street, streets.street[is_blind]) & ~self.is_barred[streets.reverse]
        )
        return np.where(is_blind, np.minimum(limits_mps, limits_mps[streets.reverse]), limits_mps)

    @cached_property
    def is_barred(self) -> Flags:
        """By run: whether it leads against a one-way street."""
        return barred_runs(self.streets, self.tiles, self.forms, self.settings.keep_left)

    @cached_property
    def is_closed(self) -> Flags:
        """By run."""
        closed = [self.streets.street_at(s.tile) for s in self.settings.streets if s.closed]
        return np.isin(self.streets.street, closed)

    @cached_property
    def is_gated(self) -> Flags:
        """By run: whether a barrier stands on it."""
        is_gated = np.zeros(len(self.streets), np.bool_)
        for tile, way in self.barriers.gated:
            is_gated[self.streets.run_at(tile, way)] = True
        return is_gated | is_gated[self.streets.reverse]

    @cached_property
    def is_for_buses(self) -> Flags:
        """By run: whether it has no lane for cars."""
        chains = [
            self.streets.chain[self.streets.run_into(tile, way)]
            for (tile, way), lanes in self.sections.lanes.items()
            if all(lane.use == Use.BUS for lane in lanes)
        ]
        return np.isin(self.streets.chain, chains)

    @property
    def is_open(self) -> Flags:
        """By run: whether a car may enter it."""
        return ~(self.is_barred | self.is_closed | self.is_gated | self.is_for_buses)

    @cached_property
    def ways(self) -> NDArray[np.uint8]:
        """The arms by which each tile's lanes lead out of it."""
        return self.arms if self.is_plain else self.streets.arms_along(~self.is_barred)

    @cached_property
    def exits(self) -> NDArray[np.uint8]:
        """The same, less those from a junction into a closed street."""
        if not any(street.closed for street in self.settings.streets):
            return self.ways
        return self.ways & ~(self.streets.arms_along(self.is_closed) & self._junction_arms())

    @cached_property
    def reach(self) -> Reach:
        on_ring, streets = self.ring_tiles.ravel(), self.streets
        allowed = {streets.run_into(*at): own for at, own in self.sections.allowed_turns.items()}
        is_ring = on_ring[streets.start] & on_ring[streets.end]
        return reach_of(streets, self.is_open, is_ring, allowed)

    @cached_property
    def controls(self) -> Controls:
        return Controls(self._junction_arms(), self.ways, self.ring_tiles, self.settings)

    @cached_property
    def gazetteer(self) -> Gazetteer | None:
        """None if no street has a name."""
        named = (street for street in self.settings.streets if street.name)
        names = {self.streets.street_at(street.tile): street.name for street in named}
        return Gazetteer(self.tiles, self.forms, self.streets, names) if names else None

    @cached_property
    def gateways(self) -> frozenset[Tile]:
        """Those of `gateway` lines, and the ends of trips or buses that point off the map."""
        named = [tile for flow in self.settings.flows for tile in flow.ends or ()]
        named += [line.stops[end] for line in self.settings.buses for end in (0, -1)]
        ends = (at for at in named if self.is_road(at) and self.roads.arm_count(at) == 1)
        at_edge = (end for end in ends if not self.is_inland(end))
        return frozenset([*at_edge, *(each.tile for each in self.settings.gateways)])

    def is_inland(self, end: Tile) -> bool:
        """Whether a dead end stops short of the map's edge, or runs along it."""
        return self.contains(tiles_beyond(self.arms, end)[0])

    @property
    def gateway_cells(self) -> list[int]:
        return [y * self.width + x for x, y in self.gateways]

    @property
    def tunnel_cells(self) -> list[int]:
        """Those beyond the gateways, where nobody else may drive or walk."""
        beyond = (tile for end in self.gateways for tile in tiles_beyond(self.arms, end))
        return [y * self.width + x for x, y in filter(self.contains, beyond)]

    @property
    def ring_tiles(self) -> Flags:
        return self.courses >= Style.RING_CORNER << 12

    def is_ring(self, tile: Tile) -> bool:
        return Course.of(self.courses.item(tile[::-1])).is_ring

    def _junction_arms(self) -> NDArray[np.uint8]:
        is_junction = (np.bitwise_count(self.arms) > 2) & (self.forms != Form.FLYOVER)
        return np.asarray(self.arms * is_junction)

    def name_at(self, tile: Tile) -> str:
        """As in "Mill Lane" or "Mill Lane & High Street", or nothing."""
        return self.gazetteer.name_at(tile) if self.gazetteer else ""

    def has_grid_of(self, other: City) -> bool:
        return np.array_equal(self.tiles, other.tiles) and np.array_equal(self.forms, other.forms)

    def has_roads_of(self, other: City) -> bool:
        """Whether the same lanes would lie in the same places."""
        has_grid = (
            np.array_equal(self.courses, other.courses)
            and np.array_equal(self.forms, other.forms)
            and np.array_equal(self.upper_arms, other.upper_arms)
        )
        has_side = self.settings.keep_left == other.settings.keep_left
        if not (has_grid and has_side and self.gateways == other.gateways):
            return False
        has_barriers = self.barriers.gated == other.barriers.gated
        return has_barriers and self.sections.rows == other.sections.rows

    def middle_of(self, tile: Tile) -> tuple[float, float]:
        """Of the road on a tile, in meters."""
        middle = complex(*center_of(tile))
        if self.contains(tile):
            row = self.alignment.row_of(tile)
            middle += road_middle(Course.of(int(self.courses[tile[::-1]])))
            middle = middle if row < 0 else complex(self.alignment.eased.middles[row])
        return middle.real, middle.imag

    def tile_under(self, x_m: float, y_m: float) -> Tile:
        """That of the road that is painted at a point, or else the point's own."""
        (x,), (y,) = self.tiles_under(np.array([complex(x_m, y_m)]))
        return int(x), int(y)

    def tiles_under(self, points: Points) -> tuple[Indices, Indices]:
        x, y = ((part // TILE_M).astype(np.intp) for part in (points.real, points.imag))
        if len(self.alignment.cells):
            cells, away_m = self.alignment.nearest(points)
            is_road = self.arms[y.clip(0, self.height - 1), x.clip(0, self.width - 1)] > 0
            is_road &= (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
            is_road |= away_m < HALF_TILE_M
            y[is_road], x[is_road] = np.divmod(cells[is_road], self.width)
        return x, y

    def contains(self, tile: Tile) -> bool:
        return 0 <= tile[0] < self.width and 0 <= tile[1] < self.height

    def require_on_map(self, tile: Tile) -> None:
        if not self.contains(tile):
            raise RoadsimError(
                f"tile {tile[0]},{tile[1]} is off the map. Give one from 0,0 to "
                f"{self.width - 1},{self.height - 1}."
            )

    def is_road(self, tile: Tile) -> bool:
        try:
            x, y = map(operator.index, tile)
        except (TypeError, ValueError):
            message = f"a tile is two whole numbers, like (16, 15), not {tile!r}."
            raise RoadsimError(message) from None
        return self.contains((x, y)) and bool(self.arms[y, x])
