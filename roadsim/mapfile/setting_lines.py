"""Settings as a map spells them: one `key: value` a line, above the grid."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

from roadsim.mapfile.layout import SETTING, Layout
from roadsim.mapfile.problems import Problem
from roadsim.mapfile.setting_values import Choice, Count, Location, Quantity, Value, Words
from roadsim.mapfile.settings import MAX_CARS, MAX_POLICE, PER_MPS, Settings
from roadsim.text import quoted, suggestion

_SHARE = {"%": 100.0, "": 1.0}
_SPEED = {**PER_MPS, **dict.fromkeys(["", "kmh", "kph"], PER_MPS["km/h"]), "m/s": 1.0}
_IN_MPH = Quantity(0, 0, {"mph": PER_MPS["mph"], "m/s": 1.0})  # only for writing
_ACCELERATION = dict.fromkeys(["m/s²", "m/s2", "m/s^2", ""], 1.0)
_SWITCH = Choice({"on": True, "off": False, "yes": True, "no": False, "true": True, "false": False})
_FLOWS = {flow: flow for flow in ("both", "clockwise", "anticlockwise")}

# Each key with its field of Settings and its kind of value.
KEYS: Final[dict[str, tuple[str, Value]]] = {
    "name": ("name", Words(longest=80)),
    "cars": ("cars", Count(MAX_CARS)),
    "police": ("police", Count(MAX_POLICE)),
    "reckless": ("reckless", Quantity(0, 100, _SHARE)),
    "speed limit": ("speed_limit_mps", Quantity(5, 200, _SPEED)),
    "lights": ("lights", _SWITCH),
    "overtaking": ("overtaking", _SWITCH),
    "slow": ("slow", Quantity(0, 100, _SHARE)),
    "flow": ("flow", Choice({**_FLOWS, "counterclockwise": "anticlockwise"})),
    "acceleration": ("acceleration_mps2", Quantity(0.1, 6, _ACCELERATION)),
    "braking": ("braking_mps2", Quantity(0.5, 8, _ACCELERATION)),
    "headway": ("headway_s", Quantity(0.1, 5, {"s": 1.0, "": 1.0})),
    "gap": ("gap_m", Quantity(0.3, 10, {"m": 1.0, "": 1.0})),
    "cornering": ("cornering_mps2", Quantity(0.5, 8, _ACCELERATION)),
    "variety": ("variety", Quantity(0, 50, _SHARE)),
    "palette": ("palette", Location(may_be_bundled_palette=True)),
    "tiles": ("tiles", Location()),
}

_IN_QUOTES = re.compile(r'"((?:[^"]|"")*+)"\s*+(;.*)?')
_COMMENT = re.compile(r"(^|\s);.*")


def read_settings(layout: Layout, first_row_line: int | None) -> tuple[Settings, list[Problem]]:
    folder = layout.source.parent if layout.source else Path()
    values: dict[str, Any] = {}
    line_of_key: dict[str, int] = {}
    errors = []
    for line in layout.setting_lines:
        found = SETTING.match(layout.lines[line - 1])
        assert found
        key, text = as_key(found["key"]), _bare(found["value"])
        key_column, value_column = found.start("key") + 1, found.start("value") + 1
        if key not in KEYS:
            advice = suggestion(key, KEYS) or f" The settings are: {', '.join(KEYS)}."
            errors.append(layout.error(f"unknown setting {quoted(key)}.{advice}", line, key_column))
        elif first_row_line and line > first_row_line:
            message = f"settings go above the grid. Move this before line {first_row_line}."
            errors.append(layout.error(message, line, key_column))
        elif line_of_key.setdefault(key, line) != line:
            message = f"{key} is already set on line {line_of_key[key]}. Keep one of the two."
            errors.append(layout.error(message, line, key_column))
        elif not text:
            message = f"{key} has no value. Give it one, or delete the line."
            errors.append(layout.error(message, line, value_column))
        else:
            field, kind = KEYS[key]
            try:
                values[field] = kind.read(text, folder)
                if key == "speed limit":
                    values["in_mph"] = text.lower().endswith("mph")
            except ValueError as rule:
                errors.append(
                    layout.error(f"{key} {rule}, not {quoted(text)}.", line, value_column)
                )
    return Settings(**values), errors


def setting_lines(settings: Settings) -> Iterator[str]:
    """A line for each setting that differs from its default."""
    defaults = Settings()
    for key, (field, kind) in KEYS.items():
        if (value := getattr(settings, field)) != getattr(defaults, field):
            text = (_IN_MPH if key == "speed limit" and settings.in_mph else kind).write(value)
            if _bare(text) != text:
                text = '"' + text.replace('"', '""') + '"'
            yield f"{key}: {text}"


def as_key(words: str) -> str:
    return " ".join(re.split(r"[\s_-]+", words.lower())).strip()


def _bare(value: str) -> str:
    """A value without its quotes or its trailing comment."""
    if found := _IN_QUOTES.fullmatch(value):
        return found[1].replace('""', '"')
    return _COMMENT.sub("", value).strip()
