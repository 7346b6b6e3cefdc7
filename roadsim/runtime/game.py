"""A game in progress. The window, `roadsim run` and the API all drive a world through this."""

from __future__ import annotations

import copy
import hashlib
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final, Protocol

import msgspec

from roadsim.base.errors import RoadsimError
from roadsim.base.version import VERSION
from roadsim.city.grid import Tile
from roadsim.compiled.records import Table
from roadsim.games.dispatch.auto import order_for, unit_for
from roadsim.games.dispatch.calls import police_on_shift
from roadsim.games.dispatch.shift import TICK_STEPS, Shift
from roadsim.games.grow.growth import Growth
from roadsim.games.setup import Mode, Setup
from roadsim.mapfile.city_map import CityMap, map_of
from roadsim.runtime.map_edits import edit_warnings, edited, order_between
from roadsim.runtime.storage.orders_file import TimedOrder, seconds_text
from roadsim.runtime.storage.recording import Ending
from roadsim.runtime.storage.saves import SavedGame, write_save
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.events import Event
from roadsim.sim.orders import MapEdit, Order, PlayersOrder
from roadsim.sim.world import Simulation

# What nobody collects is dropped, oldest first.
_KEPT_EVENTS: Final = 100_000
_KEPT_WARNINGS: Final = 1000
_KEPT_ORDERS: Final = 10_000
_SAMPLE_STEPS: Final = 10


class Listener(Protocol):
    """What a game tells its recorder."""

    def follow(self, game: Game) -> None: ...
    def add(self, timed: TimedOrder) -> None: ...
    def close(self) -> None: ...


class Game:
    def __init__(
        self, world: Simulation, setup: Setup, shift: Shift | None, growth: Growth | None = None
    ) -> None:
        self.world = world
        self.setup = setup
        self.shift = shift
        self.growth = growth
        self.recorder: Listener | None = None
        self.just_given: deque[TimedOrder] = deque(maxlen=_KEPT_ORDERS)  # since the last step
        self.is_new = False  # whether the map, the setup and `just_given` tell its whole story
        self.replay_agrees: bool | None = None  # known once a replay has reached its hash
        self.keeps_logs = False  # of ended trips and walks, for somebody to take from the world
        self._scheduled: deque[TimedOrder] = deque()
        self._ending: Ending | None = None
        self._events: deque[Event] = deque(maxlen=_KEPT_EVENTS)
        self._warnings: deque[str] = deque(maxlen=_KEPT_WARNINGS)

    @classmethod
    def new(cls, city: CityMap, setup: Setup) -> Game:
        dispatch = setup.mode is Mode.DISPATCH
        police = police_on_shift(city, setup.police) if dispatch else setup.police
        growth = Growth.begin(city, setup.seed) if setup.mode is Mode.GROW else None
        world = Simulation(
            city, setup.cars, police, setup.reckless, setup.seed, setup.trips, walks=setup.walks
        )
        game = cls(world, setup, Shift.begin(world, setup) if dispatch else None, growth)
        game.is_new = True
        game._collect_events()
        return game

    @classmethod
    def restore(cls, saved: SavedGame) -> Game:
        world = Simulation.restore(saved.city, saved.world)
        shift = Shift.resume(world, saved.setup, saved.shift) if saved.shift else None
        growth = Growth(saved.town.copy(), saved.city, saved.setup.seed) if saved.town else None
        game = cls(world, saved.setup, shift, growth)
        game.just_given.extend(saved.just_given)
        game._scheduled.extend(timed for timed in saved.scheduled if timed.step > world.steps)
        return game

    @property
    def city(self) -> CityMap:
        return map_of(self.world.city)

    @property
    def growing(self) -> Growth | None:
        """Once that game is over, the town runs on as any map does."""
        return self.growth if self.growth and not self.growth.town.is_over else None

    @property
    def replaying(self) -> bool:
        return self._ending is not None

    @property
    def orders_waiting(self) -> int:
        return len(self._scheduled)

    @property
    def is_unaided(self) -> bool:
        """Whether no script or replay gives orders in it."""
        return not (self.setup.auto or self.replaying or self.orders_waiting)

    # Orders

    def give(self, order: Order) -> bool:
        """Carry out an order now. False if there is no route."""
        self._require_no_replay()
        return self._carry_out(order)

    def revise(self, city: CityMap) -> None:
        """Carry on in this edit of the city, by the order that makes it, with its very text."""
        self.require_editable()
        city = self._approved(city)
        if order := order_between(self.city, city):
            self._carry_out(order, city)
        else:
            self._move_into(self.world.moved_to(city))

    def _approved(self, city: CityMap) -> CityMap:
        return self.growing.approved(city) if self.growing else city

    def require_editable(self) -> None:
        self._require_no_replay()
        self._require_no_shift()

    def _require_no_replay(self) -> None:
        if self.replaying:
            raise RoadsimError("This is a replay. You can give orders when it ends.")

    def _require_no_shift(self) -> None:
        if self.shift and not self.shift.over:
            raise RoadsimError("The streets and the amount of traffic are fixed during a shift.")

    def answer(self, call_id: int, car: int | None = None) -> int | None:
        """Send this police car to a call, or else the best placed one. Returns who goes."""
        call = self.shift.call(call_id) if self.shift else None
        if call is None:
            raise RoadsimError(f"Call {call_id} is not open.")
        car = unit_for(self.world, call) if car is None else car
        return car if car is not None and self.give(order_for(call, car)) else None

    def schedule(self, orders: list[TimedOrder]) -> None:
        """Give these orders as their times come, in place of any that are waiting.

        A resumed game can be handed the file that it began with: nothing is given twice.
        """
        now = self.world.steps
        given = Counter(timed.order for timed in self.just_given)
        self._scheduled.clear()
        for timed in orders:
            if timed.step == now and given[timed.order]:
                given[timed.order] -= 1
            elif timed.step >= now:
                self._scheduled.append(timed)
        if orders and orders[0].step < now:
            self.warn(f"Orders from before {seconds_text(now)} s, the time of the save, are past.")
        self._give_due_orders()

    def replay(self, orders: list[TimedOrder], ending: Ending) -> None:
        """Play a recording's orders back, and take no others until it ends."""
        self._scheduled = deque(orders)
        self._ending = ending
        if ending.version != VERSION:
            self.warn(f"This was recorded by roadsim {ending.version}, and may play differently.")
        self._give_due_orders()

    def _carry_out(self, order: Order, result: CityMap | None = None) -> bool:
        if not isinstance(order, PlayersOrder):
            self._require_no_shift()
        routed = True
        if isinstance(order, MapEdit):
            self._move_into(self.world.moved_to(result or self._approved(edited(self.city, order))))
            for warning in edit_warnings(order):
                self.warn(warning)
        elif self.growing:
            raise RoadsimError("A growing town takes no orders but those that build.")
        else:
            routed = self.world.apply(order)
        timed = TimedOrder(self.world.steps, order)
        self.just_given.append(timed)
        if self.recorder:
            self.recorder.add(timed)
        self._collect_events()
        if self.shift and routed:
            self.shift.note_order(order)
        return routed

    def _give_due_orders(self) -> None:
        while self._scheduled and self._scheduled[0].step <= self.world.steps:
            timed = self._scheduled.popleft()
            try:
                trouble = "" if self._carry_out(timed.order) else "there is no route."
            except RoadsimError as error:
                trouble = error.message
            if trouble:
                self.warn(
                    str(RoadsimError(f'skipped "{timed}": {trouble}', timed.file, timed.line))
                )
        if self._ending and self.world.steps >= self._ending.step:
            self._end_replay(self._ending)

    def _end_replay(self, ending: Ending) -> None:
        self._ending = None
        if ending.state_hash is None:
            self.warn(
                "The replay is over. Its recording was cut off, so there is no hash to check."
            )
            return
        self.replay_agrees = ending.state_hash == self.state_hash()
        if self.replay_agrees:
            self.warn("The replay is over, in exactly the recorded state.")
            return
        when = "unedited, on the same version and platform"
        if ending.version != VERSION:
            when = f"on roadsim {ending.version}, and this is {VERSION}"
        self.warn(f"The replay is over, but not in the recorded state. It repeats only {when}.")

    # Time

    def step(self, steps: int = 1) -> None:
        """Advance, in the largest batches that the schedule and the shift allow."""
        last = self.world.steps + steps
        while self.world.steps < last:
            if growth := self.growing:
                growth.send_out(self.world)
            self.world.step(min(last, *self._appointments(last)) - self.world.steps)
            self.just_given.clear()
            self.is_new = False
            if growth:
                self._grow(growth)
            if not self.keeps_logs:
                self.world.take_ended_trips()
                self.world.take_ended_walks()
            self._collect_events()
            if self.shift and not self.shift.over and self.world.steps % TICK_STEPS == 0:
                self.shift.tick()
                self._collect_events()
            self._give_due_orders()

    def _grow(self, growth: Growth) -> None:
        growth.hear(self.world)
        if self.world.steps % STEPS_PER_S == 0:
            city = growth.tick(self.city)
            # A new world also goes back to its map's own trips.
            if city is not self.city or growth.town.is_over:
                self._collect_events()
                self._move_into(self.world.moved_to(city))

    def measure(self, steps: int) -> Table:
        """Advance, and return the streets' figures. An edit on the way starts them afresh."""
        world, meter = self.world, self.world.street_meter()
        for done in range(0, steps or 1, _SAMPLE_STEPS):
            self.step(min(_SAMPLE_STEPS, steps - done))
            if self.world is not world:
                world, meter = self.world, self.world.street_meter()
            meter.sample()
        return meter.streets()

    def _appointments(self, last: int) -> tuple[int, ...]:
        """The coming steps at which something besides driving happens."""
        now = self.world.steps
        return (
            self._scheduled[0].step if self._scheduled else last,
            self._ending.step if self._ending else last,
            now - now % TICK_STEPS + TICK_STEPS if self.shift and not self.shift.over else last,
            now - now % STEPS_PER_S + STEPS_PER_S if self.growing else last,
        )

    # What happened

    def take_events(self) -> list[Event]:
        events = list(self._events)
        self._events.clear()
        return events

    def take_warnings(self) -> list[str]:
        warnings = list(self._warnings)
        self._warnings.clear()
        return warnings

    def warn(self, text: str) -> None:
        self._warnings.append(text)

    def _collect_events(self) -> None:
        if events := self.world.take_events():
            self._events.extend(events)
            if self.shift:
                self.shift.hear(events)

    # Whole games

    def state_hash(self) -> str:
        world_hash = self.world.state_hash()
        state = self.shift.state if self.shift else self.growth and self.growth.town
        if state is None:
            return world_hash
        both = world_hash.encode() + msgspec.json.encode(state)
        return hashlib.sha256(both).hexdigest()[: len(world_hash)]

    def snapshot(self) -> SavedGame:
        return SavedGame(
            self.city,
            self.setup,
            self.world.snapshot(),
            copy.deepcopy(self.shift.state) if self.shift else None,
            list(self.just_given),
            list(self._scheduled),
            self.growth.town.copy() if self.growth else None,
        )

    def save(self, path: Path) -> None:
        write_save(path, self.snapshot())

    def copy(self) -> Game:
        """An independent game in the same state, with no recorder and no events to collect."""
        world = self.world.copy()
        shift = Shift.resume(world, self.setup, self.shift.state) if self.shift else None
        game = Game(world, self.setup, shift, self.growth and self.growth.copy())
        game.just_given, game.is_new = self.just_given.copy(), self.is_new
        game.keeps_logs = self.keeps_logs
        game._scheduled, game._ending = self._scheduled.copy(), self._ending
        return game

    def reload(self, city: CityMap, offset: Tile = (0, 0)) -> None:
        """Carry on in a city that was edited in its file."""
        if self.growing:
            raise RoadsimError("A growing town does not follow its file.")
        world = self.world.moved_to(city, offset)
        with self._recording_afresh():
            if self.replaying:
                self._ending = None
                self._scheduled.clear()
            self._move_into(world, offset)

    def go_back_to(self, past: Game) -> None:
        """Carry on from an earlier state of this game, which is used up."""
        past.world.recall_trips(self.world)
        with self._recording_afresh():
            self.world, self.shift, self.is_new = past.world, past.shift, False
            self.growth = past.growth
            self.just_given, self._scheduled = past.just_given, past._scheduled

    @contextmanager
    def _recording_afresh(self) -> Iterator[None]:
        """For a change that no order can tell."""
        recorder = self.recorder
        if recorder:
            recorder.close()
        yield
        if recorder:
            recorder.follow(self)

    def _move_into(self, world: Simulation, offset: Tile = (0, 0)) -> None:
        self.world, self.is_new = world, False
        if self.shift:
            self.shift.move_to(world, offset)
        if self.growing:
            self.growing.move_to(world, self.city)
        self._collect_events()
