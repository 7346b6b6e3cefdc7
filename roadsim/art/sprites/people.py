"""People as sprites. They stand upright, and are larger than life so that they can be seen."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.art.color.colors import FIRST_PAINT_ROW
from roadsim.art.sprites.sheet import (
    METERS_PER_PIXEL,
    Instances,
    SpriteSheet,
    cells,
    joined,
    snapped,
)
from roadsim.city.easing.alignment import Points
from roadsim.compiled.records import Table
from roadsim.sim.clock import STEP_S
from roadsim.sim.vehicles import PAINTS

PEOPLE_FROM_PX_PER_M: Final = 1.5
POSES: Final = 3  # for each way that a figure faces: standing, and with each foot forward
_GAIT: Final = np.array([1, 0, 2, 0])
_STRIDE_M: Final = 1.4  # in which the gait goes round
_STANDING_MPS: Final = 0.15
_RAISED_M: Final = 0.45  # so that its legs are where it stands
_LARGEST: Final = 1.5
_FADE_PX_PER_M: Final = 0.4


def places_of(people: Table, blend: float) -> Points:
    """`blend` runs from 0, a step ago, to 1, now."""
    back_m = (people["east_mps"] + 1j * people["south_mps"]) * (1 - blend) * STEP_S
    return np.asarray(people["x"] + 1j * people["y"] - back_m)


def enlargement(px_per_m: float) -> float:
    """Of what stands upright. It shrinks more slowly than the map does."""
    return float(np.clip((px_per_m * METERS_PER_PIXEL) ** -0.6, 1, _LARGEST))


def figures(sheet: SpriteSheet, people: Table, blend: float = 1.0) -> Instances:
    """Each at its own size, where it stands."""
    at, strips = places_of(people, blend), sheet.frames("person")
    figure, paint = np.divmod(people["looks"], PAINTS)
    phase = (people["walked_m"] / _STRIDE_M * len(_GAIT)).astype(np.intp) + people["id"]
    pose = np.where(people["speed"] > _STANDING_MPS, _GAIT[phase % len(_GAIT)], 0)
    # The small turn keeps those on a diagonal from flickering between two views.
    way = np.round(people["heading"] / (np.pi / 2) + 0.1).astype(np.intp) % 4
    whole = sheet.place(
        strips[figure % len(strips)],
        at.real,
        at.imag,
        row=FIRST_PAINT_ROW + paint,
        alpha=people["presence"],
    )
    return cells(whole, way * POSES + pose, 4 * POSES)


def person_instances(sheet: SpriteSheet, people: Table, px_per_m: float, blend: float) -> Instances:
    """Those to the south are in front."""
    if not len(people):
        return joined([])
    placed, scale = figures(sheet, people, blend), enlargement(px_per_m)
    placed["y"] -= _RAISED_M * scale
    placed["length"] *= scale
    placed["width"] *= scale
    placed["alpha"] *= min(1, (px_per_m - PEOPLE_FROM_PX_PER_M) / _FADE_PX_PER_M)
    return snapped(placed[np.argsort(people["y"], kind="stable")], px_per_m)
