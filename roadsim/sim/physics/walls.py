"""What stands still and is solid: scenery, the map's edge, and the parapets of flyovers."""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import HALF_TILE_M, TILE_M
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.ground import plot_row
from roadsim.network.network import SIDES, Network, Skeleton, cell_of
from roadsim.sim.physics.boxes import Rectangle, is_within, separation_m, tiles_near
from roadsim.sim.state.levels import Footing

SET_BACK_M: Final = 0.6  # of buildings and trees, from the edge of their plot
NO_WALL: Final = Rectangle(0.0, 0.0, 1.0, 0.0, 0.0, 0.0)


@rule
def nearest_wall(
    network: Network, box: Rectangle, footing: Footing, within_m: float
) -> tuple[float, Rectangle]:
    """The gap to it, and the wall. With none that near, `within_m` and NO_WALL."""
    nearest, (left, top, right, bottom) = NO_WALL, tiles_near(box, within_m)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            if network.solid[cell_of(network, x, y)]:
                wall = scenery_at(network, x, y)
                if wall.half_width > 0 and is_within(box, wall, within_m):
                    within_m, nearest = separation_m(box, wall), wall
    if footing.level != 0:
        for side in SIDES:
            wall = parapet_of(network.skeletons[footing.deck], footing.level, side)
            if is_within(box, wall, within_m):
                within_m, nearest = separation_m(box, wall), wall
    return within_m, nearest


@rule
def scenery_at(network: Network, x: int, y: int) -> Rectangle:
    """On a solid tile. An eased road may have left it no room, or hang over the map's edge."""
    cell, width, height = cell_of(network, x, y), network.extent[0].width, network.extent[0].height
    row, x_m, y_m, half_m = (
        plot_row(network, cell),
        (x + 0.5) * TILE_M,
        (y + 0.5) * TILE_M,
        HALF_TILE_M,
    )
    if row != NOBODY:
        plot = network.plots[row]
        x_m, y_m, half_m = wide(plot.x), wide(plot.y), wide(plot.half_m)
    elif network.by_line[cell] and max(-x, -y, x + 1 - width, y + 1 - height) == 1:
        half_m = 0.0
    return Rectangle(x_m, y_m, 1.0, 0.0, half_m - SET_BACK_M, half_m - SET_BACK_M)


@rule
def parapet_of(deck: Skeleton, level: int, side: int) -> Rectangle:
    """Or an abutment, for the lower road. It stands across the other road."""
    own, other = int(level > 0), int(level < 0)
    cos, sin = wide(deck.road_cos[own]), wide(deck.road_sin[own])
    away_x, away_y = wide(deck.road_cos[other]), wide(deck.road_sin[other])
    stretch, half_m = 1 / abs(cos * away_y - sin * away_x), HALF_TILE_M - SET_BACK_M
    x, y = deck.x + side * TILE_M * stretch * away_x, deck.y + side * TILE_M * stretch * away_y
    return Rectangle(x, y, cos, sin, half_m * stretch, half_m)
