"""The nuke: a flash, a shock wave, a mushroom cloud, flying scraps and a crater.

Each piece is a function of the nuke's age, so it can be paused and rewound. Places are complex
numbers, in meters from the car, and what rises is drawn further north.
"""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roadsim.art.color.daylight import Daylight
from roadsim.art.noise import uniform
from roadsim.art.sprites.effects import WIND_MPS, Box, Spots, grown, stains
from roadsim.art.sprites.sheet import FIRST_LOOSE_OWNER, Instances, SpriteSheet, joined
from roadsim.city.easing.alignment import Points, Reals

NUKE_S: Final = 8.0
CRATER_S: Final = 180.0
FLASH_S: Final = 0.5
CALM_S: Final = 1.5  # between two flashes, so that a run of nukes is no strobe
_WAVE_S: Final = 1.2
_DUST_S: Final = 4.5
_EMBERS_S: Final = 14.0
_REACH_M: Final = 80.0
_HEIGHT_M: Final = 44.0
_LEAST_PX_PER_M: Final = 1.0  # in a wider view it stays this large on the screen
_MOST_AT_ONCE: Final = 8
_MOST_PIECES: Final = 1000  # of one nuke
_GRAVITY_MPS2: Final = 22.0  # which looks right for something so small on the screen
_UP: Final = -1j
_SUNWARD: Final = -0.3 - 0.22j  # from a shadow to what casts it, for each meter of height
_GOLDEN_ANGLE: Final = 2.39996

# Where each is, how wide, how far it has cooled from 0 to 1, and how near it is to the eye.
_Billows = tuple[Points, Reals, Reals, Reals]


class _Nuke(NamedTuple):
    sheet: SpriteSheet
    age_s: float
    heading: float  # any at all, which makes each nuke its own

    def dice(self, count: int, salt: int) -> Reals:
        """Three rolls for each of so many pieces."""
        return uniform(np.arange(count), np.arange(3)[:, None], int(self.heading * 1e4), salt)

    def place(
        self, name: str | NDArray[np.intp], at: ArrayLike, across_m: ArrayLike, **look: ArrayLike
    ) -> Instances:
        placed = self.sheet.place(name, np.real(at), np.imag(at), **look)
        placed["width"] *= across_m / placed["length"]
        placed["length"] = across_m
        return placed

    def nearing(self, lag_s: ArrayLike) -> Reals:
        """From 0 toward 1, quickly at first."""
        return np.asarray(1 - np.exp(-self.age_s / np.asarray(lag_s)))

    def fading(self, from_s: ArrayLike, to_s: ArrayLike) -> Reals:
        return np.asarray(np.subtract(to_s, self.age_s) / np.subtract(to_s, from_s)).clip(0, 1)


class Nukes(Spots):
    """Those whose clouds are in the air. A spot's size is 1 if it flashes, and else 0."""

    def __init__(self) -> None:
        super().__init__(NUKE_S, _MOST_AT_ONCE)
        self._flashed_s = -np.inf

    def set_off(self, time_s: float, x: float, y: float, heading: float) -> None:
        if flashes := abs(time_s - self._flashed_s) >= CALM_S:
            self._flashed_s = time_s
        self.add(time_s, x, y, heading, flashes)

    def forget_after(self, time_s: float) -> None:
        super().forget_after(time_s)
        self._flashed_s = self._flashed_s if self._flashed_s <= time_s else -np.inf

    def instances(
        self, sheet: SpriteSheet, box: Box, time_s: float, px_per_m: float, daylight: Daylight
    ) -> Instances:
        scale, drawn = max(1, _LEAST_PX_PER_M / px_per_m), []
        spots = zip(*self.within(grown(box, _REACH_M * scale), time_s), strict=True)
        for spent, x, y, heading, flashes in sorted(spots, key=lambda spot: spot[2]):
            pieces = _pieces(_Nuke(sheet, spent * NUKE_S, heading), flashes, daylight)
            pieces["x"], pieces["y"] = x + pieces["x"] * scale, y + pieces["y"] * scale
            pieces["length"] *= scale
            pieces["width"] *= scale
            pieces["owner"] += FIRST_LOOSE_OWNER + int(heading * 1000) * _MOST_PIECES
            drawn.append(pieces[pieces["alpha"] > 0])
        return joined(drawn)


def craters(sheet: SpriteSheet, spots: Spots, box: Box, time_s: float) -> Instances:
    """With their embers, and the scraps that have landed round them."""
    box = grown(box, _REACH_M / 2)
    if not len(soot := stains(sheet, "crater", spots, box, time_s)):
        return soot
    spent, x, y, heading, size = spots.within(box, time_s)
    age_s = spent * CRATER_S
    embers = sheet.place("crater-embers", x, y, heading, size, alpha=1 - age_s / _EMBERS_S)
    scraps = _Scraps.of(heading[:, None])
    at = x[:, None] + 1j * y[:, None] + scraps.landings
    alpha = soot["alpha"][:, None] * (age_s[:, None] >= scraps.flights_s)
    landed = sheet.place(scraps.images(sheet), at.real, at.imag, scraps.headings, alpha=alpha)
    return joined([soot, embers[embers["alpha"] > 0], landed[alpha > 0]])


class _Scraps(NamedTuple):
    landings: Points
    flights_s: Reals
    headings: Reals  # as they land

    @classmethod
    def of(cls, heading: float | Reals) -> _Scraps:
        nth = np.arange(14)
        far, high, turn = (uniform(nth, np.multiply(heading, 1e4), salt) for salt in range(3))
        landings: Points = np.exp(1j * (heading + nth * _GOLDEN_ANGLE))
        return cls(landings * (12 + 26 * far), 1.3 + 1.3 * high, turn * 2 * np.pi)

    def images(self, sheet: SpriteSheet) -> NDArray[np.intp]:
        return np.resize(sheet.frames("scrap"), self.headings.shape[-1])


def _pieces(nuke: _Nuke, flashes: bool, daylight: Daylight) -> Instances:
    """From back to front. Each keeps its number as its owner, so that a page can glide it."""
    is_day, (cloud, depths) = daylight is Daylight.DAY, _cloud(nuke)
    wave = min(1, nuke.age_s / _WAVE_S)
    glare = nuke.nearing(0.05) * nuke.fading(0.4, 5.5) ** 2 * (0.6 if is_day else 1)
    shadow = nuke.nearing(1.0) * nuke.fading(4.5, NUKE_S - 0.5) * is_day
    head = _head(nuke)
    under = [
        nuke.place(
            "cloud-shadow", head.real + head.imag * _SUNWARD, 50 * _girth(nuke), alpha=shadow
        ),
        nuke.place("glare", head / 4, 140, alpha=glare),
        nuke.place("shock-wave", 0, 6 + 2 * _REACH_M * wave**0.7, alpha=1 - wave**2),
        _dust(nuke),
    ]
    flash = nuke.fading(0.08, FLASH_S) ** 1.5 * flashes
    over = [*_flying(nuke), nuke.place("flash", 0, 30 + 110 * nuke.nearing(0.04), alpha=flash)]
    pieces = joined([*under, cloud, *over])
    pieces["owner"] = np.arange(len(pieces))
    in_order = pieces[sum(map(len, under)) :][: len(cloud)]
    in_order[:] = in_order[np.argsort(depths, kind="stable")]
    return pieces


def _head(nuke: _Nuke) -> complex:
    """The middle of the cap, which the wind takes as it rises."""
    risen = float(nuke.nearing(1.5) * nuke.nearing(0.3))
    return _UP * _HEIGHT_M * risen + WIND_MPS[0] * 0.07 * nuke.age_s**2


def _girth(nuke: _Nuke) -> float:
    """Of the cap, from 0 to about 1."""
    return float(0.12 + 0.4 * nuke.nearing(0.12) + 0.42 * nuke.nearing(1.6)) + nuke.age_s * 0.02


def _cloud(nuke: _Nuke) -> tuple[Instances, Reals]:
    """Its billows, and how near each is to the eye."""
    parts = zip(_stem(nuke), _cap(nuke), strict=True)
    at, across_m, cooled, depths = (np.concatenate(both) for both in parts)
    gone, lean, shape = nuke.dice(len(at), salt=1)
    left = nuke.fading(4.2 + 1.8 * gone, 6.2 + (NUKE_S - 6.2) * gone)
    frames = np.array([nuke.sheet.frames(f"billow-{each}") for each in "ab"])
    frame = (cooled.clip(0, 1) * (frames.shape[1] - 1)).round().astype(np.intp)
    billows = nuke.place(
        frames[(shape * 2).astype(np.intp), frame],
        at,
        across_m * (0.45 + 0.55 * np.sqrt(left)),
        heading=(lean - 0.5) * 0.7,
        alpha=np.minimum(1, 1.6 * left),
    )
    return billows, depths


def _stem(nuke: _Nuke) -> _Billows:
    """Billows that stream up from a wide foot into the cap."""
    count, head = 34, _head(nuke)
    aside, size, heat = nuke.dice(count, salt=2)
    up = np.minimum(1, (np.arange(count) + 0.5) / count * (0.8 + 0.3 * nuke.nearing(3.0)))
    width_m = _girth(nuke) * (2.2 + 7 * np.exp(-up * 9))
    swirl = np.arange(count) * _GOLDEN_ANGLE + nuke.age_s * (0.5 + aside)
    at = head.real * up**2 + 1j * head.imag * up + width_m * (np.cos(swirl) + 0.4j * np.sin(swirl))
    cooled = nuke.age_s * (0.15 + 0.1 * heat + 0.08 * (1 - up))
    return at, _girth(nuke) * (8.5 + 3 * size), cooled, np.sin(swirl) - 3 * up - 10


def _cap(nuke: _Nuke) -> _Billows:
    """A ball of fire that flattens into a ring, which rolls outward at the top, under a dome."""
    count, girth = 72, _girth(nuke)
    roll, size, heat = nuke.dice(count, salt=3)
    nth = np.arange(count)
    is_dome = nth % 4 == 0
    rolled = (roll + nth * 0.37) * 2 * np.pi - 2.6 * nuke.nearing(3.0)
    ring_m, tube_m = 15 * girth * (0.35 + 0.65 * nuke.nearing(0.9)), 5.5 * girth
    inward = np.sqrt(nth / count)
    out_m = np.where(is_dome, ring_m * inward * 0.8, ring_m + tube_m * np.cos(rolled))
    up_m = np.where(is_dome, girth * (12 - 5 * inward**2), tube_m * np.sin(rolled))
    level = out_m * np.exp(1j * (nuke.heading + nth * _GOLDEN_ANGLE * np.where(is_dome, 0.25, 1)))
    at = _head(nuke) + level.real + 0.45j * level.imag + _UP * up_m
    # The top and the rim cool first.
    cooled = nuke.age_s * (0.19 + 0.05 * heat + 0.009 * up_m / girth) + 0.12 * (heat - 0.6)
    return at, girth * (13 + 5 * size), cooled, level.imag + 0.6 * up_m


def _dust(nuke: _Nuke) -> Instances:
    """A ring that the wave drives along the ground."""
    count = 44
    far, size, kind = nuke.dice(count, salt=4)
    ways = np.exp(2j * np.pi * (np.arange(count) + kind) / count)
    at = ways * ((24 + 7 * far) * nuke.nearing(0.45) + 1.6 * nuke.age_s)
    frames = nuke.sheet.frames("dust")
    return nuke.place(
        frames[(kind * len(frames)).astype(np.intp)],
        at,
        (7 + 4 * size) * (0.3 + 0.7 * nuke.nearing(0.5)),
        alpha=0.9 * nuke.fading(0.8 + size, _DUST_S - 1.5 * far),
    )


def _flying(nuke: _Nuke) -> list[Instances]:
    """Scraps with their shadows, and embers."""

    def thrown(landings: Points, flights_s: Reals) -> tuple[Points, Reals, Points]:
        """Where each is on the ground, how high, and how it moves on the screen."""
        flown_s = np.minimum(nuke.age_s, flights_s)
        height_m = _GRAVITY_MPS2 / 2 * flown_s * (flights_s - flown_s)
        velocity = landings / flights_s + _UP * _GRAVITY_MPS2 * (flights_s / 2 - flown_s)
        return landings * flown_s / flights_s, height_m, velocity

    scraps = _Scraps.of(nuke.heading)
    below, height_m, _ = thrown(scraps.landings, scraps.flights_s)
    to_go_s = scraps.flights_s - nuke.age_s
    at, spun = below + _UP * height_m, scraps.headings + 9 * to_go_s
    images, is_up = scraps.images(nuke.sheet), to_go_s > 0
    pieces = [
        nuke.place("cloud-shadow", below, 1.8, alpha=is_up),
        nuke.sheet.place(images, at.real, at.imag, spun, 1 + height_m / 9, alpha=is_up),
    ]
    way, far, high = nuke.dice(40, salt=5)
    flights_s = 1.2 + 1.8 * high
    below, height_m, velocity = thrown(np.exp(2j * np.pi * way) * (25 + 40 * far), flights_s)
    left = nuke.fading(0.5 * flights_s, flights_s)
    at, length_m = below + _UP * height_m, 2 + 4.5 * left
    return [*pieces, nuke.place("ember", at, length_m, heading=np.angle(velocity), alpha=left)]
