"""The rules of a shift: calls open, are answered or run out, and the score follows."""

from __future__ import annotations

import copy
import math
from itertools import takewhile
from typing import TYPE_CHECKING, Final

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import Tile, center_of
from roadsim.games.dispatch import beats, happenings, scenes, suspects
from roadsim.games.dispatch.auto import send_nearest_free_units
from roadsim.games.dispatch.call_book import CallBook
from roadsim.games.dispatch.calls import (
    RULES,
    Booking,
    CallKind,
    Incident,
    News,
    Report,
    ShiftState,
)
from roadsim.games.dispatch.roster import building_beside, plan_shift
from roadsim.games.setup import Setup
from roadsim.mapfile.city_map import map_of
from roadsim.network.nearest import nearest_road
from roadsim.network.routes import round_trip_field
from roadsim.sim.clock import STEP_S
from roadsim.sim.duty import Task
from roadsim.sim.events import Event
from roadsim.sim.orders import Goto, Order
from roadsim.sim.vehicles import Activity, Role

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation

TICK_STEPS: Final = 5
TICK_S: Final = TICK_STEPS * STEP_S
GETAWAY_STEPS: Final = 4 * TICK_STEPS  # between looks at its way out
DRIVEWAY_WAIT_S: Final = 10.0  # for a getaway car to fit in, after which the burglars stay


class Shift(CallBook):
    def __init__(self, world: Simulation, setup: Setup, state: ShiftState) -> None:
        super().__init__(world, setup, state)
        world.always_tows = True

    @classmethod
    def begin(cls, world: Simulation, setup: Setup) -> Shift:
        base = _base(world)
        if base is None:
            raise RoadsimError(
                "no police car fits on these roads. Draw longer streets.", map_of(world.city).source
            )
        distances, units = round_trip_field(world.city, base), len(world.police_ids)
        state = plan_shift(world.city, base, distances, units, setup)
        return cls(world, setup, state)

    @classmethod
    def resume(cls, world: Simulation, setup: Setup, state: ShiftState) -> Shift:
        tiles = [booked.tile for booked in state.bookings] + [call.tile for call in state.calls]
        if not state.over and not all(map(world.city.is_road, [state.base, *tiles])):
            raise RoadsimError("a call is off the road")
        shift = cls(world, setup, copy.deepcopy(state))
        if state.rules != RULES:
            shift.match_units()
        return shift

    @property
    def score(self) -> int:
        return self.state.score

    @property
    def over(self) -> bool:
        return self.state.over

    @property
    def left_s(self) -> float:
        end_s = math.ceil(self.setup.shift_s / TICK_S) * TICK_S
        return 0.0 if self.over else max(0.0, end_s - self.world.time_s)

    def call(self, call_id: int) -> Incident | None:
        return next((call for call in self.calls if call.id == call_id), None)

    def report(self) -> Report:
        state, times = self.state, self.state.responses_s
        mean_s = round(float(np.mean(times)), 2) if times else None
        p90_s = round(float(np.percentile(times, 90)), 2) if times else None
        return Report(
            state.score, state.opened, len(times), state.missed, state.damage, mean_s, p90_s
        )

    def take_news(self) -> list[News]:
        news = list(self.news)
        self.news.clear()
        return news

    def hear(self, events: list[Event]) -> None:
        """Keep events for the next tick, so that it doesn't matter how steps are batched."""
        if not self.over:
            self.state.unread += [each for each in events if each.kind not in happenings.NO_NEWS]

    def tick(self) -> None:
        happenings.read_events(self)
        for call in list(self.calls):
            self._follow(call)
        if self.left_s < STEP_S / 2:
            self._end()
            return
        due = takewhile(lambda booked: booked.time_s <= self.world.time_s, self.state.bookings)
        for booked in list(due):
            if self._open_booked(booked):
                self.state.bookings.remove(booked)
        self.match_units()
        if self.setup.auto:
            send_nearest_free_units(self.world, self.calls)

    def note_order(self, order: Order) -> None:
        self.match_units()
        beats.note_order(self.world, self.state, order)

    def match_units(self) -> None:
        """Note who is on each call, however they were sent."""
        duties = [(car, self.world.duty(car)) for car in self.world.police_ids]
        for call in self.calls:
            call.units = [car for car, duty in duties if scenes.is_on(call, duty)]

    def move_to(self, world: Simulation, offset: Tile = (0, 0)) -> None:
        """Carry on in an edited city, without the calls that can no longer be reached."""
        self.world, state = world, self.state
        world.always_tows = True
        state.move_by(*offset)
        base = nearest_road(world.city, state.base)
        if base is None:
            state.base, state.bookings, state.calls, state.over = (0, 0), [], [], True
            return
        state.base = base
        state.bookings = [booked for booked in state.bookings if self.moves_to(booked.tile) >= 0]
        for call in [call for call in self.calls if self.moves_to(call.tile) < 0]:
            self.close(call)

    # Booked calls

    def _open_booked(self, booked: Booking) -> bool:
        """False if it has to wait."""
        if booked.kind is CallKind.SPEEDER and self._open_speeder(booked.tile):
            return True
        x, y = center_of(building_beside(self.world.city, booked.tile) or booked.tile)
        if booked.kind is CallKind.GETAWAY:
            if self.open_getaway(booked.tile, x, y, "Break-in, with a getaway car"):
                return True
            if self.world.time_s < booked.time_s + DRIVEWAY_WAIT_S:
                return False
        # Empty streets have no speeders, but can still have burglars.
        words = "Break-in at the bank" * bool(booked.stakes)
        call = self.open(CallKind.BREAK_IN, booked.tile, x, y, words)
        call.escalates = booked.escalates
        if booked.stakes:
            call.worth, call.allowed_s = booked.stakes
            call.left_s = call.allowed_s
        return True

    def _open_speeder(self, near: Tile) -> bool:
        """Make a suspect of the nearest ordinary driver."""
        for car in suspects.ordinary_drivers_near(self.world, near):
            place = float(car["x"]), float(car["y"])
            if not self.wanted(int(car["id"])) and (tile := self.road_at(*place)):
                self.open(CallKind.SPEEDER, tile, *place).suspect = int(car["id"])
                self.world.set_role(int(car["id"]), Role.SPEEDER)
                return True
        return False

    # Open calls

    def _follow(self, call: Incident) -> None:
        if call.suspect:
            self._follow_suspect(call)
        call.is_attended = not call.suspect and scenes.keep_attended(self.world, call)
        if call.is_attended:
            self._work_on(call)
        elif not call.way_out:
            call.left_s = max(0.0, call.left_s - TICK_S)
            if call.left_s == 0:
                self.expire(call)
        elif self.world.steps % GETAWAY_STEPS == 0:
            suspects.time_getaway(self.world, call, self.patience_s(call.kind))

    def _follow_suspect(self, call: Incident) -> None:
        car = self.world.car(call.suspect)
        if car is not None:
            call.x, call.y = float(car.x), float(car.y)
            call.tile = self.road_at(call.x, call.y) or call.tile
        if car is None or car.activity == Activity.WRECKED:
            self.stopped(call, f"{call.title} crashed: get to the wreck")
            for unit in set(call.units) & set(self.world.police_ids):
                if self.world.duty(unit).task != Task.BLOCK:
                    self.world.apply(Goto(unit, call.tile))
        elif car.role == Role.GETAWAY and (news := suspects.watch_getaway(self.world, call, car)):
            self.news.append(News(f"The getaway {news}", call.x, call.y))

    def _work_on(self, call: Incident) -> None:
        call.reached_s = self.world.time_s if call.reached_s is None else call.reached_s
        call.worked_s += TICK_S
        if call.kind is CallKind.CRASH and not call.is_safe:
            duties = map(self.world.duty, self.world.police_ids)
            call.is_safe = any(duty.is_there and scenes.guards(call, duty) for duty in duties)
        if call.work_left_s <= 0:
            self.answered(call)

    def _end(self) -> None:
        """A call that a car is at work on counts as answered."""
        for call in list(self.calls):
            (self.answered if call.is_attended else self.close)(call)
        self.state.bookings, self.state.over = [], True


def _base(world: Simulation) -> Tile | None:
    """The road where the first police car stands."""
    car = world.car(world.police_ids[0]) if world.police_ids else None
    return None if car is None else nearest_road(world.city, world.city.tile_under(car.x, car.y))
