"""The two levels of a flyover, between which nothing passes."""

from __future__ import annotations

from typing import NamedTuple

from roadsim.compiled.jit import rule, wide
from roadsim.network.network import Network, Span, cell_of, tile_of
from roadsim.sim.state.traffic import Body


class Footing(NamedTuple):
    """The tile under something, and its level there: 0 unless that is a flyover."""

    x: int
    y: int
    level: int


@rule
def footing_of(body: Body) -> Footing:
    return Footing(tile_of(body.x), tile_of(body.y), wide(body.level))


@rule
def footing_at(network: Network, body: Body, x_m: float, y_m: float, sin: float) -> Footing:
    """That of a body which has driven on to this point, and heads this way there."""
    x, y = tile_of(x_m), tile_of(y_m)
    if not (network.extent[0].has_flyovers and network.flyover[cell_of(network, x, y)]):
        return Footing(x, y, 0)
    if body.level != 0 and x == tile_of(body.x) and y == tile_of(body.y):
        return Footing(x, y, wide(body.level))
    return Footing(x, y, 1 if sin * sin > 0.5 else -1)


@rule
def find_level(network: Network, body: Body) -> None:
    """A body takes the level of the side by which it enters, however it spins after that."""
    x, y, level = footing_at(network, body, body.x, body.y, body.sin)
    if level != 0 and body.level == 0:
        level = 1 if y != tile_of(body.last_y) else -1 if x != tile_of(body.last_x) else level
    body.level = level


@rule
def are_apart(one: Footing, other: Footing) -> bool:
    if one.level != 0 and other.level != 0:
        return one.level != other.level
    level = one.level + other.level
    return (level > 0 and one.x != other.x) or (level < 0 and one.y != other.y)


@rule
def is_within_reach(span: Span, x: int, y: int, footing: Footing) -> bool:
    return span.level == 0 or not are_apart(Footing(x, y, wide(span.level)), footing)


@rule
def is_wall(network: Network, x: int, y: int, footing: Footing) -> bool:
    """Whether a tile is scenery, or lies beyond a flyover's parapet or abutment."""
    if footing.level != 0 and (x == footing.x) != (y == footing.y):
        return (y == footing.y) == (footing.level > 0)
    return bool(network.solid[cell_of(network, x, y)])


@rule
def is_underneath(network: Network, body: Body) -> bool:
    x, y, level = footing_of(body)
    west, east = cell_of(network, x - 1, y), cell_of(network, x + 1, y)
    return level < 0 or (level == 0 and bool(network.flyover[west] or network.flyover[east]))
