"""The kinds of value that a setting takes. Each reads what it writes, exactly.

`read` raises ValueError with words that complete "speed limit ...".
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Protocol

from roadsim.base import assets
from roadsim.base.text import is_printable, quoted
from roadsim.city.settings import PER_MPS

_NUMBER = re.compile(r"(?P<number>[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?)\s*(?P<unit>.*)")
_WHOLE_NUMBER = re.compile(r"\d{1,12}|\d{1,3}([,_ ]\d{3}){1,3}")
SECONDS_IN: Final = {
    **dict.fromkeys(["s", "", "sec", "second", "seconds"], 1),
    **dict.fromkeys(["min", "mins", "minute", "minutes"], 60),
    **dict.fromkeys(["h", "hr", "hour", "hours"], 3600),
}
_TIME_OF_DAY = re.compile(
    r"(?P<h>[0-9]{1,2})(?:[:.](?P<min>[0-5][0-9])(?::(?P<s>[0-5][0-9]))?)?\s*(?P<half>am|pm)?"
)


class Value(Protocol):
    def read(self, text: str, folder: Path) -> Any: ...

    def write(self, value: Any) -> str: ...


@dataclass(frozen=True)
class Words:
    longest: int

    def read(self, text: str, folder: Path) -> str:
        if len(text) > self.longest or not is_printable(" ".join(text.split())):
            raise ValueError(f"takes up to {self.longest} printable characters")
        return " ".join(text.split())

    def write(self, value: str) -> str:
        return value


@dataclass(frozen=True)
class Count:
    most: int

    def read(self, text: str, folder: Path) -> int:
        if _WHOLE_NUMBER.fullmatch(text) and (count := int(re.sub(r"\D", "", text))) <= self.most:
            return count
        raise ValueError(f"takes a whole number from 0 to {self.most:,}")

    def write(self, value: int) -> str:
        return str(value)


@dataclass(frozen=True)
class Quantity:
    least: float
    most: float
    # How many of each unit make one of the stored unit. The first is the one to write.
    units: dict[str, float]

    def read(self, text: str, folder: Path) -> float:
        unit, scale = next(iter(self.units.items()))
        found = _NUMBER.fullmatch(text.lower())
        if found and found["unit"] in self.units:
            value = float(found["number"]) / self.units[found["unit"]]
            if self.least / scale <= value <= self.most / scale:
                return value
        least, most = (_with_unit(f"{end:.4g}", unit) for end in (self.least, self.most))
        point = ", with a point for decimals" if "," in text else ""
        raise ValueError(f"takes a number from {least} to {most}{point}")

    def write(self, value: float) -> str:
        if not value:
            return "0"
        unit, scale = next(iter(self.units.items()))
        for number in (f"{value * scale:g}", f"{value * scale:.15g}"):
            if float(number) / scale == value:
                return _with_unit(number, unit)
        stored_unit = next(unit for unit, scale in self.units.items() if scale == 1)
        return _with_unit(repr(float(value)), stored_unit)


@dataclass(frozen=True)
class Duration:
    least_s: float
    most_s: float

    def read(self, text: str, folder: Path) -> float:
        found = _NUMBER.fullmatch(text.lower())
        if found and found["unit"] in SECONDS_IN:
            value_s = float(found["number"]) * SECONDS_IN[found["unit"]]
            if self.least_s <= value_s <= self.most_s:
                return value_s
        span = f"from {self.write(self.least_s)} to {self.write(self.most_s)}"
        raise ValueError(f"takes a time in s, min or h, {span}")

    def write(self, value: float) -> str:
        for unit in ("h", "min"):
            count, rest_s = divmod(value, SECONDS_IN[unit])
            if count > 1 and not rest_s:
                return f"{count:.0f} {unit}"
        return f"{exactly(value)} s"


class TimeOfDay:
    """In whole seconds since midnight."""

    def read(self, text: str, folder: Path) -> float:
        found = _TIME_OF_DAY.fullmatch(text.lower())
        if not found or int(found["h"]) not in (range(1, 13) if found["half"] else range(24)):
            raise ValueError("takes a time of day from 0:00 to 23:59, such as 7:30")
        hour = int(found["h"]) % (12 if found["half"] else 24) + 12 * (found["half"] == "pm")
        return hour * 3600.0 + int(found["min"] or 0) * 60 + int(found["s"] or 0)

    def write(self, value: float) -> str:
        minutes, seconds = divmod(int(value), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")


@dataclass(frozen=True)
class Choice:
    # The first word for each value is the one to write.
    words: dict[str, Any]

    def read(self, text: str, folder: Path) -> Any:
        if text.lower() not in self.words:
            *some, last = dict.fromkeys(map(self.write, self.words.values()))
            raise ValueError(f"takes {', '.join(some)} or {last}")
        return self.words[text.lower()]

    def write(self, value: Any) -> str:
        return next(word for word, meaning in self.words.items() if meaning == value)


@dataclass(frozen=True)
class Location:
    """A path from the map's folder. It need not exist, so that a moved save still opens."""

    may_be_bundled_palette: bool = False

    def read(self, text: str, folder: Path) -> Path:
        if len(text) > 1000 or "\0" in text:
            raise ValueError("takes a path from the map's folder")
        path = folder / (text if os.path.isabs(text) else text.replace("\\", "/"))
        if self.may_be_bundled_palette and not os.path.isfile(path):
            path = assets.bundled_palettes().get(text.lower(), path)
        return Path(os.path.abspath(path))

    def write(self, value: Path) -> str:
        if self.may_be_bundled_palette and value.parent == assets.PALETTES:
            return value.stem
        # A folder's name may hold bytes that are no text, and a map is text.
        return os.path.abspath(value).encode("utf-8", "replace").decode()


def speed_limit(unit: str = "km/h") -> Quantity:
    """A number without a unit is in this one, and so is what is written."""
    units = {**PER_MPS, "kmh": PER_MPS["km/h"], "kph": PER_MPS["km/h"], "m/s": 1.0}
    scale = PER_MPS[unit] / PER_MPS["km/h"]
    return Quantity(5 * scale, 200 * scale, {unit: units[unit], **units, "": units[unit]})


def read_part(kind: Value, what: str, text: str) -> Any:
    """One value among several on a line. Raises ValueError with a whole message."""
    try:
        return kind.read(text, Path())
    except ValueError as rule:
        raise ValueError(f"{what} {rule}, not {quoted(text)}.") from None


def exactly(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def _with_unit(number: str, unit: str) -> str:
    return number + unit if unit in ("%", "") else f"{number} {unit}"
