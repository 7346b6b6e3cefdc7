"""Roundabouts on roads that do not lead to the middle of their sides."""

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import ISLAND
from roadsim.mapfile.building.roads import RoadKind
from roadsim.mapfile.building.sketches import PlainJunction, Roundabout
from roadsim.mapfile.reader import parse_map
from roadsim.sim.world import Simulation
from tests.mapfile.building.test_building import built, road

FIELD = ("." * 21 + "\n") * 21
ACROSS, DOWN = (road(*ends, RoadKind.AVENUE) for ends in (((1, 10), (19, 10)), ((10, 1), (10, 19))))
SLANTING = road((1, 7), (19, 13), RoadKind.AVENUE)
LAYOUTS = {
    "an avenue": [ACROSS],
    "two avenues": [ACROSS, DOWN],
    "an avenue and a street": [ACROSS, road((10, 1), (10, 19))],
    "a slanting avenue": [SLANTING],
    "two slanting avenues": [SLANTING, road((13, 1), (8, 19), RoadKind.AVENUE)],
}


@pytest.mark.parametrize(
    ("layout", "drive"), [*((each, "right") for each in LAYOUTS), ("two avenues", "left")]
)
def test_a_click_on_an_avenue_gives_a_sound_roundabout(layout, drive):
    city = built(f"drive: {drive}\n{FIELD}", *LAYOUTS[layout])
    for y, x in (np.argwhere(city.arms[9:12, 10:11]) + np.array([9, 10])).tolist():
        new = Roundabout((x, y)).applied_to(city)
        assert (new.tiles[y - 1 : y + 2, x - 1 : x + 2] == ISLAND).sum() == 1
        assert parse_map(new.text).warnings == []
        for far in (np.s_[:4], np.s_[-4:], np.s_[:, :4], np.s_[:, -4:]):
            assert np.array_equal(new.ways[far], city.ways[far])
        ((island_y, island_x),) = np.argwhere(new.tiles == ISLAND).tolist()
        plain = PlainJunction((island_x, island_y)).applied_to(new)
        assert parse_map(plain.text).warnings == []
        if y < 11 and "slanting" not in layout:  # it took in both halves, and they come back
            assert np.array_equal(plain.ways, city.ways)


def test_traffic_flows_through_it_from_each_arm_of_two_avenues():
    doors = [(2, 11), (9, 2), (18, 8), (12, 18)]
    rows = [list(row) for row in FIELD.split()]
    for x, y in doors:
        rows[y][x] = "2"
    lines = "".join(
        "trips {},{} to {},{}: 150 an hour\n".format(*door, *doors[nth - 2])
        for nth, door in enumerate(doors)
    )
    plain = built("\n".join(map("".join, rows)), ACROSS, DOWN, Roundabout((10, 10)))
    world = Simulation(built(f"reckless: 0%\n{lines}{plain.text}"), police=0)
    world.step(20 * 300)
    assert world.frame.trips.arrived > 30 and len(world.frame.cars) < 15


def test_it_is_refused_between_junctions_that_leave_no_room():
    streets = (road((x, 5), (x, 15)) for x in (8, 12))
    with pytest.raises(RoadsimError, match=r"no room to lead those from the (east|west)"):
        built(FIELD, ACROSS, *streets, Roundabout((10, 10)))
