"""Recordings: orders files that also say, in comments, how their game started and ended."""

from __future__ import annotations

import base64
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import msgspec

from roadsim.base.errors import RoadsimError
from roadsim.base.text import printable
from roadsim.base.version import VERSION
from roadsim.games.setup import Setup
from roadsim.mapfile.city_map import CityMap
from roadsim.runtime.storage.orders_file import TimedOrder, parse_orders, parse_seconds
from roadsim.runtime.storage.saves import NewerSave, SavedGame, carried_city, damaged, decode_save
from roadsim.runtime.storage.stored import RECORDING_MAGIC

FORMAT: Final = 1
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
    city: CityMap
    setup: Setup
    saved: SavedGame | None  # where it starts, if that is not time 0
    orders: list[TimedOrder]
    ending: Ending


def parse_recording(text: str, path: Path) -> Recording:
    first = re.match(re.escape(RECORDING_MAGIC) + r"([1-9][0-9]{0,5})[ \t]*$", text, re.MULTILINE)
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
