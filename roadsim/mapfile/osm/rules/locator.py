"""From real ways and nodes to the tiles that they became, and back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Final, NamedTuple, TypeVar

import numpy as np
import shapely

from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.roads import Visit
from roadsim.mapfile.osm.data.extract import Extract, TaggedNode
from roadsim.mapfile.osm.data.roads import Tags
from roadsim.mapfile.osm.data.ways import Way
from roadsim.mapfile.osm.laying.router import Laying
from roadsim.mapfile.osm.projection import Projection
from roadsim.mapfile.osm.shapes import line_of
from roadsim.mapfile.osm.streets.graph import Edge, Graph, Node

T = TypeVar("T")

_ON_TILES: Final = 0.01  # from a line, of what lies on it
_STRIDE_TILES: Final = 0.2  # along an edge, to see which way a real way goes there


class Place(NamedTuple):
    """On the line of an edge."""

    edge: Edge
    along: float

    @property
    def point(self) -> complex:
        return self.edge.point_at(self.along)

    @property
    def bearing(self) -> complex:
        ahead, behind = (self.edge.point_at(self.along + way * _STRIDE_TILES) for way in (1, -1))
        return ahead - behind

    def distance_to(self, end: Node) -> float:
        return self.along if end is self.edge.start else self.edge.length - self.along


class Step(NamedTuple):
    """A tile of a street, with the heading of those who drive it one way."""

    tile: Tile
    heading: int
    edge: Edge
    tags: Tags  # of the real way. An invented part has none
    is_forward: bool  # they go as that way is drawn


class Direction(NamedTuple):
    """One of the two of a street on the map. A one-way street has no traffic in the other."""

    steps: list[Step]  # in order, and at least one
    start: Visit
    end: Visit

    @property
    def middle(self) -> Step:
        return self.steps[len(self.steps) // 2]

    @property
    def real_steps(self) -> list[Step]:
        return [step for step in self.steps if step.tags]

    def read(self, meaning: Callable[[Tags, bool], T]) -> list[T]:
        """For each real step, from its tags and whether it goes forward."""
        ways = groupby(self.real_steps, lambda step: (step.tags, step.is_forward))
        return [each for way, steps in ways for each in [meaning(*way)] * len(list(steps))]

    def is_open(self, city: City) -> bool:
        return bool(city.ways[self.middle.tile[::-1]] >> self.middle.heading & 1)


Street = tuple[Direction, Direction]


class Locator:
    def __init__(
        self, city: City, graph: Graph, laying: Laying, extract: Extract, project: Projection
    ) -> None:
        self.graph, self.laying, self.extract, self.project = graph, laying, extract, project
        self._city, self._edges = city, graph.edges
        self._lines = shapely.STRtree([line_of(edge.line) for edge in self._edges])
        self._is_street = ((np.bitwise_count(city.arms) == 2) & ~city.ring_tiles).ravel()
        # By the id of a tagged node: each real way through it, with its place in that.
        self._ways_at: defaultdict[int, list[tuple[Way, int]]] = defaultdict(list)
        tagged = {node.id for node in extract.tagged_nodes}
        for way in extract.streets:
            for at, number in enumerate(way.nodes):
                if number in tagged:
                    self._ways_at[number].append((way, at))
        # The tagged nodes of the streets, with their points in tiles.
        posts = (node for node in extract.tagged_nodes if node.id in self._ways_at)
        self.posts = [post._replace(point=project(post.point)) for post in posts]
        self.streets = sorted(self._streets(), key=lambda street: -len(street[0].steps))
        self.street_at = {step.tile: street for street in self.streets for step in street[0].steps}

    def near(self, point: complex, within_tiles: float = _ON_TILES) -> list[Place]:
        """One for each edge, the nearest first."""
        spot = shapely.Point(point.real, point.imag)
        found = np.sort(self._lines.query(spot, "dwithin", within_tiles))
        alongs = shapely.line_locate_point(self._lines.geometries[found], spot).tolist()
        places = map(Place, (self._edges[at] for at in found), alongs)
        return sorted(places, key=lambda each: abs(each.point - point))

    def tile_of(self, place: Place) -> Tile | None:
        """The nearest of its edge's that is plain street, if it has any."""
        cells = self.laying.routes[place.edge].cells
        if not len(cells := cells[self._is_street[cells]]):
            return None
        return self._tile(int(cells[abs(self._middles(cells) - place.point).argmin()]))

    def tile_of_node(self, node: Node) -> Tile:
        return self._tile(self.laying.cell_of(node))

    def is_junction(self, post: TaggedNode) -> bool:
        """Whether real streets meet at it."""
        return sum(1 + (0 < at < len(way.nodes) - 1) for way, at in self._ways_at[post.id]) > 2

    def bearing_at(self, post: TaggedNode) -> complex:
        """In which its real way is drawn."""
        way, at = self._ways_at[post.id][0]
        behind, *_, ahead = self.project(way.points[max(at - 1, 0) : at + 2])
        return complex(ahead - behind)

    def _streets(self) -> Iterator[Street]:
        steps, seen = {step.tile: step for step in self._steps()}, set[Tile]()

        def direction(visits: list[Visit]) -> Direction:
            found = (
                step._replace(heading=way, is_forward=step.is_forward == (way == step.heading))
                for tile, _, way in visits[1:-1]
                if (step := steps.get(tile))
            )
            return Direction(list(found), visits[0], visits[-1])

        for tile, step in steps.items():
            if tile not in seen:
                visits = self._city.roads.street_through(tile, step.heading)
                seen.update(visit.tile for visit in visits)
                if (ahead := direction(visits)).steps:
                    yield ahead, direction([visit.reversed() for visit in visits[::-1]])

    def _steps(self) -> Iterator[Step]:
        """For each plain tile, in the direction of its edge."""
        ways = self.extract.streets
        reals = shapely.STRtree([line_of(self.project(way.points)) for way in ways])
        routes = [self.laying.routes[edge] for edge in self._edges]
        cells = np.concatenate([route.cells for route in routes])
        owners = np.repeat(np.arange(len(routes)), [len(route.cells) for route in routes])
        headings = [way for route in routes for way in route.ways(self._city.width)[1:]]

        lines, middles = self._lines.geometries[owners], self._middles(cells)
        along = shapely.line_locate_point(lines, shapely.points(middles.real, middles.imag))
        along = np.minimum(along, shapely.length(lines) - 2 * _STRIDE_TILES).clip(_STRIDE_TILES)
        here, ahead = (shapely.line_interpolate_point(lines, along + d) for d in (0, _STRIDE_TILES))
        nearest = reals.nearest(here)
        under = reals.geometries[nearest]
        gain = shapely.line_locate_point(under, ahead) - shapely.line_locate_point(under, here)
        is_real = (shapely.distance(under, here) < _ON_TILES) & (abs(gain) > _STRIDE_TILES / 2)
        for at in np.flatnonzero(self._is_street[cells]).tolist():
            tags, edge = ways[nearest[at]].tags if is_real[at] else {}, self._edges[owners[at]]
            yield Step(self._tile(int(cells[at])), headings[at], edge, tags, bool(gain[at] > 0))

    def _middles(self, cells: np.ndarray) -> np.ndarray:
        y, x = np.divmod(cells, self._city.width)
        return np.asarray(x + 0.5 + 1j * (y + 0.5))

    def _tile(self, cell: int) -> Tile:
        return cell % self._city.width, cell // self._city.width
