"""Everything that moves in a world, as arrays of sprites for the window or a picture."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

import numpy as np

from roadsim.art.color.daylight import Daylight
from roadsim.art.noise import uniform
from roadsim.art.sprites import effects, nukes
from roadsim.art.sprites.buses import bus_instances, in_livery, stop_instances
from roadsim.art.sprites.cars import DOTS_BELOW_PX_PER_M, Poses, car_instances
from roadsim.art.sprites.driveways import Driveways
from roadsim.art.sprites.effects import Box, SkidMarks, Spots
from roadsim.art.sprites.people import PEOPLE_FROM_PX_PER_M, person_instances
from roadsim.art.sprites.sheet import Instances, SpriteSheet, joined
from roadsim.art.sprites.signals import signal_instances
from roadsim.art.sprites.signs import sign_instances
from roadsim.art.sprites.tunnels import out_of_tunnels, tunnel_instances
from roadsim.art.sprites.walk_lights import walk_light_instances
from roadsim.city.grid import Form, tile_at
from roadsim.compiled.records import Table
from roadsim.sim import vehicles
from roadsim.sim.clock import STEP_S
from roadsim.sim.events import Event, EventKind
from roadsim.sim.frame import Frame

MARGIN_M: Final = 16.0  # how far smoke, blasts and headlights reach into view from outside it
SMALLEST_EXPLOSION_PX: Final = 22.0
_MARKING: Final = (EventKind.NUKED, EventKind.EXPLOSION, EventKind.CRASH, EventKind.BUMP)


class Levels(NamedTuple):
    """Sprites from back to front."""

    lower: Instances  # that the decks of flyovers hide and shade
    upper: Instances


class _Fixtures(NamedTuple):
    """The sprites that belong to the street."""

    lying: Instances  # under the cars
    standing: Instances  # over them
    overhead: Instances  # over people too


_NO_FIXTURES: Final = _Fixtures(joined([]), joined([]), joined([]))


class Scene:
    """Remembers the explosions and marks, which the world itself does not."""

    def __init__(self, sheet: SpriteSheet) -> None:
        self.sheet = sheet
        self._upper = _Level()
        self._nukes = nukes.Nukes()
        self._lower: _Level | None = None  # until somebody goes under a flyover

    def observe(self, frame: Frame, events: Iterable[Event]) -> None:
        """Take note of the latest steps. Call it as often as the world is drawn."""
        skidding = frame.cars[frame.cars["lamps"] & vehicles.SKIDDING != 0]
        for level, cars in self._by_level(skidding):
            level.skids.follow(cars, frame.time_s)
        for event in events:
            if event.kind == EventKind.NUKED:
                self._nukes.set_off(event.time_s, event.x, event.y, _any_heading(event))
            if event.kind in _MARKING:
                (self._lower_level() if _is_underneath(frame, event) else self._upper).mark(event)

    def move_by(self, east_m: float, south_m: float) -> None:
        for marks in self._all_marks():
            marks.move_by(east_m, south_m)

    def forget_after(self, time_s: float) -> None:
        for marks in self._all_marks():
            marks.forget_after(time_s)

    def _all_marks(self) -> Iterator[Spots | SkidMarks | Driveways]:
        for level in filter(None, (self._lower, self._upper)):
            yield from (level.explosions, level.sparks, level.scorches, level.debris)
            yield from (level.craters, level.skids, level.driveways)
        yield self._nukes

    def instances(
        self,
        frame: Frame,
        box: Box,
        px_per_m: float,
        daylight: Daylight = Daylight.DAY,
        blend: float = 1.0,
    ) -> Levels:
        """The sprites in a box (x0, y0, x1, y1, in meters)."""
        sheet, time_s = self.sheet, frame.time_s - (1 - blend) * STEP_S
        box = effects.grown(box, MARGIN_M)
        drawn = {}
        people = frame.people_within(*box) if px_per_m > PEOPLE_FROM_PX_PER_M else frame.people[:0]
        if people["underneath"].any():
            self._lower_level()
        for level, cars in self._by_level(in_livery(frame.city, frame.cars_within(*box))):
            poses = level.driveways.follow(frame.city, Poses.of(cars, blend), time_s)
            poses = out_of_tunnels(frame.city, box, poses)
            bodies = car_instances(sheet, poses, time_s, px_per_m, daylight)
            explosions = effects.animation(sheet, "explosion", level.explosions, box, time_s)
            if px_per_m < DOTS_BELOW_PX_PER_M:
                for side in ("length", "width"):
                    least_m = SMALLEST_EXPLOSION_PX / px_per_m
                    explosions[side] = np.maximum(explosions[side], least_m)
                drawn[level] = joined([bodies, explosions])
                continue
            fixtures = _NO_FIXTURES
            if level is self._upper:
                fixtures = _fixtures(sheet, frame, box, px_per_m)
            driveways, doorways = level.driveways.instances(sheet, time_s)
            on_foot = people[(people["underneath"] != 0) == (level is self._lower)]
            wrecks = Poses.of(cars[cars["lamps"] & vehicles.WRECKED != 0], blend)
            drawn[level] = joined(
                [
                    level.skids.instances(sheet, box, time_s),
                    nukes.craters(sheet, level.craters, box, time_s),
                    effects.stains(sheet, "scorch", level.scorches, box, time_s),
                    effects.stains(sheet, "debris", level.debris, box, time_s),
                    fixtures.lying,
                    driveways,
                    bodies,
                    bus_instances(sheet, frame.city, poses, px_per_m),
                    doorways,
                    fixtures.standing,
                    person_instances(sheet, on_foot, px_per_m, blend),
                    fixtures.overhead,
                    effects.smoke(sheet, wrecks, time_s),
                    effects.fires(sheet, wrecks, time_s),
                    effects.animation(sheet, "sparks", level.sparks, box, time_s),
                    effects.flashes(sheet, level.explosions, box, time_s),
                    explosions,
                ]
            )
        upper = joined([drawn.pop(self._upper), self.sky(time_s, box, px_per_m, daylight)])
        if px_per_m < DOTS_BELOW_PX_PER_M:  # a dot stands for its car, and is never hidden
            return Levels(joined([]), joined([*drawn.values(), upper]))
        return Levels(joined(drawn.values()), upper)

    def sky(self, time_s: float, box: Box, px_per_m: float, daylight: Daylight) -> Instances:
        """Those of the sprites that show from any distance."""
        return self._nukes.instances(self.sheet, box, time_s, px_per_m, daylight)

    def _lower_level(self) -> _Level:
        self._lower = self._lower or _Level()
        return self._lower

    def _by_level(self, cars: Table) -> list[tuple[_Level, Table]]:
        is_lower = cars["underneath"] != 0
        if not self._lower and not is_lower.any():
            return [(self._upper, cars)]
        return [(self._lower_level(), cars[is_lower]), (self._upper, cars[~is_lower])]


class _Level:
    """What has happened on one level of the road."""

    def __init__(self) -> None:
        self.explosions = Spots(effects.EXPLOSION_S, capacity=500)
        self.sparks = Spots(effects.SPARKS_S, capacity=500)
        self.scorches = Spots(lasts_s=120.0, capacity=1000)
        self.craters = Spots(nukes.CRATER_S, capacity=200)
        self.debris = Spots(lasts_s=70.0, capacity=1000)
        self.skids = SkidMarks()
        self.driveways = Driveways()

    def mark(self, event: Event) -> None:
        place, any_heading = (event.time_s, event.x, event.y), _any_heading(event)
        if event.kind == EventKind.NUKED:
            self.craters.add(*place, any_heading, 2.3)
        elif event.kind == EventKind.EXPLOSION:
            self.explosions.add(*place, 0.0, 1.25)
            self.scorches.add(*place, any_heading, 1.0)
        elif event.kind == EventKind.CRASH:
            self.sparks.add(*place, any_heading, 1.3)
            self.debris.add(*place, any_heading, 1.0)
        else:
            self.sparks.add(*place, any_heading, 0.7)


def _fixtures(sheet: SpriteSheet, frame: Frame, box: Box, px_per_m: float) -> _Fixtures:
    lines, heads = signal_instances(sheet, frame, box)
    curb_lamps, walk_signals = walk_light_instances(sheet, frame, box, px_per_m)
    bays, shelters = stop_instances(sheet, frame, box, px_per_m)
    tunnels = tunnel_instances(sheet, frame.city, box)
    signs = sign_instances(sheet, frame.city, box)
    lying, standing = [lines, curb_lamps, bays], [tunnels, shelters, signs, heads]
    return _Fixtures(joined(lying), joined(standing), walk_signals)


def _any_heading(event: Event) -> float:
    return float(uniform(event.car, event.kind, round(event.time_s / STEP_S))[0]) * 2 * np.pi


def _is_underneath(frame: Frame, event: Event) -> bool:
    x, y = tile_at(event.x, event.y)
    # Finding a car in a large city is slow, so look for a flyover first.
    if not (frame.city.forms[max(0, y - 2) : y + 3, max(0, x - 2) : x + 3] == Form.FLYOVER).any():
        return False
    car = frame.car(event.car)
    return car is not None and bool(car.underneath)
