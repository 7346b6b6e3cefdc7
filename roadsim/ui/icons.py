"""The interface's icons, as outlines on a 16x16 grid that stay sharp at any size."""

from __future__ import annotations

from typing import Final

from PIL import Image, ImageDraw

from roadsim.ui.lettering import Mask

_GRID: Final = 16
_OVERSAMPLING: Final = 4

# Each stroke is a verb and its numbers. fill: corners. line: width, then points.
# disc: center, radius. ring: center, radius, width. wedge: center, radius, angles. Holes: cut.
_Stroke = tuple[str, tuple[float, ...]]
_SPEAKER: Final[_Stroke] = ("fill", (1, 5.5, 4, 5.5, 8, 2, 8, 14, 4, 10.5, 1, 10.5))
ICONS: Final[dict[str, list[_Stroke]]] = {
    "play": [("fill", (4, 2, 14, 8, 4, 14))],
    "pause": [("fill", (3, 2, 6.5, 2, 6.5, 14, 3, 14)), ("fill", (9.5, 2, 13, 2, 13, 14, 9.5, 14))],
    "step": [("fill", (2, 2.5, 10, 8, 2, 13.5)), ("fill", (11, 2.5, 14, 2.5, 14, 13.5, 11, 13.5))],
    "faster": [("fill", (1, 3, 8, 8, 1, 13)), ("fill", (8, 3, 15, 8, 8, 13))],
    "slower": [("fill", (15, 3, 8, 8, 15, 13)), ("fill", (8, 3, 1, 8, 8, 13))],
    "stop": [("fill", (5, 1, 11, 1, 15, 5, 15, 11, 11, 15, 5, 15, 1, 11, 1, 5)), ("cut", (4, 6.7, 12, 9.3))],
    "plus": [("line", (2.4, 3, 8, 13, 8)), ("line", (2.4, 8, 3, 8, 13))],
    "minus": [("line", (2.4, 3, 8, 13, 8))],
    "menu": [("line", (2, 2, y, 14, y)) for y in (3.5, 8, 12.5)],
    "nuke": [("disc", (8, 8.6, 1.5)), *(("wedge", (8, 8.6, 7.6, a, a + 60)) for a in (60, 180, 300))],
    "badge": [("fill", (8, 0.5, 14.5, 3, 14, 9.5, 11.5, 13, 8, 15.5, 4.5, 13, 2, 9.5, 1.5, 3))],
    "follow": [
        ("ring", (8, 8, 5.8, 1.5)),
        ("disc", (8, 8, 2)),
        *(("line", (1.5, *ends)) for ends in ((8, 1, 8, 3), (8, 13, 8, 15), (1, 8, 3, 8), (13, 8, 15, 8))),
    ],
    "wave": [("disc", (8, 8, 1.8)), ("ring", (8, 8, 4.8, 1.3)), ("ring", (8, 8, 7.8, 1.3))],
    "bars": [("line", (3, x, top, x, 13.5)) for x, top in ((3, 10), (8, 6.5), (13, 2.5))],
    "sun": [
        ("disc", (8, 8, 3.4)),
        *(("line", (1.4, 8 + 5.4 * x, 8 + 5.4 * y, 8 + 7 * x, 8 + 7 * y)) for x, y in (
            (1, 0), (0.7, 0.7), (0, 1), (-0.7, 0.7), (-1, 0), (-0.7, -0.7), (0, -1), (0.7, -0.7))),
    ],
    "sound": [_SPEAKER, ("line", (1.4, 10.5, 6, 11.3, 8, 10.5, 10)), ("line", (1.4, 12.8, 3.5, 14.6, 8, 12.8, 12.5))],
    "muted": [_SPEAKER, ("line", (1.5, 10.5, 5.8, 15, 10.2)), ("line", (1.5, 10.5, 10.2, 15, 5.8))],
    "help": [("line", (2.1, 4.6, 4.8, 5.8, 2.6, 8, 1.9, 10.3, 2.6, 11.4, 4.8, 10.4, 7, 8, 8.6, 8, 10)), ("disc", (8, 13.7, 1.5))],
    "warning": [("fill", (8, 0.8, 15.8, 14.6, 0.2, 14.6)), ("cut", (7.1, 5.5, 8.8, 10)), ("cut", (7.1, 11.3, 8.8, 13))],
    "record": [("disc", (8, 8, 6))],
    "house": [("fill", (8, 0.8, 15.8, 8.2, 13.4, 8.2, 13.4, 14.6, 2.6, 14.6, 2.6, 8.2, 0.2, 8.2)), ("cut", (6.4, 9.4, 9.5, 15))],
    "tick": [("line", (2.4, 2.5, 8.5, 6.3, 12.3, 13.5, 4))],
    "close": [("line", (2, 3.5, 3.5, 12.5, 12.5)), ("line", (2, 3.5, 12.5, 12.5, 3.5))],
    "pin": [("ring", (8, 5.8, 5.2, 3)), ("fill", (3.8, 8.6, 12.2, 8.6, 8, 16))],
    "pointer": [("fill", (3, 0.5, 13.5, 9.5, 9, 10, 11.2, 14.6, 9, 15.6, 6.8, 11, 3, 14))],
}  # fmt: skip


def icon_mask(name: str, size_px: int) -> Mask:
    """An icon, to be drawn at its middle."""
    image = Image.new("L", (size_px * _OVERSAMPLING,) * 2)
    pen = ImageDraw.Draw(image)
    for verb, numbers in ICONS[name]:
        _draw_stroke(pen, verb, numbers, image.width / _GRID)
    return Mask(image.reduce(_OVERSAMPLING), -(size_px // 2), -(size_px // 2))


def _draw_stroke(
    pen: ImageDraw.ImageDraw, verb: str, numbers: tuple[float, ...], px_per_cell: float
) -> None:
    px = [number * px_per_cell for number in numbers]

    def circle(x: float, y: float, radius: float) -> list[float]:
        return [x - radius, y - radius, x + radius, y + radius]

    match verb:
        case "fill":
            pen.polygon(px, 255)
        case "cut":
            pen.rectangle(px, 0)
        case "disc":
            pen.ellipse(circle(*px), 255)
        case "ring":
            pen.ellipse(circle(*px[:3]), None, 255, round(px[3]))
        case "wedge":
            pen.arc(circle(*px[:3]), numbers[3], numbers[4], 255, round(px[2] * 0.66))
        case "line":
            pen.line(px[1:], 255, round(px[0]))
            for x, y in zip(px[1::2], px[2::2], strict=True):
                pen.ellipse(circle(x, y, px[0] / 2), 255)
