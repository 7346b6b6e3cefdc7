"""Cars as sprites: bodies, shadows and lamps, or plain dots when seen from far away."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roadsim.art.color.colors import CHARRED_ROW, FIRST_PAINT_ROW
from roadsim.art.color.daylight import SKIES, Daylight
from roadsim.art.noise import uniform
from roadsim.art.sprites.sheet import Instances, SpriteSheet, cropped, joined
from roadsim.sim import vehicles
from roadsim.sim.vehicles import MODELS, POLICE_MODEL, TOW_MODEL, VAN_MODEL

DOTS_BELOW_PX_PER_M: Final = 1.2
HALOS_BELOW_PX_PER_M: Final = 4.2  # smaller than this, a police livery no longer stands out
DOT_PX: Final = (2.0, 5.0)  # smallest and largest
POLICE_DOT_PX: Final = 11.0
SHADOW_OFFSET_M: Final = 0.3
FULL_BEAM_MPS: Final = 6.0
INDICATOR_HZ: Final = 1.5
SIREN_HZ: Final = 2.5
LOAD_SCALE: Final = 0.78  # of a wreck on a tow truck
LONGEST_LOAD_M: Final = 5.4
_LENGTHS_M: Final = np.array([model.length_m for model in MODELS])


class Poses(NamedTuple):
    """Where some cars are at the instant being drawn."""

    cars: NDArray[np.void]
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    heading: NDArray[np.float64]
    tail: NDArray[np.float64]  # -1 and 1, as for `at`, but for a part that is indoors
    nose: NDArray[np.float64]

    @classmethod
    def of(cls, cars: NDArray[np.void], blend: float = 1.0) -> Poses:
        """`blend` runs from 0, a step ago, to 1, now."""
        back = 1 - blend
        turned = (cars["heading"] - cars["last_heading"] + np.pi) % (2 * np.pi) - np.pi
        return cls(
            cars,
            cars["x"] - (cars["x"] - cars["last_x"]) * back,
            cars["y"] - (cars["y"] - cars["last_y"]) * back,
            cars["heading"] - turned * back,
            np.full(len(cars), -1.0),
            np.full(len(cars), 1.0),
        )

    @property
    def ids(self) -> NDArray[np.int32]:
        return self.cars["id"]

    def where(self, chosen: NDArray[np.bool_]) -> Poses:
        return Poses._make(column[chosen] for column in self)

    def showing(self, lamps: int) -> Poses:
        return self.where(self.cars["lamps"] & lamps != 0)

    def at(
        self, ahead: ArrayLike, right: ArrayLike = 0.0, beyond_m: float = 0.0
    ) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
        """A point on each body and its heading. The nose is 1 ahead; the right side is 1 right."""
        along = self.cars["length"] / 2 * np.asarray(ahead) + beyond_m
        across = self.cars["width"] / 2 * np.asarray(right)
        cos, sin = np.cos(self.heading), np.sin(self.heading)
        return (
            self.x + along * cos - across * sin,
            self.y + along * sin + across * cos,
            self.heading,
        )

    def opacity(self, ahead: ArrayLike) -> NDArray[np.float64]:
        """Of a lamp so far ahead."""
        is_outdoors = np.clip(ahead, self.tail, self.nose) == ahead
        return np.asarray(self.cars["presence"] * is_outdoors)

    def outdoors(self, bodies: Instances) -> Instances:
        """Of a sprite for each car, what is to be seen."""
        bodies["alpha"], bodies["owner"] = self.cars["presence"], self.ids
        if (self.nose - self.tail == 2).all():
            return bodies
        return cropped(bodies, (self.tail + 1) / 2, (self.nose + 1) / 2)


def car_instances(
    sheet: SpriteSheet,
    poses: Poses,
    time_s: float,
    px_per_m: float,
    daylight: Daylight = Daylight.DAY,
) -> Instances:
    cars = poses.cars
    police = poses.where((cars["model"] == POLICE_MODEL) & (cars["lamps"] & vehicles.WRECKED == 0))
    if px_per_m < DOTS_BELOW_PX_PER_M:
        return joined(
            [_dots(sheet, poses, px_per_m), _police_dots(sheet, police, time_s, px_per_m)]
        )
    responding = police.showing(vehicles.SIREN)
    darkness = SKIES[daylight].lamps
    halo_alpha = np.clip((HALOS_BELOW_PX_PER_M - px_per_m) / 2, 0, 1)
    models = sheet.numbers(model.name for model in MODELS)
    halos = sheet.place("halo", *police.at(0), alpha=halo_alpha, owner=police.ids)
    return joined(
        [
            *([halos] if halo_alpha else []),
            *([_headlights(sheet, poses, darkness)] if darkness else []),
            _shadows(sheet, poses),
            _sirens(sheet, "siren-glow", responding, time_s, scale=1 + darkness / 2),
            poses.outdoors(sheet.place(models[cars["model"]], *poses.at(0), row=_rows(cars))),
            *_towing(sheet, poses, models, time_s),
            *_lamps(sheet, poses, time_s, darkness),
            _sirens(sheet, "siren", responding, time_s, scale=1),
        ]
    )


def _rows(cars: NDArray[np.void]) -> NDArray[np.intp]:
    return np.where(cars["lamps"] & vehicles.WRECKED, CHARRED_ROW, FIRST_PAINT_ROW + cars["paint"])


def _dots(sheet: SpriteSheet, poses: Poses, px_per_m: float) -> Instances:
    scale = np.clip(6 * px_per_m, *DOT_PX) / px_per_m / sheet.size_m("dot")[0]
    rows, alpha = _rows(poses.cars), poses.cars["presence"]
    return sheet.place("dot", poses.x, poses.y, poses.heading, scale, rows, alpha, poses.ids)


def _police_dots(sheet: SpriteSheet, police: Poses, time_s: float, px_per_m: float) -> Instances:
    is_flash = (police.cars["lamps"] & vehicles.SIREN != 0) & _beat(police, time_s, SIREN_HZ)
    dots = sheet.frames("police-dot")[is_flash.astype(int)]
    scale = POLICE_DOT_PX / px_per_m / sheet.size_m("police-dot-0")[0]
    return sheet.place(dots, police.x, police.y, scale=scale, owner=police.ids)


def _shadows(sheet: SpriteSheet, poses: Poses) -> Instances:
    offset_m = np.where(poses.cars["model"] >= VAN_MODEL, 1.6, 1) * SHADOW_OFFSET_M
    shadows = sheet.place("shadow", poses.x + offset_m, poses.y + offset_m, poses.heading)
    shadows["length"], shadows["width"] = poses.cars["length"] + 0.5, poses.cars["width"] + 0.5
    return poses.outdoors(shadows)


def _towing(
    sheet: SpriteSheet, poses: Poses, models: NDArray[np.intp], time_s: float
) -> list[Instances]:
    """The cables, loads and beacons of tow trucks."""
    if not (is_truck := poses.cars["model"] == TOW_MODEL).any():
        return []
    trucks = poses.where(is_truck)
    winching = trucks.where(trucks.cars["winching"] != 0)
    laden = trucks.where(trucks.cars["load"] > 0)
    _, truck, wreck = np.intersect1d(
        winching.cars["quarry_id"], poses.cars["id"], return_indices=True
    )
    winch, hook = winching.x[truck] + 1j * winching.y[truck], poses.x[wreck] + 1j * poses.y[wreck]
    middle = (winch + hook) / 2
    cables = sheet.place("cable", middle.real, middle.imag, np.angle(hook - winch))
    cables["length"] = abs(hook - winch)
    load, shown = models[laden.cars["load"] - 1], laden.opacity(0.5)
    load_scale = np.minimum(LOAD_SCALE, LONGEST_LOAD_M / _LENGTHS_M[laden.cars["load"] - 1])
    flashing = trucks.where(_beat(trucks, time_s, SIREN_HZ)).showing(vehicles.SIREN)
    glow = flashing.opacity(0.65)
    return [
        cables,
        sheet.place(load, *laden.at(-0.3), load_scale, CHARRED_ROW, shown, laden.ids),
        sheet.place("firelight", *flashing.at(0.65), 0.6, alpha=glow, owner=flashing.ids),
        sheet.place("indicator", *flashing.at(0.65), 1.3, alpha=glow, owner=flashing.ids),
    ]


def _headlights(sheet: SpriteSheet, poses: Poses, darkness: float) -> Instances:
    driving = poses.where(poses.cars["lamps"] & vehicles.WRECKED == 0)
    reach_m = sheet.size_m("headlights")[0]
    # Beams fade at a standstill, or those of a queue would merge into one smear.
    alpha = darkness * np.clip(driving.cars["speed"] / FULL_BEAM_MPS, 0.3, 1) * driving.opacity(0.9)
    return sheet.place(
        "headlights", *driving.at(0.9, 0, reach_m / 2), alpha=alpha, owner=driving.ids
    )


def _lamps(sheet: SpriteSheet, poses: Poses, time_s: float, darkness: float) -> list[Instances]:
    working = poses.where(poses.cars["lamps"] & vehicles.WRECKED == 0)
    blinking = working.where(_beat(working, time_s, INDICATOR_HZ))
    ends = np.array([[-0.92], [0.88]])

    def lit(name: str, cars: Poses, ahead: ArrayLike, right: float = 0.0) -> Instances:
        return sheet.place(name, *cars.at(ahead, right), alpha=cars.opacity(ahead), owner=cars.ids)

    return [
        *([lit("tail-lights", working, -0.95)] if darkness else []),
        lit("brake-lights", working.showing(vehicles.BRAKE_LIGHTS), -0.95),
        lit("reversing-lights", working.showing(vehicles.REVERSING), -0.95),
        lit("indicator", blinking.showing(vehicles.LEFT_SIGNAL), ends, -0.85),
        lit("indicator", blinking.showing(vehicles.RIGHT_SIGNAL), ends, 0.85),
    ]


def _sirens(sheet: SpriteSheet, name: str, police: Poses, time_s: float, scale: float) -> Instances:
    is_blue = _beat(police, time_s, SIREN_HZ)
    flashes = sheet.numbers((f"{name}-red", f"{name}-blue"))[is_blue.astype(int)]
    return sheet.place(flashes, *police.at(-0.08, is_blue - 0.5), scale=scale, owner=police.ids)


def _beat(poses: Poses, time_s: float, rate_hz: float) -> NDArray[np.bool_]:
    """On for half of each period, and out of step from car to car."""
    return (time_s * rate_hz + uniform(poses.cars["id"])) % 1 < 0.5
