"""The CSV trace: a row for every vehicle, five times a second.

Python formats about half a million such rows a second, far fewer than the world can make. So
rows are laid out in bulk, as a matrix of bytes with zeros for padding, which is then squeezed.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.games.streams import Stream
from roadsim.sim.clock import STEP_S
from roadsim.sim.vehicles import MODELS, Activity

if TYPE_CHECKING:
    from roadsim.sim.world import World

FRAME_STEPS: Final = round(0.2 / STEP_S)
HEADER: Final = b"time,id,kind,state,x,y,heading,speed,length,width\n"
_BATCH_ROWS: Final = 8192  # enough to repay numpy's overhead, and few enough to stay in cache
_BATCH_FRAMES: Final = 1024

Text = NDArray[np.uint8]  # one row of bytes for each car


class Trace:
    """Writes whole frames only, so the file is valid wherever a run stops."""

    def __init__(self, path: Path) -> None:
        self._stream = Stream(path)
        self._stream.write(HEADER)
        self._frames: list[NDArray[Any]] = []
        self._rows = 0

    def add(self, world: World) -> None:
        """Take a frame, if the world is at a step that has one."""
        if world.steps % FRAME_STEPS:
            return
        cars = world.cars
        frame = np.empty((1 + len(_FIELDS), len(cars)))
        frame[0] = world.steps * STEP_S
        for row, field in enumerate(_FIELDS, 1):
            frame[row] = cars[field]
        self._frames.append(frame[:, np.argsort(frame[1])])
        self._rows += len(cars)
        if self._rows >= _BATCH_ROWS or len(self._frames) >= _BATCH_FRAMES:
            self._flush()

    def close(self) -> None:
        try:
            self._flush()
        finally:
            self._stream.close()

    def _flush(self) -> None:
        frames, rows = self._frames, self._rows
        self._frames, self._rows = [], 0
        if rows:
            columns = np.concatenate(frames, axis=1)
            parts = np.array_split(columns, max(1, rows // _BATCH_ROWS), axis=1)
            self._stream.write(b"".join(_csv(part) for part in parts))


def _words(words: Sequence[str]) -> Text:
    return np.array([word.encode() for word in words]).view(np.uint8).reshape(len(words), -1)


_FIELDS: Final = ("id", "model", "activity", "x", "y", "heading", "speed", "length", "width")
_KINDS: Final = _words([model.name for model in MODELS])
_STATES: Final = _words([Activity(code).name.lower() for code in range(len(Activity))])


def _csv(columns: NDArray[np.float64]) -> bytes:
    time, car, model, activity, x, y, heading, speed, length, width = columns
    fields = [
        _decimals(time, 1),
        _decimals(car, 0),
        _KINDS[model.astype(int)],
        _STATES[activity.astype(int)],
        _decimals(x, 3),
        _decimals(y, 3),
        _decimals(heading, 4),
        _decimals(speed, 3),
        _decimals(length, 2),
        _decimals(width, 2),
    ]
    comma = np.full((len(time), 1), ord(","), np.uint8)
    text = np.hstack([part for field in fields for part in (field, comma)])
    text[:, -1] = ord("\n")
    return text.tobytes().translate(None, b"\0")


def _decimals(values: NDArray[np.float64], places: int) -> Text:
    """Each value to so many decimal places, with zero bytes where leading zeros would be."""
    scaled = np.rint(values * 10**places)
    rest = np.abs(scaled).astype(np.uint32)
    characters = []
    for place in range(max(places + 1, len(str(rest.max())))):
        if place == places > 0:
            characters.append(np.full(len(values), ord("."), np.uint8))
        tens = rest // 10
        digit = (rest - tens * 10 + ord("0")).astype(np.uint8)
        characters.append(digit * (rest > 0) if place > places else digit)
        rest = tens
    characters.append((scaled < 0) * np.uint8(ord("-")))
    return np.array(characters[::-1], np.uint8).T
