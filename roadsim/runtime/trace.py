"""The CSV trace: a row for every vehicle, five times a second.

The rows are formatted by compiled code, because Python would take longer to write a frame
than the world takes to drive it.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.compiled.jit import kernel, rule
from roadsim.runtime.storage.streams import Stream
from roadsim.sim.clock import STEP_S
from roadsim.sim.vehicles import MODELS, Activity

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation

FRAME_STEPS: Final = round(0.2 / STEP_S)
HEADER: Final = b"time,id,kind,state,x,y,heading,speed,length,width\n"
_LARGEST: Final = 10**12 - 1  # as a number is written, without its point
_LONGEST_ROW: Final = 160  # eight numbers and two words, each at most 16 bytes with its comma
_COMMA, _MINUS, _POINT, _ZERO, _NEWLINE = b",-.0\n"

Bytes = NDArray[np.uint8]


def _padded(words: Sequence[str]) -> Bytes:
    return np.array(words, "S15").view(np.uint8).reshape(len(words), -1)


_KINDS: Final = _padded([model.name for model in MODELS])
_STATES: Final = _padded([Activity(code).name.lower() for code in range(len(Activity))])


class Trace:
    """Writes whole frames only, so the file is valid wherever a run stops."""

    def __init__(self, path: Path) -> None:
        self._stream = Stream(path)
        self._stream.write(HEADER)

    def steps_to_frame(self, world: Simulation) -> int:
        return FRAME_STEPS - world.steps % FRAME_STEPS

    def add(self, world: Simulation) -> None:
        """Write a frame, if the world is at a step that has one."""
        if world.steps % FRAME_STEPS == 0:
            cars = world.cars
            text = np.empty(len(cars) * _LONGEST_ROW, np.uint8)
            by_id = np.argsort(cars["id"])
            size = _put_frame(text, world.steps * STEP_S, cars, by_id, _KINDS, _STATES)
            self._stream.write(text[:size].tobytes())

    def close(self) -> None:
        self._stream.close()


@kernel
def _put_frame(
    text: Bytes, time_s: float, cars: Any, rows: NDArray[np.intp], kinds: Bytes, states: Bytes
) -> int:
    """Each `_put` writes at a place in `text`, and returns the place after."""
    at = 0
    for row in rows:
        car = cars[row]
        at = _put_number(text, at, time_s, 1)
        at = _put_number(text, at, float(car["id"]), 0)
        at = _put_word(text, at, kinds[car["model"]])
        at = _put_word(text, at, states[car["activity"]])
        at = _put_number(text, at, car["x"], 3)
        at = _put_number(text, at, car["y"], 3)
        at = _put_number(text, at, car["heading"], 4)
        at = _put_number(text, at, car["speed"], 3)
        at = _put_number(text, at, car["length"], 2)
        at = _put_number(text, at, car["width"], 2)
        text[at - 1] = _NEWLINE
    return at


@rule
def _put_word(text: Bytes, at: int, word: Bytes) -> int:
    for letter in word:
        if letter:
            text[at] = letter
            at += 1
    text[at] = _COMMA
    return at + 1


@rule
def _put_number(text: Bytes, at: int, value: float, places: int) -> int:
    scaled = abs(value) * 10**places
    rest = round(scaled) if scaled < _LARGEST else _LARGEST  # no value can overrun the row
    if value < 0 and rest:
        text[at] = _MINUS
        at += 1
    digits = places + 1
    while rest >= 10**digits:
        digits += 1
    comma_at = at + digits + (places > 0)
    for place in range(comma_at - 1, at - 1, -1):
        if places and place == comma_at - 1 - places:
            text[place] = _POINT
        else:
            text[place] = _ZERO + rest % 10
            rest //= 10
    text[comma_at] = _COMMA
    return comma_at + 1
