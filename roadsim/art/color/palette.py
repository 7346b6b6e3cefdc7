"""Palette files: raw VGA, JASC, GIMP, RIFF, ACT, hex lists, PNG strips and PCX files."""

from __future__ import annotations

import io
import math
import os
import re
import struct
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import NDArray
from PIL import PngImagePlugin

from roadsim.art.pcx import MAX_PCX_BYTES, decode_pcx, is_pcx
from roadsim.base import assets
from roadsim.base.errors import RoadsimError
from roadsim.base.files import read_bytes
from roadsim.base.text import decode, encoding_of, quoted, suggestion

MAX_COLORS: Final = 256
MAX_TEXT_PALETTE_BYTES: Final = 100_000
MAX_STRIP_PIXELS: Final = 1_000_000

_RAW_BYTES = 3 * MAX_COLORS
_ACT_BYTES = range(_RAW_BYTES + 1, _RAW_BYTES + 5)  # with all or some of its trailer
_FORMATS = "raw VGA, JASC, GIMP, RIFF, ACT, a hex list, a PNG strip or a PCX file"
_THREE_NUMBERS = re.compile(r"(\d{1,9})[\s,]+(\d{1,9})[\s,]+(\d{1,9})([\s,].*)?", re.ASCII)
_HEX_COLOR = re.compile(
    r"(?:#|0x|\$)?([0-9a-f]{6})"
    r"|(?:0x)?ff([0-9a-f]{6})"  # Paint.NET puts the opacity first
    r"|#([0-9a-f]{6})ff"  # and CSS last
    r"|#([0-9a-f]{3})",
    re.IGNORECASE,
)
_HEX_COMMENT = re.compile(r";.*|//.*|#(\s.*|$)")

_Lines = list[tuple[int, str]]  # the lines that are not blank, each with its number


def find_palette(name: str | PathLike[str]) -> Path:
    """A file of that name, or else the bundled palette."""
    path = Path(name)
    if os.path.isfile(path) or path.suffix or path.name != os.fspath(name):
        return path
    bundled = assets.bundled_palettes()
    if path.name.lower() in bundled:
        return bundled[path.name.lower()]
    advice = suggestion(path.name, bundled) or f" The bundled ones are: {', '.join(bundled)}."
    raise RoadsimError(f"no such palette.{advice}", path)


def read_palette(path: Path) -> NDArray[np.uint8]:
    """As many colors as the file has, by [index, channel]. Its content tells the format."""
    colors = _colors(read_bytes(path, "palette", MAX_PCX_BYTES), path)
    if not 0 < len(colors) <= 3 * MAX_COLORS:
        message = f"this palette has {len(colors) // 3:,} colors. Give it 1 to {MAX_COLORS}."
        raise RoadsimError(message, path)
    return np.frombuffer(colors, np.uint8).reshape(-1, 3).copy()


def _colors(content: bytes, path: Path) -> bytes:
    suffix = path.suffix.lower()
    fits_raw = len(content) in (_RAW_BYTES, *_ACT_BYTES)
    if content.startswith(b"\x89PNG"):
        return _of_strip(content, path)
    if content.startswith(b"ASEF") or suffix in (".ase", ".aseprite"):
        message = "an ASE file, from Adobe or Aseprite, cannot be read. Export it as GPL or ACT."
        raise RoadsimError(message, path)
    if content.startswith(b"RIFF"):
        return _riff(content, path)
    if suffix == ".pcx" or (is_pcx(content) and not fits_raw):
        return _of_pcx(content, path)
    if lines := _text_lines(content):
        heading = lines[0][1].strip().upper()
        if heading == "JASC-PAL":
            return _jasc(lines, path)
        if heading == "GIMP PALETTE":
            return _gimp(lines, path)
        return b"".join(_hex_list(lines, path))
    if len(content) in _ACT_BYTES:
        (count,) = struct.unpack_from(">H", content + b"\0", _RAW_BYTES)
        return content[: 3 * count if 0 < count <= MAX_COLORS else _RAW_BYTES]
    if len(content) in (3 * 16, _RAW_BYTES):
        is_six_bit = max(content) < 64 and suffix != ".act"
        return bytes(value << 2 | value >> 4 for value in content) if is_six_bit else content
    message = f"this is not a palette ({len(content):,} bytes; a raw one has {_RAW_BYTES})."
    raise RoadsimError(f"{message} Use {_FORMATS}.", path)


def _text_lines(content: bytes) -> _Lines:
    """Nothing, unless the file is text. Raw colors can decode too, but not as mostly ASCII."""
    if len(content) > MAX_TEXT_PALETTE_BYTES:
        return []
    try:
        text = decode(content, None, encoding_of(content))
    except RoadsimError:
        return []
    lines = [(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1)]
    has_control = re.search(r"[\x01-\x08\x0b-\x1f]", text)
    if has_control or len(text.encode("ascii", "ignore")) < 0.7 * len(text):
        return []
    return [(number, line) for number, line in lines if line]


def _jasc(lines: _Lines, path: Path) -> bytes:
    if len(lines) < 3 or not re.fullmatch(r" *[0-9]{1,9}", lines[2][1]):
        message = "a JASC palette starts with JASC-PAL, 0100 and its number of colors, a line each."
        raise RoadsimError(message, path, lines[:3][-1][0], 1)
    (count_line, count), entries = lines[2], lines[3:]
    colors = b"".join(_decimal_color(entry, path) for entry in entries)
    if len(entries) != int(count):
        message = f"this says {count} colors, but {len(entries)} follow. Make the two agree."
        raise RoadsimError(message, path, count_line, 1)
    return colors


def _gimp(lines: _Lines, path: Path) -> bytes:
    notes = ("#", "name:", "columns:", "channels:")
    entries = [entry for entry in lines[1:] if not entry[1].strip().lower().startswith(notes)]
    return b"".join(_decimal_color(entry, path) for entry in entries)


def _decimal_color(entry: tuple[int, str], path: Path) -> bytes:
    number, line = entry
    found = _THREE_NUMBERS.fullmatch(line.strip())
    if not found or max(channels := [int(value) for value in found.groups()[:3]]) > 255:
        message = f"{quoted(line)} is not a color. Write red, green and blue, each from 0 to 255."
        raise RoadsimError(message, path, number, 1)
    return bytes(channels)


def _hex_list(lines: _Lines, path: Path) -> Iterator[bytes]:
    for number, line in lines:
        for word in re.finditer(r"""[^\s,"'\[\]]+""", _HEX_COMMENT.sub("", line)):
            found = _HEX_COLOR.fullmatch(word[0])
            if not found:
                message = f"{quoted(word[0])} is not a color such as #ff8800. Use {_FORMATS}."
                raise RoadsimError(message, path, number, word.start() + 1)
            digits = next(filter(None, found.groups()))
            yield bytes.fromhex(digits if len(digits) == 6 else re.sub("(.)", r"\1\1", digits))


def _riff(content: bytes, path: Path) -> bytes:
    start = 12
    while content[8:12] == b"PAL " and start + 12 <= min(len(content), MAX_TEXT_PALETTE_BYTES):
        name, size, _version, count = struct.unpack_from("<4sIHH", content, start)
        entries = content[start + 12 : start + 12 + 4 * count] if name == b"data" else b""
        if entries and len(entries) == 4 * count:
            return np.frombuffer(entries, np.uint8).reshape(count, 4)[:, :3].tobytes()
        start += 8 + size + size % 2
    raise RoadsimError("this RIFF file holds no whole palette. Export the palette again.", path)


def _of_pcx(content: bytes, path: Path) -> bytes:
    picture = decode_pcx(content, path)
    if picture.palette is None or not picture.has_palette:
        raise RoadsimError("this PCX file has no palette. Use one saved in 256 colors.", path)
    return picture.palette.tobytes()


def _of_strip(content: bytes, path: Path) -> bytes:
    """Swatches of one size, in reading order."""
    try:
        image = PngImagePlugin.PngImageFile(io.BytesIO(content))
        if image.width * image.height > MAX_STRIP_PIXELS:
            message = f"too large for a palette: the limit is {MAX_STRIP_PIXELS:,} pixels."
            raise RoadsimError(f"{message} Use a strip with one pixel for each color.", path)
        pixels = np.asarray(image.convert("RGBA"))[..., :3]
    except (OSError, SyntaxError, ValueError):
        raise RoadsimError("this PNG file is damaged. Export the palette again.", path) from None
    for _ in ("rows", "columns"):
        edges = np.flatnonzero(np.diff(pixels, axis=0).any(axis=(1, 2))) + 1
        pixels = pixels[:: math.gcd(len(pixels), *edges.tolist())].swapaxes(0, 1)
    if pixels.size > 3 * MAX_COLORS:
        message = f"this is a picture, not a strip of up to {MAX_COLORS} swatches of one size."
        raise RoadsimError(f"{message} Export its palette.", path)
    return pixels.tobytes()
