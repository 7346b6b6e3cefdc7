"""The choices that, with a map, decide how a game starts."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from numbers import Integral, Real
from typing import Any, Final

from roadsim.base.errors import RoadsimError
from roadsim.city.settings import MAX_TRIPS
from roadsim.sim.limits import MAX_CARS, MAX_POLICE, MAX_SEED

LONGEST_RUN_S: Final = 100_000_000
SHIFT_S: Final = 300.0
SHORTEST_SHIFT_S: Final = 20
LONGEST_SHIFT_S: Final = 3600


class Mode(StrEnum):
    SANDBOX = "sandbox"
    DISPATCH = "dispatch"
    GROW = "grow"


class Difficulty(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


@dataclass(frozen=True)
class Setup:
    """Where a field is None, the map's own setting holds."""

    cars: int | None = None
    police: int | None = None
    reckless: float | None = None
    seed: int = 1
    mode: Mode = Mode.SANDBOX
    auto: bool = False
    shift_s: float = SHIFT_S
    trips: int | None = None  # an hour, all over the map
    walks: int | None = None  # likewise
    difficulty: Difficulty = Difficulty.NORMAL
    assignment: str = ""  # the name of one of the career's shifts

    def __post_init__(self) -> None:
        if self.mode not in list(Mode):
            raise RoadsimError(f'mode must be "sandbox", "dispatch" or "grow", not {self.mode!r}.')
        for name in ("cars", "police", "reckless", "trips", "walks") * (self.mode == Mode.GROW):
            if getattr(self, name) is not None:
                raise RoadsimError(f"a growing town makes its own traffic. Leave out {name}.")
        if self.auto and self.mode != Mode.DISPATCH:
            game = "a growing town" if self.mode == Mode.GROW else "a sandbox"
            raise RoadsimError(f"auto answers calls, and {game} has none. Use mode dispatch.")
        if self.difficulty not in list(Difficulty):
            raise RoadsimError(
                f'difficulty must be "easy", "normal" or "hard", not {self.difficulty!r}.'
            )
        # Callers may pass numpy numbers and plain strings; saves need the declared types.
        plain: dict[str, object] = {
            "seed": whole_number("seed", self.seed, 0, MAX_SEED),
            "mode": Mode(self.mode),
            "difficulty": Difficulty(self.difficulty),
            "auto": bool(self.auto),
            "shift_s": number("shift_s", self.shift_s, SHORTEST_SHIFT_S, LONGEST_SHIFT_S),
        }
        if self.cars is not None:
            plain["cars"] = whole_number("cars", self.cars, 0, MAX_CARS)
        if self.police is not None:
            plain["police"] = whole_number("police", self.police, 0, MAX_POLICE)
        if self.reckless is not None:
            plain["reckless"] = number("reckless", self.reckless, 0, 1)
        if self.trips is not None:
            plain["trips"] = whole_number("trips", self.trips, 0, MAX_TRIPS)
        if self.walks is not None:
            plain["walks"] = whole_number("walks", self.walks, 0, MAX_TRIPS)
        vars(self).update(plain)


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if type(value) is int and least <= value <= most:  # the usual case, at a fifth of the cost
        return value
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise RoadsimError(f"{name} must be a whole number from {least:,} to {most:,}, not {value!r}.")


def number(name: str, value: Any, least: int, most: int) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if is_number and least <= value <= most:  # NaN fails every comparison
        return float(value)
    raise RoadsimError(f"{name} must be a number from {least:,} to {most:,}, not {value!r}.")
