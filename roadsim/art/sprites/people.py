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
from roadsim.city.streets import Indices
from roadsim.compiled.records import Table
from roadsim.sim.clock import STEP_S
from roadsim.sim.vehicles import PAINTS

PEOPLE_FROM_PX_PER_M: Final = 1.5
POSES: Final = 3  # for each way that a figure faces: standing, and with each foot forward
CELLS: Final = 4 * POSES
_GAIT: Final = np.array([1, 0, 2, 0])
_STRIDE_M: Final = 1.4  # in which the gait goes round
_STANDING_MPS: Final = 0.15
RAISED_M: Final = 0.45  # so that its legs are where it stands
_LARGEST: Final = 1.5
_FADE_PX_PER_M: Final = 0.4


def places_of(people: Table, blend: float) -> Points:
    """`blend` runs from 0, a step ago, to 1, now."""
    back_m = (people["east_mps"] + 1j * people["south_mps"]) * (1 - blend) * STEP_S
    return np.asarray(people["x"] + 1j * people["y"] - back_m)


def enlargement(px_per_m: float) -> float:
    """Of what stands upright. It shrinks more slowly than the map does."""
    return float(np.clip((px_per_m * METERS_PER_PIXEL) ** -0.6, 1, _LARGEST))


def looks_of(sheet: SpriteSheet, people: Table) -> tuple[Indices, Indices]:
    """The number of each one's sprite, and the paint of its shirt."""
    figures, (figure, paint) = sheet.frames("person"), np.divmod(people["looks"], PAINTS)
    return figures[figure % len(figures)], paint


def cells_of(people: Table) -> Indices:
    """Which of its sprite's CELLS shows each one now."""
    phase = (people["walked_m"] / _STRIDE_M * len(_GAIT)).astype(np.intp) + people["id"]
    pose = np.where(people["speed"] > _STANDING_MPS, _GAIT[phase % len(_GAIT)], 0)
    # The small turn keeps those on a diagonal from flickering between two views.
    way = np.round(people["heading"] / (np.pi / 2) + 0.1).astype(np.intp) % 4
    return np.asarray(way * POSES + pose)


def person_instances(sheet: SpriteSheet, people: Table, px_per_m: float, blend: float) -> Instances:
    """Those to the south are in front."""
    if not len(people):
        return joined([])
    (figures, paints), scale = looks_of(sheet, people), enlargement(px_per_m)
    at = places_of(people, blend) - 1j * RAISED_M * scale
    alpha = people["presence"] * min(1, (px_per_m - PEOPLE_FROM_PX_PER_M) / _FADE_PX_PER_M)
    strips = sheet.place(figures, at.real, at.imag, 0, scale, FIRST_PAINT_ROW + paints, alpha)
    placed = cells(strips, cells_of(people), CELLS)
    placed["owner"] = -people["id"]
    return snapped(placed[np.argsort(people["y"], kind="stable")], px_per_m)
