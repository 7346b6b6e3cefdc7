"""The interface's icons, as outlines on a 16x16 grid that stay sharp at any size."""

from __future__ import annotations

from typing import Final

from PIL import Image, ImageDraw

from roadsim.ui.kit import theme
from roadsim.ui.kit.lettering import Mask

_GRID: Final = 16
_OVERSAMPLING: Final = 4

# An icon is strokes parted by semicolons, and a stroke is a verb and its numbers.
#   fill CORNERS   line WIDTH POINTS   cut LEFT TOP RIGHT BOTTOM
#   disc X Y RADIUS   ring X Y RADIUS WIDTH   wedge X Y RADIUS FROM_DEGREES TO_DEGREES
ICONS: Final = {
    "avenue": "line 1.8 2 2 2 14; line 1.8 14 2 14 14; line 3 8 2.5 8 13.5",
    "badge": "fill 8 0.5 14.5 3 14 9.5 11.5 13 8 15.5 4.5 13 2 9.5 1.5 3",
    "ban": "ring 8 8 7.8 1.7; line 1.7 3.4 3.4 12.6 12.6",
    "barrier": "fill 0.5 3.5 15.5 3.5 15.5 9 0.5 9; cut 4.2 5 6.6 7.4; cut 9.4 5 11.8 7.4;"
    "line 2 3.5 9 3.5 14; line 2 12.5 9 12.5 14",
    "bars": "line 3 3 10 3 13.5; line 3 8 6.5 8 13.5; line 3 13 2.5 13 13.5",
    "bollards": "fill 2.6 1.5 6 1.5 6 13 2.6 13; fill 10 1.5 13.4 1.5 13.4 13 10 13;"
    "cut 0 4 16 5; cut 0 7.2 16 8.2; line 1.8 1 13.8 15 13.8",
    "bulldoze": "fill 1 6 4 6 4 2.5 8.5 2.5 10 6 10.5 9.5 1 9.5; line 3.4 2.4 12.6 9 12.6;"
    "line 1.8 13.4 6.5 13 11 15 13.8; line 1.4 10 8.5 13 9",
    "bus": "fill 3.5 0.8 12.5 0.8 14 2.3 14 13 2 13 2 2.3; cut 3.6 3.4 12.3 7.8;"
    "cut 3.6 9.8 5.4 11.2; cut 10.5 9.8 12.3 11.2; line 2.4 4.4 13 4.4 14.4;"
    "line 2.4 11.6 13 11.6 14.4",
    "close": "line 2 3.5 3.5 12.5 12.5; line 2 3.5 12.5 12.5 3.5",
    "faster": "fill 1 3 8 8 1 13; fill 8 3 15 8 8 13",
    "flag": "line 1.9 3 1.6 3 14.6; fill 3 1 15 5 3 9.4",
    "flyover": "line 3.4 1.7 8 14.3 8; cut 3.6 0 12.4 16; fill 5.6 0.5 10.4 0.5 10.4 15.5 5.6 15.5;"
    "cut 7.5 2.5 8.4 6; cut 7.5 9.8 8.4 13.3",
    "follow": "ring 8 8 5.8 1.5; disc 8 8 2; line 1.5 8 1 8 3; line 1.5 8 13 8 15;"
    "line 1.5 1 8 3 8; line 1.5 13 8 15 8",
    "hammer": "line 2.4 2.2 13.8 9.5 6.5; fill 4.6 3.4 7.8 0.4 15.6 8.2 12.6 11.4",
    "help": "line 2.1 4.6 4.8 5.8 2.6 8 1.9 10.3 2.6 11.4 4.8 10.4 7 8 8.6 8 10; disc 8 13.7 1.5",
    "house": "fill 8 0.8 15.8 8.2 13.4 8.2 13.4 14.6 2.6 14.6 2.6 8.2 0.2 8.2; cut 6.4 9.4 9.5 15",
    "loop": "line 2 11.5 3.6 8 2.2 4.4 3.4 2.3 6.6 2.6 10.4 5.2 13.2 9 13.8 12.4 12 13.8 9;"
    "fill 14.8 1.2 14.8 7.4 8.8 6.4",
    "menu": "line 2 2 3.5 14 3.5; line 2 2 8 14 8; line 2 2 12.5 14 12.5",
    "minus": "line 2.4 3 8 13 8",
    "moon": "fill 7 1 4 2.2 1.9 4.6 1 8 2 11.5 4.5 14 8 15 11.4 14.1 13.8 12 15 9"
    " 12.5 10.4 9.5 10.3 7 9 5.7 6.5 5.6 3.5",
    "muted": "fill 1 5.5 4 5.5 8 2 8 14 4 10.5 1 10.5; line 1.5 10.5 5.8 15 10.2;"
    "line 1.5 10.5 10.2 15 5.8",
    "nuke": "disc 8 8.6 1.5; wedge 8 8.6 7.6 60 120; wedge 8 8.6 7.6 180 240;"
    "wedge 8 8.6 7.6 300 360",
    "one-way": "line 2.6 2 8 9 8; fill 8 2.5 15.5 8 8 13.5",
    "pause": "fill 3 2 6.5 2 6.5 14 3 14; fill 9.5 2 13 2 13 14 9.5 14",
    "pin": "ring 8 5.8 5.2 3; fill 3.8 8.6 12.2 8.6 8 16",
    "play": "fill 4 2 14 8 4 14",
    "plus": "line 2.4 3 8 13 8; line 2.4 8 3 8 13",
    "pointer": "fill 3 0.5 13.5 9.5 9 10 11.2 14.6 9 15.6 6.8 11 3 14",
    "record": "disc 8 8 6",
    "rewind": "line 1.9 3.6 4.6 5.8 2.6 8.6 2.1 11.6 3.2 13.6 5.6 14 8.8 12.8 11.8 10.2 13.7"
    " 7 13.9 4.2 12.4; fill 0.6 2.6 6 7 0.8 8.4; line 1.5 8.3 5.4 8.3 8.4 10.4 9.8",
    "road": "line 2 4.5 2 2 14; line 2 11.5 2 14 14; line 1.6 8 2 8 5.5; line 1.6 8 9.5 8 14",
    "roundabout": "ring 8 8 5.6 2.2; line 2.2 8 1 8 3; line 2.2 8 13 8 15; line 2.2 1 8 3 8;"
    "line 2.2 13 8 15 8",
    "search": "ring 6.4 6.4 5.8 1.9; line 2.6 10.6 10.6 14.2 14.2",
    "slower": "fill 15 3 8 8 15 13; fill 8 3 1 8 8 13",
    "star": "fill 8 0.6 10.2 5.6 15.7 6.2 11.6 9.9 12.8 15.3 8 12.5 3.2 15.3 4.4 9.9 0.3 6.2"
    " 5.8 5.6",
    "stop": "fill 5 1 11 1 15 5 15 11 11 15 5 15 1 11 1 5; cut 4 6.7 12 9.3",
    "sun": "disc 8 8 3.4; line 1.4 8 1 8 2.6; line 1.4 8 13.4 8 15; line 1.4 1 8 2.6 8;"
    "line 1.4 13.4 8 15 8; line 1.4 3.1 3.1 4.2 4.2; line 1.4 11.8 11.8 12.9 12.9;"
    "line 1.4 3.1 12.9 4.2 11.8; line 1.4 11.8 4.2 12.9 3.1",
    "tick": "line 2.4 2.5 8.5 6.3 12.3 13.5 4",
    "tree": "fill 8 0.5 12.2 6.5 10.4 6.5 14.2 12.2 1.8 12.2 5.6 6.5 3.8 6.5; line 2.2 8 12 8 14.6",
    "turn-left": "line 2.2 11 14.6 11 8.6 9.8 6.6 7.6 6 6 6; fill 0.6 6 6.6 1.4 6.6 10.6",
    "turn-right": "line 2.2 5 14.6 5 8.6 6.2 6.6 8.4 6 10 6; fill 15.4 6 9.4 1.4 9.4 10.6",
    "turn-straight": "line 2.2 8 14.6 8 6; fill 8 0.4 3.4 6.6 12.6 6.6",
    "walker": "disc 8.8 2 1.7; line 2.4 8.2 5.6 7.4 9.4; line 1.7 7.4 9.4 4.6 15;"
    "line 1.7 7.6 9.4 10 11.6 10.6 15; line 1.4 8 5.2 5.2 6.4 4.4 8.8;"
    "line 1.4 8.4 5.4 10 7.6 12 8.4",
    "warning": "fill 8 0.8 15.8 14.6 0.2 14.6; cut 7.1 5.5 8.8 10; cut 7.1 11.3 8.8 13",
    "water": "line 1.8 1 6 4 3.8 8 6 12 3.8 15 6; line 1.8 1 12 4 9.8 8 12 12 9.8 15 12",
    "wave": "disc 8 8 1.8; ring 8 8 4.8 1.3; ring 8 8 7.8 1.3",
    "zone": "line 1.7 1.5 5 1.5 1.5 5 1.5; line 1.7 11 1.5 14.5 1.5 14.5 5; ring 8 8 4.4 1.7;"
    "line 1.7 1.5 11 1.5 14.5 5 14.5; line 1.7 11 14.5 14.5 14.5 14.5 11",
}


def icon_mask(name: str, size_px: int, quarters: int = 0) -> Mask:
    """An icon, to be drawn at its middle."""
    image = Image.new("L", (size_px * _OVERSAMPLING,) * 2)
    pen = ImageDraw.Draw(image)
    for stroke in ICONS[name].split(";"):
        verb, *numbers = stroke.split()
        _draw_stroke(pen, verb, [float(number) for number in numbers], image.width / _GRID)
    return Mask(
        image.reduce(_OVERSAMPLING).rotate(-90 * quarters), -(size_px // 2), -(size_px // 2)
    )


def app_icon() -> Image.Image:
    """A stretch of road, for the title bar and the task bar."""
    image = Image.new("RGBA", (64, 64))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((2, 2, 61, 61), 12, theme.CARD_HOVER)
    for top in (7, 26, 45):
        pen.rectangle((30, top, 33, top + 11), theme.ACCENT)
    pen.rounded_rectangle((39, 18, 55, 52), 5, theme.TEXT)
    pen.rectangle((41, 31, 53, 38), theme.POLICE)
    return image


def _draw_stroke(
    pen: ImageDraw.ImageDraw, verb: str, numbers: list[float], px_per_cell: float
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
