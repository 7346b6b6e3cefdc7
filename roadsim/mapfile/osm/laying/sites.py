"""The tiles on which a node could stand, and the arms that its edges could take there."""

from __future__ import annotations

from functools import cache
from itertools import permutations
from typing import Final

import numpy as np

from roadsim.city.cells import steps_on
from roadsim.city.gateways import CLEAR_TILES
from roadsim.mapfile.osm.laying.corridor import Cells, Corridor, Costs
from roadsim.mapfile.osm.streets.graph import Edge, Node, NodeKind

_RADIUS_TILES: Final = 2.4
_MOVING: Final = 0.8  # for one tile from its real place. It grows as the square
_MOVING_AN_END: Final = 3.0  # more, since every end would rather shorten its street
_BENDING: Final = 10.0  # a straight road, so that it turns at the junction
_BENDING_A_RANK: Final = 5.0  # more
_TWISTING: Final = 30.0  # arms out of their real order, which makes their streets cross
_SPAN = np.arange(-3, 4)
_NEARBY: Final = (_SPAN[:, None] + 1j * _SPAN).ravel()


class Sites:
    """A *fit* gives each of the node's edges an arm."""

    def __init__(
        self, node: Node, aim: complex, corridors: dict[Edge, Corridor], width: int
    ) -> None:
        self.edges = node.clockwise
        self.reach = int(node.kind is NodeKind.ROUNDABOUT)  # from its middle to its outer tiles
        middle = aim - (0.5 + 0.5j)
        tiles = complex(round(middle.real), round(middle.imag)) + _NEARBY
        tiles = tiles[abs(tiles - middle) <= _RADIUS_TILES]
        is_end = len(self.edges) <= 2
        self.cells: Cells = (tiles.imag * width + tiles.real).astype(np.intp)
        self.costs = (_MOVING_AN_END if is_end else _MOVING) * abs(tiles - middle) ** 2
        span = np.arange(-self.reach, self.reach + 1)
        self.footprints: Cells = self.cells[:, None] + (span[:, None] * width + span).ravel()

        # By edge, site and arm: the places in its corridor of the node's tile, and of the next.
        steps = steps_on(width)
        ports = self.cells[:, None] + self.reach * steps
        self.lasts = {edge: corridors[edge].places_of(ports) for edge in self.edges}
        self.firsts = {edge: corridors[edge].places_of(ports + steps) for edge in self.edges}

        self.fits, is_twisted = _fits(len(self.edges))
        # By site and fit: the tiles beyond a gateway, on which its road runs out of sight,
        # and one for the wood round them.
        ahead = np.arange(1, 1 + (CLEAR_TILES + 1) * (node.kind is NodeKind.GATEWAY))
        self.beyond: Cells = self.cells[:, None, None] - steps[self.fits[:, :1]] * ahead
        self.fit_costs: Costs = (
            is_twisted * _TWISTING * (10 if node.kind is NodeKind.FLYOVER else 1)
        )
        for one, other in node.throughs() if not self.reach else ():
            is_bent = self.arms_of(one) ^ self.arms_of(other) != 2
            bending = _BENDING + _BENDING_A_RANK * min(one.road.rank, other.road.rank)
            bending *= max(1 - node.deflection(one, other) / 1.3, 0)
            # On the axis that it is nearer to, a road has the least to swerve for its straight.
            bearing = np.angle(one.bearing_from(node) - other.bearing_from(node))
            askew = (-np.cos(2 * bearing - np.pi * self.arms_of(one))).clip(0)
            self.fit_costs += bending * np.where(is_bent, 1, askew)

    def arms_of(self, edge: Edge) -> Cells:
        """By fit."""
        return self.fits[:, self.edges.index(edge)]

    def by_arm(self, edge: Edge, costs: Costs) -> Costs:
        """From costs by site and fit, the least by site and this edge's arm."""
        return np.asarray(
            costs[:, _fits_by_arm(len(self.edges), self.edges.index(edge))].min(axis=2)
        )


@cache
def _fits(count: int) -> tuple[Cells, Costs]:
    """With whether each is out of clockwise order."""
    fits = np.array(list(permutations(range(4), count)))
    return fits, ((np.roll(fits, -1, axis=1) - fits) % 4).sum(axis=1) > 4


@cache
def _fits_by_arm(count: int, edge: int) -> Cells:
    return np.argsort(_fits(count)[0][:, edge], kind="stable").reshape(4, -1)
