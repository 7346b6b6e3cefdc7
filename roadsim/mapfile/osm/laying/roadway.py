"""From laid routes to a city's road tiles, with their arrows, diagonals, flyovers and islands."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import ndimage

from roadsim.city.cells import steps_on
from roadsim.city.city import City
from roadsim.city.grid import ACROSS, CROSSROADS, ISLAND, SOUTH, UPRIGHT, Form
from roadsim.city.joining import neighbors
from roadsim.city.settings import Settings
from roadsim.city.streets import Flags, Grid
from roadsim.mapfile.osm.laying.corridor import Cells
from roadsim.mapfile.osm.laying.router import Laying
from roadsim.mapfile.osm.streets.graph import Graph, Node, NodeKind
from roadsim.mapfile.syntax.drawing import drawing_of

_CORNER = 1.1  # radians, within two tiles
_SQUARE = 0.2  # radians off the grid
# Round an island where traffic keeps right, as steps from the corner at its top left.
_RING = (1, 1, 0, 0, 3, 3, 2, 2)


def roadway(graph: Graph, laying: Laying, width: int, height: int, keep_left: bool) -> City:
    ways = np.zeros((height, width), np.uint8)  # the arms by which cars leave each tile
    steps = steps_on(width)

    def drive(cells: Cells) -> None:
        headings = (np.diff(cells)[:, None] == steps).argmax(axis=1)
        np.bitwise_or.at(ways.ravel(), cells[:-1], (1 << headings).astype(np.uint8))

    for edge, route in laying.routes.items():
        start, end = (
            laying.cell_of(node) + steps[arm] * (node.kind is NodeKind.ROUNDABOUT)
            for node, arm in zip((edge.start, edge.end), route.arms, strict=True)
        )
        drive(cells := np.concatenate([[start], route.cells, [end]]))
        if not edge.is_one_way or laying.is_trap(edge):
            drive(cells[::-1])
    rings = [node for node in graph.nodes if node.kind is NodeKind.ROUNDABOUT]
    for ring in rings:
        cells = laying.cell_of(ring) - width - 1 + np.append(0, np.cumsum(steps[list(_RING)]))
        drive(cells[::-1] if keep_left else cells)

    tiles = ways | _reversed(ways)
    forms = np.zeros_like(tiles)
    # One that had to share its tiles is left as the plain roads that they add up to.
    for node in graph.nodes:
        if (
            node.kind in (NodeKind.ROUNDABOUT, NodeKind.FLYOVER)
            and laying.users[laying.footprint_of(node)].max() == 1
        ):
            if node.kind is NodeKind.ROUNDABOUT:
                tiles.flat[laying.cell_of(node)] = ISLAND
            elif _goes_straight_on(node, laying):
                forms.flat[laying.cell_of(node)] = Form.FLYOVER
    _cut_bends(tiles, forms, _square_corners(graph, tiles.shape))
    while True:
        city = _with_arrows(City(tiles, Settings(keep_left=keep_left), forms=forms), ways)
        if not len(parting := _parting_flyovers(city)):
            return city
        forms.flat[parting] = Form.PLAIN


def _parting_flyovers(city: City) -> Cells:
    """Those that cut roads off, as they can where two real roads lie on top of each other."""
    y, x = np.nonzero(city.forms == Form.FLYOVER)
    runs = [city.streets.runs_at(x, y, way) for way in range(4)]
    districts = city.reach.district[runs]
    return np.asarray((y * city.width + x)[(districts != districts[0]).any(axis=0)])


def _goes_straight_on(flyover: Node, laying: Laying) -> bool:
    one, other = (laying.arm_of(flyover, edge) for edge in flyover.throughs()[0])
    return one ^ other == 2


def _reversed(ways: Grid) -> Grid:
    """The arms by which cars enter each tile."""
    entries = np.zeros_like(ways)
    for way in range(4):
        entries |= (neighbors(ways, way) >> (way ^ 2) & 1) << way
    return entries


def _square_corners(graph: Graph, shape: tuple[int, ...]) -> Flags:
    """The tiles near where a street turns sharply, from along the grid to across it."""
    is_corner = np.zeros(shape, np.bool_)
    for edge in graph.edges:
        near, far = (
            np.interp(np.add.outer((-step, step), edge.along[1:-1]), edge.along, edge.line)
            - edge.line[1:-1]
            for step in (1, 3)
        )
        is_sharp = abs(np.angle(-near[1] * near[0].conj())) > _CORNER
        corners = edge.line[1:-1][is_sharp & (abs(np.angle(far**4)) / 4 < _SQUARE).all(axis=0)]
        is_corner[corners.imag.astype(int), corners.real.astype(int)] = True
    return np.asarray(ndimage.maximum_filter(is_corner, 5))


def _cut_bends(tiles: Grid, forms: Grid, is_corner: Flags) -> None:
    """Each becomes a diagonal, except one that stands alone at a square corner."""
    arms = tiles * ~_rings(tiles)
    is_bend = (np.bitwise_count(arms) == 2) & (arms != ACROSS) & (arms != UPRIGHT)
    in_stair = np.zeros_like(is_bend)
    for way in range(4):
        in_stair |= (arms >> way & 1 == 1) & (neighbors(arms, way) == CROSSROADS - arms)
    forms[is_bend & (in_stair | ~is_corner)] = Form.DIAGONAL
    while (is_misread := _misread(tiles, forms)).any():
        forms[is_misread] = Form.PLAIN


def _misread(tiles: Grid, forms: Grid) -> Flags:
    """A slash stands for either of two bends, and in a crowd both may fit."""
    is_diagonal = forms == Form.DIAGONAL
    marks = np.where(is_diagonal & (tiles >> SOUTH & 1 == 0), tiles ^ CROSSROADS, tiles)
    return np.asarray(is_diagonal & (drawing_of(marks, forms.copy(), ()).arms != tiles))


def _rings(tiles: Grid) -> Flags:
    return np.asarray(ndimage.maximum_filter(tiles == ISLAND, 3))


def _with_arrows(city: City, ways: Grid) -> City:
    """On the middle straight of each street that is driven one way from end to end."""
    streets = city.streets
    is_driven = ways.ravel()[streets.start] >> streets.way & 1 == 1
    is_one_way = ~np.isin(streets.chain[streets.reverse], streets.chain[is_driven])
    is_straight = np.isin(city.tiles, (ACROSS, UPRIGHT)) & ~_rings(city.tiles)
    y, x = np.nonzero(is_straight & (np.bitwise_count(ways) == 1))
    way = np.bitwise_count(ways[y, x] - 1)
    runs = streets.runs_at(x, y, way)
    chosen = np.flatnonzero(is_one_way[runs])
    chosen = chosen[np.argsort(streets.street[runs[chosen]], kind="stable")]
    _, firsts, counts = np.unique(
        streets.street[runs[chosen]], return_index=True, return_counts=True
    )
    arrows = chosen[firsts + counts // 2]

    # An arrow also binds the links between junctions in line with it, which may cut a way off.
    while True:
        forms = city.forms.copy()
        forms[y[arrows], x[arrows]] = Form.ARROW_EAST + way[arrows]
        pointed = replace(city, forms=forms)
        is_blocking = _blocking(pointed, is_driven)[streets.street[runs[arrows]]]
        if not is_blocking.any():
            return pointed
        arrows = arrows[~is_blocking]


def _blocking(city: City, is_driven: Flags) -> Flags:
    """By street: whether it is in line with a link that is barred, and has no way round."""
    streets, blocking = city.streets, np.zeros(len(city.streets), np.bool_)
    district = city.reach.district
    is_cut = is_driven & city.is_barred & (district != district[streets.reverse])
    for link in (np.flatnonzero(is_cut) // 2).tolist():
        for step in (-1, 1):
            run = link
            while streets.is_link[2 * run] and 0 <= min(run, run + step) < len(streets.goes_on):
                if not streets.goes_on[min(run, run + step)]:
                    break
                run += step
            blocking[streets.street[2 * run]] = True
    return blocking
