"""More land at one side of a map."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import MAX_TILES, STEP_X, STEP_Y, Tile
from roadsim.mapfile.checks.shifting import Displacement, with_places_moved
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import layout_of, with_text

STRIP_TILES: Final = 10


def enlarged(city: CityMap, way: int) -> CityMap:
    """With a strip of grass in this direction. Each X,Y moves with its tile."""
    dx, dy = STEP_X[way] * STRIP_TILES, STEP_Y[way] * STRIP_TILES
    if max(city.width + abs(dx), city.height + abs(dy)) > MAX_TILES:
        raise RoadsimError(f"That is too large: the limit is {MAX_TILES:,} tiles each way.")
    layout = layout_of(city)
    lines = with_places_moved(layout, Displacement((max(-dx, 0), max(-dy, 0)))).split("\n")
    first, last = layout.row_lines[0] - 1, layout.row_lines[-1] - 1
    margin = lines[first][: layout.indent]
    for number, row in zip(layout.row_lines, layout.rows, strict=True) if dx else ():
        longer = "." * -dx + row if dx < 0 else row.ljust(city.width + dx, ".")
        lines[number - 1] = margin + longer
    at = first if dy < 0 else last + 1
    lines[at:at] = [margin + "." * city.width] * abs(dy)
    return with_text(city, "\n".join(lines))


def shift_between(old: City, new: City) -> Tile | None:
    """How far the town has moved, where one is the other enlarged. None if they are of a size."""
    dx, dy = new.width - old.width, new.height - old.height
    if not (dx or dy):
        return None
    small, large = sorted((old.tiles, new.tiles), key=np.size)
    has_stayed = np.array_equal(small, large[: len(small), : small.shape[1]])
    return (0, 0) if has_stayed else (dx, dy)
