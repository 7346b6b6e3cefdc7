"""What the signs and lights beside a road tell its drivers."""

from itertools import groupby

import numpy as np
import pytest

from roadsim.art.color.colors import bundled_palette
from roadsim.art.color.ramps import RED
from roadsim.art.picture import picture
from roadsim.art.sprites.scene import Scene
from roadsim.city.lanes.strips import SET_BACK_M
from roadsim.mapfile.reader import parse_city
from roadsim.sim.clock import STEP_S
from roadsim.sim.frame import Frame
from roadsim.sim.world import Simulation
from tests.art.scenes import CROSSROADS

PORT = 168 + 66j  # where the west arm meets the junction
WEST_ARM = (100, 64, 169, 77)


def seen(tileset, frame, prefix, box=(0, 0, 999, 999)):
    """The name, place and heading of each such sprite, from west to east."""
    sheet = tileset.sprites
    names = {sheet.place(name, 0, 0)[["left", "top"]].item(): name for name in sheet.names}
    shown = np.sort(Scene(sheet).instances(frame, box, 6).upper, order=["x", "y"])
    return [
        (name, complex(x, y), heading)
        for x, y, heading, *corner in shown[["x", "y", "heading", "left", "top"]].tolist()
        if (name := names.get(tuple(corner), "")).startswith(prefix)
        and box[0] < x < box[2]
        and box[1] < y < box[3]
    ]


def city_with(lines):
    return parse_city(f"{lines}\n\n{CROSSROADS}")


@pytest.mark.parametrize(("drive", "side"), [("right", 1), ("left", -1)])
@pytest.mark.parametrize(
    ("lanes", "signs"),
    [
        ("straight right", ["no-left"]),
        ("left | right", ["no-straight"]),
        ("straight", ["no-left", "no-right"]),
        ("left | straight right", []),
        ("any | bus", []),
    ],
)
def test_each_banned_turn_has_a_sign_at_its_drivers_curb(tileset, drive, side, lanes, signs):
    found = seen(tileset, Frame(city_with(f"drive: {drive}\nlanes 5,5 east: {lanes}")), "no-")
    assert sorted(name for name, *_ in found) == signs
    for _, at, heading in found:
        assert -20 < (at - PORT).real < 0 and 4.2 < (at - PORT).imag * side < 8
        assert heading == pytest.approx(0)


@pytest.mark.parametrize(
    ("lines", "number"),
    [
        ("zone 0,4 to 9,6: 30 km/h", "30"),
        ("speed limit: 30 mph\nzone 0,4 to 9,6: 20 mph", "20"),
        ("gateway 0,5: 0\nstreet 5,5 west: 120 km/h", "120"),
        ("zone 0,4 to 9,6: 30 km/h\nzone 0,0 to 20,10: 30 km/h", ""),
        ("zone 0,4 to 9,6: 50 km/h", ""),
    ],
)
def test_a_limit_is_shown_where_cars_come_under_it(tileset, lines, number):
    digits = seen(tileset, Frame(city_with(lines)), "digit-")
    assert "".join(name[-1] for name, *_ in digits) == number
    assert all(abs(at - PORT) < 10 and at.imag < PORT.imag for _, at, _ in digits)


def test_a_picture_of_a_map_with_no_traffic_has_its_signs(tileset):
    pixels = np.asarray(picture(city_with("lanes 5,5 east: straight"), zoom=2, tileset=tileset))
    assert (pixels == bundled_palette()[RED[3]]).all(axis=-1).sum() > 200


def test_a_turn_with_a_stage_has_an_arrow_that_flashes_while_it_gives_way(tileset):
    plan = "junction 14,5: lights east-west left 6, east-west 6, north-south 6"
    world = Simulation(
        city_with(f"lanes 5,5 east: left | straight right\n{plan}"), cars=0, police=0
    )
    shown = []
    for _ in range(52):
        world.step(round(0.5 / STEP_S))
        (arrow, _, pointing), (head, *_) = seen(tileset, world.frame, "signal", WEST_ARM)
        left, through = seen(tileset, world.frame, "stop-line", WEST_ARM)
        shown.append([name.rpartition("-")[2] for name in (arrow, head, left[0], through[0])])
    assert pointing == pytest.approx(-np.pi / 2)
    lines = [line[1] - PORT + SET_BACK_M for line in (left, through)]
    assert lines == pytest.approx([0, 2.8j], abs=0.2)
    assert shown[4] == ["green", "red", "green", "red"]
    assert shown[14] == ["amber", "red", "amber", "red"]
    assert sorted(shown[22:24]) == [["amber", *["green"] * 3], ["off", *["green"] * 3]]
    assert shown[32] == ["amber"] * 4 and shown[42] == ["red"] * 4
    assert [color for color, _ in groupby(s[1] for s in shown)] == ["red", "green", "amber", "red"]


def test_lights_with_two_stages_have_no_arrows(tileset):
    world = Simulation(city_with("lanes 5,5 east: left | straight right"), cars=0, police=0)
    heads = [name for name, *_ in seen(tileset, world.frame, "signal")]
    assert sorted(heads) == ["signal-green"] * 2 + ["signal-red"] * 2
