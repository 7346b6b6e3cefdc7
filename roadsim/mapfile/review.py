"""Warnings about a map that reads, but perhaps not as its author meant."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from roadsim.mapfile.city import City
from roadsim.mapfile.drawing import Drawing
from roadsim.mapfile.grid import CROSSROADS, GLYPHS, STATION, Tile, directions
from roadsim.mapfile.joining import neighbors, road_networks
from roadsim.mapfile.layout import Layout
from roadsim.mapfile.legend import CODE_BITS, LOOSE, UNKNOWN
from roadsim.mapfile.problems import MAX_LISTED, Problem, in_reading_order

_Findings = tuple[NDArray[np.bool_], Callable[[Tile], str]]  # where, and what to say there


def review(layout: Layout, drawing: Drawing, city: City) -> list[Problem]:
    marks, tiles, arms = drawing.marks, city.tiles, city.arms
    warnings = [
        *_listed(layout, "dangling roads", _dangling_roads(marks, arms)),
        *_listed(layout, "islands", _islands(arms)),
        *_listed(layout, "stations with no road", _stranded_stations(tiles, arms)),
        *_listed(layout, "blank lines", _blank_rows(layout)),
    ]
    if not arms.any():
        message = "this map has no road, so it opens as scenery. Draw roads with - | and +."
        warnings.append(Problem("warning", message, layout.source))
    return in_reading_order(warnings)


def _listed(layout: Layout, kind: str, findings: _Findings) -> Iterator[Problem]:
    where, describe = findings
    places = np.flatnonzero(where)
    for place in places[:MAX_LISTED].tolist():
        y, x = divmod(place, where.shape[1])
        yield layout.warning_at((x, y), describe((x, y)))
    if len(places) > MAX_LISTED:
        yield Problem("warning", f"and {len(places) - MAX_LISTED:,} more {kind}.", layout.source)


def _dangling_roads(marks: NDArray[np.uint8], arms: NDArray[np.uint8]) -> _Findings:
    codes = marks & CODE_BITS
    drawn = codes * (codes <= CROSSROADS)
    dropped = drawn & ~arms
    # A plain - or | may end anywhere, but one that ends against a road was meant to join it.
    blocked = dropped & _roads_beside(drawn) * (drawn != CROSSROADS)
    dangling = np.where(marks & LOOSE, blocked, dropped)
    alone = (drawn > 0) & (arms == 0) & (marks != UNKNOWN)

    def describe(tile: Tile) -> str:
        at = tile[::-1]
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

    return (dangling > 0) | alone, describe


def _islands(arms: NDArray[np.uint8]) -> _Findings:
    networks = road_networks(arms)
    on_road = networks[arms > 0]
    sizes = np.bincount(on_road, minlength=1)
    # Networks are numbered in reading order, so each begins where the highest number yet rises.
    highest = np.maximum.accumulate(on_road)
    begins = np.zeros(arms.shape, np.bool_)
    begins[arms > 0] = (np.diff(highest, prepend=np.int32(0)) > 0) & (on_road != sizes.argmax())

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
    beside = np.zeros_like(arms)
    for direction in range(4):
        beside |= neighbors(is_road, direction) << direction
    return beside
