"""From a file and some flags to a game that is ready to start.

Making a plan reads and checks everything and loads no compiled code, so mistakes show at once.
"""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roadsim.base.errors import RoadsimError
from roadsim.base.files import read_bytes
from roadsim.games.dispatch.calls import police_on_shift
from roadsim.games.grow.landscapes import LANDSCAPES, landscape_of, not_a_landscape
from roadsim.games.puzzles.puzzle import Puzzle
from roadsim.games.setup import Mode, Setup
from roadsim.mapfile.checks.name_review import name_warnings
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.reader import Reading, read_map
from roadsim.mapfile.syntax.encodings import read_grid_text
from roadsim.runtime.storage import recording, saves
from roadsim.runtime.storage.orders_file import TimedOrder, parse_orders
from roadsim.runtime.storage.spare_copies import LostWork
from roadsim.runtime.storage.stored import RECORDING_MAGIC, kind_of
from roadsim.sim.orders import tiles_of

if TYPE_CHECKING:
    from roadsim.runtime.game import Game


@dataclass(frozen=True)
class Plan:
    city: CityMap
    setup: Setup = field(default_factory=Setup)
    saved: saves.SavedGame | None = None
    orders: list[TimedOrder] | None = None  # in place of those that a save has waiting
    ending: recording.Ending | None = None  # for a replay
    source: Path | None = None
    orders_file: Path | None = None
    reading: Reading | None = None  # of a map file, which may have warnings
    builds: bool = False  # from the start, in the window
    puzzle: Puzzle | None = None
    lost: LostWork | None = None  # whose city this is

    def __post_init__(self) -> None:
        if self.setup.mode is Mode.DISPATCH and not self.saved:
            police_on_shift(self.city, self.setup.police)
        if self.setup.mode is Mode.GROW and not self.saved:
            landscape_of(self.city)
        for timed in self.orders or ():
            try:
                for tile in tiles_of(timed.order):
                    self.city.require_on_map(tile)
            except RoadsimError as error:
                raise RoadsimError(error.message, timed.file, timed.line) from None

    def start(self) -> Game:
        from roadsim.runtime.game import Game

        if self.saved is None:
            game = Game.new(self.city, self.setup)
        else:
            try:
                game = Game.restore(self.saved)
            except RoadsimError as error:
                kind = "recording" if self.ending else "save"
                raise saves.damaged(self.source, error.message, kind) from None
        for warning in name_warnings(self.reading.layout) if self.reading else ():
            game.warn(warning.headline)
        if self.ending:
            game.replay(self.orders or [], self.ending)
        elif self.orders is not None:
            game.schedule(self.orders)
        return game


def read_plan(source: str | os.PathLike[str], orders: Path | None = None, **flags: Any) -> Plan:
    """`source` is a map, a save or a recording. `flags` are Setup's fields, None if not given."""
    given = {name: value for name, value in flags.items() if value is not None}
    path = Path(source)
    plan = _read_stored_game(path)
    if plan is None and given.get("mode") == Mode.GROW:
        return _plan_for_landscape(os.fspath(source), orders, given)
    if plan is None:
        return _plan_for_map(read_map(source), orders, given)
    kind = "recording" if plan.ending else "save"
    for name, value in given.items():
        if value != getattr(plan.setup, name):
            raise RoadsimError(f"a {kind} carries its own setup. Leave out --{name}.", path)
    if orders is None:
        return plan
    if plan.ending:
        raise RoadsimError("a recording carries its own orders. Leave out --orders.", path)
    return replace(plan, orders=_read_orders(orders)[0], orders_file=orders)


def _plan_for_map(found: Reading, orders_file: Path | None, given: dict[str, Any]) -> Plan:
    orders, setup = _read_orders(orders_file) if orders_file else (None, Setup())
    if given.get("auto"):
        given = {"mode": Mode.DISPATCH} | given
    city, setup = found.city, replace(setup, **given)
    return Plan(
        city, setup, orders=orders, source=city.source, orders_file=orders_file, reading=found
    )


def _plan_for_landscape(name: str, orders_file: Path | None, given: dict[str, Any]) -> Plan:
    if name.lower() not in LANDSCAPES:
        raise not_a_landscape(name)
    orders, setup = _read_orders(orders_file) if orders_file else (None, Setup())
    city = LANDSCAPES[name.lower()].city
    return Plan(city, replace(setup, **given), orders=orders, orders_file=orders_file)


def _read_orders(path: Path) -> tuple[list[TimedOrder], Setup]:
    """The orders, and the setup that they were given under, if they are a recording's."""
    text = read_grid_text(path, "orders file", recording.LIMIT_BYTES)
    if text.startswith(RECORDING_MAGIC):
        recorded = recording.parse_recording(text, path)
        return recorded.orders, recorded.setup
    return parse_orders(text, path), Setup()


def _read_stored_game(path: Path) -> Plan | None:
    kind = kind_of(path)
    if kind == "recording":
        text = read_grid_text(path, "recording", recording.LIMIT_BYTES)
        found = recording.parse_recording(text, path)
        return Plan(found.city, found.setup, found.saved, found.orders, found.ending, path)
    if kind == "save" or path.suffix.lower() == saves.SUFFIX:
        saved = saves.decode_save(read_bytes(path, "save", saves.LIMIT_BYTES), path)
        return Plan(saved.city, saved.setup, saved, source=path)
    return None
