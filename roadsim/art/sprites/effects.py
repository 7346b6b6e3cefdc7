"""Explosions, fire, smoke and the marks that they leave. None of it touches the simulation."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.art.noise import uniform
from roadsim.art.sprites.cars import Poses
from roadsim.art.sprites.sheet import Instances, SpriteSheet, joined
from roadsim.sim import vehicles
from roadsim.sim.clock import STEP_S

EXPLOSION_S: Final = 1.4
SPARKS_S: Final = 0.35
FLAME_FRAMES_PER_S: Final = 12
PUFFS: Final = 12  # in the air above one wreck
PUFF_S: Final = 3.6
WIND_MPS: Final = (2.4, -1.9)
SMOLDER_S: Final = 40.0  # by this age a wreck has stopped smoking
LONGEST_SKID_M: Final = 12.0  # between two looks; any longer, and the path is a guess

Box = tuple[float, float, float, float]


def grown(box: Box, by_m: float) -> Box:
    return box[0] - by_m, box[1] - by_m, box[2] + by_m, box[3] + by_m


class Spots:
    """Things that stay where they began, and last a set time. Only the newest are kept."""

    def __init__(self, lasts_s: float, capacity: int) -> None:
        self.lasts_s = lasts_s
        self._capacity = capacity
        self._rows = np.empty((0, 5))  # start time, x, y, heading, size

    def add(self, time_s: float, *x_y_heading_size: float | NDArray[np.float64]) -> None:
        new = np.column_stack(np.broadcast_arrays(*np.atleast_1d(time_s, *x_y_heading_size)))
        self._rows = np.concatenate([self._rows, new])[-self._capacity :]

    def forget_after(self, time_s: float) -> None:
        self._rows = self._rows[self._rows[:, 0] <= time_s]

    def move_by(self, east_m: float, south_m: float) -> None:
        self._rows[:, 1:3] += east_m, south_m

    def within(self, box: Box, time_s: float) -> tuple[NDArray[np.float64], ...]:
        """The share of its time that each has had, then its x, y, heading and size."""
        start_s, x, y = self._rows.T[:3]
        shown = (box[0] <= x) & (x <= box[2]) & (box[1] <= y) & (y <= box[3])
        # A frame is drawn up to a step early, and the past may be shown again.
        shown &= (start_s - 1.01 * STEP_S <= time_s) & (time_s - start_s < self.lasts_s)
        start_s, *pose = self._rows[shown].T
        return np.maximum(time_s - start_s, 0) / self.lasts_s, *pose


def animation(sheet: SpriteSheet, name: str, spots: Spots, box: Box, time_s: float) -> Instances:
    spent, x, y, heading, size = spots.within(box, time_s)
    frames = sheet.frames(name)
    return sheet.place(frames[(spent * len(frames)).astype(int)], x, y, heading, size)


def stains(sheet: SpriteSheet, name: str, spots: Spots, box: Box, time_s: float) -> Instances:
    spent, x, y, heading, size = spots.within(box, time_s)
    return sheet.place(name, x, y, heading, size, alpha=_fading(spent))


def flashes(sheet: SpriteSheet, explosions: Spots, box: Box, time_s: float) -> Instances:
    """The light that explosions throw on the street."""
    spent, x, y, _, size = explosions.within(box, time_s)
    return sheet.place("firelight", x, y, scale=size * 3, alpha=(1 - spent) ** 2)


class SkidMarks:
    def __init__(self) -> None:
        self._marks = Spots(lasts_s=45.0, capacity=10_000)
        self._last: Poses | None = None

    def follow(self, cars: NDArray[np.void], time_s: float) -> None:
        """Draw on from where each skidding car's rear wheels were last seen."""
        now = Poses.of(cars[cars["lamps"] & vehicles.SKIDDING != 0])
        last, self._last = self._last, now
        if last is None or not len(last.cars) or not len(now.cars):
            return
        _, then, again = np.intersect1d(last.cars["id"], now.cars["id"], return_indices=True)
        wheels = np.array([[-0.75], [0.75]])
        x0, y0 = (values[:, then] for values in last.at(-0.6, wheels)[:2])
        x1, y1 = (values[:, again] for values in now.at(-0.6, wheels)[:2])
        length_m = np.hypot(x1 - x0, y1 - y0)
        marks = ((x0 + x1) / 2, (y0 + y1) / 2, np.arctan2(y1 - y0, x1 - x0), length_m)
        kept = (length_m > 0) & (length_m < LONGEST_SKID_M)
        self._marks.add(time_s, *(values[kept] for values in marks))

    def move_by(self, east_m: float, south_m: float) -> None:
        self._marks.move_by(east_m, south_m)
        self._last = None

    def forget_after(self, time_s: float) -> None:
        self._marks.forget_after(time_s)
        self._last = None

    def instances(self, sheet: SpriteSheet, box: Box, time_s: float) -> Instances:
        spent, x, y, heading, length_m = self._marks.within(box, time_s)
        marks = sheet.place("skid", x, y, heading, alpha=_fading(spent))
        marks["length"] = length_m
        return marks


def fires(sheet: SpriteSheet, wrecks: Poses, time_s: float) -> Instances:
    burning = wrecks.showing(vehicles.BURNING)
    if not len(burning.cars):
        return joined([])
    ids, frames = burning.cars["id"], sheet.frames("fire")
    seats = np.array([[0.62], [-0.3]])  # under the hood and in the back
    dice = uniform(ids, np.arange(len(seats))[:, None])
    frame = (time_s * FLAME_FRAMES_PER_S + dice * len(frames)).astype(int) % len(frames)
    flicker = 0.4 + 0.25 * uniform(ids, int(time_s * FLAME_FRAMES_PER_S))
    x, y, _ = burning.at(seats, dice - 0.5)
    return joined(
        [
            sheet.place("firelight", burning.x, burning.y, alpha=flicker),
            sheet.place(frames[frame], x + 0.3, y - 0.5, scale=0.7 + 0.3 * dice),
        ]
    )


def smoke(sheet: SpriteSheet, wrecks: Poses, time_s: float) -> Instances:
    """Each wreck's plume: puffs that swell and thin as the wind takes them."""
    if not len(wrecks.cars):
        return joined([])
    ids, wrecked_s = wrecks.cars["id"], wrecks.cars["wrecked_s"]
    newest = np.floor(time_s / PUFF_S * PUFFS)
    puffs = newest - np.arange(PUFFS)[:, None]
    age_s = time_s - puffs * PUFF_S / PUFFS
    spent = age_s / PUFF_S
    sway_x, sway_y, kind = (uniform(ids, puffs.astype(int), salt) for salt in range(3))
    thickness = np.where(
        wrecks.cars["lamps"] & vehicles.BURNING, 1, 0.45 * np.clip(1 - wrecked_s / SMOLDER_S, 0, 1)
    )
    frames = sheet.frames("smoke")
    placed = sheet.place(
        frames[(kind * len(frames)).astype(int)],
        wrecks.x + (WIND_MPS[0] + sway_x - 0.5) * age_s,
        wrecks.y + (WIND_MPS[1] + sway_y - 0.5) * age_s,
        scale=0.45 + 1.3 * spent,
        alpha=thickness * np.minimum(spent * 7, 1) * (1 - spent) * (age_s < wrecked_s),
    )
    return placed[placed["alpha"] > 0]


def _fading(spent: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.minimum(1, 3 * (1 - spent))
