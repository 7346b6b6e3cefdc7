"""A map's credit, written on a picture of it."""

from __future__ import annotations

from functools import lru_cache
from typing import Final

from PIL import Image, ImageDraw, ImageFont

_SMALLEST_PX: Final = 10  # that can still be read
_LINES_HIGH: Final = 70  # a large picture is, so that the credit outlasts shrinking


def write_credit(image: Image.Image, credit: str) -> None:
    """In the bottom right corner."""
    if credit:
        label = _label(credit, max(_SMALLEST_PX, max(image.size) // _LINES_HIGH), image.width)
        image.paste(label, (image.width - label.width, image.height - label.height), label)


@lru_cache(maxsize=4)
def _label(text: str, size_px: int, widest_px: int) -> Image.Image:
    font, pad_px = ImageFont.load_default(size_px), size_px // 3
    lines: list[str] = []
    for word in text.split():
        if lines and font.getlength(f"{lines[-1]} {word}") + 2 * pad_px <= widest_px:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    line_px = size_px * 5 // 4
    width_px = round(max(map(font.getlength, lines))) + 2 * pad_px
    label = Image.new("RGBA", (width_px, line_px * len(lines) + pad_px), (0, 0, 0, 170))
    for row, line in enumerate(lines):
        ImageDraw.Draw(label).text((pad_px, row * line_px + pad_px // 2), line, "white", font)
    return label
