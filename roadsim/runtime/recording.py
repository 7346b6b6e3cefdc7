"""Recordings: orders files that also say, in comments, how their game started and ended."""

from __future__ import annotations

import base64
import itertools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Final

import msgspec

from roadsim.errors import RoadsimError
from roadsim.files import require_writable
from roadsim.games.setup import Setup
from roadsim.mapfile.city import City
from roadsim.mapfile.writer import city_text
from roadsim.runtime.orders_file import TimedOrder, parse_orders, parse_seconds, seconds_text
from roadsim.runtime.saves import (
    NewerSave,
    SavedGame,
    carried_city,
    damaged,
    decode_save,
    encode_save,
)
from roadsim.runtime.streams import Stream
from roadsim.text import printable
from roadsim.version import VERSION

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

FORMAT: Final = 1
MAGIC: Final = "; roadsim recording "
LIMIT_BYTES: Final = 2**27
_NOTE: Final = re.compile(r"^;(version|name|setup|map|save|end): ?(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Ending:
    """Where a recording stops. One that was cut off stops at its last order, with no hash."""

    step: int
    state_hash: str | None = None
    version: str = VERSION


@dataclass(frozen=True)
class Recording:
    city: City
    setup: Setup
    saved: SavedGame | None  # where it starts, if that is not time 0
    orders: list[TimedOrder]
    ending: Ending


def parse_recording(text: str, path: Path) -> Recording:
    first = re.match(re.escape(MAGIC) + r"([1-9][0-9]{0,5})[ \t]*$", text, re.MULTILINE)
    if first and int(first[1]) > FORMAT:
        raise RoadsimError(
            f"this recording is in format {first[1]}, from a newer roadsim; "
            f"this one reads up to format {FORMAT}. Upgrade roadsim to play it.",
            path,
        )
    orders = parse_orders(text, path)
    notes: dict[str, list[str]] = {}
    for key, value in _NOTE.findall(text):
        notes.setdefault(key, []).append(value)
    try:
        if not first:
            raise ValueError("its first line gives no format")
        ending = _ending(notes, orders)
        if "save" in notes:
            saved = decode_save(base64.b64decode("".join(notes["save"])), path)
            return Recording(saved.city, saved.setup, saved, orders, ending)
        city = carried_city("\n".join(notes["map"]), notes["name"][0])
        return Recording(
            city, msgspec.json.decode(notes["setup"][0], type=Setup), None, orders, ending
        )
    except KeyError as error:
        cause = f"its ;{error.args[0]}: line is missing"
    except NewerSave:
        raise RoadsimError(
            "this recording starts from a save by a newer roadsim. Upgrade roadsim to play it.",
            path,
        ) from None
    except RoadsimError as error:
        cause = error.message
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        cause = str(error)
    raise damaged(path, cause, "recording")


def _ending(notes: dict[str, list[str]], orders: list[TimedOrder]) -> Ending:
    version = printable(notes["version"][0].strip()[:20])
    if "end" not in notes:
        return Ending(orders[-1].step if orders else 0, None, version)
    seconds, _, state_hash = notes["end"][-1].strip().partition(" ")
    step = parse_seconds(seconds)
    if step is None:
        raise ValueError("its ;end: line gives no time")
    return Ending(step, state_hash, version)


class Recorder:
    """Writes the orders of one game after another, each game to a file of its own."""

    def __init__(self, path: Path) -> None:
        require_writable(path)
        self.path = path
        self._first_path = path
        self._game: Game | None = None
        self._stream: Stream | None = None
        self._has_orders = False

    def follow(self, game: Game) -> None:
        """Record this game from now on. The former game keeps its file if it had any orders."""
        self.close()
        if self._has_orders:
            self.path, self._has_orders = self._next_free_path(), False
            game.warn(f"Recording goes on in {self.path.name}")
        self._game, game.recorder = game, self
        try:
            opening = _opening(game)
            self._stream = Stream(self.path)
        except RoadsimError as error:
            self._give_up(error)
            return
        self._write(opening)
        for timed in game.just_given if game.is_new else ():
            self.add(timed)

    def add(self, timed: TimedOrder) -> None:
        self._has_orders = True
        self._write(f"{timed}\n".encode())

    def close(self) -> None:
        if game := self._game:
            self._write(f";end: {seconds_text(game.world.steps)} {game.state_hash()}\n".encode())
        self._let_go()

    def _write(self, content: bytes) -> None:
        try:
            if self._stream:
                self._stream.write(content)
        except RoadsimError as error:
            self._give_up(error)

    def _give_up(self, error: RoadsimError) -> None:
        # A full disk ends the recording, but need not end the game.
        if self._game:
            self._game.warn(f"Recording stopped: {error}")
        self._let_go()

    def _let_go(self) -> None:
        if self._game:
            self._game.recorder = None
        if self._stream:
            self._stream.close()
        self._game = self._stream = None

    def _next_free_path(self) -> Path:
        first = self._first_path
        paths = (first.with_name(f"{first.stem}-{n}{first.suffix}") for n in itertools.count(2))
        return next(path for path in paths if not path.exists())


def _opening(game: Game) -> bytes:
    lines = [f"{MAGIC}{FORMAT}", "; Replay it with: roadsim play FILE", f";version: {VERSION}"]
    if game.is_new:
        lines.append(f";setup: {msgspec.json.encode(game.setup).decode()}")
        lines.append(f";name: {printable(game.city.name)}")
        lines += [f";map: {line}" for line in city_text(game.city).rstrip("\n").split("\n")]
    else:
        packed = base64.encodebytes(encode_save(game.snapshot())).decode()
        lines += [f";save: {line}" for line in packed.splitlines()]
    opening = "".join(f"{line}\n" for line in lines).encode()
    if len(opening) > LIMIT_BYTES * 0.9:
        raise RoadsimError("this world is too large to record from the middle of a game.")
    return opening
