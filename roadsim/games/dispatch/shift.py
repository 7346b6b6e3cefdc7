"""The rules of a shift: calls open, are answered or run out, and the score follows."""

from __future__ import annotations

import copy
import math
from collections import deque
from functools import lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING, Final

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import TILE_M, Tile, center_of, tile_at
from roadsim.compiled.records import NOBODY
from roadsim.games.dispatch import beats, scenes, suspects
from roadsim.games.dispatch.auto import send_nearest_free_units
from roadsim.games.dispatch.calls import (
    CRASH_POINTS,
    MISSED_POINTS,
    NUKE_POINTS,
    RULES,
    SPOTTED_POINTS,
    TERMS,
    Blast,
    Booking,
    CallKind,
    Incident,
    News,
    Report,
    ShiftState,
)
from roadsim.games.dispatch.career import pressure_of
from roadsim.games.dispatch.roster import building_beside, plan_shift
from roadsim.games.setup import Setup
from roadsim.mapfile.city_map import map_of
from roadsim.network.nearest import nearest_road
from roadsim.network.routes import round_trip_field
from roadsim.sim.clock import STEP_S
from roadsim.sim.duty import Task
from roadsim.sim.events import Event, EventKind
from roadsim.sim.orders import Goto, Order
from roadsim.sim.vehicles import BUS_MODEL, POLICE_MODEL, Activity, Role

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation

TICK_STEPS: Final = 5
TICK_S: Final = TICK_STEPS * STEP_S
GETAWAY_STEPS: Final = 4 * TICK_STEPS  # between looks at its way out
DRIVEWAY_WAIT_S: Final = 10.0  # for a getaway car to fit in, after which the burglars stay
SAME_CRASH_M: Final = 2.5 * TILE_M
BLAST_REACH_M: Final = 1.5 * TILE_M
BLAST_BLAME_S: Final = 10.0
MOST_CRASH_CALLS: Final = 4
# Letting burglars escape must never pay better than catching them.
ESCALATED_WORTH: Final = TERMS[CallKind.BREAK_IN].points // 2 - MISSED_POINTS
SUSPECT_ROLES: Final = {CallKind.SPEEDER: Role.SPEEDER, CallKind.GETAWAY: Role.GETAWAY}
_VICTIMS: Final = {POLICE_MODEL: "Police car", BUS_MODEL: "Bus"}
_NO_NEWS: Final = (
    EventKind.BUMP,
    EventKind.EXPLOSION,
    EventKind.CLEARED,
    EventKind.NO_ROUTE,
    EventKind.SHORTFALL,
)


class Shift:
    def __init__(self, world: Simulation, setup: Setup, state: ShiftState) -> None:
        self.state = state
        self._world = world
        self._setup = setup
        self._news: deque[News] = deque(maxlen=100)
        self._field_of = lru_cache(1)(round_trip_field)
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
    def calls(self) -> list[Incident]:
        """The open calls, oldest first."""
        return self.state.calls

    @property
    def score(self) -> int:
        return self.state.score

    @property
    def over(self) -> bool:
        return self.state.over

    @property
    def left_s(self) -> float:
        end_s = math.ceil(self._setup.shift_s / TICK_S) * TICK_S
        return 0.0 if self.over else max(0.0, end_s - self._world.time_s)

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
        news = list(self._news)
        self._news.clear()
        return news

    def hear(self, events: list[Event]) -> None:
        """Keep events for the next tick, so that it doesn't matter how steps are batched."""
        if not self.over:
            self.state.unread += [event for event in events if event.kind not in _NO_NEWS]

    def tick(self) -> None:
        self._read_events()
        for call in list(self.calls):
            self._follow(call)
        if self.left_s < STEP_S / 2:
            self._end()
            return
        due = takewhile(lambda booked: booked.time_s <= self._world.time_s, self.state.bookings)
        for booked in list(due):
            if self._open_booked(booked):
                self.state.bookings.remove(booked)
        self.match_units()
        if self._setup.auto:
            send_nearest_free_units(self._world, self.calls)

    def note_order(self, order: Order) -> None:
        self.match_units()
        beats.note_order(self._world, self.state, order)

    def match_units(self) -> None:
        """Note who is on each call, however they were sent."""
        duties = [(car, self._world.duty(car)) for car in self._world.police_ids]
        for call in self.calls:
            call.units = [car for car, duty in duties if scenes.is_on(call, duty)]

    def move_to(self, world: Simulation, offset: Tile = (0, 0)) -> None:
        """Carry on in an edited city, without the calls that can no longer be reached."""
        self._world, state = world, self.state
        world.always_tows = True
        state.move_by(*offset)
        base = nearest_road(world.city, state.base)
        if base is None:
            state.base, state.bookings, state.calls, state.over = (0, 0), [], [], True
            return
        state.base = base
        state.bookings = [booked for booked in state.bookings if self._moves_to(booked.tile) >= 0]
        for call in [call for call in self.calls if self._moves_to(call.tile) < 0]:
            self._close(call)

    # What the traffic and the player have done

    def _read_events(self) -> None:
        state = self.state
        events, state.unread = state.unread, []
        state.blasts = [b for b in state.blasts if self._world.time_s - b.time_s < BLAST_BLAME_S]
        for event in events:
            if event.kind == EventKind.NUKED:
                self._nuked(event)
            elif event.kind == EventKind.CRASH:
                self._crashed(event)
            elif event.kind == EventKind.ARRIVED:
                self._arrived(event)
            elif (call := self._wanted(event.other)) is None:
                self._spotted(event)
            elif event.kind == EventKind.PULLED_OVER:
                self._stopped(call, f"{call.title} stopped")
                scenes.call_over(self._world, call, event.car)
            elif event.kind == EventKind.ESCAPED:
                self._expire(call)

    def _arrived(self, event: Event) -> None:
        """A car that had to stop short, as it does behind a wreck, has still come."""
        for call in self.calls:
            if call.is_at(tile_at(event.x, event.y)) and not (call.suspect or call.is_attended):
                scenes.call_over(self._world, call, event.car)

    def _spotted(self, event: Event) -> None:
        tile, car = self._road_at(event.x, event.y), self._world.car(event.other)
        is_driving = car is not None and car.activity != Activity.WRECKED
        if event.kind == EventKind.SPOTTED and tile and is_driving:
            call = self._open(CallKind.SPEEDER, tile, event.x, event.y, "Speeder spotted")
            call.suspect, call.worth = event.other, SPOTTED_POINTS
            self._world.set_role(call.suspect, Role.SPEEDER)

    def _nuked(self, event: Event) -> None:
        self.state.blasts.append(Blast(self._world.time_s, event.x, event.y))
        if call := self._wanted(event.car):
            self._missed(call, "Suspect nuked: no arrest")
        else:
            wreck = self._world.car(event.car)
            victim = _VICTIMS.get(NOBODY if wreck is None else wreck.model, "Bystander")
            self._charge(News(f"{victim} nuked", event.x, event.y, NUKE_POINTS))

    def _crashed(self, event: Event) -> None:
        place = event.x, event.y
        if self._wanted(event.car) or self._wanted(event.other):
            return  # the chase's own call leads to the wreck
        if any(math.dist(place, (blast.x, blast.y)) < BLAST_REACH_M for blast in self.state.blasts):
            self._charge(News("Your blast caused a crash", *place, CRASH_POINTS))
        elif event.car in self._world.units:
            self._charge(News(f"Police {event.car} caused a crash", *place, CRASH_POINTS))
        else:
            self._report_crash(*place)

    def _wanted(self, car: int) -> Incident | None:
        return next((call for call in self.calls if car and call.suspect == car), None)

    # Opening calls

    def _report_crash(self, x: float, y: float) -> None:
        crashes = [call for call in self.calls if call.kind is CallKind.CRASH]
        known = any(math.dist((x, y), (call.x, call.y)) < SAME_CRASH_M for call in crashes)
        tile = self._road_at(x, y)
        on_the_beat = tile is not None and self._moves_to(tile) <= self.state.reach_tiles
        if tile and on_the_beat and not known and len(crashes) < MOST_CRASH_CALLS:
            self._open(CallKind.CRASH, tile, x, y)

    def _open_booked(self, booked: Booking) -> bool:
        """False if it has to wait."""
        if booked.kind is CallKind.SPEEDER and self._open_speeder(booked.tile):
            return True
        x, y = center_of(building_beside(self._world.city, booked.tile) or booked.tile)
        if booked.kind is CallKind.GETAWAY:
            if self._open_getaway(booked.tile, x, y, "Break-in, with a getaway car"):
                return True
            if self._world.time_s < booked.time_s + DRIVEWAY_WAIT_S:
                return False
        # Empty streets have no speeders, but can still have burglars.
        words = "Break-in at the bank" * bool(booked.stakes)
        call = self._open(CallKind.BREAK_IN, booked.tile, x, y, words)
        call.escalates = booked.escalates
        if booked.stakes:
            call.worth, call.allowed_s = booked.stakes
            call.left_s = call.allowed_s
        return True

    def _open_speeder(self, near: Tile) -> bool:
        """Make a suspect of the nearest ordinary driver."""
        for car in suspects.ordinary_drivers_near(self._world, near):
            place = float(car["x"]), float(car["y"])
            if not self._wanted(int(car["id"])) and (tile := self._road_at(*place)):
                self._open(CallKind.SPEEDER, tile, *place).suspect = int(car["id"])
                self._world.set_role(int(car["id"]), Role.SPEEDER)
                return True
        return False

    def _open_getaway(self, tile: Tile, x: float, y: float, words: str) -> Incident | None:
        """From the building at this point."""
        if (suspect := self._world.start_getaway(tile_at(x, y))) is None:
            return None
        call = self._open(CallKind.GETAWAY, tile, x, y, words)
        call.suspect, call.alarm = suspect, tile_at(x, y)
        if way := self._world.way_out(suspect):
            call.way_out = way.tiles
            call.allowed_s = call.left_s = max(way.eta_s, 1.0)
        return call

    def _open(self, kind: CallKind, tile: Tile, x: float, y: float, words: str = "") -> Incident:
        state, allowed_s = self.state, self._patience_s(kind)
        state.opened += 1
        points, now_s = TERMS[kind].points, self._world.time_s
        call = Incident(state.opened, kind, tile, x, y, now_s, allowed_s, points, allowed_s)
        call.alarm = tile_at(x, y) if kind is CallKind.BREAK_IN else None
        state.calls.append(call)
        self._news.append(News(words or f"{call.title} reported", x, y))
        return call

    def _patience_s(self, kind: CallKind) -> float:
        trips = TERMS[kind].patience * pressure_of(self._setup).patience
        return float(round(trips * self.state.trip_s))

    # Open calls

    def _follow(self, call: Incident) -> None:
        if call.suspect:
            self._follow_suspect(call)
        call.is_attended = not call.suspect and scenes.keep_attended(self._world, call)
        if call.is_attended:
            self._work_on(call)
        elif not call.way_out:
            call.left_s = max(0.0, call.left_s - TICK_S)
            if call.left_s == 0:
                self._expire(call)
        elif self._world.steps % GETAWAY_STEPS == 0:
            suspects.time_getaway(self._world, call, self._patience_s(call.kind))

    def _follow_suspect(self, call: Incident) -> None:
        car = self._world.car(call.suspect)
        if car is not None:
            call.x, call.y = float(car.x), float(car.y)
            call.tile = self._road_at(call.x, call.y) or call.tile
        if car is None or car.activity == Activity.WRECKED:
            self._stopped(call, f"{call.title} crashed: get to the wreck")
            for unit in set(call.units) & set(self._world.police_ids):
                if self._world.duty(unit).task != Task.BLOCK:
                    self._world.apply(Goto(unit, call.tile))
        elif car.role == Role.GETAWAY and (news := suspects.watch_getaway(self._world, call, car)):
            self._news.append(News(f"The getaway {news}", call.x, call.y))

    def _stopped(self, call: Incident, words: str) -> None:
        """The chase is over, and the place where it ended is a scene like any other."""
        if call.way_out:
            call.left_s = call.allowed_s = self._patience_s(CallKind.CRASH)
        call.suspect, call.way_out = 0, []
        self._news.append(News(words, call.x, call.y))

    def _work_on(self, call: Incident) -> None:
        call.reached_s = self._world.time_s if call.reached_s is None else call.reached_s
        call.worked_s += TICK_S
        if call.kind is CallKind.CRASH and not call.is_safe:
            duties = map(self._world.duty, self._world.police_ids)
            call.is_safe = any(duty.is_there and scenes.guards(call, duty) for duty in duties)
        if call.work_left_s <= 0:
            self._answered(call)

    # Closing calls

    def _answered(self, call: Incident) -> None:
        self.state.responses_s.append(max(0.0, (call.reached_s or 0.0) - call.opened_s))
        self.state.score += call.points
        done = (
            "caught" if call.kind in SUSPECT_ROLES else "made safe" if call.is_safe else "answered"
        )
        self._news.append(News(f"{call.title} {done}", call.x, call.y, call.points))
        self._close(call)

    def _expire(self, call: Incident) -> None:
        self._missed(call, f"{call.title} {'got away' if call.suspect else 'missed'}")
        words = "The burglars are making off in a car"
        if call.escalates and (getaway := self._open_getaway(call.tile, call.x, call.y, words)):
            getaway.worth = ESCALATED_WORTH

    def _missed(self, call: Incident, text: str) -> None:
        self.state.missed += 1
        self.state.score += MISSED_POINTS
        self._news.append(News(text, call.x, call.y, MISSED_POINTS))
        self._close(call)

    def _charge(self, news: News) -> None:
        self.state.damage -= news.points
        self.state.score += news.points
        self._news.append(news)

    def _close(self, call: Incident) -> None:
        """Let the suspect go, and free the cars that have nothing else to do."""
        world = self._world
        self.calls.remove(call)
        scenes.stand_down(world, call)
        beats.resume_beats(world, self.state)
        suspect = world.car(call.suspect) if call.suspect else None
        at_large = suspect is not None and suspect.role in SUSPECT_ROLES.values()
        if suspect is not None and at_large and suspect.activity != Activity.WRECKED:
            world.set_role(call.suspect, Role.CAREFUL)

    def _end(self) -> None:
        """A call that a car is at work on counts as answered."""
        for call in list(self.calls):
            (self._answered if call.is_attended else self._close)(call)
        self.state.bookings, self.state.over = [], True

    # The roads

    def _moves_to(self, tile: Tile) -> int:
        """To the base, or -1 if there is no way there and back."""
        if not self._world.city.contains(tile):
            return -1
        return int(self._field_of(self._world.city, self.state.base)[tile[1], tile[0]])

    def _road_at(self, x: float, y: float) -> Tile | None:
        """The nearest road tile, if the police can reach it."""
        tile: Tile | None = self._world.city.tile_under(x, y)
        if tile and not self._world.city.is_road(tile):
            tile = nearest_road(self._world.city, tile)
        return tile if tile and self._moves_to(tile) >= 0 else None


def _base(world: Simulation) -> Tile | None:
    """The road where the first police car stands."""
    car = world.car(world.police_ids[0]) if world.police_ids else None
    return None if car is None else nearest_road(world.city, world.city.tile_under(car.x, car.y))
