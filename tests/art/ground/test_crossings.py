"""Crossings are painted across whatever street they lie on."""

import numpy as np
import pytest

from roadsim.art.approaches import ports_of
from tests.art.ground.test_lanes import ONE_WAY, WHITE, Street
from tests.art.scenes import CROSSROADS, slope

BEND = "--+\n..|\n..|"
STREETS = {
    "straight": ("", CROSSROADS, (5, 5)),
    "three lanes": ("lanes 5,5 east: left | straight right", CROSSROADS, (12, 5)),
    "one-way": ("drive: left", ONE_WAY, (6, 5)),
    "bent": ("", BEND, (2, 0)),
    "eased": ("", slope(0.3), (15, 6)),
}


@pytest.mark.parametrize(("lines", "grid", "tile"), STREETS.values(), ids=STREETS)
def test_a_crossing_lies_square_to_its_street_and_breaks_its_lines(tileset, lines, grid, tile):
    def white(kind, along_m):
        street = Street(tileset, "{}\ncrossing {},{}: {}".format(lines, *tile, kind), grid)
        city, arms = street.city, np.array(street.city.roads.ways_from(tile))
        ports, _ = ports_of(city, np.full(2, tile[1] * city.width + tile[0]), arms)
        ahead = np.diff(ports) / abs(np.diff(ports))
        seen_m = np.add.outer(along_m, 1j * np.arange(-3.5, 3.6, 0.1))
        middle = complex(*city.middle_of(tile)) + (-1.76 + 1.76j) * (grid == BEND)
        return np.isin(street.under(middle + seen_m * ahead), WHITE).mean(axis=1)

    before, *stripes, after = white("zebra", [-2.2, -1, 0, 1, 2.2])
    assert before == after == 0 and all(0.4 < share < 0.75 for share in stripes)
    left, middle, right = white("lights", [-1.2, 0, 1.2])
    assert middle == 0 and min(left, right) > 0.3
