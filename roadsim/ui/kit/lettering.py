"""Text and icons, each drawn once by Pillow onto a sheet and then stamped from there."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Final, NamedTuple

import numpy as np
from arcade.gl import Context
from arcade.resources import SYSTEM_PATH
from PIL import Image, ImageDraw, ImageFont

from roadsim.base.text import printable
from roadsim.ui.kit import gpu
from roadsim.ui.kit.theme import Font

SHEET_PX: Final = 2048
PLATE_H: Final = 1.3  # times the size of its letters
LONGEST_TEXT: Final = 400  # characters: more than a line of any screen


class Mask(NamedTuple):
    """Coverage, with the place of its top left corner relative to the point it is drawn at."""

    image: Image.Image
    left: int
    top: int


class Glyph(NamedTuple):
    """A mask's place on the sheet."""

    x: int
    y: int
    w: int
    h: int
    left: int
    top: int


class Sheet:
    """Fills shelf by shelf. When full it calls `before_wipe`, and starts again."""

    def __init__(self, ctx: Context, before_wipe: Callable[[], None]) -> None:
        self.texture = gpu.texture(ctx, np.zeros((SHEET_PX, SHEET_PX), np.uint8))
        self._before_wipe = before_wipe
        self._glyphs: dict[Hashable, Glyph] = {}
        self._x = self._y = self._shelf_h = 0

    def glyph(self, key: Hashable, paint: Callable[[], Mask]) -> Glyph:
        glyph = self._glyphs.get(key)
        if glyph is None:
            glyph = self._add(paint())
            self._glyphs[key] = glyph
        return glyph

    def _add(self, mask: Mask) -> Glyph:
        w, h = (min(side, SHEET_PX) for side in mask.image.size)
        if self._x + w > SHEET_PX:
            self._x, self._y, self._shelf_h = 0, self._y + self._shelf_h, 0
        if self._y + h > SHEET_PX:
            self._before_wipe()
            self._glyphs.clear()
            self._x = self._y = self._shelf_h = 0
        x, y = self._x, self._y
        self.texture.write(mask.image.crop((0, 0, w, h)).tobytes(), viewport=(x, y, w, h))
        self._x, self._shelf_h = x + w, max(self._shelf_h, h)
        return Glyph(x, y, w, h, mask.left, mask.top)


@lru_cache(maxsize=64)
def _face(font: Font, scale: float) -> ImageFont.FreeTypeFont:
    """By its path, since each size that is read from a file object holds two copies of the file."""
    path, size_px = SYSTEM_PATH / "fonts" / "ttf" / font.file, max(1, round(font.size * scale))
    return ImageFont.truetype(path, size_px, layout_engine=ImageFont.Layout.BASIC)


def text_mask(text: str, font: Font, scale: float) -> Mask:
    """Text to be drawn at a point on its left edge, halfway up its capitals."""
    face, text = _face(font, scale), printable(text[:LONGEST_TEXT])
    left, top, right, bottom = (int(edge) for edge in face.getbbox(text, anchor="ls"))
    image = Image.new("L", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(image).text((-left, -top), text, 255, face, anchor="ls")
    return Mask(image, left, top + round(0.35 * face.size))


def turned_mask(text: str, font: Font, scale: float, degrees: int, is_plate: bool) -> Mask:
    """Text to be drawn at its middle, turned clockwise, or else the plate behind it."""
    fine = 3 if degrees % 90 else 1  # so that slanting letters stay sharp
    face, text = _face(font, scale * fine), printable(text[:LONGEST_TEXT])
    half_w, half_h = (
        fine * round(side / fine) for side in (face.getlength(text) / 2 + face.size / 2, face.size)
    )
    image = Image.new("L", (2 * half_w, 2 * half_h))
    place = round(half_w - face.getlength(text) / 2), half_h + round(0.35 * face.size)
    if is_plate:
        rim = face.size * (1 - PLATE_H / 2)
        plate = (fine, rim, image.width - fine - 1, image.height - rim - 1)
        ImageDraw.Draw(image).rounded_rectangle(plate, face.size / 4, 255)
    else:
        ImageDraw.Draw(image).text(place, text, 255, face, "ls")
    image = image.rotate(-degrees, Image.Resampling.BICUBIC, expand=True).reduce(fine)
    return Mask(image, -image.width // 2, -image.height // 2)


@lru_cache(maxsize=4096)
def width_of(text: str, font: Font, scale: float) -> float:
    return _face(font, scale).getlength(printable(text[:LONGEST_TEXT])) / scale


def _fitting(text: str, font: Font, scale: float, width: float, ending: str = "") -> int:
    """How many characters of `text` fit, with `ending` after them."""
    low, high = 0, min(len(text), LONGEST_TEXT)
    while low < high:
        middle = (low + high + 1) // 2
        if width_of(text[:middle] + ending, font, scale) <= width:
            low = middle
        else:
            high = middle - 1
    return low


def shortened(text: str, font: Font, scale: float, width: float) -> str:
    if width_of(text, font, scale) <= width:
        return text
    return text[: _fitting(text, font, scale, width, "…")].rstrip() + "…"


@lru_cache(maxsize=256)
def wrapped(text: str, font: Font, scale: float, width: float) -> tuple[str, ...]:
    lines = []
    for rest in text.split("\n"):
        while (count := max(1, _fitting(rest, font, scale, width))) < len(rest):
            space = rest.rfind(" ", 1, count + 1)
            cut = space if space > 0 else count
            lines.append(rest[:cut])
            rest = rest[cut:].lstrip(" ")
        lines.append(rest)
    return tuple(lines)
