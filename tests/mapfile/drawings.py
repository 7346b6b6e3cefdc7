"""Random cities for property tests."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from roadsim.city.grid import CROSSROADS, SQUARE
from roadsim.city.joining import join_roads
from roadsim.mapfile.city_map import CityMap

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)

EVERY_STREET = r"""
street A: Mill Lane, 30 km/h
junction B: lights 20 30 offset 5

.................
+->----o----+---+
|34567.|....|...|
^......|...//...v
B--A---x---/....|
|......|........|
+------+---<----+
"""


@st.composite
def cities(draw):
    shape = draw(st.integers(1, 9)), draw(st.integers(1, 9))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    codes = rng.integers(SQUARE + 1, size=shape, dtype=np.uint8)
    codes[rng.random(shape) < draw(st.sampled_from([0, 0.4, 0.8]))] = CROSSROADS
    return CityMap(join_roads(codes))


@st.composite
def sketches(draw):
    """Map text with the characters of real streets all over it. Much of it has mistakes."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    characters = draw(
        st.sampled_from(["+++//\\\\g", "++++-|>v1", "+" * 30 + "x", "+-|g" * 9 + "o"])
    )
    rows = rng.choice(list(characters), (draw(st.integers(1, 6)), draw(st.integers(1, 6))))
    return "\n".join(["g" * 8, *(f"g{''.join(row)}" for row in rows), "g"])
