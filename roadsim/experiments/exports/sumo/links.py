"""Which lane leads into which: SUMO's connections."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from roadsim.city.grid import Turn
from roadsim.compiled.records import NOBODY
from roadsim.experiments.exports.sumo.edges import Edge, Edges
from roadsim.network.network import Connector, connectors_of, is_for_cars, is_lawful
from roadsim.network.users import User


class Link(NamedTuple):
    source: Edge
    target: Edge
    from_lane: int  # by their numbers in those edges
    to_lane: int
    heading: int  # into the node
    turn: Turn  # through all its tiles


class _Way(NamedTuple):
    link: Link
    is_mixed: bool  # it leads from a bus lane into another kind, or the reverse
    tiles: int
    faults: int  # how far its lanes are from those that are meant for it


def links_from(edges: Edges, edge: Edge) -> list[Link]:
    own, lane = edges.by_street[edge.direction.street], edges.network.lanes[edge.lanes[0]]
    if edge is not own[-1] or lane.junction == NOBODY:
        return _along_street(edges, edge, own[([e.id for e in own].index(edge.id) + 1) % len(own)])
    # To each edge beyond, cars have their best ways, and so has a bus lane.
    choices: dict[tuple[str, bool], list[_Way]] = defaultdict(list)
    for row in edge.lanes:
        for way in _ways_from(edges, edge, row):
            choices[way.link.target.id, is_for_cars(edges.network.lanes[row])].append(way)
    links: list[Link] = []
    for (_, for_cars), ways in choices.items():
        if for_cars or any(not way.faults or way.link.turn == Turn.STRAIGHT for way in ways):
            best = min(way[1:] for way in ways)
            links += {way.link[2:4]: way.link for way in ways if way[1:] == best}.values()
    return links


def _along_street(edges: Edges, edge: Edge, onward: Edge) -> list[Link]:
    """A lane that opens is fed by its neighbor."""
    heading, links = int(edges.directions.way[edge.moves[-1]]), []
    for to_lane in range(len(onward.lanes)):
        nearest = min(edge.lanes, key=lambda own: abs(onward.lanes.index(own) - to_lane))
        links.append(Link(edge, onward, edge.lanes.index(nearest), to_lane, heading, Turn.STRAIGHT))
    return links


def _ways_from(edges: Edges, edge: Edge, first: int) -> Iterator[_Way]:
    lanes = edges.network.lanes
    for connectors, last in _through_node(edges, first, ()):
        target = edges.by_street[lanes[last].street][0]
        if last in target.lanes:
            heading, numbers = (
                connectors[0].way_in,
                (edge.lanes.index(first), target.lanes.index(last)),
            )
            turn = Turn((connectors[-1].way_out - heading) & 3)
            is_mixed = is_for_cars(lanes[first]) != is_for_cars(lanes[last])
            faults = sum(_faults(edge, connector) for connector in connectors)
            yield _Way(
                Link(edge, target, *numbers, heading, turn), is_mixed, len(connectors), faults
            )


def _faults(edge: Edge, connector: Connector) -> int:
    """Between junctions that touch there is no room to get in lane, so any will do."""
    if connector.is_proper or (connector.is_usual and edge.direction.is_link):
        return 0
    return 1 if connector.is_usual else 2


def _through_node(
    edges: Edges, row: int, passed: tuple[int, ...]
) -> Iterator[tuple[list[Connector], int]]:
    """Each lawful way from a lane that crosses no tile twice, and the lane that it leads into."""
    network, lane = edges.network, edges.network.lanes[row]
    for connector in (network.connectors[index] for index in connectors_of(lane)):
        onward = lane.first_exit + connector.exit
        if connector.is_stub or not is_lawful(connector, User.CAR):
            continue
        if network.lanes[onward].street in edges.by_street:
            yield [connector], onward
        elif network.lanes[onward].junction not in passed:
            for later, last in _through_node(edges, onward, (*passed, lane.junction)):
                yield [connector, *later], last
