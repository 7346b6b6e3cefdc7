"""The two levels of a flyover, between which nothing passes.

Its *deck* is where its two roads cross, each taken as a straight strip.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from roadsim.city.easing.alignment import REACH_TILES
from roadsim.city.grid import HALF_TILE_M, TILE_M
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import middle_m, pose_by
from roadsim.network.network import Network, Skeleton, Span, cell_of, tile_of
from roadsim.sim.state.traffic import Body

SKEW_M: Final = 2.0  # by which the strips widen as they near parallel, where noses meet sooner


class Footing(NamedTuple):
    """Where something is, and its level there: 0 unless it is on a deck."""

    x: float
    y: float
    level: int
    deck: int  # the row of its skeleton, or NOBODY


@rule
def aside_m(deck: Skeleton, level: int, x: float, y: float) -> float:
    """From the center line of the road on that level."""
    road = int(level > 0)
    return float(abs((y - deck.y) * deck.road_cos[road] - (x - deck.x) * deck.road_sin[road]))


@rule
def half_width_m(deck: Skeleton) -> float:
    cos, sin = deck.road_cos, deck.road_sin
    return HALF_TILE_M + SKEW_M * float(abs(cos[0] * cos[1] + sin[0] * sin[1]))


@hot_rule
def deck_at(network: Network, x_m: float, y_m: float, lead_m: float) -> int:
    """Or NOBODY. `lead_m` of the lower road on either side count as the deck's."""
    if not network.extent[0].has_flyovers:
        return NOBODY
    is_near = network.by_flyover[cell_of(network, tile_of(x_m), tile_of(y_m))]
    return nearest_deck(network, x_m, y_m, lead_m) if is_near else NOBODY


@rule
def nearest_deck(network: Network, x_m: float, y_m: float, lead_m: float) -> int:
    x, y, nearest, least_m = tile_of(x_m), tile_of(y_m), NOBODY, 1e-9
    reach = REACH_TILES if network.by_line[cell_of(network, x, y)] or lead_m > 0 else 0
    for tile_y in range(y - reach, y + reach + 1):
        for tile_x in range(x - reach, x + reach + 1):
            row = int(network.skeleton_rows[cell_of(network, tile_x, tile_y)])
            if row != NOBODY and network.skeletons[row].is_deck:
                deck = network.skeletons[row]
                off_m = max(aside_m(deck, 1, x_m, y_m) - lead_m, aside_m(deck, -1, x_m, y_m))
                if off_m - half_width_m(deck) < least_m:
                    nearest, least_m = row, off_m - half_width_m(deck)
    return nearest


@rule
def footing_of(network: Network, body: Body) -> Footing:
    row = NOBODY if body.level == 0 else deck_at(network, body.x, body.y, 0.0)
    return Footing(body.x, body.y, 0 if row == NOBODY else wide(body.level), row)


@rule
def footing_at(network: Network, body: Body, x: float, y: float, cos: float, sin: float) -> Footing:
    """That of a body which has driven on to this point, and heads this way there."""
    row = deck_at(network, x, y, 0.0)
    if row != NOBODY and footing_of(network, body).deck == row:
        return Footing(x, y, wide(body.level), row)
    return footing_along(network, row, x, y, cos, sin)


@rule
def footing_along(
    network: Network, row: int, x: float, y: float, cos: float, sin: float
) -> Footing:
    """That of whatever follows a road this way, on the deck of that row or on none."""
    if row == NOBODY:
        return Footing(x, y, 0, NOBODY)
    deck = network.skeletons[row]
    ahead_x, ahead_y = deck.x + cos, deck.y + sin
    is_upper = aside_m(deck, 1, ahead_x, ahead_y) < aside_m(deck, -1, ahead_x, ahead_y)
    return Footing(x, y, 1 if is_upper else -1, row)


@rule
def find_level(network: Network, body: Body) -> None:
    """A body takes the level of the side by which it enters, however it spins after that."""
    _, _, level, row = footing_at(network, body, body.x, body.y, body.cos, body.sin)
    if row != NOBODY and deck_at(network, body.last_x, body.last_y, 0.0) != row:
        deck, x, y = network.skeletons[row], body.last_x, body.last_y
        level = 1 if aside_m(deck, 1, x, y) < aside_m(deck, -1, x, y) else -1
    body.level = level


@rule
def are_apart(network: Network, one: Footing, other: Footing) -> bool:
    if (one.level == 0) == (other.level == 0):
        return one.level != other.level
    on, off = (other, one) if one.level == 0 else (one, other)
    deck = network.skeletons[on.deck]
    return aside_m(deck, on.level, off.x, off.y) > half_width_m(deck)


@rule
def is_within_reach(network: Network, span: Span, x: int, y: int, footing: Footing) -> bool:
    """For the span of a tile."""
    if span.piece == NOBODY or (span.level == 0 and footing.level == 0):
        return True
    x_m, y_m, _, _ = pose_by(network, span, middle_m(span), 0.0)
    row = NOBODY if span.level == 0 else int(network.skeleton_rows[cell_of(network, x, y)])
    return not are_apart(network, Footing(x_m, y_m, wide(span.level), row), footing)


@rule
def is_underneath(network: Network, body: Body) -> bool:
    is_beside = body.level == 0 and deck_at(network, body.x, body.y, TILE_M) != NOBODY
    return body.level < 0 or is_beside
