"""Compiling a city's footways into their tables."""

from __future__ import annotations

from typing import Final
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.easing.alignment import Points
from roadsim.city.grid import SQUARE
from roadsim.city.joining import merge
from roadsim.city.streets import Indices
from roadsim.compiled.records import NOBODY, Rows, new_rows
from roadsim.network.footways.crosswalks import cuts_of, lay_crosswalks
from roadsim.network.footways.exposure import mark_exposed
from roadsim.network.footways.links import (
    SHUNNED,
    Links,
    along_sidewalks,
    over_medians,
    over_squares,
)
from roadsim.network.footways.sidewalks import curbs_of
from roadsim.network.footways.tables import WALKING_MPS, Crosswalk, Cut, Footway, Footways, Node
from roadsim.network.ground import bordered
from roadsim.network.network import Network

MOST_TILES: Final = 1_000_000  # of roads and squares, on a map with people
MOTORWAY_MPS: Final = 85 / 3.6

_LAID: Final = WeakKeyDictionary[Network, Footways]()


def no_footways() -> Footways:
    none = np.zeros(0, np.int32)
    return Footways(
        nodes=new_rows(Node, 1),
        footways=new_rows(Footway, 0),
        crosswalks=new_rows(Crosswalk, 0),
        cuts=new_rows(Cut, 0),
        first_node=none,
        first_cut=none,
        at_arm=none,
    )


def build_footways(city: City, network: Network) -> Footways:
    """Once for each network. Like that, they never change, and worlds share them."""
    if network not in _LAID:
        _LAID[network] = _lay(city, network)
    return _LAID[network]


def share_footways(former: Network, network: Network) -> None:
    if former in _LAID:
        _LAID[network] = _LAID[former]


def _lay(city: City, network: Network) -> Footways:
    ways, tiles = no_footways(), np.count_nonzero(city.arms | (city.tiles == SQUARE))
    if tiles > MOST_TILES:
        raise RoadsimError(
            f"this map has {tiles:,} tiles of roads and squares, and people walk on at most "
            f"{MOST_TILES:,}. Take out its walks and crossings, or make it smaller."
        )
    if not city.has_roads:
        return ways
    curbs = curbs_of(city)
    limit_mps = network.lanes["limit_mps"][
        network.spans["lane"][network.first_span[bordered(city, curbs.cell)]]
    ]
    is_fast = limit_mps > MOTORWAY_MPS
    ways.crosswalks, ways.at_arm, (start, end, delay_s) = lay_crosswalks(city, network, curbs)
    delay_s = delay_s * np.where(is_fast[curbs.of_point[start]], SHUNNED, 1)
    medians = over_medians(city, curbs)
    delay_s /= 1 + np.isin([start, end], medians[:2]).any(axis=0)  # for half of an avenue
    crossings = Links.of(start, end, 1.0, delay_s, np.arange(len(start)), False)
    sidewalks = along_sidewalks(city, curbs, is_fast, np.append(start, end))
    on_squares, square_cells, squares = over_squares(city, curbs)
    points = np.append(curbs.points, on_squares)
    cells = np.append(curbs.cell[curbs.of_point], square_cells)
    kinds = zip(sidewalks, crossings, squares, medians, strict=True)
    links = Links._make(map(np.concatenate, kinds))
    _tabulate(ways, points, bordered(city, cells), links, len(sidewalks.start), network)
    ways.cuts, ways.first_cut = cuts_of(network, ways.crosswalks)
    mark_exposed(network, ways)
    return ways


def _tabulate(
    ways: Footways, points: Points, cells: Indices, links: Links, sidewalks: int, network: Network
) -> None:
    """The first of the links are the sidewalks. What leads to no crosswalk is left out."""
    island = merge(len(points), links.start, links.end)
    is_kept = np.isin(island[links.start], island[links.start[links.crosswalk != NOBODY]])
    is_kept |= not is_kept.any()
    sidewalks, links = int(is_kept[:sidewalks].sum()), Links._make(each[is_kept] for each in links)
    used = np.flatnonzero(np.bincount(np.append(links.start, links.end)))
    used = used[np.argsort(cells[used], kind="stable")]
    node_of = np.empty(len(points), np.intp)
    node_of[used] = np.arange(len(used))

    count = len(links.start)
    start, end = (node_of[np.append(*ends)] for ends in (links[:2], links[1::-1]))
    order = np.argsort(start, kind="stable")
    row_of = np.empty_like(order)
    row_of[order] = np.arange(len(order))
    onward = np.full(2 * count, NOBODY)
    for rows in (np.arange(sidewalks), count + np.arange(sidewalks)):
        leaving = np.full(len(used), NOBODY)
        leaving[start[rows]] = row_of[rows]
        onward[rows] = leaving[end[rows]]
    points = points[used]
    run = points[end] - points[start]
    facing, is_sidewalk = np.exp(1j * np.angle(run)), np.arange(count) < sidewalks
    columns = {
        "x": points.real[start],
        "y": points.imag[start],
        "cos": facing.real,
        "sin": facing.imag,
        "length_m": abs(run),
        "cost_s": abs(run) * np.tile(links.effort, 2) / WALKING_MPS + np.tile(links.delay_s, 2),
        "start": start,
        "end": end,
        "back": np.roll(row_of, count),
        "onward": onward,
        "crosswalk": np.tile(links.crosswalk, 2),
        "curb": np.append(1 * is_sidewalk, -1 * is_sidewalk),
        "has_doors": np.tile(links.has_doors, 2),
    }
    ways.footways = new_rows(Footway, 2 * count)
    for name, column in columns.items():
        ways.footways[name] = column[order]
    ways.nodes = _nodes(points, island[used], start[order])
    ways.first_node = _firsts(cells[used], len(network.first_span))


def _nodes(points: Points, island: np.ndarray, starts: Indices) -> Rows[Node]:
    nodes = new_rows(Node, len(points) + 1)
    nodes["x"][:-1], nodes["y"][:-1], nodes["island"][:-1] = points.real, points.imag, island
    nodes["first_footway"] = _firsts(starts, len(nodes))
    return nodes


def _firsts(owners: Indices, count: int) -> NDArray[np.int32]:
    """Of rows in the order of their owners: where those of each owner begin."""
    return np.cumsum(np.bincount(owners + 1, minlength=count), dtype=np.int32)
