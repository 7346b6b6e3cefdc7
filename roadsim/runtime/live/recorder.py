"""Writes a recording as its game is played, so that it is whole whenever the program ends."""

from __future__ import annotations

import base64
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from roadsim.base.errors import RoadsimError
from roadsim.base.files import free_path, next_free_path, rename
from roadsim.base.text import printable
from roadsim.base.version import VERSION
from roadsim.mapfile.edit.edits import portable_text
from roadsim.runtime.storage.orders_file import TimedOrder, seconds_text
from roadsim.runtime.storage.recording import FORMAT, LIMIT_BYTES
from roadsim.runtime.storage.saves import encode_save
from roadsim.runtime.storage.stored import RECORDING_MAGIC, require_replaceable
from roadsim.runtime.storage.streams import Stream

if TYPE_CHECKING:
    from roadsim.runtime.game import Game


class Recorder:
    """Writes the orders of one game after another, each game to a file of its own."""

    def __init__(self, path: Path) -> None:
        require_replaceable(path, "recording")
        self.path = path
        self.earlier: Path | None = None  # where the file that is there now will be kept
        if os.path.isfile(path) and os.path.getsize(path):
            real = Path(os.path.realpath(path))
            self.earlier = free_path(real.with_stem(f"{real.stem}-old"))
        self._first_path = path
        self._game: Game | None = None
        self._stream: Stream | None = None
        self._has_orders = False
        self._sealed_at: int | None = None  # the step of the ending that the file has now
        self._turn = threading.Lock()

    @contextmanager
    def following(self, game: Game) -> Iterator[None]:
        """Record a game on this thread, as soon as the former one's thread has let go."""
        with self._turn:
            self.follow(game)
            try:
                yield
            finally:
                self.close()

    def follow(self, game: Game) -> None:
        """Record this game from now on. The former game keeps its file if it had any orders."""
        self.close()
        if self._has_orders:
            self.path, self._has_orders = next_free_path(self._first_path), False
            game.warn(f"Recording goes on in {self.path.name}")
        self._game, game.recorder = game, self
        try:
            opening = _opening(game)
            if self.earlier:
                rename(self.path, free_path(self.earlier))
                self.earlier = None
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

    @property
    def lacks_ending(self) -> bool:
        return self._sealed_at is None

    def seal(self) -> None:
        """End the file at the present state, until there is more to write."""
        if self._game and self._sealed_at != self._game.world.steps:
            self._write(_ending(self._game), for_now=True)
            self._sealed_at = self._game.world.steps if self._game else None

    def close(self) -> None:
        if self._game:
            self._write(_ending(self._game))
        self._let_go()

    def _write(self, content: bytes, for_now: bool = False) -> None:
        self._sealed_at = None
        try:
            if self._stream:
                self._stream.write(content, for_now)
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


def _ending(game: Game) -> bytes:
    return f";end: {seconds_text(game.world.steps)} {game.state_hash()}\n".encode()


def _opening(game: Game) -> bytes:
    lines = [f"{RECORDING_MAGIC}{FORMAT}", "; Replay it with: roadsim play FILE"]
    lines.append(f";version: {VERSION}")
    if game.is_new:
        lines.append(f";setup: {msgspec.json.encode(game.setup).decode()}")
        lines.append(f";name: {printable(game.city.name)}")
        lines += [f";map: {line}" for line in portable_text(game.city).rstrip("\n").split("\n")]
    else:
        packed = base64.encodebytes(encode_save(game.snapshot())).decode()
        lines += [f";save: {line}" for line in packed.splitlines()]
    opening = "".join(f"{line}\n" for line in lines).encode()
    if len(opening) > LIMIT_BYTES * 0.9:
        raise RoadsimError("this world is too large to record from the middle of a game.")
    return opening
