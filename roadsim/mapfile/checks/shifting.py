"""A town that has moved from under its X,Y lines, as when a row is typed above it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Final, NamedTuple

import numpy as np

from roadsim.base.text import counted
from roadsim.city.city import City
from roadsim.city.grid import Form, Tile
from roadsim.city.streets import Flags
from roadsim.mapfile.syntax.layout import Layout
from roadsim.mapfile.syntax.problems import Problem
from roadsim.mapfile.syntax.settings.places import with_places
from roadsim.mapfile.syntax.settings.setting_lines import PlacedLine

_REACH: Final = 200  # tiles each way
_SAMPLE_LINES: Final = 500
_FEWEST_MENDED: Final = 5  # fewer lines could fit somewhere else by chance
_LEAST_FITTING: Final = 0.9  # as a share. The rest may have been typed over


class Displacement(NamedTuple):
    offset: Tile
    start: Tile = (0, 0)  # what is above this tile, or to its left, has stayed

    def of(self, tile: Tile) -> Tile:
        has_moved = tile[0] >= self.start[0] and tile[1] >= self.start[1]
        return (tile[0] + self.offset[0], tile[1] + self.offset[1]) if has_moved else tile

    def __str__(self) -> str:
        (dx, dy), (x, y) = self
        down = f"{counted(abs(dy), 'row')} {'down' if dy > 0 else 'up'}"
        across = f"{counted(abs(dx), 'column')} to the {'right' if dx > 0 else 'left'}"
        part = f" from X = {x} on" if x else f" from Y = {y} on" if y else ""
        return " and ".join(words for words, step in ((down, dy), (across, dx)) if step) + part


@dataclass(frozen=True)
class Shifted(Problem):
    shift: Displacement = field(kw_only=True)


class _Place(NamedTuple):
    tile: Tile
    suits: Flags  # the tiles that its line may name

    def fits(self, shift: Displacement) -> bool:
        (x, y), (height, width) = shift.of(self.tile), self.suits.shape
        return 0 <= x < width and 0 <= y < height and bool(self.suits[y, x])


_STILL: Final = Displacement((0, 0))


def shifted(grid: City, lines: list[PlacedLine], first: Problem) -> Shifted | None:
    """One error in place of the first and the rest, if a move makes nearly all the lines fit."""
    is_flyover = grid.forms == Form.FLYOVER
    arms = np.bitwise_count(grid.arms) * ~is_flyover
    suits = dict.fromkeys(["streets", "lanes", "barriers", "crossings"], (arms > 0) & (arms <= 2))
    suits |= {"junctions": arms > 2, "flyovers": is_flyover, "buses": grid.arms > 0}
    suits["gateways"] = arms == 1
    places = [
        _Place((int(place["x"]), int(place["y"])), suits[line.field])
        for line in lines
        if line.field in suits
        for place in line.places
        if place["x"]
    ]
    if not (offset := _best_offset(places[:: len(places) // _SAMPLE_LINES + 1])):
        return None
    shift = Displacement(offset, _start_of(offset, places))
    before, after = (sum(place.fits(each) for place in places) for each in (_STILL, shift))
    if after < max(before + _FEWEST_MENDED, _LEAST_FITTING * len(places)):
        return None
    message = (
        f"the town has moved {shift}, but the X,Y of its settings have not."
        " To move them after it, run roadsim fmt on this file."
    )
    where = first.file, first.line, first.column, first.line_text
    return Shifted("error", message, *where, shift=shift)


def with_places_moved(layout: Layout, shift: Displacement) -> str:
    """The map's text, with every X,Y moved."""

    def moved(place: re.Match[str]) -> str:
        if not place["x"]:
            return place[0]
        return "{},{}".format(*shift.of((int(place["x"]), int(place["y"]))))

    lines = list(layout.lines)
    for number, found in layout.settings:
        lines[number - 1] = with_places(found, moved)
    return "\n".join(lines)


def _best_offset(places: list[_Place]) -> Tile | None:
    """The move after which most of them fit, unless another is as good."""
    size = 2 * _REACH + 1
    fitting = np.zeros((size, size), np.int16)
    for (x, y), suits in places:
        left, top = x - _REACH, y - _REACH
        near = suits[max(top, 0) : max(top + size, 0), max(left, 0) : max(left + size, 0)]
        fitting[max(-top, 0) :, max(-left, 0) :][: near.shape[0], : near.shape[1]] += near
    fitting[_REACH, _REACH] = 0
    best = np.argwhere(fitting == fitting.max()) - _REACH
    return (int(best[0, 1]), int(best[0, 0])) if len(best) == 1 else None


def _start_of(offset: Tile, places: list[_Place]) -> Tile:
    """A row or a column typed through the town moves only what lies beyond it."""
    if all(offset):
        return 0, 0
    axis = 1 if offset[1] else 0
    places = sorted(places, key=lambda place: place.tile[axis])
    gains = np.cumsum(
        [0, *(place.fits(_STILL) - place.fits(Displacement(offset)) for place in places)]
    )
    staying = int(gains.argmax())
    start = places[staying - 1].tile[axis] + 1 if staying else 0
    return (0, start) if axis else (start, 0)
