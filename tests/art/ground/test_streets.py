"""Streets look the way that they are driven."""

from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from roadsim.art.color import ramps
from roadsim.art.color.colors import bundled_palette
from roadsim.art.ground import tiling
from roadsim.art.ground.tiling import lay_ground, mosaic
from roadsim.art.picture import Easel
from roadsim.art.sprites.scene import Scene
from roadsim.art.tiles.tileset import load_tileset
from roadsim.base.errors import RoadsimError
from roadsim.city.courses import Course, Style, center_line, ring_entry
from roadsim.city.grid import LANE_OFFSET_M, TILE_M
from roadsim.mapfile.reader import parse_city
from roadsim.sim.frame import Frame
from roadsim.sim.vehicles import Light
from tests.art.pcx_files import write_pcx
from tests.art.scenes import sedans

PX_PER_M = 40 / TILE_M
RED = ramps.RED[3]
MARKING = ramps.GRAY[13]
UNLIT = np.arange(256)
UNLIT[list(map(list, ramps.POOLS))] = ramps.STREET

RING = "...|...\n...|...\n.......\n---o-<-\n.......\n...|...\n...|..."
AVENUES = "..||..\n..v^..\n-<++<-\n->++>-\n..v^..\n..||.."
CROSS = "...|...\n...|...\n...|...\n---A---\n...|...\n...|...\n...|..."
SLANTED_CROSS = r"""
---\.....|..........
...\---\.|..........
.......\-x-\........
.........|.\---\....
.........|.....\----
"""
RIVER = "..|..\n~~|~~\n~~|~~\n..|.."


def painted(text, tileset):
    """Palette indices, as they would be with no street lamps."""
    laid = lay_ground(parse_city(text), tileset).painted()
    return UNLIT[mosaic(laid.tiles, laid.cells)]


def under(pixels, tile, points_m):
    at = (points_m + (complex(*tile) + 0.5 + 0.5j) * TILE_M) * PX_PER_M
    return pixels[at.imag.astype(int), at.real.astype(int)]


def is_roadway(pixels):
    return np.isin(pixels, [*ramps.GRAY, ramps.STONE[4], ramps.STONE[5], ramps.LAMP])


def lines_of(course):
    arms = [arm for arm in range(4) if course.arms >> arm & 1]
    if course.style >= Style.RING_SIDE:
        outer = (course.style - Style.RING_SIDE) ^ 2
        if outer in arms:
            arms.remove(outer)
            for side in (1, -1):
                yield ring_entry(course, side, LANE_OFFSET_M)
                yield ring_entry(course, side, -LANE_OFFSET_M)
    if len(arms) == 2:
        for ends in permutations(arms):
            yield center_line(course, *ends).aside(0 if course.is_ring else LANE_OFFSET_M)


def test_both_wheels_of_every_lane_of_a_ring_run_on_asphalt(tileset):
    city, pixels = parse_city(RING), painted(RING, tileset)
    for y, x in np.argwhere(city.arms).tolist():
        for line in lines_of(Course.of(int(city.courses[y, x]))):
            for wheel_m in (-0.9, 0.9):
                points = line.aside(wheel_m).points(0.3)[1:-1]
                assert is_roadway(under(pixels, (x, y), points)).all(), (x, y)


def test_a_roundabout_is_round_with_a_planted_island(tileset):
    pixels, circle = (
        painted(".....\n.....\n--o..\n.....\n.....", tileset),
        np.exp(1j * np.arange(-2.2, 2.2, 0.02)),
    )
    assert is_roadway(under(pixels, (2, 2), np.outer([9.7, 14.4], circle))).all()
    assert np.isin(under(pixels, (2, 2), 17.2 * circle), ramps.GRASS).all()
    assert np.isin(under(pixels, (2, 2), 7.2 * circle), [*ramps.GRASS, *ramps.LEAF]).mean() > 0.7


@pytest.mark.parametrize(
    ("text", "turns"), [("-->----", 0), ("--<----", 2), ("\n".join("||v||||"), 1)]
)
def test_arrows_point_the_way_that_traffic_goes(tileset, text, turns):
    lane = np.rot90(painted(text, tileset), turns)[8:19, 40:-40] == MARKING
    widths = lane.sum(axis=0)
    first = widths[widths.nonzero()[0][0] :][:19]
    assert first.argmax() > 9 and first.max() >= 6  # a shaft, and then its head
    assert not (painted("-------", tileset)[8:19, 40:-40] == MARKING).any()


def test_avenues_have_medians_and_cross_in_one_open_junction(tileset):
    pixels = painted(AVENUES, tileset)
    middle = pixels[94:146, 94:146]
    assert is_roadway(middle).all() and not (middle == MARKING).any()
    assert np.isin(pixels[116:124, 48:72], [*ramps.GRASS, *ramps.LEAF]).mean() > 0.3


@pytest.mark.parametrize("drive", ["right", "left"])
@pytest.mark.parametrize(
    ("control", "marked"),
    [("stop", [1, 1, 1, 1]), ("main east-west", [0, 1, 0, 1]), ("main north-south", [1, 0, 1, 0])],
)
def test_signs_are_on_the_lanes_that_must_wait(tileset, drive, control, marked):
    pixels = painted(f"drive: {drive}\njunction A: {control}\n\n{CROSS}", tileset)
    for heading, is_marked in enumerate(marked):
        approach = np.rot90(pixels, heading)[120:160, 100:116] == MARKING
        left, right = approach[7:18].any(), approach[22:33].any()
        assert (left, right) == (is_marked and drive == "left", is_marked and drive == "right")


def test_a_closed_street_is_barred_where_it_begins(tileset):
    text = "street C: closed\n\n+--+--+\n|..|..|\n|..C..|\n|..|..|\n+--+--+"
    assert {(x // 40, y // 40) for y, x in np.argwhere(painted(text, tileset) == RED)} == {
        (3, 1),
        (3, 3),
    }


@pytest.mark.parametrize(("drive", "is_west_barred"), [("right", True), ("left", False)])
def test_the_barrier_leaves_the_lane_open_by_which_cars_drive_out(tileset, drive, is_west_barred):
    grid = "\n\n+--+--+\n|..|..|\n|..C..|\n|..{}..|\n+--+--+"

    def halves(middle):
        pixels = painted(f"drive: {drive}\nstreet C: closed" + grid.format(middle), tileset)
        return [(pixels[40:60, x : x + 20] == RED).any() for x in (120, 140)]

    assert halves("|") == [is_west_barred, not is_west_barred] and halves("v") == [True, True]


@pytest.mark.parametrize("text", [RIVER, "..||..\n~~v^~~\n~~||~~\n..||.."])
def test_a_bridge_has_parapets_and_water_between_its_piers(tileset, text):
    pixels = painted(text, tileset)
    assert np.isin(pixels[45:115, 81], [*ramps.STONE[10:], ramps.LAMP]).all()
    assert np.isin(pixels[62:72, 76:79], [*ramps.WATER, *ramps.RIPPLE]).all()
    assert np.isin(pixels[78:82, 76], ramps.STONE).all()


def test_streets_that_do_not_fit_the_texture_are_still_roads(tileset, monkeypatch):
    monkeypatch.setattr(tiling, "MAX_STACKS", 16)
    city = parse_city(RING)
    laid = lay_ground(city, tileset)
    assert len(laid.tiles) <= 16
    assert is_roadway(UNLIT[laid.tiles[laid.cells[city.arms > 0], 20, 20]]).all()


def car_pixels(tileset, city, at, **car):
    easel, car = Easel(city, tileset, zoom=1), {"x": at.real, "y": at.imag} | car
    world = SimpleNamespace(time_s=0.0, frame=Frame(city, cars=sedans(car)))
    empty, busy = np.asarray(easel.draw()), np.asarray(easel.draw(world))
    return busy[(busy != empty).any(axis=-1)]


@pytest.mark.parametrize("over", ["north-south", "east-west"])
@pytest.mark.parametrize("grid", [CROSS.replace("A", "x"), SLANTED_CROSS], ids=["plain", "eased"])
def test_a_deck_hides_and_shades_the_cars_below_it_but_not_those_on_top(tileset, over, grid):
    rows = grid.split()
    y = next(y for y, row in enumerate(rows) if "x" in row)
    city = parse_city(f"junction {rows[y].index('x')},{y}: over {over}\n\n{grid}")
    _, (middle,), (upper,), (lower,) = city.decks
    pose = dict.fromkeys(("heading", "last_heading"), np.angle(lower))
    assert len(car_pixels(tileset, city, middle + 2 * upper, underneath=True, **pose)) == 0
    assert len(car_pixels(tileset, city, middle, underneath=False, **pose)) > 80
    places = middle - 9 * lower, middle + 8.5 * lower
    sunny, shaded = (car_pixels(tileset, city, at, underneath=True, **pose) for at in places)
    assert len(shaded) > 70 and shaded.mean() < 0.85 * sunny.mean()
    ground = np.asarray(Easel(city, tileset, zoom=1).draw()).mean(axis=-1)
    sunny, shaded = (under(ground, (-0.5, -0.5), np.array([at + 2 * upper])) for at in places)
    assert shaded < 0.85 * sunny


@pytest.mark.parametrize(
    ("text", "row", "lanes"),
    [
        (CROSS.replace("A", "+"), (3, 3), [1]),
        ("drive: left\n\n" + CROSS.replace("A", "+"), (3, 3), [-1]),
        (AVENUES, (2, 3), [-1, 1]),
    ],
)
def test_each_lane_into_a_lit_junction_has_its_signal(tileset, text, row, lanes):
    class Lit(Frame):
        def lights(self, *box):
            return np.array([[*row, Light.RED, -1, -1, -1]])

    sprites = Scene(tileset.sprites).instances(Lit(parse_city(text)), (0, 0, 99, 99), 6).upper
    assert (sprites["x"] < (row[0] + 0.1) * TILE_M).all()
    assert sorted(np.sign(sprites["y"] - (row[1] + 0.5) * TILE_M)) == sorted(2 * lanes)


@pytest.fixture
def older_set(tmp_path):
    """Draws every character of 1.0.0 itself, in small tiles, and knows of nothing since."""
    write_pcx(tmp_path / "quay.pcx", np.full((16, 16), RED, np.uint8), bundled_palette())
    lines = "road road-01.pcx\ng,t,1,2,P grass-01.pcx\n~ water-1.pcx\n~ quay.pcx over w=road,2\n"
    (tmp_path / "map.lst").write_text(lines)
    return load_tileset(tmp_path)


def test_an_older_set_keeps_its_causeways_and_gets_the_new_pictures(older_set):
    assert older_set.warnings == []
    assert (painted(RIVER, older_set)[16:48, 48:64] == RED).all()
    assert is_roadway(painted(RING, older_set)[44, 44])
    town = painted("3~\n7~", older_set)
    assert np.isin(town[:16, :16], ramps.GRASS).mean() < 0.2 and (town[:16, 16:] == RED).all()


@pytest.mark.parametrize("is_listed", [False, True])
def test_a_feature_of_your_own_is_scaled_and_turned_to_fit(tmp_path, is_listed):
    pixels = np.zeros((6, 6), np.uint8)
    pixels[3, 3] = RED  # ahead and to the right
    (tmp_path / "streets").mkdir()
    name = "mine.pcx" if is_listed else "streets/arrows.pcx"
    write_pcx(tmp_path / name, pixels, bundled_palette())
    if is_listed:
        (tmp_path / "map.lst").write_text("arrows mine.pcx")
    own = load_tileset(tmp_path)
    assert (own.warnings, own.tile_px) == ([], 40)
    assert (painted("|\nv\n|", own)[60:80, :20] == RED).all()


def test_a_feature_that_is_not_square_is_refused_by_name(tmp_path):
    (tmp_path / "streets").mkdir()
    write_pcx(tmp_path / "streets/closed.pcx", np.zeros((6, 9), np.uint8), bundled_palette())
    with pytest.raises(RoadsimError, match=r"closed\.pcx.*square"):
        load_tileset(tmp_path)
