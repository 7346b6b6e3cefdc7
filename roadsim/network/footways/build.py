"""Laying a city's footways: along its curbs, across its roads and over its squares."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.city.cells import counted_out, steps_on
from roadsim.city.city import City
from roadsim.city.easing.alignment import OUTWARD, Points, Reals, centers_of
from roadsim.city.grid import HALF_TILE_M, SQUARE, TILE_M, Form
from roadsim.city.joining import merge
from roadsim.city.streets import Flags, Indices
from roadsim.compiled.records import NOBODY, Rows, new_rows
from roadsim.network.footways.crosswalks import cuts_of, lay_crosswalks
from roadsim.network.footways.exposure import mark_exposed
from roadsim.network.footways.sidewalks import Curbs, curbs_of
from roadsim.network.footways.tables import (
    SIDEWALK_M,
    WALKING_MPS,
    Crosswalk,
    Cut,
    Footway,
    Footways,
    Node,
)
from roadsim.network.ground import bordered
from roadsim.network.network import Network

MOST_TILES: Final = 1_000_000  # of roads and squares, on a map with people
MOTORWAY_MPS: Final = 85 / 3.6
SHUNNED: Final = 4.0  # times as long as it is, to one who could keep off a median or a motorway
PLEASANT: Final = 0.8  # the same for a square, which makes up for its zigzag


class Links(NamedTuple):
    """Footways in one direction, between points."""

    start: Indices
    end: Indices
    effort: Reals  # times its length
    delay_s: Reals
    crosswalk: Indices
    has_doors: Flags

    @classmethod
    def of(cls, start: Indices, end: Indices, *others: object) -> Links:
        return cls(start, end, *(np.broadcast_to(np.array(each), len(start)) for each in others))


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
    delay_s = delay_s * np.where(is_fast[_curb_of(curbs)[start]], SHUNNED, 1)
    crossings = Links.of(start, end, 1.0, delay_s, np.arange(len(start)), False)
    sidewalks = _sidewalks(city, curbs, is_fast, np.append(start, end))
    on_squares, square_cells, squares = _squares(city, curbs)
    points = np.append(curbs.points, on_squares)
    cells = np.append(curbs.cell[_curb_of(curbs)], square_cells)
    links = Links._make(map(np.concatenate, zip(sidewalks, crossings, squares, strict=True)))
    _tabulate(ways, points, bordered(city, cells), links, len(sidewalks.start), network)
    ways.cuts, ways.first_cut = cuts_of(network, ways.crosswalks)
    mark_exposed(network, ways)
    return ways


def _curb_of(curbs: Curbs) -> Indices:
    """By point."""
    return counted_out(np.diff(curbs.first_point))[0]


def _sidewalks(city: City, curbs: Curbs, is_fast: Flags, needed: Indices) -> Links:
    """With no point where a straight merely goes on into the next tile."""
    points, of, firsts = curbs.points, _curb_of(curbs), curbs.first_point[:-1]
    following = np.arange(len(points)) + 1
    following[curbs.first_point[1:] - 1] = firsts[curbs.next]
    before = np.empty_like(following)
    before[following] = np.arange(len(points))
    is_spare = np.zeros(len(points), np.bool_)
    ahead, behind = points[firsts + 1] - points[firsts], points[firsts] - points[before[firsts]]
    is_spare[firsts] = abs(np.angle(ahead * behind.conj())) < 0.01
    is_spare[needed] = False
    following = np.where(is_spare[following], following + 1, following)

    left = 1j * (points - points[following]) / (abs(points - points[following]) + 1e-9)
    beyond = (points + points[following]) / 2 + HALF_TILE_M * left
    x, y = (beyond.real // TILE_M).astype(np.intp), (beyond.imag // TILE_M).astype(np.intp)
    is_off_map = (x < 0) | (x >= city.width) | (y < 0) | (y >= city.height)
    at = y.clip(0, city.height - 1), x.clip(0, city.width - 1)
    is_typed = city.alignment.rows_of(curbs.cell)[of] < 0
    is_median = (
        ~is_off_map
        & (city.arms[at] > 0)
        & is_typed
        & (at[0] * city.width + at[1] != curbs.cell[of])
    )
    is_flyover = city.forms.flat[curbs.cell[of]] == Form.FLYOVER
    has_doors = ~(is_flyover | is_flyover[following])

    # Cars drive off the map at a gateway, so nobody walks round it.
    gateways = [y * city.width + x for x, y in city.gateways]
    nth = np.arange(len(points)) - firsts[of]
    is_cut = np.isin(curbs.cell, gateways)[of] & (nth >= 2) & (nth < 6)
    start = np.flatnonzero(~is_spare & ~is_cut)
    effort = np.where((is_median & has_doors) | is_fast[of], SHUNNED, 1.0)
    return Links.of(start, following[start], effort[start], 0.0, NOBODY, has_doors[start])


def _squares(city: City, curbs: Curbs) -> tuple[Points, Indices, Links]:
    """From side to side of each tile, since what stands on a square is at a middle or a corner."""
    cells, count = np.flatnonzero(city.tiles == SQUARE), len(curbs.points)
    sides = centers_of(cells, city.width)[:, None] + HALF_TILE_M * OUTWARD
    points, firsts, numbers = np.unique(sides, return_index=True, return_inverse=True)
    numbers = numbers.reshape(-1, 4) + count
    # Where a sidewalk passes a side, they join.
    beside = cells[:, None] + steps_on(city.width)
    rows = np.searchsorted(curbs.cell, beside)[..., None] + np.arange(4)
    rows = rows.clip(0, len(curbs.cell) - 1)
    away_m = abs(curbs.points[curbs.middle[rows]] - sides[..., None])
    away_m[city.forms.flat[curbs.cell[rows]] == Form.FLYOVER] = np.inf
    nearest = np.take_along_axis(rows, away_m.argmin(axis=2)[..., None], 2)[..., 0]
    joins = away_m.min(axis=2, initial=np.inf) < HALF_TILE_M - 1
    start = np.append(numbers.ravel(), numbers[joins])
    end = np.append(np.roll(numbers, 1, axis=1).ravel(), curbs.middle[nearest[joins]])
    is_inner = np.arange(len(start)) < numbers.size
    is_paved_over = np.append(np.zeros(count), city.alignment.nearest(points)[1] < SIDEWALK_M + 0.4)
    kept = is_paved_over[start] + is_paved_over[end] == 0  # by an eased road
    links = Links.of(start[kept], end[kept], PLEASANT, 0.0, NOBODY, is_inner[kept])
    return points, cells[firsts // 4], links


def _tabulate(
    ways: Footways, points: Points, cells: Indices, links: Links, sidewalks: int, network: Network
) -> None:
    """The first of the links are the sidewalks. What leads to no crosswalk is left out."""
    island = merge(len(points), links.start, links.end)
    is_kept = np.isin(island[links.start], island[links.start[links.crosswalk != NOBODY]])
    is_kept |= not is_kept.any()
    sidewalks, links = int(is_kept[:sidewalks].sum()), Links._make(each[is_kept] for each in links)
    used = np.union1d(links.start, links.end)
    used = used[np.argsort(cells[used], kind="stable")]
    node_of = np.empty(len(points), np.intp)
    node_of[used] = np.arange(len(used))

    count = len(links.start)
    start, end = (node_of[np.append(*ends)] for ends in (links[:2], links[1::-1]))
    order = np.argsort(start, kind="stable")
    row_of = np.argsort(order)
    onward = np.full(2 * count, NOBODY)
    for rows in (np.arange(sidewalks), count + np.arange(sidewalks)):
        leaving = np.full(len(used), NOBODY)
        leaving[start[rows]] = row_of[rows]
        onward[rows] = leaving[end[rows]]
    run = points[used[end]] - points[used[start]]
    facing, is_sidewalk = np.exp(1j * np.angle(run)), np.arange(count) < sidewalks
    columns = {
        "x": points[used[start]].real,
        "y": points[used[start]].imag,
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
    ways.nodes = _nodes(points[used], island[used], start[order])
    ways.first_node = np.searchsorted(cells[used], np.arange(len(network.first_span))).astype(
        np.int32
    )


def _nodes(points: Points, island: np.ndarray, starts: Indices) -> Rows[Node]:
    nodes = new_rows(Node, len(points) + 1)
    nodes["x"][:-1], nodes["y"][:-1], nodes["island"][:-1] = points.real, points.imag, island
    nodes["first_footway"] = np.searchsorted(starts, np.arange(len(nodes)))
    return nodes
