"""What netconvert makes a network of: nodes, edges, connections and lights."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Final
from xml.etree.ElementTree import Element

import numpy as np

from roadsim.city.courses import Course
from roadsim.city.easing.alignment import Points, centers_of
from roadsim.city.grid import CURB_OFFSET_M, TILE_M, Turn
from roadsim.city.settings import JunctionControl
from roadsim.compiled.records import NOBODY
from roadsim.experiments.exports.sumo.edges import Edge, Edges
from roadsim.experiments.exports.sumo.elements import element
from roadsim.experiments.exports.sumo.lights import program_of
from roadsim.experiments.exports.sumo.links import Link, links_from
from roadsim.network.users import User

NODE_TYPES: Final = {JunctionControl.LIGHTS: "traffic_light", JunctionControl.STOP: "allway_stop"}
MAIN_AXES: Final = {JunctionControl.MAIN_EAST_WEST: 0, JunctionControl.MAIN_NORTH_SOUTH: 1}


class Roads:
    def __init__(self, edges: Edges) -> None:
        self._edges, self._city, self._network = edges, edges.directions.city, edges.network
        self._links = {edge.id: links_from(edges, edge) for edge in edges.all}
        # By node.
        self._approaches: dict[int, list[Edge]] = {edge.source: [] for edge in edges.all}
        for edge in edges.all:
            self._approaches.setdefault(edge.target, []).append(edge)

    def nodes(self) -> Iterator[Element]:
        city, controls = self._city, self._city.controls
        for node, approaches in sorted(self._approaches.items()):
            tile = self._edges.directions.tile_of(node)
            is_whole = (index := controls.index_of(tile)) >= 0 and controls.takes_control[index]
            tiles = controls.tiles_of(tile) if is_whole else [tile]
            middle = np.mean([complex(*city.middle_of(each)) for each in tiles], keepdims=True)
            x, y = self._shape(middle).split(",")
            ranks = [(self._is_main(edge), self._heading(edge) & 1) for edge in approaches]
            axes = {axis for is_main, axis in ranks if is_main == max(ranks)[0]}
            usual = "right_before_left" if len(axes) > 1 else "priority"
            kind = NODE_TYPES.get(self._control(node), usual)
            name = self._edges.node_id(node)
            yield element("node", id=name, x=x, y=y, type=kind, rightOfWay="edgePriority")

    def edges(self) -> Iterator[Element]:
        city, directions, rings = self._city, self._edges.directions, defaultdict(list)
        for edge in self._edges.all:
            yield self._edge(edge)
            if edge.direction.is_ring:
                cell = directions.onto[edge.moves[0]]
                island = Course.of(int(city.courses.flat[cell])).island
                rings[np.round(centers_of(cell, city.width) + island)].append(edge.id)
        for ring in rings.values():
            yield element("roundabout", edges=" ".join(ring))

    def connections(self) -> Iterator[Element]:
        for name, links in self._links.items():
            yield from map(_connection, links)
            if not links:  # or netconvert would guess some
                yield element("connection", from_=name)

    def lights(self) -> Iterator[Element]:
        for signal, node in enumerate(self._city.controls.lights.tolist()):
            name, approaches = self._edges.node_id(node), self._approaches.get(node, ())
            if links := [link for edge in approaches for link in self._links[edge.id]]:
                yield program_of(self._network, signal, name, links)
                yield from (_connection(link, tl=name, linkIndex=n) for n, link in enumerate(links))

    def _edge(self, edge: Edge) -> Element:
        network, directions = self._network, self._edges.directions
        lanes = [network.lanes[row] for row in edge.lanes]
        users = [lane.users & lane.entrants for lane in lanes]
        pieces = network.spans["piece"][directions.spans[edge.moves]]
        widths_m = network.pieces["width_m"][pieces[pieces != NOBODY]]
        return element(
            "edge",
            *(
                element("lane", index=index, **_permissions(own))
                for index, own in enumerate(users)
                if not own & User.CAR
            ),
            id=edge.id,
            from_=self._edges.node_id(edge.source),
            to=self._edges.node_id(edge.target),
            name=edge.direction.name or None,
            priority=1 + self._is_main(edge),
            numLanes=len(lanes),
            speed=edge.direction.limit_mps,
            length=edge.length_m,
            width=float(widths_m.min(initial=CURB_OFFSET_M)),
            spreadType="center" if lanes[0].is_one_way else "right",
            shape=self._shape(directions.center_line(edge.moves)),
        )

    def _is_main(self, edge: Edge) -> bool:
        """At its end: by the signs, or else because it goes on there."""
        if (axis := MAIN_AXES.get(self._control(edge.target))) is not None:
            return self._heading(edge) & 1 == axis
        return any(link.turn == Turn.STRAIGHT for link in self._links[edge.id])

    def _heading(self, edge: Edge) -> int:
        return int(self._edges.directions.way[edge.moves[-1]])

    def _control(self, node: int) -> JunctionControl:
        index = self._city.controls.index_of(self._edges.directions.tile_of(node))
        return JunctionControl(self._city.controls.kinds[index] if index >= 0 else 0)

    def _shape(self, points_m: Points) -> str:
        """In degrees if the map has an origin. Otherwise in meters, and SUMO's y points north."""
        if origin := self._city.settings.origin:
            return " ".join(
                f"{at.real:.7f},{at.imag:.7f}" for at in origin.place_of(points_m / TILE_M)
            )
        return " ".join(
            f"{at.real:.2f},{self._city.height * TILE_M - at.imag:.2f}" for at in points_m
        )


def _permissions(users: int) -> dict[str, str]:
    """Of a lane that is not for cars."""
    return {"allow": "bus"} if users & User.BUS else {"disallow": "all"}


def _connection(link: Link, **more: Any) -> Element:
    ends = {"from_": link.source.id, "to": link.target.id}
    return element("connection", **ends, fromLane=link.from_lane, toLane=link.to_lane, **more)
