"""Lays a graph on the grid, as a router lays the wires of a chip.

Main roads go first. A whole road is laid at once, with its junctions wherever suits it and its
side streets best. Streets may share a tile at a toll, which rises each round until they have
made room for each other (PathFinder, by McMurchie and Ebeling). Where they never do, they join.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.cells import steps_on
from roadsim.mapfile.osm import Progress
from roadsim.mapfile.osm.laying.corridor import Cells, Corridor, Costs, Ways
from roadsim.mapfile.osm.laying.sites import Sites
from roadsim.mapfile.osm.laying.spreading import spread
from roadsim.mapfile.osm.streets.graph import Edge, Graph, Node, NodeKind

_FIRST_TOLLS: Final = (8.0, 14.0)  # for sharing a tile, in the rounds that lay everything
_LATER_TOLLS: Final = 14 * 1.25 ** np.arange(14)  # in those that lay what is crowded
_GRUDGE: Final = 0.5  # that a tile costs from then on, for each round in which it was shared
_NO_ARROW: Final = 8.0  # for a one-way street that is all bends
_NEAR_TILES: Final = 12.0  # within which two nodes can come to stand side by side


class ThroughRoad(NamedTuple):
    """A road that goes on through junctions. It has one more node than edges."""

    nodes: list[Node]
    edges: list[Edge]


class Wire(NamedTuple):
    cells: Cells  # between the tiles of its nodes, from start to end
    arms: tuple[int, int]  # of its start and its end

    def ways(self, width: int) -> list[int]:
        """In which it enters each of its cells, and then its end."""
        steps = (np.diff(self.cells)[:, None] == steps_on(width)).argmax(axis=1)
        return [self.arms[0], *steps.tolist(), self.arms[1] ^ 2][: len(self.cells) + 1]


class Laying:
    def __init__(self, graph: Graph, width: int, height: int) -> None:
        aims = spread(graph)
        self._corridors = {
            edge: Corridor(aim, edge.road.precedence, width, height) for edge, aim in aims.items()
        }
        points = {
            node: complex(aim[at])
            for edge, aim in aims.items()
            for node, at in ((edge.start, 0), (edge.end, -1))
        }
        self._sites = {node: Sites(node, at, self._corridors, width) for node, at in points.items()}
        self._site: dict[Node, int] = {}
        self._grudges = np.zeros(width * height)
        self._link_tolls = {
            edge: _NO_ARROW * _is_outer(edge) for edge in graph.edges
        }  # for no tile
        self._arrow_tolls = {edge: _NO_ARROW * _needs_arrow(edge) for edge in graph.edges}
        self._gateways = [node for node in points if node.kind is NodeKind.GATEWAY]
        self._toll = 0.0
        self.routes: dict[Edge, Wire] = {}
        self.users = np.zeros(width * height, np.int16)  # by cell

    def cell_of(self, node: Node) -> int:
        return int(self._sites[node].cells[self._site[node]])

    def footprint_of(self, node: Node) -> Cells:
        return np.asarray(self._sites[node].footprints[self._site[node]])

    def arm_of(self, node: Node, edge: Edge) -> int:
        return self.routes[edge].arms[node is edge.end]

    def _beyond(self, gateway: Node) -> Cells:
        """The cells on which its road runs out of sight."""
        cells = self._sites[gateway].beyond[self._site[gateway]]
        return np.asarray(cells[self.arm_of(gateway, gateway.edges[0])]).clip(
            0, len(self.users) - 1
        )

    def is_blocked(self, node: Node) -> bool:
        """Whether it is a gateway with a road beyond it, or the tunnel of an earlier one."""
        if node.kind is not NodeKind.GATEWAY:
            return False
        beyond, earlier = self._beyond(node), self._gateways[: self._gateways.index(node)]
        near = (other for other in earlier if abs(other.point - node.point) < _NEAR_TILES)
        return bool(self.users[beyond].any()) or any(self._beyond(n)[0] == beyond[0] for n in near)

    def is_trap(self, edge: Edge) -> bool:
        """Whether it has lost its gateway, so that cars must be able to turn back."""
        return self.is_blocked(edge.start) or self.is_blocked(edge.end)

    def lay_all(self, progress: Progress) -> None:
        through_roads = sorted(_through_roads(list(self._corridors)), key=_importance, reverse=True)
        for number, self._toll in enumerate(_FIRST_TOLLS):
            for done, through in enumerate(through_roads):
                share = (number + done / len(through_roads)) / len(_FIRST_TOLLS)
                progress(f"Laying streets: {share:.0%}")
                self._lay(through)
        for self._toll in _LATER_TOLLS.tolist():
            is_shared = self.users > 1
            progress(f"Making room: {np.count_nonzero(is_shared):,} tiles are shared")
            self._grudges += _GRUDGE * is_shared
            for edge in self._corridors:
                if is_barred := self._is_barred(edge):
                    self._link_tolls[edge] = self._toll
                if is_barred or self._is_crowded(edge):
                    self._lay(ThroughRoad([edge.start, edge.end], [edge]))

    def lay_apart(self, edges: list[Edge]) -> None:
        """Again, each with a straight tile of its own, unless others must then share a tile."""
        for edge in edges:
            was = dict(self.routes), dict(self._site), self.users.copy()
            self._link_tolls[edge] = self._arrow_tolls[edge] = self._toll / 4
            self._lay(ThroughRoad([edge.start, edge.end], [edge]))
            if np.count_nonzero(self.users > 1) > np.count_nonzero(was[2] > 1):
                self.routes, self._site, self.users = was

    def _is_crowded(self, edge: Edge) -> bool:
        parts = self.routes[edge].cells, self.footprint_of(edge.start), self.footprint_of(edge.end)
        return self.is_trap(edge) or bool(self.users[np.concatenate(parts)].max() > 1)

    def _is_barred(self, edge: Edge) -> bool:
        """Whether it is a link, and would take a one-way rule that it lacks from those in line."""
        if not self._is_link(edge):
            return False
        sense = self._sense_beyond(edge, edge.end) - self._sense_beyond(edge, edge.start)
        return sense < 0 or (sense > 0 and not edge.is_one_way)

    def _is_link(self, edge: Edge) -> bool:
        ends = edge.start, edge.end
        are_junctions = all(len(n.edges) > 2 and n.kind is not NodeKind.FLYOVER for n in ends)
        return are_junctions and not len(self.routes[edge].cells)

    def _sense_beyond(self, edge: Edge, node: Node) -> int:
        """Of the next street straight on: 1 if it only leads away, and -1 if only here."""
        for onward in node.edges if node.kind is NodeKind.JUNCTION else ():
            if self.arm_of(node, onward) == self.arm_of(node, edge) ^ 2:
                if self._is_link(onward):
                    return self._sense_beyond(onward, onward.other(node))
                return onward.leaves(node) - onward.enters(node)
        return 0

    def _lay(self, through: ThroughRoad) -> None:
        """Viterbi's way: the best choices are carried along the road, and read off backward."""
        self._lift(through)
        totals: list[Costs] = []  # for each node, by site and fit
        found: list[Ways] = []
        for at, node in enumerate(through.nodes):
            sites, total = self._sites[node], self._standing(node)
            for edge in sites.edges:
                if edge in through.edges[at : at + 1]:
                    continue
                if at and edge is through.edges[at - 1]:
                    found.append(ways := self._search(edge, through.nodes[at - 1], totals[-1]))
                else:
                    ways = self._search(edge, edge.other(node), self._standing(edge.other(node)))
                total = total + ways.arriving(sites.lasts[edge])[:, sites.arms_of(edge)]
            totals.append(total)

        site, fit = map(int, np.unravel_index(totals[-1].argmin(), totals[-1].shape))
        fits = {through.nodes[-1]: fit}
        self._stand(through.nodes[-1], site)
        for at in reversed(range(len(through.edges))):
            edge, node, onward = through.edges[at], through.nodes[at], through.nodes[at + 1]
            arm = int(self._sites[onward].arms_of(edge)[fits[onward]])
            site, arm = self._keep(edge, found[at], onward, arm)
            is_open = self._sites[node].arms_of(edge) == arm
            fits[node] = int(np.where(is_open, totals[at][site], np.inf).argmin())
            self._stand(node, site)
        for node in fits:
            for edge in node.edges:
                if edge not in self.routes and edge.other(node) in self._site:
                    self._lay_side_street(edge, node, fits)

    def _lay_side_street(self, edge: Edge, node: Node, fits: dict[Node, int]) -> None:
        far = edge.other(node)
        starting = self._standing(far)
        if far in fits:
            starting[:, np.arange(starting.shape[1]) != fits[far]] = np.inf
        arm = int(self._sites[node].arms_of(edge)[fits[node]])
        self._keep(edge, self._search(edge, far, starting), node, arm)

    def _standing(self, node: Node) -> Costs:
        """By site and fit. A node that stands already stays, and its laid edges keep their arms."""
        sites = self._sites[node]
        if node not in self._site:
            site_costs = sites.costs + self._tolls(sites.footprints).sum(axis=1)
            beyond = self._tolls(sites.beyond.clip(0, len(self.users) - 1)).sum(axis=2)
            return np.asarray(site_costs[:, None] + sites.fit_costs + beyond)
        costs = np.full((len(sites.cells), len(sites.fits)), np.inf)
        costs[self._site[node]] = sites.fit_costs
        for edge in sites.edges:
            if edge in self.routes:
                costs[:, sites.arms_of(edge) != self.arm_of(node, edge)] = np.inf
        return costs

    def _search(self, edge: Edge, since: Node, standing: Costs) -> Ways:
        corridor, sites = self._corridors[edge], self._sites[since]
        starting = sites.by_arm(edge, standing)
        ending = np.array([self._link_tolls[edge], self._arrow_tolls[edge], 0.0])
        return corridor.search(sites.firsts[edge], starting, self._tolls(corridor.cells), ending)

    def _tolls(self, cells: Cells) -> Costs:
        grudges = self._grudges[cells]
        return np.asarray(grudges + self.users[cells] * self._toll * (1 + grudges))

    def _keep(self, edge: Edge, ways: Ways, until: Node, arm: int) -> tuple[int, int]:
        """Lay the way that ends on this arm. Returns the site and the arm that it started from."""
        cells, first_arm = ways.trace(
            int(self._sites[until].lasts[edge][self._site[until], arm]), arm
        )
        firsts = self._sites[edge.other(until)].firsts[edge][:, first_arm]
        site = int((firsts == np.searchsorted(ways.cells, cells[0])).argmax())
        order = 1 if until is edge.end else -1
        arms = (first_arm, arm) if until is edge.end else (arm, first_arm)
        self.routes[edge] = Wire(cells[:-1][::order], arms)
        np.add.at(self.users, cells[:-1], 1)
        return site, first_arm

    def _stand(self, node: Node, site: int) -> None:
        self._site[node] = site
        self.users[self.footprint_of(node)] += 1

    def _lift(self, through: ThroughRoad) -> None:
        for node in through.nodes:
            if node in self._site:
                self.users[self.footprint_of(node)] -= 1
                del self._site[node]
            for edge in node.edges:
                if route := self.routes.pop(edge, None):
                    np.subtract.at(self.users, route.cells, 1)


def _is_outer(edge: Edge) -> bool:
    """Whether it leads one way to or from a gateway, and so has no street in line to lean on."""
    return edge.is_one_way and NodeKind.GATEWAY in (edge.start.kind, edge.end.kind)


def _needs_arrow(edge: Edge) -> bool:
    """A street that goes on beyond the edge most likely has room for its arrow there."""
    goes_on = (n.kind is NodeKind.FLYOVER or len(n.edges) == 2 for n in (edge.start, edge.end))
    return edge.is_one_way and not any(goes_on)


def _through_roads(edges: list[Edge]) -> Iterator[ThroughRoad]:
    onward: dict[tuple[Node, Edge], Edge] = {}
    for node in dict.fromkeys(node for edge in edges for node in (edge.start, edge.end)):
        for one, other in node.throughs():
            onward[node, one], onward[node, other] = other, one
    taken: set[Edge] = set()
    for first in edges:
        if first in taken:
            continue
        taken.add(first)
        nodes, along = [first.start, first.end], [first]
        for _ in ("one end", "the other"):
            while edge := onward.get((nodes[-1], along[-1])):
                if edge in taken or edge.other(nodes[-1]) in nodes:
                    break
                taken.add(edge)
                nodes.append(edge.other(nodes[-1]))
                along.append(edge)
            nodes, along = nodes[::-1], along[::-1]
        yield ThroughRoad(nodes, along)


def _importance(through: ThroughRoad) -> tuple[int, float]:
    return max(edge.road.rank for edge in through.edges), sum(edge.length for edge in through.edges)
