"""The Python API: the game that the window plays, with its arguments checked."""

from __future__ import annotations

import io
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.errors import RoadsimError
from roadsim.games.dispatch.calls import Report
from roadsim.games.setup import LONGEST_RUN_S, SHIFT_S, Setup, number, whole_number
from roadsim.mapfile.city import City
from roadsim.mapfile.grid import Tile, tile_at
from roadsim.mapfile.reader import load_city, parse_city
from roadsim.runtime.orders_file import MAX_ID
from roadsim.runtime.plan import Plan, read_plan
from roadsim.runtime.saves import decode_save, encode_save
from roadsim.sim.clock import STEP_S
from roadsim.sim.events import Event
from roadsim.sim.events import EventKind as EventKind
from roadsim.sim.limits import MAX_CARS
from roadsim.sim.orders import Chase, Goto, Nuke, SetTraffic, Stop, Then
from roadsim.sim.vehicles import MODELS, Activity

if TYPE_CHECKING:
    from PIL.Image import Image

    from roadsim.games.dispatch.shift import Shift
    from roadsim.runtime.game import Game

FilePath = str | os.PathLike[str]

_MEASURES: Final = ("x", "y", "heading", "speed", "length", "width")
_KINDS: Final = np.array([model.name for model in MODELS])
_STATES: Final = np.array([Activity(code).name.lower() for code in range(len(Activity))])
_CAR: Final = np.dtype(
    [("id", int), ("kind", _KINDS.dtype), ("state", _STATES.dtype)]
    + [(name, float) for name in _MEASURES]
)
_NOTEBOOK_TILES: Final = 24  # across, at zoom 1; larger cities are shown smaller


def load_map(path_or_name: FilePath) -> City:
    """Read a map file, or a bundled map such as "classic"."""
    return load_city(_path(path_or_name))


def parse_map(text: str) -> City:
    """Read a map from a string."""
    if not isinstance(text, str):
        raise RoadsimError(f"parse_map takes a str, not {_type(text)}. For a file, use load_map.")
    return parse_city(text)


class Unit(NamedTuple):
    """A police car, and the road tile that it is on or nearest to."""

    id: int
    tile: Tile
    free: bool


class Call(NamedTuple):
    """An open call, as it stood when it was read."""

    id: int
    kind: str  # "break-in", "speeder", "getaway" or "crash"
    tile: Tile
    left_s: float
    points: int  # if it were answered now
    suspect: int | None  # the car to chase
    unit: int | None  # the police car on its way


class World:
    """A city with its traffic. Worlds share nothing, and bad arguments raise RoadsimError.

    `cars`, `trips` (an hour), `police` and `reckless` default to the map's settings. A shift of
    `shift_s` seconds starts if `mode` is "dispatch", and with `auto` the nearest free car answers
    each call.
    """

    step_s: Final = STEP_S

    def __init__(
        self,
        city: City,
        *,
        cars: int | None = None,
        trips: int | None = None,
        police: int | None = None,
        reckless: float | None = None,
        seed: int = 1,
        mode: Literal["sandbox", "dispatch"] = "sandbox",
        auto: bool = False,
        shift_s: float = SHIFT_S,
    ) -> None:
        if not isinstance(city, City):
            raise RoadsimError(f"World takes a City, not {_type(city)}. Get one from load_map.")
        setup = Setup(cars, police, reckless, seed, mode, auto, shift_s, trips)  # type: ignore[arg-type]
        self._game = Plan(city, setup).start()

    @classmethod
    def load(cls, path: FilePath) -> World:
        """Resume a save, or start to replay a recording."""
        plan = read_plan(_path(path))
        if not (plan.saved or plan.ending):
            raise RoadsimError("this is a map, not a save. Use World(load_map(path)).", path)
        return cls._around(plan.start())

    def save(self, path: FilePath) -> None:
        """Write one self-contained file. If that fails, a former file of this name stays whole."""
        self._game.save(_path(path))

    def copy(self) -> World:
        """An independent world with the same future."""
        return self._around(self._game.copy())

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> World:
        return self.copy()

    def __getstate__(self) -> bytes:
        """A save, so that a pickle names nothing internal and later versions can upgrade it."""
        return encode_save(self._game.snapshot())

    def __setstate__(self, content: bytes) -> None:
        saved = decode_save(content, None)
        self._game = Plan(saved.city, saved.setup, saved).start()

    @classmethod
    def _around(cls, game: Game) -> World:
        world = cls.__new__(cls)
        world._game = game
        return world

    # Time

    def step(self, steps: int = 1) -> None:
        """Advance by so many steps of `step_s`."""
        self._game.step(whole_number("steps", steps, 0, round(LONGEST_RUN_S / STEP_S)))

    def run(self, seconds: float) -> None:
        """Advance by the nearest whole number of steps."""
        self._game.step(round(number("seconds", seconds, 0, LONGEST_RUN_S) / STEP_S))

    # Orders

    def goto(self, car: int, tile: Tile) -> bool:
        """Send a police car to the road nearest a tile. False if it has no route."""
        return self._game.give(Goto(_id(car), self._tile(tile)))

    def then(self, car: int, tile: Tile) -> bool:
        """Add a waypoint after a police car's other orders. False if it has no route."""
        return self._game.give(Then(_id(car), self._tile(tile)))

    def chase(self, car: int, suspect: int) -> bool:
        """Have a police car pull a civilian over. False if it has no route."""
        return self._game.give(Chase(_id(car), _id(suspect)))

    def stop(self, car: int) -> None:
        """Cancel a police car's orders."""
        self._game.give(Stop(_id(car)))

    def nuke(self, car: int) -> None:
        """Blow a car up."""
        self._game.give(Nuke(_id(car)))

    def set_traffic(self, cars: int) -> None:
        """Let civilians that are on no trip enter or leave until there are so many."""
        self._game.give(SetTraffic(whole_number("cars", cars, 0, MAX_CARS)))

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
        live = self._game.world.cars
        rows = np.argsort(live["id"])
        cars = np.empty(len(rows), _CAR)
        cars["kind"], cars["state"] = _KINDS[live["model"][rows]], _STATES[live["activity"][rows]]
        for name in ("id", *_MEASURES):
            cars[name] = live[name][rows]
        return cars

    @property
    def police(self) -> list[Unit]:
        """The police cars that are not wrecks, oldest first."""
        from roadsim.network.nearest import nearest_road

        world, units = self._game.world, []
        for car_id in world.police_ids:
            if (car := world.car(car_id)) is not None:
                tile = tile_at(car.x, car.y)
                road = tile if self.city.is_road(tile) else nearest_road(self.city, tile)
                units.append(Unit(car_id, road or tile, world.duty(car_id).free))
        return units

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
        """The shortest way between two road tiles, both included, or None if there is none."""
        from roadsim.network.routes import shortest_route

        return shortest_route(self.city, self._road(start), self._road(goal))

    def route_of(self, car: int) -> list[Tile]:
        """The tiles that a police car means to drive, through all its waypoints."""
        return self._game.world.route(self._present(car))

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
        return [
            Call(c.id, c.kind.value, c.tile, c.left_s, c.points, c.suspect or None, c.unit or None)
            for c in self._shift().calls
        ]

    def answer(self, call: Call, car: int | None = None) -> int | None:
        """Send a police car to a call, by default the nearest free one. Returns who goes."""
        if not isinstance(call, Call):
            raise RoadsimError(f"answer takes one of world.calls, not {_type(call)}.")
        return self._game.answer(call.id, None if car is None else _id(car))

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

    def play(self, size: tuple[int, int] | None = None) -> None:
        """Open the window on this world, and return when it is closed."""
        from roadsim.ui.launch import watch

        watch(self._game, None if size is None else _pair("size", size, "(1280, 720)"))

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        zoom = min(1.0, _NOTEBOOK_TILES / max(self.city.width, self.city.height))
        self.draw(zoom=zoom).save(file, "PNG")
        return file.getvalue()

    def __repr__(self) -> str:
        vehicles = self._game.world.car_count
        return f"<World {self.city.name!r} at {self.time_s:.10g} s, {vehicles:,} vehicles>"

    # Arguments

    def _shift(self) -> Shift:
        if self._game.shift is None:
            raise RoadsimError('this world has no shift. Make it with mode="dispatch".')
        return self._game.shift

    def _present(self, car: int) -> int:
        if self._game.world.car(_id(car)) is None:
            raise RoadsimError(f"there is no car {car}. The ids are in world.cars.")
        return int(car)

    def _tile(self, tile: Tile) -> Tile:
        x, y = _pair("a tile", tile, "(16, 15)")
        if not self.city.contains((x, y)):
            last = self.city.width - 1, self.city.height - 1
            raise RoadsimError(f"tile {x, y} is off the map, which runs from (0, 0) to {last}.")
        return x, y

    def _road(self, tile: Tile) -> Tile:
        tile = self._tile(tile)
        if not self.city.is_road(tile):
            raise RoadsimError(f"tile {tile} is not a road. Look one up in world.city.rows.")
        return tile


def _id(car: object) -> int:
    return whole_number("a car's id", car, 1, MAX_ID)


def _pair(name: str, value: Any, example: str) -> tuple[int, int]:
    try:
        first, second = (whole_number(name, part, -MAX_ID, MAX_ID) for part in value)
    except (TypeError, ValueError, RoadsimError):
        raise RoadsimError(f"{name} is two whole numbers, like {example}, not {value!r}.") from None
    return first, second


def _path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise RoadsimError(f"a path is a str or a Path, not {_type(path)}.")
    if any(character in os.fspath(path) for character in "\n\0"):
        raise RoadsimError("this is text, not a path. To read a map from a string, use parse_map.")
    return Path(path)


def _type(value: object) -> str:
    return type(value).__name__
