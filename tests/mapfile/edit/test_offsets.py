import random

import numpy as np
import pytest

from roadsim.city.grid import GRASS, WATER
from roadsim.mapfile.bundled import bundled_paths
from roadsim.mapfile.edit.offsets import offset_between
from roadsim.mapfile.reader import load_city


@pytest.mark.parametrize("name", bundled_paths())
def test_rows_and_columns_added_on_any_side_are_told_apart(name):
    old, dice = load_city(name).tiles, random.Random(name)
    for _ in range(20):
        top, bottom, left, right = (dice.choice([0, 0, 1, 2, 7]) for _ in range(4))
        new = np.pad(old, ((top, bottom), (left, right)), constant_values=GRASS)
        new[dice.randrange(len(new)), dice.randrange(new.shape[1])] = WATER
        assert offset_between(old, new) == (left, top)
        assert offset_between(new, old) == (-left, -top)


def test_another_town_altogether_has_not_moved():
    assert offset_between(load_city("harbor").tiles, load_city("midtown").tiles) == (0, 0)
