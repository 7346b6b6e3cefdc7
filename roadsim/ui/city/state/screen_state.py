"""All that a part of the city screen may read. Parts change none of it: they return commands."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Final

import numpy as np

from roadsim.art.color.daylight import Daylight
from roadsim.art.sprites.people import places_of
from roadsim.compiled.records import Table
from roadsim.games.dispatch.calls import Incident
from roadsim.mapfile.city_map import CityMap, map_of
from roadsim.mapfile.syntax.problems import Problem
from roadsim.runtime.live.game_view import GameView, Standing
from roadsim.runtime.live.place_reports import PlaceReport
from roadsim.runtime.live.walk_reports import WalkReport
from roadsim.sim.frame import Car, Frame
from roadsim.sim.trips import Progress
from roadsim.ui.city.state.bus_stops import stops_at
from roadsim.ui.city.state.choices import PlayerChoices
from roadsim.ui.city.state.commands import Inspect
from roadsim.ui.city.state.roster import Roster
from roadsim.ui.kit import widgets
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.geometry import Point

_BADGE_GAP_POINTS: Final = 12


@dataclass(frozen=True)
class ScreenState:
    game_view: GameView
    roster: Roster
    choices: PlayerChoices
    camera: Camera
    city: CityMap  # as it is drawn
    problems: list[Problem]  # that keep the files from being read again
    following: Inspect | None
    daylight: Daylight
    muted: bool
    has_begun: bool  # until then, the frame has no cars
    now_s: float  # by the window's clock
    standing: Standing | None = None  # of the shift, or else of free play's calls

    @property
    def frame(self) -> Frame:
        return self.game_view.frame

    @property
    def running_map(self) -> CityMap:
        """The world's own, which is ahead of `city` until an edit's scenery is laid."""
        return map_of(self.frame.city)

    @property
    def calls(self) -> tuple[Incident, ...]:
        return self.standing.calls if self.standing else ()

    @property
    def progress(self) -> Progress | None:
        """Of the inspected car. The view may still be about the one before."""
        progress = self.game_view.progress
        return progress if progress and progress.trip.car == self.choices.inspected else None

    @property
    def place(self) -> PlaceReport | None:
        place = self.game_view.place
        return place if place and place.tile == self.choices.place else None

    @property
    def walk(self) -> WalkReport | None:
        walk = self.game_view.walk
        return walk if walk and walk.person == self.choices.person else None

    @property
    def stops(self) -> Table:
        """Of the lines that call at the inspected bus stop."""
        return stops_at(self.frame, self.choices.stop)

    def time_text(self, time_s: float) -> str:
        """The time of day, or without a day clock, the time since the start."""
        hour = self.frame.city.settings.hour_at(time_s)
        if hour is None:
            return widgets.clock_text(time_s)
        return "{:02}:{:02}".format(*divmod(int(hour * 60 + 1e-6) % (24 * 60), 60))

    def place_of(self, car: Car) -> Point:
        """Where a car is drawn, in meters: between its last two steps."""
        back = 1 - self.game_view.blend
        x_m, y_m = float(car.x), float(car.y)
        return x_m + (float(car.last_x) - x_m) * back, y_m + (float(car.last_y) - y_m) * back

    def whereabouts(self, subject: Inspect) -> Point | None:
        """Where a car, a stop or a person is drawn, or the bus that carries that person."""
        if (person := self.frame.person(subject.person)) is not None:
            (at,) = places_of(np.array([person]), self.game_view.blend).tolist()
            return at.real, at.imag
        walk = self.game_view.walk
        car = self.frame.car(walk.bus if walk and walk.person == subject.person else subject.car)
        return subject.stop if car is None else self.place_of(car)

    def street_near(self, place_m: Point) -> str:
        """Its name, or nothing."""
        return self.city.name_at(self.city.tile_under(*place_m))

    def on_screen(self, car: Car) -> Point:
        return self.camera.to_screen(*self.place_of(car))

    def reach_of(self, car: Car) -> float:
        """Half the side of a square that holds the car at any heading, in points."""
        return max(7.0, 0.62 * float(car.length) * self.camera.points_per_m)

    def badge_place(self, car: Car) -> Point:
        """On its curb side, where no traffic passes."""
        (x, y), heading = self.on_screen(car), float(car.heading)
        away = float(car.width) / 2 * self.camera.points_per_m + _BADGE_GAP_POINTS
        return x - away * math.sin(heading), y + away * math.cos(heading)
