"""Reads PCX images, since Pillow misreads some valid files."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.base.errors import RoadsimError
from roadsim.base.files import read_bytes

MAX_PCX_BYTES: Final = 16_000_000
MAX_PCX_SIDE: Final = 4096

_HEADER = struct.Struct("<4B4H4x48sxBH60x")
_VERSIONS = (0, 2, 3, 4, 5)
_VERSIONS_WITHOUT_PALETTE = (0, 3)
# Bits a pixel and planes. Two bits in one plane is CGA, whose colors programs disagree on.
_KINDS = {(8, 1), (8, 3), (4, 1), (1, 1), (1, 2), (1, 3), (1, 4)}
_RUN = 0xC0
_PALETTE_MARK = 0x0C
_PALETTE_BYTES = 768
_SAVE_AGAIN = "Save it again as a 256-color PCX file."


@dataclass(frozen=True, eq=False)
class Pcx:
    pixels: NDArray[np.uint8]  # palette indices by [y, x], or colors by [y, x, channel]
    palette: NDArray[np.uint8] | None  # None in 24 bits, and grays if the file lacks its own
    has_palette: bool

    @property
    def indexed(self) -> bool:
        return self.palette is not None

    @property
    def rgb(self) -> NDArray[np.uint8]:
        return self.pixels if self.palette is None else self.palette[self.pixels]


def is_pcx(content: bytes) -> bool:
    return len(content) >= 3 and content[0] == 0x0A and content[1] in _VERSIONS and content[2] < 2


def read_pcx(path: Path) -> Pcx:
    return decode_pcx(read_bytes(path, "PCX file", MAX_PCX_BYTES), path)


def decode_pcx(content: bytes, path: Path | None) -> Pcx:
    if not is_pcx(content):
        raise RoadsimError("this is not a PCX file. Export the picture as a 256-color PCX.", path)
    try:
        return _decoded(content)
    except _Unreadable as cause:
        raise RoadsimError(f"{cause}. {_SAVE_AGAIN}", path) from None


class _Unreadable(Exception):
    pass


def _decoded(content: bytes) -> Pcx:
    if len(content) < _HEADER.size:
        raise _Unreadable("the file ends within its header")
    header = _HEADER.unpack_from(content)
    _, version, packed, bits, left, top, right, bottom, few_colors, planes, stride = header
    width, height = right - left + 1, bottom - top + 1
    if (bits, planes) not in _KINDS:
        raise _Unreadable(f"PCX files of {bits} bits in {planes} plane(s) are not supported")
    if not (0 < width <= MAX_PCX_SIDE and 0 < height <= MAX_PCX_SIDE):
        raise _Unreadable(
            f"it is {width}x{height} pixels, and each side must be 1 to {MAX_PCX_SIDE}"
        )
    if not width * bits <= stride * 8 <= 2 * MAX_PCX_SIDE * 8:
        raise _Unreadable(f"rows of {stride} bytes do not suit a width of {width} pixels")

    body = np.frombuffer(content, np.uint8, offset=_HEADER.size)
    size = height * planes * stride
    data, used = _unpacked(body, size) if packed else (body[:size], size)
    if len(data) < size:
        raise _Unreadable("the file ends before its last row")
    rows = data.reshape(height, planes, stride)

    if bits < 8:
        palette = _header_palette(few_colors, 1 << bits * planes, version)
        return Pcx(_narrow_indices(rows, bits)[:, :width], palette, True)
    if planes == 3:
        return Pcx(rows[:, :, :width].transpose(0, 2, 1).copy(), None, False)
    own = _final_palette(content[_HEADER.size + used :])
    grays = np.arange(256, dtype=np.uint8).repeat(3).reshape(256, 3)
    return Pcx(rows[:, 0, :width].copy(), grays if own is None else own, own is not None)


def _unpacked(body: NDArray[np.uint8], size: int) -> tuple[NDArray[np.uint8], int]:
    """Up to `size` bytes of run-length coded data, and how many bytes they took."""
    # A high byte is a count unless it follows a count, so in a row of them every other one is.
    position = np.arange(len(body), dtype=np.int32)
    last_low = np.maximum.accumulate(np.where(body >= _RUN, np.int32(-1), position))
    is_count = (position - last_low) % 2 == 1
    repeats = np.where(is_count, np.uint8(0), np.uint8(1))
    repeats[1:][is_count[:-1]] = body[:-1][is_count[:-1]] - _RUN
    used = int(np.searchsorted(np.cumsum(repeats, dtype=np.int32), size)) + 1
    return np.repeat(body[:used], repeats[:used])[:size], used


def _narrow_indices(rows: NDArray[np.uint8], bits: int) -> NDArray[np.uint8]:
    if bits == 4:
        return np.stack([rows[:, 0] >> 4, rows[:, 0] & 15], axis=-1).reshape(len(rows), -1)
    return np.packbits(np.unpackbits(rows, axis=2), axis=1, bitorder="little")[:, 0]


def _header_palette(colors: bytes, count: int, version: int) -> NDArray[np.uint8]:
    palette = np.frombuffer(colors, np.uint8).reshape(16, 3)[:count].copy()
    if version not in _VERSIONS_WITHOUT_PALETTE and (palette != palette[0]).any():
        return palette
    if count == 2:
        return np.array([[0, 0, 0], [255, 255, 255]], np.uint8)
    raise _Unreadable(f"it has {count} colors but does not say which")


def _final_palette(tail: bytes) -> NDArray[np.uint8] | None:
    """The palette ends the file, but some programs add padding before it or after it."""
    unpadded = tail.rstrip(b"\0\x1a")
    if not unpadded:
        return None
    length = 1 + _PALETTE_BYTES
    at_start = [0] if len(unpadded) <= length else []
    for start in (*at_start, len(tail) - length, len(tail.rstrip(b"\x1a")) - length, 0):
        if 0 <= start <= len(tail) - length and tail[start] == _PALETTE_MARK:
            return np.frombuffer(tail, np.uint8, _PALETTE_BYTES, start + 1).reshape(256, 3).copy()
    raise _Unreadable("its palette is cut short or damaged")
