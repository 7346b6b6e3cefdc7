"""Where a shift's calls are opened and closed, and the score is kept."""

from __future__ import annotations

from collections import deque
from functools import lru_cache
from typing import TYPE_CHECKING, Final

from roadsim.city.grid import Tile, tile_at
from roadsim.games.dispatch import beats, scenes
from roadsim.games.dispatch.calls import MISSED_POINTS, TERMS, CallKind, Incident, News, ShiftState
from roadsim.games.dispatch.career import pressure_of
from roadsim.games.setup import Setup
from roadsim.network.nearest import nearest_road
from roadsim.network.routes import round_trip_field
from roadsim.sim.vehicles import Activity, Role

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation

# Letting burglars escape must never pay better than catching them.
ESCALATED_WORTH: Final = TERMS[CallKind.BREAK_IN].points // 2 - MISSED_POINTS
_SUSPECT_ROLES: Final = (Role.SPEEDER, Role.GETAWAY)


class CallBook:
    def __init__(self, world: Simulation, setup: Setup, state: ShiftState) -> None:
        self.world, self.setup, self.state = world, setup, state
        self.news: deque[News] = deque(maxlen=100)
        self._field_of = lru_cache(1)(round_trip_field)

    @property
    def calls(self) -> list[Incident]:
        """The open calls, oldest first."""
        return self.state.calls

    def wanted(self, car: int) -> Incident | None:
        return next((call for call in self.calls if car and call.suspect == car), None)

    # Opening calls

    def open_getaway(self, tile: Tile, x: float, y: float, words: str) -> Incident | None:
        """From the building at this point."""
        if (suspect := self.world.start_getaway(tile_at(x, y))) is None:
            return None
        call = self.open(CallKind.GETAWAY, tile, x, y, words)
        call.suspect, call.alarm = suspect, tile_at(x, y)
        if way := self.world.way_out(suspect):
            call.way_out = way.tiles
            call.allowed_s = call.left_s = max(way.eta_s, 1.0)
        return call

    def open(self, kind: CallKind, tile: Tile, x: float, y: float, words: str = "") -> Incident:
        state, allowed_s = self.state, self.patience_s(kind)
        state.opened += 1
        points, now_s = TERMS[kind].points, self.world.time_s
        call = Incident(state.opened, kind, tile, x, y, now_s, allowed_s, points, allowed_s)
        call.alarm = tile_at(x, y) if kind is CallKind.BREAK_IN else None
        state.calls.append(call)
        self.news.append(News(words or f"{call.title} reported", x, y))
        return call

    def patience_s(self, kind: CallKind) -> float:
        trips = TERMS[kind].patience * pressure_of(self.setup).patience
        return float(round(trips * self.state.trip_s))

    def stopped(self, call: Incident, words: str) -> None:
        """The chase is over, and the place where it ended is a scene like any other."""
        if call.way_out:
            call.left_s = call.allowed_s = self.patience_s(CallKind.CRASH)
        call.suspect, call.way_out = 0, []
        self.news.append(News(words, call.x, call.y))

    # Closing calls

    def answered(self, call: Incident) -> None:
        self.state.responses_s.append(max(0.0, (call.reached_s or 0.0) - call.opened_s))
        self.state.score += call.points
        done = "made safe" if call.is_safe else "answered"
        done = "caught" if call.kind in (CallKind.SPEEDER, CallKind.GETAWAY) else done
        self.news.append(News(f"{call.title} {done}", call.x, call.y, call.points))
        self.close(call)

    def expire(self, call: Incident) -> None:
        self.missed(call, f"{call.title} {'got away' if call.suspect else 'missed'}")
        words = "The burglars are making off in a car"
        if call.escalates and (getaway := self.open_getaway(call.tile, call.x, call.y, words)):
            getaway.worth = ESCALATED_WORTH

    def missed(self, call: Incident, text: str) -> None:
        self.state.missed += 1
        self.state.score += MISSED_POINTS
        self.news.append(News(text, call.x, call.y, MISSED_POINTS))
        self.close(call)

    def charge(self, news: News) -> None:
        self.state.damage -= news.points
        self.state.score += news.points
        self.news.append(news)

    def close(self, call: Incident) -> None:
        """Let the suspect go, and free the cars that have nothing else to do."""
        world = self.world
        self.calls.remove(call)
        scenes.stand_down(world, call)
        beats.resume_beats(world, self.state)
        car = world.car(call.suspect) if call.suspect else None
        if car is not None and car.role in _SUSPECT_ROLES and car.activity != Activity.WRECKED:
            world.set_role(call.suspect, Role.CAREFUL)

    # The roads

    def moves_to(self, tile: Tile) -> int:
        """To the base, or -1 if there is no way there and back."""
        if not self.world.city.contains(tile):
            return -1
        return int(self._field_of(self.world.city, self.state.base)[tile[1], tile[0]])

    def road_at(self, x: float, y: float) -> Tile | None:
        """The nearest road tile, if the police can reach it."""
        tile: Tile | None = self.world.city.tile_under(x, y)
        if tile and not self.world.city.is_road(tile):
            tile = nearest_road(self.world.city, tile)
        return tile if tile and self.moves_to(tile) >= 0 else None
