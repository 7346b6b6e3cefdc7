"""Random cities for property tests."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from roadsim.mapfile.city import City
from roadsim.mapfile.grid import CROSSROADS, STATION
from roadsim.mapfile.joining import join_roads

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@st.composite
def cities(draw):
    shape = draw(st.integers(1, 9)), draw(st.integers(1, 9))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    codes = rng.integers(STATION + 1, size=shape, dtype=np.uint8)
    codes[rng.random(shape) < draw(st.sampled_from([0, 0.4, 0.8]))] = CROSSROADS
    return City(join_roads(codes))
