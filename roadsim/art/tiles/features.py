"""The features of streets: what is drawn for them beyond a tile's character.

A feature's image is three tiles a side, round the tile that has it. It is drawn once, for traffic
that heads east and keeps right, and then mirrored top to bottom and turned to fit.
"""

from __future__ import annotations

from typing import Final

from roadsim.city.courses import Course, Style
from roadsim.city.grid import ACROSS, SOUTH, WEST

SPAN_TILES: Final = 3
DECK_SHADOW_M: Final = 4.2  # to the east of a flyover
DECK_SHADOW_LIGHT: Final = 0.6  # the share that reaches a car there

_BEND: Final = 1 << WEST | 1 << SOUTH
# Every course of a diagonal, or of a tile that eases into one, is one of these, mirrored or turned.
SLANTS: Final = {
    "diagonal": Course(_BEND, (0, 0, 0, 0), Style.DIAGONAL),
    "diagonal-end": Course(_BEND, (0, -1, 0, 0), Style.DIAGONAL),
    "diagonal-short": Course(_BEND, (0, -1, 1, 0), Style.DIAGONAL),
    "veer": Course(ACROSS, (1, 0, 0, 0), Style.PLAIN),
    "veer-on": Course(ACROSS, (1, 0, -1, 0), Style.PLAIN),
    "veer-back": Course(ACROSS, (1, 0, 1, 0), Style.PLAIN),
    "hook": Course(_BEND, (0, -1, 0, 0), Style.PLAIN),
    "hook-both": Course(_BEND, (0, -1, 1, 0), Style.PLAIN),
}

FEATURES: Final = (
    *("one-way", "one-way-bend", "avenue", "median", "median-end", "arrows", "diagonal-arrows"),
    *(name + kind for name in SLANTS for kind in ("", "-one-way", "-bridge")),
    *("roundabout", "roundabout-arm", "roundabout-arrows"),
    *("flyover", "flyover-one-way", "flyover-west", "flyover-east"),
    *("ramp", "ramp-one-way", "ramp-west", "ramp-east"),
    *("bridge-east", "bridge-south", "bridge-west", "bridge-north", "bridge-end"),
    *("crossing", "junction-middle", "stop-line", "stop", "stop-sign"),
    *("give-way", "give-way-sign", "closed", "closed-lane"),
)
BRIDGES: Final = tuple(name for name in FEATURES if "bridge" in name)
