"""Everything that moves in a world, as one array of sprites for the window or a picture."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.art import effects
from roadsim.art.cars import DOTS_BELOW_PX_PER_M, Poses, car_instances
from roadsim.art.daylight import Daylight
from roadsim.art.effects import Box, SkidMarks, Spots
from roadsim.art.noise import uniform
from roadsim.art.sprites import Instances, SpriteSheet, joined
from roadsim.mapfile.grid import LANE_OFFSET_M, TILE_M, tile_at
from roadsim.sim import vehicles
from roadsim.sim.clock import STEP_S
from roadsim.sim.events import Event, EventKind
from roadsim.sim.frame import Frame

MARGIN_M: Final = 16.0  # how far smoke, blasts and headlights reach into view from outside it
SMALLEST_EXPLOSION_PX: Final = 22.0

# From the middle of a junction: back along the approach, and to its right.
STOP_LINE_M: Final = (5.85, LANE_OFFSET_M)
SIGNAL_HEAD_M: Final = (6.0, 5.15)


class Scene:
    """Remembers the explosions and marks, which the world itself does not."""

    def __init__(self, sheet: SpriteSheet) -> None:
        self.sheet = sheet
        self._explosions = Spots(effects.EXPLOSION_S, capacity=500)
        self._sparks = Spots(effects.SPARKS_S, capacity=500)
        self._scorches = Spots(lasts_s=120.0, capacity=1000)
        self._debris = Spots(lasts_s=70.0, capacity=1000)
        self._skids = SkidMarks()

    def observe(self, frame: Frame, events: Iterable[Event]) -> None:
        """Take note of the latest steps. Call it as often as the world is drawn."""
        self._skids.follow(frame.cars, frame.time_s)
        for event in events:
            place = (event.time_s, event.x, event.y)
            any_heading = uniform(event.car, event.kind) * 2 * np.pi
            if event.kind == EventKind.EXPLOSION:
                self._explosions.add(*place, 0.0, 1.25)
                self._scorches.add(*place, any_heading, 1.0)
            elif event.kind == EventKind.CRASH:
                self._sparks.add(*place, any_heading, 1.3)
                self._debris.add(*place, any_heading, 1.0)
            elif event.kind == EventKind.BUMP:
                self._sparks.add(*place, any_heading, 0.7)

    def move_by(self, east_m: float, south_m: float) -> None:
        for marks in (self._explosions, self._sparks, self._scorches, self._debris, self._skids):
            marks.move_by(east_m, south_m)

    def instances(
        self,
        frame: Frame,
        box: Box,
        px_per_m: float,
        daylight: Daylight = Daylight.DAY,
        blend: float = 1.0,
    ) -> Instances:
        """The sprites in a box (x0, y0, x1, y1, in meters), from back to front."""
        sheet, time_s = self.sheet, frame.time_s - (1 - blend) * STEP_S
        box = (box[0] - MARGIN_M, box[1] - MARGIN_M, box[2] + MARGIN_M, box[3] + MARGIN_M)
        cars = frame.cars_within(*box)
        bodies = car_instances(sheet, cars, time_s, px_per_m, daylight, blend)
        explosions = effects.animation(sheet, "explosion", self._explosions, box, time_s)
        if px_per_m < DOTS_BELOW_PX_PER_M:
            for side in ("length", "width"):
                explosions[side] = np.maximum(explosions[side], SMALLEST_EXPLOSION_PX / px_per_m)
            return joined([bodies, explosions])
        lights = frame.lights(*tile_at(box[0], box[1]), *tile_at(box[2], box[3]))
        wrecks = Poses.of(cars[cars["lamps"] & vehicles.WRECKED != 0], blend)
        return joined(
            [
                self._skids.instances(sheet, box, time_s),
                effects.stains(sheet, "scorch", self._scorches, box, time_s),
                effects.stains(sheet, "debris", self._debris, box, time_s),
                _at_approaches(sheet, "stop-line", lights, *STOP_LINE_M),
                bodies,
                _at_approaches(sheet, "signal", lights, *SIGNAL_HEAD_M),
                effects.smoke(sheet, wrecks, time_s),
                effects.fires(sheet, wrecks, time_s),
                effects.animation(sheet, "sparks", self._sparks, box, time_s),
                effects.flashes(sheet, self._explosions, box, time_s),
                explosions,
            ]
        )


def _at_approaches(
    sheet: SpriteSheet, name: str, lights: NDArray[np.integer], back_m: float, right_m: float
) -> Instances:
    """One sprite on each of the four ways into each junction, in the color shown to it."""
    by_light = sheet.numbers(f"{name}-{light.name.lower()}" for light in vehicles.Light)
    heading = np.arange(4) * np.pi / 2
    cos, sin = np.cos(heading), np.sin(heading)
    x = (lights[:, 0:1] + 0.5) * TILE_M - back_m * cos - right_m * sin
    y = (lights[:, 1:2] + 0.5) * TILE_M - back_m * sin + right_m * cos
    return sheet.place(by_light[lights[:, 2:]], x, y, heading)
