"""Dusk and night, derived from any day palette."""

from __future__ import annotations

from enum import Enum
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.art.color import ramps
from roadsim.city.city import City

Rgb = tuple[float, float, float]
LUMA: Final = np.array([0.3, 0.59, 0.11])


class Daylight(Enum):
    DAY = "day"
    DUSK = "dusk"
    NIGHT = "night"

    @property
    def next(self) -> Daylight:
        hours = list(Daylight)
        return hours[(hours.index(self) + 1) % len(hours)]


_FROM_HOUR: Final = (
    *((0.0, Daylight.NIGHT), (5.0, Daylight.DUSK), (6.5, Daylight.DAY)),
    *((18.5, Daylight.DUSK), (20.5, Daylight.NIGHT)),
)


def daylight_at(city: City, time_s: float) -> Daylight:
    """By the city's clock. Without one, it is always day."""
    hour = city.settings.hour_at(time_s)
    if hour is None:
        return Daylight.DAY
    return next(daylight for since, daylight in reversed(_FROM_HOUR) if hour >= since)


class Sky(NamedTuple):
    tint: Rgb  # multiplies every surface
    haze: Rgb  # is added to it, and so colors the shadows
    saturation: float
    lamps: float  # how strongly windows and street lamps show, from 0 to 1


SKIES: Final = {
    Daylight.DAY: Sky((1.0, 1.0, 1.0), (0, 0, 0), 1.0, 0.0),
    Daylight.DUSK: Sky((1.06, 0.76, 0.5), (-16, 0, 28), 0.95, 0.2),
    Daylight.NIGHT: Sky((0.31, 0.38, 0.52), (1, 3, 12), 0.62, 1.0),
}
LAMPLIGHT: Final = np.array([1.0, 0.72, 0.18])
POOL_STRENGTHS: Final = (0.11, 0.25, 0.44, 0.68)
LIT_WINDOWS: Final = np.array([(214, 140, 60), (255, 196, 92), (255, 228, 150), (176, 222, 240)])
LIT_LAMP: Final = (255, 246, 200)


def under_sky(day: NDArray[np.uint8], daylight: Daylight) -> NDArray[np.float64]:
    """Surface colors as they look at this hour, away from any lamp."""
    sky = SKIES[daylight]
    gray = (day @ LUMA)[..., None]
    return np.asarray((gray + (day - gray) * sky.saturation) * sky.tint + sky.haze)


def relight(day: NDArray[np.uint8], daylight: Daylight) -> NDArray[np.uint8]:
    """A whole palette in the layout of `ramps` at this hour, with its lamps and windows on."""
    lamps = SKIES[daylight].lamps
    colors = under_sky(day, daylight)
    street = list(ramps.STREET)
    for pool, strength in zip(ramps.POOLS, POOL_STRENGTHS, strict=True):
        # Dark asphalt is lifted more than its share, or a pool would show only on the pavement.
        colors[pool] = colors[street] + (day[street] * 0.6 + 48) * LAMPLIGHT * strength * lamps
    if lamps:
        colors[ramps.WINDOW] = LIT_WINDOWS
        colors[ramps.LAMP] = LIT_LAMP
    for shining in (ramps.FIRE, ramps.SIGNALS, ramps.BEACON, *ramps.OPACITY):
        if shining != ramps.SMOKE:
            colors[shining] = day[shining]
    return np.asarray(colors.round().clip(0, 255), np.uint8)
