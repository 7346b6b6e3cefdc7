"""The colors and fonts of every screen. No meaning rests on telling red from green."""

from __future__ import annotations

from typing import Final, NamedTuple

Color = tuple[int, int, int, int]

INK: Final[Color] = (9, 12, 19, 255)
BACKDROP: Final[Color] = (14, 18, 27, 255)
PANEL: Final[Color] = (22, 28, 40, 255)
CARD: Final[Color] = (34, 43, 60, 255)
CARD_HOVER: Final[Color] = (48, 60, 83, 255)
LINE: Final[Color] = (58, 70, 94, 255)
FAINT: Final[Color] = (112, 125, 150, 255)
MUTED: Final[Color] = (160, 172, 194, 255)
TEXT: Final[Color] = (236, 240, 247, 255)
WHITE: Final[Color] = (255, 255, 255, 255)
ACCENT: Final[Color] = (255, 196, 61, 255)
POLICE: Final[Color] = (84, 170, 255, 255)
DANGER: Final[Color] = (255, 107, 84, 255)
SIGN: Final[Color] = (24, 52, 104, 255)
GOOD: Final[Color] = (104, 222, 190, 255)


def faded(color: Color, opacity: float) -> Color:
    return color[0], color[1], color[2], round(color[3] * max(0.0, min(1.0, opacity)))


def mixed(color: Color, other: Color, share: float) -> Color:
    """`color`, taken `share` of the way toward `other`."""
    r, g, b, a = (round(c + (o - c) * share) for c, o in zip(color, other, strict=True))
    return r, g, b, a


class Font(NamedTuple):
    file: str  # one of the fonts that come with arcade, so that none need be installed
    size: float

    def sized(self, size: float) -> Font:
        return Font(self.file, size)


BODY: Final = Font("Liberation/Liberation_Sans_Regular.ttf", 14)
SMALL: Final = BODY.sized(12)
BOLD: Final = Font("Liberation/Liberation_Sans_Bold.ttf", 14)
LABEL: Final = BOLD.sized(11)
HEADING: Final = BOLD.sized(20)
MONO: Final = Font("Liberation/Liberation_Mono_Bold.ttf", 13)
TITLE: Final = Font("Liberation/Liberation_Sans_BoldItalic.ttf", 40)
