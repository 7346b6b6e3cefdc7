"""The lights for people, and at a crossing between junctions those for drivers too."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.art.approaches import ports_of
from roadsim.art.caching import cached_by_first
from roadsim.art.sprites.effects import Box
from roadsim.art.sprites.sheet import Instances, SpriteSheet, joined, snapped
from roadsim.art.sprites.signals import FLASH_S, HEAD_ASIDE_M
from roadsim.city.city import City
from roadsim.city.grid import CURB_OFFSET_M, beside
from roadsim.city.lanes.strips import lane_width_m, usual_row
from roadsim.city.settings import Use
from roadsim.sim.frame import Frame
from roadsim.sim.vehicles import Light

_LAMPS_FROM_PX_PER_M: Final = 3.0
_LINE_BACK_M: Final = 1.9  # from the middle of a crossing
_HEAD_BACK_M: Final = 3.0
_SIGNAL_M: Final = 5.9 + 2.4j  # across the road from there, and along it
_SIDES: Final = np.array([[1], [-1]])


def walk_light_instances(
    sheet: SpriteSheet, frame: Frame, box: Box, px_per_m: float
) -> tuple[Instances, Instances]:
    """Those that lie on the ground, and those that stand on it. Green flashes before it ends."""
    lights = frame.walk_lights_within(*box)
    if not len(lights):
        return joined([]), joined([])
    colors = "red", "off" if frame.time_s // FLASH_S % 2 else "green", "green"

    def shown(kind: str, chosen: np.ndarray, offset_m: complex) -> Instances:
        across = chosen["cos"] + 1j * chosen["sin"]
        at = chosen["x"] + 1j * chosen["y"] + _SIDES * offset_m * across
        numbers = sheet.numbers(f"{kind}-{color}" for color in colors)[chosen["walk"]]
        return sheet.place(numbers, at.real, at.imag, np.angle(across) * (kind == "walk-lamp"))

    between = lights[lights["is_at_junction"] == 0]
    lamps = lights[(lights["is_at_junction"] != 0) & (px_per_m >= _LAMPS_FROM_PX_PER_M)]
    side_m = complex(_SIGNAL_M.real, -_SIGNAL_M.imag * frame.city.settings.driving_side)
    lying = [shown("walk-lamp", lamps, CURB_OFFSET_M)]
    standing = [snapped(shown("walk-signal", between, side_m), px_per_m)]
    for x, y, cos, sin, drive in between[["x", "y", "cos", "sin", "drive"]].tolist():
        lines, heads = _for_drivers(frame.city, sheet, complex(x, y), complex(cos, sin), drive)
        lying.append(lines)
        standing.append(heads)
    return joined(lying), joined(standing)


@cached_by_first
def _for_drivers(
    city: City, sheet: SpriteSheet, middle: complex, across: complex, light: int
) -> tuple[Instances, Instances]:
    """A bar on each lane that leads to a crossing, and the heads beside those lanes."""
    tile, side = city.tile_under(middle.real, middle.imag), city.settings.driving_side
    color, lines, heads = Light(light).name.lower(), [], []
    for arm in city.roads.ways_from(tile):
        (port,), _ = ports_of(city, np.array([tile[1] * city.width + tile[0]]), arm)
        ahead = 1j * across * np.sign(((middle - port) / across).imag)
        leaves = bool(city.ways[tile[::-1]] >> arm & 1)
        enters = bool(city.ways[beside(tile, arm)[::-1]] >> (arm ^ 2) & 1)
        row = city.sections.rows.get(tile, {}).get(arm) or usual_row(leaves, enters, side)
        lanes_m = [-s.offset_m for s in row if not s.leaves and s.use != Use.SHOULDER]
        curbs_m = [curb * HEAD_ASIDE_M for curb in (side, -side)[: enters * (2 - leaves)]]
        bars, posts = (
            middle + ahead * (1j * np.array(aside_m) - back_m)
            for aside_m, back_m in ((lanes_m, _LINE_BACK_M), (curbs_m, _HEAD_BACK_M))
        )
        lines.append(sheet.place(f"stop-line-{color}", bars.real, bars.imag, np.angle(ahead)))
        lines[-1]["width"] *= lane_width_m(len(row)) / CURB_OFFSET_M
        heads.append(sheet.place(f"signal-{color}", posts.real, posts.imag, np.angle(ahead)))
    return joined(lines), joined(heads)
