"""The save file: a format line, a checksum line, and the whole game compressed.

The compressed part is one line of JSON, then the bytes of each array that the JSON lists.
"""

from __future__ import annotations

import hashlib
import math
import re
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Final

import msgspec
import numpy as np
from numpy.typing import NDArray

from roadsim.base.assets import made_data_folder
from roadsim.base.errors import RoadsimError
from roadsim.base.files import write_bytes
from roadsim.base.text import printable
from roadsim.base.version import VERSION
from roadsim.games.dispatch.calls import ShiftState
from roadsim.games.grow.town import Town
from roadsim.games.setup import Mode, Setup
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import portable_text
from roadsim.mapfile.reader import parse_city
from roadsim.runtime.storage.orders_file import TimedOrder, parse_orders
from roadsim.runtime.storage.save_formats import FORMAT, upgraded
from roadsim.runtime.storage.stored import SAVE_MAGIC, require_replaceable

SUFFIX: Final = ".save"
LIMIT_BYTES: Final = 2**31  # of the file, and of its content once inflated
_LIMIT_JSON_BYTES: Final = 2**27


class NewerSave(RoadsimError):
    """A save that may well be whole, but that this version is too old to read."""


@dataclass(frozen=True)
class SavedGame:
    city: CityMap
    setup: Setup
    world: dict[str, NDArray[Any]]  # always in the present format
    shift: ShiftState | None
    just_given: list[TimedOrder]
    scheduled: list[TimedOrder]
    town: Town | None = None


_Length = Annotated[int, msgspec.Meta(ge=0, le=LIMIT_BYTES)]


class _Array(msgspec.Struct):
    name: str
    dtype: Annotated[str, msgspec.Meta(pattern=r"^(\|[biu]1|<[iuf][248])\Z")]
    shape: Annotated[list[_Length], msgspec.Meta(max_length=4)]

    @property
    def size_bytes(self) -> int:
        return math.prod(self.shape) * np.dtype(self.dtype).itemsize


class _Contents(msgspec.Struct):
    written_by: str
    name: str
    map: str
    setup: Setup
    shift: ShiftState | None
    just_given: str
    scheduled: str
    arrays: Annotated[list[_Array], msgspec.Meta(max_length=1000)]
    town: Town | None = None


def quick_save_path() -> Path:
    return made_data_folder("saves") / f"quick{SUFFIX}"


def town_save_path() -> Path:
    """Of the town that was last grown, as it stood on its latest morning."""
    return made_data_folder("saves") / f"town{SUFFIX}"


def write_save(path: Path, game: SavedGame) -> None:
    require_replaceable(path, "save")
    write_bytes(path, encode_save(game))


def encode_save(game: SavedGame) -> bytes:
    arrays = {
        name: np.asarray(array, array.dtype.newbyteorder("<")) for name, array in game.world.items()
    }
    contents = _Contents(
        written_by=VERSION,
        name=game.city.name,
        map=portable_text(game.city),
        setup=game.setup,
        shift=game.shift,
        just_given="\n".join(map(str, game.just_given)),
        scheduled="\n".join(map(str, game.scheduled)),
        arrays=[_Array(name, array.dtype.str, list(array.shape)) for name, array in arrays.items()],
        town=game.town,
    )
    packer = zlib.compressobj(1)
    parts = [packer.compress(msgspec.json.encode(contents) + b"\n")]
    parts += [packer.compress(array.tobytes()) for array in arrays.values()]
    return sealed(b"".join([*parts, packer.flush()]))


def sealed(payload: bytes, format: int = FORMAT) -> bytes:
    """A save file with this compressed part."""
    checksum = hashlib.sha256(payload).hexdigest().encode()
    return b"%s%d\n%s\n%s" % (SAVE_MAGIC, format, checksum, payload)


def decode_save(content: bytes, path: Path | None) -> SavedGame:
    """Checks all but whether the world's numbers make sense, which the simulation checks."""
    format, payload = _unsealed(content, path)
    try:
        contents, arrays = _unpack(payload)
        mode, held = contents.setup.mode, (bool(contents.shift), bool(contents.town))
        if held != (mode is Mode.DISPATCH, mode is Mode.GROW):
            raise ValueError("its mode does not match its contents")
        return SavedGame(
            carried_city(contents.map, contents.name),
            contents.setup,
            upgraded(format, arrays),
            contents.shift,
            parse_orders(contents.just_given),
            parse_orders(contents.scheduled),
            contents.town,
        )
    except RoadsimError as error:
        raise damaged(path, error.message) from None
    except (ValueError, RecursionError, zlib.error, msgspec.MsgspecError) as error:
        raise damaged(path, str(error)) from None


def carried_city(text: str, name: str) -> CityMap:
    """A map that traveled inside another file, perhaps to where its own art is missing."""
    city = parse_city(text)
    palette, tiles = (
        path if path and _exists(path) else None
        for path in (city.settings.palette, city.settings.tiles)
    )
    name = printable(name)[:80]
    return replace(city, settings=replace(city.settings, name=name, palette=palette, tiles=tiles))


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except (OSError, ValueError):
        return False


def damaged(path: Path | None, cause: str, what: str = "save") -> RoadsimError:
    # A cause from deeper down may end with advice that does not suit a stored game.
    cause = printable(cause[:200]).partition(". ")[0].rstrip(".")
    return RoadsimError(f"this {what} is damaged ({cause}). Open another copy of it.", path)


def _unsealed(content: bytes, path: Path | None) -> tuple[int, memoryview]:
    first = re.match(re.escape(SAVE_MAGIC) + rb"([1-9][0-9]{0,5})\n", content)
    if not first:
        raise damaged(path, "it does not begin as a save does")
    format = int(first[1])
    if format > FORMAT:
        raise NewerSave(
            f"this save is in format {format}, from a newer roadsim; "
            f"this one reads up to format {FORMAT}. Upgrade roadsim to open it.",
            path,
        )
    payload_at = first.end() + 65
    payload = memoryview(content)[payload_at:]
    if content[first.end() : payload_at] != hashlib.sha256(payload).hexdigest().encode() + b"\n":
        raise damaged(path, "it was cut short or altered")
    return format, payload


def _unpack(payload: memoryview) -> tuple[_Contents, dict[str, NDArray[Any]]]:
    # Inflate the list of arrays first, and then no more than it declares.
    unpacker = zlib.decompressobj()
    start = unpacker.decompress(payload, _LIMIT_JSON_BYTES)
    line, _, data = start.partition(b"\n")
    contents = msgspec.json.decode(line, type=_Contents)
    declared_bytes = sum(array.size_bytes for array in contents.arrays)
    if declared_bytes > LIMIT_BYTES:
        raise ValueError(f"it holds more than the limit of {LIMIT_BYTES:,} bytes")
    data += unpacker.decompress(unpacker.unconsumed_tail, max(declared_bytes - len(data), 0) + 1)
    if len(data) != declared_bytes or not unpacker.eof:
        raise ValueError("its arrays are not the size that it says")
    arrays, offset = {}, 0
    for array in contents.arrays:
        flat = np.frombuffer(data, array.dtype, math.prod(array.shape), offset)
        arrays[array.name] = flat.reshape(array.shape).copy()
        offset += array.size_bytes
    return contents, arrays
