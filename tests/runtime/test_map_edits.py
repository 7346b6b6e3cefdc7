import random
from contextlib import suppress
from itertools import pairwise

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.mapfile.reader import parse_city
from roadsim.runtime.map_edits import edited, order_between
from tests.mapfile.building.sketching import TOWNS, any_sketch


def meaning(city):
    """An order cannot hold a semicolon, so a name has a comma in its place."""
    streets = {
        (s.tile, s.name.replace(";", ","), s.limit_mps, s.closed) for s in city.settings.streets
    }
    return city.rows, streets, set(city.settings.junctions)


@pytest.mark.parametrize("town", TOWNS)
def test_the_order_for_a_sketch_or_for_its_undoing_makes_the_same_city(town):
    dice, cities = random.Random(town), [parse_city(TOWNS[town])]
    for _ in range(80):
        with suppress(RoadsimError):
            cities.append(any_sketch(dice, cities[-1]).applied_to(cities[-1]))
    assert len(cities) > 30
    for pair in pairwise(cities):
        for old, new in (pair, pair[::-1]):
            order = order_between(old, new)
            assert meaning(edited(old, order) if order else old) == meaning(new)
