"""Which road of each flyover is on top. Tiles that touch, as where avenues cross, are one."""

from __future__ import annotations

import numpy as np

from roadsim.city.grid import UPRIGHT, Form, Tile, beside
from roadsim.city.settings import FlyoverSetting
from roadsim.city.streets import Grid


def flyover_tiles(forms: Grid, tile: Tile) -> set[Tile]:
    """All those of the flyover on this tile, or none."""
    found, fresh = set[Tile](), {tile}
    # A flyover has roads on all sides, so it never lies at the map's edge.
    while fresh := {each for each in fresh - found if forms.item(each[::-1]) == Form.FLYOVER}:
        found |= fresh
        fresh = {beside(each, way) for each in fresh for way in range(4)}
    return found


def upper_arms_of(forms: Grid, settings: tuple[FlyoverSetting, ...]) -> Grid:
    """Of two settings for one flyover, the first counts."""
    upper, settled = (forms == Form.FLYOVER) * np.uint8(UPRIGHT), set[Tile]()
    for setting in settings:
        if setting.tile not in settled:
            for x, y in flyover_tiles(forms, setting.tile):
                upper[y, x] = setting.upper_arms
                settled.add((x, y))
    return np.asarray(upper)
