"""The colors. Ramps lean toward blue in the dark and toward yellow in the light."""

import numpy as np

from roadsim.art.color import ramps

Keys = dict[int, str]  # colors at some shades of a ramp; those between are blended

SUMMER_KEYS: dict[range, Keys] = {
    ramps.GRAY: {
        **{0: "0c0c12", 2: "2e303b", 3: "393b43", 4: "43454b", 5: "4b4d52", 6: "505256"},
        **{7: "606267", 9: "838589", 13: "d2d2ce", 15: "f8f8f4"},
    },
    ramps.STONE: {0: "28262c", 3: "5a5960", 6: "8d8981", 7: "99948a", 9: "bab4a6", 11: "e6e0d0"},
    ramps.GRASS: {
        **{0: "183022", 2: "32552f", 3: "3c6232", 4: "4f7639", 5: "58803c", 6: "5e863e"},
        **{7: "668d41", 9: "86a64e", 11: "c0d276"},
    },
    ramps.LEAF: {0: "0c201e", 2: "1a402c", 5: "387234", 7: "62993c", 9: "a8c85c"},
    ramps.BRICK: {0: "34181c", 3: "7a382c", 6: "b45c3c", 9: "e6a474"},
    ramps.SLATE: {0: "1a1e2c", 4: "4c586e", 9: "aebccc"},
    ramps.WOOD: {0: "281a18", 3: "664834", 7: "c8a070"},
    ramps.SAND: {0: "625242", 4: "c4ae80", 7: "f6ecca"},
    ramps.TEAL: {0: "123036", 4: "44867c", 7: "a4dcc8"},
    ramps.RED: {0: "420e1a", 3: "cc2c2c", 5: "ff8c74"},
    ramps.ORANGE: {0: "58240e", 3: "e67820", 5: "ffc878"},
    ramps.YELLOW: {0: "604410", 3: "f0c028", 5: "fff4a0"},
    ramps.BLUE: {0: "101a4c", 3: "2c64d4", 5: "90c0ff"},
    ramps.PLUM: {0: "381848", 3: "b4689c", 5: "f4ccd8"},
    ramps.WATER: {0: "0e2440", 1: "183c5e", 2: "245880", 3: "275e86", 4: "347898", 7: "9cdce4"},
    ramps.GLASS: {0: "101824", 2: "2c4660", 5: "a4d0e4"},
    ramps.PAINT: {0: "14403c", 3: "30a890", 5: "a0f0d8"},
    ramps.FIRE: {0: "480c08", 2: "a82410", 4: "f06010", 6: "ffa828", 8: "ffec90", 9: "fffce4"},
    ramps.SIGNALS: {0: "ff3428", 1: "ffb818", 2: "30f8b0", 3: "3c84ff", 4: "fffaeb", 5: "c0e4ff"},
    ramps.SHADOW: {0: "0a0e26", 3: "04081a"},
    ramps.SMOKE: {0: "6c6868", 1: "545052", 2: "181618", 3: "343032", 4: "686464", 5: "98948e"},
    ramps.BEAM: {0: "ffe6a0", 5: "fff6d2"},
    ramps.RED_GLOW: {0: "ff2014", 3: "ff3020"},
    ramps.BLUE_GLOW: {0: "2468ff", 3: "3c88ff"},
    ramps.AMBER_GLOW: {0: "ff8c14", 3: "ffb428"},
    ramps.GREEN_GLOW: {0: "20f0a0", 3: "30ffb4"},
    ramps.RIPPLE: {0: "275e86", 2: "285f87", 3: "306c94", 5: "5496b8", 7: "2c658c"},
    ramps.FOAM: {0: "4a94a8", 4: "54a0b0", 5: "80c4cc", 6: "dcf2ee", 7: "68b0bc"},
    ramps.WINDOW: {0: "283c54", 3: "4c7090"},
    ramps.BEACON: {0: "78b8ff", 1: "1838a0"},
}

AUTUMN_KEYS: dict[range, Keys] = {
    ramps.GRASS: {
        **{0: "2a2c1e", 2: "4c502c", 3: "585c30", 4: "707238", 5: "7a7c3c", 6: "82823e"},
        **{7: "8c8842", 9: "b0a050", 11: "e0cc7c"},
    },
    ramps.LEAF: {0: "28121a", 2: "58241c", 5: "a84c1c", 7: "d8842c", 9: "f8cc5c"},
}

WINTER_KEYS: dict[range, Keys] = {
    ramps.GRASS: {
        **{0: "546488", 2: "8c9cbc", 3: "a0b0cc", 4: "ccd6e6", 5: "dae2ee", 6: "dfe6f0"},
        **{7: "e6ecf4", 11: "ffffff"},
    },
    ramps.LEAF: {0: "0e1e24", 3: "24484a", 5: "4c7470", 7: "c0d4dc", 9: "fcfeff"},
    ramps.STONE: {0: "2a2c38", 3: "686e84", 6: "a4aab8", 7: "b0b6c2", 9: "d4d8e0", 11: "f4f6fa"},
    ramps.SAND: {0: "605c60", 4: "c0bcb4", 7: "f8f6f0"},
}


def _palette(keys: dict[range, Keys]) -> np.ndarray:
    palette = np.zeros((256, 3), np.uint8)
    palette[ramps.CLEAR] = (255, 0, 255)
    palette[ramps.LAMP] = (226, 226, 208)
    for ramp, colors in keys.items():
        channels = np.array([list(bytes.fromhex(color)) for color in colors.values()]).T
        blended = [np.interp(range(len(ramp)), list(colors), channel) for channel in channels]
        palette[ramp] = np.round(blended).T
    for pool in ramps.POOLS:
        palette[pool] = palette[list(ramps.STREET)]
    return palette


SUMMER = _palette(SUMMER_KEYS)
SEASONS = {
    "summer": SUMMER,
    "autumn": _palette(SUMMER_KEYS | AUTUMN_KEYS),
    "winter": _palette(SUMMER_KEYS | WINTER_KEYS),
}


def as_jasc(palette: np.ndarray) -> bytes:
    lines = ["JASC-PAL", "0100", str(len(palette)), *(f"{r} {g} {b}" for r, g, b in palette)]
    return "".join(f"{line}\n" for line in lines).encode()
