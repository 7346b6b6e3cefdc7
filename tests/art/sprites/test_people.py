"""People, buses, their stops and their lights, in frames that are posed."""

from types import SimpleNamespace

import numpy as np
import pytest

from roadsim.art.color.colors import bundled_palette
from roadsim.art.picture import Easel
from roadsim.art.sprites.scene import Scene
from roadsim.art.tiles.tileset import load_tileset
from roadsim.mapfile.reader import parse_city
from roadsim.sim.clock import STEP_S
from roadsim.sim.frame import Frame
from roadsim.sim.vehicles import BUS_MODEL, WRECKED, Light
from roadsim.sim.walks import LOOKS, BusStop, Person, WalkLight
from tests.art.pcx_files import write_pcx
from tests.art.scenes import CROSSROADS, FLYOVER, posed, sedans
from tests.art.sprites.test_signs import seen

LINES = "bus 7: 1,5 9,5 every 5 min\nbus X2a: 1,5 9,5 every 5 min"
EVERYWHERE = (0, 0, 999, 999)
SIDES = pytest.mark.parametrize(("drive", "side"), [("right", 1), ("left", -1)])


def town(lines=LINES):
    return parse_city(f"{lines}\n\n{CROSSROADS}")


def walkers(*people):
    return posed(Person, *({"x": 30, "y": 71, "presence": 1, "speed": 1.3} | p for p in people))


def bus(city, line=0, **fields):
    body = {"x": 30, "y": 68, "model": BUS_MODEL, "length": 9, "width": 2.2}
    return sedans(body | {"line": city.settings.buses[line].code} | fields)


def painter(tileset, city, area=(2, 5, 1, 1), **looks):
    """Draws a frame of the city that has only these rows."""
    easel = Easel(city, tileset, area, zoom=2, **looks)
    return lambda **rows: np.asarray(
        easel.draw(SimpleNamespace(time_s=0, frame=Frame(city, **rows)))
    )


def different(pictures):
    return len({picture.tobytes() for picture in pictures})


@pytest.mark.parametrize("daylight", ["day", "night"])
def test_a_figure_is_plain_to_see_at_the_usual_zoom(tileset, daylight):
    draw = painter(tileset, town(), daylight=daylight)
    for looks in range(0, LOOKS, 17):
        change = abs(draw(people=walkers({"looks": looks})).astype(int) - draw()).sum(axis=2)
        rows, columns = np.nonzero(change > 60)
        assert len(rows) > 25 and np.ptp(rows) < 16
        assert columns.mean() == pytest.approx(40, abs=2)


def test_people_differ_and_turn_and_move_their_legs_only_while_they_walk(tileset):
    draw = painter(tileset, town())

    def views(field, values, **others):
        return different(draw(people=walkers({field: value} | others)) for value in values)

    assert views("looks", range(0, 128, 3)) > 35
    assert views("heading", np.arange(-4, 5) * np.pi / 2) == 4
    assert views("walked_m", np.arange(0, 2, 0.2)) == 3
    assert views("walked_m", np.arange(0, 2, 0.2), speed=0) == 1


def test_a_person_moves_on_between_two_steps(tileset):
    scene, frame = Scene(tileset.sprites), Frame(town(), people=walkers({"east_mps": 2}))
    x = [scene.instances(frame, EVERYWHERE, 200, blend=b).upper["x"][0] for b in (0, 0.5, 1)]
    assert x == pytest.approx([30 - 2 * STEP_S, 30 - STEP_S, 30], abs=0.01)


def test_from_far_away_no_person_is_so_much_as_looked_for(tileset, monkeypatch):
    frame = Frame(town(), people=walkers({}))
    assert len(Scene(tileset.sprites).instances(frame, EVERYWHERE, 3).upper) == 1
    monkeypatch.delattr(Frame, "people_within")
    assert not len(Scene(tileset.sprites).instances(frame, EVERYWHERE, 1.4).upper)


def test_a_flyover_hides_those_who_walk_under_it(tileset):
    draw = painter(tileset, FLYOVER, (2, 2, 1, 1))
    assert (draw(people=walkers({"y": 30, "underneath": True})) == draw()).all()
    assert (draw(people=walkers({"y": 30})) != draw()).any()


def test_a_users_figure_may_have_any_size(tmp_path):
    (tmp_path / "sprites").mkdir()
    pixels = np.arange(95, 107, dtype=np.uint8)[None]
    write_pcx(tmp_path / "sprites" / "person-0.pcx", pixels, bundled_palette())
    draw = painter(load_tileset(tmp_path), town())
    assert different(draw(people=walkers({"heading": way * np.pi / 2})) for way in range(4)) == 4


def test_each_line_has_its_own_color_and_a_name_that_stays_upright(tileset):
    city = town()
    draw, plate = painter(tileset, city), np.s_[49:57, 31:49]
    east, north = (draw(cars=bus(city, 1, heading=h, last_heading=h)) for h in (0, -np.pi / 2))
    assert (east[plate] == north[plate]).all() and (east[plate] > 230).all(axis=2).sum() > 30
    assert (east[plate] != draw(cars=bus(city))[plate]).any()
    assert abs(east[48, 20].astype(int) - draw(cars=bus(city))[48, 20]).sum() > 100
    assert (draw(cars=bus(city, 1, lamps=WRECKED))[plate] < 200).all()


@SIDES
def test_doors_open_to_the_curb(tileset, drive, side):
    city = town(f"drive: {drive}\n{LINES}")

    def doors(**fields):
        frame = Frame(city, cars=bus(city, **fields))
        return [at for _, at, _ in seen(tileset, frame, "bus-door")]

    assert not doors()
    assert [at.imag for at in doors(is_open=True)] == pytest.approx([68 + 1.1 * side] * 2)


@SIDES
def test_lines_share_a_shelter_that_stands_clear_of_the_sidewalks_line(tileset, drive, side):
    stop = {"x": 30, "y": 66 + 5.1 * side, "cos": 1, "is_served": True}
    stops = posed(BusStop, stop, stop | {"x": 99, "is_served": False}, stop | {"line": 1})
    frame = Frame(town(f"drive: {drive}\n{LINES}"), stops=stops)
    ((_, at, _),) = seen(tileset, frame, "shelter")
    assert (at.imag - stop["y"]) * side - tileset.sprites.size_m("shelter")[1] / 2 > 0.5
    assert [name for name, *_ in seen(tileset, frame, "line-plate")] == [
        "line-plate-1",
        "line-plate-3",
    ]


@SIDES
@pytest.mark.parametrize(("lanes", "bars"), [("", 2), ("lanes 5,5 east: 2", 3)])
def test_a_crossings_lights_stop_each_lane_before_it(tileset, drive, side, lanes, bars):
    city = town(f"drive: {drive}\ncrossing 9,5: lights\n{lanes}")
    light = {"x": 114, "y": 66, "sin": 1, "walk": Light.GREEN, "drive": Light.RED}
    frame = Frame(city, walk_lights=posed(WalkLight, light))
    found = seen(tileset, frame, "stop-line-red")
    assert len(found) == bars and len(seen(tileset, frame, "walk-signal-green")) == 2
    for _, at, heading in found:
        before_m = (at - (114 + 66j)) / np.exp(1j * heading)
        assert -3 < before_m.real < -1.5 and before_m.imag * side > -0.1


def test_the_green_for_people_flashes_before_it_ends(tileset):
    light = {"x": 169, "y": 66, "sin": 1, "walk": Light.AMBER, "is_at_junction": True}
    frames = (Frame(town(), steps, walk_lights=posed(WalkLight, light)) for steps in (2, 12))
    shown = [[name for name, *_ in seen(tileset, frame, "walk-")] for frame in frames]
    assert shown == [["walk-lamp-green"] * 2, ["walk-lamp-off"] * 2]
