"""What happens in free play that a police car can go to. It costs nothing to ignore.

These calls only look on. They follow from the seed and the world's events, and change nothing,
so a game with them is the same game as one without.
"""

from __future__ import annotations

import math
import random
from collections import deque
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Final

import numpy as np

from roadsim.city import grid
from roadsim.city.city import City
from roadsim.city.grid import TILE_M, Tile, center_of, tile_at
from roadsim.city.joining import road_networks
from roadsim.games.dispatch.calls import TERMS, CallKind, Incident, News
from roadsim.games.dispatch.roster import building_beside
from roadsim.games.dispatch.scenes import is_on
from roadsim.network.nearest import nearest_road
from roadsim.sim.events import Event, EventKind
from roadsim.sim.frame import Frame

FIRST_S: Final = 20.0  # which leaves the first click to the player
EVERY_S: Final = 75.0
OPEN_S: Final = 150.0
MOST_OPEN: Final = 3
_SPREAD_S: Final = 25.0
_NEAR_TILES: Final = 25  # from the station, each way
_KEPT: Final = 32  # for rewinding
_TITLES: Final = {
    grid.HOUSES: ("Break-in", "Prowler", "Noisy party"),
    grid.APARTMENTS: ("Break-in", "Noisy party", "Stolen bicycle"),
    grid.SHOPS: ("Shoplifter", "Shop alarm", "Lost child"),
    grid.OFFICES: ("Office alarm", "Break-in"),
    grid.FACTORY: ("Trespasser", "Break-in"),
    grid.SCHOOL: ("Graffiti", "Stolen bicycle"),
}
_IN_THE_STREET: Final = ("Stray dog", "Lost tourist")


@dataclass
class _Call(Incident):
    what: str = ""

    @property
    def title(self) -> str:
        return self.what

    @property
    def closes_s(self) -> float:
        if self.reached_s is None:
            return self.opened_s + OPEN_S
        return self.reached_s + TERMS[self.kind].work_s


class Incidents:
    def __init__(self, seed: int) -> None:
        self._seed, self._heard_s = seed, math.inf
        self._calls: deque[_Call] = deque(maxlen=_KEPT)

    def open_in(self, frame: Frame) -> tuple[Incident, ...]:
        """As they stand in a frame, which may be of the past. The oldest first."""
        return tuple(_as_in(frame, call) for call in self._open_at(frame.time_s, frame.city))

    def hear(self, frame: Frame, events: list[Event], is_quiet: bool = False) -> list[News]:
        """Of the present. While it `is_quiet`, no call opens."""
        since_s, self._heard_s = min(self._heard_s, frame.time_s), frame.time_s
        opened, is_quiet = [], is_quiet or not frame.police_ids
        for event in events:
            if event.kind == EventKind.ARRIVED:
                self._reach(tile_at(event.x, event.y), event.time_s, frame.city)
            elif event.kind == EventKind.CRASH and not is_quiet:
                self._report_crash(event, frame.city)  # which is news already
        for number in range(int(since_s // EVERY_S), int(frame.time_s // EVERY_S) + 1):
            chance = random.Random(f"incident {self._seed} {number}")
            due_s = FIRST_S + number * EVERY_S + chance.uniform(0, _SPREAD_S) * bool(number)
            if since_s < due_s <= frame.time_s and not is_quiet:
                opened.append(self._report(chance, due_s, frame.city))
        done = (c for c in self._calls if c.reached_s and since_s < c.closes_s <= frame.time_s)
        return [
            *(News(f"{call.title} reported", call.x, call.y) for call in opened if call),
            *(News(f"{call.title}: dealt with", call.x, call.y) for call in done),
        ]

    def forget_after(self, time_s: float) -> None:
        self._heard_s = time_s
        while self._calls and self._calls[-1].opened_s > time_s:
            self._calls.pop()
        for call in self._calls:
            if call.reached_s and call.reached_s > time_s:
                call.reached_s = None

    def move_by(self, east_m: float, south_m: float) -> None:
        for call in self._calls:
            x_m, y_m = center_of(call.tile)
            call.x, call.y = call.x + east_m, call.y + south_m
            call.tile = tile_at(x_m + east_m, y_m + south_m)
            call.alarm = call.alarm and tile_at(call.x, call.y)

    def _open_at(self, time_s: float, city: City) -> list[_Call]:
        return [
            c for c in self._calls if c.opened_s <= time_s < c.closes_s and city.is_road(c.tile)
        ]

    def _reach(self, tile: Tile, time_s: float, city: City) -> None:
        for call in self._open_at(time_s, city):
            if call.reached_s is None and call.is_at(tile):
                call.reached_s = time_s

    def _report_crash(self, crash: Event, city: City) -> None:
        others = self._open_at(crash.time_s, city)
        is_known = any(math.dist((crash.x, crash.y), (c.x, c.y)) < 3 * TILE_M for c in others)
        if not is_known and (tile := nearest_road(city, city.tile_under(crash.x, crash.y), 2)):
            self._open(CallKind.CRASH, "Crash", tile, (crash.x, crash.y), crash.time_s, city)

    def _report(self, chance: random.Random, due_s: float, city: City) -> _Call | None:
        if not (curbs := _curbs_of(city)):
            return None
        tile = chance.choice(curbs)
        building = building_beside(city, tile)
        what = chance.choice(_TITLES[city.tiles[building[::-1]]] if building else _IN_THE_STREET)
        call = self._open(CallKind.BREAK_IN, what, tile, center_of(building or tile), due_s, city)
        if call:
            call.alarm = building
        return call

    def _open(
        self,
        kind: CallKind,
        what: str,
        tile: Tile,
        place_m: tuple[float, float],
        time_s: float,
        city: City,
    ) -> _Call | None:
        if len(self._open_at(time_s, city)) >= MOST_OPEN:
            return None
        number = self._calls[-1].id + 1 if self._calls else 1
        call = _Call(number, kind, tile, *place_m, time_s, OPEN_S, 0, OPEN_S, what=what)
        self._calls.append(call)
        return call


def _as_in(frame: Frame, call: _Call) -> Incident:
    now_s = frame.time_s
    reached_s = call.reached_s if call.reached_s and call.reached_s <= now_s else None
    return replace(
        call,
        reached_s=reached_s,
        left_s=call.opened_s + OPEN_S - (reached_s or now_s),
        worked_s=now_s - (reached_s or now_s),
        is_attended=bool(reached_s),
        units=[unit for unit in frame.police_ids if is_on(call, frame.duty(unit))],
    )


@lru_cache(maxsize=1)
def _curbs_of(city: City) -> list[Tile]:
    """Plain streets round a police station, or else the middle, so that no drive is long."""
    station = divmod(int(np.argmax(city.tiles == grid.STATION)), city.width)
    has_station = city.tiles[station] == grid.STATION
    base = nearest_road(city, station[::-1] if has_station else (city.width // 2, city.height // 2))
    if base is None:
        return []
    left, top = (max(at - _NEAR_TILES, 0) for at in base)
    arms = city.arms[top : base[1] + _NEAR_TILES, left : base[0] + _NEAR_TILES]
    networks = road_networks(arms)
    is_curb = (networks == networks[base[1] - top, base[0] - left]) & (np.bitwise_count(arms) < 3)
    curbs = [(x + left, y + top) for y, x in np.argwhere(is_curb).tolist()]
    return [tile for tile in curbs if building_beside(city, tile)] or curbs
