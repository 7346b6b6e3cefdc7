"""The layout of the palette: which of its 256 indices mean what. Ramps run from dark to light."""

from __future__ import annotations

from typing import Final

CLEAR: Final = 0

# Surfaces, which darken with the daylight.
GRAY: Final = range(1, 17)
STONE: Final = range(17, 29)
GRASS: Final = range(29, 41)
LEAF: Final = range(41, 51)
BRICK: Final = range(51, 61)
SLATE: Final = range(61, 71)
WOOD: Final = range(71, 79)
SAND: Final = range(79, 87)
TEAL: Final = range(87, 95)
RED: Final = range(95, 101)
ORANGE: Final = range(101, 107)
YELLOW: Final = range(107, 113)
BLUE: Final = range(113, 119)
PLUM: Final = range(119, 125)
WATER: Final = range(125, 133)
GLASS: Final = range(133, 139)
SURFACE_RAMPS: Final = (
    *(GRAY, STONE, GRASS, LEAF, BRICK, SLATE, WOOD, SAND),
    *(TEAL, RED, ORANGE, YELLOW, BLUE, PLUM, WATER, GLASS),
)
SURFACES: Final = range(GRAY.start, GLASS.stop)

# Bodywork, which each car swaps for six other entries.
PAINT: Final = range(139, 145)

# Sources of light, which never darken.
FIRE: Final = range(145, 155)
SIGNALS: Final = range(155, 161)
SIGNAL_RED, SIGNAL_AMBER, SIGNAL_GREEN, SIGNAL_BLUE, SIGNAL_WHITE, SIGNAL_ICE = SIGNALS

# Translucent colors, from faint to strong.
SHADOW: Final = range(161, 165)
SMOKE: Final = range(165, 171)
BEAM: Final = range(171, 177)
RED_GLOW: Final = range(177, 181)
BLUE_GLOW: Final = range(181, 185)
AMBER_GLOW: Final = range(185, 189)
GREEN_GLOW: Final = range(189, 193)
OPACITY: Final = {
    SHADOW: (0.12, 0.22, 0.32, 0.6),
    SMOKE: (0.3, 0.55, 0.8, 0.8, 0.8, 0.8),
    BEAM: (0.05, 0.1, 0.17, 0.26, 0.38, 0.55),
    RED_GLOW: (0.08, 0.18, 0.34, 0.6),
    BLUE_GLOW: (0.08, 0.18, 0.34, 0.6),
    AMBER_GLOW: (0.08, 0.18, 0.34, 0.6),
    GREEN_GLOW: (0.08, 0.18, 0.34, 0.6),
}

# Colors that take each other's places as time passes.
RIPPLE: Final = range(193, 201)
FOAM: Final = range(201, 209)
BEACON: Final = range(213, 215)

# Glass by day, and alight after dark.
WINDOW: Final = range(209, 213)
LAMP: Final = 215

# Pools of lamplight, from rim to middle. By day each is a plain copy of the street's colors.
STREET: Final = (
    *(GRAY[2], GRAY[4], GRAY[5], GRAY[6], GRAY[13]),
    *(STONE[4], STONE[5], STONE[6], STONE[7], STONE[9]),
)
POOLS: Final = tuple(range(start, start + len(STREET)) for start in range(216, 256, len(STREET)))

# Every entry that moves or glows on the ground.
LIVE: Final = range(RIPPLE.start, 256)
