"""A city with its traffic, as a script drives it."""

from __future__ import annotations

import io
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, Final, Literal

import numpy as np
from numpy.typing import NDArray

from roadsim.api.arguments import FilePath, as_id, as_pair, as_path, as_text, type_of
from roadsim.api.arrays import cars_array, lights_array, log_array, people_array, stages_array
from roadsim.api.lights import as_phase, fixed_plan
from roadsim.api.maps import City
from roadsim.api.pickles import other_version
from roadsim.api.police import Call, Unit, call_of, units_of
from roadsim.api.turns import taking_turns
from roadsim.base.errors import RoadsimError
from roadsim.base.files import write_bytes
from roadsim.city.grid import Tile
from roadsim.city.settings import MAX_TRIPS
from roadsim.games.dispatch.calls import Report
from roadsim.games.setup import LONGEST_RUN_S, SHIFT_S, Setup, number, whole_number
from roadsim.mapfile.syntax.settings.stage_words import write_lights
from roadsim.runtime.live.recorder import Recorder
from roadsim.runtime.plan import Plan, read_plan
from roadsim.runtime.storage.saves import decode_save, encode_save
from roadsim.runtime.storage.stored import require_replaceable
from roadsim.sim import orders
from roadsim.sim.clock import STEP_S
from roadsim.sim.events import Event
from roadsim.sim.limits import MAX_CARS

if TYPE_CHECKING:
    from PIL.Image import Image

    from roadsim.games.dispatch.shift import Shift
    from roadsim.runtime.game import Game

_STEP_NS: Final = round(STEP_S * 1e9)
_NOTEBOOK_TILES: Final = 24  # across, at zoom 1; larger cities are shown smaller


@taking_turns
class World:
    """A city with its traffic. Worlds share nothing, and bad arguments raise RoadsimError.

    `cars`, `trips` and `walks` (an hour), `police` and `reckless` default to the map's settings.
    A shift of `shift_s` seconds starts if `mode` is "dispatch", and with `auto` the nearest free
    car answers each call. Threads that share a world take turns.
    """

    step_s: Final = STEP_S

    def __init__(
        self,
        city: City,
        *,
        cars: int | None = None,
        trips: int | None = None,
        walks: int | None = None,
        police: int | None = None,
        reckless: float | None = None,
        seed: int = 1,
        mode: Literal["sandbox", "dispatch"] = "sandbox",
        auto: bool = False,
        shift_s: float = SHIFT_S,
        difficulty: Literal["easy", "normal", "hard"] = "normal",
    ) -> None:
        if not isinstance(city, City):
            raise RoadsimError(f"World takes a City, not {type_of(city)}. Get one from load_map.")
        setup = Setup(cars, police, reckless, seed, mode, auto, shift_s, trips, walks, difficulty)  # type: ignore[arg-type]
        self._hold(Plan(city, setup).start())

    @classmethod
    def load(cls, path: FilePath) -> World:
        """Resume a save, or start to replay a recording."""
        plan = read_plan(as_path(path))
        if not (plan.saved or plan.ending):
            raise RoadsimError("this is a map, not a save. Use World(load_map(path)).", path)
        return cls._around(plan.start())

    def save(self, path: FilePath) -> None:
        """Write one self-contained file. If that fails, a former file of this name stays whole."""
        self._game.save(as_path(path))

    @contextmanager
    def record(self, path: FilePath) -> Iterator[None]:
        """Write a recording of what happens in a `with` block. `World.load` replays it."""
        recording = ExitStack()
        with self._turn:
            if self._game.recorder:
                raise RoadsimError("this world is being recorded already.")
            recording.enter_context(Recorder(as_path(path)).following(self._game))
        try:
            yield
        finally:
            with self._turn:
                recording.close()
        for warning in self._game.take_warnings():
            warnings.warn(warning, stacklevel=3)

    def copy(self) -> World:
        """An independent world with the same future."""
        world = self._around(self._game.copy())
        world._spare_ns = self._spare_ns
        return world

    def __copy__(self) -> World:
        return self.copy()

    def __deepcopy__(self, memo: object) -> World:
        return self.copy()

    def __getstate__(self) -> tuple[bytes, int]:
        """A save, so that a pickle names nothing internal and later versions can upgrade it."""
        with self._turn:
            return encode_save(self._game.snapshot()), self._spare_ns

    def __setstate__(self, state: object) -> None:
        match state:
            case bytes(content):
                saved = decode_save(content, None)
                self._hold(Plan(saved.city, saved.setup, saved).start())
            case bytes(content), int(spare_ns):
                self.__setstate__(content)
                self._spare_ns = spare_ns
            case _:
                raise other_version()

    @classmethod
    def _around(cls, game: Game) -> World:
        world = cls.__new__(cls)
        world._hold(game)
        return world

    def _hold(self, game: Game) -> None:
        self._game: Game = game
        self._turn = threading.RLock()
        self._spare_ns = _STEP_NS // 2 - 1  # so that steps are rounded to the nearest
        game.keeps_logs = True

    # Time

    def step(self, steps: int = 1) -> None:
        """Advance by so many steps of `step_s`."""
        self._game.step(whole_number("steps", steps, 0, round(LONGEST_RUN_S / STEP_S)))

    def run(self, seconds: float) -> None:
        """Advance by the nearest whole number of steps. What is left over counts next time."""
        self._game.step(self._steps_in(seconds))

    # Orders

    def goto(self, car: int, tile: Tile) -> bool:
        """Send a police car to the road nearest a tile. False if it has no route."""
        return self._game.give(orders.Goto(as_id(car), self._tile(tile)))

    def then(self, car: int, tile: Tile) -> bool:
        """Add a waypoint after a police car's other orders. False if it has no route."""
        return self._game.give(orders.Then(as_id(car), self._tile(tile)))

    def chase(self, car: int, suspect: int) -> bool:
        """Have a police car pull a civilian over. False if it has no route."""
        return self._game.give(orders.Chase(as_id(car), as_id(suspect)))

    def block(self, car: int, tile: Tile) -> bool:
        """Have a police car park across the street nearest a tile, until its next order."""
        return self._game.give(orders.Block(as_id(car), self._tile(tile)))

    def patrol(self, car: int, tiles: Iterable[Tile]) -> bool:
        """Have a police car drive round a loop of waypoints, and stop the speeders that it sees."""
        if not isinstance(tiles, Iterable):
            raise RoadsimError(f"patrol takes a list of tiles, not {type_of(tiles)}.")
        return self._game.give(orders.Patrol(as_id(car), tuple(map(self._tile, tiles))))

    def post(self, car: int, tile: Tile) -> bool:
        """Have a police car wait at the road nearest a tile, and stop the speeders that it sees."""
        return self._game.give(orders.Post(as_id(car), self._tile(tile)))

    def stop(self, car: int) -> None:
        """Cancel a police car's orders."""
        self._game.give(orders.Stop(as_id(car)))

    def nuke(self, car: int) -> None:
        """Blow a car up."""
        self._game.give(orders.Nuke(as_id(car)))

    def set_traffic(self, cars: int) -> None:
        """Let civilians that are on no trip enter or leave until there are so many."""
        self._game.give(orders.SetTraffic(whole_number("cars", cars, 0, MAX_CARS)))

    def add_trip(self, start: Tile, goal: Tile) -> int:
        """Let one trip fall due now, between two buildings or roads. Returns its id."""
        self._game.give(orders.AddTrip(self._tile(start), self._tile(goal)))
        return self._game.world.trips_due

    def set_flow(self, start: Tile, goal: Tile, per_hour: float) -> None:
        """Let trips from one tile to another fall due at this rate, in place of any former."""
        rate = number("per_hour", per_hour, 0, MAX_TRIPS)
        self.set(f"trips {self._place(start)} to {self._place(goal)}: {rate!r} an hour")

    def set_phase(self, junction: Tile, phase: str | None) -> None:
        """Hold lights green for a stage, such as "east-west", after amber. None lets them go."""
        self._game.give(orders.SetPhase(self._tile(junction), as_phase(phase)))

    def set_plan(self, junction: Tile, *times_s: float, **named_s: float) -> None:
        """Give a junction fixed lights: a green for each of its stages, and perhaps an offset.

        With the usual stages, those are `east_west_s`, `north_south_s` and `offset_s=0`.
        """
        plan = fixed_plan(self.city, self._tile(junction), times_s, named_s)
        self.set(f"junction {self._place(junction)}: {write_lights(plan)}")
        self.set_phase(junction, None)

    def close_street(self, tile: Tile) -> None:
        """Let no more cars into the street on a tile."""
        self._game.give(orders.SetClosed(self._tile(tile), True))

    def open_street(self, tile: Tile) -> None:
        self._game.give(orders.SetClosed(self._tile(tile), False))

    def put(self, tile: Tile, characters: str) -> None:
        """Type into the map, from a tile eastward. Cars elsewhere carry on."""
        self._game.give(orders.Put(self._tile(tile), as_text("put", characters)))

    def set(self, line: str) -> None:
        """Give the map a line of settings, such as "junction 6,4: stop"."""
        self._game.give(orders.SetSetting(as_text("set", line)))
        for warning in self._game.take_warnings():
            warnings.warn(warning, stacklevel=3)  # past the wrapper that takes turns

    # What there is

    @property
    def city(self) -> City:
        return self._game.city

    @property
    def time_s(self) -> float:
        return round(self._game.world.time_s, 6)

    @property
    def cars(self) -> NDArray[Any]:
        """Every vehicle in id order: a new structured array, with the columns of a trace."""
        return cars_array(self._game.world)

    @property
    def trips(self) -> NDArray[Any]:
        """Every trip that has fallen due, with the columns of a trip log. NaN is "not yet"."""
        return log_array(self._game.world.trip_log())

    @property
    def people(self) -> NDArray[Any]:
        """Everybody who is on foot, in id order. Those in a bus are not."""
        return people_array(self._game.world)

    @property
    def walks(self) -> NDArray[Any]:
        """Every walk that has fallen due, with the columns of a walk log. NaN is "not yet"."""
        return log_array(self._game.world.walk_log())

    @property
    def lights(self) -> NDArray[Any]:
        """Each set of lights, with its phase and its queues."""
        return lights_array(self._game.world)

    def stages(self, junction: Tile) -> NDArray[Any]:
        """Those of one set of lights, in turn, each with its fixed green and its queue."""
        return stages_array(self._game.world, self._tile(junction))

    def measure(self, seconds: float = 0) -> NDArray[Any]:
        """Run for so long, and give each street's mean flow, density, speed and queue."""
        return self._game.measure(self._steps_in(seconds))

    @property
    def police(self) -> list[Unit]:
        """The police cars that are not wrecks, oldest first."""
        return units_of(self._game.world)

    def describe(self, car: int) -> str:
        """What a car is doing, in a few words."""
        return self._game.world.describe(self._present(car))

    def take_events(self) -> list[Event]:
        """What has happened since the last call, up to the latest 100,000 events."""
        return self._game.take_events()

    def state_hash(self) -> str:
        """Equal for two worlds exactly when they are in the same state."""
        return self._game.state_hash()

    # Routes

    def route(self, start: Tile, goal: Tile) -> list[Tile] | None:
        """The shortest way that a car may take between two road tiles, both included, or None."""
        from roadsim.network.car_routes import car_route

        return car_route(self.city, self._road(start), self._road(goal))

    def route_of(self, car: int) -> list[Tile]:
        """The tiles that a police car means to drive, or a getaway car to leave town by."""
        return self._game.world.route(self._present(car))

    def eta_s(self, car: int, tile: Tile) -> float | None:
        """The time that a police car would need to reach a road tile. None if it has no route."""
        if as_id(car) not in self._game.world.police_ids:
            raise RoadsimError(f"car {car} is no police car that can drive. See world.police.")
        way = self._game.world.way_to(as_id(car), self._road(tile))
        return way.eta_s if way else None

    def distance_field(self, target: Tile) -> NDArray[np.int32]:
        """The moves from each tile to a road tile, by [y, x]. -1 where there is no way."""
        return self._game.world.distance_field(self._road(target)).copy()

    # Dispatch

    @property
    def on_shift(self) -> bool:
        """Whether a shift is under way."""
        return self._game.shift is not None and not self._game.shift.over

    @property
    def calls(self) -> list[Call]:
        """The open calls, oldest first."""
        return [call_of(call) for call in self._shift().calls]

    def answer(self, call: Call, car: int | None = None) -> int | None:
        """Send a police car to a call, by default the nearest free one. Returns who goes."""
        if not isinstance(call, Call):
            raise RoadsimError(f"answer takes one of world.calls, not {type_of(call)}.")
        return self._game.answer(call.id, None if car is None else as_id(car))

    def report(self) -> Report:
        """The shift's score and figures so far."""
        return self._shift().report()

    # Looking

    def draw(
        self,
        area: tuple[int, int, int, int] | None = None,
        *,
        zoom: float | None = None,
        daylight: Literal["day", "dusk", "night"] | None = None,
    ) -> Image:
        """A Pillow image of `area`, which is x, y, width and height in tiles. Needs no display.

        At zoom 1 a tile is 40 pixels. The default is 1, or less to fit 4096 pixels.
        With no `daylight`, the light is that of the map's clock, or day.
        """
        from roadsim.art.picture import picture

        return picture(self._game.world, area=area, zoom=zoom, daylight=daylight)

    def write_page(
        self,
        path: FilePath,
        seconds: float = 60,
        area: tuple[int, int, int, int] | None = None,
        *,
        zoom: float | None = None,
        daylight: Literal["day", "dusk", "night"] | None = None,
    ) -> None:
        """Write one web page that plays the next `seconds`. The world itself does not move.

        The page opens at `zoom`, or else on the whole of `area`. Both are as for `draw`.
        """
        from roadsim.art.picture import checked_zoom
        from roadsim.art.replay.page import page_bytes
        from roadsim.art.replay.reel import LONGEST_PAGE_S, Reel
        from roadsim.art.tiles.tileset import tileset_for

        require_replaceable(file := as_path(path), "page")
        seconds = number("seconds", seconds, 1, LONGEST_PAGE_S)
        zoom = None if zoom is None else checked_zoom(zoom)
        reel = Reel(self.city, tileset_for(self.city), area, daylight)
        reel.record(self._game.copy(), 0, seconds)
        write_bytes(file, page_bytes(self.city.name, reel, zoom))

    def play(self, size: tuple[int, int] | None = None) -> None:
        """Open the window on this world, and return when it is closed."""
        from roadsim.ui.launch import watch

        watch(self._game, None if size is None else as_pair("size", size, "(1280, 720)"))

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        zoom = min(1.0, _NOTEBOOK_TILES / max(self.city.width, self.city.height))
        self.draw(zoom=zoom).save(file, "PNG")
        return file.getvalue()

    def __repr__(self) -> str:
        world = self._game.world
        on_foot = f", {len(world.people):,} on foot" if world.has_walks else ""
        counts = f"{world.car_count:,} vehicles{on_foot}"
        return f"<World {self.city.name!r} at {self.time_s:.10g} s, {counts}>"

    # Arguments

    def _steps_in(self, seconds: float) -> int:
        asked_ns = round(number("seconds", seconds, 0, LONGEST_RUN_S) * 1e9)
        steps, self._spare_ns = divmod(self._spare_ns + asked_ns, _STEP_NS)
        return steps

    def _shift(self) -> Shift:
        if self._game.shift is None:
            raise RoadsimError('this world has no shift. Make it with mode="dispatch".')
        return self._game.shift

    def _present(self, car: int) -> int:
        if self._game.world.car(as_id(car)) is None:
            raise RoadsimError(f"there is no car {car}. The ids are in world.cars.")
        return int(car)

    def _tile(self, tile: Tile) -> Tile:
        x, y = as_pair("a tile", tile, "(16, 15)")
        if not self.city.contains((x, y)):
            last = self.city.width - 1, self.city.height - 1
            raise RoadsimError(f"tile {x, y} is off the map, which runs from (0, 0) to {last}.")
        return x, y

    def _place(self, tile: Tile) -> str:
        return "{},{}".format(*self._tile(tile))

    def _road(self, tile: Tile) -> Tile:
        tile = self._tile(tile)
        if not self.city.is_road(tile):
            raise RoadsimError(f"tile {tile} is not a road. Look one up in world.city.rows.")
        return tile
