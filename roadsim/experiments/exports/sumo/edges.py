"""A city's streets as SUMO's edges, each of which has the same lanes all along."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.grid import COMPASS
from roadsim.city.streets import Indices
from roadsim.experiments.watching.directions import Direction, Directions

SHORTEST_M: Final = 1.0  # of an edge, which joins junctions that touch


class Edge(NamedTuple):
    id: str
    source: int  # nodes, each known by the cell of its first tile
    target: int
    direction: Direction
    moves: Indices
    lanes: list[int]  # of the network, from the side that traffic keeps to
    start_m: float  # along its street
    length_m: float


class Edges:
    """The tiles of a junction with one control are one node, so the links in it are no edges."""

    def __init__(self, directions: Directions) -> None:
        self.directions, self.network = directions, directions.network
        controls = directions.city.controls
        cells, firsts = controls.cells, controls.cells[controls.junction]
        self._nodes = dict(np.column_stack([cells, firsts])[controls.takes_control].tolist())
        self.all = [edge for direction in directions.all for edge in self._edges_of(direction)]
        self.by_street: dict[int, list[Edge]] = defaultdict(list)  # in their order along it
        for edge in sorted(self.all, key=lambda edge: edge.moves[-1]):
            self.by_street[edge.direction.street].append(edge)

    def node_id(self, node: int) -> str:
        return "{}_{}".format(*self.directions.tile_of(node))

    def place_of(self, lane: int, along_m: float) -> tuple[Edge, float]:
        """Of a place in a lane. One that opens on the way ends with its street."""
        lanes, own = self.network.lanes, self.network.lanes[lane]
        whole_m = max(lanes[self.network.streets[own.street].first_lane].length_m, SHORTEST_M)
        along_m = min(max(along_m + whole_m - own.length_m, 0.0), whole_m - 0.01)
        edge = min(self.by_street[own.street], key=lambda edge: (along_m - edge.start_m) % whole_m)
        return edge, (along_m - edge.start_m) % whole_m

    def _node_at(self, cell: int) -> int:
        return int(self._nodes.get(cell, cell))

    def _edges_of(self, direction: Direction) -> Iterator[Edge]:
        """It is cut where a lane opens, and since no edge may end where it starts, in a loop."""
        directions, moves = self.directions, direction.moves
        counts = [len(directions.lanes_at(move)) for move in moves]
        cuts = (np.flatnonzero(np.diff(counts)) + 1).tolist()
        if self._node_at(directions.off[moves[0]]) == self._node_at(directions.onto[moves[-1]]):
            if direction.is_link:
                return
            cuts = cuts or [len(moves) // 2]
        for own in np.split(moves, cuts):
            off, length_m = directions.off[own[0]], float(directions.length_m[own].sum())
            yield Edge(
                f"{self.node_id(off)}_{COMPASS[directions.way[own[0]]]}",
                self._node_at(off),
                self._node_at(directions.onto[own[-1]]),
                direction,
                own,
                directions.lanes_at(own[0]),
                float(directions.end_m[own[0]] - directions.length_m[own[0]]),
                max(length_m, SHORTEST_M),
            )
