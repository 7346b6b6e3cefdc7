"""The features of streets: what is drawn for them beyond a tile's character.

A feature's image is three tiles a side, round the tile that has it. It is drawn once, for traffic
that heads east and keeps right, and then mirrored top to bottom and turned to fit.
"""

from __future__ import annotations

import re
from typing import Final

SPAN_TILES: Final = 3
DECK_SHADOW_M: Final = 4.2  # to the east or south of a flyover
DECK_SHADOW_LIGHT: Final = 0.6  # the share that reaches a car there

FEATURES: Final = (
    *("one-way", "one-way-bend", "avenue", "median", "median-end", "arrows", "motorway"),
    *("roundabout", "roundabout-arm", "roundabout-arrows"),
    *("flyover", "flyover-one-way", "flyover-west", "flyover-east"),
    *("ramp", "ramp-one-way", "ramp-west", "ramp-east"),
    *("bridge-east", "bridge-south", "bridge-west", "bridge-north", "bridge-end"),
    *("crossing", "junction-middle", "stop-line", "stop", "stop-sign"),
    *("give-way", "give-way-sign", "closed", "closed-lane"),
    *("center-line", "lane-line", "solid-line", "bus-lane", "bus-word"),
    *("arrow-straight", "arrow-left", "arrow-straight-left", "arrow-left-right", "arrow-every-way"),
    *("paving", "bollards", "bus-gate", "turning-place"),
    *("zebra-crossing", "lights-crossing"),
)
BRIDGES: Final = tuple(name for name in FEATURES if "bridge" in name)
# A user's tile set may have lines and files for these, which are passed over.
RETIRED: Final = re.compile(r"(streets/)?(diagonal|veer|hook)(-[\w-]+)?(\.pcx)?", re.IGNORECASE)
