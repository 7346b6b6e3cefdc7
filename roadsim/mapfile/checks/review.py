"""Warnings about a map that reads, but perhaps not as its author meant."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import ACROSS, CROSSROADS, STATION, UPRIGHT, Form, Tile, beside, directions
from roadsim.city.joining import arms_offered, neighbors, road_networks
from roadsim.mapfile.checks.cut_off import cut_off_parts
from roadsim.mapfile.checks.file_errors import is_fenced
from roadsim.mapfile.checks.name_review import name_warnings
from roadsim.mapfile.checks.trip_review import gateway_warnings, trip_warnings
from roadsim.mapfile.syntax.drawing import Drawing
from roadsim.mapfile.syntax.layout import Layout
from roadsim.mapfile.syntax.legend import GLYPHS, LOOSE, UNKNOWN
from roadsim.mapfile.syntax.problems import MAX_LISTED, Problem, in_reading_order

_Findings = tuple[NDArray[np.bool_], Callable[[Tile], str]]  # where, and what to say there


def review(layout: Layout, drawing: Drawing, city: City, *, has_errors: bool) -> list[Problem]:
    """With errors, it leaves out what may only follow from them."""
    marks, arms = drawing.marks, city.arms
    networks = road_networks(arms)
    sizes = np.bincount(networks[arms > 0], minlength=1)
    # A network with a gateway is no island, and nobody knows what one with a mistake was to join.
    is_excused = marks == UNKNOWN
    is_excused.flat[drawing.thin_diagonals] = True
    is_excused.flat[city.gateway_cells] = True
    false_tees = _false_tees(drawing)
    warnings = [
        *_listed(layout, "dead ends used as tees", false_tees),
        *_listed(layout, "dangling roads", _dangling_roads(drawing, arms, false_tees[0])),
        *_listed(layout, "islands", _islands(networks, sizes, is_excused)),
        *_listed(layout, "stations with no road", _stranded_stations(city.tiles, arms)),
        *_listed(layout, "blank lines", _blank_rows(layout)),
    ]
    if is_fenced(layout):
        message = "this looks like a Markdown fence, but reads as water. Delete it and the last."
        warnings.append(layout.warning_at((0, 0), message))
    if not has_errors and not city.has_roads:
        message = "this map has no road, so it opens as scenery. Draw roads with - | and +."
        warnings.append(Problem("warning", message, layout.source))
    elif not has_errors and not city.is_plain:
        warnings += _listed(layout, "parts cut off", _cut_off(city, networks == sizes.argmax()))
    if not has_errors:
        warnings += islice(name_warnings(layout), MAX_LISTED)
        warnings += islice(trip_warnings(layout, city), MAX_LISTED)
        warnings += islice(gateway_warnings(layout, city), MAX_LISTED)
    return in_reading_order(warnings)


def _listed(layout: Layout, kind: str, findings: _Findings) -> Iterator[Problem]:
    where, describe = findings
    places = np.flatnonzero(where)
    for place in places[:MAX_LISTED].tolist():
        y, x = divmod(place, where.shape[1])
        yield layout.warning_at((x, y), describe((x, y)))
    if len(places) > MAX_LISTED:
        yield Problem("warning", f"and {len(places) - MAX_LISTED:,} more {kind}.", layout.source)


def _false_tees(drawing: Drawing) -> _Findings:
    """Dead ends such as ╞, which look like tees, with a road running at them from both sides."""
    drawn = drawing.arms
    sides = np.where(drawn & ACROSS, np.uint8(UPRIGHT), np.uint8(ACROSS))
    where = (np.bitwise_count(drawn) == 1) & (arms_offered(drawn) & sides == sides)

    def describe(tile: Tile) -> str:
        at = tile[::-1]
        return (
            f"in a map, {GLYPHS[drawn[at]]} is a dead end and not a tee, so the roads on both"
            f" sides stop at it. For a junction, type {GLYPHS[drawn[at] | sides[at]]} or +."
        )

    return where, describe


def _dangling_roads(
    drawing: Drawing, arms: NDArray[np.uint8], is_false_tee: NDArray[np.bool_]
) -> _Findings:
    marks, drawn = drawing.marks, drawing.arms
    dropped = drawn & ~arms & ~_roads_beside(is_false_tee.view(np.uint8))
    # A plain - or | may end anywhere, but one that ends against a road was meant to join it.
    meant = (drawn != CROSSROADS) & ~((marks & LOOSE > 0) & (np.bitwise_count(drawn) == 3))
    blocked = dropped & _roads_beside(drawn) * meant
    dangling = np.where(marks & LOOSE, blocked, dropped)
    # Flyovers and thin diagonals that join nothing are errors, and need no warning too.
    alone = (drawn > 0) & (arms == 0) & (marks != UNKNOWN) & (drawing.forms != Form.FLYOVER)
    where = (dangling > 0) | alone
    where.flat[drawing.thin_diagonals] = False

    def describe(tile: Tile) -> str:
        at = tile[::-1]
        if any(
            blocked[at] >> way & 1 and drawing.is_ring_corner(beside(tile, way)) for way in range(4)
        ):
            return (
                "this road ends against the corner of a roundabout's ring. Roads join a ring at"
                " the middle of a side: bring it in line with the o."
            )
        if blocked[at]:
            return (
                f"this road does not join the one to its {directions(blocked[at])}, which has no"
                " arm toward it. For a junction or a bend, make that tile a +."
            )
        if alone[at]:
            return "this road joins nothing, so it is grass. Continue it, or type g."
        return (
            f"this road dangles to the {directions(dangling[at])}."
            f" Continue it, or type {GLYPHS[arms[at]]} to say that it stops."
        )

    return where, describe


def _cut_off(city: City, network: NDArray[np.bool_]) -> _Findings:
    messages = cut_off_parts(city, network)
    where = np.zeros(network.shape, np.bool_)
    where.flat[list(messages)] = True
    return where, lambda tile: messages[tile[1] * city.width + tile[0]]


def _islands(
    networks: NDArray[np.int32], sizes: NDArray[np.intp], is_excused: NDArray[np.bool_]
) -> _Findings:
    is_road = networks > 0
    on_road = networks[is_road]
    is_island = np.arange(len(sizes)) != sizes.argmax()
    is_island[networks[is_excused]] = False
    # Networks are numbered in reading order, so each begins where the highest number yet rises.
    highest = np.maximum.accumulate(on_road)
    begins = np.zeros(networks.shape, np.bool_)
    begins[is_road] = (np.diff(highest, prepend=np.int32(0)) > 0) & is_island[on_road]

    def describe(tile: Tile) -> str:
        return (
            f"these {sizes[networks[tile[::-1]]]:,} road tiles are an island that no car can"
            " enter or leave. Join them to the other roads."
        )

    return begins, describe


def _stranded_stations(tiles: NDArray[np.uint8], arms: NDArray[np.uint8]) -> _Findings:
    message = "this police station has no road beside it. Move it next to one."
    return (tiles == STATION) & (_roads_beside(arms) == 0), lambda tile: message


def _blank_rows(layout: Layout) -> _Findings:
    message = "this blank line counts as a row of grass. Delete it, or type g to keep it."
    return np.array([[not row] for row in layout.rows]), lambda tile: message


def _roads_beside(arms: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """For each tile, a bit for each direction in which the next tile is a road."""
    is_road = np.minimum(arms, 1)
    found = np.zeros_like(arms)
    for direction in range(4):
        found |= neighbors(is_road, direction) << direction
    return found
