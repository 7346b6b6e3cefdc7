import random
from contextlib import suppress
from itertools import pairwise

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.mapfile.edit.edits import with_setting
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.syntax.settings.setting_lines import setting_lines
from roadsim.runtime.map_edits import edited, order_between
from tests.mapfile.building.sketching import TOWNS, any_sketch
from tests.mapfile.drawings import ENGINEERED, any_line


def meaning(city):
    """An order cannot hold a semicolon, so a name has a comma in its place."""
    return city.rows, {line.replace(";", ",") for line in setting_lines(city.settings, str)}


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


def test_lanes_barriers_zones_and_names_reach_a_recording():
    dice, cities = random.Random(1), [parse_city(ENGINEERED)]
    for nth in range(50):
        with suppress(RoadsimError):
            city = cities[-1]
            is_built = nth % 3 == 0
            cities.append(
                any_sketch(dice, city).applied_to(city)
                if is_built
                else with_setting(city, any_line(dice, city))
            )
    assert len(cities) > 20
    for pair in pairwise(cities):
        for old, new in (pair, pair[::-1]):
            order = order_between(old, new)
            assert meaning(edited(old, order) if order else old) == meaning(new)
